//! Every tool takes a file for the language that the index does, and knows a language by the same names.

use serde_json::json;

use crate::support::{Project, column};

#[test]
fn edits_and_reviews_heed_gitattributes() {
    let project = Project::new(&[
        ("jobs/.gitattributes", "*.job linguist-language=Python\n"),
        ("jobs/clean.job", "import os\ndef clean(name):\n    pass\n"),
    ]);
    project.commit_all();
    let edit = json!({"path": "jobs/clean.job", "search": "clean(name):", "replace": "clean(name:"});
    let refusal = project.serve(&["--toolsets", "code,edit"]).error("checkpoint", json!({"edits": [edit]}));
    assert!(refusal.contains("syntax"), "{refusal}");
    project.write("jobs/clean.job", "import os\ndef clean(name):\n    os.system('rm ' + name)\n");
    let report = project.try_run(&["review"]).stdout;
    assert!(report.contains("jobs/clean.job:3: ") && report.contains(" shell: "), "{report}");
}

#[test]
fn a_search_and_the_settings_take_the_same_names_for_a_language() {
    let project = Project::new(&[
        ("rutter.toml", "[index.extensions]\ngotmpl = \"golang\"\n"),
        ("a.gotmpl", "package a\nfunc total() {}\n"),
        ("b.ipynb", r#"{"cells": [{"cell_type": "code", "source": ["total = 1"]}]}"#),
        ("c.cpp", "int total;\n"),
        ("d.js", "let total;\n"),
        ("e.jsx", "let total;\n"),
    ]);
    let mut client = project.serve(&["--structured"]);
    for (language, files) in
        [("Golang", "a.gotmpl"), ("Jupyter Notebook", "b.ipynb"), ("C++", "c.cpp"), ("jsx", "e.jsx")]
    {
        let found = client.json("code_search", json!({"query": "total", "mode": "word", "language": language}));
        assert_eq!(column(&found["results"], "file").join(" "), files, "{language}");
    }
}
