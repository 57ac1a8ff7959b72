//! Reading code as frameworks need it: calls, decorators, arguments and constant text.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

use rutter_model::{CompoundKind, Decorator, DefId, Endpoint, Expr, ExprId, LiteralKind, RefId, Role, Value};
use rutter_resolve::{File, Inquiry, Symbol};

/// Text is put together from at most this many pieces.
const MOST_PIECES: usize = 64;

/// An expression of some file.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub(crate) file: File<'a>,
    pub(crate) id: ExprId,
}

/// A place in the home file.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) line: u32,
    pub(crate) column: u32,
    /// The innermost definition around it.
    pub(crate) within: DefId,
}

impl From<rutter_model::Ref> for Site {
    fn from(reference: rutter_model::Ref) -> Self {
        Self { line: reference.line, column: reference.column, within: reference.within }
    }
}

/// A call or a decorator of the home file.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    /// A decorator with no parentheses is only its name, and reads as a call with no arguments.
    pub(crate) term: Term<'a>,
    pub(crate) name: &'a str,
    /// That of a decorator lies within what it decorates.
    pub(crate) site: Site,
}

impl<'a> Term<'a> {
    pub(crate) fn at(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    pub(crate) fn expr(self) -> Expr {
        self.file.expr(self.id)
    }

    /// What a call calls, without type arguments. Anything else is its own.
    pub(crate) fn callee(self) -> Self {
        let callee = match self.expr() {
            Expr::Call { callee, .. } | Expr::New { ty: callee, .. } => self.at(callee),
            _ => self,
        };
        if let Expr::Apply { base, .. } = callee.expr() { self.at(base) } else { callee }
    }

    /// The last name of a name, a member or a callee.
    pub(crate) fn name(self) -> &'a str {
        match self.callee().expr() {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Path { name, .. } => self.file.str(name),
            _ => "",
        }
    }

    /// What stands before the dot.
    pub(crate) fn receiver(self) -> Option<Self> {
        match self.callee().expr() {
            Expr::Member { base, .. } | Expr::Path { base, .. } => Some(self.at(base)),
            _ => None,
        }
    }

    /// All the arguments of a call.
    pub(crate) fn arguments(self) -> Vec<Self> {
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = self.expr() else { return Vec::new() };
        self.file.list(args).iter().map(|id| self.at(id)).collect()
    }

    pub(crate) fn positional(self) -> Vec<Self> {
        self.arguments().into_iter().filter(|argument| !matches!(argument.expr(), Expr::Named { .. })).collect()
    }

    /// The parts of a value of this kind, as it is written right here.
    pub(crate) fn parts(self, kind: CompoundKind) -> Option<Vec<Self>> {
        Some(self.file.parts(self.id, kind)?.iter().map(|id| self.at(id)).collect())
    }

    /// The texts that it joins or converts.
    fn pieces(self) -> Option<Vec<Self>> {
        let is_bare_call = matches!(self.expr(), Expr::Call { args, .. } if args.len == 0);
        match self.name() {
            "concat" if is_bare_call => self.receiver()?.parts(CompoundKind::List),
            "to_string" | "to_owned" | "into" | "as_str" | "toString" if is_bare_call => Some(vec![self.receiver()?]),
            _ => self.parts(CompoundKind::Joined),
        }
    }

    /// The template that it fills in.
    fn format_string(self) -> Option<Self> {
        match (self.name(), self.receiver().filter(|receiver| receiver.literal().is_some())) {
            ("format" | "formatted", Some(receiver)) => Some(receiver),
            ("format" | "Format" | "Sprintf" | "sprintf", None) => self.positional().first().copied(),
            _ => self.parts(CompoundKind::Formatted)?.first().copied(),
        }
    }

    /// The text of a literal of any kind that is written right here.
    pub(crate) fn literal(self) -> Option<(LiteralKind, &'a str)> {
        let Value::Literal(kind, text) = self.file.value(self.id)? else { return None };
        Some((kind, self.file.str(text)))
    }
}

/// Asks about the home file. It is an [`Inquiry`] too.
pub(crate) struct Reader<'r, 'a> {
    inquiry: &'r mut Inquiry<'a>,
    /// The home's calls by their names. Each framework looks through them several times.
    calls: OnceCell<Vec<(&'a str, RefId)>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(crate) fn new(inquiry: &'r mut Inquiry<'a>) -> Self {
        Self { inquiry, calls: OnceCell::new() }
    }

    pub(crate) fn own(&self, def: DefId) -> Symbol<'a> {
        Symbol { file: self.home(), def }
    }

    pub(crate) fn term(&self, id: ExprId) -> Term<'a> {
        Term { file: self.home(), id }
    }

    /// The calls by any of these names, in the order of the text. Test each with [`Self::is`].
    pub(crate) fn calls(&self, names: &[&str]) -> Vec<Call<'a>> {
        self.calls_if(|name| names.contains(&name))
    }

    pub(crate) fn every_call(&self) -> Vec<Call<'a>> {
        self.calls_if(|_| true)
    }

    pub(crate) fn calls_if(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Call<'a>> {
        let home = self.home();
        let all = self.calls.get_or_init(|| {
            let calls = (0..).zip(home.refs()).filter(|(_, it)| it.role() == Role::Call);
            calls.map(|(index, it)| (home.str(it.name), RefId(index))).collect()
        });
        let calls = all.iter().filter(|(name, _)| is_wanted(name)).map(|&(_, id)| home.reference(id));
        let call = |it: rutter_model::Ref| Call { term: self.term(it.expr), name: home.str(it.name), site: it.into() };
        calls.map(call).collect()
    }

    /// The decorators by any of these names that stand on a definition, and not on a parameter.
    pub(crate) fn decorated(&self, names: &[&str]) -> Vec<Call<'a>> {
        let on_defs = self.home().decorators().iter().filter(|row| row.param == Decorator::ON_DEF);
        let call = |row: Decorator| Call {
            term: self.term(row.expr),
            name: self.term(row.expr).name(),
            site: Site { line: row.line, column: 0, within: row.def },
        };
        on_defs.map(call).filter(|call| names.contains(&call.name)).collect()
    }

    /// The decorators that stand on a definition of any file.
    pub(crate) fn annotations(&mut self, symbol: Symbol<'a>) -> Vec<Term<'a>> {
        let own = self.decorators(symbol).iter().filter(|row| row.param == Decorator::ON_DEF);
        own.map(|row| Term { file: symbol.file, id: row.expr }).collect()
    }

    /// The types that the home file defines and that inherit from a library's type with one of these paths.
    pub(crate) fn heirs_of(&mut self, patterns: &[&str]) -> Vec<Symbol<'a>> {
        let home = self.home();
        let mut types =
            Vec::from_iter(home.def_ids().filter(|&id| home.def(id).kind().is_type()).map(|id| self.own(id)));
        types.retain(|&ty| self.inherits(ty, patterns));
        types
    }

    pub(crate) fn inherits(&mut self, ty: Symbol<'a>, patterns: &[&str]) -> bool {
        self.ancestors(ty).iter().any(|ancestor| matches_any(&ancestor.path, patterns))
    }

    /// Whether a name, or what a call calls, is a library's with one of these paths. A `*` stands for any text.
    pub(crate) fn is(&mut self, term: Term<'a>, patterns: &[&str]) -> bool {
        self.paths(term.file, term.id).iter().any(|path| matches_any(path, patterns))
    }

    /// The definition or file that a term is proven to name.
    pub(crate) fn target(&mut self, term: Term<'a>) -> Option<Symbol<'a>> {
        self.symbol(term.file, term.id)
    }

    /// Where its value is made, through variables and imports.
    pub(crate) fn follow(&mut self, term: Term<'a>) -> Term<'a> {
        let origin = self.origin(term.file, term.id);
        Term { file: origin.file, id: origin.expr }
    }

    /// The content of a string or a symbol, if all of it is known.
    pub(crate) fn string(&mut self, term: Term<'a>) -> Option<String> {
        let mut is_whole = true;
        Some(self.text(term, &mut is_whole)).filter(|_| is_whole)
    }

    /// The same with [`Endpoint::UNKNOWN`] for each piece that is only known at run time.
    pub(crate) fn template(&mut self, term: Term<'a>) -> String {
        self.text(term, &mut true)
    }

    fn text(&mut self, term: Term<'a>, is_whole: &mut bool) -> String {
        let (mut text, mut pending) = (String::new(), vec![term]);
        for _ in 0..MOST_PIECES {
            let Some(piece) = pending.pop() else { return text };
            let piece = self.follow(piece);
            if let Some(template) = piece.format_string() {
                *is_whole = false;
                pending.push(template);
                continue;
            }
            match (piece.literal(), piece.pieces()) {
                (Some((LiteralKind::String | LiteralKind::Symbol | LiteralKind::Number, content)), _) => {
                    text += content
                }
                (_, Some(parts)) => pending.extend(parts.into_iter().rev()),
                _ => (text, *is_whole) = (text + Endpoint::UNKNOWN, false),
            }
        }
        *is_whole = false;
        text + Endpoint::UNKNOWN
    }

    /// The items of a list, or else the term itself.
    pub(crate) fn items(&mut self, term: Term<'a>) -> Vec<Term<'a>> {
        self.follow(term).parts(CompoundKind::List).unwrap_or_else(|| vec![term])
    }

    /// Those of its [`Self::items`] that are known strings.
    pub(crate) fn strings(&mut self, term: Term<'a>) -> Vec<String> {
        self.items(term).into_iter().filter_map(|item| self.string(item)).collect()
    }

    /// The entries of a map whose keys are known.
    pub(crate) fn entries(&mut self, map: Term<'a>) -> Vec<(String, Term<'a>)> {
        let parts = self.follow(map).parts(CompoundKind::Map).unwrap_or_default();
        let pairs = parts.into_iter().filter_map(|part| part.parts(CompoundKind::Entry));
        pairs.filter_map(|pair| Some((self.string(*pair.first()?)?, *pair.get(1)?))).collect()
    }

    /// A named argument of a call, or an entry of a map that is among its arguments.
    pub(crate) fn option(&mut self, call: Term<'a>, name: &str) -> Option<Term<'a>> {
        call.arguments().into_iter().find_map(|argument| match argument.expr() {
            Expr::Named { name: own, value } => (call.file.str(own) == name).then(|| call.at(value)),
            _ => self.entries(argument).into_iter().find(|(key, _)| key == name).map(|(_, value)| value),
        })
    }

    /// The argument at a position, or else by its name.
    pub(crate) fn argument(&mut self, call: Term<'a>, position: usize, name: &str) -> Option<Term<'a>> {
        call.positional().get(position).copied().or_else(|| self.option(call, name))
    }
}

impl<'a> Deref for Reader<'_, 'a> {
    type Target = Inquiry<'a>;

    fn deref(&self) -> &Inquiry<'a> {
        self.inquiry
    }
}

impl DerefMut for Reader<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.inquiry
    }
}

/// Whether a qualified path is one of `patterns`, in which one `*` may stand for any text.
pub(crate) fn matches_any(path: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => path.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => path == *pattern,
    })
}
