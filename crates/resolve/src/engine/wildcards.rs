//! Names that come through `import *` and its like.

use rutter_model::{Binding, BindingFlags, Evidence, Expr, Name, Rows};
use smallvec::SmallVec;

use super::{Answer, Engine, Question};
use crate::ty::{File, Meaning, Place, Target, Ty, Want};

/// Whether a wildcard serves those who see only the bindings with the `required` flags.
pub(super) fn applies(row: Binding, required: BindingFlags) -> bool {
    row.flags.contains(required) && !(required.is_empty() && row.flags.contains(BindingFlags::EXPORT_ONLY))
}

pub(super) fn is_in_force(row: Binding, at: u32) -> bool {
    (row.from..row.until).contains(&at) || row.flags.contains(BindingFlags::ESCAPES)
}

impl<'a> Engine<'a> {
    pub(super) fn through_wildcards(
        &mut self,
        place: Place<'a>,
        name: Name<'a>,
        at: u32,
        want: Want,
        required: BindingFlags,
    ) -> Option<Meaning<'a>> {
        let rows = self.wildcards(place);
        if rows.is_empty() {
            return None;
        }
        let few = self.wildcards_with(place, rows, name, at, required);
        let all = if few.is_some() { Rows::default() } else { rows };
        let all = all.iter().rev().filter(|row| applies(*row, required) && is_in_force(*row, at));
        let mut fallback = None;
        for row in few.into_iter().flatten().chain(all) {
            let found = self.through_wildcard(place.file, row, name, want);
            match found.filter(|meaning| *meaning != Meaning::NEVER) {
                Some(meaning) if meaning.target == Target::Unknown => fallback = found,
                Some(meaning) => return Some(meaning.by(Evidence::Import)),
                None => {}
            }
        }
        fallback
    }

    fn through_wildcard(&mut self, file: File<'a>, row: Binding, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        // A wildcard may leave some names out.
        if let Expr::Without { excluded, .. } = file.expr(row.value)
            && matches!(file.expr(excluded), Expr::Text(names) if file.str(names).split(' ').any(|it| it == name.text))
        {
            return None;
        }
        let sources = self.wildcard_source(file, row);
        let member = |&source: &Ty<'a>| match source {
            Ty::Module(module) if row.flags.contains(BindingFlags::EXPORTS_ONLY) => {
                self.exported_member(module, name, want)
            }
            Ty::Module(module) => self.module_member(module, name, want),
            Ty::Namespace(path) => self.namespace_member(file, path, name, want),
            Ty::Unknown | Ty::Never | Ty::External { .. } => None,
            Ty::Type(&instance) => {
                self.companion_member(instance, name, want).or_else(|| self.declared_member(source, name, want))
            }
            _ => self.declared_member(source, name, want),
        };
        let found: SmallVec<[_; 2]> = sources.alternatives().iter().filter_map(member).collect();
        self.merge(&found)
    }

    /// What a wildcard takes the members of.
    pub(super) fn wildcard_source(&mut self, file: File<'a>, row: Binding) -> Ty<'a> {
        let work = |engine: &mut Self| {
            let source = match engine.traits.wildcards_name_types {
                true => engine.meaning(file, row.value, Want::Type),
                false => engine.qualifier(file, row.value),
            };
            Answer::Meaning(Some(source))
        };
        match self.ask(Question::WildcardSource(file, row.value), work) {
            Answer::Meaning(Some(source)) => source.ty,
            _ => Ty::Unknown,
        }
    }
}
