//! pytest: a test or a fixture asks for a fixture by the name of a parameter, and gets what that gives.

use rustc_hash::FxHashSet;
use rutter_model::{Binding, BindingFlags, DefFlags, DefId, ExprId, LanguageId, ParamFlags, ScopeId, Str};
use rutter_resolve::Symbol;

use super::python::{self, Class, flag, keyword, owner_of, scope_of, site_of, string_keyword};
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::writer::Writer;

const FIXTURE: &[&str] = &["pytest.fixture", "pytest.yield_fixture", "pytest_asyncio.fixture"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["pytest", "pytest_asyncio"],
    paths: Some(is_test_module),
    derive,
    ..Framework::new("pytest", LanguageId::Python)
};

fn is_test_module(path: &str) -> bool {
    let name = path.rsplit('/').next().and_then(|name| name.strip_suffix(".py"));
    name.is_some_and(|name| name.starts_with("test_") || name.ends_with("_test") || name == "tests")
}

#[derive(Clone)]
struct Fixture<'a> {
    name: String,
    function: Symbol<'a>,
    is_automatic: bool,
}

/// Those that a module sees, the nearest first.
#[derive(Clone, Default)]
pub(super) struct Fixtures<'a>(Vec<Fixture<'a>>);

impl<'a> Fixtures<'a> {
    pub(super) fn of_home(reader: &mut Reader<'_, 'a>) -> Self {
        let (mut all, home) = (Self::default(), reader.own(DefId::NONE));
        all.add_module(reader, home, &mut Vec::new());
        let path = home.file.path();
        for end in path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]) {
            if let Some(file) = reader.file(&format!("{}conftest.py", &path[..end])).filter(|&file| file != home.file) {
                all.add_module(reader, Symbol { file, def: DefId::NONE }, &mut Vec::new());
            }
        }
        all
    }

    /// What it defines and imports, and then what its plugins do.
    fn add_module(&mut self, reader: &mut Reader<'_, 'a>, module: Symbol<'a>, seen: &mut Vec<Symbol<'a>>) {
        if seen.contains(&module) {
            return;
        }
        seen.push(module);
        let (mut members, mut sources) = (reader.members(module), Vec::new());
        // Asking for its members has recorded the names that it binds, and asking for each records its value.
        let imports = module.file.bindings().iter().filter(|row| row.scope == ScopeId::FILE);
        // Of a test's many imports, only one that has the name of a parameter is worth following.
        let may_be_fixture = |row: &Binding| {
            let is_asked_for = module.file.bindings_named(row.name).iter().any(|it| it.scope != ScopeId::FILE);
            is_asked_for || module.file.str(row.name) == Binding::WILDCARD || !is_test_module(module.file.path())
        };
        for row in imports.filter(|row| row.flags.contains(BindingFlags::ALIAS)).filter(may_be_fixture) {
            match (module.file.str(row.name), reader.member(module, module.file.str(row.name))) {
                (Binding::WILDCARD, _) => sources.extend(reader.symbol(module.file, row.value)),
                (_, imported) => members.extend(imported),
            }
        }
        self.0.extend(members.into_iter().filter_map(|member| fixture(reader, member)));
        if let Some(plugins) = python::attribute(reader, module, "pytest_plugins") {
            sources.extend(reader.strings(plugins).iter().filter_map(|plugin| reader.module(plugin)));
        }
        sources.into_iter().for_each(|source| self.add_module(reader, source, seen));
    }

    /// Those that a function sees, if it is a method.
    fn within_class(&self, reader: &mut Reader<'_, 'a>, class: &Class<'a>) -> Self {
        let members = Vec::from_iter(class.own.iter().flat_map(|&owner| reader.members(owner)));
        let own = members.into_iter().filter_map(|member| fixture(reader, member));
        Self(own.chain(self.0.iter().cloned()).collect())
    }

    /// A fixture that asks for its own name gets the one that it overrides.
    fn find(&self, name: &str, asker: Symbol<'a>) -> Option<usize> {
        let own = self.0.iter().position(|it| it.function == asker && it.name == name).map_or(0, |at| at + 1);
        self.0[own..].iter().position(|it| it.name == name && it.function != asker).map(|at| own + at)
    }

    /// The fixture that fills a parameter of a function of the home file.
    pub(super) fn giving(&self, reader: &mut Reader<'_, 'a>, asker: Symbol<'a>, name: &str) -> Option<Symbol<'a>> {
        let class = owner_of(asker).map(|class| Class::of(reader, class));
        let in_class = class.map(|class| self.within_class(reader, &class));
        let seen = in_class.as_ref().unwrap_or(self);
        seen.find(name, asker).map(|at| seen.0[at].function)
    }
}

fn fixture<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> Option<Fixture<'a>> {
    let all = if function.has(DefFlags::DECORATED) { reader.annotations(function) } else { Vec::new() };
    let decorator = all.into_iter().find(|&it| it.name().ends_with("fixture") && reader.is(it, FIXTURE))?;
    let name = string_keyword(reader, decorator, "name").unwrap_or_else(|| function.name().text.into());
    Some(Fixture { name, function, is_automatic: flag(keyword(decorator, "autouse")) == Some(true) })
}

/// Whether pytest fills its parameters.
pub(super) fn is_test_or_fixture<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> bool {
    is_test(function) || fixture(reader, function).is_some()
}

fn is_test(symbol: Symbol<'_>) -> bool {
    let is_named = symbol.name().text.starts_with("test") && is_test_module(symbol.file.path());
    is_named && python::is_function(symbol) && !symbol.has(DefFlags::LOCAL)
}

fn derive(writer: &mut Writer<'_, '_>) {
    let (fixtures, module) = (Fixtures::of_home(writer), writer.own(DefId::NONE));
    // With none in sight, only a class may have some.
    let asks = |id: DefId| is_test(writer.own(id)) && module.file.scope(module.file.def(id).scope).params.len > 1;
    if fixtures.0.is_empty()
        && writer.decorated(&["fixture", "usefixtures"]).is_empty()
        && !module.file.def_ids().any(asks)
    {
        return;
    }
    let (members, marks) = (writer.members(module), marks_of(writer, module));
    for &member in &members {
        serve(writer, member, &fixtures, &marks);
    }
    for class in Class::all(writer) {
        let (fixtures, mut marks) = (fixtures.within_class(writer, &class), marks.clone());
        marks.extend(class.own.iter().flat_map(|&owner| marks_of(writer, owner)));
        for member in writer.members(class.symbol) {
            serve(writer, member, &fixtures, &marks);
        }
    }
    for call in writer.calls(&["getfixturevalue"]) {
        let (asker, name) = (writer.own(call.site.within), python::string_argument(writer, call.term, 0, "argname"));
        if let Some(function) = name.and_then(|name| fixtures.giving(writer, asker, &name)) {
            writer.runs(call.site, function);
        }
    }
}

/// The decorators of a class, and what it or a module has in `pytestmark`.
fn marks_of<'a>(reader: &mut Reader<'_, 'a>, owner: Symbol<'a>) -> Vec<Term<'a>> {
    let listed = python::attribute(reader, owner, "pytestmark").map(|marks| python::listed(reader, marks));
    [reader.annotations(owner), listed.unwrap_or_default()].concat()
}

fn serve<'a>(writer: &mut Writer<'_, 'a>, function: Symbol<'a>, fixtures: &Fixtures<'a>, outer_marks: &[Term<'a>]) {
    let is_test = is_test(function) && fixture(writer, function).is_none();
    if !is_test_or_fixture(writer, function) {
        return;
    }
    let marks = if is_test { [outer_marks, &writer.annotations(function)].concat() } else { Vec::new() };
    let (used, given) = read_marks(writer, &marks);
    let mut run = Vec::new();
    for (name, is_typed) in requests(writer, function) {
        let text = function.file.str(name);
        let Some(at) = fixtures.find(text, function).filter(|_| !given.iter().any(|it| it == text)) else { continue };
        run.push(at);
        if !is_typed {
            let value = python::product_of(writer, fixtures.0[at].function);
            python::rebind(writer, scope_of(function), name, value);
        }
    }
    if is_test {
        let automatic = fixtures.0.iter().filter(|it| it.is_automatic).map(|it| &it.name);
        run.extend(used.iter().chain(automatic).filter_map(|name| fixtures.find(name, function)));
        run.extend(overrides(writer, fixtures, &run));
    }
    run.sort_unstable();
    run.dedup();
    run.into_iter().for_each(|at| writer.runs(site_of(function), fixtures.0[at].function));
}

/// The names that a function asks for, and whether each has an annotation.
fn requests<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> Vec<(Str, bool)> {
    let required =
        python::parameters(reader, function).into_iter().filter(|it| !it.flags.contains(ParamFlags::OPTIONAL));
    required.map(|param| (param.name, param.value != ExprId::NONE)).collect()
}

/// The fixtures that marks ask for, and the parameters that they fill themselves.
fn read_marks<'a>(reader: &mut Reader<'_, 'a>, marks: &[Term<'a>]) -> (Vec<String>, Vec<String>) {
    let (mut used, mut given) = (Vec::new(), Vec::new());
    for &mark in marks {
        let mark = reader.follow(mark);
        if mark.name() == "usefixtures" {
            used.extend(mark.positional().into_iter().filter_map(|name| reader.string(name)));
        } else if mark.name() == "parametrize" && keyword(mark, "indirect").is_none() {
            let names = reader.argument(mark, 0, "argnames").map(|names| reader.strings(names)).unwrap_or_default();
            given.extend(names.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()));
        }
    }
    (used, given)
}

/// What a test's fixtures ask for in turn, where that is nearer to the test, and so is not what they see themselves.
fn overrides<'a>(reader: &mut Reader<'_, 'a>, fixtures: &Fixtures<'a>, asked: &[usize]) -> Vec<usize> {
    let (mut found, mut pending, mut seen) = (Vec::new(), asked.to_vec(), FxHashSet::default());
    while let Some(at) = pending.pop() {
        let asker = fixtures.0[at].function;
        for (name, _) in if seen.insert(at) { requests(reader, asker) } else { Vec::new() } {
            let Some(next) = fixtures.find(asker.file.str(name), asker) else { continue };
            let giver = fixtures.0[next].function;
            let is_beside = giver.file == asker.file && owner_of(giver) == owner_of(asker);
            found.extend(Some(next).filter(|&next| next < at && !is_beside));
            pending.push(next);
        }
    }
    found
}
