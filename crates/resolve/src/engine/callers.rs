//! The type of a parameter that has none written, from what its function is given. It holds only where every caller is known.

use rutter_model::{BindingFlags, DefFlags, Expr, Kind, Ref, Role, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use crate::ty::{Overload, Place, Symbol, Ty, Want};

/// A function with more uses than this is seldom given one type.
const MOST_USES: usize = 32;

impl<'a> Engine<'a> {
    pub(super) fn passed_by_callers(&mut self, function: Place<'a>, index: usize) -> Option<Ty<'a>> {
        let (file, symbol) = (function.file, function.symbol()?);
        // No other file records that it depends on these calls.
        if file != self.home || self.is_surveying || !self.is_confined(symbol) {
            return None;
        }
        let (mut types, overload) =
            (SmallVec::<[Ty<'a>; 4]>::new(), Overload { place: function, env: &[], bound: false });
        for reference in self.uses_of_name(symbol)? {
            let named = if let Expr::Call { callee, .. } = file.expr(reference.expr) { callee } else { reference.expr };
            if !self.meaning(file, named, Want::Call).symbols().contains(&symbol) {
                continue;
            }
            let (_, args) = self.parts(file, reference.expr).filter(|_| reference.role() == Role::Call)?;
            let (argument, _) =
                self.paired(overload, &args).into_iter().find(|(_, param)| param.index as usize == index)?;
            types.push(self.value(file, argument.value));
        }
        Some(self.union(&types)).filter(|&ty| ty != Ty::Never)
    }

    /// Whether only its own file can name a function.
    fn is_confined(&mut self, symbol: Symbol<'a>) -> bool {
        let Some((def, around)) = symbol.row().zip(symbol.place().and_then(Place::parent)) else { return false };
        // Where definitions are global, it does not matter where they are written.
        let is_lexical = self.traits.dynamic && !self.traits.global_namespace && !self.traits.implicit_this;
        if !is_lexical || def.kind() != Kind::Function || def.flags.contains(DefFlags::DECORATED) {
            return false;
        }
        let is_exported = || {
            let rows = symbol.file.bindings_named(def.name);
            rows.is_empty()
                || def.flags.is_exposed()
                || rows.iter().any(|row| row.flags.contains(BindingFlags::EXPORTED))
        };
        around.kind() == ScopeKind::Function || !is_exported() && self.rules.hides_unexported(self, symbol.file)
    }

    /// The references within its parent that are spelled as it is. None if they are too many.
    fn uses_of_name(&mut self, symbol: Symbol<'a>) -> Option<&'a [Ref]> {
        let (file, def) = (symbol.file, symbol.row()?);
        let all = *self.name_uses.get_or_insert_with(|| {
            let mut all: Vec<Ref> = file.refs().iter().filter(|it| !file.bindings_named(it.name).is_empty()).collect();
            all.sort_by_key(|it| it.name);
            self.arena.alloc_slice_copy(&all)
        });
        let lines = def.parent.get().map_or((0, u32::MAX), |it| (file.def(it).start_line, file.def(it).end_line));
        let rest = &all[all.partition_point(|it| (it.name, it.line) < (def.name, lines.0))..];
        Some(&rest[..rest.partition_point(|it| (it.name, it.line) <= (def.name, lines.1))])
            .filter(|it| it.len() <= MOST_USES)
    }
}
