//! Razor: a view, a page or a component is read as the class that it is compiled to.
//!
//! That class is named after its file, which the facts do not know. So it is the file's first definition, with no name that
//! code can use, until the framework gives it one.

mod translate;

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, Span};

use super::expressions::expecting;
use super::members::attributes;
use super::types::ty;
use crate::builder::{Builder, Decl, UNKNOWN};
use crate::languages::markup::classes;
use crate::tree::Node;
use crate::{Language, Level};

pub(in crate::languages) static RAZOR: Language =
    Language::new("razor", || tree_sitter_c_sharp::LANGUAGE.into(), visit)
        .level(Level::Types)
        .family("csharp")
        .aliases(&["html+razor"])
        .extensions(&[".cshtml", ".razor"])
        .squeeze(translate::to_csharp);

/// What the translation adds has no text.
fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        _ if !node.parent().exists() => file(b, node),
        "identifier" if node.text().is_empty() && node.parent().is("member_access_expression") => {
            return b.implied_name("Model", node.start());
        }
        "identifier" if node.text().is_empty() => {}
        // As a call, the name of the layout is kept.
        "assignment_expression"
            if node.field("left").text() == "Layout" && node.field("right").is("string_literal") =>
        {
            let (callee, name) = (b.name(node.field("left")), b.visit(node.field("right")));
            b.call(callee, &[name]);
        }
        _ => return super::visit(b, node),
    }
    UNKNOWN
}

/// A directive, which comes as a field with its keyword for an attribute.
#[derive(Clone, Copy)]
struct Directive<'t> {
    keyword: &'t str,
    field: Node<'t>,
    ty: Node<'t>,
    declarator: Node<'t>,
}

impl<'t> Directive<'t> {
    fn of(field: Node<'t>) -> Option<Self> {
        let keyword = attributes(field).next()?.text().strip_prefix('@')?;
        let variable = field.child("variable_declaration");
        Some(Self { keyword, field, ty: variable.field("type"), declarator: variable.child("variable_declarator") })
    }
}

fn file<'t>(b: &mut Builder<'t>, root: Node<'t>) {
    // An error may end the class early.
    let class = root.child("class_declaration");
    let items = class.field("body").children().chain(root.children().filter(|&item| item != class));
    let directives: Vec<_> = items.clone().filter_map(Directive::of).collect();
    let is_markup = |item: &Node<'_>| item.is("method_declaration") && item.field("name").text().is_empty();
    b.namespace(DefId::NONE, "", |b| {
        directives.iter().filter(|it| it.keyword == "using").for_each(|&it| using(b, it));
        let namespace = directives.iter().find(|it| it.keyword == "namespace").map_or("", |it| it.ty.text());
        b.namespace(DefId::NONE, namespace, |b| {
            let decl = Decl::new(Kind::Class, Span::new(0, root.end()), Span::default()).named("<razor>");
            let def = b.define(decl.header_until(0).flags(DefFlags::PUBLIC).unbound());
            b.class(def, |b| {
                directives.iter().for_each(|&it| directive(b, def, it));
                classes::read(b, b.source(0..root.end()));
                let members = items.clone().filter(|item| !is_markup(item) && Directive::of(*item).is_none());
                members.for_each(|member| _ = b.visit(member));
                b.closure(|b| items.filter(is_markup).for_each(|part| _ = b.visit_children(part.field("body"))));
            });
        });
    });
}

fn using<'t>(b: &mut Builder<'t>, Directive { field, ty, declarator, .. }: Directive<'t>) {
    // An alias comes as the name, and what it stands for as the type in a cast.
    let aliased = declarator.nth(1).field("type");
    let alias = if aliased.exists() { declarator.field("name") } else { field.absent() };
    super::open(b, alias, aliased.or(ty), field.has("modifier"), BindingFlags::empty());
}

fn directive<'t>(b: &mut Builder<'t>, class: DefId, it: Directive<'t>) {
    match it.keyword {
        "inject" => {
            let name = it.declarator.field("name");
            let decl = Decl::new(Kind::Field, it.field, name).typed(it.ty).flags(DefFlags::PROTECTED);
            b.define_with(decl, |b| {
                let declared = ty(b, it.ty);
                b.of(declared)
            });
        }
        "model" => {
            let model = b.outside(|b| ty(b, it.ty));
            let page = b.builtin("RazorPage`1", &[model]);
            b.inherit(page);
        }
        "inherits" | "implements" => {
            let supertype = b.outside(|b| ty(b, it.ty));
            b.inherit(supertype);
        }
        "layout" => _ = ty(b, it.ty),
        "typeparam" => b.type_param(it.ty.text(), UNKNOWN),
        "attribute" => _ = b.decorate_all(class, attributes(it.field).skip(1)),
        "page" => b.decorate(class, it.field, |b| {
            let (page, template) = (b.implied_name("@page", 0), expecting(b, it.declarator.nth(1), UNKNOWN));
            b.applied(page, &[template])
        }),
        _ => {}
    }
}
