//! What code names in strings: columns, translation keys and classes of style.

use expect_test::expect;
use serde_json::json;

use crate::support::{Project, column};

#[test]
fn a_column_is_traced_through_sql_and_through_its_model() {
    let project = Project::new(&[
        ("shop/__init__.py", ""),
        (
            "shop/models.py",
            "from django.db import models\nclass User(models.Model):\n    email = models.TextField()\n    \
             class Meta:\n        db_table = 'users'\n",
        ),
        (
            "shop/views.py",
            "from .models import User\ndef show(user: User):\n    return user.email\n\
             def clear():\n    User.objects.update(email='')\n",
        ),
        ("report.go", "package report\nconst all = `\n\tSELECT u.email\n\tFROM users u`\n"),
    ]);
    expect![[r#"
        root: /project
        field users.email (shop/models.py:3): 1 write, 3 reads
        # writes
        shop/views.py
        5	clear [Django]: User.objects.update(email='')
        # reads
        report.go
        3	all [SQL]: SELECT u.email
        shop/models.py
        3	User.email [Django]: email = models.TextField()
        # reads by dispatch
        shop/views.py
        3	show [via User.email]: return user.email
    "#]]
    .assert_eq(&project.tidy(&project.run(&["trace", "users.email"])));
    expect![[r#"
        root: /project
        table users (shop/models.py:2): 3 call sites
        # call sites
        report.go
        4	all [SQL] [as a value]: FROM users u`
        shop/models.py
        2	User [Django] [as a value]: class User(models.Model):
        shop/views.py
        5	clear [Django] [as a value]: User.objects.update(email='')
    "#]]
    .assert_eq(&project.tidy(&project.run(&["trace", "users"])));
}

#[test]
fn a_key_is_unused_only_if_nothing_can_name_it() {
    let project = Project::new(&[
        (
            "locales/en.json",
            "{\r\n\"picker\": {\"hex\": \"Hex code\", \"old\": \"Old\"},\r\n\"size\": {\"big\": \"Big\"}}",
        ),
        (
            "app.ts",
            "import { t } from 'i18next';\nexport const label = (kind) => t('picker.hex') + t(`size.${kind}`);\n",
        ),
    ]);
    let answers = ["picker.hex", "picker.old", "size.big"].map(|key| project.tidy(&project.run(&["trace", key])));
    expect![[r#"
        root: /project
        key picker.hex (locales/en.json:2): 1 call site
        # call sites
        app.ts
        2	label [i18n] [as a value]: export const label = (kind) => t('picker.hex') + t(`size.${kind}`);
        root: /project
        key picker.old (locales/en.json:2): no proven callers; unused in this project
        root: /project
        key size.big (locales/en.json:3): no proven callers; code puts together names like size.*
    "#]]
    .assert_eq(&answers.concat());
}

#[test]
fn a_nested_class_is_defined_and_traced() {
    let project = Project::new(&[
        (
            "card.scss",
            "@use 'sass:math';\n$gap: math.div(4, 2) !default;\n@mixin framed($width: 1px) { border: $width; }\n\
             .card {\n  &-title:hover, .icon > &-row { @include framed { top: 0; } }\n}\nbody { --ink: red; }\n",
        ),
        ("card.less", "@pad: 1px;\n.round(@r: 2px; @w) when (@r > 0) { top: @r; }\n.@{pad}-x { .round(1px; 2px); }\n"),
        ("card.tsx", "export const Card = () => <b className=\"card-title\" />;\nexport const kind = 'card-title';\n"),
    ]);
    let answers = [
        project.run(&["outline", "card.scss"]),
        project.run(&["outline", "card.less"]),
        project.run(&["trace", ".card-title", "--view", "references"]),
    ];
    expect![[r#"
        root: /project
        card.scss (scss, 7 lines)
        exports: $gap, framed, .card, .card-title, .icon, .card-row, body, --ink
        2 $gap: math.div(4, 2) !default
        3 @mixin framed($width: 1px)
        4-6 .card
        5 .card-title
        5 .icon
        5 .card-row
        7 body
        7 --ink: red
        root: /project
        card.less (less, 3 lines)
        exports: @pad, .round, .@{pad}-x
        1 @pad: 1px
        2 .round
        3 .@{pad}-x
        root: /project
        class .card-title (card.scss:5): 1 reference; 1 mention
        # references
        card.tsx
        1	Card: export const Card = () => <b className="card-title" />;
        # mentions
        card.tsx
        2	export const kind = 'card-title';
    "#]]
    .assert_eq(&project.tidy(&answers.concat()));
}

#[test]
fn a_file_that_ends_anywhere_is_no_trouble() {
    let samples = [
        ("a{}.scss", ".é { &-a:not(.b[c=\"#{'}'}\"]) { d: url(//e); /* f */ } \\é @include g(($h: 1)); }"),
        (
            "migrations/{}.sql",
            "ALTER TABLE a.\"é\" ADD (b INT), RENAME c TO d; INSERT INTO [e] (f) SELECT 'g\\'', %(h)s \\é FROM i j",
        ),
        ("locales/{}/en.yml", "en:\n  é: [a, {b: c}]\n  d: &e\n    f: \"g\"\n  h: *e\n"),
        (
            "b{}.html",
            "<app-a class=\"é {{ b }}\" [class.c]=\"d(e[0]).f | g\" *ngFor=\"let h of i as j\">{{ 'é' | translate }}",
        ),
    ];
    let project = Project::new(&[]);
    for (path, whole) in samples {
        whole.char_indices().for_each(|(at, _)| project.write(&path.replace("{}", &at.to_string()), &whole[..at]));
    }
    let status = project.run(&["index"]);
    assert!(status.contains("\n0 files skipped"), "{status}");
}

#[test]
fn a_request_over_grpc_reaches_another_root_without_the_contract() {
    let project = Project::new(&[(
        "client.py",
        "import stock_pb2_grpc\ndef buy(channel):\n    stock_pb2_grpc.StockStub(channel).Reserve(1)\n",
    )]);
    let other = project.beside("stock");
    std::fs::create_dir_all(&other).unwrap();
    std::fs::write(other.join("stock.proto"), "service Stock { rpc Reserve (Item) returns (Done); }\n").unwrap();
    std::fs::write(
        other.join("main.go"),
        "package main\ntype s struct{ pb.UnimplementedStockServer }\nfunc (*s) Reserve() {}\n",
    )
    .unwrap();
    let (own, other) = (project.root(), other.to_str().unwrap().to_owned());
    let mut server = project.serve(&["--structured", "--root", own.to_str().unwrap(), "--root", &other]);
    let found = server.json("code_trace", json!({"symbol": "buy", "view": "callees", "root": own}));
    assert!(column(&found["results"], "name").contains(&"Reserve".to_owned()), "{found}");
}
