//! PHP: a name is an import, a member of its namespace, or else global.

use rutter_model::Name;

use super::jvm::nearest;
use crate::engine::{Bound, Engine};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};

pub(super) struct Php;

impl Rules for Php {
    fn traits(&self) -> &Traits {
        &Traits {
            dynamic: true,
            separate_functions: true,
            global_namespace: true,
            iterate: &[&["getIterator", "current"], &["current"]],
            index: "offsetGet",
            call: "__invoke",
            deref: "__target__",
            sealed: &["Scalar"],
            fallbacks: &[("getIterator", "current")],
            ..Traits::DEFAULT
        }
    }

    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        match of {
            // A class may share its full name with a namespace, which is then what `Class\Name` means.
            Ty::Type(&Ty::Instance(class, _)) => {
                let around = engine.namespace_path(class.parent()?);
                let path = [around, class.name().text].join(".");
                engine.namespace_member(from, engine.text(path.trim_start_matches('.').to_owned().into()), name, want)
            }
            // No string or array has members, so the value is not what it was inferred to be. A framework's type has.
            _ => of.builtin().filter(|name| !name.starts_with('_')).map(|_| Meaning::UNKNOWN),
        }
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, _from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        // An included file, `extract` or a reference parameter may have set the variable.
        if name.text.starts_with('$') { Meaning::UNKNOWN } else { engine.external(name) }
    }

    fn visible<'a>(&self, _engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        nearest(from, candidates);
    }
}
