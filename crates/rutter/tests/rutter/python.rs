//! Python that is half written, old, in a notebook or nested beyond reason.

use serde_json::{Value, json};

use crate::support::{Project, column};

const SOUND: &str = "\
def tax(): ...

class Cart:
    def add(self, item):
        DAMAGE
        self.total()

    def total(self):
        \"\"\"Adds it up.\"\"\"
        return tax()

def pay(cart: Cart):
    cart.add(1)
";

/// Each with the cause that a review gives.
const DAMAGE: &[(&str, &str)] = &[
    ("log(item,", "`(` is never closed"),
    ("rows = [log({'a': item", "`{` is never closed"),
    ("rows = [\n            log(item,\n            2,\n        ]", "`(` is never closed"),
    ("def half\n            pass", "a function has no parameters"),
    ("def half(a: int -> int:\n            pass", "`(` is never closed"),
    ("if item:\nlog(item)\n            return", "the indentation matches no block"),
    ("if log(item:\n            pass", "`(` is never closed"),
    ("log(item))", "`)` closes nothing"),
    ("log('é)", "a string is never closed"),
    ("\"\"\"Adds one", "a string is never closed"),
    ("log(f\"{item\")", "a bracket in an f-string is never closed"),
    ("if item\n            pass", "expected `:`"),
    ("if item:", "expected an indented block"),
    ("self.", "expected an identifier"),
    ("a = 1\n          b = 2", "unexpected indentation"),
    ("a = 1\n       b = 2", "the indentation matches no block"),
    ("a = 1\n    b = 2\n        c = 3", "the indentation matches no block"),
    ("a = 1\nb = 2", "the indentation matches no block"),
    ("a = 1\n\tb = 2", "tabs and spaces are mixed"),
    ("print \"adding\", item", "simple statements must be separated"),
    ("cdef int *count = <int *>item", "simple statements must be separated"),
];

/// Each proven call, as its caller and its target.
fn calls(project: &Project) -> Vec<String> {
    let rows = project.run(&["export", "calls"]);
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
    let shown = |row: Value| {
        let [file, caller, target] =
            ["file", "caller", "target_name"].map(|key| row[key].as_str().unwrap_or("").to_owned());
        format!("{file}: {caller} -> {target}")
    };
    rows.map(shown).collect()
}

fn syntax_errors(project: &Project) -> Vec<Value> {
    let report: Value = serde_json::from_str(&project.try_run(&["review", "--json"]).stdout).unwrap();
    report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == "syntax-error").cloned().collect()
}

#[test]
fn damage_costs_no_definition_or_call_around_it() {
    let foreign = ["a = 1\n<<<<<<< ours\n        b = 1\n=======\n        b = 2\n>>>>>>> theirs", "a = 1\n{% if b %}"];
    for line_end in ["\n", "\r\n"] {
        let (project, mut expected) = (Project::new(&[]), Vec::new());
        for (number, damage) in (10..).zip(DAMAGE.iter().map(|case| case.0).chain(foreign)) {
            project.write(&format!("m{number}.py"), SOUND.replace("DAMAGE", damage).replace('\n', line_end));
            let sound = ["add -> total", "total -> tax", "pay -> add"];
            expected.extend(sound.map(|call| format!("m{number}.py: {call}")));
        }
        assert_eq!(calls(&project), expected);
    }
}

#[test]
fn a_review_blocks_once_for_each_fault_and_names_its_cause() {
    let project = Project::new(&[]);
    project.git("init -q");
    (10..)
        .zip(DAMAGE)
        .for_each(|(number, case)| project.write(&format!("m{number}.py"), SOUND.replace("DAMAGE", case.0)));
    let errors = syntax_errors(&project);
    for (number, (damage, cause)) in (10..).zip(DAMAGE) {
        let own: Vec<_> = errors.iter().filter(|error| error["file"] == format!("m{number}.py")).collect();
        let is_right = |error: &Value| {
            error["severity"] == "high"
                && error["message"].as_str().unwrap().contains(cause)
                && (5..=5 + damage.matches('\n').count() as u64).contains(&error["line"].as_u64().unwrap())
        };
        assert!(matches!(own[..], [only] if is_right(only)), "{damage}: {own:?}");
    }
}

#[test]
fn every_version_of_python_3_passes_and_so_does_python_2_that_was_there() {
    let old = "def tax(): pass\ndef pay():\n    try:\n        print 'tax', tax()\n    except IOError, tax:\n        print `tax`\n";
    let project = Project::new(&[("old.py", old)]);
    project.commit_all();
    project.write("old.py", format!("import os\n{old}"));
    project.write("early.py", "def run(async=False):\n    return asyncio.async(task.await())\n");
    project.write(
        "late.py",
        "lazy import json\ntype Pair[T = int] = tuple[T, T]\ntry: t\"{f\"{a[\"b\"]}\"}\"\nexcept A, B: [*a for a in b]\n",
    );
    assert_eq!(syntax_errors(&project), [""; 0]);
    let found = project.call("code_search", json!({"query": "pay"}));
    assert!(found.to_string().contains("old.py"), "{found}");
}

#[test]
fn a_notebook_has_ipythons_commands_and_the_calls_that_they_time() {
    let cells: [&[&str]; 5] = [
        &["!pip install it's (fine\n", "%load_ext autoreload\n", "pip install -U shop\n", "load?\n", "files = !ls"],
        &["def load(): ...\n", "def clean(): ...\n", "def fit(): ...\n", "def plot(): ...\n", "def save(): ..."],
        &[
            "%time load()\n",
            "for _ in range(2):\n",
            "    %timeit -n 10 -r3 clean()\n",
            "    !ls\n",
            "took = %timeit -o fit()",
        ],
        &["%%time\n", "text = ('%s'\n", "%plot())"],
        &["  if True:\n", "      save()"],
    ];
    let cells = cells.map(|source| json!({"cell_type": "code", "source": source}));
    let project = Project::new(&[("a.ipynb", &serde_json::to_string_pretty(&json!({"cells": cells})).unwrap())]);
    assert_eq!(
        calls(&project),
        [" -> load", " -> clean", "took -> fit", "text -> plot", " -> save"].map(|call| format!("a.ipynb: {call}"))
    );
    let status = project.run(&["status"]);
    assert!(!status.contains("a.ipynb"), "{status}");
}

#[test]
fn no_nesting_or_chain_overflows_the_stack_or_hides_what_follows() {
    let forms = [
        ("x = ", "[", "1", "]"),
        ("", "[", "x", "]"),
        ("x = ", "(", "", ""),
        ("x = ", "-", "1", ""),
        ("x = ", "not ", "1", ""),
        ("x = ", "lambda a, b: ", "1", ""),
        ("x = ", "1 if 1 else ", "1", ""),
        ("x = ", "f'{", "1", "}'"),
        ("x = ", "", "a", ".b()"),
        ("x = ", "", "a", "+a"),
        ("x: ", "", "a", "|a"),
        ("x = ", "", "a", "**a"),
        ("x = f\"{a\" + ", "(", "\n}\"", ""),
    ];
    let (project, mut expected) = (Project::new(&[]), Vec::new());
    // Below Python's limit of brackets, below ours of operators, and above both.
    for depth in [190, 1900, 20_000] {
        for (number, (head, before, middle, after)) in (10..).zip(forms) {
            let (path, deep) =
                (format!("m{depth:05}_{number}.py"), [&before.repeat(depth), middle, &after.repeat(depth)].concat());
            // Without a plain line as long it would be skipped as minified.
            let padding = format!("#{}\n", " ".repeat(deep.len() + 100));
            project.write(&path, format!("{head}{deep}\ndef tax(): ...\ndef pay(): tax()\n{padding}"));
            expected.push(format!("{path}: pay -> tax"));
        }
    }
    assert_eq!(calls(&project), expected);
}

#[test]
fn a_forward_reference_is_read_as_a_type() {
    let code = "class Cart:\n    def total(self): ...\n\
                def each(visit: 'Callable[[Cart], None]', first: '''\n    Cart\n    | None'''):\n    first.total()\n";
    let project = Project::new(&[("a.py", code)]);
    assert_eq!(calls(&project), ["a.py: each -> total"]);
    let uses = project.call("code_trace", json!({"symbol": "Cart", "view": "references"}));
    assert_eq!(column(&uses["results"], "line"), ["3", "4"]);
}
