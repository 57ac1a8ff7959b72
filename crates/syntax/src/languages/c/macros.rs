//! The preprocessor: includes, macros, and the declarations that macros wrap.
//!
//! A macro's text is not syntax, so its names are found token by token.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, Kind, ParamFlags, Role};

use super::tokens::{Class, Token, Word, classify, tokens};
use super::{functions, is_cpp};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

pub(super) fn include<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let path = node.field("path");
    if !matches!(path.kind(), "string_literal" | "system_lib_string") {
        b.visit(path);
        return;
    }
    // The specifier keeps its brackets or quotes, which say where to look.
    let header = Expr::Module { specifier: b.str(path.text()), scope: b.scope() };
    let header = b.refer(Role::Import, path.text().trim_matches(['<', '>', '"']), path.start(), header);
    b.import("<include>", header, Extent::Block, BindingFlags::empty());
}

/// Whether a conditional only keeps its header from being read twice.
pub(super) fn is_guard(node: Node<'_>) -> bool {
    let (tested, first) = (node.first(), node.nth(1));
    let name = first.field("name").text();
    first.is("preproc_def")
        && tested.text().trim_end_matches(')').ends_with(name)
        && !node.parent().parent().exists()
        && node.nth(2).exists()
}

pub(super) fn definition<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let (name, parameters, value) = (node.field("name"), node.field("parameters"), node.field("value"));
    // `#define errno errno` says only that the name exists.
    if value.text().trim() == name.text() || (node.parent().nth(1) == node && is_guard(node.parent())) {
        return;
    }
    let flags = DefFlags::PUBLIC | (flags & DefFlags::CONDITIONAL);
    let decl = Decl::new(Kind::Macro, node, name).flags(flags).unbound();
    let def = b.define(if parameters.exists() { decl.body(value) } else { decl });
    let global = b.namespaces().next_back().unwrap_or(b.scope());
    b.bind_def_in(global, name.text(), def, UNKNOWN, BindingFlags::VALUE);
    let body = tokens(value.text(), value.start() as usize, false);
    if !parameters.exists() {
        return b.inside(def, |b| references(b, &body));
    }
    b.function(def, |b| {
        for parameter in parameters.tokens().filter(|part| part.is("identifier") || part.is("...")) {
            let is_rest = b
                .source(parameter.start()..parameters.end())
                .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
                .starts_with("...");
            b.param(parameter.text(), UNKNOWN, if is_rest { ParamFlags::VARIADIC } else { ParamFlags::empty() });
        }
        references(b, &body);
    });
}

fn references<'t>(b: &mut Builder<'t>, tokens: &[Token<'t>]) {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let (cpp, mut previous) = (is_cpp(b), UNKNOWN);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let (before, after, start) = (text(at.wrapping_sub(1)), text(at + 1), token.start as u32);
        if before == "namespace" && after == "{" {
            // So that the resolver knows this namespace, which no file opens in plain sight.
            b.bind(token.text, UNKNOWN, Extent::Block, BindingFlags::empty());
        }
        if classify(token.text, cpp) != Word::Name || before.starts_with('#') || after == "##" {
            previous = UNKNOWN;
            continue;
        }
        let name = b.str(token.text);
        let expr = match before {
            "." | "->" => Expr::Member { base: UNKNOWN, name },
            "::" if at > 1 && tokens[at - 2].is_word() => Expr::Path { base: previous, name },
            _ => b.lookup(token.text, start),
        };
        let is_type = after == "::" || classify(before, cpp) == Word::Tag;
        previous = b.refer(if is_type { Role::Type } else { Role::Value }, token.text, start, expr);
        if after == "(" {
            b.spanned(start..token.end() as u32, |b| {
                let any = b.expr(Expr::Spread(UNKNOWN));
                b.call(previous, &[any])
            });
        }
    }
}

/// Whether the mask made this name out of a macro's invocation.
pub(super) fn is_invocation(name: Node<'_>) -> bool {
    name.kind().ends_with("identifier") && name.is_leaf() && name.text().contains('(')
}

fn invocation_tokens<'t>(b: &Builder<'t>, node: Node<'t>, name: Node<'t>) -> Vec<Token<'t>> {
    let (start, end) = (node.field("type").start(), name.parent().field("parameters").or(name).end());
    tokens(b.source(start..end), start as usize, false)
}

/// `NAME(args);` where a declaration belongs. What it declares is not known, but what it names is.
pub(super) fn invocation<'t>(b: &mut Builder<'t>, node: Node<'t>, name: Node<'t>) {
    references(b, &invocation_tokens(b, node, name));
}

/// `NAME(args) { .. }`: a function that is known by its first argument, and called by some framework.
pub(super) fn wrapped_function<'t>(b: &mut Builder<'t>, node: Node<'t>, name: Node<'t>, flags: DefFlags) {
    let all = invocation_tokens(b, node, name);
    let [wrapper, _, inner @ .., _] = &all[..] else { return };
    let args: Vec<&[Token<'t>]> = inner.split(|token| token.text == ",").collect();
    let is_test = ["TEST", "SCENARIO"].iter().any(|word| wrapper.text.contains(word));
    let (suite, label) = match args[..] {
        [[suite], [case, ..], ..] if is_test && suite.is_word() => (Some(suite), case),
        [[first], ..] => (None, first),
        _ => (None, wrapper),
    };
    let is_system_call = wrapper.text.contains("SYSCALL_DEFINE");
    let label = match label.class {
        Class::Literal => unquote(label.text),
        _ if is_system_call => {
            b.compose(&[if wrapper.text.starts_with("COMPAT") { "compat_sys_" } else { "sys_" }, label.text])
        }
        _ => label.text,
    };
    let flags = functions::storage(b, node, flags) | DefFlags::DECORATED;
    let body = node.field("body");
    let decl = Decl::new(Kind::Function, node, node.absent()).named(label).body(body).flags(flags);
    let define = |b: &mut Builder<'t>| {
        // Of the others, the name that the linker sees is not known.
        let decl = decl.flag_if(DefFlags::TEST, is_test);
        let def: DefId = b.define(if is_system_call { decl } else { decl.unbound() });
        b.function(def, |b| {
            references(b, &all[..2]);
            // Further arguments are parameters, or their types.
            for (index, last) in args.iter().skip(1).filter(|_| !is_test).filter_map(|arg| arg.last()).enumerate() {
                if is_system_call && index % 2 == 1 {
                    b.param(last.text, UNKNOWN, ParamFlags::empty());
                } else {
                    b.local(last.text, UNKNOWN, body.start());
                }
            }
            b.visit(body);
        });
    };
    match suite {
        None => define(b),
        // A test is a method of a class that is derived from its fixture.
        Some(suite) => b.extension(suite.text, |b| {
            let fixture = b.outside(|b| b.lookup(suite.text, suite.start as u32));
            let fixture = if wrapper.text == "TEST" {
                b.expr(fixture)
            } else {
                b.refer(Role::Type, suite.text, suite.start as u32, fixture)
            };
            b.extend(fixture);
            define(b);
        }),
    }
}
