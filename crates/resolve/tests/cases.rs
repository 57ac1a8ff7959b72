//! The built-in languages, held to the projects in `cases/*.md`.

mod markers;

/// The built-in ones need none.
fn register_languages() {}
