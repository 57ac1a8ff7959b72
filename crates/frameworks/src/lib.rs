//! The derived layer: what frameworks define and call, which no single file's text shows.
//!
//! A framework reads a file's facts, asks the resolver about them, and adds definitions, types and references to those
//! facts. The resolver then treats these as it does any others, so every reader of the graph gains them at once.
//!
//! It works in two steps, neither of which sees what the second adds, so that the order of files cannot matter. In the first
//! a file may *announce* something under a topic, such as "this function listens to that signal". In the second a file
//! reads the announcements that it needs, and *derives* its additions.
//!
//! This crate must not know a parser, the file system or the index.

mod announce;
mod catalogues;
mod chains;
mod conventions;
mod framework;
mod frameworks;
mod inflection;
mod queries;
mod reader;
mod routing;
mod shared_names;
mod tables;
mod writer;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use rutter_model::{Facts, FactsBuf, FileId, Key, Lookup};
use rutter_resolve::{Project, Resolver};

use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

/// Whether any framework may have something to say of a file. If none does, it needs neither step.
pub fn concerns(path: &str, facts: Facts<'_>) -> bool {
    !framework::concerned(path, facts).is_empty()
}

/// Declarations of frameworks' types, to be read with the prelude of a language family and in its language.
pub fn stubs(family: &str) -> String {
    let of_family = frameworks::ALL.iter().filter(|it| it.families.iter().any(|own| own.as_str() == family));
    of_family.flat_map(|framework| [framework.stubs, "\n"]).collect::<String>().trim().to_owned()
}

/// What frameworks add to one file.
#[derive(Default)]
pub struct Derivation {
    /// The file's facts with the additions, if there are any.
    pub facts: Option<FactsBuf>,
    /// What it publishes beyond the keys of its text, sorted.
    pub keys: Vec<Key>,
    /// It holds until one of these has a new answer, as [`rutter_resolve::changed`] and [`Deriver::changed`] tell.
    pub lookups: Vec<Lookup>,
}

/// Derives the files of one project, from any number of threads.
pub struct Deriver<'p> {
    /// Gives each file's facts as they were parsed.
    project: &'p dyn Project,
    resolver: Resolver<'p>,
    /// The files that announced under a topic when they were last derived.
    stored: &'p (dyn Fn(Key) -> Vec<FileId> + Sync),
    /// Those that are known to now, beyond these.
    fresh: FxHashMap<Key, Vec<FileId>>,
    announced: Box<[OnceLock<Arc<Announcements>>]>,
    concerned: Box<[OnceLock<Box<[&'static Framework]>>]>,
}

impl<'p> Deriver<'p> {
    pub fn new(project: &'p dyn Project, stored: &'p (dyn Fn(Key) -> Vec<FileId> + Sync)) -> Self {
        let announced = (0..project.file_bound()).map(|_| OnceLock::new()).collect();
        let concerned = (0..project.file_bound()).map(|_| OnceLock::new()).collect();
        Self { concerned, project, resolver: Resolver::new(project), stored, fresh: FxHashMap::default(), announced }
    }

    fn frameworks_of(&self, file: FileId) -> &[&'static Framework] {
        let find = || framework::concerned(self.project.path(file), self.project.facts(file)).into();
        self.concerned[file.index()].get_or_init(find)
    }

    /// Takes the first step for a file. It is taken on demand too, so this only lets many threads share the work.
    pub fn announce(&self, file: FileId) {
        self.announcements(file);
    }

    /// Names the files whose announcements may differ from those that are stored. It must come before [`Deriver::derive`].
    pub fn gather(&mut self, files: &[FileId]) {
        for &file in files {
            for topic in self.announcements(file).clone().topics() {
                self.fresh.entry(topic).or_default().push(file);
            }
        }
    }

    /// The questions that have a new answer since a file went from its state in `old` to that in `new`.
    pub fn changed(old: Option<(&Deriver<'_>, FileId)>, new: Option<(&Deriver<'_>, FileId)>) -> Vec<Lookup> {
        let old = old.map(|(deriver, file)| deriver.announcements(file).clone()).unwrap_or_default();
        let new = new.map(|(deriver, file)| deriver.announcements(file).clone()).unwrap_or_default();
        let topics = old.topics().chain(new.topics());
        topics.filter(|&topic| old.under(topic) != new.under(topic)).map(announce::asked).collect()
    }

    pub fn derive(&self, file: FileId) -> Derivation {
        if self.frameworks_of(file).is_empty() {
            return Derivation::default();
        }
        let (path, parsed, announced) = (self.project.path(file), self.project.facts(file), self.announcements(file));
        let under = |topic| self.announced_under(topic);
        let (facts, mut lookups) = self.resolver.inquire(file, |inquiry| {
            let mut writer = Writer::new(Reader::new(inquiry), announced, &under);
            for framework in self.frameworks_of(file) {
                writer.run(framework);
            }
            writer.finish()
        });
        lookups.extend(&announced.lookups);
        let mut keys = facts.as_ref().map(|facts| rutter_resolve::published(path, facts.facts())).unwrap_or_default();
        if !keys.is_empty() {
            let own = rutter_resolve::published(path, parsed);
            keys.retain(|key| own.binary_search(key).is_err());
        }
        keys.extend(announced.topics());
        keys.sort_unstable();
        Derivation { facts, keys, lookups }
    }

    fn announcements(&self, file: FileId) -> &Arc<Announcements> {
        self.announced[file.index()].get_or_init(|| {
            let concerned = self.frameworks_of(file);
            let announcers = Vec::from_iter(concerned.iter().filter_map(|it| Some((it.name, it.announce?))));
            if announcers.is_empty() {
                return Arc::default();
            }
            let (found, lookups) = self.resolver.inquire(file, |inquiry| {
                let (mut reader, mut found) = (Reader::new(inquiry), Announcements::default());
                for &(framework, announce) in &announcers {
                    found.framework = framework;
                    announce(&mut reader, &mut found);
                }
                found
            });
            Arc::new(found.resting_on(lookups))
        })
    }

    /// In the order of their files' paths.
    fn announced_under(&self, topic: Key) -> Vec<Announcement> {
        let mut files = (self.stored)(topic);
        files.extend(self.fresh.get(&topic).into_iter().flatten());
        files.sort_unstable_by_key(|&file| self.project.path(file));
        files.dedup();
        files.into_iter().flat_map(|file| self.announcements(file).under(topic).to_vec()).collect()
    }
}
