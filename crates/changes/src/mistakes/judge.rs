//! Weighs what could supply a missing name against the signs that it is a mistake, and words the mend.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Certainty, Flagged, ancestors};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, FileId, Kind, Role};
use rutter_resolve::{Absence, Excuse, Probe, Receiver, Resolver, Sought, Supplier};

use super::faults::{Cause, Fault};
use super::spelling::{is_distinct, is_slip, likeness, slip};
use super::surroundings::{Surroundings, folder_of, split_extension};

/// Of the names that are like a missing one, so many are tried in its place.
const MOST_TRIED: usize = 24;

const WAIVER: Excuse = Excuse { text: "rutter: allow mistake", above: 1, below: 0 };

pub(super) struct Judge<'a, 's> {
    around: &'a Surroundings<'s>,
    view: &'a View,
    resolver: &'a Resolver<'s>,
    file: FileId,
    text: &'a str,
    lines: Vec<&'a str>,
    neighbours: OnceCell<Vec<FileId>>,
    unread: RefCell<FxHashMap<String, bool>>,
}

type Verdict = (Certainty, String);

impl<'a, 's> Judge<'a, 's> {
    pub(super) fn new(around: &'a Surroundings<'s>, resolver: &'a Resolver<'s>, file: FileId, text: &'a str) -> Self {
        let (neighbours, unread) = Default::default();
        Self { around, view: around.view, resolver, file, text, lines: text.lines().collect(), neighbours, unread }
    }

    /// Those of a file's faults that are to be told. A name in doubt is told once.
    pub(super) fn all<'f>(&self, faults: Vec<&'f Fault>) -> Vec<(&'f Fault, Flagged)> {
        let weigh = |mut probe: Option<&mut Probe<'_>>| {
            let (mut told, mut doubted) = (Vec::new(), FxHashSet::default());
            let excuses = probe.as_ref().map_or(&[][..], |probe| probe.excuses());
            for &fault in &faults {
                let verdict = match (&fault.cause, probe.as_deref_mut()) {
                    (Cause::Plain(certainty, reason), _) => Some((*certainty, reason.clone())),
                    (Cause::Lacking(certainty, reason, guards), _) => {
                        (!guards.iter().any(|guard| self.text.contains(guard))).then(|| (*certainty, reason.clone()))
                    }
                    (Cause::Absent(absence), Some(probe)) if !doubted.contains(&fault.identity) => {
                        self.absent(probe, fault.site, &fault.identity.name, absence)
                    }
                    (Cause::Absent(_), _) => None,
                };
                let Some((certainty, reason)) = verdict.filter(|_| !self.is_meant(fault.site, excuses)) else {
                    continue;
                };
                doubted.extend((certainty == Certainty::ToCheck).then_some(&fault.identity));
                told.push((fault, Flagged::at(self.view, fault.site, certainty, fault.identity.name.clone(), reason)));
            }
            told
        };
        self.resolver.probe(self.file, |probe| weigh(Some(probe))).unwrap_or_else(|| weigh(None))
    }

    /// Whether the code around a fault shows that its author knows of it.
    fn is_meant(&self, site: Site, excuses: &[Excuse]) -> bool {
        let at = self.view.reference(site).line.saturating_sub(1) as usize;
        excuses.iter().chain([&WAIVER]).any(|excuse| {
            let near = self.lines.iter().take((at + 1).saturating_add(excuse.below as usize));
            near.skip(at.saturating_sub(excuse.above as usize)).any(|line| line.contains(excuse.text))
        })
    }

    /// A type between quotes is never looked up when the code runs, and a library may give it a meaning of its own.
    fn is_quoted_type(&self, site: Site) -> bool {
        let reference = self.view.reference(site);
        let line = self.lines.get(reference.line.saturating_sub(1) as usize).copied().unwrap_or_default();
        let start = line.get(..reference.column as usize).unwrap_or_default();
        reference.role() == Role::Type && start.matches(['"', '\'']).count() % 2 == 1
    }

    fn absent(&self, probe: &mut Probe<'_>, site: Site, name: &str, absence: &Absence) -> Option<Verdict> {
        let (certainty, reason) = match &absence.sought {
            Sought::Module => self.missing_module(absence),
            Sought::Method => self.misspelt_method(name),
            Sought::Member { owner, symbol, receiver, has_mixins } => {
                let supplier = match self.member_supplier(name, absence, *symbol, *receiver)? {
                    _ if *has_mixins && symbol.is_some_and(|it| self.is_mixed_in(it)) => Supplier::Likely,
                    supplier => supplier,
                };
                let lacks =
                    if owner.is_empty() { "is not found".to_owned() } else { format!("is no member of {owner}") };
                let (certainty, reason) = self.weigh(probe, site, name, supplier, &lacks, None)?;
                // What a type of the project's own may gain is not spelled like a slip for what it has.
                Some((if supplier == Supplier::Standard { Certainty::Broken } else { certainty }, reason))
            }
            Sought::Export { module, is_hidden: true } if absence.supplier < Supplier::Likely => {
                Some((Certainty::Broken, format!("is not exported by {module}")))
            }
            Sought::Export { module, .. } => {
                let supplier = absence.supplier.max(self.unread_supplier(absence, module));
                let home = self
                    .home_of(name, supplier)
                    .filter(|_| supplier < Supplier::Likely)
                    .map(|home| format!("is not in {module}; {home}"));
                self.weigh(probe, site, name, supplier, &format!("is not in {module}"), home)
            }
            // Where its enum is known, a variant may stand by its bare name.
            Sought::Name { .. } if absence.is_of_namespace && self.is_variant(name) => None,
            Sought::Name { needs_import } => {
                let supplier =
                    absence.supplier.max(self.unread_supplier(absence, folder_of(self.view.path(self.file))));
                let supplier = if self.is_quoted_type(site) { Supplier::Likely } else { supplier };
                let home = needs_import.then(|| self.unimported(site, name, supplier)).flatten();
                let lacks = if *needs_import { "is not defined or imported" } else { "is not defined" };
                self.weigh(probe, site, name, supplier, lacks, home)
            }
        }?;
        let extension = split_extension(self.view.path(self.file)).1;
        let is_explained = absence.guards.iter().any(|guard| self.text.contains(guard))
            || absence.stems.iter().any(|stem| self.around.may_hide(stem, extension));
        (!is_explained).then(|| (if self.around.is_sparse() { Certainty::ToCheck } else { certainty }, reason))
    }

    /// `home` is the reason to give if the name is known from elsewhere.
    fn weigh(
        &self,
        probe: &mut Probe<'_>,
        site: Site,
        name: &str,
        supplier: Supplier,
        lacks: &str,
        home: Option<String>,
    ) -> Option<Verdict> {
        if let Some(reason) = home {
            return Some((if supplier < Supplier::Likely { Certainty::Broken } else { Certainty::ToCheck }, reason));
        }
        let is_sure = supplier <= Supplier::Rare;
        let alike = self.names_like(name, is_sure);
        let meant = alike.into_iter().take(MOST_TRIED).find(|other| probe.would_find(site.reference, other));
        let certainty = match (supplier, meant.is_some_and(|meant| self.is_mistyped(name, meant))) {
            (Supplier::Nothing, _) | (Supplier::Rare, true) => Certainty::Broken,
            (Supplier::Rare, false) => Certainty::ToCheck,
            (_, true) => Certainty::ToCheck,
            _ => return None,
        };
        Some((certainty, meant.map_or(lacks.to_owned(), |meant| format!("{lacks}; did you mean {meant}?"))))
    }

    /// The names of the project and of this file that `name` may be a slip for, and if `loosely` those that are just
    /// alike. The likeliest come first.
    fn names_like(&self, name: &str, loosely: bool) -> Vec<&'a str> {
        let facts = self.view.facts(self.file);
        let start = name.trim_start_matches(['_', '$']).chars().next().map_or(0, char::len_utf8);
        let prefix = &name[..name.len() - name.trim_start_matches(['_', '$']).len() + start];
        let own = facts.bindings().iter().map(|row| facts.str(row.name));
        let all = self.view.names_with_prefix(prefix).chain(own.filter(|own| loosely || own.starts_with(prefix)));
        let scored = all.filter(|other| loosely || is_slip(name, other));
        let mut scored: Vec<_> = scored.filter_map(|other| Some((likeness(name, other)?, other))).collect();
        scored.sort_by(|a, b| {
            let by_slip = is_slip(name, b.1).cmp(&is_slip(name, a.1));
            by_slip.then(b.0.total_cmp(&a.0)).then(a.1.cmp(b.1))
        });
        scored.dedup_by_key(|it| it.1);
        scored.into_iter().map(|(_, other)| other).collect()
    }

    /// Whether a name is more likely `meant`, mistyped, than a library's.
    fn is_mistyped(&self, name: &str, meant: &str) -> bool {
        slip(name, meant).is_some_and(|word| !self.around.knows_word(word, self.file))
    }

    fn neighbours(&self) -> &[FileId] {
        self.neighbours.get_or_init(|| self.around.neighbours(self.file))
    }

    fn namesakes(&self, name: &str) -> Vec<DefRef> {
        let family = self.view.facts(self.file).family();
        let mut all = self.view.definitions(name);
        all.retain(|symbol| self.view.facts(symbol.file).family() == family);
        all
    }

    fn is_variant(&self, name: &str) -> bool {
        self.namesakes(name).into_iter().any(|symbol| self.view.def(symbol).kind() == Kind::Variant)
    }

    fn misspelt_method(&self, name: &str) -> Option<Verdict> {
        if !self.namesakes(name).is_empty() {
            return None;
        }
        let is_member = |symbol: &DefRef| {
            let def = self.view.def(*symbol);
            def.kind().is_callable() || def.parent.get().is_some() && !def.kind().is_type()
        };
        let meant = self.names_like(name, false).into_iter().find(|it| self.namesakes(it).iter().any(is_member))?;
        let reason = format!("is defined nowhere in the project; did you mean {meant}?");
        self.is_mistyped(name, meant).then_some((Certainty::ToCheck, reason))
    }

    /// None if the value may well have the member, from a subtype or by an assignment.
    fn member_supplier(
        &self,
        name: &str,
        absence: &Absence,
        owner: Option<DefRef>,
        receiver: Receiver,
    ) -> Option<Supplier> {
        let (view, mut supplier) = (self.view, absence.supplier);
        let Some(owner) = owner.filter(|_| supplier < Supplier::Likely) else { return Some(Supplier::Likely) };
        supplier = supplier.max(self.unread_supplier(absence, folder_of(view.path(owner.file))));
        let namesakes = self.namesakes(name);
        // A twin for another build has it, or a declaration that merges with the type.
        if namesakes
            .iter()
            .any(|it| view.facts(it.file).owner_name(it.def) == view.name(owner) && it.file != owner.file)
        {
            return None;
        }
        if receiver == Receiver::Checked {
            return Some(supplier);
        }
        let is_of_heir = |member: &DefRef| {
            let class = view.def(*member).parent.get().map(|def| DefRef { def, ..*member });
            let mut around = class.into_iter().flat_map(|class| view.facts(class.file).def_chain(class.def));
            around.any(|def| ancestors(view, DefRef { def, ..*member }).iter().any(|it| it.symbol == owner))
        };
        let is_assigned = view.unresolved(name).into_iter().any(|site| view.reference(site).is_write());
        let is_quoted = || {
            let text = self.around.call.text(view, owner.file).unwrap_or_default();
            absence.guards.iter().any(|guard| text.contains(guard))
        };
        if is_assigned || namesakes.iter().any(is_of_heir) || is_quoted() {
            return None;
        }
        let is_doubtful = receiver == Receiver::Inferred && !namesakes.is_empty();
        // A test that no binding shows may have narrowed it.
        let may_be_narrowed = view.def(owner).kind() != Kind::Class || !view.relations_to(owner).is_empty();
        Some(match (is_doubtful, may_be_narrowed) {
            (true, true) => Supplier::Likely,
            (true, false) => supplier.max(Supplier::Rare),
            (false, _) => supplier,
        })
    }

    /// Whether some subtype has other supertypes too, whose members it then has.
    fn is_mixed_in(&self, ty: DefRef) -> bool {
        let (view, mut seen, mut pending) = (self.view, FxHashSet::default(), vec![ty]);
        while let Some(ty) = pending.pop() {
            for heir in view.relations_to(ty).into_iter() {
                let scope = view.def(heir.from).scope.get();
                if scope.is_some_and(|scope| view.facts(heir.from.file).scope(scope).supers.len > 1) {
                    return true;
                }
                pending.extend(seen.insert(heir.from).then_some(heir.from));
            }
        }
        false
    }

    /// For a name that a build may generate, or that a file in `folder` which was not read may define.
    fn unread_supplier(&self, absence: &Absence, folder: &str) -> Supplier {
        if absence.supplier == Supplier::Rare && absence.is_of_namespace && self.around.has_schemas() {
            return Supplier::Likely;
        }
        if !absence.is_of_package || absence.supplier >= Supplier::Likely {
            return Supplier::Nothing;
        }
        let extension = split_extension(self.view.path(self.file)).1;
        let mut known = self.unread.borrow_mut();
        let is_unread =
            known.entry(folder.to_owned()).or_insert_with(|| self.around.has_unread_code(folder, extension));
        if *is_unread { Supplier::Likely } else { Supplier::Nothing }
    }

    /// The reason, if a bare name is one that the file has only failed to import or to qualify.
    fn unimported(&self, site: Site, name: &str, supplier: Supplier) -> Option<String> {
        let facts = self.view.facts(self.file);
        let around: Vec<_> = facts.def_chain(self.view.reference(site).within).collect();
        let mut own = facts.defs_named(name).filter_map(|def| facts.def(def).parent.get());
        let class = own.find(|parent| around.contains(parent) && facts.def(*parent).kind().is_type());
        if let Some(class) = class.filter(|_| supplier <= Supplier::Rare) {
            return Some(format!("is a member of {}, and needs a receiver", facts.str(facts.def(class).name)));
        }
        let imported = || {
            // A namesake that is not there to be imported may be declared for all files.
            let is_telling =
                supplier == Supplier::Nothing || supplier == Supplier::Rare && self.namesakes(name).is_empty();
            let neighbours = if is_telling { self.neighbours() } else { &[] };
            neighbours.iter().find_map(|&file| self.around.import_in(file, name))
        };
        self.home_of(name, supplier).or_else(imported).map(|home| format!("is not imported; {home}"))
    }

    /// Where the project defines a name for other files to import.
    fn home_of(&self, name: &str, supplier: Supplier) -> Option<String> {
        let view = self.view;
        let is_offered = |symbol: &DefRef| {
            let (facts, def) = (view.facts(symbol.file), view.def(*symbol));
            let is_top = def.parent.get().is_none_or(|parent| facts.def(parent).kind() == Kind::Module);
            let is_telling = (def.kind().is_type() || def.kind() == Kind::Function) && def.flags.is_exposed();
            is_top
                && def.qualifier.get().is_none()
                && def.kind() != Kind::Module
                && !def.is_derived()
                && !def.flags.intersects(DefFlags::LOCAL | DefFlags::EXTENSION)
                && symbol.file != self.file
                && (view.is_test(self.file) || !view.is_test(symbol.file))
                && (supplier == Supplier::Nothing || is_telling && (supplier < Supplier::Likely || is_distinct(name)))
        };
        let shared = |symbol: &DefRef| {
            let parts = view.path(symbol.file).split('/').zip(view.path(self.file).split('/'));
            parts.take_while(|(a, b)| a == b).count()
        };
        let offered = self.namesakes(name).into_iter().filter(is_offered);
        let home = offered.rev().max_by_key(|symbol| (view.def(*symbol).flags.is_exposed(), shared(symbol)))?;
        // A namesake in another part of a repository is most often one of a library's too.
        let parts = view.path(self.file).matches('/').count();
        if supplier == Supplier::Likely && shared(&home) < parts.saturating_sub(1).min(2) {
            return None;
        }
        let is_private = view.def(home).flags.contains(DefFlags::PRIVATE);
        Some(format!("it is {} {}", if is_private { "private to" } else { "in" }, view.path(home.file)))
    }

    fn missing_module(&self, absence: &Absence) -> Option<Verdict> {
        let (view, stem) = (self.view, absence.stems.first()?);
        let wanted = stem.rsplit('/').next().unwrap_or(stem);
        let extension = split_extension(view.path(self.file)).1;
        let namesakes = [wanted.to_owned(), format!("{wanted}.{extension}")].map(|name| view.files_named(&name));
        let moved = namesakes.iter().flatten().map(|&file| view.path(file)).next();
        let prefix = &stem[..stem.len() - wanted.len()];
        let beside = view.files_with_prefix(prefix).filter_map(|file| {
            let entry = view.path(file)[prefix.len()..].split('/').next()?;
            let compared = if wanted.contains('.') { entry } else { split_extension(entry).0 };
            Some((likeness(wanted, compared)?, compared, &view.path(file)[..prefix.len() + entry.len()]))
        });
        let nearest = beside.max_by(|a, b| a.0.total_cmp(&b.0));
        let is_mistyped = nearest.is_some_and(|(_, compared, _)| is_slip(wanted, compared));
        let certainty = match absence.supplier {
            Supplier::Nothing => Certainty::Broken,
            Supplier::Rare => Certainty::ToCheck,
            _ => is_mistyped.then_some(Certainty::ToCheck)?,
        };
        let meant = nearest.map(|(.., path)| path);
        let mend = meant.filter(|_| is_mistyped).or(moved).or(meant).map(|path| format!("; did you mean {path}?"));
        Some((certainty, format!("leads to no file{}", mend.unwrap_or_default())))
    }
}
