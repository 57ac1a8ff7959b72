//! MSBuild's project files, which can open namespaces for every file below them.

use crate::Language;

pub(in crate::languages) static PROJECT: Language =
    Language::manifest("msbuild", &["*.csproj", "Directory.Build.props"], usings).family("csharp");

/// Each `<Using Include="A.B" />` that is no alias and no static import.
fn usings(text: &str) -> Vec<(String, String)> {
    let Ok(project) = roxmltree::Document::parse(text.trim_start()) else { return Vec::new() };
    let elements = project.descendants().filter(|node| node.tag_name().name() == "Using");
    let is_static =
        |using: &roxmltree::Node<'_, '_>| using.attribute("Static").is_some_and(|it| it.eq_ignore_ascii_case("true"));
    let plain = elements.filter(|using| !using.has_attribute("Alias") && !is_static(using));
    let included = plain.filter_map(|using| using.attribute("Include"));
    included
        .flat_map(|list| list.split(';'))
        .map(|namespace| ("using".to_owned(), namespace.trim().to_owned()))
        .collect()
}
