//! What a file tells the files that cannot find it by a name of their own, such as a signal's senders of its listener.

use std::any::Any;

use rustc_hash::FxHashMap;
use rutter_model::{DefId, Key, Lookup};
use rutter_resolve::Symbol;
use xxhash_rust::xxh3::xxh3_64;

/// A definition or a file, in a form that outlasts the edits which leave it where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) file: String,
    /// Empty for the file itself.
    pub(crate) name: String,
    /// Its place among the definitions of that name.
    pub(crate) ordinal: u32,
}

impl From<Symbol<'_>> for Address {
    fn from(symbol: Symbol<'_>) -> Self {
        let name = symbol.name().text;
        let earlier = symbol.file.defs_named(name).take_while(|&def| def < symbol.def);
        let ordinal = if symbol.def == DefId::NONE { 0 } else { earlier.count() as u32 };
        Self { file: symbol.file.path().into(), name: name.into(), ordinal }
    }
}

/// For use in a topic.
impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}#{}#{}", self.file, self.name, self.ordinal)
    }
}

/// It holds no line or offset, so that moving code about derives no other file again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Announcement {
    pub(crate) symbol: Option<Address>,
    pub(crate) texts: Vec<String>,
}

impl Announcement {
    pub(crate) fn of(symbol: impl Into<Address>) -> Self {
        Self { symbol: Some(symbol.into()), texts: Vec::new() }
    }
}

/// Those of one file.
#[derive(Default)]
pub(crate) struct Announcements {
    by_topic: FxHashMap<Key, Vec<Announcement>>,
    pub(crate) lookups: Vec<Lookup>,
    /// The one that is announcing.
    pub(crate) framework: &'static str,
    kept: Vec<(&'static str, Box<dyn Any + Send + Sync>)>,
}

impl Announcements {
    /// A topic starts with the framework's name. The narrower it is, the fewer files an edit derives again.
    pub(crate) fn add(&mut self, topic: &str, announcement: Announcement) {
        self.by_topic.entry(key(topic)).or_default().push(announcement);
    }

    /// Lets readers of the graph find the file by a global name, and adds nothing to its facts.
    pub(crate) fn mark(&mut self, name: &str) {
        self.by_topic.entry(Key::global(name)).or_default();
    }

    /// Saves the framework's second step in this file from reading the same again. No other file sees it, so it may hold lines.
    pub(crate) fn keep(&mut self, value: impl Any + Send + Sync) {
        self.kept.push((self.framework, Box::new(value)));
    }

    pub(crate) fn kept<T: Any>(&self, framework: &str) -> Option<&T> {
        self.kept.iter().filter(|it| it.0 == framework).find_map(|it| it.1.downcast_ref())
    }

    pub(crate) fn resting_on(self, lookups: Vec<Lookup>) -> Self {
        Self { lookups, ..self }
    }

    pub(crate) fn topics(&self) -> impl Iterator<Item = Key> {
        self.by_topic.keys().copied()
    }

    pub(crate) fn under(&self, topic: Key) -> &[Announcement] {
        self.by_topic.get(&topic).map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn key(topic: &str) -> Key {
    Key(xxh3_64(topic.as_bytes()))
}

pub(crate) fn asked(topic: Key) -> Lookup {
    Lookup(topic.0 as u32)
}
