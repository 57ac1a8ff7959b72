//! What one process serves: its settings, its tools and its roots.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rutter_index::Index;
use rutter_repo::{Root, RootError};

use super::project::Kept;
use super::{Declaration, Effect, Error, Project, Result, Toolset, lock, nearest};
use crate::declarations;
use crate::guard::grants::Grants;
use crate::settings::{Settings, expand_home};

const HOW_TO_NAME_A_ROOT: &str = "Name the project's folder: start the server as `rutter mcp PATH`, set RUTTER_CODE_ROOT, or give a command `--root PATH`";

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
    settings: Result<Settings>,
    launch_roots: Vec<PathBuf>,
    client_roots: Mutex<Vec<PathBuf>>,
    working_project: OnceLock<PathBuf>,
    open: Mutex<Vec<Arc<Project>>>,
    kept: Kept,
    closed: AtomicBool,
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
            closed: AtomicBool::new(false),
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

    /// Whether the command line or the environment named the roots, which then outrank the client's.
    pub fn has_launch_roots(&self) -> bool {
        !self.launch_roots.is_empty()
    }

    pub fn set_client_roots(&self, roots: Vec<PathBuf>) {
        // A host may offer the home folder beside a project. Alone, it is kept so that calls can say what is wrong with it.
        let usable: Vec<PathBuf> = roots.iter().filter(|path| Root::open(path).is_ok()).cloned().collect();
        *lock(&self.client_roots) = if usable.is_empty() && self.working_project().is_err() { roots } else { usable };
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

    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// The roots that a call works on if it names none.
    pub fn roots(&self) -> Result<Vec<String>> {
        Ok(self.projects(None)?.iter().map(|project| project.name()).collect())
    }

    pub(crate) fn open_projects(&self) -> Vec<Arc<Project>> {
        lock(&self.open).clone()
    }

    /// The project that a call's `root` names, or else the default ones. Never empty.
    pub(crate) fn projects(&self, named: Option<&str>) -> Result<Vec<Arc<Project>>> {
        if let Some(named) = named {
            return Ok(vec![self.named_project(named)?]);
        }
        let mut projects: Vec<Arc<Project>> = Vec::new();
        for path in self.default_roots()? {
            let project = self.project_at(&path)?;
            if !projects.iter().any(|known| Arc::ptr_eq(known, &project)) {
                projects.push(project);
            }
        }
        Ok(projects)
    }

    fn default_roots(&self) -> Result<Vec<PathBuf>> {
        let named = if self.has_launch_roots() { self.launch_roots.clone() } else { lock(&self.client_roots).clone() };
        if named.is_empty() { Ok(vec![self.working_project()?]) } else { Ok(named) }
    }

    fn working_project(&self) -> Result<PathBuf> {
        if let Some(path) = self.working_project.get() {
            return Ok(path.clone());
        }
        let root = Root::around(&env::current_dir().unwrap_or_else(|_| ".".into())).map_err(no_root)?;
        Ok(self.working_project.get_or_init(|| root.path().into()).clone())
    }

    fn named_project(&self, named: &str) -> Result<Arc<Project>> {
        let mut allowed = self.default_roots().unwrap_or_default();
        allowed.extend(lock(&self.client_roots).iter().cloned());
        // Read for each call, so that a running server follows `rutter allow`.
        allowed.extend(self.listed_roots());
        let allowed: Vec<Root> = allowed.iter().filter_map(|path| Root::open(path).ok()).collect();
        let named = expand_home(Path::new(named.trim()));
        // A relative name is a root's own name, or a folder in the first.
        let by_name = allowed.iter().map(Root::path).find(|path| path.ends_with(&named)).map(PathBuf::from);
        let root =
            Root::open(&by_name.unwrap_or_else(|| allowed.first().map_or(Path::new(""), Root::path).join(named)))?;
        if allowed.iter().any(|allowed| allowed.admits(&root)) {
            return self.project_at(root.path());
        }
        let mut names: Vec<String> = allowed.iter().map(|root| root.path().display().to_string()).collect();
        names.dedup();
        let names = if names.is_empty() { "there are none".into() } else { names.join(", ") };
        let path = root.path().display();
        Err(Error::failed(format!(
            "{path} is outside the allowed roots ({names}) and their worktrees. Only the user can add one, by \
             running `rutter allow PATH`"
        )))
    }

    /// The roots that the user granted, and those in settings that the user wrote or approved.
    fn listed_roots(&self) -> Vec<PathBuf> {
        let projects = self.projects(None).unwrap_or_default();
        let settings = self.settings.iter().chain(projects.iter().map(|project| project.settings()));
        let granted = Grants::load().inspect_err(|error| log::warn!("{error}")).unwrap_or_default().roots;
        settings.flat_map(|settings| settings.roots.clone()).chain(granted).collect()
    }

    fn project_at(&self, path: &Path) -> Result<Arc<Project>> {
        let settings = self.settings.as_ref().map_err(Error::clone)?;
        let mut open = lock(&self.open);
        if self.is_closed() {
            return Err(Error::cancelled());
        }
        let find = |path: &Path| open.iter().find(|known| known.root().path() == path && known.is_as_opened());
        if let Some(project) = find(path) {
            return Ok(project.clone());
        }
        let root = Root::open(path).map_err(no_root)?;
        if let Some(project) = find(root.path()) {
            return Ok(project.clone());
        }
        open.retain(|known| known.is_as_opened());
        let project = Arc::new(Project::open(root, settings, &self.options)?);
        if !self.options.read_only
            && let Err(error) = crate::edit::recover(&super::Call::new(self, &project, &()))
        {
            log::warn!("an edit that was cut short could not be undone: {error}");
        }
        open.push(project.clone());
        Ok(project)
    }
}

fn no_root(error: RootError) -> Error {
    Error::failed(format!("no project to work on: {error}. {HOW_TO_NAME_A_ROOT}"))
}
