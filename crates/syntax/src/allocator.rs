//! tree-sitter allocates once for each node, so its allocator is a good part of the parse time.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

/// Makes tree-sitter allocate with mimalloc. It has no effect once anything has been parsed.
pub fn use_mimalloc() {
    CHOSEN.call_once(|| {
        let allocator =
            tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
        // SAFETY: the four functions belong to one allocator, and every parser is made after `settle`,
        // which shares this `Once`. So tree-sitter holds no memory yet, and no other thread is inside it.
        unsafe { tree_sitter::set_allocator(Some(allocator)) }
    });
}

/// Fixes the choice of allocator, before tree-sitter is first used.
pub(crate) fn settle() {
    CHOSEN.call_once(|| {});
}

static CHOSEN: std::sync::Once = std::sync::Once::new();
