//! CUDA is C++, once its qualifiers and launch configurations are blanked.

use memchr::memmem;

use crate::embedded::{Embedded, blank};

const QUALIFIERS: [&str; 9] = [
    "__constant__",
    "__device__",
    "__forceinline__",
    "__global__",
    "__host__",
    "__managed__",
    "__noinline__",
    "__restrict__",
    "__shared__",
];

pub(super) fn as_cpp(text: &str) -> Embedded {
    let mut code = text.as_bytes().to_vec();
    for word in QUALIFIERS {
        memmem::find_iter(text.as_bytes(), word).for_each(|at| blank(&mut code, at..at + word.len()));
    }
    for (open, close) in [("<<<", ">>>"), ("__launch_bounds__(", ")")] {
        for at in memmem::find_iter(text.as_bytes(), open) {
            let near = &text[at..text.floor_char_boundary(at + 512)];
            let inside = near.split_once(close).map(|(inside, _)| inside).filter(|inside| !inside.contains(';'));
            inside.into_iter().for_each(|inside| blank(&mut code, at..at + inside.len() + close.len()));
        }
    }
    Embedded::new(&super::CPP, code)
}
