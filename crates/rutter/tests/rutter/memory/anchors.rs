use serde_json::{Value, json};

use super::{CART, commit, committed_shop, note, serve, shop, store};
use crate::support::{Client, Project};

pub(super) const NOTE: &str = "Rounding happens once at the end, because rounding each line drifted by a cent";
pub(super) const PRICE: &str =
    "def price(items, rate):\n    net = sum(item.cost for item in items)\n    return round(net * rate, 2)\n";

/// The first anchor, as `file#name state`.
pub(super) fn anchor(client: &mut Client, id: &str) -> String {
    let anchor = note(client, id)["anchors"][0].take();
    let field = |name| anchor[name].as_str().unwrap_or_default();
    format!("{}#{} {}", field("file"), field("name"), field("state"))
}

#[test]
fn a_note_follows_its_function_until_it_is_deleted() {
    let project = Project::new(&[("a.py", PRICE), ("b.py", "LIMIT = 1\n")]);
    let client = &mut serve(&project);
    let id = &store(client, NOTE, json!({"anchors": ["price"]}));
    assert_eq!(anchor(client, id), "a.py#price current");

    let reformatted = "def price(\n  items,\n  rate,\n):\n  # Net first.\n  net = sum(item.cost for item in items)\n\n  return round(net*rate, 2)\n";
    project.write("a.py", reformatted);
    assert_eq!(anchor(client, id), "a.py#price current");

    project.write("a.py", "");
    project.write("b.py", PRICE);
    assert_eq!(anchor(client, id), "b.py#price current");
    project.write("b.py", PRICE.replace("price", "gross"));
    assert_eq!(anchor(client, id), "b.py#gross current");

    project.write("b.py", PRICE.replace(", 2)", ", 3)"));
    assert_eq!(anchor(client, id), "b.py#price changed");
    assert!(client.text("session_start", json!({})).contains("on price (b.py:1): changed, was a.py#price"));

    assert_eq!(&store(client, NOTE, json!({})), id);
    assert_eq!(anchor(client, id), "b.py#price current");

    project.write("b.py", "LIMIT = 1\n");
    assert_eq!(anchor(client, id), "b.py#price gone");
}

#[test]
fn a_dedent_or_another_string_is_a_change() {
    let source = "def show(parts):\n    if parts:\n        print(', '.join(parts))\n        flush()\n";
    let project = Project::new(&[("a.py", source)]);
    let client = &mut serve(&project);
    let id = &store(client, NOTE, json!({"anchors": ["show"]}));
    for edited in [source.replace("        flush", "    flush"), source.replace("', '", "'; '")] {
        project.write("a.py", edited);
        assert_eq!(anchor(client, id), "a.py#show changed");
    }
}

#[test]
fn an_old_twin_is_not_taken_for_a_deleted_function() {
    let project = Project::new(&[("a.py", PRICE), ("legacy.py", PRICE)]);
    let client = &mut serve(&project);
    let refusal = client.error("memory_store", json!({"content": NOTE, "anchors": ["price"]}));
    assert!(refusal.contains("2 symbols are named") && refusal.contains("legacy.py:1"), "{refusal}");
    assert!(client.error("memory_store", json!({"content": NOTE, "anchors": ["prise"]})).contains("nearest: price"));

    let id = &store(client, NOTE, json!({"anchors": ["a.py#price"]}));
    project.write("a.py", "");
    assert_eq!(anchor(client, id), "a.py#price gone");
}

#[test]
fn files_and_folders_are_anchors_too() {
    let project = shop();
    let client = &mut serve(&project);
    let file = &store(client, NOTE, json!({"anchors": ["shop/cart.py"]}));
    let folder =
        &store(client, "Everything in this folder is deployed apart from the rest", json!({"anchors": ["shop"]}));
    assert_eq!([anchor(client, file), anchor(client, folder)], ["shop/cart.py# current", "shop# current"]);
    std::fs::rename(project.root().join("shop"), project.root().join("store")).unwrap();
    assert_eq!([anchor(client, file), anchor(client, folder)], ["store/cart.py# current", "store# current"]);
}

#[test]
fn a_note_binds_to_what_its_text_names_and_is_shown_beside_it() {
    let project = shop();
    let client = &mut serve(&project);
    let id = &store(client, "In shop/cart.py, Cart.total rounds once because rounding each line drifts", json!({}));
    let prose = &store(client, "The total at checkout is what the customer complains about most", json!({}));
    assert_eq!(anchor(client, id), "shop/cart.py#total current");
    assert_eq!(note(client, prose)["anchors"], json!([]));

    let shown = |client: &mut Client, arguments: Value| client.json("code_trace", arguments)["memories"].take();
    assert_eq!(shown(client, json!({"symbol": "checkout", "view": "callees"}))[0]["id"], **id);
    assert_eq!(shown(client, json!({"symbol": "checkout"})), json!([]));
    project.write("shop/cart.py", CART.replace(", 2)", ", 4)"));
    let text = client.text("code_trace", json!({"symbol": "Cart.total"}));
    assert!(text.contains("the code has changed since]:\n> In shop/cart.py, Cart.total rounds once"), "{text}");

    for query in ["Cart.total", "Cart", "how is the subtotal rounded"] {
        assert_eq!(client.json("code_explore", json!({"query": query}))["memories"][0]["id"], **id, "{query}");
    }

    client.json("memory_forget", json!({"memory_id": id, "action": "delete"}));
    assert_eq!(shown(client, json!({"symbol": "Cart.total"})), json!([]));
}

#[test]
fn each_worktree_has_its_own_state_and_unmerged_code_is_not_gone() {
    let project = committed_shop();
    project.git("worktree add -q -b discounts ../second");
    project.write("../second/shop/price.py", PRICE);
    let second = &mut project.serve(&["--structured", "../second"]);
    let id = &store(second, NOTE, json!({"anchors": ["price"]}));
    let first = &mut serve(&project);
    assert_eq!(
        [anchor(second, id), anchor(first, id)],
        ["shop/price.py#price current", "shop/price.py#price unmerged"]
    );
    assert_eq!(note(first, id)["anchors"][0]["branch"], "discounts");

    project.git("-C ../second add -A");
    project.git("-C ../second commit -q -m price");
    project.git("merge -q discounts");
    assert_eq!(anchor(first, id), "shop/price.py#price current");
    project.git("rm -q shop/price.py");
    commit(&project);
    assert_eq!([anchor(second, id), anchor(first, id)], ["shop/price.py#price current", "shop/price.py#price gone"]);
}

#[test]
fn with_the_index_off_no_state_is_claimed() {
    let project = shop();
    let id = &store(&mut serve(&project), NOTE, json!({"anchors": ["checkout"]}));
    let client = &mut Client::connect(project.command(&["mcp", "--structured"]).env("RUTTER_CODE_INDEX", "off"));
    assert_eq!(anchor(client, id), "shop/cart.py#checkout unknown");
}
