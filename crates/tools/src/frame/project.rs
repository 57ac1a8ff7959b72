//! One root, and what is kept open for it.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use rutter_index::Index;
use rutter_memory::Lookalikes;
use rutter_repo::{Patterns, Places, Reason, RepoPath, Root, Walker};

use super::{Error, Options, Result, lock};
use crate::settings::{self, Settings};

pub(crate) struct Project {
    /// First, so that what it holds can still use the index while it is dropped.
    kept: Kept,
    root: Arc<Root>,
    settings: Settings,
    /// Of the project's own settings file, from before it was read.
    settings_stamp: settings::Version,
    places: Places,
    index: Index,
    lookalikes: Lookalikes,
}

impl Project {
    pub(super) fn open(root: Root, user: &Settings, options: &Options) -> Result<Self> {
        let settings_stamp = settings::project_stamp(&root);
        let settings = user.for_project(&root)?;
        let places = Places::new(&root, settings.storage.data_dir.as_deref());
        let root = Arc::new(root);
        let options = rutter_index::Options {
            data_dir: settings.storage.data_dir.clone(),
            patterns: patterns(&settings),
            extensions: settings.index.extensions.clone().into_iter().collect(),
            watch: options.watch,
            most_files: Some(settings.limits.files),
        };
        Ok(Self {
            kept: Kept::default(),
            index: Index::new(root.clone(), options),
            root,
            settings,
            settings_stamp,
            places,
            lookalikes: Lookalikes::default(),
        })
    }

    /// False once its settings have changed, or its folder was deleted and made again, as worktrees often are.
    pub(super) fn is_as_opened(&self) -> bool {
        self.root.is_in_place() && settings::project_stamp(&self.root) == self.settings_stamp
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

    pub(crate) fn lookalikes(&self) -> &Lookalikes {
        &self.lookalikes
    }

    pub(crate) fn kept(&self) -> &Kept {
        &self.kept
    }

    pub(crate) fn walker(&self) -> Walker {
        Walker::new(self.root.clone(), patterns(&self.settings))
    }

    /// A file's text as it is on disk now.
    pub(crate) fn text(&self, path: &RepoPath) -> Result<String, Reason> {
        rutter_repo::decode(self.root.read_bytes(path)?.0)
    }

    /// The language that a file would be read as, going by its name alone.
    pub(crate) fn language_of(&self, path: &str) -> Option<&str> {
        Some(self.language(path, "")?.name)
    }

    pub(crate) fn language(&self, path: &str, text: &str) -> Option<&'static rutter_syntax::Language> {
        let has = |extension: &str| path.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
        let mapped = self.settings.index.extensions.iter().filter(|(extension, _)| has(extension));
        let mapped = mapped.max_by_key(|(extension, _)| extension.len());
        mapped.map_or_else(|| rutter_syntax::detect(path, text), |(_, name)| rutter_syntax::language_named(name))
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
    pub(crate) fn get<T: Any + Send + Sync + Default>(&self) -> Arc<T> {
        self.get_or_make(T::default)
    }

    /// `make` may ask for values of other types.
    pub(crate) fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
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
            return value;
        }
        let value = Arc::new(make());
        *slot = Some(value.clone());
        value
    }

    pub(super) fn clear(&self) {
        let slots = std::mem::take(&mut *lock(&self.0));
        drop(slots);
    }
}
