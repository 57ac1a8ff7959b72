//! The walk from the seeds to the tests, by the likeliest way first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Accounts, Members, Reader, is_test};
use rutter_graph::{FileKind, View};
use rutter_model::{DefId, DefRef, FileId, Role};
use rutter_search::Area;

use crate::mentions::mentioners;
use crate::paths::{folders_above, stem};
use crate::reason::{Basis, Reason, Way};
use crate::steps::{Link, Node, Step, Steps, file_node};
use crate::suite::is_test_case;
use crate::{Fate, LEAST_SUITE, Reach, Seed, Selection, Test, TestFile, is_most};

/// After this many steps the walk ends once it is heading for most of the suite, and takes the rest with it.
const PATIENCE: usize = 8_000;
/// With so much still to visit, an eighth of the suite is only the start.
const WIDE_FRONT: usize = 1_500;
/// The files whose tests are still told apart when most of the suite is needed.
const NEAREST_FILES: usize = 10;
/// The seeds whose names are sought in the text, those without tests first.
const MOST_SEARCHED: usize = 50;
/// How much nearer a test file counts if it is named after a seed's file.
const NAMESAKE: u32 = 3;

/// An index into [`Walk::visits`].
type At = usize;

#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    cost: u32,
    hops: u32,
    from: Option<At>,
    doubt: Option<(Link, At)>,
    is_done: bool,
}

pub(crate) struct Walk<'a> {
    view: &'a View,
    read: Reader<'a>,
    steps: Steps<'a>,
    most_hops: u32,
    visits: Vec<Visit>,
    places: FxHashMap<Node, At>,
    pending: BinaryHeap<Reverse<(u32, At)>>,
    /// Every step that was seen, to tell afterwards which seeds lead where.
    edges: Vec<(At, At, Link)>,
    /// Tests, their classes and their files, each with the visit that selected it.
    picks: Vec<(DefRef, At)>,
    picked_files: FxHashSet<FileId>,
    is_cut: bool,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(view: &'a View, read: Reader<'a>, accounts: &'a Accounts<'a>, most_hops: u32) -> Self {
        let (visits, places, pending, edges, picks, picked_files, is_cut) = Default::default();
        Self {
            view,
            read,
            steps: Steps::new(view, accounts),
            most_hops,
            visits,
            places,
            pending,
            edges,
            picks,
            picked_files,
            is_cut,
        }
    }

    pub(crate) fn run(mut self, seeds: &[Seed]) -> Selection {
        self.steps.suite.keep_users_of(self.view, seeds);
        let mut members = Members::default();
        let starts: Vec<At> = seeds.iter().map(|seed| self.start(seed, &mut members)).collect();
        self.add_readers(seeds, &starts);
        self.drain();
        self.add_mentions(seeds, &starts);
        self.drain();
        let doubtful = self.widen(seeds, &starts);

        let (tested, touched) = (self.leading_to_tests(Basis::Possible), self.leading_to_tests(Basis::Widened));
        let is_known = !self.is_cut && self.view.is_complete() && self.most_hops == u32::MAX;
        let reach = |at: At| match tested[at] {
            true => Reach::Tested,
            false if touched[at] || !is_known || doubtful.contains(&at) => Reach::InDoubt,
            false => Reach::Untested,
        };
        let reach = seeds.iter().zip(&starts).map(|(seed, &at)| (seed.symbol, reach(at))).collect();
        let files = self.files(seeds);
        Selection { is_most: is_most(files.len(), self.steps.suite.len()), files, reach, suite: self.steps.suite }
    }

    fn start(&mut self, seed: &Seed, members: &mut Members<'a>) -> At {
        let (view, at) = (self.view, self.seed(Node::Code(seed.symbol)));
        self.steps.seeds.insert(seed.symbol, seed.fate);
        for member in members.of(view, seed.symbol) {
            let part = self.seed(Node::Code(member));
            self.steps.seeds.entry(member).or_insert(seed.fate);
            self.edges.push((at, part, Link::Use));
        }
        if seed.fate == Fate::Gone {
            let imports = view.each_reference(seed.symbol).filter(|&site| view.reference(site).role() == Role::Import);
            for site in imports {
                self.take(at, Step { to: Node::Code(rutter_analysis::user_of(view, site)), link: Link::Use });
            }
        }
        at
    }

    fn seed(&mut self, node: Node) -> At {
        self.arrive(Visit { node, cost: 0, hops: 0, from: None, doubt: None, is_done: false })
    }

    /// Code that names a file of data may read it.
    fn add_readers(&mut self, seeds: &[Seed], starts: &[At]) {
        let view = self.view;
        let data = seeds.iter().zip(starts).filter(|(seed, _)| is_data(view, seed.symbol));
        let data: FxHashMap<FileId, At> = data.map(|(seed, &at)| (seed.symbol.file, at)).collect();
        let mut files: Vec<FileId> = data.keys().copied().collect();
        files.sort_unstable();
        for (file, reader) in crate::survey::readers(view, &files) {
            self.steps.named_data.insert(file);
            self.take(data[&file], Step { to: file_node(reader), link: Link::Folder });
        }
    }

    fn add_mentions(&mut self, seeds: &[Seed], starts: &[At]) {
        if self.is_cut {
            return;
        }
        let (view, tested) = (self.view, self.leading_to_tests(Basis::Possible));
        let mut named = Vec::from_iter(
            seeds.iter().zip(starts).filter(|it| it.0.fate != Fate::Added && !is_test(view, it.0.symbol)),
        );
        named.sort_by_key(|&(_, &at)| tested[at]);
        for (seed, &at) in named.into_iter().take(MOST_SEARCHED) {
            let reflects = || self.steps.survey.may_hide_uses(seed.symbol.file);
            for user in mentioners(view, self.read, self.steps.accounts, seed.symbol, reflects) {
                self.take(at, Step { to: Node::Code(user), link: Link::Possible });
            }
        }
    }

    fn arrive(&mut self, visit: Visit) -> At {
        let at = *self.places.entry(visit.node).or_insert(self.visits.len());
        match self.visits.get_mut(at) {
            None => self.visits.push(visit),
            Some(known) if !known.is_done && visit.cost < known.cost => *known = visit,
            Some(_) => return at,
        }
        self.pending.push(Reverse((visit.cost, at)));
        at
    }

    fn take(&mut self, from: At, Step { to, link }: Step) {
        let last = self.visits[from];
        // From a test's set-up to its class is no hop that a user would count.
        let hops = last.hops + u32::from(link != Link::Owner);
        if hops > self.most_hops {
            return;
        }
        let is_weaker = link.basis() > last.doubt.map_or(Basis::Proven, |(link, _)| link.basis());
        let doubt = if is_weaker { Some((link, from)) } else { last.doubt };
        let cost = last.cost + link.cost() + if is_weaker && link.basis() == Basis::Widened { Link::LOSS } else { 0 };
        let at = self.arrive(Visit { node: to, cost, hops, from: Some(from), doubt, is_done: false });
        self.edges.push((from, at, link));
    }

    fn drain(&mut self) {
        let mut steps = Vec::new();
        while let Some(Reverse((_, at))) = self.pending.pop().filter(|_| !self.is_cut) {
            if std::mem::replace(&mut self.visits[at].is_done, true) {
                continue;
            }
            let node = self.visits[at].node;
            if let Node::Code(symbol) = node {
                self.pick(symbol, at);
            }
            self.steps.from(node, &mut steps);
            steps.drain(..).for_each(|step| self.take(at, step));
            let (picked, suite) = (self.picked_files.len(), self.steps.suite.len());
            let is_spreading = self.pending.len() > WIDE_FRONT && 8 * picked > suite && suite >= LEAST_SUITE;
            self.is_cut = self.edges.len() > PATIENCE && (is_most(picked, suite) || is_spreading);
        }
    }

    fn pick(&mut self, symbol: DefRef, at: At) {
        let view = self.view;
        let is_picked = self.steps.suite.contains(symbol.file)
            && (symbol.def == DefId::NONE || is_test_case(view, symbol) || self.steps.holds_tests(symbol));
        if is_picked {
            self.picks.push((symbol, at));
            self.picked_files.insert(symbol.file);
        }
    }

    /// For each seed that no test was found for, though something could reach it unseen: the tests that import its
    /// module, and failing those the tests of what lies around that. Gives the seeds that are in such doubt.
    fn widen(&mut self, seeds: &[Seed], starts: &[At]) -> FxHashSet<At> {
        let (view, found) = (self.view, self.leading_to_tests(Basis::Widened));
        let is_lost =
            self.leading_to(self.edges.iter().filter(|edge| edge.2 == Link::Lost).map(|edge| edge.0), Basis::Widened);
        let is_program = self.leading_to(self.places.get(&Node::Program).copied(), Basis::Widened);
        let mut doubtful: Vec<(At, DefRef)> = Vec::new();
        for (seed, &at) in seeds.iter().zip(starts).filter(|&(_, &at)| !found[at] && !self.is_cut) {
            let (file, area) = (seed.symbol.file, Area::of_file(view.info(seed.symbol.file)));
            let is_in_doubt = match view.kind(file) {
                FileKind::Source if area == Area::Docs || is_test(view, seed.symbol) => false,
                FileKind::Source if seed.fate == Fate::Added && !is_lost[at] => false,
                FileKind::Source => {
                    is_lost[at]
                        || self.steps.survey.may_hide_uses(file)
                        || seed.symbol.def != DefId::NONE
                            && view.reference_count(seed.symbol) == 0
                            && self.steps.accounts.unnamed(seed.symbol).is_some()
                }
                _ => is_data(view, seed.symbol),
            };
            doubtful.extend(is_in_doubt.then_some((at, seed.symbol)));
        }
        for &(at, symbol) in doubtful.iter().filter(|it| it.1.def != DefId::NONE) {
            self.take(at, Step { to: file_node(symbol.file), link: Link::Lost });
        }
        self.drain();

        // A script, an example or a file in the root belongs to no part of the project that has tests of its own.
        let is_part = |&&(at, symbol): &&(At, DefRef)| {
            let (info, area) = (view.info(symbol.file), Area::of_file(view.info(symbol.file)));
            let is_inside = info.path.contains('/') && !info.path.starts_with('.');
            !is_program[at]
                && if info.kind == FileKind::Source { area == Area::Source } else { area == Area::Config && is_inside }
        };
        let mut left: Vec<(At, DefRef)> = doubtful.iter().filter(is_part).copied().collect();
        let mut climbed = FxHashMap::default();
        for height in 0.. {
            let found = self.leading_to_tests(Basis::Widened);
            left.retain(|&(at, symbol)| !found[at] && folders_above(view.path(symbol.file)).nth(height).is_some());
            if left.is_empty() || self.is_cut {
                break;
            }
            for &(at, symbol) in &left {
                let (folder, family) =
                    (folders_above(view.path(symbol.file)).nth(height), view.facts(symbol.file).family());
                let is_code = view.kind(symbol.file) == FileKind::Source;
                let Some(folder) = folder.filter(|folder| is_code || !folder.is_empty()) else { continue };
                if let Some(&first) = climbed.get(&(folder, family)) {
                    self.edges.push((at, first, Link::Folder));
                    continue;
                }
                climbed.insert((folder, family), at);
                let is_kin = |&file: &FileId| {
                    view.kind(file) == FileKind::Source && (!is_code || view.facts(file).family() == family)
                };
                for file in view.files_with_prefix(&crate::paths::join(folder, "")).filter(is_kin) {
                    self.take(at, Step { to: file_node(file), link: Link::Folder });
                }
            }
            self.drain();
        }
        doubtful.into_iter().map(|(at, _)| at).collect()
    }

    fn leading_to_tests(&self, weakest: Basis) -> Vec<bool> {
        self.leading_to(self.picks.iter().map(|&(_, at)| at), weakest)
    }

    /// For each visit, whether links no weaker than `weakest` lead from it to one of the `goals`.
    fn leading_to(&self, goals: impl IntoIterator<Item = At>, weakest: Basis) -> Vec<bool> {
        // The edges into each visit, as a list through `next`.
        let (mut first, mut next) = (vec![usize::MAX; self.visits.len()], Vec::with_capacity(self.edges.len()));
        for (index, &(_, to, _)) in self.edges.iter().enumerate() {
            next.push(std::mem::replace(&mut first[to], index));
        }
        let (mut leads, mut pending) = (vec![false; self.visits.len()], Vec::from_iter(goals));
        while let Some(at) = pending.pop() {
            let mut index = if std::mem::replace(&mut leads[at], true) { usize::MAX } else { first[at] };
            while let Some(&(from, _, link)) = self.edges.get(index) {
                pending.extend((link.basis() <= weakest).then_some(from));
                index = next[index];
            }
        }
        leads
    }

    fn files(&self, seeds: &[Seed]) -> Vec<TestFile> {
        let view = self.view;
        let mut by_file: FxHashMap<FileId, Vec<(DefId, At)>> = FxHashMap::default();
        self.picks.iter().for_each(|&(test, at)| by_file.entry(test.file).or_default().push((test.def, at)));
        let mut ranked: Vec<(FileId, Vec<(DefId, At)>)> = by_file.into_iter().collect();
        ranked.iter_mut().for_each(|(_, picks)| picks.sort_by_key(|&(def, at)| (self.visits[at].cost, def)));
        let seed_stems: FxHashSet<String> = seeds.iter().map(|seed| subject(view.path(seed.symbol.file))).collect();
        ranked.sort_by_cached_key(|(file, picks)| {
            let cost = self.visits[picks[0].1].cost;
            let as_near = picks.iter().take_while(|&&(_, at)| self.visits[at].cost == cost).count();
            let stranger = if seed_stems.contains(&subject(view.path(*file))) { 0 } else { NAMESAKE };
            (cost > 0, cost + stranger, Reverse(as_near), view.path(*file))
        });

        let is_most = is_most(ranked.len(), self.steps.suite.len());
        let mut files = Vec::new();
        for (rank, (file, picks)) in ranked.into_iter().enumerate() {
            let mut selected = TestFile { file, tests: Vec::new(), whole: None };
            let picks = if is_most && rank >= NEAREST_FILES { vec![(DefId::NONE, picks[0].1)] } else { picks };
            for (def, at) in picks {
                match def.get() {
                    Some(def) => selected.tests.push(Test { def, reason: self.reason(at) }),
                    None => selected.whole = Some(self.reason(at)),
                }
            }
            files.push(selected);
        }
        if self.is_cut {
            let hops = self.visits.iter().map(|visit| visit.hops).max().unwrap_or(0);
            // The walk had not come to their other tests either.
            files.iter_mut().for_each(|file| _ = file.whole.get_or_insert_with(|| Reason::most(hops)));
            let rest = self.steps.suite.below(view, "").filter(|file| !self.picked_files.contains(file));
            files.extend(rest.map(|file| TestFile { file, tests: Vec::new(), whole: Some(Reason::most(hops)) }));
        }
        files
    }

    fn reason(&self, at: At) -> Reason {
        let code = |at: At| if let Node::Code(symbol) = self.visits[at].node { Some(symbol) } else { None };
        let Visit { cost, hops, from, doubt, .. } = self.visits[at];
        // A test's own class says nothing of why it is there.
        let mut way = std::iter::successors(from, |&at| self.visits[at].from);
        let from = way.find(|&it| self.visits[it].hops == 0 || code(it).is_some_and(|it| !self.steps.holds_tests(it)));
        let from = from.and_then(|at| Some((code(at)?, self.visits[at].from.is_none())));
        Reason::of(self.view, Way { cost, hops, from, doubt: doubt.and_then(|(link, at)| Some((link, code(at)?))) })
    }
}

/// A whole file that code may read, and that is neither code nor prose.
fn is_data(view: &View, symbol: DefRef) -> bool {
    let info = view.info(symbol.file);
    symbol.def == DefId::NONE && info.kind != FileKind::Source && Area::of(info.path) != Area::Docs
}

/// What a file is about, by its name: `cart` for `cart.py`, `test_cart.py`, `CartTest.java` and `cart.spec.ts`.
fn subject(path: &str) -> String {
    let name = stem(path).to_lowercase();
    let name = name.strip_prefix("test").unwrap_or(&name);
    let name = ["tests", "test", "spec"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    name.trim_matches(['_', '.', '-']).to_owned()
}
