//! Where the stubs apply: to what is imported from Django, to its classes' heirs, and to the request of a view.

use rutter_model::{BindingFlags, Expr, ExprId};
use rutter_resolve::Symbol;

use super::models::{self, Related};
use super::{queries, settings, views};
use crate::frameworks::python::{self, Class, attribute, scope_of};
use crate::reader::{Term, matches_any};
use crate::routing::VERBS;
use crate::writer::Writer;

pub(in crate::frameworks) const TEST_CASES: &[&str] = &["django.*TestCase", "rest_framework.test.*TestCase"];
const VIEWS: &[&str] =
    &["django.*View", "django.contrib.auth.mixins.*", "rest_framework.*View", "rest_framework.*ViewSet"];
const REQUEST: &str = "_DjangoRequest";

/// The stub that takes the place of an imported class.
const IMPORTS: &[(&[&str], &str)] = &[
    (&[models::USER], "_DjangoUser"),
    (
        &[
            "django.contrib.auth.models.Group",
            "django.contrib.auth.models.Permission",
            "django.contrib.contenttypes.models.ContentType",
            "django.contrib.sites.models.Site",
        ],
        "_DjangoOwnModel",
    ),
    (&["django.http.*HttpRequest", "django.core.handlers.wsgi.WSGIRequest", "rest_framework.request.Request"], REQUEST),
    (&["django.test.*Client", "rest_framework.test.APIClient"], "_DjangoClient"),
    (&["django.test.*RequestFactory", "rest_framework.test.APIRequestFactory"], "_DjangoRequestFactory"),
    (&["django.db.models.*QuerySet"], "_DjangoQuerySet"),
];

/// The stub of a form or a serializer, which takes the model of its `Meta`.
const EDITORS: &[(&str, &str)] = &[
    ("django.forms.*ModelForm", "_DjangoModelForm"),
    ("django.*Form", "_DjangoForm"),
    ("rest_framework.serializers.*Serializer", "_DjangoSerializer"),
];

pub(super) fn derive<'a>(writer: &mut Writer<'_, 'a>, classes: &[Class<'a>]) {
    imports(writer);
    classes.iter().for_each(|class| heir(writer, class));
    let home = writer.home();
    let mut functions = Vec::new();
    if home.bindings_of(rutter_model::Name::new("request")).first().is_some() {
        let announced = writer.announced(&views::topic(home.path())).into_iter().filter_map(|it| it.symbol);
        functions.extend(announced.filter_map(|it| home.defs_named(&it.name).nth(it.ordinal as usize)));
    }
    functions.into_iter().for_each(|def| type_request(writer, Symbol { file: home, def }));
    for call in writer.calls(&["get_user_model", "get_object_or_404", "get_list_or_404"]) {
        if writer.is(call.term, &["django.*", "rest_framework.generics.*"]) {
            let user = user(writer);
            let functions = writer.stub("_DjangoFunctions", &[user]);
            let functions = writer.instance(functions);
            let callee = writer.member_of(functions, call.name);
            writer.replace(call.term.callee().id, callee);
        }
    }
}

fn user(writer: &mut Writer<'_, '_>) -> ExprId {
    settings::user_model(writer).map_or(ExprId::NONE, |user| user.ty(writer))
}

fn request(writer: &mut Writer<'_, '_>) -> ExprId {
    let user = user(writer);
    writer.stub(REQUEST, &[user])
}

fn imports(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for (index, row) in home.bindings().iter().enumerate().filter(|(_, row)| row.flags.contains(BindingFlags::ALIAS)) {
        let Expr::Member { base, name } = home.expr(row.value) else { continue };
        let Expr::Module { specifier, .. } = home.expr(base) else { continue };
        if !home.str(specifier).starts_with(['d', 'r']) {
            continue;
        }
        let path = format!("{}.{}", home.str(specifier), home.str(name));
        if let Some(&(_, stub)) = IMPORTS.iter().find(|(patterns, _)| matches_any(&path, patterns)) {
            let ty = if stub == REQUEST { request(writer) } else { writer.stub(stub, &[]) };
            writer.tables().bindings[index].value = ty;
        }
    }
}

fn heir<'a>(writer: &mut Writer<'_, 'a>, class: &Class<'a>) {
    let model_in = |writer: &mut Writer<'_, 'a>, owner: Symbol<'a>| {
        let named = attribute(writer, owner, "model").and_then(|model| models::named(writer, model, owner));
        let queried =
            || attribute(writer, owner, "queryset").and_then(|rows| queries::model_of(writer, rows)).map(Related::Own);
        named.or_else(queried).map_or(ExprId::NONE, |model| model.ty(writer))
    };
    let stub = if class.inherits(TEST_CASES) {
        let own: Option<Term<'a>> = attribute(writer, class.symbol, "client_class");
        if let Some(client) = own.and_then(|client| python::class_named(writer, client)) {
            let client = writer.link(client);
            let client = writer.instance(client);
            writer.bind(scope_of(class.symbol), "client", rutter_model::DefId::NONE, client);
        }
        writer.stub("_DjangoTestCase", &[])
    } else if class.inherits(VIEWS) {
        for method in writer.members(class.symbol) {
            let is_action = writer.annotations(method).iter().any(|it| it.name() == "action");
            let named = ["dispatch", "list", "create", "retrieve", "update", "partial_update", "destroy"];
            if is_action || VERBS.iter().chain(&named).any(|name| *name == method.name().text) {
                type_request(writer, method);
            }
        }
        let arguments = [user(writer), model_in(writer, class.symbol)];
        writer.stub("_DjangoView", &arguments)
    } else if let Some((_, stub)) = EDITORS.iter().find(|(pattern, _)| class.inherits(&[pattern])) {
        let model = writer.member(class.symbol, "Meta").map_or(ExprId::NONE, |meta| model_in(writer, meta));
        writer.stub(stub, &[model])
    } else {
        return;
    };
    python::extend(writer, class.symbol, stub);
}

fn type_request<'a>(writer: &mut Writer<'_, 'a>, view: Symbol<'a>) {
    if let Some(first) = python::parameters(writer, view).first().filter(|first| first.value == ExprId::NONE) {
        let ty = request(writer);
        let value = writer.instance(ty);
        python::rebind(writer, scope_of(view), first.name, value);
    }
}
