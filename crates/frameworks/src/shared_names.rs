//! Names that any language may use and several files may declare: keys, such as environment variables.
//!
//! Each has one definition, so that its uses are proven. Of the files that claim it, the one with the best right makes that.

pub(crate) use rutter_model::Shared;
use rutter_model::{DefId, Kind, Role};

use crate::announce::{Announcement, Announcements};
use crate::reader::{Reader, Site};
use crate::writer::{Definition, Writer};

/// Why a file may define a name, the best reason first.
#[derive(Clone, Copy)]
pub(crate) enum Right {
    /// It gives it a value, or reads it with a default.
    Declaration,
    /// It only uses it.
    Mention,
}

impl Announcements {
    /// The first step of [`Writer::declare`].
    pub(crate) fn claim(&mut self, reader: &Reader<'_, '_>, name: Shared<'_>, right: Right) {
        let texts = vec![(right as u8).to_string()];
        self.add(&name.global(), Announcement { texts, ..Announcement::of(reader.own(DefId::NONE)) });
    }
}

impl Writer<'_, '_> {
    /// Defines a name that the home file has claimed, unless another has a better right or it is defined already.
    /// `signature` has its text or its default.
    pub(crate) fn declare(&mut self, name: Shared<'_>, line: u32, signature: &str) -> Option<DefId> {
        let global = name.global();
        let best = self.announced(&global).into_iter().min_by(|a, b| a.texts.cmp(&b.texts))?;
        if best.symbol?.file != self.home().path() || !self.is_first(&global) {
            return None;
        }
        let def = self.define(Definition { signature, ..Definition::new(Kind::Key, name.name(), line) });
        self.publish(&global, def);
        Some(def)
    }

    pub(crate) fn reads(&mut self, site: Site, name: Shared<'_>) {
        self.access(site, name.name(), &name.global(), false);
    }

    /// Adds a reference, which `name` spells, to a global name.
    pub(crate) fn access(&mut self, site: Site, name: &str, global: &str, is_write: bool) {
        let target = self.global(global);
        self.refer(site, Role::Value, name, target);
        self.mark_written(is_write);
    }
}
