//! The statements that bind names.

use rutter_model::{Binding, BindingFlags, Expr, ExprId, Kind, Role};

use super::definitions::visibility;
use super::types::{annotation, last_name};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let from = node.field("module_name");
    let module = if from.exists() { b.module(from.text(), from.start()) } else { UNKNOWN };
    let extent = Extent::Assigned(node.start());
    if node.has("wildcard_import") {
        b.import(Binding::WILDCARD, module, extent.clone(), BindingFlags::empty());
    }
    for item in node.fields("name") {
        let (path, alias) = (item.field("name").or(item), item.field("alias"));
        let mut target = if from.exists() { b.member(module, path) } else { b.module(path.text(), path.start()) };
        // `import a.b` binds `a`.
        if !from.exists() && !alias.exists() && path.nth(1).exists() {
            let specifier = b.str(path.first().text());
            target = b.expr(Expr::Module { specifier, scope: b.scope() });
        }
        b.import(alias.or(path.first()).text(), target, extent.clone(), BindingFlags::empty());
    }
}

/// `global x`: the name means what it does outside, whatever this function assigns to it.
pub(super) fn outer_names<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    for name in node.children().filter(|_| b.in_function()).collect::<Vec<_>>() {
        let outer = b.outer_lookup(name.text());
        b.bind(name.text(), outer, Extent::Block, BindingFlags::VALUE | BindingFlags::ALIAS);
    }
}

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right, declared) = (node.field("left"), node.field("right"), node.field("type"));
    if left.is("identifier") && right.is("call") && last_name(right) == "TypeVar" {
        let is_bound = |argument: &Node<'_>| argument.field("name").text() == "bound";
        let bound = right.field("arguments").children().find(is_bound).unwrap_or(node.absent());
        let bound = annotation(b, bound.field("value"));
        b.bound(left.text(), bound);
        return UNKNOWN;
    }
    let is_alias = last_name(declared.first()) == "TypeAlias" || (!b.in_function() && is_type_form(right));
    if left.is("identifier") && is_alias {
        let decl = Decl::new(Kind::TypeAlias, node, left).flags(visibility(left.text())).binding(BindingFlags::VALUE);
        b.define_with(decl.extent(Extent::Assigned(node.end())), |b| annotation(b, right));
        return UNKNOWN;
    }
    let mut assigned = UNKNOWN;
    let mut evaluate = |b: &mut Builder<'t>| {
        // A bare `Final` declares no type.
        let ty = if last_name(declared.first()) == "Final" { UNKNOWN } else { annotation(b, declared) };
        assigned = b.visit(right);
        b.typed(ty, assigned).0
    };
    let flags = if declared.exists() { BindingFlags::DECLARED } else { BindingFlags::empty() };
    if left.is("identifier") {
        b.variable(variable(node, left, node.end()).binding(flags), evaluate);
    } else {
        let value = evaluate(b);
        assign(b, node, left, value, node.end(), flags);
    }
    assigned
}

fn is_type_form(node: Node<'_>) -> bool {
    const FORMS: [&str; 10] =
        ["Union", "Optional", "Callable", "Literal", "Tuple", "List", "Dict", "Type", "Iterable", "Sequence"];
    node.is("subscript") && FORMS.contains(&last_name(node.field("value")))
}

fn variable<'t>(statement: Node<'t>, name: Node<'t>, at: u32) -> Decl<'t> {
    let is_constant = !name.text().contains(char::is_lowercase);
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    // It may hold a class, and be used as one.
    Decl::new(kind, statement, name)
        .flags(visibility(name.text()))
        .binding(BindingFlags::TYPE)
        .extent(Extent::Assigned(at))
}

/// Binds each name of `target` to its part of `value`, from the offset `at` on.
fn assign<'t>(b: &mut Builder<'t>, statement: Node<'t>, target: Node<'t>, value: ExprId, at: u32, flags: BindingFlags) {
    match target.kind() {
        "identifier" if statement.is("assignment") => b.variable(variable(statement, target, at), |_| value),
        "identifier" => b.bind(target.text(), value, Extent::Assigned(at), BindingFlags::VALUE | BindingFlags::TYPE),
        "as_pattern_target" | "parenthesized_expression" if !target.is_leaf() => {
            assign(b, statement, target.first(), value, at, flags);
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            for (index, part) in target.children().enumerate() {
                let item = b.item(value, index);
                assign(b, statement, part, item, at, BindingFlags::empty());
            }
        }
        "list_splat_pattern" | "list_splat" => {
            let rest = b.literal("list");
            assign(b, statement, target.first(), rest, at, BindingFlags::empty());
        }
        _ => {
            if target.field("object").text() == "self" && b.in_function() {
                let name = target.field("attribute");
                let decl = Decl::new(Kind::Field, if statement.is("assignment") { statement } else { target }, name);
                b.assign_field(decl.flags(visibility(name.text())).binding(flags), value);
            }
            b.visit(target);
        }
    }
}

/// Binds a target outside an assignment statement: of a loop, `as` or `:=`.
pub(super) fn bind_target<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId, at: u32) {
    assign(b, target, target, value, at, BindingFlags::empty());
}

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let sequence = b.visit(node.field("right"));
    let element = b.element(sequence);
    b.block(node, |b| {
        bind_target(b, node.field("left"), element, node.field("right").end());
        b.visit(node.field("body"));
        b.visit(node.field("alternative"));
    });
}

pub(super) fn with<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let enter = if node.has("async") { "__aenter__" } else { "__enter__" };
    for item in node.child("with_clause").children().map(|item| item.field("value")) {
        let manager = b.visit(if item.is("as_pattern") { item.first() } else { item });
        if item.is("as_pattern") {
            let entered = b.implied_call(manager, enter, &[]);
            bind_target(b, item.field("alias"), entered, item.end());
        }
    }
    // The body always runs, so it is no block of its own.
    b.visit_children(node.field("body"));
}

pub(super) fn except<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let caught = node.field("value");
    let (classes, alias) =
        if caught.is("as_pattern") { (caught.first(), caught.field("alias")) } else { (caught, node.field("alias")) };
    let error = instance_of(b, classes, annotation);
    b.block(node, |b| {
        bind_target(b, alias, error, alias.end());
        b.visit(node.child("block"));
    });
}

/// A value of the class, or of any class in the tuple, that `node` names.
pub(super) fn instance_of<'t>(
    b: &mut Builder<'t>,
    node: Node<'t>,
    class: fn(&mut Builder<'t>, Node<'t>) -> ExprId,
) -> ExprId {
    let classes: Exprs = if node.is("tuple") {
        node.children().map(|each| class(b, each)).collect()
    } else {
        [class(b, node)][..].into()
    };
    let ty = b.union(&classes);
    b.of(ty)
}

pub(super) fn match_cases<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let subject = node.field("subject");
    let value = b.visit(subject);
    for case in node.field("body").children() {
        b.block(case, |b| {
            for part in case.children() {
                if !part.is("case_pattern") {
                    b.visit(part);
                    continue;
                }
                let matched = pattern(b, part, value);
                if subject.is("identifier") && matched != value {
                    b.narrow(subject.text(), matched, part.end()..case.end());
                }
            }
        });
    }
}

/// Binds the captures of a pattern that is matched against `value`, and gives what that is then known to be.
fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId) -> ExprId {
    match node.kind() {
        "case_pattern" => return pattern(b, node.first(), value),
        "identifier" => bind_target(b, node, value, node.end()),
        "dotted_name" if !node.nth(1).exists() => return pattern(b, node.first(), value),
        "dotted_name" => _ = dotted(b, node),
        "as_pattern" => {
            let matched = pattern(b, node.first(), value);
            return pattern(b, node.last(), matched);
        }
        "class_pattern" => {
            let class = dotted(b, node.first());
            b.mark(class, Role::Type);
            let instance = b.of(class);
            for part in node.children().skip(1).map(|part| part.first().or(part)) {
                let is_keyword = part.is("keyword_pattern");
                let field = if is_keyword { b.member(instance, part.first()) } else { UNKNOWN };
                pattern(b, if is_keyword { part.nth(1) } else { part }, field);
            }
            return instance;
        }
        _ => node.children().for_each(|part| _ = pattern(b, part, UNKNOWN)),
    }
    value
}

fn dotted<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let first = b.name(node.first());
    node.children().skip(1).fold(first, |base, name| b.member(base, name))
}
