//! What a symbol's shape is blind to, and that it stays what notes have stored.

use serde_json::{Value, json};

use super::anchors::{NOTE, anchor};
use super::{serve, store};
use crate::support::Project;

/// If this fails, raise `Def::SHAPE_VERSION` and only then write the new numbers here. Else users' notes read as changed.
#[test]
fn shapes_change_only_with_their_version() {
    const VERSION: u32 = 2;
    let pinned: [(&str, &str, u32); 7] = [
        (
            "a.py",
            "@route('/a')\nasync def f(a: int = 0x1F):\n    'Doc.'\n    if a: g(f'{a}!', (1,))\n    return (a + 1.5) * 2\n",
            717_200_308,
        ),
        ("a.ts", "export function f(a: number = 1) { return g(`${a}!`, 'b') * (a + 1); }\n", 790_035_773),
        ("a.go", "package a\n\nfunc f(a int) int { return g(\"b\", a) * (a + 1) }\n", 1_155_720_743),
        ("a.rs", "#[inline]\nfn f(a: u8) -> u8 { g(\"b\", a) * (a + 1) }\n", 3_192_440_297),
        ("a.c", "int f(int a) { return g(\"b\", a) * (a + 1); }\n", 1_170_973_352),
        ("A.java", "class A { @Cached int f(int a) { return g(\"b\", a) * (a + 1); } }\n", 3_979_586_939),
        ("a.rb", "def f(a)\n  g('b', a) * (a + 1)\nend\n", 3_984_164_794),
    ];
    let project = Project::new(&pinned.map(|(path, text, _)| (path, text)));
    store(
        &mut serve(&project),
        NOTE,
        json!({"anchors": pinned.map(|(path, ..)| format!("{path}#f")), "memory_type": "fact"}),
    );
    let exported: Value = serde_json::from_str(&project.run(&["memory", "export"])).unwrap();
    let stored = |anchor: &Value| json!([anchor["path"], anchor["shape_version"], anchor["shape"]]).to_string();
    let stored: Vec<String> = exported["anchors"].as_array().unwrap().iter().map(stored).collect();
    assert_eq!(stored, pinned.map(|(path, _, shape)| json!([path, VERSION, shape]).to_string()));
}

const UNTIDY: &str = r#"@route('/a', methods = ['GET'])
def view(a, b = 0XFF, *rest):
    '''  Shows it.  '''
    class Local(): pass
    if (a): log(U'it\'s', F'{a}'); b = 1.
    for (x, y) in rest: del (x)
    with (open(a)) as file: print(1E5, file = file)
    names = '\xEB',
    if first_of_two_long_conditions(a, b, rest) and second_of_two_long_conditions(a, b, rest): return (a + b) * 2, (a,)
"#;

/// As Black leaves it.
const TIDY: &str = r#"@route("/a", methods=["GET"])
def view(a, b=0xFF, *rest):
    """Shows it."""

    class Local:
        pass

    if a:
        log("it's", f"{a}")
        b = 1.0
    for x, y in rest:
        del x
    with open(a) as file:
        print(1e5, file=file)
    names = ("\xeb",)
    if first_of_two_long_conditions(a, b, rest) and second_of_two_long_conditions(
        a, b, rest
    ):
        return (a + b) * 2, (a,)
"#;

#[test]
fn a_formatter_changes_no_python_and_any_other_edit_does() {
    let project = Project::new(&[("a.py", UNTIDY)]);
    let client = &mut serve(&project);
    let id = &store(client, NOTE, json!({"anchors": ["view"]}));
    project.write("a.py", TIDY);
    assert_eq!(anchor(client, id), "a.py#view current");
    for (old, new) in [
        ("\"/a\"", "\"/b\""),
        ("@route(\"/a\", methods=[\"GET\"])\n", ""),
        ("        b = 1.0", "    b = 1.0"),
        ("1.0", "1"),
        ("f\"{a}\"", "\"{a}\""),
        ("(a + b) * 2", "a + b * 2"),
        ("(a,)", "a"),
    ] {
        project.write("a.py", TIDY.replace(old, new));
        assert_eq!(anchor(client, id), "a.py#view changed", "{new}");
    }
}
