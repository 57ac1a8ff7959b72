//! Answers that rest on thousands of files and serve thousands more.
//!
//! If each user recorded all that such an answer rests on, the lookups would grow with the square. So one file
//! vouches for it and records them, and the users depend on that file alone: see [`relayed`].

use std::any::Any;
use std::sync::Arc;

use bumpalo::Bump;
use rutter_model::{Facts, FileId, Key, Lookup};

use super::{Engine, barrels};
use crate::{keys, languages};

pub(crate) struct Survey<T> {
    pub(crate) found: T,
    voucher: FileId,
    lookups: Vec<Lookup>,
}

/// A lookup that has a new answer whenever one of those in this file's own resolution has.
pub fn relayed(path: &str, facts: Facts<'_>) -> Option<Lookup> {
    let vouches = barrels::scopes(facts).next().is_some() || languages::rules(facts.family()).may_vouch(facts);
    vouches.then(|| keys::asked_survey(keys::hash(path)))
}

impl Engine<'_> {
    /// An engine of its own, at home in the voucher, knows nothing of who asks. So the answer is the same whoever does.
    pub(super) fn survey<T>(&self, voucher: FileId, work: impl FnOnce(&mut Engine<'_>) -> T) -> Arc<Survey<T>> {
        let arena = Bump::new();
        let mut surveyor = Engine { is_surveying: true, ..Engine::new(self.sources, self.shared, &arena, voucher) };
        let found = work(&mut surveyor);
        Arc::new(Survey { found, voucher, lookups: surveyor.lookups.into_iter().collect() })
    }

    /// The voucher must do this in its own resolution, whether or not it needs the answer.
    pub(super) fn rely_on<T>(&mut self, survey: &Survey<T>) {
        if crate::installed::is_installed(survey.voucher) {
            // The index itself watches what is installed.
        } else if survey.voucher != self.home.0.id {
            self.lookups.insert(keys::asked_survey(self.open(survey.voucher).0.path_hash));
        } else if self.vouched.insert(std::ptr::from_ref(survey).addr()) {
            self.lookups.extend(&survey.lookups);
        }
    }

    /// What `work` says of the files that publish `key`, if they are more than `few`. The first of them vouches.
    pub(crate) fn survey_of<T: Any + Send + Sync>(
        &mut self,
        key: Key,
        few: usize,
        work: impl FnOnce(&mut Engine<'_>) -> T,
    ) -> Option<Arc<Survey<T>>> {
        self.lookups.insert(keys::asked_providers(key));
        let survey = match self.shared.surveys.get(&key) {
            Some(known) => known,
            None => {
                let files = Some(self.providers(key)).filter(|files| files.len() > few)?;
                self.shared.surveys.keep(key, self.survey(files[0].0.id, work))
            }
        };
        let survey = survey.downcast().ok()?;
        self.rely_on(&survey);
        Some(survey)
    }
}
