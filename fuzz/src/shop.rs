//! The small project that targets work on, far from the settings and data of whoever runs them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Once};
use std::{env, fs};

use rutter_graph::View;
use rutter_index::{Index, Wait};
use rutter_repo::Root;
use rutter_workspace::{Forms, Options, Toolset, Workspace};
use serde_json::Value;
use tempfile::TempDir;

use crate::seeds;

/// A fuzzer never returns, so what it leaves in here is not removed.
fn scratch() -> PathBuf {
    env::temp_dir().join(format!("rutter-fuzz-{}", std::process::id()))
}

/// Hides the user's settings, notes and embedding provider.
pub(crate) fn isolate() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let home = scratch().join("home");
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        // SAFETY: each entry to this crate waits here first, so no C code is reading the environment.
        unsafe {
            names
                .filter(|name| name.starts_with("RUTTER_") || name.starts_with("XDG_"))
                .for_each(|it| env::remove_var(it));
            ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].iter().for_each(|name| env::set_var(name, &home));
            env::set_var("RUTTER_EMBED_PROVIDER", "none");
        }
    });
}

pub(crate) struct Shop {
    pub(crate) workspace: Workspace,
    /// A second way to the same files, for targets that need no tool.
    pub(crate) index: Index,
    folder: TempDir,
}

impl Shop {
    pub(crate) fn new() -> Self {
        fs::create_dir_all(scratch()).unwrap();
        let folder = tempfile::tempdir_in(scratch()).unwrap();
        let root = folder.path().join("shop");
        copy(&seeds::in_repository("crates/cypher/tests/shop"), &root);
        for (path, text) in seeds::files(include_str!("../seeds/documents.txt")).take(2) {
            fs::write(root.join(path), text).unwrap();
        }
        // Not those that change files or start programs.
        let toolsets = vec![Toolset::Code, Toolset::Memory, Toolset::Review, Toolset::Knowledge];
        let own_data = rutter_index::Options { data_dir: Some(folder.path().join("data")), ..Default::default() };
        Self {
            index: Index::new(Arc::new(Root::open(&root).unwrap()), own_data),
            workspace: Workspace::new(
                rutter_tools::registry(),
                Options { roots: vec![root], toolsets, watch: true, ..Options::default() },
            ),
            folder,
        }
    }

    pub(crate) fn view(&self) -> View {
        self.index.view(&Wait::FOREVER).unwrap()
    }

    /// Writes a file beside the project.
    pub(crate) fn put(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.folder.path().join(name);
        // A new file, since the old one may still be mapped.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// The result, unless the tool refuses.
    pub(crate) fn try_call(&self, tool: &str, arguments: Value) -> Option<Value> {
        let Value::Object(arguments) = arguments else { return None };
        Some(self.workspace.call(tool, arguments, Forms::TextAndJson, &()).ok()?.json?.into())
    }

    pub(crate) fn call(&self, tool: &str, arguments: Value) -> Value {
        let arguments = serde_json::from_value(arguments).unwrap();
        let answer = self.workspace.call(tool, arguments, Forms::TextAndJson, &());
        answer.unwrap_or_else(|error| panic!("{tool}: {error}")).json.unwrap().into()
    }
}

/// A shop that is made on first use.
pub(crate) const fn lazily() -> LazyLock<Shop> {
    LazyLock::new(Shop::new)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// For a process that is done with the targets.
pub fn remove_scratch() {
    let _ = fs::remove_dir_all(scratch());
}
