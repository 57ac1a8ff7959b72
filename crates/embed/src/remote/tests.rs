use serde_json::{Value, json};

use super::*;
use crate::mock::{Reply, Request, Server};
use crate::{Embedder, Provider};

const KEY: &str = "made-up-key";

fn endpoint(server: &Server) -> Endpoint {
    let settings = Endpoint::new(Some(server.url.clone()), "", Some(KEY.into()), "tiny");
    Endpoint { batch_size: 2, timeout: Duration::from_secs(20), ..settings }
}

fn openai(server: &Server) -> Embedder {
    Embedder::new(Provider::OpenAi(endpoint(server)))
}

fn inputs(request: &Request) -> Vec<&str> {
    request.body["input"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

/// A vector's slope is the length of its text. Rows come last first, as the protocol allows.
fn embeddings(request: &Request) -> Reply {
    let row = |(index, text): (usize, &str)| json!({ "index": index, "embedding": [1, text.len()] });
    Reply::new(200, json!({ "data": inputs(request).into_iter().enumerate().rev().map(row).collect::<Value>() }))
}

fn lengths(vectors: Vec<Vec<f32>>) -> Vec<usize> {
    assert!(vectors.iter().all(|vector| (crate::similarity(vector, vector) - 1.0).abs() < 1e-5));
    vectors.iter().map(|vector| (vector[1] / vector[0]).round() as usize).collect()
}

#[test]
fn openai_replies_are_put_back_in_order_across_batches() {
    let server = Server::new(|_, request| embeddings(request));
    assert_eq!(lengths(openai(&server).embed(&["aaa", "bb", "cccc", "", "eeeee"]).unwrap()), [3, 2, 4, 1, 5]);
    let requests = server.requests();
    assert_eq!(requests.len(), 3);
    assert!(requests[0].head.starts_with("post /embeddings ") && requests[0].head.contains(&format!("bearer {KEY}")));
    assert_eq!(requests[0].body, json!({ "model": "tiny", "input": ["aaa", "bb"], "encoding_format": "float" }));
}

#[test]
fn ollama_is_asked_to_truncate_and_sees_no_secret() {
    let server = Server::new(|_, _| Reply::new(200, json!({ "embeddings": [[1, 7]] })));
    let embedder = Embedder::new(Provider::Ollama(endpoint(&server)));
    assert_eq!(embedder.id(), "ollama:tiny");
    assert_eq!(lengths(embedder.embed(&["PASSWORD=hunter2"]).unwrap()), [7]);
    let request = &server.requests()[0];
    assert!(request.head.starts_with("post /api/embed "));
    assert_eq!(request.body, json!({ "model": "tiny", "input": ["PASSWORD=[masked:password]"], "truncate": true }));
}

#[test]
fn addresses_are_read_as_people_write_them() {
    for (host, url) in [
        ("0.0.0.0", "http://127.0.0.1:11434/api/embed"),
        (":8080", "http://127.0.0.1:8080/api/embed"),
        ("gpu.example:80", "http://gpu.example/api/embed"),
        ("[::1]", "http://[::1]:11434/api/embed"),
        ("gpu.example:1/ollama/", "http://gpu.example:1/ollama/api/embed"),
        ("https://gpu.example/", "https://gpu.example/api/embed"),
    ] {
        assert_eq!(Api::Ollama.url(host), url);
    }
    let url = Api::OpenAi.url("https://me:pw@llm.example/v1/?key=1");
    assert_eq!(url, "https://me:pw@llm.example/v1/embeddings?key=1");
    assert_eq!(http::printable(&url), "https://llm.example/v1/embeddings");
    for odd in ["https://me:1/pw@llm.example", "https://me:p/w@llm.example", "me:pw@llm.example"] {
        assert_eq!(http::printable(&Api::OpenAi.url(odd)), "the configured address");
    }
}

#[test]
fn a_password_in_the_address_is_sent_as_it_was_meant() {
    let server = Server::new(|_, request| embeddings(request));
    let base_url = server.url.replace("://", "://me:a=b%2Fc@");
    Embedder::new(Provider::OpenAi(Endpoint { base_url, api_key: None, ..endpoint(&server) })).embed(&["a"]).unwrap();
    // `me:a=b/c`
    assert!(server.requests()[0].head.contains(&"Basic bWU6YT1iL2M=".to_lowercase()));
}

#[test]
fn passing_faults_are_retried() {
    let server = Server::new(|turn, request| match turn {
        0 => Reply::with_header(429, "Retry-After: 0", ""),
        1 => Reply::with_header(503, "Retry-After: Sun, 06 Nov 1994 08:49:37 GMT", ""),
        2 => Reply::cut("{\"data\": []}", 3),
        _ => embeddings(request),
    });
    assert_eq!(lengths(openai(&server).embed(&["abc"]).unwrap()), [3]);
}

#[test]
fn lasting_faults_are_explained_without_the_key() {
    type Answer = fn() -> Reply;
    let cases: [(Answer, usize, &str); 9] = [
        (|| Reply::new(401, json!({ "error": { "message": format!("bad key {KEY}") } })), 1, "OPENAI_API_KEY"),
        (|| Reply::with_header(429, "Retry-After: 3600", "slow down"), 1, "slow down"),
        (|| Reply::new(502, "no upstream"), TRIES as usize, "no upstream"),
        (|| Reply::new(500, "out of memory"), 1 + TRIES as usize, "out of memory"),
        (|| Reply::new(429, json!({ "error": { "code": "insufficient_quota" } })), 1, "quota"),
        (|| Reply::with_header(307, "Location: /elsewhere", ""), 1, "307"),
        (|| Reply::new(200, "<html>"), 1, "no embeddings"),
        (|| Reply::new(200, json!({ "data": [] })), 1 + TRIES as usize, "0 unusable vectors for 1"),
        (|| Reply::new(200, json!({ "data": [{ "embedding": [1e38, 1e38] }] })), 1 + TRIES as usize, "unusable"),
    ];
    for (answer, requests, expected) in cases {
        let server = Server::new(move |_, _| answer());
        let message = openai(&server).embed(&["abc"]).unwrap_err().to_string();
        assert!(message.contains(expected) && !message.contains(KEY), "{message}");
        assert_eq!(server.requests().len(), requests, "{message}");
    }
}

#[test]
fn a_rate_limit_is_waited_out_for_as_long_as_there_is_time() {
    let hasty =
        |server| Embedder::new(Provider::OpenAi(Endpoint { timeout: Duration::from_secs(3), ..endpoint(server) }));
    let server = Server::new(|turn, request| if turn < 7 { Reply::new(429, "") } else { embeddings(request) });
    assert_eq!(lengths(hasty(&server).embed(&["abc"]).unwrap()), [3]);
    let server = Server::new(|_, _| Reply::new(429, ""));
    assert!(hasty(&server).embed(&["abc"]).unwrap_err().to_string().contains("Try later"));
    assert!(openai(&server).embed_while(&["abc"], &|| false).is_err());
}

#[test]
fn only_the_over_long_text_is_shortened() {
    let server = Server::new(|_, request| match inputs(request).iter().any(|text| text.len() > 300) {
        true => Reply::new(400, json!({ "error": { "message": "This model's maximum context length is 75 tokens" } })),
        false => embeddings(request),
    });
    assert_eq!(lengths(openai(&server).embed(&[&"é".repeat(500), &"b".repeat(299)]).unwrap()), [250, 299]);
}

#[test]
fn a_silent_server_holds_up_one_query_and_is_then_left_alone() {
    let server = Server::new(|_, _| Reply(None));
    let embedder = openai(&server);
    for _ in 0..3 {
        assert!(embedder.embed_query("abc").unwrap_err().to_string().contains("timeout"));
    }
    assert_eq!(server.requests().len(), 1);
}
