//! The mistakes that a change makes in its own files: names that lead nowhere, and uses that do not fit what they name.
//!
//! Each changed file is asked for its faults on both sides of the change. So an import that is taken away flags the lines
//! that needed it, and code that is only moved or laid out anew flags nothing.

mod faults;
mod judge;
mod lacks;
mod spelling;
mod stranded;
mod surroundings;

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use rutter_analysis::{Certainty, FilePair, Flagged};
use rutter_graph::View;
use rutter_model::FileId;
use rutter_resolve::Resolver;
use rutter_workspace::Call;

use self::faults::{Fault, Identity, faults_in};
use self::judge::Judge;
use self::surroundings::Surroundings;

pub(crate) fn find(call: &Call<'_>, before: &View, after: &View, pairs: &[FilePair]) -> Vec<Flagged> {
    let libraries = call.project().index().ok().and_then(|index| index.libraries(after));
    let projects = [before, after].map(|view| rutter_index::as_project(view, libraries.as_ref()));
    let [old_resolver, resolver] = projects.each_ref().map(|project| Resolver::new(project));
    let all_faults = |view: &View, resolver: &Resolver<'_>, side: fn(&FilePair) -> Option<FileId>| {
        let of = |pair: &FilePair| {
            side(pair).map(|file| faults_in(view, resolver, libraries.as_ref(), file)).unwrap_or_default()
        };
        pairs.par_iter().panic_fuse().map(of).collect::<Vec<Vec<Fault>>>()
    };
    let (old, new) = (all_faults(before, &old_resolver, |it| it.old), all_faults(after, &resolver, |it| it.new));
    let (old_counts, new_counts) = (counts(&old), counts(&new));
    let surroundings = Surroundings::new(call, after);
    let in_file = |(pair, faults): (&FilePair, &Vec<Fault>)| {
        let had = |fault: &Fault| old_counts.get(&fault.identity).copied().unwrap_or(0);
        let fresh: Vec<&Fault> = faults.iter().filter(|it| new_counts[&it.identity] > had(it)).collect();
        let file = fresh.first()?.site.file;
        let text = call.text(after, file)?;
        let old_text = pair.old.and_then(|old| call.text(before, old)).unwrap_or_default();
        let added = added_lines(&old_text, &text);
        let judge = Judge::new(&surroundings, &resolver, file, &text);
        let is_added = |fault: &Fault| {
            let line = after.reference(fault.site).line;
            added.get(added.partition_point(|lines| lines.end <= line)).is_some_and(|lines| lines.contains(&line))
        };
        let fresh = fresh.into_iter().filter(|it| is_added(it) || had(it) == 0 && it.may_follow_from_elsewhere());
        let verdicts = judge.all(fresh.collect()).into_iter().filter_map(|(fault, flagged)| match had(fault) {
            0 => Some(flagged),
            // Code that was there before has the same, so something that is out of sight may make it sound.
            _ => {
                (flagged.certainty == Certainty::Broken).then_some(Flagged { certainty: Certainty::ToCheck, ..flagged })
            }
        });
        Some(verdicts.collect::<Vec<_>>())
    };
    let found: Vec<Flagged> = pairs.par_iter().zip(&new).panic_fuse().filter_map(in_file).flatten().collect();
    [found, stranded::find(before, after, pairs)].concat()
}

fn counts(files: &[Vec<Fault>]) -> FxHashMap<&Identity, usize> {
    let mut counts = FxHashMap::default();
    for fault in files.iter().flatten() {
        *counts.entry(&fault.identity).or_default() += 1;
    }
    counts
}

/// In order.
fn added_lines(old: &str, new: &str) -> Vec<Range<u32>> {
    if old.is_empty() {
        return std::iter::once(1..u32::MAX).collect();
    }
    rutter_repo::hunks(old, new, 0).into_iter().map(|it| it.new_start..it.new_start + it.new_lines).collect()
}
