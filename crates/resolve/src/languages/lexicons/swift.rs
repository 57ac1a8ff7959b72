//! In Swift an import brings all of a module's names, and may add members to any type.

use super::{Lexicon, Use, decorators, has_word};
use crate::absence::Supplier;
use crate::engine::Engine;
use crate::ty::{Place, Ty};

pub(super) struct Swift;

/// What every type has, and what the compiler writes for those that conform.
const SYNTHESISED: &str = "init self Type Protocol rawValue RawValue allCases AllCases hash hashValue encode CodingKeys \
    id ID localizedDescription some none map flatMap";

impl Lexicon for Swift {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        // A property wrapper gives both.
        if site.name.starts_with(['$', '_']) { Supplier::Language } else { Supplier::Likely }
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        if site.is_in(SYNTHESISED) || site.name.starts_with(['$', '_']) {
            Supplier::Language
        } else {
            Supplier::Standard
        }
    }

    /// An attribute may be a macro, or ask for members to be looked up at run time.
    fn own_type<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, ty: Place<'a>) -> Supplier {
        Supplier::Likely.when(decorators(ty).any(|name| !has_word("MainActor available frozen", name)))
    }

    fn library_type(&self, _site: Use<'_>, ty: &str) -> Supplier {
        let small = "Equatable Hashable Comparable Codable Decodable Encodable Sendable Identifiable CaseIterable Error AnyObject";
        Supplier::Likely.when(!has_word(small, ty))
    }

    fn has_imports(&self) -> bool {
        false
    }

    /// Labels are part of a name, and a library may have the function with others.
    fn holds_to_header<'a>(&self, _: &mut Engine<'a>, _site: Use<'a>, _callee: Ty<'a>, _function: Place<'a>) -> bool {
        false
    }
}
