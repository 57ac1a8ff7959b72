//! What `dead_code` lists can be deleted. In each project, the names that start with `dead` are all that is.

use serde_json::json;

use crate::support::{Project, column};

fn check(files: &[(&str, &str)]) {
    let arguments = json!({"view": "dead_code", "include_exported": true});
    let mut listed = column(&Project::new(files).call("code_architecture", arguments)["deadCode"], "name");
    let words = files.iter().flat_map(|(_, text)| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut dead = Vec::from_iter(words.filter(|word| word.to_lowercase().trim_start_matches('_').starts_with("dead")));
    listed.sort();
    dead.sort_unstable();
    dead.dedup();
    assert_eq!(listed, dead);
}

#[test]
fn go_methods_that_meet_a_librarys_interface() {
    let main = r#"package main
import ("encoding/json"; "sort"; "example.org/metrics"; "example.org/tui")
type byWeight []int
func (b byWeight) Len() int { return len(b) }
func (b byWeight) Swap(i, j int) {}
func (b byWeight) Less(i, j int) bool { return false }
type crate struct{}
func (c *crate) UnmarshalJSON(data []byte) error { return nil }
// DeadExported has a comment.
func (c *crate) DeadExported() {}
type gauge struct{}
func newGauge() *gauge { return &gauge{} }
func (g *gauge) Collect() {}
func (g *gauge) deadHidden() {}
type screen struct{}
func (s screen) View() {}
func start() tui.Model {
	return screen{}
}
type Store struct{}
func (s *Store) DeadQuery() {}
func route(s *Store, r tui.Router) {}
type Feed struct{}
func (f Feed) Gather() {}
func watch(name string, source metrics.Source) {}
const (
	low = iota
	middle
	high
)
const deadLimit = 3
//export fromC
func fromC() {}
func main() {
	sort.Sort(byWeight{2, 1})
	json.Unmarshal(nil, &crate{})
	g := newGauge()
	metrics.Register(g)
	start()
	route(&Store{}, nil)
	watch("feed", Feed{})
	println(high)
}
"#;
    check(&[("go.mod", "module orchard\n"), ("main.go", main)]);
}

#[test]
fn typescript_objects_mixins_and_loaded_files() {
    let main = "import { Extension, AuthGuard, plug } from 'library';\nimport * as commands from './commands';\n\
        const Pruning = Extension.create({ addKeys() {}, nested: { onUpdate: () => {} } });\n\
        const options = { onOpen() {} };\nconst tools = { used() {}, deadTool() {} };\n\
        class Gate extends AuthGuard('gate') { handleRequest() {} private deadPrivate() {} }\n\
        class Reporter { onFinished() {} }\nclass Cart { deadMethod() {} toJSON() {} }\n\
        class Ticker { constructor() { plug(this) } onTick() {} }\nnew Ticker();\n\
        class DeadError extends Error {}\nexport function deadFunction() {}\n\
        plug(Pruning, options, new Gate(), { reporter: new Reporter() });\ntools.used();\nconsole.log(new Cart(), commands[process.argv[2]]);\n\
        declare global { interface Window { shop: number } }\ndeclare module 'library' { interface Commands {} }\n";
    check(&[
        ("main.ts", main),
        ("env.d.ts", "interface ImportMeta { env: object }\n"),
        (
            "trap.js",
            "export class Trap {\n  constructor() { this.onKey = this.onKey.bind(this); listen(this.onKey) }\n  onKey() {}\n}\nnew Trap();\nconst SERVER = listen(80);\n",
        ),
        (
            "app.module.ts",
            "import { Injectable, Module } from 'library';\n@Injectable()\nclass Pages { deadQuery() {} onModuleInit() {} }\n@Module({ providers: [Pages] })\nexport class App {}\n",
        ),
        ("commands.ts", "export function restock() {}\n"),
        (
            "pages/cart.tsx",
            "export default function Page() {}\nexport function getServerSideProps() {}\nfunction deadHelper() {}\n",
        ),
    ]);
}

#[test]
fn python_classes_that_a_library_holds_or_finds() {
    let app = "import library\n\
        class Stamped:\n    def form_valid(self): pass\nclass Edit(Stamped, library.View): pass\n\
        class Quote:\n    def to_url(self): pass\nlibrary.register(Quote)\n\
        class Sink:\n    def on_line(self): pass\nsink = Sink()\nlibrary.follow(out=sink)\n\
        class Own:\n    def start(self): library.watch(self)\n    def on_event(self): pass\nOwn().start()\n\
        class Backend:\n    def get_user(self): pass\nBACKENDS = ['app.Backend']\n\
        class Plugin: pass\nclass Csv(Plugin): pass\nprint(Plugin.__subclasses__(), BACKENDS)\n\
        class Shell:\n    def run(self, word): getattr(self, word)()\n    def leave(self): pass\nShell().run(input())\n\
        class Walker:\n    def visit_call(self): pass\n    def dead_method(self): pass\nprint(isinstance(Walker(), Walker))\n\
        class DeadError(Exception): pass\n# dead_function was used once.\ndef dead_function(): return 'dead_function'\n";
    check(&[
        ("app.py", app),
        ("dispatch.py", "import sys\ngetattr(sys.walker, f'visit_{sys.kind}')()\n"),
        ("site/settings.py", "TIME_ZONE = 'UTC'\n"),
        ("README.md", "Do not call dead_function.\n"),
    ]);
}

#[test]
fn csharp_method_groups_and_scanned_classes() {
    let program = "using FluentValidation;\npublic class PickValidator : AbstractValidator<int> { }\n\
        public interface IJob { }\npublic class Sweep : IJob { }\npublic class DeadClass { }\n\
        public static class Shuttle {\n  public static readonly object Hook = Threads.Watch(changed: Rewind<string, int>);\n  \
        private static void Rewind<A, B>(B turns) { }\n  private static void DeadMethod() { }\n  \
        static void Main() { typeof(IJob).IsAssignableFrom(null); }\n}\n";
    check(&[("Shuttle.cs", program)]);
}

#[test]
fn java_getters_anonymous_classes_and_a_package_named_samples() {
    let intake = "package org.lab.samples;\npublic class Intake {\n  private int weight;\n  public int getWeight() { return weight; }\n  \
        public String getLabel() { return \"\"; }\n  private static int deadTally() { return 0; }\n  \
        static final Object TASK = new library.Task() { public void tick() {} };\n  \
        public static void main(String[] args) { System.out.println(TASK); }\n}\n";
    let files = [
        ("src/main/java/org/lab/samples/Intake.java", intake),
        ("src/main/resources/templates/intake.ftl.html", "<b>${intake.label}</b>\n"),
        ("run.sh", "#!/bin/sh\njava -jar assay.jar\n"),
    ];
    check(&files);
    assert!(Project::new(&files).run(&["architecture"]).contains("java "));
}

#[test]
fn ruby_classes_that_are_a_librarys() {
    check(&[
        (
            "lib/patch.rb",
            "require 'net/http'\nmodule Net\n  class HTTP\n    private\n    def addr_port; end\n  end\nend\n",
        ),
        ("lib/string.rb", "class String\n  private\n  def squash; end\nend\n"),
        ("config/boot.rb", "class Devise::Mailer\n  private\n  def subject_for; end\nend\n"),
        ("lib/login.rb", "class Login < Devise::Controller\n  private\n  def after_sign_in; end\nend\n"),
        ("bin/start.rb", "APP_PATH = 'config'\n"),
        ("config/initializers/bugs.rb", "module Bugs\n  def self.breadcrumb; end\nend\n"),
        ("lib/cart.rb", "class Cart\n  private\n  def dead_total; end\nend\n"),
    ]);
}

#[test]
fn native_code_that_a_macro_or_another_language_names() {
    check(&[
        (
            "shell.c",
            "#define RUN(word) cmd_##word()\nstatic void cmd_list(void) {}\nstatic void dead_one(void) {}\nvoid crunch(void) {}\nint main(void) { RUN(list); }\n",
        ),
        (
            "node.h",
            "typedef struct tag {\n  struct key {\n    int next;\n  } u;\n} node;\nnode root;\nstruct dead_struct {\n  int gone;\n};\n",
        ),
        ("fast.py", "import ctypes\nctypes.CDLL('shell.so').crunch()\n"),
        (
            "src/lib.rs",
            "struct Cart;\nimpl std::fmt::Display for Cart { fn fmt(&self) {} }\nimpl Cart { fn dead_two(&self) {} }\n",
        ),
    ]);
}
