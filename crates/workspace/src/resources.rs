//! Resources: texts that a host can attach without the model calling a tool.

use serde_json::json;

use crate::{Call, Caller, Error, Result, Toolset, Workspace, nearest};

pub struct Resource {
    pub uri: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub mime_type: &'static str,
    pub toolset: Toolset,
    /// Reads it for the first root.
    pub read: fn(&Call<'_>) -> Result<String>,
}

impl Workspace {
    pub fn resources(&self) -> impl Iterator<Item = &'static Resource> {
        self.registry.resources.iter().copied().flatten().filter(|resource| self.has_toolset(resource.toolset))
    }

    pub fn read_resource(&self, uri: &str, caller: &dyn Caller) -> Result<(&'static Resource, String)> {
        let Some(resource) = self.resources().find(|resource| resource.uri == uri) else {
            let meant = nearest(uri, self.resources().map(|resource| resource.uri)).unwrap_or("none is on");
            return Err(Error::unknown(format!("no resource {uri:?}; nearest: {meant}")));
        };
        let text = self.command("resources/read", json!({"uri": uri}), caller, resource.read)?;
        Ok((resource, rutter_secrets::mask(&text).into_owned()))
    }
}
