//! `checkpoint` with `symbol` replaces one definition, and nothing beside it.

use serde_json::json;

use super::read;
use crate::support::Project;

/// Each case is a file's name, its text, a symbol, the new definition, and the new text or else words of the refusal.
fn check(cases: &[(&str, &str, &str, &str, &str)]) {
    let project = Project::new(&[]);
    let mut client = project.serve(&["--toolsets", "edit"]);
    let mut wrong = Vec::new();
    for &(path, before, symbol, content, expected) in cases {
        project.write(path, before);
        let arguments = json!({"edits": [{"path": path, "symbol": symbol, "content": content}]});
        let result = client.request("tools/call", json!({"name": "checkpoint", "arguments": arguments}));
        let (after, said) = (String::from_utf8(read(&project, path)).unwrap(), &result["content"][0]["text"]);
        let is_right = match expected.strip_prefix("refused: ") {
            Some(why) => after == before && said.as_str().unwrap().contains(why),
            None => after == expected,
        };
        wrong.extend((!is_right).then(|| format!("{before:?} with {content:?} became {after:?}: {said}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn what_shares_its_line_stays() {
    check(&[
        ("a.js", "function a() {} start();\n", "a", "function a() { go() }", "function a() { go() } start();\n"),
        ("a.js", "function a() {} start();\n", "a", "function a(b) {} start();", "function a(b) {} start();\n"),
        ("a.js", "function a() {} start();\n", "a", "", "start();\n"),
        ("a.js", "function a() {} start();\n", "a", "function a() {} // New.", "refused: would hide the code"),
        ("a.js", "class A { f() {} g() {} }\n", "g", "g() { go() }", "class A { f() {} g() { go() } }\n"),
        ("a.js", "export function a() {} // Why.\n", "a", "export function a(b) {}", "export function a(b) {} // Why.\n"),
        ("a.py", "if DEBUG: LIMIT = 1\n", "LIMIT", "LIMIT = 2", "if DEBUG: LIMIT = 2\n"),
        ("a.py", "if DEBUG: LIMIT = 1\n", "LIMIT", "if DEBUG: LIMIT = 2\n", "if DEBUG: LIMIT = 2\n"),
        ("a.py", "A = 1; start()\n", "A", "A = 2", "A = 2; start()\n"),
        ("a.py", "A = 1  # Why.\n", "A", "A = 2", "A = 2  # Why.\n"),
        ("a.py", "A = 1  # Why.\n", "A", "A = 2  # Since.", "A = 2  # Since.\n"),
        ("a.py", "def f():\n    return 1  # One.\n", "f", "def f():\n    return 2", "def f():\n    return 2\n"),
        ("a.py", "def f(): pass\ndef g(): pass\n", "f", "", "def g(): pass\n"),
        ("a.rs", "enum E { A, B }\n", "A", "A(u8),", "enum E { A(u8), B }\n"),
        ("a.rs", "enum E {\n    A,\n    B,\n}\n", "A", "", "enum E {\n    B,\n}\n"),
        ("a.c", "struct S { int a; };\n", "S", "struct S { long a; };", "struct S { long a; };\n"),
        ("a.c", "#define A 1\nint b;\n", "A", "#define A 2\n", "#define A 2\nint b;\n"),
        ("a.c", "typedef struct S { int a; } T;\n", "T", "typedef struct S { long a; } T;", "typedef struct S { long a; } T;\n"),
        ("a.sh", "f() { :; }; f\n", "f", "f() { ls; }", "f() { ls; }; f\n"),
        ("a.vue", "<script>function a() {}</script>\n", "a", "function a(b) {}", "<script>function a(b) {}</script>\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_shares_its_statement_stays() {
    check(&[
        ("a.c", "int a = 1, b = 2;\n", "a", "int a = 5;", "int a = 5, b = 2;\n"),
        ("a.c", "int a = 1, b = 2;\n", "b", "int b = a + 1;", "int a = 1, b = a + 1;\n"),
        ("a.c", "int a = 1, b = 2;\n", "b", "b = 5", "int a = 1, b = 5;\n"),
        ("a.c", "int a = 1, b = 2;\n", "a", "long a = 5, b = 6;", "long a = 5, b = 6;\n"),
        ("a.c", "int a = 1, b = 2;\n", "a", "", "int b = 2;\n"),
        ("a.c", "int a = 1, b = 2;\n", "b", "", "int a = 1;\n"),
        ("a.c", "int a = 1, b = 2;\n", "a", "long a = 5;", "refused: declared together with b"),
        ("a.c", "int a(void), b(void);\n", "a", "int a(int);", "int a(int), b(void);\n"),
        ("A.java", "class A {\n  private int a = 1, b = 2;\n}\n", "a", "int a = 5;", "class A {\n  private int a = 5, b = 2;\n}\n"),
        ("A.cs", "class A {\n  int a = 1, b = 2;\n}\n", "b", "int b = 5;", "class A {\n  int a = 1, b = 5;\n}\n"),
        ("a.php", "<?php\nconst A = 1, B = 2;\n", "A", "const A = 5;", "<?php\nconst A = 5, B = 2;\n"),
        ("a.ts", "export const a = 1, b = 2;\n", "b", "export const b = 5;", "export const a = 1, b = 5;\n"),
        ("a.ts", "const a = () => 1, b = 2;\n", "a", "const a = () => 5;", "const a = () => 5, b = 2;\n"),
        ("a.py", "a, b = 1, 2\n", "a", "a = 5", "refused: declared together with b"),
        ("a.py", "a, b = 1, 2\n", "a", "a, b = 5, 2", "a, b = 5, 2\n"),
        ("a.py", "a = b = 1\n", "a", "a = 5", "refused: declared together with b"),
        ("a.go", "package a\nvar a, b = 1, 2\n", "a", "var a = 5", "refused: declared together with b"),
        ("a.rb", "class A\n  attr_reader :a, :b\nend\n", "a", "attr_reader :c", "refused: declared together with"),
    ]);
}

#[cfg(feature = "grammars")]
#[test]
#[rustfmt::skip]
fn the_next_entry_keeps_its_comment() {
    check(&[
        ("a.yaml", "a:\n  x: 1\n\n# On b.\nb: 2\n", "a", "a:\n  x: 5", "a:\n  x: 5\n\n# On b.\nb: 2\n"),
        ("a.yaml", "a:\n  x: 1\n# On b.\nb: 2\n", "a", "a:\n  x: 5\n# On b.\n", "a:\n  x: 5\n# On b.\nb: 2\n"),
        ("a.yaml", "a:\n  x:\n    - 1\n  # On y.\n  y: 2\n", "x", "x:\n  - 5", "a:\n  x:\n    - 5\n  # On y.\n  y: 2\n"),
        ("a.yaml", "a:\n  x: 1\n", "x", "x: |\n  # Text.\n  more", "a:\n  x: |\n    # Text.\n    more\n"),
        ("a.toml", "[a]\nx = 1\n\n# On b.\n[b]\n", "a", "[a]\nx = 5", "[a]\nx = 5\n\n# On b.\n[b]\n"),
        ("a.toml", "x = 1 # Why.\n# On y.\ny = 2\n", "x", "x = 5", "x = 5 # Why.\n# On y.\ny = 2\n"),
        ("a.ini", "[a]\nx = 1\n\n; On b.\n[b]\ny = 2\n", "a", "[a]\nx = 5", "[a]\nx = 5\n\n; On b.\n[b]\ny = 2\n"),
        ("a.md", "# A\nOld.\n\n# B\n", "A", "# A\nNew.\n", "# A\nNew.\n\n# B\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_is_indented_as_the_file_is_and_strings_are_not() {
    let (spaces, tabs) = ("class A:\n    def f(self):\n        return 1\n", "class A:\n\tdef f(self):\n\t\treturn 1\n");
    let rust = "impl A {\n    fn f() {\n        1\n    }\n}\n";
    check(&[
        ("a.py", spaces, "f", "def f(self):\n    return 2\n", &spaces.replace('1', "2")),
        ("a.py", spaces, "f", "\n    def f(self):\n        return 2", &spaces.replace('1', "2")),
        ("a.py", spaces, "f", "def f(self):\n        return 2", &spaces.replace('1', "2")),
        ("a.py", spaces, "f", "def f(self):\n\treturn 2", &spaces.replace('1', "2")),
        ("a.py", spaces, "f", "@a\n    def f(self):\n        return 1", &spaces.replace("def", "@a\n    def")),
        ("a.py", tabs, "f", "def f(self):\n    return 2", &tabs.replace('1', "2")),
        ("a.py", tabs, "f", "def f(self):\n\treturn 2", &tabs.replace('1', "2")),
        ("a.py", tabs, "f", "    def f(self):\n        if a:\n            return 1", &tabs.replace("return", "if a:\n\t\t\treturn")),
        ("a.py", spaces, "f", "def f(self):\n    return '''a\nb\n  c\n'''", &spaces.replace('1', "'''a\nb\n  c\n'''")),
        ("a.py", spaces, "f", "def f(self):\n        return '''a\nb'''", &spaces.replace('1', "'''a\nb'''")),
        ("a.py", tabs, "f", "def f(self):\n    return '''a\n    b'''", &tabs.replace('1', "'''a\n    b'''")),
        ("a.rs", rust, "A::f", "fn f() {\n    r\"a\nb\"\n}", &rust.replace('1', "r\"a\nb\"")),
        ("a.rs", rust, "A::f", "fn f() {\n        2\n    }", &rust.replace('1', "2")),
        ("a.js", "class A {\n  f() {}\n}\n", "f", "f() {\n  `a\n${b}\n`\n}", "class A {\n  f() {\n    `a\n${b}\n`\n  }\n}\n"),
        ("a.sh", "if a; then\n  f() { :; }\nfi\n", "f", "f() {\n  cat <<E\na\nE\n}", "if a; then\n  f() {\n    cat <<E\na\nE\n  }\nfi\n"),
        ("a.rb", "class A\n  def f; end\nend\n", "f", "def f\n  <<E\na\nE\nend", "class A\n  def f\n    <<E\na\nE\n  end\nend\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_comment_above_is_kept_or_replaced_and_never_doubled() {
    check(&[
        ("a.rs", "/// Old.\nfn f() {}\n", "f", "fn f() { g() }", "/// Old.\nfn f() { g() }\n"),
        ("a.rs", "//! File.\n/// Old,\n/// long.\nfn f() {}\n", "f", "/// New.\nfn f() {}", "//! File.\n/// New.\nfn f() {}\n"),
        ("a.go", "package a\n\n// Part.\n\n// F is.\nfunc F() {}\n", "F", "// F is.\nfunc F(a int) {}", "package a\n\n// Part.\n\n// F is.\nfunc F(a int) {}\n"),
        ("a.ts", "class A {\n  /** Old. */\n  f() {}\n}\n", "f", "/**\n * New.\n */\nf() {}", "class A {\n  /**\n   * New.\n   */\n  f() {}\n}\n"),
        ("a.ts", "/** File. */\n/** Old. */\nexport function f() {}\n", "f", "/** New. */\nexport function f() {}", "/** File. */\n/** New. */\nexport function f() {}\n"),
        ("a.sh", "#!/bin/sh\n# Old.\nf() { :; }\n", "f", "# New.\nf() { :; }", "#!/bin/sh\n# New.\nf() { :; }\n"),
        ("a.py", "a = 1  # On a.\ndef f(): pass\n", "f", "# New.\ndef f(): pass", "a = 1  # On a.\n# New.\ndef f(): pass\n"),
        ("a.ex", "defmodule A do\n  @doc \"Old.\"\n  def f, do: 1\nend\n", "f", "@doc \"New.\"\ndef f, do: 1", "defmodule A do\n  @doc \"New.\"\n  def f, do: 1\nend\n"),
    ]);
}

#[test]
fn what_names_no_one_definition_or_is_none_is_refused() {
    let twins = "class A:\n    def f(): pass\nclass B:\n    def f(): pass\n";
    let notebook = r#"{"cells": [{"cell_type": "code", "source": ["def f(): pass"]}], "nbformat": 4}"#;
    check(&[
        ("a.py", twins, "f", "", "refused: A.f (line 2), B.f (line 4)"),
        ("a.py", twins, "A.f", "return 2", "refused: header included"),
        ("a.c", "int f(void);\nint f(void) { return 1; }\n", "f", "long f(void);", "refused: whole new definition"),
        ("a.ipynb", notebook, "f", "def f():\n    pass", "refused: JSON strings"),
    ]);
}

#[test]
fn a_dropped_decorator_is_named() {
    let project = Project::new(&[
        ("a.py", "@app.route('/a')\n@login_required\ndef f(): pass\n"),
        ("a.rs", "#[derive(Debug)]\nstruct S;\n"),
        ("A.java", "class A {\n  @Override\n  void f() {}\n  @Test void g() {}\n}\n"),
    ]);
    let edits = json!([
        {"path": "a.py", "symbol": "f", "content": "@app.route('/b')\ndef f(): pass"},
        {"path": "a.rs", "symbol": "S", "content": "struct S(u8);"},
        {"path": "A.java", "symbol": "f", "content": "void f() {}"},
        {"path": "A.java", "symbol": "g", "content": "@Test void g() { f(); }"},
    ]);
    let text = project.serve(&["--toolsets", "edit"]).text("checkpoint", json!({"edits": edits}));
    let said: Vec<&str> = text.lines().filter(|line| line.contains("no longer has")).collect();
    let expected = [
        "a.py: f no longer has @login_required",
        "a.rs: S no longer has #[derive]",
        "A.java: f no longer has @Override",
    ];
    assert_eq!(said, expected, "{text}");
}
