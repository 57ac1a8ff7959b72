//! Annotations. The `typing` forms that are not classes are told by their names.

use rutter_model::{Expr, ExprId, ParamFlags, Role};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

/// `c` in `a.b.c`, or in `a.b.c(…)`.
pub(super) fn last_name(node: Node<'_>) -> &str {
    match node.kind() {
        "identifier" => node.text(),
        "attribute" => node.field("attribute").text(),
        "call" => last_name(node.field("function")),
        _ => "",
    }
}

pub(super) fn annotation<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "type" | "parenthesized_expression" => annotation(b, node.first()),
        "none" => b.null(),
        "identifier" if node.text() == "Self" => b.this(),
        "identifier" => b.type_name(node),
        "attribute" | "member_type" => {
            let base = annotation(b, node.first());
            let member = b.member(base, node.last());
            b.mark(member, Role::Type)
        }
        "union_type" | "binary_operator" => {
            let sides: Exprs = node.children().map(|side| annotation(b, side)).collect();
            b.union(&sides)
        }
        "generic_type" => subscripted(b, node.first(), &node.last().children().collect::<Vec<_>>()),
        "subscript" => subscripted(b, node.field("value"), &node.fields("subscript").collect::<Vec<_>>()),
        "string" => {
            let content = node.child("string_content");
            Quoted { text: unquote(node.text()), at: content.start(), depth: 0 }.union(b)
        }
        _ => {
            b.visit(node);
            UNKNOWN
        }
    }
}

fn subscripted<'t>(b: &mut Builder<'t>, base: Node<'t>, arguments: &[Node<'t>]) -> ExprId {
    let generic = annotation(b, base);
    match (last_name(base), arguments) {
        ("Literal", _) => {
            let values: Exprs = arguments.iter().map(|&argument| b.visit(unwrapped(argument))).collect();
            let value = b.union(&values);
            b.type_of(value)
        }
        ("Callable", &[parameters, result]) => b.closure(|b| {
            for parameter in unwrapped(parameters).children() {
                let ty = annotation(b, parameter);
                b.unbound_param("", ty, ParamFlags::empty());
            }
            let result = annotation(b, result);
            b.result_type(result);
        }),
        ("Tuple" | "tuple", &[item, rest]) if unwrapped(rest).is("ellipsis") => {
            let item = annotation(b, item);
            b.builtin("tuple", &[item])
        }
        (name, _) => {
            let arguments: Exprs = arguments.iter().map(|&argument| annotation(b, argument)).collect();
            applied(b, name, generic, &arguments)
        }
    }
}

fn unwrapped(node: Node<'_>) -> Node<'_> {
    if node.is("type") { node.first() } else { node }
}

fn applied(b: &mut Builder<'_>, name: &str, generic: ExprId, arguments: &[ExprId]) -> ExprId {
    let first = arguments.first().copied().unwrap_or(UNKNOWN);
    match name {
        "Optional" | "ClassVar" | "Final" | "Annotated" | "Required" | "NotRequired" | "ReadOnly" | "Awaitable" => {
            first
        }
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

/// A forward reference such as `"Optional[shop.Cart]"`, read from the front.
struct Quoted<'t> {
    text: &'t str,
    at: u32,
    depth: u8,
}

impl<'t> Quoted<'t> {
    fn advance(&mut self, len: usize) -> &'t str {
        let (taken, rest) = self.text.split_at(len);
        let trimmed = rest.trim_start_matches([' ', '\'', '"']);
        self.at += (self.text.len() - trimmed.len()) as u32;
        self.text = trimmed;
        taken
    }

    fn eat(&mut self, mark: char) -> bool {
        self.text.starts_with(mark) && !self.advance(1).is_empty()
    }

    fn union(&mut self, b: &mut Builder<'t>) -> ExprId {
        let mut sides = Exprs::from_elem(self.single(b), 1);
        while self.eat('|') {
            sides.push(self.single(b));
        }
        b.union(&sides)
    }

    fn single(&mut self, b: &mut Builder<'t>) -> ExprId {
        let mut ty = UNKNOWN;
        let name = loop {
            let at = self.at;
            let name =
                self.advance(self.text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.text.len()));
            let expr = match name {
                "" => return UNKNOWN,
                "None" => return b.null(),
                "Self" => return b.this(),
                // It is evaluated late, so it sees the names that are bound further down.
                _ if ty == UNKNOWN => b.lookup(name, u32::MAX - 1),
                _ => Expr::Member { base: ty, name: b.str(name) },
            };
            ty = b.refer(Role::Type, name, at, expr);
            if !self.eat('.') {
                break name;
            }
        };
        let mut arguments = Exprs::new();
        if name != "Literal" && self.depth < 16 && self.eat('[') {
            self.depth += 1;
            arguments.push(self.union(b));
            while self.eat(',') {
                arguments.push(self.union(b));
            }
            self.depth -= 1;
            self.eat(']');
        }
        if arguments.is_empty() { ty } else { applied(b, name, ty, &arguments) }
    }
}
