//! HTML, Vue, Svelte and Astro: scripts, and the expressions of templates, are read as JavaScript or TypeScript.

pub(super) mod angular;
pub(crate) mod classes;
mod go;
mod jinja;
mod tags;
mod thymeleaf;

use std::ops::Range;

use self::tags::{Attribute, Tag, closing_brace};
use super::javascript::{self, JAVASCRIPT, TSX, TYPESCRIPT};
use crate::Language;
use crate::embedded::{Embedded, Use, blank};

const FAMILY: &str = "javascript";

pub(super) static ASTRO: Language =
    Language::embedding("astro", |text| read(text, Dialect::Astro)).family(FAMILY).extensions(&[".astro"]);

pub(super) static GO_TEMPLATE: Language = Language::embedding("gotemplate", |text| read(text, Dialect::Html))
    .family(FAMILY)
    .extensions(&[".gohtml", ".gotmpl", ".tmpl"])
    .only_if(|_, text| go::is_template(text))
    .is_document(true);

pub(super) static HTML: Language = Language::embedding("html", |text| read(text, Dialect::Html))
    .family(FAMILY)
    .extensions(&[".html", ".htm"])
    .is_document(true);

pub(super) static SVELTE: Language =
    Language::embedding("svelte", |text| read(text, Dialect::Svelte)).family(FAMILY).extensions(&[".svelte"]);

pub(super) static VUE: Language =
    Language::embedding("vue", |text| read(text, Dialect::Vue)).family(FAMILY).extensions(&[".vue"]);

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Astro,
    Html,
    Svelte,
    Vue,
}

struct Page<'t> {
    text: &'t str,
    dialect: Dialect,
    host: &'static Language,
    code: Vec<u8>,
    uses: Vec<Use>,
}

fn read(text: &str, dialect: Dialect) -> Embedded {
    let host = if dialect == Dialect::Astro { &TYPESCRIPT } else { &JAVASCRIPT };
    let mut page = Page { text, dialect, host, code: text.as_bytes().to_vec(), uses: Vec::new() };
    blank(&mut page.code, 0..text.len());
    let mut at = page.front_matter().unwrap_or(0);
    while let Some(next) = memchr::memchr2(b'<', b'{', &text.as_bytes()[at..]) {
        at += next;
        at = if text[at..].starts_with('{') { page.braces(at) } else { page.element(at) };
    }
    let mut embedded =
        Embedded { uses: page.uses, is_module: dialect != Dialect::Html, ..Embedded::new(page.host, page.code) };
    match dialect {
        Dialect::Html if text.contains("{%") => embedded.uses.extend(jinja::uses(text)),
        Dialect::Html if thymeleaf::is_template(text) => embedded.uses.extend(thymeleaf::uses(text)),
        Dialect::Html if go::is_template(text) => embedded.uses.extend(go::uses(text)),
        Dialect::Html => {
            embedded.further = |b, text| {
                classes::read(b, text);
                angular::read(b, text, 0..text.len());
            };
        }
        _ => {}
    }
    embedded
}

impl Page<'_> {
    /// Astro's script, between two lines of `---`. Gives the offset after it.
    fn front_matter(&mut self) -> Option<usize> {
        let rest = self.text.trim_start().strip_prefix("---").filter(|_| self.dialect == Dialect::Astro)?;
        let start = self.text.len() - rest.len();
        let end = start + rest.find("\n---")?;
        self.keep(start..end);
        Some(end + "\n---".len())
    }

    /// Reads what starts with the `<` at `at`, and gives the offset after it.
    fn element(&mut self, at: usize) -> usize {
        let text = self.text;
        if text[at..].starts_with("<!--") {
            return text[at..].find("-->").map_or(text.len(), |length| at + length);
        }
        let Some(tag) = Tag::at(text, at) else { return at + 1 };
        let name = &text[tag.name.clone()];
        let is = |known: &str| name == known || self.dialect == Dialect::Html && name.eq_ignore_ascii_case(known);
        if is("script") {
            return self.script(&tag);
        }
        if is("style") {
            return tag.raw_content(text).end;
        }
        let is_kebab = self.dialect == Dialect::Vue && name.contains('-');
        if self.dialect != Dialect::Html && (is_kebab || name.starts_with(char::is_uppercase)) {
            let first = name.split('.').next().unwrap_or(name);
            self.uses.push(Use::Name {
                name: pascal_case(first),
                at: tag.name.start as u32..(tag.name.start + first.len()) as u32,
            });
        }
        tag.attributes.iter().for_each(|attribute| self.attribute(attribute));
        tag.end
    }

    fn script(&mut self, tag: &Tag) -> usize {
        let value = |name| tag.value(self.text, name).map_or("", |value| &self.text[value]);
        let (kind, content) = (value("type"), tag.raw_content(self.text));
        let is_code = matches!(kind, "" | "module" | "text/babel") || kind.ends_with("script");
        match (value("lang"), kind) {
            ("tsx", _) => self.host = &TSX,
            ("ts" | "typescript", _) | (_, "text/typescript") => self.host = &TYPESCRIPT,
            ("" | "js" | "jsx", _) => {}
            _ => return content.end,
        }
        let source = tag.value(self.text, "src").filter(|it| !self.text[it.clone()].contains([':', '{', '<']));
        if let Some(source) = source.filter(|it| !it.is_empty() && !self.text[it.clone()].starts_with("//")) {
            let path = &self.text[source.clone()];
            let specifier =
                if path.starts_with('.') { path.into() } else { format!("./{}", path.trim_start_matches('/')) };
            self.uses.push(Use::Module { specifier, at: source.start as u32 });
        }
        if is_code && !content.is_empty() {
            self.code[content.start - 1] = b';';
            self.keep(content.clone());
            // The script may end in a line comment.
            self.code.get_mut(content.end).into_iter().for_each(|byte| *byte = b'\n');
        }
        content.end
    }

    fn attribute(&mut self, Attribute { name, value }: &Attribute) {
        let (name, written) = (&self.text[name.clone()], &self.text[value.clone()]);
        match self.dialect {
            Dialect::Html if name.starts_with("on") => self.expression(value.clone()),
            Dialect::Vue if name == "v-for" => {
                let source = [" in ", " of "].iter().find_map(|word| written.find(word).map(|at| at + word.len()));
                source.into_iter().for_each(|at| self.expression(value.start + at..value.end));
            }
            Dialect::Vue if name.starts_with([':', '@']) || name.starts_with("v-") && !name.starts_with("v-slot") => {
                self.expression(value.clone());
            }
            Dialect::Astro | Dialect::Svelte => {
                let mut at = value.start;
                while let Some(open) = self.text.get(at..value.end).and_then(|rest| rest.find('{')) {
                    at = self.braces(at + open);
                }
            }
            _ => {}
        }
    }

    /// Reads what starts with the `{` at `open`, and gives the offset to go on from.
    fn braces(&mut self, open: usize) -> usize {
        let Some(close) = (self.dialect != Dialect::Html).then(|| closing_brace(self.text, open)).flatten() else {
            return open + 1;
        };
        let inside = &self.text[open + 1..close];
        match self.dialect {
            Dialect::Vue if inside.starts_with('{') && inside.ends_with('}') => self.expression(open + 2..close - 1),
            Dialect::Vue => return open + 1,
            // Markup within the expression is read as markup, and so is no part of it.
            Dialect::Astro if inside.contains("</") || inside.contains("/>") => return open + 1,
            _ => {
                let openers =
                    ["#if ", ":else if ", "#each ", "#await ", "#key ", "@html ", "@render ", "@const ", "..."];
                let rest = openers.iter().find_map(|opener| inside.strip_prefix(opener)).unwrap_or(inside);
                let is_block = inside.starts_with('#');
                let length = [" as ", " then "].iter().find_map(|word| rest.find(word).filter(|_| is_block));
                let start = close - rest.len();
                self.expression(start..start + length.unwrap_or(rest.len()));
            }
        }
        close + 1
    }

    /// Makes a statement of an expression, with the bytes on either side of it. What is not JavaScript is left out.
    fn expression(&mut self, bytes: Range<usize>) {
        let written = &self.text[bytes.clone()];
        let is_object = written.trim_start().starts_with('{');
        let (before, after) = if is_object { (";(", ")") } else { (";", ";") };
        let Some(start) = bytes.start.checked_sub(before.len()).filter(|_| bytes.end < self.code.len()) else { return };
        let statement = [before, written, after].concat();
        let has_room = self.code[start..bytes.start].iter().all(|byte| b" ;\n".contains(byte));
        if has_room
            && !written.trim().is_empty()
            && !written.contains("//")
            && javascript::accepts(self.host, &statement)
        {
            self.code[start..=bytes.end].copy_from_slice(statement.as_bytes());
        }
    }

    fn keep(&mut self, bytes: Range<usize>) {
        self.code[bytes.clone()].copy_from_slice(self.text[bytes].as_bytes());
    }
}

fn pascal_case(name: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    name.split('-').map(capitalised).collect()
}
