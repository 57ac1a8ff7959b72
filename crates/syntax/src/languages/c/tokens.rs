//! A lexer for the text that the grammar never sees: what the mask inspects, and the insides of macros.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Literal,
    Mark,
    /// A whole `#` line, with its continuations.
    Directive,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) class: Class,
    pub(super) text: &'t str,
    pub(super) start: usize,
    pub(super) starts_line: bool,
}

impl Token<'_> {
    /// What lies before the first token and after the last.
    pub(super) const EDGE: Self = Self { class: Class::Mark, text: "", start: 0, starts_line: true };

    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn is_word(self) -> bool {
        self.class == Class::Word
    }
}

/// What a word does in a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Name,
    Qualifier,
    Primitive,
    /// `struct` and its kin.
    Tag,
    /// Any other keyword.
    Reserved,
}

pub(super) fn classify(word: &str, cpp: bool) -> Word {
    match word {
        "const" | "volatile" | "static" | "extern" | "inline" | "register" | "_Atomic" | "_Noreturn" | "__inline"
        | "__inline__" | "restrict" | "thread_local" | "constexpr" | "typedef" => Word::Qualifier,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "bool" | "auto" => {
            Word::Primitive
        }
        "struct" | "union" | "enum" => Word::Tag,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break" | "continue" | "return"
        | "goto" | "sizeof" | "asm" | "__asm" | "__asm__" | "__volatile__" | "__extension__" | "_Generic"
        | "_Alignof" | "__alignof__" | "alignof" | "alignas" | "_Alignas" | "offsetof" | "__try" | "__except"
        | "__finally" | "defined" => Word::Reserved,
        _ if !cpp => Word::Name,
        "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval" | "constinit" => Word::Qualifier,
        "class" => Word::Tag,
        "new" | "delete" | "throw" | "try" | "catch" | "template" | "namespace" | "using" | "public" | "private"
        | "protected" | "noexcept" | "override" | "final" | "decltype" | "static_assert" | "requires" | "concept"
        | "co_await" | "co_return" | "co_yield" | "and" | "or" | "not" | "xor" | "typeid" | "this" => Word::Reserved,
        _ => Word::Name,
    }
}

/// Whether a word is spelled the way that macros and attributes are.
pub(super) fn looks_like_macro(word: &str) -> bool {
    let is_annotation = word.starts_with('_') && word.ends_with('_') && word.len() > 2;
    word.starts_with("__") || is_annotation || is_upper_case(word) || has_macro_suffix(word)
}

pub(super) fn is_upper_case(word: &str) -> bool {
    word.len() > 1
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
        && word.bytes().any(|b| b.is_ascii_uppercase())
}

/// `Py_BEGIN_ALLOW_THREADS`, `PyAPI_FUNC`
fn has_macro_suffix(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.split_once('_').is_some_and(|(_, rest)| rest.len() > 3 && is_upper_case(rest))
}

fn is_word_byte(byte: u8) -> bool {
    const IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

/// The tokens of `text`, whose first byte has the offset `base`. Within a macro, `#` is an operator.
pub(super) fn tokens(text: &str, base: usize, has_directives: bool) -> Vec<Token<'_>> {
    let (bytes, mut at, mut starts_line) = (text.as_bytes(), 0, true);
    let mut all = Vec::with_capacity(text.len() / 6);
    while let Some(&byte) = bytes.get(at) {
        if let Some(end) = trivia_end(bytes, at) {
            starts_line |= byte == b'\n';
            at = end;
            continue;
        }
        let is_directive = byte == b'#' && has_directives && starts_line;
        let (class, end) = if is_directive { (Class::Directive, directive_end(bytes, at)) } else { token_at(text, at) };
        all.push(Token { class, text: text.get(at..end).unwrap_or_default(), start: base + at, starts_line });
        (at, starts_line) = (end, false);
    }
    all
}

/// What the token that starts at `at` is, and where it ends.
#[inline]
pub(super) fn token_at(text: &str, at: usize) -> (Class, usize) {
    let bytes = text.as_bytes();
    match bytes[at..] {
        [b'"' | b'\'', ..] => (Class::Literal, quoted_end(bytes, at)),
        [b'0'..=b'9', ..] => (Class::Literal, run_end(bytes, at, |byte| is_word_byte(byte) || b".'".contains(&byte))),
        [byte, ..] if is_word_byte(byte) => word_or_string(text, at),
        [b':', b':', ..] | [b'-', b'>', ..] | [b'#', b'#', ..] => (Class::Mark, at + 2),
        _ => (Class::Mark, at + 1),
    }
}

fn run_end(bytes: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    at + bytes[at..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// The end of the white space, comment or line continuation at `at`.
#[inline]
pub(super) fn trivia_end(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = &bytes[at..];
    let length = match rest {
        [b' ' | b'\t', ..] => rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count(),
        [byte, ..] if byte.is_ascii_whitespace() => 1,
        [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
        [b'/', b'*', inner @ ..] => memchr::memmem::find(inner, b"*/").map_or(rest.len(), |end| end + 4),
        _ => return None,
    };
    Some(at + length)
}

fn quoted_end(bytes: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' if bytes[at..].starts_with(b"\\\r\n") => at += 3,
            b'\\' => at += 2,
            _ if byte == bytes[open] => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn word_or_string(text: &str, at: usize) -> (Class, usize) {
    let end = run_end(text.as_bytes(), at, is_word_byte);
    match (&text[at..end], text.as_bytes().get(end)) {
        ("R" | "LR" | "uR" | "UR" | "u8R", Some(b'"')) => {
            let delimiter =
                &text[end + 1..run_end(text.as_bytes(), end + 1, |byte| is_word_byte(byte) || b"*-=|".contains(&byte))];
            let close = format!("){delimiter}\"");
            (Class::Literal, text[end..].find(&close).map_or(text.len(), |length| end + length + close.len()))
        }
        ("L" | "u" | "U" | "u8", Some(b'"' | b'\'')) => (Class::Literal, quoted_end(text.as_bytes(), end)),
        _ => (Class::Word, end),
    }
}

/// The end of a directive's last token.
fn directive_end(bytes: &[u8], mut at: usize) -> usize {
    let mut end = at;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        at = trivia_end(bytes, at).unwrap_or_else(|| {
            end = match byte {
                b'"' | b'\'' => quoted_end(bytes, at),
                _ => run_end(bytes, at + 1, is_word_byte),
            };
            end
        });
    }
    end
}
