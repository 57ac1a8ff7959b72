//! The prelude's way of writing types, for which Ruby has no syntax.
//!
//! In a class, `generic T` names its type parameter, and `gives Array[T], %w[a b], yields: T` declares methods by their result
//! and by what they hand to a block. `Class[T]` is the class itself, and `untyped` is not known.

use rutter_model::{DefFlags, ExprId, Kind, ParamFlags};

use super::definitions::EVERYWHERE;
use crate::builder::{Builder, Decl, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn read<'t>(b: &mut Builder<'t>, file: Node<'t>) {
    for class in file.all("class") {
        let decl = Decl::new(Kind::Class, class, class.field("name")).body(class.field("body"));
        let def = b.define(decl.flags(DefFlags::PUBLIC).extent(EVERYWHERE));
        b.class(def, |b| {
            for statement in class.field("body").all("call") {
                match statement.field("method").text() {
                    "generic" => b.type_param(statement.field("arguments").first().text(), UNKNOWN),
                    "class_gives" => methods(b, statement, DefFlags::PUBLIC | DefFlags::STATIC),
                    _ => methods(b, statement, DefFlags::PUBLIC),
                }
            }
            if class.field("superclass").exists() {
                let parent = ty(b, class.field("superclass").first());
                b.inherit(parent);
            }
        });
    }
}

fn methods<'t>(b: &mut Builder<'t>, statement: Node<'t>, flags: DefFlags) {
    let arguments = statement.field("arguments");
    let yielded = arguments.child("pair").field("value");
    for name in arguments.nth(1).children() {
        let def = b.define(Decl::new(Kind::Function, name, name).flags(flags).extent(EVERYWHERE));
        b.function(def, |b| {
            b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC | ParamFlags::KEYWORDS);
            if yielded.exists() {
                let block = b.closure(|b| {
                    let item = ty(b, yielded);
                    b.unbound_param("", item, ParamFlags::empty());
                });
                b.unbound_param("", block, ParamFlags::OPTIONAL);
            }
            let result = ty(b, arguments.first());
            b.result_type(result);
        });
    }
}

fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "self" => b.this(),
        "constant" => b.implied_name(node.text(), node.start()),
        "element_reference" => {
            let args: Exprs = node.children().skip(1).map(|argument| ty(b, argument)).collect();
            if node.first().text() == "Class" {
                return b.type_of(args.first().copied().unwrap_or(UNKNOWN));
            }
            let base = ty(b, node.first());
            b.apply(base, &args)
        }
        _ => UNKNOWN,
    }
}
