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
    expect![[]].assert_eq(&project.tidy(&project.run(&["trace", "users.email"])));
    expect![[]].assert_eq(&project.tidy(&project.run(&["trace", "users"])));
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
    expect![[]].assert_eq(&answers.concat());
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
    expect![[]].assert_eq(&project.tidy(&answers.concat()));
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
    let status = project.run(&["status", "--view", "blindspots", "--token-budget", "20000"]);
    assert!(status.contains(".scss") && !status.contains("bug in Rutter"), "{status}");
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
