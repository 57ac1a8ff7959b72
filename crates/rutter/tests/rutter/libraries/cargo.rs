use expect_test::expect;
use serde_json::json;

use super::{answer, callers, flagged, listed};
use crate::support::Project;

const MANIFEST: &str = "[package]\nname = \"app\"\nversion = \"0.1.0\"\n[dependencies]\nwire = { package = \"wire-io\", version = \"1\" }\n";
const APP: &str = "use wire::{Retry, connect};
struct Cart;
impl Cart { fn total(&self) {} fn send(&self) {} fn again(&self) {} }
fn main() {
    connect().send();
    wire::wrap(Cart).open().total();
    connect().again();
}
";
const ROOT: &str = "mod client;
mod sending;
pub use crate::client::{Client, connect};
pub use wire_box::wrap;
pub trait Retry { fn again(&self) {} }
impl<T> Retry for T {}
";
const BOX: &str = "pub struct Held<T>(T);\nimpl<T> Held<T> { pub fn open(self) -> T { self.0 } }\npub fn wrap<T>(value: T) -> Held<T> { Held(value) }\n";

fn lock(version: &str) -> String {
    let source = "source = \"registry+https://example.invalid/index\"";
    format!(
        "[[package]]\nname = \"app\"\nversion = \"0.1.0\"\ndependencies = [\"wire-io\"]\n
[[package]]\nname = \"wire-io\"\nversion = \"{version}\"\n{source}\ndependencies = [\"wire-box\"]\n
[[package]]\nname = \"wire-box\"\nversion = \"0.3.0\"\n{source}\n"
    )
}

fn with_sources(sources: &str) -> Project {
    let project = Project::new(&[
        ("Cargo.toml", MANIFEST),
        ("Cargo.lock", &lock("1.0.0")),
        ("src/main.rs", APP),
        (".gitignore", "vendor\n"),
    ]);
    let add = |name: &str, version: &str, files: &[(&str, &str)]| {
        let folder = format!("{sources}/{name}-{version}");
        project
            .write(&format!("{folder}/Cargo.toml"), format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\n"));
        files.iter().for_each(|(path, text)| project.write(&format!("{folder}/src/{path}"), text));
    };
    add("wire-box", "0.3.0", &[("lib.rs", BOX)]);
    for (version, parameters) in [("1.0.0", "&self"), ("1.1.0", "&mut self")] {
        let sending = format!("impl super::Client {{\n    /// Sends it.\n    pub fn send({parameters}) {{}}\n}}\n");
        let client = "pub struct Client;\npub fn connect() -> Client { Client }\n";
        add("wire-io", version, &[("lib.rs", ROOT), ("client.rs", client), ("sending.rs", &sending)]);
    }
    project
}

#[test]
fn the_registry_is_read_once_it_is_allowed_and_until_that_is_revoked() {
    let project = with_sources("../home/.cargo/registry/src/index");
    let mut client = project.serve(&["--structured"]);
    let mut totals = || listed(&client.json("code_trace", json!({ "symbol": "Cart.total" })));
    assert_eq!(totals(), "6?");
    assert!(answer(&project, &["status"]).contains("until the user runs `rutter allow --libraries`"));
    assert!(!project.try_run(&["explore", "wire::Client::send"]).stdout.contains("Sends it"));
    project.run(&["allow", "--libraries"]);
    assert_eq!(project.run(&["allow", "--list"]), "libraries in the package caches\n");
    assert_eq!(totals(), "6");
    project.run(&["allow", "--libraries", "--revoke"]);
    assert_eq!(totals(), "6?");
}

#[test]
fn the_lock_says_which_version_is_meant() {
    let project = with_sources("vendor");
    assert_eq!(["Cart.send", "Cart.total", "Cart.again"].map(|it| callers(&project, it)), ["", "6", ""]);
    let send = || answer(&project, &["explore", "wire::Client::send"]);
    expect![[r#"

        ## method Client.send (vendor/wire-io-1.0.0/src/sending.rs:3), in wire-io 1.0.0
         pub fn send(&self)
        > Sends it.
        1 use: src/main.rs:5
    "#]]
    .assert_eq(&send());
    project.write("Cargo.lock", lock("1.1.0"));
    assert!(send().contains("in wire-io 1.1.0\n pub fn send(&mut self)"));
    project.write("Cargo.lock", lock("2.0.0"));
    assert!(answer(&project, &["status"]).contains("damaged library wire-io 2.0.0"));
}

#[test]
fn a_new_use_of_what_the_installed_version_lacks_is_broken() {
    let project = with_sources("vendor");
    project.commit_all();
    project.write("src/main.rs", format!("{APP}fn more() {{\n    wire::conect();\n    connect().clone();\n}}\n"));
    expect![[r#"
        [
            "10: is not in wire-io 1.0.0; did you mean connect?",
        ]
    "#]]
    .assert_debug_eq(&flagged(&project));
}
