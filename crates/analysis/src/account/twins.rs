//! One definition for each platform or build, of which references lead to only one.

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, ScopeId};
use rutter_syntax::Typing;

use super::{Accounts, hooks_of};

/// The used definitions of one name, by their owner and their folder or package.
pub(super) type Twins<'v> = FxHashMap<(&'v str, &'v str), Vec<DefRef>>;

impl Accounts<'_> {
    pub(super) fn used_twin(&self, symbol: DefRef) -> Option<DefRef> {
        let (view, name) = (self.view, self.view.name(symbol));
        let twins = self.used_namesakes.get(name, || {
            let mut twins = Twins::default();
            for used in view.definitions(name).into_iter().filter(|&it| view.each_reference(it).next().is_some()) {
                places(view, used).for_each(|place| twins.entry(place).or_default().push(used));
            }
            twins.into()
        });
        let is_apart = |twin: &DefRef| {
            *twin != symbol
                && view.facts(twin.file).family() == view.facts(symbol.file).family()
                && (twin.file != symbol.file || view.def(symbol).flags.contains(DefFlags::CONDITIONAL))
        };
        // Where code imports files, each has names of its own. `cart.web.js` stands for `cart.js` all the same.
        let stem = |it: DefRef| view.path(it.file).split('.').next();
        let has_own_names = hooks_of(view, symbol.file).typing == Typing::Duck;
        let candidates = places(view, symbol).filter_map(|place| twins.get(&place)).flatten().copied();
        candidates.filter(is_apart).find(|&twin| !has_own_names || stem(twin) == stem(symbol))
    }
}

fn places(view: &View, symbol: DefRef) -> impl Iterator<Item = (&str, &str)> {
    /// A file's package is among its first few scopes.
    const OUTERMOST: u32 = 4;
    let facts = view.facts(symbol.file);
    let folder = view.path(symbol.file).rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut paths = (0..OUTERMOST.min(facts.scopes().len() as u32)).map(|id| facts.str(facts.scope(ScopeId(id)).path));
    // A package of one word, such as `main`, is in many folders.
    let package = paths.rfind(|path| path.contains('.'));
    [folder].into_iter().chain(package).map(move |place| (facts.owner_name(symbol.def), place))
}
