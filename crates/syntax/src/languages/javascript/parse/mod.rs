//! Runs oxc, which knows neither a file's dialect nor its stack's limit, and gives nothing for most broken text.
//!
//! Such text is read in two steps: [`scanner`] closes what is left open, and [`mend`] writes over what is still refused.

mod depth;
mod flow;
mod items;
mod lexemes;
mod mend;
mod offsets;
mod scanner;
mod tokens;

use oxc_allocator::Allocator;
use oxc_parser::config::{NoTokensParserConfig, ParserConfig, TokensParserConfig};
use oxc_parser::{Kind, ParseOptions, Parser, ParserReturn};
use oxc_span::{GetSpan, SourceType};
use rutter_model::{Fault, GapKind, Span};

use self::depth::Depth;
pub(super) use self::offsets::Offsets;
use self::scanner::Scan;
pub(super) use self::tokens::tokens;

pub(super) struct Parsed<'a> {
    pub(super) tree: ParserReturn<'a>,
    /// From the text that was parsed to the text that was given.
    pub(super) offsets: Offsets,
    /// In the order of the text.
    pub(super) faults: Vec<Fault>,
}

pub(super) fn parse<'a>(allocator: &'a Allocator, text: &'a str, dialect: SourceType) -> Parsed<'a> {
    let depth = Depth::of(text);
    if depth.may_be_excessive && Scan::by_layout(text).has(GapKind::TooDeep) {
        // What is cut out may leave a hole that the parser refuses.
        let mut parsed = recover(allocator, text, dialect, Certainty::OfAll);
        parsed.faults.retain(|fault| matches!(fault.kind, GapKind::TooDeep | GapKind::Unparsed));
        return parsed;
    }
    let parsed = depth.with_stack(|| {
        let tree = parse_any_goal(allocator, text, dialect);
        let is_flow = || tree.is_flow_language || flow::has_pragma(text);
        let Some(refusal) = refusals(&tree, text).next() else { return Parsed::whole(tree, Vec::new()) };
        if dialect.is_javascript() && is_flow() {
            parse_flow(allocator, text)
        } else if dialect.is_javascript() && is_at_annotation(text, &refusal) {
            // Node refuses it, and Babel strips it.
            let cause = "a type annotation, which is not JavaScript".to_owned();
            let mut parsed = parse_flow(allocator, text);
            parsed.faults.push(Fault { kind: GapKind::Unparsed, cause, ..refusal });
            Parsed { faults: merged(parsed.faults, text), ..parsed }
        } else if tree.panicked {
            let mut parsed = recover(allocator, text, dialect, Certainty::OfAll);
            parsed.faults.extend(parsed.faults.is_empty().then_some(refusal));
            parsed
        } else {
            let faults = merged(refusals(&tree, text).collect(), text);
            Parsed::whole(tree, faults)
        }
    });
    parsed.unwrap_or_else(|| Parsed::nothing(allocator, text, "the parser would need too much memory"))
}

/// Whether the parser has nothing against a text.
pub(super) fn accepts(text: &str, dialect: SourceType) -> bool {
    let depth = Depth::of(text);
    let is_sound = || run(&Allocator::new(), text, dialect, NoTokensParserConfig).diagnostics.is_empty();
    !depth.may_be_excessive && depth.with_stack(is_sound) == Some(true)
}

impl<'a> Parsed<'a> {
    fn whole(tree: ParserReturn<'a>, faults: Vec<Fault>) -> Self {
        Self { tree, offsets: Offsets::default(), faults }
    }

    fn nothing(allocator: &'a Allocator, text: &str, cause: &str) -> Self {
        let fault = Fault { kind: GapKind::Unparsed, span: Span::new(0, text.len() as u32), cause: cause.to_owned() };
        Self::whole(run(allocator, "", SourceType::mjs(), NoTokensParserConfig), vec![fault])
    }
}

/// One run of the parser. It has `panicked` wherever it gave up.
fn run<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    dialect: SourceType,
    config: impl ParserConfig,
) -> ParserReturn<'a> {
    // CommonJS, Astro and a page's event handlers all return from the top level.
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let mut tree = Parser::new(allocator, text, dialect).with_options(options).with_config(config).parse();
    // At a statement that starts with no token at all, it just ends the program.
    let program = &tree.program;
    let lasts = [
        program.body.last().map(GetSpan::span),
        program.directives.last().map(GetSpan::span),
        program.comments.last().map(|comment| comment.span),
        program.hashbang.as_ref().map(GetSpan::span),
    ];
    let end = lasts.into_iter().flatten().fold(0, |end, span| span.end.max(end));
    let has_rest =
        || text.get(end as usize..).is_some_and(|rest| !rest.trim_start_matches(lexemes::is_blank).is_empty());
    tree.panicked = tree.panicked || !tree.diagnostics.is_empty() && has_rest();
    tree
}

/// The text alone does not say whether it is a script, a module or a file of declarations, so it is whichever suits it best.
fn parse_any_goal<'a>(allocator: &'a Allocator, text: &'a str, dialect: SourceType) -> ParserReturn<'a> {
    let without_tokens = |goal| run(allocator, text, goal, NoTokensParserConfig);
    let with_tokens = |goal| run(allocator, text, goal, TokensParserConfig);
    // With debug assertions, oxc panics if it collects tokens and then gives up.
    let given_up = cfg!(debug_assertions).then(|| without_tokens(dialect)).filter(|tree| tree.panicked);
    let mut best = given_up.unwrap_or_else(|| with_tokens(dialect));
    let damage = |tree: &ParserReturn<'_>| (tree.panicked, tree.diagnostics.len());
    let declarations = (dialect == SourceType::ts()).then(SourceType::d_ts);
    for goal in declarations.into_iter().chain([dialect.with_module(true), dialect.with_commonjs(true)]) {
        if !best.diagnostics.is_empty() && damage(&without_tokens(goal)) < damage(&best).min((true, 0)) {
            best = with_tokens(goal);
        }
    }
    best
}

/// Whether JavaScript's parser stopped at a type, which TypeScript's gets past.
fn is_at_annotation(text: &str, refusal: &Fault) -> bool {
    const SIGNS: [&str; 8] = [":", "<", " as ", "declare ", "enum ", "implements ", "interface ", "type "];
    let line = &text[lexemes::line_around(text, refusal.span.start as usize)];
    let gets_past = || {
        let allocator = Allocator::new();
        let tree = run(&allocator, text, SourceType::tsx(), NoTokensParserConfig);
        refusals(&tree, text).all(|other| other.span.start > refusal.span.end)
    };
    ["import typeof ", "opaque type "].iter().any(|sign| line.contains(sign))
        || SIGNS.iter().any(|sign| line.contains(sign)) && gets_past()
}

/// Most of Flow is TypeScript. The rest is left out, and is no error.
fn parse_flow<'a>(allocator: &'a Allocator, text: &'a str) -> Parsed<'a> {
    let text = allocator.alloc_str(&flow::as_typescript(text));
    match parse_any_goal(allocator, text, SourceType::tsx()) {
        tree if tree.panicked => recover(allocator, text, SourceType::tsx(), Certainty::OfBrackets),
        tree => Parsed::whole(tree, Vec::new()),
    }
}

/// Which refusals show that the text is wrong.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    OfAll,
    /// The parser is that of a neighbouring language, so only a bracket, a quote or an operand that is missing does.
    OfBrackets,
}

fn recover<'a>(allocator: &'a Allocator, text: &'a str, dialect: SourceType, certainty: Certainty) -> Parsed<'a> {
    let scan = Scan::by_layout(text);
    let (closed, offsets) = Offsets::apply(text, &scan.patches);
    let parsed = Depth::of(&closed).with_stack(|| {
        let (mended, repairs) = mend::mend(closed, dialect);
        let tree = parse_any_goal(allocator, allocator.alloc_str(&mended), dialect);
        let mut faults = Vec::new();
        for mend::Repair { mut fault, lacks_operand } in repairs {
            if certainty == Certainty::OfBrackets && !lacks_operand {
                fault = Fault { kind: GapKind::Unparsed, cause: "Flow's own syntax".to_owned(), ..fault };
            }
            faults.push(fault);
        }
        if certainty == Certainty::OfAll {
            faults.extend(refusals(&tree, &mended));
        }
        // What only concerns a bracket that was put in follows from that bracket's fault.
        faults.retain(|fault| !offsets.is_inserted(fault.span));
        faults.iter_mut().for_each(|fault| fault.span = offsets.origin(fault.span));
        (tree, faults)
    });
    let Some((tree, later)) = parsed.filter(|(tree, _)| !tree.panicked) else {
        return Parsed::nothing(allocator, text, "the parser got no further");
    };
    // A template is code only once it is rendered, and Flow's type parameters may have been taken for an element.
    let is_in_doubt = scan.has(GapKind::Unparsed) || certainty == Certainty::OfBrackets && scan.lacks_end_tag;
    let mut faults: Vec<Fault> = scan.patches.into_iter().filter_map(|patch| patch.fault).chain(later).collect();
    faults.iter_mut().filter(|_| is_in_doubt).for_each(|fault| fault.kind = GapKind::Unparsed);
    Parsed { tree, offsets, faults: merged(faults, text) }
}

/// In order, and one for each line: its first has most likely caused the others.
fn merged(mut faults: Vec<Fault>, text: &str) -> Vec<Fault> {
    faults.sort_by_key(|fault| fault.span.start);
    faults.dedup_by(|next, last| {
        let is_near = || !Span::new(last.span.end, next.span.start).of(text).contains('\n');
        let joins = next.kind == last.kind && (next.kind == GapKind::TooDeep || is_near());
        last.span.end = if joins { last.span.end.max(next.span.end) } else { last.span.end };
        joins
    });
    faults
}

fn refusals<'r>(tree: &'r ParserReturn<'_>, text: &'r str) -> impl Iterator<Item = Fault> + 'r {
    tree.diagnostics.iter().map(move |diagnostic| {
        let label = diagnostic.labels.iter().find(|label| label.primary()).or(diagnostic.labels.last());
        let span = label.map_or(Span::default(), |label| Span::new(label.span().start, label.span().end));

        Fault { kind: GapKind::Unexpected, span, cause: cause(&diagnostic.message, span.of(text)) }
    })
}

/// The parser's `message` about `token`, as a part of a sentence.
fn cause(message: &str, token: &str) -> String {
    let is_mark = token.len() <= 4 && token.bytes().all(|byte| byte.is_ascii_punctuation() && byte != b'`');
    match message {
        "Unexpected token" if token.is_empty() => "the code ends too early".to_owned(),
        "Unexpected token" if is_mark || Kind::match_keyword(token) != Kind::Ident => format!("unexpected `{token}`"),
        _ if message.starts_with("Expected a semicolon") => "a `;` or an operator is missing".to_owned(),
        _ if message.starts_with("JSX") => message.trim_end_matches('.').to_owned(),
        _ => {
            let (first, rest) = message.split_at(message.ceil_char_boundary(1));
            first.to_lowercase() + rest.trim_end_matches('.')
        }
    }
}
