//! Which project a call works on, and which it may name.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rutter_repo::{Root, RootError, lock};

use crate::guard::grants::Grants;
use crate::settings::expand_home;
use crate::{Call, Error, Project, Result, Workspace};

const HOW_TO_NAME_A_ROOT: &str = "Name the project's folder: start the server as `rutter mcp PATH`, set RUTTER_CODE_ROOT, or give a command `--root PATH`";

impl Workspace {
    /// Whether the command line or the environment named the roots, which then outrank the client's.
    pub fn has_launch_roots(&self) -> bool {
        !self.launch_roots.is_empty()
    }

    pub fn set_client_roots(&self, roots: Vec<PathBuf>) {
        // A host may offer the home folder beside a project. Alone, it is kept so that calls can say what is wrong with it.
        let usable: Vec<PathBuf> = roots.iter().filter(|path| Root::open(path).is_ok()).cloned().collect();
        *lock(&self.client_roots) = if usable.is_empty() && self.working_project().is_err() { roots } else { usable };
    }

    /// The roots that a call works on if it names none.
    pub fn roots(&self) -> Result<Vec<String>> {
        Ok(self.projects(None)?.iter().map(|project| project.name()).collect())
    }

    pub fn open_projects(&self) -> Vec<Arc<Project>> {
        lock(&self.open).clone()
    }

    /// The project that a call's `root` names, or else the default ones. Never empty.
    pub fn projects(&self, named: Option<&str>) -> Result<Vec<Arc<Project>>> {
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

    /// The folders that a call may name besides the default roots, with no link in their paths.
    pub fn other_allowed_roots(&self) -> Vec<PathBuf> {
        let offered = if self.has_launch_roots() { lock(&self.client_roots).clone() } else { Vec::new() };
        let allowed = offered.into_iter().chain(self.listed_roots());
        allowed.filter_map(|path| Some(Root::open(&path).ok()?.path().into())).collect()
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
        let project = Arc::new(Project::open(root, settings, self.options())?);
        if !self.options().read_only
            && let Err(error) = (self.registry.recover)(&Call::new(self, &project, &()))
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
