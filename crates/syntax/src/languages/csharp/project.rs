//! MSBuild's project files, which can open namespaces for every file below them.

use crate::Language;

pub(in crate::languages) static PROJECT: Language =
    Language::manifest("msbuild", &["*.csproj", "Directory.Build.props"], usings).family("csharp");

/// Each `<Using Include="A.B" />` that is no alias and no static import.
fn usings(text: &str) -> Vec<(String, String)> {
    let elements = text.split("<Using").skip(1).filter_map(|rest| rest.split('>').next());
    let plain = elements.filter(|attributes| !attributes.contains("Alias=") && !attributes.contains("Static="));
    let included = plain.filter_map(|attributes| attributes.split_once("Include=")?.1.split(['"', '\'']).nth(1));
    included
        .flat_map(|list| list.split(';'))
        .map(|namespace| ("using".to_owned(), namespace.trim().to_owned()))
        .collect()
}
