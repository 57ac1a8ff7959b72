//! How files find each other without a path: what each publishes, and the hashes of the questions asked.

use rutter_model::{
    Binding, BindingFlags, DefFlags, Expr, ExprId, Facts, Key, Kind, Lookup, Name, Scope, ScopeId, ScopeKind,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::languages;

/// The key for `parts` under a topic, such as a language's own name for what it looks up.
pub(crate) fn key(topic: &str, parts: &[&str]) -> Key {
    Key(parts.iter().fold(hash(topic), |seed, part| xxh3_64_with_seed(part.as_bytes(), seed)))
}

pub(crate) fn hash(text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), 0)
}

pub(crate) fn namespace(family: &str, path: &str) -> Key {
    key("namespace", &[family, path])
}

pub(crate) fn member(family: &str, namespace: &str, name: &str) -> Key {
    key("member", &[family, namespace, name])
}

/// Files with extensions or further parts of some type called `name`, among those that can reach `within`.
pub(crate) fn extension(family: &str, within: &str, name: &str) -> Key {
    key("extension", &[family, within, name])
}

/// Files that give a method called `name` to any type that fits its receiver.
pub(crate) fn open_method(family: &str, name: &str) -> Key {
    key("open method", &[family, name])
}

/// Files with a type that names a supertype called `name`.
pub(crate) fn heir(family: &str, name: &str) -> Key {
    key("heir", &[family, name])
}

/// Files with a method called `name`, which is one of the language's `contract_methods`.
pub(crate) fn contract_method(family: &str, name: &str) -> Key {
    key("contract method", &[family, name])
}

pub(crate) fn asked_providers(key: Key) -> Lookup {
    Lookup(key.0 as u32)
}

pub(crate) fn asked_path(path: &str) -> Lookup {
    asked_providers(key("path", &[path]))
}

/// A question to one file about whatever has a name with this hash.
pub(crate) fn asked_name(path_hash: u64, name_hash: u32) -> Lookup {
    Lookup((path_hash.wrapping_add(u64::from(name_hash)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
}

/// The question to a file about all that it vouches for.
pub(crate) fn asked_survey(path_hash: u64) -> Lookup {
    asked_name(path_hash, Name::new("<survey>").hash)
}

/// The question to all files of which modules bind a name with this hash, exported or not.
pub(crate) fn asked_offered(name_hash: u32, is_exported: bool) -> Lookup {
    asked_name(hash(if is_exported { "<exported>" } else { "<private>" }), name_hash)
}

/// The question to all files of whether they define a name with this hash, anywhere.
pub(crate) fn asked_defined(name_hash: u32) -> Lookup {
    asked_name(hash("<defined>"), name_hash)
}

/// The keys under which other files may look for this one, sorted and distinct.
pub fn published(path: &str, facts: Facts<'_>) -> Vec<Key> {
    let (family, mut keys) = (facts.family(), Vec::new());
    let rules = languages::rules(family);
    for scope in facts.scopes() {
        if scope.kind() == ScopeKind::Namespace {
            let full = rules.namespace(path, facts.str(scope.path));
            let prefixes = std::iter::successors(Some(&*full), |path| Some(path.rsplit_once('.')?.0));
            keys.extend(prefixes.map(|prefix| namespace(family, prefix)));
        }
        keys.extend(
            extended_names(facts, scope).map(|name| extension(family, rules.traits().extensions_within(path), name)),
        );
        keys.extend(inherited_names(facts, scope).map(|name| heir(family, name)));
    }
    for binding in facts.bindings() {
        let (scope, name) = (facts.scope(binding.scope), facts.str(binding.name));
        if scope.kind() == ScopeKind::Namespace && is_member(binding) {
            keys.push(member(family, &rules.namespace(path, facts.str(scope.path)), name));
        }
        if binding.flags.contains(BindingFlags::GLOBAL) {
            keys.push(Key::global(name));
        }
        if matches!(scope.kind(), ScopeKind::Type | ScopeKind::Extension)
            && rules.traits().contract_methods.contains(&name)
        {
            keys.push(contract_method(family, name));
        }
        if is_open_method(facts, binding) {
            keys.push(open_method(family, name));
        }
    }
    rules.publish(path, facts, &mut keys);
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The values of a file's setting, for the keys that it publishes.
pub(crate) fn settings<'a>(facts: Facts<'a>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    facts.bindings_of(Name::new(key)).iter().filter_map(move |row| match facts.expr(row.value) {
        Expr::Text(text) => Some(facts.str(text)),
        _ => None,
    })
}

/// Whether other files see a binding of a namespace or type. An import serves only the file that makes it.
pub fn is_member(binding: Binding) -> bool {
    let own = BindingFlags::ALIAS | BindingFlags::NARROWED | BindingFlags::TYPE_PARAMETER;
    !binding.flags.intersects(own) || binding.flags.contains(BindingFlags::EXPORTED)
}

/// An extension function, or a method of a blanket implementation.
pub(crate) fn is_open_method(facts: Facts<'_>, binding: Binding) -> bool {
    let Some(def) = facts.defs().get(binding.def.index()) else { return false };
    def.flags.contains(DefFlags::EXTENSION) || (def.kind() == Kind::Method && blanket(facts, binding).is_some())
}

/// The implementation for any type that has a method, or that takes it over from a trait in the same file.
pub(crate) fn blanket(facts: Facts<'_>, method: Binding) -> Option<ScopeId> {
    let is_blanket = |scope: Scope| {
        let is_subject = |generic: ExprId| head(facts, generic) == facts.str(scope.path);
        scope.kind() == ScopeKind::Extension && facts.list(scope.generics).iter().any(is_subject)
    };
    let scope = facts.scope(method.scope);
    if is_blanket(scope) {
        return Some(method.scope);
    }
    let owner = facts.defs().get(scope.def.index()).filter(|def| def.kind() == Kind::Trait)?;
    let implements = |scope: Scope| facts.list(scope.supers).iter().any(|ty| head(facts, ty) == facts.str(owner.name));
    let found = ScopeId(facts.scopes().iter().position(|scope| is_blanket(scope) && implements(scope))? as u32);
    facts.bindings_of(facts.name(method.name)).iter().all(|other| other.scope != found).then_some(found)
}

/// The names that the type which `scope` adds to may have: as written, and through the file's aliases.
pub(crate) fn extended_names<'a>(facts: Facts<'a>, scope: Scope) -> impl Iterator<Item = &'a str> + use<'a> {
    let written = match scope.kind() {
        ScopeKind::Extension => facts.str(scope.path),
        ScopeKind::Type => {
            let def = facts.defs().get(scope.def.index()).filter(|def| def.flags.contains(DefFlags::PARTIAL));
            def.map_or("", |def| facts.str(def.name))
        }
        _ => "",
    };
    through_aliases(facts, written)
}

/// The same for the supertypes that `scope` names.
pub(crate) fn inherited_names<'a>(facts: Facts<'a>, scope: Scope) -> impl Iterator<Item = &'a str> + use<'a> {
    facts.list(scope.supers).iter().flat_map(move |ty| through_aliases(facts, head(facts, ty)))
}

fn through_aliases<'a>(facts: Facts<'a>, written: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let aliased = move |&name: &&str| {
        let is_alias = |binding: &Binding| match facts.defs().get(binding.def.index()) {
            Some(def) => def.kind() == Kind::TypeAlias,
            None => binding.flags.contains(BindingFlags::ALIAS),
        };
        let alias = facts.bindings_of(Name::new(name)).iter().find(is_alias)?;
        Some(head(facts, alias.value)).filter(|&target| target != name)
    };
    std::iter::successors(Some(written).filter(|name| !name.is_empty()), aliased).take(3)
}

/// `C` in `a::b::C<D>`.
pub(crate) fn head(facts: Facts<'_>, mut ty: ExprId) -> &str {
    loop {
        match facts.expr(ty) {
            Expr::Apply { base, .. } | Expr::Of(base) | Expr::Named { value: base, .. } => ty = base,
            Expr::Name { name, .. } | Expr::Path { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                return facts.str(name);
            }
            _ => return "",
        }
    }
}
