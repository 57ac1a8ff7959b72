//! From a file's path, text and facts to its terms.

use rutter_model::{Def, DefId, Facts};

use super::terms::{FileRow, FileUse, SymbolRow, SymbolUse, TermsWriter};
use crate::words::parts;
use crate::{Area, Term, for_each_term};

/// The bytes to store for a file, so that it and its symbols can be found by words.
pub fn file_terms(path: &str, area: Area, text: &str, facts: Option<Facts<'_>>) -> Vec<u8> {
    let defs = facts.map(|facts| facts.defs().slice(..NO_SYMBOL as usize)).unwrap_or_default();
    let mut found = Vec::with_capacity(text.len() / 6);
    let mut add = |text: &str, def: DefId, field: Field| {
        for_each_term(text, |_, term| found.push(Occurrence::new(term, def, field)));
    };

    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    add(folder, DefId::NONE, Field::Folder);
    add(name, DefId::NONE, Field::FileName);
    let mut symbols = Vec::with_capacity(defs.len());
    if let Some(facts) = facts {
        for (id, def) in facts.def_ids().zip(defs) {
            symbols.push(SymbolRow::new(def, parts(facts.str(def.name)).count()));
            add(facts.str(def.name), id, Field::Name);
            add(facts.owner_name(id), id, Field::Owner);
            add(facts.str(def.doc), id, Field::Doc);
        }
    }

    let mut length = 0;
    let mut enclosing = Enclosing::new(defs.iter().collect());
    for_each_term(text, |at, term| {
        let def = enclosing.at(at as u32);
        found.push(Occurrence::new(term, def, Field::Body));
        length += 1;
        if let Some(symbol) = symbols.get_mut(def.index()) {
            symbol.length.set(symbol.length.get().saturating_add(1));
        }
    });

    found.sort_unstable();
    tally(&found).finish(FileRow::new(length, area), &symbols)
}

fn tally(sorted: &[Occurrence]) -> TermsWriter {
    let mut writer = TermsWriter::for_occurrences(sorted.len());
    let mut symbols = Vec::new();
    for of_term in sorted.chunk_by(|a, b| a.term() == b.term()) {
        let mut file = FileUse::default();
        symbols.clear();
        for of_symbol in of_term.chunk_by(|a, b| a.symbol() == b.symbol()) {
            let mut symbol = SymbolUse::default();
            for occurrence in of_symbol {
                match occurrence.field() {
                    Field::Body => (file.count, symbol.body) = (file.count + 1, symbol.body.saturating_add(1)),
                    Field::Doc => symbol.doc = symbol.doc.saturating_add(1),
                    Field::Name => symbol.in_name = true,
                    Field::Owner => symbol.in_owner = true,
                    Field::FileName => file.in_name = true,
                    Field::Folder => file.in_folder = true,
                }
            }
            if of_symbol[0].symbol() != NO_SYMBOL {
                symbols.push((DefId(of_symbol[0].symbol()), symbol));
            }
        }
        writer.push(of_term[0].term(), file, &symbols);
    }
    writer
}

#[derive(Clone, Copy)]
enum Field {
    Body,
    Doc,
    Name,
    Owner,
    FileName,
    Folder,
}

const NO_SYMBOL: u32 = u32::MAX >> 3;

/// A term, a symbol and a field in one word, so that one sort of plain numbers groups them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence(u64);

impl Occurrence {
    fn new(term: Term, def: DefId, field: Field) -> Self {
        Self(u64::from(term.0) << 32 | u64::from(def.0 << 3) | field as u64)
    }

    fn term(self) -> Term {
        Term((self.0 >> 32) as u32)
    }

    fn symbol(self) -> u32 {
        self.0 as u32 >> 3
    }

    fn field(self) -> Field {
        [Field::Body, Field::Doc, Field::Name, Field::Owner, Field::FileName, Field::Folder][self.0 as usize & 7]
    }
}

/// Finds the innermost definition around each of a rising series of offsets.
struct Enclosing {
    defs: Vec<Def>,
    /// Those not yet reached, the next one last.
    ahead: Vec<DefId>,
    open: Vec<DefId>,
    /// The answer holds up to this offset.
    until: u32,
}

impl Enclosing {
    fn new(defs: Vec<Def>) -> Self {
        let mut ahead: Vec<DefId> = (0..defs.len() as u32).map(DefId).collect();
        ahead.sort_by_key(|id| (std::cmp::Reverse(defs[id.index()].start), defs[id.index()].end));
        Self { defs, ahead, open: Vec::new(), until: 0 }
    }

    fn at(&mut self, offset: u32) -> DefId {
        if offset >= self.until {
            let def = |id: &DefId| &self.defs[id.index()];
            while let Some(id) = self.ahead.pop_if(|id| def(id).start <= offset) {
                let in_function =
                    self.open.last().map(def).is_some_and(|outer| outer.kind().is_callable() && outer.end > offset);
                // A field that a method assigns must not cut its line out of that method.
                if !(in_function && def(&id).kind().is_data()) {
                    self.open.push(id);
                }
            }
            while self.open.pop_if(|id| def(id).end <= offset).is_some() {}
            let next_start = self.ahead.last().map_or(u32::MAX, |id| def(id).start);
            self.until = self.open.last().map_or(next_start, |id| def(id).end.min(next_start));
        }
        self.open.last().copied().unwrap_or(DefId::NONE)
    }
}

#[cfg(test)]
mod tests {
    use rutter_model::{Kind, Tables};

    use super::super::terms::Terms;
    use super::*;

    const TEXT: &str = "import tax\nclass Cart:\n  def total(self): self.cached = tax + tax\n  label = money\n";

    fn cart() -> Vec<u8> {
        let mut tables = Tables::default();
        let spans = [
            (Kind::Class, "Cart", "class", "money", DefId::NONE),
            (Kind::Method, "total", "def", "+ tax", DefId(0)),
            (Kind::Field, "cached", "self.cached", "+ tax", DefId(0)),
        ];
        for (kind, name, first, last, parent) in spans {
            let mut def = Def::new(kind, tables.add_str(name));
            (def.start, def.end) = (TEXT.find(first).unwrap() as u32, (TEXT.find(last).unwrap() + last.len()) as u32);
            def.parent = parent;
            tables.defs.push(def);
        }
        file_terms("shop/basket.py", Area::Source, TEXT, Some(tables.finish("python", "python").facts()))
    }

    #[test]
    fn a_word_counts_for_the_file_and_the_symbol_around_it() {
        let bytes = cart();
        let entry = |word| Terms::new(&bytes).get(Term::whole(word)).unwrap();
        let symbols = |word| entry(word).symbols().collect::<Vec<_>>();
        assert_eq!(entry("tax").file.count, 3);
        assert_eq!(symbols("tax"), [(DefId(1), SymbolUse { body: 2, ..SymbolUse::default() })]);
        assert_eq!(symbols("money"), [(DefId(0), SymbolUse { body: 1, ..SymbolUse::default() })]);
        assert!(symbols("cart")[0].1.in_name && symbols("cart")[1].1.in_owner);
        assert!(entry("basket").file.in_name && entry("shop").file.in_folder);
        assert!(Terms::new(&bytes).get(Term::whole("absent")).is_none());
    }

    #[test]
    fn truncated_terms_read_as_fewer() {
        let bytes = cart();
        let whole = Terms::new(&bytes).iter().count();
        for len in 0..bytes.len() {
            assert!(Terms::new(&bytes[..len]).iter().count() < whole);
        }
    }
}
