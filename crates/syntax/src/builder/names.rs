//! Binding names: locals, imports, narrowed types and settings.

use std::ops::Range;

use rustc_hash::FxHashMap;
use rutter_model::{
    Binding, BindingFlags, Def, DefId, Expr, ExprId, Kind, Role, ScopeId, ScopeKind, Str, Tables, WordKind,
};
use smallvec::SmallVec;

use super::{Builder, Spanned};

/// Where in the current scope a binding holds.
#[derive(Clone)]
pub(crate) enum Extent {
    /// Throughout the current block, even before it is written.
    Block,
    /// From this offset to the end of the current block, like `let`.
    After(u32),
    /// The same, and perhaps beyond the block, like an assignment where blocks are not scopes.
    Assigned(u32),
    Within(Range<u32>),
}

/// What the walk has bound one name to in one scope.
#[derive(Default)]
pub(super) struct Known {
    /// The first definition that it stands for.
    pub(super) def: Option<DefId>,
    /// It is a definition or an import somewhere in the scope.
    is_named: bool,
    /// Where each binding is a variable, and its row.
    extents: SmallVec<[(Range<u32>, usize); 1]>,
}

impl Known {
    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.extents.iter().map(|&(_, row)| row)
    }

    /// A block's local says nothing of that name outside the block.
    pub(super) fn is_local_at(&self, at: u32) -> bool {
        !self.is_named && self.extents.iter().any(|(extent, _)| extent.contains(&at))
    }
}

impl<'t> Builder<'t> {
    pub(crate) fn bind(&mut self, name: &'t str, value: ExprId, extent: Extent, flags: BindingFlags) {
        if !flags.contains(BindingFlags::NARROWED) {
            self.note_word(name, WordKind::Binding);
        }
        let name = self.str(name);
        self.bind_in(self.scope(), name, DefId::NONE, value, extent, flags);
    }

    pub(super) fn bind_in(
        &mut self,
        scope: ScopeId,
        name: Str,
        def: DefId,
        value: ExprId,
        extent: Extent,
        mut flags: BindingFlags,
    ) {
        if name == Str::NONE {
            return;
        }
        let block = self.frame.block.clone();
        let Range { start: from, end: until } = match extent {
            Extent::Block => block,
            Extent::After(at) => at..block.end,
            Extent::Assigned(at) => {
                flags |= BindingFlags::ESCAPES;
                at..block.end
            }
            Extent::Within(range) => range,
        };
        self.tables.bindings.push(Binding { name, scope, from, until, def, value, flags });
        if !flags.contains(BindingFlags::NARROWED) {
            let known = self.bound.entry((scope, name)).or_default();
            known.def = known.def.or(def.get());
            known.is_named |= def != DefId::NONE || flags.contains(BindingFlags::ALIAS);
            let extent = if flags.contains(BindingFlags::ESCAPES) { 0..u32::MAX } else { from..until };
            known.extents.push((extent, self.tables.bindings.len() - 1));
        }
    }

    /// The binding, of those made so far, that `name` means at the offset `at`.
    fn declaration(&mut self, name: &'t str, at: u32) -> Option<Binding> {
        let name = self.str(name);
        let scopes = self.enclosing(self.scope()).filter(|&scope| self.kind_of(scope) != ScopeKind::Type);
        let mut extents =
            scopes.filter_map(|scope| self.bound.get(&(scope, name))).flat_map(|it| it.extents.iter().rev());
        extents.find(|(extent, _)| extent.contains(&at)).map(|&(_, row)| self.tables.bindings[row])
    }

    /// Whether the walk has come across a binding that `name` means at the offset `at`.
    pub(crate) fn is_declared(&mut self, name: &'t str, at: u32) -> bool {
        self.declaration(name, at).is_some()
    }

    pub(crate) fn is_type_parameter(&mut self, name: impl Spanned) -> bool {
        let (name, at) = self.token(name);
        self.declaration(name, at).is_some_and(|it| it.flags.contains(BindingFlags::TYPE_PARAMETER))
    }

    /// Walks code that does not run on import, so that it gives no new meaning to the module's names.
    pub(crate) fn aside(&mut self, at: impl Spanned, body: impl FnOnce(&mut Self)) {
        let (scope, first) = (self.scope(), self.tables.bindings.len());
        body(self);
        for binding in self.tables.bindings[first..].iter_mut().filter(|binding| binding.scope == scope) {
            let earliest = self.bound.get(&(scope, binding.name)).and_then(|known| known.extents.first());
            if earliest.is_some_and(|&(_, row)| row < first) && binding.flags.contains(BindingFlags::ESCAPES) {
                binding.flags.remove(BindingFlags::ESCAPES);
                binding.until = at.span().end;
            }
        }
    }

    /// The variable of the file that the function around the walk has declared `name` to mean.
    pub(crate) fn global_variable(&mut self, name: &'t str) -> Option<DefId> {
        let name = self.str(name);
        let first = self.bound.get(&(self.scope(), name)).filter(|_| self.in_function())?.rows().next()?;
        // An import may name a type too.
        (self.tables.bindings[first].flags == BindingFlags::VALUE | BindingFlags::ALIAS).then_some(())?;
        let mut outer = self.enclosing(self.scope()).skip(1).filter(|&scope| self.kind_of(scope) != ScopeKind::Type);
        let def = outer.find_map(|scope| self.bound.get(&(scope, name)))?.def?;
        self.tables.defs[def.index()].kind().is_data().then_some(def)
    }

    /// The kind of definition that `name` means here, if the walk has come across it.
    pub(crate) fn kind_named(&mut self, name: impl Spanned) -> Option<Kind> {
        let (name, at) = self.token(name);
        let def = self.declaration(name, at)?.def;
        self.tables.defs.get(def.index()).map(Def::kind)
    }

    /// Adds `value` to what a variable with no written type may hold, wherever it is used.
    pub(crate) fn reassign(&mut self, name: impl Spanned, value: ExprId) {
        let (name, at) = self.token(name);
        let Some(declared) = self.declaration(name, at) else { return };
        let is_variable = self.tables.defs.get(declared.def.index()).is_none_or(|def| def.kind().is_data());
        if is_variable && !declared.flags.intersects(BindingFlags::DECLARED | BindingFlags::ALIAS) {
            self.tables.bindings.push(Binding { value, ..declared });
        }
    }

    /// A local variable that holds `value` from the offset `at` on.
    pub(crate) fn local(&mut self, name: &'t str, value: ExprId, at: u32) {
        self.bind(name, value, Extent::After(at), BindingFlags::VALUE);
    }

    /// The value of a variable that is declared as `ty`, if anything, and starts as `value`.
    pub(crate) fn typed(&mut self, ty: ExprId, value: ExprId) -> (ExprId, BindingFlags) {
        if self.is_unknown(ty) {
            return (value, BindingFlags::VALUE);
        }
        let declared = self.of(ty);
        self.expect(value, declared);
        (self.cast(value, declared), BindingFlags::VALUE | BindingFlags::DECLARED)
    }

    /// Says that within `range` the variable `name` is known to be like `value`.
    pub(crate) fn narrow(&mut self, name: &'t str, value: ExprId, range: Range<u32>) {
        self.bind(name, value, Extent::Within(range), BindingFlags::VALUE | BindingFlags::NARROWED);
    }

    /// Says that within `range` the variable `name` is known not to be like `excluded`.
    pub(crate) fn exclude(&mut self, name: impl Spanned, excluded: ExprId, range: Range<u32>) {
        let (name, at) = self.token(name);
        let base = self.lookup(name, at);
        let base = self.expr(base);
        let value = self.expr(Expr::Without { base, excluded });
        self.narrow(name, value, range);
    }

    /// From `at` to the end of the current block.
    pub(crate) fn rest_of_block(&self, at: u32) -> Range<u32> {
        at..self.frame.block.end
    }

    /// Makes `name` another name for `target`. [`Binding::WILDCARD`] brings in all its members.
    pub(crate) fn import(&mut self, name: &'t str, target: ExprId, extent: Extent, flags: BindingFlags) {
        self.mark(target, Role::Import);
        self.bind(name, target, extent, flags | BindingFlags::ALIAS | BindingFlags::VALUE | BindingFlags::TYPE);
    }

    /// Whether the type around the walk has a member called `name` so far.
    pub(crate) fn has_field(&mut self, name: &'t str) -> bool {
        let name = self.str(name);
        let class = self.enclosing(self.scope()).find(|&id| self.kind_of(id) == rutter_model::ScopeKind::Type);
        class.is_some_and(|class| self.bound.contains_key(&(class, name)))
    }

    /// Whether `name` is so far a variable of the code around the walk, which closures do not leave.
    pub(crate) fn is_variable(&mut self, name: &'t str) -> bool {
        let name = self.str(name);
        for id in self.enclosing(self.scope()) {
            if self.bound.get(&(id, name)).is_some_and(|known| known.def.is_none()) {
                return true;
            }
            let scope = &self.tables.scopes[id.index()];
            if scope.kind() != rutter_model::ScopeKind::Function || scope.def != DefId::NONE {
                break;
            }
        }
        false
    }

    /// The nearest scope in which the walk has bound `name`.
    pub(crate) fn binder(&mut self, name: &'t str) -> Option<ScopeId> {
        let name = self.str(name);
        self.enclosing(self.scope()).find(|&scope| self.bound.contains_key(&(scope, name)))
    }

    /// The scope of the type or object that `scope` defines as `name`.
    pub(crate) fn type_bound_in(&mut self, scope: ScopeId, name: &'t str) -> Option<ScopeId> {
        let name = self.str(name);
        let own = self.tables.defs[self.bound.get(&(scope, name))?.def?.index()].scope.get()?;
        (self.kind_of(own) == rutter_model::ScopeKind::Type).then_some(own)
    }

    /// Whether the walk has bound `name` in the current scope.
    pub(crate) fn is_bound(&mut self, name: &'t str) -> bool {
        let name = self.str(name);
        self.bound.contains_key(&(self.scope(), name))
    }
}

/// The facts of a manifest: each setting is a binding of the file's scope.
pub(crate) fn settings(entries: &[(String, String)]) -> Tables {
    let mut tables = Tables::default();
    let mut keys = FxHashMap::default();
    for (position, (key, value)) in entries.iter().enumerate() {
        let (name, text) = (*keys.entry(key).or_insert_with(|| tables.add_str(key)), tables.add_str(value));
        let binding = Binding {
            name,
            scope: ScopeId::FILE,
            from: position as u32,
            until: u32::MAX,
            def: DefId::NONE,
            value: tables.add_expr(Expr::Text(text)),
            flags: BindingFlags::VALUE,
        };
        tables.bindings.push(binding);
    }
    tables
}
