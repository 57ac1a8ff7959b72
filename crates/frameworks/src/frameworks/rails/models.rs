//! ActiveRecord's models: columns, associations, scopes and enums, each with its type.

use heck::ToUpperCamelCase;
use rutter_model::{Binding, DefFlags, DefId, Expr, ExprId, Role};
use rutter_resolve::Symbol;

use super::concerns::is_concern;
use super::ruby::{bare_scope, classes, constant, descends, flag, generate, is_child, is_written, macros, word};
use crate::conventions::{describe, scope_of, stub_value};
use crate::inflection::{plural, singular};
use crate::reader::{Call, Reader, Site, Term};
use crate::writer::Writer;

pub(super) const BASES: &[&str] = &["ActiveRecord::Base"];
const RELATION: &str = "Rails_Relation";
const MACROS: &[&str] = &["belongs_to", "has_one", "has_many", "has_and_belongs_to_many", "scope", "enum", "attribute"];

type Macro<'a> = (Symbol<'a>, Call<'a>);

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let macros = macros(writer, MACROS);
    for class in classes(writer) {
        let own = Vec::from_iter(macros.iter().copied().filter(|it| it.0.def == class.def));
        let model = if descends(writer, class, BASES) {
            if is_child(class, BASES) {
                let base = writer.stub("Rails_Record", &[]);
                writer.inherit(scope_of(class), base);
            }
            writer.link(class)
        } else if own.iter().any(|it| it.1.name != "attribute") && is_concern(writer, class) {
            ExprId::NONE
        } else {
            continue;
        };
        let relation = stub_value(writer, RELATION, model);
        writer.bind(scope_of(class), Binding::COMPANION, DefId::NONE, relation);
        for found in own {
            let name = found.1.term.positional().first().and_then(|&name| writer.string(name));
            match (found.1.name, name) {
                ("enum", _) => enumeration(writer, found),
                ("scope", Some(name)) => scope(writer, found, &name),
                ("attribute", Some(name)) => {
                    _ = accessor(writer, found, &name, ExprId::NONE, &[format!("{name}="), format!("{name}?")])
                }
                (_, Some(name)) => association(writer, found, &name),
                _ => {}
            }
        }
    }
}

/// A generated reader, which the `others` stand for too.
fn accessor<'a>(
    writer: &mut Writer<'_, 'a>,
    found: Macro<'a>,
    name: &str,
    result: ExprId,
    others: &[String],
) -> Option<DefId> {
    let def = generate(writer, found, name, DefFlags::empty(), result)?;
    for other in others.iter().filter(|other| !is_written(found.0, other, DefFlags::empty())) {
        writer.bind(scope_of(found.0), other, def, ExprId::NONE);
    }
    Some(def)
}

fn association<'a>(writer: &mut Writer<'_, 'a>, found @ (class, call): Macro<'a>, name: &str) {
    let is_many = call.name.ends_with("many");
    let source = word(writer, call.term, "source").unwrap_or_else(|| name.to_owned());
    let usual = if is_many { singular(&source) } else { source }.to_upper_camel_case();
    let written = word(writer, call.term, "class_name").or_else(|| word(writer, call.term, "source_type"));
    let is_known = flag(writer, call.term, "polymorphic") != Some(true)
        && (written.is_some() || writer.option(call.term, "class_name").is_none());
    let target = constant(writer, scope_of(class), &written.unwrap_or(usual)).filter(|_| is_known);
    let ty = target.map_or(ExprId::NONE, |target| writer.link(target));
    let (result, others) = if is_many {
        let ids = format!("{}_ids", singular(name));
        generate(writer, found, &ids, DefFlags::empty(), ExprId::NONE);
        (stub_value(writer, RELATION, ty), vec![format!("{name}=")])
    } else {
        let others = [("", "="), ("build_", ""), ("create_", ""), ("create_", "!"), ("reload_", "")];
        (ty.get().map_or(ty, |ty| writer.instance(ty)), others.map(|(start, end)| [start, name, end].concat()).into())
    };
    if let (Some(within), Some(target)) = (accessor(writer, found, name, result, &others), target) {
        writer.refer(Site { within, ..call.site }, Role::Type, target.name().text, ty);
    }
    // Its scope is run on the other model's relation.
    for body in call.term.positional() {
        let Expr::Function(closure) = body.expr() else { continue };
        let home = writer.home();
        for inner in writer.calls_if(|_| true).into_iter().filter(|it| it.site.within == class.def) {
            if bare_scope(inner.term).is_some_and(|scope| home.scope_chain(scope).any(|it| it == closure)) {
                describe(writer, inner.term, RELATION, ty);
            }
        }
    }
}

fn own_relation<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) -> ExprId {
    let this = writer.expr(Expr::This(scope_of(class)));
    stub_value(writer, RELATION, this)
}

fn scope<'a>(writer: &mut Writer<'_, 'a>, found @ (class, call): Macro<'a>, name: &str) {
    let relation = own_relation(writer, class);
    if let (Some(def), Some(body)) =
        (generate(writer, found, name, DefFlags::STATIC, relation), call.term.positional().get(1))
    {
        writer.adopt(body.id, def);
    }
}

/// `enum :status, [:draft]`, or in the older form `enum status: [:draft]`.
fn enumeration<'a>(writer: &mut Writer<'_, 'a>, found @ (class, call): Macro<'a>) {
    let arguments = call.term.arguments();
    let Some(&first) = arguments.first() else { return };
    let (name, values) = match (first.expr(), call.term.positional().get(1)) {
        (Expr::Named { name, value }, _) => (first.file.str(name).to_owned(), enum_values(writer, first.at(value))),
        (_, Some(&values)) => (writer.string(first).unwrap_or_default(), enum_values(writer, values)),
        _ => {
            let key =
                |it: &Term<'a>| if let Expr::Named { name, .. } = it.expr() { Some(it.file.str(name)) } else { None };
            let is_value =
                |key: &&str| !["prefix", "suffix", "scopes", "default", "validate", "instance_methods"].contains(key);
            (
                writer.string(first).unwrap_or_default(),
                arguments.iter().filter_map(key).filter(is_value).map(str::to_owned).collect(),
            )
        }
    };
    let [prefix, suffix] = [["prefix", "_prefix"], ["suffix", "_suffix"]].map(|options| {
        options.iter().find_map(|option| match flag(writer, call.term, option) {
            Some(is_set) => is_set.then(|| name.clone()),
            None => word(writer, call.term, option),
        })
    });
    let relation = own_relation(writer, class);
    generate(writer, found, &plural(&name), DefFlags::STATIC, ExprId::NONE);
    for value in values {
        let label = Vec::from_iter([prefix.clone(), Some(value), suffix.clone()].into_iter().flatten()).join("_");
        accessor(writer, found, &format!("{label}?"), ExprId::NONE, &[format!("{label}!")]);
        if let Some(def) = generate(writer, found, &label, DefFlags::STATIC, relation) {
            writer.bind(scope_of(class), &format!("not_{label}"), def, ExprId::NONE);
        }
    }
}

fn enum_values<'a>(reader: &mut Reader<'_, 'a>, values: Term<'a>) -> Vec<String> {
    let keys = Vec::from_iter(reader.entries(values).into_iter().map(|(key, _)| key));
    if keys.is_empty() { reader.strings(values) } else { keys }
}
