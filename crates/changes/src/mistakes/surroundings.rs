//! What the rest of the project, and the disk, say of a name that was not found.

use std::sync::OnceLock;

use rutter_graph::{FileKind, Site, View};
use rutter_model::{BindingFlags, FileId, Name, RefId, Role};
use rutter_repo::{Reason, RepoPath, Visitor};
use rutter_workspace::Call;

/// So many of the nearest files are asked whether they import a name.
const MOST_NEIGHBOURS: usize = 600;
/// Files from which a build writes code into their folder.
const SCHEMAS: [&str; 8] = ["avsc", "g4", "graphql", "graphqls", "proto", "templ", "thrift", "y"];

pub(super) struct Surroundings<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) view: &'a View,
    has_schemas: OnceLock<bool>,
    is_sparse: OnceLock<bool>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View) -> Self {
        Self { call, view, has_schemas: OnceLock::new(), is_sparse: OnceLock::new() }
    }

    /// Whether a sparse checkout keeps files off the disk, any of which may be the one that is sought.
    pub(super) fn is_sparse(&self) -> bool {
        *self.is_sparse.get_or_init(|| self.call.project().root().git().and_then(|git| git.sparse()).is_some())
    }

    /// The other source files of a file's family, those in the nearest folders first.
    pub(super) fn neighbours(&self, file: FileId) -> Vec<FileId> {
        let (view, mut found, mut inner) = (self.view, Vec::new(), None);
        let (path, family) = (view.path(file), view.facts(file).family());
        for prefix in path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]) {
            let is_new = |&other: &FileId| other != file && inner.is_none_or(|it| !view.path(other).starts_with(it));
            let is_kin = |&other: &FileId| view.kind(other) == FileKind::Source && view.facts(other).family() == family;
            let room = MOST_NEIGHBOURS - found.len();
            found.extend(view.files_with_prefix(prefix).filter(is_new).filter(is_kin).take(room));
            inner = Some(prefix);
        }
        found
    }

    /// Whether any other file has a word, in its code or its prose. One that it has is no typing slip.
    pub(super) fn knows_word(&self, word: &str, apart_from: FileId) -> bool {
        rutter_search::files_with_any(self.view, &[word]).into_iter().any(|file| file != apart_from)
    }

    /// Whether a build may write types from some file of the project.
    pub(super) fn has_schemas(&self) -> bool {
        let is_schema = |file: FileId| SCHEMAS.contains(&split_extension(self.view.path(file)).1);
        *self.has_schemas.get_or_init(|| self.view.files().any(is_schema))
    }

    /// What a file imports under `name`: its qualified path, or else the line of the import.
    pub(super) fn import_in(&self, file: FileId, name: &str) -> Option<String> {
        let facts = self.view.facts(file);
        let row = facts.bindings_of(Name::new(name)).iter().find(|row| row.flags.contains(BindingFlags::ALIAS))?;
        let at = facts.refs().iter().position(|it| it.expr == row.value && it.role() == Role::Import)?;
        let site = Site { file, reference: RefId(at as u32) };
        Some(match self.view.external_path(site) {
            Some(path) => format!("elsewhere it is {path}"),
            None => format!("see {}:{}", self.view.path(file), self.view.reference(site).line),
        })
    }

    /// Whether a file or folder at `stem`, with any extension, exists unread, or may be written by a build.
    pub(super) fn may_hide(&self, stem: &str, extension: &str) -> bool {
        let (view, project) = (self.view, self.call.project());
        let lists = |stem: &str| {
            let rests = view.files_with_prefix(stem).map(|file| &view.path(file)[stem.len()..]);
            rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
        };
        let bare = split_extension(stem).0;
        let is_source_of_it = bare != stem && split_extension(stem).1.len() <= 3 && lists(&format!("{bare}."));
        let paths = [stem.to_owned(), format!("{stem}.{extension}"), format!("{stem}/index.{extension}")];
        let paths: Vec<RepoPath> = paths.iter().filter_map(|path| RepoPath::new(path).ok()).collect();
        let is_there = |path: &RepoPath| !project.walker().check(path).is_err_and(|it| it.reason == Reason::Missing);
        // A submodule that was not checked out is an empty folder.
        let mut around = std::iter::successors(paths.first().and_then(RepoPath::parent), RepoPath::parent);
        let is_in_empty_folder = around
            .find(|folder| project.root().is_folder(folder))
            .is_some_and(|folder| !folder.is_root() && view.files_with_prefix(&format!("{folder}/")).next().is_none());
        lists(stem)
            || is_source_of_it
            || is_in_empty_folder
            || paths.iter().take(2).any(is_there)
            || !project.walker().ruled_out(&paths).is_empty()
    }

    /// Whether a folder has code with this extension that the index lacks, or something that code is generated from.
    pub(super) fn has_unread_code(&self, folder: &str, extension: &str) -> bool {
        struct Within<'a>(&'a str);
        impl Visitor for Within<'_> {
            fn wants(&self, path: &str) -> bool {
                folder_of(path) == self.0
            }
        }
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut listed = self.view.files_with_prefix(&prefix).filter(|&file| folder_of(self.view.path(file)) == folder);
        let is_unread = |file: FileId| {
            let own = split_extension(self.view.path(file)).1;
            SCHEMAS.contains(&own)
                || own == extension && (!self.view.kind(file).has_facts() || !self.view.facts(file).gaps().is_empty())
        };
        let start = RepoPath::new(folder).unwrap_or_else(|_| RepoPath::root());
        let skipped = || self.call.project().walker().walk(&start, &Within(folder)).skipped;
        listed.any(is_unread)
            || skipped()
                .iter()
                .any(|it| folder_of(it.path.as_str()) == folder && split_extension(it.path.as_str()).1 == extension)
    }
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((path, ""))
}
