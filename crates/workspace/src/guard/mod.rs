//! What the dispatcher holds every call to: the user's grants, masking, limits and the audit log.

pub(crate) mod audit;
pub(crate) mod grants;
pub(crate) mod limits;
pub mod masking;

pub use grants::{allow, allow_libraries, allowed, allows_libraries, revoke};
