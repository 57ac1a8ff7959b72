//! What a note is bound to, and how that is found again.

use serde_json::json;

use super::anchors::{NOTE, PRICE, anchor};
use super::{CART, commit, committed_shop, note, serve, store};
use crate::support::{Project, column};

#[test]
fn prose_that_looks_like_code_is_not_bound() {
    let code = "def main():\n    pass\ndef orders():\n    pass\ndef force():\n    pass\ndef migrate():\n    pass\n\
                class GitHub:\n    pass\nclass PostgreSQL:\n    pass\nclass LineItem:\n    pass\n";
    let project = Project::new(&[("cli.py", code), ("read/io.py", "def write():\n    pass\n")]);
    let client = &mut serve(&project);
    let mut bound = |start: &str| {
        let stored =
            client.json("memory_store", json!({"content": format!("{start}, as we all agreed in the last meeting")}));
        column(&stored["anchors"], "name")
    };
    for prose in [
        "Never push to the `main` branch",
        "Merge into `main` on Fridays",
        "The replica takes read/write traffic",
        "Issues live on GitHub and data in PostgreSQL",
        "The `orders` table is partitioned",
        "The `orders` dashboard is slow",
        "Never pass `--force` here",
        "Always run `migrate` first",
    ] {
        assert_eq!(bound(prose), [""; 0], "{prose}");
    }
    for (code, name) in [
        ("The `main` function parses flags", "main"),
        ("`main` in cli.py parses flags", "main"),
        ("`main()` must not raise", "main"),
        ("`orders` sorts by date", "orders"),
        ("The GitHub class caches tokens", "GitHub"),
        ("A LineItem has no tax", "LineItem"),
        ("read/io.py#write is not atomic", "write"),
    ] {
        assert_eq!(bound(code), [name], "{code}");
    }
}

#[test]
fn a_note_on_a_folder_is_shown_inside_it_follows_it_and_says_when_it_changes() {
    let project = committed_shop();
    project.write("twin/cart.py", CART);
    let client = &mut serve(&project);
    let id = &store(client, NOTE, json!({"anchors": ["shop/"]}));
    let beside = |client: &mut crate::support::Client, symbol| client.text("code_trace", json!({"symbol": symbol}));
    assert!(beside(client, "shop/cart.py#total").contains("Note on shop/ ["));
    assert!(!beside(client, "twin/cart.py#total").contains("Note on"));

    project.git("mv shop store");
    project.write("store/cart.py", CART.replace('\n', "\r\n\r\n"));
    assert_eq!(anchor(client, id), "store# current");
    assert!(beside(client, "store/cart.py#total").contains("Note on store/ ["));
    project.write("store/cart.py", CART.replace(", 2)", ", 3)"));
    assert_eq!(anchor(client, id), "store# changed");
    store(client, NOTE, json!({}));
    assert_eq!(anchor(client, id), "store# current");
    project.write("store/tax.py", PRICE);
    assert_eq!(anchor(client, id), "store# changed");
    std::fs::remove_dir_all(project.root().join("store")).unwrap();
    assert_eq!(anchor(client, id), "store# gone");
}

#[test]
fn code_that_is_renamed_and_edited_at_once_has_changed() {
    let small = "def first():\n    pass\ndef double(amount):\n    return amount * 2\n";
    let project = Project::new(&[("a.py", PRICE), ("small.py", small), ("one.py", "def only():\n    return 1\n")]);
    let client = &mut serve(&project);
    let [large, small_note, file] =
        ["price", "double", "one.py"].map(|name| store(client, &format!("{NOTE} {name}"), json!({"anchors": [name]})));

    project.write("a.py", "");
    project.write("b.py", PRICE.replace("price", "gross").replace(", 2)", ", 3) + fee(net)"));
    assert_eq!(anchor(client, &large), "b.py#gross changed");
    assert_eq!(note(client, &large)["anchors"][0]["was"], "a.py#price");
    assert_eq!(column(&client.json("code_trace", json!({"symbol": "gross"}))["memories"], "id"), [&*large]);

    project.write("small.py", small.replace("double", "triple").replace('2', "3"));
    assert_eq!(anchor(client, &small_note), "small.py#triple changed");
    project.write("small.py", "def first():\n    pass\ndef greet(name):\n    print(name)\n");
    assert_eq!(anchor(client, &small_note), "small.py#double gone");

    std::fs::remove_file(project.root().join("one.py")).unwrap();
    project.write("two.py", "def only():\n    return 2\n");
    assert_eq!(anchor(client, &file), "two.py# changed");
}

#[test]
fn code_outside_a_sparse_checkout_is_not_gone() {
    let project = committed_shop();
    project.write("shop/tax/rates.py", PRICE);
    project.write("web/page.py", "def page():\n    pass\n");
    commit(&project);
    let client = &mut serve(&project);
    let ids = ["price", "shop/tax/", "shop/"]
        .map(|name| store(client, &format!("{NOTE} {name}"), json!({"anchors": [name]})));
    for cone in ["web", "--sparse-index web", "shop/other"] {
        project.git(&format!("sparse-checkout set {cone}"));
        assert_eq!(
            ids.each_ref().map(|id| anchor(client, id)),
            ["shop/tax/rates.py#price unknown", "shop/tax# unknown", "shop# unknown"]
        );
    }
    store(client, &format!("{NOTE} price"), json!({}));
    project.git("sparse-checkout disable");
    assert_eq!(anchor(client, &ids[0]), "shop/tax/rates.py#price current");
}

#[test]
fn an_observed_call_follows_a_rename_and_a_move() {
    let run = "def run(job, queue):\n    queue.take(job)()\n";
    let project = Project::new(&[("run.py", run), ("a.py", PRICE)]);
    let client = &mut serve(&project);
    let observe = |client: &mut crate::support::Client, caller, callee, count| {
        let traces = json!([{"caller": caller, "callee": callee, "count": count}]);
        client.json("knowledge_update", json!({"action": "traces", "traces": traces}));
    };
    observe(client, "run", "price", 3);
    project.write("run.py", run.replace("run", "work"));
    project.write("a.py", "");
    project.write("b.py", PRICE.replace("price", "gross"));
    observe(client, "work", "gross", 2);
    let callers = client.text("code_trace", json!({"symbol": "gross"}));
    assert!(callers.contains("work") && callers.contains("observed 5 times"), "{callers}");
    observe(client, "work", "gross", 0);
    assert!(!client.text("code_trace", json!({"symbol": "gross"})).contains("observed"));
}
