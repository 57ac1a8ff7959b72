//! Assignments, which are how Lua defines everything.

use rutter_model::{BindingFlags, CompoundKind, DefFlags, DefId, Expr, ExprId, Kind, ScopeId, WordKind};

use super::{GLOBALS, function, required};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// How many statements after a variable are searched for functions that are added to it.
const LOOKAHEAD: usize = 64;

/// One name and what it is given.
#[derive(Clone, Copy)]
struct Assignment<'t> {
    statement: Node<'t>,
    name: Node<'t>,
    value: Node<'t>,
    place: Place<'t>,
}

#[derive(Clone, Copy)]
enum Place<'t> {
    /// A new local of the current block.
    Local,
    /// A variable of the current function or file that is already there.
    Again,
    Global,
    /// A member of the table that has this scope and is written so.
    Member(ScopeId, &'t str),
}

pub(super) fn statement<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let is_local = node.has("local");
    if node.is("function_declaration") {
        return assign(b, node, node.field("name"), node, is_local);
    }
    let sides = node.child("assignment_statement").or(node);
    let mut values = sides.child("expression_list").children();
    for target in sides.child("variable_list").children().filter(|target| !target.is("attribute")) {
        assign(b, node, target, values.next().unwrap_or(node.absent()), is_local);
    }
    values.for_each(|surplus| _ = b.visit(surplus));
}

fn assign<'t>(b: &mut Builder<'t>, statement: Node<'t>, target: Node<'t>, value: Node<'t>, is_local: bool) {
    let table = target.field("table");
    let name = if table.exists() { target.field("field").or(target.field("method")) } else { target };
    // `table["name"]` is `table.name`, but any other key is not known.
    let is_computed = target.is("bracket_index_expression") && !(is_function(value) && string_key(name).exists());
    let name = string_key(name).or(name);
    let at = |place| Assignment { statement, name, value, place };
    if target.is("identifier") {
        match b.binder(name.text()) {
            _ if is_local => _ = define(b, at(Place::Local), UNKNOWN),
            Some(scope) if scope == b.scope() => {
                let given = define(b, at(Place::Again), UNKNOWN);
                b.assign_variable(name.text(), name, given);
            }
            None => _ = define(b, at(Place::Global), UNKNOWN),
            Some(_) => evaluate(b, target, value),
        }
        return;
    }
    if table.text() == "_G" && target.is("dot_index_expression") {
        define(b, at(Place::Global), UNKNOWN);
        return;
    }
    let scope = table_scope(b, table).filter(|_| !is_computed);
    match scope {
        Some(scope) if is_function(value) || !b.in_function() => {
            let owner = b.visit(table);
            define(b, at(Place::Member(scope, table.text())), owner);
        }
        // The table is another file's, or not known to be one.
        None if is_function(value) && !is_computed => {
            let owner = b.visit(table);
            b.extension(table.field("field").or(table).text(), |b| {
                let subject = b.type_of(owner);
                b.extend(subject);
                define(b, at(Place::Member(b.scope(), "")), owner);
            });
        }
        _ => evaluate(b, target, value),
    }
}

fn evaluate<'t>(b: &mut Builder<'t>, target: Node<'t>, value: Node<'t>) {
    let place = if target.is("bracket_index_expression") {
        b.element_target(target, target.field("table"), [target.field("field")])
    } else {
        b.visit(target)
    };
    let value = if is_function(value) {
        b.spanned(value, |b| function(b, DefId::NONE, value, UNKNOWN))
    } else {
        b.visit(value)
    };
    b.assign(place, value);
}

fn string_key(key: Node<'_>) -> Node<'_> {
    key.child("string_content")
}

fn is_function(value: Node<'_>) -> bool {
    matches!(value.kind(), "function_definition" | "function_declaration")
}

/// The scope of the table that `a` or `a.b` names, if this file makes that table.
fn table_scope<'t>(b: &mut Builder<'t>, table: Node<'t>) -> Option<ScopeId> {
    match table.kind() {
        "identifier" => {
            let scope = b.binder(table.text()).unwrap_or(GLOBALS);
            b.type_bound_in(scope, table.text())
        }
        "dot_index_expression" => {
            let outer = table_scope(b, table.field("table"))?;
            b.type_bound_in(outer, table.field("field").text())
        }
        _ => None,
    }
}

/// A class or a module, if the statements that follow add functions to the variable.
fn table_kind(Assignment { statement, name, value, .. }: Assignment<'_>) -> Option<Kind> {
    let may_be_table = matches!(value.kind(), "table_constructor" | "binary_expression")
        || (value.is("function_call") && required(value).is_none());
    let declarations =
        statement.following().take(if may_be_table { LOOKAHEAD } else { 0 }).map(|next| next.field("name"));
    let mut members = declarations.filter(|member| member.field("table").text() == name.text()).peekable();
    members.peek()?;
    Some(if members.any(|member| member.is("method_index_expression")) { Kind::Class } else { Kind::Module })
}

/// Gives the value that is assigned.
fn define<'t>(b: &mut Builder<'t>, assignment: Assignment<'t>, owner: ExprId) -> ExprId {
    let Assignment { statement, name, value, place } = assignment;
    let is_variable = matches!(place, Place::Local | Place::Again);
    let (qualifier, kind) = match place {
        Place::Member(_, table) => (table, Kind::Field),
        _ => ("", Kind::Variable),
    };
    let decl = |kind| {
        let flags = if is_variable { DefFlags::PRIVATE } else { DefFlags::PUBLIC };
        // The language calls metamethods.
        let decl = Decl::new(kind, statement, name).flag_if(DefFlags::DECORATED, name.text().starts_with("__"));
        let is_constant = name.following().next().is_some_and(|next| next.is("attribute"));
        decl.flags(flags).flag_if(DefFlags::READONLY, is_constant).qualifier(qualifier).unbound()
    };
    let (mut def, mut flags, mut given) = (DefId::NONE, BindingFlags::VALUE, UNKNOWN);
    let (is_local, mut closure) = (is_variable && b.in_function(), None);
    let is_named = !is_local && !matches!(place, Place::Again);
    if is_function(value) {
        let kind = if value.field("name").is("method_index_expression") { Kind::Method } else { Kind::Function };
        def = b.define(decl(kind).body(value.field("body").or(value.child("end"))));
        closure = Some(b.spanned(value, |b| function(b, def, value, owner)));
    } else if let Some(kind) = table_kind(assignment).or((is_named && value.is("table_constructor")).then_some(kind)) {
        def = b.define(decl(kind).body(value.first().or(value)));
        given = b.spanned(value, |b| table(b, def, value));
    } else if matches!(value.kind(), "identifier" | "dot_index_expression") && is_named || required(value).is_some() {
        (given, flags) = (b.visit(value), flags | BindingFlags::ALIAS | BindingFlags::EXPORTED);
    } else if !value.exists() {
        given = if statement.has("variable_list") { b.null() } else { UNKNOWN };
    } else {
        def = if is_named { b.define(decl(kind)) } else { def };
        given = b.inside(def, |b| b.visit(value));
    }
    let from = if statement.is("function_declaration") { name.start() } else { statement.end() };
    match place {
        Place::Local => b.bind_def(name.text(), def, given, Extent::After(from), flags),
        // A function that is declared ahead may be called from code above its body.
        Place::Again if is_function(value) => {
            b.bind_def(name.text(), def, given, Extent::Assigned(name.start()), flags)
        }
        Place::Again => b.bind_def(name.text(), def, given, Extent::Assigned(from), flags),
        Place::Global => b.bind_def_in(GLOBALS, name.text(), def, given, flags),
        Place::Member(scope, _) => b.bind_def_in(scope, name.text(), def, given, flags),
    }
    b.note_token(name, WordKind::Binding);
    closure.unwrap_or(given)
}

/// The table that `value` makes, which belongs to `def`.
pub(super) fn table<'t>(b: &mut Builder<'t>, def: DefId, value: Node<'t>) -> ExprId {
    let mut written = None;
    let like = b.class(def, |b| written = contents(b, value));
    written.map_or(like, |(kind, parts)| b.compound(kind, &parts, like))
}

/// What stands between a table's braces.
type Fields = (CompoundKind, Exprs);

/// The members of the table that `value` makes, and where it looks for those that it lacks.
fn contents<'t>(b: &mut Builder<'t>, value: Node<'t>) -> Option<Fields> {
    let mut written = None;
    let (arguments, is_index) = (value.field("arguments"), |field: &Node<'_>| field.field("name").text() == "__index");
    let parent = match value.kind() {
        "table_constructor" => return Some(fields(b, value)),
        "function_call" if value.field("name").text() == "setmetatable" => {
            written = contents(b, arguments.first());
            let metatable = arguments.nth(1);
            let others = metatable.all("field").filter(|field| !is_index(field));
            others.for_each(|field| _ = b.visit(field.field("value")));
            let index = metatable.all("field").find(is_index).map(|field| field.field("value"));
            index.unwrap_or(if metatable.is("table_constructor") { value.absent() } else { metatable })
        }
        // `Shop = Shop or {}`
        "binary_expression" => return Some(fields(b, value.field("right"))),
        _ => value,
    };
    let inherited = b.outside(|b| b.visit(parent));
    if parent.exists() {
        let inherited = b.expr(Expr::TypeOf(inherited));
        b.inherit(inherited);
    }
    written
}

fn fields<'t>(b: &mut Builder<'t>, table: Node<'t>) -> Fields {
    let (mut kind, mut parts) = (CompoundKind::List, Exprs::new());
    let is_top_level = |owner: &rutter_model::Def| !owner.kind().is_callable() && owner.kind() != Kind::Field;
    let holds_symbols = b.owner().is_some_and(is_top_level) && table.parent().is("expression_list");
    for field in table.children() {
        let (key, value) = (field.field("name"), field.field("value"));
        let name = if field.has("[") { string_key(key) } else { key };
        let written_key = key.exists().then(|| if field.has("[") { b.visit(key) } else { b.bare_word(key) });
        let given = if !name.exists() || field.has("[") && !is_function(value) {
            b.visit(value.or(field))
        } else if is_function(value) || holds_symbols {
            let owner = b.expr(Expr::Record(b.scope()));
            define(b, Assignment { statement: field, name, value, place: Place::Member(b.scope(), "") }, owner)
        } else {
            // Data, which is no symbol, though it may hold a function that is.
            let given = b.visit(value);
            b.bind(
                name.text(),
                given,
                Extent::Block,
                BindingFlags::VALUE | BindingFlags::ALIAS | BindingFlags::EXPORTED,
            );
            given
        };
        if key.exists() {
            kind = CompoundKind::Map;
        }
        parts.push(written_key.map_or(given, |key| b.entry_at(field, |_| (key, given))));
    }
    (kind, parts)
}
