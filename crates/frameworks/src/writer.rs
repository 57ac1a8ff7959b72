//! Adding to the facts of the home file.

use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{
    Binding, BindingFlags, Def, DefFlags, DefId, Expr, ExprId, FactsBuf, Key, Kind, Name, Param, ParamFlags, Ref, Role,
    Scope, ScopeId, ScopeKind, Str, Tables,
};

use crate::announce::{self, Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Site};

/// A definition that a framework makes.
pub(crate) struct Definition<'s> {
    pub(crate) kind: Kind,
    pub(crate) name: &'s str,
    /// What it is a member of.
    pub(crate) parent: DefId,
    /// The owner to show where that is no definition of this file.
    pub(crate) qualifier: &'s str,
    pub(crate) line: u32,
    /// What an answer shows for it: `has_many :comments`, or a key's text.
    pub(crate) signature: &'s str,
    pub(crate) flags: DefFlags,
}

impl<'s> Definition<'s> {
    pub(crate) fn new(kind: Kind, name: &'s str, line: u32) -> Self {
        Self { kind, name, parent: DefId::NONE, qualifier: "", line, signature: name, flags: DefFlags::PUBLIC }
    }
}

/// It is a [`Reader`] too, which goes on seeing the file as it was parsed. Expressions of that file may be used in new ones.
pub(crate) struct Writer<'r, 'a> {
    reader: Reader<'r, 'a>,
    own: &'r Announcements,
    announced: &'r dyn Fn(Key) -> Vec<Announcement>,
    framework: &'static str,
    /// Made for the first addition, since most files get none.
    draft: Option<Draft>,
}

struct Draft {
    tables: Tables,
    strings: FxHashMap<String, Str>,
    replacements: Vec<(ExprId, ExprId)>,
    published: FxHashSet<String>,
}

impl<'r, 'a> Writer<'r, 'a> {
    pub(crate) fn new(
        reader: Reader<'r, 'a>,
        own: &'r Announcements,
        announced: &'r dyn Fn(Key) -> Vec<Announcement>,
    ) -> Self {
        Self { reader, own, announced, framework: "", draft: None }
    }

    pub(crate) fn run(&mut self, framework: &Framework) {
        self.framework = framework.name;
        (framework.derive)(self);
    }

    pub(crate) fn finish(self) -> Option<FactsBuf> {
        let (home, Draft { mut tables, replacements, .. }) = (self.reader.home(), self.draft?);
        if !replacements.is_empty() {
            tables.replace_exprs(&replacements);
        }
        Some(tables.finish(home.language(), home.family()))
    }

    /// What any file announces under a topic, in the order of their paths.
    pub(crate) fn announced(&mut self, topic: &str) -> Vec<Announcement> {
        let topic = announce::key(topic);
        self.depend_on(announce::asked(topic));
        (self.announced)(topic)
    }

    /// What the framework's first step [kept](Announcements::keep) of the home file.
    pub(crate) fn kept<T: std::any::Any>(&self) -> Option<&'r T> {
        self.own.kept(self.framework)
    }

    fn draft(&mut self) -> &mut Draft {
        let home = *self.reader.home();
        self.draft.get_or_insert_with(|| {
            // The bound names come first, and must win over a signature with the same text.
            let mut strings = FxHashMap::default();
            (0..).zip(home.strings()).for_each(|(id, text)| _ = strings.entry(text.to_owned()).or_insert(Str(id)));
            Draft { tables: home.into(), strings, replacements: Vec::new(), published: FxHashSet::default() }
        })
    }

    pub(crate) fn tables(&mut self) -> &mut Tables {
        &mut self.draft().tables
    }

    pub(crate) fn str(&mut self, text: &str) -> Str {
        let Draft { tables, strings, .. } = self.draft();
        strings.get(text).copied().unwrap_or_else(|| *strings.entry(text.into()).or_insert(tables.add_str(text)))
    }

    pub(crate) fn expr(&mut self, expr: Expr) -> ExprId {
        self.tables().add_expr(expr)
    }

    /// Names a definition or a file, wherever it is. A type's name stands for the type.
    pub(crate) fn link(&mut self, target: impl Into<Address>) -> ExprId {
        let Address { file, name, ordinal } = target.into();
        let (file, name) = (self.str(&file), self.str(&name));
        self.expr(Expr::Symbol { file, name, ordinal })
    }

    /// Names what any file has [published](Self::publish) under `name`.
    pub(crate) fn global(&mut self, name: &str) -> ExprId {
        let name = self.str(name);
        self.expr(Expr::Global(name))
    }

    /// `base.name`
    pub(crate) fn member_of(&mut self, base: ExprId, name: &str) -> ExprId {
        let name = self.str(name);
        self.expr(Expr::Member { base, name })
    }

    /// A type of the stubs or of the prelude, with its type arguments.
    pub(crate) fn stub(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.str(name);
        let base = self.expr(Expr::Builtin(name));
        let args = self.tables().add_list(arguments);
        if arguments.is_empty() { base } else { self.expr(Expr::Apply { base, args }) }
    }

    /// A value of a type.
    pub(crate) fn instance(&mut self, ty: ExprId) -> ExprId {
        self.expr(Expr::Of(ty))
    }

    /// Adds a definition, which no name means until it is bound or published.
    pub(crate) fn define(&mut self, definition: Definition<'_>) -> DefId {
        let Definition { kind, name, parent, qualifier, line, signature, flags } = definition;
        let mut def = Def::new(kind, self.str(name));
        (def.parent, def.line, def.start_line, def.end_line) = (parent, line, line, line);
        (def.signature, def.shape) = (self.str(&rutter_secrets::mask(signature)), Name::new(signature).hash);
        (def.flags, def.qualifier, def.framework) = (flags, self.str(qualifier), self.str(self.framework));
        let defs = &mut self.tables().defs;
        def.flags |= defs.get(parent.index()).map_or(DefFlags::empty(), |parent| parent.flags & DefFlags::TEST);
        defs.push(def);
        DefId(defs.len() as u32 - 1)
    }

    /// Makes `name` mean `def`, which holds `value`, in the scope of a type or of the file. With no `def`, it is the
    /// framework's own.
    pub(crate) fn bind(&mut self, scope: ScopeId, name: &str, def: DefId, value: ExprId) {
        self.add_binding(scope, name, def, value, BindingFlags::VALUE | BindingFlags::DECLARED);
    }

    /// Makes `name` another name for what `target` names.
    pub(crate) fn alias(&mut self, scope: ScopeId, name: &str, target: ExprId) {
        let flags = BindingFlags::VALUE | BindingFlags::TYPE | BindingFlags::ALIAS | BindingFlags::EXPORTED;
        self.add_binding(scope, name, DefId::NONE, target, flags);
    }

    /// Lets any file of any language name `def`, through [`Self::global`]. The name starts with its kind: `env:PORT`.
    pub(crate) fn publish(&mut self, name: &str, def: DefId) {
        self.add_binding(ScopeId::FILE, name, def, ExprId::NONE, BindingFlags::GLOBAL);
    }

    /// The same for a definition that holds `value`, to the files of its own family.
    pub(crate) fn publish_value(&mut self, name: &str, def: DefId, value: ExprId) {
        let flags = BindingFlags::GLOBAL | BindingFlags::VALUE | BindingFlags::DECLARED;
        self.add_binding(ScopeId::FILE, name, def, value, flags);
    }

    /// Lets the file be found by a global name that stands for no definition.
    pub(crate) fn publish_once(&mut self, name: &str) {
        if self.is_first(name) {
            self.publish(name, DefId::NONE);
        }
    }

    /// True the first time that it is asked about a global name.
    pub(crate) fn is_first(&mut self, name: &str) -> bool {
        self.draft().published.insert(name.into())
    }

    pub(crate) fn add_binding(&mut self, scope: ScopeId, name: &str, def: DefId, value: ExprId, flags: BindingFlags) {
        if let Some(name) = self.str(name).get() {
            self.tables().bindings.push(Binding { name, scope, from: 0, until: u32::MAX, def, value, flags });
        }
    }

    /// Adds a method to the type whose scope this is. It takes any arguments, and gives a value like `result`.
    pub(crate) fn method(&mut self, owner: ScopeId, definition: Definition<'_>, result: ExprId) -> DefId {
        let (name, parent) = (definition.name, self.tables().scopes[owner.index()].def);
        let def = self.define(Definition { parent, ..definition });
        let flags = ParamFlags::VARIADIC | ParamFlags::KEYWORDS;
        let tables = self.tables();
        let mut scope = Scope::new(ScopeKind::Function, owner);
        (scope.def, scope.result) = (def, result);
        scope.params = tables.add_params(&[Param { name: Str::NONE, value: ExprId::NONE, flags, index: 0 }]);
        tables.defs[def.index()].scope = ScopeId(tables.scopes.len() as u32);
        tables.scopes.push(scope);
        self.add_binding(owner, name, def, ExprId::NONE, BindingFlags::VALUE);
        def
    }

    /// Adds a type with no name. Gives its scope, and a value of it.
    pub(crate) fn anonymous_type(&mut self, within: ScopeId) -> (ScopeId, ExprId) {
        let scopes = &mut self.tables().scopes;
        scopes.push(Scope::new(ScopeKind::Type, within));
        let scope = ScopeId(scopes.len() as u32 - 1);
        (scope, self.expr(Expr::Record(scope)))
    }

    /// Gives the type whose scope this is a further supertype, after its own.
    pub(crate) fn inherit(&mut self, owner: ScopeId, ty: ExprId) {
        let tables = self.tables();
        let supers = [tables.list(tables.scopes[owner.index()].supers), &[ty]].concat();
        tables.scopes[owner.index()].supers = tables.add_list(&supers);
    }

    /// Adds a reference, which `name` spells. A site may have several, as one that starts all the listeners of an event has.
    pub(crate) fn refer(&mut self, site: Site, role: Role, name: &str, target: ExprId) {
        let mut reference = Ref::new(role, self.str(name), target);
        (reference.line, reference.column, reference.within) = (site.line, site.column, site.within);
        reference.framework = self.str(self.framework);
        self.tables().refs.push(reference);
    }

    /// Makes the last reference a write, if `is_write`.
    pub(crate) fn mark_written(&mut self, is_write: bool) {
        self.tables().refs.last_mut().filter(|_| is_write).into_iter().for_each(Ref::set_write);
    }

    /// Makes the reference of the text with this index lead to `target`, by the framework's evidence.
    pub(crate) fn retarget(&mut self, index: usize, target: ExprId) {
        let framework = self.str(self.framework);
        let reference = &mut self.tables().refs[index];
        (reference.expr, reference.framework) = (target, framework);
    }

    /// Adds a call of a definition by its own name.
    pub(crate) fn runs(&mut self, site: Site, target: impl Into<Address>) {
        let target: Address = target.into();
        let (name, link) = (target.name.clone(), self.link(target));
        self.refer(site, Role::Call, &name, link);
    }

    /// Makes a call of the text call `callee` instead, and so gives it that one's result.
    pub(crate) fn redirect(&mut self, call: Call<'a>, callee: ExprId) {
        self.replace(call.term.callee().id, callee);
        self.claim(call);
    }

    /// Makes the reference of a call lead to `target`, and leaves what the call gives as it is.
    pub(crate) fn redirect_alone(&mut self, call: Call<'a>, target: ExprId) {
        self.claim(call).into_iter().for_each(|reference| reference.expr = target);
    }

    /// Names the framework as the evidence of a call's reference.
    fn claim(&mut self, call: Call<'a>) -> Option<&mut Ref> {
        let (framework, own) = (self.str(self.framework), self.home().refs());
        let first = own.partition_point(|it| it.line < call.site.line);
        let on_line = own.slice(first..).iter().take_while(|it| it.line == call.site.line);
        let index = first + on_line.into_iter().position(|it| it.expr == call.term.id)?;
        let reference = &mut self.tables().refs[index];
        reference.framework = framework;
        Some(reference)
    }

    /// Puts `new` wherever the file has the expression `old`, such as a typed value in place of a call that gives it.
    pub(crate) fn replace(&mut self, old: ExprId, new: ExprId) {
        self.draft().replacements.push((old, new));
    }

    /// Says that the framework runs a definition of the home file by itself, so that it is never taken for unused.
    pub(crate) fn entry_point(&mut self, def: DefId) {
        if self.home().defs().get(def.index()).is_some_and(|own| !own.flags.contains(DefFlags::DECORATED)) {
            self.tables().defs[def.index()].flags |= DefFlags::DECORATED;
        }
    }

    /// Moves the references in a closure of the home file to `def`, as if that were its body.
    pub(crate) fn adopt(&mut self, closure: ExprId, def: DefId) {
        let (home, closure) = (self.home(), self.home().plain(closure));
        let Expr::Function(own) = home.expr(closure) else { return };
        // Its expressions were made just before it, and scopes are numbered as they open.
        let scope_of = |id: ExprId| match home.expr(id) {
            Expr::Name { scope, .. } | Expr::This(scope) | Expr::Module { scope, .. } | Expr::Function(scope) => {
                Some(scope)
            }
            _ => None,
        };
        let before = (0..closure.0).rev().map(ExprId).filter_map(|id| Some((id, scope_of(id)?)));
        let inside = before.take_while(|&(_, scope)| home.scope_chain(scope).any(|outer| outer == own));
        let Some((first, _)) = inside.last() else { return };
        let around = home.scope_chain(own).find_map(|scope| home.scope(scope).def.get());
        let is_in_data = |within: DefId| home.defs().get(within.index()).is_some_and(|def| def.kind().is_data());
        let is_direct = |within: DefId| within.get() == around || is_in_data(within);
        let tables = self.tables();
        let start = home.refs().partition_point(|it| it.line < tables.defs[def.index()].start_line);
        let nearby =
            tables.refs[start..home.refs().len()].iter_mut().skip_while(|it| it.expr < first || it.expr > closure);
        for reference in nearby.take_while(|it| it.expr <= closure) {
            if reference.expr >= first && is_direct(reference.within) {
                reference.within = def;
                tables.defs[def.index()].end_line = reference.line;
            }
        }
    }
}

impl<'r, 'a> Deref for Writer<'r, 'a> {
    type Target = Reader<'r, 'a>;

    fn deref(&self) -> &Reader<'r, 'a> {
        &self.reader
    }
}

impl DerefMut for Writer<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}
