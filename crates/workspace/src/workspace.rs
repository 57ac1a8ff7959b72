//! What one process serves: its settings, its tools and its roots.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rutter_index::Index;
use rutter_repo::lock;

use crate::settings::{Settings, expand_home};
use crate::watchdog::Watchdog;
use crate::{Call, Caller, Declaration, Effect, Error, Project, Registry, Result, Toolset, TypeMap, nearest};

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
    pub index_timeout: Option<Duration>,
    /// The callers may be other people than the user, who neither see nor change the user's own notes.
    pub shared: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            roots: Vec::new(),
            toolsets: Toolset::ALL.to_vec(),
            read_only: false,
            watch: false,
            index_timeout: None,
            shared: false,
        }
    }
}

/// The tools and projects of one process. Calls may come from any number of threads.
pub struct Workspace {
    pub(crate) registry: &'static Registry,
    options: Options,
    /// A server with bad settings still starts, so that its calls can say what is wrong.
    pub(crate) settings: Result<Settings>,
    pub(crate) launch_roots: Vec<PathBuf>,
    pub(crate) client_roots: Mutex<Vec<PathBuf>>,
    pub(crate) working_project: OnceLock<PathBuf>,
    pub(crate) open: Mutex<Vec<Arc<Project>>>,
    state: TypeMap,
    closed: Arc<AtomicBool>,
}

impl Workspace {
    /// Reads the settings, and touches no project yet.
    pub fn new(registry: &'static Registry, options: Options) -> Self {
        let from_environment = || env::split_paths(&env::var_os("RUTTER_CODE_ROOT").unwrap_or_default()).collect();
        let named: Vec<PathBuf> = if options.roots.is_empty() { from_environment() } else { options.roots.clone() };
        let launch_roots = named.iter().filter(|path| !path.as_os_str().is_empty()).map(|path| expand_home(path));
        Self {
            launch_roots: launch_roots.map(|path| std::path::absolute(&path).unwrap_or(path)).collect(),
            registry,
            options,
            settings: Settings::load(),
            client_roots: Mutex::default(),
            working_project: OnceLock::new(),
            open: Mutex::default(),
            state: TypeMap::default(),
            closed: Arc::default(),
        }
    }

    /// A server's workspace on a copy of a project, with that project's settings and all its state in `data_dir`.
    pub fn scratch(&self, root: &Path, data_dir: &Path, settings: &Settings) -> Self {
        let mut settings = settings.clone();
        (settings.storage.data_dir, settings.storage.sqlite_file) = (Some(data_dir.into()), None);
        let mut workspace =
            Self::new(self.registry, Options { roots: vec![root.into()], watch: true, ..Options::default() });
        workspace.settings = Ok(settings);
        workspace
    }

    /// The tools that the options and settings leave on.
    pub fn tools(&self) -> impl Iterator<Item = &'static Declaration> {
        self.registry.tools.iter().filter(|tool| self.why_off(tool).is_none())
    }

    pub fn tool(&self, name: &str) -> Result<&'static Declaration> {
        let Some(tool) = self.registry.tools.iter().find(|tool| tool.spec.name == name) else {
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

    pub fn has_toolset(&self, toolset: Toolset) -> bool {
        self.options.toolsets.contains(&toolset)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// None if they cannot be read.
    pub fn user_settings(&self) -> Option<&Settings> {
        self.settings.as_ref().ok()
    }

    /// For what all projects share.
    pub fn state(&self) -> &TypeMap {
        &self.state
    }

    /// Starts indexing the default roots, so that the first call finds the work done or under way.
    pub fn warm_up(&self) {
        match self.projects(None) {
            Ok(projects) if self.tools().any(|tool| tool.spec.needs_index) => {
                projects.iter().flat_map(|project| project.index()).for_each(Index::warm);
                projects.iter().for_each(|project| (self.registry.warm_up)(&Call::new(self, project, &())));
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
        self.state.clear();
    }

    pub(crate) fn watch(&self, caller: &dyn Caller, limit: Option<Duration>) -> Arc<Watchdog> {
        Watchdog::start(limit, caller.waiter(), self.closed.clone())
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }
}
