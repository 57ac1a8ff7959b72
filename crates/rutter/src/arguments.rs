//! A tool's arguments, as a shell or an HTTP client sends them.

use rutter_workspace::{Error, Object, Result};

/// Takes JSON in any encoding that an editor or PowerShell may give it. Nothing at all is no arguments.
pub(crate) fn parse(bytes: Vec<u8>) -> Result<Object> {
    let wrong = |why: &dyn std::fmt::Display| {
        Error::usage(format!("the arguments must be a JSON object, such as '{{\"query\": \"login\"}}': {why}"))
    };
    match rutter_repo::decode(bytes).map_err(|reason| wrong(&reason))?.trim() {
        "" => Ok(Object::new()),
        json => serde_json::from_str(json).map_err(|error| wrong(&error)),
    }
}
