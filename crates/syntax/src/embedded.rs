//! Code inside a file of another kind. It is read by its own language, at the offsets that it has in the file.

use std::ops::Range;

use rutter_model::{Expr, Role, Tables};

use crate::Language;
use crate::builder::Builder;

pub(crate) struct Embedded {
    pub(crate) host: &'static Language,
    /// As long as the file, and blank where that is not code.
    pub(crate) code: String,
    /// What the rest of the file refers to.
    pub(crate) uses: Vec<Use>,
    /// Its names are its own, even if it neither imports nor exports.
    pub(crate) is_module: bool,
    /// Records what the file's own text says beyond `uses`. In markup, that is at least the classes of style that it names.
    pub(crate) further: fn(&mut Builder<'_>, &str),
}

pub(crate) enum Use {
    Name {
        name: String,
        at: Range<u32>,
    },
    Module {
        specifier: String,
        at: u32,
    },
    /// What a framework may publish as `global`, in any file.
    Global {
        role: Role,
        name: String,
        global: String,
        at: Range<u32>,
    },
}

impl Embedded {
    pub(crate) fn new(host: &'static Language, code: Vec<u8>) -> Self {
        // Code is copied by whole characters, so it is always text.
        let code = String::from_utf8(code).unwrap_or_default();
        Self { host, code, uses: Vec::new(), is_module: false, further: crate::languages::markup::classes::read }
    }

    pub(crate) fn record(&self, b: &mut Builder<'_>, file: &str) {
        (self.further)(b, file);
        if self.is_module {
            let itself = Expr::Module { specifier: b.str(""), scope: b.scope() };
            b.expr(itself);
        }
        for found in &self.uses {
            match found {
                Use::Name { name, at } => {
                    // Markup is rendered after its script has run, wherever that stands.
                    let name = b.compose(&[name]);
                    let lookup = b.lookup(name, u32::MAX - 1);
                    b.refer_at(Role::Value, name, at.clone(), lookup)
                }
                Use::Global { role, name, global, at } => b.refer_globally(*role, name, at.clone(), global),
                Use::Module { specifier, at } => b.module(b.compose(&[specifier]), *at),
            };
        }
    }
}

/// Keeps each definition's offsets on characters of the file, where decoding has shifted the code within a line.
pub(crate) fn align(tables: &mut Tables, file: &str) {
    for def in &mut tables.defs {
        def.start = file.floor_char_boundary(def.start as usize) as u32;
        def.end = file.ceil_char_boundary(def.end as usize) as u32;
    }
}

/// Spaces in place of all but the line ends.
pub(crate) fn blank(code: &mut [u8], bytes: Range<usize>) {
    code[bytes].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
