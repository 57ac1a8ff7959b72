//! Prisma's client: the tables and columns that `prisma.user.findMany({ where })` and its kin read and write.

use rutter_model::{LanguageId, Role, Shared};

use super::{MOST_DEPTH, is_call};
use crate::framework::Framework;
use crate::reader::{Site, Term};
use crate::writer::Writer;

#[rustfmt::skip]
const METHODS: &[&str] = &[
    "findMany", "findFirst", "findFirstOrThrow", "findUnique", "findUniqueOrThrow", "count", "aggregate", "groupBy",
    "create", "createMany", "createManyAndReturn", "update", "updateMany", "updateManyAndReturn", "upsert", "delete", "deleteMany",
];
const WRITING: &[&str] = &["create", "update", "upsert", "delete"];
/// The options whose keys are given values.
const DATA: &[&str] = &["data", "create", "update"];
/// The words that shape a query. Any other key is a field.
#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "where", "select", "include", "omit", "orderBy", "cursor", "having", "take", "skip", "distinct", "by", "skipDuplicates", "AND", "OR", "NOT",
    "some", "every", "none", "is", "isNot", "connect", "connectOrCreate", "disconnect", "set", "createMany", "updateMany", "upsert",
    "delete", "deleteMany", "_count", "_sum", "_avg", "_min", "_max", "_all",
];

pub(crate) static FRAMEWORK: Framework =
    Framework { words: METHODS, derive, ..Framework::new("Prisma", LanguageId::JavaScript) };

/// Its texts are a model's table, and then the name, the column and the type of each field. A relation has no column.
pub(crate) fn topic(model: &str) -> String {
    format!("Prisma model {}", model.to_lowercase())
}

/// That of a field of the schema, or with none of its model.
pub(crate) fn field_global(model: &str, field: &str) -> String {
    format!("Prisma field:{}.{field}", model.to_lowercase())
}

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(METHODS) {
        let Some(model) = call.term.receiver().filter(|it| !is_call(*it)) else { continue };
        let client = model.receiver().map_or("", Term::name).to_ascii_lowercase();
        let is_client = client.contains("prisma") || ["db", "tx", "trx", "client", "database"].contains(&&*client);
        let Some(listed) = is_client.then(|| writer.announced(&topic(model.name())).pop()).flatten() else { continue };
        if writer.target(call.term).is_none() {
            let is_write = WRITING.iter().any(|start| call.name.starts_with(start));
            refer(writer, call.site, Shared::Table(&listed.texts[0]), model.name(), "", is_write);
            for argument in call.term.arguments() {
                fields(writer, call.site, (model.name(), &listed.texts), argument, false, 0);
            }
        }
    }
}

fn fields<'a>(
    writer: &mut Writer<'_, 'a>,
    site: Site,
    model @ (name, listed): (&str, &[String]),
    options: Term<'a>,
    is_write: bool,
    depth: usize,
) {
    let items = if depth <= MOST_DEPTH { writer.items(options) } else { Vec::new() };
    for (key, value) in Vec::from_iter(items.into_iter().flat_map(|item| writer.entries(item))) {
        match listed[1..].chunks(3).find(|field| field[0] == key) {
            Some([_, column, ty]) if column.is_empty() => {
                let relation = writer.global(&field_global(name, &key));
                writer.refer(site, Role::Value, &key, relation);
                if let Some(other) = writer.announced(&topic(ty)).pop() {
                    fields(writer, site, (ty, &other.texts), value, false, depth + 1);
                }
            }
            None if OPTIONS.contains(&&*key) || DATA.contains(&&*key) => {
                fields(writer, site, model, value, DATA.contains(&&*key), depth + 1);
            }
            field => {
                let column = field.map_or(&key, |field| &field[1]);
                refer(writer, site, Shared::Column(&listed[0], column), name, &key, is_write);
            }
        }
    }
}

/// Where `@map` gives the database another name, the schema's own is a second definition.
fn refer(writer: &mut Writer<'_, '_>, site: Site, stored: Shared<'_>, model: &str, field: &str, is_write: bool) {
    let (Shared::Table(table) | Shared::Column(table, _)) = stored else { return };
    let shown = if field.is_empty() { model } else { field };
    writer.access(site, shown, &stored.global(), is_write);
    if !table.eq_ignore_ascii_case(model) || !field.is_empty() && stored.name() != field {
        writer.access(site, shown, &field_global(model, field), is_write);
    }
}
