//! Checking a whole view, and saying which work would have to be redone.

use rutter_model::{DefId, DefRef, FileId};

use crate::file::Part;
use crate::inverse::Inverse;
use crate::{Damaged, View};

/// The steps of a build, in order. Each can be redone from what the ones before it stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The list of files, without which nothing else can be found.
    Files,
    Facts,
    Edges,
    /// The lookup tables and search postings.
    Tables,
    /// The edits saved since the snapshot.
    Overlay,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub stage: Stage,
    pub message: String,
}

impl View {
    /// Checks every stored byte against its checksum, and then the parts against each other.
    pub fn validate(&self) -> Vec<Fault> {
        let bad_blocks = self.base.body.bad_blocks();
        let mut faults = Vec::new();
        let mut report = |stage, message| faults.push(Fault { stage, message });
        let fails = |read: &dyn Fn() -> bool| Damaged::catch(read) != Ok(true);

        if Damaged::catch(|| (self.base.rows.all(), self.base.labels.all())).is_err() {
            report(Stage::Files, "the list of files fails its checksum".to_owned());
            return faults;
        }
        if fails(&|| self.files().map(|file| self.info(file).path).is_sorted_by(|a, b| a < b)) {
            report(Stage::Files, "the list of files is not a sorted list of paths".to_owned());
            return faults;
        }
        let mut sound = true;
        for (stage, what, check) in [
            (Stage::Facts, "facts", Self::has_sound_facts as fn(&Self, FileId) -> bool),
            (Stage::Edges, "edges", Self::has_sound_edges),
        ] {
            let bad: Vec<FileId> = self.files().filter(|&file| fails(&|| check(self, file))).collect();
            if let Some(&first) = bad.first() {
                let others = if bad.len() > 1 { format!(" and {} other files", bad.len() - 1) } else { String::new() };
                report(stage, format!("the {what} of {}{others} are damaged", self.path(first)));
                sound = false;
            }
        }
        for inverse in Inverse::ALL {
            // A table can be compared with its sources only if those can be read.
            let agrees = || {
                let stored = self.base.inverse(inverse).all();
                !bad_blocks.is_empty() || !sound || stored == self.base.invert(inverse).all()
            };
            if fails(&agrees) {
                report(Stage::Tables, format!("the {inverse:?} table is damaged"));
            }
        }
        if Damaged::catch(|| self.base.postings().all()).is_err() {
            report(Stage::Tables, "the search postings are damaged".to_owned());
        }
        if let (Some(offset), true) = (bad_blocks.first(), faults.is_empty()) {
            faults.push(Fault { stage: Stage::Tables, message: format!("the block at byte {offset} is damaged") });
        }
        faults
    }

    fn has_sound_facts(&self, file: FileId) -> bool {
        self.content(file);
        let facts = self.facts(file);
        facts.defs().len() as u64 == self.file_totals(file).symbols
            && [facts, self.parsed_facts(file)].iter().all(|facts| facts.is_well_formed(self.info(file).lines))
    }

    fn has_sound_edges(&self, file: FileId) -> bool {
        let exists = |target: DefRef| {
            self.contains(target.file)
                && (target.def == DefId::NONE || u64::from(target.def.0) < self.file_totals(target.file).symbols)
        };
        let links = self.links(file);
        if !links.is_whole() {
            return false;
        }
        self.resolution(file);
        let current = |target| match self.overlay.replaces(file, Part::Links) {
            true => Some(target),
            false => self.overlay.renumbered.forward(target),
        };
        // Damaged facts are reported as such, and say nothing about the edges.
        let references = Damaged::catch(|| self.facts(file).refs().len()).unwrap_or(links.len());
        (references == links.len() || !self.is_complete()) && links.targets().all(|to| current(to).is_some_and(exists))
    }
}
