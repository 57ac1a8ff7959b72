//! Each question is answered once, even where questions lead round in circles.

use rustc_hash::FxHashMap;
use rutter_model::{ExprId, FileId, Name};

use super::Engine;
use super::hierarchy::Lineage;
use crate::ty::{File, Meaning, Place, Ty, Want};

/// How many questions may be open at once, and how many one reference may ask. Real code stays far
/// below both; beyond them the reference is left as possible.
const MAX_DEPTH: u32 = 256;
const MAX_STEPS: u32 = 20_000;

/// An answer that had less depth than this left may have failed for that alone, and serves only one reference.
const AMPLE_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question<'a> {
    Expr(File<'a>, ExprId, Want),
    WildcardSource(File<'a>, ExprId),
    ModuleMember(Place<'a>, Name<'a>, Want),
    ExportedMember(Place<'a>, Name<'a>, Want),
    NamespaceMember(File<'a>, &'a str, Name<'a>, Want),
    Lineage(Place<'a>),
    Extensions(Option<Place<'a>>, Name<'a>),
}

/// What is known of each question. Nearly all are about an expression, and those are found with the least work.
pub(super) struct Memos<'a> {
    home: File<'a>,
    /// These three give places in `memos`, or zero for none yet. This one goes by expression, and then by want.
    of_home: Vec<[u32; 3]>,
    of_other_files: FxHashMap<(FileId, ExprId, Want), u32>,
    others: FxHashMap<Question<'a>, u32>,
    memos: Vec<Memo<'a>>,
}

impl<'a> Memos<'a> {
    pub(super) fn new(home: File<'a>) -> Self {
        let of_home = vec![[0; 3]; home.expr_ids().size_hint().0];
        Self {
            home,
            of_home,
            of_other_files: FxHashMap::default(),
            others: FxHashMap::default(),
            memos: vec![Memo::Absent],
        }
    }

    pub(super) fn is_asked(&mut self, question: Question<'a>) -> bool {
        let place = self.place(question);
        !matches!(self.memos[place], Memo::Absent)
    }

    pub(super) fn forget(&mut self, question: Question<'a>) {
        let place = self.place(question);
        self.memos[place] = Memo::Absent;
    }

    #[inline]
    fn place(&mut self, question: Question<'a>) -> usize {
        let place = match question {
            Question::Expr(file, id, want) if file == self.home && id.index() < self.of_home.len() => {
                &mut self.of_home[id.index()][want as usize]
            }
            Question::Expr(file, id, want) => self.of_other_files.entry((file.0.id, id, want)).or_default(),
            _ => self.others.entry(question).or_default(),
        };
        if *place == 0 {
            *place = self.memos.len() as u32;
            self.memos.push(Memo::Absent);
        }
        *place as usize
    }
}

#[derive(Clone, Copy)]
enum Memo<'a> {
    Absent,
    /// Questions are numbered as they are opened. One `is_met` once another has run into it.
    Open {
        number: u32,
        is_met: bool,
    },
    /// A search that found nothing while the question numbered `cycle` was open. That stands for as long as the
    /// questions it ran into find nothing either. Else modules that import each other would be walked in every order.
    Fruitless {
        cycle: u32,
    },
    Done(&'a Answer<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Answer<'a> {
    Meaning(Option<Meaning<'a>>),
    Lineage(Lineage<'a>),
    Places(&'a [Place<'a>]),
    /// The question depends on itself.
    Cycle,
    /// It went past the limits.
    Exhausted,
}

fn is_fruitless(question: Question<'_>, answer: Answer<'_>) -> bool {
    match (question, answer) {
        (Question::ModuleMember(..) | Question::ExportedMember(..), Answer::Meaning(None)) => true,
        (Question::WildcardSource(..), Answer::Meaning(Some(source))) => {
            matches!(source.ty, Ty::Unknown | Ty::Never | Ty::External { .. })
        }
        _ => false,
    }
}

impl<'a> Engine<'a> {
    /// An answer that leaned on an open question is partial, and is not kept beyond that question.
    pub(super) fn ask(&mut self, question: Question<'a>, work: impl FnOnce(&mut Self) -> Answer<'a>) -> Answer<'a> {
        let place = self.memo.place(question);
        match &mut self.memo.memos[place] {
            Memo::Done(answer) => return **answer,
            Memo::Fruitless { cycle } => {
                self.cycle = self.cycle.min(*cycle);
                return Answer::Meaning(None);
            }
            Memo::Open { number, is_met } => {
                (self.cycle, *is_met) = (self.cycle.min(*number), true);
                return Answer::Cycle;
            }
            Memo::Absent if self.depth >= MAX_DEPTH || self.steps >= MAX_STEPS => return Answer::Exhausted,
            Memo::Absent => {}
        }
        let (number, earlier) = (self.opened, self.fruitless.len());
        let outer_cycle = std::mem::replace(&mut self.cycle, u32::MAX);
        self.memo.memos[place] = Memo::Open { number, is_met: false };
        (self.opened, self.depth, self.steps) = (number.saturating_add(1), self.depth + 1, self.steps + 1);
        let answer = stacker::maybe_grow(256 << 10, 4 << 20, || work(self));
        self.depth -= 1;
        if self.depth + AMPLE_DEPTH >= MAX_DEPTH {
            self.cramped.push(question);
        }
        let voids_fruitless = if self.cycle >= number {
            self.memo.memos[place] = Memo::Done(self.arena.alloc(answer));
            self.cycle = u32::MAX;
            true
        } else if is_fruitless(question, answer) {
            self.memo.memos[place] = Memo::Fruitless { cycle: self.cycle };
            self.fruitless.push(question);
            false
        } else {
            matches!(std::mem::replace(&mut self.memo.memos[place], Memo::Absent), Memo::Open { is_met: true, .. })
        };
        if voids_fruitless && self.fruitless.len() > earlier {
            self.fruitless.drain(earlier..).for_each(|void| self.memo.forget(void));
        }
        self.cycle = self.cycle.min(outer_cycle);
        answer
    }

    /// Asks for a member that may be absent.
    pub(super) fn ask_member(
        &mut self,
        question: Question<'a>,
        work: impl FnOnce(&mut Self) -> Option<Meaning<'a>>,
    ) -> Option<Meaning<'a>> {
        match self.ask(question, |engine| Answer::Meaning(work(engine))) {
            Answer::Meaning(meaning) => meaning,
            Answer::Cycle => Some(Meaning::NEVER),
            _ => Some(Meaning::UNKNOWN),
        }
    }
}
