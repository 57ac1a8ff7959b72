use expect_test::expect;
use serde_json::json;

use super::{answer, callers, flagged, listed};
use crate::support::Project;

const DECLARATIONS: &str = "/** Opens a connection. */
export declare function connect(url: string): Client;
export declare function connect(port: number, host?: string): Client;
export declare class Client {
  /** Sends one message. */
  send(message: string): void;
  close(): void;
  private socket;
}
export * from './box.js';
";
const BOX: &str = "export interface Box<T> { open(): T }\nexport declare function wrap<T>(value: T): Box<T>;\n";
const APP: &str = "import { connect, wrap, Client } from 'wire';
class Cart { total() { return 1; } }
class Mailer { send() {} }
class Logged extends Client { close() {} }
export function main() {
  connect('a').send('hello');
  wrap(new Cart()).open().total();
  connect(1).close();
}
";

fn install(project: &Project, folder: &str, version: &str, declarations: &str) {
    let exports = json!({ ".": { "types": "./dist/index.d.ts", "default": "./dist/index.js" } });
    project.write(&format!("{folder}/package.json"), json!({ "version": version, "exports": exports }).to_string());
    project.write(&format!("{folder}/dist/index.d.ts"), declarations);
    project.write(&format!("{folder}/dist/box.d.ts"), BOX);
}

fn bare() -> Project {
    Project::new(&[("package.json", "{}"), (".gitignore", "node_modules\n"), ("app.ts", APP)])
}

fn installed() -> Project {
    let project = bare();
    install(&project, "node_modules/wire", "1.0.0", DECLARATIONS);
    project
}

#[test]
fn types_flow_through_a_library() {
    let of = |project: &Project| ["Mailer.send", "Cart.total", "Logged.close"].map(|it| callers(project, it));
    assert_eq!(of(&bare()), ["6?", "7?", "8?"]);
    // What `connect` gives may be of the project's subclass.
    assert_eq!(of(&installed()), ["", "7", "8?"]);
}

#[test]
fn the_tools_take_a_symbol_or_a_package() {
    let project = installed();
    let questions: [&[&str]; 8] = [
        &["explore", "wire.connect"],
        &["explore", "Cart.total wire.Client"],
        &["trace", "Client.send"],
        &["trace", "wire"],
        &["trace", "wire.Client.close", "--view", "hierarchy"],
        &["trace", "Logged.close"],
        &["outline", "wire"],
        &["outline", "node_modules/wire/dist/box.d.ts"],
    ];
    expect![[r#"

        ## function connect (node_modules/wire/dist/index.d.ts:2), in wire 1.0.0
         function connect(url: string): Client
         function connect(port: number, host?: string): Client
        > Opens a connection.
        3 uses: app.ts:1,6,8
        ----

        ## app.ts: Cart.total 2
        2	class Cart { total() { return 1; } }

        Cart.total is called in 1 place
         app.ts:7 in main: wrap(new Cart()).open().total();

        ## class Client (node_modules/wire/dist/index.d.ts:4), in wire 1.0.0
         class Client
          send(message: string): void
          close(): void
        2 uses: app.ts:1,4
        ----
        method Client.send (node_modules/wire/dist/index.d.ts:6): in wire 1.0.0; 1 call site
         send(message: string): void
        > Sends one message.
        # call sites
        app.ts
        6	main: connect('a').send('hello');
        ----
        package wire: in wire 1.0.0; 10 proven uses of 6 symbols
        function connect(url: string): Client [2 overloads] — 3 uses: app.ts:1,6,8
        class Client — 2 uses: app.ts:1,4
        function wrap<T>(value: T): Box<T> — 2 uses: app.ts:1,7
        Box: open(): T — 1 use: app.ts:7
        Client: close(): void — 1 use: app.ts:8
        Client: send(message: string): void — 1 use: app.ts:6
        ----
        method Client.close (node_modules/wire/dist/index.d.ts:7): in wire 1.0.0; 1 override
         close(): void
        # overrides
        app.ts
        4	Logged.close
        ----
        method Logged.close (app.ts:4): no proven callers; 1 possible; a library's supertype may use it; overrides Client.close of wire 1.0.0
        # possible call sites
        app.ts
        8	main: connect(1).close();
        ----
        wire, in wire 1.0.0: 10 proven uses of 6 symbols
        function connect(url: string): Client [2 overloads] — 3 uses: app.ts:1,6,8
        class Client — 2 uses: app.ts:1,4
        function wrap<T>(value: T): Box<T> — 2 uses: app.ts:1,7
        Box: open(): T — 1 use: app.ts:7
        Client: close(): void — 1 use: app.ts:8
        Client: send(message: string): void — 1 use: app.ts:6
        interface Box<T>
        ----
        node_modules/wire/dist/box.d.ts, in wire 1.0.0: 3 proven uses of 2 symbols
        function wrap<T>(value: T): Box<T> — 2 uses: app.ts:1,7
        Box: open(): T — 1 use: app.ts:7
        interface Box<T>
    "#]].assert_eq(&questions.map(|words| answer(&project, words)).join("----\n"));
    let error = project.try_run(&["trace", "wire.conect"]).stderr;
    assert!(error.contains("No conect was found in wire, as wire 1.0.0 declares it; nearest: connect."), "{error}");
}

#[test]
fn the_projects_own_symbol_comes_before_a_librarys() {
    let project = installed();
    let text = answer(&project, &["explore", "send"]);
    assert!(text.contains("Mailer.send") && !text.contains("node_modules"), "{text}");
    assert!(!answer(&project, &["search", "Client"]).contains("node_modules"));
}

#[test]
fn an_install_an_upgrade_and_a_removal_are_seen_by_the_next_call() {
    let project = bare();
    let mut client = project.serve(&["--structured"]);
    let mut sends = || listed(&client.json("code_trace", json!({ "symbol": "Mailer.send" })));
    assert_eq!(sends(), "6?");
    install(&project, "node_modules/wire", "1.0.0", DECLARATIONS);
    assert_eq!(sends(), "");
    assert_eq!(callers(&project, "Mailer.send"), "");
    install(&project, "node_modules/wire", "2.0.0", "export declare function connect(url: string): any;");
    assert_eq!(sends(), "6?");
    assert!(
        answer(&project, &["explore", "wire.connect"]).contains("in wire 2.0.0\n function connect(url: string): any")
    );
    install(&project, "node_modules/wire", "3.0.0", DECLARATIONS);
    assert_eq!(callers(&project, "Mailer.send"), "");
    std::fs::remove_dir_all(project.root().join("node_modules")).unwrap();
    assert_eq!((sends(), callers(&project, "Mailer.send")), ("6?".into(), "6?".into()));
}

#[test]
fn a_namesake_that_is_added_later_is_told_from_the_librarys() {
    let project = installed();
    project.write("app.ts", "import { connect } from 'wire';\nconnect('a').send('hello');\n");
    let mut client = project.serve(&["--structured"]);
    client.json("index_status", json!({}));
    project.write("mailer.ts", "export class Mailer { send() {} }");
    assert_eq!(listed(&client.json("code_trace", json!({ "symbol": "Mailer.send" }))), "");
    project.write("mailer.ts", "import { Client } from 'wire';\nexport class Mailer extends Client { send() {} }");
    assert_eq!(listed(&client.json("code_trace", json!({ "symbol": "Mailer.send" }))), "2?");
}

#[test]
fn a_new_use_of_what_the_installed_version_lacks_is_broken() {
    let project = installed();
    project.commit_all();
    let added = "import * as wire from 'wire';
import { conect } from 'wire';
wire.disconnect();
const client = wire.connect('a');
client.sendAll([]);
client.send('fine');
wire.wrap(1).open();
";
    project.write("more.ts", added);
    expect![[r#"
        [
            "2: is not in wire 1.0.0; did you mean connect?",
            "3: is not in wire 1.0.0; did you mean connect?",
            "5: is no member of Client in wire 1.0.0; did you mean send?",
        ]
    "#]]
    .assert_debug_eq(&flagged(&project));
}

#[test]
fn a_damaged_package_costs_only_itself() {
    let project = installed();
    project.write(
        "other.ts",
        "import { a } from 'cut';\nimport { b } from 'half';\nimport { c } from 'odd';\na(); b(); c();\n",
    );
    project.write("node_modules/cut/package.json", r#"{ "version": "1.0.0" }"#);
    project.write("node_modules/cut/index.d.ts", "export declare function z(): void;\nexport declare class A { b(");
    project.write("node_modules/half/package.json", r#"{ "version": "2.0.0", "types": "lib/main.d.ts" }"#);
    project.write("node_modules/odd/package.json", "{ \"vers");
    assert_eq!(callers(&project, "Cart.total"), "7");
    let damaged = || {
        answer(&project, &["status"])
            .lines()
            .filter(|it| it.contains("librar"))
            .map(|it| format!("{it}\n"))
            .collect::<String>()
    };
    expect![[r#"
        libraries: 2 packages installed and imported
        damaged library cut 1.0.0, whose declarations may be lacking: node_modules/cut/index.d.ts has a syntax error at line 2
        damaged library half 2.0.0, whose declarations may be lacking: node_modules/half/lib/main.d.ts is missing
        damaged library odd, whose declarations may be lacking: node_modules/odd/package.json is not valid JSON
    "#]].assert_eq(&damaged());
    project.git("init -q");
    assert_eq!(flagged(&project), [""; 0]);
    project.write("node_modules/half/lib/main.d.ts", "export declare function b(): void;");
    assert!(!damaged().contains("half"));
}

#[test]
fn declarations_merge_as_they_do_for_typescript() {
    let app = "import serve from 'serve';
import { Model } from 'store';
class Own { json() {} save() {} each() {} }
serve().get((response) => response.json());
export function keep(model: Model) { model.find().save(); }
suite('a').each();
";
    let serve = "declare function serve(): serve.App;
declare namespace serve {
  interface Response { json(): void; end(): void }
  interface App { get(handler: (response: Response) => void): void }
}
export = serve;
";
    let project = Project::new(&[
        ("app.ts", app),
        ("node_modules/serve/package.json", r#"{ "version": "1.0.0" }"#),
        ("node_modules/serve/index.js", "module.exports = function () {};"),
        ("node_modules/@types/serve/package.json", r#"{ "version": "1.0.1" }"#),
        ("node_modules/@types/serve/index.d.ts", serve),
        ("node_modules/@types/runner/package.json", r#"{ "version": "1.0.0" }"#),
        ("node_modules/@types/runner/index.d.ts", "declare function suite(name: string): { each(): void };"),
        ("node_modules/store/package.json", r#"{ "version": "1.0.0", "types": "types/index.d.ts" }"#),
        ("node_modules/store/types/index.d.ts", "declare module 'store' {\n  export const version: string;\n}"),
        ("node_modules/store/types/model.d.ts", "declare module 'store' {\n  class Model { find(): Row }\n}"),
        ("node_modules/store/types/row.d.ts", "declare module 'store' {\n  class Row { save(): void }\n}"),
    ]);
    assert_eq!(["Own.json", "Own.save", "Own.each"].map(|it| callers(&project, it)), [""; 3]);
    assert_eq!(["Response.json", "store.Row.save"].map(|it| callers(&project, it)), ["4", "5"]);
}

#[test]
fn what_is_installed_wins_over_what_is_known_of_a_library() {
    let app = "import { useRef } from 'react';\nclass Cart { total() {} }\nuseRef(new Cart()).current.total();\n";
    let project = Project::new(&[("app.ts", app)]);
    assert_eq!(callers(&project, "Cart.total"), "3");
    install(
        &project,
        "node_modules/react",
        "0.1.0",
        "export declare function useRef(value: any): { current: Sum };\nexport declare class Sum { total(): void }",
    );
    assert_eq!(callers(&project, "Cart.total"), "");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_within_the_root_only() {
    use std::os::unix::fs::symlink;
    let project = bare();
    let link = project.root().join("node_modules/wire");
    install(&project, "node_modules/.pnpm/wire@1.0.0/node_modules/wire", "1.0.0", DECLARATIONS);
    symlink(".pnpm/wire@1.0.0/node_modules/wire", &link).unwrap();
    assert_eq!(callers(&project, "Cart.total"), "7");
    install(&project, "../elsewhere/node_modules/wire", "1.0.0", DECLARATIONS);
    std::fs::remove_file(&link).unwrap();
    symlink("../../elsewhere/node_modules/wire", &link).unwrap();
    assert_eq!(callers(&project, "Cart.total"), "7?");
}

#[test]
fn the_cache_is_shared_but_misleads_no_other_project() {
    let [first, second] = [installed(), bare()];
    install(&second, "node_modules/wire", "1.0.0", "export declare function connect(other: boolean): void;");
    let cache = first.beside("cache");
    let explore = |project: &Project| {
        let output = project.command(&["explore", "wire.connect"]).env("XDG_CACHE_HOME", &cache).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(explore(&first).contains("connect(url: string)") && explore(&second).contains("connect(other: boolean)"));
    let only = |folder: std::path::PathBuf| {
        let mut all = Vec::from_iter(std::fs::read_dir(folder).unwrap());
        assert_eq!(all.len(), 1);
        all.remove(0).unwrap().path()
    };
    let stored = only(only(cache.join("rutter/libraries")));
    let (before, mut bytes) = (explore(&first), std::fs::read(&stored).unwrap());
    bytes.iter_mut().skip(40).step_by(97).for_each(|byte| *byte ^= 0x55);
    std::fs::write(&stored, &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(explore(&first), before);
}
