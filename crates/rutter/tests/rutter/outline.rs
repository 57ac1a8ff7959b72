//! `code_outline`: trees and skeletons.

use expect_test::expect;
use serde_json::json;

use crate::shop::shop;
use crate::support::{Project, column};

#[test]
fn a_folder_gives_its_files_with_their_headers_and_symbols() {
    let project = shop();
    expect![[r#"
        root: /project
        ./ (8 files, 15 symbols)
        README.md [Shop 1-3]
        shop/
         __init__.py
         cart.py — The basket that a customer fills. [Cart 5-16, Cart.__init__ 8-9, Cart.add 11-12, Cart.total 14-16, GiftCart 19-21, GiftCart.total 20-21]
         checkout.py [checkout 4-8]
         mail.py [send_receipt 4-6]
         pricing.py [TAX_RATE 1, price_of 4-5, with_tax 9-10]
         templates/
          banner.html
        tests/
         test_cart.py [test_total_of_empty_cart 4-5]"#]].assert_eq(&project.tidy(&project.serve(&[]).text("code_outline", json!({}))));
    expect![[r#"
        root: /project
        ./ (8 files, 15 symbols; for more detail, outline a folder or file)
        README.md [Shop 1-3]
        shop/ (6)
        tests/ (1)
    "#]]
    .assert_eq(&project.run(&["tree", "--depth", "1"]));
}

#[test]
fn a_file_gives_imports_exports_and_signatures() {
    expect![[r#"
        root: /project
        shop/cart.py (python, 21 lines)
        > The basket that a customer fills.
        imports: shop.pricing (price_of)
        exports: Cart, GiftCart
        5-16 class Cart — Holds items until checkout.
         8-9 def __init__(self)
         9 self.items = []
         11-12 def add(self, item)
         14-16 def total(self) — The sum of all prices.
        19-21 class GiftCart(Cart)
         20-21 def total(self)
    "#]]
    .assert_eq(&shop().run(&["skeleton", "shop/cart.py"]));
}

#[test]
fn a_glob_gives_the_files_that_match() {
    let answer = shop().call("code_outline", json!({"path": "*cart.py"}));
    assert_eq!(column(&answer["entries"], "path"), ["shop/", "shop/cart.py", "tests/", "tests/test_cart.py"]);
}

#[test]
fn every_file_sheds_detail_alike() {
    let project = Project::new(&[]);
    let functions: String = (0..20).map(|n| format!("def step_{n}():\n    pass\n")).collect();
    (0..10).for_each(|n| project.write(&format!("app/part_{n}.py"), &functions));
    let mut server = project.serve(&["--structured"]);
    let shown = [200, 1000, 8000].map(|budget| {
        let answer = server.json("code_outline", json!({"path": "app", "token_budget": budget}));
        let counts: Vec<_> =
            answer["entries"].as_array().unwrap().iter().map(|it| it["symbols"].as_array().unwrap().len()).collect();
        assert_eq!(counts, [counts[0]; 10]);
        counts[0]
    });
    assert!(shown[0] < shown[1] && shown[1] < shown[2] && shown[2] == 20, "{shown:?}");
}

#[test]
fn a_long_skeleton_comes_in_pages() {
    let functions: String = (0..60).map(|n| format!("def step_{n}():\n    pass\n")).collect();
    let project = Project::new(&[("steps.py", &functions)]);
    let mut server = project.serve(&["--structured"]);
    let (mut arguments, mut names) = (json!({"path": "steps.py", "token_budget": 400}), Vec::new());
    let mut pages = 0;
    while pages == 0 || !arguments["cursor"].is_null() {
        let answer = server.json("code_outline", arguments.clone());
        names.extend(column(&answer["symbols"], "name"));
        (arguments["cursor"], pages) = (answer["cursor"].clone(), pages + 1);
    }
    assert!(pages > 1);
    assert_eq!(names, (0..60).map(|n| format!("step_{n}")).collect::<Vec<_>>());
}

#[test]
fn a_path_with_no_outline_says_why() {
    let project = shop();
    project.write("shop/logo.png", b"\x89PNG\0\0\0\0\0\0\xff");
    let mut server = project.serve(&[]);
    let errors =
        ["shop/logo.png", "shop/none.py", "../home"].map(|path| server.error("code_outline", json!({"path": path})));
    expect![[r#"
        shop/logo.png has no outline: it is binary
        no indexed file matches path "shop/none.py"; give a folder or glob relative to the root
        "../home" lies outside the root; give a path inside it, or name another root"#]]
    .assert_eq(&project.tidy(&errors.join("\n")));
}
