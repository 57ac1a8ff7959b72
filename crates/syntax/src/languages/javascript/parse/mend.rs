//! Writes over as little as will let the parser go on, at each place where it stops. Every offset is kept.
//!
//! The parser itself judges each attempt. It is shown only the item that is being mended and what follows it, behind
//! the heads of the items around that, so that thousands of errors do not each cost a parse of the file.

use oxc_allocator::Allocator;
use oxc_parser::config::NoTokensParserConfig;
use oxc_span::SourceType;
use rutter_model::{Fault, GapKind, Span};

use super::items::Outline;
use super::offsets::write_over;
use super::scanner::{Class, Scan, Token};

/// An attempt that gets the parser past so many more tokens is taken at once.
const CONVINCING: usize = 12;

/// What may be missing between two tokens, the likeliest first.
const FILLS: [&str; 7] = ["0", ";", ",", "{}", ":0", "()", ">"];

/// How many bytes may be parsed for each byte of the text, and in all.
const EFFORT_PER_BYTE: usize = 400;
const MOST_EFFORT: usize = 256 << 20;

pub(super) struct Repair {
    pub(super) fault: Fault,
    /// An operator stands right before the end of its statement or list, which no dialect allows.
    pub(super) lacks_operand: bool,
}

/// A piece of the text, and what to write over it before blanks.
type Edit = (Span, &'static str);

/// The item that a parse starts at. None for the whole text.
type Start = Option<usize>;

struct Mender {
    text: String,
    tokens: Vec<Token>,
    holes: Vec<Span>,
    outline: Outline,
    judge: Judge,
}

/// The parser, with a limit on its work.
struct Judge {
    dialect: SourceType,
    allocator: Allocator,
    effort_left: usize,
}

impl Judge {
    fn stop_in(&mut self, text: &str) -> Option<Fault> {
        self.allocator.reset();
        let tree = super::run(&self.allocator, text, self.dialect, NoTokensParserConfig);
        let fault = tree.panicked.then(|| super::refusals(&tree, text).max_by_key(|fault| fault.span.end)).flatten();
        let effort = fault.as_ref().map_or(text.len(), |fault| fault.span.end as usize);
        self.effort_left = self.effort_left.saturating_sub(effort + 64);
        fault
    }
}

/// `text` has its brackets in pairs.
pub(super) fn mend(text: String, dialect: SourceType) -> (String, Vec<Repair>) {
    let Scan { tokens, holes, .. } = Scan::of(&text);
    let (outline, effort_left) =
        (Outline::of(&text, &tokens), ((text.len() + 4096) * EFFORT_PER_BYTE).min(MOST_EFFORT));
    let mut mender =
        Mender { text, tokens, holes, outline, judge: Judge { dialect, allocator: Allocator::new(), effort_left } };
    let (mut repairs, mut start) = (Vec::new(), None);
    loop {
        let Some(fault) = mender.probe(start) else {
            // The last word is that of a parse which leaves nothing out.
            if start.take().is_none() {
                break;
            }
            continue;
        };
        let Some((repair, next)) = mender.repair(&fault) else {
            let rest = mender.give_up(fault.span.start);
            repairs.extend([fault, rest].map(|fault| Repair { fault, lacks_operand: false }));
            break;
        };
        repairs.push(repair);
        start = next;
    }
    (mender.text, repairs)
}

impl Mender {
    /// Where the parser stops.
    fn probe(&mut self, start: Start) -> Option<Fault> {
        let (from, context) = start.map_or((0, String::new()), |item| self.context(item));
        // The heads are pieces of what stands before the item, so they fit there, and the rest need not be copied.
        let room = self.text.floor_char_boundary(from - context.len())..from;
        let hidden = self.text[room.clone()].to_owned();
        self.text.replace_range(room.clone(), &(" ".repeat(room.len() - context.len()) + &context));
        let fault = self.judge.stop_in(&self.text[room.start..]);
        self.text.replace_range(room.clone(), &hidden);

        let fault = fault?;
        if fault.cause == "unterminated string"
            && let Some(fault) = self.in_hole(from as u32)
        {
            return Some(fault);
        }
        let span = Span::new(fault.span.start + room.start as u32, fault.span.end + room.start as u32);
        match start {
            // It points into a head, whose offsets are not those of the text.
            Some(item) if (span.start as usize) < from => self.probe(self.outline.parent(item)),
            _ => self.in_arrow_head(span.start).or(Some(Fault { span, ..fault })),
        }
    }

    /// The parser reports an error at the `}` of a template's hole as a string that never ends, and without its place.
    fn in_hole(&mut self, from: u32) -> Option<Fault> {
        let holes = &self.holes[self.holes.partition_point(|hole| hole.end < from)..];
        let is_wrong = |hole: &&Span| {
            let alone = ["async function* f() { x = ", hole.of(&self.text), " }"].concat();
            Span::new(hole.end, hole.end + 1).of(&self.text) == "}" && self.judge.stop_in(&alone).is_some()
        };
        let end = holes.iter().find(is_wrong)?.end;
        Some(Fault { kind: GapKind::Unexpected, span: Span::new(end, end + 1), cause: "unexpected `}`".to_owned() })
    }

    /// The parser takes the head of an arrow that has an error for an expression, and then stops at its first type. As
    /// the head of a `function`, it shows its real error.
    fn in_arrow_head(&mut self, stop: u32) -> Option<Fault> {
        const KEYWORD: &str = "function f";
        let at = self.token_at(stop);
        let partner = |index: usize| self.outline.partner(index);
        let lists = self.outline.around(stop).filter_map(|item| self.outline.items[item].within);
        let openers = lists.take(2).map(|(_, after)| self.tokens.partition_point(|token| token.span.end < after));
        let is_head =
            |&open: &usize| self.spelling(open) == "(" && matches!(self.spelling(partner(open) + 1), ":" | "=>");
        let open =
            std::iter::once(partner(at.checked_sub(1)?)).filter(|&open| open + 1 < at).chain(openers).find(is_head)?;
        let arrow = self.outline.siblings(open).take(4 * CONVINCING).find(|&it| self.spelling(it) == "=>")?;
        let head = Span::new(self.tokens[open].span.start, self.tokens[arrow].span.start);
        let fault = self.judge.stop_in(&[KEYWORD, head.of(&self.text), " {}"].concat())?;
        let [start, end] =
            [fault.span.start, fault.span.end].map(|at| (head.start + at).saturating_sub(KEYWORD.len() as u32));
        (stop < start && end <= head.end).then(|| Fault { span: Span::new(start, end), ..fault })
    }

    /// Where an item starts, and the heads of the items around it.
    fn context(&self, item: usize) -> (usize, String) {
        let items = &self.outline.items;
        let outwards = std::iter::successors(items[item].within, |&(holder, _)| items[holder].within);
        let heads: Vec<&str> = outwards.map(|(it, end)| Span::new(items[it].span.start, end).of(&self.text)).collect();
        (items[item].span.start as usize, heads.into_iter().rev().collect())
    }

    /// Gets the parser past `fault`, and says where to go on from.
    fn repair(&mut self, fault: &Fault) -> Option<(Repair, Start)> {
        if self.judge.effort_left == 0 {
            return None;
        }
        let at = self.token_at(fault.span.start);
        let before: Vec<usize> = (0..at).rev().filter(|&index| !self.is_blank(index)).take(3).collect();
        let edits = self.edits(at, &before);
        let first = edits.iter().map(|(span, _)| span.start).fold(fault.span.start, u32::min);
        let mut start = self.outline.last_at(first);
        // An item may need more before it than the heads, as a statement needs its `case`.
        while let Some(item) = start.filter(|_| self.probe(start).is_none_or(|other| other.span != fault.span)) {
            start = self.outline.parent(item);
        }
        let lacks_operand = matches!(self.spelling(at), ";" | ")" | "}" | "")
            && matches!(self.spelling(at.wrapping_sub(1)), "=" | "+" | "." | "&&" | "||");
        let (edit, span) = match self.best(start, self.token_at(fault.span.end.max(1) - 1).max(at), &edits) {
            Some(edit @ (_, "")) => {
                (edit, Span::new(edit.0.start.min(fault.span.start), edit.0.end.max(fault.span.end)))
            }
            Some(edit) => (edit, fault.span),
            None => {
                let is_at_end = self.tokens.get(at).is_none_or(|token| token.class == Class::Close);
                let culprit = self.tokens[if is_at_end { *before.first()? } else { at }].span.start;
                let item = self.outline.around(culprit).next()?;
                start = Some(item).min(start);
                ((self.outline.items[item].span, ""), self.outline.items[item].span)
            }
        };
        self.write(edit);
        Some((Repair { fault: Fault { span, ..fault.clone() }, lacks_operand }, start))
    }

    /// What to try where the parser stops at the token `at`, the least harmful first. Brackets stay in pairs.
    fn edits(&self, at: usize, before: &[usize]) -> Vec<Edit> {
        let span = |index: usize| self.tokens[index].span;
        // The text between two holes of a template closes one and opens the other.
        let is_plain = |&index: &usize| {
            index < self.tokens.len() && self.outline.partner(index) == index && !self.spelling(index).ends_with("${")
        };
        let (own, last) = (Some(at).filter(is_plain), before.first().copied().filter(is_plain));
        let mut edits = Vec::new();
        // A line that was left unfinished takes the first word of the next for its own.
        if let [first, unfinished, ..] = *before
            && self.tokens[first].indent.is_some()
            && is_plain(&unfinished)
        {
            edits.push((span(unfinished), ""));
        }
        let end = before.first().map_or(0, |&last| span(last).end);
        let room = self.text[end as usize..].bytes().take(2).take_while(u8::is_ascii_whitespace).count();
        let fills = FILLS.into_iter().filter(|fill| fill.len() <= room);
        edits.extend(fills.map(|fill| (Span::new(end, end + fill.len() as u32), fill)));
        let (mark, word) = (last.filter(|&last| self.tokens[last].class == Class::Mark), last);
        edits.extend([mark, own, word.filter(|_| mark.is_none())].into_iter().flatten().map(|index| (span(index), "")));
        edits.extend(own.into_iter().flat_map(|own| [(span(own), "0"), (span(own), ",")]));
        edits.extend(last.zip(own).map(|(last, own)| (Span::new(span(last).start, span(own).end), "")));
        if let [last, earlier, ..] = *before
            && [last, earlier].iter().all(is_plain)
        {
            edits.push((Span::new(span(earlier).start, span(last).end), ""));
        }
        // Brackets that hold little go with what they hold.
        let partner = self.outline.partner(at);
        if (1..=CONVINCING).contains(&partner.abs_diff(at)) {
            edits.push((Span::new(span(at.min(partner)).start, span(at.max(partner)).end), ""));
        }
        // The rest of its item, but for the mark that ends that.
        let item = self.tokens.get(at).and_then(|token| self.outline.around(token.span.start).next());
        if let Some(item) = item.map(|item| self.outline.items[item].span).filter(|_| own.is_some()) {
            let rest = Span::new(span(at).start, item.end).of(&self.text).trim_end_matches([',', ';']);
            edits.extend(
                (!rest.contains('\n')).then_some((Span::new(span(at).start, span(at).start + rest.len() as u32), "")),
            );
        }
        // An item that is left unfinished would else cost each of those after it.
        let unfinished = before.first().and_then(|&last| self.outline.around(span(last).start).next());
        let unfinished = unfinished.map(|item| self.outline.items[item].span);
        edits.extend(
            unfinished
                .filter(|item| {
                    self.tokens.get(at).is_some_and(|it| it.class != Class::Close && item.end <= it.span.start)
                })
                .map(|item| (item, "")),
        );
        edits
    }

    /// The edit that gets the parser furthest past the token `at`, if any does.
    fn best(&mut self, start: Start, at: usize, edits: &[Edit]) -> Option<Edit> {
        let (mut best, mut furthest) = (None, at);
        for &edit in edits {
            let old = edit.0.of(&self.text).to_owned();
            self.write(edit);
            let reached = self.probe(start).map_or(usize::MAX, |fault| self.token_at(fault.span.start));
            self.text.replace_range(edit.0.range(), &old);
            if reached > furthest {
                (best, furthest) = (Some(edit), reached);
            }
            if furthest > at + CONVINCING {
                break;
            }
        }
        best
    }

    /// Leaves out everything from the outermost item around `offset` on.
    fn give_up(&mut self, offset: u32) -> Fault {
        let outermost = std::iter::successors(self.outline.last_at(offset), |&it| self.outline.parent(it));
        let span =
            Span::new(outermost.last().map_or(0, |it| self.outline.items[it].span.start), self.text.len() as u32);
        self.write((span, ""));
        Fault { kind: GapKind::Unparsed, span, cause: "the rest has too many errors".to_owned() }
    }

    fn write(&mut self, (span, fill): Edit) {
        write_over(&mut self.text, span, fill);
    }

    /// The first token that is left and reaches beyond `offset`.
    fn token_at(&self, offset: u32) -> usize {
        let first = self.tokens.partition_point(|token| token.span.end <= offset);
        (first..self.tokens.len()).find(|&index| !self.is_blank(index)).unwrap_or(self.tokens.len())
    }

    fn is_blank(&self, index: usize) -> bool {
        self.spelling(index).starts_with(' ')
    }

    fn spelling(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.span.of(&self.text))
    }
}
