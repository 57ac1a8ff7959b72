//! The labels and properties of nodes.

use std::borrow::Cow;

use rutter_graph::FileKind;
use rutter_model::{DefFlags, DefRef, FileId, Kind};

use super::{Graph, Node, Place};
use crate::Result;
use crate::limits::Meter;
use crate::value::Value;
use crate::vocabulary::{Key, Label, Set};

/// Names the places of [`LABELS`], in which a node's more exact label comes first.
macro_rules! labels {
    ($($place:ident: $about:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Is { $($place,)* }
        pub(super) const LABELS: &[Label] = &[$(Label::new(stringify!($place), $about),)*];
    };
}

labels! {
    File: "",
    Module: "a source file, or a module in one",
    Struct: "also a Class",
    Class: "",
    Trait: "also an Interface",
    Interface: "",
    Enum: "",
    TypeAlias: "",
    Function: "not a method",
    Constructor: "also a Method",
    Method: "",
    Macro: "",
    Variant: "",
    Field: "",
    Property: "",
    Variable: "",
    Constant: "",
    Key: "translation key, setting or environment variable",
    Table: "",
    Prototype: "declares what has its body elsewhere",
    Symbol: "any definition",
    Entry: "a heading or key of a document",
}

pub(super) const TEXT_FILE: Set = Set::of(&[Is::File as u8]);
pub(super) const SOURCE_FILE: Set = Set::of(&[Is::File as u8, Is::Module as u8]);
pub(super) const ENTRY: Set = Set::of(&[Is::Entry as u8]);
pub(super) const PROTOTYPE: Set = Set::of(&[Is::Prototype as u8, Is::Symbol as u8]);

pub(super) fn labels_of(kind: Kind) -> Set {
    let (exact, wider) = match kind {
        Kind::Function => (Is::Function, Is::Symbol),
        Kind::Method => (Is::Method, Is::Symbol),
        Kind::Constructor => (Is::Constructor, Is::Method),
        Kind::Macro => (Is::Macro, Is::Symbol),
        Kind::Class => (Is::Class, Is::Symbol),
        Kind::Struct => (Is::Struct, Is::Class),
        Kind::Enum => (Is::Enum, Is::Symbol),
        Kind::Interface => (Is::Interface, Is::Symbol),
        Kind::Trait => (Is::Trait, Is::Interface),
        Kind::TypeAlias => (Is::TypeAlias, Is::Symbol),
        Kind::Module => (Is::Module, Is::Symbol),
        Kind::Variant => (Is::Variant, Is::Symbol),
        Kind::Field => (Is::Field, Is::Symbol),
        Kind::Property => (Is::Property, Is::Symbol),
        Kind::Variable => (Is::Variable, Is::Symbol),
        Kind::Constant => (Is::Constant, Is::Symbol),
        Kind::Key => (Is::Key, Is::Symbol),
        Kind::Table => (Is::Table, Is::Symbol),
        // The label `Route` is that of a layer, whose nodes have more properties.
        Kind::Route => (Is::Symbol, Is::Symbol),
    };
    Set::of(&[exact as u8, wider as u8, Is::Symbol as u8])
}

/// A property of a file or symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Name,
    File,
    Line,
    EndLine,
    Lines,
    Kind,
    QualifiedName,
    Owner,
    Language,
    Signature,
    Doc,
    IsTest,
    IsPublic,
}

impl Field {
    pub(crate) const ALL: &[(&str, Self)] = &[
        ("name", Self::Name),
        ("file", Self::File),
        ("line", Self::Line),
        ("endLine", Self::EndLine),
        ("lines", Self::Lines),
        ("kind", Self::Kind),
        ("qualifiedName", Self::QualifiedName),
        ("owner", Self::Owner),
        ("language", Self::Language),
        ("signature", Self::Signature),
        ("doc", Self::Doc),
        ("isTest", Self::IsTest),
        ("isPublic", Self::IsPublic),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|&(_, field)| field)
    }
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn unless_empty(text: &str) -> Value<'_> {
    if text.is_empty() { Value::Null } else { text.into() }
}

impl<'a> Graph<'a> {
    pub(crate) fn labels(&self, node: Node) -> Set {
        match node.place() {
            Place::File(file) if self.view.kind(file) == FileKind::Source => SOURCE_FILE,
            Place::File(_) => TEXT_FILE,
            Place::Symbol(symbol) if self.view.kind(symbol.file) != FileKind::Source => ENTRY,
            Place::Symbol(symbol) if self.body_of(symbol) != symbol => PROTOTYPE,
            Place::Symbol(symbol) => labels_of(self.view.def(symbol).kind()),
            Place::Extra(index) => self.extra_labels[index],
        }
    }

    pub(crate) fn label_names(&self, node: Node) -> impl Iterator<Item = &'static str> {
        self.labels(node).places().map(|place| self.vocabulary.labels[usize::from(place)].name)
    }

    pub(crate) fn node_property(&self, node: Node, key: &Key, meter: &Meter<'_>) -> Result<Value<'a>> {
        match (node.place(), key.field) {
            (Place::Extra(index), _) => Ok(Value::from_json(&self.extras.nodes[index].properties[&key.name])),
            (Place::File(file), Some(field)) => self.file_field(file, field, meter),
            (Place::Symbol(symbol), Some(field)) => self.symbol_field(symbol, field, meter),
            (_, None) => Ok(Value::Null),
        }
    }

    /// The names of the properties that it may have.
    pub(crate) fn node_keys(&self, node: Node) -> Vec<&'a str> {
        match node.place() {
            Place::Extra(index) => super::edges::keys_of(&self.extras.nodes[index].properties),
            _ => Field::ALL.iter().map(|&(name, _)| name).collect(),
        }
    }

    pub(super) fn is_test(&self, symbol: DefRef) -> bool {
        self.view.is_test(symbol.file) || self.has_flag(symbol, DefFlags::TEST)
    }

    pub(super) fn has_flag(&self, symbol: DefRef, flag: DefFlags) -> bool {
        symbol.def.get().is_some_and(|_| self.view.def(symbol).flags.contains(flag))
    }

    fn quoted(&self, source: &'a str, meter: &Meter<'_>) -> Result<Value<'a>> {
        match self.extras.mask.map_or(source.into(), |mask| mask(source)) {
            Cow::Borrowed(same) => Ok(unless_empty(same)),
            Cow::Owned(masked) => Value::text(masked, meter),
        }
    }

    fn file_field(&self, file: FileId, field: Field, meter: &Meter<'_>) -> Result<Value<'a>> {
        let info = self.view.info(file);
        Ok(match field {
            Field::Name => base_name(info.path).into(),
            Field::File | Field::QualifiedName => info.path.into(),
            Field::Line => Value::Int(1),
            Field::EndLine | Field::Lines => Value::Int(info.lines.into()),
            Field::Kind => "file".into(),
            Field::Language => unless_empty(info.language().unwrap_or_default()),
            Field::Doc => self.quoted(self.view.facts(file).doc(), meter)?,
            Field::IsTest => Value::Bool(info.is_test),
            Field::Owner | Field::Signature | Field::IsPublic => Value::Null,
        })
    }

    fn symbol_field(&self, symbol: DefRef, field: Field, meter: &Meter<'_>) -> Result<Value<'a>> {
        let facts = self.view.facts(symbol.file);
        let def = facts.def(symbol.def);
        Ok(match field {
            Field::Name => facts.str(def.name).into(),
            Field::File => self.view.path(symbol.file).into(),
            Field::Line => Value::Int(def.line.into()),
            Field::EndLine => Value::Int(def.end_line.into()),
            Field::Lines => Value::Int(i64::from(def.end_line) - i64::from(def.start_line) + 1),
            Field::Kind => def.kind().as_str().into(),
            Field::QualifiedName => Value::text(facts.qualified_name(symbol.def), meter)?,
            Field::Owner => unless_empty(facts.owner_name(symbol.def)),
            Field::Language => facts.language().into(),
            Field::Signature => self.quoted(facts.str(def.signature), meter)?,
            Field::Doc => self.quoted(facts.str(def.doc), meter)?,
            Field::IsTest => Value::Bool(self.is_test(symbol)),
            Field::IsPublic => Value::Bool(def.flags.contains(DefFlags::PUBLIC)),
        })
    }
}
