//! What the views share: the part of the project that was asked about, and what is kept of it between calls.

use std::sync::{Arc, Mutex};

use rutter_architecture::{FileGraph, Modules};
use rutter_graph::View;
use rutter_model::FileId;

use crate::code::PathFilter;
use crate::frame::{Call, Result, lock};

pub(super) struct Survey<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) view: &'a View,
    /// As it was typed.
    pub(super) path: Option<&'a str>,
    pub(super) filter: PathFilter,
}

impl<'a> Survey<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View, path: Option<&'a str>) -> Result<Self> {
        Ok(Self { call, view, path, filter: PathFilter::new(call, view, path)? })
    }

    /// `also` is whatever the value depends on beside the code and the path.
    pub(super) fn kept<T: Send + Sync + 'static>(
        &self,
        also: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        kept(self.call, self.view, &format!("{:?} {also}", self.path), make)
    }

    pub(super) fn graph(&self) -> Result<Arc<FileGraph>> {
        self.kept("", || Ok(FileGraph::new(self.view, &|path| self.filter.matches(path))))
    }

    pub(super) fn modules(&self) -> Result<Arc<Modules>> {
        self.kept("", || Ok(Modules::new(self.view, &*self.graph()?)))
    }

    pub(super) fn reader(&self) -> impl Fn(FileId) -> Option<String> + Sync {
        reader(self.call, self.view)
    }
}

pub(super) fn reader(call: &Call<'_>, view: &View) -> impl Fn(FileId) -> Option<String> + Sync {
    move |file| call.text(view, file)
}

/// The last value of its type, with what it was made from.
struct Last<T>(Mutex<Option<(Source, Arc<T>)>>);
type Source = (u64, bool, String);

/// The value that `make` gave for this view and `key`, if that was the last of its type to be asked for.
pub(super) fn kept<T: Send + Sync + 'static>(
    call: &Call<'_>,
    view: &View,
    key: &str,
    make: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let last = call.project().kept().get_or_make(|| Last::<T>(Mutex::default()));
    let (mut last, source) = (lock(&last.0), (view.generation(), view.is_complete(), key.to_owned()));
    if let Some((_, value)) = last.as_ref().filter(|(known, _)| *known == source) {
        return Ok(value.clone());
    }
    let value = Arc::new(make()?);
    *last = Some((source, value.clone()));
    Ok(value)
}
