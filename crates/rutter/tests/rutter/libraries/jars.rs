use std::io::Write;

use expect_test::expect;

use super::{answer, callers};
use crate::support::Project;

const APP: &str = "package shop;
import example.wire.Wire;
class Cart { void total() {} }
class App {
    void run() { Wire.wrap(new Cart()).open().total(); }
}
";
const WIRE: &str = "package example.wire;\nimport example.boxes.Box;\npublic class Wire {\n    /** Wraps it. */\n    public static <T> Box<T> wrap(T value) { return null; }\n}\n";
const BOX: &str = "package example.boxes;\npublic interface Box<T> { T open(); }\n";

fn jar(path: &str, text: &str) -> Vec<u8> {
    let mut jar = rawzip::ZipArchiveWriter::new(Vec::new());
    let (mut entry, config) =
        jar.new_file(path).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
    let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
    writer.write_all(text.as_bytes()).unwrap();
    let (encoder, descriptor) = writer.finish().unwrap();
    encoder.finish().unwrap();
    entry.finish(descriptor).unwrap();
    jar.finish().unwrap()
}

fn pom(inner: &str) -> String {
    format!("<project xmlns=\"http://maven.apache.org/POM/4.0.0\">{inner}</project>")
}

fn named(artifact: &str, version: &str) -> String {
    format!("<groupId>example</groupId><artifactId>{artifact}</artifactId>{version}")
}

/// `folder` gives that of an artifact's files.
fn with_repository(build: (&str, &str), folder: fn(&str, &str) -> String) -> Project {
    let project = Project::new(&[build, ("src/shop/App.java", APP)]);
    let add = |artifact: &str, version: &str, ending: &str, content: &[u8]| {
        project.write(&format!("../home/{}/{artifact}-{version}{ending}", folder(artifact, version)), content);
    };
    let dependencies = |artifact, version| {
        format!("<dependencies><dependency>{}</dependency></dependencies>", named(artifact, version))
    };
    let managed = dependencies("wire", "<version>${wire}</version>");
    let parent = pom(&format!(
        "<properties><wire>2.0</wire></properties><dependencyManagement>{managed}</dependencyManagement>"
    ));
    add("parent", "1", ".pom", parent.as_bytes());
    for version in ["2.0", "3.0"] {
        add("wire", version, ".pom", pom(&dependencies("boxes", "<version>0.5</version>")).as_bytes());
        add("wire", version, "-sources.jar", &jar("example/wire/Wire.java", WIRE));
    }
    add("boxes", "0.5", "-sources.jar", &jar("example/boxes/Box.java", BOX));
    assert_eq!(callers(&project, "Cart.total"), "5?");
    project.run(&["allow", "--libraries"]);
    project
}

#[test]
fn maven_says_which_versions_are_meant() {
    let (parent, wire) = (named("parent", "<version>1</version>"), named("wire", ""));
    let build = pom(&format!("<parent>{parent}</parent><dependencies><dependency>{wire}</dependency></dependencies>"));
    let project = with_repository(("pom.xml", &build), |artifact, version| {
        format!(".m2/repository/example/{artifact}/{version}")
    });
    assert_eq!(callers(&project, "Cart.total"), "5");
    expect![[r#"

        ## method Wire.wrap (/home/.m2/repository/example/wire/2.0/wire-2.0-sources.jar!/example/wire/Wire.java:5), in example:wire 2.0
         public static <T> Box<T> wrap(T value)
        > Wraps it.
        1 use: src/shop/App.java:5
    "#]].assert_eq(&answer(&project, &["explore", "example.wire.Wire.wrap"]));
    project.write("../home/.m2/repository/example/boxes/0.5/boxes-0.5-sources.jar", "PK");
    assert_eq!(callers(&project, "Cart.total"), "5?");
    assert!(answer(&project, &["status"]).contains("damaged library example:boxes 0.5"));
}

#[test]
fn gradle_does_by_a_script_or_a_catalogue() {
    let catalogue =
        "[versions]\nwire = \"3.0\"\n[libraries]\nwire = { module = \"example:wire\", version.ref = \"wire\" }\n";
    for script in ["implementation(\"example:wire:3.0\")", "implementation(libs.wire)"] {
        let folder = |artifact: &str, version: &str| {
            format!(".gradle/caches/modules-2/files-2.1/example/{artifact}/{version}/0a1b")
        };
        let project = with_repository(("build.gradle.kts", &format!("dependencies {{ {script} }}")), folder);
        if script.contains("libs") {
            project.write("gradle/libs.versions.toml", catalogue);
        }
        assert_eq!(callers(&project, "Cart.total"), "5");
        assert!(answer(&project, &["trace", "Wire.wrap"]).contains("in example:wire 3.0; 1 call site"));
    }
}

#[test]
fn a_jar_in_the_project_needs_no_permission() {
    let project = Project::new(&[("src/shop/App.java", APP)]);
    project.write("libs/wire-2.0-sources.jar", jar("example/wire/Wire.java", WIRE));
    project.write("libs/boxes-sources.jar", jar("example/boxes/Box.java", BOX));
    assert_eq!(callers(&project, "Cart.total"), "5");
}
