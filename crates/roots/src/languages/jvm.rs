//! Maven's coordinates, as Maven, Gradle and sbt write them.

use roxmltree::{Document, Node, ParsingOptions};

use crate::manifest::{Declared, Ecosystem, Requirement, matches};

pub(super) static MAVEN: Ecosystem = Ecosystem {
    names: &["maven", "gradle"],
    is_manifest: |_, name| {
        ["pom.xml", "gradle.properties", "build.sbt"].contains(&name)
            || [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|ending| name.ends_with(ending))
    },
    read: |_, name, text| if name == "pom.xml" { pom(text).unwrap_or_default() } else { script(text) },
    ..Ecosystem::PLAIN
};

fn coordinates(group: &str, artifact: &str) -> Requirement {
    Requirement { group: Some(group.into()), ..Requirement::named(artifact) }
}

fn pom(text: &str) -> Option<Declared> {
    fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
        node.children().find(|it| it.tag_name().name() == name)
    }
    fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
        child(node, name)?.text().map(str::trim)
    }
    let pom = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()?;
    let project = pom.root_element();
    let group = value(project, "groupId").or_else(|| value(child(project, "parent")?, "groupId"));
    let required = |node| {
        let written = value(node, "groupId")?;
        let property = written.strip_prefix("${").and_then(|it| it.strip_suffix('}'));
        let set = property.and_then(|name| value(child(project, "properties")?, name).or(group));
        Some(coordinates(set.unwrap_or(written), value(node, "artifactId")?))
    };
    let dependencies = project.descendants().filter(|node| node.tag_name().name() == "dependency");
    Some(Declared { groups: Vec::from_iter(group.map(str::to_owned)), ..dependencies.filter_map(required).collect() })
}

fn script(text: &str) -> Declared {
    const COORDINATES: [&str; 3] = [
        r#"["']([[:word:].-]+):([[:word:].-]+)[:"']"#,
        r#"group\s*[:=]\s*["']([^"']+)["']\s*,\s*name\s*[:=]\s*["']([^"']+)"#,
        r#""([^"\s]+)"\s*%+\s*"([^"\s]+)""#,
    ];
    const BUILDS: &str = r#"(?:includeBuild|projectDir\s*=)[^"'\n]*["']([^"']+)"#;
    const GROUP: &str = r#"(?m)(?:^|[\s.{])(?:group|groupId|GROUP|organization)\s*(?::?=\s*["']?|["'])([[:word:].-]+)["']?\s*(?:$|[;}/]|,\s*$)"#;
    const NAME: &str = r#"(?:rootProject\.name\s*=|artifactId\s*=?|archivesName\s*=|POM_ARTIFACT_ID\s*=|name\s*:=)\s*["']?([[:word:].-]+)"#;
    let all = |pattern| Vec::from_iter(matches(pattern, text).into_iter().map(|[found]| found.to_owned()));
    let named = COORDINATES.iter().flat_map(|it| matches(it, text)).map(|[group, name]| coordinates(group, name));
    let requires = named.chain(all(BUILDS).iter().map(|way| Requirement::at(way))).collect();
    Declared { provides: all(NAME), groups: all(GROUP), requires }
}
