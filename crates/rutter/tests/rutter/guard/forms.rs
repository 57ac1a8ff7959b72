//! The ways of writing a credential, and the code that looks like them.

use std::fs;

use serde_json::{Value, json};

use super::NOISE;
use crate::support::{Project, column};

/// The forms are those of `bench/quality.py masking`, which tries more kinds of value.
#[test]
fn each_form_of_a_secret_is_masked_in_its_own_line_and_ordinary_code_is_not() {
    let (project, mut code, mut count) = (Project::new(&[]), Vec::new(), 0);
    let (mut secrets, mut wrong) = (Vec::new(), Vec::new());
    for set in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/masking")).unwrap() {
        let forms: Value = serde_json::from_slice(&fs::read(set.unwrap().path()).unwrap()).unwrap();
        for form in forms["secrets"].as_array().unwrap() {
            let (text, value) = (form["text"].as_str().unwrap(), format!("{}{count:03}", &NOISE[..24]));
            project
                .write(&format!("{count}/{}", form["file"].as_str().unwrap()), text.replacen("@@", &value, 1) + "\n");
            secrets.push((text.to_owned(), value));
            count += 1;
        }
        for text in forms["code"].as_array().unwrap().iter().filter_map(Value::as_str) {
            project.write(&format!("{count}/lines.txt"), format!("{text}\n"));
            code.push(text.to_owned());
            count += 1;
        }
    }
    let search =
        |query| project.run(&["search", "--mode", "regex", query, "--limit", "1000", "--token-budget", "100000"]);
    let (hits, all) = (search(&NOISE[..10]), search("."));
    assert!(hits.contains(&format!("{} lines with", secrets.len())), "{hits}");
    wrong.extend(secrets.into_iter().filter(|(_, value)| hits.contains(value)).map(|(text, _)| text));
    wrong.extend(code.into_iter().filter(|text| !text.lines().all(|line| all.contains(line.trim()))));
    wrong.sort();
    // FIXME: the first and last are masked though they are code, and the other is shown.
    assert_eq!(
        wrong,
        ["assert_eq!(get(\"password\"), \"field1\");", "my $password = q(@@);", "token = xhrV2ReqCtxMgr"]
    );
}

#[test]
fn a_value_below_its_name_is_hidden_in_a_diff_and_in_a_finding() {
    let deployment = |value: &str| format!("env:\n  - name: DB_PASSWORD\n    value: {value}\npassword: x{value}_1\n");
    let project = Project::new(&[("app.yaml", &deployment("Walnut4821"))]);
    project.commit_all();
    let edits = json!({"edits": [{"path": "app.yaml", "content": deployment("Juniper7305")}]});
    let edited = project.serve(&["--toolsets", "edit"]).text("checkpoint", edits);
    let review = project.try_run(&["review"]);
    assert_eq!(review.code, 1, "{review:?}");
    for answer in [edited, project.run(&["changes", "--view", "hunks"]), review.stdout] {
        assert!(answer.contains("value: [masked:password]"), "{answer}");
        assert!(!answer.contains("Walnut") && !answer.contains("Juniper"), "{answer}");
    }
}

#[cfg(feature = "grammars")]
#[test]
fn a_bare_value_of_a_setting_is_in_no_signature() {
    let files = [("a.yaml", "db:\n  password: aubergine\n"), ("a.properties", "db.password=aubergine\n")];
    let project = Project::new(&files);
    let query = ["query", "MATCH (n) RETURN n.name, n.signature"];
    for words in [&["outline", "a.yaml"][..], &["outline", "a.properties"], &["search", "password"], &query] {
        let answer = project.run(words);
        assert!(answer.contains("password") && !answer.contains("aubergine"), "{answer}");
    }
}

#[test]
fn a_type_or_a_plain_word_blocks_no_review() {
    let project = Project::new(&[("a.py", "")]);
    project.commit_all();
    project.write(
        "schema.graphql",
        "type Mutation {\n  login(password: String!): ID\n}\ninput User {\n  password: String!\n}\n",
    );
    project.write("compose.yaml", "environment:\n  POSTGRES_PASSWORD: aubergine\n");
    let report: Value = serde_json::from_str(&project.try_run(&["review", "--json"]).stdout).unwrap();
    assert_eq!(column(&report["findings"], "file"), ["compose.yaml"]);
    assert_eq!(column(&report["findings"], "severity"), ["medium"]);
}

#[test]
fn files_of_variables_are_neither_printed_nor_passed() {
    #[rustfmt::skip]
    let hidden = [
        ".dev.vars", ".env~", ".envrc.local", ".flaskenv", ".Renviron", ".secrets", "app.env.local", "dist.env",
        "env.production", "registry.env", "sample-app.env", "schema-registry.env",
    ];
    let shown = [".env.dist", ".env.local.example", ".secrets.baseline", "app.env.ts", "env.md", "sample.env"];
    let project = Project::new(&[("a.py", "")]);
    project.commit_all();
    hidden.iter().chain(&shown).for_each(|name| project.write(name, "COLOUR=aubergine\n"));
    project.write("app.env.ts", "const COLOUR = 'aubergine';\n");
    let found = project.call("code_search", json!({"query": "aubergine", "mode": "text"}));
    let mut found = column(&found["results"], "file");
    found.sort();
    assert_eq!(found, shown);
    project.git("add .");
    let review = project.try_run(&["review"]);
    assert!(review.code == 1 && hidden.iter().all(|name| review.stdout.contains(name)), "{review:?}");
    assert!(!review.stdout.contains("aubergine"), "{review:?}");
}
