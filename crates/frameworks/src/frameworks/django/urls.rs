//! URL patterns: the lists that hold them, how those include each other, and the names of routes.

use rustc_hash::FxHashMap;
use rutter_model::{
    Binding, BindingFlags, CompoundKind, DefId, Endpoint, Expr, ExprId, Listing, Name, Role, ScopeId, Str,
};
use rutter_resolve::Symbol;

use super::views::{self, Served, View};
use super::{rest, settings};
use crate::announce::{Announcement, Announcements};
use crate::frameworks::python::{self, flag, keyword, pieces, string_argument, string_attribute, string_keyword};
use crate::frameworks::python_clients::publish_route;
use crate::reader::{Call, Reader, Site, Term};
use crate::routing::{Handler, OwnPrefix, Prefix, Router, normalised};
use crate::writer::Writer;

const PATTERNS: &[&str] = &["django.urls.*path", "django.conf.urls.url", "django.conf.urls.re_path"];
const REVERSERS: &[&str] = &["reverse", "reverse_lazy", "redirect", "resolve_url"];
const NAMES: Listing<'static> = Listing("Django route");
const URLPATTERNS: &str = "urlpatterns";

/// Starts the paths of a module that nothing includes, until it is known whether the settings name another.
const MAY_BE_ROOT: &str = "{root}";

/// A list of patterns, or a router of viewsets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct UrlList(String);

impl UrlList {
    /// What a module's variable holds in the end, or what a function returns.
    pub(super) fn of(symbol: Symbol<'_>) -> Self {
        Self::variable(symbol.file.path(), if symbol.def == DefId::NONE { URLPATTERNS } else { symbol.name().text })
    }

    fn variable(path: &str, name: &str) -> Self {
        Self(format!("{path}#{name}"))
    }

    pub(super) fn paths(&self) -> Router {
        Router::named(&format!("Django paths {}", self.0))
    }

    /// Namespaces nest as paths do.
    fn names(&self) -> Router {
        Router::named(&format!("Django names {}", self.0))
    }
}

struct Mount {
    child: UrlList,
    parent: UrlList,
    path: String,
    namespaces: Vec<String>,
}

/// What the home file says of patterns.
#[derive(Default)]
struct Urlconf<'a> {
    mounts: Vec<Mount>,
    /// With no view, a library serves what lies under the path.
    patterns: Vec<(Call<'a>, UrlList, String, Option<View<'a>>)>,
    viewsets: Vec<(Call<'a>, UrlList)>,
    unplaced: FxHashMap<ExprId, Call<'a>>,
    inline_lists: usize,
}

impl<'a> Urlconf<'a> {
    fn read(reader: &mut Reader<'_, 'a>) -> Self {
        let (home, mut conf) = (reader.home(), Self::default());
        let mut calls = reader.calls(&["path", "re_path", "url"]);
        calls.retain(|call| reader.is(call.term, PATTERNS));
        for call in reader.calls(&["register"]) {
            let router = call.term.receiver().filter(|_| rest::is_of_router(reader, call.term));
            conf.viewsets.extend(router.and_then(|router| lists(reader, router).pop()).map(|list| (call, list)));
        }
        if calls.is_empty() && home.bindings_of(Name::new(URLPATTERNS)).is_empty() {
            return conf;
        }
        conf.unplaced = calls.iter().map(|call| (call.term.id, *call)).collect();
        for rows in home.bindings().runs(|row| row.name) {
            let name = rows.at(0).name;
            let last = reaching(reader, name, ScopeId::FILE, u32::MAX - 1);
            for (ordinal, row) in rows.iter().enumerate().filter(|(_, row)| !row.flags.contains(BindingFlags::NARROWED))
            {
                let list = match last[..] {
                    [only] if only == ordinal => UrlList::variable(home.path(), home.str(name)),
                    _ => assigned(reader, name, ordinal),
                };
                if !row.flags.contains(BindingFlags::ALIAS) || home.str(name) == URLPATTERNS {
                    conf.place(reader, Term { file: home, id: row.value }, &list);
                }
                if last.len() > 1 && last.contains(&ordinal) {
                    conf.mount(list, &UrlList::variable(home.path(), home.str(name)), "", &[]);
                }
            }
        }
        for scope in home.scopes().iter().filter(|scope| scope.def != DefId::NONE) {
            let function = UrlList::of(reader.own(scope.def));
            conf.place(reader, Term { file: home, id: scope.result }, &function);
        }
        let mut added =
            Vec::from_iter(home.assignments().iter().map(|it| (reader.term(it.target), reader.term(it.value))));
        let appended = reader.calls(&["append", "extend", "insert"]).into_iter();
        added.extend(appended.filter_map(|call| Some((call.term.receiver()?, call.term.positional().pop()?))));
        for (list, items) in added {
            lists(reader, list).iter().for_each(|list| conf.place(reader, items, list));
        }
        // One within another is placed with that, which starts before it.
        for call in calls {
            let list = conf.inline_list(reader);
            conf.place(reader, call.term, &list);
        }
        conf
    }

    fn inline_list(&mut self, reader: &Reader<'_, 'a>) -> UrlList {
        self.inline_lists += 1;
        UrlList::variable(reader.home().path(), &self.inline_lists.to_string())
    }

    fn mount(&mut self, child: UrlList, parent: &UrlList, path: &str, namespaces: &[String]) {
        self.mounts.push(Mount { child, parent: parent.clone(), path: path.into(), namespaces: namespaces.to_vec() });
    }

    /// Puts the patterns that a term of the home file holds in `list`.
    fn place(&mut self, reader: &mut Reader<'_, 'a>, term: Term<'a>, list: &UrlList) {
        if let Some(call) = self.unplaced.remove(&term.id) {
            return self.pattern(reader, call, list);
        }
        if let Some(parts) = pieces(term) {
            return parts.into_iter().for_each(|part| self.place(reader, part, list));
        }
        let mut inner = list.clone();
        match term.name() {
            "i18n_patterns" if python::is_call(term) => {
                inner = self.inline_list(reader);
                let is_bare = flag(keyword(term, "prefix_default_language")) == Some(false);
                self.mount(inner.clone(), list, if is_bare { "" } else { "<language>" }, &[]);
            }
            "format_suffix_patterns" | "list" | "tuple" => {}
            _ => return lists(reader, term).into_iter().for_each(|child| self.mount(child, list, "", &[])),
        }
        term.positional().into_iter().for_each(|argument| self.place(reader, argument, &inner));
    }

    fn pattern(&mut self, reader: &mut Reader<'_, 'a>, call: Call<'a>, list: &UrlList) {
        let (Some(route), Some(view)) = (reader.argument(call.term, 0, "route"), reader.argument(call.term, 1, "view"))
        else {
            return;
        };
        let route = default_text(reader, route);
        let path = if call.name == "path" { route } else { without_regex(&route) };
        let is_include = view.name() == "include" && python::is_call(view);
        if !is_include && view.name() != "urls" && view.parts(CompoundKind::List).is_none() {
            return self.patterns.push((call, list.clone(), path, Some(View::read(reader, view))));
        }
        let mut included = if is_include { view.positional().first().copied().unwrap_or(view) } else { view };
        let mut namespaces = Vec::from_iter(string_argument(reader, view, 1, "namespace"));
        if let Some([first, names @ ..]) = included.parts(CompoundKind::List).as_deref()
            && names.first().is_some_and(|name| name.literal().is_some())
        {
            namespaces.extend(names.iter().filter_map(|&name| reader.string(name)));
            included = *first;
        }
        let module = match reader.string(included) {
            Some(name) => reader.module(&name),
            None => reader.target(included).filter(|symbol| symbol.def == DefId::NONE),
        };
        namespaces.extend(module.and_then(|module| string_attribute(reader, module, "app_name")));
        namespaces.dedup();
        let (child, before) = (module.map_or_else(|| self.inline_list(reader), UrlList::of), self.size());
        if module.is_none() {
            self.place(reader, included, &child);
        }
        match module.is_some() || self.size() > before {
            true => self.mount(child, list, &path, &namespaces),
            false => self.patterns.push((call, list.clone(), path + "/*", None)),
        }
    }

    fn size(&self) -> usize {
        self.mounts.len() + self.patterns.len()
    }
}

/// The list that one assignment gives a variable.
fn assigned(reader: &Reader<'_, '_>, name: Str, ordinal: usize) -> UrlList {
    UrlList::variable(reader.home().path(), &format!("{}#{ordinal}", reader.home().str(name)))
}

/// Which of the bindings of a name may hold at an offset.
fn reaching(reader: &Reader<'_, '_>, name: Str, scope: ScopeId, at: u32) -> Vec<usize> {
    let rows: Vec<(usize, Binding)> = reader.home().bindings_named(name).iter().enumerate().collect();
    let Some(binder) = reader.home().scope_chain(scope).find(|&it| rows.iter().any(|(_, row)| row.scope == it)) else {
        return Vec::new();
    };
    let (mut found, at) = (Vec::new(), if binder == scope { at } else { u32::MAX - 1 });
    for (ordinal, row) in rows.into_iter().rev().filter(|(_, row)| row.scope == binder && row.from <= at) {
        if !row.flags.contains(BindingFlags::NARROWED) {
            found.push(ordinal);
            if at < row.until {
                break;
            }
        }
    }
    found
}

/// The lists that a name may mean, that a router has, or that a function of the project returns.
fn lists<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Vec<UrlList> {
    if matches!(term.name(), "urls" | "get_urls") && rest::is_of_router(reader, term) {
        return term.receiver().map(|router| lists(reader, router)).unwrap_or_default();
    }
    let symbol =
        reader.target(term).filter(|it| it.def != DefId::NONE && python::is_function(*it) == python::is_call(term));
    match term.expr() {
        Expr::Name { name, scope, at } if symbol.is_none_or(|symbol| symbol.file == term.file) => {
            let (found, rows) = (reaching(reader, name, scope, at), term.file.bindings_named(name));
            if found.iter().all(|&ordinal| rows.at(ordinal).flags.contains(BindingFlags::ALIAS)) {
                return Vec::new();
            }
            if found == reaching(reader, name, ScopeId::FILE, u32::MAX - 1) {
                return vec![UrlList::variable(term.file.path(), term.name())];
            }
            found.into_iter().map(|ordinal| assigned(reader, name, ordinal)).collect()
        }
        _ => symbol.map(UrlList::of).into_iter().collect(),
    }
}

/// A route as it is in the default language, and where no condition changes a variable in it.
fn default_text<'a>(reader: &mut Reader<'_, 'a>, route: Term<'a>) -> String {
    if let Some(parts) = route.parts(CompoundKind::Joined) {
        return parts.into_iter().map(|part| default_text(reader, part)).collect();
    }
    let plain = match route.expr() {
        Expr::Call { .. } if reader.is(route, &["django.utils.translation.*"]) => route.positional().first().copied(),
        Expr::Name { name, scope, at } => {
            let row =
                reaching(reader, name, scope, at).pop().map(|ordinal| route.file.bindings_named(name).at(ordinal));
            row.filter(|row| at < row.until).map(|row| route.at(row.value)).filter(|value| value.literal().is_some())
        }
        _ => None,
    };
    reader.template(plain.unwrap_or(route))
}

/// A regular expression as `path` would have it. What is optional is left out.
pub(super) fn without_regex(regex: &str) -> String {
    let regex = regex.replace("\\\\", "\\");
    let (mut path, mut rest) = (String::new(), regex.trim_start_matches('^'));
    while !rest.is_empty() {
        let (atom, after) = rest.split_at(atom_length(rest));
        rest = after.trim_start_matches(['?', '*', '+']);
        if rest.starts_with('{') && rest[1..].starts_with(|c: char| c.is_ascii_digit()) {
            rest = rest.split_once('}').map_or("", |(_, rest)| rest);
        }
        let named = atom.strip_prefix("(?P<").and_then(|group| group.split_once('>'));
        let piece = match named {
            _ if after.starts_with('?') && atom != "/" || atom == "$" || atom == "\\Z" => String::new(),
            Some((name, ".*)" | ".+)")) => format!("<path:{name}>"),
            Some((name, _)) => format!("<{name}>"),
            None if atom == "." && rest.len() < after.len() => "*".into(),
            None if atom.starts_with(['(', '[']) || matches!(atom, "\\d" | "\\w" | "\\S") => Endpoint::UNKNOWN.into(),
            None => atom.trim_start_matches('\\').into(),
        };
        path += &piece;
    }
    path
}

/// That of the character, the escape, the class or the group which a regular expression starts with.
fn atom_length(regex: &str) -> usize {
    let (mut depth, mut is_in_class, mut is_escaped) = (0u32, false, false);
    for (at, c) in regex.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '(' if !is_in_class => depth += 1,
            ')' if !is_in_class => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && !is_in_class && !is_escaped {
            return at + c.len_utf8();
        }
    }
    regex.len()
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (conf, module) = (Urlconf::read(reader), reader.own(DefId::NONE));
    let mut lists = Vec::from_iter(conf.patterns.iter().map(|it| &it.1).chain(conf.viewsets.iter().map(|it| &it.1)));
    for Mount { child, parent, path, namespaces } in conf.mounts.iter().filter(|it| it.child != it.parent) {
        lists.push(parent);
        out.mount(&child.paths(), &parent.paths(), Prefix::new(path), OwnPrefix::Replaced);
        for namespace in namespaces.iter().map(String::as_str).chain(namespaces.is_empty().then_some("")) {
            out.mount(&child.names(), &parent.names(), Prefix::new(namespace), OwnPrefix::Replaced);
        }
    }
    if !lists.is_empty() {
        out.mark(&NAMES.listed());
        out.mark(&NAMES.foreign("admin"));
    }
    // A library's patterns have names too, and a name may be computed.
    let is_foreign = |(call, _, _, view): &(Call<'_>, _, _, Option<View<'_>>)| match view {
        None => call.term.positional().get(1).and_then(|it| it.receiver()).is_none_or(|it| it.name() != "site"),
        Some(_) => keyword(call.term, "name").is_some_and(|name| name.file.string(name.id).is_none()),
    };
    if conf.patterns.iter().any(is_foreign) {
        out.mark(&NAMES.foreign(""));
    }
    lists.retain(|list| list.0.strip_prefix(module.file.path()).is_some_and(|rest| rest.starts_with('#')));
    lists.sort_by_key(|list| &list.0);
    lists.dedup();
    // Each mount takes the place of these.
    for list in lists {
        let app_name = (*list == UrlList::of(module)).then(|| string_attribute(reader, module, "app_name"));
        out.prefix(&list.paths(), Prefix::new(if app_name == Some(None) { MAY_BE_ROOT } else { Endpoint::UNKNOWN }));
        out.prefix(&list.names(), Prefix::new(app_name.flatten().unwrap_or_default()));
    }
    for function in conf.patterns.iter().filter_map(|it| it.3.as_ref()?.function()) {
        out.add(&views::topic(function.file.path()), Announcement::of(function));
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let (conf, mut places) = (Urlconf::read(writer), FxHashMap::default());
    for (call, list, path, view) in conf.patterns {
        let name = string_keyword(writer, call.term, "name");
        let served = view.map_or_else(|| vec![Served::any(None)], |view| view.served(writer));
        let place = places.entry(list.clone()).or_insert_with(|| Place::of(writer, &list));
        served.iter().for_each(|served| place.add(writer, call.site, &path, name.as_deref(), served));
    }
    for (call, list) in conf.viewsets {
        let place = places.entry(list.clone()).or_insert_with(|| Place::of(writer, &list));
        for (path, name, served) in rest::routes(writer, call.term) {
            place.add(writer, call.site, &path, name.as_deref(), &served);
        }
    }
    for call in writer.calls(REVERSERS) {
        if let Some((name, global)) = reversed(writer, call.term) {
            let route = writer.global(&global);
            writer.refer(call.site, Role::Value, &name, route);
        }
    }
}

/// The name that a call of `reverse` or its like gives, and the global name of that route.
pub(in crate::frameworks) fn reversed<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<(String, String)> {
    let owners = ["django.urls.*", "django.shortcuts.*", "rest_framework.reverse.*"];
    let is_reverser = REVERSERS.contains(&call.name()) && reader.is(call, &owners);
    let name = is_reverser.then(|| string_argument(reader, call, 0, "viewname"))?.filter(|name| {
        !name.contains(['/', '?', '#']) && name.contains(char::is_alphabetic) && !name.ends_with("api-root")
    })?;
    Some((name.clone(), NAMES.global(&name)))
}

/// Where the patterns of a list end up.
struct Place {
    prefixes: Vec<String>,
    namespaces: Vec<String>,
}

impl Place {
    fn of(writer: &mut Writer<'_, '_>, list: &UrlList) -> Self {
        let root = if settings::has_root(writer) { Endpoint::UNKNOWN } else { "" };
        let mounted = writer.mounted(&list.paths(), Prefix::default());
        let mut prefixes = Vec::from_iter(mounted.iter().map(|it| normalised(&it.path.replace(MAY_BE_ROOT, root))));
        // A list is often wrapped in a prefix that only some deployments set.
        let is_known = |prefix: &String| !prefix[1..].starts_with(Endpoint::UNKNOWN);
        if prefixes.iter().any(is_known) {
            prefixes.retain(is_known);
        }
        prefixes.sort_unstable();
        prefixes.dedup();
        Self {
            prefixes,
            namespaces: writer.mounted(&list.names(), Prefix::default()).into_iter().map(|it| it.path).collect(),
        }
    }

    fn add(&self, writer: &mut Writer<'_, '_>, site: Site, path: &str, name: Option<&str>, served: &Served<'_>) {
        for prefix in &self.prefixes {
            let (path, handler) =
                (normalised(&format!("{prefix}/{path}")), served.handler.map_or(Handler::Unknown, Handler::from));
            let within =
                writer.endpoint(site, Endpoint { method: &served.method, path: &path }, &served.guards, &handler);
            served.hooks.iter().for_each(|&hook| writer.runs(Site { within, ..site }, hook));
            for (namespace, name) in self.namespaces.iter().filter_map(|namespace| Some((namespace, name?))) {
                let whole =
                    Vec::from_iter(namespace.split('/').filter(|part| !part.is_empty()).chain([name])).join(":");
                publish_route(writer, &NAMES.global(&whole), &served.method, within);
            }
        }
    }
}
