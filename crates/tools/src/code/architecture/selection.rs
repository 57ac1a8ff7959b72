//! What the views share: the part of the project that was asked about, and what is kept of it between calls.

use std::sync::{Arc, Mutex};

use rutter_architecture::{FileGraph, Modules};
use rutter_graph::View;
use rutter_locate::PathFilter;
use rutter_model::FileId;
use rutter_repo::lock;
use rutter_workspace::{Call, Result};

pub(super) struct Selection<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) view: &'a View,
    /// As it was typed.
    pub(super) path: Option<&'a str>,
    pub(super) filter: PathFilter,
}

impl<'a> Selection<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View, path: Option<&'a str>) -> Result<Self> {
        Ok(Self { call, view, path, filter: PathFilter::new(call, view, path)? })
    }

    /// `also` is whatever the value depends on beside the code and the path.
    pub(super) fn cached<T: Send + Sync + 'static>(
        &self,
        also: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        cached(self.call, self.view, &format!("{:?} {also}", self.path), make)
    }

    pub(super) fn graph(&self) -> Result<Arc<FileGraph>> {
        self.cached("", || Ok(FileGraph::new(self.view, &|path| self.filter.matches(path))))
    }

    pub(super) fn modules(&self) -> Result<Arc<Modules>> {
        self.cached("", || Ok(Modules::new(self.view, &*self.graph()?)))
    }

    pub(super) fn reader(&self) -> impl Fn(FileId) -> Option<String> + Sync {
        reader(self.call, self.view)
    }
}

pub(super) fn reader(call: &Call<'_>, view: &View) -> impl Fn(FileId) -> Option<String> + Sync {
    move |file| call.text(view, file)
}

/// The last value of its type, with what it was made from.
struct LastValue<T>(Mutex<Option<(Source, Arc<T>)>>);
type Source = (u64, bool, String);

/// The value that `make` gave for this view and `key`, if that was the last of its type to be asked for.
pub(super) fn cached<T: Send + Sync + 'static>(
    call: &Call<'_>,
    view: &View,
    key: &str,
    make: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let last = call.project().state().get_or_make(|| LastValue::<T>(Mutex::default()));
    let (mut last, source) = (lock(&last.0), (view.generation(), view.is_complete(), key.to_owned()));
    if let Some((_, value)) = last.as_ref().filter(|(known, _)| *known == source) {
        return Ok(value.clone());
    }
    let value = Arc::new(make()?);
    *last = Some((source, value.clone()));
    Ok(value)
}
