//! REST framework: the routes that a router makes of a viewset, and permission classes.

use rutter_model::Endpoint;

use super::settings;
use super::urls::without_regex;
use super::views::{ClassView, Served};
use crate::frameworks::python::{
    self, MOST_STEPS, flag, guard, keyword, string_argument, string_attribute, string_keyword,
};
use crate::reader::{Reader, Term, matches_any};
use crate::writer::Writer;

const ROUTERS: &[&str] = &["rest_framework*Router"];

/// Each action, its method, whether it is about one object, and the mixin that has it.
const ACTIONS: &[(&str, &str, bool, &str)] = &[
    ("list", "get", false, "rest_framework.*ListModelMixin"),
    ("create", "post", false, "rest_framework.*CreateModelMixin"),
    ("retrieve", "get", true, "rest_framework.*RetrieveModelMixin"),
    ("update", "put", true, "rest_framework.*UpdateModelMixin"),
    ("partial_update", "patch", true, "rest_framework.*UpdateModelMixin"),
    ("destroy", "delete", true, "rest_framework.*DestroyModelMixin"),
];

/// Whether a member, or a call of one, is a router's.
pub(super) fn is_of_router<'a>(reader: &mut Reader<'_, 'a>, member: Term<'a>) -> bool {
    let Some(router) = member.receiver() else { return false };
    let paths = reader.paths(member.file, member.id);
    paths.iter().any(|path| path.starts_with("rest_framework") && path.contains("Router"))
        || python::listed(reader, router).into_iter().any(|arm| {
            let made = reader.follow(arm);
            reader.is(made, ROUTERS) || reader.types(made.file, made.id).iter().any(|it| matches_any(&it.path, ROUTERS))
        })
}

/// The path and the name of each route that a call of `register` makes.
pub(super) fn routes<'a>(writer: &mut Writer<'_, 'a>, call: Term<'a>) -> Vec<(String, Option<String>, Served<'a>)> {
    let Some(prefix) = writer.argument(call, 0, "prefix").map(|prefix| writer.template(prefix)) else {
        return Vec::new();
    };
    let prefix = format!("{}/{}", parents(writer, call), without_regex(&prefix));
    let Some(class) = writer.argument(call, 1, "viewset").and_then(|class| python::class_named(writer, class)) else {
        return vec![(prefix + "/*", None, Served::any(None))];
    };
    let view = ClassView::of(writer, class);
    let basename = string_argument(writer, call, 2, "basename").or_else(|| {
        let queryset = python::attribute(writer, class, "queryset")?;
        Some(super::queries::model_of(writer, queryset)?.name().text.to_lowercase())
    });
    let lookup = ["lookup_url_kwarg", "lookup_field"].iter().find_map(|name| string_attribute(writer, class, name));
    let one = format!("{prefix}/<{}>", lookup.as_deref().unwrap_or("pk"));
    let mut routes = Vec::new();
    let mut add = |writer: &mut Writer<'_, 'a>, path: &str, name: &str, verb: &str, action: &str, options| {
        if view.allows(writer, verb) {
            let name = basename.as_ref().map(|basename| format!("{basename}-{name}"));
            routes.push((path.to_owned(), name, view.serve(writer, verb, action, options)));
        }
    };
    for &(action, verb, is_detail, mixin) in ACTIONS {
        let whole = if verb == "get" { "rest_framework.*ModelViewSet" } else { "rest_framework.viewsets.ModelViewSet" };
        if view.member(action).is_some() || view.class.inherits(&[mixin, whole]) {
            let (path, name) = if is_detail { (&one, "detail") } else { (&prefix, "list") };
            add(writer, path, name, verb, action, None);
        }
    }
    for &method in &view.members {
        for decorator in writer.annotations(method) {
            // `@export.mapping.post` adds a method to the action `export`.
            let mapped = decorator.receiver().filter(|it| it.name() == "mapping").and_then(Term::receiver);
            let named = mapped.map_or(Some(method), |action| view.member(action.name()));
            let candidates = named.filter(|_| mapped.is_some()).map_or(vec![decorator], |it| writer.annotations(it));
            let action =
                candidates.into_iter().find(|&it| it.name() == "action" && writer.is(it, &["rest_framework.*action"]));
            let (Some(action), Some(name)) = (action, named.map(|it| it.name().text)) else { continue };
            let path = keyword(action, "url_path").map_or(name.into(), |path| without_regex(&writer.template(path)));
            let is_detail = flag(writer.argument(action, 1, "detail")) == Some(true);
            let path = format!("{}/{path}", if is_detail { &one } else { &prefix });
            let name = string_keyword(writer, action, "url_name").unwrap_or_else(|| name.replace('_', "-"));
            let verbs = match writer.argument(action, 0, "methods") {
                _ if mapped.is_some() => vec![decorator.name().into()],
                Some(methods) => {
                    Some(writer.strings(methods)).filter(|all| !all.is_empty()).unwrap_or(vec![Endpoint::ANY.into()])
                }
                None => vec!["get".into()],
            };
            verbs.iter().for_each(|verb| add(writer, &path, &name, verb, method.name().text, Some(action)));
        }
    }
    routes
}

/// What a router of drf-nested-routers puts before its prefixes.
fn parents<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> String {
    let (mut path, mut router) = (String::new(), call.receiver());
    for _ in 0..MOST_STEPS {
        let Some(made) = router.map(|it| reader.follow(it)).filter(|it| it.name().starts_with("Nested")) else { break };
        let prefix = reader.argument(made, 1, "parent_prefix").map(|it| without_regex(&reader.template(it)));
        let lookup = string_keyword(reader, made, "lookup").unwrap_or_else(|| "nested".into());
        path = format!("{}/<{lookup}_pk>/{path}", prefix.unwrap_or_default());
        router = reader.argument(made, 0, "parent_router");
    }
    path
}

/// With no `classes`, those of the settings apply.
pub(super) fn add_permissions<'a>(writer: &mut Writer<'_, 'a>, served: &mut Served<'a>, classes: Option<Term<'a>>) {
    let mut own = Vec::new();
    match classes {
        Some(classes) => {
            for class in python::listed(writer, classes) {
                served.guards.extend(Some(guard(class)).filter(|name| !name.is_empty()));
                own.extend(python::class_named(writer, class));
            }
        }
        None => {
            for path in settings::default_permissions(writer) {
                served.guards.extend(path.rsplit('.').next().map(String::from));
                own.extend(python::dotted(writer, &path));
            }
        }
    }
    for class in own {
        served
            .hooks
            .extend(["has_permission", "has_object_permission"].iter().filter_map(|it| writer.member(class, it)));
    }
}
