//! Roots of which one depends on another. The library is the project, and the application lies beside it.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const PRICE: &str = "def price(amount):\n    return amount\n\n\ndef spare():\n    pass\n\n\n\
                     class Tax:\n    def rate(self):\n        return 0\n";
const CART: &str = "from money import Tax, price\n\n\nclass Vat(Tax):\n    def rate(self):\n        return 20\n\n\n\
                    def total():\n    return price(3)\n\n\ndef checkout():\n    return total()\n";
const BOTH: [&str; 4] = ["--root", ".", "--root", "../app"];

fn python() -> Project {
    let project = Project::new(&[
        ("pyproject.toml", "[project]\nname = \"Acme.Money\"\n"),
        ("src/money/__init__.py", PRICE),
        ("tests/test_money.py", "import money\n\n\ndef test_nothing(thing):\n    thing.total()\n"),
        ("../app/pyproject.toml", "[project]\nname = \"shop\"\ndependencies = [\"acme-money>=1\"]\n[tool.pytest]\n"),
        ("../app/cart.py", CART),
        ("../app/tests/test_cart.py", "from cart import total\n\n\ndef test_total():\n    assert total()\n"),
    ]);
    project.commit_all();
    for words in ["init -q", "add .", "commit -qm first"] {
        project.git(&format!("-C ../app {words}"));
    }
    project
}

fn run(project: &Project, words: &[&str]) -> String {
    project.run(&[words, &BOTH].concat())
}

fn serve(project: &Project) -> Client {
    project.serve(&[".", "../app", "--structured"])
}

/// `root/file:line` of each row.
fn places(project: &Project, result: &Value, list: &str) -> Vec<String> {
    let place = |row: &Value| {
        let root = row.get("root").unwrap_or(&result["root"]).as_str().unwrap();
        project.tidy(&format!("{root}/{}:{}", row["file"].as_str().unwrap(), row["line"]))
    };
    result[list].as_array().unwrap().iter().map(place).collect()
}

fn callers(project: &Project, client: &mut Client, symbol: &str) -> Vec<String> {
    places(project, &client.json("code_trace", json!({"symbol": symbol, "view": "callers"})), "results")
}

#[test]
fn each_view_of_a_trace_crosses() {
    let project = python();
    let trace = |words: &[&str]| run(&project, &[&["trace"], words].concat());
    expect![[r#"
        root: /project
        function price (src/money/__init__.py:1): 1 call site
        # call sites
        ../app/cart.py
        10	total: return price(3)
        root: /project
        function price (src/money/__init__.py:1): 1 reference, 1 import
        # references
        ../app/cart.py
        10	total: return price(3)
        # imports
        ../app/cart.py
        1	(top level): from money import Tax, price
        root: /project
        function price (src/money/__init__.py:1): 3 users (1 in tests) within 3 hops
        # users
        ../app/cart.py
        10	total
        # users, depth 2
        ../app/cart.py
        14	checkout [through total]
        # users in tests, depth 2
        ../app/tests/test_cart.py
        5	test_total [through total]
        root: /project
        function price (src/money/__init__.py:1): 1 test
        ../app/tests/test_cart.py: test_total (through total)
        $ (cd ../app && python -m pytest tests/test_cart.py::test_total)
        root: /project
        class Tax (src/money/__init__.py:9): 1 subtype
        # subtypes
        ../app/cart.py
        4	Vat
        root: /app
        function total (cart.py:9): 1 callee
        # callees
        cart.py
        10	price (../project/src/money/__init__.py:1): return price(3)
        root: /app
        function checkout (cart.py:13): reaches price (../project/src/money/__init__.py:1) in 2 calls
        # calls
        cart.py
        14	checkout -> total (cart.py:9): return total()
        10	total -> price (../project/src/money/__init__.py:1): return price(3)
    "#]]
    .assert_eq(
        &[
            trace(&["price", "--view", "callers"]),
            trace(&["price", "--view", "references"]),
            trace(&["price", "--view", "impact"]),
            trace(&["price", "--view", "tests"]),
            trace(&["Tax", "--view", "hierarchy"]),
            trace(&["../app/cart.py#total", "--view", "callees"]),
            trace(&["checkout", "--view", "path", "--to", "price"]),
        ]
        .concat(),
    );
}

#[test]
fn a_changed_signature_breaks_the_other_root_and_names_its_tests() {
    let project = python();
    project.write("src/money/__init__.py", PRICE.replace("price(amount)", "price(amount, currency)"));
    expect![[r#"
        root: /project
        1 file changed since HEAD (+1 -1): 1 symbol, 1 use broken, 1 test to run.
        Broken:
        ../app/cart.py:10 in total: price now needs `currency`
        10	return price(3)
        Symbols:
        [high] signature of function price (src/money/__init__.py:1): breaks 1 use, 2 dependents, public
        Tests to run:
        ../app/tests/test_cart.py: test_total (through total)
        Commands:
        (cd ../app && python -m pytest tests/test_cart.py::test_total)
        Files:
        modified src/money/__init__.py (+1 -1; unstaged)
        root: /app
        No changes since HEAD.
    "#]]
    .assert_eq(&run(&project, &["changes"]));
    let result = serve(&project).json("code_changes", json!({}));
    assert_eq!(places(&project, &result, "broken"), ["/app/cart.py:10"]);
    assert_eq!(places(&project, &result, "tests"), ["/app/tests/test_cart.py:4"]);
    assert_eq!(column(&result["commands"], "cwd"), ["."]);
    assert_eq!(
        run(&project, &["changes", "--view", "tests"]),
        "(cd /app && python -m pytest tests/test_cart.py::test_total)\n"
    );
}

#[test]
fn a_new_mistake_about_the_other_root_is_found_and_its_tests_are_not_run() {
    let project = python();
    project.write("../app/cart.py", CART.replace("price(3)", "price(3, 4)"));
    let result = serve(&project).json("code_changes", json!({}));
    assert_eq!(places(&project, &result, "broken"), ["/app/cart.py:10"]);
    assert_eq!(places(&project, &result, "tests"), ["/app/tests/test_cart.py:4"]);
}

#[test]
fn an_edit_in_either_root_is_seen_by_the_next_call() {
    let project = python();
    let mut client = serve(&project);
    assert_eq!(callers(&project, &mut client, "spare"), [""; 0]);
    project.write("../app/more.py", "import money\n\nmoney.spare()\nmoney.later()\n");
    assert_eq!(callers(&project, &mut client, "spare"), ["/app/more.py:3"]);
    project.write("src/money/__init__.py", format!("def later():\n    pass\n{PRICE}"));
    assert_eq!(callers(&project, &mut client, "later"), ["/app/more.py:4"]);
    std::fs::remove_file(project.beside("app/more.py")).unwrap();
    assert_eq!(callers(&project, &mut client, "later"), [""; 0]);
    assert_eq!(callers(&project, &mut client, "price"), ["/app/cart.py:10"]);
    project.write("../app/pyproject.toml", "[project]\nname = \"shop\"\n");
    assert_eq!(callers(&project, &mut client, "price"), [""; 0]);
}

#[test]
fn a_large_root_is_joined_and_kept_current_too() {
    let project = python();
    (0..300).for_each(|n| project.write(&format!("../app/more/m{n}.py"), "from money import spare\nspare()\n"));
    let mut client = serve(&project);
    let total =
        |client: &mut Client| client.json("code_trace", json!({"symbol": "spare", "view": "callers"}))["total"].take();
    assert_eq!(total(&mut client), 300);
    project.write("../app/more/m7.py", "");
    project.write("src/money/own.py", "from . import spare\nspare()\n");
    project.write("../app/more/m8.py", "");
    assert_eq!(total(&mut client), 299);
}

#[test]
fn code_is_dead_only_if_no_dependent_root_uses_it() {
    let project = python();
    let mut client = serve(&project);
    let dead = |client: &mut Client| {
        let arguments = json!({"view": "dead_code", "include_exported": true, "root": "project"});
        column(&client.json("code_architecture", arguments)["deadCode"], "name")
    };
    assert_eq!(dead(&mut client), ["spare"]);
    project.write("../app/jobs.yaml", "run: money.spare\n");
    assert_eq!(dead(&mut client), [""; 0]);
}

#[test]
fn what_is_not_proven_stays_possible_and_a_library_cannot_name_its_user() {
    let project = python();
    project.write("../app/loose.py", "def guess(thing):\n    return thing.rate()\n");
    project.write("src/money/loose.py", "import cart\n\ncart.checkout()\n");
    let mut client = serve(&project);
    let result = client.json("code_trace", json!({"symbol": "Tax.rate", "view": "callers"}));
    assert_eq!(places(&project, &result, "possible"), ["/app/loose.py:2"]);
    assert_eq!(places(&project, &result, "results"), [""; 0]);
    for symbol in ["checkout", "total"] {
        let result = client.json("code_trace", json!({"symbol": symbol, "view": "callers"}));
        let all = ["results", "possible", "mentions"].map(|list| places(&project, &result, list)).concat();
        assert!(all.iter().all(|place| place.starts_with("/app/")), "{all:?}");
    }
}

#[test]
fn a_root_that_is_asked_alone_answers_for_its_library_and_that_ones_other_users() {
    let project = python();
    project.write("../far/away/tool/requirements.txt", "-e ../../../project[fast]\n");
    project.write("../far/away/tool/run.py", "from money import price\nprice(1)\n");
    let mut client = project.serve(&[".", "../app", "../far/away/tool", "--structured"]);
    let result = client.json("code_trace", json!({"symbol": "price", "view": "callers", "root": "app"}));
    assert_eq!(places(&project, &result, "symbols"), ["/project/src/money/__init__.py:1"]);
    let mut found = places(&project, &result, "results");
    found.sort();
    assert_eq!(found, ["/app/cart.py:10", "/far/away/tool/run.py:2"]);
    let text = client.text("code_trace", json!({"symbol": "price", "view": "callers", "path": "../far/away/tool"}));
    assert!(text.contains("../far/away/tool/run.py") && !text.contains("cart.py"), "{text}");
    assert!(client.text("code_explore", json!({"query": "../far/away/tool/run.py:2"})).contains("price(1)"));
    project.write("src/money/__init__.py", PRICE.replace("def price", "def cost"));
    let review = project.try_run(&["review", "--root", ".", "--root", "../far/away/tool"]).stdout;
    assert!(review.contains("../far/away/tool/run.py:2"), "{review}");
}

#[test]
fn an_allowed_root_joins_if_its_manifest_ties_it_and_is_not_indexed_otherwise() {
    let project = python();
    project.write("../stranger/requirements.txt", "flask\n");
    project.write("../stranger/cart.py", CART);
    let mut client = project.serve(&["--structured"]);
    assert_eq!(callers(&project, &mut client, "price"), [""; 0]);
    project.run(&["allow", "../app"]);
    project.run(&["allow", "../stranger"]);
    assert_eq!(callers(&project, &mut client, "price"), ["/app/cart.py:10"]);
    assert!(!project.beside("stranger/.rutter").exists());
}

#[test]
fn a_root_that_cannot_be_read_is_named() {
    let project = python();
    project.write("../home/.config/rutter/rutter.toml", "limits.files = 4");
    (0..4).for_each(|n| project.write(&format!("../app/m{n}.py"), ""));
    let text = project.tidy(&serve(&project).text("code_trace", json!({"symbol": "price", "root": "project"})));
    assert!(text.contains("Uses in /app are not known: the project has 7 files"), "{text}");
}

#[test]
fn a_review_and_a_worktree_see_the_other_root_too() {
    let project = python();
    project.git("worktree add -q ../twin");
    for root in ["project", "twin"] {
        project.write(&format!("../{root}/src/money/__init__.py"), PRICE.replace("def price", "def cost"));
    }
    let done = project.try_run(&[&["review"][..], &BOTH].concat());
    assert!(done.code == 1 && done.stdout.contains("../app/cart.py"), "{done:?}");
    let result = serve(&project).json("code_changes", json!({"root": project.beside("twin")}));
    assert_eq!(places(&project, &result, "broken"), ["/app/cart.py:1", "/app/cart.py:10"]);
}

#[test]
fn a_refactoring_names_what_it_would_break_there_and_changes_nothing() {
    let project = python();
    let refused = |words: &[&str]| project.tidy(&project.try_run(&[words, &BOTH].concat()).stdout);
    expect![[r#"
        root: /project
        The first root only. For /app, name it as `root`.
        Nothing was changed: 2 places in doubt. Call again with each in `leave`, and then mend it there (file:line, a file or all).
        ../app/cart.py:1 [breaks in another root] from money import Tax, price
        ../app/cart.py:10 [breaks in another root] return price(3)
        root: /project
        The first root only. For /app, name it as `root`.
        Nothing was changed: 2 places in doubt. Call again with each in `leave`, and then mend it there (file:line, a file or all).
        ../app/cart.py:1 [breaks in another root] from money import Tax, price
        ../app/cart.py:10 [breaks in another root] return price(3)
        root: /project
        The first root only. For /app, name it as `root`.
        Nothing was changed: 1 place in doubt. Call again with each in `leave`, and then mend it there (file:line, a file or all).
        ../app/cart.py:1 [breaks in another root] from money import Tax, price
    "#]].assert_eq(
        &[
            refused(&["rename", "price", "cost"]),
            refused(&["delete", "price"]),
            refused(&["move", "src/money", "src/cash"]),
        ]
        .concat(),
    );
    assert_eq!(project.git("status --porcelain"), "");
    let done = run(&project, &["rename", "price", "cost", "--leave", "../app"]);
    assert!(done.contains("Done") && done.contains("../app/cart.py:10"), "{done}");
    assert!(run(&project, &["rename", "spare", "extra"]).contains("Done"));
}

#[test]
fn one_roots_settings_do_not_unmask_anothers_secret() {
    let project = python();
    let secret = format!("ghp_{}", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8");
    project.write("rutter.toml", "secrets.allow_paths = ['*.py']");
    project.run(&["allow", "rutter.toml"]);
    project.write("../app/keys.py", format!("from money import spare\nspare('{secret}')\n"));
    project.write("own.py", format!("from money import spare\nspare('{}')\n", secret.replace("a1", "z9")));
    let text = run(&project, &["callers", "spare"]);
    assert!(text.contains("../app/keys.py") && !text.contains(&secret) && text.contains("ghp_z9"), "{text}");
}

/// A library whose `price` the application's `user` calls, once the manifest in each of `ties` is there.
fn crosses(files: &[(&str, &str)], user: &str, ties: &[(&str, &str)]) {
    let project = Project::new(files);
    let mut client = serve(&project);
    let users = |client: &mut Client| {
        let result = client.json("code_trace", json!({"symbol": "price", "view": "callers", "root": "project"}));
        (places(&project, &result, "results"), result["possibleTotal"].clone())
    };
    assert_eq!(users(&mut client), (Vec::new(), json!(0)), "namesakes alone");
    for (path, text) in ties {
        project.write(&format!("../app/{path}"), text.replace("ROOT", project.root().to_str().unwrap()));
        assert_eq!(users(&mut client), (vec![format!("/app/{user}")], json!(0)), "{path}: {text}");
        std::fs::remove_file(project.beside("app").join(path)).unwrap();
    }
}

#[test]
fn python_manifests_tie_roots() {
    let files = [
        ("setup.cfg", "[metadata]\nname = acme_money\n"),
        ("money.py", PRICE),
        ("../app/cart.py", "from money import price\nprice(3)\n"),
        ("../app/.venv/pyvenv.cfg", ""),
    ];
    let ties = [
        ("requirements.txt", "flask\r\nAcme-Money[fast]==1.0 ; python_version > '3'  # ours\r\n"),
        ("requirements-dev.txt", "-e ../project\n"),
        ("requirements/base.in", "git+ssh://git@example.com/acme/acme-money.git@v1\n"),
        ("requirements.txt", "-e git+https://example.com/x.git#egg=acme_money\n"),
        ("pyproject.toml", "[project.optional-dependencies]\nall = [\"acme-money @ git+https://example.com/x\"]\n"),
        ("pyproject.toml", "[dependency-groups]\ndev = [\"acme-money\"]\n"),
        ("pyproject.toml", "[tool.poetry.group.dev.dependencies]\nother = { path = \"../project\", develop = true }\n"),
        ("pyproject.toml", "[tool.uv.sources]\nother = { path = \"../project\" }\n"),
        ("Pipfile", "[packages]\nacme-money = \"*\"\n"),
        ("setup.py", "setup(name='shop', install_requires=[\n 'flask[async]',\n 'acme-money>=1',\n])\n"),
        ("setup.cfg", "[options]\ninstall_requires =\n    flask\n    acme-money\n"),
        #[cfg(unix)]
        (".venv/lib/python3.12/site-packages/_money.pth", "ROOT\n"),
        #[cfg(unix)]
        (".venv/lib/python3.12/site-packages/x-1.dist-info/direct_url.json", r#"{"url": "file://ROOT"}"#),
    ];
    crosses(&files, "cart.py:2", &ties);
}

#[test]
fn a_namespace_package_may_lie_in_two_roots() {
    let files = [
        ("pyproject.toml", "[project]\nname = \"acme-money\"\n"),
        ("acme/money/__init__.py", PRICE),
        ("../app/acme/shop/__init__.py", "from acme.money import price\nprice(3)\n"),
    ];
    crosses(&files, "acme/shop/__init__.py:2", &[("requirements.txt", "acme-money")]);
}

const PACKAGE: [(&str, &str); 3] = [
    ("package.json", r#"{"name": "@acme/money", "main": "dist/index.js"}"#),
    ("src/index.ts", "export function price(amount: number) { return amount; }\n"),
    ("../app/cart.ts", "import { price } from '@acme/money';\nprice(3);\n"),
];

#[test]
fn npm_manifests_tie_roots() {
    let ties = [
        ("package.json", r#"{"dependencies": {"@acme/money": "^1.0.0"}}"#),
        ("package.json", r#"{"peerDependencies": {"@acme/money": "workspace:*"}}"#),
        ("package.json", r#"{"devDependencies": {"@acme/money": "link:../project"}}"#),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@acme/*": ["../project/src"]}}}"#),
    ];
    crosses(&PACKAGE, "cart.ts:2", &ties);
    let aliased = [PACKAGE[0], PACKAGE[1], ("../app/cart.ts", "import { price } from 'cash';\nprice(3);\n")];
    let ties = [
        ("package.json", r#"{"dependencies": {"cash": "file:../project"}}"#),
        ("package.json", r#"{"dependencies": {"cash": "npm:@acme/money@1"}}"#),
    ];
    crosses(&aliased, "cart.ts:2", &ties);
}

#[test]
fn a_live_root_wins_over_an_installed_copy() {
    let project = Project::new(&PACKAGE);
    project.write("package.json", r#"{"name": "@acme/money", "main": "dist/cjs/money.cjs"}"#);
    project.write("tsconfig.json", r#"{"compilerOptions": {"rootDir": "."}}"#);
    project.write("../app/package.json", r#"{"dependencies": {"@acme/money": "1"}}"#);
    project.write("../app/node_modules/@acme/money/package.json", r#"{"name": "@acme/money", "version": "0.9.0"}"#);
    project.write("../app/node_modules/@acme/money/index.d.ts", "export declare function price(stale: 1): void;\n");
    let alone = project.run(&["callers", "price", "--root", "../app"]);
    assert!(alone.contains("0.9.0"), "{alone}");
    let mut client = serve(&project);
    assert_eq!(callers(&project, &mut client, "price"), ["/app/cart.ts:2"]);
    for (tool, arguments) in [
        ("code_trace", json!({"symbol": "price"})),
        ("code_trace", json!({"symbol": "price", "root": "app"})),
        ("code_explore", json!({"query": "price"})),
    ] {
        let text = client.text(tool, arguments);
        assert!(text.contains("src/index.ts") && !text.contains("0.9.0") && !text.contains("stale"), "{text}");
    }
    let error = project.tidy(&client.error("code_outline", json!({"path": "@acme/money", "root": "app"})));
    assert!(error.contains("The source of @acme/money is the root /project"), "{error}");
}

#[test]
fn a_root_that_has_the_package_itself_takes_it_from_no_other() {
    let project = Project::new(&PACKAGE);
    project.write("../app/package.json", r#"{"dependencies": {"@acme/money": "workspace:*"}}"#);
    PACKAGE[..2].iter().for_each(|(path, text)| project.write(&format!("../app/packages/money/{path}"), text));
    let result =
        serve(&project).json("code_trace", json!({"symbol": "price", "view": "references", "root": "project"}));
    assert_eq!((&result["results"], &result["mentionsTotal"]), (&json!([]), &json!(0)));
}

#[test]
fn cargo_manifests_tie_roots() {
    let files = [
        ("Cargo.toml", "[workspace]\nmembers = [\"money\"]\n"),
        ("money/Cargo.toml", "[package]\nname = \"acme-money\"\n"),
        ("money/src/lib.rs", "pub fn price() {}\n"),
        ("../app/src/main.rs", "fn main() { acme_money::price(); }\n"),
    ];
    let ties = [
        ("Cargo.toml", "[dependencies]\nacme-money = \"1\"\n"),
        ("Cargo.toml", "[target.'cfg(unix)'.dev-dependencies]\nacme-money = { git = \"https://example.com/x\" }\n"),
        ("Cargo.toml", "[workspace.dependencies]\nacme-money = { path = \"../project/money\" }\n"),
    ];
    crosses(&files, "src/main.rs:1", &ties);
}

#[test]
fn go_manifests_tie_roots() {
    let main = "package main\n\nimport \"example.com/old/tax\"\n\nfunc main() { tax.price() }\n";
    let mut files = [
        ("go.mod", "module example.com/money\n"),
        ("tax/tax.go", "package tax\n\nfunc price() {}\n"),
        ("../app/main.go", main),
    ];
    let ties = [
        ("go.mod", "module shop\nrequire example.com/old v1.0.0\nreplace example.com/old => ../project\n"),
        ("go.mod", "module shop\nreplace (\n\texample.com/old v1.0.0 => example.com/money v2.0.0 // ours\n)\n"),
    ];
    crosses(&files, "main.go:5", &ties);

    // As under a `go.work` above both.
    files[0].1 = "module example.com/old\n";
    let project = Project::new(&files);
    project.write("../app/go.mod", "module shop\n");
    assert_eq!(callers(&project, &mut serve(&project), "price"), ["/app/main.go:5"]);
}

#[test]
fn maven_coordinates_tie_roots() {
    let mut files = [
        ("pom.xml", "<project><parent><groupId>com.acme</groupId></parent><artifactId>money</artifactId></project>"),
        ("src/main/java/acme/Money.java", "package acme;\npublic class Money { public static void price() {} }\n"),
        (
            "../app/src/main/java/shop/Cart.java",
            "package shop;\nimport acme.Money;\nclass Cart { void a() { Money.price(); } }\n",
        ),
        ("../app/other/build.gradle", "dependencies { implementation 'org.javamoney:money:1' }\n"),
    ];
    let dependency = "<dependency><groupId>com.acme</groupId><artifactId>money</artifactId></dependency>";
    let pom = format!("<project><dependencies>{dependency}</dependencies></project>");
    let ties = [
        ("pom.xml", pom.as_str()),
        ("build.gradle.kts", "dependencies { implementation(\"com.acme:money:1.0\") }\n"),
        ("gradle/libs.versions.toml", "[libraries]\nmoney = { group = \"com.acme\", name = \"money\" }\n"),
        ("settings.gradle", "includeBuild '../project'\n"),
    ];
    crosses(&files, "src/main/java/shop/Cart.java:3", &ties);
    files[0] = ("settings.gradle.kts", "rootProject.name = \"money\"\ngroup = \"com.acme\"\n");
    crosses(&files, "src/main/java/shop/Cart.java:3", &ties[..1]);
}

#[test]
fn the_other_package_managers_tie_roots() {
    crosses(
        &[
            (
                "Money/Money.csproj",
                "<Project><PropertyGroup><PackageId>Acme.Money</PackageId></PropertyGroup></Project>",
            ),
            ("Money/Till.cs", "namespace Acme;\npublic class Till { public static void price() {} }\n"),
            ("../app/Cart.cs", "using Acme;\nclass Cart { void A() { Till.price(); } }\n"),
        ],
        "Cart.cs:2",
        &[
            ("Shop.csproj", r#"<Project><ItemGroup><PackageReference Include="acme.money" /></ItemGroup></Project>"#),
            ("Shop.csproj", r#"<Project><ProjectReference Include="..\project\Money\Money.csproj" /></Project>"#),
        ],
    );
    crosses(
        &[
            ("composer.json", r#"{"name": "acme/money"}"#),
            ("src/Till.php", "<?php\nnamespace Acme;\nclass Till { static function price() {} }\n"),
            ("../app/cart.php", "<?php\nuse Acme\\Till;\nTill::price();\n"),
        ],
        "cart.php:3",
        &[("composer.json", r#"{"require": {"acme/money": "*"}}"#)],
    );
    crosses(
        &[
            ("money.gemspec", "Gem::Specification.new do |s|\n  s.name = 'money'\nend\n"),
            ("lib/money.rb", "module Money\n  def self.price; end\nend\n"),
            ("../app/cart.rb", "require 'money'\nMoney.price\n"),
        ],
        "cart.rb:2",
        &[("Gemfile", "gem 'money', '~> 1'\n"), ("Gemfile", "gem \"cash\", path: \"../project\"\n")],
    );
    crosses(
        &[
            ("pubspec.yaml", "name: money\n"),
            ("lib/money.dart", "void price() {}\n"),
            ("../app/lib/cart.dart", "import 'package:money/money.dart';\nvoid a() { price(); }\n"),
        ],
        "lib/cart.dart:2",
        &[
            ("pubspec.yaml", "name: shop\ndependencies:\n  path: ^1.0.0\n\n  money: ^1.0.0\nflutter:\n"),
            ("pubspec.yaml", "name: shop\ndev_dependencies:\n  money:\n    path: ../project"),
        ],
    );
    crosses(
        &[
            ("Package.swift", "let package = Package(name: \"Money\", targets: [.target(name: \"Money\")])\n"),
            ("Sources/Money/Price.swift", "public func price() {}\n"),
            ("../app/Sources/Shop/Cart.swift", "import Money\nfunc a() { price() }\n"),
        ],
        "Sources/Shop/Cart.swift:2",
        &[
            (
                "Package.swift",
                "let p = Package(name: \"Shop\", dependencies: [.package(url: \"https://example.com/Money.git\")])\n",
            ),
            ("Package.swift", "let p = Package(name: \"Shop\", dependencies: [.package(path: \"../project\")])\n"),
        ],
    );
    crosses(
        &[
            ("mix.exs", "defmodule Money.MixProject do\n  def project, do: [app: :money]\nend\n"),
            ("lib/money.ex", "defmodule Money do\n  def price(), do: 1\nend\n"),
            ("../app/lib/cart.ex", "defmodule Cart do\n  def a(), do: Money.price()\nend\n"),
        ],
        "lib/cart.ex:2",
        &[("mix.exs", "defmodule Shop.MixProject do\n  defp deps, do: [{:money, \"~> 1.0\"}]\nend\n")],
    );
}

#[test]
fn a_change_that_renames_the_package_breaks_its_users() {
    let project = Project::new(&PACKAGE);
    project.write("../app/package.json", r#"{"dependencies": {"@acme/money": "1"}}"#);
    project.commit_all();
    project.write("package.json", PACKAGE[0].1.replace("money", "cash"));
    project.write("src/index.ts", "export function cost(amount: number) { return amount; }\n");
    let result = serve(&project).json("code_changes", json!({"root": "project"}));
    assert!(places(&project, &result, "broken").contains(&"/app/cart.ts:1".to_owned()), "{result}");
}

#[test]
fn a_root_may_lie_in_the_one_that_uses_it() {
    let project = Project::new(&[
        ("package.json", r#"{"dependencies": {"@acme/money": "1"}}"#),
        ("cart.ts", PACKAGE[2].1),
        ("packages/money/package.json", PACKAGE[0].1),
        ("packages/money/src/index.ts", PACKAGE[1].1),
    ]);
    let mut client = project.serve(&[".", "packages/money", "--structured"]);
    for root in ["project", "money"] {
        let result = client.json("code_trace", json!({"symbol": "price", "view": "callers", "root": root}));
        assert_eq!(places(&project, &result, "results"), ["/project/cart.ts:2"], "{root}");
    }
}

#[cfg(unix)]
mod links {
    use super::*;

    fn link(project: &Project, path: &str, target: &str) {
        let path = project.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = std::fs::remove_file(&path);
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    #[test]
    fn a_link_in_node_modules_ties_roots() {
        let project = Project::new(&PACKAGE);
        let mut client = serve(&project);
        assert_eq!(callers(&project, &mut client, "price"), [""; 0]);
        link(&project, "../app/node_modules/@acme/money", "../../../project");
        assert_eq!(callers(&project, &mut client, "price"), ["/app/cart.ts:2"]);
    }

    #[test]
    fn a_link_within_a_root_is_followed_and_no_file_counts_twice() {
        let project = Project::new(&[
            ("shared/money.ts", PACKAGE[1].1),
            ("other/money.ts", "export function price() {}\n"),
            ("web/a.ts", "import { price } from './common/money';\nprice(1);\n"),
            ("web/b.ts", "import { price } from './cash';\nprice(2);\n"),
            (
                "web/c.ts",
                "import { price } from './loop/money';\nimport * as all from './up/web/up/web/cash';\nall.price(3);\n",
            ),
        ]);
        link(&project, "web/common", "../shared");
        link(&project, "web/cash.ts", project.root().join("web/common/money.ts").to_str().unwrap());
        link(&project, "web/loop", "loop");
        link(&project, "web/up", "..");
        let mut client = project.serve(&["--structured"]);
        let all = ["/project/web/a.ts:2", "/project/web/b.ts:2", "/project/web/c.ts:3"];
        for symbol in ["shared/money.ts#price", "web/common/money.ts#price", "web/cash.ts:1"] {
            assert_eq!(callers(&project, &mut client, symbol), all, "{symbol}");
        }
        assert_eq!(client.json("index_status", json!({}))["symbols"], 2);
        assert!(client.text("code_outline", json!({"path": "web/common"})).contains("price"));
        assert!(client.text("code_explore", json!({"query": "web/cash.ts:1-1"})).contains("amount"));

        link(&project, "web/common", "../other");
        assert_eq!(callers(&project, &mut client, "other/money.ts#price"), all);
        assert_eq!(callers(&project, &mut client, "shared/money.ts#price"), [""; 0]);
    }

    #[test]
    fn imports_of_other_languages_follow_links_too() {
        let project = Project::new(&[
            ("go.mod", "module example.com/shop\n"),
            ("real/tax.go", "package tax\n\nfunc InGo() {}\n"),
            ("main.go", "package main\n\nimport \"example.com/shop/tax\"\n\nfunc main() { tax.InGo() }\n"),
            ("real/rates.py", "def in_python():\n    pass\n"),
            ("main.py", "from tax.rates import in_python\nin_python()\n"),
            ("real/rates.h", "static inline int in_c(void) { return 0; }\n"),
            ("other/rates.h", "static inline int in_c(void) { return 1; }\n"),
            ("src/main.c", "#include <levy/rates.h>\nint main(void) { return in_c(); }\n"),
        ]);
        link(&project, "tax", "real");
        link(&project, "include/levy", "../real");
        let mut client = project.serve(&["--structured"]);
        for (symbol, user) in [("InGo", "main.go:5"), ("in_python", "main.py:2"), ("real/rates.h#in_c", "src/main.c:2")]
        {
            assert_eq!(callers(&project, &mut client, symbol), [format!("/project/{user}")]);
        }
    }

    #[test]
    fn a_link_does_not_bring_back_what_is_ignored() {
        let project = Project::new(&[
            (".gitignore", "/private/\n"),
            ("private/money.py", PRICE),
            ("cart.py", "from money import price\nprice(1)\n"),
        ]);
        link(&project, "money.py", "private/money.py");
        for words in [&["callers", "price"][..], &["explore", "money.py:1-3"], &["outline", "money.py"]] {
            let done = project.try_run(words);
            assert!(done.code != 0 && !done.stdout.contains("amount"), "{done:?}");
        }
    }

    #[test]
    fn a_link_to_another_root_is_followed_once_that_is_allowed() {
        let project = Project::new(&[
            ("cart.py", "from money.prices import price\n\n\ndef total():\n    price(1)\n"),
            ("../library/pyproject.toml", ""),
            ("../library/code/prices.py", PRICE),
        ]);
        link(&project, "money", "../library/code");
        assert_eq!(project.try_run(&["callers", "price"]).code, 1);
        project.run(&["allow", "../library"]);
        let mut client = project.serve(&["--structured"]);
        for symbol in ["price", "money/prices.py#price"] {
            assert_eq!(callers(&project, &mut client, symbol), ["/project/cart.py:5"], "{symbol}");
        }
        let callees = client.json("code_trace", json!({"symbol": "total", "view": "callees"}));
        assert_eq!(places(&project, &callees, "results"), ["/library/code/prices.py:1"]);
        for (tool, arguments) in [
            ("code_search", json!({"query": "price"})),
            ("code_explore", json!({"query": "money/prices.py:1-2"})),
            ("code_outline", json!({"path": "money/prices.py"})),
        ] {
            let text = project.tidy(&client.text(tool, arguments));
            assert!(text.contains("root: /library") && text.contains("price(amount)"), "{text}");
        }
    }
}
