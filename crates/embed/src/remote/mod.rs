//! Providers over HTTP: batching, retries and over-long input.

mod api;
mod chat;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use ureq::http::HeaderMap;

pub(crate) use self::api::Api;
pub use self::chat::Chat;
use crate::{Error, head, http};

/// About what the usual limit of 8,192 tokens holds of code. Servers with less say so, and get less.
const MAX_TEXT_BYTES: usize = 16_000;
const TRIES: u32 = 5;

/// A remote provider's settings. It has no `Debug`, which would print the key.
#[derive(Clone)]
pub struct Endpoint {
    pub base_url: String,
    pub api_key: Option<String>,
    pub model: String,
    pub batch_size: usize,
    /// For one batch in the background, waits included. An answer that is held up gets a twentieth.
    pub timeout: Duration,
}

impl Endpoint {
    /// Reads `OLLAMA_HOST` and `OLLAMA_API_KEY` through `variable`.
    pub fn ollama(variable: impl Fn(&str) -> Option<String>) -> Self {
        Self::new(variable("OLLAMA_HOST"), "127.0.0.1", variable("OLLAMA_API_KEY"), "qwen3-embedding:0.6b")
    }

    /// Reads `OPENAI_BASE_URL` and `OPENAI_API_KEY` through `variable`.
    pub fn openai(variable: impl Fn(&str) -> Option<String>) -> Self {
        let key = variable("OPENAI_API_KEY");
        Self::new(variable("OPENAI_BASE_URL"), "https://api.openai.com/v1", key, "text-embedding-3-small")
    }

    fn new(url: Option<String>, default_url: &str, key: Option<String>, model: &str) -> Self {
        let given =
            |value: Option<String>| value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        Self {
            base_url: given(url).unwrap_or_else(|| default_url.to_owned()),
            api_key: given(key),
            model: model.to_owned(),
            batch_size: 32,
            timeout: Duration::from_secs(120),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Patience {
    Background,
    Interactive,
}

pub(crate) struct Remote {
    api: Api,
    url: String,
    endpoint: Endpoint,
    agent: OnceLock<ureq::Agent>,
}

/// Why one request gave no vectors.
struct Refusal {
    status: Option<u16>,
    cause: String,
    remedy: Remedy,
}

enum Remedy {
    Retry(Option<Duration>),
    SendLess,
    None,
}

impl Remote {
    pub(crate) fn new(api: Api, endpoint: Endpoint) -> Self {
        Self { api, url: api.url(&endpoint.base_url), endpoint, agent: OnceLock::new() }
    }

    pub(crate) fn address(&self) -> String {
        http::printable(&self.url)
    }

    pub(crate) fn batch_size(&self) -> usize {
        self.endpoint.batch_size.clamp(1, 2048)
    }

    pub(crate) fn embed(&self, texts: &[&str], patience: Patience) -> Result<Vec<Vec<f32>>, Error> {
        let allowed = match patience {
            Patience::Background => self.endpoint.timeout,
            Patience::Interactive => self.endpoint.timeout / 20,
        };
        let masked: Vec<_> = texts.iter().map(|text| rutter_secrets::mask(text)).collect();
        // OpenAI refuses a whole batch for one empty text.
        let sendable = masked.iter().map(|text| if text.trim().is_empty() { "." } else { head(text, MAX_TEXT_BYTES) });
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in sendable.collect::<Vec<_>>().chunks(self.batch_size()) {
            vectors.extend(self.embed_batch(batch, Instant::now() + allowed).map_err(|refusal| self.explain(refusal))?);
        }
        Ok(vectors)
    }

    fn embed_batch(&self, texts: &[&str], deadline: Instant) -> Result<Vec<Vec<f32>>, Refusal> {
        let mut tries = 0;
        loop {
            let refusal = match self.request(texts, deadline) {
                Ok(vectors) => return Ok(vectors),
                Err(refusal) => refusal,
            };
            tries += 1;
            match (&refusal.remedy, texts) {
                (Remedy::Retry(asked), _) => {
                    let wait = asked.unwrap_or(self.endpoint.timeout / 1000 * (1 << tries));
                    if tries == TRIES || wait >= deadline.saturating_duration_since(Instant::now()) {
                        return Err(refusal);
                    }
                    std::thread::sleep(wait);
                }
                (Remedy::SendLess, [text]) if text.len() > 64 => {
                    return self.embed_batch(&[head(text, text.len() / 2)], deadline);
                }
                (Remedy::SendLess, [_, _, ..]) => {
                    let (first, second) = texts.split_at(texts.len() / 2);
                    return Ok([self.embed_batch(first, deadline)?, self.embed_batch(second, deadline)?].concat());
                }
                _ => return Err(refusal),
            }
        }
    }

    fn request(&self, texts: &[&str], deadline: Instant) -> Result<Vec<Vec<f32>>, Refusal> {
        // A redirect would take the text to a host that the user did not choose.
        let agent = self.agent.get_or_init(|| http::settings(&self.url).max_redirects(0).build().new_agent());
        let left = deadline.saturating_duration_since(Instant::now());
        let mut request = agent.post(&self.url).config().timeout_global(Some(left)).build();
        if let Some(key) = &self.endpoint.api_key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let body = self.api.request(&self.endpoint.model, texts).to_string();
        let mut response = request.content_type("application/json").send(body)?;
        let reply = response.body_mut().with_config().limit(1 << 28).lossy_utf8(true).read_to_string()?;

        let status = response.status();
        let refuse = |cause, remedy| Err(Refusal { status: Some(status.as_u16()), cause, remedy });
        if !status.is_success() {
            let complaint = api::complaint(&reply);
            let remedy = match status.as_u16() {
                code if api::is_too_long(code, &complaint) => Remedy::SendLess,
                429 if reply.contains("insufficient_quota") => Remedy::None,
                408 | 429 | 500 | 502..=504 => Remedy::Retry(retry_after(response.headers())),
                _ => Remedy::None,
            };
            return refuse(format!("{status}: {complaint}"), remedy);
        }
        match self.api.vectors(&reply) {
            Ok(vectors) if vectors.len() == texts.len() && are_sound(&vectors) => Ok(vectors),
            Ok(vectors) => {
                refuse(format!("{} unusable vectors for {} texts", vectors.len(), texts.len()), Remedy::None)
            }
            Err(error) => refuse(format!("the reply holds no embeddings ({error})"), Remedy::None),
        }
    }

    fn explain(&self, refusal: Refusal) -> Error {
        // Servers quote a key that they reject, and the client quotes an address that it cannot parse.
        let mut cause = refusal.cause.replace(&self.url, &self.address());
        if let Some(key) = &self.endpoint.api_key {
            cause = cause.replace(key, "[the key]");
        }
        let cause = rutter_secrets::mask(&cause);
        let advice = self.api.advice(refusal.status, &self.endpoint.model);
        Error(format!("embedding at {} failed: {}. {advice}", self.address(), head(&cause, 300).trim_end_matches('.')))
    }
}

impl From<ureq::Error> for Refusal {
    fn from(error: ureq::Error) -> Self {
        use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let was_cut = matches!(&error, ureq::Error::Io(io)
            if matches!(io.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof));
        Self {
            status: None,
            cause: error.to_string(),
            remedy: if was_cut { Remedy::Retry(None) } else { Remedy::None },
        }
    }
}

fn are_sound(vectors: &[Vec<f32>]) -> bool {
    let is_finite = |vector: &[f32]| crate::similarity(vector, vector).is_finite();
    vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len() && is_finite(vector))
}

/// The header gives seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("retry-after")?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let when = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
    Some(when.duration_since(jiff::Timestamp::now()).try_into().unwrap_or(Duration::ZERO))
}
