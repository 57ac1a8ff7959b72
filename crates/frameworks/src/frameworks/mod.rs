//! One file for each framework. Its cases are in `tests/cases`, under the same name.

mod celery;
mod flask;

use crate::framework::Framework;

pub(crate) static ALL: &[&Framework] = &[
    &celery::FRAMEWORK, //
    &flask::FRAMEWORK,
];
