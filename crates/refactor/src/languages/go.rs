//! Go: a folder is a package, and an import gives its path.

use rutter_graph::View;
use rutter_model::{FileId, ScopeKind};
use rutter_resolve::paths::{file_name, folder};
use rutter_workspace::Result;

use super::{Dialect, Members, Reach};
use crate::moves::{Move, within};
use crate::patch::Patch;
use crate::words;

pub(super) static GO: Dialect = Dialect {
    keywords: "break case chan const continue default defer else fallthrough for func go goto if import init interface map \
        package range return select struct switch type var",
    members: Members::Declared,
    strings_reach: Reach::Marked(&["ByName("]),
    implements_unasked: true,
    predeclared: "any clear comparable max min",
    import_openers: &["import ", "import("],
    folder_is_package: true,
    may_be_lost: |old, new| old.ends_with("_test.go") != new.ends_with("_test.go"),
    mend_move: join_package,
    check_move: check_internal,
    ..Dialect::UNKNOWN
};

fn package(view: &View, file: FileId) -> Option<&str> {
    let facts = view.facts(file);
    facts.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace).map(|scope| facts.str(scope.path))
}

/// A file that leaves its folder takes the package of its new one.
fn join_package(moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
    let view = moves.cx.view;
    for &file in files {
        let (from, to) = (folder(view.path(file)), folder(moves.new_path(file)));
        let Some(own) = package(view, file).filter(|_| from != to) else { continue };
        let mut there =
            view.files_with_prefix(to).filter(|&it| folder(view.path(it)) == to && view.path(it).ends_with(".go"));
        let settled = there.find_map(|it| package(view, it)).map(|name| name.trim_end_matches("_test").to_owned());
        let fresh =
            || (moves.map(from) != to && own != "main").then(|| file_name(to).replace(|c| !words::is_word(c), ""));
        let Some(name) = settled.or_else(fresh).filter(|name| !name.is_empty()) else { continue };
        let text = &moves.cx.source(file).text;
        let is_clause =
            |span: &std::ops::Range<usize>| text[words::line_start(text, span.start)..span.start].trim() == "package";
        let suffix = if own.ends_with("_test") { "_test" } else { "" };
        words::find(text, own)
            .find(is_clause)
            .into_iter()
            .for_each(|span| patch.replace(file, span, format!("{name}{suffix}")));
    }
    Ok(())
}

/// Only the code beside an `internal` folder may import what is in it.
fn check_internal(moves: &Move<'_>) -> Result<()> {
    let (cx, mut files) = (moves.cx, moves.users());
    files.extend(moves.files.keys());
    for site in files.into_iter().filter(|&file| std::ptr::eq(cx.dialect(file), &GO)).flat_map(|file| cx.sites(file)) {
        let Some(target) = cx.target(site).filter(|it| it.def.get().is_none()) else { continue };
        let path = format!("/{}", moves.new_path(target.file));
        let Some((owner, _)) = path.rsplit_once("/internal/") else { continue };
        if within(moves.new_path(site.file), owner.trim_start_matches('/')).is_none() {
            let why = format!("it could not import {}, which is internal", folder(&path[1..]));
            return Err(cx.refuse(site.file, cx.view.reference(site).line, why));
        }
    }
    Ok(())
}
