use expect_test::expect;

use super::{answer, callers, flagged};
use crate::support::Project;

const MANIFEST: &str = "module example.invalid/app\n\nrequire (\n\texample.invalid/Wire/v2 v2.1.0 // indirect\n)\n";
const APP: &str = r#"package main

import "example.invalid/Wire/v2"

type Cart struct{}

func (Cart) Total() {}
func (Cart) Send()  {}

func main() {
	wire.Connect().Send()
	wire.Wrap(Cart{}).Open().Total()
	wire.Default.Send()
}
"#;
const CLIENT: &str = "package wire\n\ntype Client struct{}\n\nvar (\n\tDefault Sender\n)\n\ntype Sender interface{ Send() }\n\nfunc Connect() *Client { return nil }\n";
const SEND: &str = "package wire\n\n// Send sends it.\nfunc (c *Client) Send() {}\n";
const BOX: &str = "package wire\n\ntype Box[T any] struct{ v T }\n\nfunc (b Box[T]) Open() T { return b.v }\n\nfunc Wrap[T any](v T) Box[T] { return Box[T]{v} }\n";

fn with_module(folder: &str) -> Project {
    let project = Project::new(&[("go.mod", MANIFEST), ("main.go", APP)]);
    for (name, text) in [("client.go", CLIENT), ("send.go", SEND), ("box.go", BOX)] {
        project.write(&format!("{folder}/{name}"), text);
    }
    project
}

fn vendored() -> Project {
    let project = with_module("vendor/example.invalid/Wire/v2");
    project.write("vendor/modules.txt", "# example.invalid/Wire/v2 v2.1.0\n");
    project
}

#[test]
fn types_flow_through_the_vendor_folder_and_the_module_cache() {
    let cached = with_module("../home/go/pkg/mod/example.invalid/!wire/v2@v2.1.0");
    assert_eq!(callers(&cached, "Cart.Total"), "12?");
    cached.run(&["allow", "--libraries"]);
    for project in [vendored(), cached] {
        // The project's type has what the library's interface asks for.
        assert_eq!(
            ["Cart.Total", "Cart.Send", "wire.Client.Send"].map(|it| callers(&project, it)),
            ["12", "13?", "11"]
        );
    }
}

#[test]
fn a_package_is_outlined_and_held_to_its_version() {
    let project = vendored();
    expect![[r#"
        example.invalid/Wire/v2, in example.invalid/Wire/v2 v2.1.0: 6 proven uses of 6 symbols
        Box: func (b Box[T]) Open() T — 1 use: main.go:12
        Client: func (c *Client) Send() — 1 use: main.go:11
        func Connect() *Client — 1 use: main.go:11
        Default Sender — 1 use: main.go:13
        Sender: Send() — 1 use: main.go:13
        func Wrap[T any](v T) Box[T] — 1 use: main.go:12
        type Box[T any] struct
        type Client struct
        type Sender interface
    "#]]
    .assert_eq(&answer(&project, &["outline", "example.invalid/Wire/v2"]));
    project.commit_all();
    project.write("main.go", format!("{APP}\nfunc more() {{\n\twire.Dial()\n\twire.Connect().Flush()\n}}\n"));
    expect![[r#"
        [
            "17: is not in example.invalid/Wire/v2 v2.1.0",
            "18?: is no member of Client in example.invalid/Wire/v2 v2.1.0",
        ]
    "#]]
    .assert_debug_eq(&flagged(&project));
}
