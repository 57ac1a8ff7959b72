//! Recording definitions.

use rutter_model::{
    BindingFlags, Contract, Def, DefFlags, DefId, ExprId, Kind, ScopeId, ScopeKind, Span, Str, WordKind,
};

use super::{Builder, Extent, Spanned, UNKNOWN, describe};
use crate::text;

/// A definition as a language sees it, for [`Builder::define`].
pub(crate) struct Decl<'t> {
    kind: Kind,
    span: Span,
    name_span: Span,
    /// Where it differs from the text at `name_span`.
    name: Option<&'t str>,
    ty: Span,
    start: u32,
    header_end: u32,
    doc: &'t str,
    qualifier: &'t str,
    flags: DefFlags,
    extent: Option<Extent>,
    binding: BindingFlags,
}

impl<'t> Decl<'t> {
    /// `whole` is the whole definition. Its name is bound throughout the current block.
    pub(crate) fn new(kind: Kind, whole: impl Spanned, name: impl Spanned) -> Self {
        let span = whole.span();
        let binding = match kind {
            Kind::Variant => BindingFlags::VALUE | BindingFlags::TYPE,
            Kind::Interface | Kind::Trait | Kind::TypeAlias => BindingFlags::TYPE,
            Kind::Class | Kind::Struct | Kind::Enum | Kind::Module => BindingFlags::VALUE | BindingFlags::TYPE,
            _ => BindingFlags::VALUE,
        };
        Self {
            kind,
            span,
            name_span: name.span().get().unwrap_or(Span::new(span.start, span.start)),
            name: None,
            ty: Span::default(),
            start: span.start,
            header_end: span.end,
            doc: "",
            qualifier: "",
            flags: DefFlags::empty(),
            extent: Some(Extent::Block),
            binding,
        }
    }

    /// A name that differs from the text that stands for it.
    pub(crate) fn named(self, name: &'t str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Where its type is written, if anywhere: a function's result, a variable's type, an alias's target.
    pub(crate) fn typed(self, ty: impl Spanned) -> Self {
        Self { ty: ty.span(), ..self }
    }

    /// Ends the signature where `body` starts.
    pub(crate) fn body(self, body: impl Spanned) -> Self {
        Self { header_end: body.span().get().map_or(self.header_end, |body| body.start), ..self }
    }

    /// Ends the signature at an offset.
    pub(crate) fn header_until(self, header_end: u32) -> Self {
        Self { header_end, ..self }
    }

    /// Starts the definition at a decorator or attribute that stands before its span.
    pub(crate) fn starting_at(self, first: impl Spanned) -> Self {
        Self { start: first.span().get().unwrap_or(self.span).start, ..self }
    }

    /// Narrows the definition to one part of a statement that makes several.
    pub(crate) fn only(self, part: impl Spanned) -> Self {
        let span = part.span();
        Self { span, start: span.start, header_end: span.end, ..self }
    }

    /// Documentation that is not the comment above it.
    pub(crate) fn doc(self, doc: &'t str) -> Self {
        Self { doc, ..self }
    }

    /// The owner to show, where no enclosing definition or extension gives it.
    pub(crate) fn qualifier(self, qualifier: &'t str) -> Self {
        Self { qualifier, ..self }
    }

    pub(crate) fn flags(self, flags: DefFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub(crate) fn flag_if(self, flag: DefFlags, condition: bool) -> Self {
        if condition { self.flags(flag) } else { self }
    }

    pub(crate) fn extent(self, extent: Extent) -> Self {
        Self { extent: Some(extent), ..self }
    }

    /// Adds to the flags of the binding of its name.
    pub(crate) fn binding(self, flags: BindingFlags) -> Self {
        Self { binding: self.binding | flags, ..self }
    }

    /// Leaves its name unbound, for [`Builder::bind_def`].
    pub(crate) fn unbound(self) -> Self {
        Self { extent: None, ..self }
    }
}

impl<'t> Builder<'t> {
    /// Records a definition and binds its name. One with no name, in broken code, gives [`DefId::NONE`].
    ///
    /// A constructor is bound as [`Binding::CONSTRUCTOR`](rutter_model::Binding::CONSTRUCTOR), and by
    /// its own name unless that is its type's.
    pub(crate) fn define(&mut self, decl: Decl<'t>) -> DefId {
        self.define_with(decl, |_| UNKNOWN)
    }

    /// Records a variable, field or type alias, and binds its name to what `value` gives.
    pub(crate) fn define_with(&mut self, decl: Decl<'t>, value: impl FnOnce(&mut Self) -> ExprId) -> DefId {
        let id = self.add_def(&decl, self.within);
        let value = self.inside(id, value);
        if let (Some(extent), Some(def)) = (decl.extent, self.tables.defs.get(id.index())) {
            let (name, scope) = (def.name, self.scope());
            let owner = self.tables.defs.get(self.within.index()).map_or(Str::NONE, |owner| owner.name);
            if decl.kind == Kind::Constructor {
                let constructor = self.str(rutter_model::Binding::CONSTRUCTOR);
                self.bind_in(scope, constructor, id, value, extent.clone(), decl.binding);
            }
            if decl.kind != Kind::Constructor || name != self.frame.qualifier.get().unwrap_or(owner) {
                self.bind_in(scope, name, id, value, extent, decl.binding);
            }
        }
        id
    }

    /// Records a type alias. `target` declares its type parameters, if any, and gives the type.
    pub(crate) fn type_alias(&mut self, decl: Decl<'t>, target: impl FnOnce(&mut Self) -> ExprId) -> DefId {
        let (def, mut ty) = (DefId(self.tables.defs.len() as u32), UNKNOWN);
        self.define_with(decl, |b| {
            // An extension of nothing is a scope that holds type parameters and means nothing else.
            b.enter(ScopeKind::Extension, if b.within == def { def } else { DefId::NONE }, |b| ty = target(b));
            ty
        })
    }

    /// Makes a further clause of a definition a part of it.
    pub(crate) fn continue_definition(&mut self, id: DefId, clause: impl Spanned) -> DefId {
        let clause = clause.span();
        let end_line = self.source.last_line(clause);
        if let Some(def) = self.tables.defs.get(id.index()) {
            let shape = def.shape.rotate_left(5) ^ self.tokens.hash(clause, self.tables.str(def.name));
            let def = &mut self.tables.defs[id.index()];
            (def.end, def.end_line, def.shape) = (clause.end, end_line, shape);
        }
        id
    }

    /// Binds `name` to a definition that is already recorded.
    pub(crate) fn bind_def(&mut self, name: &'t str, def: DefId, value: ExprId, extent: Extent, flags: BindingFlags) {
        let name = self.str(name);
        self.bind_in(self.scope(), name, def, value, extent, flags);
    }

    /// The same, throughout a scope other than the current one.
    pub(crate) fn bind_def_in(
        &mut self,
        scope: ScopeId,
        name: &'t str,
        def: DefId,
        value: ExprId,
        flags: BindingFlags,
    ) {
        let name = self.str(name);
        self.bind_in(scope, name, def, value, Extent::Within(0..u32::MAX), flags);
    }

    /// A variable: inside a function a local, and elsewhere a definition the first time it is bound.
    pub(crate) fn variable(&mut self, decl: Decl<'t>, value: impl FnOnce(&mut Self) -> ExprId) {
        let name = self.name_of(&decl);
        self.note_word(name, WordKind::Binding);
        let name = self.str(name);
        let known = self.bound.get(&(self.scope(), name)).and_then(|known| known.def);
        let known = known.filter(|def| self.tables.defs[def.index()].kind().is_data());
        if self.in_function() || known.is_some() {
            let value = value(self);
            let def = if self.in_function() { DefId::NONE } else { known.unwrap_or(DefId::NONE) };
            self.bind_in(self.scope(), name, def, value, decl.extent.unwrap_or(Extent::Block), decl.binding);
        } else {
            self.define_with(decl, value);
        }
    }

    /// A field that a method assigns through its receiver, or that a constructor's parameter declares.
    pub(crate) fn assign_field(&mut self, decl: Decl<'t>, value: ExprId) -> DefId {
        let Some(class) = self.enclosing(self.scope()).find(|&id| self.kind_of(id) == ScopeKind::Type) else {
            return DefId::NONE;
        };
        let name = self.str(self.name_of(&decl));
        let def = match self.bound.get(&(class, name)).and_then(|known| known.def) {
            Some(def) if self.tables.defs[def.index()].kind() == Kind::Field => def,
            // A method or property of that name stays what the name means.
            Some(_) => return DefId::NONE,
            None => self.add_def(&decl, self.tables.scopes[class.index()].def),
        };
        let at = decl.name_span.start;
        self.bind_in(class, name, def, value, Extent::Within(at..at), decl.binding | BindingFlags::ESCAPES);
        def
    }

    fn name_of(&self, decl: &Decl<'t>) -> &'t str {
        decl.name.unwrap_or_else(|| self.source(decl.name_span))
    }

    fn add_def(&mut self, decl: &Decl<'t>, parent: DefId) -> DefId {
        let name = self.name_of(decl);
        if name.is_empty() {
            return DefId::NONE;
        }
        let kind = match decl.kind {
            Kind::Function if self.in_type() => Kind::Method,
            Kind::Variable if self.in_type() => Kind::Field,
            kind => kind,
        };
        let source = self.source;
        let header = describe::header(source, self.tokens, Span::new(decl.span.start, decl.header_end));
        let doc = if decl.doc.is_empty() { describe::comment_above(source, decl.start) } else { decl.doc };
        let mut def = Def::new(kind, self.str(name));
        def.qualifier = self.str(decl.qualifier).get().unwrap_or(self.frame.qualifier);
        def.signature = self.tables.add_str(&describe::signature(source, header, kind, header.end == decl.span.end));
        def.doc = self.tables.add_str(&text::summary(doc));
        def.parent = parent;
        def.line = source.position(decl.name_span.start).0;
        (def.start, def.end) = (decl.start, decl.span.end);
        (def.start_line, def.end_line) = (source.position(def.start).0, source.last_line(def.start..def.end));
        def.shape = self.tokens.hash(Span::new(def.start, def.end), name);
        def.flags = decl.flags;
        if let Some(parent) = self.tables.defs.get(parent.index()) {
            def.flags |= parent.flags & (DefFlags::TEST | DefFlags::LOCAL | DefFlags::CONDITIONAL);
        }
        if kind != Kind::Field && self.is_in_any_function(self.scope()) {
            def.flags |= DefFlags::LOCAL;
        }
        if let Some(mut recorder) = self.details.take() {
            let (header, ty) = (self.written(header), decl.ty.get().map(|ty| self.written(ty)));
            recorder.details.contracts.push(Contract { name: decl.name_span, header, ty });
            self.details = Some(recorder);
        }
        self.tables.defs.push(def);
        DefId(self.tables.defs.len() as u32 - 1)
    }

    fn is_in_any_function(&self, scope: ScopeId) -> bool {
        self.enclosing(scope).any(|id| self.kind_of(id) == ScopeKind::Function)
    }

    /// Gives `flags` to the definitions that `owner` has been given so far.
    pub(crate) fn flag_members(&mut self, owner: DefId, flags: DefFlags) {
        let members = self.tables.defs.iter_mut().skip(owner.index()).filter(|def| def.parent == owner);
        members.for_each(|def| def.flags |= flags);
    }

    pub(crate) fn owner_id(&self) -> DefId {
        self.within
    }

    /// The innermost definition around the walk.
    pub(crate) fn owner(&self) -> Option<&Def> {
        self.tables.defs.get(self.within.index())
    }
}
