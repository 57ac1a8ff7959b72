//! `memory_store`: keep a note.

use std::sync::Arc;

use rutter_memory::{Draft, Fact, Note, NoteType, Origin, Scope};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Access, Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchors::{self, AnchorRow, Binding};
use super::{Notebook, one_line, render_warnings};

const KIN_BYTES: usize = 240;

pub(crate) struct Store;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// At least 10 words that make sense with no context: what it is about, what holds, and why.
    content: String,
    /// An event is this session's working memory. Core notes and preferences open every briefing.
    #[serde(default)]
    memory_type: NoteType,
    #[serde(default = "certain")]
    #[schemars(range(min = 0, max = 1))]
    confidence: f64,
    /// Names of what it is about.
    #[serde(default)]
    entities: Vec<String>,
    /// Relations that it states.
    #[serde(default)]
    facts: Vec<FactArg>,
    /// The symbols or paths that it concerns. Default: those that its text names.
    #[serde(default)]
    anchors: Vec<String>,
    /// The id of a note that this one replaces.
    supersedes: Option<String>,
    /// A user note reaches every project.
    #[serde(default)]
    scope: Scope,
    /// For agents that share one server.
    session_id: Option<String>,
}

fn certain() -> f64 {
    1.0
}

#[derive(Deserialize, JsonSchema)]
struct FactArg {
    subject: String,
    predicate: String,
    object: String,
    /// Whether it ends earlier objects. Default: by the predicate.
    single_valued: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    memory_id: String,
    memory_type: NoteType,
    tier: u8,
    session_id: String,
    /// The note was there already, and is now confirmed.
    reinforced: bool,
    anchors: Vec<AnchorRow>,
    /// Notes in nearly the same words, with another number or the opposite claim.
    conflicts: Vec<RelatedNote>,
    similar: Vec<RelatedNote>,
    superseded: Option<String>,
    /// How many notes were folded into a summary because working memory was full.
    compressed: Option<usize>,
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct RelatedNote {
    id: String,
    content: String,
}

impl Tool for Store {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Keep what a later session should know and the code does not say: a decision and why, a pitfall, a \
             preference.",
        ),
        effect: Effect::Writes,
        commands: &[Command { name: "memory store", about: "Keep a note", positional: &["content"], preset: &[] }],
        ..Spec::new(
            Toolset::Memory,
            "memory_store",
            "Store a note",
            "Keep what a later session should know and the code does not say: a decision and its reason, a pitfall, \
             the user's preference. The note is bound to the symbols and files that it names, follows them through \
             moves, is shown beside them, and is flagged when they change. Storing a note again confirms it. Secrets \
             are masked.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        if args.scope == Scope::User && call.workspace().options().shared {
            return Err(Error::usage(
                "this server is shared, and keeps no note with scope=user: it would reach its owner's other \
                 projects. Use scope=project",
            ));
        }
        if args.scope == Scope::User && !args.anchors.is_empty() {
            return Err(Error::usage("a note with scope=user reaches every project, so it takes no `anchors`"));
        }
        rutter_memory::check_wording(&args.content)?;
        let binding = match args.scope {
            Scope::Project => anchors::bind(call, &args.content, &args.anchors, &[])?,
            Scope::User => Binding::default(),
        };
        let mut notebook = Notebook::open(call, Access::Write, args.session_id.as_deref())?;
        let draft = Draft {
            kind: args.memory_type,
            scope: args.scope,
            confidence: args.confidence,
            entities: args.entities,
            facts: args.facts.into_iter().map(Fact::from).collect(),
            anchors: binding.anchors,
            supersedes: args.supersedes.clone(),
            origin: Origin::of(call.project().root()),
            ..Draft::new(args.content.as_str())
        };
        let stored = notebook.with(|memory, session| memory.remember(session, draft))?;
        let note = &stored.note;
        let anchors =
            if stored.reinforced { anchors::confirm(call, &mut notebook, note, &args.anchors) } else { binding.rows };
        if !args.anchors.is_empty() && call.project().index().is_err() {
            notebook.warnings.push("the index is off, so `anchors` were not bound".into());
        }
        if !rutter_secrets::find(&args.content).is_empty() {
            notebook.warnings.push("it held a secret, which was masked before it was stored".into());
        }
        Ok(Output {
            memory_id: note.id.clone(),
            memory_type: note.kind,
            tier: note.tier,
            session_id: notebook.session.id().into(),
            reinforced: stored.reinforced,
            anchors,
            conflicts: stored.conflicts.iter().map(RelatedNote::of).collect(),
            similar: stored.similar.iter().map(RelatedNote::of).collect(),
            superseded: args.supersedes.filter(|id| id.trim() != note.id),
            compressed: stored.compression.map(|compression| compression.folded),
            warnings: notebook.warnings,
        })
    }

    fn render(output: &Output, text: &mut Text) {
        let verb = if output.reinforced { "Confirmed the existing note" } else { "Stored" };
        say!(text, "{verb} {} ({}, tier {}).", output.memory_id, output.memory_type.as_str(), output.tier);
        output.anchors.iter().for_each(|anchor| anchor.render(text));
        if let Some(id) = &output.superseded {
            say!(text, "It supersedes {id}.");
        }
        for (relation, notes) in [("Possible conflict with", &output.conflicts), ("Similar to", &output.similar)] {
            for note in notes {
                say!(text, "{relation} {}; if that is outdated, retire it with memory_forget:", note.id);
                text.quote(&note.content);
            }
        }
        if let Some(folded) = output.compressed {
            say!(text, "Working memory was full: {} folded into a summary, still findable.", counted(folded, "note"));
        }
        render_warnings(text, &output.warnings);
    }
}

impl From<FactArg> for Fact {
    fn from(FactArg { subject, predicate, object, single_valued }: FactArg) -> Self {
        Self { subject, predicate, object, single_valued, since: None }
    }
}

impl RelatedNote {
    fn of(note: &Arc<Note>) -> Self {
        Self { id: note.id.clone(), content: one_line(&note.content, KIN_BYTES) }
    }
}
