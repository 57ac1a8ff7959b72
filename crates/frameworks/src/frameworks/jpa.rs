//! The entities of JPA and of Room. A class is a use of its table, and a field of its column.
//!
//! JPA's names are spelled as Spring Boot does by default, in snake case.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use rutter_model::{DefFlags, Kind, LanguageId, Shared};
use rutter_resolve::Symbol;

use super::lombok::capitalised;
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::start_of;
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::tables::{Source, Step};
use crate::writer::Writer;

const UNMAPPED: &[&str] = &[
    "Transient",
    "OneToMany",
    "ManyToMany",
    "ElementCollection",
    "Embedded",
    "EmbeddedId",
    "Formula",
    "Ignore",
    "Relation",
];

pub(super) static JPA: Framework = Framework {
    words: &["persistence"],
    announce: Some(|reader, out| announce(reader, out, Mapper::Jpa)),
    derive: |writer| derive(writer, Mapper::Jpa),
    ..Framework::new("JPA", LanguageId::Java)
};

pub(super) static ROOM: Framework = Framework {
    words: &["room"],
    announce: Some(|reader, out| announce(reader, out, Mapper::Room)),
    derive: |writer| derive(writer, Mapper::Room),
    ..Framework::new("Room", LanguageId::Java)
};

#[derive(Clone, Copy, PartialEq)]
enum Mapper {
    Jpa,
    Room,
}

impl Mapper {
    fn spell(self, name: &str) -> String {
        let name = name.trim_matches(['`', '"', '\\']);
        if self == Self::Jpa { name.to_snake_case() } else { name.into() }
    }

    /// Those of a class or a field that are the mapper's.
    fn annotations<'a>(self, reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> Vec<Term<'a>> {
        let paths: &[&str] = match self {
            Self::Jpa => &["jakarta.persistence.*", "javax.persistence.*", "org.hibernate.annotations.*"],
            Self::Room => &["androidx.room.*"],
        };
        reader.annotations(symbol).into_iter().filter(|&it| reader.is(it, paths)).collect()
    }
}

/// The value of an option of the annotation that has one of these names.
fn option<'a>(reader: &mut Reader<'_, 'a>, annotations: &[Term<'a>], names: &[&str], option: &str) -> Option<Term<'a>> {
    annotations.iter().filter(|it| names.contains(&it.name())).find_map(|&it| reader.option(it, option))
}

fn has(annotations: &[Term<'_>], names: &[&str]) -> bool {
    annotations.iter().any(|it| names.contains(&it.name()))
}

/// The tables in which the fields of a class are kept.
fn topic(class: Symbol<'_>) -> String {
    format!("tables of entity {}", Address::from(class))
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements, mapper: Mapper) {
    let mut steps = Vec::new();
    for entity in reader.decorated(&["Entity"]) {
        let class = reader.own(entity.site.within);
        let Some(table) = table(reader, mapper, class) else { continue };
        steps.push(Step::add(&table, "", "", start_of(class).line));
        for part in reader.ancestors(class).into_iter().filter_map(|ty| ty.symbol) {
            if part == class || mapper == Mapper::Room || has(&mapper.annotations(reader, part), &["MappedSuperclass"])
            {
                out.add(&topic(part), Announcement { symbol: None, texts: vec![table.clone()] });
                let line = |field: Symbol<'_>| {
                    start_of(if field.file.path() == class.file.path() { field } else { class }).line
                };
                steps.extend(
                    columns(reader, mapper, part).iter().map(|(field, name)| Step::add(&table, name, "", line(*field))),
                );
            }
        }
    }
    out.alter(reader, Source::Model, steps);
}

/// An heir of another entity shares that one's table, unless a strategy is chosen.
fn table<'a>(reader: &mut Reader<'_, 'a>, mapper: Mapper, class: Symbol<'a>) -> Option<String> {
    let mut owner = Some(class).filter(|&class| has(&mapper.annotations(reader, class), &["Entity"]))?;
    for base in reader.ancestors(class).into_iter().filter_map(|ty| ty.symbol).filter(|_| mapper == Mapper::Jpa) {
        let annotations = mapper.annotations(reader, base);
        if option(reader, &annotations, &["Inheritance"], "strategy").is_some_and(|it| it.name() != "SINGLE_TABLE") {
            owner = class;
            break;
        }
        owner = if has(&annotations, &["Entity"]) { base } else { owner };
    }
    let annotations = mapper.annotations(reader, owner);
    let names = [("Table", "name"), ("Entity", "name"), ("Entity", "tableName")];
    match names.into_iter().find_map(|(annotation, name)| option(reader, &annotations, &[annotation], name)) {
        Some(given) => reader.string(given).map(|name| mapper.spell(&name)),
        None => Some(mapper.spell(owner.name().text)),
    }
}

fn columns<'a>(reader: &mut Reader<'_, 'a>, mapper: Mapper, class: Symbol<'a>) -> Vec<(Symbol<'a>, String)> {
    let (members, mut found) = (reader.members(class), Vec::new());
    for &field in
        members.iter().filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Field) && !it.has(DefFlags::STATIC))
    {
        let (name, mut annotations) = (field.name().text, mapper.annotations(reader, field));
        let getter = format!("get{}", capitalised(name));
        members
            .iter()
            .filter(|it| it.name().text == getter)
            .for_each(|&it| annotations.extend(mapper.annotations(reader, it)));
        let relation = ["ManyToOne", "OneToOne"];
        if has(&annotations, UNMAPPED) || option(reader, &annotations, &relation, "mappedBy").is_some() {
            continue;
        }
        let column = match option(reader, &annotations, &["Column", "JoinColumn", "ColumnInfo"], "name") {
            Some(given) => reader.string(given),
            None => Some(format!("{name}{}", if has(&annotations, &relation) { "_id" } else { "" })),
        };
        found.extend(column.map(|column| (field, mapper.spell(&column))));
    }
    found
}

fn derive(writer: &mut Writer<'_, '_>, mapper: Mapper) {
    writer.define_tables();
    for annotation in writer.decorated(&["Entity", "MappedSuperclass"]) {
        let class = writer.own(annotation.site.within);
        let is_own = !mapper.annotations(writer, class).is_empty();
        let tables = BTreeSet::from_iter(writer.announced(&topic(class)).into_iter().flat_map(|it| it.texts));
        for table in tables.into_iter().filter(|_| is_own) {
            if annotation.name == "Entity" {
                writer.reads(start_of(class), Shared::Table(&table));
            }
            for (field, column) in columns(writer, mapper, class) {
                writer.reads(start_of(field), Shared::Column(&table, &column));
            }
        }
    }
}
