//! Languages in which a file declares a package that follows its folder, and imports name that package's members.

use std::collections::{BTreeMap, BTreeSet};

use rutter_model::{BindingFlags, DefRef, FileId, Kind, Name, Role, ScopeKind};
use rutter_resolve::paths::{file_name, folder, without_extension};
use rutter_workspace::Result;

use super::{Move, rebased, within};
use crate::Context;
use crate::patch::Patch;
use crate::words::{self, line_end};

pub(crate) struct Spelling {
    pub(crate) declares: &'static str,
    pub(crate) imports: &'static str,
    pub(crate) separator: &'static str,
    /// Whether a file must have the name of the type in it.
    pub(crate) names_file_after_type: fn(&str) -> bool,
    /// Whether the build says that a folder holds a package, whatever its name.
    pub(crate) is_mapped: fn(&Context<'_>, &str, &str) -> bool,
}

impl Spelling {
    pub(crate) fn mend(&self, moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
        let (cx, view) = (moves.cx, moves.cx.view);
        let mut needed: BTreeMap<FileId, BTreeSet<String>> = BTreeMap::new();
        for &file in files {
            let (text, (own, own_after)) = (&cx.source(file).text, self.packages(moves, file)?);
            if own != own_after {
                if let Some(gap) = view.facts(file).gaps().first() {
                    return Err(cx.refuse(
                        file,
                        gap.start_line,
                        "this could not be parsed, so the file's users are not known",
                    ));
                }
                let declared =
                    self.declaration(text, &own).ok_or_else(|| cx.refuse(file, 1, "it declares no package"))?;
                patch.replace(file, declared, &own_after);
            }
            for site in cx.sites(file) {
                let (Some(target), Some(span)) = (cx.target(site).and_then(|it| top_level(cx, it)), cx.token(site))
                else {
                    continue;
                };
                let name = view.name(target);
                if name != cx.name(site) || target.file == file && own == own_after {
                    continue;
                }
                let (package, package_after) = self.packages(moves, target.file)?;
                let start = words::path_start(text, span.start, self.separator);
                let is_extension = view.def(target).flags.contains(rutter_model::DefFlags::EXTENSION);
                if text[start..span.start].strip_suffix(self.separator) == Some(&package) {
                    if package != package_after {
                        patch.replace(file, start..start + package.len(), &package_after);
                    }
                } else if (start == span.start || is_extension)
                    && view.reference(site).role() != Role::Import
                    && own_after != package_after
                    && !is_imported(cx, file, name)
                    && (own == package || package != package_after && !self.is_emptied(moves, target.file))
                {
                    needed.entry(file).or_default().insert(format!("{package_after}{}{name}", self.separator));
                }
            }
        }
        self.follow_wildcards(moves, files, patch)?;
        needed.into_iter().for_each(|(file, names)| self.add_imports(cx, file, &names, patch));
        Ok(())
    }

    /// The old and the new name of each package that moves whole, and of each type that moves.
    pub(crate) fn dotted_names(&self, moves: &Move<'_>) -> Vec<(String, String)> {
        let mut names = BTreeSet::new();
        for &file in moves.files.keys() {
            let Some((old, new)) = self.packages(moves, file).ok().filter(|it| !it.0.is_empty()) else { continue };
            let [was, is] =
                [moves.cx.view.path(file), moves.new_path(file)].map(|path| file_name(without_extension(path)));
            names.insert(([&*old, was].join(self.separator), [&*new, is].join(self.separator)));
            names.extend(self.is_emptied(moves, file).then_some((old, new)));
        }
        names.into_iter().filter(|(old, new)| old != new).collect()
    }

    /// A file's package before the move and after it. One that does not follow its folder stays.
    fn packages(&self, moves: &Move<'_>, file: FileId) -> Result<(String, String)> {
        let (cx, facts) = (moves.cx, moves.cx.view.facts(file));
        let declared =
            facts.scopes().iter().filter(|it| it.kind() == ScopeKind::Namespace).map(|it| facts.str(it.path));
        let old = declared.max_by_key(|path| path.len()).unwrap_or_default().replace('.', self.separator);
        let (from, to) = (folder(cx.view.path(file)), folder(moves.new_path(file)));
        let follows = |folder: &str| rebased(&old, self.separator, folder, folder).is_some();
        let is_there = format!("/{to}").ends_with(&format!("/{}", old.replace(self.separator, "/")));
        if from == to || is_there || !follows(from) && !(self.is_mapped)(cx, from, &old) {
            return Ok((old.clone(), old));
        }
        let below = || Some(format!("{old}/{}", within(to, from)?).replace('/', self.separator));
        let with_its_folder = || (!follows(from) && moves.map(from) == to).then(|| old.clone());
        match with_its_folder()
            .or_else(|| rebased(&old, self.separator, from, to))
            .or_else(below)
            .filter(|new| new.split(self.separator).all(words::is_name))
        {
            Some(new) => Ok((old, new)),
            None => Err(cx.refuse(
                file,
                1,
                format!("no package has the folder {to}; choose one below the same source root"),
            )),
        }
    }

    /// Whether every file of its folder moves, and to one place.
    fn is_emptied(&self, moves: &Move<'_>, file: FileId) -> bool {
        let own = folder(moves.cx.view.path(file));
        moves.map(own) != own
    }

    fn declaration(&self, text: &str, package: &str) -> Option<std::ops::Range<usize>> {
        words::find(text, package)
            .find(|span| text[words::line_start(text, span.start)..span.start].trim_end().ends_with(self.declares))
    }

    fn follow_wildcards(&self, moves: &Move<'_>, files: &[FileId], patch: &mut Patch) -> Result<()> {
        let emptied = moves.files.keys().filter(|&&file| self.is_emptied(moves, file));
        let emptied: BTreeSet<_> = emptied.map(|&file| self.packages(moves, file)).collect::<Result<_>>()?;
        for ((old, new), &file) in
            emptied.iter().filter(|it| it.0 != it.1).flat_map(|it| files.iter().map(move |file| (it, file)))
        {
            let text = &moves.cx.source(file).text;
            let wildcards = words::find(text, old).filter(|span| text[span.end..].starts_with(".*"));
            wildcards
                .filter(|span| words::line_at(text, span.start).starts_with(self.imports))
                .for_each(|span| patch.replace(file, span, new));
        }
        Ok(())
    }

    /// Each goes before the first import that sorts after it.
    fn add_imports(&self, cx: &Context<'_>, file: FileId, names: &BTreeSet<String>, patch: &mut Patch) {
        let (source, facts) = (cx.source(file), cx.view.facts(file));
        let first_def = facts
            .defs()
            .iter()
            .find(|def| def.kind() != Kind::Module)
            .map_or(source.text.len(), |def| def.start as usize);
        let head = &source.text[..first_def];
        let lines = |keyword| {
            words::find(head, keyword)
                .map(|it| it.start)
                .filter(|&at| words::line_start(head, at) == at)
                .collect::<Vec<_>>()
        };
        let (imports, declaration) = (lines(self.imports), lines(self.declares).first().copied());
        let has_semicolon =
            imports.first().copied().or(declaration).is_none_or(|at| words::line_at(head, at).contains(';'));
        if let (true, Some(at)) = (imports.is_empty(), declaration) {
            patch.insert(file, line_end(head, at), "\n");
        }
        let end = imports.last().copied().or(declaration).map_or(0, |at| line_end(head, at));
        for name in names {
            let line = format!("{} {name}{}\n", self.imports, if has_semicolon { ";" } else { "" });
            patch.insert(
                file,
                imports.iter().copied().find(|&at| words::line_at(head, at) > line.as_str()).unwrap_or(end),
                line,
            );
        }
    }

    pub(crate) fn check_file_names(&self, moves: &Move<'_>) -> Result<()> {
        for (&file, to) in &moves.files {
            let (from, facts) = (moves.cx.view.path(file), moves.cx.view.facts(file));
            let [old, new] = [from, to].map(|path| file_name(without_extension(path)));
            let named_so = facts.defs_named(old).map(|id| facts.def(id)).find(|def| def.kind().is_type());
            if let Some(def) = named_so.filter(|_| old != new && (self.names_file_after_type)(from)) {
                return Err(moves.cx.refuse(
                    file,
                    def.line,
                    format!("the file must be named after {old}; rename that, and the file follows"),
                ));
            }
        }
        Ok(())
    }
}

/// The member of a package that a reference to `target` names.
fn top_level(cx: &Context<'_>, target: DefRef) -> Option<DefRef> {
    let (facts, def) = (cx.view.facts(target.file), target.def.get()?);
    let mut target = DefRef { def, ..target };
    if facts.def(def).kind() == Kind::Constructor {
        target.def = facts.def(def).parent.get()?;
    }
    facts.def(target.def).parent.get().is_none_or(|outer| facts.def(outer).kind() == Kind::Module).then_some(target)
}

fn is_imported(cx: &Context<'_>, file: FileId, name: &str) -> bool {
    cx.view.facts(file).bindings_of(Name::new(name)).iter().any(|row| row.flags.contains(BindingFlags::ALIAS))
}
