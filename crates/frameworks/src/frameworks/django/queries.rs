//! Queries: the fields, columns and tables that their keywords and strings read and write.

use rutter_model::{Expr, Role};
use rutter_resolve::Symbol;

use super::models::{Models, Related};
use crate::frameworks::python::{self, class_named, is_call, keyword, keywords};
use crate::reader::{Reader, Site, Term};
use crate::shared_names::Shared;
use crate::writer::Writer;

/// Their keywords are lookups, and their strings are fields.
const READS: &[&str] = &[
    "all",
    "get",
    "aget",
    "filter",
    "exclude",
    "order_by",
    "values",
    "values_list",
    "only",
    "defer",
    "select_related",
    "prefetch_related",
    "latest",
    "earliest",
    "first",
    "count",
    "get_object_or_404",
    "get_list_or_404",
];
const SAVES: &[&str] =
    &["create", "acreate", "get_or_create", "aget_or_create", "update_or_create", "aupdate_or_create"];
const WRITES: &[&str] = &["update", "aupdate", "bulk_create", "bulk_update", "delete", "adelete"];

/// A query is followed back through this many methods and variables.
const MOST_LINKS: usize = 24;

/// The model of `Book.objects`, and of the querysets that Django's methods make of it.
pub(super) fn model_of<'a>(reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> Option<Symbol<'a>> {
    const CHAINED: &[&str] = &["annotate", "distinct", "using", "select_for_update", "reverse"];
    const ENDING: &[&str] = &["get", "aget", "latest", "earliest", "first", "count"];
    for _ in 0..MOST_LINKS {
        if matches!(term.expr(), Expr::Name { .. }) {
            term = reader.follow(term);
        }
        let (receiver, name) = (term.receiver()?, term.name());
        if !is_call(term) {
            let is_manager = name.ends_with("objects") || name.ends_with("_manager");
            return is_manager.then(|| class_named(reader, receiver))?;
        }
        term =
            Some(receiver).filter(|_| CHAINED.contains(&name) || READS.contains(&name) && !ENDING.contains(&name))?;
    }
    None
}

pub(super) fn derive<'a>(writer: &mut Writer<'_, 'a>, models: &mut Models<'a>) {
    for call in writer.calls(&[READS, SAVES, WRITES].concat()) {
        let class = match call.term.positional().first() {
            Some(&first) if call.name.ends_with("_or_404") => {
                class_named(writer, first).or_else(|| model_of(writer, first))
            }
            _ => call.term.receiver().and_then(|receiver| model_of(writer, receiver)),
        };
        let Some((class, model)) = class.and_then(|class| Some((class, models.get(writer, class)?))) else { continue };
        let is_write = !READS.contains(&call.name);
        let starts_chain = call.term.receiver().is_none_or(|receiver| !is_call(receiver));
        if let Some(table) = model.table.as_deref().filter(|_| is_write || starts_chain) {
            access(writer, call.site, Shared::Table(table), is_write);
        }
        for lookup in lookups(writer, call.term) {
            follow_lookup(writer, models, call.site, class, &lookup, is_write);
        }
        if SAVES.contains(&call.name) {
            let own = writer.member(class, "save");
            if own.is_some() || super::signals::is_heard(writer, class, "save") {
                let class = writer.link(class);
                let save = writer.member_of(class, "save");
                writer.refer(call.site, Role::Call, "save", save);
            }
        }
    }
}

fn access(writer: &mut Writer<'_, '_>, site: Site, name: Shared<'_>, is_write: bool) {
    writer.access(site, name.name(), &name.global(), is_write);
}

/// `author__name__startswith` and its like, also within `Q` objects and `defaults`.
fn lookups<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![call]);
    while let Some(term) = pending.pop() {
        if matches!(term.name(), "__or__" | "__and__") {
            pending.extend(term.receiver().into_iter().chain(term.positional()));
        } else if term.id == call.id || term.name() == "Q" {
            found.extend(keywords(term).into_iter().map(|(name, _)| name.to_owned()));
            pending.extend(term.positional());
        } else if let Some(parts) = python::pieces(term).filter(|_| call.name() == "bulk_update") {
            pending.extend(parts);
        } else {
            found.extend(term.file.string(term.id).map(|name| name.trim_start_matches('-').to_owned()));
        }
    }
    let defaults = keyword(call, "defaults").map(|defaults| reader.entries(defaults)).unwrap_or_default();
    found.extend(defaults.into_iter().map(|(name, _)| name));
    found.sort_unstable();
    found.dedup();
    found
}

fn follow_lookup<'a>(
    writer: &mut Writer<'_, 'a>,
    models: &mut Models<'a>,
    site: Site,
    mut class: Symbol<'a>,
    lookup: &str,
    is_write: bool,
) {
    for part in lookup.split("__") {
        let Some(model) = models.get(writer, class) else { return };
        let is_named = |name: &str| part == name || part.strip_suffix("_id") == Some(name);
        let Some(field) = model.fields.iter().find(|field| is_named(field.symbol.name().text)) else {
            // It stays a reference, so that a change which takes the field away can tell.
            return writer.access(site, part, "", false);
        };
        let target = writer.link(field.symbol);
        writer.refer(site, Role::Value, field.symbol.name().text, target);
        let is_write = is_write && !lookup.contains("__");
        writer.mark_written(is_write);
        if let Some((table, column)) = &field.column {
            access(writer, site, Shared::Column(table, column), is_write);
        }
        let Some(Related::Own(next)) = lookup.contains("__").then(|| field.related(writer, class)).flatten() else {
            return;
        };
        class = next;
    }
}
