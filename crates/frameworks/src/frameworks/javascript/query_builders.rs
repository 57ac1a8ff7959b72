//! Kysely and Knex: the tables and columns that their chains name.

use rutter_model::LanguageId;

use super::{depends_on, is_call};
use crate::framework::Framework;
use crate::queries::of_builders;
use crate::writer::Writer;

const KYSELY_STARTS: &[&str] = &["selectFrom", "insertInto", "updateTable", "deleteFrom", "replaceInto"];
/// What an instance of Knex, or a transaction, is usually called.
const KNEX_NAMES: &[&str] = &["knex", "db", "trx", "tx", "database"];

pub(crate) static KYSELY: Framework = Framework {
    words: KYSELY_STARTS,
    derive: |writer| of_builders(writer, |_, link| is_call(link) && KYSELY_STARTS.contains(&link.name())),
    ..Framework::new("Kysely", LanguageId::JavaScript)
};

pub(crate) static KNEX: Framework =
    Framework { words: KNEX_NAMES, derive: derive_knex, ..Framework::new("Knex", LanguageId::JavaScript) };

fn derive_knex(writer: &mut Writer<'_, '_>) {
    if !depends_on(writer, "knex") && !writer.home().strings().any(|text| text == "knex") {
        return;
    }
    of_builders(writer, |_, link| {
        let names = Vec::from_iter(std::iter::successors(Some(link), |it| it.receiver()).map(|it| it.name()));
        let is_named = KNEX_NAMES.contains(&names[0]) || matches!(names[0], "from" | "into" | "table");
        is_call(link) && is_named && !names.contains(&"schema") && names.iter().any(|name| KNEX_NAMES.contains(name))
    });
}
