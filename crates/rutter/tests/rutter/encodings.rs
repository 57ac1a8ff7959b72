//! Files whose encoding can only be guessed, and those in one that is not read.

use serde_json::json;

use crate::support::{Project, column};

/// `# 返回订单的总金额` in GBK.
const COMMENT: &[u8] = b"# \xb7\xb5\xbb\xd8\xb6\xa9\xb5\xa5\xb5\xc4\xd7\xdc\xbd\xf0\xb6\xee\n";
const NOTICE: &str = "Encoding guessed: GBK for order.py.";

fn in_gbk(code: &str) -> Vec<u8> {
    [COMMENT, code.as_bytes()].concat()
}

fn shop() -> Project {
    let project = Project::new(&[("reorder.py", "def again():\n    return 'total é'\n")]);
    project.write("order.py", in_gbk("def total():\n    return 1\n"));
    project
}

#[test]
fn an_answer_that_quotes_a_guessed_file_names_the_encoding_once() {
    let project = shop();
    project.commit_all();
    let mut client = project.serve(&["--toolsets", "code,edit"]);
    let edit = json!({"path": "order.py", "search": "def total():", "replace": "def total(): # 订单"});
    for (tool, arguments) in [
        ("code_explore", json!({"query": "order.py"})),
        ("code_search", json!({"query": "总金额", "mode": "text"})),
        ("code_search", json!({"query": "total", "mode": "word", "context": 1})),
        ("code_outline", json!({"path": "order.py"})),
        ("checkpoint", json!({"edits": [edit]})),
        ("code_changes", json!({"view": "hunks"})),
    ] {
        let answer = client.text(tool, arguments);
        assert!(answer.contains("订单") && answer.ends_with(NOTICE), "{tool}: {answer}");
        assert_eq!(answer.matches("GBK").count(), 1, "{tool}: {answer}");
    }
    let saved = [&in_gbk("def total(): # ")[..], b"\xb6\xa9\xb5\xa5\n    return 1\n"].concat();
    assert_eq!(std::fs::read(project.root().join("order.py")).unwrap(), saved);
    assert_eq!(project.call("code_explore", json!({"query": "order.py"}))["notices"], json!([NOTICE]));
}

#[test]
fn a_file_that_is_searched_and_not_quoted_is_not_named() {
    let answer = shop().serve(&[]).text("code_search", json!({"query": "total [^a]'", "mode": "regex"}));
    assert!(answer.contains("reorder.py") && !answer.contains("guessed"), "{answer}");
}

#[test]
fn a_guess_that_may_be_wrong_is_named_all_the_same() {
    let project = Project::new(&[]);
    project.write("sum.py", b"# \xba\xcf\xbc\xc6\ndef total():\n    return 1\n");
    let answer = project.run(&["search", "total", "-w", "-B", "1"]);
    assert!(answer.contains("\nEncoding guessed: ") && answer.trim_end().ends_with(" for sum.py."), "{answer}");
}

#[test]
fn a_review_names_the_encoding_of_what_it_quotes() {
    let project = shop();
    project.commit_all();
    project.write("order.py", in_gbk("import os\ndef total(name):\n    os.system('ls ' + name)\n"));
    let report = project.try_run(&["review"]).stdout;
    assert!(report.starts_with(NOTICE) && report.contains("order.py:4"), "{report}");
}

#[test]
fn a_wide_encoding_that_is_not_read_is_skipped_with_its_reason() {
    let project = shop();
    project.commit_all();
    let text = "def größe():\n    pass\n";
    project.write("bare.py", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.write(
        "wide.py",
        format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect::<Vec<_>>(),
    );
    let reason = "in UTF-32, or in UTF-16 with no byte-order mark; save it as UTF-8";
    let spots = project.call("index_status", json!({"view": "blindspots"}))["blindspots"].take();
    assert_eq!(column(&spots, "file"), ["bare.py", "wide.py"]);
    assert_eq!(column(&spots, "cause"), [reason; 2]);
    let review = project.try_run(&["review"]);
    assert!(review.stdout.contains(reason) && !review.stdout.contains("PASS"), "{review:?}");
}
