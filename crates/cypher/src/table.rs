//! The rows of an answer. One becomes JSON or text only when it is asked for.

use serde_json::{Map, Value as Json, json};

use crate::graph::{Edge, Graph, Node};
use crate::limits::Meter;
use crate::value::Value;
use crate::{Error, ErrorKind, Limits, Result};

/// A page holds at least one row, and its JSON is many times this.
const HEAVIEST_ROW: usize = 4 << 20;

pub struct Table<'a> {
    graph: Graph<'a>,
    columns: Vec<String>,
    /// Row after row.
    cells: Vec<Value<'a>>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(graph: Graph<'a>, columns: Vec<String>, cells: Vec<Value<'a>>) -> Self {
        Self { graph, columns, cells }
    }

    pub(crate) fn check_row<'r>(cells: impl Iterator<Item = &'r Value<'a>>) -> Result<()>
    where
        'a: 'r,
    {
        if cells.map(Value::weight).sum::<usize>() > HEAVIEST_ROW {
            let message = "one row is too large to return; take part of its list, as in `list[..100]`, or UNWIND it";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn row_count(&self) -> usize {
        self.cells.len() / self.columns.len()
    }

    /// A node is `{label, name, file, line}`, an edge `{type, from, to}` with its properties, and a path
    /// `{nodes, edges}`.
    pub fn json(&self, row: usize) -> Vec<Json> {
        self.row(row).iter().map(|cell| self.to_json(cell)).collect()
    }

    /// Each cell of about `width` bytes at most. A list that is cut says how many elements it leaves out.
    pub fn text(&self, row: usize, width: usize) -> Vec<String> {
        let shown = |cell: &Value<'a>| match cell.as_str() {
            Some(text) if !text.is_empty() && text != "null" && !text.contains(" | ") => shortened(text, width),
            _ => self.to_text(cell, width),
        };
        self.row(row).iter().map(shown).collect()
    }

    fn row(&self, row: usize) -> &[Value<'a>] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }

    fn to_json(&self, value: &Value<'a>) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(truth) => json!(truth),
            Value::Int(int) => json!(int),
            Value::Float(float) if float.is_finite() => json!(float),
            Value::Float(_) => json!(value.spelled()),
            Value::Text(text) => json!(**text),
            Value::List(items) => items.iter().map(|item| self.to_json(item)).collect(),
            Value::Map(map) => map.entries().map(|(key, value)| (key, self.to_json(value))).collect(),
            Value::Path(parts) => {
                let from = |first| parts.iter().skip(first).step_by(2).map(|it| self.to_json(it)).collect::<Json>();
                json!({"nodes": from(0), "edges": from(1)})
            }
            Value::Node(node) => self.node_json(*node),
            Value::Edge(edge) => self.edge_json(edge),
        }
    }

    fn node_json(&self, node: Node) -> Json {
        let mut object = Map::from_iter([("label".to_owned(), json!(self.graph.label_names(node).next()))]);
        for name in ["name", "file", "line"] {
            object.insert(name.to_owned(), self.to_json(&self.property(node, name)));
        }
        object.into()
    }

    fn edge_json(&self, edge: &Edge) -> Json {
        let (from, to) = (self.node_json(edge.from), self.node_json(edge.to));
        let mut object = json!({"type": self.graph.type_name(edge), "from": from, "to": to});
        for name in self.graph.edge_keys(edge) {
            object[name] = self.to_json(&self.graph.edge_property(edge, &self.graph.vocabulary.key(name)));
        }
        object
    }

    fn property(&self, node: Node, name: &str) -> Value<'a> {
        let key = self.graph.vocabulary.key(name);
        self.graph.node_property(node, &key, &Meter::new(Limits::default())).unwrap_or_default()
    }

    fn to_text(&self, value: &Value<'a>, width: usize) -> String {
        match value {
            Value::Null => "null".to_owned(),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.spelled().unwrap_or_default(),
            Value::Text(text) => json!(shortened(text, width)).to_string(),
            Value::List(items) => {
                format!("[{}]", joined(items.len(), ", ", width, |at, room| self.to_text(&items[at], room)))
            }
            Value::Map(map) => {
                let entry = |at: usize, room| {
                    format!("{}: {}", map[2 * at].as_str().unwrap_or_default(), self.to_text(&map[2 * at + 1], room))
                };
                format!("{{{}}}", joined(map.len() / 2, ", ", width, entry))
            }
            Value::Path(parts) => joined(parts.len() / 2 + 1, "", width, |at, room| match &parts[..=2 * at] {
                [.., Value::Edge(edge), Value::Node(node)] => self.arrow(edge, *node) + &self.node_text(*node),
                _ => self.to_text(&parts[0], room),
            }),
            Value::Node(node) => self.node_text(*node),
            Value::Edge(edge) => self.node_text(edge.from) + &self.arrow(edge, edge.to) + &self.node_text(edge.to),
        }
    }

    fn arrow(&self, edge: &Edge, toward: Node) -> String {
        let name = self.graph.type_name(edge);
        if edge.to == toward { format!("-[:{name}]->") } else { format!("<-[:{name}]-") }
    }

    /// `(Method Cart.total shop/cart.py:12)`
    fn node_text(&self, node: Node) -> String {
        let label = self.graph.label_names(node).next().unwrap_or_default();
        let [qualified, name, file, line] = ["qualifiedName", "name", "file", "line"].map(|it| self.property(node, it));
        let name = qualified.as_str().or(name.as_str()).unwrap_or_default();
        match (file.as_str().filter(|&file| file != name), line.spelled()) {
            (Some(file), Some(line)) => format!("({label} {name} {file}:{line})"),
            (Some(file), None) => format!("({label} {name} {file})"),
            (None, _) => format!("({label} {name})"),
        }
    }
}

fn shortened(text: &str, width: usize) -> String {
    if text.len() <= width { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(width)]) }
}

/// As many of `count` parts as fit in `width`. Each is told the room that it may take.
fn joined(count: usize, separator: &str, width: usize, part: impl Fn(usize, usize) -> String) -> String {
    let mut text = String::new();
    for at in 0..count {
        let next = part(at, width);
        if at > 0 {
            text += separator;
            if text.len() + next.len() > width {
                return format!("{text}… {} more", count - at);
            }
        }
        text += &next;
    }
    text
}
