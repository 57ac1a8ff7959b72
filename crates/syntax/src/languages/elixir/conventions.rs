//! How an Elixir project is laid out.

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions =
    Conventions { manifests: &[Manifest { file_name: "mix.exs", ecosystem: "mix", read: mix }], ..Conventions::NONE };

fn mix(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r"app:\s*:(\w+)", text)
}
