//! Every place of a name is accounted for, and `code_trace` says "unused" only when none is left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column};

fn trace(project: &Project, arguments: Value) -> String {
    project.run(&["call", "code_trace", &arguments.to_string()]).replace("root: /project\n", "")
}

fn summary(project: &Project, symbol: &str) -> String {
    project.call("code_trace", json!({"symbol": symbol}))["symbols"][0]["summary"].as_str().unwrap().into()
}

fn places(rows: &Value) -> Vec<String> {
    column(rows, "file").iter().zip(column(rows, "line")).map(|(file, line)| format!("{file}:{line}")).collect()
}

#[test]
fn mentions_come_likeliest_first_and_only_a_name_with_none_is_unused() {
    let project = Project::new(&[
        ("README.md", "Call `refund` or `told`.\n"),
        (
            "shop.py",
            "def refund(): pass\ndef idle(): pass\ndef told(): pass\ndef other(idle): return idle, dict(idle=1)\n",
        ),
        ("jobs.py", "# refund runs at night\nprint('no refund today')\nJOB = 'shop.refund'\n"),
        ("broken.py", "x = ) refund (\n"),
        ("cron.yaml", "refund: daily\n"),
        ("page.tmpl", "<b>{{ refund }}</b>\n"),
        ("app.min.js", "post('refund');"),
    ]);
    expect![[r#"
        Possibly incomplete; parsed only in part: broken.py:1 (unexpected text)
        function refund (shop.py:1): no proven callers; 8 mentions
        # mentions
        broken.py
        1	x = ) refund (
        page.tmpl
        1	<b>{{ refund }}</b>
        jobs.py
        3	JOB = 'shop.refund'
        cron.yaml
        1	refund: daily
        jobs.py
        2	print('no refund today')
        app.min.js
        1	post('refund');
        # mentions in comments and docs
        jobs.py
        1	# refund runs at night
        README.md
        1	Call `refund` or `told`.
    "#]]
    .assert_eq(&trace(&project, json!({"symbol": "shop.py#refund"})));
    assert_eq!(summary(&project, "idle"), "no proven callers; unused in this project");
    assert_eq!(summary(&project, "told"), "no proven callers; 1 mention, only in comments and docs");
}

#[test]
fn proven_callers_come_without_mentions_and_references_with_them() {
    let lines: String = (0..40).map(|n| format!("A{n} = 'pay'\n")).collect();
    let project = Project::new(&[("shop.py", "def pay(): pass\npay()\n"), ("names.py", &lines)]);
    assert_eq!(project.call("code_trace", json!({"symbol": "pay"}))["mentionsTotal"], 0);
    let references = trace(&project, json!({"symbol": "pay", "view": "references"}));
    assert!(references.contains("of 40 mentions; for all, mentions=true]"), "{references}");
    let all = project.call("code_trace", json!({"symbol": "pay", "mentions": true}));
    assert_eq!(places(&all["mentions"]), Vec::from_iter((1..=40).map(|line| format!("names.py:{line}"))));
}

#[test]
fn aliases_and_re_exports_are_followed() {
    let project = Project::new(&[
        ("core.py", "def settle(): pass\n"),
        ("api.py", "from core import settle as close_books\n"),
        ("cron.ini", "[job]\nrun = api.close_books\n"),
        ("cart.ts", "export function total() {}\nexport function Row() { return 1 }\n"),
        ("index.ts", "export { total as cartSum } from './cart';\n"),
        ("local.ts", "import { total as mine } from './cart';\nexport const name = 'mine';\n"),
        ("page.hbs", "{{cartSum}} {{mine}}\n{{mine}}\n"),
        ("list.tsx", "import { Row } from './cart';\nexport const list = <Row>\n</Row>;\n"),
    ]);
    let mentions =
        |symbol| places(&project.call("code_trace", json!({"symbol": symbol, "view": "references"}))["mentions"]);
    assert_eq!(mentions("settle"), ["cron.ini:2"]);
    assert_eq!(mentions("total"), ["page.hbs:1", "local.ts:2"]);
    assert_eq!(mentions("Row"), [""; 0]);
}

#[test]
fn a_package_and_a_documented_parameter_are_no_uses() {
    let source = "package org.stock;\nimport com.stock.Item;\nclass Shop {\n  void stock() {}\n  /** @param stock the rest */\n  void sell(int stock) {}\n}\n";
    let project = Project::new(&[("Shop.java", source)]);
    assert_eq!(summary(&project, "Shop.stock"), "no proven callers; 1 mention, only in comments and docs");
}

#[test]
fn skipped_files_are_searched_or_named() {
    let project = Project::new(&[("shop.py", "def refund(): pass\ndef idle(): pass\n")]);
    project.write("big.py", format!("{}refund()\n", format!("# {}\n", "x".repeat(1000)).repeat(4300)));
    assert_eq!(places(&project.call("code_trace", json!({"symbol": "refund"}))["mentions"]), ["big.py:4301"]);
    assert!(summary(&project, "idle").contains("unused"));
    project.write("wide.py", "idle()\n".repeat(9).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(
        summary(&project, "idle"),
        "no proven callers; 1 file of its language skipped (see index_status): wide.py"
    );
    let dead = project.run(&["call", "code_architecture", r#"{"view": "dead_code", "include_exported": true}"#]);
    assert!(dead.contains("wide.py") && !dead.contains("idle"), "{dead}");
}

#[test]
fn what_is_used_without_its_name_is_never_unused() {
    let project = Project::new(&[
        ("purse.py", "class Purse:\n    def __add__(self, other): pass\n"),
        ("Purse.kt", "class Bag {\n    operator fun get(at: Int) = at\n}\n"),
        ("purse.cpp", "struct Box {\n  ~Box() {}\n  operator bool() { return true; }\n};\n"),
        (
            "Purse.cs",
            "class Till {\n  public static Till operator +(Till a, Till b) => a;\n  public int GetEnumerator() => 1;\n}\n",
        ),
        ("purse.rb", "class Jar\n  def <<(coin); end\n  def each; end\nend\n"),
        ("purse.js", "export class Pouch {\n  *[Symbol.iterator]() {}\n  valueOf() {}\n}\n"),
        ("purse.php", "<?php class Safe {\n  function __get($name) {}\n}\n"),
    ]);
    let symbols = "purse.py:2 Purse.kt:2 purse.cpp:2 purse.cpp:3 Purse.cs:2 Purse.cs:3 purse.rb:2 purse.rb:3 purse.js:2 purse.js:3 purse.php:2";
    for symbol in symbols.split(' ') {
        let said = summary(&project, symbol);
        assert!(said.contains("implicit") && !said.contains("unused"), "{symbol}: {said}");
    }
}

#[test]
fn what_another_definition_needs_is_never_unused() {
    let project = Project::new(&[
        (
            "os_linux.go",
            "package main\nfunc page() {}\ntype pair struct {\n\tleft int\n}\nfunc main() { page(); _ = pair{1} }\n",
        ),
        ("os_windows.go", "package main\nfunc page() {}\n"),
        ("Shape.java", "class Shape {\n  void draw() {}\n}\nclass Dot extends Shape { @Override void draw() {} }\n"),
        ("point.c", "struct point {\n  int depth;\n};\nstruct point origin = {0};\n"),
    ]);
    for symbol in ["os_linux.go:2", "os_windows.go:2", "left", "Shape.draw", "depth"] {
        assert!(!summary(&project, symbol).contains("unused"), "{symbol}");
    }
}

#[test]
fn reads_and_writes_are_told_apart() {
    let files = [
        (
            "cart.py",
            "class Cart:\n    def __init__(self): self.total = 0\n    def add(self):\n        self.total += 1\n        return self.total\n",
        ),
        ("cart.ts", "class Cart {\n  total = 0;\n  add() {\n    this.total++;\n    return this.total;\n} }\n"),
        ("Cart.java", "class Cart {\n  int total;\n  int add() {\n    total = 1;\n    return total;\n} }\n"),
        ("Cart.cs", "class Cart {\n  int Total { get; set; }\n  int Add() {\n    Total = 1;\n    return Total;\n} }\n"),
        ("Cart.kt", "class Cart {\n  var total = 0\n  fun add(): Int {\n    total += 1\n    return total\n  }\n}\n"),
        (
            "cart.go",
            "package cart\ntype Cart struct{ total int }\nfunc (c *Cart) add() int {\n\tc.total++\n\treturn c.total\n}\n",
        ),
        (
            "cart.rs",
            "struct Cart {\n  total: u32 }\nimpl Cart { fn add(&mut self) -> u32 {\n  self.total += 1;\n  self.total\n} }\n",
        ),
        (
            "cart.c",
            "struct cart {\n  int total; };\nint add(struct cart *c) {\n  c->total = 1;\n  return c->total;\n}\n",
        ),
        (
            "cart.php",
            "<?php class Cart {\n  public $total;\n  function add() {\n    $this->total = 1;\n    return $this->total;\n} }\n",
        ),
    ];
    for (path, text) in files {
        let name = if path.ends_with(".cs") { "Total" } else { "total" };
        let found = Project::new(&[(path, text)]).call("code_trace", json!({"symbol": name, "view": "references"}));
        let rows = column(&found["results"], "access").into_iter().zip(column(&found["results"], "line"));
        let rows =
            Vec::from_iter(rows.filter(|(_, line)| line != "2").map(|(access, line)| format!("{access} {line}")));
        assert_eq!(rows, ["write 4", "read 5"], "{path}");
        assert_eq!(found["mentionsTotal"], 0, "{path}");
    }
}

#[test]
fn a_member_is_used_where_a_base_or_a_mixins_sibling_reads_it() {
    let project = Project::new(&[
        (
            "purse.py",
            "class Purse:\n    LIMIT = 1\n    def check(self): return self.LIMIT\n    def fill(self): self.top_up()\n    def top_up(self): pass\n\
             class Big(Purse):\n    LIMIT = 9\nclass Bonus:\n    def top_up(self): pass\nclass Gold(Bonus, Purse): pass\n\
             def plain(): return Purse.LIMIT\n",
        ),
        (
            "pump.ts",
            "class Pump {\n  rate = 1;\n  run() { return this.rate }\n}\nclass Fast extends Pump {\n  rate = 2;\n}\n",
        ),
        (
            "Tank.java",
            "class Tank {\n  int size;\n  int fill() { return size; }\n}\nclass Vat extends Tank {\n  int size;\n}\n",
        ),
    ]);
    let found = |symbol, list: &str| {
        column(&project.call("code_trace", json!({"symbol": symbol, "view": "references"}))[list], "name")
    };
    assert_eq!(found("Big.LIMIT", "results"), ["check"]);
    assert_eq!(found("Fast.rate", "results"), ["run"]);
    assert_eq!(found("Vat.size", "results"), [""; 0]);
    assert_eq!(found("Bonus.top_up", "possible"), ["fill"]);
}

const RELAY: &str = "\
def finish(): pass
class Task:
    def start(self): finish()
class Queue:
    def drain(self, job): job.start()
def tick(queue): queue.drain(None)
def main_loop(): tick(None)
";

#[test]
fn a_walk_says_where_it_stops_and_can_go_on() {
    let project = Project::new(&[("app.py", RELAY)]);
    let walk = |view: &str, possible: bool| {
        trace(&project, json!({"symbol": "finish", "view": view, "depth": 4, "possible": possible}))
    };
    expect![[r#"
        function finish (app.py:1): 1 call site within 4 hops; 1 possible; the walk stops at possible uses of Task.start (1), which possible=true follows
        # call sites
        app.py
        3	Task.start: def start(self): finish()
        # possible call sites, depth 2
        app.py
        5	Queue.drain [through Task.start] [unproven]: def drain(self, job): job.start()
        function finish (app.py:1): 1 call site within 4 hops; 3 possible
        # possible call sites, depth 2
        app.py
        5	Queue.drain [through Task.start] [unproven]: def drain(self, job): job.start()
        # possible call sites, depth 3
        app.py
        6	tick [through Queue.drain] [unproven]: def tick(queue): queue.drain(None)
        # possible call sites, depth 4
        app.py
        7	main_loop [through tick]: def main_loop(): tick(None)
        function finish (app.py:1): 1 user within 4 hops; 1 possible; the walk stops at possible uses of Task.start (1), which possible=true follows
        # users
        app.py
        3	Task.start
        # possible users, depth 2
        app.py
        5	Queue.drain [through Task.start] [unproven]: def drain(self, job): job.start()
        function finish (app.py:1): 1 user within 4 hops; 3 possible
        # possible users, depth 2
        app.py
        5	Queue.drain [through Task.start] [unproven]: def drain(self, job): job.start()
        # possible users, depth 3
        app.py
        6	tick [through Queue.drain] [unproven]: def tick(queue): queue.drain(None)
        # possible users, depth 4
        app.py
        7	main_loop [through tick]: def main_loop(): tick(None)
    "#]].assert_eq(
        &[walk("callers", false), walk("callers", true), walk("impact", false), walk("impact", true)].concat(),
    );
    let path = |possible: bool| {
        trace(&project, json!({"symbol": "main_loop", "view": "path", "to": "finish", "possible": possible}))
    };
    expect![[r#"
        function main_loop (app.py:7): no proven path either way; the walk stops at unproven calls in Queue.drain (1), which possible=true follows
        function main_loop (app.py:7): no proven path either way; a possible one has 4 calls, 2 of them unproven
        # possible calls
        app.py
        7	main_loop -> tick (app.py:6): def main_loop(): tick(None)
        6	tick -> Queue.drain (app.py:5) [unproven]: def tick(queue): queue.drain(None)
        5	Queue.drain -> Task.start (app.py:3) [unproven]: def drain(self, job): job.start()
        3	Task.start -> finish (app.py:1): def start(self): finish()
    "#]].assert_eq(&[path(false), path(true)].concat());
}

#[test]
fn what_callers_pass_ranks_the_possible() {
    let project = Project::new(&[
        ("cart.py", "class Cart:\n    def empty(self): pass\nclass Bin:\n    def empty(self): pass\n"),
        ("a.py", "def clean(it): it.empty()\n"),
        ("b.py", "def any_one(it): it.empty()\n"),
        ("c.py", "def pay(it): it.empty()\n"),
        (
            "main.py",
            "from cart import *\nfrom a import clean\nfrom c import pay\ndef run(other):\n    mine = Cart()\n    pay(mine), pay(other)\n    clean(it=Bin()), clean(other)\n",
        ),
    ]);
    assert_eq!(
        column(&project.call("code_trace", json!({"symbol": "Cart.empty"}))["possible"], "name"),
        ["pay", "any_one", "clean"]
    );
}

fn fixtures(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) {
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            fixtures(&entry.path(), &format!("{path}/"), files);
        } else if let (Ok(text), false) = (std::fs::read_to_string(entry.path()), path.contains("/.")) {
            files.insert(path, text.replace('\u{feff}', ""));
        }
    }
}

fn json_lines(project: &Project, words: &[&str]) -> Vec<Value> {
    project.run(words).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The benchmark's cases, with names dropped at random into strings, comments, code and other files.
#[test]
fn each_whole_word_of_a_name_is_in_exactly_one_class() {
    let mut files = BTreeMap::new();
    fixtures(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../bench/cases"), "", &mut files);
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let words: Vec<String> = files
        .values()
        .flat_map(|text| text.split(|c| !is_word_part(c)))
        .filter(|it| it.len() > 2)
        .map(Into::into)
        .collect();
    let mut random = fastrand::Rng::with_seed(20);
    files.extend(
        ["notes.md", "jobs.yaml", "page.html", "list.dat", "app.min.js"].map(|path| (path.into(), String::new())),
    );
    for text in files.values_mut() {
        for _ in 0..random.usize(0..4) {
            let form =
                random.choice(["'@'", "\"é @\"", "// @", "# @", "@(", ") @ ]", "{{ @ }}", "@_x", "x.@\r"]).unwrap();
            text.push_str(&format!("{}\n", form.replace('@', random.choice(&words).unwrap())));
        }
    }
    let project = Project::new(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))));
    // Offsets count the decoded text, in which a line ends in one byte.
    files.values_mut().for_each(|text| *text = text.replace("\r\n", "\n"));
    let indexed =
        |path: &&String| !path.split('/').any(|folder| ["node_modules", "dist", "build", "vendor"].contains(&folder));
    let edges = json_lines(&project, &["export", "references"]);
    let mut classes = BTreeSet::new();
    for symbol in json_lines(&project, &["export", "occurrences", "--symbols", "150"]) {
        let name = symbol["target_name"].as_str().unwrap();
        if !name.chars().all(is_word_part) || ["default", "exports"].contains(&name) {
            continue;
        }
        let mut expected = Vec::new();
        for (path, text) in files.iter().filter(|(path, _)| indexed(path)) {
            let is_whole =
                |&at: &usize| !text[..at].ends_with(is_word_part) && !text[at + name.len()..].starts_with(is_word_part);
            expected.extend(
                text.match_indices(name).map(|(at, _)| at).filter(is_whole).map(|at| (path.as_str(), at as u64)),
            );
        }
        let all = symbol["occurrences"].as_array().unwrap();
        let own = all
            .iter()
            .filter(|it| it["alias"].is_null())
            .map(|it| (it["file"].as_str().unwrap(), it["start"].as_u64().unwrap()));
        assert_eq!(Vec::from_iter(own.filter(|(path, _)| indexed(&&path.to_string()))), expected, "{name}");
        // The graph's own edges to it, where they spell its name, are the proven ones.
        let is_to_it =
            |edge: &&Value| ["target_file", "target_line", "target_name"].iter().all(|key| edge[key] == symbol[key]);
        for edge in edges.iter().filter(is_to_it).filter(|edge| edge["name"] == name) {
            let on_line =
                Vec::from_iter(all.iter().filter(|it| it["file"] == edge["file"] && it["line"] == edge["line"]));
            let is_use = |it: &&Value| it["class"] == "proven" || it["class"] == "definition";
            assert!(on_line.is_empty() || on_line.iter().any(is_use), "{edge}: {on_line:?}");
        }
        classes.extend(column(&symbol["occurrences"], "class"));
    }
    assert!(classes.is_superset(&["definition", "mention", "other", "proven"].map(String::from).into()), "{classes:?}");
}
