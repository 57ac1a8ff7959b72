//! How a project for the JVM is laid out.

use roxmltree::{Document, ParsingOptions};

use crate::{Conventions, Manifest, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[
        Manifest { file_name: "pom.xml", ecosystem: "maven", read: maven },
        Manifest { file_name: "build.gradle", ecosystem: "gradle", read: gradle },
        Manifest { file_name: "build.gradle.kts", ecosystem: "gradle", read: gradle },
    ],
    index_stems: &["package-info"],
    runtime_names: &[
        "finalize",
        "readObject",
        "readObjectNoData",
        "readResolve",
        "writeObject",
        "writeReplace",
        "serialVersionUID",
        "serialPersistentFields",
    ],
    ..Conventions::NONE
};

fn maven(_path: &str, text: &str) -> Option<Package> {
    let pom = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()?;
    let artifact = pom.root_element().children().find(|child| child.tag_name().name() == "artifactId")?;
    Some(Package::named(artifact.text()?.trim()))
}

/// A project is named after its folder.
fn gradle(path: &str, _text: &str) -> Option<Package> {
    path.rsplit('/').nth(1).map(Package::named)
}
