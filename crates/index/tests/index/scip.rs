//! A compiler's index laid over ours.

use protobuf::Message;
use rutter_index::{IndexError, ScipReport, Wait};
use scip::types::{Document, Occurrence};

use crate::project::{Project, users, view};

const CARTS: &str = "class Cart:\n    def total(self): ...\nclass Bag:\n    def total(self): ...\n";
const PAY: &str = "import carts\ndef pay(x, y):\n    return '😀', x.total(), y.total(), carts.Bag\n";

/// Of the two calls in `pay.py`, which Rutter cannot type, the compiler says one is `Cart.total` and one a library's.
fn project_with_scip() -> Project {
    let occurrence = |symbol: &str, range: [i32; 3], symbol_roles| Occurrence {
        symbol: symbol.into(),
        range: range.into(),
        symbol_roles,
        ..Occurrence::default()
    };
    let document = |path: &str, text: &str, occurrences| Document {
        relative_path: path.into(),
        text: text.into(),
        occurrences,
        ..Document::default()
    };
    // Columns count UTF-16 units, of which the emoji has two.
    let calls = vec![occurrence("Cart#total().", [2, 19, 24], 0), occurrence("lib total().", [2, 30, 35], 0)];
    let definitions = vec![occurrence("Cart#total().", [1, 8, 13], 1)];
    let documents = vec![document("carts.py", CARTS, definitions), document("pay.py", PAY, calls)];
    let project = Project::new(&[("carts.py", CARTS), ("pay.py", PAY)]);
    project.write("index.scip", scip::types::Index { documents, ..Default::default() }.write_to_bytes().unwrap());
    project
}

#[test]
fn the_compilers_edges_last_until_what_they_rest_on_changes() {
    let project = project_with_scip();
    let index = project.index(false);
    assert_eq!(view(&index).totals().possible_calls, 2);
    let report = index.import_scip(&project.path("index.scip"), &Wait::FOREVER).unwrap();
    assert_eq!(report, ScipReport { files: 2, settled: 2, ..ScipReport::default() });

    let index = project.index(false);
    assert_eq!((users(&view(&index), "total"), view(&index).totals().possible_calls), (vec!["pay.py".into()], 0));
    project.write("carts.py", format!("x = 1\n{CARTS}"));
    assert_eq!(users(&view(&index), "total"), ["pay.py"]);
    // `pay.py` asked about `Bag`, and is resolved again.
    project.write("carts.py", CARTS.replace("Bag", "Sack"));
    assert_eq!((view(&index).unresolved("total").len(), view(&index).validate()), (2, vec![]));
}

#[test]
fn nothing_is_concluded_from_a_file_that_has_changed() {
    let project = project_with_scip();
    project.write("carts.py", format!("\n\n{CARTS}"));
    let report = project.index(false).import_scip(&project.path("index.scip"), &Wait::FOREVER).unwrap();
    assert_eq!(report, ScipReport { files: 1, files_passed_over: 1, ..ScipReport::default() });
}

#[test]
fn another_kind_of_file_is_refused() {
    let project = project_with_scip();
    for name in ["pay.py", "missing.scip"] {
        let result = project.index(false).import_scip(&project.path(name), &Wait::FOREVER);
        assert!(matches!(result, Err(IndexError::Scip { .. })), "{name}");
    }
}
