//! Code that has changed since its document was last committed.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_memory::Target;
use rutter_model::{DefId, DefRef, Facts};
use rutter_syntax::Language;

use crate::document::with_plain_spaces;
use crate::history::{FileLog, FileVersions, MOST_COMMITS};
use crate::{Binding, Doc, Drift, Library, ProblemKind, cache};

/// How many of the files that one commit changed are read to find where a symbol came from.
const MOST_SOURCES: usize = 300;

/// Why a document's code could not be compared with its past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Uncompared {
    #[error("this clone is shallow; run `git fetch --unshallow`")]
    Shallow,
    #[error("this partial clone lacks old versions of the code; run `git fetch --refetch --no-filter`")]
    Partial,
    #[error("the last change is over {MOST_COMMITS} commits back")]
    TooOld,
    #[error("git's history cannot be read")]
    Unreadable,
}

/// What a formatter leaves alone of some code.
type CodeHashes = Vec<u64>;

/// A symbol or, with an empty name, a file.
struct Sought<'a> {
    name: String,
    language: Option<&'static Language>,
    path: &'a str,
}

impl Library<'_> {
    /// Code that differs from what it was at its document's last commit or, if it came later, when it first came.
    pub(crate) fn find_changed_code(&self, bindings: &[Binding], drift: &mut Drift) {
        let is_checked = |doc: Doc| self[doc].id.is_some() && self[doc].path.is_some() && self.is_live(doc);
        let pair = |binding: &Binding| match binding.target {
            Target::Code(symbol) if is_checked(binding.doc) => Some((binding.doc, symbol)),
            _ => None,
        };
        let mut pairs: Vec<(Doc, DefRef)> = bindings.iter().filter_map(pair).collect();
        let Some(git) = FileVersions::of(self.root) else {
            let is_repository = self.root.git().is_some();
            return drift
                .unchecked
                .extend(pairs.iter().filter(|_| is_repository).map(|it| (Uncompared::Unreadable, it.0)));
        };
        let Some(head) = git.history.head() else { return };
        let docs: FxHashSet<Doc> = pairs.iter().map(|&(doc, _)| doc).collect();
        let doc_paths: FxHashMap<Doc, String> =
            docs.into_iter().filter_map(|doc| Some((doc, self.committed_as(doc, &git, &head)?))).collect();
        pairs.retain(|(doc, _)| doc_paths.contains_key(doc));
        let code_paths: Vec<String> = pairs.iter().map(|(_, symbol)| self.view.path(symbol.file).to_owned()).collect();
        let file_logs =
            git.file_logs(doc_paths.values().map(String::as_str).collect(), code_paths.iter().map(String::as_str));

        let mut versions = Versions { git: &git, head: &head, files: FxHashMap::default() };
        for (&(doc, symbol), path) in pairs.iter().zip(&code_paths) {
            let Some((age, written)) = file_logs[doc_paths[&doc].as_str()].changes.first() else {
                drift.unchecked.push((Uncompared::TooOld, doc));
                continue;
            };
            let facts = self.view.facts(symbol.file);
            let language = rutter_syntax::language_named(facts.language());
            let sought = Sought { name: facts.qualified_name(symbol.def), language, path };
            let now = code_hashes(Some(facts), &sought.name, || cache::text(self.view, self.root, symbol.file));
            match versions.earliest(&sought, &file_logs[path.as_str()], *age, &written.id) {
                Err(uncompared) => drift.unchecked.push((uncompared, doc)),
                Ok(then) if then.is_some() && then != now => {
                    let line = symbol.def.get().map_or(1, |def| facts.def(def).line);
                    let message = format!("changed since {} was last committed, on {}", self[doc].name(), written.date);
                    drift.problems.push(self.at_code(
                        ProblemKind::ChangedCode,
                        self[doc].name(),
                        symbol,
                        line,
                        message,
                    ));
                }
                // The oldest commit of a shallow clone seems to add every file.
                Ok(_) if git.history.is_shallow() && git.history.parent(&written.id).is_none() => {
                    drift.unchecked.push((Uncompared::Shallow, doc));
                }
                Ok(_) => {}
            }
        }
    }

    /// The path at which the head has a document's very text. One that is being edited is as new as any code.
    fn committed_as(&self, doc: Doc, git: &FileVersions<'_>, head: &str) -> Option<String> {
        let text_at = |path: &str| git.text(head, path).map(|text| with_plain_spaces(text).replace('\r', ""));
        let (path, text) = (self[doc].path.clone()?, self[doc].text.replace('\r', ""));
        match text_at(&path) {
            Some(committed) => (committed == text).then_some(path),
            None => git.uncommitted().iter().find(|old| text_at(old).as_ref() == Some(&text)).cloned(),
        }
    }
}

/// Old versions of files, each parsed once.
struct Versions<'a> {
    git: &'a FileVersions<'a>,
    head: &'a str,
    files: FxHashMap<(String, String), Option<Parsed>>,
}

struct Parsed {
    facts: Option<rutter_model::FactsBuf>,
    text: String,
}

impl Versions<'_> {
    /// The code as it was at `written`, a commit of that `age`, or else when it first came.
    fn earliest(
        &mut self,
        sought: &Sought<'_>,
        file_log: &FileLog,
        age: usize,
        written: &str,
    ) -> Result<Option<CodeHashes>, Uncompared> {
        if let Some(then) = self.at(written, file_log.path_at(age, sought.path), sought)? {
            return Ok(Some(then));
        }
        let history = &self.git.history;
        for (age, commit) in file_log.changes.iter().rev().filter(|(own, _)| *own < age) {
            if let Some(first) = self.at(&commit.id, file_log.path_at(*age, sought.path), sought)? {
                let Some(parent) = history.parent(&commit.id) else { return Ok(Some(first)) };
                let changed = history.changed_between(&parent, &commit.id);
                return Ok(self.before_move(sought, &changed, [written, &parent], Some(&commit.id))?.or(Some(first)));
            }
        }
        self.before_move(sought, self.git.uncommitted(), [written, self.head], None)
    }

    /// The code in the one of the `changed` files that it left between `before` and `after`, which may be the disk.
    fn before_move(
        &mut self,
        sought: &Sought<'_>,
        changed: &[String],
        [written, before]: [&str; 2],
        after: Option<&str>,
    ) -> Result<Option<CodeHashes>, Uncompared> {
        let ending = |path: &str| path.rsplit(if sought.name.is_empty() { '/' } else { '.' }).next().map(str::to_owned);
        let short_name = sought.name.rsplit(['.', ':']).next().unwrap_or_default();
        for path in changed.iter().filter(|path| ending(path) == ending(sought.path)).take(MOST_SOURCES) {
            if !self.git.text(before, path).is_some_and(|text| text.contains(short_name)) {
                continue;
            }
            let Some(last) = self.at(before, path, sought)? else { continue };
            let left_behind = match after {
                Some(commit) => self.at(commit, path, sought)?,
                None => self.git.text_now(path).and_then(|text| Parsed::new(text, sought).code_hashes(sought)),
            };
            if left_behind.is_none() {
                return Ok(self.at(written, path, sought)?.or(Some(last)));
            }
        }
        Ok(None)
    }

    fn at(&mut self, commit: &str, path: &str, sought: &Sought<'_>) -> Result<Option<CodeHashes>, Uncompared> {
        let key = (commit.to_owned(), path.to_owned());
        if !self.files.contains_key(&key) && self.git.history.lacks(commit, path) {
            return Err(Uncompared::Partial);
        }
        let file = self.files.entry(key).or_insert_with(|| Some(Parsed::new(self.git.text(commit, path)?, sought)));
        Ok(file.as_ref().and_then(|file| file.code_hashes(sought)))
    }
}

impl Parsed {
    fn new(text: String, sought: &Sought<'_>) -> Self {
        Self { facts: sought.language.map(|language| rutter_syntax::extract(language, &text)), text }
    }

    fn code_hashes(&self, sought: &Sought<'_>) -> Option<CodeHashes> {
        code_hashes(self.facts.as_ref().map(|it| it.facts()), &sought.name, || Some(self.text.clone()))
    }
}

/// That of the symbols called `name` or, with no name, of the file. `None` if there are none.
fn code_hashes(facts: Option<Facts<'_>>, name: &str, text: impl FnOnce() -> Option<String>) -> Option<CodeHashes> {
    let Some(facts) = facts.filter(|facts| !name.is_empty() || !facts.defs().is_empty()) else {
        let words: String = text().filter(|_| name.is_empty())?.split_whitespace().collect();
        return Some(vec![xxhash_rust::xxh3::xxh3_64(words.as_bytes())]);
    };
    let is_meant = |&def: &DefId| {
        if name.is_empty() { facts.def(def).parent == DefId::NONE } else { facts.qualified_name(def) == name }
    };
    let shapes: Vec<u64> = facts.def_ids().filter(is_meant).map(|def| facts.def(def).shape.into()).collect();
    (!shapes.is_empty()).then_some(shapes)
}
