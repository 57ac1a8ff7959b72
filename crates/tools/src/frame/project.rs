//! One root, and what is kept open for it.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use rutter_index::Index;
use rutter_repo::{Patterns, Places, Root, Walker};

use super::{Error, Options, Result, lock};
use crate::settings::Settings;

pub(crate) struct Project {
    /// First, so that what it holds can still use the index while it is dropped.
    kept: Kept,
    root: Arc<Root>,
    settings: Settings,
    places: Places,
    index: Index,
}

impl Project {
    pub(super) fn open(root: Root, user: &Settings, options: &Options) -> Result<Self> {
        let settings = user.for_project(&root)?;
        let places = Places::new(&root, settings.storage.data_dir.as_deref());
        let root = Arc::new(root);
        let options = rutter_index::Options {
            data_dir: settings.storage.data_dir.clone(),
            patterns: patterns(&settings),
            extensions: settings.index.extensions.clone().into_iter().collect(),
            watch: options.watch,
        };
        Ok(Self { kept: Kept::default(), index: Index::new(root.clone(), options), root, settings, places })
    }

    pub(crate) fn root(&self) -> &Arc<Root> {
        &self.root
    }

    /// The root as answers name it.
    pub(crate) fn name(&self) -> String {
        self.root.path().display().to_string()
    }

    /// The user's settings, with what the project's own file may add.
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn places(&self) -> &Places {
        &self.places
    }

    pub(crate) fn kept(&self) -> &Kept {
        &self.kept
    }

    pub(crate) fn walker(&self) -> Walker {
        Walker::new(self.root.clone(), patterns(&self.settings))
    }

    /// It does no work until it is asked. Handlers read it through `Call::read`.
    pub(crate) fn index(&self) -> Result<&Index> {
        let off = || Error::failed("the index is off; unset RUTTER_CODE_INDEX or `index.enabled` to use this");
        self.settings.index.enabled.then_some(&self.index).ok_or_else(off)
    }
}

fn patterns(settings: &Settings) -> Patterns {
    Patterns { ignore: settings.index.ignore.clone(), include: settings.index.include.clone() }
}

/// One value of each type, made on first use and dropped with its owner: a store, a model, a cache.
#[derive(Default)]
pub(crate) struct Kept(Mutex<Vec<(TypeId, Arc<Slot>)>>);

type Slot = Mutex<Option<Arc<dyn Any + Send + Sync>>>;

impl Kept {
    /// After a failure, the next use tries again. `make` may ask for values of other types.
    pub(crate) fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let slot = {
            let mut slots = lock(&self.0);
            let at = slots.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
                slots.push((TypeId::of::<T>(), Arc::default()));
                slots.len() - 1
            });
            slots[at].1.clone()
        };
        let mut slot = lock(&slot);
        if let Some(Ok(value)) = slot.clone().map(Arc::downcast) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        *slot = Some(value.clone());
        Ok(value)
    }

    pub(super) fn clear(&self) {
        let slots = std::mem::take(&mut *lock(&self.0));
        drop(slots);
    }
}
