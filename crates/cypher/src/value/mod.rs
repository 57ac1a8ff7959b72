//! Values. Those that a query makes count against its memory for as long as they live.

mod compare;

use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value as Json;

use crate::graph::{Edge, Node};
use crate::limits::{Meter, Reservation};
use crate::{Error, ErrorKind, Result};

/// Comparing, showing and dropping a value recurse once for each level.
const DEEPEST: u8 = 32;
/// A regular expression cannot be interrupted within one string.
const LONGEST_TEXT: usize = 1 << 20;
/// Parts can be shared, so a value may be far larger to walk than to hold.
const HEAVIEST: usize = 128 << 20;
/// What the allocator and a reference count add to each string and list.
const OVERHEAD: usize = 96;

pub(crate) const VALUE_BYTES: usize = size_of::<Value<'_>>();

/// `==` and `Ord` are those of `DISTINCT` and `ORDER BY`. The language's own `=` is [`Value::equals`].
#[derive(Clone, Default)]
pub(crate) enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text<'a>),
    List(Rc<Items<'a>>),
    /// Keys and values in turn, in the order of the keys.
    Map(Rc<Items<'a>>),
    /// Nodes and edges in turn.
    Path(Rc<Items<'a>>),
    Node(Node),
    Edge(Edge),
}

#[derive(Clone)]
pub(crate) enum Text<'a> {
    /// In the snapshot, the extras or the query.
    Borrowed(&'a str),
    Made(Rc<(String, Reservation)>),
}

pub(crate) struct Items<'a> {
    values: Vec<Value<'a>>,
    weight: usize,
    depth: u8,
    held: Reservation,
}

impl<'a> Value<'a> {
    pub(crate) fn from_json(json: &'a Json) -> Self {
        match json {
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => number.as_i64().map(Self::Int).or(number.as_f64().map(Self::Float)).into(),
            Json::String(text) => text.as_str().into(),
            Json::Null | Json::Array(_) | Json::Object(_) => Self::Null,
        }
    }

    pub(crate) fn text(text: String, meter: &Meter<'_>) -> Result<Self> {
        check_text_length(text.len())?;
        let mut held = meter.hold();
        held.grow(text.capacity() + OVERHEAD)?;
        Ok(Self::Text(Text::Made(Rc::new((text, held)))))
    }

    pub(crate) fn list(values: impl IntoIterator<Item = Self>, meter: &Meter<'_>) -> Result<Self> {
        Ok(Items::of(values, meter)?.into_list())
    }

    /// Of two entries with one key, the later stands.
    pub(crate) fn map(mut entries: Vec<(&'a str, Self)>, meter: &Meter<'_>) -> Result<Self> {
        entries.reverse();
        entries.sort_by_key(|&(key, _)| key);
        entries.dedup_by_key(|&mut (key, _)| key);
        let items = Items::of(entries.into_iter().flat_map(|(key, value)| [key.into(), value]), meter)?;
        Ok(Self::Map(Rc::new(items)))
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// None for null.
    pub(crate) fn truth(&self) -> Result<Option<bool>> {
        match *self {
            Self::Null => Ok(None),
            Self::Bool(truth) => Ok(Some(truth)),
            _ => Err(self.is_not("true or false")),
        }
    }

    /// Those of a list. None for null.
    pub(crate) fn elements(&self) -> Result<Option<&[Self]>> {
        match self {
            Self::Null => Ok(None),
            Self::List(items) => Ok(Some(items)),
            _ => Err(self.is_not("a list")),
        }
    }

    /// Those of a list, or else the value itself.
    pub(crate) fn spread(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// A number or a boolean as `toString` writes it.
    pub(crate) fn spelled(&self) -> Option<String> {
        match self {
            Self::Bool(truth) => Some(truth.to_string()),
            Self::Int(int) => Some(int.to_string()),
            Self::Float(float) => Some(format!("{float:?}")),
            _ => None,
        }
    }

    /// The bytes of a copy that shared nothing, which is also a measure of the work to compare or hash it.
    pub(crate) fn weight(&self) -> usize {
        VALUE_BYTES
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) | Self::Map(items) | Self::Path(items) => items.weight,
                _ => 0,
            }
    }

    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Path(_) => "a path",
            Self::Node(_) => "a node",
            Self::Edge(_) => "an edge",
        }
    }

    pub(crate) fn is_not(&self, wanted: &str) -> Error {
        Error::invalid(format!("expected {wanted}, but got {}", self.type_name()))
    }
}

pub(crate) fn check_text_length(bytes: usize) -> Result<()> {
    if bytes > LONGEST_TEXT { Err(too_large("a string of more than 1 MiB")) } else { Ok(()) }
}

fn too_large(what: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("the query was stopped because it made {what}; make less of it"))
}

impl<'a> Items<'a> {
    pub(crate) fn new(meter: &Meter<'_>) -> Result<Self> {
        let mut held = meter.hold();
        held.grow(OVERHEAD)?;
        Ok(Self { values: Vec::new(), weight: 0, depth: 1, held })
    }

    pub(crate) fn of(values: impl IntoIterator<Item = Value<'a>>, meter: &Meter<'_>) -> Result<Self> {
        let mut items = Self::new(meter)?;
        values.into_iter().try_for_each(|value| items.push(value))?;
        Ok(items)
    }

    pub(crate) fn push(&mut self, value: Value<'a>) -> Result<()> {
        if let Value::List(inner) | Value::Map(inner) | Value::Path(inner) = &value {
            self.depth = self.depth.max(inner.depth + 1);
        }
        self.weight += value.weight();
        if self.depth > DEEPEST {
            return Err(too_large(&format!("a value more than {DEEPEST} levels deep")));
        }
        if self.weight > HEAVIEST {
            return Err(too_large(&format!("a value of more than {} MiB", HEAVIEST >> 20)));
        }
        let room = self.values.capacity();
        self.values.push(value);
        self.held.grow((self.values.capacity() - room) * VALUE_BYTES)
    }

    pub(crate) fn into_list(self) -> Value<'a> {
        Value::List(Rc::new(self))
    }

    /// The keys and values of a map.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Value<'a>)> {
        self.values.chunks_exact(2).map(|entry| (entry[0].as_str().unwrap_or_default(), &entry[1]))
    }
}

impl<'a> Deref for Items<'a> {
    type Target = [Value<'a>];

    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Made(made) => &made.0,
        }
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Text::Borrowed(text))
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Null, Self::Bool)
    }
}

impl From<Option<Self>> for Value<'_> {
    fn from(value: Option<Self>) -> Self {
        value.unwrap_or_default()
    }
}
