//! Lombok: the accessors and builders that it writes for a class's fields.

use rutter_model::{Def, DefFlags, DefId, ExprId, Kind, LanguageId, Role};
use rutter_resolve::Symbol;

use crate::framework::Framework;
use crate::reader::Site;
use crate::writer::{Definition, Writer};

const STUBS: &str = "interface _LombokBuilder<T> { fun build(): T }";

pub(super) static FRAMEWORK: Framework =
    Framework { words: &["lombok"], stubs: STUBS, derive, ..Framework::new("Lombok", LanguageId::Java) };

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for class in home.def_ids().filter(|&id| home.def(id).kind().is_type() && home.def(id).scope.get().is_some()) {
        let own = writer.own(class);
        let (on_class, members) = (annotations(writer, own), writer.members(own));
        let mut fields = members.clone();
        fields.retain(|it| it.row().is_some_and(|def| def.kind() == Kind::Field) && !it.has(DefFlags::STATIC));
        let is_written = |name: &str| members.iter().any(|it| it.name().text == name && !fields.contains(it));
        for &field in &fields {
            let all = [&on_class[..], &annotations(writer, field)].concat();
            let has = |names: &[&str]| all.iter().any(|name| names.contains(name));
            let (name, def) = (field.name().text, home.def(field.def));
            let value = home
                .bindings_named(def.name)
                .iter()
                .find(|row| row.def == field.def)
                .map_or(ExprId::NONE, |row| row.value);
            let is_flag = home.str(def.signature).split_whitespace().any(|word| word == "boolean");
            let stem =
                name.strip_prefix("is").filter(|rest| is_flag && rest.starts_with(char::is_uppercase)).unwrap_or(name);
            let stem = capitalised(stem);
            let getter =
                has(&["Getter", "Data", "Value"]).then(|| format!("{}{stem}", if is_flag { "is" } else { "get" }));
            let setter = (has(&["Setter", "Data"]) && !field.has(DefFlags::READONLY)).then(|| format!("set{stem}"));
            for (accessor, result) in [(getter, value), (setter, ExprId::NONE)] {
                if let Some(accessor) = accessor.filter(|name| !is_written(name)) {
                    let method = Definition::new(Kind::Method, &accessor, def.line);
                    let method = writer.method(home.def(class).scope, method, result);
                    uses_field(writer, method, field, def);
                }
            }
        }
        if on_class.iter().any(|name| ["Builder", "SuperBuilder"].contains(name)) && !is_written("builder") {
            add_builder(writer, own, &fields);
        }
    }
}

/// A property's name as its accessors have it.
pub(super) fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

fn annotations<'a>(writer: &mut Writer<'_, 'a>, symbol: Symbol<'a>) -> Vec<&'a str> {
    let all = writer.annotations(symbol).into_iter();
    all.filter(|&it| writer.is(it, &["lombok.*"])).map(|it| it.name()).collect()
}

fn uses_field(writer: &mut Writer<'_, '_>, method: DefId, field: Symbol<'_>, def: Def) {
    let target = writer.link(field);
    writer.refer(Site { line: def.line, column: 0, within: method }, Role::Value, field.name().text, target);
}

/// `Order.builder().total(3).build()`
fn add_builder<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, fields: &[Symbol<'a>]) {
    let def = class.file.def(class.def);
    let name = format!("{}Builder", class.name().text);
    let (scope, builder) = writer.anonymous_type(def.scope);
    let built = writer.link(class);
    let stub = writer.stub("_LombokBuilder", &[built]);
    writer.inherit(scope, stub);
    for &field in fields {
        let own = class.file.def(field.def);
        let method = Definition { qualifier: &name, ..Definition::new(Kind::Method, field.name().text, own.line) };
        let method = writer.method(scope, method, builder);
        uses_field(writer, method, field, own);
    }
    let flags = DefFlags::PUBLIC | DefFlags::STATIC;
    writer.method(def.scope, Definition { flags, ..Definition::new(Kind::Method, "builder", def.line) }, builder);
}
