//! Which files hold tests, and which definitions are tests.

use rutter_graph::{FileKind, View};
use rutter_model::roots::top_of;
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Facts, FileId};

use crate::Seed;
use crate::languages::habits;
use crate::paths::join;

/// The files in which a runner finds tests, in the order of their ids.
#[derive(Default)]
pub(crate) struct Suite(Vec<FileId>);

impl Suite {
    pub(crate) fn of(view: &View) -> Self {
        let holds_tests = |&file: &FileId| {
            let habits = habits(view, file);
            view.kind(file) == FileKind::Source
                && (view.is_test(file) || habits.has_inline_tests)
                && (habits.holds_tests)(view, file)
        };
        let mut files: Vec<FileId> = view.files().filter(holds_tests).collect();
        files.sort_unstable();
        Self(files)
    }

    /// A library's tests run none of the code of the roots that depend on it.
    pub(crate) fn keep_users_of(&mut self, view: &View, seeds: &[Seed]) {
        let mut used: Vec<FileId> = seeds.iter().map(|seed| seed.symbol.file).collect();
        used.dedup_by_key(|file| top_of(view.path(*file)));
        self.0.retain(|&test| used.is_empty() || used.iter().any(|&file| view.sees(test, file)));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn contains(&self, file: FileId) -> bool {
        self.0.binary_search(&file).is_ok()
    }

    /// Those in a folder, at any depth, in the order of their paths.
    pub(crate) fn below<'a>(&'a self, view: &'a View, folder: &str) -> impl Iterator<Item = FileId> + use<'a> {
        let top = top_of(folder).len();
        let files = view.files_with_prefix(&join(folder, "")).filter(|&file| self.contains(file));
        files.filter(move |&file| top_of(view.path(file)).len() == top)
    }
}

/// Whether a runner starts a function, if it reads its file. Helpers, fixtures and set-up methods are no tests.
pub(crate) fn is_test_case(view: &View, symbol: DefRef) -> bool {
    symbol.def.get().is_some_and(|_| view.def(symbol).kind().is_callable())
        && rutter_analysis::is_test(view, symbol)
        && (habits(view, symbol.file).is_test)(view, symbol)
}

/// The functions of a file that a runner starts.
pub fn tests_in(view: &View, file: FileId) -> impl Iterator<Item = DefRef> {
    view.facts(file).def_ids().map(move |def| DefRef { file, def }).filter(|&symbol| is_test_case(view, symbol))
}

pub(crate) fn has_tests(view: &View, file: FileId) -> bool {
    tests_in(view, file).next().is_some()
}

/// Whether the walk of its language took it for a test, and it lies in no other function.
pub(crate) fn is_marked(view: &View, symbol: DefRef) -> bool {
    view.def(symbol).flags & (DefFlags::TEST | DefFlags::LOCAL) == DefFlags::TEST
}

/// The last name of each decorator: `fixture` for `@pytest.fixture()`.
pub(crate) fn decorators(view: &View, symbol: DefRef) -> impl Iterator<Item = &str> {
    let facts = view.facts(symbol.file);
    facts.decorators_of(symbol.def).iter().map(move |decorator| last_name(facts, decorator.expr))
}

pub(crate) fn last_name(facts: Facts<'_>, expr: ExprId) -> &str {
    match facts.expr(expr) {
        Expr::Call { callee: inner, .. } | Expr::New { ty: inner, .. } => last_name(facts, inner),
        Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Path { name, .. } => facts.str(name),
        _ => "",
    }
}

/// The names of a definition and of those around it, the outermost first.
pub(crate) fn nesting(view: &View, symbol: DefRef) -> Vec<&str> {
    let facts = view.facts(symbol.file);
    let mut names: Vec<&str> = facts.def_chain(symbol.def).map(|def| facts.str(facts.def(def).name)).collect();
    names.reverse();
    names
}
