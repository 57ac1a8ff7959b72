//! How a C# project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: ".csproj", ecosystem: "dotnet", read: project }],
    entry_files: &["Program.cs"],
    runtime_names: &["Main"],
    ..Conventions::NONE
};

/// A project is named after its file.
fn project(path: &str, _text: &str) -> Option<Package> {
    path.rsplit('/').next()?.strip_suffix(".csproj").map(Package::named)
}
