//! The table of an Eloquent model, its columns as properties, and the queries that read and write them.

use heck::ToSnakeCase;
use rutter_model::{DefId, Kind, Name, Shared};
use rutter_resolve::Symbol;

use super::php::{classes, is_facade};
use super::types::MODELS;
use crate::conventions::{scope_of, start_of};
use crate::inflection::plural;
use crate::queries::{give_columns, of_builders, of_models};
use crate::reader::{Site, Term};
use crate::writer::{Definition, Writer};

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for class in classes(writer) {
        let Some(Some(table)) = table_of(writer, class) else { continue };
        let columns = writer.columns(&table).unwrap_or_default();
        give_columns(writer, class, (&table, &columns), &[]);
        columns.iter().for_each(|column| _ = documented(writer, class, &table, column));
    }
    of_models(writer, table_of);
    if writer.home().strings().any(|text| text == "DB") {
        of_builders(writer, |reader, link| {
            let mut owners = std::iter::successors(link.receiver(), |it| it.receiver());
            matches!(link.name(), "table" | "from") && owners.any(|owner| is_facade(reader, owner, "DB"))
        });
    }
}

/// What `@property` declares hides its column and gives it a type, so it becomes a field that stands for the column.
fn documented(writer: &mut Writer<'_, '_>, class: Symbol<'_>, table: &str, column: &str) -> Option<()> {
    let mut rows = writer.home().bindings_of(Name::new(column)).iter();
    let row = rows.find(|row| row.scope == scope_of(class) && row.def == DefId::NONE)?;
    let site = start_of(class);
    let within = writer.define(Definition { parent: class.def, ..Definition::new(Kind::Field, column, site.line) });
    writer.tables().bindings.iter_mut().find(|it| **it == row)?.def = within;
    writer.reads(Site { within, ..site }, Shared::Column(table, column));
    Some(())
}

fn table_of<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) -> Option<Option<String>> {
    writer.inherits(class, MODELS).then(|| {
        let given = writer.member(class, "table").filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Field));
        let table = match given {
            Some(field) => writer.value_of(field).and_then(|id| writer.string(Term { file: field.file, id }))?,
            None => plural(&class.name().text.to_snake_case()),
        };
        writer.columns(&table).map(|_| table)
    })
}
