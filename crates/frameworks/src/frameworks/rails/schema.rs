//! The tables and columns of `db/schema.rb`, as the members that they give a model.

use rutter_model::{DefId, Expr, ExprId, Scope, ScopeId, ScopeKind};

use super::ruby::{bare_scope, flag, word, words};
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::{describe, sole, stub_value, takers};
use crate::reader::{Call, Reader};
use crate::shared_names::{Right, Shared};
use crate::writer::Writer;

/// What stands before and after a column's name in each method that reads or writes it, other than its reader.
const AFFIXES: &[(&str, &str)] =
    &[("", "="), ("", "?"), ("", "_was"), ("", "_changed?"), ("", "_previously_changed?"), ("saved_change_to_", "?")];

struct Table<'a> {
    name: String,
    line: u32,
    /// Each with its type and its line.
    columns: Vec<(String, &'a str, u32)>,
}

fn tables<'a>(reader: &mut Reader<'_, 'a>) -> Vec<Table<'a>> {
    if !reader.home().path().ends_with("schema.rb") || !mentions_active_record(reader) {
        return Vec::new();
    }
    let mut tables: Vec<Table<'a>> = Vec::new();
    for call in reader
        .calls_if(|name| !matches!(name, "index" | "check_constraint" | "unique_constraint" | "exclusion_constraint"))
    {
        let Some(name) = words(reader, call.term).into_iter().next() else { continue };
        if call.name == "create_table" {
            let key = reader.option(call.term, "primary_key").map_or(Some("id".to_owned()), |key| reader.string(key));
            let ty = if word(reader, call.term, "id").is_some_and(|ty| ty == "uuid" || ty == "string") {
                "string"
            } else {
                "bigint"
            };
            let key = key.filter(|_| flag(reader, call.term, "id") != Some(false));
            tables.push(Table {
                name,
                line: call.site.line,
                columns: Vec::from_iter(key.map(|key| (key, ty, call.site.line))),
            });
        } else if let Some(table) = tables.last_mut().filter(|_| is_on_table(reader, call)) {
            let is_array = flag(reader, call.term, "array") == Some(true);
            table.columns.push((name, if is_array { "array" } else { call.name }, call.site.line));
        }
    }
    tables
}

fn mentions_active_record(reader: &Reader<'_, '_>) -> bool {
    reader.home().strings().any(|text| text == "ActiveRecord")
}

fn is_on_table<'a>(reader: &Reader<'_, 'a>, call: Call<'a>) -> bool {
    let Some(Expr::Name { scope, .. }) = call.term.receiver().map(|table| table.expr()) else { return false };
    takers(reader, scope).first().is_some_and(|(_, taker)| taker.name() == "create_table")
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for table in tables(reader) {
        out.claim(reader, Shared::Table(&table.name), Right::Listing);
        table
            .columns
            .iter()
            .for_each(|column| out.claim(reader, Shared::Column(&table.name, &column.0), Right::Listing));
        out.add(&format!("Rails table {}", table.name), Announcement::of(reader.own(DefId::NONE)));
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let tables = tables(writer);
    // They come first, so that each is the first definition of its name.
    let defs = Vec::from_iter(tables.iter().map(|it| writer.declare(Shared::Table(&it.name), it.line, &it.name)));
    for (table, def) in tables.iter().zip(defs) {
        let (holder, _) = writer.anonymous_type(ScopeId::FILE);
        let (members, row) = writer.anonymous_type(holder);
        let ty = writer.expr(Expr::TypeOf(row));
        def.into_iter().for_each(|def| writer.bind(holder, &table.name, def, ty));
        for (name, ty, line) in &table.columns {
            let Some(column) = writer.declare(Shared::Column(&table.name, name), *line, &format!("{name} {ty}")) else {
                continue;
            };
            let reader = reader_of(writer, members, ty);
            writer.bind(members, name, column, reader);
            AFFIXES.iter().for_each(|(start, end)| {
                writer.bind(members, &[start, name.as_str(), end].concat(), column, ExprId::NONE)
            });
        }
    }
    for call in writer.calls(&["create_table", "change_table", "create_join_table"]) {
        if bare_scope(call.term).is_some() && mentions_active_record(writer) && writer.target(call.term).is_none() {
            describe(writer, call.term, "Rails_Schema", ExprId::NONE);
        }
    }
}

/// A function that gives a value of a column's type.
fn reader_of(writer: &mut Writer<'_, '_>, owner: ScopeId, ty: &str) -> ExprId {
    let class = match ty {
        "string" | "text" | "citext" | "uuid" => "String",
        "integer" | "bigint" => "Integer",
        "datetime" | "timestamp" => "Time",
        "date" => "Date",
        "float" => "Float",
        _ => return ExprId::NONE,
    };
    let mut scope = Scope::new(ScopeKind::Function, owner);
    scope.result = stub_value(writer, class, ExprId::NONE);
    let scopes = &mut writer.tables().scopes;
    scopes.push(scope);
    let id = ScopeId(scopes.len() as u32 - 1);
    writer.expr(Expr::Function(id))
}

/// The type whose members are the columns of a table.
pub(super) fn row_type(writer: &mut Writer<'_, '_>, table: &str) -> Option<ExprId> {
    let schema = sole(writer, &format!("Rails table {table}"))?;
    Some(writer.link(Address { name: table.to_owned(), ..schema }))
}
