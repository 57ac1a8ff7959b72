//! PHP: a name is an import, a member of its namespace, or else global.

use rutter_model::Name;

use super::jvm::nearest;
use crate::engine::{Bound, Engine};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Want};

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
            sealed: &["Scalar"],
            ..Traits::DEFAULT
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
