//! The table of a model, and its columns as the members that they give it.

use heck::ToSnakeCase;
use rutter_model::{Expr, ExprId, Scope, ScopeId, ScopeKind};
use rutter_resolve::Symbol;

use super::models::BASES;
use super::ruby::{bare_scope, classes, descends, words};
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::{describe, stub_value};
use crate::inflection::plural;
use crate::queries::{give_columns, of_models};
use crate::reader::Reader;
use crate::writer::Writer;

/// What stands before and after a column's name in each method that reads or writes it, other than its reader.
const AFFIXES: &[(&str, &str)] =
    &[("", "="), ("", "?"), ("", "_was"), ("", "_changed?"), ("", "_previously_changed?"), ("saved_change_to_", "?")];

fn topic(model: Symbol<'_>) -> String {
    format!("Rails table of {}", Address::from(model))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["table_name="]) {
        let texts = words(reader, call.term);
        out.add(&topic(reader.own(call.site.within)), Announcement { symbol: None, texts });
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for class in classes(writer) {
        if let Some(table) = descends(writer, class, BASES).then(|| own_table(writer, class)).flatten() {
            let columns = writer.columns(&table).unwrap_or_default();
            give_columns(writer, class, (&table, &columns), AFFIXES);
        }
    }
    of_models(writer, table_of);
    for call in writer.calls(&["create_table", "change_table", "create_join_table"]) {
        let is_of_rails = writer.home().strings().any(|text| text == "ActiveRecord");
        if is_of_rails && bare_scope(call.term).is_some() && writer.target(call.term).is_none() {
            describe(writer, call.term, "Rails_Schema", ExprId::NONE);
        }
    }
}

fn own_table<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) -> Option<String> {
    let names = match writer.announced(&topic(class)).pop() {
        Some(setting) => setting.texts,
        // A module may give its name to the tables of its models.
        None => [&class.file.qualified_name(class.def), class.name().text].map(|it| plural(&it.to_snake_case())).into(),
    };
    names.into_iter().find(|name| writer.columns(name).is_some())
}

/// A model's subclasses share its table.
fn table_of<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) -> Option<Option<String>> {
    descends(writer, class, BASES).then(|| {
        let lineage = writer.ancestors(class).into_iter().filter_map(|it| it.symbol);
        let mut classes = lineage.filter(|it| it.row().is_some_and(|def| def.kind() == rutter_model::Kind::Class));
        classes.find_map(|class| own_table(writer, class))
    })
}

/// A function that gives a value of a column's type.
pub(crate) fn column_reader(writer: &mut Writer<'_, '_>, ty: &str) -> ExprId {
    let class = match ty {
        "string" | "text" | "citext" | "uuid" => "String",
        "integer" | "bigint" => "Integer",
        "datetime" | "timestamp" => "Time",
        "date" => "Date",
        "float" => "Float",
        _ => return ExprId::NONE,
    };
    let mut scope = Scope::new(ScopeKind::Function, ScopeId::FILE);
    scope.result = stub_value(writer, class, ExprId::NONE);
    let scopes = &mut writer.tables().scopes;
    scopes.push(scope);
    let id = ScopeId(scopes.len() as u32 - 1);
    writer.expr(Expr::Function(id))
}
