//! Imports that give a path: each keeps its style, be that relative or through an alias, with an extension or without.

use std::ops::Range;

use rutter_graph::Site;
use rutter_model::{Expr, FileId};
use rutter_resolve::paths::{file_name, folder, join, without_extension};

use super::{Move, OutOfReach, rebased, relative};
use crate::Context;
use crate::patch::Patch;
use crate::words::line_at;

/// Given a specifier and its line, whether it is read from the importer's folder.
pub(crate) type IsRelative = fn(&str, &str) -> bool;

pub(crate) fn starts_with_dot(specifier: &str, _line: &str) -> bool {
    specifier.starts_with('.')
}

pub(super) fn mend(
    moves: &Move<'_>,
    file: FileId,
    is_relative: IsRelative,
    out_of_reach: &OutOfReach,
    patch: &mut Patch,
) {
    let (cx, facts) = (moves.cx, moves.cx.view.facts(file));
    let (old_folder, new_folder) = (folder(cx.view.path(file)), folder(moves.new_path(file)));
    for site in cx.sites(file).filter(|&site| matches!(facts.expr(cx.view.reference(site).expr), Expr::Module { .. })) {
        let written = cx.name(site).split('?').next().unwrap_or_default();
        let Some((span, unspelled)) = spelled(cx, site, written) else { continue };
        let (written, slash) = written.strip_suffix('/').map_or((written, ""), |path| (path, "/"));

        let target = cx.target(site).map(|it| it.file);
        let beside =
            join(old_folder, written).filter(|_| is_relative(written, line_at(&cx.source(file).text, span.start)));
        let proven = target.and_then(|target| named(moves, target, beside.as_deref().unwrap_or(written)));
        let beside =
            beside.filter(|beside| written.starts_with('.') || proven.as_ref().is_some_and(|it| it.0 == *beside));
        let Some((old, new)) = proven.or_else(|| Some((beside.clone()?, moves.map(beside.as_deref()?)))) else {
            continue;
        };

        let is_folder = target.is_none_or(|it| folder(moves.new_path(it)) == new);
        let is_lost = out_of_reach.contains(&(file, cx.view.reference(site).line));
        let through_alias = match &beside {
            None if !is_lost && old == new => continue,
            None if !is_lost => rebased(written, "/", &old, &new),
            Some(_) if join(new_folder, written).as_ref() == Some(&new) && (is_folder || slash.is_empty()) => continue,
            _ => None,
        };
        let respelled = through_alias.unwrap_or_else(|| {
            let path = relative(new_folder, &new);
            let is_bare = beside.is_some()
                && !written.starts_with("./")
                && is_relative(&path, line_at(&cx.source(file).text, span.start));
            if is_bare || path == "." || path == ".." || path.starts_with("../") { path } else { format!("./{path}") }
        });
        let respelled = match respelled.strip_prefix(unspelled).filter(|it| unspelled != "." || it.starts_with('/')) {
            None if unspelled == "." => format!("/{respelled}"),
            rest => rest.unwrap_or(&respelled).to_owned(),
        } + if is_folder { slash } else { "" };
        if target.is_some() { patch.respell(file, span, respelled) } else { patch.replace(file, span, respelled) }
    }
}

/// Where a specifier stands, and the start of it that its walk added, as for `require_relative "a"` or `__DIR__ . "/a"`.
fn spelled(cx: &Context<'_>, site: Site, specifier: &str) -> Option<(Range<usize>, &'static str)> {
    let (source, reference) = (cx.source(site.file), cx.view.reference(site));
    let start = source.lines.offset(reference.line, reference.column);
    let rest = source.text.get(start..)?.lines().next()?;
    ["", ".", "./"].into_iter().find_map(|added| {
        let own = specifier.strip_prefix(added)?;
        let at = start + rest.find(own).filter(|&at| at == 0 || rest[..at].ends_with(['"', '\'', '`', '<']))?;
        Some((at..at + own.len(), added))
    })
}

/// The path that `written` gives for `target`, which may lack an extension or end at a folder; and the same after the move.
fn named(moves: &Move<'_>, target: FileId, written: &str) -> Option<(String, String)> {
    let (old, new, last) = (moves.cx.view.path(target), moves.new_path(target), file_name(written));
    let dialect = moves.cx.dialect(target);
    let stem = |path: &str| {
        let stub = dialect.stub_endings.iter().find_map(|ending| path.strip_suffix(ending));
        stub.unwrap_or_else(|| without_extension(path)).to_owned()
    };
    let is_index = |path: &str| dialect.index_stem == Some(file_name(&stem(path)));
    Some(if dialect.folder_is_package {
        (folder(old).into(), moves.map(folder(old)))
    } else if last == file_name(old) {
        (old.into(), new.into())
    } else if last == file_name(&stem(old)) {
        (stem(old), if is_index(new) && !is_index(old) { folder(new).into() } else { stem(new) })
    } else if let Some(ending) = last.strip_prefix(file_name(&stem(old))).filter(|it| it.starts_with('.')) {
        (stem(old) + ending, stem(new) + ending)
    } else if is_index(old) && last == file_name(folder(old)) {
        (folder(old).into(), if is_index(new) { folder(new).into() } else { stem(new) })
    } else {
        return None;
    })
}
