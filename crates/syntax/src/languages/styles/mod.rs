//! CSS, SCSS and Less. A class is defined by the first rule of a file that styles it, however that is nested.

mod statements;

use rustc_hash::FxHashSet;
use rutter_model::{DefFlags, Kind, Span};

use self::statements::{Statement, is_in_name};
use crate::builder::{Builder, Decl, Input, Output, Source, Tokens};
use crate::{Language, Level};

/// `&-title` is joined to no more of its parent's selectors than this, and to none that is longer.
const MOST_STEMS: usize = 16;
const LONGEST_STEM: usize = 200;

const fn sheet(name: &'static str, extensions: &'static [&'static str]) -> Language {
    Language::native(name, read).level(Level::Outline).extensions(extensions).is_document(true)
}

pub(super) static CSS: Language = sheet("css", &[".css"]);
pub(super) static LESS: Language = sheet("less", &[".less"]);
pub(super) static SCSS: Language = sheet("scss", &[".scss"]);

/// A class in a selector.
struct Class {
    name: String,
    at: Span,
    /// The rule styles the element that has it, and not one that is near that.
    is_subject: bool,
}

#[derive(Default)]
struct Selectors {
    classes: Vec<Class>,
    /// The classes that they end in, which a nested `&` may continue.
    stems: Vec<String>,
}

fn read(input: Input<'_>) -> Output {
    let (mut source, mut tokens) = (Source::new(input.text, input.file), Tokens::default());
    let statements = statements::split(&mut source, &mut tokens, input.language != CSS.name);
    let mut code = input.text.as_bytes().to_vec();
    source.comments.iter().for_each(|it| code[it.start as usize..it.end as usize].fill(b' '));
    let mut selectors: Vec<Selectors> = Vec::new();
    for Statement { head, block_end, parent } in &statements {
        let stems = parent.map_or(&[][..], |parent| &selectors[parent].stems);
        selectors.push(match head.of(input.text) {
            _ if block_end.is_none() => Selectors::default(),
            rule if rule.starts_with('@') && !rule.starts_with("@at-root") => {
                Selectors { classes: Vec::new(), stems: stems.to_vec() }
            }
            _ => Selectors::read(&code[..head.end as usize], head.start as usize, stems),
        });
    }
    Builder::run(input, &source, &tokens, |b| define(b, &statements, &selectors))
}

fn define(b: &mut Builder<'_>, statements: &[Statement], selectors: &[Selectors]) {
    let all = selectors.iter().flat_map(|it| &it.classes);
    let styled = FxHashSet::from_iter(all.filter(|class| class.is_subject).map(|class| &*class.name));
    for (statement, selectors) in statements.iter().zip(selectors) {
        let Statement { head, block_end, parent } = *statement;
        let whole = Span::new(head.start, block_end.unwrap_or(head.end));
        let decl = |kind, name: Span| Decl::new(kind, whole, name).header_until(head.end).flags(DefFlags::PUBLIC);
        for class in selectors.classes.iter().filter(|it| it.is_subject || !styled.contains(&*it.name)) {
            let name = b.compose(&[".", &class.name]);
            if !b.is_bound(name) {
                // A selector may have several, or only the end of one.
                b.define(decl(Kind::Class, class.at).named(name).header_until(head.start));
            }
        }
        let text = b.source(head);
        if let Some((kind, name)) = declared(text, head.start, parent.is_none()) {
            if !b.is_bound(b.source(name)) {
                b.define(decl(kind, name));
            }
        } else if parent.is_none() && block_end.is_some() && selectors.classes.is_empty() && !text.starts_with('@') {
            b.define(
                decl(Kind::Class, head).named(text.lines().next().unwrap_or_default().trim_end_matches([',', ' '])),
            );
        }
    }
}

/// The mixin, function, animation or variable that a statement declares.
fn declared(text: &str, start: u32, is_outermost: bool) -> Option<(Kind, Span)> {
    let word = |from: usize| from + text.as_bytes()[from..].iter().take_while(|&&byte| is_in_name(byte)).count();
    let (first, rest) = text.split_at(word(usize::from(text.starts_with(['@', '$']))));
    let kind = match first {
        "@mixin" | "@keyframes" => Kind::Macro,
        "@function" => Kind::Function,
        _ => {
            let is_variable =
                first.starts_with("--") || is_outermost && first.starts_with(['$', '@']) && first != "@page";
            let name = Span::new(start, start + first.len() as u32);
            return (is_variable && rest.trim_start().starts_with(':')).then_some((Kind::Variable, name));
        }
    };
    let name = text.len() - rest.trim_start().len();
    Some((kind, Span::new(start + name as u32, start + word(name) as u32)))
}

impl Selectors {
    /// Reads `code` from the offset `at` on.
    fn read(code: &[u8], mut at: usize, outer: &[String]) -> Self {
        let (mut own, mut last) = (Self::default(), Vec::new());
        // Where the classes of the last compound selector start, and how deep the brackets are.
        let (mut compound, mut depth) = (0, 0u32);
        while at <= code.len() {
            let (start, byte) = (at, code.get(at).copied().unwrap_or(b','));
            at += 1;
            match byte {
                b'(' if depth == 0
                    && [":is", ":where", ":local"].iter().any(|it| code[..start].ends_with(it.as_bytes())) => {}
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                b',' => {
                    own.classes[compound..].iter_mut().for_each(|class| class.is_subject = true);
                    own.stems.extend(last.drain(..).filter(|stem: &String| stem.len() <= LONGEST_STEM));
                    compound = own.classes.len();
                }
                b'.' | b'&' => {
                    let (name, end) = name_at(code, at);
                    let is_whole = !matches!(code[end..], [b'#' | b'@', b'{', ..]);
                    last = match byte {
                        b'&' if is_whole => outer.iter().map(|stem| format!("{stem}{name}")).collect(),
                        b'.' if is_whole && name.starts_with(|c: char| !c.is_ascii_digit()) => vec![name.clone()],
                        _ => Vec::new(),
                    };
                    let span = Span::new(start as u32, end as u32);
                    let named = last.iter().filter(|_| !name.is_empty());
                    own.classes.extend(named.map(|name| Class { name: name.clone(), at: span, is_subject: false }));
                    at = end;
                }
                _ if byte.is_ascii_whitespace()
                    && matches!(code[at..], [] | [b',' | b' ' | b'\t' | b'\r' | b'\n', ..]) => {}
                _ => {
                    last.clear();
                    if byte.is_ascii_whitespace() || b">+~".contains(&byte) {
                        compound = own.classes.len();
                    }
                }
            }
        }
        own.stems.truncate(MOST_STEMS);
        own
    }
}

/// The name that starts at an offset, without its escapes, and the offset after it.
fn name_at(code: &[u8], mut at: usize) -> (String, usize) {
    let mut name = Vec::new();
    loop {
        match code[at..] {
            [b'\\', escaped, ..] => {
                name.push(escaped);
                at += 2;
            }
            [byte, ..] if is_in_name(byte) => {
                name.push(byte);
                at += 1;
            }
            _ => return (String::from_utf8_lossy(&name).into(), at),
        }
    }
}
