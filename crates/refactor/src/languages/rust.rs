//! Rust: a file is a module because a `mod` line in its parent says so.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, FileId, Kind, Span};
use rutter_resolve::paths::{file_name, folder, folders, join, without_extension};
use rutter_workspace::{Error, Result};

use super::{Dialect, Members, Reach, Word};
use crate::imports::{Statement, whole_lines, with_attributes};
use crate::moves::{Move, within};
use crate::patch::Patch;
use crate::words::{self, is_word, line_at, line_end, line_start};

pub(super) static RUST: Dialect = Dialect {
    keywords: "Self abstract as async await become box break const continue crate do dyn else enum extern false final fn \
        for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
        true try type typeof unsafe unsized use virtual where while yield",
    members: Members::Declared,
    separate_functions: true,
    has_shorthand: true,
    // An attribute may name a function: `#[serde(default = "port")]`.
    strings_reach: Reach::Marked(&["#["]),
    fills_by_position: false,
    import_openers: &["use "],
    reexport_openers: &["pub use ", "pub(crate) use ", "pub(super) use "],
    imports_bring_methods: true,
    is_relative_import: None,
    means,
    has_unnamed_types: false,
    may_be_lost,
    mend_move,
    companion,
    ..Dialect::UNKNOWN
};

const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

/// The attributes whose arguments name nothing in the code.
const PLAIN_ATTRIBUTES: &str = "allow cfg deny deprecated expect feature forbid inline link repr warn";

/// Lifetimes, labels, a macro's variables, attributes and macros each have names of their own.
fn means(word: &Word<'_>) -> Option<bool> {
    let (view, group, before) = (word.view, word.group, words::start_of_line(word.text, word.span.start));
    let is_macro = |it: &DefRef| view.def(*it).kind() == Kind::Macro;
    let attribute =
        ["#[", "#!["].iter().find_map(|mark| before.trim_start().strip_prefix(mark)).filter(|it| !it.contains(']'));
    let is_plain = |start: &str| match start.split_once('(') {
        Some((name, _)) => words::is_among(PLAIN_ATTRIBUTES, name),
        // A procedural macro is a function of its crate's root.
        None => start.is_empty() && view.def(group[0]).kind() != Kind::Function,
    };
    let is_invoked = word.after().strip_prefix('!').is_some_and(|it| it.trim_start().starts_with(['(', '[', '{']));
    if before.ends_with(['\'', '$']) || attribute.is_some_and(is_plain) {
        Some(false)
    } else if is_invoked && group.iter().any(is_macro) {
        let is_only = view.definitions(word.name()).iter().filter(|it| is_macro(it)).all(|it| group.contains(it));
        (is_only && !before.ends_with("::")).then_some(true)
    } else {
        (is_invoked && view.def(group[0]).kind() != Kind::Function).then_some(false)
    }
}

/// The folder that holds a file's submodules.
fn module(path: &str) -> &str {
    if file_name(path) == "mod.rs" || ROOTS.contains(&file_name(path)) { folder(path) } else { without_extension(path) }
}

/// Cargo takes each file of these folders for a crate.
fn may_be_lost(old: &str, new: &str) -> bool {
    let is_target =
        |path| words::is_among("benches bin examples tests", file_name(folder(path))) && file_name(path) != "mod.rs";
    ROOTS.contains(&file_name(old)) || file_name(old) == "build.rs" || is_target(old) && !is_target(new)
}

/// `a.rs` and the folder `a` are one module.
fn companion(view: &View, from: &str, to: &str) -> Option<(String, String)> {
    match (from.strip_suffix(".rs"), to.ends_with(".rs")) {
        (Some(stem), true) => {
            let has_folder = view.files_with_prefix(&format!("{stem}/")).next().is_some();
            (has_folder && stem != module(to)).then(|| (stem.into(), module(to).into()))
        }
        _ => view.file(&format!("{from}.rs")).map(|_| (format!("{from}.rs"), format!("{to}.rs"))),
    }
}

fn mend_move(moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
    let cx = moves.cx;
    for &file in files.iter().filter(|file| moves.files.contains_key(file)) {
        let (old, new) = (module(cx.view.path(file)), module(moves.new_path(file)));
        let sites = cx.view.references(DefRef { file, def: DefId::NONE }).into_iter();
        let sites: Vec<(Site, Range<usize>)> = sites
            .filter(|&site| cx.name(site) == file_name(old))
            .filter_map(|site| Some((site, cx.token(site)?)))
            .collect();
        let declares =
            |(site, span): &&(Site, Range<usize>)| cx.source(site.file).text[..span.start].trim_end().ends_with("mod");
        let Some((parent, declared)) = sites.iter().find(declares).map(|(site, span)| (site.file, span.clone())) else {
            continue;
        };
        let name = file_name(new);
        check_name(name)?;
        let parent_after = moves.new_path(parent);
        // A test, an example or a binary has its modules beside it.
        let is_beside = folder(old) == folder(cx.view.path(parent)) && folder(new) == folder(parent_after);
        if folder(new) == module(parent_after) || is_beside || moves.map(folder(old)) == folder(new) {
            if name != file_name(old) {
                sites.iter().for_each(|(site, span)| patch.respell(site.file, span.clone(), name));
            }
        } else {
            let adoption = Adoption::of(moves, file, parent)?;
            adoption.move_declaration(declared.clone(), &sites, patch)?;
            adoption.mend_paths(&sites, &declared, patch);
            adoption.mend_supers(patch);
        }
    }
    Ok(())
}

fn check_name(module: &str) -> Result<()> {
    match words::is_name(module) && !words::is_among(RUST.keywords, module) {
        true => Ok(()),
        false => Err(Error::failed(format!("{module} is no name for a module"))),
    }
}

/// A `use` with braces, the offsets of the items that leave it, and the paths that take their place.
type Nested = (Statement, Vec<usize>, BTreeSet<String>);

/// A module that gets another parent.
struct Adoption<'a> {
    moves: &'a Move<'a>,
    old: &'a str,
    new: &'a str,
    parent: FileId,
    /// The file of the nearest module above the new place.
    new_parent: FileId,
    /// The modules between the two, which must be made. The innermost comes first.
    missing: Vec<&'a str>,
    /// The folder of the crate's root.
    root: &'a str,
}

fn file_of(view: &View, module: &str) -> Option<FileId> {
    let inside = ["mod.rs", ROOTS[0], ROOTS[1]].into_iter().filter_map(|name| join(module, name));
    inside.chain([format!("{module}.rs")]).find_map(|path| view.file(&path))
}

impl<'a> Adoption<'a> {
    fn of(moves: &'a Move<'a>, file: FileId, parent: FileId) -> Result<Self> {
        let view = moves.cx.view;
        let (old, new) = (module(view.path(file)), module(moves.new_path(file)));
        let has_root =
            |folder: &&str| ROOTS.iter().filter_map(|name| join(folder, name)).any(|path| view.file(&path).is_some());
        let root = folders(old).find(has_root).filter(|&root| Some(root) == folders(new).find(has_root));
        let root = root.ok_or_else(|| Error::failed(format!("{new} is not in the crate that {old} is in")))?;
        let missing: Vec<&str> = folders(new).take_while(|above| file_of(view, above).is_none()).collect();
        missing.iter().try_for_each(|module| check_name(file_name(module)))?;
        let new_parent = folders(new).find_map(|above| file_of(view, above)).unwrap_or(parent);
        Ok(Self { moves, old, new, parent, new_parent, missing, root })
    }

    fn path(&self, krate: &str, module: &str) -> String {
        let parts = within(module, self.root).unwrap_or_default().split('/').filter(|part| !part.is_empty());
        [krate].into_iter().chain(parts).collect::<Vec<_>>().join("::")
    }

    fn move_declaration(&self, name: Range<usize>, sites: &[(Site, Range<usize>)], patch: &mut Patch) -> Result<()> {
        let (cx, text) = (self.moves.cx, &self.moves.cx.source(self.parent).text);
        let line = line_start(text, name.start)..line_end(text, name.start);
        if line_at(text, name.start).starts_with(char::is_whitespace) {
            return Err(cx.refuse(
                self.parent,
                cx.source(self.parent).lines.position(name.start).0,
                "this `mod` line is within a block",
            ));
        }
        let mut start = with_attributes(text, line.clone()).start;
        while start > 0 && line_at(text, start - 1).starts_with("///") {
            start = with_attributes(text, line_start(text, start - 1)..line.end).start;
        }
        let is_bare = |(site, span): &&(Site, Range<usize>)| {
            site.file == self.parent && *span != name && !text[..span.start].ends_with("::")
        };
        let is_named_bare =
            sites.iter().filter(is_bare).any(|(_, span)| Statement::around(cx, self.parent, span.start).is_none());
        let head = &text[start..line.start];
        if is_named_bare {
            let conditions: String = head.split_inclusive('\n').filter(|line| line.starts_with("#[cfg(")).collect();
            patch.replace(self.parent, start..line.end, format!("{conditions}use {};\n", self.path("crate", self.new)));
        } else {
            patch.replace(self.parent, whole_lines(text, start..line.end), "");
        }

        let is_outside = |(site, _): &(Site, Range<usize>)| {
            within(self.moves.new_path(site.file), folder(self.new)).is_none()
                && (site.file != self.new_parent || !self.missing.is_empty())
        };
        let visibility = match &text[line.start..name.start] {
            public if public.starts_with("pub mod") => "pub ",
            _ if folder(self.new) != self.root && sites.iter().any(is_outside) => "pub(crate) ",
            _ => "",
        };
        let mut declaration = format!("{head}{visibility}mod {};\n", file_name(self.new));
        let has_mod_files = !cx.view.files_named("mod.rs").is_empty();
        for module in &self.missing {
            let outer = format!("{visibility}mod {};\n", file_name(module));
            let path = format!("{module}{}", if has_mod_files { "/mod.rs" } else { ".rs" });
            patch.created.push((path, std::mem::replace(&mut declaration, outer)));
        }
        let there = &cx.source(self.new_parent).text;
        let is_declaration = |span: &Range<usize>| {
            let line = line_at(there, span.start);
            (line.starts_with("mod ") || line.starts_with("pub"))
                && line.trim_end().ends_with(';')
                && !line.contains(" use ")
        };
        match words::find(there, "mod").filter(is_declaration).last() {
            Some(last) if there[last.end..].contains('\n') => {
                patch.insert(self.new_parent, line_end(there, last.start), declaration)
            }
            _ => patch.insert(
                self.new_parent,
                there.len(),
                if there.is_empty() { declaration } else { format!("\n{declaration}") },
            ),
        }
        self.check_reach(sites)
    }

    /// Each module above the new place must be one that the users may name.
    fn check_reach(&self, sites: &[(Site, Range<usize>)]) -> Result<()> {
        let cx = self.moves.cx;
        for above in folders(self.new).skip(self.missing.len()).take_while(|&it| it != self.root) {
            self.check_seen(above, sites.iter().map(|(site, _)| *site))?;
        }
        // And the module must still see those that it names.
        for site in self.moves.files.keys().flat_map(|&file| cx.sites(file)) {
            let named = cx.target(site).filter(|it| it.def.get().is_none() && !self.moves.files.contains_key(&it.file));
            let named = named
                .map(|it| module(cx.view.path(it.file)))
                .filter(|&it| it != self.root && within(it, self.root).is_some());
            named.map(|named| self.check_seen(named, [site].into_iter())).transpose()?;
        }
        Ok(())
    }

    fn check_seen(&self, named: &str, mut sites: impl Iterator<Item = Site>) -> Result<()> {
        let (cx, view) = (self.moves.cx, self.moves.cx.view);
        let declarations =
            file_of(view, named).into_iter().flat_map(|file| view.references(DefRef { file, def: DefId::NONE }));
        let line = |site: Site| Some(line_at(&cx.source(site.file).text, cx.token(site)?.start).trim().to_owned());
        let declared = declarations.filter_map(line).find(|line| line.contains(&format!("mod {};", file_name(named))));
        let seen_in = match declared.as_deref().unwrap_or_default() {
            line if line.starts_with("pub mod") => return Ok(()),
            line if line.starts_with("pub(crate)") => self.root,
            _ => folder(named),
        };
        let Some(site) = sites.find(|site| within(module(self.moves.new_path(site.file)), seen_in).is_none()) else {
            return Ok(());
        };
        let why = format!("{} is private, so this could not name the module there", self.path("crate", named));
        Err(cx.refuse(site.file, view.reference(site).line, why))
    }

    fn mend_paths(&self, sites: &[(Site, Range<usize>)], declared: &Range<usize>, patch: &mut Patch) {
        let cx = self.moves.cx;
        let mut nested: BTreeMap<(FileId, usize), Nested> = BTreeMap::new();
        for (site, span) in sites.iter().filter(|(site, span)| site.file != self.parent || span != declared) {
            let (file, text) = (site.file, &cx.source(site.file).text);
            let (start, statement) =
                (words::path_start(text, span.start, "::"), Statement::around(cx, file, span.start));
            let first = statement
                .as_ref()
                .and_then(|it| Some(it.span.start + text[it.span.clone()].find("use ")? + "use ".len()));
            let first = &text[words::widened(text, &(first.unwrap_or(start)..first.unwrap_or(start)), is_word)];
            let is_other_root =
                ROOTS.contains(&file_name(cx.view.path(file))) && file_of(cx.view, self.root) != Some(file);
            let is_own_crate = within(cx.view.path(file), self.root).is_some() && !is_other_root;
            let path = self.path(if is_own_crate && first != "$crate" { "crate" } else { first }, self.new);
            match statement {
                Some(statement) if statement.is_in_brackets(span.start) => {
                    let rest = &text[span.end..statement.item(span.start).end];
                    let entry =
                        nested.entry((file, statement.span.start)).or_insert((statement, Vec::new(), BTreeSet::new()));
                    entry.1.push(span.start);
                    entry.2.insert(format!("{path}{rest}"));
                }
                None if start == span.start => patch.respell(file, span.clone(), file_name(self.new)),
                _ => patch.replace(file, start..span.end, path),
            }
        }
        for ((file, start), (statement, offsets, paths)) in nested {
            let text = &cx.source(file).text;
            let opener = &text
                [with_attributes(text, statement.span.clone()).start..start + text[start..].find("use ").unwrap_or(0)];
            let separator = format!("\n{}", words::indent_at(text, start));
            let lines: Vec<String> = paths.iter().map(|path| format!("{opener}use {path};")).collect();
            if statement.remove(cx, &offsets, &mut Patch::default()) {
                patch.replace(file, with_attributes(text, statement.span), lines.join(&separator));
            } else {
                statement.remove(cx, &offsets, patch);
                patch.insert(file, statement.span.end, separator.clone() + &lines.join(&separator));
            }
        }
    }

    /// A `super` that leads out of the module gets the path that it had.
    fn mend_supers(&self, patch: &mut Patch) {
        let cx = self.moves.cx;
        for &file in self.moves.files.keys() {
            let (path, text) = (module(cx.view.path(file)), &cx.source(file).text);
            let (Some(below), Some(reading)) = (within(path, self.old), cx.reading(file)) else { continue };
            let is_text = |at: usize| {
                reading.details.comments.iter().chain(&reading.details.strings).any(|it| it.contains(at as u32))
            };
            for word in words::find(text, "super").filter(|it| !text[..it.start].ends_with("::") && !is_text(it.start))
            {
                let is_around = |def: &rutter_model::Def| {
                    def.kind() == Kind::Module && Span::new(def.start, def.end).contains(word.start as u32)
                };
                let depth = reading.facts().defs().iter().filter(is_around).count()
                    + below.split('/').filter(|it| !it.is_empty()).count();
                let end = text.len() - text[word.end..].trim_start_matches("::super").len();
                let Some(up) = ((end - word.end) / "::super".len()).checked_sub(depth) else { continue };
                let is_visibility = text[..word.start].ends_with("pub(");
                let outer = if is_visibility { self.root } else { folders(self.old).nth(up).unwrap_or(self.root) };
                patch.replace(file, word.start..end, self.path("crate", outer));
            }
        }
    }
}
