//! Python: an import gives a module's dotted name, from a source root or from its own package.

use std::ops::Range;

use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Expr, ExprId, FileId, Role};
use rutter_resolve::paths::{file_name, folder, folders, join, without_extension};
use rutter_workspace::{Error, Result};

use super::{Dialect, Members, Reach};
use crate::imports::Statement;
use crate::moves::{Move, within};
use crate::patch::Patch;
use crate::words::{self, is_word};

pub(super) static PYTHON: Dialect = Dialect {
    keywords: "False None True and as assert async await break class continue def del elif else except finally for from \
        global if import in is lambda nonlocal not or pass raise return try while with yield",
    soft_keywords: "case match type",
    members: Members::ByName,
    assignment_declares: true,
    strings_reach: Reach::Everything,
    export_lists: &["__all__"],
    may_be_lost,
    own_place: &["__file__"],
    stub_endings: &[".pyi"],
    empty_body: "pass",
    import_openers: &["import ", "from "],
    is_relative_import: None,
    mend_move,
    check_move,
    dotted_names,
    ..Dialect::UNKNOWN
};

/// The path of a module: its file's without the extension, or its package's folder.
fn module(path: &str) -> &str {
    let stem = without_extension(path);
    if file_name(stem) == "__init__" { folder(stem) } else { stem }
}

fn may_be_lost(old: &str, new: &str) -> bool {
    let is_test = |path| file_name(path).starts_with("test") || file_name(path).ends_with("_test.py");
    words::is_among("__main__.py conftest.py manage.py setup.py sitecustomize.py", file_name(old))
        || is_test(old) && !is_test(new)
}

fn marker(folder: &str) -> String {
    join(folder, "__init__.py").unwrap_or_default()
}

/// The folder above a module's packages.
fn source_root<'p>(view: &View, module: &'p str) -> &'p str {
    folders(module).find(|folder| view.file(&marker(folder)).is_none()).unwrap_or_default()
}

struct Modules<'a> {
    moves: &'a Move<'a>,
    /// The `__init__.py` files that new folders within a package get.
    created: Vec<String>,
}

fn mend_move(moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
    let modules = Modules::of(moves);
    for &file in files {
        let facts = moves.cx.view.facts(file);
        for site in moves.cx.sites(file) {
            let Some(span) = moves.cx.token(site) else { continue };
            match facts.expr(moves.cx.view.reference(site).expr) {
                Expr::Module { .. } => modules.mend_import(site, span, patch)?,
                _ => modules.mend_use(site, span, patch)?,
            }
        }
    }
    patch.created.extend(modules.created.into_iter().map(|path| (path, String::new())));
    Ok(())
}

/// Code can import only from the roots that it is run with, which no file tells.
fn check_move(moves: &Move<'_>) -> Result<()> {
    let (cx, view) = (moves.cx, moves.cx.view);
    for (&file, to) in &moves.files {
        let old = module(view.path(file));
        let is_marker = view.path(file) == marker(old) && moves.map(old) == old;
        if is_marker && view.files_with_prefix(&format!("{old}/")).any(|it| !moves.files.contains_key(&it)) {
            let why = format!("it makes {old} a package, whose other files would stay behind; move the folder");
            return Err(cx.refuse(file, 1, why));
        }
        let root = source_root(view, old);
        let keeps_its_name =
            within(old, root).is_some_and(|name| format!("/{}", module(to)).ends_with(&format!("/{name}")));
        let mut importers =
            view.each_reference(DefRef { file, def: DefId::NONE }).filter(|it| !moves.files.contains_key(&it.file));
        if let Some(site) = importers.next().filter(|_| within(to, root).is_none() && !keeps_its_name) {
            let why = format!("it imports from {root}, which {to} would be outside of");
            return Err(cx.refuse(site.file, view.reference(site).line, why));
        }
    }
    Ok(())
}

fn dotted_names(moves: &Move<'_>) -> Vec<(String, String)> {
    let (modules, view) = (Modules::of(moves), moves.cx.view);
    let names = |(from, to): &(String, String)| {
        let (old, new) = if view.file(from).is_some() { (module(from), module(to)) } else { (&**from, &**to) };
        let root = source_root(view, old);
        Some((within(old, root)?.replace('/', "."), modules.absolute(new, Some(root)).ok()?))
    };
    moves.paths.iter().filter_map(names).collect()
}

impl<'a> Modules<'a> {
    fn of(moves: &'a Move<'a>) -> Self {
        let (view, mut created) = (moves.cx.view, Vec::new());
        for to in moves.paths.iter().map(|(_, to)| to) {
            let is_new =
                |folder: &&str| view.files_with_prefix(&format!("{folder}/")).next().is_none() && !folder.is_empty();
            let new: Vec<&str> = folders(to).take_while(is_new).collect();
            let has_code = moves.files.values().any(|path| path.ends_with(".py"));
            if has_code && new.last().is_some_and(|outermost| view.file(&marker(folder(outermost))).is_some()) {
                created.extend(new.into_iter().map(marker).filter(|path| !moves.will_have(path)));
            }
        }
        Self { moves, created }
    }

    fn is_package(&self, folder: &str) -> bool {
        self.moves.will_have(&marker(folder)) || self.created.contains(&marker(folder))
    }

    /// The dotted name of a module after the move: from `root` if it lies there, or else from above its packages.
    fn absolute(&self, path: &str, root: Option<&str>) -> Result<String> {
        let above = folders(path).find(|folder| !self.is_package(folder)).unwrap_or_default();
        let from_root = root.and_then(|root| within(path, root)).filter(|rest| rest.split('/').next() != Some("src"));
        let name = from_root.or_else(|| within(path, above)).unwrap_or(path);
        let is_name = |part: &str| words::is_name(part) && !words::is_among(PYTHON.keywords, part);
        if name.split('/').all(is_name) {
            Ok(name.replace('/', "."))
        } else {
            Err(Error::failed(format!("{path} could not be imported, since a part of it is no name in Python")))
        }
    }

    /// How `file` names a module after the move, with dots if it did so before and still can.
    fn spell(&self, file: FileId, path: &str, root: Option<&str>) -> Result<String> {
        let packages = folders(self.moves.new_path(file))
            .take_while(|folder| self.is_package(folder) || root.is_none() && self.has_gap(file));
        let nearest = packages.enumerate().find_map(|(up, package)| Some((up, within(path, package)?)));
        let name = self.absolute(path, root)?;
        Ok(nearest.filter(|_| root.is_none()).map_or(name, |(up, rest)| ".".repeat(up + 1) + &rest.replace('/', ".")))
    }

    /// Whether a file lies in a folder with no `__init__.py`, within a package.
    fn has_gap(&self, file: FileId) -> bool {
        let mut above = folders(self.moves.new_path(file)).skip_while(|folder| self.is_package(folder));
        above.any(|folder| self.is_package(folder))
            || !self.is_package(folder(self.moves.new_path(file))) && !self.moves.files.contains_key(&file)
    }

    /// The module that a specifier names, and the root that it does so from unless it has dots.
    fn meaning(&self, site: Site) -> Option<(String, Option<String>)> {
        let (cx, written) = (self.moves.cx, self.moves.cx.name(site));
        let (own, rest) = (cx.view.path(site.file), written.trim_start_matches('.').replace('.', "/"));
        if let Some(up) = (written.len() - rest.len()).checked_sub(1) {
            return Some((join(folders(own).nth(up)?, &rest)?, None));
        }
        let as_folder = || {
            let roots =
                folders(own).flat_map(|folder| [join(folder, &rest), join(folder, &format!("src/{rest}"))]).flatten();
            roots.into_iter().find(|path| {
                cx.view.external_path(site).is_none() && cx.view.files_with_prefix(&format!("{path}/")).next().is_some()
            })
        };
        let path = cx.target(site).map(|it| module(cx.view.path(it.file)).to_owned()).or_else(as_folder)?;
        let root = path.strip_suffix(&rest)?.trim_end_matches('/').to_owned();
        Some((path, Some(root)))
    }

    /// Where the module that a site names is before the move and after it.
    fn paths(&self, site: Site) -> Option<(&str, &str)> {
        let target = self.moves.cx.target(site).filter(|it| it.def.get().is_none())?;
        Some((module(self.moves.cx.view.path(target.file)), module(self.moves.new_path(target.file))))
    }

    /// `import a.b` and `from a.b import c`, where `c` may be a module that leaves its package.
    fn mend_import(&self, site: Site, span: Range<usize>, patch: &mut Patch) -> Result<()> {
        let (cx, file) = (self.moves.cx, site.file);
        let Some((old, root)) = self.meaning(site) else { return Ok(()) };
        let new = self.paths(site).map_or_else(|| self.moves.map(&old), |(_, new)| new.to_owned());
        let (text, statement) = (&cx.source(file).text, Statement::around(cx, file, span.start));
        let names = self.names_imported(file, cx.view.reference(site).expr);
        let leaves = |&name: &Site| self.paths(name).is_some_and(|(was, is)| folder(was) == old && folder(is) != new);
        let leaving: Vec<Site> = names.iter().copied().filter(leaves).collect();

        let mut lines = Vec::new();
        for (at, (_, path)) in leaving.iter().filter_map(|&name| Some((cx.token(name)?, self.paths(name)?))) {
            let alias = statement.as_ref().map_or("", |it| &text[at.end..it.item(at.start).end]);
            let is_repeated = alias.split_whitespace().last() == Some(&text[at]);
            let alias = if is_repeated { format!(" as {}", file_name(path)) } else { alias.to_owned() };
            let name = self.spell(file, path, root.as_deref())?;
            let package = name.strip_suffix(file_name(path)).unwrap_or_default();
            let package = if package.contains(is_word) { package.trim_end_matches('.') } else { package };
            let from = if package.is_empty() { String::new() } else { format!("from {package} ") };
            lines.push(format!("{from}import {}{alias}", file_name(path)));
        }
        if let (Some(statement), false) = (&statement, lines.is_empty()) {
            let separator = format!("\n{}", words::indent_at(text, span.start));
            if leaving.len() == names.len() {
                patch.replace(file, statement.span.clone(), lines.join(&separator));
                return Ok(());
            }
            let offsets: Vec<usize> = leaving.iter().filter_map(|&name| Some(cx.token(name)?.start)).collect();
            statement.remove(cx, &offsets, patch);
            patch.insert(file, statement.span.start, lines.join(&separator) + &separator);
        }
        let is_as_it_was =
            old == new && (root.is_some() || folder(cx.view.path(file)) == folder(self.moves.new_path(file)));
        if !is_as_it_was {
            let name = self.spell(file, &new, root.as_deref())?;
            if name != text[span.clone()] {
                if cx.target(site).is_some() {
                    patch.respell(file, span, name)
                } else {
                    patch.replace(file, span, name)
                }
            }
        }
        Ok(())
    }

    fn names_imported(&self, file: FileId, from: ExprId) -> Vec<Site> {
        let (view, facts) = (self.moves.cx.view, self.moves.cx.view.facts(file));
        let is_from =
            |&site: &Site| matches!(facts.expr(view.reference(site).expr), Expr::Member { base, .. } if base == from);
        self.moves.cx.sites(file).filter(is_from).collect()
    }

    /// A name that stands for a module: the last of `a.b.c` after `import a.b.c`, or `c` after `from a.b import c`.
    fn mend_use(&self, site: Site, span: Range<usize>, patch: &mut Patch) -> Result<()> {
        let (cx, file) = (self.moves.cx, site.file);
        let Some((old, new)) = self.paths(site).filter(|(old, new)| old != new && file_name(old) == cx.name(site))
        else {
            return Ok(());
        };
        let text = &cx.source(file).text;
        let chain = words::path_start(text, span.start, ".")..span.end;
        let (written, facts) = (&text[chain.clone()], cx.view.facts(file));
        let first = rutter_model::Name::new(written.split('.').next().unwrap_or_default());
        let is_plain_import = |row: rutter_model::Binding| matches!(facts.expr(row.value), Expr::Module { specifier, .. } if facts.str(specifier) == first.text);
        let is_import = cx.view.reference(site).role() == Role::Import;
        let root = old
            .strip_suffix(&written.replace('.', "/"))
            .filter(|_| !is_import && facts.bindings_of(first).iter().any(is_plain_import));
        if let Some(root) = root {
            let name = self.absolute(new, Some(root.trim_end_matches('/')))?;
            if name != written {
                patch.replace(file, chain, name);
            }
        } else if file_name(old) != file_name(new) {
            self.absolute(new, None)?;
            let repeated = format!(" as {}", cx.name(site));
            if is_import && text[span.end..].strip_prefix(&repeated).is_some_and(|rest| !rest.starts_with(is_word)) {
                patch.respell(file, span.end + " as ".len()..span.end + repeated.len(), file_name(new));
            }
            patch.respell(file, span, file_name(new));
        }
        Ok(())
    }
}
