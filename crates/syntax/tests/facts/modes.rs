//! What must hold of any text, tried on every case of ours and of the resolver's, and on the preludes.

use rutter_model::{CompoundKind, Detailed, Expr, ExprId, Facts, Role, Span, Value, WordKind};
use rutter_syntax::{Language, extract, extract_detailed, language_named, prelude};

use crate::{blocks, entries, is_selected, of_each_language, read};

/// Each with a title.
fn sources() -> Vec<(String, &'static Language, String)> {
    let mut all = Vec::new();
    let pages = of_each_language("facts.md").into_iter().chain(entries("../resolve/tests/cases"));
    for path in pages.filter(|path| is_selected(path)) {
        for block in blocks(&read(&path)).0 {
            let title = format!("{}: {}", path.display(), block.fence);
            all.extend(block.language().map(|language| (title, language, block.text)));
        }
    }
    for path in of_each_language("prelude.stub").into_iter().filter(|path| is_selected(path)) {
        let folder = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
        let stubs = prelude(extract(language_named(folder).unwrap(), "").facts().family()).unwrap();
        all.push((path.display().to_string(), language_named(stubs.language()).unwrap(), read(&path)));
    }
    assert!(!all.is_empty());
    all
}

/// All that the resolver can read, free of the ids of expressions and strings.
fn outline(facts: Facts<'_>) -> Vec<String> {
    let mut rows = Vec::new();
    for (id, def) in facts.def_ids().zip(facts.defs()) {
        let place = (def.line, def.start, def.end, def.scope, def.shape, def.flags);
        rows.push(format!("def {} {:?} {} {place:?}", facts.qualified_name(id), def.kind(), facts.str(def.signature)));
    }
    for scope in facts.scopes() {
        let params: Vec<_> = facts.params(scope).iter().map(|it| (facts.str(it.name), it.flags)).collect();
        rows.push(format!("scope {:?} {params:?}", (scope.kind(), scope.parent, scope.def, facts.str(scope.path))));
    }
    for it in facts.bindings() {
        let place = (it.scope, it.from, it.until, it.def, it.flags);
        rows.push(format!("binding {} {place:?} {}", facts.str(it.name), form(facts, it.value)));
    }
    for it in facts.refs() {
        let place = (it.line, it.column, it.role(), it.is_write(), it.within);
        rows.push(format!("reference {} {place:?} {}", facts.str(it.name), form(facts, it.expr)));
    }
    rows
}

/// The kind of expression that a value is like.
fn form(facts: Facts<'_>, id: ExprId) -> String {
    format!("{:?}", facts.expr(id)).chars().take_while(char::is_ascii_alphabetic).collect()
}

#[test]
fn both_modes_give_the_same_definitions_bindings_and_references() {
    let mut faults = Vec::new();
    for (title, language, text) in sources() {
        let stored = outline(extract(language, &text).facts());
        let detailed = outline(extract_detailed(language, &text).facts.facts());
        if stored != detailed {
            faults.push(format!("{title}: {:?}", stored.iter().zip(&detailed).find(|(one, other)| one != other)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_span_is_on_the_text_that_it_claims() {
    let mut faults = Vec::new();
    // A notebook's spans count the bytes of its code, whose escapes are undone.
    for (title, language, text) in sources().into_iter().filter(|(title, ..)| !title.ends_with(".ipynb")) {
        for text in [text.replace('\n', "\r\n"), text] {
            let found = misplaced(&extract_detailed(language, &text), &text);
            faults.extend(found.into_iter().map(|fault| format!("{title}: {fault}")));
        }
    }
    faults.sort();
    faults.dedup();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_case_that_is_cut_off_or_has_lost_a_character_is_read_alike_in_both_modes() {
    for (title, language, text) in sources().into_iter().filter(|(title, ..)| title.contains("facts.md")) {
        for (at, lost) in text.char_indices().step_by(13) {
            for text in [text[..at].to_owned(), [&text[..at], &text[at + lost.len_utf8()..]].concat()] {
                let detailed = extract_detailed(language, &text).facts;
                assert_eq!(outline(extract(language, &text).facts()), outline(detailed.facts()), "{title}:\n{text}");
            }
        }
    }
}

fn misplaced(Detailed { facts, details }: &Detailed, text: &str) -> Vec<String> {
    let (facts, mut faults) = (facts.facts(), Vec::new());
    let mut check = |is_right: bool, what: &str, name: &str, span: Span| {
        if !is_right || text.get(span.range()).is_none() {
            faults.push(format!("{what} `{name}` is put at `{}`", span.of(text)));
        }
    };
    // Some languages ignore case, and some add a mark to a name.
    let spells = |span: Span, name: &str| {
        let [written, name] =
            [span.of(text), name].map(|it| it.trim_matches(['$', '@', '{', '}']).replace('-', "").to_lowercase());
        written == name || written.ends_with(&format!(":{name}"))
    };
    assert_eq!((details.ref_spans.len(), details.contracts.len()), (facts.refs().len(), facts.defs().len()));
    for (reference, &span) in facts.refs().iter().zip(&details.ref_spans).filter(|(it, _)| !it.is_implicit()) {
        let (name, is_on_line) = (facts.str(reference.name), line(text, span) == reference.line);
        // `super` and an enum's constant call what they do not name, and a module's path may be put together.
        let is_implied = matches!(reference.role(), Role::Call | Role::Import) && is_whole_word(text, span);
        check(is_on_line && (spells(span, name) || is_implied), "the reference", name, span);
        if let (Role::Call, Expr::Call { args, .. } | Expr::New { args, .. }) =
            (reference.role(), facts.expr(reference.expr))
        {
            // A decorator and a macro's text in C have arguments that nobody wrote. A test's body stands for its whole call.
            let is_test =
                |it: ExprId| matches!(facts.expr(it), Expr::Function(scope) if facts.scope(scope).def.get().is_some());
            let is_written =
                |&it: &ExprId| it != ExprId::NONE && facts.expr(it) != Expr::Spread(ExprId::NONE) && !is_test(it);
            let written = facts.list(args).iter().filter(is_written);
            let spans: Vec<Span> = written.map(|argument| details.span(argument)).collect();
            for (at, &span) in spans.iter().enumerate() {
                let is_apart = spans[..at].iter().all(|other| other.end <= span.start || span.end <= other.start);
                let is_within = span != details.span(reference.expr);
                check(span.get().is_some() && is_apart && is_within, "an argument of", name, span);
            }
        }
    }
    for (def, contract) in facts.defs().iter().zip(&details.contracts) {
        check(line(text, contract.name) == def.line, "the definition", facts.str(def.name), contract.name);
    }
    for word in &details.words {
        let name = match word.kind {
            WordKind::Local(id) | WordKind::Argument(id) => match facts.expr(id) {
                Expr::Name { name, .. } | Expr::Named { name, .. } => facts.str(name),
                _ => "no name",
            },
            _ => word.span.of(text),
        };
        check(spells(word.span, name), "the word", name, word.span);
    }
    for id in facts.expr_ids() {
        let span = details.span(id);
        match facts.value(id) {
            // A line end may be written as two characters.
            Some(Value::Literal(_, content)) => {
                let is_there = facts.str(content).lines().all(|line| span.of(text).contains(line.trim()));
                check(is_there, "the literal", facts.str(content), span);
            }
            Some(Value::Compound(kind, _)) if kind != CompoundKind::Other => {
                check(span.get().is_some(), "the value", kind.as_str(), span);
            }
            _ => check(true, "an expression", "", span),
        }
    }
    faults
}

fn line(text: &str, span: Span) -> u32 {
    text.bytes().take(span.start as usize).filter(|&byte| byte == b'\n').count() as u32 + 1
}

fn is_whole_word(text: &str, span: Span) -> bool {
    let (before, after) = (text.get(..span.start as usize), text.get(span.end as usize..));
    !span.of(text).is_empty()
        && before.is_some_and(|it| !it.ends_with(char::is_alphanumeric))
        && after.is_some_and(|it| !it.starts_with(char::is_alphanumeric))
}
