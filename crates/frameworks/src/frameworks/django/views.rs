//! Views: which methods each serves, what guards it, and what Django calls on the way.

use rutter_model::Endpoint;
use rutter_resolve::Symbol;

use super::rest;
use crate::frameworks::python::{self, Class, MOST_STEPS, guard, is_call, is_function};
use crate::reader::{Reader, Term};
use crate::routing::VERBS;
use crate::writer::Writer;

/// The methods of a class that Django or REST framework may call for any request.
const HOOKS: &str = "setup dispatch initial test_func has_permission get_permissions get_queryset get_object filter_queryset \
    get_context_data get_template_names get_form get_form_class get_form_kwargs get_initial get_redirect_url get_serializer \
    get_serializer_class get_serializer_context";

/// Those for one method, or one action of a viewset.
const OWN_HOOKS: &[(&str, &str)] = &[
    ("post", "form_valid form_invalid get_success_url create perform_create"),
    ("get", "list retrieve"),
    ("put", "update perform_update"),
    ("patch", "partial_update update perform_update"),
    ("delete", "destroy perform_destroy"),
    ("create", "perform_create"),
    ("update", "perform_update"),
    ("partial_update", "update perform_update"),
    ("destroy", "perform_destroy"),
];

/// The topic of the functions of a file that are views.
pub(super) fn topic(path: &str) -> String {
    format!("Django views {path}")
}

/// What a pattern is given as its view.
pub(super) struct View<'a> {
    symbol: Option<Symbol<'a>>,
    /// The decorators that the pattern applies.
    wrappers: Vec<Term<'a>>,
    /// The call of `as_view`.
    options: Option<Term<'a>>,
}

/// What happens for one method.
pub(super) struct Served<'a> {
    pub(super) method: String,
    pub(super) handler: Option<Symbol<'a>>,
    pub(super) guards: Vec<String>,
    pub(super) hooks: Vec<Symbol<'a>>,
}

impl<'a> Served<'a> {
    pub(super) fn any(handler: Option<Symbol<'a>>) -> Self {
        Self { method: Endpoint::ANY.into(), handler, guards: Vec::new(), hooks: Vec::new() }
    }
}

impl<'a> View<'a> {
    pub(super) fn read(reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> Self {
        let mut view = Self { symbol: None, wrappers: Vec::new(), options: None };
        for _ in 0..MOST_STEPS {
            term = reader.follow(term);
            if !is_call(term) {
                view.symbol = reader.target(term).filter(|&symbol| is_function(symbol));
                break;
            }
            view.options = Some(term).filter(|_| term.name() == "as_view");
            view.symbol = python::class_named(reader, view.options.and_then(Term::receiver).unwrap_or(term.callee()));
            let (None, None, Some(&inner)) = (view.symbol, view.options, term.positional().first()) else { break };
            view.wrappers.push(if is_call(term.callee()) { term.callee() } else { term });
            term = inner;
        }
        view
    }

    pub(super) fn function(&self) -> Option<Symbol<'a>> {
        self.symbol.filter(|&symbol| is_function(symbol))
    }

    pub(super) fn served(&self, writer: &mut Writer<'_, 'a>) -> Vec<Served<'a>> {
        let mut all = match self.symbol {
            Some(function) if is_function(function) => of_function(writer, function),
            Some(class) => ClassView::of(writer, class).served(writer, self.options),
            None => vec![Served::any(None)],
        };
        all.iter_mut().for_each(|served| _ = served.guards.splice(..0, self.wrappers.iter().map(|&it| guard(it))));
        all
    }
}

fn of_function<'a>(writer: &mut Writer<'_, 'a>, function: Symbol<'a>) -> Vec<Served<'a>> {
    let (mut methods, mut base, all) = (Vec::new(), Served::any(Some(function)), writer.annotations(function));
    for &decorator in &all {
        let first = decorator.positional().first().copied();
        match (decorator.name(), first) {
            ("api_view" | "require_http_methods", Some(list)) => methods = writer.strings(list),
            ("api_view" | "require_GET" | "require_safe", _) => methods = vec!["GET".into()],
            ("require_POST", _) => methods = vec!["POST".into()],
            ("permission_classes", _) => {}
            _ => base.guards.push(guard(decorator)),
        }
    }
    if all.iter().any(|it| it.name() == "api_view") {
        let classes = all.iter().find(|it| it.name() == "permission_classes").and_then(|it| it.positional().pop());
        rest::add_permissions(writer, &mut base, classes);
    }
    if methods.is_empty() {
        return vec![base];
    }
    let served = |method: &String| Served {
        method: method.to_uppercase(),
        guards: base.guards.clone(),
        hooks: base.hooks.clone(),
        ..base
    };
    methods.iter().map(served).collect()
}

pub(super) struct ClassView<'a> {
    pub(super) class: Class<'a>,
    pub(super) members: Vec<Symbol<'a>>,
}

impl<'a> ClassView<'a> {
    pub(super) fn of(reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> Self {
        let class = Class::of(reader, class);
        Self { members: class.members(reader), class }
    }

    pub(super) fn member(&self, name: &str) -> Option<Symbol<'a>> {
        self.members.iter().copied().find(|member| member.name().text == name)
    }

    fn served(&self, writer: &mut Writer<'_, 'a>, options: Option<Term<'a>>) -> Vec<Served<'a>> {
        // A viewset is told its actions.
        let actions =
            options.and_then(|call| call.positional().pop()).map(|map| writer.entries(map)).unwrap_or_default();
        let mut actions = Vec::from_iter(actions.into_iter().filter_map(|(verb, it)| Some((verb, writer.string(it)?))));
        if actions.is_empty() {
            actions.extend(self.verbs().into_iter().map(|verb| (verb.to_owned(), verb.to_owned())));
        }
        if actions.is_empty() {
            let mut served = self.serve(writer, Endpoint::ANY, "", options);
            served.hooks.extend(VERBS.iter().chain(&["__call__", "form_valid"]).filter_map(|name| self.member(name)));
            return vec![served];
        }
        actions.retain(|(verb, _)| self.allows(writer, verb));
        actions.iter().map(|(verb, action)| self.serve(writer, verb, action, options)).collect()
    }

    /// None if a base that is not known, or its own `dispatch`, may serve any.
    fn verbs(&self) -> Vec<&'static str> {
        let inherited: Option<Vec<_>> = self.class.libraries.iter().map(|path| inherited_verbs(path)).collect();
        let inherited = inherited.filter(|all| !all.is_empty() && self.member("dispatch").is_none());
        let is_served = |verb: &&str| {
            inherited.as_ref().is_some_and(|all| self.member(verb).is_some() || all.iter().any(|it| it.contains(verb)))
        };
        VERBS.iter().copied().filter(is_served).collect()
    }

    pub(super) fn allows(&self, reader: &mut Reader<'_, 'a>, verb: &str) -> bool {
        let allowed =
            self.member("http_method_names").and_then(|it| python::value(reader, it)).map(|it| reader.strings(it));
        allowed.is_none_or(|allowed| allowed.is_empty() || allowed.iter().any(|it| it.eq_ignore_ascii_case(verb)))
    }

    /// `options` is the call whose keywords take the place of the class's attributes.
    pub(super) fn serve(
        &self,
        writer: &mut Writer<'_, 'a>,
        verb: &str,
        action: &str,
        options: Option<Term<'a>>,
    ) -> Served<'a> {
        let mut served =
            Served { method: verb.to_uppercase(), ..Served::any(self.member(action).or(Some(self.class.symbol))) };
        let own = OWN_HOOKS.iter().filter(|(name, _)| *name == action).flat_map(|(_, hooks)| hooks.split(' '));
        let is_for_one = |hook: &&str| *hook != "get_object" || !matches!(action, "list" | "create");
        let hooks = HOOKS.split_whitespace().filter(is_for_one).chain(own).filter_map(|name| self.member(name));
        served.hooks.extend(hooks.filter(|&hook| is_function(hook)));

        let project = self.class.own.iter().map(|it| it.name().text);
        let bases = project.chain(self.class.libraries.iter().filter_map(|path| path.rsplit('.').next()));
        served.guards.extend(
            bases.filter(|name| name.ends_with("RequiredMixin") || *name == "UserPassesTestMixin").map(String::from),
        );
        for decorated in self.class.own.iter().copied().chain(self.member("dispatch")).chain(self.member(action)) {
            for decorator in writer.annotations(decorated).into_iter().filter(|it| it.name() == "method_decorator") {
                let name = python::string_argument(writer, decorator, 1, "name");
                let applied = decorator.positional().first().map(|&it| python::listed(writer, it)).unwrap_or_default();
                if name.is_none_or(|name| name == "dispatch" || name == action) {
                    served.guards.extend(applied.into_iter().map(guard));
                }
            }
        }
        if self.member("get_permissions").is_some() {
            served.guards.push("get_permissions()".into());
        } else if self.class.inherits(&["rest_framework.*"]) {
            let given = options.and_then(|call| python::keyword(call, "permission_classes"));
            let classes = given.or_else(|| python::value(writer, self.member("permission_classes")?));
            rest::add_permissions(writer, &mut served, classes);
        }
        served
    }
}

/// The methods that a base of Django's or REST framework's serves, if it is known.
fn inherited_verbs(path: &str) -> Option<Vec<&'static str>> {
    const BY_WORD: &[(&str, &[&str])] = &[
        ("List", &["get"]),
        ("Retrieve", &["get"]),
        ("Create", &["post"]),
        ("Update", &["put", "patch"]),
        ("Destroy", &["delete"]),
    ];
    let (package, name) = (path.split('.').next()?, path.rsplit('.').next()?);
    Some(match (package, name) {
        ("django" | "rest_framework", _) if name == "View" || name.ends_with("Mixin") => Vec::new(),
        ("django", "TemplateView" | "DetailView" | "ListView") => vec!["get"],
        ("django", "FormView" | "CreateView" | "UpdateView") => vec!["get", "post"],
        ("django", "DeleteView") => vec!["get", "post", "delete"],
        ("rest_framework", _) if name.ends_with("APIView") => BY_WORD
            .iter()
            .filter(|(word, _)| name.contains(word))
            .flat_map(|(_, verbs)| verbs.iter().copied())
            .collect(),
        _ => return None,
    })
}
