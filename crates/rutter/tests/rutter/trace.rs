//! Each view of `code_trace`, as the agent reads it.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::support::{Project, column};

const STORE: &str = "\
class Store(dict):
    def save(self, order):
        self.check(order)

    def check(self, order):
        print(order)

class DiskStore(Store):
    def save(self, order):
        super().save(order)

class ZipStore(DiskStore):
    pass

def filter(rows): pass
def unused(): pass
";

const CHECKOUT: &str = "\
from shop.store import Store

def pay(store: Store, order):
    store.save(order)
    filter(None, order)

def checkout(order, unknown):
    pay(Store(), order)
    unknown.save(order)
    return map(pay, order)
";

const TESTS: &str = "\
from shop.checkout import checkout, pay

def helper():
    checkout(1, 2)

def test_checkout():
    helper()

def test_pay():
    pay(None, 1)
";

fn shop() -> Project {
    Project::new(&[("shop/store.py", STORE), ("shop/checkout.py", CHECKOUT), ("tests/test_shop.py", TESTS)])
}

fn check(arguments: Value, expected: Expect) {
    let project = shop();
    let answer = project.tidy(&project.serve(&[]).text("code_trace", arguments));
    expected.assert_eq(&format!("{}\n", answer.strip_prefix("root: /project\n").unwrap()));
}

#[test]
fn callers_keep_the_possible_apart() {
    check(
        json!({"symbol": "Store.save"}),
        expect![[r#"
        method Store.save (shop/store.py:2): 2 call sites; 1 possible
        # call sites
        shop/checkout.py
        4	pay: store.save(order)
        shop/store.py
        10	DiskStore.save: super().save(order)
        # possible call sites
        shop/checkout.py
        9	checkout: unknown.save(order)
    "#]],
    );
}

#[test]
fn callers_of_an_override_come_by_dispatch() {
    check(
        json!({"symbol": "DiskStore::save"}),
        expect![[r#"
        method DiskStore.save (shop/store.py:9): 1 call site; 1 possible
        # call sites by dispatch
        shop/checkout.py
        4	pay [via Store.save]: store.save(order)
        # possible call sites
        shop/checkout.py
        9	checkout: unknown.save(order)
    "#]],
    );
}

#[test]
fn callers_go_to_a_depth_with_tests_last() {
    check(
        json!({"symbol": "shop/checkout.py:3", "depth": 2}),
        expect![[r#"
        function pay (shop/checkout.py:3): 4 call sites (2 in tests) within 2 hops
        # call sites
        shop/checkout.py
        8	checkout: pay(Store(), order)
        10	checkout [as a value]: return map(pay, order)
        # call sites in tests
        tests/test_shop.py
        10	test_pay: pay(None, 1)
        # call sites in tests, depth 2
        tests/test_shop.py
        4	helper: checkout(1, 2)
    "#]],
    );
}

#[test]
fn a_built_in_is_no_caller_of_its_namesake() {
    check(
        json!({"symbol": "filter"}),
        expect![[r#"
            function filter (shop/store.py:15): no proven callers; unused in this project
        "#]],
    );
}

#[test]
fn callees_and_both() {
    check(
        json!({"symbol": "checkout", "view": "callees", "depth": 2}),
        expect![[r#"
        function checkout (shop/checkout.py:7): 3 callees, 1 override of a callee within 2 hops; 1 possible; outside the graph it calls map
        # callees
        shop/checkout.py
        8	pay (shop/checkout.py:3) [2 sites]: pay(Store(), order)
        8	Store (shop/store.py:1): pay(Store(), order)
        # callees, depth 2
        shop/checkout.py
        4	pay -> Store.save (shop/store.py:2): store.save(order)
        # overrides of callees, depth 2
        shop/store.py
        9	DiskStore.save [of Store.save]
        # possible callees
        shop/checkout.py
        9	save (2 candidates): unknown.save(order)
    "#]],
    );
    check(
        json!({"symbol": "pay", "view": "both", "include_tests": false}),
        expect![[r#"
        function pay (shop/checkout.py:3): 1 callee, 1 override of a callee, 2 call sites; 1 left out by path or include_tests; outside the graph it calls filter
        # callees
        shop/checkout.py
        4	Store.save (shop/store.py:2): store.save(order)
        # overrides of callees
        shop/store.py
        9	DiskStore.save [of Store.save]
        # call sites
        shop/checkout.py
        8	checkout: pay(Store(), order)
        10	checkout [as a value]: return map(pay, order)
    "#]],
    );
}

#[test]
fn references_include_imports_and_types() {
    check(
        json!({"symbol": "Store", "view": "references"}),
        expect![[r#"
        class Store (shop/store.py:1): 3 references, 1 import
        # references
        shop/checkout.py
        3	pay: def pay(store: Store, order):
        8	checkout: pay(Store(), order)
        shop/store.py
        8	DiskStore: class DiskStore(Store):
        # imports
        shop/checkout.py
        1	(top level): from shop.store import Store
    "#]],
    );
}

#[test]
fn impact_goes_through_users_and_overrides() {
    check(
        json!({"symbol": "Store.save", "view": "impact", "depth": 1}),
        expect![[r#"
        method Store.save (shop/store.py:2): 1 override, 1 user; 1 possible
        # overrides
        shop/store.py
        9	DiskStore.save
        # users
        shop/checkout.py
        4	pay
        # possible users
        shop/checkout.py
        9	checkout: unknown.save(order)
    "#]],
    );
    check(
        json!({"symbol": "Store.check", "view": "impact"}),
        expect![[r#"
            method Store.check (shop/store.py:5): 5 users (1 in tests) within 3 hops
            # users
            shop/store.py
            3	Store.save
            # users, depth 2
            shop/checkout.py
            4	pay [through Store.save]
            shop/store.py
            10	DiskStore.save [through Store.save]
            # users, depth 3
            shop/checkout.py
            8	checkout [through pay]
            # users in tests, depth 3
            tests/test_shop.py
            10	test_pay [through pay]
        "#]],
    );
}

#[test]
fn the_hierarchy_goes_both_ways() {
    check(
        json!({"symbol": "DiskStore", "view": "hierarchy"}),
        expect![[r#"
        class DiskStore (shop/store.py:8): 1 supertype, 1 subtype
        # supertypes
        class Store (shop/store.py:1)
        # subtypes
        shop/store.py
        12	ZipStore
    "#]],
    );
}

#[test]
fn a_path_is_found_in_either_direction() {
    check(
        json!({"symbol": "checkout", "view": "path", "to": "check"}),
        expect![[r#"
        function checkout (shop/checkout.py:7): reaches Store.check (shop/store.py:5) in 3 calls
        # calls
        shop/checkout.py
        8	checkout -> pay (shop/checkout.py:3): pay(Store(), order)
        4	pay -> Store.save (shop/store.py:2): store.save(order)
        shop/store.py
        3	Store.save -> Store.check (shop/store.py:5): self.check(order)
    "#]],
    );
    check(
        json!({"symbol": "pay", "view": "path", "to": "checkout"}),
        expect![[r#"
        function pay (shop/checkout.py:3): no proven path that way, but checkout (shop/checkout.py:7) reaches it in 1 call
        # calls
        shop/checkout.py
        8	checkout -> pay (shop/checkout.py:3): pay(Store(), order)
    "#]],
    );
}

#[test]
fn with_no_proven_path_the_unproven_step_is_marked() {
    let app = "def handle(job): job.start()\nclass Task:\n    def start(self): finish()\ndef finish(): pass\n";
    let project = Project::new(&[("app.py", app)]);
    expect![[r#"
        root: /project
        function handle (app.py:1): no proven path either way; a possible one has 2 calls, one of them unproven
        # possible calls
        app.py
        1	handle -> Task.start (app.py:3) [unproven]: def handle(job): job.start()
        3	Task.start -> finish (app.py:4): def start(self): finish()
    "#]]
    .assert_eq(&project.run(&["trace", "handle", "--view", "path", "--to", "finish"]));
}

#[test]
fn impact_does_not_spread_through_a_class_body_or_out_of_tests() {
    let model = "\
class Model:
    def save(self): pass
    save.alters_data = True
    def store(self): self.save()
class Order(Model):
    def store(self): pass
class Case:
    def set_up(self): pass
    def run(self): self.set_up()
";
    let test = "from model import *\nclass OrderTest(Case):\n    def set_up(self): Model().save()\n";
    let project = Project::new(&[("model.py", model), ("tests/test_order.py", test)]);
    let impact = project.call("code_trace", json!({"symbol": "Model.save", "view": "impact"}));
    assert_eq!(column(&impact["results"], "qualifiedName"), ["Model", "Model.store", "OrderTest.set_up"]);
}

#[test]
fn possible_sites_named_like_the_owner_come_first() {
    let app = "class Cart:\n    def __init__(self): pass\n    def add(self): pass\n\
               def tag(seen): seen.add()\ndef buy(my_cart): my_cart.add()\ndef reset(it): it.__init__()\n";
    let project = Project::new(&[("app.py", app)]);
    let possible = |symbol: &str| column(&project.call("code_trace", json!({"symbol": symbol}))["possible"], "name");
    assert_eq!(possible("Cart.add"), ["buy", "tag"]);
    assert_eq!((possible("Cart"), possible("Cart.__init__")), (vec![], vec!["reset".into()]));
}

#[test]
fn a_file_has_dependencies_both_ways() {
    check(
        json!({"symbol": "shop/checkout.py", "view": "deps"}),
        expect![[r#"
        file shop/checkout.py: 1 dependency, 1 dependent (1 in tests)
        # dependencies
        shop/store.py (5 uses)
        # dependents in tests
        tests/test_shop.py (5 uses)
    "#]],
    );
}

#[test]
fn related_symbols_come_nearest_first() {
    check(
        json!({"symbol": "pay", "view": "related", "limit": 3}),
        expect![[r#"
        function pay (shop/checkout.py:3): 12 related symbols (3 in tests)
        # related symbols
        method Store.save (shop/store.py:2)
        class Store (shop/store.py:1)
        function checkout (shop/checkout.py:7)
        [1-3 of 12; for more, cursor="3"]
    "#]],
    );
}

#[test]
fn tests_are_entry_points_and_not_helpers() {
    check(
        json!({"symbol": "pay", "view": "tests"}),
        expect![[r#"
            function pay (shop/checkout.py:3): 2 tests
            tests/test_shop.py: test_pay (uses pay); test_checkout (through helper)
            $ python -m pytest tests/test_shop.py::test_checkout tests/test_shop.py::test_pay
        "#]],
    );
}

#[test]
fn namesakes_are_answered_apart() {
    check(
        json!({"symbol": "save", "view": "callees"}),
        expect![[r#"
        method Store.save (shop/store.py:2): 1 callee
        method DiskStore.save (shop/store.py:9): 1 callee
        # callees of Store.save (shop/store.py:2)
        shop/store.py
        3	Store.check (shop/store.py:5): self.check(order)
        # callees of DiskStore.save (shop/store.py:9)
        shop/store.py
        10	Store.save (shop/store.py:2): super().save(order)
    "#]],
    );
}

#[test]
fn a_cursor_pages_through_every_row_within_the_budget() {
    let callers: String = (0..60).map(|n| format!("def caller_{n}(): total()\n")).collect();
    let project = Project::new(&[("shop.py", &format!("def total(): pass\n{callers}"))]);
    let mut client = project.serve(&["--structured"]);
    let (mut names, mut cursor, mut pages) = (Vec::new(), json!(""), 0);
    while !cursor.is_null() {
        let arguments = json!({"symbol": "total", "token_budget": 300, "cursor": cursor});
        assert!(!client.text("code_trace", arguments.clone()).contains("cut here"));
        let mut page = client.json("code_trace", arguments);
        names.extend(column(&page["results"], "name"));
        (cursor, pages) = (page["cursor"].take(), pages + 1);
    }
    assert_eq!(names, (0..60).map(|n| format!("caller_{n}")).collect::<Vec<_>>());
    assert!(pages > 2);
}

#[test]
fn a_heading_or_key_is_traced_by_each_name_that_search_gives_it() {
    let project = Project::new(&[
        ("guide.md", "# Guide\n\n## Using C# 4.0\n\n## 404\n\n## `run` and `stop`\n"),
        ("app.yaml", "labels:\n  app.example.io/name: shop\n/users/{id}:\n  get: one\n"),
    ]);
    for query in ["Using C# 4.0", "404", "*stop*", "app.example.io/name", "/users/{id}"] {
        let row = project.call("code_search", json!({"query": query, "mode": "symbol"}))["results"][0].take();
        let [file, name, qualified] = ["file", "name", "qualifiedName"].map(|key| row[key].as_str().expect(query));
        for symbol in [name.into(), qualified.into(), format!("{file}#{name}"), format!("{file}#{qualified}")] {
            let traced = project.call("code_trace", json!({"symbol": symbol}));
            assert_eq!(column(&traced["symbols"], "qualifiedName"), [qualified], "{symbol}");
        }
    }
}
