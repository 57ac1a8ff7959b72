//! The qualified paths of what lies outside the project, spelled as `docs/languages.md` says.
//!
//! A path rides along with a meaning or a type, and bears on what a name resolves to only where a language
//! describes a library by its package.

use rustc_hash::FxHashMap;
use rutter_model::{Expr, ExprId, Name, PathId};

use super::Engine;
use crate::ty::{File, Meaning, Place, Qualified, Target, Ty};

/// Each link of a chain of calls has a path, so with no limit their text would grow with the square.
const MAX_SEGMENTS: u8 = 16;

/// A file with more wildcards than this is a barrel, and no one of them is the only source of a name.
const MAX_WILDCARDS: usize = 16;

/// The segment for the result of a call.
const RESULT: &str = "()";

/// The paths of one file's resolution, as a trie.
#[derive(Default)]
pub(super) struct Paths<'a> {
    segments: Vec<Segment<'a>>,
    children: FxHashMap<(u32, Name<'a>), Qualified>,
    /// Those that an outcome names.
    pub(super) published: Vec<String>,
}

struct Segment<'a> {
    parent: Qualified,
    text: &'a str,
    depth: u8,
    id: PathId,
}

impl<'a> Paths<'a> {
    fn push(&mut self, parent: Qualified, name: Name<'a>) -> Qualified {
        let depth = self.segments.get(parent.index()).map_or(0, |parent| parent.depth + 1);
        if depth >= MAX_SEGMENTS {
            return Qualified::NONE;
        }
        *self.children.entry((parent.0, name)).or_insert_with(|| {
            self.segments.push(Segment { parent, text: name.text, depth, id: PathId::NONE });
            Qualified(self.segments.len() as u32 - 1)
        })
    }

    pub(super) fn spell(&self, path: Qualified) -> String {
        let Some(segment) = self.segments.get(path.index()) else { return String::new() };
        let mut text = self.spell(segment.parent);
        text.extend([if segment.depth == 0 || segment.text == RESULT { "" } else { "." }, segment.text]);
        text
    }

    pub(super) fn publish(&mut self, path: Qualified) -> PathId {
        let Some(segment) = self.segments.get(path.index()) else { return PathId::NONE };
        if segment.id == PathId::NONE {
            self.published.push(self.spell(path));
            self.segments[path.index()].id = PathId(self.published.len() as u32 - 1);
        }
        self.segments[path.index()].id
    }
}

impl<'a> Engine<'a> {
    /// The path of a module, a namespace or a name that no import qualifies. It may have dots.
    pub(crate) fn root_path(&mut self, written: &'a str) -> Qualified {
        let mut parts = self.rules.spelling(written).split('.').map(Name::new);
        let Some(first) = parts.next().filter(|_| !written.is_empty()) else { return Qualified::NONE };
        let first = self.paths.push(Qualified::NONE, first);
        parts.fold(first, |path, part| path.get().map_or(path, |path| self.paths.push(path, part)))
    }

    pub(crate) fn member_path(&mut self, owner: Qualified, name: Name<'a>) -> Qualified {
        let Some(owner) = owner.get() else { return owner };
        let text = self.rules.spelling(name.text);
        self.paths.push(owner, if text.len() == name.text.len() { name } else { Name::new(text) })
    }

    pub(crate) fn spelled_path(&self, path: Qualified) -> String {
        self.paths.spell(path)
    }

    /// The module or name that a path starts with.
    pub(crate) fn path_root(&self, path: Qualified) -> &'a str {
        let segment = |path: Qualified| self.paths.segments.get(path.index());
        std::iter::successors(segment(path), |inner| segment(inner.parent)).last().map_or("", |root| root.text)
    }

    pub(super) fn result_path(&mut self, callee: Qualified) -> Qualified {
        self.member_path(callee, Name::new(RESULT))
    }

    /// A namespace that is spelled as a folder is the project's, and has none.
    pub(super) fn namespace_member_path(&mut self, namespace: &'a str, name: Name<'a>) -> Qualified {
        if namespace.is_empty() {
            return self.root_path(name.text);
        }
        let owner = if namespace.contains('/') { Qualified::NONE } else { self.root_path(namespace) };
        self.member_path(owner, name)
    }

    /// Gives `path` to a meaning that is not the project's and has none.
    pub(super) fn or_path(&mut self, meaning: Meaning<'a>, path: impl FnOnce(&mut Self) -> Qualified) -> Meaning<'a> {
        let is_wanted = meaning.is_library() || self.guesses_paths && meaning.target == Target::Unknown;
        if is_wanted && meaning.path().get().is_none() { Meaning { path: path(self), ..meaning } } else { meaning }
    }

    /// The path of the one library type that a value of `ty` is or inherits from.
    pub(super) fn library_type_path(&mut self, ty: Ty<'a>) -> Qualified {
        match ty {
            Ty::Type(&instance) => self.library_type_path(instance),
            Ty::Foreign(.., path) => path,
            Ty::Instance(place, _) if place.file.is_prelude() => self.root_path(place.name().text),
            Ty::Instance(..) if !self.traits.blanket_members => {
                let lineage = self.lineage(ty);
                self.sole_library_path(&lineage)
            }
            _ => Qualified::NONE,
        }
    }

    /// The path of the only one of `types` that is not the project's.
    pub(crate) fn sole_library_path(&mut self, types: &[Ty<'a>]) -> Qualified {
        let top = Some(self.traits.top);
        let mut outside = types.iter().filter(|ty| **ty == Ty::Unknown || ty.is_library() && ty.builtin() != top);
        match (outside.next(), outside.next()) {
            (Some(&only), None) => self.library_type_path(only),
            _ => Qualified::NONE,
        }
    }

    /// Names a member that the prelude declares by the type on which it is reached, if that is a library's too.
    pub(super) fn described_member(&mut self, found: Meaning<'a>, receiver: Ty<'a>, name: Name<'a>) -> Meaning<'a> {
        let Some(symbol) = found.symbols().first().filter(|symbol| symbol.file.is_prelude()) else { return found };
        let instance = if let Ty::Type(&instance) = receiver { instance } else { receiver };
        let owner = match symbol.file.owner_name(symbol.def) {
            _ if instance.is_library() => self.library_type_path(instance),
            owner if owner.is_empty() || owner == self.traits.top => return found.with_path(self.root_path(name.text)),
            owner => self.root_path(owner),
        };
        found.with_path(self.member_path(owner, name))
    }

    /// Completes the path of `found`, which is the member `name` of the expression `base` that means `owner`.
    pub(super) fn reached_through(
        &mut self,
        file: File<'a>,
        base: ExprId,
        owner: Meaning<'a>,
        name: Name<'a>,
        found: Meaning<'a>,
    ) -> Meaning<'a> {
        match owner.ty {
            Ty::External { path, .. } if self.traits.default_exports.contains(&name.text) => {
                if matches!(file.expr(base), Expr::Module { .. }) { found.with_path(path) } else { found }
            }
            // The prelude knows its types by their bare names, and the import says more.
            Ty::Type(_) if found.is_library() && owner.is_library() && owner.path.get().is_some() => {
                let path = self.value_path(file, base, owner);
                found.with_path(self.member_path(path, name).or(found.path))
            }
            _ if self.guesses_paths && found.path().get().is_none() => {
                Meaning { path: self.likely_member_path(file, base, owner, name), ..found }
            }
            _ => found,
        }
    }

    /// For each wildcard around `from` that may bring names which cannot be looked up, what it takes them from.
    pub(crate) fn open_wildcards(&mut self, from: Place<'a>) -> Vec<Ty<'a>> {
        let mut sources = Vec::new();
        for place in from.chain().filter(|_| !from.file.0.wildcards.is_empty()) {
            let rows = self.wildcards(place);
            if rows.len() > MAX_WILDCARDS && !self.guesses_paths {
                return vec![Ty::Unknown];
            }
            for row in rows {
                let source = self.wildcard_source(from.file, row);
                let is_open = match source {
                    Ty::Module(module) => !self.wildcards(module).is_empty(),
                    Ty::Namespace(path) => !self.has_namespace(path),
                    Ty::Type(instance) => instance.is_library(),
                    _ => true,
                };
                sources.extend(is_open.then_some(source));
            }
        }
        sources
    }

    /// The path of what a wildcard takes the members of.
    pub(super) fn wildcard_path(&mut self, source: Ty<'a>) -> Qualified {
        match source {
            Ty::External { path, .. } => path,
            Ty::Namespace(namespace) if !namespace.contains('/') => self.root_path(namespace),
            _ => self.library_type_path(source),
        }
    }

    /// A name from outside the project, which one of `sources` supplies or, with none, the language itself.
    pub(crate) fn external_from(&mut self, sources: &[Ty<'a>], name: Name<'a>) -> Meaning<'a> {
        let owner = if let &[only] = sources { self.wildcard_path(only) } else { Qualified::NONE };
        match self.member_path(owner, name).get() {
            Some(path) => self.external_at(name, path),
            None => self.external(name),
        }
    }

    /// The path of the value that the expression `id` gives, which means `meaning`.
    pub(super) fn value_path(&mut self, file: File<'a>, id: ExprId, meaning: Meaning<'a>) -> Qualified {
        match file.expr(id) {
            _ if self.guesses_paths => self.likely_value_path(file, id, meaning),
            // What a call means is its callee.
            Expr::Call { .. } | Expr::New { .. } => Qualified::NONE,
            _ => meaning.path(),
        }
    }

    /// The path of something that is one of two.
    pub(super) fn common_path(&self, first: Qualified, second: Qualified) -> Qualified {
        match first.index() == second.index() {
            true => first,
            false if self.guesses_paths => second.or(first),
            false => Qualified::NONE,
        }
    }
}
