//! Least privilege: grants, masking, limits and the audit log.

mod annotations;
mod audit;
mod forms;
mod grants;
mod limits;
mod outputs;
mod private_keys;
mod secrets;
mod sizes;
mod snapshots;

/// Made up, and put together at run time so that scanners do not take these files for a leak.
const NOISE: &str = "q7Zr2LmX9vKd4TpB8wYc1NhG6sFj3AeU5oRi0MkV7xQz2Lb9";

pub(crate) fn token() -> String {
    format!("ghp_{}", &NOISE[..36])
}
