//! What the overview reads from manifests.

use expect_test::expect;
use serde_json::json;

use crate::support::Project;

fn packages(files: &[(&str, &str)]) -> String {
    let project = Project::new(files);
    project.write("main.py", "def main():\n    pass\n");
    let overview = project.call("code_architecture", json!({}));
    let row =
        |it: &serde_json::Value| format!("{} {} {} {}\n", it["file"], it["ecosystem"], it["name"], it["commands"]);
    overview["packages"].as_array().into_iter().flatten().map(row).collect::<String>().replace('"', "")
}

#[test]
fn a_package_is_named_by_its_own_entry_and_by_no_other() {
    let pom = "<?xml version=\"1.0\"?>\n<project xmlns=\"http://maven.apache.org/POM/4.0.0\">\n\
               <!-- <artifactId>old</artifactId> -->\n\
               <dependencies><dependency><artifactId>junit</artifactId></dependency></dependencies>\n\
               <artifactId> ledger </artifactId>\n<parent><artifactId>all</artifactId></parent>\n</project>\n";
    let found = packages(&[
        ("a/Cargo.toml", "[[bin]]\nname = \"tool\"\n\n[package]\nname = \"engine\"\n"),
        ("b/package.json", "{\"author\": {\n\"name\": \"x\"\n}, \"name\": \"@shop/web\", \"bin\": \"cli.js\"}"),
        ("c/composer.json", "{\"authors\": [{\n\"name\": \"x\"\n}], \"name\": \"shop/api\"}"),
        ("d/pom.xml", pom),
        (
            "e/pyproject.toml",
            "[[tool.uv.index]]\nname = \"mirror\"\n[project]\nname = \"jobs\"\nscripts.run = 'jobs:run'\n",
        ),
        (
            "f/pyproject.toml",
            "[tool.poetry]\nname = \"verse\"\n[tool.poetry.scripts]\n# old = \"a:b\"\nsay = \"verse:say\"\n",
        ),
        ("g/pyproject.toml", "[[tool.towncrier.type]]\nname = \"Fixes\"\n"),
    ]);
    expect![[r#"
        a/Cargo.toml cargo engine []
        b/package.json npm @shop/web [web = cli.js]
        c/composer.json composer shop/api []
        d/pom.xml maven ledger []
        e/pyproject.toml python jobs [run = jobs:run]
        f/pyproject.toml python verse [say = verse:say]
    "#]]
    .assert_eq(&found);
}

#[test]
fn a_manifest_that_is_a_program_is_read_too() {
    let found = packages(&[
        ("a/setup.py", "from setuptools import setup\nsetup(name=\"jobs\")\n"),
        ("b/mailer.gemspec", "Gem::Specification.new do |spec|\n  spec.name = \"mailer\"\nend\n"),
        ("c/go.mod", "// module old\nmodule \"example.com/stock\"\n"),
        ("d/mix.exs", "defmodule M do\n  def project, do: [app: :chat]\nend\n"),
        ("e/CMakeLists.txt", "PROJECT(codec C)\n"),
        ("f/build.gradle.kts", ""),
        ("g/Shop.Api.csproj", "<Project />\n"),
    ]);
    expect![[r#"
        a/setup.py python jobs []
        b/mailer.gemspec gem mailer []
        c/go.mod go example.com/stock []
        d/mix.exs mix chat []
        e/CMakeLists.txt cmake codec []
        f/build.gradle.kts gradle f []
        g/Shop.Api.csproj dotnet Shop.Api []
    "#]]
    .assert_eq(&found);
}
