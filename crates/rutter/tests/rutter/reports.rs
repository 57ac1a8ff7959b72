//! `code_explore`, given a bug report, a stack trace or a tool's output.
//!
//! Each `tests/traces/NAME.KIND.txt` is what the real runtime or tool printed for the program in `tests/traces/NAME`,
//! run in `/srv/app`. For a `build`, one name in the last line of `reserve` was misspelt.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect;
use serde_json::{Value, json};

use crate::shop::shop;
use crate::support::{Project, column};

const RUNTIMES: [&str; 8] = ["python", "node", "jvm", "go", "rust", "dotnet", "ruby", "php"];

fn traces() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces")
}

fn printed(name: &str) -> String {
    fs::read_to_string(traces().join(format!("{name}.txt"))).unwrap()
}

/// The program, with `inserted` blank lines after the first of each file.
fn program(name: &str, inserted: usize) -> Project {
    let (project, top) = (Project::new(&[]), traces().join(name));
    let mut folders = vec![top.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                let text = fs::read_to_string(&path).unwrap().replacen('\n', &"\n".repeat(inserted + 1), 1);
                project.write(path.strip_prefix(&top).unwrap().to_str().unwrap(), text);
            }
        }
    }
    project
}

fn ask(project: &Project, query: &str) -> Value {
    project.serve(&["--structured"]).json("code_explore", json!({"query": query}))
}

fn read(project: &Project, query: &str) -> String {
    project.tidy(&project.serve(&[]).text("code_explore", json!({"query": query})))
}

fn assert_reserve_leads(answer: &Value, case: &str) {
    let (suspect, frame) = (&answer["suspects"][0], &answer["frames"][0]);
    assert!(suspect["name"].as_str().unwrap().to_lowercase().ends_with("reserve"), "{case}: {answer:#}");
    assert_eq!((&frame["name"], &answer["files"][0]), (&suspect["name"], &suspect["file"]), "{case}");
    assert_eq!(answer["symbols"][0]["qualifiedName"], suspect["name"], "{case}");
}

#[test]
fn the_frame_that_raised_comes_first_though_its_lines_have_moved() {
    let crashes = RUNTIMES.map(|runtime| format!("{runtime}.crash"));
    let others = ["dotnet.release", "python.test", "node.test", "go.test", "rust.test"];
    for case in crashes.iter().map(String::as_str).chain(others) {
        for inserted in [0, 2, 30] {
            let answer = ask(&program(case.split('.').next().unwrap(), inserted), &printed(case));
            assert_reserve_leads(&answer, case);
            let sources = column(&json!(answer["frames"].as_array().unwrap()[..2]), "source");
            assert!(sources[0].contains("cannot reserve"), "{case} after {inserted}: {sources:?}");
            assert!(sources[1].to_lowercase().contains("reserve("), "{case} after {inserted}: {sources:?}");
        }
    }
}

#[test]
fn the_frame_that_raised_comes_first_when_the_message_is_the_runtimes_own() {
    for case in RUNTIMES.map(|runtime| format!("{runtime}.crash")).iter().map(String::as_str).chain(["rust.test"]) {
        let trace = printed(case).replace("cannot reserve 5 of tea: only 2 left in stock", "division by zero");
        assert_reserve_leads(&ask(&program(case.split('.').next().unwrap(), 30), &trace), case);
    }
}

#[test]
fn a_cause_comes_before_its_effect_in_a_log() {
    let log: String = printed("jvm.crash").lines().map(|line| format!("12:00:00 ERROR {line}\n")).collect();
    assert_reserve_leads(&ask(&program("jvm", 0), &log), "jvm");
}

#[test]
fn a_compiled_file_stands_for_its_source_and_another_languages_does_not() {
    let project = Project::new(&[("src/stock.ts", "export function reserve(wanted: number) {\n  return wanted;\n}\n")]);
    assert_reserve_leads(&ask(&project, "TypeError: no\n    at reserve (/app/dist/stock.js:40:3)"), "compiled");
    assert_eq!(ask(&project, &printed("ruby.crash"))["frames"], json!([]));
}

#[test]
fn a_compilers_error_leads_to_its_function() {
    for case in ["c.build", "jvm.build", "rust.build"] {
        assert_reserve_leads(&ask(&program(case.split('.').next().unwrap(), 0), &printed(case)), case);
    }
    assert_eq!(ask(&program("c", 30), &printed("c.build"))["frames"][0]["line"], 38);
}

#[test]
fn a_trace_gives_suspects_frames_source_and_tests() {
    expect![[r#"
        root: /project
        Likeliest:
         shop/stock.py:10-14 Stock.reserve: fails at line 13; has the message
         main.py: has the message at line 9; in the trace
         shop/order.py:6-7 place: in the trace
        Trace, innermost first:
         shop/stock.py:13 (was 11) in Stock.reserve: raise ValueError(f"cannot reserve {wanted} of {item}: only {left} left in stock")
         shop/order.py:7 (was 5) in place: return json.loads(text, object_hook=lambda line: stock.reserve(line["item"], line["wanted"]))
         (3 frames outside the project)
         main.py:7 (was 5): place(Stock({"tea": 2}), '[{"item": "tea", "wanted": 5}]')
        Reported at:
         main.py:9 (was 7): raise RuntimeError("the order was refused") from error

        ## shop/stock.py: Stock.reserve 10-14
        10	    def reserve(self, item, wanted):
        11	        left = self.count(item)
        12	        if wanted > left:
        13	            raise ValueError(f"cannot reserve {wanted} of {item}: only {left} left in stock")
        14	        return left - wanted

        ## main.py: lines 1-9
        1	from shop.order import place
        2	
        3	
        4	from shop.stock import Stock
        5	
        6	try:
        7	    place(Stock({"tea": 2}), '[{"item": "tea", "wanted": 5}]')
        8	except ValueError as error:
        9	    raise RuntimeError("the order was refused") from error

        ## shop/order.py: place 6-7
        6	def place(stock, text):
        7	    return json.loads(text, object_hook=lambda line: stock.reserve(line["item"], line["wanted"]))

        Nearest tests:
         tests/test_order.py:7-8 test_large_order"#]].assert_eq(&read(&program("python", 2), &printed("python.crash")));
}

#[test]
fn a_trace_is_read_however_it_was_installed_or_pasted() {
    let (project, trace) = (program("python", 0), printed("python.crash"));
    let prefixed = |prefix: &str| trace.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    for (case, text) in [
        ("installed", trace.replace("/srv/app/", "/venv/lib/python3.12/site-packages/")),
        ("windows", trace.replace("/srv/app/shop/", "C:\\My Work\\shop\\").replace('\n', "\r\n")),
        ("flattened", trace.replace("/srv/app/shop/", "/app/")),
        ("fenced", format!("It crashes:\n```\n{trace}```")),
        ("coloured", prefixed("\x1b[31m")),
        ("in a log", prefixed("web-1  | ")),
        ("in JSON", json!({"level": "error", "trace": trace}).to_string()),
    ] {
        assert_reserve_leads(&ask(&project, &text), case);
    }
}

#[test]
fn a_librarys_namesake_is_not_the_projects_file() {
    let trace = printed("python.crash").replace("/srv/app/shop/", "/venv/site-packages/other/");
    let project = program("python", 0);
    project.write("decoder.py", "def decode(s):\n    return s\n");
    assert_eq!(column(&ask(&project, &trace)["frames"], "file"), ["main.py", "main.py"]);
}

#[test]
fn a_line_that_cannot_be_found_again_is_not_guessed() {
    let answer = read(&program("jvm", 30), "java.lang.NullPointerException\n\tat shop.Stock.count(Stock.java:13)");
    assert!(answer.contains("Stock.java (line 13 has moved) in Stock.count\n"), "{answer}");
}

#[test]
fn a_message_is_found_though_values_were_put_into_it() {
    for runtime in RUNTIMES {
        let answer = ask(&program(runtime, 0), "Error: cannot reserve 12 of green tea: only 3 left in stock");
        let reason = answer["suspects"][0]["reasons"][0].as_str().unwrap();
        assert!(reason.starts_with("has the message at line"), "{runtime}: {answer:#}");
    }
    let project = Project::new(&[
        (
            "errors.go",
            "package shop\n\nimport \"errors\"\n\nvar ErrClosed = errors.New(\"the till is closed for today\")\n",
        ),
        ("pay.go", "package shop\n\nfunc Pay() error {\n\treturn ErrClosed\n}\n"),
        ("other.go", "package shop\n\n// Says whether the till is closed for today.\nfunc Other() {}\n"),
    ]);
    assert_eq!(
        column(&ask(&project, "ERROR the till is closed for today\nexit 1")["suspects"], "name"),
        ["ErrClosed", "Pay"]
    );
}

#[test]
fn the_fault_may_lie_below_the_call_that_is_named() {
    let project = Project::new(&[
        ("api.py", "from util import squash\n\n\ndef export_invoice(rows):\n    return squash(rows)\n"),
        ("util.py", "def squash(xs):\n    return xs[1:]\n"),
        ("mail.py", "def send(to):\n    return to\n"),
    ]);
    let report = "export_invoice loses a row\nWhen I export an invoice with three rows, the file that I get has only the last two of them.";
    expect![[r#"
        root: /project
        Likeliest:
         api.py:4-5 export_invoice: named; has row, invoice, export, export_invoice
         util.py:1-2 squash: used by export_invoice

        ## api.py: export_invoice 4-5
        4	def export_invoice(rows):
        5	    return squash(rows)

        ## util.py: squash 1-2
        1	def squash(xs):
        2	    return xs[1:]"#]]
    .assert_eq(&read(&project, report));
}

#[test]
fn a_link_names_its_file_and_function() {
    let report = "Wrong by a cent\nI think that the mistake is somewhere around this place, but I could not say why it \
        happens: https://example.com/us/shop/blob/1a2b3c/shop/pricing.py#L10";
    assert_eq!(ask(&shop(), report)["suspects"][0]["name"], "with_tax");
}

#[test]
fn little_evidence_is_owned_up_to() {
    let report =
        "It feels slow\nSince last week everything feels rather slow to me, and a customer of mine has said so too.";
    assert!(read(&shop(), report).contains("Little here points to one place"));
}

#[test]
fn all_of_a_long_report_is_read_and_a_cut_is_said() {
    let project = program("python", 0);
    let log = |lines| (0..lines).map(|n| format!("12:00:{n} served request number {n} quickly\n")).collect::<String>();
    let whole = ask(&project, &format!("{}{}", log(2000), printed("python.crash")));
    assert_eq!((&whole["frames"][0]["name"], &whole["notes"]), (&json!("Stock.reserve"), &json!([])));
    let cut = ask(&project, &format!("{}{}", log(12_000), printed("python.crash")));
    assert_eq!(cut["frames"][0]["name"], "Stock.reserve");
    assert!(cut["notes"][0].as_str().unwrap().contains("only the first and the last 200000 were read"));
}

#[test]
fn a_small_budget_keeps_the_first_suspect() {
    let project = program("python", 0);
    let mut server = project.serve(&[]);
    for budget in [100, 200, 400] {
        let text = server.text("code_explore", json!({"query": printed("python.crash"), "token_budget": budget}));
        assert!(text.contains("Stock.reserve") && !text.contains("[cut here"), "{budget}: {text}");
    }
}

#[test]
fn no_piece_of_a_trace_meets_a_bug() {
    let project = program("python", 0);
    let (mut server, mut random) = (project.serve(&[]), fastrand::Rng::with_seed(1));
    let text: Vec<char> = RUNTIMES.map(|runtime| printed(&format!("{runtime}.crash"))).concat().chars().collect();
    let odd = ["\n", "é", ":0", ":99999999999", "\\", "\"", "<", "File \"/\", line 0"];
    for _ in 0..100 {
        let piece = |_| {
            let start = random.usize(..text.len() - 200);
            String::from_iter(&text[start..start + random.usize(..200)]) + odd[random.usize(..odd.len())]
        };
        let query: String = (0..6).map(piece).collect();
        let result = server.request("tools/call", json!({"name": "code_explore", "arguments": {"query": query}}));
        assert!(!result["content"][0]["text"].as_str().unwrap().contains("met a bug"), "{query:?}");
    }
}

#[test]
fn a_named_symbol_that_does_not_fit_is_said_to_be_left_out() {
    let name = |n| format!("a_function_with_a_long_name_{n}");
    let project =
        Project::new(&[("many.py", &(0..30).map(|n| format!("def {}():\n    pass\n", name(n))).collect::<String>())]);
    let query = (0..30).map(name).collect::<Vec<_>>().join(" ");
    let text = project.serve(&[]).text("code_explore", json!({"query": query, "token_budget": 300}));
    assert!(
        text.contains("## many.py") && text.contains("Not shown, for lack of") && !text.contains("[cut here"),
        "{text}"
    );
}

#[test]
fn a_type_with_a_possible_use_is_not_said_to_be_unnamed() {
    let project = Project::new(&[
        ("base.py", "class Holder:\n    def pong(self): pass\n    def run(self): self.pong()\n"),
        ("use.py", "def make(module):\n    return module.Holder()\n"),
    ]);
    let answer = read(&project, "Holder");
    assert!(answer.contains("Holder is nowhere proven to be used, and possibly in 1 other place"), "{answer}");
}
