//! What other files can see of a file, as one hash for each question that they can ask it.
//!
//! The hashes are free of positions and ids, so moving code or editing a body that no inferred type
//! depends on changes none of them.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use rutter_model::{
    Binding, BindingFlags, DefId, Expr, ExprId, Facts, List, Lookup, Name, Rows, ScopeId, ScopeKind, Str, Value,
};

use crate::keys;

/// The question "which extensions and partial types have you?"
pub(crate) const EXTENSIONS: &str = "<extensions>";

/// The question "which of your types have supertypes, and which?"
pub(crate) const HEIRS: &str = "<heirs>";

/// A use of a variable goes by this many of the bindings before it, so that thousands do not cost the square.
pub(crate) const BINDINGS_IN_REACH: usize = 128;

/// The lookups that may have a new answer when the file at `path` goes from `old` to `new`, sorted.
pub fn changed(path: &str, old: Option<Facts<'_>>, new: Option<Facts<'_>>) -> Vec<Lookup> {
    let [old, new] = [old, new].map(|facts| facts.map(|facts| answers(path, facts)).unwrap_or_default());
    let differs = |lookup: &&Lookup| old.get(lookup) != new.get(lookup);
    let mut lookups: Vec<Lookup> = old.keys().chain(new.keys()).filter(differs).copied().collect();
    lookups.sort_unstable();
    lookups.dedup();
    lookups
}

/// The name under which a scope's signature is asked for.
pub(crate) fn signature_name(facts: Facts<'_>, scope: ScopeId) -> u32 {
    let def = facts.scope_chain(scope).find_map(|id| facts.scope(id).def.get());
    def.map_or(0, |def| facts.name(facts.def(def).name).hash)
}

/// The name under which the list of a scope's members is asked for.
pub(crate) fn members_name(facts: Facts<'_>, scope: ScopeId) -> u32 {
    !signature_name(facts, scope)
}

fn answers(path: &str, facts: Facts<'_>) -> FxHashMap<Lookup, u64> {
    let digest = Digest::new(facts);
    let path_hash = keys::hash(path);
    let mut answers = FxHashMap::default();
    let mut answer = |lookup: Lookup, value: u64| {
        let so_far: &mut u64 = answers.entry(lookup).or_default();
        *so_far = mix((*so_far, value));
    };
    answer(keys::asked_path(path), mix(facts.family()));
    for key in keys::published(path, facts) {
        answer(keys::asked_providers(key), 1);
    }
    for binding in facts.bindings().iter().filter(|row| facts.scope(row.scope).kind() == ScopeKind::Module) {
        let is_exported = binding.flags.contains(BindingFlags::EXPORTED);
        answer(keys::asked_offered(facts.name(binding.name).hash, is_exported), digest.scope(binding.scope));
    }
    for (def, &identity) in facts.defs().iter().zip(&digest.defs) {
        answer(keys::asked_defined(facts.name(def.name).hash), identity);
    }
    let mut about = |name: u32, value: u64| answer(keys::asked_name(path_hash, name), value);
    for (def, &identity) in facts.defs().iter().zip(&digest.defs) {
        about(facts.name(def.name).hash, identity);
        if let Some(parent) = def.parent.get() {
            about(!facts.name(facts.def(parent).name).hash, identity);
        }
    }
    for row in facts.decorators() {
        about(facts.name(facts.def(row.def).name).hash, mix((digest.def(row.def), row.param, digest.expr(row.expr))));
    }
    let mut previous_from = 0;
    for binding in facts.bindings() {
        let value = mix((digest.binding(binding), binding.from == previous_from));
        previous_from = binding.from;
        about(facts.name(binding.name).hash, value);
        if facts.scope(binding.scope).kind() != ScopeKind::Function {
            about(members_name(facts, binding.scope), mix((facts.name(binding.name).hash, digest.def(binding.def))));
        }
    }
    for (index, scope) in facts.scopes().iter().enumerate() {
        let id = ScopeId(index as u32);
        about(signature_name(facts, id), digest.signature(id));
        for name in keys::extended_names(facts, scope) {
            about(Name::new(EXTENSIONS).hash, mix((name, digest.signature(id))));
        }
        for name in keys::inherited_names(facts, scope) {
            about(Name::new(HEIRS).hash, mix((name, digest.signature(id))));
        }
    }
    answers
}

fn mix(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash for each definition, scope and expression that stands in for its id.
struct Digest<'a> {
    facts: Facts<'a>,
    wildcards: Rows<'a, Binding>,
    defs: Vec<u64>,
    scopes: Vec<u64>,
    exprs: Vec<u64>,
}

impl<'a> Digest<'a> {
    fn new(facts: Facts<'a>) -> Self {
        let wildcards = facts.bindings_of(Name::new(Binding::WILDCARD));
        let mut digest = Self { facts, wildcards, defs: Vec::new(), scopes: Vec::new(), exprs: Vec::new() };
        let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
        let mut numbered = |hash: u64| mix((hash, seen.entry(hash).and_modify(|count| *count += 1).or_default()));
        for def in facts.defs() {
            let name = numbered(mix(facts.str(def.name)));
            digest.defs.push(mix((name, facts.str(def.qualifier), def.kind(), def.flags, digest.def(def.parent))));
        }
        for scope in facts.scopes() {
            let what = (digest.scope(scope.parent), scope.kind(), facts.str(scope.path), digest.def(scope.def));
            digest.scopes.push(numbered(mix(what)));
        }
        for (id, expr) in facts.expr_ids().zip(facts.exprs()) {
            let written = facts.value(id).map(|value| match value {
                Value::Literal(kind, text) => mix((kind, facts.str(text))),
                Value::Compound(kind, parts) => mix((kind, digest.list(parts))),
            });
            digest.exprs.push(mix((std::mem::discriminant(&expr), digest.operands(expr), written)));
        }
        digest
    }

    fn def(&self, id: DefId) -> u64 {
        self.defs.get(id.index()).copied().unwrap_or(0)
    }

    fn scope(&self, id: ScopeId) -> u64 {
        self.scopes.get(id.index()).copied().unwrap_or(0)
    }

    fn expr(&self, id: ExprId) -> u64 {
        self.exprs.get(id.index()).copied().unwrap_or(0)
    }

    fn list(&self, list: List) -> u64 {
        self.facts.list(list).iter().fold(0, |so_far, item| mix((so_far, self.expr(item), 1)))
    }

    fn str(&self, id: Str) -> &'a str {
        self.facts.str(id)
    }

    fn binding(&self, binding: Binding) -> u64 {
        let own_scope = self.facts.defs().get(binding.def.index()).map(|def| self.scope(def.scope));
        let extent = (binding.from == 0, binding.until == u32::MAX);
        mix((
            self.scope(binding.scope),
            self.def(binding.def),
            own_scope,
            self.expr(binding.value),
            binding.flags,
            extent,
        ))
    }

    fn signature(&self, id: ScopeId) -> u64 {
        let scope = self.facts.scope(id);
        let params = self.facts.params(scope).iter();
        let params =
            params.fold(0, |so_far, param| mix((so_far, self.str(param.name), self.expr(param.value), param.flags)));
        let types =
            (self.expr(scope.subject), self.expr(scope.result), self.list(scope.generics), self.list(scope.supers));
        mix((self.scope(id), params, types))
    }

    /// An offset matters only by which bindings of the name, and which wildcards, it falls before, in or after.
    fn position(&self, name: Str, scope: ScopeId, at: u32) -> u64 {
        let bindings = self.facts.bindings_named(name);
        let mut hash = 0;
        for scope in self.facts.scope_chain(scope) {
            let own = in_scope(bindings, scope);
            let before = own.partition_point(|binding| binding.from <= at);
            let near = own.slice(before.saturating_sub(BINDINGS_IN_REACH)..before);
            let visible = near.iter().chain(in_scope(self.wildcards, scope));
            hash = visible.fold(mix((hash, before)), |so_far, it| mix((so_far, it.from <= at, at < it.until, 1)));
        }
        hash
    }

    fn operands(&self, expr: Expr) -> u64 {
        match expr {
            Expr::Unknown => 0,
            Expr::Name { name, scope, at } => mix((self.str(name), self.scope(scope), self.position(name, scope, at))),
            Expr::Member { base, name }
            | Expr::Path { base, name }
            | Expr::Unwrap { base, method: name }
            | Expr::Named { name, value: base } => mix((self.expr(base), self.str(name))),
            Expr::Call { callee: base, args }
            | Expr::New { ty: base, args }
            | Expr::Apply { base, args }
            | Expr::Index { base, args } => mix((self.expr(base), self.list(args))),
            Expr::Element(base) | Expr::Of(base) | Expr::TypeOf(base) | Expr::Spread(base) => self.expr(base),
            Expr::Item { base, index } => mix((self.expr(base), index)),
            Expr::Unpack { base, variant, field } => mix((self.expr(base), self.expr(variant), self.str(field))),
            Expr::Without { base, excluded } => mix((self.expr(base), self.expr(excluded))),
            Expr::Tuple(items) | Expr::Union(items) | Expr::All(items) => self.list(items),
            Expr::Function(scope) | Expr::Record(scope) | Expr::This(scope) | Expr::Super(scope) => self.scope(scope),
            Expr::Parameter { closure, index } => mix((self.scope(closure), index)),
            Expr::Module { specifier, scope } => mix((self.str(specifier), self.scope(scope))),
            Expr::Namespace(text)
            | Expr::Builtin(text)
            | Expr::Text(text)
            | Expr::Global(text)
            | Expr::Request(text) => mix(self.str(text)),
            Expr::Symbol { file, name, ordinal } => mix((self.str(file), self.str(name), ordinal)),
        }
    }
}

/// Of the bindings of one name, those in `scope`.
pub(crate) fn in_scope(bindings: Rows<'_, Binding>, scope: ScopeId) -> Rows<'_, Binding> {
    if let Some(only) = bindings.only() {
        return if only.scope == scope { bindings } else { Rows::default() };
    }
    let rest = bindings.slice(bindings.partition_point(|binding| binding.scope < scope)..);
    rest.slice(..rest.partition_point(|binding| binding.scope == scope))
}
