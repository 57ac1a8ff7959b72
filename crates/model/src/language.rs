//! The names by which a language's folders in different crates find each other.

use crate::Facts;
use crate::kind::byte_enum;

byte_enum! {
    /// A language that has code of its own in some crate. Only a `languages` folder names one.
    LanguageId {
        /// One that is a grammar and a query, and nothing more.
        Other = "",
        Astro = "astro",
        Bash = "bash",
        Blade = "blade",
        C = "c",
        Clojure = "clojure",
        Cpp = "cpp",
        CSharp = "csharp",
        Css = "css",
        Cuda = "cuda",
        Dart = "dart",
        Elixir = "elixir",
        Erb = "erb",
        Erlang = "erlang",
        Fortran = "fortran",
        FSharp = "fsharp",
        GdScript = "gdscript",
        Go = "go",
        GoTemplate = "gotemplate",
        Groovy = "groovy",
        Haskell = "haskell",
        Html = "html",
        Java = "java",
        JavaScript = "javascript",
        Julia = "julia",
        Jupyter = "jupyter",
        Kotlin = "kotlin",
        Less = "less",
        Lua = "lua",
        ObjectiveC = "objc",
        OCaml = "ocaml",
        Perl = "perl",
        Php = "php",
        PhpConfig = "phpconfig",
        PowerShell = "powershell",
        Python = "python",
        R = "r",
        Razor = "razor",
        Ruby = "ruby",
        Rust = "rust",
        Scala = "scala",
        Settings = "settings",
        Scss = "scss",
        Solidity = "solidity",
        Svelte = "svelte",
        Swift = "swift",
        Translations = "translations",
        Tsx = "tsx",
        TypeScript = "typescript",
        Vue = "vue",
        Zig = "zig",
    }
}

impl LanguageId {
    /// By the name that facts store.
    pub fn of(name: &str) -> Self {
        Self::named(name).unwrap_or(Self::Other)
    }
}

impl Facts<'_> {
    pub fn language_id(&self) -> LanguageId {
        LanguageId::of(self.language())
    }

    /// The language that the file's family is named after, as Java is for Kotlin.
    pub fn family_id(&self) -> LanguageId {
        LanguageId::of(self.family())
    }
}
