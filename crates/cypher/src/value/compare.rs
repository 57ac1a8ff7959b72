//! The specification's four ways to compare: equality and comparability, in which null is unknown, and
//! equivalence and orderability, in which it is a value like any other.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::Value;
use crate::syntax::Comparison;

impl Value<'_> {
    /// `=`. None if a null leaves it unknown.
    pub(crate) fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Null, _) | (_, Self::Null) => None,
            (Self::Text(a), Self::Text(b)) => Some(**a == **b),
            (Self::List(a), Self::List(b)) | (Self::Map(a), Self::Map(b)) if a.len() == b.len() => {
                let mut all = Some(true);
                for (a, b) in a.iter().zip(b.iter()) {
                    match a.equals(b) {
                        Some(false) => return Some(false),
                        known => all = all.and(known),
                    }
                }
                all
            }
            _ => Some(!self.is_nan() && self == other),
        }
    }

    /// None if a null, or a difference of type, leaves it unknown.
    pub(crate) fn compare(&self, comparison: Comparison, other: &Self) -> Option<bool> {
        let holds = match comparison {
            Comparison::Equal => return self.equals(other),
            Comparison::NotEqual => return self.equals(other).map(|is_equal| !is_equal),
            Comparison::Less => Ordering::is_lt,
            Comparison::LessOrEqual => Ordering::is_le,
            Comparison::Greater => Ordering::is_gt,
            Comparison::GreaterOrEqual => Ordering::is_ge,
        };
        if self.rank() == other.rank() && (self.is_nan() || other.is_nan()) {
            return Some(false);
        }
        self.comparable(other).map(holds)
    }

    fn comparable(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::List(a), Self::List(b)) => {
                let mut orders = a.iter().zip(b.iter()).map(|(a, b)| a.comparable(b));
                orders.find(|&order| order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
            }
            (Self::Bool(_) | Self::Int(_) | Self::Float(_) | Self::Text(_), _) if self.rank() == other.rank() => {
                Some(self.cmp(other))
            }
            _ => None,
        }
    }

    fn is_nan(&self) -> bool {
        matches!(self, Self::Float(float) if float.is_nan())
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Map(_) => 0,
            Self::Node(_) => 1,
            Self::Edge(_) => 2,
            Self::List(_) => 3,
            Self::Path(_) => 4,
            Self::Text(_) => 5,
            Self::Bool(_) => 6,
            Self::Int(_) | Self::Float(_) => 7,
            Self::Null => 8,
        }
    }
}

/// NaN is the greatest number.
fn float_order(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

/// Exact, though a large integer is rounded on its way to a float.
fn mixed_order(int: i64, float: f64) -> Ordering {
    float_order(int as f64, float).then_with(|| i128::from(int).cmp(&(float as i128)))
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => float_order(*a, *b),
            (Self::Int(a), Self::Float(b)) => mixed_order(*a, *b),
            (Self::Float(a), Self::Int(b)) => mixed_order(*b, *a).reverse(),
            (Self::Text(a), Self::Text(b)) => (**a).cmp(&**b),
            (Self::List(a), Self::List(b)) | (Self::Map(a), Self::Map(b)) | (Self::Path(a), Self::Path(b)) => {
                a.iter().cmp(b.iter())
            }
            (Self::Node(a), Self::Node(b)) => a.cmp(b),
            (Self::Edge(a), Self::Edge(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => state.write_u8(2),
            Self::Bool(truth) => truth.hash(state),
            Self::Int(int) => int.hash(state),
            // As the integer that it equals.
            Self::Float(float) if float.is_nan() || *float == *float as i64 as f64 => (*float as i64).hash(state),
            Self::Float(float) => float.to_bits().hash(state),
            Self::Text(text) => (**text).hash(state),
            Self::List(items) | Self::Map(items) | Self::Path(items) => items[..].hash(state),
            Self::Node(node) => node.hash(state),
            Self::Edge(edge) => edge.hash(state),
        }
    }
}
