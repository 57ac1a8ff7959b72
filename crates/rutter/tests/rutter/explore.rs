//! `code_explore`, as an agent reads it.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::shop::shop;
use crate::support::{Project, column};

fn check(project: &Project, query: &str, expected: Expect) {
    expected.assert_eq(&project.tidy(&project.serve(&[]).text("code_explore", json!({"query": query}))));
}

fn long_class(methods: usize) -> String {
    let method = |n| format!("    def step_{n}(self, value):\n        value += {n}\n        return value\n\n");
    format!("class Machine:\n    \"\"\"Runs steps.\"\"\"\n\n{}", (0..methods).map(method).collect::<String>())
}

#[test]
fn one_name_gives_its_source_alone_with_callers_callees_and_impact() {
    check(
        &shop(),
        "price_of",
        expect![[r#"
            root: /project

            ## shop/pricing.py: price_of 4-5
            4	def price_of(item):
            5	    return with_tax(item.cost)

            price_of is called in 1 place
             shop/cart.py:16 in Cart.total: return sum(price_of(item) for item in self.items)
             it calls: with_tax (:9)
             impact within 3 hops: 3 symbols in 3 files (1 of tests), most in shop/cart.py, shop/checkout.py"#]],
    );
    check(
        &shop(),
        "Cart.total",
        expect![[r#"
        root: /project

        ## shop/cart.py: Cart.total 14-16
        14	    def total(self):
        15	        """The sum of all prices."""
        16	        return sum(price_of(item) for item in self.items)

        Cart.total is called in 2 places (1 in tests)
         shop/checkout.py:8 in checkout: return card.charge(cart.total())
         tests/test_cart.py:5 in test_total_of_empty_cart: assert Cart().total() == 0
         it calls: price_of (shop/pricing.py:4)
         overridden by: GiftCart.total (:20)"#]],
    );
}

#[test]
fn two_names_give_the_path_between_them_and_the_functions_on_it() {
    check(
        &shop(),
        "checkout with_tax",
        expect![[r#"
            root: /project
            call path: checkout (shop/checkout.py:8) → Cart.total (shop/cart.py:16) → price_of (shop/pricing.py:5) → with_tax (:9)

            ## shop/checkout.py: checkout 4-8
            4	def checkout(cart: Cart, card):
            5	    """Charges the customer's card."""
            6	    if not cart.items:
            7	        raise ValueError("Nothing in the cart to pay for")
            8	    return card.charge(cart.total())

            ## shop/pricing.py: price_of 4-5, with_tax 9-10
            4	def price_of(item):
            5	    return with_tax(item.cost)
            6	
            7	
            8	# Rounds half up, as the law requires.
            9	def with_tax(amount):
            10	    return round(amount * (1 + TAX_RATE), 2)

            ## shop/cart.py: Cart.total 14-16
            14	    def total(self):
            15	        """The sum of all prices."""
            16	        return sum(price_of(item) for item in self.items)

            checkout is not called in the project

            with_tax is called in 1 place: price_of (shop/pricing.py:5)"#]],
    );
}

#[test]
fn two_names_with_no_path_say_so() {
    let text = shop().run(&["explore", "send_receipt", "with_tax"]);
    assert!(text.contains("No short chain of proven calls joins these"), "{text}");
}

#[test]
fn another_name_says_which_namesake_is_meant() {
    let project = shop();
    for (query, total) in [("GiftCart total", "GiftCart.total"), ("total with_tax", "Cart.total")] {
        let mut names = column(&project.call("code_explore", json!({"query": query}))["symbols"], "qualifiedName");
        names.retain(|name| name.ends_with(".total"));
        assert_eq!(names, [total], "{query}");
    }
}

#[test]
fn a_prototype_is_not_a_namesake() {
    let definition = "#include \"area.h\"\nint area(int side) { return side * side; }\n";
    let project = Project::new(&[("area.h", "int area(int side);\n"), ("area.c", definition)]);
    let answer = project.call("code_explore", json!({"query": "area"}));
    assert_eq!((column(&answer["symbols"], "file"), &answer["notes"]), (vec!["area.c".into()], &json!([])));
}

#[test]
fn a_question_leads_with_source_and_points_to_the_rest() {
    check(
        &shop(),
        "how is tax rounded?",
        expect![[r#"
            root: /project
            call path: price_of (shop/pricing.py:5) → with_tax (:9)

            ## shop/pricing.py: price_of 4-5, with_tax 9-10
            4	def price_of(item):
            5	    return with_tax(item.cost)
            6	
            7	
            8	# Rounds half up, as the law requires.
            9	def with_tax(amount):
            10	    return round(amount * (1 + TAX_RATE), 2)

            with_tax is called in 1 place: price_of (shop/pricing.py:5)"#]],
    );
}

#[test]
fn a_question_finds_templates_and_any_script() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    for (query, file) in [("where do we promise free delivery", "shop/templates/banner.html"), ("收据", "shop/mail.py")]
    {
        assert_eq!(server.json("code_explore", json!({"query": query}))["files"][0], file, "{query}");
    }
}

#[test]
fn a_broad_question_names_the_subsystems() {
    let retry = "def retry(attempts):\n    return attempts - 1\n";
    let project = Project::new(&[
        ("app/db/a.py", retry),
        ("app/db/pool/b.py", retry),
        ("app/http/c.py", retry),
        ("app/jobs/d.py", retry),
    ]);
    let answer = project.call("code_explore", json!({"query": "how do we retry"}));
    assert_eq!(answer["subsystems"], json!(["app/db/", "app/http/", "app/jobs/"]));
}

#[test]
fn a_typo_gets_the_nearest_names_and_no_source() {
    let project = shop();
    let mut server = project.serve(&[]);
    let errors = ["chekout", "Cart.totl", "shop/crat.py", " "]
        .map(|query| server.error("code_explore", json!({"query": query})));
    expect![[r#"
        no symbol or file "chekout"; nearest: checkout (shop/checkout.py:4)
        no symbol or file "Cart.totl"; nearest: Cart.total (shop/cart.py:14)
        no symbol or file "shop/crat.py"; nearest: shop/cart.py
        missing argument `query`: Symbol names, `Owner.member`, files, ranges or a question, in any mix. Or a whole bug report or stack trace."#]]
    .assert_eq(&errors.join("\n"));
}

#[test]
fn a_library_name_shows_where_it_occurs() {
    check(
        &shop(),
        "smtplib.SMTP",
        expect![[r#"
            root: /project
            smtplib.SMTP is not defined in the project; this is where it occurs.

            ## shop/mail.py: lines 1-6
            1	import smtplib
            2	
            3	
            4	def send_receipt(address):
            5	    """Emails proof of a purchase. 发送收据"""
            6	    smtplib.SMTP().sendmail("shop", address, "thanks")"#]],
    );
}

#[test]
fn a_file_or_a_line_may_be_named_in_any_way() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let absolute = project.root().join("shop/pricing.py").display().to_string();
    for query in ["pricing.py", "shop/pricing.py", "shop\\pricing.py", &absolute] {
        let answer = server.json("code_explore", json!({"query": query}));
        assert_eq!(answer["files"], json!(["shop/pricing.py"]), "{query}");
        assert_eq!(answer["sections"][0]["about"], json!(["lines 1-10"]), "{query}");
    }
    let answer = server.json("code_explore", json!({"query": format!("{absolute}:10")}));
    assert_eq!(column(&answer["symbols"], "name"), ["with_tax"]);
}

#[test]
fn a_large_class_is_an_outline() {
    let text = Project::new(&[("machine.py", &long_class(40))]).run(&["explore", "Machine"]);
    assert!(text.contains("Machine 1-162 (outline)") && text.contains(" 160-162 def step_39(self, value)"), "{text}");
    assert!(!text.contains("return value"), "{text}");
}

#[test]
fn a_small_budget_sheds_detail_and_keeps_the_files() {
    let project = shop();
    project.write("shop/machine.py", long_class(40));
    let mut server = project.serve(&["--structured"]);
    let whole = server.json("code_explore", json!({"query": "cart total price step"}))["files"].clone();
    for budget in [150, 300, 600] {
        let arguments = json!({"query": "cart total price step", "token_budget": budget});
        let text = server.text("code_explore", arguments.clone());
        assert!(text.len() < 4 * budget && !text.contains("[cut here"), "{budget}: {text}");
        assert_eq!(server.json("code_explore", arguments)["files"], whole);
    }
}

#[test]
fn path_and_max_files_narrow_the_answer() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let mut files = |arguments| server.json("code_explore", arguments)["files"].clone();
    assert_eq!(files(json!({"query": "the total of a cart", "path": "tests"})), json!(["tests/test_cart.py"]));
    assert_eq!(files(json!({"query": "the total of a cart", "max_files": 1})), json!(["shop/cart.py"]));
}

#[test]
fn the_next_call_sees_an_edit() {
    let project = shop();
    let mut server = project.serve(&[]);
    server.error("code_explore", json!({"query": "refund_order"}));
    project.write("shop/mail.py", "\n\ndef refund_order():\n    return 'voucher'\n");
    for query in ["refund_order", "what gives a voucher"] {
        assert!(server.text("code_explore", json!({"query": query})).contains("\n4\t    return 'voucher'"), "{query}");
    }
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_answer() {
    let text = "def größe():\n    return 'é'\n";
    let answer = |bytes: Vec<u8>| {
        let project = Project::new(&[]);
        project.write("my shop/maß.py", bytes);
        project.run(&["explore", "größe"])
    };
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    assert!(answer(text.into()).contains("2\t    return 'é'"));
    assert_eq!(answer(windows.clone().into()), answer(text.into()));
    assert_eq!(answer(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), answer(text.into()));
}

#[test]
fn odd_queries_never_meet_a_bug() {
    let project = shop();
    let mut server = project.serve(&[]);
    let long = "cart ".repeat(3000);
    let queries = [
        "?",
        ".",
        "::",
        "#",
        "*",
        "\"",
        "\"\"",
        "()",
        "a",
        "é.ß",
        "cart.py:0",
        "cart.py:99",
        "Cart.",
        "\\",
        "\0",
        "👍",
        &long,
    ];
    for (tool, query) in ["code_explore", "code_search"].into_iter().flat_map(|tool| queries.map(|query| (tool, query)))
    {
        let result = server.request("tools/call", json!({"name": tool, "arguments": {"query": query}}));
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(!text.contains("met a bug"), "{tool} {query:?}: {text}");
    }
}
