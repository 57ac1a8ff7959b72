//! Dart: a library is a file with its parts, and an extension applies where its name is in scope.

use rutter_model::{Expr, ExprId, Facts, Key, Kind, Name, Relation, ScopeKind};

use crate::engine::{END, Engine, opaque, publish_members};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Symbol, Target, Ty, Want};
use crate::{keys, paths};

pub(super) struct Dart;

impl Rules for Dart {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            explicit_exports: true,
            twin_properties: true,
            typed_libraries: true,
            iterate: &[&["iterator", "current"]],
            call: "call",
            top: "Object",
            sealed: &["String", "bool", "double", "int", "num"],
            ..Traits::DEFAULT
        }
    }

    /// A part and its library see each other as namespaces, which are spelled `part PATH` and `library PATH`.
    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        if let Some((relation @ ("part" | "library"), uri)) = specifier.split_once(' ') {
            let named = |engine: &mut Engine<'a>| nearest(engine, from.file, library_key(uri));
            let Some(file) = file(engine, from.file, uri).or_else(|| named(engine)) else { return Meaning::UNKNOWN };
            return Meaning::outside(Ty::Namespace(engine.text(format!("{relation} {}", file.path()).into())));
        }
        if let Some(file) = file(engine, from.file, specifier) {
            return engine.file_module(file);
        }
        // One of the project's own that is missing is yet to be generated.
        let is_own =
            |engine: &mut Engine<'a>| package(specifier).is_some_and(|it| engine.is_published(package_key(it.0)));
        if !specifier.contains(':') || is_own(engine) {
            return Meaning::UNKNOWN;
        }
        let path = engine.root_path(specifier.trim_end_matches(".dart"));
        Meaning::outside(Ty::External { name: Name::new(specifier), standard: true, path })
    }

    fn implicit_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let Ty::Namespace(related) = of else { return None };
        let (relation, path) = related.split_once(' ')?;
        let top = engine.file(path)?.top();
        if relation == "part" {
            return engine.bound_at(top, name, END, Want::Value);
        }
        // What nothing binds is for the part's own code to make out.
        let found = engine.lookup(top, name, END, Want::Value);
        let is_bound = !found.is_library() && found.target != Target::Unknown;
        (is_bound || matches!(found.ty, Ty::External { .. })).then_some(found)
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        // A generated part declares these.
        if name.text.starts_with(['_', '$']) {
            return Meaning::UNKNOWN;
        }
        if want == Want::Type || name.text.starts_with(char::is_uppercase) {
            let path = engine.root_path(name.text);
            return engine.library_type(name, path);
        }
        let is_in_type = from.chain().any(|place| matches!(place.kind(), ScopeKind::Type | ScopeKind::Extension));
        let this = if is_in_type { engine.this_at(from) } else { Ty::Never };
        if !engine.all_types(this).iter().any(|&ty| ty.is_library() || ty == Ty::Unknown) {
            return Meaning::outside(if want == Want::Call { opaque() } else { Ty::Unknown });
        }
        // It may as well be imported, so it has no owner's path, and a generated variable may hold anything.
        match engine.undescribed_member(from.file, this, name, want) {
            found if found.target == Target::Outside => {
                Meaning::outside(if want == Want::Call { found.ty } else { Ty::Unknown })
            }
            found => found,
        }
    }

    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        Some(match of {
            Ty::Function(_) if name.text == "call" => Meaning::outside(of),
            // Such code compiles only after a promotion, which was missed.
            _ if of.builtin() == Some("Object") => Meaning::UNKNOWN,
            _ => engine.undescribed_member(from, of, name, want),
        })
    }

    fn narrow<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        id: ExprId,
        found: Meaning<'a>,
        _want: Want,
    ) -> Meaning<'a> {
        match (file.expr(id), found.ty, found.target) {
            (Expr::Member { .. } | Expr::Path { .. }, Ty::External { name, path, .. }, _) => {
                match name.text.starts_with(char::is_uppercase) {
                    true => engine.library_type(name, path),
                    false => Meaning::outside(opaque()).with_path(path),
                }
            }
            (Expr::Name { .. } | Expr::Member { .. }, _, Target::Symbols(symbols, evidence)) => {
                let mut seen = symbols.to_vec();
                seen.retain(|&symbol| is_in_scope(engine, file, symbol));
                if seen.iter().any(|&symbol| is_setter(engine, symbol)) && seen.len() > 1 {
                    let is_write = file.refs().iter().any(|site| site.expr == id && site.is_write());
                    seen.retain(|&symbol| is_setter(engine, symbol) == is_write);
                }
                let ty = match found.ty {
                    Ty::Function(overloads) if seen.len() < symbols.len() => {
                        let is_seen =
                            |it: &&crate::ty::Overload<'a>| it.place.symbol().is_none_or(|it| seen.contains(&it));
                        Ty::Function(engine.slice(&overloads.iter().filter(is_seen).copied().collect::<Vec<_>>()))
                    }
                    ty => ty,
                };
                match seen[..] {
                    [] => Meaning::UNKNOWN,
                    _ => Meaning { ty, target: Target::Symbols(engine.slice(&seen), evidence), ..found },
                }
            }
            _ => found,
        }
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        engine.ruled_out(file, call, named)
    }

    fn result<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, call: ExprId, callee: Ty<'a>) -> Option<Ty<'a>> {
        engine.undescribed_result(file, call, callee)
    }

    /// There are no overloads.
    fn arguments_choose(&self, _file: File<'_>) -> bool {
        false
    }

    fn publish(&self, _path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.extend(keys::settings(facts, "<package>").map(package_key));
        keys.extend(keys::settings(facts, "<library>").map(library_key));
        publish_members(facts, keys);
    }

    fn relate<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
        engine.relate_fields(file, relations);
    }
}

fn package_key(name: &str) -> Key {
    keys::key("dart package", &[name])
}

fn library_key(name: &str) -> Key {
    keys::key("dart library", &[name])
}

/// The name and the path in `package:name/path`.
fn package(uri: &str) -> Option<(&str, &str)> {
    uri.strip_prefix("package:")?.split_once('/')
}

fn nearest<'a>(engine: &mut Engine<'a>, from: File<'a>, key: Key) -> Option<File<'a>> {
    engine.providers(key).iter().copied().max_by_key(|file| paths::shared_depth(from.path(), file.path()))
}

fn file<'a>(engine: &mut Engine<'a>, from: File<'a>, uri: &str) -> Option<File<'a>> {
    let Some((name, path)) = package(uri) else {
        let path = paths::join(paths::folder(from.path()), uri).filter(|_| !uri.contains(':'))?;
        // A path that starts with `/`, or climbs further than the package, starts at its `lib`.
        let from_lib = || paths::folders(from.path()).find(|folder| paths::file_name(folder) == "lib");
        let own = engine.file(&path).filter(|_| !uri.starts_with('/'));
        return own.or_else(|| engine.file(&paths::join(from_lib()?, uri.trim_start_matches("../"))?));
    };
    let inside = |engine: &mut Engine<'a>, folder: &str| engine.file(&paths::join(folder, &format!("lib/{path}"))?);
    if let Some(pubspec) = nearest(engine, from, package_key(name)) {
        return inside(engine, paths::folder(pubspec.path()));
    }
    // With no pubspec in sight, the name of the file's own package is not known.
    let has_pubspec = paths::folders(from.path())
        .any(|it| paths::join(it, "pubspec.yaml").is_some_and(|it| engine.file(&it).is_some()));
    paths::folders(from.path()).filter(|_| !has_pubspec).find_map(|folder| inside(engine, folder))
}

fn is_setter<'a>(engine: &mut Engine<'a>, symbol: Symbol<'a>) -> bool {
    symbol.row().is_some_and(|def| def.kind() == Kind::Property)
        && symbol.place().is_some_and(|it| engine.signature(it).params.len > 0)
}

/// False for a member of an extension that `from` does not see.
fn is_in_scope<'a>(engine: &mut Engine<'a>, from: File<'a>, member: Symbol<'a>) -> bool {
    let around = member.place().and_then(Place::parent).filter(|place| place.kind() == ScopeKind::Extension);
    let Some(extension) = around.filter(|place| place.file != from && !place.file.is_prelude()) else { return true };
    let Some(row) = engine.bindings(extension, Name::new("<extension>")).first() else { return true };
    let Expr::Text(name) = extension.file.expr(row.value) else { return true };
    // One with no name serves its own library, whose parts lie side by side.
    match extension.file.str(name) {
        "" => paths::folder(from.path()) == paths::folder(member.file.path()),
        name => engine.lookup(from.top(), Name::new(name), END, Want::Value).target == Target::Local,
    }
}
