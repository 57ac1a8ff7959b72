//! Valid code does not block, and wrong code does: in `rutter review` and in `checkpoint`.

use serde_json::json;

use super::{findings, report};
use crate::support::Project;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:\
    4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\nsize 12345\n";

/// Each is a file's extension or name, and its text. The grammars refuse most of them.
const VALID: &[(&str, &str)] = &[
    (".ts", "declare function f<T>(): T;\nconst a = f<typeof import(\"a\")>();\n"),
    (".ts", "const rows = q<{ id: number }[]>`x`;\n"),
    (".ts", "const rows = await db.query<{ id: number }[]>`select (1, it's \"x`;\nconst smile = ':)';\n"),
    (".ts", "interface A {\n  a: string\n  abstract: boolean\n  <T>(a: T): T\n}\n"),
    (".js", "// @flow\nopaque type Id = string;\nfunction f(a: ?Id, b: {| c: number |}): void {}\n"),
    (".tsx", "const a = <p title=\"a\n b\">It's 5 apples & 1) pear {f<typeof import(\"a\")>()}</p>;\n"),
    (".js", "// @flow\nfunction f(a: ?{+b: T}, c: (D<*>) => E): void {\n  if (a == null) {}\n}\n/**\n * });\n */\n"),
    (".kt", "interface B { fun f() }\n"),
    (".kt", "class A { val a = 1 }\nenum class B { C; fun f() = 1 }\n"),
    (".py", "x = *[1], 2\n"),
    (".py", "if a == f(b = 1) or (c := 2): x = *[1], 2\n"),
    (".py", "def f():\n    return *[1], 2  # :)\nfor a in *[1], 2:\n    print(f\"{a=}\", '(')\n"),
    (".cpp", "template <class T> class A {};\ntemplate class A<int>;\nextern template class A<long>;\n"),
    (".cpp", "struct A { using B::operator=; };\nint f(int A::*p, A* a) { return a->*p; }\n"),
    (
        ".c",
        "#ifdef A\nint f(int a) {\n#else\nint f(long a) {\n#endif\n    FOR_ALL(a, +, )\n        g(a);\n    return 0;\n}\n",
    ),
    (".c", "#define check(a) { g(a); }\nvoid f(int a) {\n    check(a)\n    g(a);\n}\n"),
    (".rs", "fn f(a: Box<dyn 'static + Send>) {}\n"),
    (
        ".rs",
        "macro_rules! m { ($($a:tt)~*) => { a = ; } }\nfn f(a: &(dyn 'static + Send), c: char) -> bool { c == '(' }\n",
    ),
    (".go", "package a\n\nvar p = new(1 + 2)\n\nfunc (s S) Map[T any]() {}\n"),
    (
        ".java",
        "import module java.base;\nclass A { void f(Object o) { switch (o) { case B _, C _ -> {} default -> {} } } }\n",
    ),
    (".sh", "for file do\n  case $file in a) echo \"if (\" ;; esac\ndone\n"),
    (".py", "{% if a %}\nb = (1,\n{% else %}\nb = (2,\n{% endif %}\n3)\n"),
    (".py", POINTER),
    (".json", POINTER),
    (".json", "{\"a\": {{ a }}}\n"),
    (".json", "{\"a\": 1}\n{\"a\": 2}\n"),
    ("tsconfig.json", "{\n  // Why.\n  \"files\": [],\n}\n"),
    (".yaml", "a: {{ .Values.a }} :)\n{{- if .b }}\nb: [1]\n{{- end }}\n"),
];

const WRONG: &[(&str, &str)] = &[
    (".py", "def f(:\n    pass\n"),
    (".py", "def f(a)\n    return a\n"),
    (".py", "if a == 1  # one\n    b = 2\n"),
    (".py", "'''\n{% extends a %}\n'''\na = (1\n"),
    (".py", "a = = 1\n"),
    (".py", "if a = 1:\n    pass\n"),
    (".py", "for in a:\n    pass\n"),
    (".ts", "let a: = 1;\n"),
    (".java", "class A { void f() { int a = 1 } }\n"),
    (".c", "int f() { return 1 }\n"),
    (".py", "a = [1, 2\nb = 3\n"),
    (".py", "a = 'one\nb = 2\n"),
    (".py", "a = {\n    'b': 1\n    'c': 2,\n}\n"),
    (".py", "def f():\n    retrun a\n"),
    (".py", "def (a):\n    pass\n"),
    (".py", "f(a,, b)\n"),
    (".py", "x = *[1], 2\ny = (1\n"),
    (".js", "function f(a {\n  return a;\n}\n"),
    (".js", "const a = ;\n"),
    (".js", "const = 5;\n"),
    (".js", "const a = {\n  b: 1\n  c: 2,\n};\n"),
    (".ts", "function f(): number {\n  if (a) {\n    return 1;\n}\n"),
    (".ts", "const a = 1 +;\n"),
    (".ts", "const a = \"one;\n"),
    (".tsx", "const A = () => {\n  return <p>{a}</p>;\n"),
    (".vue", "<script>\nconst a = (1;\n</script>\n"),
    (".kt", "fun f() {\n    val a = (1\n}\n"),
    (".java", "class A {\n    void f() {\n        int a = 1\n        int b = 2;\n    }\n}\n"),
    (".java", "class A {\n    void f() {\n}\n"),
    (".cs", "class A {\n    void F() {\n        G()\n    }\n}\n"),
    (".c", "int f(void) {\n    int a = 1\n    return a;\n}\n"),
    (".c", "int f(void) {\n    return 0\n}\n"),
    (".cpp", "int f() {\n    std::cout << 1\n    return 0;\n}\n"),
    (".sh", "f() {\n  echo a\n"),
    (".cpp", "int f() {\n    return (1;\n}\n"),
    (".cpp", "int f() {\n    return 1;\n}\n}\n"),
    (".rs", "fn f() {\n    let a = 1\n    let b = 2;\n}\n"),
    (".rs", "fn f( {\n}\n"),
    (".rs", "fn f() {\n    let a = ;\n}\n"),
    (".go", "package a\n\nfunc f() {\n\ta :=\n}\n"),
    (".go", "package a\n\nfunc f() {\n"),
    (".php", "<?php\n$a = 1\n$b = 2;\n"),
    (".rb", "def f(a)\n  if a\n    1\nend\n"),
    (".lua", "function f(a)\n  if a then\n    return 1\nend\n"),
    (".ex", "defmodule A do\n  def f do\n    1\nend\n"),
    (".sh", "if true; then\n  echo a\n"),
    (".scala", "object A {\n  def f(a: Int = 1\n}\n"),
    (".zig", "fn f() void {\n    const a = 1\n}\n"),
    (".ps1", "function F {\n  if ($a) {\n}\n"),
    (".swift", "func f() {\n    print(1\n}\n"),
    ("package.json", "{\"a\": 1,,"),
    ("package.json", "{\"a\": 1,}\n"),
    ("tsconfig.json", "{\"a\": 1 \"b\": 2}\n"),
    (".json", "{\"a\": [1}\n"),
    ("Cargo.toml", "[package\nname = \"a\"\n"),
    (".toml", "a = \n"),
];

fn files(cases: &[(&str, &'static str)]) -> Vec<(String, &'static str)> {
    let name = |(at, &(name, text)): (usize, &(&str, &'static str))| {
        (format!("m{at}/{}{name}", if name.starts_with('.') { "a" } else { "" }), text)
    };
    cases.iter().enumerate().map(name).collect()
}

fn project_with(files: &[(String, &str)]) -> Project {
    let project = Project::new(&[]);
    project.git("init -q");
    files.iter().for_each(|(path, text)| project.write(path, text));
    project
}

#[test]
fn valid_code_passes_a_review() {
    let project = project_with(&files(VALID));
    // The samples use names that they do not define.
    let mut found = findings(&project);
    found.retain(|it| it.contains(" high ") && !it.ends_with("broken-caller"));
    assert_eq!(found, [""; 0]);
    assert!(!project.try_run(&["review"]).stdout.contains("Not checked"));
}

#[test]
fn wrong_code_blocks_a_review() {
    let files = files(WRONG);
    let found = findings(&project_with(&files));
    let blocks = |path: &str| found.iter().any(|it| it.starts_with(path) && it.ends_with("high syntax-error"));
    let missed: Vec<_> = files.iter().filter(|(path, _)| !blocks(path)).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_checkpoint_takes_valid_code_and_refuses_wrong_code() {
    let project = Project::new(&[]);
    let mut client = project.serve(&["--toolsets", "edit"]);
    for (path, text) in files(VALID) {
        client.text("checkpoint", json!({"edits": [{"path": path, "content": text}]}));
    }
    for (path, text) in files(WRONG) {
        let error = client.error("checkpoint", json!({"edits": [{"path": format!("wrong/{path}"), "content": text}]}));
        assert!(error.contains("would add a syntax error"), "{path}: {error}");
    }
}

#[test]
fn a_gap_hides_no_call() {
    let project = project_with(&files(&[
        (".py", "x = *[eval(q)], 2\n"),
        (".ts", "const a = f<typeof import(\"a\")>(eval(q));\n"),
        (".sh", "for file do\n  eval \"$file\"\ndone\n"),
    ]));
    let found = findings(&project);
    assert_eq!(found.iter().filter(|it| it.ends_with("high eval")).count(), 3, "{found:?}");
}

#[test]
fn an_edit_answers_for_its_own_errors_only() {
    let project = Project::new(&[("a.py", "x = *[1], 2\n"), ("b.json", "{\"a\": 1}\n"), ("c.js", "f(1;\n")]);
    project.commit_all();
    project.write("a.py", "import os\ny = *[1], 2\n");
    project.write("c.js", "g();\nf(1;\n");
    assert_eq!(report(&project, &[]).1["findings"], json!([]));
    project.write("a.py", "x = *[1], 2)\n");
    project.write("b.json", "{\"a\": 1,}\n");
    assert_eq!(findings(&project), ["a.py:1 high syntax-error", "b.json:1 high syntax-error"]);
}
