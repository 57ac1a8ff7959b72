//! YAML as a tree that knows its lines.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser};

const DEEPEST: usize = 64;
/// Aliases let a short text stand for a huge tree, so a search looks at no more nodes than this.
const MOST_VISITED: usize = 20_000;

#[derive(Default)]
pub(super) struct Yaml {
    pub(super) line: u32,
    /// Of a scalar.
    pub(super) text: String,
    /// A list's items, or a mapping's keys and values in turn.
    children: Vec<Rc<Yaml>>,
    is_mapping: bool,
    height: usize,
}

/// The documents before any fault, and whether there was none.
pub(super) fn documents(text: &str) -> (Vec<Rc<Yaml>>, bool) {
    let (mut documents, mut open, mut anchors) = (Vec::new(), Vec::<(Yaml, usize)>::new(), FxHashMap::default());
    for event in Parser::new_from_str(text) {
        let Ok((event, span)) = event else { return (documents, false) };
        let (line, is_mapping) = (span.start.line() as u32, matches!(event, Event::MappingStart(..)));
        let (node, anchor) = match event {
            Event::MappingStart(anchor, ..) | Event::SequenceStart(anchor, ..) => {
                open.push((Yaml { line, is_mapping, ..Yaml::default() }, anchor));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                let (node, anchor) = open.pop().unwrap_or_default();
                (Rc::new(node), anchor)
            }
            Event::Scalar(text, _, anchor, ..) => {
                (Rc::new(Yaml { line, text: text.into(), ..Yaml::default() }), anchor)
            }
            Event::Alias(anchor) => (anchors.get(&anchor).cloned().unwrap_or_default(), 0),
            _ => continue,
        };
        if node.height > DEEPEST {
            return (documents, false);
        }
        anchors.insert(anchor, node.clone());
        match open.last_mut() {
            Some((parent, _)) => {
                parent.height = parent.height.max(node.height + 1);
                parent.children.push(node);
            }
            None => documents.push(node),
        }
    }
    (documents, true)
}

impl Yaml {
    /// A mapping's own keys and values.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.children.chunks_exact(2).filter(|_| self.is_mapping).map(|pair| (&*pair[0], &*pair[1]))
    }

    /// A list's items or a mapping's keys. A scalar is a list of itself.
    pub(super) fn items(&self) -> Vec<&Self> {
        match self.children.is_empty() {
            true => Vec::from_iter((!self.text.is_empty()).then_some(self)),
            false => self.children.iter().step_by(1 + usize::from(self.is_mapping)).map(|child| &**child).collect(),
        }
    }

    /// The value at `a.b.c`, also through `<<`.
    pub(super) fn get(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |node, key| {
            let merged = || {
                let base = node.own("<<")?;
                base.own(key).or_else(|| base.items().into_iter().find_map(|base| base.own(key)))
            };
            node.own(key).or_else(merged)
        })
    }

    fn own(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(own, _)| own.text == key).map(|(_, value)| value)
    }

    pub(super) fn text_at(&self, path: &str) -> Option<&str> {
        self.get(path).map(|node| &*node.text).filter(|text| !text.is_empty())
    }

    /// The value at `path` from every mapping at any depth.
    pub(super) fn everywhere(&self, path: &str) -> Vec<&str> {
        let mut nodes = vec![self];
        for at in 0..MOST_VISITED {
            let Some(&node) = nodes.get(at).filter(|_| nodes.len() < MOST_VISITED) else { break };
            nodes.extend(node.children.iter().filter(|child| !child.children.is_empty()).map(|child| &**child));
        }
        nodes.into_iter().filter_map(|node| node.text_at(path)).collect()
    }
}
