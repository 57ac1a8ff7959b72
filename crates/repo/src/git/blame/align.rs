//! Where some lines of a text were in an older text. Lines count from 0 here.

use std::collections::HashSet;
use std::ops::Range;

use gix::diff::blob::{Algorithm, Diff, Hunk, InternedInput};

/// A hunk is searched this far for the earlier form of a line.
const MOST_TRIED: usize = 400;

/// Two versions of a text, line against line. Indentation does not count, so lines are followed into a block.
pub(super) struct Alignment<'a> {
    /// Before their lines are trimmed, the old and the new.
    texts: [&'a str; 2],
    pub(super) old: Vec<&'a str>,
    pub(super) new: Vec<&'a str>,
    pub(super) hunks: Vec<Hunk>,
}

/// Where lines were, and how many of those that say something are found there.
pub(super) struct Found {
    pub(super) lines: Range<usize>,
    pub(super) matched: usize,
}

impl<'a> Alignment<'a> {
    pub(super) fn new(old: &'a str, new: &'a str) -> Self {
        let texts = [old, new];
        let [old, new] = texts.map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        let mut input = InternedInput::default();
        input.update_before(old.iter().copied());
        input.update_after(new.iter().copied());
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_lines(&input);
        Self { texts, old, new, hunks: diff.hunks().collect() }
    }

    /// The old place of a new line, or else the hunk that added it.
    pub(super) fn old_line(&self, line: usize) -> Result<usize, &Hunk> {
        let before = self.hunks.partition_point(|hunk| hunk.after.start as usize <= line);
        match before.checked_sub(1).map(|last| &self.hunks[last]) {
            None => Ok(line),
            Some(hunk) if line < hunk.after.end as usize => Err(hunk),
            Some(hunk) => Ok(line - hunk.after.end as usize + hunk.before.end as usize),
        }
    }

    /// Where the new `lines` were. None if nothing of them was there: a brace or a blank line is no evidence.
    pub(super) fn locate(&self, lines: Range<usize>) -> Option<Found> {
        let telling: Vec<usize> = lines.clone().filter(|&line| is_distinctive(self.new[line])).collect();
        let anchor = |(index, &line): (usize, &usize)| {
            // The first lines name it, and the last bounds it. For those, an earlier form will do.
            let is_edge = index < 2 || index + 1 == telling.len();
            let earlier = |hunk| is_edge.then(|| self.earlier_form(line, hunk)).flatten();
            Some((line, self.old_line(line).map_or_else(earlier, Some)?))
        };
        let anchors: Vec<_> = telling.iter().enumerate().filter_map(anchor).collect();
        if telling.is_empty() {
            let mut kept = lines.filter_map(|line| self.old_line(line).ok());
            let first = kept.next()?;
            return Some(Found { lines: first..kept.next_back().unwrap_or(first) + 1, matched: 0 });
        }
        let span = self.span(&anchors, &self.new, lines.clone())?;
        let end = telling.last().and_then(|&last| self.end_of_replaced(last, &lines)).unwrap_or(0);
        Some(Found { lines: span.start..span.end.max(end), matched: anchors.len() })
    }

    /// If the end of `lines`, with `last` in it, took the place of other lines as deeply indented, where those end.
    fn end_of_replaced(&self, last: usize, lines: &Range<usize>) -> Option<usize> {
        let hunk = self.old_line(last).err().filter(|hunk| hunk.after.start as usize > lines.start)?;
        let (old, new) = (hunk.before.start as usize, hunk.after.start as usize);
        let depth = indents(self.texts[1], new).take(last + 1 - new).flatten().min()?;
        let replaced = indents(self.texts[0], old).take(hunk.before.len());
        let count = replaced.take_while(|indent| indent.is_none_or(|indent| indent >= depth)).count();
        Some((old..old + count).rfind(|&line| !self.old[line].is_empty())? + 1)
    }

    /// Where this diff took away most of `lines` of another text, or of this one.
    pub(super) fn locate_removed(&self, text: &[&str], lines: Range<usize>) -> Option<Found> {
        /// One short line is the same in many places by chance.
        const FEWEST_BYTES: usize = 20;
        let mut wanted = std::collections::HashMap::new();
        for line in lines.clone().rev().filter(|&line| is_distinctive(text[line])) {
            wanted.insert(text[line], line);
        }
        let removed = self.hunks.iter().flat_map(|hunk| hunk.before.start as usize..hunk.before.end as usize);
        let pairs: Vec<_> = removed.filter_map(|old| Some((*wanted.get(self.old[old])?, old))).collect();
        let runs = pairs.chunk_by(|a, b| b.1 - a.1 <= lines.len().min(b.0.abs_diff(a.0) + 8));
        let distinct = |run: &[(usize, usize)]| run.iter().map(|&(new, _)| new).collect::<HashSet<_>>();
        let best = runs.max_by_key(|run| distinct(run).len())?;
        let (matched, bytes) = (distinct(best).len(), distinct(best).iter().map(|&new| text[new].len()).sum::<usize>());
        let is_same = 2 * matched >= wanted.len() + usize::from(wanted.len() > 2) && bytes >= FEWEST_BYTES;
        is_same.then(|| Some(Found { lines: self.span(best, text, lines)?, matched })).flatten()
    }

    /// The block that this diff took away, and that starts much as the new `lines` do where they define `name`.
    pub(super) fn locate_rewritten(&self, lines: Range<usize>, name: &str) -> Option<Found> {
        let head = words(self.new[lines].iter().find(|line| occurrences(line, name) > 0)?);
        let removed = self.hunks.iter().flat_map(|hunk| hunk.before.start as usize..hunk.before.end as usize);
        let named = removed.filter(|&line| occurrences(self.old[line], name) > 0);
        let (_, first) =
            named.map(|line| (likeness(&head, &words(self.old[line])), line)).filter(|it| it.0 >= 50).max()?;
        let mut indents = indents(self.texts[0], first);
        let own = indents.next()??;
        let inner = indents.take_while(|indent| indent.is_none_or(|indent| indent > own)).count();
        let last = (first..=first + inner).rfind(|&line| !self.old[line].is_empty())?;
        let is_closed =
            last > first && self.old.get(last + 1).is_some_and(|line| !line.is_empty() && !is_distinctive(line));
        Some(Found { lines: first..last + 1 + usize::from(is_closed), matched: 1 })
    }

    /// From the first to the last old line of `anchors`, and on over the equal lines that `lines` has beyond them.
    fn span(&self, anchors: &[(usize, usize)], text: &[&str], lines: Range<usize>) -> Option<Range<usize>> {
        let (first, last) = (anchors.iter().min_by_key(|it| it.1)?, anchors.iter().max_by_key(|it| it.1)?);
        let is_equal = |&(new, old): &(usize, usize)| text[new] == self.old[old];
        let above = (lines.start..first.0).rev().zip((0..first.1).rev()).take_while(is_equal).count();
        let (mut end, mut rest) = (last.1 + 1, last.0 + 1..lines.end);
        // What was added at the end lies between the last anchor and the closing lines.
        while self.old.get(end).is_some_and(|old| rest.any(|new| text[new] == *old)) {
            end += 1;
        }
        Some(first.1 - above..end)
    }

    fn earlier_form(&self, line: usize, hunk: &Hunk) -> Option<usize> {
        let best = |line: &str, side: &[&str], among: &Range<u32>| {
            let own = words(line);
            let scored =
                among.clone().take(MOST_TRIED).map(|at| (likeness(&own, &words(side[at as usize])), at as usize));
            scored.max_by_key(|&(percent, at)| (percent, std::cmp::Reverse(at)))
        };
        let (percent, old) = best(self.new[line], &self.old, &hunk.before)?;
        // A new key is much like the one above it, which only gained a comma.
        let is_mutual = best(self.old[old], &self.new, &hunk.after).is_none_or(|(rival, _)| rival <= percent);
        let is_in_its_place = old - hunk.before.start as usize == line - hunk.after.start as usize;
        let is_only_pair = hunk.before.len() == 1 && hunk.after.len() == 1;
        (is_mutual
            && percent
                >= if is_only_pair {
                    15
                } else if is_in_its_place {
                    25
                } else {
                    40
                })
        .then_some(old)
    }
}

pub(super) fn is_distinctive(line: &str) -> bool {
    line.chars().filter(|c| c.is_alphanumeric()).nth(3).is_some()
}

pub(super) fn occurrences(text: &str, word: &str) -> u32 {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole =
        |&(at, _): &(usize, &str)| !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word);
    text.match_indices(word).filter(is_whole).count() as u32
}

/// Of each line from `first` on. A blank one has none.
fn indents(text: &str, first: usize) -> impl Iterator<Item = Option<usize>> {
    text.lines().skip(first).map(|line| line.find(|c: char| !c.is_whitespace()))
}

fn words(line: &str) -> HashSet<&str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

/// The share of their letters that two sets of words have in common, in percent.
fn likeness(a: &HashSet<&str>, b: &HashSet<&str>) -> usize {
    let letters = |words: &mut dyn Iterator<Item = &&str>| words.map(|word| word.len()).sum::<usize>();
    (100 * letters(&mut a.intersection(b))).checked_div(letters(&mut a.union(b))).unwrap_or(0)
}
