//! What makes a syntax error in Scala certain.

use crate::errors::{Operators, Signs};

pub(super) static SIGNS: Signs = Signs { operators: Operators::Assignment, ..Signs::BRACKETS };
