//! What joins documents to code: a comment that names the document, or the document naming the code.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_memory::Target;
use rutter_model::{DefFlags, DefId, DefRef, FileId};

use crate::document::{LinkTarget, WrittenLink, is_markdown};
use crate::id::PREFIXES;
use crate::library::possible_paths;
use crate::tags::{Tag, TagKind};
use crate::{Doc, Library};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    pub doc: Doc,
    pub target: Target,
    pub kind: BindingKind,
    /// Of the comment in the code, or of the name in the document.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BindingKind {
    Comment,
    Named,
}

impl Library<'_> {
    /// Every binding of the specs and decisions that are `wanted`, each target once for a document, comments first.
    pub fn bindings(&self, wanted: impl Fn(Doc) -> bool) -> Vec<Binding> {
        let wanted: Vec<Doc> = self.docs().filter(|&doc| self[doc].id.is_some() && wanted(doc)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut bindings: Vec<Binding> =
            self.tagged_files().into_iter().flat_map(|file| self.comments_in(file)).collect();
        bindings.retain(|binding| wanted.binary_search(&binding.doc).is_ok());
        bindings.extend(wanted.into_iter().flat_map(|doc| self.named_by(doc, |_| true)));
        distinct(bindings)
    }

    /// The bindings to anything in one of `files` or to that file itself, by file; and those to folders that may be around them.
    pub(crate) fn bindings_in(&self, files: &[FileId]) -> (FxHashMap<FileId, Vec<Binding>>, Vec<Binding>) {
        let mut by_file: FxHashMap<FileId, Vec<Binding>> = FxHashMap::default();
        let mut names = FxHashSet::default();
        for &file in files {
            by_file.entry(file).or_insert_with(|| {
                let (path, facts) = (self.view.path(file), self.view.facts(file));
                names.extend(path.split('/').chain(facts.defs().iter().map(|def| facts.str(def.name))));
                distinct(self.comments_in(file))
            });
        }
        // Looking a name up costs far more than seeing that it cannot be one of these files'.
        let may_mean = |written: &str| {
            let written = written.trim_end_matches("()").trim_end_matches('/');
            let as_path = written.split([':', '#']).next().and_then(|path| path.rsplit(['/', '\\']).next());
            let as_name = written.rsplit(['.', ':', '#']).next();
            as_path.into_iter().chain(as_name).any(|name| names.contains(name))
        };
        let named = self.docs().filter(|&doc| self[doc].id.is_some()).flat_map(|doc| self.named_by(doc, may_mean));
        let mut to_folders = Vec::new();
        for binding in named {
            match &binding.target {
                Target::Code(symbol) => {
                    by_file.get_mut(&symbol.file).into_iter().for_each(|own| own.push(binding.clone()))
                }
                Target::Folder(_) => to_folders.push(binding),
            }
        }
        (by_file, to_folders)
    }

    /// The files that may hold an `implements` comment, in the order of their paths.
    pub(crate) fn tagged_files(&self) -> Vec<FileId> {
        self.code_with_any(&PREFIXES)
    }

    pub(crate) fn code_with_any(&self, words: &[&str]) -> Vec<FileId> {
        let mut files = rutter_search::files_with_any(self.view, words);
        files.retain(|&file| !is_markdown(self.view.path(file)));
        files.sort_by(|&a, &b| self.view.path_order(a, b));
        files
    }

    pub(crate) fn tags_in(&self, file: FileId) -> std::sync::Arc<Vec<Tag>> {
        if is_markdown(self.view.path(file)) { Default::default() } else { self.cache.tags(self.view, self.root, file) }
    }

    fn comments_in(&self, file: FileId) -> Vec<Binding> {
        let bind = |tag: &Tag| {
            let (TagKind::Implements(id) | TagKind::MayImplement(id)) = &tag.claim else { return None };
            let doc = self.nearest(self.view.path(file), self.with_id(id))?;
            let target = Target::Code(DefRef { file, def: tag.symbol(self.view.facts(file)) });
            Some(Binding { doc, target, kind: BindingKind::Comment, line: tag.line })
        };
        self.tags_in(file).iter().filter_map(bind).collect()
    }

    fn named_by(&self, doc: Doc, may_mean: impl Fn(&str) -> bool) -> Vec<Binding> {
        let bind = |written_link: &WrittenLink| {
            let target = self.code_at(doc, written_link.code().filter(|written| may_mean(written))?)?;
            Some(Binding { doc, target, kind: BindingKind::Named, line: written_link.line })
        };
        self[doc].written_links.iter().filter_map(bind).collect()
    }

    /// The one file, folder or symbol that `written` means in `doc`.
    pub(crate) fn code_at(&self, doc: Doc, written: &str) -> Option<Target> {
        for path in possible_paths(self[doc].path.as_deref().unwrap_or_default(), written) {
            if let Some(file) = self.view.file(path.as_str()) {
                return (!is_markdown(path.as_str())).then_some(Target::Code(DefRef { file, def: DefId::NONE }));
            }
            // A bare `tests` or `api` is a word, though a folder has that name.
            if written.contains('/') && self.view.files_with_prefix(&format!("{path}/")).next().is_some() {
                return Some(Target::Folder(path));
            }
        }
        let found = self.candidates(written);
        let name = |symbol: &DefRef| (symbol.file, self.view.facts(symbol.file).qualified_name(symbol.def));
        let first = found.first()?;
        found.iter().all(|other| name(other) == name(first)).then_some(Target::Code(*first))
    }

    /// Less the namesakes that no document would mean: locals, prototypes of what has a body, and headings.
    pub(crate) fn candidates(&self, written: &str) -> Vec<DefRef> {
        let mut found = rutter_search::named(self.view, written);
        let has = |symbol: DefRef, flags| symbol.def != DefId::NONE && self.view.def(symbol).flags.intersects(flags);
        let is_plain_word = written.chars().all(|c| c.is_ascii_lowercase());
        // `id` or `status` is a column or a key far more often than the one field of that name.
        let is_field = |symbol: DefRef| symbol.def != DefId::NONE && self.view.def(symbol).kind().is_data();
        found.retain(|&it| {
            !(is_markdown(self.view.path(it.file)) || has(it, DefFlags::LOCAL) || is_plain_word && is_field(it))
        });
        if !found.iter().all(|&symbol| has(symbol, DefFlags::DECLARATION)) {
            found.retain(|&symbol| !has(symbol, DefFlags::DECLARATION));
        }
        found
    }
}

impl WrittenLink {
    /// Its text, if that may name code.
    pub(crate) fn code(&self) -> Option<&str> {
        match &self.to {
            LinkTarget::Id(_) => None,
            LinkTarget::Path(written) | LinkTarget::Wiki(written, _) | LinkTarget::Code(written) => Some(written),
        }
    }
}

fn distinct(mut bindings: Vec<Binding>) -> Vec<Binding> {
    let mut seen = FxHashSet::default();
    bindings.retain(|binding| seen.insert((binding.doc, binding.target.clone())));
    bindings
}
