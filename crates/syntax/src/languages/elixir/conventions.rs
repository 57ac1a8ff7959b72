//! How an Elixir project is laid out.

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "mix.exs", ecosystem: "mix", read: mix }],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    protocols: Names(
        "init child_spec start_link handle_* terminate code_change call mount render update start stop
         config_change change up down run perform project application exception message",
    ),
    reflection: Names("apply"),
    ..Hooks::UNDECLARED
};

fn mix(_path: &str, text: &str) -> Option<Package> {
    Package::in_script(r"app:\s*:(\w+)", text)
}
