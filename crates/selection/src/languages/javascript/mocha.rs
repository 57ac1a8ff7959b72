//! Mocha, which takes paths and a pattern of titles.

use super::{by_titles, home};
use crate::runner::Runner;

pub(super) static RUNNER: Runner = Runner {
    name: "mocha",
    folder: |project, file| home(project, file, "mocha"),
    commands: |batch| by_titles(batch, "npx mocha", "--grep"),
};
