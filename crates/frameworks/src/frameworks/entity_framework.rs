//! Entity Framework Core. Migrations define the tables; an entity is a use of its table, and a property of its column.

use rutter_model::{Alteration, DefFlags, Expr, Kind, LanguageId, Shared, Verb};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::start_of;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::tables::{Source, Step};
use crate::writer::Writer;

const OPERATIONS: &[&str] = &["CreateTable", "DropTable", "RenameTable", "AddColumn", "DropColumn", "RenameColumn"];

/// An entity is a plain class, which names nothing of the framework.
pub(super) static FRAMEWORK: Framework = Framework {
    paths: Some(|path| path.ends_with(".cs")),
    announce: Some(announce),
    derive,
    ..Framework::new("EF Core", LanguageId::CSharp)
};

/// The names of a class's table or of a property's column, each after the rank of what gives it.
fn topic(mapped: Symbol<'_>) -> String {
    format!("EF Core name of {}", Address::from(mapped))
}

fn name(out: &mut Announcements, mapped: Symbol<'_>, rank: &str, name: String) {
    out.add(&topic(mapped), Announcement { symbol: None, texts: vec![rank.into(), name] });
}

/// The project's type that a value's library type `generic` has as its argument.
fn argument_of<'a>(reader: &mut Reader<'_, 'a>, value: Term<'a>, generic: &str) -> Option<Symbol<'a>> {
    *reader.types(value.file, value.id).into_iter().find(|ty| ty.path == generic)?.arguments.first()?
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    let has_sets = home.strings().any(|text| text == "DbSet`1");
    for set in home.def_ids().filter(|&id| has_sets && home.def(id).kind() == Kind::Property) {
        let value = reader.term(home.scope(home.def(set).scope).result);
        argument_of(reader, value, "DbSet")
            .into_iter()
            .for_each(|entity| name(out, entity, "2", home.str(home.def(set).name).into()));
    }
    for call in reader.calls(&["ToTable", "HasColumnName"]) {
        let given = call.term.positional().first().and_then(|&first| reader.string(first));
        if let Some((mapped, given)) = configured(reader, call).zip(given) {
            name(out, mapped, "0", given);
        }
    }
    let mut steps = Vec::new();
    for call in reader.calls(OPERATIONS) {
        let builder = call.term.receiver().map(|it| reader.types(it.file, it.id)).unwrap_or_default();
        if builder.iter().any(|ty| ty.path.ends_with("MigrationBuilder"))
            && reader.own(call.site.within).name().text == "Up"
        {
            add_steps(reader, call, &mut steps);
        }
    }
    out.alter(reader, Source::Migration, steps);
}

/// The entity of `builder.ToTable(..)`, or the property of `builder.Property(x => x.Name).HasColumnName(..)`.
fn configured<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Option<Symbol<'a>> {
    let mut chain = std::iter::successors(call.term.receiver(), |link| link.receiver());
    if call.name == "ToTable" {
        return chain.find_map(|link| argument_of(reader, link, "EntityTypeBuilder"));
    }
    let property = *chain.find(|link| link.name() == "Property")?.positional().first()?;
    let Expr::Function(selector) = property.expr() else { return None };
    reader.target(property.at(property.file.scope(selector).result))
}

fn add_steps<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>, steps: &mut Vec<Step>) -> Option<()> {
    let mut text = |position, name| reader.argument(call.term, position, name).and_then(|it| reader.string(it));
    let name = text(0, "name")?;
    let (table, column) = if call.name.ends_with("Column") { (text(1, "table")?, name) } else { (name, String::new()) };
    let (verb, detail) = match call.name {
        "DropTable" | "DropColumn" => (Verb::Drop, String::new()),
        "RenameTable" | "RenameColumn" => (Verb::Rename, text(2, "newName")?),
        _ => (Verb::Add, text(2, "type").unwrap_or_default()),
    };
    steps.push(Step { alteration: Alteration::new(verb, &table, &column, &detail), line: call.site.line });
    let columns = reader.argument(call.term, 1, "columns").filter(|_| call.name == "CreateTable")?;
    let Expr::Function(closure) = columns.expr() else { return None };
    let calls = reader.calls(&["Column"]);
    for (key, column) in reader.entries(columns.at(columns.file.scope(closure).result)) {
        let [name, ty] = ["name", "type"].map(|name| reader.option(column, name).and_then(|it| reader.string(it)));
        let site = calls.iter().find(|it| it.term.id == column.id).map_or(call.site, |it| it.site);
        steps.push(Step::add(&table, &name.unwrap_or(key), &ty.unwrap_or_default(), site.line));
    }
    Some(())
}

/// The fluent configuration goes before an attribute, and that before a convention.
fn given_name<'a>(writer: &mut Writer<'_, 'a>, mapped: Symbol<'a>, attribute: &str) -> Option<String> {
    let mut names = Vec::from_iter(writer.announced(&topic(mapped)).into_iter().map(|it| it.texts));
    let given = writer.annotations(mapped).into_iter().find(|it| it.name() == attribute);
    names.extend(given.and_then(|it| Some(vec!["1".into(), writer.string(*it.positional().first()?)?])));
    names.into_iter().min()?.pop()
}

fn derive(writer: &mut Writer<'_, '_>) {
    writer.define_tables();
    let home = writer.home();
    for id in home.def_ids().filter(|&id| home.def(id).kind() == Kind::Class) {
        let class = writer.own(id);
        let Some(table) = given_name(writer, class, "Table") else { continue };
        writer.reads(start_of(class), Shared::Table(&table));
        for member in writer.members(class) {
            if member.row().is_some_and(|def| def.kind() == Kind::Property) && !member.has(DefFlags::STATIC) {
                let column = given_name(writer, member, "Column").unwrap_or_else(|| member.name().text.into());
                writer.reads(start_of(member), Shared::Column(&table, &column));
            }
        }
    }
}
