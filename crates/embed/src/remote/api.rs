//! What differs between the two protocols: addresses, requests and replies.

use std::net::Ipv4Addr;

use serde::Deserialize;
use serde_json::{Value, json};
use url::{Host, Url};

#[derive(Clone, Copy)]
pub(crate) enum Api {
    Ollama,
    OpenAi,
}

impl Api {
    pub(super) fn url(self, base: &str) -> String {
        self.endpoint(base, "/api/embed", "/embeddings")
    }

    pub(super) fn chat_url(self, base: &str) -> String {
        self.endpoint(base, "/api/chat", "/chat/completions")
    }

    /// What is no URL is left as it is, for the client to refuse.
    fn endpoint(self, base: &str, ollama: &str, openai: &str) -> String {
        let (parsed, endpoint) = match self {
            Self::Ollama => (ollama_base(base.trim()), ollama),
            Self::OpenAi => (Url::parse(base).ok(), openai),
        };
        let Some(mut url) = parsed.filter(Url::has_host) else { return base.into() };
        url.set_path(&format!("{}{endpoint}", url.path().trim_end_matches('/').trim_end_matches("/embeddings")));
        url.into()
    }

    pub(super) fn request(self, model: &str, texts: &[&str]) -> Value {
        match self {
            Self::Ollama => json!({ "model": model, "input": texts, "truncate": true }),
            Self::OpenAi => json!({ "model": model, "input": texts, "encoding_format": "float" }),
        }
    }

    /// The vectors of a reply, in the order of the request.
    pub(super) fn vectors(self, reply: &str) -> serde_json::Result<Vec<Vec<f32>>> {
        #[derive(Deserialize)]
        struct Ollama {
            embeddings: Vec<Vec<f32>>,
        }
        #[derive(Deserialize)]
        struct OpenAi {
            data: Vec<Row>,
        }
        #[derive(Deserialize)]
        struct Row {
            /// Some servers leave out an index of 0, and some leave out all; the sort is stable.
            index: Option<usize>,
            embedding: Vec<f32>,
        }
        match self {
            Self::Ollama => Ok(serde_json::from_str::<Ollama>(reply)?.embeddings),
            Self::OpenAi => {
                let mut rows = serde_json::from_str::<OpenAi>(reply)?.data;
                rows.sort_by_key(|row| row.index.unwrap_or(0));
                Ok(rows.into_iter().map(|row| row.embedding).collect())
            }
        }
    }

    /// What to do about a failure with this status, or with none.
    pub(super) fn advice(self, status: Option<u16>, model: &str) -> String {
        match (self, status) {
            (Self::Ollama, Some(401 | 403)) => "Check OLLAMA_API_KEY".into(),
            (Self::OpenAi, Some(401 | 403)) => "Check OPENAI_API_KEY".into(),
            (Self::Ollama, Some(404)) => format!("Run `ollama pull {model}`, or set OLLAMA_EMBED_MODEL"),
            (_, Some(429)) => "Try later, or lower RUTTER_EMBED_BATCH_SIZE".into(),
            (Self::Ollama, _) => "Check that Ollama is running, and OLLAMA_HOST".into(),
            (Self::OpenAi, _) => "Check OPENAI_BASE_URL and OPENAI_EMBED_MODEL".into(),
        }
    }
}

/// `OLLAMA_HOST` is also the address that Ollama listens on, so it often lacks a scheme, a host or a port.
fn ollama_base(address: &str) -> Option<Url> {
    const PORT: u16 = 11434;
    let mut url = if address.contains("://") {
        Url::parse(address).ok()?
    } else {
        let address = if address.starts_with(':') { format!("0.0.0.0{address}") } else { address.into() };
        // Under `http`, a port of 80 would read as none.
        let port = Url::parse(&format!("tcp://{address}")).ok()?.port().unwrap_or(PORT);
        let mut url = Url::parse(&format!("http://{address}")).ok()?;
        url.set_port(Some(port)).ok()?;
        url
    };
    if url.host() == Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED)) {
        url.set_ip_host(Ipv4Addr::LOCALHOST.into()).ok()?;
    }
    Some(url)
}

/// The message in an error's body, wherever this server puts it.
pub(super) fn error_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"];
    let message = places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(body);
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether less input might be accepted. No status says so: llama.cpp has answered 500, and OpenAI 400.
pub(super) fn is_too_long(status: u16, complaint: &str) -> bool {
    const SIGNS: [&str; 8] =
        ["too large", "too long", "too many", "context length", "context size", "maximum", "at most", "batch size"];
    let complaint = complaint.to_lowercase();
    status == 413 || (matches!(status, 400 | 422 | 500) && SIGNS.iter().any(|sign| complaint.contains(sign)))
}
