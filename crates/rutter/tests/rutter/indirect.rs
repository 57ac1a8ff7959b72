//! Callers that do not name what they run, and namesakes that a call cannot mean.

use serde_json::json;

use crate::support::{Project, column};

/// For each symbol, the functions among its proven callers, then a bar, then those among its possible ones.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[(&str, &str)]) {
    let project = Project::new(files);
    let mut client = project.serve(&["--structured"]);
    let mut found = Vec::new();
    for &(symbol, _) in expected {
        let mut names = |list: &str| {
            let answer = client.json("code_trace", json!({"symbol": symbol, "possible": list == "possible"}));
            let mut names = if answer[list].is_array() { column(&answer[list], "name") } else { Vec::new() };
            names.dedup();
            names.join(" ")
        };
        found.push((symbol, format!("{} | {}", names("results"), names("possible")).trim().to_owned()));
    }
    assert_eq!(found.iter().map(|(symbol, names)| (*symbol, names.as_str())).collect::<Vec<_>>(), expected);
}

#[test]
fn a_function_in_a_struct_is_called_by_whoever_calls_that_field() {
    let header = "struct pattern {\n    const char *title;\n    int (*weave)(int);\n    int (*finish)(void);\n};\n";
    let loom = r#"#include "loom.h"
int work(const struct pattern *p) { return p->weave(3); }
int trim(const struct pattern *p) { return (*p->finish)(); }
"#;
    let patterns = r#"#include "loom.h"
static int twill(int rows) { return rows; }
static int satin(int rows) { return rows; }
static int hem(void) { return 1; }
static int late(int rows) { return rows; }
static const struct pattern book[] = {
    {"twill", twill, hem},
    {.title = "satin", .weave = satin},
};
void change(struct pattern *p) { p->weave = late; }
"#;
    check(
        &[("loom.h", header), ("loom.c", loom), ("patterns.c", patterns)],
        &[("twill", "book | work"), ("satin", "book | work"), ("hem", "book | trim"), ("late", "change | work")],
    );
}

#[test]
fn a_function_is_followed_through_tables_fields_arguments_and_results() {
    let jobs = r#"
def weed(): pass
def water(): pass
def prune(): pass
def mow(): pass
def rake(): pass

CHORES = {"weed": weed}
HOOKS = []

def hook(function):
    HOOKS.append(function)
    return function

@hook
def sweep(): pass

class Timer:
    def __init__(self, action):
        self.action = action
    def fire(self):
        self.action()

def twice(action):
    def repeated():
        action()
    return repeated

def pick() -> Callable:
    return mow

prune_twice = twice(prune)

def plan():
    Timer(water)
    sorted([], key=rake).reverse()
"#;
    let day = r#"
from jobs import CHORES, HOOKS, pick, prune_twice
def by_name(name):
    CHORES[name]()
def all_hooks():
    for each in HOOKS:
        each()
def spring():
    prune_twice()
def summer():
    chore = pick()
    chore()
"#;
    check(
        &[("jobs.py", jobs), ("day.py", day)],
        &[
            ("weed", "CHORES | by_name"),
            ("sweep", "| all_hooks"),
            ("water", "plan | fire"),
            ("prune", "prune_twice | repeated spring"),
            ("mow", "pick | summer"),
            ("rake", "plan |"),
        ],
    );
}

#[test]
fn fields_hold_functions_in_compiled_languages() {
    let go = "package bell\ntype Bell struct { ring func(); mute func() }\nfunc toll() {}\n\
        func build() Bell { return Bell{ring: toll} }\nfunc noon(b Bell) { b.ring() }\nfunc night(b Bell) { b.mute() }\n";
    let rust = "struct Horn { blow: fn() }\nfn honk() {}\nfn make() -> Horn { Horn { blow: honk } }\n\
        fn fog(horn: Horn) { (horn.blow)(); }\n";
    let java = "class Gong {\n  private final Runnable strike;\n  Gong(Runnable strike) { this.strike = strike; }\n\
        void dinner() { strike.run(); }\n  static void boom() {}\n  static Gong cast() { return new Gong(Gong::boom); }\n}\n";
    let csharp = "class Siren {\n  System.Action sound;\n  void Wail() {}\n  void Arm() { sound = Wail; }\n\
        void Raid() { sound(); }\n}\n";
    let php =
        "<?php\nfunction chime() {}\nfunction later($action) { $action(); }\nfunction wind() { later(chime(...)); }\n";
    check(
        &[("bell.go", go), ("lib.rs", rust), ("Gong.java", java), ("Siren.cs", csharp), ("clock.php", php)],
        &[
            ("toll", "build | noon"),
            ("honk", "make | fog"),
            ("boom", "cast | dinner"),
            ("Wail", "Arm | Raid"),
            ("chime", "wind | later"),
        ],
    );
}

#[test]
fn a_wrapped_or_lazy_component_is_rendered_by_its_tag() {
    let screens = r#"import { lazy } from "react";
import Probe from "./Probe";
const Damp = lazy(() => import("./Damp"));
function save() {}
function Button({ onPress }: { onPress: () => void }) { onPress(); }
export function Brood() { return <Probe />; }
export function Winter() { return <Damp />; }
export function Form() { return <Button onPress={save} />; }
"#;
    let probe = "import { memo } from \"react\";\nfunction Probe() {}\nexport default memo(Probe);\n";
    check(
        &[("screens.tsx", screens), ("Probe.tsx", probe), ("Damp.tsx", "export default function Damp() {}\n")],
        &[("Probe.tsx#Probe", "default | Brood"), ("Damp.tsx#Damp", "Damp | Winter"), ("save", "Form | Button")],
    );
}

#[test]
fn a_stores_actions_are_found_through_a_selector_a_pattern_and_its_state() {
    let race = r#"import { create } from "zustand";
function penalties() { return { impose: () => {} }; }
export const useRace = create<{ fire(): void; recall(): void; impose(): void }>(() => ({
  fire: () => {},
  recall: () => {},
  ...penalties(),
}));
"#;
    let committee = r#"import { useRace } from "./race";
export function starter() { const go = useRace((race) => race.fire); go(); }
export function marshal() { const { recall } = useRace(); recall(); }
export function umpire() { useRace.getState().impose(); }
"#;
    check(
        &[("race.ts", race), ("committee.ts", committee)],
        &[("race.ts:4", "| starter"), ("race.ts:5", "| marshal"), ("race.ts#penalties.impose", "| umpire")],
    );
}

#[test]
fn a_member_is_called_through_an_interface_that_its_owner_meets_unsaid() {
    let pump = "export interface Valves { open: () => void }\nexport interface Log { record(): void; flush(): void }\n\
        export function prime(valves: Valves, log: Log) { valves.open(); log.record(); }\n";
    let station = "export class Disk { static record() {} static flush() {} }\nexport class Tape { record() {} }\n\
        export const valves = { open: () => {} };\n";
    let sink = "from typing import Protocol\nclass Sink(Protocol):\n    def drain(self): ...\n\
        class Tub:\n    def drain(self): ...\ndef empty(sink: Sink):\n    sink.drain()\n";
    check(
        &[("pump.ts", pump), ("station.ts", station), ("sink.py", sink)],
        &[
            ("Disk.record", "| prime"),
            ("Tape.record", "|"),
            ("station.ts#valves.open", "| prime"),
            ("Tub.drain", "| empty"),
        ],
    );
}

#[test]
fn source_is_not_proven_to_call_what_only_a_test_installs() {
    check(
        &[
            ("src/caret.ts", "export function nudge(picked: Selection) { picked.modify(); }\n"),
            ("src/__tests__/shims.ts", "export {};\nSelection.prototype.modify = function () {};\n"),
            ("src/__tests__/caret.test.ts", "export function tries(picked: Selection) { picked.modify(); }\n"),
            ("src/clock.c", "long now(void) { return tick(); }\n"),
            ("tests/mock.c", "long tick(void) { return 0; }\n"),
        ],
        &[("modify", "tries | nudge"), ("tick", "| now")],
    );
}

#[test]
fn a_call_is_no_possible_caller_of_what_would_refuse_it() {
    let python = "class Cache:\n    def fetch(self, key, default=None): ...\n\
        def fits(it): it.fetch(1, default=2)\ndef too_many(it): it.fetch(1, 2, 3)\ndef too_few(it): it.fetch()\n\
        def other_name(it): it.fetch(pk=1)\ndef spread(it, all): it.fetch(*all)\ndef unbound(cls, it): cls.fetch(it, 1, 2)\n";
    let php = "<?php\nclass Vault { private function seal() {} function own($other) { $other->seal(); } }\n\
        function outsider($it) { $it->seal(); }\n";
    let script = "export class Lens { zoom(by) {} }\nexport function lenient(it) { it.zoom(1, 2); }\n";
    let rust = "fn shade(x: u8) {}\nfn method() { library::make().shade(1); }\n";
    check(
        &[("cache.py", python), ("vault.php", php), ("lens.js", script), ("lib.rs", rust)],
        &[("fetch", "| fits spread unbound"), ("seal", "| own"), ("zoom", "| lenient"), ("shade", "|")],
    );
}

#[test]
fn a_long_chain_of_results_and_a_name_with_thousands_of_values_leave_calls_proven() {
    let mut code: String = (0..400).map(|at| format!("def step{at}(x): return step{}(x) + 1\n", at + 1)).collect();
    code.push_str("def step400(x): return x\nclass Row:\n    def save(self): ...\ndef fill():\n");
    code.push_str(&"    row = Row()\n    row.save()\n".repeat(1000));
    let calls = Project::new(&[("steps.py", &code)]).run(&["export", "calls"]);
    assert_eq!(calls.lines().count(), 400 + 2 * 1000);
}

#[test]
fn an_object_is_followed_where_types_do_not_show_it() {
    let matcher = r#"
class State:
    def restore(self): ...
class DirectedState:
    def restore(self): ...
class Matcher:
    def __init__(self):
        self.state = State()
    def undo(self):
        self.state.restore()
class DirectedMatcher(Matcher):
    def __init__(self):
        self.state = DirectedState()

class Check:
    def __call__(self): ...
is_valid = Check()

class Graph:
    def neighbours(self): ...
def search(graph):
    walk(graph.neighbours)
def walk(step):
    step()
"#;
    let views = r#"
from matcher import is_valid
class View:
    def render(self): ...
class Cached(View):
    def render(self):
        super().render()
class Logged(View):
    def render(self): ...
class Alone(View):
    def render(self): ...
class Page(Cached, Logged): ...
def submit():
    is_valid()
"#;
    check(
        &[("matcher.py", matcher), ("views.py", views)],
        &[
            ("DirectedState.restore", "| undo"),
            ("Check.__call__", "| submit"),
            ("Graph.neighbours", "| search walk"),
            ("Logged.render", "| render"),
            ("Alone.render", "|"),
        ],
    );
}
