//! Documents and their code in git's history.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_memory::Target;
use rutter_model::{DefId, DefRef, Facts};
use rutter_repo::{Commit, History};

use crate::document::with_plain_spaces;
use crate::{Binding, Doc, Library, Problem, ProblemKind, cache};

/// How far back a document's commits are looked for.
const MOST_COMMITS: usize = 5000;

impl Library<'_> {
    /// The commits that changed a document's file, newest first.
    pub fn commits(&self, doc: Doc) -> Vec<Commit> {
        let (Some(past), Some(path)) = (Past::of(self), &self[doc].path) else { return Vec::new() };
        let paths = [past.path(path)];
        let log = past.history.log(&paths).take(MOST_COMMITS);
        log.filter(|(_, changed)| !changed.is_empty()).map(|(commit, _)| commit).collect()
    }

    /// Code that differs from what it was at its document's last commit or, if it came later, when it first came.
    pub(crate) fn changed_code(&self, bindings: &[Binding]) -> Option<Vec<Problem>> {
        let past = Past::of(self)?;
        let head = past.history.head()?;
        // A document that is being edited is as new as any code.
        let is_committed = |doc: Doc| {
            self[doc].path.as_ref().and_then(|it| past.text(&head, it)).map(with_plain_spaces).as_ref()
                == Some(&self[doc].text)
        };
        let docs: FxHashSet<Doc> =
            self.docs().filter(|&doc| self[doc].id.is_some() && self.is_live(doc) && is_committed(doc)).collect();
        let pairs =
            bindings.iter().filter(|binding| docs.contains(&binding.doc)).filter_map(|binding| match binding.target {
                Target::Code(symbol) => Some((binding.doc, self[binding.doc].path.as_deref()?, symbol)),
                Target::Folder(_) => None,
            });
        let pairs: Vec<(Doc, &str, DefRef)> = pairs.collect();
        let code_paths = pairs.iter().map(|&(.., symbol)| self.view.path(symbol.file));
        let changes = past.changes(pairs.iter().map(|&(_, path, _)| path).collect(), code_paths);

        let mut old_files = FxHashMap::default();
        let mut problems = Vec::new();
        for (doc, doc_path, symbol) in pairs {
            let Some((age, written)) = changes.get(doc_path).and_then(|commits| commits.first()) else { continue };
            let (path, facts) = (self.view.path(symbol.file), self.view.facts(symbol.file));
            let later =
                changes.get(path).into_iter().flatten().rev().filter(|(own, _)| own < age).map(|(_, commit)| commit);
            let name = facts.qualified_name(symbol.def);
            let then = [written].into_iter().chain(later).find_map(|commit| {
                let old = old_files.entry((&commit.id, path)).or_insert_with(|| {
                    let text = past.text(&commit.id, path)?;
                    Some((
                        rutter_syntax::language_named(facts.language()).map(|it| rutter_syntax::extract(it, &text)),
                        text,
                    ))
                });
                let (old_facts, text) = old.as_ref()?;
                essence(old_facts.as_ref().map(|it| it.facts()), &name, || Some(text.clone()))
            });
            let now = essence(Some(facts), &name, || cache::text(self.view, self.root, symbol.file));
            if then.is_some() && then != now {
                let line = symbol.def.get().map_or(1, |def| facts.def(def).line);
                let message = format!("changed since {} was last committed, on {}", self[doc].name(), written.date);
                problems.push(self.at_code(ProblemKind::ChangedCode, self[doc].name(), symbol, line, message));
            }
        }
        Some(problems)
    }
}

/// What a formatter leaves alone of the symbols called `name` or, with no name, of the file. `None` if there are none.
fn essence(facts: Option<Facts<'_>>, name: &str, text: impl FnOnce() -> Option<String>) -> Option<Vec<u64>> {
    let Some(facts) = facts.filter(|facts| !name.is_empty() || !facts.defs.is_empty()) else {
        let words: String = text().filter(|_| name.is_empty())?.split_whitespace().collect();
        return Some(vec![xxhash_rust::xxh3::xxh3_64(words.as_bytes())]);
    };
    let is_meant = |&def: &DefId| {
        if name.is_empty() { facts.def(def).parent == DefId::NONE } else { facts.qualified_name(def) == name }
    };
    let shapes: Vec<u64> = facts.def_ids().filter(is_meant).map(|def| facts.def(def).shape.into()).collect();
    (!shapes.is_empty()).then_some(shapes)
}

/// Git's history, by paths from the root.
struct Past {
    history: History,
    /// The root's place in the worktree: empty, or ending in `/`.
    prefix: String,
}

impl Past {
    fn of(library: &Library<'_>) -> Option<Self> {
        let git = library.root.git()?;
        let inner = library.root.path().strip_prefix(git.work_dir()).ok()?;
        Some(Self {
            prefix: inner.iter().map(|part| format!("{}/", part.display())).collect(),
            history: git.history()?,
        })
    }

    fn path(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    fn text(&self, commit: &str, path: &str) -> Option<String> {
        rutter_repo::decode(self.history.file_at(commit, &self.path(path))?).ok()
    }

    /// Each path's commits with their ages, newest first, back to the last commit of every one of `documents`.
    fn changes<'a>(
        &self,
        mut documents: FxHashSet<&'a str>,
        code: impl Iterator<Item = &'a str>,
    ) -> FxHashMap<&'a str, Vec<(usize, Commit)>> {
        let paths: Vec<&str> = code.chain(documents.iter().copied()).collect::<FxHashSet<_>>().into_iter().collect();
        let from_top: Vec<String> = paths.iter().map(|path| self.path(path)).collect();
        let mut changes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (age, (commit, changed)) in self.history.log(&from_top).take(MOST_COMMITS).enumerate() {
            for path in changed.into_iter().map(|index| paths[index]) {
                changes.entry(path).or_default().push((age, commit.clone()));
                documents.remove(path);
            }
            if documents.is_empty() {
                break;
            }
        }
        changes
    }
}
