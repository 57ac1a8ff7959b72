//! How each framework declares a route, and how each client asks for one.

use rutter_model::LanguageId;

use self::Rule::*;
use super::{ANY, Protocol};

pub(super) struct Framework {
    pub(super) name: &'static str,
    /// The family of languages that it is for, if it is not for all.
    pub(super) family: Option<LanguageId>,
    /// A file uses it only if one of these stands in it as a word.
    pub(super) signs: &'static [&'static str],
    /// If there are any, a name before the call must end in one of these, in any case. "" admits a call with none.
    pub(super) receivers: &'static [&'static str],
    /// The names of calls and annotations, separated by spaces, and what each means.
    pub(super) rules: &'static [(&'static str, Rule)],
    /// How a file's path ends, and the prefix that all its routes have by convention.
    pub(super) file_prefix: Option<(&'static str, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// `get("/path", handler)`. The method is in the name or among the arguments, and else is any.
    Route,
    /// The same with a path that need not start with a slash. One that `include`s others is a mount.
    RelativeRoute,
    /// `@get("/path")` on a function. On a type it is the prefix of its members. The method if none is named.
    Annotation(&'static str),
    /// `route("/path", get(a).post(b))`
    MethodRouter,
    /// `resources :orders`. Each action's name, method and path.
    Resources(&'static [(&'static str, &'static str, &'static str)]),
    /// Gives a router under a prefix, to call on or to keep in a variable.
    Group,
    /// Puts the routers among its arguments, or the routes written in them, under a prefix.
    Mount,
    /// Makes a router, perhaps with a prefix of its own.
    NewRouter,
    /// Sets a prefix for all the framework's routes.
    GlobalPrefix,
    /// `get(url)`. The method is in the name or among the arguments, and else is GET.
    Request,
    /// Makes a client, perhaps with a base URL.
    NewClient,
    Publish,
    Subscribe,
}

impl Rule {
    pub(super) fn protocol(self) -> Protocol {
        if matches!(self, Publish | Subscribe) { Protocol::Topic } else { Protocol::Http }
    }
}

impl Framework {
    const fn new(
        name: &'static str,
        family: Option<LanguageId>,
        signs: &'static [&'static str],
        rules: &'static [(&'static str, Rule)],
    ) -> Self {
        Self { name, family, signs, receivers: &[], rules, file_prefix: None }
    }

    pub(super) fn is_client(&self) -> bool {
        self.rules.iter().any(|(_, rule)| matches!(rule, Request | Publish))
    }

    const fn on(self, receivers: &'static [&'static str]) -> Self {
        Self { receivers, ..self }
    }
}

/// What is called on one of these is never a route.
pub(super) const CLIENTS: &[&str] = &["axios", "client", "requests", "httpx", "session"];

const VERBS: &str = "get post put patch delete head options";

/// The first whose rule fits a call has it.
pub(super) static FRAMEWORKS: &[Framework] = &[];
