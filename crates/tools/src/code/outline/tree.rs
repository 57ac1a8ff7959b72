//! A folder as a tree. Folders open level by level while they fit, and then every file gains detail alike.

use std::cmp::Reverse;
use std::collections::HashSet;

use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId, Kind};
use rutter_search::Area;
use rutter_workspace::Call;
use rutter_workspace::text::{Budget, Lines, Text, counted, first_sentence, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::Output;

/// The tokens that `Call::page` sets aside for its mark.
pub(super) const PAGE_MARK: usize = 30;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    /// A folder's ends in `/`.
    path: String,
    depth: usize,
    /// For a folder that is not opened, the number of files in it.
    files: Option<usize>,
    /// The first sentence of the comment that opens a file.
    header: Option<String>,
    symbols: Vec<Symbol>,
    /// How many more symbols it has.
    more_symbols: Option<usize>,
    /// The length of the parent's path.
    #[serde(skip)]
    parent: usize,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Symbol {
    name: String,
    kind: &'static str,
    start_line: u32,
    end_line: u32,
}

/// How much is said of each file.
#[derive(Clone, Copy)]
struct Detail {
    header: bool,
    symbols: usize,
    members: bool,
}

const NAMES: Detail = Detail { header: false, symbols: 0, members: false };
const HEADERS: Detail = Detail { header: true, ..NAMES };
const RICHER: [Detail; 7] = [
    HEADERS,
    Detail { symbols: 1, ..HEADERS },
    Detail { symbols: 3, ..HEADERS },
    Detail { symbols: 6, ..HEADERS },
    Detail { symbols: 12, ..HEADERS },
    Detail { symbols: usize::MAX, ..HEADERS },
    Detail { header: true, symbols: usize::MAX, members: true },
];

/// A file, or a folder with all the files below it, which lie together in path order.
#[derive(Clone, Copy)]
struct Node<'a> {
    path: &'a str,
    parent: usize,
    depth: usize,
    files: &'a [FileId],
}

pub(super) fn of(call: &Call<'_>, view: &View, folder: &str, files: &[FileId], depth: usize) -> Output {
    let files: Vec<FileId> = files.iter().copied().filter(|&file| view.kind(file) != FileKind::Skipped).collect();
    let path = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let top = Node { path: &path, parent: 0, depth: 0, files: &files };
    let summary = |hint| {
        format!(
            "{} ({}, {}{hint})",
            if folder.is_empty() { "./" } else { &path },
            counted(files.len(), "file"),
            counted(top.symbols(view), "symbol")
        )
    };
    const HINT: &str = "; for more detail, outline a folder or file";
    let mut budget = call.budget();
    budget.spend(|text| say!(text, "{}", summary(HINT)));
    let room = budget.left().saturating_sub(PAGE_MARK);

    let open = open_folders(view, top, depth, room);
    let mut nodes = Vec::new();
    let mut ahead: Vec<Node<'_>> = top.children(view).into_iter().rev().collect();
    while let Some(node) = ahead.pop() {
        nodes.push(node);
        if open.contains(node.path) {
            ahead.extend(node.children(view).into_iter().rev());
        }
    }

    let entry = |node: &Node<'_>, detail| node.entry(view, open.contains(node.path), detail);
    let fits = |&&detail: &&Detail| {
        let mut budget = Budget::new(room);
        nodes.iter().all(|node| budget.try_spend(|text| entry(node, detail).render(text)))
    };
    let detail = RICHER.iter().take_while(fits).last().copied().unwrap_or(NAMES);
    let is_whole = detail.members && nodes.iter().all(|node| !node.is_folder() || open.contains(node.path));
    let (entries, page) = call.page(
        &mut budget,
        nodes.len(),
        usize::MAX,
        |index| entry(&nodes[index], detail),
        |text, entry, _| entry.render(text),
    );
    Output { summary: summary(if is_whole { "" } else { HINT }), entries, page, ..Output::default() }
}

/// Opens folders level by level until one level does not fit. Tests and docs lag behind source.
fn open_folders<'a>(view: &'a View, top: Node<'a>, depth: usize, room: usize) -> HashSet<&'a str> {
    let list =
        |text: &mut Text, nodes: &[Node<'_>]| nodes.iter().for_each(|node| node.entry(view, false, NAMES).render(text));
    let openable = |nodes: Vec<Node<'a>>| {
        let folders = nodes.into_iter().filter(|node| node.is_folder() && node.depth < depth);
        folders.map(|node| (node.depth + if node.has_source(view) { 0 } else { 2 }, node)).collect::<Vec<_>>()
    };
    let (mut budget, mut open) = (Budget::new(room), HashSet::new());
    budget.spend(|text| list(text, &top.children(view)));
    let mut waiting = openable(top.children(view));
    while let Some(level) = waiting.iter().map(|&(level, _)| level).min() {
        let mut turn: Vec<Node<'_>> =
            waiting.extract_if(.., |&mut (its, _)| its == level).map(|(_, node)| node).collect();
        turn.sort_by_cached_key(|node| Reverse(node.symbols(view)));
        let mut all_fit = true;
        for node in turn {
            let children = node.children(view);
            if children.len() < budget.left() && budget.try_spend(|text| list(text, &children)) {
                open.insert(node.path);
                waiting.extend(openable(children));
            } else {
                all_fit = false;
            }
        }
        if !all_fit {
            break;
        }
    }
    open
}

impl<'a> Node<'a> {
    fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    fn symbols(&self, view: &View) -> usize {
        self.files.iter().map(|&file| view.file_totals(file).symbols as usize).sum()
    }

    fn has_source(&self, view: &View) -> bool {
        self.files
            .iter()
            .any(|&file| view.kind(file) == FileKind::Source && Area::of_file(view.info(file)) == Area::Source)
    }

    /// Files, then folders. A folder that holds only one other is joined to it.
    fn children(&self, view: &'a View) -> Vec<Node<'a>> {
        let name = |file: &FileId| view.path(*file)[self.path.len()..].split_inclusive('/').next();
        let child = |files: &'a [FileId]| {
            let (first, last) = (view.path(files[0]), view.path(files[files.len() - 1]));
            let shared = first.match_indices('/').map(|(at, _)| &first[..=at]).rfind(|folder| last.starts_with(folder));
            let path = shared.filter(|folder| folder.len() > self.path.len()).unwrap_or(first);
            Node { path, parent: self.path.len(), depth: self.depth + 1, files }
        };
        let (mut children, mut rest) = (Vec::new(), self.files);
        while let Some(first) = rest.first().map(name) {
            let (own, later) = rest.split_at(rest.partition_point(|file| name(file) == first));
            children.push(child(own));
            rest = later;
        }
        children.sort_by_key(Node::is_folder);
        children
    }

    fn entry(&self, view: &View, is_open: bool, detail: Detail) -> Entry {
        let files = (self.is_folder() && !is_open).then_some(self.files.len());
        let mut entry = Entry {
            path: self.path.into(),
            depth: self.depth,
            files,
            header: None,
            symbols: Vec::new(),
            more_symbols: None,
            parent: self.parent,
        };
        if self.is_folder() || !detail.header {
            return entry;
        }
        let (file, facts) = (self.files[0], view.facts(self.files[0]));
        entry.header = Some(first_sentence(facts.doc()).into_owned()).filter(|header| !header.is_empty());
        let is_shown = |&id: &DefId| {
            let def = facts.def(id);
            let is_member = def.qualifier.get().is_some()
                || def.parent.get().is_some_and(|parent| facts.def(parent).kind() != Kind::Module);
            !def.flags.contains(DefFlags::LOCAL)
                && !def.is_derived()
                && (!is_member || detail.members && !def.kind().is_data())
        };
        let mut defs: Vec<DefId> = facts.def_ids().filter(|_| detail.symbols > 0).filter(is_shown).collect();
        if defs.len() > detail.symbols {
            entry.more_symbols = Some(defs.len() - detail.symbols);
            defs.sort_by_cached_key(|&def| {
                (facts.def(def).kind().is_data(), Reverse(view.reference_count(DefRef { file, def })))
            });
            defs.truncate(detail.symbols);
            defs.sort_unstable();
        }
        let symbol = |id| {
            let def = facts.def(id);
            Symbol {
                name: facts.qualified_name(id),
                kind: def.kind().as_str(),
                start_line: def.start_line,
                end_line: def.end_line,
            }
        };
        entry.symbols = defs.into_iter().map(symbol).collect();
        entry
    }
}

impl Entry {
    pub(super) fn render(&self, text: &mut Text) {
        let (indent, name) = (self.depth - 1, &self.path[self.parent..]);
        let files = self.files.map(|count| format!(" ({count})")).unwrap_or_default();
        let header = self.header.as_ref().map(|header| format!(" — {header}")).unwrap_or_default();
        let symbols =
            self.symbols.iter().map(|symbol| format!("{} {}", symbol.name, Lines(symbol.start_line, symbol.end_line)));
        let symbols = symbols.chain(self.more_symbols.map(|count| format!("+{count}"))).collect::<Vec<_>>().join(", ");
        let symbols = if symbols.is_empty() { symbols } else { format!(" [{symbols}]") };
        say!(text, "{:indent$}{name}{files}{header}{symbols}", "");
    }
}
