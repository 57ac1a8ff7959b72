//! The migrations of Rails, Laravel, Knex, Kysely, Sequelize and Alembic. They spell the same few calls each in its own case.

use heck::ToSnakeCase;
use rutter_model::{Alteration, Expr, LanguageId, LiteralKind, Verb};

use super::Steps;
use crate::conventions::takers;
use crate::frameworks::python;
use crate::queries::folded;
use crate::reader::{Call, Reader, Site, Term};

/// What a table's block may call that is no type of a column, by how it starts.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "index", "unique", "primary", "fulltext", "spatialindex", "rawindex", "comment", "engine", "charset", "collat", "inherits", "change",
    "drop", "remove", "rename", "check", "exclusion", "foreignkey", "setnullable", "columnexists", "temporary", "querycontext",
];

/// The calls that name one column or several, whose table is known.
struct Table<'s> {
    name: String,
    site: Site,
    steps: &'s mut Steps,
}

pub(super) fn steps(reader: &mut Reader<'_, '_>) -> Steps {
    let mut steps = Steps::new();
    for call in reader.every_call() {
        let (method, arguments) = (method(call.term), call.term.positional());
        let mut table = Table { name: String::new(), site: call.site, steps: &mut steps };
        if let Some(name) = block_table(reader, call) {
            Table { name, ..table }.in_block(reader, call.term, &method, &arguments);
        } else if let Some(name) = chain_table(reader, call.term).filter(|_| !method.contains("table")) {
            Table { name, ..table }.column(reader, call.term, &method, &arguments);
        } else if let Some(name) = arguments.first().and_then(|&first| reader.string(first)) {
            table.name = name;
            table.whole(reader, call.term, &method, &arguments[1..]);
        }
    }
    steps
}

/// A call's name as the others spell it: Laravel's `Schema::create` is `createtable`.
fn method(call: Term<'_>) -> String {
    let name = folded(call.name());
    let is_of_schema = links(call).any(|link| link.name().eq_ignore_ascii_case("schema"));
    match name.trim_end_matches("ifexists").trim_end_matches("ifnotexists") {
        verb @ ("create" | "drop" | "rename") if is_of_schema => format!("{verb}table"),
        "table" if is_of_schema => "altertable".into(),
        "changetable" | "batchaltertable" => "altertable".into(),
        other => other.into(),
    }
}

/// What a call is made on, and what that is made on.
fn links(call: Term<'_>) -> impl Iterator<Item = Term<'_>> {
    std::iter::successors(call.receiver(), |link| link.receiver())
}

fn opened<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<String> {
    let name = call.positional().first().copied().filter(|_| matches!(&*method(call), "createtable" | "altertable"))?;
    reader.string(name)
}

/// `t.string :email`, in the block that a table is given.
fn block_table<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Option<String> {
    let (home, Expr::Name { name, scope, .. }) = (reader.home(), call.term.receiver()?.expr()) else { return None };
    let binds = |closure| home.bindings_named(name).iter().any(|row| row.scope == closure);
    let (_, taker) = takers(reader, scope).into_iter().find(|&(closure, _)| binds(closure))?;
    opened(reader, taker)
}

/// `alterTable('users').dropColumn('email')`, also through a variable.
fn chain_table<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<String> {
    let held = python::source(reader, call.receiver()?);
    links(call).chain([held]).find_map(|link| opened(reader, link))
}

impl Table<'_> {
    fn step(&mut self, verb: Verb, column: &str, detail: &str) {
        self.steps.push((self.site, Alteration::new(verb, &self.name, column, detail)));
    }

    /// A call whose first argument is the table. `rest` are the others.
    fn whole<'a>(&mut self, reader: &mut Reader<'_, 'a>, call: Term<'a>, method: &str, rest: &[Term<'a>]) {
        match method {
            "createtable" => {
                self.step(Verb::Add, "", "");
                if reader.home().family_id() == LanguageId::Ruby {
                    return self.implied_key(reader, call);
                }
                for &argument in rest.iter().take(1) {
                    reader.entries(argument).iter().for_each(|(column, _)| self.step(Verb::Add, column, ""));
                }
                let columns = rest.iter().filter(|argument| argument.name() == "Column");
                columns.for_each(|&column| self.column(reader, call, "addcolumn", &[column]));
            }
            "droptable" => self.step(Verb::Drop, "", ""),
            "renametable" => self.column(reader, call, "renameto", rest),
            _ => self.column(reader, call, method, rest),
        }
    }

    /// Rails gives a table a key unless it is told not to.
    fn implied_key<'a>(&mut self, reader: &mut Reader<'_, 'a>, call: Term<'a>) {
        let key = reader.option(call, "primary_key").map_or(Some("id".to_owned()), |key| reader.string(key));
        match (key, reader.option(call, "id").and_then(Term::literal).map_or("", |(_, text)| text)) {
            (None, _) | (_, "false") => {}
            (Some(key), "uuid" | "string") => self.step(Verb::Add, &key, "string"),
            (Some(key), _) => self.step(Verb::Add, &key, "bigint"),
        }
    }

    /// A call that says what it does to which columns.
    fn column<'a>(&mut self, reader: &mut Reader<'_, 'a>, call: Term<'a>, method: &str, arguments: &[Term<'a>]) {
        // Alembic's is `Column(name, type)`.
        let described = arguments.first().filter(|first| first.name() == "Column").map(|column| column.positional());
        let arguments = described.as_deref().unwrap_or(arguments);
        let names = Vec::from_iter(arguments.iter().flat_map(|&argument| reader.strings(argument)));
        let verb = if method.starts_with("add") { Verb::Add } else { Verb::Drop };
        let subject = ["add", "drop", "remove"].iter().find_map(|start| method.strip_prefix(start));
        match (method, subject, &names[..]) {
            ("renameto", _, [new, ..]) => self.step(Verb::Rename, "", new),
            ("renamecolumn", _, [old, new, ..]) => self.step(Verb::Rename, old, new),
            ("altercolumn", _, [old, ..]) => {
                let new = reader.option(call, "new_column_name").and_then(|new| reader.string(new));
                new.into_iter().for_each(|new| self.step(Verb::Rename, old, &new));
            }
            ("addcolumn", _, [name, rest @ ..]) => {
                self.step(verb, name, rest.first().map_or(arguments.get(1).map_or("", |ty| ty.name()), String::as_str));
            }
            // Rails lets the type follow, so that the step can be undone.
            ("removecolumn", _, [name, ..]) => self.step(verb, name, ""),
            (_, Some("column" | "columns" | "constrainedforeignid"), _) => {
                names.iter().for_each(|name| self.step(verb, name, ""));
            }
            (_, Some(subject), _) => {
                let implied = implied(reader, call, subject, &names).into_iter().flatten();
                implied.for_each(|(name, ty)| self.step(verb, &name, if verb == Verb::Add { ty } else { "" }));
            }
            _ => {}
        }
    }

    /// A call on the parameter of a table's block, where any name that says nothing else is a column's type.
    fn in_block<'a>(&mut self, reader: &mut Reader<'_, 'a>, call: Term<'a>, method: &str, arguments: &[Term<'a>]) {
        let spelled_out = match method {
            "column" => "addcolumn",
            "remove" => "removecolumns",
            "rename" => "renamecolumn",
            "primarykey" | "changed" => "",
            "foreign" => return,
            _ if OTHERS.iter().any(|start| method.starts_with(start)) => method,
            _ => "",
        };
        if !spelled_out.is_empty() {
            return self.column(reader, call, spelled_out, arguments);
        }
        // Rails takes several symbols. Elsewhere a second string is a size or a type.
        let is_symbol = |argument: &&Term<'a>| matches!(argument.literal(), Some((LiteralKind::Symbol, _)));
        let named = arguments.first().into_iter().chain(arguments.iter().skip(1).filter(is_symbol));
        let names = Vec::from_iter(named.filter_map(|&argument| reader.string(argument)));
        let ty = if reader.option(call, "array").is_some() { "array" } else { call.name() };
        let implied = implied(reader, call, method, &names);
        let columns = implied.unwrap_or_else(|| names.into_iter().map(|name| (name, ty)).collect());
        columns.into_iter().for_each(|(name, ty)| self.step(Verb::Add, &name, ty));
    }
}

/// The columns, with their types, of a helper that does not spell them out.
fn implied<'a>(
    reader: &mut Reader<'_, 'a>,
    call: Term<'a>,
    helper: &str,
    names: &[String],
) -> Option<Vec<(String, &'static str)>> {
    let is_polymorphic = helper.ends_with("morphs") || reader.option(call, "polymorphic").is_some();
    let reference = |name: &String| {
        let both = [(format!("{name}_id"), "bigint"), (format!("{name}_type"), "string")];
        both.into_iter().take(1 + usize::from(is_polymorphic))
    };
    let usual = |name: &str, ty| vec![(names.first().map_or(name, String::as_str).to_owned(), ty)];
    Some(match helper.trim_end_matches("tz") {
        "timestamps" | "nullabletimestamps" => {
            ["created_at", "updated_at"].map(|it| (it.to_owned(), "datetime")).into()
        }
        "softdeletes" => usual("deleted_at", "datetime"),
        "remembertoken" => usual("remember_token", "string"),
        "id" | "increments" => usual("id", "integer"),
        "foreignidfor" => {
            let model = call.positional().first().map_or("", |model| model.name());
            vec![(format!("{}_id", model.to_snake_case()), "bigint")]
        }
        "reference" | "references" | "belongsto" => names.iter().flat_map(reference).collect(),
        _ if helper.ends_with("morphs") => names.iter().take(1).flat_map(reference).collect(),
        _ => return None,
    })
}
