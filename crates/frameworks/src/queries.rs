//! The columns that a query's methods name. ActiveRecord, Eloquent, Knex and Kysely spell much the same methods, each in its own case.

use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Expr, ExprId, Role, Shared, migration_name};
use rutter_resolve::Symbol;

use crate::conventions::scope_of;
use crate::reader::{Call, Reader, Term};
use crate::writer::Writer;

/// What the stubs of a model, and of a query of one, give a row by.
const ROW: &str = "__row__";
/// A chain is followed back through this many calls and variables.
const MOST_LINKS: usize = 64;

/// Which of a method's arguments are columns.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    First,
    All,
    /// The keys of its maps are written.
    Values,
    /// Its first argument is written.
    Target,
    /// All but the first, which is a table.
    Join,
}

struct Column {
    /// The table or alias that is written before it.
    owner: String,
    name: String,
    is_write: bool,
}

/// `order_by`, `orderBy` and `order_by!` are one name.
pub(crate) fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

#[rustfmt::skip]
fn takes(method: &str) -> Option<Takes> {
    let method = folded(method);
    let condition = ["or", "and"].iter().find_map(|start| method.strip_prefix(start).filter(|it| it.starts_with("where")));
    Some(match condition.unwrap_or(&method) {
        "where" | "wherenot" | "wherein" | "wherenotin" | "wherenull" | "wherenotnull" | "wherebetween" | "wherenotbetween" | "wheredate"
        | "wherelike" | "whereilike" | "whereraw" | "wherejsoncontains" | "rewhere" | "not" | "having" | "havingraw" | "firstwhere" | "findby"
        | "findsoleby" | "exists" | "destroyby" | "deleteby" | "orderby" | "orderbydesc" | "orderbyraw" | "latest" | "oldest" | "value" | "sum"
        | "min" | "max" | "avg" | "minimum" | "maximum" | "average" | "selectraw" => Takes::First,
        "select" | "addselect" | "reselect" | "pluck" | "pick" | "order" | "reorder" | "group" | "groupby" | "returning" | "wherecolumn"
        | "whereref" | "on" | "onref" | "distincton" => Takes::All,
        "insert" | "insertgetid" | "insertall" | "upsert" | "upsertall" | "values" | "set" | "update" | "updateall" | "updatecolumns"
        | "create" | "forcecreate" | "new" | "build" | "fill" | "forcefill" | "firstorcreate" | "updateorcreate" | "updateorinsert"
        | "findorcreateby" | "findorinitializeby" | "createorfindby" | "assignattributes" => Takes::Values,
        "updatecolumn" | "updateattribute" | "increment" | "decrement" | "toggle" => Takes::Target,
        "join" | "innerjoin" | "leftjoin" | "rightjoin" | "fulljoin" | "leftouterjoin" => Takes::Join,
        _ => return None,
    })
}

fn is_writing(method: &str) -> bool {
    let method = folded(method);
    ["insert", "update", "upsert", "create", "delete", "destroy", "truncate"].iter().any(|it| method.starts_with(it))
        || method == "del"
}

fn columns<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Vec<Column> {
    let Some(takes) = takes(call.name()) else { return Vec::new() };
    let (mut found, is_write) = (Vec::new(), matches!(takes, Takes::Values | Takes::Target));
    for (at, argument) in call.arguments().into_iter().enumerate() {
        let is_text = match takes {
            Takes::First | Takes::Target => at == 0,
            Takes::All => true,
            // Kysely's `set` takes a column too.
            Takes::Values => at == 0 && call.name() == "set",
            Takes::Join => at > 0,
        };
        let mut entries = Vec::new();
        match argument.expr() {
            // After a fragment of SQL, they are its parameters.
            _ if !is_text && takes != Takes::Values && (takes != Takes::First || !call.positional().is_empty()) => {}
            Expr::Named { name, value } => entries.push((call.file.str(name).to_owned(), call.at(value))),
            _ => {
                // A list of conditions has a column and then values.
                let items = reader.items(argument);
                for item in items.into_iter().take(if takes == Takes::First { 1 } else { usize::MAX }) {
                    entries.extend(reader.entries(item));
                    let text = if is_text { reader.template(item) } else { String::new() };
                    found.extend(in_fragment(&text, is_write));
                }
            }
        }
        for (key, value) in entries {
            let nested = if is_write { Vec::new() } else { reader.entries(value) };
            found.extend(nested.is_empty().then(|| in_fragment(&key, is_write)).into_iter().flatten());
            found.extend(nested.into_iter().map(|(name, _)| Column { owner: key.clone(), name, is_write }));
        }
    }
    found
}

/// Those of `email`, `users.email as address` or `lower(email) = :given`.
fn in_fragment(text: &str, is_write: bool) -> Vec<Column> {
    const WORDS: &[&str] =
        &["and", "or", "not", "in", "is", "null", "like", "between", "as", "asc", "desc", "distinct"];
    let (mut found, mut previous) = (Vec::new(), "");
    let code = Vec::from_iter(text.split('\'').step_by(2)).join(" ").replace(['"', '`', '\\'], "");
    for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && !"_.:{}".contains(c)) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && !"_.:{}".contains(c));
        let (owner, name) = word.rsplit_once('.').unwrap_or(("", word));
        let is_name = name.starts_with(char::is_lowercase) && !word.contains([':', '{']) && !WORDS.contains(&name);
        if is_name && !piece.ends_with('(') && !previous.eq_ignore_ascii_case("as") {
            found.push(Column { owner: owner.into(), name: name.into(), is_write });
        }
        previous = if word.is_empty() { previous } else { word };
    }
    found
}

/// Gives a model's instances the columns of its table, each also under the names that `spellings` makes of it.
pub(crate) fn give_columns(
    writer: &mut Writer<'_, '_>,
    model: Symbol<'_>,
    (table, columns): (&str, &[String]),
    spellings: &[(&str, &str)],
) {
    let (members, row) = writer.anonymous_type(rutter_model::ScopeId::FILE);
    let (ty, own) = (writer.expr(Expr::TypeOf(row)), writer.global(&Shared::Table(table).global()));
    writer.inherit(scope_of(model), ty);
    writer.alias(members, ":", own);
    writer.reads(crate::conventions::start_of(model), Shared::Table(table));
    for name in columns {
        let column = writer.global(&Shared::Column(table, name).global());
        for (start, end) in [("", ""), (":", "")].iter().chain(spellings) {
            writer.alias(members, &[start, name.as_str(), end].concat(), column);
        }
        // A query may give a relation in place of its key.
        if let Some(relation) = name.strip_suffix("_id").filter(|it| columns.iter().all(|other| other != it)) {
            writer.alias(members, &format!(":{relation}"), column);
        }
    }
}

/// Refers to the columns of whatever model each query turns out to be of, which only the resolver can tell.
///
/// `table_of` says whether a class is a model, and gives its table if that is known.
pub(crate) fn of_models<'a>(
    writer: &mut Writer<'_, 'a>,
    table_of: fn(&mut Writer<'_, 'a>, Symbol<'a>) -> Option<Option<String>>,
) {
    let (home, mut tables) = (writer.home(), FxHashMap::default());
    let is_query = |name: &str| takes(name).is_some() || is_writing(name) || matches!(name, "find" | "all" | "query");
    for call in writer.calls_if(is_query).into_iter().filter(|_| migration_name(home.path()).is_none()) {
        // A query is of what its first method is called on.
        let earlier = |link: &Term<'a>| {
            link.receiver().filter(|it| matches!(it.expr(), Expr::Call { .. }) && is_query(it.name()))
        };
        let first = std::iter::successors(Some(call.term), earlier).last().unwrap_or(call.term);
        let class = match first.receiver() {
            Some(owner) if owner.receiver().is_some_and(|it| it.name() == "DB") => continue,
            Some(owner) => match writer.types(home, owner.id).first() {
                Some(ty) if ty.symbol.is_none() && !ty.path.is_empty() && !ty.path.contains("Eloquent") => continue,
                ty => ty.and_then(|ty| ty.symbol),
            },
            None => match home.def_chain(call.site.within).find(|&id| home.def(id).kind().is_type()) {
                None => continue,
                around => around.map(|id| writer.own(id)),
            },
        };
        match class.map(|class| tables.entry(class).or_insert_with(|| table_of(writer, class)).clone()) {
            Some(None) => continue,
            Some(Some(Some(table))) if first.id == call.term.id || is_writing(call.name) => {
                writer.access(call.site, &table, &Shared::Table(&table).global(), is_writing(call.name));
            }
            _ => {}
        }
        for Column { owner, name, is_write } in columns(writer, call.term) {
            if !owner.is_empty() {
                writer.access(call.site, &name, &Shared::Column(&owner, &name).global(), is_write);
            } else if let Some(row) = row_of(writer, call.term) {
                let column = writer.member_of(row, &format!(":{name}"));
                writer.refer(call.site, Role::Value, &name, column);
                writer.mark_written(is_write);
            }
        }
    }
}

/// A call of [`ROW`] on whatever a call is made on.
fn row_of(writer: &mut Writer<'_, '_>, call: Term<'_>) -> Option<ExprId> {
    let name = writer.str(ROW);
    let callee = writer.expr(match call.callee().expr() {
        Expr::Name { scope, at, .. } => Expr::Name { name, scope, at },
        Expr::Member { base, .. } => Expr::Member { base, name },
        _ => return None,
    });
    let args = writer.tables().add_list(&[]);
    Some(writer.expr(Expr::Call { callee, args }))
}

/// Refers to the tables and columns of the chains that name their tables. `starts` tells the calls whose first argument is one.
pub(crate) fn of_builders<'a>(writer: &mut Writer<'_, 'a>, starts: fn(&mut Reader<'_, 'a>, Term<'a>) -> bool) {
    let calls = writer.every_call();
    let inner = FxHashSet::from_iter(calls.iter().filter_map(|call| Some(call.term.receiver()?.id)));
    let by_id: FxHashMap<ExprId, Call<'a>> = calls.iter().map(|call| (call.term.id, *call)).collect();
    for last in calls.iter().filter(|call| !inner.contains(&call.term.id)) {
        let own = Vec::from_iter(
            std::iter::successors(Some(last.term), |it| it.receiver()).map_while(|it| by_id.get(&it.id)),
        );
        let all = Vec::from_iter(std::iter::successors(Some(last.term), |&it| earlier(it)).take(MOST_LINKS));
        if !all.iter().any(|&link| starts(writer, link)) {
            continue;
        }
        let (mut tables, is_write) = (Vec::new(), own.iter().any(|link| is_writing(link.name)));
        for &link in all.iter().rev() {
            let is_start = starts(writer, link);
            let named =
                link.positional().first().copied().filter(|_| is_start || takes(link.name()) == Some(Takes::Join));
            for written in named.map(|it| writer.strings(it)).unwrap_or_default() {
                let mut words = written.split_whitespace();
                let table = words.next().unwrap_or_default().rsplit('.').next().unwrap_or_default().to_owned();
                if let Some(call) = own.iter().find(|call| call.term.id == link.id) {
                    let global = Shared::first_of([Shared::Table(&table), Shared::Table(&table.to_snake_case())]);
                    writer.access(call.site, &table, &global, is_write && is_start);
                }
                tables.push((words.next_back().map_or(table.clone(), str::to_owned), table));
            }
        }
        for link in own {
            for Column { owner, name, is_write } in columns(writer, link.term) {
                let meant = tables.iter().filter(|(alias, _)| owner.is_empty() || *alias == owner).map(|it| &it.1);
                // A plug-in may turn the program's case into the database's.
                let both = Vec::from_iter(
                    meant.flat_map(|it| [(it.clone(), name.clone()), (it.to_snake_case(), name.to_snake_case())]),
                );
                let global = Shared::first_of(both.iter().map(|(table, column)| Shared::Column(table, column)));
                writer.access(link.site, &name, &global, is_write);
            }
        }
    }
}

/// What a link of a chain is called on. A variable is read as its first value, since `query = query.where(..)` only adds to that.
fn earlier(link: Term<'_>) -> Option<Term<'_>> {
    let (file, Expr::Name { name, scope, at }) = (link.file, link.expr()) else { return link.receiver() };
    let rows = file.bindings_named(name);
    let first = file
        .scope_chain(scope)
        .find_map(|scope| rows.iter().find(|it| it.scope == scope && it.from <= at && at < it.until))?;
    first.value.get().filter(|&value| value < link.id).map(|value| link.at(value))
}
