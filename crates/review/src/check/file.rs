//! What kind of file is being checked, and so what can be said of it.

use std::sync::LazyLock;

use regex::Regex;
use rutter_search::Area;
use rutter_syntax::Language;

use crate::finding::CodeRole;
use crate::languages;

/// Extensions of programs for which there is no grammar.
const OTHER_PROGRAMS: &str = "applescript asp aspx bas cbl cgi cob coffee cr csh fnl hack hx hy idr janet jsp ksh lean \
    ls mojo moon move nim nu purs pxd pyx raku sml tcsh vala vbs wat";

/// A file to check. Only its name is used: the caller brings the texts.
#[derive(Clone, Copy)]
pub struct ReviewedFile<'a> {
    pub(super) path: &'a str,
    pub(super) language: Option<&'static Language>,
    has_shebang: bool,
    is_in_use: bool,
}

impl<'a> ReviewedFile<'a> {
    /// The language is found from `path`, and from the `#!` line of `text`.
    pub fn new(path: &'a str, text: &str) -> Self {
        Self {
            path,
            language: rutter_syntax::detect(path, text),
            has_shebang: text.starts_with("#!/"),
            is_in_use: false,
        }
    }

    /// For an extension that the user has mapped to a language.
    pub fn read_as(self, language: &str) -> Self {
        Self { language: rutter_syntax::language_named(language), ..self }
    }

    /// If the application uses it, it is no test or example, whatever its path says.
    pub fn used_by_application(self, is_in_use: bool) -> Self {
        Self { is_in_use, ..self }
    }

    pub fn path(&self) -> &'a str {
        self.path
    }

    /// Whether the rules on code know its language.
    pub fn has_rules(&self) -> bool {
        self.language.and_then(languages::of).is_some()
    }

    /// Whether it is a program, which cannot pass unless the rules on code have read it.
    pub fn is_source(&self) -> bool {
        let extension = self.extension();

        match self.language {
            Some(_) if self.has_rules() => true,
            Some(language) => !language.is_document && !language.is_declarative && extension != "gradle",
            None => self.has_shebang || OTHER_PROGRAMS.split(' ').any(|known| known.eq_ignore_ascii_case(extension)),
        }
    }

    /// Whether its path sets it apart from the application: a test, an example, documentation or vendored code.
    pub fn is_auxiliary(&self) -> bool {
        self.role() != CodeRole::Application
    }

    pub fn is_test(&self) -> bool {
        self.role() == CodeRole::Test
    }

    pub(super) fn role(&self) -> CodeRole {
        // A file that is named just `test.js` is as often a scratch file, so its folder decides.
        let area = |path: &str| Area::of(&format!("/{path}").replace("/test.", "/scratch.")[1..]);
        let outermost = self.path.split_once('/').map_or("", |(folder, _)| folder);
        // Below the top, `samples` is as often the application's subject, and a framework may load it by a string.
        let parts = self.path.split('/').enumerate();
        let telling = parts.filter(|&(depth, part)| depth == 0 || !part.eq_ignore_ascii_case("samples"));
        match area(&telling.map(|(_, part)| part).collect::<Vec<_>>().join("/")) {
            _ if self.is_in_use => CodeRole::Application,
            Area::Source | Area::Config => CodeRole::Application,
            Area::Test => CodeRole::Test,
            Area::Peripheral if area(&format!("{outermost}/{}", self.name())) <= Area::Config => {
                CodeRole::MaybeAuxiliary
            }
            Area::Peripheral | Area::Docs | Area::Translation => CodeRole::Auxiliary,
        }
    }

    /// The first line that is new and looks like code being run, in a template, a build file or text of an unknown kind.
    pub(super) fn unread_code(&self, earlier: &[&str], text: &str) -> Option<u32> {
        static RUNS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i-u)\beval ?\(").expect("it is tested"));
        let is_prose_or_data = [self.name(), &format!("a.{}", self.extension())]
            .iter()
            .any(|name| matches!(Area::of(name), Area::Config | Area::Docs | Area::Translation));
        if is_prose_or_data || !RUNS.is_match(text) {
            return None;
        }
        let known: rustc_hash::FxHashSet<&str> = earlier.iter().flat_map(|old| old.lines()).map(str::trim).collect();
        let mut lines = (1..).zip(text.lines());
        lines.find(|(_, line)| RUNS.is_match(line) && !known.contains(line.trim())).map(|(number, _)| number)
    }

    fn extension(&self) -> &'a str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    fn name(&self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }
}
