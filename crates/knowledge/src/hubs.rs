//! Feature hubs: Markdown that links the files of one feature, and the `FEATURE:` comments that join them.

use rustc_hash::FxHashSet;
use rutter_graph::FileKind;
use rutter_memory::Target;
use rutter_model::{DefId, DefRef, FileId};
use rutter_search::Area;

use crate::document::{LinkTarget, is_markdown, slug, stem};
use crate::library::possible_paths;
use crate::search::Terms;
use crate::tags::TagKind;
use crate::{Doc, Kind, Library};

#[derive(Debug)]
#[non_exhaustive]
pub struct Hub {
    pub name: String,
    /// A feature that only comments name has none.
    pub doc: Option<Doc>,
    /// Made from a cluster, and not by a person.
    pub is_suggested: bool,
    tagged: Vec<FileId>,
}

impl Hub {
    pub(crate) fn suggested(name: String, files: Vec<FileId>) -> Self {
        Self { name, doc: None, is_suggested: true, tagged: files }
    }

    fn written(name: &str, doc: Option<Doc>, tagged: Vec<FileId>) -> Self {
        Self { name: name.to_owned(), doc, is_suggested: false, tagged }
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct HubContents {
    /// Files and symbols in the hub's own order, each with its note, and then the files that are tagged.
    pub members: Vec<(DefRef, Option<String>)>,
    /// The hubs and other documents that it links to.
    pub documents: Vec<Doc>,
    pub broken: Vec<BrokenLink>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct BrokenLink {
    pub target: String,
    pub line: u32,
    /// It fits several files or symbols, and not none.
    pub is_ambiguous: bool,
}

impl Library<'_> {
    pub fn hubs(&self) -> Vec<Hub> {
        let links_a_path = |doc: Doc| {
            self[doc]
                .written_links
                .iter()
                .any(|it| matches!(&it.to, LinkTarget::Wiki(target, _) if target.contains(['/', '.'])))
        };
        let written = self.docs().filter(|&doc| self[doc].kind == Kind::Hub || links_a_path(doc));
        let mut hubs: Vec<Hub> = written.map(|doc| Hub::written(&self[doc].title, Some(doc), Vec::new())).collect();
        for file in self.code_with_any(&["feature"]) {
            for tag in self.tags_in(file).iter() {
                let TagKind::Feature(name) = &tag.claim else { continue };
                match hubs.iter_mut().find(|hub| self.is_called(hub, name)) {
                    Some(hub) => hub.tagged.push(file),
                    None => hubs.push(Hub::written(name, None, vec![file])),
                }
            }
        }
        hubs
    }

    /// Whether `name` is the hub's title, path, file name or id.
    pub fn is_called(&self, hub: &Hub, name: &str) -> bool {
        let document = hub.doc.map(|doc| &self[doc]);
        let path = document.and_then(|document| document.path.as_deref());
        let id = document.map(|document| document.name());
        [Some(&*hub.name), path, path.map(stem), id.as_deref()].into_iter().flatten().any(|own| slug(own) == slug(name))
    }

    pub fn contents(&self, hub: &Hub) -> HubContents {
        let mut contents = HubContents::default();
        let whole = |file| DefRef { file, def: DefId::NONE };
        for (doc, written_link) in
            hub.doc.into_iter().flat_map(|doc| self[doc].written_links.iter().map(move |it| (doc, it)))
        {
            let LinkTarget::Wiki(target, note) = &written_link.to else {
                contents
                    .documents
                    .extend(self.follow(doc, written_link).filter(|_| matches!(written_link.to, LinkTarget::Id(_))));
                continue;
            };
            let folder = || {
                let mut paths = possible_paths(self[doc].path.as_deref().unwrap_or_default(), target);
                paths.find(|path| self.root.is_folder(path)).map(Target::Folder)
            };
            let linked = self.follow(doc, written_link).filter(|&other| other != doc);
            // An image, or a file that the index leaves out.
            let exists = || {
                possible_paths(self[doc].path.as_deref().unwrap_or_default(), target)
                    .any(|it| self.root.stamp(&it).is_some())
            };
            match (linked, self.code_at(doc, target).or_else(folder)) {
                (Some(other), _) => contents.documents.push(other),
                (None, Some(Target::Code(symbol))) => contents.members.push((symbol, note.clone())),
                (None, Some(Target::Folder(folder))) => {
                    let files = self.view.files_with_prefix(&format!("{folder}/")).filter(|&file| self.is_code(file));
                    contents.members.extend(files.map(|file| (whole(file), None)));
                }
                (None, None) if exists() || self.follow(doc, written_link).is_some() || !self.view.is_complete() => {}
                (None, None) => {
                    let is_ambiguous = !self.candidates(target).is_empty();
                    contents.broken.push(BrokenLink { target: target.clone(), line: written_link.line, is_ambiguous });
                }
            }
        }
        contents.members.extend(hub.tagged.iter().map(|&file| (whole(file), None)));
        let (mut members, mut documents) = (FxHashSet::default(), FxHashSet::default());
        contents.members.retain(|&(symbol, _)| members.insert(symbol));
        contents.documents.retain(|&doc| documents.insert(doc));
        contents
    }

    /// The hubs that fit a question, best first, by their text and by the paths and names of their code.
    pub fn rank_hubs(&self, hubs: Vec<Hub>, question: &str, confidence: impl Fn(Doc) -> f32) -> Vec<Hub> {
        let describe = |hub: &Hub| {
            let mut text = hub.doc.map(|doc| self[doc].text.clone()).unwrap_or_default();
            for (symbol, _) in self.contents(hub).members {
                let facts = self.view.facts(symbol.file);
                let names = facts.defs().iter().filter(|def| def.parent == symbol.def).map(|def| facts.str(def.name));
                [self.view.path(symbol.file), facts.doc()]
                    .into_iter()
                    .chain(names)
                    .for_each(|it| text.extend([" ", it]));
            }
            Terms::of(&hub.name, &text)
        };
        let texts: Vec<Terms> = hubs.iter().map(describe).collect();
        let scores = self.bm25(&texts.iter().collect::<Vec<_>>(), question);
        let scored = hubs.into_iter().zip(scores).map(|(hub, score)| (score * hub.doc.map_or(1.0, &confidence), hub));
        let mut found: Vec<_> = scored.filter(|&(score, _)| score > 0.0).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, hub)| hub).collect()
    }

    /// The project's own source that none of `hubs` reaches, without tests, examples and vendored code.
    pub fn orphans(&self, hubs: &[Hub]) -> Vec<FileId> {
        let members = hubs.iter().flat_map(|hub| self.contents(hub).members);
        let reached: FxHashSet<FileId> = members.map(|(symbol, _)| symbol.file).collect();
        let is_own = |file| Area::of_file(self.view.info(file)) == Area::Source && self.view.info(file).size > 0;
        self.view.files().filter(|&file| self.is_code(file) && is_own(file) && !reached.contains(&file)).collect()
    }

    fn is_code(&self, file: FileId) -> bool {
        self.view.kind(file) == FileKind::Source && !is_markdown(self.view.path(file))
    }
}
