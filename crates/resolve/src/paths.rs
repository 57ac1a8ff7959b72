//! Root-relative paths with `/`. The root itself is the empty path.

use rutter_model::roots::top_of;

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without the extension of its last part.
pub fn without_extension(path: &str) -> &str {
    let extension = file_name(path).rsplit_once('.').map_or(0, |(_, extension)| extension.len() + 1);
    &path[..path.len() - extension]
}

/// The folders that hold `path`, innermost first and its root last.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    let top = top_of(path).len();
    std::iter::successors(Some(folder(path)), move |inner| (inner.len() > top).then(|| folder(inner)))
}

/// `relative` as seen from `folder`, without `.` or `..`. None if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.len() == top_of(folder).len() => return None,
            ".." => path.truncate(self::folder(&path).len()),
            _ => path.extend([if path.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(path)
}

/// How many leading folders two paths share, counting their root.
pub(crate) fn shared_depth(a: &str, b: &str) -> usize {
    let shared = folder(a).split('/').zip(folder(b).split('/')).take_while(|(a, b)| a == b && !a.is_empty());
    if top_of(a) == top_of(b) { 1 + shared.count() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("a/b", "./../c/d.ts").as_deref(), Some("a/c/d.ts"));
        assert_eq!(join("a", "..").as_deref(), Some(""));
        assert_eq!(join("a", "../../etc"), None);
    }

    #[test]
    fn a_dot_in_a_folder_is_no_extension() {
        assert_eq!(without_extension("v1.2/run"), "v1.2/run");
        assert_eq!(without_extension("v1.2/run.d.ts"), "v1.2/run.d");
    }
}
