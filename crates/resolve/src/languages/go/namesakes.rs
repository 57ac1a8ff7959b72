//! A method that hundreds of interfaces ask for.
//!
//! Where many of them are one interface, declared again by each package, every type would be related to every copy.
//! The first copy stands for the rest instead: a type implements that one, and it implements the others.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use rutter_model::{DefFlags, FileId, Name, Relation, RelationKind, ScopeId};

use super::interfaces::{asking_for, embedding, method_key, methods_of, signature};
use crate::engine::{Engine, Survey};
use crate::paths;
use crate::ty::{File, Place, Ty};

const FEW: usize = 32;

type Spot = (FileId, ScopeId);

/// Of the interfaces' methods that have one name and number of parameters.
#[derive(Default)]
pub(super) struct Namesakes {
    /// Those that no other stands for, by the hash of their types. None is for those that may match any.
    by_signature: FxHashMap<Option<u64>, Vec<Spot>>,
    /// The others, by their folders. A type is still related to those of its own package.
    copies: FxHashMap<String, Vec<Spot>>,
    /// For each interface that is a copy, the first.
    firsts: FxHashMap<Spot, Spot>,
}

fn spot(place: Place<'_>) -> Spot {
    (place.file.0.id, place.scope)
}

fn namesakes(engine: &mut Engine<'_>, name: &str, parameters: usize) -> Option<Arc<Survey<Namesakes>>> {
    engine.survey_of(method_key(name, parameters), FEW, |surveyor| sort_out(surveyor, name, parameters))
}

/// The interfaces' methods that `method` may supply.
pub(super) fn candidates<'a>(engine: &mut Engine<'a>, method: Place<'a>, parameters: usize) -> Vec<Place<'a>> {
    let name = method.name();
    let Some(survey) = namesakes(engine, name.text, parameters) else { return asking_for(engine, name, parameters) };
    let Namesakes { by_signature, copies, .. } = &survey.found;
    let mut spots: Vec<&Vec<Spot>> = match signature_hash(engine, method) {
        (own, true) => [Some(own), None].iter().filter_map(|hash| by_signature.get(hash)).collect(),
        _ => by_signature.values().collect(),
    };
    spots.extend(copies.get(paths::folder(method.file.path())));
    let mut found: Vec<_> = spots.into_iter().flatten().map(|&(file, scope)| engine.open(file).at(scope)).collect();
    found.sort_by_key(|place| (place.file.path(), place.scope));
    found
}

/// Relates each interface of `file` that is a copy to the first.
pub(super) fn relate_copies<'a>(engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
    let mut related = FxHashSet::default();
    for def in file.defs.iter().filter(|def| def.flags.contains(DefFlags::ABSTRACT)) {
        engine.reset_steps();
        let survey = namesakes(engine, file.str(def.name), file.params(file.scope(def.scope)).len());
        let (Some(survey), Some(copy)) = (survey, file.at(def.scope).parent()) else { continue };
        let Some(&first) = survey.found.firsts.get(&spot(copy)).filter(|&&first| related.insert((first, spot(copy))))
        else {
            continue;
        };
        let first = engine.open(first.0).at(first.1);
        let given = methods_of(engine, first);
        for wanted in methods_of(engine, copy) {
            let twin = given.iter().find(|given| given.name() == wanted.name());
            relations.extend(twin.and_then(|&twin| engine.relation(RelationKind::Overrides, twin, wanted)));
        }
        if let (Some(from), Some(to)) = (first.symbol(), copy.symbol()) {
            relations.extend(engine.relation(RelationKind::Implements, from, to));
        }
    }
}

fn sort_out(engine: &mut Engine<'_>, name: &str, parameters: usize) -> Namesakes {
    let name = Name::new(engine.text(name.to_owned().into()));
    let mut alike: FxHashMap<u64, Vec<_>> = FxHashMap::default();
    let (mut names, mut embedded) = (FxHashSet::default(), FxHashSet::default());
    for method in asking_for(engine, name, parameters) {
        engine.reset_steps();
        let Some(interface) = method.parent() else { continue };
        alike.entry(interface_hash(engine, interface)).or_default().push((interface, method));
        if names.insert(interface.name()) {
            for outer in embedding(engine, interface.name()) {
                engine.reset_steps();
                let inner = engine.lineage(Ty::Instance(outer, &[])).into_iter().skip(1);
                embedded
                    .extend(inner.filter_map(|ty| if let Ty::Instance(place, _) = ty { Some(place) } else { None }));
            }
        }
    }
    let mut namesakes = Namesakes::default();
    for group in alike.values() {
        let first = group.iter().map(|each| each.0).find(|it| it.symbol().is_some()).filter(|_| group.len() > FEW);
        for &(interface, method) in group {
            // An interface that embeds another may have no method of its own, and is found through that one.
            let is_copy = |&first: &Place<'_>| {
                spot(first) != spot(interface) && interface.symbol().is_some() && !embedded.contains(&interface)
            };
            if let Some(first) = first.filter(is_copy) {
                namesakes.firsts.insert(spot(interface), spot(first));
                namesakes.copies.entry(paths::folder(method.file.path()).into()).or_default().push(spot(method));
            } else {
                let (hash, is_exact) = signature_hash(engine, method);
                namesakes.by_signature.entry(is_exact.then_some(hash)).or_default().push(spot(method));
            }
        }
    }
    namesakes
}

/// The same for two interfaces if the same types satisfy them.
fn interface_hash<'a>(engine: &mut Engine<'a>, interface: Place<'a>) -> u64 {
    let mut methods = Vec::new();
    for method in methods_of(engine, interface) {
        let package = if method.has(DefFlags::PUBLIC) { "" } else { paths::folder(method.file.path()) };
        methods.push((method.name().text, package, method.place().map(|place| signature_hash(engine, place))));
    }
    methods.sort_unstable();
    FxBuildHasher.hash_one(methods)
}

/// With whether only a signature with the same hash can match it.
fn signature_hash<'a>(engine: &mut Engine<'a>, method: Place<'a>) -> (u64, bool) {
    let mut hasher = FxHasher::default();
    let is_exact = hash_types(&signature(engine, method), &mut hasher);
    (hasher.finish(), is_exact)
}

/// It tells apart just what `interfaces::alike` does.
fn hash_types(types: &[Ty<'_>], hasher: &mut FxHasher) -> bool {
    types.len().hash(hasher);
    let mut is_exact = true;
    for ty in types {
        std::mem::discriminant(ty).hash(hasher);
        is_exact &= match *ty {
            Ty::Function(_) => true,
            Ty::Tuple(items) => hash_types(items, hasher),
            Ty::Instance(place, args) => {
                place.symbol().map(|symbol| (symbol.file.path(), symbol.def)).hash(hasher);
                hash_types(args, hasher)
            }
            Ty::Foreign(name, args) => {
                name.text.hash(hasher);
                hash_types(args, hasher)
            }
            _ => false,
        };
    }
    is_exact
}
