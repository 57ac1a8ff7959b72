//! Ruby lets any code add a constant or a method to anything, so only a file that is required can be proven missing.

use super::{Lexicon, Use, quoted};
use crate::absence::{Sought, Supplier};
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Symbol, Ty};

pub(super) struct Ruby;

impl Lexicon for Ruby {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.name.starts_with(['@', '$']) { Supplier::Language } else { Supplier::Likely }
    }

    fn member<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        self.name(engine, site)
    }

    fn import<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let is_plain = site.name.starts_with('.') && !site.name.contains('#');
        let stem = paths::join(paths::folder(site.from.file.path()), site.name).filter(|_| is_plain)?;
        // `require "./cart"` starts from the working folder, which is most often the root.
        Some((Supplier::Nothing, [Some(stem), paths::join("", site.name)].into_iter().flatten().collect()))
    }

    fn has_imports(&self) -> bool {
        false
    }

    fn assigns_new_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(&self, _: &mut Engine<'a>, _site: Use<'a>, _callee: Ty<'a>, _function: Place<'a>) -> bool {
        false
    }

    fn enforces_access<'a>(&self, _engine: &mut Engine<'a>, _symbol: Symbol<'a>) -> bool {
        false
    }

    fn guards(&self, name: &str, _sought: &Sought) -> Vec<String> {
        quoted(name).into_iter().chain([format!(" :{name}"), format!("(:{name}"), format!(" {name}: ")]).collect()
    }
}
