//! The likely paths of expressions, for a [`Standalone`](crate::Standalone) text and for frameworks.

use rutter_model::{Binding, CompoundKind, DefFlags, Expr, ExprId, FileId, Name, Rows, ScopeId};

use super::Engine;
use crate::ty::{File, Meaning, Qualified, SELF, Target, Ty, Want};

/// Starts the path of a member of something that has no name.
const UNNAMED: &str = "?";

impl<'a> Engine<'a> {
    pub(crate) fn guessing_paths(self, host: Option<(FileId, ScopeId)>) -> Self {
        Self { guesses_paths: true, host: host.map(|(file, scope)| self.open(file).at(scope)), ..self }
    }

    pub(crate) fn likely_paths(&mut self, file: File<'a>, id: ExprId) -> Vec<String> {
        self.reset_steps();
        let (mut id, want) = match file.expr(id) {
            Expr::Call { callee, .. } => (callee, Want::Call),
            Expr::New { ty, .. } if self.traits.dynamic => (ty, Want::Value),
            Expr::New { ty, .. } => (ty, Want::Type),
            _ => (id, Want::Value),
        };
        while let Expr::Apply { base, .. } = file.expr(id) {
            id = base;
        }
        let meaning = self.meaning(file, id, want);
        let mut paths = vec![self.value_path(file, id, meaning)];
        match file.expr(id) {
            Expr::Member { base, name } | Expr::Path { base, name } => {
                let (name, is_path) = (file.name(name), matches!(file.expr(id), Expr::Path { .. }));
                let owner = if is_path { self.meaning(file, base, Want::Type) } else { self.qualifier(file, base) };
                paths.push(self.likely_member_path(file, base, owner, name));
                if meaning.symbols().is_empty() && self.is_implicit_receiver(owner.ty) {
                    paths.push(self.root_path(name.text));
                }
            }
            // A prototype only announces what some library has.
            Expr::Name { name, .. } if is_only_declared(meaning) => paths.push(self.root_path(file.str(name))),
            Expr::Name { name, scope, .. } if paths[0].index() == self.root_path(file.str(name)).index() => {
                for from in [file.at(scope)].into_iter().chain(self.host) {
                    for source in self.open_wildcards(from) {
                        let owner = self.wildcard_path(source);
                        paths.push(self.member_path(owner, file.name(name)));
                    }
                }
            }
            _ => {}
        }
        paths.dedup_by_key(|path| path.index());
        paths.into_iter().filter_map(Qualified::get).map(|path| self.paths.spell(path)).collect()
    }

    /// Of the bindings of one name in one scope, those that are read for a use at `at`.
    ///
    /// A guess goes by the nearest, so that a name which is assigned on every line does not cost the square.
    pub(super) fn bindings_in_reach(&self, rows: Rows<'a, Binding>, at: u32) -> Rows<'a, Binding> {
        const REACH: usize = 32;
        if !self.guesses_paths || rows.len() <= REACH {
            return rows;
        }
        let next = rows.partition_point(|row| row.from <= at);
        rows.slice(next.saturating_sub(REACH)..rows.len().min(next + REACH))
    }

    /// As [`Self::value_path`], but also through calls, casts and `await`.
    pub(super) fn likely_value_path(&mut self, file: File<'a>, id: ExprId, meaning: Meaning<'a>) -> Qualified {
        let operand = |id: ExprId| match (file.parts(id, CompoundKind::Cast), file.expr(id)) {
            (Some(parts), _) => parts.first(),
            (_, Expr::Unwrap { base, .. } | Expr::Without { base, .. } | Expr::Item { base, index: 0 }) => Some(base),
            _ => None,
        };
        // What a variable starts as says more than the type that it is declared with.
        if let Some(inner) = std::iter::successors(operand(id), |&id| operand(id)).last() {
            let inner_meaning = self.meaning(file, inner, Want::Value);
            return self.likely_value_path(file, inner, inner_meaning).or(meaning.path());
        }
        let Expr::Call { args, .. } = file.expr(id) else { return meaning.path() };
        let callee = self.paths.spell(meaning.path);
        match file.list(args).first() {
            Some(first) if self.traits.wrappers.contains(&&*callee) => self.meaning(file, first, Want::Value).path(),
            Some(first) if self.traits.importers.contains(&&*callee) => {
                self.root_path(file.string(first).unwrap_or_default())
            }
            _ => self.result_path(meaning.path),
        }
    }

    /// What `base.name` is called by the way that `base`, which means `owner`, came about, whatever its type.
    pub(super) fn likely_member_path(
        &mut self,
        file: File<'a>,
        base: ExprId,
        owner: Meaning<'a>,
        name: Name<'a>,
    ) -> Qualified {
        let is_data = owner.symbols().iter().any(|symbol| symbol.row().is_some_and(|def| def.kind().is_data()));
        let mut path = self.value_path(file, base, owner);
        if let (None, Expr::Name { name, .. }) = (path.get(), file.expr(base))
            && (is_data || owner.target == Target::Local)
        {
            path = self.root_path(file.str(name));
        }
        self.member_path(path, name).get().unwrap_or_else(|| {
            let unnamed = self.root_path(UNNAMED);
            self.member_path(unnamed, name)
        })
    }

    /// Whether a member of a value of this type may be written by its bare name.
    fn is_implicit_receiver(&self, ty: Ty<'a>) -> bool {
        let is_self =
            |ty: &Ty<'a>| matches!(ty, Ty::Param(_, name) | Ty::Type(Ty::Param(_, name)) if name.text == SELF);
        self.traits.implicit_this && ty.alternatives().iter().any(is_self)
    }
}

fn is_only_declared(meaning: Meaning<'_>) -> bool {
    !meaning.symbols().is_empty() && meaning.symbols().iter().all(|symbol| symbol.has(DefFlags::DECLARATION))
}
