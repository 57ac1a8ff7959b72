//! `code_search`: each mode, filter and page.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::shop::shop;
use crate::support::{Client, Project, column};

fn check(arguments: Value, expected: Expect) {
    let project = shop();
    expected.assert_eq(&project.tidy(&project.serve(&[]).text("code_search", arguments)));
}

/// `file:line` of each row.
fn places(server: &mut Client, arguments: Value) -> Vec<String> {
    let rows = &server.json("code_search", arguments)["results"];
    column(rows, "file").iter().zip(column(rows, "line")).map(|(file, line)| format!("{file}:{line}")).collect()
}

#[test]
fn symbols_come_with_their_signatures() {
    check(
        json!({"query": "total", "mode": "symbol"}),
        expect![[r#"
        root: /project
        2 symbols of that name
        shop/cart.py
         14-16 Cart: def total(self) — The sum of all prices.
         20-21 GiftCart: def total(self)"#]],
    );
}

#[test]
fn a_name_may_be_qualified_partial_or_misspelt() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let cases: [(&str, &[&str]); 7] = [
        ("Cart::total", &["Cart.total"]),
        ("GiftCart.add", &["Cart.add"]),
        ("shop/cart.py#GiftCart", &["GiftCart"]),
        ("send_", &["send_receipt"]),
        ("*_tax", &["with_tax"]),
        ("sendReciept", &["send_receipt"]),
        ("zebra", &[]),
    ];
    for (query, names) in cases {
        let answer = server.json("code_search", json!({"query": query, "mode": "symbol"}));
        assert_eq!(column(&answer["results"], "qualifiedName"), names, "{query}");
    }
}

#[test]
fn lines_stand_under_their_symbols_with_source_before_tests_and_docs() {
    check(
        json!({"query": "total", "mode": "word"}),
        expect![[r#"
            root: /project
            5 lines with the word in 4 files
            shop/cart.py
             in Cart.total (14-16)
            14	    def total(self):
             in GiftCart.total (20-21)
            20	    def total(self):
            shop/checkout.py
             in checkout (4-8)
            8	    return card.charge(cart.total())
            tests/test_cart.py
             in test_total_of_empty_cart (4-5)
            5	    assert Cart().total() == 0
            README.md
             in Shop (1-3)
            3	The cart adds tax to its total."#]],
    );
}

#[test]
fn word_text_and_regex_read_a_pattern_as_grep_does() {
    let project = Project::new(&[("a.txt", "a.b\naxb\nA.B\nxa.by\nsay the_end now\r\n")]);
    let mut server = project.serve(&["--structured"]);
    let mut lines = |arguments| column(&server.json("code_search", arguments)["results"], "line").join(" ");
    assert_eq!(lines(json!({"query": "a.b", "mode": "word"})), "1");
    assert_eq!(lines(json!({"query": "a.b", "mode": "text"})), "1 4");
    assert_eq!(lines(json!({"query": "a.b", "mode": "text", "ignore_case": true})), "1 3 4");
    assert_eq!(lines(json!({"query": "^a.b$", "mode": "regex"})), "1 2");
    assert_eq!(lines(json!({"query": "now$", "mode": "regex"})), "5");
    // The index rules files out by whole words, which the ends of a text need not be.
    assert_eq!(lines(json!({"query": "ay the_end no", "mode": "text"})), "5");
    assert_eq!(lines(json!({"query": "ay the_end no", "mode": "word"})), "");
}

#[test]
fn keywords_match_stems_and_parts_of_names() {
    check(
        json!({"query": "emailing receipts", "mode": "keyword"}),
        expect![[r#"
        root: /project
        Best first, by words, from 1 file with any match
        shop/mail.py
         4-6 def send_receipt(address) — Emails proof of a purchase. 发送收据"#]],
    );
}

#[test]
fn auto_goes_by_the_form_of_the_query() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let cases = [
        ("with_tax", "symbol", "shop/pricing.py"),
        ("mail.py", "symbol", "shop/mail.py"),
        ("smtplib.SMTP", "word", "shop/mail.py"),
        ("Nothing in the cart", "word", "shop/checkout.py"),
        ("\"the law\"", "text", "shop/pricing.py"),
        ("card.charge(cart", "text", "shop/checkout.py"),
        (r"raise \w+Error", "regex", "shop/checkout.py"),
        ("charging cards", "keyword", "shop/checkout.py"),
    ];
    for (query, mode, file) in cases {
        let answer = server.json("code_search", json!({"query": query}));
        assert_eq!((&answer["mode"], &answer["results"][0]["file"]), (&json!(mode), &json!(file)), "{query}");
    }
}

#[test]
fn filters_and_targets_narrow_the_rows() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let mut found = |mode: &str, key: &str, value: Value| {
        let rows = places(&mut server, json!({"query": "total", "mode": mode, key: value}));
        format!("{mode} {key}={value}: {}", rows.join(" "))
    };
    let rows = ["word", "symbol", "keyword"].map(|mode| {
        let filters = [
            ("path", json!("test_*.py")),
            ("language", json!("markdown")),
            ("kinds", json!(["function"])),
            ("target", json!("file")),
            ("target", json!("symbol")),
        ];
        filters.map(|(key, value)| found(mode, key, value))
    });
    expect![[r#"
        word path="test_*.py": tests/test_cart.py:5
        word language="markdown": README.md:3
        word kinds=["function"]: shop/checkout.py:8 tests/test_cart.py:5
        word target="file": shop/cart.py:14 shop/checkout.py:8 tests/test_cart.py:5 README.md:3
        word target="symbol": shop/cart.py:14 shop/cart.py:20 shop/checkout.py:8 tests/test_cart.py:5 README.md:3
        symbol path="test_*.py": tests/test_cart.py:4
        symbol language="markdown": 
        symbol kinds=["function"]: tests/test_cart.py:4
        symbol target="file": 
        symbol target="symbol": shop/cart.py:14 shop/cart.py:20
        keyword path="test_*.py": tests/test_cart.py:4
        keyword language="markdown": README.md:1
        keyword kinds=["function"]: tests/test_cart.py:4 shop/checkout.py:4
        keyword target="file": shop/cart.py:14 shop/checkout.py:8 tests/test_cart.py:4 README.md:3
        keyword target="symbol": shop/cart.py:20 shop/cart.py:14 tests/test_cart.py:4 README.md:1"#]]
    .assert_eq(&rows.concat().join("\n"));
}

#[test]
fn pages_add_up_to_the_total() {
    let project = Project::new(&[("a.py", &"needle = 1\n".repeat(30)), ("b.txt", &"needle\n".repeat(15))]);
    let mut server = project.serve(&["--structured"]);
    let whole = places(&mut server, json!({"query": "needle", "mode": "text", "limit": 100}));
    assert_eq!(whole.len(), 45);
    for limits in [json!({"limit": 7}), json!({"limit": 100, "token_budget": 150})] {
        let (mut arguments, mut paged) = (limits, Vec::new());
        (arguments["query"], arguments["mode"]) = ("needle".into(), "text".into());
        while paged.is_empty() || !arguments["cursor"].is_null() {
            let page = places(&mut server, arguments.clone());
            let answer = server.json("code_search", arguments.clone());
            assert!(answer["total"] == 45 && (1..45).contains(&page.len()), "{answer}");
            paged.extend(page);
            arguments["cursor"] = answer["cursor"].clone();
        }
        assert_eq!(paged, whole);
    }
}

#[test]
fn bad_arguments_name_the_next_step() {
    let project = shop();
    let mut server = project.serve(&[]);
    let errors = [
        json!({"query": "total(", "mode": "regex"}),
        json!({"query": "a\nb", "mode": "text"}),
        json!({"query": "total", "kinds": ["func"]}),
        json!({"query": "total", "language": "cobol"}),
        json!({"query": "total", "path": "nowhere"}),
    ];
    expect![[r#"
        argument `query` is not a valid pattern; for literal text, use mode=text:
        regex parse error:
            total(
                 ^
        error: unclosed group

        argument `query` is not a valid pattern; search for one line at a time:
        the literal "\n" is not allowed in a regex

        argument `kinds` has no value "func"; use any of function, method, constructor, macro, class, struct, enum, interface, trait, type, module, variant, field, property, variable, constant, route, key, table

        no indexed file is in language "cobol"; give a file extension, or one of: python

        no indexed file matches path "nowhere"; give a folder or glob relative to the root"#]].assert_eq(&errors.map(|arguments| server.error("code_search", arguments)).join("\n\n"));
}
