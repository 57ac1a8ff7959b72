//! What has been read of each file, kept while its text stays the same.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, View};
use rutter_model::FileId;
use rutter_repo::{RepoPath, Root, lock};

use crate::Document;
use crate::tags::{self, Tag};

/// One for each root.
#[derive(Default)]
pub struct Cache {
    documents: ByPath<Document>,
    tags: ByPath<Vec<Tag>>,
}

/// Each path's last value, with the hash that the index had for its text.
type ByPath<T> = Mutex<FxHashMap<String, (u64, Arc<T>)>>;

impl Cache {
    pub(crate) fn document(&self, view: &View, root: &Root, file: FileId) -> Option<Arc<Document>> {
        // Any section or line of it may be quoted, and only the whole shows what is secret.
        let read = |text: String| Document::of_file(view.path(file), rutter_secrets::mask(&text).into_owned());
        get_or_read(&self.documents, view, root, file, read)
    }

    pub(crate) fn tags(&self, view: &View, root: &Root, file: FileId) -> Arc<Vec<Tag>> {
        get_or_read(&self.tags, view, root, file, |text| tags::scan(&text)).unwrap_or_default()
    }
}

fn get_or_read<T>(
    known: &ByPath<T>,
    view: &View,
    root: &Root,
    file: FileId,
    read: impl FnOnce(String) -> T,
) -> Option<Arc<T>> {
    let info = view.info(file);
    if let Some((_, value)) = lock(known).get(info.path).filter(|(hash, _)| *hash == info.hash) {
        return Some(value.clone());
    }
    let text = text(view, root, file)?;
    // The file may have changed since the view was taken.
    let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
    let value = Arc::new(read(text));
    lock(known).insert(info.path.to_owned(), (hash, value.clone()));
    Some(value)
}

pub(crate) fn text(view: &View, root: &Root, file: FileId) -> Option<String> {
    match view.buffer(file) {
        Some(buffer) => Some(buffer.to_string()),
        None if view.kind(file) == FileKind::Skipped => None,
        None => Some(root.read(&RepoPath::new(view.path(file)).ok()?).ok()?.text),
    }
}
