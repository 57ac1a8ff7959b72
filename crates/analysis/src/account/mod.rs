//! The account of a symbol: all that uses it, may use it or spells its name. Whoever says "unused" asks here.
//!
//! It starts from the text and not from the graph, so a use that no walk has read is still a mention.

mod aliases;
mod computed;
mod given;
mod layout;
mod library;
mod meaning;
mod mention;
mod reasons;
mod tokens;
mod twins;
mod unnamed;
mod unused;
mod usage;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{FileKind, View};
use rutter_model::{DefRef, FileId};
use rutter_search::Area;

use self::computed::Patterns;
use self::layout::Layout;
use self::meaning::Subject;
pub use self::meaning::{Meaning, Occurrence};
pub use self::mention::{Mention, MentionKind};
pub use self::reasons::is_implicit;
use self::tokens::{Finder, Found, Token};
use self::twins::Twins;
pub use self::unnamed::Unnamed;
use self::usage::Usage;
use crate::uses::{Use, Wanted, possible_users, users};

/// Gives a file's text, if it can be read.
pub type Reader<'a> = &'a (dyn Fn(FileId) -> Option<String> + Sync);

#[derive(Debug)]
pub struct Account {
    pub proven: Vec<Use>,
    pub possible: Vec<Use>,
    /// Each place of its name that nothing explains: the likeliest first, and comments and prose last.
    pub mentions: Vec<Mention>,
    pub unnamed: Option<Unnamed>,
    /// Code in its language that could not be searched at all.
    pub unread: Vec<FileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Used,
    InDoubt,
    /// No more than comments and documents name it.
    OnlyInProse,
    Unused,
}

impl Account {
    pub fn verdict(&self) -> Verdict {
        let is_in_doubt = !self.possible.is_empty()
            || self.mentions.iter().any(|mention| !mention.kind.is_prose())
            || self.unnamed.is_some()
            || !self.unread.is_empty();
        match (self.proven.is_empty(), is_in_doubt, self.mentions.is_empty()) {
            (false, ..) => Verdict::Used,
            (_, true, _) => Verdict::InDoubt,
            (.., false) => Verdict::OnlyInProse,
            _ => Verdict::Unused,
        }
    }
}

/// Gives the accounts of one view's symbols, which share what is read for them.
pub struct Accounts<'a> {
    view: &'a View,
    read: Reader<'a>,
    usage: Usage<'a>,
    skipped: OnceLock<Vec<FileId>>,
    layouts: Memo<FileId, Arc<Layout>>,
    /// The names that each file puts together, and those of all the files of a family that use reflection.
    patterns: Memo<FileId, Arc<Patterns>>,
    reflected: Memo<&'a str, Arc<Patterns>>,
    unread: Memo<&'a str, Vec<FileId>>,
    /// For a type, what a library has to do with its members.
    owners: Memo<(DefRef, library::Question), bool>,
    /// By family and name.
    interface_members: Memo<(&'a str, &'a str), Option<DefRef>>,
    /// By name, the definitions that something is proven to use.
    used_namesakes: Memo<&'a str, Arc<Twins<'a>>>,
}

impl<'a> Accounts<'a> {
    pub fn new(view: &'a View, read: Reader<'a>) -> Self {
        let (skipped, layouts, patterns, reflected, unread, owners, interface_members, used_namesakes) =
            Default::default();
        Self {
            view,
            read,
            usage: Usage::new(view),
            skipped,
            layouts,
            patterns,
            reflected,
            unread,
            owners,
            interface_members,
            used_namesakes,
        }
    }

    pub fn of(&self, symbol: DefRef) -> Account {
        self.with_occurrences(symbol).0
    }

    /// The same, and the [`occurrences`](Self::occurrences) that it is made from.
    pub fn with_occurrences(&self, symbol: DefRef) -> (Account, Vec<Occurrence>) {
        let (proven, possible) = self.uses(symbol);
        let mention = |it: &Occurrence| match it.meaning {
            Meaning::Mention(kind) => {
                Some(Mention { file: it.file, line: it.line, column: it.column, span: it.span, kind })
            }
            _ => None,
        };
        let occurrences = self.classify(symbol, &proven, &possible);
        let mentions = self.likeliest_first(occurrences.iter().filter_map(mention).collect());
        let (unnamed, unread) = (self.unnamed(symbol), self.unread_beside(symbol.file));
        (Account { proven, possible, mentions, unnamed, unread }, occurrences)
    }

    /// Every place where its name, or an alias of it, stands as a whole word, by path and then by offset.
    pub fn occurrences(&self, symbol: DefRef) -> Vec<Occurrence> {
        let (proven, possible) = self.uses(symbol);
        self.classify(symbol, &proven, &possible)
    }

    /// The mentions of a name that need not be any symbol's, such as one that was just removed.
    pub fn mentions_of(&self, name: &str) -> Vec<Mention> {
        let mention = |(file, found): (FileId, Found)| match found.token {
            Token::Text(kind) => Some(Mention { file, line: found.line, column: found.column, span: found.span, kind }),
            _ => None,
        };
        self.likeliest_first(self.find(&[name], self.files_with(&[name])).into_iter().filter_map(mention).collect())
    }

    fn uses(&self, symbol: DefRef) -> (Vec<Use>, Vec<Use>) {
        (users(self.view, symbol, Wanted::Everything), possible_users(self.view, symbol, Wanted::Everything))
    }

    fn classify(&self, symbol: DefRef, proven: &[Use], possible: &[Use]) -> Vec<Occurrence> {
        let view = self.view;
        let subject = Subject::new(view, symbol, proven, possible);
        let mut all = Vec::new();
        for spelling in aliases::spellings(view, symbol, proven) {
            let mut files = spelling.files.clone().unwrap_or_else(|| self.files_with(&[spelling.name]));
            files.retain(|&file| view.sees(file, symbol.file));
            all.extend(self.find(&[spelling.name], files).into_iter().map(|(file, found)| {
                let meaning = match subject.meaning(file, &found) {
                    Meaning::Other(None) if spelling.is_bound_at(file, &found) => Meaning::Alias,
                    meaning => meaning,
                };
                Occurrence {
                    file,
                    line: found.line,
                    column: found.column,
                    span: found.span,
                    is_alias: spelling.is_alias,
                    meaning,
                }
            }));
        }
        all.sort_by(|a, b| view.path_order(a.file, b.file).then(a.span.cmp(&b.span)));
        all
    }

    fn find(&self, names: &[&str], files: Vec<FileId>) -> Vec<(FileId, Found)> {
        let finder = Finder::new(names);
        let in_file = |file: FileId| {
            let text = (self.read)(file).unwrap_or_default();
            let layout = || self.layouts.get(file, || Layout::kept(self.view, file, &text));
            let found = finder.tokens(self.view, file, &text, |_| true, layout);
            found.into_iter().map(move |found| (file, found))
        };
        files.into_par_iter().panic_fuse().flat_map_iter(in_file).collect()
    }

    /// The files that may hold one of `names`. The index knows no word of those that it skipped.
    fn files_with(&self, names: &[&str]) -> Vec<FileId> {
        let indexed = names.iter().flat_map(|name| rutter_search::files_with_word(self.view, name));
        let files: FxHashSet<FileId> = indexed.chain(self.skipped().iter().copied()).collect();
        files.into_iter().collect()
    }

    /// The files that may hold text, and that the index has not read.
    fn skipped(&self) -> &[FileId] {
        const NO_TEXT: [&str; 3] = ["binary", "a symbolic link", "not a regular file"];
        self.skipped.get_or_init(|| {
            let view = self.view;
            let has_text = |&file: &FileId| {
                view.kind(file) == FileKind::Skipped && !NO_TEXT.iter().any(|it| view.info(file).label.starts_with(it))
            };
            if view.totals().skipped_files == 0 { Vec::new() } else { view.files().filter(has_text).collect() }
        })
    }

    /// The files that go by their names with the language of `own`, and of which no text can be had.
    pub fn unread_beside(&self, own: FileId) -> Vec<FileId> {
        let family = self.view.facts(own).family();
        let is_akin = |file| rutter_syntax::detect(self.view.path(file), "").is_some_and(|it| it.family == family);
        let is_unread = |&file: &FileId| is_akin(file) && (self.read)(file).is_none();
        self.unread.get(family, || self.skipped().iter().copied().filter(is_unread).collect())
    }

    fn likeliest_first(&self, mut mentions: Vec<Mention>) -> Vec<Mention> {
        let view = self.view;
        mentions.sort_by_cached_key(|it| {
            let is_aside = Area::of_file(view.info(it.file)) > Area::Config;
            (it.kind.is_prose(), it.kind >= MentionKind::Sentence, is_aside, it.kind, view.path(it.file), it.span)
        });
        mentions
    }
}

/// False where a reader had nothing to give, or gave a file of which the view knows no text.
fn is_indexed_text(view: &View, file: FileId, text: &str) -> bool {
    !text.is_empty() && view.kind(file) != FileKind::Skipped
}

fn hooks_of(view: &View, file: FileId) -> &'static rutter_syntax::Hooks {
    rutter_syntax::hooks(view.facts(file).family())
}

/// Two threads may make the same value. No lock is held meanwhile, since a read of the view may unwind.
struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let known = self.known().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            self.known().insert(key, made.clone());
            made
        })
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
