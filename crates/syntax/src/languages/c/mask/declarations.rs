//! Export and attribute macros. A declaration has room for one type and one name, so any further
//! word in it is a macro.

use smallvec::SmallVec;

use super::{Context, Mask};
use crate::languages::c::tokens::Word;

/// One word of a declaration, with its qualification, template arguments or macro arguments.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    role: Role,
    start: usize,
    end: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Qualifier,
    /// Surely a type.
    Type,
    Name,
    /// A name that is spelled like a macro.
    Macro,
    /// `*` or `&`
    Pointer,
}

/// How far a run of attributes is followed, so that a file of nothing else takes no quadratic time.
const MOST_ATTRIBUTE_TOKENS: usize = 64;

type Parts = SmallVec<[Part; 8]>;

impl Mask<'_> {
    /// Masks the macros in the run of words that starts at `start`, and gives the token after it.
    pub(super) fn declaration(&mut self, start: usize) -> usize {
        let mut parts = Parts::new();
        let mut at = start;
        while let Some(part) = self.part(at) {
            parts.push(part);
            at = part.end;
            if self.text(at - 1) == "operator" && self.cpp {
                break;
            }
        }
        let is_word = |part: &Part| part.role != Role::Pointer;
        let has_neighbours = parts.windows(2).any(|pair| is_word(&pair[0]) && is_word(&pair[1]));
        let is_argument = self.is_in_call()
            && matches!(self.text(start.wrapping_sub(1)), "(" | ",")
            && matches!(self.text(at), ")" | ",");
        match parts[..] {
            [] => return start + 1,
            [first, ..] if is_argument && (has_neighbours || first.role == Role::Type || self.text(at - 1) == "*") => {
                self.type_as_argument(&parts);
            }
            [first, ..] if has_neighbours || first.role == Role::Type || self.is_attributed_pointer(&parts) => {
                return self.keep_type_and_name(&parts);
            }
            _ => {}
        }
        at
    }

    /// `} __packed *entry`
    fn is_attributed_pointer(&self, parts: &[Part]) -> bool {
        self.follows_record(parts) && parts[0].role == Role::Macro && parts.len() > 1
    }

    fn part(&mut self, start: usize) -> Option<Part> {
        let (role, end) = match self.kind(start) {
            None if matches!(self.text(start), "*" | "&") => (Role::Pointer, start + 1),
            None | Some(Word::Reserved) => return None,
            Some(Word::Qualifier) => (Role::Qualifier, start + 1),
            Some(Word::Primitive) => (Role::Type, start + 1),
            Some(Word::Tag) => (Role::Type, self.tagged(start)),
            Some(Word::Name) => {
                let (end, after) = (self.after_path(start), self.after_arguments(start));
                match self.text(start) {
                    "typeof" | "__typeof__" | "__typeof" => {
                        self.blank(start + 1..after);
                        (Role::Type, after)
                    }
                    "__attribute__" | "__attribute" | "__declspec" | "_Pragma" | "__pragma" => {
                        if self.text(start + 3) != "cleanup" {
                            self.blank(start..after);
                        }
                        (Role::Qualifier, after)
                    }
                    _ if end > start + 1 || !self.is_macro(start) => (Role::Name, end),
                    _ if after > end && self.is_amid_declaration(start, after) => {
                        self.blank(start + 1..after);
                        (Role::Macro, after)
                    }
                    _ => (Role::Macro, end),
                }
            }
        };
        Some(Part { role, start, end })
    }

    /// Whether the arguments of the macro at `start` are followed by more of a declaration, at `next`.
    fn is_amid_declaration(&self, start: usize, next: usize) -> bool {
        let is_pointer = self.text(next) == "*" && self.level.announced != Some(Context::List);
        let mut end = self.after_arguments(next);
        while self.text(next).starts_with("__")
            && self.text(end).starts_with("__")
            && end < next + MOST_ATTRIBUTE_TOKENS
        {
            end = self.after_arguments(end);
        }
        let is_trailing = self.is_macro(next) && !self.token(end).is_word();
        let is_word = !matches!(self.kind(next), None | Some(Word::Reserved));
        let is_const_method = self.text(next) == "const" && !self.token(next + 1).is_word();
        if self.holds_declarations() {
            is_pointer || (is_word && !is_trailing && !is_const_method)
        } else {
            // `STACK_OF(Cert) *all = ..`
            is_pointer && start == self.level.statement && matches!(self.text(next + 2), "=" | ";" | ",")
        }
    }

    /// The token after `a::b<c>::d`.
    fn after_path(&self, start: usize) -> usize {
        let mut at = start + 1;
        loop {
            // In a function, angles may be comparisons, between which there is more to look at.
            let closed = self.after_angles(at).filter(|&end| self.holds_declarations() || self.text(end) != "(");
            at = closed.unwrap_or(at);
            match self.text(at) {
                "::" if self.text(at + 1) == "~" => at += 3,
                "::" if self.token(at + 1).is_word() => at += 2,
                _ => return at.min(self.tokens.len()),
            }
        }
    }

    /// Masks the macros in `class EXPORT Name`, and gives the token after it.
    fn tagged(&mut self, tag: usize) -> usize {
        let first = tag + 1 + usize::from(self.kind(tag + 1) == Some(Word::Tag));
        let mut name = first;
        while self.is_macro(name) && self.is_name(self.after_arguments(name)) {
            name = self.after_arguments(name);
        }
        if self.text(name).starts_with("__attr") {
            name = self.after_arguments(name);
        }
        let end = if self.is_name(name) { self.after_path(name) } else { name };
        let defines =
            matches!(self.text(end), "{" | "final") || (self.text(end) == ":" && self.token(end + 1).is_word());
        if !defines && self.text(tag) != "class" {
            return if self.is_name(first) { self.after_path(first) } else { first };
        }
        self.blank(first..name);
        if defines && self.level.parentheses.is_empty() {
            let is_enum = self.text(tag) == "enum";
            self.level.announced = Some(if is_enum { Context::List } else { Context::Record(self.text(name)) });
        }
        end
    }

    /// A type among the arguments of a macro becomes one word, which parses as a value.
    fn type_as_argument(&mut self, parts: &[Part]) {
        let Some(kept) = parts.iter().rfind(|part| !matches!(part.role, Role::Pointer | Role::Qualifier)) else {
            return;
        };
        let first = kept.start + usize::from(self.kind(kept.start) == Some(Word::Tag) && kept.end > kept.start + 1);
        self.blank(parts[0].start..first);
        self.blank(kept.end..parts[parts.len() - 1].end);
        if !self.is_name(first) {
            self.out[self.tokens[first].start] = b'_';
        }
    }

    fn keep_type_and_name(&mut self, parts: &[Part]) -> usize {
        let end = parts[parts.len() - 1].end;
        let name = self.declared_name(parts, end);
        let converts = self.text(end - 1) == "operator" && self.token(end).is_word();
        let class = match self.level.context {
            _ if self.text(end.wrapping_sub(2)) == "::" => self.text(end.wrapping_sub(3)),
            Context::Record(name) => name,
            _ => "",
        };
        let constructs =
            self.text(end) == "(" && (class == self.text(end - 1) || self.text(end.wrapping_sub(2)) == "~");
        let has_type =
            self.follows_record(parts) || converts || constructs || parts.iter().any(|part| part.role == Role::Type);
        let specifiers = || parts.iter().take_while(|part| part.role != Role::Pointer && Some(**part) != name);
        let written = specifiers().filter(|part| part.role == Role::Name).last();
        // Of `EXPORT BOOL WINAPI`, the shortest is likeliest to be the type.
        let shortest =
            || specifiers().filter(|part| part.role == Role::Macro).min_by_key(|part| self.text(part.start).len());
        let ty = written.or_else(shortest).filter(|_| !has_type).copied();
        let mut next = end;
        for &part in parts.iter().filter(|part| matches!(part.role, Role::Name | Role::Macro)) {
            if Some(part) != name && Some(part) != ty {
                let is_trailing = part.end == end && name.is_some() && part.end == part.start + 1;
                next = if is_trailing { self.after_arguments(part.start) } else { end };
                self.blank(part.start..if is_trailing { next } else { part.end });
            }
        }
        next
    }

    /// Whether the type of these parts is one whose body has just closed.
    fn follows_record(&self, parts: &[Part]) -> bool {
        self.record_end.is_some_and(|brace| brace + 1 == parts[0].start)
    }

    /// The part that is being declared, unless that is left out or comes in parentheses.
    fn declared_name(&self, parts: &[Part], end: usize) -> Option<Part> {
        let (opens, after) = (self.text(end) == "(", self.after_arguments(end - 1));
        if opens && self.text(after) == "(" && self.text(end - 1) != "operator" {
            return None;
        }
        // `(__force u32) value`
        let is_cast =
            !self.holds_declarations() && self.text(parts[0].start.wrapping_sub(1)) == "(" && self.text(end) == ")";
        if is_cast && self.text(parts[0].start).starts_with("__") {
            return None;
        }
        let tail =
            parts.iter().rposition(|part| matches!(part.role, Role::Pointer | Role::Type)).map_or(0, |at| at + 1);
        let last = parts[tail..].iter().rfind(|part| part.role != Role::Qualifier).copied();
        let Some(plain) = parts.iter().rposition(|part| part.role == Role::Name).filter(|&at| at >= tail) else {
            // `int FIRST __read_mostly`
            let first = parts[tail..].iter().find(|part| part.role == Role::Macro).copied();
            let is_attribute = last.is_some_and(|part| self.text(part.start).starts_with("__"));
            return if tail > 0 && !opens && is_attribute { first } else { last };
        };
        // `int count GUARDED_BY(lock)`, but not `INLINE u32 __helper(void)`.
        let is_type = |part: &Part| part.role != Role::Qualifier && (part.role != Role::Macro || !opens);
        if self.follows_record(parts) || parts[..plain].iter().any(is_type) { Some(parts[plain]) } else { last }
    }
}
