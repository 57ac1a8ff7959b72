//! C and C++. Every file adds to one global namespace; linkage and includes then say which of a
//! name's definitions a file can mean.

mod callees;
mod conversions;
mod includes;

use rutter_model::{DefFlags, ExprId, Facts, Key, Kind, LanguageId, Name};

use crate::engine::{Bound, Engine, Fit};
use crate::keys;
use crate::rules::{Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};

pub(super) struct C;

impl Rules for C {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            overloading: Overloading::Hiding,
            nested_namespaces: true,
            standard_roots: &["std"],
            iterate: &[&["begin", "operator*"]],
            index: "operator[]",
            call: "operator()",
            sealed: &["string"],
            forwards_members: true,
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        match includes::candidates(engine, from.file, specifier)[..] {
            [] => Meaning::outside(Ty::Unknown),
            [only] => engine.file_module(only),
            _ => Meaning::UNKNOWN,
        }
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        if want == Want::Type && engine.is_published(macro_namespace_key(name.text)) {
            // What such a macro encloses was read as if it were global.
            return Meaning::outside(Ty::Namespace(""));
        }
        // Names also come from where a macro or a file is used, from the namespaces of the
        // arguments, and from headers that the build includes by itself.
        let is_open = match want {
            _ if name.text == "std" => false,
            Want::Type => false,
            _ => {
                is_cpp(from.file)
                    || from.symbol().and_then(|symbol| symbol.row()).is_some_and(|def| def.kind() == Kind::Macro)
                    || includes::is_included(engine, from.file)
            }
        };
        let is_in_header = |engine: &mut Engine<'a>| {
            engine
                .providers(keys::member(LanguageId::C.as_str(), "", name.text))
                .iter()
                .any(|file| includes::is_header(file.path()))
        };
        if is_open || is_in_header(engine) || engine.is_published(stray_key(name.text)) {
            Meaning::UNKNOWN
        } else {
            engine.external(name)
        }
    }

    /// A namespace of the project may have members that a macro hides from sight.
    fn undeclared_member<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        _name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let Ty::Namespace(path) = of else { return None };
        (!matches!(path.split('.').next(), Some("" | "std"))).then_some(Meaning::UNKNOWN)
    }

    /// An include is named without its brackets or quotes.
    fn spelling<'s>(&self, name: &'s str) -> &'s str {
        name.strip_prefix(['<', '"']).map_or(name, |header| header.trim_end_matches(['>', '"']))
    }

    /// C has no overloads, so a file's own definition leaves nothing to look for.
    fn settles(&self, own: Bound<'_>) -> bool {
        !is_cpp(own.file) && !own.has(DefFlags::DECLARATION | DefFlags::CONDITIONAL)
    }

    fn visible<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        if candidates.iter().any(|bound| bound.file != from) {
            keep_reachable(engine, from, candidates);
        }
        let is_kept = |bound: &Bound<'a>| !bound.has(DefFlags::DECLARATION) || (is_cpp(from) && bound.is_function());
        if candidates.iter().any(|bound| !bound.has(DefFlags::DECLARATION)) {
            candidates.retain(is_kept);
        }
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        if is_cpp(file) { callees::refine(engine, file, call, named) } else { None }
    }

    fn arguments_choose(&self, file: File<'_>) -> bool {
        is_cpp(file)
    }

    fn fit<'a>(&self, engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
        conversions::fit(engine, argument, parameter)
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        includes::publish(path, facts, keys);
        let opened = facts.bindings().iter().filter(|row| row.flags.is_empty());
        keys.extend(opened.map(|row| macro_namespace_key(facts.str(row.name))));
        let is_cpp_header = includes::is_header(path) && facts.language_id() == LanguageId::Cpp;
        let strays = facts.defs().iter().filter(|def| match def.kind() {
            Kind::Function => def.flags.contains(DefFlags::DECORATED),
            kind => is_cpp_header && kind.is_type() && def.parent.get().is_none(),
        });
        keys.extend(strays.map(|def| stray_key(facts.str(def.name))));
    }
}

fn is_cpp(file: File<'_>) -> bool {
    file.language_id() == LanguageId::Cpp
}

/// Files with a macro that opens a namespace.
fn macro_namespace_key(name: &str) -> Key {
    keys::key("c macro namespace", &[name])
}

/// Files with a definition that a name could mean although no lookup finds it: a function that a
/// macro wraps, or a type that a header's `using namespace` brings into sight.
fn stray_key(name: &str) -> Key {
    keys::key("c stray", &[name])
}

/// Whether the linker finds this definition, so that no include is needed.
fn is_linked(bound: Bound<'_>) -> bool {
    let is_object = |kind| matches!(kind, Kind::Function | Kind::Variable | Kind::Constant);
    bound.def().is_some_and(|def| is_object(def.kind())) && !bound.has(DefFlags::PRIVATE | DefFlags::DECLARATION)
}

fn keep_reachable<'a>(engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
    if matches!(candidates[..], [only] if is_linked(only)) {
        return;
    }
    let reach = includes::reach(engine);
    let is_seen = |bound: &Bound<'a>| bound.file == from || reach.has(bound.file);
    let seen = |test: fn(Bound<'a>) -> bool| candidates.iter().any(|bound| is_seen(bound) && test(*bound));
    let (sees_any, sees_body) = (seen(|_| true), seen(|bound| !bound.has(DefFlags::DECLARATION)));
    // A definition that is in sight is the one meant, unless a prototype announces another.
    let is_prototype =
        |bound: Bound<'a>| bound.has(DefFlags::DECLARATION) && bound.is_function() && !bound.is_private();
    let own =
        |test: fn(Bound<'a>) -> bool| candidates.iter().filter(|bound| bound.file == from && test(**bound)).count();
    let is_announced = candidates.iter().any(|&bound| bound.file != from && is_seen(&bound) && is_prototype(bound));
    let needs_linking = !sees_body || is_announced || own(is_prototype) > own(is_linked);
    let has_own = !is_cpp(from) && candidates.iter().any(|&bound| bound.file == from && is_linked(bound));
    candidates.retain(|&bound| match bound.def().map(|def| def.kind()) {
        _ if is_seen(&bound) => true,
        _ if is_linked(bound) => {
            !has_own && (needs_linking || (is_cpp(from) && !reach.is_whole && includes::is_header(bound.file.path())))
        }
        _ if !includes::is_header(bound.file.path()) => false,
        // Code that uses a type has it from somewhere, be that beyond what we can see.
        Some(kind) if kind.is_type() || kind == Kind::Variant => !sees_body,
        _ if bound.has(DefFlags::DECLARATION) => !sees_any,
        _ => !sees_any && !reach.is_whole,
    });
    if candidates.len() > 1 {
        let is_plausible = |bound: &Bound<'a>| is_linked(*bound) || reach.may_have(engine, bound.file);
        let plausible: Vec<_> = candidates.iter().copied().filter(is_plausible).collect();
        if !plausible.is_empty() {
            *candidates = plausible;
        }
    }
}
