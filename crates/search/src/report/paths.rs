//! The project's file for a path from another machine, a container, an installed copy or a link.

use rutter_graph::View;
use rutter_model::FileId;

/// Folders under which a path is a package's own, from its first component on.
const IMPORT_ROOTS: &[&str] = &["site-packages", "dist-packages"];
/// Folders that hold one folder for each installed package.
const PACKAGE_HOMES: &[&str] = &["node_modules", "gems", "vendor"];

/// How sure the path alone makes it that a file is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    /// Little more than the name is the same, or any package might have such a path.
    Weak,
    Strong,
}

/// A path as it was printed.
pub(super) struct ForeignPath<'a> {
    components: Vec<&'a str>,
    /// If it lies among installed code, how many of its last components the package itself chose.
    installed: Option<(usize, Match)>,
}

impl<'a> ForeignPath<'a> {
    pub(super) fn new(path: &'a str) -> Self {
        let path = path.split(['?', '#']).next().unwrap_or(path);
        let components: Vec<&str> = path.split(['/', '\\']).filter(|it| !matches!(*it, "" | "." | "..")).collect();
        let is_versioned = |folder: &str| {
            folder.rsplit_once(['-', '@']).is_some_and(|(_, version)| {
                version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && version.contains('.')
            })
        };
        let installed = (0..components.len().saturating_sub(1)).rev().find_map(|at| {
            let (folder, below) = (components[at], components.len() - at - 1);
            let before = at.checked_sub(1).map_or("", |before| components[before]);
            if IMPORT_ROOTS.contains(&folder) || folder.ends_with(".egg") {
                Some((below, Match::Strong))
            } else if PACKAGE_HOMES.contains(&folder) {
                let is_scoped = components[at + 1].starts_with('@') || folder == "vendor";
                Some((below.saturating_sub(1 + usize::from(is_scoped)).max(1), Match::Weak))
            } else if is_versioned(folder) && components[..at].iter().any(|it| matches!(*it, "registry" | "mod")) {
                Some((below, Match::Weak))
            } else {
                // A runtime's own library.
                let is_runtime = ["python", "ruby", "go-"].iter().any(|it| folder.starts_with(it)) && before == "lib"
                    || folder == "rustc" && at == 0
                    || folder == "go" && before == "local"
                    || folder == "Lib" && before.to_lowercase().starts_with("python");
                is_runtime.then_some((below.max(2), Match::Strong))
            }
        });
        let installed = if path.starts_with("node:") { Some((usize::MAX, Match::Weak)) } else { installed };
        Self { components, installed }
    }

    pub(super) fn name(&self) -> &'a str {
        self.components.last().copied().unwrap_or("")
    }

    pub(super) fn stem(&self) -> &'a str {
        self.name().split('.').next().unwrap_or("")
    }

    /// Whether a compiler may have written it from a file with another extension.
    pub(super) fn may_be_compiled(&self) -> bool {
        [".js", ".mjs", ".cjs", ".pyc"].iter().any(|extension| self.name().ends_with(extension))
    }

    pub(super) fn is_installed(&self) -> bool {
        self.installed.is_some()
    }

    /// How well it fits `file`, and how many last components they share. The names are taken to be the same.
    pub(super) fn fit(&self, file: &str) -> Option<(Match, usize)> {
        let folders = file.rsplit('/').zip(self.components.iter().rev()).skip(1);
        let shared = 1 + folders.take_while(|(ours, theirs)| ours == *theirs).count();
        let is_whole = shared == file.split('/').count();
        let strength = match self.installed {
            // The project holds this installed copy itself.
            Some((own, _)) if is_whole && shared > own => Match::Strong,
            Some((own, strength)) => (shared >= own).then_some(strength)?,
            None if shared == self.components.len() || is_whole && shared > 1 || shared > 2 => Match::Strong,
            None => Match::Weak,
        };
        Some((strength, shared))
    }
}

/// The files that `path` surely means: one, unless it is too short to tell them apart.
pub(crate) fn files_at(view: &View, path: &str) -> Vec<FileId> {
    let path = ForeignPath::new(path);
    let named = view.files_named(path.name()).into_iter();
    let fitting: Vec<_> = named.filter_map(|file| Some((path.fit(view.path(file))?, file))).collect();
    let best = fitting.iter().map(|&(fit, _)| fit).max().filter(|&(strength, _)| strength == Match::Strong);
    fitting.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, file)| file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_fits_by_its_end_and_by_where_it_is_installed() {
        let (strong, weak) = (Some(Match::Strong), Some(Match::Weak));
        for (path, file, expected) in [
            ("C:\\env\\Lib\\site-packages\\shop\\db\\cart.py", "src/shop/db/cart.py", strong),
            ("/env/site-packages/other/db/cart.py", "shop/db/cart.py", None),
            ("/usr/lib/python3.11/json/decoder.py", "decoder.py", None),
            ("/usr/lib/python3.11/queue.py", "shop/queue.py", None),
            ("https://example.com/o/shop/blob/main/shop/cart.py#L3", "shop/cart.py", strong),
            ("/app/node_modules/@shop/core/lib/cart.js", "packages/core/lib/cart.js", weak),
            ("/app/node_modules/other/dist/cart.js", "lib/cart.js", None),
            ("/go/pkg/mod/example.com/shop@v1.2.0/cart.go", "cart.go", weak),
            ("/build/shop-1.2/lib/cart.rb", "lib/cart.rb", strong),
            ("/app/vendor/other/cart/src/Cart.php", "vendor/other/cart/src/Cart.php", strong),
            ("/app/cart.py", "shop/cart.py", weak),
            ("node:internal/cart.js", "cart.js", None),
        ] {
            assert_eq!(ForeignPath::new(path).fit(file).map(|(strength, _)| strength), expected, "{path}");
        }
    }
}
