//! JavaScript and TypeScript block on what their parser refuses, and on nothing else.

use super::findings;
use crate::support::Project;

const VALID: &[(&str, &str)] = &[
    ("js", "if (done) return;\nwith (a) { b = 010; }\nvar await = 1, let = 2;\n<!-- old\n"),
    ("js", "const data = await (load());\nfor await (const row of data) show(<Row {...row} a:b=\"&\" />);\n"),
    ("js", "@sealed\nexport class A {\n  @bound accessor b = 1;\n  static { using c = open(); }\n}\n"),
    ("cjs", "#!/usr/bin/env node\nif (new.target) return;\n"),
    ("mjs", "import a from './a.json' with { type: 'json' };\nimport defer * as b from 'b';\nawait /x/.test(a);\n"),
    ("ts", "const a = <string>b, c = <T>(d: T) => d;\nexport type * from 'e';\ninterface F<in out T> {}\n"),
    ("d.ts", "export const a: number;\nexport function b(): void;\nexport class C { d(): void }\n"),
    ("tsx", "const a = <T,>(b: T) => <List<T> rows={b} />;\n"),
    ("js", "// @flow\nimport typeof A from 'a';\ntype B = {| +c: ?string, ...D |};\nf((e: any), <T: G>(h: T) => h);\n"),
    (
        "js",
        "/* Licence. */\n/* @flow */\ndeclare export function a(string, ?number): void;\nopaque type B: C = D<*>;\n",
    ),
    ("js", "import type { A } from 'a';\nexport default function b(c: ?A, d: {| e: 1 |}): void {}\n"),
    ("js", "const a = {{ a|safe }};\n{% if b %}\nstart({\n{% else %}\nresume({\n{% endif %}\n});\n"),
    ("html", "<script>const a = <%= a %>, b = '{% url 'b' %}'; {% if c %} d( {% endif %}</script>\n"),
    (
        "vue",
        "<template><p v-for=\"a in b\" @click=\"c(); d = 1\">{{ e | f( }}</p></template>\n<script setup>await g()</script>\n",
    ),
    ("svelte", "<script>export let a; $: b = a;</script>\n{#if a}{b}{:else}{@html b}{/if}\n"),
    (
        "astro",
        "---\nconst a = await b();\nif (!a) return Astro.redirect('/');\n---\n<p>{a.map((c) => <i>{c}</i>)}</p>\n",
    ),
];

/// Each with the line of its one finding.
const WRONG: &[(&str, &str, u32)] = &[
    ("jsx", "const a = (\n  <div>\n    <p>one</b>\n  </div>\n);\n", 3),
    ("tsx", "const a = (\n  <div>\n    <p>one\n  </div>\n);\nnext();\n", 3),
    ("jsx", "const a = <p /><p />;\n", 1),
    ("js", "if (a) {\n  b();\n} else else {\n  c();\n}\n", 3),
    ("js", "import\n", 1),
    ("ts", "a();\nimport;\nb();\n", 2),
    ("ts", "function a() {\n  if (b) {\n    c();\n}\n\nfunction d() {}\n", 2),
    ("ts", "class A {\n  b() {\n    c(1;\n  }\n}\n", 3),
    ("ts", "const a = `one;\nconst b = `two`;\n", 1),
    ("ts", "const a = <p>one</p>;\n", 1),
    ("js", "function a() {\n  await b();\n}\n", 2),
    ("js", "a(b: 1);\n", 1),
    ("js", "a() + 1 = 2;\n", 1),
    ("js", "// @flow\nfunction a(b: ?C) {\n  d(b;\n}\n", 3),
    ("js", "// @flow\nconst a: {| b: 1 |} = c;\nconst d = ;\n", 3),
    ("js", "const a = '\\\n{% b %}\\\n';\nconst c = ;\n", 4),
    ("svelte", "<script lang=\"ts\">\n  let a: = 1;\n</script>\n", 2),
];

fn syntax_errors(files: impl Iterator<Item = (&'static str, &'static str)>) -> Vec<String> {
    let project = Project::new(&[]);
    project.git("init -q");
    files.enumerate().for_each(|(at, (extension, text))| project.write(&format!("m{at:02}.{extension}"), text));
    let mut found: Vec<String> =
        findings(&project).into_iter().filter(|it| it.ends_with("high syntax-error")).collect();
    found.sort();
    found
}

#[test]
fn no_dialect_blocks() {
    assert_eq!(syntax_errors(VALID.iter().copied()), [""; 0]);
}

#[test]
fn each_mistake_blocks_once_at_its_line() {
    let expected = WRONG.iter().enumerate().map(|(at, it)| format!("m{at:02}.{}:{} high syntax-error", it.0, it.2));
    assert_eq!(syntax_errors(WRONG.iter().map(|it| (it.0, it.1))), expected.collect::<Vec<_>>());
}

#[test]
fn an_old_error_hides_no_new_one() {
    let project = Project::new(&[("a.ts", "const a = ;\nb();\n")]);
    project.commit_all();
    project.write("a.ts", "c();\nconst a = ;\nb();\n");
    assert_eq!(findings(&project), [""; 0]);
    project.write("a.ts", "c();\nconst a = ;\nb(1 2);\n");
    assert_eq!(findings(&project), ["a.ts:3 high syntax-error"]);
}
