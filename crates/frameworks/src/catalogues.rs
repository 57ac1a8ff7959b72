//! From a key that code gives as a string to its entry, in a catalogue of translations or a file of settings.

use std::cmp::Reverse;

use rutter_model::{Endpoint, Listing, Role, Shared};

use crate::reader::Site;
use crate::writer::Writer;

/// Each file of entries announces itself under this.
pub(crate) const CATALOGUES: &str = "catalogues";

pub(crate) struct KeyUse<'s> {
    pub(crate) site: Site,
    /// As the code gives it. What is only known at run time is [`Endpoint::UNKNOWN`].
    pub(crate) written: &'s str,
    /// The same within its file.
    pub(crate) path: &'s str,
    /// What may follow the path in an entry's name, as for a plural.
    pub(crate) endings: &'s [&'s str],
    /// What it is a mistake for the project not to have it among, if anything.
    pub(crate) required: Option<Listing<'static>>,
}

impl Writer<'_, '_> {
    /// The paths of the project's files of entries.
    pub(crate) fn catalogues(&mut self) -> Vec<String> {
        self.announced(CATALOGUES).into_iter().filter_map(|it| Some(it.symbol?.file)).collect()
    }

    /// Refers to a key's entry in the nearest of the files that `may_hold` it. One that is not whole means the group that it lies in.
    pub(crate) fn refer_to_key(&mut self, key: &KeyUse<'_>, may_hold: impl Fn(&str) -> bool) {
        let (path, required) = match key.path.split_once(Endpoint::UNKNOWN) {
            Some((start, _)) => (start.rsplit_once('.').map_or("", |(group, _)| group), None),
            None => (key.path, key.required),
        };
        if path.is_empty() {
            return;
        }
        let mut found = Vec::new();
        for global in [""].iter().chain(key.endings).map(|end| Shared::Entry(&format!("{path}{end}")).global()) {
            let all = self.publishers(&global);
            let sole = Some(global).filter(|_| all.len() == 1);
            found.extend(all.into_iter().filter(|it| may_hold(it.file.path())).map(|it| (it, sole.clone())));
        }
        let home = self.home().path();
        let nearness = |path: &str| {
            (home.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count(), Reverse(path.len()))
        };
        let nearest = found.iter().map(|it| it.0.file.path()).max_by_key(|path| nearness(path));
        for (entry, sole) in found.into_iter().filter(|it| Some(it.0.file.path()) == nearest) {
            let target = match sole {
                Some(global) => self.global(&global),
                None => self.link(entry),
            };
            self.refer(key.site, Role::Value, key.written, target);
        }
        // Even one that may be missing stays a reference, so that a change which takes its entry away can tell.
        if nearest.is_none() {
            self.access(key.site, key.written, &required.map(|it| it.global(key.written)).unwrap_or_default(), false);
        }
    }
}
