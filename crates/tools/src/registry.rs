//! The one list of tools.

use std::sync::LazyLock;

use rutter_store::Transfer;
use rutter_workspace::{Declaration, Registry};

static TRANSFERS: &[&Transfer] = &[
    &rutter_memory::TRANSFER,
    &rutter_knowledge::TRANSFER,
    &rutter_knowledge::OBSERVED_TRANSFER,
    &rutter_review::TRANSFER,
    &rutter_edit::TRANSFER,
];

/// All that Rutter serves.
pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| Registry {
        tools: tools(),
        prompts: crate::prompts::PROMPTS,
        resources: &[crate::memory::RESOURCES],
        transfers: TRANSFERS,
        recover: crate::edit::recover,
        warm_up: rutter_vectors::warm_up,
    });
    &REGISTRY
}

fn tools() -> Vec<Declaration> {
    vec![
        // One row a tool.
        Declaration::on_every_root::<crate::code::Explore>(),
        Declaration::on_every_root::<crate::code::SearchCode>(),
        Declaration::on_every_root::<crate::code::Outline>(),
        Declaration::on_every_root::<crate::code::Trace>(),
        Declaration::on_every_root::<crate::code::Changes>(),
        Declaration::on_every_root::<crate::code::GraphQuery>(),
        Declaration::on_every_root::<crate::code::Architecture>(),
        Declaration::on_every_root::<crate::code::Status>(),
        Declaration::of::<crate::code::Update>(),
        Declaration::of::<crate::memory::Start>(),
        Declaration::of::<crate::memory::Store>(),
        Declaration::of::<crate::memory::Retrieve>(),
        Declaration::of::<crate::memory::Compress>(),
        Declaration::of::<crate::memory::Forget>(),
        Declaration::of::<crate::memory::Status>(),
        Declaration::of::<crate::review::Start>(),
        Declaration::of::<crate::review::Chunk>(),
        Declaration::of::<crate::review::Status>(),
        Declaration::of::<crate::review::End>(),
        Declaration::on_every_root::<crate::knowledge::Query>(),
        Declaration::of::<crate::knowledge::Update>(),
        Declaration::of::<crate::edit::Checkpoint>(),
        Declaration::of::<crate::edit::Refactor>(),
        Declaration::of::<crate::edit::RestorePoints>(),
        Declaration::of::<crate::edit::Restore>(),
        Declaration::of::<crate::lint::Lint>(),
    ]
}
