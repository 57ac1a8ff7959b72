//! The `path` argument, which narrows an answer to folders, files or globs, less those after a `!`.

use globset::{GlobBuilder, GlobSet};
use rutter_graph::View;
use rutter_model::roots::{top_of, within_root};
use rutter_repo::RepoPath;
use rutter_workspace::text::shorten;
use rutter_workspace::{Call, Error, Result};

/// Each is tried on every file.
const MOST_PATHS: usize = 200;

pub enum PathFilter {
    Under(RepoPath),
    /// A folder or file of one other root, by the view's path.
    Elsewhere(String),
    Glob(GlobSet),
    /// With nothing included, everything is.
    Several {
        included: Vec<Self>,
        excluded: Vec<Self>,
    },
}

impl PathFilter {
    /// Fails if an included path matches no file, because an empty answer would read as a fact about the code.
    pub fn new(call: &Call<'_>, view: &View, typed: Option<&str>) -> Result<Self> {
        let Some(typed) = typed.map(str::trim) else { return Ok(Self::Under(RepoPath::root())) };
        // A real name may hold a space or a comma, or start with a `!`.
        let is_whole = |text: &str| call.project().root().relative(text).is_ok_and(|path| holds_files(view, &path));
        let parts = if is_whole(typed.trim_start_matches('!')) { vec![typed] } else { split(typed) };
        match parts[..] {
            [only] if !only.starts_with('!') || is_whole(only) => Self::included(call, view, only),
            _ => Self::several(call, view, &parts, |part| Self::included(call, view, part)),
        }
    }

    /// As ripgrep's `--glob` reads them.
    pub fn of_globs(call: &Call<'_>, view: &View, globs: &[String]) -> Result<Self> {
        let parts: Vec<&str> = globs.iter().flat_map(|glob| split(glob)).collect();
        let filter = Self::several(call, view, &parts, |part| Self::glob(call, part))?;
        if view.is_complete() && !view.files().any(|file| filter.matches(view.path(file))) {
            return Err(Error::failed(format!("no indexed file matches glob {:?}", shorten(&parts.join(" "), 200))));
        }
        Ok(filter)
    }

    fn several(call: &Call<'_>, view: &View, parts: &[&str], include: impl Fn(&str) -> Result<Self>) -> Result<Self> {
        if parts.len() > MOST_PATHS {
            return Err(Error::usage(format!(
                "{} paths are too many; give at most {MOST_PATHS}, or a glob",
                parts.len()
            )));
        }
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for part in parts.iter().filter(|part| !part.is_empty()) {
            match part.strip_prefix('!') {
                Some(part) if let Some(followed) = Self::followed(call, view, part) => excluded.push(followed),
                // The name may be a real one with brackets in it.
                Some(part) => {
                    excluded.extend([Self::glob(call, part)?, Self::Under(call.project().root().relative(part)?)])
                }
                None => included.push(include(part)?),
            }
        }
        Ok(Self::Several { included, excluded })
    }

    fn followed(call: &Call<'_>, view: &View, typed: &str) -> Option<Self> {
        let path = call.followed(view, typed)?;
        let filter = RepoPath::new(&path).ok().filter(|_| top_of(&path).is_empty()).map(Self::Under);
        Some(filter.unwrap_or(Self::Elsewhere(path)))
    }

    fn included(call: &Call<'_>, view: &View, typed: &str) -> Result<Self> {
        if let Some(filter) = Self::followed(call, view, typed) {
            return Ok(filter);
        }
        let path = call.project().root().relative(typed)?;
        // Tried first, since real names hold brackets too: `app/[id]`.
        if holds_files(view, &path) {
            return Ok(Self::Under(path));
        }
        let is_glob = path.as_str().contains(['*', '?', '[', '{']);
        let filter = if is_glob { Self::glob(call, typed)? } else { Self::Under(path.clone()) };
        if !view.is_complete() || view.files().any(|file| filter.matches(view.path(file))) {
            return Ok(filter);
        }
        Err(call.not_indexed(&path).unwrap_or_else(|| {
            let typed = shorten(typed, 200);
            let next = match rutter_search::search_paths(view, path.name(), &|_| true).first().filter(|_| !is_glob) {
                Some((nearest, _)) => format!("nearest: {}", view.path(nearest.file)),
                None => "give a folder or glob relative to the root".into(),
            };
            Error::failed(format!("no indexed file matches path {typed:?}; {next}"))
        }))
    }

    /// As in an ignore file, a pattern with no slash matches at any depth, and a folder stands for all in it.
    pub fn glob(call: &Call<'_>, typed: &str) -> Result<Self> {
        let pattern = call.project().root().relative(typed)?;
        let depth = if pattern.as_str().contains('/') { "" } else { "**/" };
        let built = GlobBuilder::new(&format!("{depth}{}", pattern.as_str())).literal_separator(true).build();
        let not_one = |error: globset::Error| format!("path {:?} is not a glob: {}", shorten(typed, 200), error.kind());
        // Unlike a lone glob, a set reports a pattern that is too large to compile, and does not panic.
        built.and_then(|glob| GlobSet::new([glob])).map(Self::Glob).map_err(|error| Error::usage(not_one(error)))
    }

    pub fn matches(&self, path: &str) -> bool {
        match self {
            // As when several roots answer, a path means the same place in each.
            Self::Under(folder) => folder.holds(within_root(path)),
            Self::Elsewhere(place) => path.strip_prefix(place).is_some_and(|it| it.is_empty() || it.starts_with('/')),
            Self::Glob(glob) => {
                let path = within_root(path);
                glob.is_match(path) || path.match_indices('/').any(|(at, _)| glob.is_match(&path[..at]))
            }
            Self::Several { included, excluded } => {
                let any = |filters: &[Self]| filters.iter().any(|filter| filter.matches(path));
                (included.is_empty() || any(included)) && !any(excluded)
            }
        }
    }
}

fn holds_files(view: &View, path: &RepoPath) -> bool {
    path.is_root() || view.files_with_prefix(path.as_str()).any(|file| path.holds(view.path(file)))
}

/// A list comes one path a line. One line is split at blanks and commas, but not within a glob's braces.
fn split(list: &str) -> Vec<&str> {
    if list.contains('\n') {
        return list.lines().map(str::trim).collect();
    }
    let mut depth = 0usize;
    let is_gap = |c: char| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    list.split(is_gap).filter(|part| !part.is_empty()).collect()
}
