//! How a tool is declared.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::Text;
use crate::{Call, Error, Merge, Object, Parts, Result, schema};

/// One tool. Its schemas, command line and reference page all derive from this.
pub trait Tool {
    /// Each field's doc comment is its description. The dispatcher adds `root`, `token_budget` and `cursor`.
    type Args: DeserializeOwned + JsonSchema;
    /// A struct with camelCase keys. The dispatcher adds `root`, `complete`, `indexHealth` and `notices`.
    type Output: Serialize + JsonSchema;

    const SPEC: Spec;

    fn run(call: &Call<'_>, args: Self::Args) -> Result<Self::Output>;

    fn render(output: &Self::Output, text: &mut Text);

    /// False if the tool checks something and found it wanting. The call is still a success; a command exits with 1.
    fn passed(_output: &Self::Output) -> bool {
        true
    }
}

/// What is said of a tool. Start from [`Spec::new`], which gives a tool that only reads.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub name: &'static str,
    pub title: &'static str,
    /// When to use the tool, and in place of what. Hosts cut it near 2 KB.
    pub description: &'static str,
    /// What a host is sent in place of the description. A tool that is on
    /// by default has one, since the list of tools takes room in every prompt.
    pub brief: Option<&'static str>,
    pub toolset: Toolset,
    pub effect: Effect,
    /// Repeating a call that writes changes nothing more.
    pub idempotent: bool,
    /// The default `token_budget` of a tool that quotes source or notes. Such a tool sends text alone.
    pub budget: Option<usize>,
    /// It cuts a list with `Call::page`, and so takes a `cursor`.
    pub paged: bool,
    /// It is hidden when the index is off.
    pub needs_index: bool,
    /// Hosts that load tools on demand should load this one at once.
    pub always_load: bool,
    pub commands: &'static [Command],
    /// Arguments that serve one view or action, each with its name. A command that presets another leaves them out
    /// of its help.
    pub only_for: &'static [(&'static str, &'static str)],
    /// Other names for arguments, as grep and its kin spell them. `-w` may stand for `mode=word`. One with a dash
    /// is a command's short flag too.
    pub aliases: &'static [(&'static str, &'static str)],
    /// Arguments of text that also take a list, which they get one item a line.
    pub lists: &'static [&'static str],
    /// Its `query` mixes words with paths, which a command reads from the shell's folder.
    pub paths_in_query: bool,
    /// It also answers for each allowed root that a symbolic link of a default one leads into.
    pub follows_links: bool,
    /// What a command says last if the result has not [passed](Tool::passed), and is no check's.
    pub failure: Option<&'static str>,
}

impl Spec {
    pub const fn new(toolset: Toolset, name: &'static str, title: &'static str, description: &'static str) -> Self {
        Self {
            name,
            title,
            description,
            brief: None,
            toolset,
            effect: Effect::Reads,
            idempotent: false,
            budget: None,
            paged: false,
            needs_index: matches!(toolset, Toolset::Code),
            always_load: false,
            commands: &[],
            only_for: &[],
            aliases: &[],
            lists: &[],
            paths_in_query: false,
            follows_links: false,
            failure: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// It adds to Rutter's own data.
    Writes,
    /// It may delete or overwrite, and so takes `dry_run`.
    Destroys,
    /// It starts the project's own programs, which may do anything.
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Toolset {
    Code,
    Memory,
    Review,
    Knowledge,
    Edit,
    Lint,
}

impl Toolset {
    pub const ALL: &[Self] = &[Self::Code, Self::Memory, Self::Review, Self::Knowledge, Self::Edit, Self::Lint];
    /// Those that neither change the user's files nor start a process.
    pub const DEFAULT: &[Self] = &[Self::Code, Self::Memory, Self::Review, Self::Knowledge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Memory => "memory",
            Self::Review => "review",
            Self::Knowledge => "knowledge",
            Self::Edit => "edit",
            Self::Lint => "lint",
        }
    }
}

/// A subcommand that runs a tool. Arguments that are neither positional nor preset become flags.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// One word, or a group and a word: `memory store`.
    pub name: &'static str,
    pub about: &'static str,
    pub positional: &'static [&'static str],
    pub preset: &'static [(&'static str, &'static str)],
}

/// A tool with its types erased, as front ends see it.
pub struct Declaration {
    pub spec: Spec,
    input: Schema,
    output: Schema,
    pub(crate) run: fn(&Call<'_>, Object) -> Result<Box<dyn Output>>,
    /// Present if the tool runs on every root.
    pub(crate) merge: Option<MergeOutputs>,
}

pub(crate) type MergeOutputs = fn(Parts<'_, Box<dyn Output>>) -> Box<dyn Output>;

struct Schema {
    build: fn(&Spec) -> Object,
    built: OnceLock<Arc<Object>>,
}

pub(crate) trait Output: Any {
    fn render(&self, text: &mut Text);
    fn to_json(&self) -> Result<Value>;
    fn passed(&self) -> bool;
}

struct OutputOf<T: Tool>(T::Output);

impl<T: Tool + 'static> Output for OutputOf<T> {
    fn render(&self, text: &mut Text) {
        T::render(&self.0, text);
    }

    fn to_json(&self) -> Result<Value> {
        Ok(serde_json::to_value(&self.0)?)
    }

    fn passed(&self) -> bool {
        T::passed(&self.0)
    }
}

impl Declaration {
    /// With several roots and none named, it runs on the first, and its answer names the others.
    pub fn of<T: Tool + 'static>() -> Self {
        Self {
            spec: T::SPEC,
            input: Schema { build: schema::input::<T::Args>, built: OnceLock::new() },
            output: Schema { build: schema::output::<T::Output>, built: OnceLock::new() },
            run: |call, arguments| {
                let args = serde_path_to_error::deserialize(Value::Object(arguments))
                    .map_err(|error| Error::usage(format!("argument `{}`: {}", error.path(), error.inner())))?;
                Ok(Box::new(OutputOf::<T>(T::run(call, args)?)))
            },
            merge: None,
        }
    }

    /// With several roots and none named, it runs on each.
    pub fn on_every_root<T: Tool<Output: Merge> + 'static>() -> Self {
        let merge: MergeOutputs = |parts| {
            let typed = |output: Box<dyn Any>| output.downcast::<OutputOf<T>>().expect("this tool's `run` made it").0;
            let parts = parts.into_iter().map(|(root, output)| (root, typed(output)));
            Box::new(OutputOf::<T>(T::Output::merge(parts.collect())))
        };
        Self { merge: Some(merge), ..Self::of::<T>() }
    }

    /// Flat JSON Schema that every host accepts: no references, no unions, one type a property.
    pub fn input_schema(&self) -> &Arc<Object> {
        self.input.get(&self.spec)
    }

    pub fn output_schema(&self) -> &Arc<Object> {
        self.output.get(&self.spec)
    }
}

impl Schema {
    fn get(&self, spec: &Spec) -> &Arc<Object> {
        self.built.get_or_init(|| Arc::new((self.build)(spec)))
    }
}
