//! MSBuild's project files, which open namespaces for every file below them, and say which other projects those see.

use roxmltree::{Document, Node};

use crate::Language;

pub(in crate::languages) static PROJECT: Language =
    Language::manifest("msbuild", &["*.csproj", "Directory.Build.props"], settings).family("csharp");

fn settings(text: &str) -> Vec<(String, String)> {
    let Ok(project) = Document::parse(text.trim_start()) else { return Vec::new() };
    let mut found = Vec::new();
    for element in project.descendants() {
        let (key, list) = match element.tag_name().name() {
            "Project" => ("project", Some("msbuild")),
            "Using" if opens_namespace(element) => ("using", element.attribute("Include")),
            "ProjectReference" => ("reference", element.attribute("Include")),
            "RootNamespace" => ("namespace", element.text().filter(|name| !name.contains('$'))),
            _ => continue,
        };
        let values = list.into_iter().flat_map(|list| list.split(';'));
        found.extend(values.map(|value| (key.to_owned(), value.trim().replace('\\', "/"))));
    }
    found
}

fn opens_namespace(using: Node<'_, '_>) -> bool {
    !using.has_attribute("Alias") && !using.attribute("Static").is_some_and(|it| it.eq_ignore_ascii_case("true"))
}
