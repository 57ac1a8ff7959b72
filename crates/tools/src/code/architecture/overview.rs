//! view=overview: a newcomer's first page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rutter_architecture::{FileGraph, Modules, entry_points, module_cycles, packages};
use rutter_graph::FileKind;
use rutter_knowledge::{Kind, Reach, Standing};
use rutter_locate::Symbol;
use rutter_model::FileId;
use rutter_workspace::Result;
use rutter_workspace::text::{counted, shorten, so_far, some};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Output, Selection, infrastructure, render_lines, services};
use crate::knowledge::{Citation, Knowledge};

const MOST_MODULES: usize = 20;
const MOST_HOTSPOTS: usize = 6;
const MOST_LISTED: usize = 8;

#[derive(Serialize, JsonSchema)]
pub(super) struct LanguageRow {
    name: String,
    files: usize,
    lines: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PackageRow {
    name: String,
    ecosystem: &'static str,
    file: String,
    /// What it installs, each as `name = target`.
    commands: Vec<String>,
}

impl Selection<'_> {
    pub(super) fn overview(&self) -> Result<Output> {
        let (view, graph, modules) = (self.view, self.graph()?, self.modules()?);
        let languages = self.languages(&graph);
        let is_wanted = |path: &str| self.filter.matches(path);
        let is_test =
            |&file: &_| view.kind(file) == FileKind::Source && view.is_test(file) && is_wanted(view.path(file));
        let summary = format!(
            "{} of {} lines{}, and {}.",
            counted(graph.files.len(), "source file"),
            languages.iter().map(|language| language.lines).sum::<u64>(),
            so_far(self.view),
            counted(view.files().filter(is_test).count(), "test file"),
        );
        let packages = packages(view, &is_wanted, &self.reader()).into_iter().map(|package| PackageRow {
            commands: package.commands.iter().map(|(name, target)| format!("{name} = {target}")).collect(),
            name: package.name,
            ecosystem: package.ecosystem,
            file: view.path(package.manifest).into(),
        });
        let mut output = Output {
            languages,
            packages: packages.collect(),
            entry_points: entry_points(view, &graph).into_iter().map(|entry| Symbol::of(view, entry)).collect(),
            hotspots: self.ranked_hotspots()?.iter().take(MOST_HOTSPOTS).map(|it| self.hotspot(it, &[])).collect(),
            decisions: self.decisions(),
            ..self.with_modules(&modules, summary)
        };
        // Everything else is short, and the list of modules takes what it leaves.
        let (before, after) = (output.opening(&modules, self.entry_counts()?), output.closing(&modules));
        let mut budget = self.call.budget();
        let fixed = [std::slice::from_ref(&output.summary), &before, &after].concat();
        budget.spend(|text| render_lines(text, &fixed));
        let mut listed = self.main_modules(&modules, &output);
        let mut fits = true;
        listed.retain(|line| {
            fits = fits && budget.try_spend(|text| render_lines(text, std::slice::from_ref(line)));
            fits
        });
        output.lines = [before, listed, after].concat();
        Ok(output)
    }

    fn languages(&self, graph: &FileGraph) -> Vec<LanguageRow> {
        let mut sizes: BTreeMap<&str, (usize, u64)> = BTreeMap::new();
        for info in graph.files.iter().map(|&file| self.view.info(file)) {
            let (files, lines) = sizes.entry(info.label).or_default();
            (*files, *lines) = (*files + 1, *lines + u64::from(info.lines));
        }
        let rows = sizes.into_iter().map(|(name, (files, lines))| LanguageRow { name: name.into(), files, lines });
        let mut rows: Vec<LanguageRow> = rows.collect();
        rows.sort_by_key(|row| Reverse(row.lines));
        rows
    }

    /// How many routes each framework has, and how many resources each kind.
    fn entry_counts(&self) -> Result<[Option<String>; 2]> {
        let (services, deployed) = (services(self.call, self.view)?, infrastructure(self.call, self.view)?);
        let tally = |items: Vec<(FileId, &str)>| {
            let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
            let wanted = items.into_iter().filter(|&(file, _)| self.filter.matches(self.view.path(file)));
            wanted.for_each(|(_, name)| *counts.entry(name).or_default() += 1);
            some(counts.into_iter().map(|(name, count)| format!("{name} {count}")), MOST_LISTED)
        };
        Ok([
            section("Routes", tally(services.routes.iter().map(|it| (it.file, it.framework.as_str())).collect())),
            section("Infrastructure", tally(deployed.resources.iter().map(|it| (it.file, &*it.kind)).collect())),
        ])
    }

    /// Those in force, the newest first.
    fn decisions(&self) -> Vec<Citation> {
        let Some(knowledge) = Knowledge::if_on(self.call, self.view) else { return Vec::new() };
        let library = knowledge.library(Reach::Governing);
        let is_binding = |&doc: &_| library[doc].kind == Kind::Decision && library.standing(doc) == Standing::InForce;
        let mut docs: Vec<_> = library.docs().filter(is_binding).collect();
        docs.sort_by_key(|&doc| Reverse((library[doc].date.clone(), doc)));
        docs.into_iter().map(|doc| Citation::of(&library, doc)).collect()
    }

    /// The largest, each with what it says of itself or else its largest parts, and with what it uses most.
    fn main_modules(&self, modules: &Modules, output: &Output) -> Vec<String> {
        let mut order = Vec::from_iter(0..modules.modules.len());
        order.sort_by_key(|&at| Reverse(modules.modules[at].lines));
        let line = |at: usize| {
            let row = &output.modules[at];
            let mut line =
                format!("  {} ({}, {} lines)", short_name(modules, at), counted(row.files, "file"), row.lines);
            let about = row.doc.as_deref().map_or_else(|| self.parts(modules, at), |doc| shorten(doc, 90).into_owned());
            let used = modules.edges.iter().filter(|edge| edge.from == at).take(3);
            let used = used.map(|edge| short_name(modules, edge.to)).collect::<Vec<_>>().join(", ");
            for (mark, part) in [(":", about), (" ->", used)].into_iter().filter(|(_, part)| !part.is_empty()) {
                line += &format!("{mark} {part}");
            }
            line
        };
        order.into_iter().take(MOST_MODULES).map(line).collect()
    }

    /// The largest folders and files directly in a module. The larger the module, the more of them.
    fn parts(&self, modules: &Modules, at: usize) -> String {
        let module = &modules.modules[at];
        let folder = module.name.trim_end_matches('*');
        let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
        for info in module.files.iter().map(|&file| self.view.info(file)) {
            let inner = info.path[folder.len()..].trim_start_matches('/').trim_start_matches("src/");
            *sizes.entry(inner.split(['/', '.']).next().unwrap_or_default()).or_default() += u64::from(info.lines);
        }
        let mut parts: Vec<(&str, u64)> =
            sizes.into_iter().filter(|(name, _)| name.starts_with(char::is_alphabetic)).collect();
        parts.sort_by_key(|&(_, lines)| Reverse(lines));
        let total = modules.modules.iter().map(|module| module.lines).sum::<u64>().max(1);
        let most = 4 + (25 * module.lines / total) as usize;
        parts.into_iter().take(most).map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    }
}

/// The folder, with its slash, that holds nearly all the code.
fn home(modules: &Modules) -> &str {
    let Some(largest) = modules.modules.iter().max_by_key(|module| module.lines) else { return "" };
    let lines =
        |folder: &str| modules.modules.iter().filter(|it| it.name.starts_with(folder)).map(|it| it.lines).sum::<u64>();
    let holds_all = |folder: &&str| 20 * lines(folder) >= 19 * lines("");
    let folders = largest.name.match_indices('/').map(|(at, _)| &largest.name[..=at]);
    folders.take_while(holds_all).last().unwrap_or_default()
}

/// From that folder; for a module outside it, from the root.
fn short_name(modules: &Modules, at: usize) -> String {
    let name = &modules.modules[at].name;
    name.strip_prefix(home(modules)).map_or_else(|| format!("/{name}"), str::to_owned)
}

fn section(title: &str, content: String) -> Option<String> {
    (!content.is_empty()).then(|| format!("{title}: {content}"))
}

impl Output {
    fn opening(&self, modules: &Modules, ways_in: [Option<String>; 2]) -> Vec<String> {
        let total = self.languages.iter().map(|language| language.lines).sum::<u64>().max(1) as f64;
        let languages = self.languages.iter().map(|it| match 100.0 * it.lines as f64 / total {
            ..=0.5 => format!("{} <1%", it.name),
            share => format!("{} {share:.0}%", it.name),
        });
        let packages = self.packages.iter().map(|package| format!("{} ({})", package.name, package.ecosystem));
        let commands = self.packages.iter().flat_map(|package| package.commands.iter().cloned());
        let entries = commands.chain(self.entry_points.iter().map(Symbol::to_string));
        let place = if home(modules).is_empty() { String::new() } else { format!(" in {}", home(modules)) };
        let heading =
            format!("{}{place}, largest first, each -> what it uses most:", counted(self.modules.len(), "module"));
        let lines = [
            section("Languages", some(languages, MOST_LISTED)),
            section("Packages", some(packages, MOST_LISTED)),
            section("Entry points", some(entries, MOST_LISTED)),
        ];
        lines.into_iter().chain(ways_in).chain([(!self.modules.is_empty()).then_some(heading)]).flatten().collect()
    }

    fn closing(&self, modules: &Modules) -> Vec<String> {
        let mut layers: BTreeMap<Reverse<u32>, Vec<usize>> = BTreeMap::new();
        let is_joined = |&at: &usize| modules.edges.iter().any(|edge| edge.from == at || edge.to == at);
        for at in (0..self.modules.len()).filter(is_joined) {
            layers.entry(Reverse(self.modules[at].layer)).or_default().push(at);
        }
        let layer = |mut members: Vec<usize>| {
            members.sort_by_key(|&at| Reverse(self.modules[at].lines));
            some(members.into_iter().map(|at| short_name(modules, at)), 4)
        };
        let layers: Vec<String> = layers.into_values().map(layer).collect();
        let tangled: usize = module_cycles(modules).iter().map(|cycle| cycle.members.len()).sum();
        let hotspots = self.hotspots.iter().map(|spot| format!("  {}: {}", spot.file, spot.measures()));
        let decisions = self.decisions.iter().take(5).map(|decision| format!("  {decision}"));

        let mut lines = Vec::from_iter(section("Layers, top first", layers.join(" > ")));
        lines.extend((tangled > 0).then(|| format!("{tangled} modules lie on cycles; see view=cycles.")));
        lines.extend((hotspots.len() > 0).then(|| "Hotspots:".to_owned()).into_iter().chain(hotspots));
        let heading = (decisions.len() > 0).then(|| format!("{} in force:", counted(self.decisions.len(), "decision")));
        lines.extend(heading.into_iter().chain(decisions));
        lines
    }
}
