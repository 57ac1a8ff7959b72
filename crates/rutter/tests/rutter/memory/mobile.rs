//! Anchors that the first release made in Swift and Dart, which it read by a query.
//!
//! Its binary wrote `first-release/mobile.jsonl`, with one note on many symbols of each of these files.

use serde_json::{Value, json};

use crate::support::Project;

const SWIFT: &str = "@MainActor final class Cart {
    @Published var items: [Int] = [2]
    var total: Int { items.count * 2 }
    init(size: Int) { items = [size, 2] }
    enum Row { case first, second }
}
extension Cart.Row { func show() -> Int { 2 } }
";

const DART: &str = "const int limit = 2;
@immutable
class Cart {
  final List<int> items = [2];
  const Cart(int size) : assert(size > 2);
  Cart.empty() { clear(2); }
  @override
  int get total => items.length * 2;
  @protected
  void clear(int keep) { items.length = keep + 2; }
}
extension Twice on Cart { void twice() { clear(2); } }
";

/// Each anchor's symbol with its state, sorted.
fn states(project: &Project) -> Vec<String> {
    let found = project.call("memory_retrieve", json!({}));
    let anchors = found["memories"].as_array().unwrap().iter().flat_map(|note| note["anchors"].as_array().unwrap());
    let state = |anchor: &Value| ["file", "name", "state"].map(|field| anchor[field].as_str().unwrap()).join(" ");
    let mut all: Vec<_> = anchors.map(state).collect();
    all.sort();
    all
}

fn stale(project: &Project) -> Vec<String> {
    let mut all = states(project);
    assert_eq!(all.len(), 12, "{all:?}");
    all.retain(|state| !state.ends_with(" current"));
    all
}

#[test]
fn old_notes_on_swift_and_dart_stay_current_until_their_code_changes() {
    let project = Project::new(&[("Cart.swift", SWIFT), ("cart.dart", DART)]);
    project.write("../notes.jsonl", include_str!("first-release/mobile.jsonl"));
    project.run(&["memory", "import", "../notes.jsonl"]);
    assert_eq!(stale(&project), [""; 0]);

    project.write("Cart.swift", SWIFT.replace("count * 2", "count * 3").replace("[2]", "[ /* why */ 2]"));
    project.write("cart.dart", DART.replace("keep + 2", "keep + 3").replace("[2]", "[ /* why */ 2]"));
    assert_eq!(stale(&project), ["Cart.swift total changed", "cart.dart clear changed"]);
}
