//! References that spell no name, such as the method behind an operator.

use rutter_model::{Expr, Name, Outcome, Ref};

use super::Engine;
use crate::ty::{Meaning, Target, Ty, Want};

impl<'a> Engine<'a> {
    /// One that leads to nothing of the project's is no candidate for any method: every `a + b` would be.
    pub(super) fn implicit_outcome(&mut self, reference: Ref) -> Outcome {
        self.reset_steps();
        let file = self.home;
        let called =
            if let Expr::Call { callee, .. } = file.expr(reference.expr) { file.expr(callee) } else { Expr::Unknown };
        let operation = if let Expr::Member { base, name } = called {
            Some((self.value(file, base), file.str(name)))
        } else {
            None
        };
        // What a class does for its instances, it does not do for itself.
        let is_class = |(receiver, _): (Ty<'a>, _)| receiver.alternatives().iter().any(|ty| matches!(ty, Ty::Type(_)));
        if operation.is_some_and(is_class) && !self.traits.separate_statics {
            return Outcome::Local;
        }
        let meaning = self.meaning(file, reference.expr, Want::Value);
        let fallback = |engine: &mut Self| operation.and_then(|(receiver, method)| engine.fallback(receiver, method));
        self.own_outcome(meaning).or_else(|| fallback(self)).unwrap_or(Outcome::Local)
    }

    /// The method that serves where the project gives `receiver` no `method`.
    fn fallback(&mut self, receiver: Ty<'a>, method: &str) -> Option<Outcome> {
        let &(_, next) = self.traits.fallbacks.iter().find(|(lacking, _)| *lacking == method)?;
        let meaning = self.member(self.home, receiver, Name::new(next), Want::Call);
        let Some(outcome) = self.own_outcome(meaning) else { return self.fallback(receiver, next) };
        let receiver = self.concrete(receiver);
        let is_open = |ty: &Ty<'a>| *ty == Ty::Unknown || ty.is_library();
        Some(match outcome {
            // A library's base may have the first choice after all.
            Outcome::Resolved(only, _) if self.traits.dynamic && self.lineage(receiver).iter().any(is_open) => {
                Outcome::OneOf([only].into())
            }
            outcome => outcome,
        })
    }

    fn own_outcome(&mut self, meaning: Meaning<'a>) -> Option<Outcome> {
        let Target::Symbols(symbols, evidence) = meaning.target else { return None };
        self.outcome_among(symbols, evidence)
    }
}
