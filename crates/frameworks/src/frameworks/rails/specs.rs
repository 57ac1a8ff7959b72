//! Tests: RSpec's `let` and helpers, FactoryBot's factories, and the requests that a test makes.

use heck::ToUpperCamelCase;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{DefFlags, Expr, ExprId, Kind, LiteralKind, Role, ScopeId};
use rutter_resolve::Symbol;

use super::routes::helper_path;
use super::ruby::{bare_scope, classes, constant, descends, spelled, unbound_calls, word, words};
use crate::announce::{Announcement, Announcements};
use crate::conventions::{describe, nearest, sole, takers};
use crate::inflection::singular;
use crate::reader::{Call, Reader, Term};
use crate::writer::{Definition, Writer};

const MEMOIZERS: &[&str] = &["let", "let!", "subject", "subject!"];
const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "visit"];
const BUILDERS: &[&str] = &[
    "create",
    "build",
    "build_stubbed",
    "create_list",
    "build_list",
    "build_stubbed_list",
    "create_pair",
    "build_pair",
];
const TEST_CASES: &[&str] = &[
    "ActionDispatch::IntegrationTest",
    "ActionDispatch::SystemTestCase",
    "ActionController::TestCase",
    "ActiveSupport::TestCase",
];

/// The words of RSpec, and of what Rails and Capybara add to an example.
const WORDS: &str = "describe context it specify example scenario feature before after around let let! expect allow \
    receive change match include eq be double instance_double raise_error response request page session cookies flash headers \
    controller assigns params helper render_template redirect_to skip pending get post put patch delete head visit find all \
    first select check uncheck choose within fill_in click_on click_link click_button";

/// The outermost example groups of the home file.
fn groups<'a>(reader: &Reader<'_, 'a>) -> Vec<Call<'a>> {
    let mut calls = reader.calls(&["describe", "feature", "shared_examples", "shared_examples_for", "shared_context"]);
    calls.retain(|call| match call.term.receiver() {
        Some(receiver) => spelled(receiver) == "RSpec",
        None => reader.home().path().ends_with("_spec.rb") || call.name.starts_with("shared_"),
    });
    calls
}

/// Whether the home file gives a name by `let`.
pub(super) fn is_memoized(reader: &Reader<'_, '_>, name: &str) -> bool {
    reader
        .calls(MEMOIZERS)
        .into_iter()
        .any(|call| call.term.positional().first().and_then(|it| it.literal()).is_some_and(|it| it.1 == name))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.calls(&["include"]) {
        let Some(Expr::Name { scope, .. }) = call.term.receiver().map(Term::expr) else { continue };
        let is_setting = takers(reader, scope).iter().any(|(_, taker)| spelled(*taker) == "RSpec::configure");
        let Some(module) = call.term.positional().first().filter(|_| is_setting).and_then(|&it| reader.target(it))
        else {
            continue;
        };
        let kind = word(reader, call.term, "type");
        // Which examples have other metadata is not worked out.
        if kind.is_some() || call.term.arguments().len() == 1 {
            for method in reader.members(module) {
                let helper = Announcement { texts: kind.iter().cloned().collect(), ..Announcement::of(method) };
                out.add(&format!("RSpec helper {}", method.name().text), helper);
            }
        }
    }
    for call in reader.calls(&["factory"]) {
        let Some(scope) = bare_scope(call.term) else { continue };
        let around = Vec::from_iter(takers(reader, scope).into_iter().map(|(_, taker)| taker));
        if !around.iter().any(|&taker| spelled(taker) == "FactoryBot::define") {
            continue;
        }
        let line = Vec::from_iter([call.term].into_iter().chain(around).filter(|it| it.name() == "factory"));
        if let (Some(name), Some(class)) = (words(reader, call.term).first(), factory_class(reader, scope, &line)) {
            out.add(&format!("FactoryBot {name}"), Announcement::of(class));
        }
    }
}

/// What the first of `factories` builds. Each inherits from the next.
fn factory_class<'a>(reader: &mut Reader<'_, 'a>, scope: ScopeId, factories: &[Term<'a>]) -> Option<Symbol<'a>> {
    let name = match factories.iter().find_map(|&factory| reader.option(factory, "class")) {
        Some(class) => reader.string(class).unwrap_or_else(|| spelled(class)),
        None => {
            let outermost = *factories.last()?;
            word(reader, outermost, "parent")
                .or_else(|| words(reader, outermost).into_iter().next())?
                .to_upper_camel_case()
        }
    };
    constant(reader, scope, &name)
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let groups = groups(writer);
    let is_test = !groups.is_empty() || classes(writer).into_iter().any(|class| descends(writer, class, TEST_CASES));
    let described = groups.first().and_then(|group| group.term.positional().first().and_then(|&it| writer.target(it)));
    let mut open = Vec::new();
    if !groups.is_empty() {
        memoize(writer);
        super::examples::variables(writer);
        open = examples(writer, groups[0], described);
    } else if is_test {
        open = unbound_calls(writer, |name| VERBS.contains(&name) || BUILDERS.contains(&name));
    }
    open.extend(
        writer
            .calls(BUILDERS)
            .into_iter()
            .filter(|it| it.term.receiver().is_some_and(|it| spelled(it) == "FactoryBot")),
    );
    for call in open {
        if BUILDERS.contains(&call.name) {
            build(writer, call);
        } else if VERBS.contains(&call.name) {
            request(writer, call, described);
        }
    }
    factory_attributes(writer);
    super::examples::fixtures(writer);
}

/// `let(:name) { value }` defines a method for its group and those within it.
fn memoize(writer: &mut Writer<'_, '_>) {
    let blocks = writer.home().scopes().iter().map(|block| (writer.term(block.subject).callee().id, block.result));
    let results = FxHashMap::from_iter(blocks);
    for call in writer.calls(MEMOIZERS) {
        let (Some(&result), Some(group)) = (results.get(&call.term.callee().id), bare_scope(call.term)) else {
            continue;
        };
        let mut names = words(writer, call.term);
        names.extend(call.name.starts_with("subject").then(|| "subject".to_owned()));
        for name in names.iter().filter(|_| call.term.receiver().is_none()) {
            let (signature, flags) = (format!("{}(:{name})", call.name), DefFlags::LOCAL | DefFlags::TEST);
            let definition =
                Definition { signature: &signature, flags, ..Definition::new(Kind::Function, name, call.site.line) };
            writer.method(group, definition, result);
        }
    }
}

/// Says what the bare names in example groups mean, and gives the calls that are not the project's.
fn examples<'a>(writer: &mut Writer<'_, 'a>, group: Call<'a>, described: Option<Symbol<'a>>) -> Vec<Call<'a>> {
    let folder = writer.home().path().rsplit_once("spec/").and_then(|(_, rest)| rest.split_once('/'));
    let usual = if group.name == "feature" { group.name } else { folder.map_or("", |(folder, _)| folder) };
    let kind = word(writer, group.term, "type").unwrap_or_else(|| singular(usual));
    let memoized = FxHashSet::from_iter(writer.calls(MEMOIZERS).into_iter().flat_map(|call| words(writer, call.term)));
    let mut open = Vec::new();
    for call in unbound_calls(writer, |name| !memoized.contains(name) && name != "subject") {
        if call.term.receiver().is_some() {
            continue;
        }
        let mut helpers = nearest(writer, &format!("RSpec helper {}", call.name));
        helpers.retain(|helper| helper.texts.iter().all(|own| *own == kind));
        match (&helpers[..], described) {
            ([Announcement { symbol: Some(method), .. }], _) => {
                let callee = writer.link(method.clone());
                writer.redirect(call, callee);
            }
            ([], Some(class)) if call.name == "described_class" => {
                let class = writer.link(class);
                writer.replace(call.term.id, class);
            }
            ([], _) => {
                if WORDS.split(' ').any(|word| word == call.name) {
                    describe(writer, call.term, "Rails_Library", ExprId::NONE);
                }
                open.push(call);
            }
            _ => {}
        }
    }
    open
}

/// `create(:user)` gives a `User`.
fn build<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>) {
    let name = call.term.positional().first().and_then(|&name| writer.string(name));
    if let Some(class) = name.and_then(|name| sole(writer, &format!("FactoryBot {name}"))) {
        let (name, ty) = (class.name.clone(), writer.link(class));
        describe(writer, call.term, "Rails_Factory", ty);
        writer.refer(call.site, Role::Type, &name, ty);
    }
}

/// In a factory's block, any name sets the attribute of that name.
fn factory_attributes(writer: &mut Writer<'_, '_>) {
    let has_factories = writer.calls(&["define"]).iter().any(|call| spelled(call.term) == "FactoryBot::define");
    for call in unbound_calls(writer, |_| has_factories) {
        let around = takers(writer, bare_scope(call.term).unwrap_or(ScopeId::FILE));
        if BUILDERS.contains(&call.name) {
            build(writer, call);
        } else if around.first().is_some_and(|(_, taker)| matches!(taker.name(), "factory" | "trait" | "transient")) {
            describe(writer, call.term, "Rails_Library", ExprId::NONE);
        }
    }
}

/// Its argument is a path, a route's helper, or in a controller's spec an action.
fn request<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, described: Option<Symbol<'a>>) {
    let Some(&target) = call.term.positional().first() else { return };
    if let Some((LiteralKind::Symbol, action)) = target.literal() {
        let action = described.and_then(|controller| writer.member(controller, action));
        return action.into_iter().for_each(|action| writer.runs(call.site, action));
    }
    let path = helper_path(writer, target.name()).unwrap_or_else(|| writer.template(target));
    let path = path.split('?').next().unwrap_or_default();
    let path = [".json", ".xml", ".rss", ".atom", ".csv", ".js", ".html"]
        .iter()
        .find_map(|format| path.strip_suffix(format))
        .unwrap_or(path);
    if path.starts_with('/') {
        writer.request(call.site, if call.name == "visit" { "get" } else { call.name }, path);
    }
}
