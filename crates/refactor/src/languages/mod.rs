//! What differs between languages in renaming, moving and deleting.

mod go;
mod javascript;
mod jvm;
mod others;
mod python;
mod rust;

use std::ops::Range;

use rutter_graph::View;
use rutter_model::{DefId, DefRef, Facts, FileId, LanguageId};
use rutter_workspace::Result;

use crate::Context;
use crate::moves::Move;
use crate::moves::specifiers::{IsRelative, starts_with_dot};
use crate::patch::Patch;

type Replacement = (Range<usize>, String);

pub(crate) struct Dialect {
    /// With white space between. A language that has none here is not known well enough to rename or delete in.
    pub(crate) keywords: &'static str,
    /// Those that are names as well.
    pub(crate) soft_keywords: &'static str,
    pub(crate) members_may_be_keywords: bool,
    /// What a name may hold beside letters, digits and `_`, and what it may end in.
    pub(crate) name_characters: &'static str,
    pub(crate) name_endings: &'static str,
    pub(crate) members: Members,
    /// A function and a variable may share a name.
    pub(crate) separate_functions: bool,
    /// An object is of any type whose members it has.
    pub(crate) has_structural_types: bool,
    /// The types of which no value is another's, or a function.
    pub(crate) primitives: &'static [&'static str],
    /// Whether `value.name`, on a value that is not known, may mean a symbol that is no member of a type.
    pub(crate) may_be_member: fn(&Context<'_>, DefRef) -> bool,
    /// Whether a word that no edge explains means the symbol, if its place alone tells.
    pub(crate) means: fn(&Word<'_>) -> Option<bool>,
    /// What takes the place of a word that has two meanings, or that would have.
    pub(crate) respell: fn(&Word<'_>, &str) -> Option<Replacement>,
    /// Whether the second definition, which may have a mark before or after the name, must be renamed with the first.
    pub(crate) goes_with: fn(&View, DefRef, DefRef) -> bool,
    /// The other names that a symbol goes by if it has this one, always in one order.
    pub(crate) other_names: fn(&View, DefRef, &str) -> Vec<Option<String>>,
    /// The methods of the standard collections, which a subclass overrides without saying so.
    pub(crate) collection_methods: &'static str,
    /// A constructor may have a name of its own.
    pub(crate) names_constructors: bool,
    /// A value may be of a type that is written in place, and that takes its members' names from others.
    pub(crate) has_unnamed_types: bool,
    /// What stands before a parameter that takes its name from a field.
    pub(crate) field_parameters: &'static [&'static str],
    /// A library's type meets an interface without naming it, though a literal has a type of its own.
    pub(crate) implements_unasked: bool,
    /// The built-in names that a package may define itself for some builds alone.
    pub(crate) predeclared: &'static str,
    /// `{name}` stands for `{name: name}`.
    pub(crate) has_shorthand: bool,
    pub(crate) assignment_declares: bool,
    pub(crate) strings_reach: Reach,
    /// How the lines start whose brackets list a module's exports.
    pub(crate) export_lists: &'static [&'static str],
    /// The endings of the files that only declare what another of the same stem defines.
    pub(crate) stub_endings: &'static [&'static str],
    /// The stem of the file that a type must be in.
    pub(crate) file_stem: Option<fn(&str) -> String>,

    /// A value of a type may be built with no field named.
    pub(crate) fills_by_position: bool,
    /// What a body that has nothing else must hold.
    pub(crate) empty_body: &'static str,
    /// How an import statement may start.
    pub(crate) import_openers: &'static [&'static str],
    /// How those start that give their names to others.
    pub(crate) reexport_openers: &'static [&'static str],
    /// An import may be needed for the methods that it brings, though nothing spells its name.
    pub(crate) imports_bring_methods: bool,

    pub(crate) folder_is_package: bool,
    /// Given a file's two paths, whether a tool that finds it by its place or its name may lose it.
    pub(crate) may_be_lost: fn(&str, &str) -> bool,
    /// The words by which code learns where its file is.
    pub(crate) own_place: &'static [&'static str],
    /// The stem of the file that an import of its folder means.
    pub(crate) index_stem: Option<&'static str>,
    /// Present if imports give paths.
    pub(crate) is_relative_import: Option<IsRelative>,
    /// Mends all else that a move breaks in these files.
    pub(crate) mend_move: fn(&Move<'_>, &[FileId], &mut Patch) -> Result<()>,
    /// Refuses a move that the language forbids, though every edge would hold.
    pub(crate) check_move: fn(&Move<'_>) -> Result<()>,
    /// Given the two paths of a move, what must move with it.
    pub(crate) companion: fn(&View, &str, &str) -> Option<(String, String)>,
    /// The names by which a string or a setting may give what moves, before and after.
    pub(crate) dotted_names: fn(&Move<'_>) -> Vec<(String, String)>,
}

/// One place of the old name.
pub(crate) struct Word<'a> {
    pub(crate) view: &'a View,
    pub(crate) group: &'a [DefRef],
    pub(crate) file: FileId,
    pub(crate) text: &'a str,
    pub(crate) span: Range<usize>,
}

impl Word<'_> {
    fn name(&self) -> &str {
        &self.text[self.span.clone()]
    }

    fn before(&self) -> &str {
        &self.text[..self.span.start]
    }

    fn after(&self) -> &str {
        &self.text[self.span.end..]
    }

    /// The definitions around it, the outermost first.
    fn around(&self) -> impl Iterator<Item = DefRef> {
        let facts = self.view.parsed_facts(self.file);
        let holds = move |&id: &DefId| (facts.def(id).start..facts.def(id).end).contains(&(self.span.start as u32));
        facts.def_ids().filter(holds).map(|def| DefRef { file: self.file, def })
    }
}

/// Which members of related types are one.
#[derive(Clone, Copy)]
pub(crate) enum Members {
    /// All of a name.
    ByName,
    /// Methods that a subtype inherits, and what is marked as overriding.
    Inherited,
    /// Only what an implementation declares.
    Declared,
}

/// What a string that spells a name may reach by it.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    Members,
    Everything,
    /// Nothing, unless its line has one of these marks of reflection.
    Marked(&'static [&'static str]),
}

impl Dialect {
    const UNKNOWN: Self = Self {
        keywords: "",
        soft_keywords: "",
        members_may_be_keywords: false,
        name_characters: "",
        name_endings: "",
        members: Members::Inherited,
        separate_functions: false,
        has_structural_types: false,
        primitives: &[],
        may_be_member: |_, _| true,
        means: |_| None,
        respell: |_, _| None,
        goes_with: |_, _, _| false,
        other_names: |_, _, _| Vec::new(),
        collection_methods: "",
        names_constructors: false,
        has_unnamed_types: true,
        field_parameters: &[],
        implements_unasked: false,
        predeclared: "",
        has_shorthand: false,
        assignment_declares: false,
        strings_reach: Reach::Members,
        export_lists: &[],
        stub_endings: &[],
        file_stem: None,
        fills_by_position: true,
        empty_body: "",
        import_openers: &["import "],
        reexport_openers: &[],
        imports_bring_methods: false,
        folder_is_package: false,
        may_be_lost: |_, _| false,
        own_place: &[],
        index_stem: None,
        is_relative_import: Some(starts_with_dot),
        mend_move: |_, _, _| Ok(()),
        check_move: |_| Ok(()),
        companion: |_, _, _| None,
        dotted_names: |_| Vec::new(),
    };

    pub(crate) fn is_known(&self) -> bool {
        !self.keywords.is_empty()
    }

    pub(crate) fn reaches_by_string(&self, is_member: bool, line: &str) -> bool {
        match self.strings_reach {
            Reach::Members => is_member,
            Reach::Everything => true,
            Reach::Marked(marks) => marks.iter().any(|mark| line.contains(mark)),
        }
    }

    pub(crate) fn is_reexport(&self, statement: &str) -> bool {
        self.reexport_openers.iter().any(|opener| statement.starts_with(opener))
    }
}

pub(crate) fn of(facts: Facts<'_>) -> &'static Dialect {
    static UNKNOWN: Dialect = Dialect::UNKNOWN;
    match (facts.family_id(), facts.language_id()) {
        (_, LanguageId::Kotlin | LanguageId::Java) => &jvm::JVM,
        (_, LanguageId::Swift) => &others::SWIFT,
        (_, LanguageId::Dart) => &others::DART,
        (LanguageId::C, _) => &others::C,
        (LanguageId::CSharp, _) => &others::CSHARP,
        (LanguageId::Go, _) => &go::GO,
        (LanguageId::JavaScript, _) => &javascript::JAVASCRIPT,
        (LanguageId::Php, _) => &others::PHP,
        (LanguageId::Python, _) => &python::PYTHON,
        (LanguageId::Ruby, _) => &others::RUBY,
        (LanguageId::Rust, _) => &rust::RUST,
        _ => &UNKNOWN,
    }
}
