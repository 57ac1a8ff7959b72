//! `rutter review`, `checkpoint` and the hook after an edit tell of mistakes as `code_changes` does.
//!
//! What counts as one in each language is in `contracts/mistakes.md`.

use serde_json::{Value, json};

use crate::support::{Project, column, finish};

const REPORT: &str = "def report(seconds, clock):\n    return seconds\n";

fn project() -> Project {
    let date =
        "def format_duration(seconds):\n    return seconds\n\n\nclass Clock:\n    def rewind(self):\n        pass\n";
    let project = Project::new(&[("lib/date.py", date), ("report.py", REPORT)]);
    project.commit_all();
    project
}

#[test]
fn a_review_of_new_files_alone_does_not_pass_a_mistake() {
    let project = project();
    project.write("new.py", "import sys\n\nprint(format_duration(sys.argv))\n");
    let done = project.try_run(&["review"]);
    let finding = "new.py:3: high broken-caller: format_duration is not imported; it is in lib/date.py.";
    assert!(done.stdout.contains(finding) && done.stdout.contains("NEEDS_WORK"), "{}", done.stdout);
    assert_eq!(done.code, 1);
}

#[test]
fn a_review_with_a_line_to_check_is_incomplete_until_that_is_excluded() {
    let project = project();
    project.write("report.py", REPORT.replace("return seconds", "clock.rewnid()"));
    let done = project.try_run(&["review"]);
    assert!(done.stdout.contains("report.py:2: medium to-check: rewnid"), "{}", done.stdout);
    assert!(
        done.stdout.contains("INCOMPLETE: 1 finding in 1 changed file, 0 blocking, 1 to check."),
        "{}",
        done.stdout
    );
    assert_eq!(done.code, 1);
    assert!(project.run(&["review", "--exclude", "report.py"]).contains("PASS"));

    let id = project.call("review_start", json!({"steps": ["the report"]}))["reviewId"].take();
    let mut client = project.serve(&[]);
    let chunk = client.text("review_chunk", json!({"review_id": id, "step": 1, "file": "report.py"}));
    assert!(chunk.contains("INCOMPLETE. Step 1") && chunk.contains("did you mean rewind?"), "{chunk}");
}

#[test]
fn a_checkpoint_names_the_mistakes_of_its_edit() {
    let project = project();
    let edit = json!({"path": "report.py", "search": "return seconds", "replace": "clock.rewnid()\n    return format_duration(1)"});
    let report = project.call("checkpoint", json!({"edits": [edit], "dry_run": true}));
    assert_eq!(column(&report["broken"], "symbol"), ["format_duration"]);
    assert_eq!(column(&report["toCheck"], "symbol"), ["rewnid"]);
}

#[test]
fn the_hook_names_only_what_its_edit_newly_broke() {
    let project = project();
    let hook = |path: &str, text: &str, mut input: Value, response: Value| {
        project.write(path, text);
        // With the index in place, the hook has next to nothing to wait for.
        project.run(&["index"]);
        input["file_path"] = json!(project.root().join(path));
        let event = json!({"cwd": project.root(), "tool_input": input, "tool_response": response});
        let done = finish(&mut project.command(&["hook", "edit"]), &event.to_string());
        assert_eq!((done.code, done.stderr.as_str()), (0, ""));
        let output: Value = serde_json::from_str(&done.stdout).unwrap_or_default();
        output["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
    };
    let first = REPORT.replace("return seconds", "return format_duration(seconds)");
    let told = hook("report.py", &first, json!({}), json!({"originalFile": REPORT}));
    assert!(told.contains("report.py:2 in report: format_duration is not imported; it is in lib/date.py"), "{told}");

    let second = format!("# Reports.\n{first}");
    assert_eq!(hook("report.py", &second, json!({}), json!({"originalFile": first.replace('\n', "\r\n")})), "");

    let third = second.replace("(seconds)", "(secnods)");
    let told = hook("report.py", &third, json!({"old_string": "(seconds)", "new_string": "(secnods)"}), json!({}));
    assert!(told.contains("leaves 1 use broken") && told.contains("did you mean seconds?"), "{told}");

    let user = "from lib.date import format_duration\n\nformat_duration(1)\n";
    assert_eq!(hook("user.py", user, json!({"content": user}), json!({"type": "create"})), "");
    let told = hook("lib/date.py", "def format_duration():\n    pass\n", json!({}), json!({"type": "update"}));
    assert!(told.contains("user.py:3") && !told.contains("report.py"), "{told}");

    assert_eq!(hook("../outside.py", "nothing()\n", json!({}), json!({"type": "create"})), "");
}

#[test]
fn a_route_that_gets_another_name_breaks_those_who_name_it() {
    let urls = |name: &str| {
        format!(
            "from django.urls import path\nfrom . import views\nurlpatterns = [path('cart', views.cart, name='{name}')]\n"
        )
    };
    let project = Project::new(&[
        ("shop/urls.py", &urls("cart")),
        ("shop/views.py", "from django.urls import reverse\ndef cart(request):\n    return reverse('cart')\n"),
        ("shop/templates/menu.html", "<a href=\"{% url 'cart' %}\">{% url 'admin:index' %}</a>\n"),
    ]);
    project.commit_all();
    project.write("shop/urls.py", urls("basket"));
    let changes = project.call("code_changes", json!({}));
    let flagged = [column(&changes["broken"], "file"), column(&changes["toCheck"], "file")].concat();
    assert_eq!(flagged, ["shop/templates/menu.html", "shop/views.py"]);
}
