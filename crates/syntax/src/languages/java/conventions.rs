//! How a project for the JVM is laid out.

use roxmltree::{Document, ParsingOptions};

use crate::{Conventions, Hooks, Manifest, Names, Package};

pub(super) static CONVENTIONS: Conventions = Conventions {
    manifests: &[
        Manifest { file_name: "pom.xml", ecosystem: "maven", read: maven },
        Manifest { file_name: "build.gradle", ecosystem: "gradle", read: gradle },
        Manifest { file_name: "build.gradle.kts", ecosystem: "gradle", read: gradle },
    ],
    index_stems: &["package-info"],
    hooks: HOOKS,
    ..Conventions::NONE
};

const HOOKS: Hooks = Hooks {
    entry_points: Names(
        "main premain agentmain finalize readObject readObjectNoData readResolve writeObject writeReplace
         serialVersionUID serialPersistentFields CREATOR",
    ),
    protocols: Names(
        "toString equals hashCode clone close compareTo valueOf fromString getMessage getLocalizedMessage getCause
         fillInStackTrace apply unapply unapplySeq update map flatMap withFilter foreach",
    ),
    accessors: Names("get* set* is*"),
    plain_bases: Names(
        "Object Any AnyRef AnyVal Throwable *Exception Error Serializable Cloneable AutoCloseable Closeable
         Comparable",
    ),
    scanners: Names(
        "getSubTypesOf isAssignableFrom AssignableTypeFilter getClassesImplementing getSubclasses sealedSubclasses
         getPermittedSubclasses",
    ),
    reflection: Names("getMethod getDeclaredMethod getField getDeclaredField forName loadClass"),
    member_lookups: Names(
        "getMethod( getDeclaredMethod( getMethods( getDeclaredMethods( getFields( getDeclaredFields(",
    ),
    ..Hooks::UNDECLARED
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
