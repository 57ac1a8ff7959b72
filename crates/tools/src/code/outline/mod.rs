//! `code_outline`: a folder as a tree, or a file without its bodies.

mod skeleton;
mod tree;

use rutter_locate::PathFilter;
use rutter_model::FileId;
use rutter_workspace::text::{Text, say, with_previous};
use rutter_workspace::{Call, Command, Error, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::skeleton::{Heading, Signature};
use self::tree::Entry;
use super::library::{self, Declared, Found, Installation};

pub(crate) struct Outline;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A folder, glob, file or installed package. Default: the whole project.
    path: Option<String>,
    /// How many levels of folders, or of nested definitions, to show.
    #[schemars(range(min = 1))]
    depth: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Output {
    /// What is outlined, and what was left out to fit.
    summary: String,
    /// A folder's files and folders, depth first.
    entries: Vec<Entry>,
    #[serde(flatten)]
    heading: Heading,
    /// A file's definitions, in source order.
    symbols: Vec<Signature>,
    /// What an installed package, or a type of one, declares. What the project uses of it comes first.
    libraries: Vec<Declared>,
    #[serde(flatten)]
    page: Page,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, { summary: summary, entries: list, heading: nested, symbols: list, libraries: list, page: nested })
    }
}

const fn command(name: &'static str, about: &'static str) -> Command {
    Command { name, about, positional: &["path"], preset: &[] }
}

impl Tool for Outline {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Use in place of listing folders or reading a whole file. A folder gives its tree with symbols; a file, \
             its imports and signatures with line ranges.",
        ),
        budget: Some(2000),
        paged: true,
        commands: &[
            command("outline", "Outline a folder or a file"),
            command("tree", "Show a folder's files and their symbols"),
            command("skeleton", "Show a file's imports, exports and signatures"),
        ],
        lists: &["path"],
        follows_links: true,
        ..Spec::new(
            Toolset::Code,
            "code_outline",
            "Outline a folder or file",
            "Use in place of listing folders or reading a whole file. A folder gives its tree, with each file's purpose \
             and symbols as far as the budget allows. A file gives its imports, exports and signatures with line ranges, \
             without bodies, so that you can read only the lines you need.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let depth = args.depth.unwrap_or(usize::MAX);
        call.read(|view| {
            let filter = match PathFilter::new(call, view, args.path.as_deref()) {
                Ok(filter) => filter,
                Err(error) => {
                    let typed = args.path.as_deref().unwrap_or_default();
                    return library::instead_of(error, call, view, typed, |it, found| Ok(of_library(call, it, &found)));
                }
            };
            let folder = match &filter {
                PathFilter::Under(path) => path.as_str(),
                _ => "",
            };
            if let Some(file) = view.file(folder) {
                if let Some(reason) = view.info(file).skip_reason() {
                    return Err(Error::failed(format!("{folder} has no outline: it is {reason}")));
                }
                return Ok(skeleton::of(call, view, file, depth));
            }
            let files: Vec<FileId> = match &filter {
                PathFilter::Under(_) if folder.is_empty() => view.files().collect(),
                PathFilter::Under(_) => view.files_with_prefix(&format!("{folder}/")).collect(),
                _ => view.files().filter(|&file| filter.matches(view.path(file))).collect(),
            };
            Ok(tree::of(call, view, folder, &files, depth))
        })
    }

    fn render(output: &Output, text: &mut Text) {
        say!(text, "{}", output.summary);
        output.entries.iter().for_each(|entry| entry.render(text));
        output.heading.render(text);
        with_previous(&output.symbols).for_each(|(symbol, before)| Signature::render(text, symbol, before));
        output.libraries.iter().for_each(|row| Declared::render_row(text, row, None));
        output.page.render(text);
    }
}

fn of_library(call: &Call<'_>, installed: &Installation<'_, '_>, found: &Found) -> Output {
    let ((summary, rows), mut budget) = (installed.outline(found), call.budget());
    budget.spend(|text| say!(text, "{summary}"));
    let (libraries, page) = call.page(&mut budget, rows.len(), usize::MAX, |at| rows[at].clone(), Declared::render_row);
    Output { summary, libraries, page, ..Output::default() }
}
