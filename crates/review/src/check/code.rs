//! One parsed text, with what its names stand for.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use rutter_model::{Binding, BindingFlags, Def, DefFlags, Kind, Name};
use rutter_syntax::sketch::{Call, Import, Shape, Sketch, Term};

use super::spans::Spans;

/// How far a name is followed through the variables and calls that it is made of.
const LONGEST_PATH: usize = 12;

pub(crate) struct Code<'t> {
    /// TypeScript counts as `javascript`, and C++ as `c`.
    pub(crate) language: &'static str,
    pub(crate) sketch: &'t Sketch<'t>,
    pub(crate) text: &'t str,
    pub(crate) actions: Vec<(Term<'t>, Shape<'t>)>,
    pub(crate) imports: Vec<Import>,
    /// Each variable's values, in order.
    values: FxHashMap<&'t str, Vec<Term<'t>>>,
    /// Those of them that are given outside any function.
    globals: FxHashMap<&'t str, Vec<Term<'t>>>,
    definitions: Spans<Def>,
    strings: OnceCell<Spans<()>>,
    comments: OnceCell<Spans<()>>,
}

impl<'t> Code<'t> {
    pub(super) fn new(language: &'static str, sketch: &'t Sketch<'t>, text: &'t str, borrowed: &[Import]) -> Self {
        let language = match language {
            "typescript" | "tsx" => "javascript",
            "cpp" => "c",
            other => other,
        };
        let actions: Vec<_> = sketch.actions().collect();
        let mut values: FxHashMap<&str, Vec<Term<'_>>> = FxHashMap::default();
        for (_, action) in &actions {
            if let Shape::Set(set) = action
                && set.binds
            {
                values.entry(set.name).or_default().push(set.value);
            }
        }
        let imports = sketch.imports().into_iter().chain(borrowed.iter().cloned()).collect();
        values.values_mut().for_each(|all| all.sort_by_key(|value| value.bytes().start));
        let definitions =
            Spans::new(sketch.facts().defs().iter().map(|def| (def.start as usize..def.end as usize, def)));
        let is_global = |value: &Term<'_>| !definitions.around(value.bytes().start).any(|def| def.kind().is_callable());
        let globals =
            values.iter().map(|(&name, all)| (name, all.iter().copied().filter(is_global).collect())).collect();
        let (strings, comments) = Default::default();
        Self { language, sketch, text, actions, imports, values, globals, definitions, strings, comments }
    }

    pub(crate) fn is_comment(&self, offset: usize) -> bool {
        let comments = self.comments.get_or_init(|| Spans::new(self.sketch.comments().map(|bytes| (bytes, ()))));
        comments.around(offset).next().is_some()
    }

    pub(crate) fn is_string(&self, offset: usize) -> bool {
        let strings = self.strings.get_or_init(|| Spans::new(self.sketch.strings().map(|bytes| (bytes, ()))));
        strings.around(offset).next().is_some()
    }

    pub(super) fn is_test(&self, offset: usize) -> bool {
        self.definitions.around(offset).any(|def| def.flags.contains(DefFlags::TEST))
    }

    fn functions_around(&self, offset: usize) -> impl Iterator<Item = Def> {
        self.definitions.around(offset).filter(|def| def.kind().is_callable())
    }

    /// The text of the outermost function around an offset, or none.
    pub(crate) fn function_text(&self, offset: usize) -> &'t str {
        let outermost = self.functions_around(offset).min_by_key(|def| def.start);
        outermost.and_then(|def| self.text.get(def.start as usize..def.end as usize)).unwrap_or_default()
    }

    pub(crate) fn is_parameter(&self, name: &str, offset: usize) -> bool {
        let facts = self.sketch.facts();
        let scopes = self.functions_around(offset).filter_map(|def| def.scope.get());
        let mut parameters = scopes.flat_map(|scope| facts.params(facts.scope(scope)));
        parameters.any(|parameter| facts.str(parameter.name).trim_start_matches('$') == name)
    }

    /// The values that a variable is given before `offset` in the same function; with none, those outside any.
    pub(crate) fn values_of(&self, name: &str, offset: usize) -> Vec<Term<'t>> {
        let Some(all) = self.values.get(name) else { return Vec::new() };
        let function = self.functions_around(offset).map(|def| def.start as usize).min();
        let is_earlier = |value: &Term<'_>| value.bytes().end <= offset;
        let first = all.partition_point(|value| function.is_none_or(|start| value.bytes().start < start));
        let local: Vec<_> =
            all[first..].iter().copied().take_while(|value| value.bytes().start <= offset).filter(is_earlier).collect();
        if !local.is_empty() || self.is_parameter(name, offset) {
            return local;
        }
        let globals = self.globals.get(name).into_iter().flatten().copied();
        globals.filter(|value| function.is_some() || is_earlier(value)).collect()
    }

    /// What a call calls, through imports and variables: `os.system` for `run(..)` after `import system as run`.
    pub(crate) fn callee(&self, call: &Call<'t>, offset: usize) -> String {
        self.called(call, offset, LONGEST_PATH)
    }

    pub(crate) fn path(&self, term: Term<'t>) -> String {
        self.path_within(term, LONGEST_PATH)
    }

    fn called(&self, call: &Call<'t>, offset: usize, steps: usize) -> String {
        match call.receiver {
            Some(receiver) => format!("{}.{}", self.path_within(receiver, steps), call.name),
            None if self.is_own_function(call.name, offset) => format!("<own>{}", call.name),
            None if matches!(self.language, "php" | "bash" | "powershell") => self.imported(call.name),
            None => self.meaning(call.name, offset, steps),
        }
    }

    fn path_within(&self, term: Term<'t>, steps: usize) -> String {
        let Some(steps) = steps.checked_sub(1) else { return "?".to_owned() };
        let offset = term.bytes().start;
        match term.shape() {
            Shape::Name(name) => self.meaning(name, offset, steps),
            Shape::Literal(atom) => atom.to_owned(),
            Shape::Member(owner, name) => format!("{}.{name}", self.path_within(owner, steps)),
            Shape::Call(call) => match (call.name, call.arguments.first().map(|&first| (first, first.shape()))) {
                ("require" | "import" | "@import" | "__import__", Some((_, Shape::Text(module)))) => {
                    module.trim_start_matches("node:").to_owned()
                }
                ("promisify", Some((function, _))) => self.path_within(function, steps),
                _ => self.called(&call, offset, steps),
            },
            _ => "?".to_owned(),
        }
    }

    fn meaning(&self, name: &str, offset: usize, steps: usize) -> String {
        match self.values_of(name, offset).last() {
            Some(&value) => self.path_within(value, steps),
            None => self.imported(name),
        }
    }

    fn imported(&self, name: &str) -> String {
        let import = self.imports.iter().find(|import| import.name.as_deref() == Some(name));
        import.map_or(name, |import| import.path.trim_start_matches("node:")).to_owned()
    }

    /// A function of the file's own hides a library's of the same name.
    fn is_own_function(&self, name: &str, offset: usize) -> bool {
        let facts = self.sketch.facts();
        let needs_receiver = matches!(self.language, "python" | "javascript" | "php" | "go" | "rust" | "lua");
        let hides = |def: Def| {
            let is_in_reach = !needs_receiver || def.kind() == Kind::Function && def.qualifier.get().is_none();
            def.kind().is_callable() && is_in_reach && !def.flags.contains(DefFlags::DECLARATION)
        };
        let bindings = facts.bindings_of(Name::new(name));
        // A parameter, or a variable whose value is not seen. In some languages those are apart from functions.
        let is_variable =
            |binding: Binding| binding.def.get().is_none() && !binding.flags.contains(BindingFlags::ALIAS);
        let is_passed_in = || {
            matches!(self.language, "python" | "javascript" | "lua")
                && bindings.iter().any(is_variable)
                && self.values_of(name, offset).is_empty()
                && self.imported(name) == name
        };
        !bindings.is_empty()
            && (bindings.iter().filter_map(|binding| binding.def.get()).any(|id| hides(facts.def(id)))
                || is_passed_in())
    }

    /// Whether `path` is one of `patterns`, which spaces separate.
    ///
    /// `a.b` is just that, `.b` is `b` of anything, and `*.a.b` is `a.b` with or without something before it.
    pub(crate) fn is_among(&self, path: &str, patterns: &str) -> bool {
        let ignores_case = matches!(self.language, "php" | "powershell");
        let same = |a: &[u8], b: &[u8]| if ignores_case { a.eq_ignore_ascii_case(b) } else { a == b };
        let matches = |path: &[u8], pattern: &str| {
            let ends_with = |end: &[u8]| path.len() >= end.len() && same(&path[path.len() - end.len()..], end);
            match pattern.as_bytes() {
                [b'*', end @ ..] => ends_with(end) || same(path, &end[1..]),
                end @ [b'.', ..] => ends_with(end),
                whole => same(path, whole),
            }
        };
        let is_match = |path: &str| patterns.split_ascii_whitespace().any(|pattern| matches(path.as_bytes(), pattern));
        // A wildcard import may supply a bare name, but says nothing of a receiver.
        let by_wildcard = |import: &Import| {
            let full = format!("{}.{path}", import.path);
            patterns
                .split_ascii_whitespace()
                .any(|pattern| !pattern.starts_with('.') && matches(full.as_bytes(), pattern))
        };
        is_match(path) || !path.contains('.') && self.imports.iter().filter(|it| it.name.is_none()).any(by_wildcard)
    }
}
