//! Which tests are selected for a symbol and for a change, and why.

mod changes;
mod commands;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, column};

/// The names of the tests that are selected for a symbol, sorted.
fn tests_of(project: &Project, symbol: &str) -> String {
    names(&project.call("code_trace", json!({"symbol": symbol, "view": "tests"}))["results"])
}

fn names(rows: &Value) -> String {
    let mut names = column(rows, "qualifiedName");
    names.sort();
    names.join(" ")
}

fn text_of(project: &Project, symbol: &str) -> String {
    project.run(&["trace", symbol, "--view", "tests"]).split_once('\n').unwrap().1.to_owned()
}

#[test]
fn a_test_is_found_at_any_distance_and_the_nearest_comes_first() {
    let chain: String = (1..12).map(|at| format!("def step{at}():\n    step{}()\n\n", at - 1)).collect();
    let project = Project::new(&[
        ("chain.py", &format!("def step0():\n    pass\n\n{chain}def apart():\n    pass\n")),
        (
            "test_far.py",
            "import chain\n\ndef test_far():\n    chain.step11()\n\ndef test_apart():\n    chain.apart()\n",
        ),
        ("test_near.py", "import chain\n\ndef test_near():\n    chain.step0()\n"),
    ]);
    expect![[r#"
        function step0 (chain.py:1): 2 tests
        test_near.py: test_near (uses step0)
        test_far.py: test_far (through step11)
        $ python -m pytest test_near.py::test_near test_far.py::test_far
    "#]]
    .assert_eq(&text_of(&project, "step0"));
    let near = project.call("code_trace", json!({"symbol": "step0", "view": "tests", "depth": 3}));
    assert_eq!(names(&near["results"]), "test_near");
}

#[test]
fn fixtures_lead_to_tests_and_are_none_themselves() {
    let project = Project::new(&[
        (
            "vat.py",
            "class Vat:\n    def stir(self):\n        return 1\n\ndef scald():\n    return Vat()\n\ndef press(vat):\n    return 12\n",
        ),
        (
            "tests/conftest.py",
            "import pytest\nfrom vat import press, scald\n\n@pytest.fixture\ndef test_vat():\n    return scald()\n\n\
             @pytest.fixture\ndef wheel(test_vat):\n    return press(test_vat)\n",
        ),
        (
            "tests/test_all.py",
            "def test_sets(test_vat):\n    test_vat.stir()\n\ndef test_weight(wheel):\n    pass\n\ndef test_label():\n    pass\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "scald"), "test_sets test_weight");
    assert_eq!(tests_of(&project, "press"), "test_weight");
    assert_eq!(tests_of(&project, "Vat.stir"), "test_sets");
}

#[test]
fn a_class_runs_its_set_up_and_the_tests_that_it_inherits() {
    let project = Project::new(&[
        ("db.py", "def connect():\n    pass\n\ndef query():\n    pass\n\ndef audit():\n    pass\n"),
        ("tests/base.py", "from db import query\n\nclass Queries:\n    def test_query(self):\n        query()\n"),
        (
            "tests/test_db.py",
            "import unittest\nfrom db import audit, connect\nfrom tests.base import Queries\n\n\
             class Live(unittest.TestCase):\n    def setUp(self):\n        connect()\n    def check(self):\n        audit()\n    \
             def test_one(self):\n        self.check()\n    def test_two(self):\n        pass\n\n\
             class Memory(Queries, unittest.TestCase):\n    pass\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "connect"), "Live.test_one Live.test_two");
    assert_eq!(tests_of(&project, "audit"), "Live.test_one");
    assert_eq!(tests_of(&project, "db.py#query"), "Memory");
}

const SHAPES: &str = "\
import signing

class Shape:
    def area(self):
        return 0

class Disc(Shape):
    def area(self):
        return 3
    def __len__(self):
        return 1

class Printer:
    def show(self, kind):
        return getattr(self, 'show_' + kind)()
    def show_disc(self):
        return 'o'

class Codec:
    def dumps(self, value):
        return ''

CODEC = Codec()

def sign(value):
    return signing.sign(value, serializer=CODEC)

def total(shape: Shape):
    return shape.area()

def loosely(thing):
    return thing.area()

def halve(size):
    return size / 2

STEPS = [halve]

def shrink(size):
    return [step(size) for step in STEPS]
";

#[test]
fn dispatch_possible_uses_values_and_uses_without_a_name_are_followed() {
    let tests = [
        ("dispatch", "total(None)"),
        ("possible", "loosely(None)"),
        ("length", "len(Disc())"),
        ("visitor", "Printer().show('disc')"),
        ("direct", "Printer().show_disc()"),
        ("library", "sign(1)"),
        ("codec", "Codec().dumps(1)"),
        ("table", "shrink(2)"),
    ];
    let tests: String = tests.iter().map(|(name, body)| format!("def test_{name}():\n    {body}\n\n")).collect();
    let project =
        Project::new(&[("shapes.py", SHAPES), ("test_shapes.py", &format!("from shapes import *\n\n{tests}"))]);
    assert_eq!(tests_of(&project, "Disc.area"), "test_dispatch test_possible");
    assert_eq!(tests_of(&project, "Disc.__len__"), "test_length");
    assert_eq!(tests_of(&project, "show_disc"), "test_direct test_visitor");
    assert_eq!(tests_of(&project, "Codec.dumps"), "test_codec test_library");
    assert_eq!(tests_of(&project, "halve"), "test_table");
}

#[test]
fn a_registry_leads_to_those_who_read_it() {
    let project = Project::new(&[
        (
            "formats.py",
            "FORMATS = {}\n\ndef register(name):\n    def keep(function):\n        FORMATS[name] = function\n        \
             return function\n    return keep\n\ndef export(name):\n    return FORMATS[name]()\n\n\
             @register('csv')\ndef to_csv():\n    pass\n\n@register('xml')\ndef to_xml():\n    pass\n",
        ),
        (
            "test_formats.py",
            "from formats import *\n\ndef test_csv():\n    to_csv()\n\ndef test_xml():\n    to_xml()\n\ndef test_export():\n    export('csv')\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "to_csv"), "test_csv test_export");
}

#[test]
fn a_lost_trail_widens_the_selection_and_says_so() {
    let project = Project::new(&[
        ("app/__init__.py", ""),
        ("app/commands.py", "def do_stop():\n    pass\n"),
        (
            "app/shell.py",
            "from app import commands\n\nTARGET = [commands]\n\ndef run(name):\n    getattr(TARGET[0], 'do_' + name)()\n",
        ),
        ("app/plugins/gzip.py", "def start():\n    pass\n"),
        (
            "app/loader.py",
            "import importlib\n\ndef load(name):\n    return importlib.import_module('app.plugins.' + name)\n",
        ),
        ("tests/test_shell.py", "from app.shell import run\n\ndef test_stop():\n    run('stop')\n"),
        ("tests/test_loader.py", "from app.loader import load\n\ndef test_load():\n    load('gzip')\n"),
    ]);
    expect![[r#"
        function do_stop (app/commands.py:1): 1 test; the trail is lost at do_stop, so the selection is widened
        tests/test_shell.py: test_stop (imports app/commands.py through app/shell.py)
        $ python -m pytest tests/test_shell.py
        function start (app/plugins/gzip.py:1): 1 test; the trail is lost at start, so the selection is widened
        tests/test_loader.py: test_load (may load app/plugins/gzip.py by name through load)
        $ python -m pytest tests/test_loader.py::test_load
    "#]]
    .assert_eq(&(text_of(&project, "do_stop") + &text_of(&project, "start")));
}

#[test]
fn no_test_is_said_only_where_nothing_could_hide_one() {
    let project = Project::new(&[
        ("cart.py", "def total():\n    pass\n\ndef unused():\n    pass\n"),
        ("test_cart.py", "from cart import total\n\ndef test_total():\n    total()\n"),
    ]);
    assert_eq!(text_of(&project, "unused"), "function unused (cart.py:4): no test reaches it\n");
    project.write("tools.py", "def call(module, name):\n    return getattr(module, name)()\n");
    assert_eq!(tests_of(&project, "unused"), "test_total");
}

#[test]
fn a_request_reaches_its_handler_and_one_that_is_not_followed_may() {
    let project = Project::new(&[
        (
            "app.py",
            "from flask import Flask\n\napp = Flask(__name__)\n\n@app.get('/free')\ndef free():\n    return ''\n\n\
             @app.get('/taken')\ndef taken():\n    return ''\n\ndef link():\n    return input()\n",
        ),
        (
            "test_app.py",
            "from app import app, link\n\ndef test_free():\n    app.test_client().get('/free')\n\n\
             def test_taken():\n    app.test_client().get('/taken')\n\ndef test_link():\n    app.test_client().get(link())\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "app.py#free"), "test_free test_link");
}

#[test]
fn a_program_is_tested_by_those_that_start_a_process() {
    let project = Project::new(&[
        ("Cargo.toml", "[package]\nname = \"tool\"\n"),
        ("src/main.rs", "fn greet() {}\n\nfn main() {\n    greet();\n}\n"),
        (
            "tests/cli.rs",
            "use std::process::Command;\n\n#[test]\nfn runs() {\n    Command::new(\"tool\");\n}\n\n#[test]\nfn adds() {}\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "greet"), "runs");
}

#[test]
fn a_test_that_names_it_by_its_path_depends_on_it() {
    let tests = "from unittest import mock\n\ndef test_patched():\n    mock.patch('tax.rate')\n\ndef test_word():\n    print('rate')\n";
    let project = Project::new(&[("tax.py", "def rate():\n    pass\n"), ("test_tax.py", tests)]);
    assert_eq!(tests_of(&project, "rate"), "test_patched");
}

#[test]
fn what_implements_a_foreign_trait_runs_wherever_its_type_is() {
    let source = "pub struct Coin;\n\nimpl std::fmt::Display for Coin {\n    fn fmt(&self) {}\n}\n\n\
        #[test]\nfn shows() {\n    let coin = Coin;\n}\n\n#[test]\nfn adds() {}\n";
    let project = Project::new(&[("Cargo.toml", "[package]\nname = \"coin\"\n"), ("src/lib.rs", source)]);
    assert_eq!(tests_of(&project, "Coin.fmt"), "shows");
}

#[test]
fn a_base_under_another_name_is_no_librarys() {
    let tests = "from app import App\n\ndef test_put():\n    App().put()\n\ndef test_make():\n    App()\n";
    let project = Project::new(&[
        ("base.py", "class App:\n    def put(self):\n        pass\n"),
        ("app.py", "from base import App as Base\n\nclass App(Base):\n    pass\n"),
        ("test_app.py", tests),
    ]);
    assert_eq!(tests_of(&project, "App.put"), "test_put");
}

#[test]
fn exporting_a_function_is_no_use_of_it() {
    let project = Project::new(&[
        ("sums.js", "function add() {}\nfunction sub() {}\nmodule.exports = { add, sub };\n"),
        (
            "sums.test.js",
            "const { add, sub } = require('./sums');\nit('adds', () => add());\nit('subtracts', () => sub());\n",
        ),
    ]);
    assert_eq!(tests_of(&project, "add"), "adds");
}

#[test]
fn every_test_file_is_on_some_page() {
    let project = Project::new(&[("core.py", "def start():\n    pass\n")]);
    for at in 0..150 {
        project.write(&format!("tests/test_{at}.py"), "from core import start\n\ndef test_it():\n    start()\n");
    }
    let (mut arguments, mut files) = (json!({"symbol": "start", "view": "tests", "token_budget": 500}), Vec::new());
    loop {
        let page = project.call("code_trace", arguments.clone());
        assert_eq!(page["symbols"][0]["summary"], "most of the suite (150 of 150 test files)");
        files.extend(column(&page["results"], "file"));
        let Some(cursor) = page.get("cursor") else { break };
        arguments["cursor"] = cursor.clone();
    }
    assert!(arguments.get("cursor").is_some());
    files.sort();
    files.dedup();
    assert_eq!(files.len(), 150);
}
