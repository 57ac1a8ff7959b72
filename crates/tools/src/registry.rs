//! The one list of tools.

use std::sync::LazyLock;

use crate::frame::Declaration;

/// Every tool, in the order in which hosts list them.
pub fn declarations() -> &'static [Declaration] {
    static ALL: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
        vec![
            // One row a tool.
            Declaration::of::<crate::code::Explore>(),
            Declaration::of::<crate::code::SearchCode>(),
            Declaration::of::<crate::code::Outline>(),
            Declaration::of::<crate::code::Trace>(),
            Declaration::of::<crate::code::Changes>(),
            Declaration::of::<crate::code::GraphQuery>(),
            Declaration::of::<crate::code::Architecture>(),
            Declaration::of::<crate::code::Status>(),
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
            Declaration::of::<crate::knowledge::Query>(),
            Declaration::of::<crate::knowledge::Update>(),
            Declaration::of::<crate::edit::Checkpoint>(),
            Declaration::of::<crate::edit::RestorePoints>(),
            Declaration::of::<crate::edit::Restore>(),
            Declaration::of::<crate::lint::Lint>(),
        ]
    });
    &ALL
}
