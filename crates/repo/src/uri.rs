//! The `file:` URIs by which other programs name a folder.

use std::path::PathBuf;

use url::Url;

/// Also takes the bare absolute path that some programs give in a URI's place.
pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    if !uri.starts_with("file:") {
        return Some(PathBuf::from(uri)).filter(|path| path.is_absolute());
    }
    // Some programs do not encode, so these marks may be part of a name, as in `C#`.
    let read = |uri: &str| Url::parse(&uri.replace('#', "%23").replace('?', "%3F")).ok()?.to_file_path().ok();
    let decoded = read(uri);
    if decoded.as_ref().is_some_and(|path| path.exists()) {
        return decoded;
    }
    read(&uri.replace('%', "%25")).filter(|verbatim| verbatim.exists()).or(decoded)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_uri_is_read_whether_or_not_it_is_encoded() {
        for uri in ["file:///a%20b/C%23", "file://localhost/a b/C#", "file:/a%20b/C#/", "/a b/C#"] {
            assert_eq!(path_of_uri(uri), Some("/a b/C#".into()), "{uri}");
        }
        for uri in ["file://elsewhere/a", "https://example.com/a", "a/b"] {
            assert_eq!(path_of_uri(uri), None, "{uri}");
        }
        let folder = tempfile::Builder::new().prefix("100%20").tempdir().unwrap();
        assert_eq!(path_of_uri(&format!("file://{}", folder.path().display())).as_deref(), Some(folder.path()));
    }
}
