//! Eloquent's relations, scopes and accessors, which are used by other names or with other types than their methods have.

use heck::{ToLowerCamelCase, ToSnakeCase};
use rutter_model::{Expr, ExprId, Kind, Name, Role};
use rutter_resolve::Symbol;

use super::php::{chain_root, class_of, classes, methods};
use super::types::{BUILDER, COLLECTION, MODELS, RELATIONS};
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::{scope_of, start_of, stub_value};
use crate::reader::{Call, Reader, Site};
use crate::writer::{Definition, Writer};

const TO_ONE: &[&str] = &["hasOne", "belongsTo", "morphOne", "hasOneThrough"];
const TO_MANY: &[&str] = &["hasMany", "belongsToMany", "morphMany", "morphToMany", "morphedByMany", "hasManyThrough"];

/// A trait cannot tell by itself that it is a model's.
pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for model in reader.heirs_of(MODELS) {
        for used in reader.ancestors(model).into_iter().filter_map(|it| it.symbol) {
            if used.row().is_some_and(|def| def.kind() == Kind::Trait) {
                out.add(&format!("Eloquent trait {}", Address::from(used)), Announcement::default());
            }
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let relations = writer.calls(&[TO_ONE, TO_MANY].concat());
    for class in classes(writer) {
        let is_trait = class.row().is_some_and(|def| def.kind() == Kind::Trait);
        let is_used = is_trait && !writer.announced(&format!("Eloquent trait {}", Address::from(class))).is_empty();
        if !is_used && !writer.inherits(class, MODELS) {
            continue;
        }
        for method in methods(writer, class) {
            if let [call] = Vec::from_iter(relations.iter().filter(|call| call.site.within == method.def))[..] {
                relation(writer, class, method, *call);
            }
            scope(writer, class, method);
            accessor(writer, class, method);
        }
    }
    for call in writer.calls(&["scopes"]) {
        named_scopes(writer, call);
    }
}

fn set_result(writer: &mut Writer<'_, '_>, method: Symbol<'_>, value: ExprId) {
    writer.tables().scopes[scope_of(method).index()].result = value;
}

/// Its method gives a builder, and the property of the same name what that finds.
fn relation<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, method: Symbol<'a>, call: Call<'a>) {
    let result = writer.term(class.file.scope(scope_of(method)).result);
    let is_result = match result.expr() {
        Expr::Of(ty) => writer.is(result.at(ty).callee(), &[RELATIONS]),
        _ => std::iter::successors(Some(result), |link| link.receiver()).any(|link| link.id == call.term.id),
    };
    let related = call.term.positional().first().and_then(|&related| class_of(writer, related));
    let Some(related) = related.filter(|_| is_result && matches!(chain_root(call.term).expr(), Expr::This(_))) else {
        return;
    };
    let ty = writer.link(related);
    let builder = stub_value(writer, BUILDER, ty);
    set_result(writer, method, builder);
    let is_one = TO_ONE.contains(&call.name);
    let value = if is_one { writer.instance(ty) } else { stub_value(writer, COLLECTION, ty) };
    let (name, site) = (method.name().text, start_of(method));
    let signature = format!("${name}: {} {}", call.name, related.name().text);
    let within = writer.define(Definition {
        parent: class.def,
        signature: &signature,
        ..Definition::new(Kind::Field, name, site.line)
    });
    writer.bind(scope_of(class), name, within, value);
    writer.runs(Site { within, ..site }, method);
}

/// `scopeRipe($query)` is called as `ripe()`.
fn scope<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, method: Symbol<'a>) {
    let called = method.name().text.strip_prefix("scope").filter(|rest| rest.starts_with(char::is_uppercase));
    let is_marked = writer
        .annotations(method)
        .into_iter()
        .any(|it| writer.is(it, &["Illuminate.Database.Eloquent.Attributes.Scope"]));
    let Some(first) = writer.params(method).first().filter(|_| called.is_some() || is_marked) else { return };
    let this = writer.expr(Expr::This(scope_of(class)));
    let builder = stub_value(writer, BUILDER, this);
    let variable = format!("${}", class.file.str(first.name));
    let mut rows = class.file.bindings_of(Name::new(&variable)).iter();
    rows.find(|row| row.scope == scope_of(method)).into_iter().for_each(|row| writer.replace(row.value, builder));
    set_result(writer, method, builder);
    if let Some(name) = called.map(lower_first).filter(|name| writer.member(class, name).is_none()) {
        writer.bind(scope_of(class), &name, method.def, ExprId::NONE);
    }
}

fn lower_first(name: &str) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

/// `getFullNameAttribute()` and `fullName(): Attribute` are read as `full_name`.
fn accessor<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, method: Symbol<'a>) {
    let (name, result) = (method.name().text, writer.term(class.file.scope(scope_of(method)).result));
    let is_cast = matches!(result.expr(), Expr::Of(ty) if writer.is(result.at(ty), &["Illuminate.Database.Eloquent.Casts.Attribute"]));
    let older = name.strip_suffix("Attribute").filter(|start| start.len() > "get".len());
    if is_cast || older.is_some_and(|start| start.starts_with("get") || start.starts_with("set")) {
        writer.entry_point(method.def);
    }
    let Some(property) = older.and_then(|start| start.strip_prefix("get")).or(is_cast.then_some(name)) else { return };
    let mut target = writer.link(method);
    if !is_cast {
        let args = writer.tables().add_list(&[]);
        target = writer.expr(Expr::Call { callee: target, args });
    }
    let mut spellings = vec![property.to_snake_case(), property.to_lower_camel_case()];
    spellings.dedup();
    for spelling in spellings {
        if writer.member(class, &spelling).is_none() {
            writer.alias(scope_of(class), &spelling, target);
        }
    }
}

/// `->scopes('ripe')`
fn named_scopes<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>) {
    let (Some(builder), Some(&names)) = (call.term.receiver(), call.term.positional().first()) else { return };
    let keys = writer.entries(names).into_iter().map(|(key, _)| key);
    for name in Vec::from_iter(keys.chain(writer.strings(names))) {
        let scope = writer.member_of(builder.id, &name);
        let args = writer.tables().add_list(&[]);
        let target = writer.expr(Expr::Call { callee: scope, args });
        writer.refer(call.site, Role::Call, &name, target);
    }
}
