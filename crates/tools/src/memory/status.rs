//! `memory_status`: how much is remembered, and where.

use rutter_memory::{Memory, WORKING_TOKEN_LIMIT};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Access, Call, Command, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Notebook, render_warnings};

pub(crate) struct Status;

#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// For agents that share one server.
    session_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    session_id: String,
    database: String,
    /// A repository's database has one in the user's data folder, which outlives the checkout.
    copy: Option<String>,
    /// The notes in force, by tier.
    tiers: Tiers,
    working_memory: WorkingMemory,
    user_notes: usize,
    compressed: usize,
    deprecated: usize,
    superseded: usize,
    in_bin: usize,
    knowledge_graph: KnowledgeGraph,
    vector_store: VectorStore,
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Tiers {
    /// Events.
    tier0: usize,
    /// Facts, decisions and session summaries.
    tier1: usize,
    /// Preferences and epoch summaries.
    tier2: usize,
    /// Core notes.
    tier3: usize,
}

#[derive(Serialize, JsonSchema)]
struct WorkingMemory {
    notes: usize,
    tokens: usize,
    /// Past this many tokens it is compressed.
    limit: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct KnowledgeGraph {
    entities: usize,
    relations: usize,
    ended_relations: usize,
}

#[derive(Serialize, JsonSchema)]
struct VectorStore {
    /// `provider:model`, if one is in use.
    model: Option<String>,
    /// Where notes are sent to be embedded, if they leave this process.
    address: Option<String>,
    vectors: usize,
    missing: usize,
    /// How to get a model, if there is none.
    advice: Option<&'static str>,
}

impl Tool for Status {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("The active session, and counts of notes, relations and vectors."),
        commands: &[Command {
            name: "memory status",
            about: "Count the notes, and check their database",
            positional: &[],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Memory,
            "memory_status",
            "Memory status",
            "The active session, the counts of notes by tier, of entities and relations, and of vectors, and where they \
             are stored.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let mut notebook = Notebook::open_to_show(call, Access::Read, args.session_id.as_deref())?;
        let (statistics, graph) = (notebook.with(Memory::statistics)?, notebook.with(Memory::graph_schema)?);
        let [tier0, tier1, tier2, tier3] = statistics.tiers;
        Ok(Output {
            session_id: notebook.session.id().into(),
            database: call.database_path(Access::Read)?.display().to_string(),
            copy: call.copy_path().map(|path| path.display().to_string()),
            tiers: Tiers { tier0, tier1, tier2, tier3 },
            working_memory: WorkingMemory {
                notes: statistics.working_notes,
                tokens: statistics.working_tokens,
                limit: WORKING_TOKEN_LIMIT,
            },
            user_notes: statistics.user_notes,
            compressed: statistics.compressed,
            deprecated: statistics.deprecated,
            superseded: statistics.superseded,
            in_bin: statistics.in_bin,
            knowledge_graph: KnowledgeGraph {
                entities: graph.entity_types.values().sum(),
                relations: graph.predicates.values().map(|predicate| predicate.holding).sum(),
                ended_relations: graph.predicates.values().map(|predicate| predicate.ended).sum(),
            },
            vector_store: VectorStore::of(call, statistics.vectors, statistics.tiers.iter().sum()),
            warnings: notebook.warnings,
        })
    }

    fn render(output: &Output, text: &mut Text) {
        let Output { user_notes, compressed, deprecated, superseded, in_bin, .. } = output;
        let Tiers { tier0, tier1, tier2, tier3 } = output.tiers;
        let WorkingMemory { notes, tokens, limit } = output.working_memory;
        let KnowledgeGraph { entities, relations, ended_relations } = output.knowledge_graph;
        say!(text, "database: {}", output.database);
        output.copy.iter().for_each(|copy| say!(text, "copy: {copy}"));
        say!(text, "session {}: {}, {tokens} of {limit} tokens", output.session_id, counted(notes, "working note"));
        say!(text, "tiers: {tier0} events, {tier1} facts and summaries, {tier2} preferences and epochs, {tier3} core");
        say!(text, "of those: {user_notes} of the user, {compressed} compressed, {deprecated} deprecated");
        say!(text, "retired: {superseded} superseded, {in_bin} in the bin");
        say!(text, "graph: {entities} entities, {relations} relations that hold, {ended_relations} that ended");
        output.vector_store.render(text);
        render_warnings(text, &output.warnings);
    }
}

impl VectorStore {
    fn of(call: &Call<'_>, vectors: usize, notes: usize) -> Self {
        let without = |advice| Self { model: None, address: None, vectors: 0, missing: 0, advice: Some(advice) };
        match rutter_vectors::embedder(call) {
            None => without(
                "`embedding.provider` (RUTTER_EMBED_PROVIDER) is none; set it to local, and run `rutter model install`",
            ),
            Some(embedder) if !embedder.is_available() => without("run `rutter model install` (23 MB)"),
            Some(embedder) => Self {
                model: Some(embedder.id().into()),
                address: embedder.address(),
                vectors,
                missing: notes.saturating_sub(vectors),
                advice: None,
            },
        }
    }

    fn render(&self, text: &mut Text) {
        let Some(model) = &self.model else {
            return say!(
                text,
                "vectors: none, so notes are found by words. To add them: {}",
                self.advice.unwrap_or("")
            );
        };
        let place = self.address.as_ref().map(|address| format!(" at {address}")).unwrap_or_default();
        say!(text, "vectors: {} by {model}{place}, {} to be made", self.vectors, self.missing);
    }
}
