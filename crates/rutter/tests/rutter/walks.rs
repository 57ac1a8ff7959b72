//! What the walks record, as it shows in answers. Each language's own cases are in `syntax` and `resolve`.

use serde_json::json;

use crate::support::{Project, column};

#[test]
fn a_protected_member_is_dead_code_only_among_what_is_exported() {
    let project = Project::new(&[
        ("Base.java", "public class Base {\n    protected void javaHook() {}\n    private void javaSpare() {}\n}\n"),
        (
            "Base.cs",
            "public class Base {\n    protected void SharpHook() {}\n    private protected void SharpSpare() {}\n}\n",
        ),
    ]);
    let dead = |include_exported: bool| {
        let answer =
            project.call("code_architecture", json!({"view": "dead_code", "include_exported": include_exported}));
        let mut names = column(&answer["deadCode"], "name");
        names.retain(|name| name != "Base");
        names.sort();
        names.join(" ").replace("Base.", "")
    };
    assert_eq!(dead(false), "SharpSpare javaSpare");
    assert_eq!(dead(true), "SharpHook SharpSpare javaHook javaSpare");
}

#[test]
fn an_annotated_kotlin_function_calls_with_a_named_argument_before_a_positional_one() {
    let vat = "class Vat : androidx.lifecycle.ViewModel() {\n    fun dip(cloth: String, twice: Boolean) {}\n}\n\n\
           @Preview(dark = true)\n@Composable\nprivate fun Shown() {\n    Vat().dip(cloth = \"silk\", true)\n}\n\n\
           val last = 1\n";
    let calls = Project::new(&[("Vat.kt", vat)]).run(&["export", "calls"]);
    assert!(calls.contains(r#""line":8,"name":"dip","caller":"Shown""#), "{calls}");
}
