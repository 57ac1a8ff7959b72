//! Where a match can start: at what an index gives, or at every node that may have the right labels.

use rutter_graph::FileKind;
use rutter_model::{DefRef, FileId, Kind};

use super::nodes::{ENTRY, PROTOTYPE, SOURCE_FILE, TEXT_FILE, base_name, labels_of};
use super::{Field, Graph, Node};
use crate::vocabulary::LabelTest;

/// Of a typical project's symbols, about one in this many is a type.
const SYMBOLS_FOR_EACH_TYPE: usize = 6;

/// A property by which the snapshot can find nodes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Index {
    Name,
    QualifiedName,
    File,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lookup {
    Exact,
    Prefix,
}

impl Index {
    pub(crate) fn of(field: Field, lookup: Lookup) -> Option<Self> {
        match field {
            Field::Name => Some(Self::Name),
            Field::QualifiedName if lookup == Lookup::Exact => Some(Self::QualifiedName),
            Field::File => Some(Self::File),
            _ => None,
        }
    }

    pub(crate) fn property(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::QualifiedName => "qualifiedName",
            Self::File => "file",
        }
    }
}

fn admits_files(test: &LabelTest) -> bool {
    test.admits(SOURCE_FILE) || test.admits(TEXT_FILE)
}

fn admitted_kinds(test: &LabelTest) -> Vec<Kind> {
    let admits_any_kind = test.admits(PROTOTYPE) || test.admits(ENTRY);
    Kind::ALL.iter().copied().filter(|&kind| test.admits(labels_of(kind)) || admits_any_kind).collect()
}

impl Graph<'_> {
    /// Every node that passes `test`, and a few that do not.
    pub(crate) fn scan(&self, test: &LabelTest) -> impl Iterator<Item = Node> {
        self.in_files(self.view.files(), test).chain(self.extras_admitted(test))
    }

    pub(crate) fn estimate_scan(&self, test: &LabelTest) -> usize {
        let (kinds, symbols) = (admitted_kinds(test), self.view.totals().symbols as usize);
        let symbols = match &kinds[..] {
            [] => 0,
            _ if kinds.iter().all(|kind| kind.is_type()) => symbols / SYMBOLS_FOR_EACH_TYPE,
            _ => symbols,
        };
        symbols + if admits_files(test) { self.view.file_bound() } else { 0 } + self.extras_admitted(test).count()
    }

    /// Adds every node that passes `test` and has `text` for a property, and perhaps others.
    pub(crate) fn seek(&self, index: Index, lookup: Lookup, text: &str, test: &LabelTest, found: &mut Vec<Node>) {
        let fits = |other: &str| if lookup == Lookup::Exact { other == text } else { other.starts_with(text) };
        let property = |node: Node| self.extras.nodes[node.0.def.index()].properties[index.property()].as_str();
        found.extend(self.extras_admitted(test).filter(|&node| property(node).is_some_and(fits)));
        let named = |name: &str| self.view.definitions(name).into_iter().map(Node::from);
        match (index, lookup) {
            (Index::File, Lookup::Exact) => found.extend(self.in_files(self.view.file(text).into_iter(), test)),
            (Index::File, Lookup::Prefix) => found.extend(self.in_files(self.view.files_with_prefix(text), test)),
            (Index::Name, Lookup::Exact) => found.extend(named(text)),
            (Index::Name, Lookup::Prefix) => {
                found.extend(self.view.names_with_prefix(text).filter(|name| fits(name)).flat_map(named));
            }
            (Index::QualifiedName, _) => {
                // A name may hold a few dots itself.
                let ends = text.rmatch_indices('.').take(8).map(|(dot, _)| &text[dot + 1..]);
                found.extend(ends.chain([text]).flat_map(named));
                found.extend(self.view.file(text).filter(|&file| self.is_node(file)).map(Node::from));
            }
        }
        if index == Index::Name && admits_files(test) {
            let named = |file| (base_name(self.view.path(file)), file);
            let namesakes = match lookup {
                Lookup::Exact => self.view.files_named(text),
                Lookup::Prefix => {
                    let all = self.file_names.get_or_init(|| self.view.files().map(named).collect());
                    all.iter().filter(|(name, _)| fits(name)).map(|&(_, file)| file).collect()
                }
            };
            found.extend(namesakes.into_iter().filter(|&file| self.is_node(file)).map(Node::from));
        }
    }

    /// A scan or a lookup may pass every file and find nothing.
    pub(crate) fn cost_of_pass(&self) -> usize {
        self.view.file_bound()
    }

    fn is_node(&self, file: FileId) -> bool {
        self.view.kind(file) != FileKind::Skipped
    }

    fn in_files(&self, files: impl Iterator<Item = FileId>, test: &LabelTest) -> impl Iterator<Item = Node> {
        let wants_files = admits_files(test);
        let kinds = admitted_kinds(test).iter().fold(0_u64, |bits, &kind| bits | 1 << kind as u8);
        files.filter(|&file| self.is_node(file)).flat_map(move |file| {
            let facts = (kinds != 0).then(|| self.view.facts(file));
            let wanted = facts
                .into_iter()
                .flat_map(move |facts| facts.def_ids().filter(move |&id| kinds >> facts.def(id).kind() as u8 & 1 == 1));
            let symbols = wanted.map(move |def| Node::from(DefRef { file, def }));
            wants_files.then(|| file.into()).into_iter().chain(symbols)
        })
    }

    fn extras_admitted(&self, test: &LabelTest) -> impl Iterator<Item = Node> {
        let admitted = self.extra_labels.iter().enumerate().filter(|&(_, &labels)| test.admits(labels));
        admitted.map(|(index, _)| Node::extra(index))
    }
}
