//! The names that a query may use: labels, edge types and properties.

use crate::graph::{CODE, Field};
use crate::{Error, Result};

/// A family of nodes and edges that are loaded together.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub labels: &'static [Label],
    /// One that another layer has too is the same type.
    pub edge_types: &'static [EdgeType],
    /// Those of its nodes and edges that code does not have.
    pub properties: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub name: &'static str,
    /// For the schema. Empty if the name says it all.
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct EdgeType {
    pub name: &'static str,
    pub about: &'static str,
    /// It proves nothing about the code, so only a pattern that names it follows it.
    pub is_weak: bool,
}

impl Label {
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about }
    }
}

impl EdgeType {
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, is_weak: false }
    }

    pub const fn weak(name: &'static str, about: &'static str) -> Self {
        Self { name, about, is_weak: true }
    }
}

/// Labels or edge types, by their places in a [`Vocabulary`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Set(u64);

impl Set {
    pub(crate) const fn of(places: &[u8]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < places.len() {
            bits |= 1 << places[at];
            at += 1;
        }
        Self(bits)
    }

    pub(crate) fn has(self, place: u8) -> bool {
        self.0 >> place & 1 == 1
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn places(self) -> impl Iterator<Item = u8> {
        (0..u64::BITS as u8).filter(move |&place| self.has(place))
    }
}

/// `:A:B|!C`, as alternatives: each has the labels that a node must have, and those that it must not.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LabelTest(pub(crate) Vec<(Set, Set)>);

impl LabelTest {
    pub(crate) fn any() -> Self {
        Self(vec![Default::default()])
    }

    pub(crate) fn admits(&self, labels: Set) -> bool {
        self.0.iter().any(|&(all, none)| labels.with(all) == labels && !labels.meets(none))
    }
}

/// A property's name, with what is known of it before any row is seen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) field: Option<Field>,
    /// Some node or edge can have it. Any other is for maps alone.
    pub(crate) is_known: bool,
}

/// What code has, and then what the layers add.
pub(crate) struct Vocabulary {
    pub(crate) labels: Vec<Label>,
    pub(crate) edge_types: Vec<EdgeType>,
    properties: Vec<&'static str>,
}

impl Vocabulary {
    pub(crate) fn new(layers: &[&Layer]) -> Self {
        let properties = Field::ALL.iter().map(|&(name, _)| name).collect();
        let mut all = Self { labels: Vec::new(), edge_types: Vec::new(), properties };
        for layer in [&CODE].into_iter().chain(layers.iter().copied()) {
            all.labels.extend(layer.labels);
            for edge_type in layer.edge_types {
                if all.edge_type(edge_type.name).is_none() {
                    all.edge_types.push(*edge_type);
                }
            }
            for property in layer.properties {
                if !all.properties.contains(property) {
                    all.properties.push(property);
                }
            }
        }
        assert!(all.labels.len().max(all.edge_types.len()) <= u64::BITS as usize, "a set holds 64 names");
        all
    }

    pub(crate) fn label(&self, name: &str) -> Option<Set> {
        self.labels.iter().position(|label| label.name == name).map(|place| Set::of(&[place as u8]))
    }

    pub(crate) fn edge_type(&self, name: &str) -> Option<u8> {
        self.edge_types.iter().position(|edge_type| edge_type.name == name).map(|place| place as u8)
    }

    /// What a pattern without a type follows.
    pub(crate) fn strong_edge_types(&self) -> Set {
        let places: Vec<u8> = (0..).zip(&self.edge_types).filter(|(_, it)| !it.is_weak).map(|(at, _)| at).collect();
        Set::of(&places)
    }

    pub(crate) fn key(&self, name: &str) -> Key {
        Key { name: name.to_owned(), field: Field::named(name), is_known: self.properties.contains(&name) }
    }

    /// A misspelt property would be null everywhere, and so give an empty answer that looks true.
    pub(crate) fn require(&self, key: &Key) -> Result<()> {
        if key.is_known { Ok(()) } else { Err(Error::unknown("property", &key.name, self.properties.iter().copied())) }
    }
}
