//! What the frameworks share that go by convention over configuration: they find classes, views and members by their names.

use rutter_model::{DefId, Expr, ExprId, Listing, Role, ScopeId};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement};
use crate::reader::{Reader, Site, Term};
use crate::writer::Writer;

/// The announcements under a topic that come from the application nearest to the home file, in a repository of several.
pub(crate) fn nearest(writer: &mut Writer<'_, '_>, topic: &str) -> Vec<Announcement> {
    let (mut all, home) = (writer.announced(topic), writer.home().path());
    let shared = |it: &Announcement| {
        let root = it.symbol.as_ref().map_or("", |address| application_root(&address.file));
        home.starts_with(root).then_some(root.len())
    };
    let best = all.iter().map(shared).max().flatten();
    all.retain(|it| shared(it) == best);
    all
}

/// What comes before the first of an application's usual folders.
fn application_root(path: &str) -> &str {
    let mut length = 0;
    for folder in path.split_inclusive('/') {
        if ["app/", "bootstrap/", "config/", "db/", "lib/", "resources/", "routes/", "spec/", "test/"].contains(&folder)
        {
            return &path[..length];
        }
        length += folder.len();
    }
    ""
}

/// What a test sets up says nothing of the application.
pub(crate) fn is_test(path: &str) -> bool {
    path.split('/').any(|part| matches!(part, "test" | "tests" | "__tests__" | "e2e" | "spec" | "testdata"))
        || [".spec.", "-spec.", ".test.", "_test."].iter().any(|mark| path.contains(mark))
}

/// The one definition or file that is announced under a topic.
pub(crate) fn sole(writer: &mut Writer<'_, '_>, topic: &str) -> Option<Address> {
    let mut all = nearest(writer, topic);
    all.dedup_by(|a, b| a.symbol == b.symbol);
    all.pop().filter(|_| all.is_empty())?.symbol
}

/// The definition at an announced address.
pub(crate) fn symbol_at<'a>(writer: &mut Writer<'_, 'a>, address: &Address) -> Option<Symbol<'a>> {
    let file = writer.file(&address.file)?;
    let symbol = Symbol { file, def: file.defs_named(&address.name).nth(address.ordinal as usize)? };
    // Any question about it records that it was read.
    writer.decorators(symbol);
    Some(symbol)
}

/// The scope of a definition's members or parameters.
pub(crate) fn scope_of(symbol: Symbol<'_>) -> ScopeId {
    symbol.row().map_or(ScopeId::NONE, |def| def.scope)
}

/// Where a definition of the home file starts to run.
pub(crate) fn start_of(symbol: Symbol<'_>) -> Site {
    Site { line: symbol.row().map_or(1, |def| def.line), column: 0, within: symbol.def }
}

/// The calls that the closures around a scope of the home file are given to, each with its closure, from the innermost.
pub(crate) fn takers<'a>(reader: &Reader<'_, 'a>, scope: ScopeId) -> Vec<(ScopeId, Term<'a>)> {
    let home = reader.home();
    let closures = home.scope_chain(scope).take_while(|&id| home.scope(id).def == DefId::NONE);
    let taken = closures.map(|id| (id, reader.term(home.scope(id).subject)));
    taken.filter(|(_, call)| matches!(call.expr(), Expr::Call { .. })).collect()
}

/// A value of a stub's type, with a type argument unless that is [`ExprId::NONE`].
pub(crate) fn stub_value(writer: &mut Writer<'_, '_>, stub: &str, argument: ExprId) -> ExprId {
    let ty = writer.stub(stub, argument.get().as_slice());
    writer.instance(ty)
}

/// Makes a call one of the method with its name on a stub, which says what it gives.
pub(crate) fn describe<'a>(writer: &mut Writer<'_, 'a>, call: Term<'a>, stub: &str, argument: ExprId) {
    let owner = stub_value(writer, stub, argument);
    let callee = writer.member_of(owner, call.name());
    writer.replace(call.callee().id, callee);
}

/// Adds a call of the template that is announced under a topic, in each of its formats. False if there is none.
pub(crate) fn render(writer: &mut Writer<'_, '_>, site: Site, topic: &str) -> bool {
    let templates = nearest(writer, topic);
    for template in templates.iter().filter_map(|it| it.symbol.clone()) {
        let name = template.file.rsplit('/').next().unwrap_or_default().to_owned();
        let target = writer.link(template);
        writer.refer(site, Role::Call, &name, target);
    }
    !templates.is_empty()
}

/// Records that code names a template which no file announces.
pub(crate) fn lack_template(writer: &mut Writer<'_, '_>, site: Site, name: &str) {
    writer.access(site, name, &Listing::TEMPLATES.global(name), false);
}
