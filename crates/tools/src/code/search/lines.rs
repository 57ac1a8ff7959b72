//! The modes that match lines: word, text and regex.

use rayon::prelude::*;
use rutter_model::{DefFlags, DefId, DefRef, FileId};
use rutter_search::{Area, Pattern, Syntax};
use rutter_workspace::text::{Lines, counted, shorten, so_far};
use rutter_workspace::{Error, Result};

use super::row::{Detail, Found, Hit};
use super::{Mode, Search, Target};

impl Search<'_> {
    pub(super) fn lines(&self, query: &str, syntax: Syntax) -> Result<Found> {
        let Self { call, view, .. } = *self;
        let pattern = Pattern::new(query, syntax, self.args.ignore_case).map_err(|cause| {
            let next = if query.contains('\n') || query.contains("\\n") {
                "search for one line at a time"
            } else {
                "for literal text, use mode=text"
            };
            Error::usage(format!("argument `query` is not a valid pattern; {next}:\n{cause}"))
        })?;
        let mut files = pattern.candidates(view);
        files.retain(|&file| self.filter.admits_file(view, file));

        let search_file = |pattern: &mut Pattern, &file: &FileId| {
            let text = (!call.is_cancelled()).then(|| call.text(view, file)).flatten()?;
            Some(self.hits_in(file, pattern.matching_lines(&text))).filter(|hits| !hits.is_empty())
        };
        let mut by_file: Vec<Vec<Hit>> =
            files.par_iter().with_min_len(32).map_with(pattern.clone(), search_file).flatten().collect();
        call.check_cancelled()?;
        by_file.sort_by_cached_key(|hits| Area::of_file(view.info(hits[0].symbol.file)));

        let hits = by_file.concat();
        let lines = hits.iter().map(|hit| hit.count as usize).sum();
        let (mode, what) = match syntax {
            Syntax::Word => (Mode::Word, "the word"),
            Syntax::Text => (Mode::Text, "the text"),
            Syntax::Regex => (Mode::Regex, "the pattern"),
        };
        let summary = if hits.is_empty() {
            let next = if self.args.ignore_case { "mode=keyword" } else { "ignore_case, or mode=keyword" };
            let next = if syntax != Syntax::Regex && query.contains(['|', '\\']) { "mode=regex" } else { next };
            let (yet, among) = (so_far(view), if self.args.include_tests { "" } else { " outside tests" });
            format!("No line{among} has {what} `{}`{yet}. Try {next}.", shorten(query, 60))
        } else {
            format!("{} with {what} in {}", counted(lines, "line"), counted(by_file.len(), "file"))
        };
        Ok(Found { mode, summary, notes: Vec::new(), hits, detail: Detail::MatchedLine(Box::new(pattern)) })
    }

    /// One hit for each line, symbol or file, as the target says.
    fn hits_in(&self, file: FileId, lines: Vec<u32>) -> Vec<Hit> {
        let mut hits: Vec<Hit> =
            lines.into_iter().map(|line| Hit { symbol: DefRef { file, def: DefId::NONE }, line, count: 1 }).collect();
        if !self.args.include_tests && !hits.is_empty() {
            let facts = self.view.facts(file);
            let tests = facts.defs().iter().filter(|def| def.flags.contains(DefFlags::TEST));
            let tests: Vec<Lines> = tests.map(Lines::of).collect();
            hits.retain(|hit| !tests.iter().any(|test| test.contains(hit.line)));
        }
        // Otherwise only the lines on the page need their symbol.
        if !hits.is_empty() && (self.args.target == Target::Symbol || !self.filter.kinds.is_empty()) {
            let facts = self.view.facts(file);
            hits.retain_mut(|hit| {
                let mut around = facts.def_chain(facts.def_at_line(hit.line).unwrap_or(DefId::NONE));
                around
                    .find(|&def| self.filter.admits_kind(self.view, DefRef { file, def }))
                    .map(|def| hit.symbol.def = def)
                    .is_some()
            });
        }
        if self.args.target == Target::Symbol {
            hits.sort_by_key(|hit| hit.symbol.def);
        }
        hits.dedup_by(|next, kept| {
            let is_same =
                self.args.target == Target::File || self.args.target == Target::Symbol && next.symbol == kept.symbol;
            kept.count += u32::from(is_same);
            is_same
        });
        hits
    }
}
