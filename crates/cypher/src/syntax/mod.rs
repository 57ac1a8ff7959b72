//! A query as a tree. Labels, property maps and pattern predicates are already plain conditions in it.
//!
//! The parser leaves the fields marked "bound" at their defaults, and `bind` fills them.

mod atoms;
mod clauses;
mod expressions;
mod lexer;
mod parser;
mod patterns;

pub(crate) use clauses::parse;

use crate::functions::Function;
use crate::vocabulary::{Key, LabelTest, Set};

/// A variable's place in the row.
pub(crate) type Slot = usize;

/// A byte offset in the query. All are equal, so that trees compare by their shape alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset(pub(crate) usize);

impl PartialEq for Offset {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub(crate) struct Statement {
    /// It asks for the plan, and not for rows.
    pub(crate) explains: bool,
    pub(crate) union: Union,
}

/// One or more queries whose rows follow each other.
#[derive(Clone, PartialEq)]
pub(crate) struct Union {
    pub(crate) parts: Vec<Vec<Clause>>,
    pub(crate) is_distinct: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Clause {
    Match(Match),
    Unwind(Expr, Variable),
    /// `WITH` or `RETURN`.
    Project(Box<Projection>),
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Match {
    pub(crate) is_optional: bool,
    pub(crate) paths: Vec<Path>,
    /// All must be true. None is itself an `AND`.
    pub(crate) conditions: Vec<Expr>,
    /// Bound: its number among all of the query's matches.
    pub(crate) id: usize,
    /// Bound: the slots that it fills.
    pub(crate) introduced: Vec<Slot>,
    /// Bound: the answer is the same whether a row comes once or many times.
    pub(crate) ignores_repeats: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Path {
    pub(crate) variable: Option<Variable>,
    pub(crate) is_shortest: bool,
    /// One more than there are hops.
    pub(crate) nodes: Vec<Variable>,
    pub(crate) hops: Vec<Hop>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Hop {
    pub(crate) variable: Variable,
    pub(crate) types: Set,
    pub(crate) direction: Direction,
    /// The least and the most edges of a `*`, whose variable is a list.
    pub(crate) lengths: Option<(usize, usize)>,
    /// Something can read the variable, or the path that it is in.
    pub(crate) is_read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Out,
    In,
    Both,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Projection {
    pub(crate) at: Offset,
    pub(crate) is_distinct: bool,
    /// It starts with `*`, which binding turns into items.
    pub(crate) keeps_all: bool,
    pub(crate) items: Vec<Item>,
    /// Each with whether it is descending.
    pub(crate) order: Vec<(Expr, bool)>,
    pub(crate) skip: Option<Expr>,
    pub(crate) limit: Option<Expr>,
    pub(crate) condition: Option<Expr>,
    /// Bound: the calls of aggregates, taken out of the items, each with the slot that stands in its place.
    pub(crate) aggregates: Vec<(Expr, Slot)>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Item {
    pub(crate) expr: Expr,
    pub(crate) variable: Variable,
    /// Bound: it holds no aggregate, so rows are grouped by it.
    pub(crate) is_key: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) at: Offset,
    /// Bound.
    pub(crate) slot: Slot,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Expr {
    pub(crate) op: Op,
    pub(crate) args: Vec<Expr>,
    pub(crate) at: Offset,
    /// The parser limits this, so that anything may recurse over a tree.
    height: usize,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Op {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Variable(Variable),
    List,
    /// The key of each argument.
    Map(Vec<String>),
    Property(Key),
    HasLabels(LabelTest),
    Index,
    /// The list, and both bounds.
    Slice,
    Not,
    And,
    Or,
    Xor,
    IsNull,
    Negate,
    /// What stands between each two arguments: `a < b <= c`.
    Compare(Vec<Comparison>),
    Binary(Binary),
    /// The subject if there is one, then each `WHEN` with its `THEN`, then the `ELSE`.
    Case {
        has_subject: bool,
    },
    Call(&'static Function),
    /// `count(*)` counts a constant.
    Aggregate {
        function: Aggregate,
        is_distinct: bool,
    },
    /// The list, the condition and, for [`Loop::Collect`], what to make of each element.
    Loop(Loop, Variable),
    /// The first total, the list, and the next total.
    Reduce {
        total: Variable,
        element: Variable,
    },
    Subquery(Box<Subquery>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binary {
    Arithmetic(Arithmetic),
    In,
    StartsWith,
    EndsWith,
    Contains,
    Matches,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aggregate {
    Count,
    Sum,
    Avg,
    Min,
    Max,
    Collect,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loop {
    Collect,
    All,
    Any,
    None,
    Single,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Subquery {
    pub(crate) yields: Yield,
    pub(crate) union: Union,
    /// Bound: the slots that it reads.
    pub(crate) reads: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Yield {
    Exists,
    Count,
    Collect,
}

impl Variable {
    /// No name that a query can spell starts with this.
    const UNNAMED: char = '\0';

    pub(crate) fn new(name: impl Into<String>, at: Offset) -> Self {
        Self { name: name.into(), at, slot: 0 }
    }

    pub(crate) fn unnamed(at: Offset) -> Self {
        Self::new(format!("{}{}", Self::UNNAMED, at.0), at)
    }

    pub(crate) fn is_named(&self) -> bool {
        !self.name.starts_with(Self::UNNAMED)
    }

    pub(crate) fn read(&self) -> Expr {
        Expr::leaf(Op::Variable(self.clone()), self.at)
    }
}

impl Expr {
    pub(crate) fn leaf(op: Op, at: Offset) -> Self {
        Self { op, args: Vec::new(), at, height: 1 }
    }

    /// Its slot, if it is a bare variable.
    pub(crate) fn slot(&self) -> Option<Slot> {
        if let Op::Variable(variable) = &self.op { Some(variable.slot) } else { None }
    }

    /// Whether this, or anything in it outside subqueries, is `wanted`.
    pub(crate) fn contains(&self, wanted: &dyn Fn(&Op) -> bool) -> bool {
        wanted(&self.op) || self.args.iter().any(|arg| arg.contains(wanted))
    }

    pub(crate) fn reads_any(&self, slots: &[Slot]) -> bool {
        self.contains(&|op| match op {
            Op::Variable(variable) => slots.contains(&variable.slot),
            Op::Subquery(subquery) => subquery.reads.iter().any(|slot| slots.contains(slot)),
            _ => false,
        })
    }
}

impl Match {
    /// The test of a node's labels, if it has one.
    pub(crate) fn labels_of(&self, node: Slot) -> Option<&LabelTest> {
        self.conditions.iter().find_map(|condition| match &condition.op {
            Op::HasLabels(test) if condition.args[0].slot() == Some(node) => Some(test),
            _ => None,
        })
    }
}

impl Direction {
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Out => Self::In,
            Self::In => Self::Out,
            Self::Both => Self::Both,
        }
    }
}
