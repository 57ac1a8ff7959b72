//! Gives each variable a slot of the row, and finds the faults that need no graph.

mod patterns;
mod projection;

use self::projection::Grouping;
use crate::syntax::{Binary, Clause, Expr, Op, Slot, Statement, Subquery, Union, Variable, Yield};
use crate::vocabulary::{LabelTest, Set, Vocabulary};
use crate::{Error, Result, run};

pub(crate) struct Bound {
    pub(crate) statement: Statement,
    pub(crate) columns: Vec<String>,
    pub(crate) slots: usize,
    pub(crate) matches: usize,
    /// The types of the edges that it can follow.
    pub(crate) followed: Set,
    /// The labels of the nodes that it can find by no edge.
    pub(crate) scans: Vec<LabelTest>,
}

/// What a slot is known to hold, unless it is null.
#[derive(Clone, Copy, PartialEq)]
enum SlotType {
    Node,
    Edge,
    /// A path, or the edges of a `*`.
    Several,
    Anything,
}

struct Binder<'a> {
    vocabulary: &'a Vocabulary,
    /// A later variable hides an earlier one of its name.
    scope: Vec<Variable>,
    /// How many of `scope` come from outside the current subquery, and so outlive a `WITH`.
    imported: usize,
    slots: Vec<SlotType>,
    /// Every use of a slot, in order.
    reads: Vec<Slot>,
    /// Present while binding what is evaluated after rows were merged.
    grouping: Option<Grouping>,
    matches: usize,
    followed: Set,
    scans: Vec<LabelTest>,
}

pub(crate) fn bind(mut statement: Statement, vocabulary: &Vocabulary) -> Result<Bound> {
    let mut binder = Binder {
        vocabulary,
        scope: Vec::new(),
        imported: 0,
        slots: Vec::new(),
        reads: Vec::new(),
        grouping: None,
        matches: 0,
        followed: Set::default(),
        scans: Vec::new(),
    };
    let columns = binder.union(&mut statement.union, false)?;
    let Binder { slots, matches, followed, scans, .. } = binder;
    Ok(Bound { statement, columns, slots: slots.len(), matches, followed, scans })
}

impl Binder<'_> {
    /// Returns the names of the columns.
    fn union(&mut self, union: &mut Union, only_existence_matters: bool) -> Result<Vec<String>> {
        let mut columns: Option<Vec<String>> = None;
        for clauses in &mut union.parts {
            self.clauses(clauses)?;
            self.scope.truncate(self.imported);
            mark_ignored_repeats(clauses, only_existence_matters || union.is_distinct);
            let Some(Clause::Project(returned)) = clauses.last() else { continue };
            let own: Vec<String> = returned.items.iter().map(|item| item.variable.name.clone()).collect();
            let first = columns.get_or_insert_with(|| own.clone());
            if *first != own {
                let first = first.join(", ");
                let message = format!("each part of a UNION must return the same columns; name these {first} with AS");
                return Err(Error::at(returned.at, message));
            }
        }
        Ok(columns.unwrap_or_default())
    }

    fn clauses(&mut self, clauses: &mut [Clause]) -> Result<()> {
        clauses.iter_mut().try_for_each(|clause| match clause {
            Clause::Match(pattern) => self.pattern(pattern),
            Clause::Unwind(list, element) => {
                self.expr(list)?;
                self.declare_new(element, SlotType::Anything)
            }
            Clause::Project(projection) => self.projection(projection),
        })
    }

    fn find(&self, name: &str) -> Option<Slot> {
        self.scope.iter().rfind(|variable| variable.name == name).map(|variable| variable.slot)
    }

    fn new_slot(&mut self, holds: SlotType) -> Slot {
        self.slots.push(holds);
        self.slots.len() - 1
    }

    fn declare(&mut self, variable: &mut Variable, holds: SlotType) {
        variable.slot = self.new_slot(holds);
        self.scope.push(variable.clone());
    }

    fn declare_new(&mut self, variable: &mut Variable, holds: SlotType) -> Result<()> {
        if self.find(&variable.name).is_some() {
            return Err(Error::at(variable.at, format!("`{}` is already defined; choose another name", variable.name)));
        }
        self.declare(variable, holds);
        Ok(())
    }

    fn holds(&self, expr: &Expr) -> SlotType {
        expr.slot().map_or(SlotType::Anything, |slot| self.slots[slot])
    }

    fn expr(&mut self, expr: &mut Expr) -> Result<()> {
        if let Some(slot) = self.merged(expr)? {
            *expr = Variable { slot, ..Variable::unnamed(expr.at) }.read();
            self.reads.push(slot);
            return Ok(());
        }
        let at = expr.at;
        let bound = match &mut expr.op {
            Op::Variable(variable) => self.read(variable),
            Op::Loop(_, element) => self.looped(&mut expr.args, 1, [element]),
            Op::Reduce { total, element } => self.looped(&mut expr.args, 2, [total, element]),
            Op::Subquery(subquery) => self.subquery(subquery),
            Op::Aggregate { .. } => Err(Error::invalid(
                "an aggregate can stand only in a column of WITH or RETURN, and not inside another; compute it first, \
                 as in `WITH f, count(*) AS n WHERE n > 1`",
            )),
            _ => expr.args.iter_mut().try_for_each(|arg| self.expr(arg)).and_then(|()| self.check(expr)),
        };
        bound.map_err(|error| error.or_at(at))
    }

    /// What would fail on the first row fails even if there is none.
    fn check(&self, expr: &Expr) -> Result<()> {
        match (&expr.op, &expr.args[..]) {
            (Op::Property(key), [owner]) if matches!(self.holds(owner), SlotType::Node | SlotType::Edge) => {
                self.vocabulary.require(key)
            }
            (Op::Binary(Binary::Matches), [_, Expr { op: Op::Text(pattern), at, .. }]) => {
                run::compile_regex(pattern).map(drop).map_err(|error| error.or_at(*at))
            }
            _ => Ok(()),
        }
    }

    fn read(&mut self, variable: &mut Variable) -> Result<()> {
        let name = &variable.name;
        variable.slot = self.find(name).ok_or_else(|| match &self.grouping {
            Some(grouping) if grouping.has_merged(name) => Error::invalid(format!(
                "`{name}` has no one value after DISTINCT or an aggregate; make it, or this expression, a column"
            )),
            _ => Error::unknown("variable", name, self.scope.iter().filter(|it| it.is_named()).map(|it| &*it.name)),
        })?;
        self.reads.push(variable.slot);
        Ok(())
    }

    /// Binds arguments of which all but the first `outside` can see a loop's variables.
    fn looped<const N: usize>(&mut self, args: &mut [Expr], outside: usize, own: [&mut Variable; N]) -> Result<()> {
        let (before, inside) = args.split_at_mut(outside);
        before.iter_mut().try_for_each(|arg| self.expr(arg))?;
        let outer = self.scope.len();
        own.into_iter().for_each(|variable| self.declare(variable, SlotType::Anything));
        inside.iter_mut().try_for_each(|arg| self.expr(arg))?;
        self.scope.truncate(outer);
        Ok(())
    }

    fn subquery(&mut self, subquery: &mut Subquery) -> Result<()> {
        let imported = std::mem::replace(&mut self.imported, self.scope.len());
        let (grouping, first_read) = (self.grouping.take(), self.reads.len());
        let columns = self.union(&mut subquery.union, subquery.yields == Yield::Exists)?;
        if subquery.yields == Yield::Collect && columns.len() != 1 {
            return Err(Error::invalid("a COLLECT subquery must return one column"));
        }
        subquery.reads = self.reads[first_read..].to_vec();
        (self.imported, self.grouping) = (imported, grouping);
        Ok(())
    }
}

/// Tells each `MATCH` whether what follows it is blind to repeated rows, as the end is if `is_blind`.
fn mark_ignored_repeats(clauses: &mut [Clause], mut is_blind: bool) {
    for clause in clauses.iter_mut().rev() {
        match clause {
            Clause::Match(pattern) => pattern.ignores_repeats = is_blind,
            Clause::Unwind(..) => {}
            Clause::Project(projection) => is_blind = projection.ignores_repeats(is_blind),
        }
    }
}
