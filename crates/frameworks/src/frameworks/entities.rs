//! The mappers whose models name their tables and columns: SQLAlchemy, TypeORM and Drizzle. A field is a use of its column.

use rutter_model::{DefId, Kind, LanguageId, Shared};

use super::python::{self, string_attribute};
use crate::announce::Announcements;
use crate::conventions::start_of;
use crate::framework::Framework;
use crate::reader::{Reader, Site};
use crate::tables::{Source, Step};
use crate::writer::Writer;

const DRIZZLE_TABLES: &[&str] = &["pgTable", "mysqlTable", "sqliteTable"];

const fn mapper(name: &'static str, family: LanguageId, words: &'static [&'static str]) -> Framework {
    Framework { words, derive, ..Framework::new(name, family) }
}

pub(super) static DRIZZLE: Framework =
    Framework { announce: Some(drizzle), ..mapper("Drizzle", LanguageId::JavaScript, DRIZZLE_TABLES) };
pub(super) static SQLALCHEMY: Framework =
    Framework { announce: Some(sqlalchemy), ..mapper("SQLAlchemy", LanguageId::Python, &["mapped_column", "Column"]) };
pub(super) static TYPEORM: Framework =
    Framework { announce: Some(typeorm), ..mapper("TypeORM", LanguageId::JavaScript, &["typeorm"]) };

/// A table, or one of its columns, and the code that stands for it.
struct Mapping {
    site: Site,
    table: String,
    column: String,
}

fn announce(reader: &Reader<'_, '_>, out: &mut Announcements, source: Source, mappings: Vec<Mapping>) {
    out.alter(reader, source, mappings.iter().map(|it| Step::add(&it.table, &it.column, "", it.site.line)).collect());
    out.keep(mappings);
}

fn derive(writer: &mut Writer<'_, '_>) {
    writer.define_tables();
    for Mapping { site, table, column } in writer.kept::<Vec<Mapping>>().into_iter().flatten() {
        writer.reads(*site, if column.is_empty() { Shared::Table(table) } else { Shared::Column(table, column) });
    }
}

fn sqlalchemy(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (home, mut mappings) = (reader.home(), Vec::new());
    let mut calls = reader.calls(&["mapped_column", "Column"]);
    calls.retain(|call| home.defs().get(call.site.within.index()).is_some_and(|def| def.kind() == Kind::Field));
    for fields in calls.chunk_by(|a, b| home.def(a.site.within).parent == home.def(b.site.within).parent) {
        let Some(class) = python::owner_of(reader.own(fields[0].site.within)) else { continue };
        // Flask-SQLAlchemy names a table after its model.
        let is_of_flask =
            reader.inherits(class, &["flask_sqlalchemy.*"]) && reader.member(class, "__abstract__").is_none();
        let usual = is_of_flask.then(|| heck::ToSnakeCase::to_snake_case(class.name().text));
        let Some(table) = string_attribute(reader, class, "__tablename__").or(usual) else { continue };
        mappings.push(Mapping { site: start_of(class), table: table.clone(), column: String::new() });
        for call in fields {
            let field = reader.own(call.site.within);
            let column =
                python::string_argument(reader, call.term, 0, "name").unwrap_or_else(|| field.name().text.into());
            mappings.push(Mapping { site: start_of(field), table: table.clone(), column });
        }
    }
    announce(reader, out, Source::Model, mappings);
}

fn typeorm(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    const COLUMNS: &[&str] = &[
        "Column",
        "PrimaryColumn",
        "PrimaryGeneratedColumn",
        "CreateDateColumn",
        "UpdateDateColumn",
        "DeleteDateColumn",
    ];
    let (home, columns, mut mappings) = (reader.home(), reader.decorated(COLUMNS), Vec::new());
    for entity in reader.decorated(&["Entity"]) {
        let class = reader.own(entity.site.within);
        let table = match reader.option(entity.term, "name").or(entity.term.positional().first().copied()) {
            Some(given) if reader.entries(given).is_empty() => reader.string(given),
            _ => Some(heck::ToSnakeCase::to_snake_case(class.name().text)),
        };
        let Some(table) = table.filter(|_| reader.is(entity.term, &["typeorm.Entity"])) else { continue };
        mappings.push(Mapping { site: start_of(class), table: table.clone(), column: String::new() });
        for decorator in columns.iter().filter(|it| home.def(it.site.within).parent == class.def) {
            let field = reader.own(decorator.site.within);
            let given = reader.option(decorator.term, "name").and_then(|name| reader.string(name));
            let column = given.unwrap_or_else(|| field.name().text.into());
            mappings.push(Mapping { site: start_of(field), table: table.clone(), column });
        }
    }
    announce(reader, out, Source::Model, mappings);
}

/// `pgTable("users", { email: text("email").notNull() })`
fn drizzle(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (calls, mut mappings) = (reader.every_call(), Vec::new());
    let sites = rustc_hash::FxHashMap::from_iter(calls.iter().map(|call| (call.term.id, call.site)));
    for call in calls.iter().filter(|call| DRIZZLE_TABLES.contains(&call.name) && call.site.within != DefId::NONE) {
        let [name, columns, ..] = call.term.positional()[..] else { continue };
        let Some(table) = reader.string(name).filter(|_| reader.is(call.term, &["drizzle-orm*"])) else { continue };
        mappings.push(Mapping { site: call.site, table: table.clone(), column: String::new() });
        for (key, value) in reader.entries(columns) {
            let first = std::iter::successors(Some(value), |link| link.receiver()).last().unwrap_or(value);
            let column = first.positional().first().and_then(|&name| reader.string(name)).unwrap_or(key);
            let site = sites.get(&first.id).filter(|_| first.file == reader.home()).copied().unwrap_or(call.site);
            mappings.push(Mapping { site, table: table.clone(), column });
        }
    }
    announce(reader, out, Source::Listing, mappings);
}
