//! The same tokens in fewer bytes. Tree-sitter's lexer pays for each byte, and most bytes of C are
//! comments, alignment and long names, of which the grammar needs only to know that they are there.

use super::tokens::{Class, token_at, trivia_end};
use crate::tree::Squeezed;

/// Shorter names are left alone, since keywords are among them and there is little to gain.
const SHORTEST_SQUEEZED: usize = 7;

pub(super) fn squeeze(text: &str) -> Squeezed {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let mut out = Squeezed::for_text(bytes);
    while let Some(&byte) = bytes.get(at) {
        at = if let Some(end) = trivia_end(bytes, at) {
            if matches!(byte, b' ' | b'\t') {
                out.stand_in(b' ', at);
            } else if byte == b'/' && end - at > 6 {
                // The end is kept, as it closes the comment or carries it on to the next line.
                out.keep(bytes, at..at + 2);
                out.stand_in(b' ', at + 2);
                let ending = bytes[end - 2..end].iter().rev().take_while(|byte| byte.is_ascii()).count();
                out.keep(bytes, end - ending..end);
            } else {
                out.keep(bytes, at..end);
            }
            end
        } else {
            let (class, end) = token_at(text, at);
            if class == Class::Word && is_plain_name(&bytes[at..end]) {
                out.stand_in(b'z', at);
            } else {
                out.keep(bytes, at..end);
            }
            end
        };
    }
    out
}

/// Whether the grammars of C and C++ surely give a word no meaning of its own.
fn is_plain_name(word: &[u8]) -> bool {
    const KEYWORDS: &[&[u8]] = &[b"static_assert", b"thread_local", b"co_await", b"co_return", b"co_yield"];
    match word {
        _ if word.len() < SHORTEST_SQUEEZED => false,
        // What the mask leaves of a macro.
        [b'_', b'_', b'_', ..] => true,
        [b'_', ..] | [.., b'_', b't'] => false,
        _ => word.contains(&b'_') && !KEYWORDS.contains(&word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nodes(language: &tree_sitter::Language, text: &[u8], offset: impl Fn(usize) -> usize) -> Vec<String> {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(language).unwrap();
        let tree = parser.parse(text, None).unwrap();
        let (mut found, mut left) = (Vec::new(), vec![tree.root_node()]);
        while let Some(node) = left.pop() {
            found.push(format!("{} {}..{}", node.kind(), offset(node.start_byte()), offset(node.end_byte())));
            left.extend(node.children(&mut node.walk()));
        }
        found
    }

    #[test]
    fn the_tree_is_that_of_the_whole_text() {
        let text = "/* Adds\n * up. */\n#include <shop/cart_items.h>\n#define MOST_ITEMS    \t 3\n// carried on \\\r\nto here é\n\
                    static  uint32_t item_count(struct cart_item *first_item) { // café\n\
                    \tputs(\"/* no_comment */\"  \"\\x41_bcdefg\"); return first_item->next_item == NULL ? L'a' : 1'000; }\n\
                    auto raw_text = R\"some_tag( \" /* )some_tag\"; /**/ int größe_in_cm;\n";
        for language in [tree_sitter_c::LANGUAGE, tree_sitter_cpp::LANGUAGE].map(tree_sitter::Language::from) {
            let text = if language.name() == Some("c") { &text[..text.find("auto raw").unwrap()] } else { text };
            let squeezed = squeeze(text);
            assert!(squeezed.bytes().len() < text.len() * 3 / 4);
            assert_eq!(
                nodes(&language, squeezed.bytes(), |at| squeezed.origin(at)),
                nodes(&language, text.as_bytes(), |at| at)
            );
        }
    }

    #[test]
    fn no_keyword_is_taken_for_a_name() {
        for language in [tree_sitter_c::LANGUAGE, tree_sitter_cpp::LANGUAGE].map(tree_sitter::Language::from) {
            let ids = (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_visible(id));
            let keywords =
                ids.filter(|&id| !language.node_kind_is_named(id)).filter_map(|id| language.node_kind_for_id(id));
            assert_eq!(keywords.filter(|word| is_plain_name(word.as_bytes())).collect::<Vec<_>>(), [""; 0]);
        }
    }
}
