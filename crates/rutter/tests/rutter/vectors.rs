//! The vectors of code and notes, from a provider on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::shop::shop;
use crate::support::{Client, Project, finish};

const KEY: &str = "key-of-the-tests";
/// The words of one row mean the same to the provider.
const TOPICS: [&[&str]; 2] = [&["tax", "levy"], &["receipt", "letter"]];

/// Speaks both protocols.
struct Provider {
    address: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

#[derive(Default)]
struct State {
    texts: Vec<String>,
    refuses: bool,
    /// The status for any request that has a text about tax.
    chokes_with: Option<u16>,
    /// Every request is told to come back in an hour.
    is_limiting: bool,
    /// Requests wait for as long as this holds.
    stalls: bool,
    /// Dimensions to add to each vector.
    padding: usize,
}

impl Provider {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let provider = Self { address: format!("http://{}", listener.local_addr().unwrap()), shared: Arc::default() };
        let shared = provider.shared.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| answer(stream, &shared)));
        provider
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.shared.0.lock().unwrap());
        self.shared.1.notify_all();
        result
    }

    /// What it was sent since it was last asked.
    fn take_texts(&self) -> Vec<String> {
        self.change(|state| std::mem::take(&mut state.texts))
    }

    fn command(&self, project: &Project, chosen: &str, words: &[&str]) -> Command {
        let mut command = project.command(words);
        command.envs([("OLLAMA_HOST", &self.address), ("OPENAI_BASE_URL", &self.address)]);
        command.envs([("OPENAI_API_KEY", KEY), ("RUTTER_EMBED_PROVIDER", chosen)]);
        command
    }

    fn run(&self, project: &Project, words: &[&str]) -> String {
        let done = finish(&mut self.command(project, "openai", words), "");
        assert_eq!(done.code, 0, "{words:?}: {}", done.stderr);
        done.stdout
    }

    fn serve(&self, project: &Project, chosen: &str) -> Client {
        Client::connect(&mut self.command(project, chosen, &["mcp", "--structured"]))
    }
}

fn answer(mut stream: TcpStream, (state, changed): &(Mutex<State>, Condvar)) {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let request: Value = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    let texts: Vec<String> = serde_json::from_value(request["input"].clone()).unwrap_or_default();

    let mut state = changed.wait_while(state.lock().unwrap(), |state| state.stalls).unwrap();
    let vector = |text: &String| {
        let topics = TOPICS.iter().map(|words| f32::from(words.iter().any(|word| text.contains(word))));
        topics.chain(std::iter::repeat_n(0.1, 1 + state.padding)).collect::<Vec<_>>()
    };
    let vectors: Vec<_> = texts.iter().map(vector).collect();
    let (status, body) = if state.refuses {
        (401, json!({"error": {"message": format!("{KEY} is not valid")}}))
    } else if state.is_limiting {
        (429, json!({"error": "slow down"}))
    } else if let Some(status) = state.chokes_with.filter(|_| texts.iter().any(|text| text.contains("tax"))) {
        (status, json!({"error": "unsupported value: NaN"}))
    } else if head.first().is_some_and(|line| line.contains("/api/embed")) {
        (200, json!({"embeddings": vectors}))
    } else {
        let rows = vectors.iter().enumerate().rev().map(|(index, vector)| json!({"index": index, "embedding": vector}));
        (200, json!({"data": rows.collect::<Vec<_>>()}))
    };
    state.texts.extend(texts);
    let body = body.to_string();
    let headers = if state.is_limiting { "Retry-After: 3600\r\nConnection: close" } else { "Connection: close" };
    let _ = write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
}

fn levy() -> Value {
    json!({"query": "levy", "mode": "semantic", "target": "symbol"})
}

fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn indexing_waits_for_vectors_which_then_find_code_by_meaning() {
    for chosen in ["openai", "ollama"] {
        let (project, provider) = (shop(), Provider::new());
        let done = finish(&mut provider.command(&project, chosen, &["index"]), "");
        assert!(done.stdout.contains(&format!("summaries embedded by {chosen}:")), "{done:?}");
        let mut server = provider.serve(&project, chosen);
        assert_eq!(server.json("code_search", levy())["results"][0]["name"], "with_tax");
        assert_eq!(server.json("code_search", json!({"query": "levy", "mode": "keyword"}))["total"], 0);
        assert_eq!(
            server.json("code_explore", json!({"query": "who writes the letter"}))["symbols"][0]["name"],
            "send_receipt"
        );
    }
}

#[test]
fn source_goes_before_tests_and_only_what_changed_goes_again() {
    let (project, provider) = (shop(), Provider::new());
    provider.run(&project, &["index"]);
    let texts = provider.take_texts();
    let at = |part| texts.iter().position(|text| text.contains(part)).unwrap();
    assert!(at("send receipt") < at("test cart"), "{texts:?}");

    project.write("shop/pricing.py", "def price_of(item):\n    return 0\n\n\ndef discount(item):\n    return 1\n");
    provider.run(&project, &["index"]);
    assert_eq!(provider.take_texts(), ["shop pricing: discount."]);
}

#[test]
fn a_server_embeds_behind_its_answers() {
    let (project, provider) = (shop(), Provider::new());
    let mut server = provider.serve(&project, "openai");
    server.json("code_search", json!({"query": "with_tax"}));
    assert_eq!(provider.take_texts(), [""; 0], "a name needs no vectors");

    provider.change(|state| state.stalls = true);
    let early = server.json("code_search", json!({"query": "tax", "mode": "semantic"}));
    assert_eq!((&early["mode"], &early["results"][0]["file"]), (&json!("keyword"), &json!("shop/pricing.py")));
    assert!(early["notes"][0].as_str().unwrap().starts_with("Only 0 of"), "{early}");
    provider.change(|state| state.stalls = false);
    eventually(|| server.json("code_search", levy())["results"][0]["name"] == "with_tax");
}

#[test]
fn a_server_that_is_not_lazy_embeds_before_any_question() {
    let (project, provider) = (shop(), Provider::new());
    project.write("../settings.toml", "[embedding]\nlazy = false\n");
    let mut command = provider.command(&project, "openai", &["mcp", "."]);
    let _server = Client::connect(command.env("RUTTER_CONFIG", project.beside("settings.toml")));
    eventually(|| !provider.take_texts().is_empty());
}

#[test]
fn a_failing_provider_leaves_words_and_a_note_and_never_shows_the_key() {
    let (project, provider) = (shop(), Provider::new());
    provider.run(&project, &["index"]);
    provider.change(|state| state.refuses = true);
    project.write("shop/new.py", "def fresh():\n    pass\n");

    let mut server = provider.serve(&project, "openai");
    let text = server.text("code_explore", json!({"query": "how is tax rounded"}));
    assert!(text.contains("Ranked by words alone") && text.contains("Check OPENAI_API_KEY"), "{text}");
    assert!(text.contains("def with_tax") && !text.contains(KEY), "{text}");
    let log = || std::fs::read_to_string(project.root().join(".rutter/server.log")).unwrap_or_default();
    eventually(|| log().contains("401"));
    assert!(!log().contains(KEY));

    let done = finish(&mut provider.command(&project, "openai", &["index"]), "");
    assert!(done.code == 1 && done.stderr.contains("401") && !done.stderr.contains(KEY), "{done:?}");
}

#[test]
fn a_key_alone_sends_nothing() {
    let (project, provider) = (shop(), Provider::new());
    assert_eq!(finish(&mut provider.command(&project, "", &["index"]), "").code, 0);
    let answer = provider.serve(&project, "").json("code_search", levy());
    assert!(answer["notes"][0].as_str().unwrap().contains("rutter model install"), "{answer}");
    assert_eq!(provider.take_texts(), [""; 0]);
}

#[test]
fn damaged_vectors_are_made_again() {
    let (project, provider) = (shop(), Provider::new());
    provider.run(&project, &["index"]);
    let all = provider.take_texts().len();
    let files = std::fs::read_dir(project.root().join(".rutter")).unwrap().map(|entry| entry.unwrap().path());
    let mut files = files.filter(|path| path.to_string_lossy().contains("vectors-") && path.extension().is_none());
    let file = files.next().unwrap();
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();

    let verdict = project.try_run(&["index", "--validate"]);
    assert!(verdict.code == 1 && verdict.stdout.contains("of vectors fail their checksums"), "{verdict:?}");
    assert!(project.run(&["index", "--repair"]).contains("mended: /project/.rutter/vectors-"));
    provider.run(&project, &["index"]);
    assert!((1..all).contains(&provider.take_texts().len()));
    assert_eq!(provider.serve(&project, "openai").json("code_search", levy())["results"][0]["name"], "with_tax");
}

#[test]
fn another_model_under_the_same_name_says_how_to_start_over() {
    let (project, provider) = (shop(), Provider::new());
    provider.run(&project, &["index"]);
    provider.change(|state| state.padding = 2);
    assert!(provider.run(&project, &["search", "tax", "--mode", "semantic"]).contains("changed in length"));
    assert!(provider.run(&project, &["call", "index_update", r#"{"action": "delete"}"#]).contains("vectors-"));
    provider.run(&project, &["index"]);
    assert_eq!(provider.serve(&project, "openai").json("code_search", levy())["results"][0]["name"], "with_tax");
}

#[test]
fn core_mode_goes_without_vectors_until_the_next_full_index() {
    let (project, provider) = (shop(), Provider::new());
    provider.run(&project, &["index", "--mode", "core"]);
    let mut server = provider.serve(&project, "openai");
    assert!(server.text("code_search", levy()).contains("core mode"));
    assert_eq!(provider.take_texts(), [""; 0]);

    server.json("index_update", json!({"action": "refresh"}));
    let (coverage, sent) = (server.json("index_status", json!({}))["vectors"].clone(), provider.take_texts().len());
    assert!(sent > 0);
    assert_eq!(coverage, json!({"provider": "openai:text-embedding-3-small", "embedded": sent, "total": sent}));
}

#[test]
fn notes_get_the_vectors_of_each_model_and_are_found_through_an_outage() {
    let (project, provider) = (Project::new(&[]), Provider::new());
    let note = "The tax office wants every total rounded down to the cent";
    project.run(&["memory", "store", note]);
    project.run(&["memory", "store", "Each receipt is kept in the archive for at least seven years"]);
    let found = |client: &mut Client, query| {
        let answer = client.json("memory_retrieve", json!({"query": query}));
        (crate::support::column(&answer["memories"], "content"), answer["warnings"].to_string())
    };
    for chosen in ["ollama", "openai"] {
        let client = &mut provider.serve(&project, chosen);
        assert_eq!(client.json("memory_status", json!({}))["vectorStore"]["missing"], 2, "{chosen}");
        assert_eq!(found(client, "levy").0, [note]);
        assert_eq!(client.json("memory_status", json!({}))["vectorStore"]["vectors"], 2, "{chosen}");
    }
    provider.change(|state| state.refuses = true);
    let (notes, warnings) = found(&mut provider.serve(&project, "openai"), "tax");
    assert!(notes == [note] && warnings.contains("by words alone") && !warnings.contains(KEY), "{warnings}");
}

#[test]
fn a_text_that_is_refused_costs_no_other_its_vector() {
    for status in [400, 500] {
        let (project, provider) = (shop(), Provider::new());
        project.write("tax.py", "def tax(): ...\n");
        provider.change(|state| state.chokes_with = Some(status));
        let done = finish(&mut provider.command(&project, "ollama", &["index"]), "");
        assert!(done.code == 0 && done.stdout.contains(", which refuses "), "{done:?}");
        let mut server = provider.serve(&project, "ollama");
        for content in ["tax is rounded last", "each receipt is signed"] {
            server.text("memory_store", json!({"content": format!("In this shop {content}, as the auditors ask")}));
        }
        assert!(server.text("memory_retrieve", json!({"query": "letter"})).contains("each receipt is signed"));
        provider.take_texts();
        let letter = json!({"query": "letter", "mode": "semantic", "target": "symbol"});
        assert_eq!(server.json("code_search", letter)["results"][0]["name"], "send_receipt");
        server.json("index_update", json!({"action": "refresh"}));
        assert_eq!(provider.take_texts(), ["letter"]);
    }
}

#[test]
fn nothing_is_sent_before_the_time_that_a_provider_names() {
    let (project, provider) = (shop(), Provider::new());
    provider.change(|state| state.is_limiting = true);
    let mut server = provider.serve(&project, "ollama");
    assert!(server.error("index_update", json!({"action": "refresh"})).contains("slow down"));
    assert!(!provider.take_texts().is_empty());
    assert!(server.error("index_update", json!({"action": "refresh"})).contains("asked to wait"));
    assert_eq!(provider.take_texts(), [""; 0]);
}
