//! Paths from the root, with `/`. The root itself is the empty folder.

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A file's name without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

/// The nearest first, and its root last.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let top = rutter_model::roots::top_of(path).len();
    std::iter::successors(Some(folder_of(path)), move |folder| (folder.len() > top).then(|| folder_of(folder)))
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// `path` as seen from a folder that holds it, or that it is.
pub(crate) fn relative<'p>(path: &'p str, folder: &str) -> &'p str {
    path[folder.len()..].trim_start_matches('/')
}
