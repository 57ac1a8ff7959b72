//! Annotations. The `typing` forms that are not classes are told by their names.

use ruff_python_ast::{self as ast, Expr, Operator};
use rutter_model::{ExprId, ParamFlags, Role};

use super::expressions::{expression, tuple_items};
use super::{parse, start};
use crate::builder::{Builder, Exprs, UNKNOWN};

/// The forms that say something of a variable or a value, and leave its type, their first argument, as it is.
const QUALIFIERS: [&str; 8] =
    ["Optional", "ClassVar", "Final", "Annotated", "Required", "NotRequired", "ReadOnly", "Awaitable"];

/// `c` in `a.b.c`, or in `a.b.c(…)`.
pub(super) fn last_name(node: &Expr) -> &str {
    match node {
        Expr::Name(it) => it.id.as_str(),
        Expr::Attribute(it) => it.attr.as_str(),
        Expr::Call(it) => last_name(&it.func),
        _ => "",
    }
}

/// `ClassVar` and `Final` in `ClassVar[Final[int]]`.
pub(super) fn qualifiers(node: &Expr) -> impl Iterator<Item = &str> {
    let nested = std::iter::successors(Some(node), |outer| tuple_items(&outer.as_subscript_expr()?.slice).first());
    let names = nested.map(|ty| last_name(ty.as_subscript_expr().map_or(ty, |applied| &applied.value)));
    names.take_while(|name| QUALIFIERS.contains(name))
}

pub(super) fn annotation(b: &mut Builder<'_>, node: &Expr) -> ExprId {
    Annotation { is_quoted: false }.read(b, node)
}

#[derive(Clone, Copy)]
struct Annotation {
    /// It is in a string: a forward reference such as `"Optional[shop.Cart]"`.
    is_quoted: bool,
}

impl Annotation {
    fn read(self, b: &mut Builder<'_>, node: &Expr) -> ExprId {
        match node {
            Expr::NoneLiteral(_) => b.null(),
            Expr::Name(it) if it.id == "Self" => b.this(),
            // It is evaluated late, so it sees the names that are bound further down.
            Expr::Name(_) if self.is_quoted => {
                let name = b.lookup(b.source(node), u32::MAX - 1);
                b.refer(Role::Type, b.source(node), start(node), name)
            }
            Expr::Name(_) => b.type_name(node),
            Expr::Attribute(it) => {
                let base = self.read(b, &it.value);
                let member = b.member(base, &it.attr);
                let member = b.mark(member, Role::Type);
                if &it.attr == "Self" { b.this() } else { member }
            }
            Expr::BinOp(it) if it.op == Operator::BitOr => {
                let sides = [self.read(b, &it.left), self.read(b, &it.right)];
                b.union(&sides)
            }
            Expr::Subscript(it) => self.subscripted(b, &it.value, tuple_items(&it.slice)),
            Expr::List(it) => {
                self.each(b, &it.elts);
                UNKNOWN
            }
            Expr::StringLiteral(it) => it.as_single_part_string().map_or(UNKNOWN, |string| quoted(b, string)),
            _ if self.is_quoted => UNKNOWN,
            _ => {
                expression(b, node);
                UNKNOWN
            }
        }
    }

    fn each(self, b: &mut Builder<'_>, nodes: &[Expr]) -> Exprs {
        nodes.iter().map(|node| self.read(b, node)).collect()
    }

    fn subscripted(self, b: &mut Builder<'_>, base: &Expr, arguments: &[Expr]) -> ExprId {
        let generic = self.read(b, base);
        match (last_name(base), arguments) {
            ("Literal", _) => {
                let values: Exprs = arguments.iter().map(|argument| expression(b, argument)).collect();
                let value = b.union(&values);
                b.type_of(value)
            }
            ("Annotated", [ty, metadata @ ..]) => {
                let ty = self.read(b, ty);
                metadata.iter().for_each(|value| _ = expression(b, value));
                ty
            }
            ("Callable", [parameters, result]) => b.closure(|b| {
                match parameters {
                    Expr::List(list) => {
                        for ty in self.each(b, &list.elts) {
                            b.unbound_param("", ty, ParamFlags::empty());
                        }
                    }
                    _ => _ = self.read(b, parameters),
                }
                let result = self.read(b, result);
                b.result_type(result);
            }),
            ("Tuple" | "tuple", [item, Expr::EllipsisLiteral(_)]) => {
                let item = self.read(b, item);
                b.builtin("tuple", &[item])
            }
            (name, _) => {
                let arguments = self.each(b, arguments);
                applied(b, name, generic, &arguments)
            }
        }
    }
}

fn quoted(b: &mut Builder<'_>, string: &ast::StringLiteral) -> ExprId {
    let text = b.source(0..super::end(string));
    parse::with_annotation(text, string, |node| Annotation { is_quoted: true }.read(b, node)).unwrap_or(UNKNOWN)
}

fn applied(b: &mut Builder<'_>, name: &str, generic: ExprId, arguments: &[ExprId]) -> ExprId {
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    match name {
        _ if QUALIFIERS.contains(&name) => first,
        "Coroutine" => arguments.last().copied().unwrap_or(UNKNOWN),
        "Union" => b.union(arguments),
        "Tuple" | "tuple" => b.tuple(arguments),
        "Type" | "type" => {
            let instance = b.of(first);
            let class = b.type_of(instance);
            b.type_of(class)
        }
        _ => b.apply(generic, arguments),
    }
}
