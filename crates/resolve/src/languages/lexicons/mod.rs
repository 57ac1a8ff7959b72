//! What each language has, or lets code gain, that no binding shows. Only the search for mistakes asks.

mod c;
mod csharp;
mod dart;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;

use rutter_model::{Decorator, Expr, ExprId, LanguageId, Name, Ref, Role};

use crate::absence::{Arity, Excuse, Sought, Supplier};
use crate::engine::{Engine, token};
use crate::keys;
use crate::ty::{File, Place, Symbol, Ty};

pub(crate) fn of(language: LanguageId) -> Option<&'static dyn Lexicon> {
    Some(match language {
        LanguageId::C | LanguageId::Cpp => &c::C,
        LanguageId::CSharp => &csharp::CSharp,
        LanguageId::Go => &go::Go,
        LanguageId::Java => &jvm::Java,
        LanguageId::Kotlin => &jvm::Kotlin,
        LanguageId::JavaScript | LanguageId::TypeScript | LanguageId::Tsx => &javascript::JavaScript,
        LanguageId::Vue | LanguageId::Svelte | LanguageId::Astro | LanguageId::Html => &javascript::JavaScript,
        LanguageId::Php | LanguageId::Blade => &php::Php,
        LanguageId::Python | LanguageId::Jupyter => &python::Python,
        LanguageId::Ruby => &ruby::Ruby,
        LanguageId::Rust => &rust::Rust,
        LanguageId::Dart => &dart::Dart,
        LanguageId::Swift => &swift::Swift,
        _ => return None,
    })
}

/// A name, or a module's specifier, that was not found.
#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub(crate) name: &'a str,
    pub(crate) reference: Ref,
    pub(crate) from: Place<'a>,
}

/// Of all the answers that bear on one use, that with the most doubt counts.
pub(crate) trait Lexicon: Sync {
    /// For a bare name, leaving aside wildcards and the types around it.
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier;

    /// For a member of any value or type.
    fn member<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, owner: Ty<'a>) -> Supplier;

    /// For a member of a type of the project's, leaving aside its supertypes.
    fn own_type<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _ty: Place<'a>) -> Supplier {
        Supplier::Nothing
    }

    /// For a member of the library's type with this name.
    fn library_type(&self, _site: Use<'_>, _ty: &str) -> Supplier {
        Supplier::Likely
    }

    /// For a name that a module does not bind, be it sought from within or from outside.
    fn module(&self, _site: Use<'_>, _module: Place<'_>) -> Supplier {
        Supplier::Nothing
    }

    /// The same, from outside only.
    fn export<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _module: Place<'a>) -> Supplier {
        Supplier::Nothing
    }

    /// For a member of a namespace. None if that is a library's.
    fn namespace<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _path: &'a str) -> Option<Supplier> {
        None
    }

    /// For a name that may come from a wildcard whose source is no module or type of the project's.
    fn wildcard<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _source: Ty<'a>) -> Supplier {
        Supplier::Likely
    }

    /// For an import that leads to no file, with the [stems](crate::Absence::stems) of those that it could mean.
    /// None if it is a library's.
    fn import<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        None
    }

    /// For anything that is written where `site` is, such as among a macro's arguments.
    fn context(&self, _site: Use<'_>) -> Supplier {
        Supplier::Nothing
    }

    /// The stem of a file that would be the member `name` of the module or namespace at `path`.
    fn member_stem(&self, _path: &str, _name: &str) -> Option<String> {
        None
    }

    /// Whether a bare name could be a member of the type around it, or of an implicit receiver.
    fn may_be_member(&self, _site: Use<'_>) -> bool {
        true
    }

    /// Whether a name that another file defines must be imported, so that forgetting to is a likely mistake.
    fn has_imports(&self) -> bool {
        true
    }

    /// Whether a compiler holds a value to the members of its declared type, with no narrowing that goes unread.
    fn checks_members(&self, _site: Use<'_>) -> bool {
        false
    }

    /// Whether code may use, unchecked, the members that a subtype has from its other supertypes.
    fn has_mixins(&self) -> bool {
        false
    }

    /// Whether a class with no constructor takes just what its fields say.
    fn is_made_of_fields<'a>(&self, _engine: &mut Engine<'a>, _class: Place<'a>) -> bool {
        false
    }

    fn assigns_new_members(&self, _site: Use<'_>) -> bool {
        false
    }

    /// Whether a call of `callee` that runs `function` has to suit the parameters that are written there.
    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool;

    fn arity(&self, _site: Use<'_>, _function: Place<'_>) -> Arity {
        Arity::Exact
    }

    /// Whether a use of `symbol` in the home file fails if its access does not reach there.
    fn enforces_access<'a>(&self, _engine: &mut Engine<'a>, _symbol: Symbol<'a>) -> bool {
        true
    }

    /// See [`Absence::guards`](crate::Absence::guards).
    fn guards(&self, _name: &str, _sought: &Sought) -> Vec<String> {
        Vec::new()
    }

    fn excuses(&self) -> &'static [Excuse] {
        &[]
    }
}

impl<'a> Use<'a> {
    /// Whether the name is one of the words of `list`.
    fn is_in(self, list: &str) -> bool {
        has_word(list, self.name)
    }

    fn is_call(self) -> bool {
        self.reference.role() == Role::Call
    }

    fn is_capitalised(self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    /// `Cart`, and neither `cart` nor `MAX_SIZE`.
    fn is_like_a_type(self) -> bool {
        self.is_capitalised() && self.name.contains(char::is_lowercase)
    }

    /// Whether it stands before a dot, as a package may.
    fn is_qualifier(self) -> bool {
        self.members().next().is_some()
    }

    /// `b` and `c` for the `a` of `a.b.c`.
    fn members(self) -> impl Iterator<Item = &'a str> {
        let (file, refs, line, mut chain) =
            (self.from.file, self.from.file.refs(), self.reference.line, self.reference.expr);
        let later = refs.slice(refs.partition_point(|other| other.line < line)..);
        later.iter().take_while(move |other| other.line <= line + 1).filter_map(move |other| {
            let token = token(file, other.expr);
            let (Expr::Member { base, name } | Expr::Path { base, name }) = file.expr(token) else { return None };
            (base == chain).then(|| {
                chain = token;
                file.str(name)
            })
        })
    }

    fn arguments(self) -> Vec<ExprId> {
        match self.from.file.expr(self.reference.expr) {
            Expr::Call { args, .. } | Expr::New { args, .. } => self.from.file.list(args).iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Supplier {
    /// Itself if `applies`, and else nothing.
    fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::Nothing }
    }
}

/// A comment on the faulty line, or on the one before it.
const fn comment(text: &'static str) -> Excuse {
    Excuse { text, above: 1, below: 0 }
}

/// The start of a test that expects an error.
const fn expectation(text: &'static str) -> Excuse {
    Excuse { text, above: 3, below: 1 }
}

/// The clause that catches an error.
const fn handler(text: &'static str) -> Excuse {
    Excuse { text, above: 0, below: 12 }
}

fn has_word(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|it| it == word)
}

/// Whether a file uses any of the names in `list`.
fn uses_any(file: File<'_>, list: &str) -> bool {
    file.strings().any(|text| !text.is_empty() && list.contains(text) && has_word(list, text))
}

/// Whether a type binds any of the names in `list`.
fn binds_any<'a>(engine: &mut Engine<'a>, ty: Place<'a>, list: &str) -> bool {
    list.split_ascii_whitespace().any(|name| !engine.bindings(ty, Name::new(name)).is_empty())
}

/// The last names of the decorators on the definition that has a scope.
fn decorators(place: Place<'_>) -> impl Iterator<Item = &str> {
    let rows = place.symbol().map(|symbol| place.file.decorators_of(symbol.def)).unwrap_or_default();
    rows.iter().filter(|row| row.param == Decorator::ON_DEF).map(move |row| last_name(place.file, row))
}

/// The same for all of a file.
fn annotations(file: File<'_>) -> impl Iterator<Item = &str> {
    file.decorators().iter().map(move |row| last_name(file, row))
}

fn last_name(file: File<'_>, decorator: Decorator) -> &str {
    keys::head(*file, token(file, decorator.expr))
}

/// The name between quotes, as code has it that looks a member up or sets it by a string.
fn quoted(name: &str) -> Vec<String> {
    vec![format!("\"{name}\""), format!("'{name}'")]
}

/// Whether some file declares this very namespace, and not just one within it.
fn is_declared<'a>(engine: &mut Engine<'a>, from: File<'a>, path: &str) -> bool {
    let declares = |file: &File<'a>| file.scopes().iter().any(|scope| file.str(scope.path) == path);
    !path.is_empty() && engine.providers(keys::namespace(from.family(), path)).iter().any(declares)
}
