//! The files that create and alter tables: SQL, wherever it stands, Prisma's schema, and migrations that are code.

mod builders;
mod django;
mod prisma;

use rutter_model::{Alteration, DefId, Expr, LanguageId, Role, migration_name};

use super::python::string_attribute;
use super::{SERVICES, python, rails};
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Site};
use crate::tables::{REVISIONS, Source, Step};
use crate::writer::Writer;

pub(super) static FRAMEWORK: Framework = Framework {
    words: &[Alteration::SQL],
    paths: Some(|path| {
        [".sql", ".prisma", "schema.rb"].iter().any(|it| path.ends_with(it)) || migration_name(path).is_some()
    }),
    announce: Some(announce),
    derive,
    ..Framework::across("schema", SERVICES)
};

/// What a step does, and where it is written.
type Steps = Vec<(Site, Alteration)>;

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let path = reader.home().path();
    if path.ends_with(".prisma") {
        return prisma::announce(reader, out);
    }
    let source = match migration_name(path) {
        Some(name) if is_undoing_file(name) => return,
        Some(_) => Source::Migration,
        None if path.ends_with("structure.sql") || path.ends_with("schema.rb") => Source::Listing,
        None => Source::Schema,
    };
    let mut steps = match django::steps(reader) {
        Some(steps) => steps,
        None if source == Source::Schema => in_sql(reader),
        None => [in_sql(reader), builders::steps(reader)].concat(),
    };
    steps.sort_by_key(|(site, _)| (site.line, site.column));
    let turns = reader.calls(&["up", "down"]);
    steps.retain(|&(site, _)| {
        // Rails has blocks for the two directions within one method.
        let turn = turns.iter().rfind(|it| it.site.within == site.within && it.site.line <= site.line);
        !is_undoing(reader, site.within) && turn.is_none_or(|turn| turn.name == "up")
    });
    if source == Source::Migration && reader.home().family_id() == LanguageId::Python {
        revision(reader, out);
    }
    out.alter(
        reader,
        source,
        steps.into_iter().map(|(site, alteration)| Step { alteration, line: site.line }).collect(),
    );
}

fn derive(writer: &mut Writer<'_, '_>) {
    match writer.home().family_id() {
        LanguageId::Ruby => writer.define_typed_tables(rails::column_reader),
        _ => writer.define_tables(),
    }
    prisma::derive(writer);
}

fn in_sql(reader: &Reader<'_, '_>) -> Steps {
    let home = reader.home();
    let step = |it: rutter_model::Ref| match (it.role(), home.expr(it.expr)) {
        (Role::Value, Expr::Named { name, .. }) => Some((Site::from(it), Alteration::parse(home.str(name))?)),
        _ => None,
    };
    home.refs().iter().filter_map(step).collect()
}

/// `down.sql`, `2_users.down.sql`, or Flyway's `U2__users.sql`.
fn is_undoing_file(name: &str) -> bool {
    let is_marked = name.strip_prefix('U').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    is_marked || name.split(['/', '.', '_', '-']).nth_back(1).is_some_and(|word| matches!(word, "down" | "rollback"))
}

fn is_undoing(reader: &Reader<'_, '_>, within: DefId) -> bool {
    let home = reader.home();
    let mut names = home.def_chain(within).map(|id| home.def(id)).filter(|def| !def.kind().is_type());
    names.any(|def| ["down", "rollback"].iter().any(|start| home.str(def.name).to_ascii_lowercase().starts_with(start)))
}

/// Alembic's files are named by hashes, and each names the one before it.
fn revision(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let module = reader.own(DefId::NONE);
    if let Some(id) = string_attribute(reader, module, "revision") {
        let before = python::attribute(reader, module, "down_revision").map(|it| reader.strings(it));
        let texts = std::iter::once(id).chain(before.into_iter().flatten()).collect();
        out.add(REVISIONS, Announcement { texts, ..Announcement::of(module) });
    }
}
