//! What must hold for every language. Each language's own cases are in `rutter-resolve`'s tests.

use rutter_model::{DefId, GapKind};

use crate::{detect, extract, language_named, languages, prelude};

#[test]
fn every_prelude_parses_cleanly() {
    let preludes: Vec<_> = languages().iter().filter_map(|language| prelude(language.family)).collect();
    assert!(!preludes.is_empty());
    for facts in preludes {
        let gaps: Vec<_> = facts.gaps().iter().map(|gap| (gap.start_line, facts.str(gap.cause))).collect();
        assert_eq!(gaps, [], "{}", facts.language());
    }
}

#[test]
fn a_script_is_told_by_its_shebang() {
    assert_eq!(detect("bin/tool", "#!/usr/bin/env python3\n").map(|language| language.name), Some("python"));
    assert_eq!(detect("bin/tool", "#!/usr/bin/ruby3.1 -w\n").map(|language| language.name), Some("ruby"));
    assert_eq!(detect("bin/tool", "#!/bin/sh -e\n").map(|language| language.name), Some("bash"));
    assert!(detect("bin/tool", "plain text").is_none());
}

#[test]
fn deep_nesting_is_reported_and_the_rest_is_read() {
    let text = format!("x = {}1{}\ndef after(): pass\n", "[".repeat(100_000), "]".repeat(100_000));
    let buf = extract(language_named("python").unwrap(), &text);
    let facts = buf.facts();
    assert_eq!(facts.gaps().iter().map(|gap| gap.kind()).collect::<Vec<_>>(), [GapKind::TooDeep]);
    assert_eq!(facts.qualified_name(DefId(1)), "after");
}

#[test]
fn a_definition_keeps_its_signature_doc_and_range() {
    let text = "class Cart:\n    @audited\n    def total(\n        self,  # mine\n        tax=0,\n    ) -> int:\n        \
                \"\"\"Adds it up.\n\n        More.\"\"\"\n        return 1\n\n";
    let buf = extract(language_named("python").unwrap(), text);
    let (facts, def) = (buf.facts(), buf.facts().def(DefId(1)));
    assert_eq!(facts.qualified_name(DefId(1)), "Cart.total");
    assert_eq!(facts.str(def.signature), "def total(self, tax=0) -> int");
    assert_eq!(facts.str(def.doc), "Adds it up.");
    assert_eq!((def.start_line, def.line, def.end_line), (2, 3, 10));
}

#[test]
fn a_shape_ignores_layout_and_the_name_but_not_the_logic() {
    let shape = |text: &str| extract(language_named("python").unwrap(), text).facts().defs().at(0).shape;
    let original = shape("def f(a, b):\n    if a:\n        g('x')\n    return f(b)\n");
    assert_eq!(original, shape("def h(\n  a,\n  b,\n):\n  # why\n  if (a): g(\"x\")\n  return h( b )"));
    assert_ne!(original, shape("def f(a, b):\n    if a:\n        g('y')\n    return f(b)\n"));
    assert_ne!(original, shape("def f(a, b):\n    if a:\n        g('x')\n        return f(b)\n"));
}

#[test]
fn a_repaired_file_keeps_its_comments_and_its_real_errors() {
    let text = "/** Holds one. */\ninterface Box<in out T> {}\nfunction f( {}\n";
    let buf = extract(language_named("typescript").unwrap(), text);
    let facts = buf.facts();
    assert_eq!(facts.str(facts.defs().at(0).signature), "interface Box<in out T>");
    assert_eq!(facts.str(facts.defs().at(0).doc), "Holds one.");
    assert_eq!(facts.gaps().iter().map(|gap| gap.start_line).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_parser_that_gets_no_further_is_stopped() {
    // Rust pasted into Kotlin, on which that grammar never ends.
    let text = "{::HashMap;{ Mutex};
#[derive(Clone, Default)]
impl Item { fn price(&self) u8 { 1 } }
impl Other { fn price(&self) -> u8 { 2 } }
struct Wrapper<T>(T);
struct Handle { item: Item }
impl std::ops::Deref when (shape) {
        is Disc -> shape.roll() // calls: Disc.roll
    }
    if (!(shape as Disc).r for Handle {
    type Target = Item;
    oll()) return // calls: Disc.roll
    if (shape !isfn deref(&self) -> &Item { &self.item }
}
enum Line { One(Item), Many { it Flat) return
";
    let buf = extract(language_named("kotlin").unwrap(), text);
    let facts = buf.facts();
    assert_eq!(facts.gaps().iter().map(|gap| facts.str(gap.cause)).collect::<Vec<_>>(), ["the parser got no further"]);
}
