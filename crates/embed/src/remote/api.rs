//! What differs between the two protocols: addresses, requests and replies.

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub(crate) enum Api {
    Ollama,
    OpenAi,
}

impl Api {
    pub(super) fn url(self, base: &str) -> String {
        let (base, query) = base.trim().split_at(base.trim().find('?').unwrap_or(base.trim().len()));
        let base = base.trim_end_matches('/');
        match self {
            Self::Ollama => format!("{}/api/embed{query}", ollama_base(base)),
            Self::OpenAi => format!("{}/embeddings{query}", base.trim_end_matches("/embeddings")),
        }
    }

    pub(super) fn chat_url(self, base: &str) -> String {
        let (embed, chat) = match self {
            Self::Ollama => ("/api/embed", "/api/chat"),
            Self::OpenAi => ("/embeddings", "/chat/completions"),
        };
        let url = self.url(base);
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        format!("{}{chat}{query}", path.strip_suffix(embed).unwrap_or(path))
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
fn ollama_base(host: &str) -> String {
    if host.contains("://") {
        return host.replacen("://0.0.0.0", "://127.0.0.1", 1);
    }
    let (authority, path) = host.split_at(host.find('/').unwrap_or(host.len()));
    let (name, port) = authority.rsplit_once(':').filter(|_| !authority.ends_with(']')).unwrap_or((authority, "11434"));
    format!("http://{}:{port}{path}", if matches!(name, "" | "0.0.0.0") { "127.0.0.1" } else { name })
}

/// The message in an error's body, wherever this server puts it.
pub(super) fn complaint(body: &str) -> String {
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
