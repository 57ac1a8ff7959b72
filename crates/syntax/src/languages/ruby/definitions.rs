//! Classes, modules, methods and blocks.

use rutter_model::{Binding, BindingFlags, DefFlags, ExprId, Kind, ParamFlags};

use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let owner = node.field("name").field("scope");
    if !owner.exists() {
        return class_in(b, node, "");
    }
    // `class A::B` adds the member `B` to `A`.
    let outer = b.visit(owner);
    let qualifier = b.compose(&[&owner.text().trim_start_matches(':').replace("::", ".")]);
    b.extension(owner.field("name").or(owner).text(), |b| {
        b.extend(outer);
        class_in(b, node, qualifier);
    });
}

fn class_in<'t>(b: &mut Builder<'t>, node: Node<'t>, qualifier: &'t str) {
    let (written, body) = (node.field("name"), node.field("body"));
    let kind = if node.is("class") { Kind::Class } else { Kind::Module };
    let decl = Decl::new(kind, node, written.field("name").or(written)).body(body.or(node.child("end")));
    let def = b.define(decl.qualifier(qualifier).flags(DefFlags::PUBLIC | DefFlags::PARTIAL).extent(EVERYWHERE));
    let parent = b.inside(def, |b| b.visit(node.field("superclass").first()));
    b.class(def, |b| {
        // The module that is included last is searched first, and all of them before the superclass.
        let mixins: Vec<_> = body.children().filter(|&each| matches!(directive(each), "include" | "prepend")).collect();
        for mixin in mixins.into_iter().rev().flat_map(|mixin| mixin.field("arguments").children()) {
            let module = b.visit(mixin);
            b.inherit(module);
        }
        if node.field("superclass").exists() {
            b.inherit(parent);
        }
        members(b, body);
    });
}

/// What a conditional or a block defines is there for all code that runs later.
pub(super) const EVERYWHERE: Extent = Extent::Within(0..u32::MAX);

/// The name of the method that a statement calls with no receiver.
fn directive(statement: Node<'_>) -> &str {
    match statement.kind() {
        "identifier" => statement.text(),
        "call" if !statement.field("receiver").exists() => statement.field("method").text(),
        _ => "",
    }
}

/// The body of a class or module.
pub(super) fn members<'t>(b: &mut Builder<'t>, body: Node<'t>) {
    let mut access = DefFlags::PUBLIC;
    for statement in body.children() {
        let arguments = statement.field("arguments");
        match directive(statement) {
            "include" | "prepend" if !body.parent().is("singleton_class") => {}
            word @ ("public" | "protected" | "private") if !arguments.exists() => access = granted(word),
            word @ ("private" | "protected") if arguments.first().is("method") => {
                method(b, arguments.first(), granted(word))
            }
            "public" | "protected" | "private" | "private_class_method" | "private_constant" => _ = b.visit(arguments),
            "extend" | "include" => arguments.children().for_each(|module| {
                let module = if module.is("self") { b.this() } else { b.visit(module) };
                companion(b, module);
            }),
            "module_function" => {
                let this = b.this();
                companion(b, this);
                b.visit(arguments);
            }
            word @ ("attr_reader" | "attr_writer" | "attr_accessor") => {
                arguments.all("simple_symbol").for_each(|name| attribute(b, statement, name, word, access));
            }
            "alias_method" => alias(b, statement, arguments.first(), arguments.nth(1)),
            _ if statement.is("method") => method(b, statement, access),
            _ => _ = b.visit(statement),
        }
    }
}

/// Gives the type around the walk the instance methods of `module` as its own.
fn companion(b: &mut Builder<'_>, module: ExprId) {
    let instance = b.of(module);
    b.bind(Binding::COMPANION, instance, EVERYWHERE, BindingFlags::VALUE);
}

/// A private method is not `PRIVATE`, since a subclass may call it.
fn granted(word: &str) -> DefFlags {
    match word {
        "public" => DefFlags::PUBLIC,
        "protected" => DefFlags::PROTECTED,
        _ => DefFlags::empty(),
    }
}

fn flags(statement: Node<'_>, access: DefFlags) -> DefFlags {
    let mut flags = access;
    flags.set(DefFlags::STATIC, statement.is("singleton_method") || statement.parent().parent().is("singleton_class"));
    flags
}

pub(super) fn symbol_name(symbol: Node<'_>) -> &str {
    symbol.text().trim_matches([':', '"', '\''])
}

/// A reader and a writer are methods, and are called like any other.
fn attribute<'t>(b: &mut Builder<'t>, statement: Node<'t>, symbol: Node<'t>, word: &str, access: DefFlags) {
    let name = symbol_name(symbol);
    let decl = |name| Decl::new(Kind::Method, statement, symbol).named(name).flags(flags(statement, access));
    if word != "attr_writer" {
        let def = b.define(decl(name));
        b.function(def, |b| {
            let this = b.this();
            let value = b.implied_member(this, b.compose(&["@", name]));
            b.returns(value);
        });
    }
    if word != "attr_reader" {
        let def = b.define(decl(b.compose(&[name, "="])));
        b.function(def, |b| _ = b.unbound_param("value", UNKNOWN, ParamFlags::empty()));
    }
}

pub(super) fn alias<'t>(b: &mut Builder<'t>, statement: Node<'t>, new: Node<'t>, old: Node<'t>) {
    if !matches!(new.kind(), "identifier" | "simple_symbol" | "operator" | "setter") {
        return;
    }
    let decl =
        Decl::new(Kind::Function, statement, new).named(symbol_name(new)).flags(flags(statement, DefFlags::PUBLIC));
    let def = b.define(decl.extent(EVERYWHERE));
    b.function(def, |b| {
        b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC | ParamFlags::KEYWORDS);
        let this = b.this();
        let value = super::calls::call_named(b, this, symbol_name(old), old, &[]);
        b.returns(value);
    });
}

pub(super) fn method<'t>(b: &mut Builder<'t>, node: Node<'t>, access: DefFlags) {
    let (name, body) = (node.field("name"), node.field("body"));
    let kind = if name.text() == "initialize" { Kind::Constructor } else { Kind::Function };
    let in_test_class = b.owner().is_some() && node.parent().parent().field("name").text().contains("Test");
    let decl = Decl::new(kind, node, name)
        .body(body.or(node.child("end")))
        .flags(flags(node, access))
        .flag_if(DefFlags::TEST, in_test_class && name.text().starts_with("test_"))
        // An operator is called where no name is written.
        .flag_if(DefFlags::DECORATED, name.is("operator"));
    let def = b.define(decl.extent(EVERYWHERE));
    b.function(def, |b| {
        parameters(b, node.field("parameters"));
        let value = b.visit(body);
        b.returns(value);
    });
}

pub(super) fn block<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.closure(|b| {
        parameters(b, node.field("parameters"));
        let body = node.field("body");
        let value = b.visit(if node.is("lambda") { body.field("body") } else { body });
        b.returns(value);
    })
}

fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.children() {
        let (name, default) = (parameter.field("name").or(parameter).text(), parameter.field("value"));
        let optional = if default.exists() { ParamFlags::OPTIONAL } else { ParamFlags::empty() };
        let flags = match parameter.kind() {
            "keyword_parameter" => optional | ParamFlags::KEYWORD_ONLY,
            "splat_parameter" => ParamFlags::VARIADIC,
            "hash_splat_parameter" => ParamFlags::KEYWORDS,
            "forward_parameter" => ParamFlags::VARIADIC | ParamFlags::KEYWORDS,
            _ => optional,
        };
        b.visit(default);
        let mut value = UNKNOWN;
        if !parameter.is("block_parameter") {
            let given = b.unbound_param(name, UNKNOWN, flags);
            b.param_written(list.absent(), default);
            if list.is("block_parameters") && parameter.is("identifier") {
                value = given;
            }
        }
        let names = if default.exists() { parameter.field("name") } else { parameter };
        for name in names.descendants().filter(|part| part.is("identifier")) {
            b.local(name.text(), value, 0);
        }
    }
}
