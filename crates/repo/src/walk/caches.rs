//! Folders of installed dependencies and build output.
//!
//! A name that source folders also have, such as `build` or `target`, counts only with a second sign.

const DEPENDENCIES: &str = "a folder of installed dependencies";
const OUTPUT: &str = "a build or tool cache";

#[rustfmt::skip]
const DEPENDENCY_NAMES: &[&str] = &[
    ".eggs", ".nox", ".pixi", ".pnpm-store", ".terraform", ".tox", ".venv", ".yarn", "__pypackages__",
    "bower_components", "jspm_packages", "node_modules", "site-packages",
];

#[rustfmt::skip]
const OUTPUT_NAMES: &[&str] = &[
    ".angular", ".bloop", ".build", ".cache", ".codegraph", ".dart_tool", ".docusaurus", ".elixir_ls", ".gradle",
    ".ipynb_checkpoints", ".metals", ".mypy_cache", ".next", ".nuxt", ".parcel-cache", ".pytest_cache", ".ruff_cache",
    ".svelte-kit", ".turbo", ".vs", ".zig-cache", "__pycache__", "CMakeFiles", "zig-cache", "zig-out",
];

/// A folder's name, and the manifests beside it whose tools write it.
const BESIDE: &[(&str, &[&str], &str)] = &[
    ("target", &["Cargo.toml", "pom.xml", "build.sbt"], OUTPUT),
    ("_build", &["mix.exs"], OUTPUT),
    ("deps", &["mix.exs"], DEPENDENCIES),
    ("vendor", &["composer.json"], DEPENDENCIES),
    ("Pods", &["Podfile"], DEPENDENCIES),
];

/// A folder's name, if it matters, and what a tool leaves inside it.
const INSIDE: &[(Option<&str>, &str, &str)] = &[
    (None, "CACHEDIR.TAG", OUTPUT),
    (None, "pyvenv.cfg", DEPENDENCIES),
    (None, "conda-meta", DEPENDENCIES),
    (None, "CMakeCache.txt", OUTPUT),
    (Some("obj"), "project.assets.json", OUTPUT),
    (Some("build"), "intermediates", OUTPUT),
    (Some("vendor"), "modules.txt", DEPENDENCIES),
];

/// An in-source build leaves its signs among the sources.
const SOURCE_SIGN: &str = "CMakeLists.txt";

pub(super) fn by_name(name: &str, has_sibling: impl Fn(&str) -> bool) -> Option<&'static str> {
    if DEPENDENCY_NAMES.contains(&name) {
        return Some(DEPENDENCIES);
    }
    if OUTPUT_NAMES.contains(&name) {
        return Some(OUTPUT);
    }
    let row = BESIDE.iter().find(|(folder, manifests, _)| *folder == name && manifests.iter().any(|m| has_sibling(m)));
    row.map(|&(.., what)| what)
}

pub(super) fn by_content(name: &str, holds: impl Fn(&str) -> bool) -> Option<&'static str> {
    let row = INSIDE.iter().find(|(folder, sign, _)| folder.is_none_or(|folder| folder == name) && holds(sign));
    row.filter(|_| !holds(SOURCE_SIGN)).map(|&(.., what)| what)
}

pub(super) fn is_sign(name: &str) -> bool {
    name == SOURCE_SIGN || INSIDE.iter().any(|row| row.1 == name) || BESIDE.iter().any(|row| row.1.contains(&name))
}
