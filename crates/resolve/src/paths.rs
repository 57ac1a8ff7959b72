//! Root-relative paths with `/`. The root itself is the empty path.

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

/// The folders that hold `path`, innermost first and the root last.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// `relative` as seen from `folder`, without `.` or `..`. None if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(self::folder(&path).len()),
            _ => path.extend([if path.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(path)
}

/// How many leading folders two paths share.
pub(crate) fn shared_depth(a: &str, b: &str) -> usize {
    folder(a).split('/').zip(folder(b).split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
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
