//! Text that is run as code.

use super::Rule;

pub(crate) static RULE: Rule =
    Rule::security("eval", "Text is run as code", "Parse it as data, or choose from a fixed table of functions.");
