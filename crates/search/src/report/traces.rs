//! Where printed frames lie in the project as it is now.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef, Facts, FileId, Kind, Role};

use super::frames::Frame;
use super::paths::{ForeignPath, Match};
use super::{Origin, Texts};

/// One trace, or one place that a tool complains of. It has a frame of the project.
pub struct Trace {
    /// The innermost first.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Project(ProjectFrame),
    /// So many frames in a row of other code.
    Outside(usize),
}

#[derive(Clone, Copy)]
pub struct ProjectFrame {
    /// With no definition, the file's top level.
    pub symbol: DefRef,
    /// Where it is now. None if nothing shows which line it is.
    pub line: Option<u32>,
    pub printed_line: Option<u32>,
}

impl Trace {
    pub fn frames(&self) -> impl Iterator<Item = ProjectFrame> {
        self.steps.iter().filter_map(|step| match step {
            Step::Project(frame) => Some(*frame),
            Step::Outside(_) => None,
        })
    }
}

/// The traces that touch the project. A frame that was given before is left out, as in a recursion.
pub(crate) fn locate(view: &View, texts: &Texts<'_>, printed: &[Vec<Frame>], origins: &[Origin]) -> Vec<Trace> {
    let locator = Locator { view, texts, origins };
    let mut known: FxHashMap<&Frame, Option<ProjectFrame>> = FxHashMap::default();
    let (mut traces, mut seen, mut seen_symbols) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for frames in printed {
        let mut steps: Vec<Step> = Vec::new();
        let mut outside = 0;
        for (index, frame) in frames.iter().enumerate() {
            let callee = index.checked_sub(1).map(|inner| &frames[inner]);
            let Some(found) = *known.entry(frame).or_insert_with(|| locator.find(frame, callee)) else {
                outside += 1;
                continue;
            };
            let is_new_symbol = seen_symbols.insert(found.symbol);
            if seen.insert((found.symbol, found.line)) && (is_new_symbol || found.line.is_some()) {
                steps.extend((outside > 0).then(|| Step::Outside(std::mem::take(&mut outside))));
                steps.push(Step::Project(found));
            }
        }
        traces.extend((!steps.is_empty()).then_some(Trace { steps }));
    }
    traces
}

struct Locator<'a> {
    view: &'a View,
    texts: &'a Texts<'a>,
    origins: &'a [Origin],
}

impl Locator<'_> {
    fn find(&self, frame: &Frame, callee: Option<&Frame>) -> Option<ProjectFrame> {
        let file = if frame.path.is_empty() { self.file_by_name(frame) } else { self.file_by_path(frame, callee) }?;
        let facts = self.view.facts(file);
        let distance = |line: u32| line.abs_diff(frame.line.unwrap_or(0));
        let named = functions_named(facts, frame);
        let is_inside = |def: DefId, line: u32| (facts.def(def).start_line..=facts.def(def).end_line).contains(&line);
        let is_in_named = |&line: &u32| named.is_empty() || named.iter().any(|&def| is_inside(def, line));

        // Each kind of evidence gives the lines that it may be now, of which the nearest is taken.
        let evidence: [&dyn Fn() -> Vec<u32>; 3] = [
            &|| self.lines_with_source(file, frame),
            &|| callee.map_or_else(|| self.lines_of_messages(file, frame), |callee| lines_calling(facts, callee)),
            &|| frame.line.into_iter().filter(|line| (1..=self.view.info(file).lines).contains(line)).collect(),
        ];
        let nearest = |lines: Vec<u32>| lines.into_iter().filter(is_in_named).min_by_key(|&line| distance(line));
        let line = evidence.iter().find_map(|lines| nearest(lines()));
        let def = match line {
            Some(line) => named.iter().copied().rfind(|&def| is_inside(def, line)).or_else(|| function_at(facts, line)),
            None => named.iter().copied().min_by_key(|&def| distance(facts.def(def).line)),
        };
        Some(ProjectFrame { symbol: DefRef { file, def: def.unwrap_or(DefId::NONE) }, line, printed_line: frame.line })
    }

    fn file_by_path(&self, frame: &Frame, callee: Option<&Frame>) -> Option<FileId> {
        let (view, path) = (self.view, ForeignPath::new(&frame.path));
        let mut files = view.files_named(path.name());
        if let (true, Some(name)) = (files.is_empty() && path.may_be_compiled(), frame.names.last()) {
            files.extend(view.definitions(name).iter().map(|symbol| symbol.file));
            files.retain(|&file| ForeignPath::new(view.path(file)).stem() == path.stem());
            files.dedup();
        }
        let mut fitting: Vec<_> =
            files.into_iter().filter_map(|file| Some((path.fit(view.path(file))?, file))).collect();
        let best = fitting.iter().map(|&(fit, _)| fit).max()?;
        if best.0 == Match::Strong {
            fitting.retain(|&(fit, _)| fit == best);
            if let [(_, only)] = fitting[..] {
                return Some(only);
            }
        }
        // The path leaves doubt, so the file must have what the frame shows.
        fitting.retain(|&((_, shared), file)| {
            let facts = view.facts(file);
            let has_source = || !self.lines_with_source(file, frame).is_empty();
            if frame.names.is_empty() {
                let is_whole = shared == view.path(file).split('/').count() || shared > 1;
                let has_call = || {
                    callee.map_or(!path.is_installed(), |callee| {
                        callee.names.is_empty() || !lines_calling(facts, callee).is_empty()
                    })
                };
                return if frame.source.is_empty() { is_whole && has_call() } else { has_source() };
            }
            !frame.is_of_runtime()
                && !functions_named(facts, frame).is_empty()
                && (frame.source.is_empty() || has_source())
        });
        let best = fitting.iter().map(|&(fit, _)| fit).max()?;
        only(fitting.into_iter().filter(|&(fit, _)| fit == best).map(|(_, file)| file))
    }

    /// For a program without debugging information.
    fn file_by_name(&self, frame: &Frame) -> Option<FileId> {
        let [.., owner, name] = &frame.names[..] else { return None };
        if frame.is_of_runtime() {
            return None;
        }
        let view = self.view;
        let in_path = |file: FileId, name: &str| view.path(file).split(['/', '.']).any(|component| component == name);
        let mut found = view.definitions(if name == "constructor" { owner } else { name });
        found.retain(|&symbol| match view.facts(symbol.file).owner_name(symbol.def) {
            _ if name == "constructor" => true,
            "" => in_path(symbol.file, owner) || name == "main",
            written => written == owner,
        });
        let fit = |symbol: &DefRef| frame.names.iter().filter(|name| in_path(symbol.file, name)).count();
        let best = found.iter().map(fit).max();
        let mut files: Vec<FileId> = found.iter().filter(|it| Some(fit(it)) == best).map(|it| it.file).collect();
        files.dedup();
        only(files.into_iter())
    }

    fn lines_with_source(&self, file: FileId, frame: &Frame) -> Vec<u32> {
        if !frame.source.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let text = self.texts.of(file);
        (1..).zip(text.lines()).filter(|(_, line)| line.trim() == frame.source).map(|(number, _)| number).collect()
    }

    fn lines_of_messages(&self, file: FileId, frame: &Frame) -> Vec<u32> {
        /// A statement may start this many lines above its message.
        const STATEMENT_LINES: u32 = 3;
        let made = self.origins.iter().filter(|origin| origin.symbol.file == file).map(|origin| origin.line);
        let is_same_statement = |printed: &u32, line: u32| {
            let text = self.texts.of(file);
            let opens = || text.lines().nth(*printed as usize - 1).is_some_and(|it| it.trim_end().ends_with('('));
            (1..line).contains(printed) && line - printed <= STATEMENT_LINES && opens()
        };
        made.map(|line| frame.line.filter(|printed| is_same_statement(printed, line)).unwrap_or(line)).collect()
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The definitions with the frame's name: those of its owner, if the file has any.
fn functions_named(facts: Facts<'_>, frame: &Frame) -> Vec<DefId> {
    let Some((name, owners)) = frame.names.split_last() else { return Vec::new() };
    let has_name = |&id: &DefId| {
        let def = facts.def(id);
        let is_meant = facts.str(def.name) == name || name == "constructor" && def.kind() == Kind::Constructor;
        is_meant
            && !def.flags.contains(DefFlags::DECLARATION)
            && (def.kind().is_executable() || def.end_line > def.start_line)
    };
    let mut found: Vec<DefId> = facts.def_ids().filter(has_name).collect();
    let is_owned = |&id: &DefId| owners.last().is_some_and(|owner| facts.owner_name(id) == owner);
    if found.iter().any(is_owned) {
        found.retain(is_owned);
    }
    found
}

/// The function around a line, or else the innermost definition.
pub(super) fn function_at(facts: Facts<'_>, line: u32) -> Option<DefId> {
    let innermost = facts.def_at_line(line)?;
    facts.def_chain(innermost).find(|&def| facts.def(def).kind().is_executable()).or(Some(innermost))
}

fn lines_calling(facts: Facts<'_>, callee: &Frame) -> Vec<u32> {
    let name = match &callee.names[..] {
        _ if callee.is_closure => return Vec::new(),
        [.., class, last] if last == "constructor" => class,
        [.., name] => name,
        [] => return Vec::new(),
    };
    let calls = facts.refs().iter().filter(|it| it.role() == Role::Call && facts.str(it.name) == name);
    calls.map(|call| call.line).collect()
}
