//! Reading and finding in few bytes: ranges, hits to edit from, and answers with nothing idle in them.

use expect_test::expect;
use serde_json::{Value, json};

use crate::shop::shop;
use crate::support::{Project, column};

fn ask(project: &Project, tool: &str, arguments: Value) -> String {
    project.run(&["call", tool, &arguments.to_string()])
}

fn explore(project: &Project, query: &str) -> String {
    ask(project, "code_explore", json!({"query": query}))
}

/// The numbers of the lines that an answer quotes.
fn quoted(answer: &str) -> Vec<u32> {
    answer.lines().filter_map(|line| line.split_once('\t')?.0.parse().ok()).collect()
}

fn numbered(count: u32, line: impl Fn(u32) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

fn long_files() -> Project {
    let options = format!("package config\n\nfunc Options() {{\n{}}}\n", numbered(600, |n| format!("\tregister({n})")));
    let texts = format!("{{\n{}\"end\": \"\"\n}}\n", numbered(700, |n| format!("  \"key{n}\": \"Text {n}\",")));
    Project::new(&[("config/options.go", &options), ("locales/en.json", &texts), ("my notes/plan.txt", "a\nb\nc\n")])
}

#[test]
fn a_range_costs_its_own_bytes_and_little_more() {
    let project = long_files();
    for (path, first, last) in
        [("config/options.go", 190, 207), ("locales/en.json", 598, 610), ("my notes/plan.txt", 2, 3)]
    {
        let text = std::fs::read_to_string(project.root().join(path)).unwrap();
        let lines = (1..).zip(text.lines()).filter(|(number, _)| (first..=last).contains(number));
        let expected: String = lines.map(|(number, line)| format!("{number}\t{line}\n")).collect();
        for written in [format!("{path}:{first}-{last}"), format!("{path}#L{first}-L{last}")] {
            let answer = explore(&project, &written);
            assert!(answer.ends_with(&expected) && answer.len() <= expected.len() + 100, "{answer}");
        }
    }
}

#[test]
fn one_call_reads_ranges_files_and_symbols() {
    expect![[r#"
        root: /project

        ## shop/cart.py: line 1, 14-15
        1	"""The basket that a customer fills."""
        …
        14	    def total(self):
        15	        """The sum of all prices."""

        ## README.md: line 3
        3	The cart adds tax to its total.

        ## shop/checkout.py: checkout 4-8
        4	def checkout(cart: Cart, card):
        5	    """Charges the customer's card."""
        6	    if not cart.items:
        7	        raise ValueError("Nothing in the cart to pay for")
        8	    return card.charge(cart.total())

        ## shop/pricing.py: with_tax 9-10
        8	# Rounds half up, as the law requires.
        9	def with_tax(amount):
        10	    return round(amount * (1 + TAX_RATE), 2)
    "#]]
    .assert_eq(&explore(&shop(), "cart.py:1-1,14-15, README.md:3-9 shop/checkout.py:7 with_tax"));
    let project = long_files();
    assert_eq!(
        quoted(&ask(&project, "code_explore", json!({"query": ["en.json:5-6", "options.go:-2"]}))),
        [5, 6, 603, 604]
    );
}

#[test]
fn a_line_in_a_long_definition_gives_a_window_that_keeps_it() {
    let project = long_files();
    assert_eq!(
        quoted(&explore(&project, "config/options.go:400")),
        [3].into_iter().chain(380..=420).collect::<Vec<_>>()
    );
    let tight = ask(&project, "code_explore", json!({"query": "config/options.go:400", "token_budget": 100}));
    assert!(quoted(&tight).contains(&400) && !tight.contains("[cut here"), "{tight}");
}

#[test]
fn a_cut_range_says_how_to_go_on() {
    let (project, mut seen) = (long_files(), Vec::new());
    let mut server = project.serve(&["--structured"]);
    let mut query = json!("locales/en.json:100-300");
    while !query.is_null() {
        let arguments = json!({"query": query, "token_budget": 700});
        seen.extend(quoted(&server.text("code_explore", arguments.clone())));
        query = server.json("code_explore", arguments)["sections"][0]["rest"].clone();
    }
    assert_eq!(seen, Vec::from_iter(100..=300));
}

#[test]
fn a_range_keeps_a_long_line_whole_and_reads_nothing_hidden() {
    let long = format!("title = {}\n", "word ".repeat(200));
    let project =
        Project::new(&[("a.txt", &long), (".env", "A=1\n"), ("b.py", "x = 1\n"), ("x/c.py", "\n"), ("y/c.py", "\n")]);
    assert!(explore(&project, "a.txt:1-1").ends_with(&long));
    let mut server = project.serve(&[]);
    let errors =
        [".env:1-1", "b.py:5-9", "b.py:9-5", "c.py:1-1"].map(|it| server.error("code_explore", json!({"query": it})));
    expect![[r#"
        .env is not indexed: .env is a store of credentials, which Rutter never reads
        b.py has no line 5: it ends at 1
        b.py:9-5 ends before it starts; give the first and the last line
        c.py may be any of x/c.py, y/c.py; give more of its path"#]]
    .assert_eq(&errors.join("\n"));
}

#[cfg(unix)]
#[test]
fn a_link_gives_nothing_of_the_file_that_it_leads_to() {
    let project = Project::new(&[(".env", "PLAIN=words\n"), ("a.py", "x = 1\n")]);
    std::os::unix::fs::symlink(".env", project.root().join("notes.txt")).unwrap();
    assert!(project.try_run(&["explore", "notes.txt:1-1"]).stderr.contains("it is a symbolic link"));
    assert!(!project.try_run(&["explore", "notes.txt"]).stdout.contains("PLAIN"));
}

#[test]
fn hits_come_with_context_or_their_block() {
    let project = shop();
    project.write("deploy.yaml", "web:\n  image: shop\nworker:\n  env:\n    RATE: 2\n    QUEUE: mail\n");
    expect![[r#"
        root: /project
        1 line with the text in 1 file
        shop/checkout.py
         in checkout (4-8)
        6	    if not cart.items:
        7	        raise ValueError("Nothing in the cart to pay for")
    "#]]
    .assert_eq(&project.run(&["search", "cart.items", "-F", "-A1"]));
    expect![[r#"
        root: /project
        3 lines with the text in 2 files
        shop/pricing.py
        1	TAX_RATE = 0.2
         in with_tax (9-10)
        8	# Rounds half up, as the law requires.
        9	def with_tax(amount):
        10	    return round(amount * (1 + TAX_RATE), 2)
        deploy.yaml
         in worker.env (4-6)
        4	  env:
        5	    RATE: 2
        6	    QUEUE: mail
    "#]]
    .assert_eq(&project.run(&["search", "RATE", "-F", "-W"]));
    let lines = |arguments| quoted(&ask(&project, "code_search", arguments));
    assert_eq!(
        lines(json!({"pattern": "cart\\.", "path": "shop/checkout.py", "-C": 1, "-i": true, "mode": "regex"})),
        [5, 6, 7, 8]
    );
}

#[test]
fn paths_globs_and_tests_narrow_a_search() {
    let line = "package a\n// needle\n";
    let rust = "// needle\n#[test]\nfn checks() {\n    // needle\n}\n";
    let project = Project::new(&[("a/x.go", line), ("a/x_test.go", line), ("b/y.go", line), ("c/z.rs", rust)]);
    let mut server = project.serve(&["--structured"]);
    for (mut arguments, files) in [
        (json!({"path": ["a", "b"]}), "a/x.go b/y.go a/x_test.go"),
        (json!({"path": "a, b !*_test.go"}), "a/x.go b/y.go"),
        (json!({"path": "!a"}), "b/y.go c/z.rs c/z.rs"),
        (json!({"path": "a", "glob": "!*_test.go"}), "a/x.go"),
        (json!({"glob": ["*.{go,txt}", "!b"]}), "a/x.go a/x_test.go"),
        (json!({"include_tests": false}), "a/x.go b/y.go c/z.rs"),
    ] {
        (arguments["query"], arguments["mode"]) = ("needle".into(), "word".into());
        assert_eq!(
            column(&server.json("code_search", arguments.clone())["results"], "file").join(" "),
            files,
            "{arguments}"
        );
    }
    assert_eq!(
        quoted(&project.run(&["search", "-w", "needle", "--path", "a", "--path", "b", "-g", "!*_test.go"])),
        [2, 2]
    );
    assert!(
        server.error("code_trace", json!({"symbol": "checks", "context": 2})).contains("`context`; use one of symbol")
    );
}

#[test]
fn a_list_of_files_quotes_no_line() {
    expect![[r#"
        root: /project
        5 lines with the word in 4 files
        shop/cart.py:14 (2 lines)
        shop/checkout.py:8
        tests/test_cart.py:5
        README.md:3
    "#]]
    .assert_eq(&shop().run(&["search", "-lw", "total"]));
}

#[test]
fn the_best_hit_is_shown_whole_and_generated_code_comes_after() {
    let filler = numbered(105, |n| format!("  const value{n} = props.size + {n};"));
    let component = format!(
        "export const ColorInput = (props) => {{\n{filler}  return <input onBlur={{() => props.commitHexColor(value1)}} />;\n}};\n"
    );
    let getter = |name| format!("func (x *Invoice) GetInvoice{name}() int {{\n\treturn x.{name}\n}}\n");
    let getters = ["Total", "TotalTax", "TotalDue", "TotalNet"].map(getter).concat();
    let project = Project::new(&[
        ("ui/ColorInput.tsx", &component),
        ("ui/palette.ts", "export function color(hex) {\n  return hex;\n}\n"),
        ("api/invoice.go", &format!("// Code generated by a tool. DO NOT EDIT.\npackage api\n{getters}")),
        (
            "billing/sum.go",
            "package billing\n\n// Sum gives the total of an invoice.\nfunc Sum(lines []int) int {\n\treturn 0\n}\n",
        ),
    ]);
    let answer = explore(&project, "where does the color input commit the hex color on blur");
    assert_eq!(quoted(&answer)[..108], Vec::from_iter(1..=108), "{answer}");
    assert_eq!(
        project.call("code_explore", json!({"query": "how is the invoice total computed"}))["files"][0],
        "billing/sum.go"
    );
}

#[test]
fn translations_fold_into_a_line() {
    let project = Project::new(&[("menu.js", "const label = t(\"labels.paste\");\n")]);
    for (locale, text) in [("ar-SA", "لصق"), ("de-DE", "Einfügen"), ("en", "Paste"), ("fr-FR", "Coller")] {
        project.write(
            &format!("locales/{locale}.json"),
            format!("{{\n  \"labels\": {{\n    \"paste\": \"{text}\"\n  }}\n}}\n"),
        );
    }
    expect![[r#"
        root: /project
        5 lines with the word in 5 files
        menu.js
        1	const label = t("labels.paste");
        locales/en.json
         in labels (2-4)
        3	    "paste": "Paste"
        [also in 3 translations, locales/*.json; for those, cursor="2"]
    "#]]
    .assert_eq(&project.run(&["search", "paste", "-w"]));
    assert_eq!(quoted(&project.run(&["search", "paste", "-w", "--cursor=2"])).len(), 3);
    expect![[r#"
        root: /project

        ## locales/en.json: labels.paste 3
        3	    "paste": "Paste"
    "#]]
    .assert_eq(&explore(&project, "labels.paste"));
    assert_eq!(
        project.call("code_explore", json!({"query": "wo wird einfugen angeboten"}))["files"][0],
        "locales/de-DE.json"
    );
}

#[test]
fn an_answer_says_nothing_that_cannot_be_acted_on() {
    let project = shop();
    project.write("CHANGELOG.md", "# Unreleased\n\nFaster receipts.\n");
    project.write("broken.py", "def torn(:\n    needle = 1\n");
    project.write("base.py", "class Base:\n    def ping(self): pass\n\nclass Holder:\n    def pong(self): pass\n    def run(self): self.pong()\n");
    for query in ["test_total_of_empty_cart", "CHANGELOG.md#Unreleased", "faster unreleased receipts"] {
        let answer = explore(&project, query);
        assert!(!answer.contains("Unreleased is not") && !answer.contains("empty_cart is not"), "{answer}");
    }
    let answer = explore(&project, "Holder");
    assert!(!(answer.contains("is not used") && answer.contains("impact within")), "{answer}");
    assert!(!project.run(&["search", "needle", "-w"]).contains("Possibly incomplete"));
}

#[test]
fn a_note_that_answers_the_question_is_shown() {
    let project = shop();
    let note = "To add a config option, declare it, give it a getter and describe it in the man page.";
    for content in [note, "The staging database is reset every night, so keep nothing of value in it."] {
        project.call("memory_store", json!({"content": content}));
    }
    let answer = explore(&project, "how do I add a config option");
    assert!(answer.contains(note) && !answer.contains("staging"), "{answer}");
    assert!(!explore(&project, "how do I add an item to the cart").contains(note));
}

#[test]
fn words_match_as_people_type_them() {
    let project = Project::new(&[
        ("schema.ts", "export function buildGraphQLSchema() {}\n"),
        ("net.go", "package net\nfunc parseIPv6Address() {}\n"),
        ("login.js", "function refreshOAuthToken() {}\n"),
        ("bucket.js", "function uploadToS3() {}\n"),
        ("cobro.py", "def cobrar():\n    \"\"\"Inicia la facturacio\u{301}n.\"\"\"\n"),
    ]);
    let mut server = project.serve(&["--structured"]);
    for (word, file) in [
        ("graphql", "schema.ts"),
        ("ipv6", "net.go"),
        ("oauth", "login.js"),
        ("s3", "bucket.js"),
        ("FACTURACION", "cobro.py"),
    ] {
        assert_eq!(server.json("code_explore", json!({"query": format!("where is {word} handled")}))["files"][0], file);
    }
    let notes = [
        ("очереди платежа", "Очередь платежей разбирается раз в минуту, и каждая ошибка попадает в журнал сервера"),
        ("Zahlung", "Zahlungen werden immer nachts verbucht, weil die Bank tagsüber keine Dateien annimmt"),
        ("ödeme", "Ödemeler her gece işlenir çünkü banka gün içinde hiçbir dosya kabul etmez"),
        ("결제 큐", "결제를 큐에서 처리한다 은행이 낮에는 파일을 받지 않기 때문에 매일 밤에 한 번씩 실행된다"),
        ("支付队列", "每分钟处理一次支付队列，因为银行在白天不接受任何文件，所以错误都会写入日志"),
        ("ชำระเงิน", "ระบบชำระเงินทำงานทุกคืนเพราะธนาคารไม่รับไฟล์ในเวลากลางวันและบันทึกข้อผิดพลาดทุกครั้ง"),
    ];
    for (_, content) in notes {
        server.json("memory_store", json!({"content": content}));
    }
    for (query, content) in notes {
        assert_eq!(column(&server.json("memory_retrieve", json!({"query": query}))["memories"], "content"), [content]);
    }
}

#[cfg(unix)]
#[test]
fn a_day_is_the_users_own() {
    let project = Project::new(&[("a.py", "")]);
    let note = json!({"content": "Deployed in the evening", "created_at": "2031-05-08T19:30:00-08:00"});
    project.write("../notes.jsonl", note.to_string());
    project.run(&["memory", "import", "../notes.jsonl"]);
    let found = |zone: &str, day: &str, next: &str| {
        let filters = json!({"filters": {"after": day, "before": next}}).to_string();
        let output = project.command(&["call", "memory_retrieve", &filters]).env("TZ", zone).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        text.contains("Deployed") && text.contains(day)
    };
    assert!(found("PST8", "2031-05-08", "2031-05-09") && !found("PST8", "2031-05-09", "2031-05-10"));
    assert!(found("UTC0", "2031-05-09", "2031-05-10"));
}
