//! view=modules and view=cycles.

use std::cmp::Reverse;

use rutter_architecture::{Cycle, Edge, Modules, file_cycles, module_cycles};
use rutter_workspace::text::{counted, first_sentence, so_far, some};
use rutter_workspace::{Merge, Parts, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Output, Selection, render_lines};

const MOST_CLOSING_SHOWN: usize = 12;

#[derive(Serialize, JsonSchema)]
pub(super) struct ModuleRow {
    pub(super) name: String,
    pub(super) files: usize,
    pub(super) lines: u64,
    /// 0 is the lowest. A module mostly uses those of lower layers.
    pub(super) layer: u32,
    pub(super) doc: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct DependencyRow {
    from: String,
    to: String,
    /// Proven references.
    count: u32,
    /// Where one of them is.
    file: String,
    line: u32,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct CycleRow {
    /// module or file.
    level: &'static str,
    members: Vec<String>,
    /// One way round.
    example: Vec<String>,
    /// Without these there is no cycle among the members.
    closing: Vec<DependencyRow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Mermaid(String);

impl Mermaid {
    fn label(name: &str) -> String {
        let escape = |c: char| match c {
            c if c.is_alphanumeric() || "/._- ".contains(c) => c.to_string(),
            c => format!("#{};", u32::from(c)),
        };
        format!("\"{}\"", name.chars().map(escape).collect::<String>())
    }
}

/// One drawing, with a box for each root.
impl Merge for Mermaid {
    fn merge(parts: Parts<'_, Self>) -> Self {
        let mut lines = vec!["graph TD".to_owned()];
        for (at, (root, drawing)) in parts.iter().enumerate() {
            // A node's id starts a line or follows an edge's count, and no label holds a `|`.
            let with_own_ids =
                |line: &str| format!("    r{at}{}", line.trim_start().replace("| m", &format!("| r{at}m")));
            lines.push(format!("  subgraph r{at}[{}]", Self::label(root)));
            lines.extend(drawing.0.lines().skip(1).map(with_own_ids));
            lines.push("  end".into());
        }
        Self(lines.join("\n"))
    }
}

impl Selection<'_> {
    /// The result with every module and dependency, and no text yet.
    pub(super) fn with_modules(&self, modules: &Modules, summary: String) -> Output {
        let rows = modules.modules.iter().map(|module| ModuleRow {
            name: module.name.clone(),
            files: module.files.len(),
            lines: module.lines,
            layer: module.layer,
            doc: Some(first_sentence(&module.doc).replace("[`", "`").replace("`]", "`")).filter(|doc| !doc.is_empty()),
        });
        let name = |at: usize| modules.modules[at].name.clone();
        let dependencies = modules.edges.iter().map(|edge| self.dependency(edge, &name)).collect();
        Output { modules: rows.collect(), dependencies, ..Output::with_summary(summary) }
    }

    pub(super) fn dependency(&self, edge: &Edge, name: &dyn Fn(usize) -> String) -> DependencyRow {
        let (file, line) = (self.view.path(edge.site.file).into(), self.view.reference(edge.site).line);
        DependencyRow { from: name(edge.from), to: name(edge.to), count: edge.count, file, line }
    }

    pub(super) fn module_graph(&self, as_mermaid: bool) -> Result<Output> {
        let modules = self.modules()?;
        let (count, so_far) = (counted(modules.modules.len(), "module"), so_far(self.view));
        let summary = format!("{count}{so_far}, top layer first, with their proven references. `path` opens one.");
        let mut output = self.with_modules(&modules, summary);
        if as_mermaid {
            self.draw(&modules, &mut output);
            return Ok(output);
        }
        let mut order = Vec::from_iter(0..modules.modules.len());
        order.sort_by_key(|&at| Reverse((modules.modules[at].layer, modules.modules[at].lines)));
        let lines = |&at: &usize, _: Option<&usize>| {
            let module = &modules.modules[at];
            let used = modules.edges.iter().filter(|edge| edge.from == at);
            let used = some(used.map(|edge| format!("{} {}", modules.modules[edge.to].name, edge.count)), 8);
            let (files, arrow) = (counted(module.files.len(), "file"), if used.is_empty() { "" } else { " -> " });
            vec![format!("{} (layer {}, {files}, {} lines){arrow}{used}", module.name, module.layer, module.lines)]
        };
        output.show(self.call, order.len(), |at| order[at], lines);
        Ok(output)
    }

    /// A drawing that is cut is no drawing, so the text has the strongest edges that fit.
    fn draw(&self, modules: &Modules, output: &mut Output) {
        let node = |at: usize| format!("  m{at}[{}]", Mermaid::label(&modules.modules[at].name));
        let drawing = |edges: &[Edge], is_whole: bool| {
            let is_drawn = |&at: &usize| is_whole || edges.iter().any(|edge| edge.from == at || edge.to == at);
            let nodes = (0..modules.modules.len()).filter(is_drawn).map(node);
            let arrows = edges.iter().map(|edge| format!("  m{} -->|{}| m{}", edge.from, edge.count, edge.to));
            Vec::from_iter(["graph TD".to_owned()].into_iter().chain(nodes).chain(arrows))
        };
        let (all, count) = (modules.edges.len(), counted(modules.modules.len(), "module"));
        output.mermaid = Some(Mermaid(drawing(&modules.edges, true).join("\n")));
        for shown in std::iter::successors(Some(all), |&shown| (shown > 0).then_some(shown * 9 / 10)) {
            let part = if shown < all { format!("the {shown} strongest of ") } else { String::new() };
            output.summary = format!("{count}{} and {part}{all} dependencies.", so_far(self.view));
            output.lines =
                [vec!["```mermaid".into()], drawing(&modules.edges[..shown], shown == all), vec!["```".into()]]
                    .concat();
            let whole = [std::slice::from_ref(&output.summary), &output.lines].concat();
            if self.call.budget().try_spend(|text| render_lines(text, &whole)) {
                break;
            }
        }
    }

    pub(super) fn cycles(&self) -> Result<Output> {
        let (graph, modules) = (self.graph()?, self.modules()?);
        // Where each module is a file, the cycles among files say it all.
        let has_folders = modules.modules.iter().filter(|it| it.files.len() > 1).count() * 2 > modules.modules.len();
        let of_modules = if has_folders { module_cycles(&modules) } else { Vec::new() };
        let of_files = self.cached("", || Ok(file_cycles(self.view, &graph)))?;
        let mut output = Output::with_summary(format!(
            "{} among modules and {} among the imports of files{}. Imports inside functions do not count for files.",
            counted(of_modules.len(), "cycle"),
            of_files.len(),
            so_far(self.view)
        ));
        let row = |at: usize| match of_modules.get(at) {
            Some(cycle) => self.cycle("module", cycle, &|at| modules.modules[at].name.clone()),
            None => self.cycle("file", &of_files[at - of_modules.len()], &|at| self.view.path(graph.files[at]).into()),
        };
        output.cycles = output.show(self.call, of_modules.len() + of_files.len(), row, |row, _| row.lines());
        Ok(output)
    }

    fn cycle(&self, level: &'static str, cycle: &Cycle, name: &dyn Fn(usize) -> String) -> CycleRow {
        let [members, example] = [&cycle.members, &cycle.example].map(|it| it.iter().map(|&at| name(at)).collect());
        CycleRow {
            level,
            members,
            example,
            closing: cycle.closing.iter().map(|it| self.dependency(it, name)).collect(),
        }
    }
}

impl CycleRow {
    fn lines(&self) -> Vec<String> {
        let such_as = if self.example.len() <= self.members.len() { ", such as" } else { ":" };
        let heading = format!("{}{such_as} {}", counted(self.members.len(), self.level), self.example.join(" -> "));
        let closing = self.closing.iter().take(MOST_CLOSING_SHOWN).map(|edge| {
            format!("  closed by {}:{} -> {} ({})", edge.file, edge.line, edge.to, counted(edge.count as usize, "use"))
        });
        let more = self.closing.len().checked_sub(MOST_CLOSING_SHOWN).filter(|&more| more > 0);
        let more = more.map(|more| format!("  and by {more} more; narrow with `path`"));
        [heading].into_iter().chain(closing).chain(more).collect()
    }
}
