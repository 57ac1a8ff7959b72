//! How a JavaScript or TypeScript project is laid out.

use serde_json::Value;

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[Manifest { file_name: "package.json", ecosystem: "npm", read: npm }],
    index_stems: &["index"],
    runtime_names: &["toJSON"],
    ..Conventions::NONE
};

fn npm(_path: &str, text: &str) -> Option<Package> {
    let manifest = super::manifests::parse(text);
    let name = manifest["name"].as_str()?;
    let commands = match &manifest["bin"] {
        // A lone command is named after the package, without its scope.
        Value::String(target) => vec![(name.rsplit('/').next()?.into(), target.clone())],
        Value::Object(each) => each.iter().filter_map(|(name, it)| Some((name.clone(), it.as_str()?.into()))).collect(),
        _ => Vec::new(),
    };
    Some(Package { name: name.into(), commands })
}
