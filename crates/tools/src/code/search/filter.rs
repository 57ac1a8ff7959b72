//! The arguments that narrow a search.

use std::collections::BTreeSet;

use rutter_graph::{FileKind, View};
use rutter_locate::PathFilter;
use rutter_model::{DefRef, FileId, Kind};
use rutter_workspace::{Call, Error, Result};

use super::Args;

pub(super) struct Filter {
    path: Option<PathFilter>,
    globs: Option<PathFilter>,
    language: Option<String>,
    include_tests: bool,
    pub(super) kinds: Vec<Kind>,
}

impl Filter {
    pub(super) fn new(call: &Call<'_>, view: &View, args: &Args) -> Result<Self> {
        let names = args.kinds.iter().flat_map(|kinds| kinds.split(','));
        Ok(Self {
            kinds: names.map(|name| kind_named(name.trim())).collect::<Result<_>>()?,
            path: args.path.as_deref().map(|path| PathFilter::new(call, view, Some(path))).transpose()?,
            globs: (!args.glob.is_empty()).then(|| PathFilter::of_globs(call, view, &args.glob)).transpose()?,
            include_tests: args.include_tests,
            language: args.language.as_deref().map(|name| language_named(view, name)).transpose()?,
        })
    }

    pub(super) fn admits_path(&self, path: &str) -> bool {
        self.path.iter().chain(&self.globs).all(|filter| filter.matches(path))
    }

    pub(super) fn has_paths(&self) -> bool {
        self.path.is_some() || self.globs.is_some()
    }

    pub(super) fn admits_file(&self, view: &View, file: FileId) -> bool {
        (!self.has_paths() || self.admits_path(view.path(file)))
            && (self.include_tests || !view.is_test(file))
            && self.language.as_ref().is_none_or(|language| is_in_language(view, file, language))
    }

    /// Some languages keep tests in the file that they test.
    pub(super) fn admits_place(&self, view: &View, symbol: DefRef) -> bool {
        self.include_tests || !rutter_analysis::is_test(view, symbol)
    }

    /// A whole file is of no kind.
    pub(super) fn admits_kind(&self, view: &View, symbol: DefRef) -> bool {
        self.kinds.is_empty() || symbol.def.get().is_some_and(|_| self.kinds.contains(&view.def(symbol).kind()))
    }
}

fn kind_named(name: &str) -> Result<Kind> {
    Kind::ALL.iter().copied().find(|kind| kind.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let kinds: Vec<_> = Kind::ALL.iter().map(|kind| kind.as_str()).collect();
        Error::usage(format!("argument `kinds` has no value {name:?}; use any of {}", kinds.join(", ")))
    })
}

/// Fails if no file is in it, because an empty answer would read as a fact about the code.
fn language_named(view: &View, typed: &str) -> Result<String> {
    let name = typed.trim().trim_start_matches(['*', '.']).to_lowercase();
    // An alias that is also an extension, as `jsx` is, asks for just those files.
    let language = rutter_syntax::language_named(&name).filter(|it| !it.extensions.contains(&&*format!(".{name}")));
    let name = language.map_or(name, |language| language.name.into());
    if !view.is_complete() || view.files().any(|file| is_in_language(view, file, &name)) {
        return Ok(name);
    }
    let sources = view.files().filter(|&file| view.kind(file) == FileKind::Source);
    let present: BTreeSet<&str> = sources.map(|file| view.info(file).label).collect();
    let present = Vec::from_iter(present).join(", ");
    Err(Error::failed(format!("no indexed file is in language {typed:?}; give a file extension, or one of: {present}")))
}

fn is_in_language(view: &View, file: FileId, name: &str) -> bool {
    let info = view.info(file);
    // A long document is not parsed, and so is stored with no language.
    info.language().or_else(|| Some(rutter_syntax::detect(info.path, "")?.name)) == Some(name)
        || info.path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(name))
}
