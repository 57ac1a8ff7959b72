//! What one process serves: its settings, its tools and its roots.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rutter_index::Index;

use super::project::Kept;
use super::watch::Watch;
use super::{Caller, Declaration, Effect, Error, Project, Result, Toolset, lock, nearest};
use crate::declarations;
use crate::settings::{Settings, expand_home};

/// What the command line says.
#[derive(Clone, Debug)]
pub struct Options {
    pub roots: Vec<PathBuf>,
    pub toolsets: Vec<Toolset>,
    /// Tools that write are neither listed nor callable.
    pub read_only: bool,
    /// Whether the process lives long enough for watching files to pay.
    pub watch: bool,
    /// How long a call waits for an unfinished index before it answers from what is ready.
    pub patience: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self { roots: Vec::new(), toolsets: Toolset::ALL.to_vec(), read_only: false, watch: false, patience: None }
    }
}

/// The tools and projects of one process. Calls may come from any number of threads.
pub struct Workspace {
    options: Options,
    /// A server with bad settings still starts, so that its calls can say what is wrong.
    pub(super) settings: Result<Settings>,
    pub(super) launch_roots: Vec<PathBuf>,
    pub(super) client_roots: Mutex<Vec<PathBuf>>,
    pub(super) working_project: OnceLock<PathBuf>,
    pub(super) open: Mutex<Vec<Arc<Project>>>,
    kept: Kept,
    closed: Arc<AtomicBool>,
}

impl Workspace {
    /// Reads the settings, and touches no project yet.
    pub fn new(options: Options) -> Self {
        let from_environment = || env::split_paths(&env::var_os("RUTTER_CODE_ROOT").unwrap_or_default()).collect();
        let named: Vec<PathBuf> = if options.roots.is_empty() { from_environment() } else { options.roots.clone() };
        let launch_roots = named.iter().filter(|path| !path.as_os_str().is_empty()).map(|path| expand_home(path));
        Self {
            launch_roots: launch_roots.map(|path| std::path::absolute(&path).unwrap_or(path)).collect(),
            options,
            settings: Settings::load(),
            client_roots: Mutex::default(),
            working_project: OnceLock::new(),
            open: Mutex::default(),
            kept: Kept::default(),
            closed: Arc::default(),
        }
    }

    /// A server's workspace on a copy of a project, with that project's settings and all its state in `data_dir`.
    pub(crate) fn scratch(root: &Path, data_dir: &Path, settings: &Settings) -> Self {
        let mut settings = settings.clone();
        (settings.storage.data_dir, settings.storage.sqlite_file) = (Some(data_dir.into()), None);
        let mut workspace = Self::new(Options { roots: vec![root.into()], watch: true, ..Options::default() });
        workspace.settings = Ok(settings);
        workspace
    }

    /// The tools that the options and settings leave on.
    pub fn tools(&self) -> impl Iterator<Item = &'static Declaration> {
        declarations().iter().filter(|tool| self.why_off(tool).is_none())
    }

    pub fn tool(&self, name: &str) -> Result<&'static Declaration> {
        let Some(tool) = declarations().iter().find(|tool| tool.spec.name == name) else {
            let meant = nearest(name, self.tools().map(|tool| tool.spec.name)).unwrap_or("none is on");
            return Err(Error::unknown(format!("no tool {:?}; nearest: {meant}", crate::text::shorten(name, 60))));
        };
        self.why_off(tool).map_or(Ok(tool), |why| Err(Error::failed(format!("{name} is off: {why}"))))
    }

    fn why_off(&self, tool: &Declaration) -> Option<String> {
        if !self.has_toolset(tool.spec.toolset) {
            Some(format!("add `{}` to --toolsets", tool.spec.toolset.name()))
        } else if self.options.read_only && tool.spec.effect != Effect::Reads {
            Some("it writes, and the server was started with --read-only".into())
        } else if tool.spec.needs_index && self.settings.as_ref().is_ok_and(|settings| !settings.index.enabled) {
            Some("it needs the index, which RUTTER_CODE_INDEX or `index.enabled` turns off".into())
        } else {
            None
        }
    }

    pub(crate) fn has_toolset(&self, toolset: Toolset) -> bool {
        self.options.toolsets.contains(&toolset)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// None if they cannot be read.
    pub(crate) fn user_settings(&self) -> Option<&Settings> {
        self.settings.as_ref().ok()
    }

    /// For what all projects share.
    pub(crate) fn kept(&self) -> &Kept {
        &self.kept
    }

    /// Starts indexing the default roots, so that the first call finds the work done or under way.
    pub fn warm_up(&self) {
        match self.projects(None) {
            Ok(projects) if self.tools().any(|tool| tool.spec.needs_index) => {
                projects.iter().flat_map(|project| project.index()).for_each(Index::warm);
                for project in projects.iter().filter(|project| !project.settings().embedding.lazy) {
                    crate::code::meaning::start(&super::Call::new(self, project, &()));
                }
            }
            Ok(_) => {}
            Err(error) => log::warn!("{error}"),
        }
    }

    /// Where diagnostics belong: with the caches of the first project that was opened.
    pub fn log_folder(&self) -> Option<PathBuf> {
        let first = lock(&self.open).first().cloned()?;
        first.places().cache_dir().ok()
    }

    /// Cancels running calls, and saves and closes each project as its last call ends.
    pub fn close(&self) {
        self.closed.store(true, Ordering::Relaxed);
        let open = std::mem::take(&mut *lock(&self.open));
        drop(open);
        self.kept.clear();
    }

    pub(super) fn watch(&self, caller: &dyn Caller, limit: Option<Duration>) -> Arc<Watch> {
        Watch::start(limit, caller.waiter(), self.closed.clone())
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }
}
