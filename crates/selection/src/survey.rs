//! The places in a whole project where a trail may come back: reflection, loaders, processes and requests.
//!
//! Each costs a pass over many files, and so is sought only when a walk needs it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::user_of;
use rutter_graph::{FileKind, Site, View};
use rutter_model::{DefId, DefRef, Expr, FileId, Outcome, Role, Value};

use crate::languages::{self, Habits, habits};
use crate::paths::{file_name, folder_of, stem};
use crate::requests::Requests;
use crate::values::references_in;

pub(crate) struct Survey<'a> {
    view: &'a View,
    loaders: OnceCell<Vec<Loader<'a>>>,
    requests: OnceCell<Requests<'a>>,
    loaders_of: RefCell<FxHashMap<FileId, Rc<[DefRef]>>>,
    /// By the name of a family of languages.
    reflects: RefCell<FxHashMap<&'a str, bool>>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(view: &'a View) -> Self {
        let (loaders, requests, loaders_of, reflects) = Default::default();
        Self { view, loaders, requests, loaders_of, reflects }
    }

    /// Whether a definition of this file could have a use that the graph does not show.
    pub(crate) fn may_hide_uses(&self, file: FileId) -> bool {
        let (view, family) = (self.view, self.view.facts(file).family());
        let language = view.info(file).language().and_then(rutter_syntax::language_named);
        let hides = |other: FileId| {
            let (own, facts) = (habits(view, other), view.facts(other));
            let names = || own.reflection.iter().map(|it| it.0).chain(own.own_names.iter().chain(own.loaders).copied());
            let finds = |site| is_reflective(view, site) || names_by_value(view, site) || is_loader(view, site);
            facts.family() == family
                && (!facts.gaps().is_empty()
                    || own.has_members_by_index && calls_by_key(view, other)
                    || sites_named(view, other, |name| names().any(|it| it == name)).any(finds))
        };
        language.is_none_or(|language| language.level < rutter_syntax::Level::Calls)
            || *self.reflects.borrow_mut().entry(family).or_insert_with(|| code(view).any(hides))
    }

    /// For a file that no source imports: the code that loads modules by name, and could mean this one.
    pub(crate) fn loaders_of(&self, file: FileId) -> Rc<[DefRef]> {
        let view = self.view;
        let find = || {
            let is_foreign = |site: Site| site.file != file && !view.is_test(site.file);
            let whole = view.each_reference(DefRef { file, def: DefId::NONE }).any(is_foreign);
            if whole || view.references_into(file).into_iter().any(|(site, _)| is_foreign(site)) {
                return Rc::default();
            }
            let is_near = |loader: &&Loader<'_>| loader.may_load(view, file);
            self.loaders().iter().filter(is_near).flat_map(|loader| loader.users.iter().copied()).collect()
        };
        self.loaders_of.borrow_mut().entry(file).or_insert_with(find).clone()
    }

    fn loaders(&self) -> &[Loader<'a>] {
        let sources =
            || naming(self.view, |habits| habits.loaders).into_iter().filter(|&file| !self.view.is_test(file));
        self.loaders.get_or_init(|| sources().filter_map(|file| Loader::of(self.view, file)).collect())
    }

    /// The test code that starts a process.
    pub(crate) fn spawners(&self) -> Vec<DefRef> {
        let view = self.view;
        let in_file = |file| {
            let names = habits(view, file).spawners;
            sites_named(view, file, move |name| names.contains(&name))
        };
        let starts = |&site: &Site| view.reference(site).role() != Role::Import && !is_ours(view, site);
        naming(view, |habits| habits.spawners)
            .into_iter()
            .filter(|&file| view.is_test(file))
            .flat_map(in_file)
            .filter(starts)
            .map(|it| user_of(view, it))
            .collect()
    }

    pub(crate) fn requests(&self) -> &Requests<'a> {
        self.requests.get_or_init(|| Requests::of(self.view))
    }
}

/// A file that loads modules by names that it computes.
struct Loader<'a> {
    file: FileId,
    users: Vec<DefRef>,
    /// The last words of its strings: `plugins` of `"app.plugins.%s"`, and each pair of words in them.
    ends: FxHashSet<&'a str>,
    pairs: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Loader<'a> {
    fn of(view: &'a View, file: FileId) -> Option<Self> {
        let names = habits(view, file).loaders;
        let sites = (!names.is_empty()).then(|| sites_named(view, file, |name| names.contains(&name)))?;
        let users: Vec<DefRef> = sites.filter(|&it| is_loader(view, it)).map(|it| user_of(view, it)).collect();
        let (mut ends, mut pairs) = (FxHashSet::default(), FxHashSet::default());
        for text in view.facts(file).strings().take_while(|_| !users.is_empty()).filter(|text| !text.contains(' ')) {
            let fixed = text.split(['%', '{', '*']).next().unwrap_or_default();
            let words: Vec<&str> = fixed.split(['.', '/', ':', '\\']).filter(|word| !word.is_empty()).collect();
            ends.extend(words.last());
            pairs.extend(words.windows(2).map(|pair| (pair[0], pair[1])));
        }
        (!users.is_empty()).then_some(Self { file, users, ends, pairs })
    }

    /// Whether it names a module or its folder, or stands for that folder.
    fn may_load(&self, view: &View, module: FileId) -> bool {
        let (path, own) = (view.path(module), view.path(self.file));
        let folder = file_name(folder_of(path));
        let is_beside = folder_of(own) == folder_of(path);
        view.facts(module).family() == view.facts(self.file).family()
            && (self.ends.contains(folder)
                || self.pairs.contains(&(folder, stem(path)))
                || is_beside && self.ends.contains(stem(path))
                || is_beside && rutter_syntax::conventions().any(|it| it.index_stems.contains(&stem(own))))
    }
}

/// Each of `files` with each file of code in which a string ends in its name.
pub(crate) fn readers(view: &View, files: &[FileId]) -> Vec<(FileId, FileId)> {
    let mut by_name: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
    files.iter().for_each(|&file| by_name.entry(file_name(view.path(file))).or_default().push(file));
    let mut found = Vec::new();
    for reader in code(view).take_while(|_| !files.is_empty()) {
        let named = view.facts(reader).strings().filter_map(|text| by_name.get(file_name(text))).flatten();
        found.extend(named.map(|&file| (file, reader)));
    }
    found
}

/// The files of code that may have one of some names, of any language.
fn naming(view: &View, names: fn(&Habits) -> &'static [&'static str]) -> Vec<FileId> {
    let words: FxHashSet<&str> = languages::every().flat_map(names).copied().collect();
    let mut files = Vec::from_iter(words.into_iter().flat_map(|word| rutter_search::files_with_word(view, word)));
    files.retain(|&file| view.kind(file) == FileKind::Source);
    files.sort_unstable_by(|&a, &b| view.path_order(a, b));
    files.dedup();
    files
}

pub(crate) fn code(view: &View) -> impl Iterator<Item = FileId> {
    view.files().filter(|&file| view.kind(file) == FileKind::Source)
}

pub(crate) fn sites_named(view: &View, file: FileId, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Site> {
    let facts = view.facts(file);
    let names: FxHashSet<u32> =
        (0..).zip(facts.strings()).filter(|(_, name)| is_wanted(name)).map(|(id, _)| id).collect();
    let all =
        (!names.is_empty()).then(|| references_in(view, DefRef { file, def: DefId::NONE }).zip(facts.refs().iter()));
    all.into_iter().flatten().filter(move |(_, reference)| names.contains(&reference.name.0)).map(|(site, _)| site)
}

pub(crate) fn is_ours(view: &View, site: Site) -> bool {
    matches!(view.outcome(site), Outcome::Resolved(..))
}

/// Whether a site is a call, and its argument at `index` is anything but a literal.
fn computes(view: &View, site: Site, index: usize) -> bool {
    let facts = view.facts(site.file);
    let Expr::Call { args, .. } = facts.expr(view.reference(site).expr) else { return false };
    !matches!(facts.list(args).get(index).and_then(|it| facts.value(it)), Some(Value::Literal(..)))
}

fn name_at(view: &View, site: Site) -> &str {
    view.facts(site.file).str(view.reference(site).name)
}

/// Whether a site looks up a member by a name that it computes.
pub(crate) fn is_reflective(view: &View, site: Site) -> bool {
    let is_call = view.reference(site).role() == Role::Call;
    let known = || habits(view, site.file).reflection.iter().find(|it| it.0 == name_at(view, site));
    is_call && known().is_some_and(|&(_, index)| computes(view, site, index)) && !is_ours(view, site)
}

/// The same for the definitions of its own file.
pub(crate) fn names_by_value(view: &View, site: Site) -> bool {
    view.reference(site).role() == Role::Call && habits(view, site.file).own_names.contains(&name_at(view, site))
}

fn is_loader(view: &View, site: Site) -> bool {
    habits(view, site.file).loaders.contains(&name_at(view, site)) && computes(view, site, 0)
}

/// `handlers[name]()`
fn calls_by_key(view: &View, file: FileId) -> bool {
    let facts = view.facts(file);
    facts
        .exprs()
        .any(|expr| matches!(expr, Expr::Call { callee, .. } if matches!(facts.expr(callee), Expr::Index { .. })))
}
