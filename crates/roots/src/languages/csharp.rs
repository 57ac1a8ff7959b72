//! MSBuild's references to projects and to packages.

use roxmltree::Document;

use crate::manifest::{Declared, Ecosystem, Requirement};

pub(super) static NUGET: Ecosystem = Ecosystem {
    names: &["dotnet"],
    is_manifest: |_, name| name.ends_with(".csproj") || name.starts_with("Directory.") && name.ends_with(".props"),
    read: |_, _, text| Document::parse(text).map(|project| read(&project)).unwrap_or_default(),
    spelling: str::to_lowercase,
    ..Ecosystem::PLAIN
};

fn read(project: &Document<'_>) -> Declared {
    let mut declared = Declared::default();
    for node in project.descendants() {
        match (node.tag_name().name(), node.attribute("Include")) {
            ("PackageId" | "AssemblyName", _) => declared.provides.extend(node.text().map(|it| it.trim().to_owned())),
            ("PackageReference" | "GlobalPackageReference" | "Reference", Some(name)) => {
                declared.requires.push(Requirement::named(name.split(',').next().unwrap_or(name)));
            }
            ("ProjectReference", Some(path)) => {
                let (folder, file) = path.rsplit_once(['/', '\\']).unwrap_or((".", path));
                declared.requires.push(Requirement::named(file.trim_end_matches(".csproj")).or_at(Some(folder)));
            }
            _ => {}
        }
    }
    declared
}
