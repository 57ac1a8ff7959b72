//! One root, and what is kept open for it.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use rutter_index::Index;
use rutter_repo::{Attributes, Patterns, Places, Reason, RepoPath, Root, Walker};
use rutter_syntax::{Detector, Language};

use crate::guard::grants::{Grants, allows_libraries};
use crate::settings::{self, Settings};
use crate::{Error, Options, Result, TypeMap};

pub struct Project {
    /// First, so that what it holds can still use the index while it is dropped.
    state: TypeMap,
    root: Arc<Root>,
    settings: Settings,
    /// Of the project's own settings file, from before it was read.
    settings_stamp: settings::Version,
    /// Whether the user allowed the package caches, and the version of the grants that was last seen to say so.
    reads_package_caches: bool,
    grants_seen: Mutex<Option<(u64, SystemTime)>>,
    places: Places,
    detector: Detector,
    index: Index,
}

impl Project {
    pub(crate) fn open(root: Root, user: &Settings, options: &Options) -> Result<Self> {
        let settings_stamp = settings::project_stamp(&root);
        let settings = user.for_project(&root)?;
        let places = Places::new(&root, settings.storage.data_dir.as_deref());
        let root = Arc::new(root);
        let (grants_seen, reads_package_caches) = (Grants::version().into(), allows_libraries());
        let options = rutter_index::Options {
            data_dir: settings.storage.data_dir.clone(),
            patterns: patterns(&settings),
            extensions: settings.index.extensions.clone().into_iter().collect(),
            watch: options.watch,
            reads_package_caches,
            most_files: Some(settings.limits.files),
        };
        Ok(Self {
            state: TypeMap::default(),
            detector: Detector::new(&options.extensions),
            index: Index::new(root.clone(), options),
            root,
            settings,
            settings_stamp,
            reads_package_caches,
            grants_seen,
            places,
        })
    }

    /// False once its settings have changed, or its folder was deleted and made again, as worktrees often are.
    pub(crate) fn is_as_opened(&self) -> bool {
        self.root.is_in_place() && settings::project_stamp(&self.root) == self.settings_stamp && self.has_same_grant()
    }

    fn has_same_grant(&self) -> bool {
        let (version, mut seen) = (Grants::version(), rutter_repo::lock(&self.grants_seen));
        let is_same = *seen == version || allows_libraries() == self.reads_package_caches;
        if is_same {
            *seen = version;
        }
        is_same
    }

    pub fn root(&self) -> &Arc<Root> {
        &self.root
    }

    /// The root as answers name it.
    pub fn name(&self) -> String {
        self.root.path().display().to_string()
    }

    /// The user's settings, with what the project's own file may add.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    pub fn state(&self) -> &TypeMap {
        &self.state
    }

    pub fn walker(&self) -> Walker {
        Walker::new(self.root.clone(), patterns(&self.settings))
    }

    /// A file's text as it is on disk now.
    pub fn text(&self, path: &RepoPath) -> Result<String, Reason> {
        rutter_repo::decode(self.root.read_bytes(path)?.0)
    }

    /// The language that the index reads a file as. With an empty `text`, only its path decides.
    pub fn language(&self, path: &str, text: &str) -> Option<&'static Language> {
        self.detector.detect(path, text, Attributes::above(&self.root, path).of(path).language.as_deref())
    }

    /// It does no work until it is asked. Handlers read it through `Call::read`.
    pub fn index(&self) -> Result<&Index> {
        let off = || Error::failed("the index is off; unset RUTTER_CODE_INDEX or `index.enabled` to use this");
        self.settings.index.enabled.then_some(&self.index).ok_or_else(off)
    }
}

fn patterns(settings: &Settings) -> Patterns {
    Patterns { ignore: settings.index.ignore.clone(), include: settings.index.include.clone() }
}
