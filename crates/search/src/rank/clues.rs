//! What points to a symbol besides its words.

use rutter_graph::View;
use rutter_model::{DefId, DefRef};

use crate::report::Origin;
use crate::{Area, Question, Step, Trace};

/// What a frame keeps of the weight of the one that it called.
const FRAME_DECAY: f32 = 0.7;
const MOST_FRAMES: usize = 12;
/// A capitalised word may be a name by chance.
const PLAIN_MENTION: f32 = 0.5;
/// A name with more definitions points to none.
const MOST_NAMESAKES: usize = 20;

#[derive(Clone, Copy)]
pub struct Clue {
    /// With no definition, the file.
    pub symbol: DefRef,
    pub reason: Reason,
    /// Up to 1, among clues of its kind.
    pub weight: f32,
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The innermost frame of the first trace, or the first place that a tool complains of.
    Raised,
    /// The same, but for the frames of other code that it called.
    LastProjectFrame,
    HasMessage,
    InTrace,
    /// The prose gives a line of it.
    Linked,
    Named,
    Overrides(DefRef),
    Uses(DefRef),
    UsedBy(DefRef),
}

impl Reason {
    pub(crate) fn is_first_frame(self) -> bool {
        matches!(self, Self::Raised | Self::LastProjectFrame)
    }

    /// Whether a program printed something that leads to the symbol.
    pub(crate) fn is_place(self) -> bool {
        self.is_first_frame() || matches!(self, Self::HasMessage | Self::InTrace)
    }

    /// Whether the question itself gives the symbol, and the graph did not lead to it.
    pub fn is_direct(self) -> bool {
        !matches!(self, Self::Overrides(_) | Self::Uses(_) | Self::UsedBy(_))
    }

    /// Sorts the most telling first.
    pub(super) fn strength(self) -> impl Ord {
        (!self.is_first_frame(), self != Self::HasMessage, self != Self::InTrace, !self.is_direct())
    }
}

/// Those that the question gives directly.
pub(super) fn find(view: &View, question: &Question, traces: &[Trace], origins: &[Origin]) -> Vec<Clue> {
    let mut clues = Vec::new();
    let mut weight = 1.0;
    for (index, frame) in traces.iter().flat_map(Trace::frames).take(MOST_FRAMES).enumerate() {
        let reason = match traces[0].steps[0] {
            Step::Project(_) if index == 0 => Reason::Raised,
            Step::Outside(_) if index == 0 => Reason::LastProjectFrame,
            _ => Reason::InTrace,
        };
        clues.push(Clue { symbol: frame.symbol, reason, weight, line: frame.line });
        weight *= FRAME_DECAY;
    }
    for &Origin { symbol, line, share } in origins {
        clues.push(Clue { symbol, reason: Reason::HasMessage, weight: share, line: Some(line) });
    }
    for mention in &question.mentions {
        let is_source = |target: &&DefRef| Area::of_file(view.info(target.file)) == Area::Source;
        let mut rivals: Vec<_> = mention.targets.iter().filter(is_source).map(|target| target.file).collect();
        rivals.sort_unstable();
        rivals.dedup();
        let is_file = mention.targets.first().is_some_and(|target| target.def == DefId::NONE);
        let weight = if is_file { 1.0 } else { mention.weight * if mention.is_plain { PLAIN_MENTION } else { 1.0 } };
        let weight = weight / rivals.len().max(1) as f32;
        let named = mention.targets.iter().take(MOST_NAMESAKES);
        let reason = |symbol: DefRef| if is_file && symbol.def != DefId::NONE { Reason::Linked } else { Reason::Named };
        clues.extend(named.map(|&symbol| Clue { symbol, reason: reason(symbol), weight, line: None }));
    }
    clues
}
