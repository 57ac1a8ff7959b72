//! Names that any language may use and several files may declare: keys, tables and columns.
//!
//! Each has one definition, so that its uses are proven. Of the files that claim it, the one with the best right makes that.

use rutter_model::{DefId, Kind, Role};

use crate::announce::{Announcement, Announcements};
use crate::reader::{Reader, Site};
use crate::writer::{Definition, Writer};

#[derive(Clone, Copy)]
pub(crate) enum Shared<'s> {
    Environment(&'s str),
    Table(&'s str),
    /// A table and one of its columns.
    Column(&'s str, &'s str),
}

/// Why a file may define a name, the best reason first.
#[derive(Clone, Copy)]
pub(crate) enum Right {
    /// It is there to list them: a schema does.
    Listing,
    /// It declares it in passing: a model, or a read with a default.
    Declaration,
    /// It did once, as a migration does, or it only uses it.
    Mention,
}

impl<'s> Shared<'s> {
    fn global(self) -> String {
        match self {
            Self::Environment(name) => format!("environment:{name}"),
            Self::Table(table) => format!("table:{}", table.to_lowercase()),
            Self::Column(table, column) => format!("column:{table}.{column}").to_lowercase(),
        }
    }

    fn name(self) -> &'s str {
        let (Self::Environment(name) | Self::Table(name) | Self::Column(_, name)) = self;
        name
    }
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
    /// `signature` has its text, its default or its type.
    pub(crate) fn declare(&mut self, name: Shared<'_>, line: u32, signature: &str) -> Option<DefId> {
        let global = name.global();
        let best = self.announced(&global).into_iter().min_by(|a, b| a.texts.cmp(&b.texts))?;
        if best.symbol?.file != self.home().path() || !self.is_first(&global) {
            return None;
        }
        let (kind, qualifier) = match name {
            Shared::Table(_) => (Kind::Table, ""),
            Shared::Column(table, _) => (Kind::Field, table),
            _ => (Kind::Key, ""),
        };
        let def = self.define(Definition { signature, qualifier, ..Definition::new(kind, name.name(), line) });
        self.publish(&global, def);
        Some(def)
    }

    pub(crate) fn reads(&mut self, site: Site, name: Shared<'_>) {
        let target = self.global(&name.global());
        self.refer(site, Role::Value, name.name(), target);
    }

    pub(crate) fn writes(&mut self, site: Site, name: Shared<'_>) {
        self.reads(site, name);
        self.tables().refs.last_mut().into_iter().for_each(rutter_model::Ref::set_write);
    }
}
