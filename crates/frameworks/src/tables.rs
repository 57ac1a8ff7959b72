//! Which tables and columns there are, after all that schemas, models and migrations say.
//!
//! Each such file announces its steps under their tables. Whoever needs a table plays its steps in order, and the file whose
//! step is the origin of a column defines that.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Alteration, DefId, ExprId, Kind, Shared, Verb, migration_name};

use crate::announce::{Announcement, Announcements};
use crate::conventions::is_test;
use crate::reader::Reader;
use crate::writer::{Definition, Writer};

/// A table is followed back through this many earlier names.
const MOST_RENAMES: usize = 8;
/// Its texts are a migration's id, and then those of the migrations that it follows.
pub(crate) const REVISIONS: &str = "migration revisions";

/// What a file is to its tables, the one with the best right to define them first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// It has all of a table's columns, as they are today.
    Listing,
    /// It creates tables, which migrations may have altered since.
    Schema,
    Migration,
    /// It names some columns of a table.
    Model,
}

pub(crate) struct Step {
    pub(crate) alteration: Alteration,
    pub(crate) line: u32,
}

impl Step {
    /// Adds a column, or with none its table.
    pub(crate) fn add(table: &str, column: &str, ty: &str, line: u32) -> Self {
        Self { alteration: Alteration::new(Verb::Add, table, column, ty), line }
    }

    fn tables(&self) -> impl Iterator<Item = &str> {
        let Alteration { verb, table, column, detail } = &self.alteration;
        std::iter::once(&**table).chain((*verb == Verb::Rename && column.is_empty()).then_some(&**detail))
    }
}

/// Where a step stands. Those of migrations run in this order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    source: Source,
    /// How many migrations its own follows, where they say so, and then the numbers in its name.
    version: (usize, Vec<u128>),
    file: String,
    index: usize,
}

/// A column, or with no name the table itself.
#[derive(Clone)]
struct Part {
    name: String,
    ty: String,
    origin: Origin,
}

#[derive(Default)]
struct Table {
    parts: Vec<Part>,
    /// The names, in lower case, of which the last word was that they go.
    dropped: FxHashSet<String>,
}

impl Table {
    fn has(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.name.eq_ignore_ascii_case(name))
    }

    fn add(&mut self, part: Part) {
        self.dropped.remove(&part.name.to_lowercase());
        if !self.has(&part.name) {
            self.parts.push(part);
        }
    }

    fn remove(&mut self, name: &str) -> Option<Part> {
        self.dropped.insert(name.to_lowercase());
        let index = self.parts.iter().position(|part| part.name.eq_ignore_ascii_case(name))?;
        Some(self.parts.remove(index))
    }
}

fn topic(table: &str) -> String {
    format!("steps of table {}", table.to_lowercase())
}

impl Announcements {
    /// The first step of [`Writer::define_tables`]. A framework takes it once for a file.
    pub(crate) fn alter(&mut self, reader: &Reader<'_, '_>, source: Source, steps: Vec<Step>) {
        // What a test creates and drops is not the application's.
        if steps.is_empty() || matches!(source, Source::Schema | Source::Migration) && is_test(reader.home().path()) {
            return;
        }
        for (index, step) in steps.iter().enumerate() {
            let texts = vec![(source as u8).to_string(), index.to_string(), step.alteration.to_string()];
            let announcement = Announcement { texts, ..Announcement::of(reader.own(DefId::NONE)) };
            step.tables().for_each(|table| self.add(&topic(table), announcement.clone()));
        }
        self.keep((source, steps));
    }
}

impl Writer<'_, '_> {
    /// Defines the tables and columns whose origin is a step of the home file.
    pub(crate) fn define_tables(&mut self) {
        self.define_typed_tables(|_, _| ExprId::NONE);
    }

    /// The same, where `value` gives what a column of a type is to code in the home file's language.
    pub(crate) fn define_typed_tables(&mut self, value: fn(&mut Writer<'_, '_>, &str) -> ExprId) {
        let (home, Some((source, steps))) = (self.home(), self.kept::<(Source, Vec<Step>)>()) else { return };
        let is_part = |id: &DefId| matches!(home.def(*id).kind(), Kind::Table | Kind::Struct | Kind::Field);
        let written = home.def_ids().filter(is_part).map(|id| ((home.owner_name(id), home.str(home.def(id).name)), id));
        let (written, mut seen) = (FxHashMap::from_iter(written), FxHashSet::default());
        for table in steps.iter().flat_map(Step::tables).filter(|table| seen.insert(table.to_lowercase())) {
            for Part { name, ty, origin } in self.parts(table) {
                let is_own = origin.source == *source && origin.file == home.path();
                let Some(step) = steps.get(origin.index).filter(|_| is_own) else { continue };
                let (shared, kind, qualifier) = match &*name {
                    "" => (Shared::Table(table), Kind::Table, ""),
                    column => (Shared::Column(table, column), Kind::Field, table),
                };
                let signature = format!("{} {ty}", shared.name());
                let definition = Definition {
                    signature: signature.trim_end(),
                    qualifier,
                    ..Definition::new(kind, shared.name(), step.line)
                };
                let def = written.get(&(qualifier, shared.name())).copied().unwrap_or_else(|| self.define(definition));
                let value = value(self, &ty);
                self.publish_value(&shared.global(), def, value);
            }
        }
    }

    /// The names of a table's columns, or None if there is no such table.
    pub(crate) fn columns(&mut self, table: &str) -> Option<Vec<String>> {
        let parts = Some(self.parts(table)).filter(|parts| !parts.is_empty())?;
        Some(parts.into_iter().map(|part| part.name).filter(|name| !name.is_empty()).collect())
    }

    fn parts(&mut self, table: &str) -> Vec<Part> {
        let (steps, migrated) = (self.steps(table), self.migrated(table, None, 0));
        if migrated.dropped.contains("") {
            return Vec::new();
        }
        let declared =
            steps.into_iter().filter(|(origin, it)| origin.source != Source::Migration && it.verb == Verb::Add);
        let mut parts = Vec::from_iter(declared.map(|(origin, it)| Part { name: it.column, ty: it.detail, origin }));
        let is_listed = parts.first().is_some_and(|part| part.origin.source == Source::Listing);
        parts.extend(migrated.parts);
        parts.sort_by_key(|part| part.origin.source);
        // A listing that still has what a migration drops has yet to be written anew.
        let mut taken = migrated.dropped;
        parts.retain(|it| (!is_listed || it.origin.source == Source::Listing) && taken.insert(it.name.to_lowercase()));
        parts
    }

    /// What the migrations before `end` make of a table.
    fn migrated(&mut self, name: &str, end: Option<&Origin>, renames: usize) -> Table {
        let mut table = Table::default();
        for (origin, Alteration { verb, table: subject, column, detail }) in self.steps(name) {
            match (verb, column.is_empty()) {
                _ if origin.source != Source::Migration || end.is_some_and(|end| origin >= *end) => {}
                (Verb::Add, _) => table.add(Part { name: column, ty: detail, origin }),
                (Verb::Drop, false) => {
                    _ = table.remove(if table.has(&detail) && !detail.is_empty() && !table.has(&column) {
                        &detail
                    } else {
                        &column
                    })
                }
                (Verb::Rename, false) => {
                    let ty = table.remove(&column).map(|old| old.ty).unwrap_or_default();
                    table.add(Part { name: detail, ty, origin });
                }
                (Verb::Rename, true) if !subject.eq_ignore_ascii_case(name) => {
                    let is_near = renames < MOST_RENAMES;
                    let old =
                        if is_near { self.migrated(&subject, Some(&origin), renames + 1).parts } else { Vec::new() };
                    table.add(Part { name: String::new(), ty: String::new(), origin: origin.clone() });
                    old.into_iter().for_each(|part| table.add(Part { origin: origin.clone(), ..part }));
                }
                (Verb::Rename, true) if detail.eq_ignore_ascii_case(name) => {}
                (_, true) => {
                    table.dropped.extend(table.parts.drain(..).map(|part| part.name.to_lowercase()));
                    table.dropped.insert(String::new());
                }
            }
        }
        table
    }

    fn steps(&mut self, table: &str) -> Vec<(Origin, Alteration)> {
        const SOURCES: [Source; 4] = [Source::Listing, Source::Schema, Source::Migration, Source::Model];
        let depths = self.depths();
        let read = |Announcement { symbol, texts }| {
            let ([source, index, alteration], file) = (<[String; 3]>::try_from(texts).ok()?, symbol?.file);
            let numbers =
                migration_name(&file).unwrap_or_default().split(|c: char| c.is_alphabetic() && !"Vv".contains(c));
            let numbers = numbers.take(1).flat_map(|start| start.split(|c: char| !c.is_ascii_digit()));
            let version = (depths.get(&file).copied().unwrap_or(0), numbers.filter_map(|it| it.parse().ok()).collect());
            let source = *SOURCES.get(source.parse::<usize>().ok()?)?;
            Some((Origin { source, version, file, index: index.parse().ok()? }, Alteration::parse(&alteration)?))
        };
        let mut steps = Vec::from_iter(self.announced(&topic(table)).into_iter().filter_map(read));
        steps.sort_by(|a, b| a.0.cmp(&b.0));
        steps
    }

    /// For the files of migrations that name those which they follow, how many lie before each.
    fn depths(&mut self) -> FxHashMap<String, usize> {
        let all = self.announced(REVISIONS);
        let mut followers: FxHashMap<&str, Vec<&Announcement>> = FxHashMap::default();
        for revision in &all {
            followers
                .entry(revision.texts.last().filter(|_| revision.texts.len() > 1).map_or("", |it| it))
                .or_default()
                .push(revision);
        }
        let (mut depths, mut pending) = (FxHashMap::default(), vec![("", 1)]);
        while let Some((id, depth)) = pending.pop() {
            for Announcement { symbol, texts } in followers.remove(id).into_iter().flatten() {
                depths.extend(symbol.as_ref().map(|address| (address.file.clone(), depth)));
                pending.extend(texts.first().map(|id| (&**id, depth + 1)));
            }
        }
        depths
    }
}
