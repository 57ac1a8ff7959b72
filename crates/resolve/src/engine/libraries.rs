//! Values that come out of libraries, in languages where those cannot be of a project's type.
//!
//! Knowing that much proves the rest of a chain such as `get(url).Header.Add(..)` to be external.

use rutter_model::Name;

use super::Engine;
use super::calls::Argument;
use crate::ty::{Qualified, Ty};

impl<'a> Engine<'a> {
    /// A value of some library's type if `sources` have nothing of the project in them.
    fn opaque_unless_given(&self, sources: &[Ty<'a>], path: Qualified) -> Ty<'a> {
        let is_opaque = self.traits.opaque_libraries && sources.iter().all(|&ty| is_foreign(ty));
        if is_opaque { Ty::Foreign(Name::new(""), &[], path) } else { Ty::Unknown }
    }

    pub(super) fn library_result(&mut self, callee: Ty<'a>, args: &[Argument<'a>]) -> Ty<'a> {
        let path = match callee {
            Ty::External { path, .. } | Ty::Foreign(.., path) => self.result_path(path),
            _ => Qualified::NONE,
        };
        match callee {
            Ty::External { standard: false, .. } => {
                let given: Vec<_> = args.iter().map(|argument| self.value(argument.file, argument.value)).collect();
                self.opaque_unless_given(&given, path)
            }
            _ => self.opaque_unless_given(&[callee], path),
        }
    }

    /// A member that `of` has from a library's type, its own or one that it inherits.
    pub(super) fn library_member(&mut self, of: Ty<'a>, path: Qualified) -> Ty<'a> {
        if !self.traits.opaque_libraries {
            return self.part_of_typed(of, path).unwrap_or(Ty::Unknown);
        }
        let mut libraries = self.lineage(of);
        libraries.retain(|ty| !matches!(ty, Ty::Instance(place, _) if !place.file.is_prelude()));
        self.opaque_unless_given(&libraries, path)
    }

    /// An element of a value that nothing describes.
    pub(super) fn unknown_part(&mut self, of: Ty<'a>) -> Ty<'a> {
        match of {
            Ty::Never => of,
            Ty::Foreign(..) if self.traits.opaque_libraries => self.opaque_unless_given(&[of], Qualified::NONE),
            Ty::Foreign(..) => self.part_of_typed(of, Qualified::NONE).unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        }
    }
}

/// Whether it has nothing of the project in it, however deep.
pub(super) fn is_foreign(ty: Ty<'_>) -> bool {
    match ty {
        Ty::Never | Ty::External { .. } => true,
        Ty::Instance(place, _) if !place.file.is_prelude() => false,
        Ty::Instance(_, args) | Ty::Foreign(_, args, _) => args.iter().all(|&arg| is_foreign(arg)),
        _ => false,
    }
}
