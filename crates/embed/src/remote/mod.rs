//! Providers over HTTP: batching, retries, rate limits and texts that are refused.

mod api;
mod chat;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ureq::http::HeaderMap;

pub(crate) use self::api::Api;
pub use self::chat::Chat;
use crate::{Error, head, http};

/// About what the usual limit of 8,192 tokens holds of code. Servers with less say so, and get less.
const MAX_TEXT_BYTES: usize = 16_000;
/// A refused text is halved down to this length, and then goes without a vector.
const SHORTEST_CUT: usize = 64;
/// For a fault of the server's. A rate limit is waited out for as long as there is time.
const TRIES: u32 = 5;
/// A text that any server which works at all accepts.
const PROBE_TEXT: &str = "test";
/// How often a wait asks whether it is still wanted.
const TICK: Duration = Duration::from_millis(50);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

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
pub(crate) enum Priority<'a> {
    /// With whether the vectors are still wanted.
    Background(&'a dyn Fn() -> bool),
    Interactive,
}

pub(crate) struct Remote {
    api: Api,
    url: String,
    endpoint: Endpoint,
    agent: OnceLock<ureq::Agent>,
    /// Nothing is sent before the moment that the server last named, with this refusal.
    retry_after: Mutex<Option<(Instant, Refusal)>>,
}

/// Why one request gave no vectors.
#[derive(Clone)]
struct Refusal {
    status: Option<u16>,
    cause: String,
    recovery: Recovery,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Recovery {
    /// It is a rate limit, or the server has said when to come back.
    Wait,
    Retry,
    SendLess,
    /// One of the texts may be at fault, or the server.
    Probe,
    None,
}

/// How long one batch may take.
#[derive(Clone, Copy)]
struct Budget<'a> {
    deadline: Instant,
    priority: Priority<'a>,
}

impl Budget<'_> {
    /// False, at once, if there is not that much time, and as soon as the result is no longer wanted.
    fn wait_until(self, moment: Instant) -> bool {
        while moment < self.deadline && !matches!(self.priority, Priority::Background(is_wanted) if !is_wanted()) {
            match moment.checked_duration_since(Instant::now()) {
                Some(left) => std::thread::sleep(left.min(TICK)),
                None => return true,
            }
        }
        false
    }
}

impl Remote {
    pub(crate) fn new(api: Api, endpoint: Endpoint) -> Self {
        Self { api, url: api.url(&endpoint.base_url), endpoint, agent: OnceLock::new(), retry_after: Mutex::default() }
    }

    pub(crate) fn address(&self) -> String {
        http::printable(&self.url)
    }

    pub(crate) fn batch_size(&self) -> usize {
        self.endpoint.batch_size.clamp(1, 2048)
    }

    pub(crate) fn embed(&self, texts: &[&str], priority: Priority<'_>) -> Result<Vec<Vec<f32>>, Error> {
        let allowed = match priority {
            Priority::Background(_) => self.endpoint.timeout,
            Priority::Interactive => self.endpoint.timeout / 20,
        };
        let masked: Vec<_> = texts.iter().map(|text| rutter_secrets::mask(text)).collect();
        // OpenAI refuses a whole batch for one empty text.
        let sendable = masked.iter().map(|text| if text.trim().is_empty() { "." } else { head(text, MAX_TEXT_BYTES) });
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in sendable.collect::<Vec<_>>().chunks(self.batch_size()) {
            let budget = Budget { deadline: Instant::now() + allowed, priority };
            vectors.extend(self.embed_batch(batch, budget).map_err(|refusal| self.explain(refusal))?);
        }
        Ok(vectors)
    }

    /// A batch that is refused for what it holds is divided, so that one text costs no other its vector.
    fn embed_batch(&self, texts: &[&str], budget: Budget<'_>) -> Result<Vec<Vec<f32>>, Refusal> {
        let mut answer = self.send_with_retries(texts, budget, &[Recovery::Retry]);
        if answer.as_ref().is_err_and(|refusal| refusal.recovery == Recovery::Probe) {
            self.send_with_retries(&[PROBE_TEXT], budget, &[Recovery::Retry, Recovery::Probe])?;
            // The server works, though it may not have a moment ago.
            if texts.len() == 1 {
                answer = self.send_with_retries(texts, budget, &[Recovery::Retry]);
            }
        }
        if !answer.as_ref().is_err_and(|refusal| matches!(refusal.recovery, Recovery::Probe | Recovery::SendLess)) {
            return answer;
        }
        match texts {
            [text] if text.len() > SHORTEST_CUT => self.embed_batch(&[head(text, text.len() / 2)], budget),
            [_] => self.send_with_retries(&[PROBE_TEXT], budget, &[Recovery::Retry]).map(|_| vec![Vec::new()]),
            _ => {
                let (first, second) = texts.split_at(texts.len() / 2);
                Ok([self.embed_batch(first, budget)?, self.embed_batch(second, budget)?].concat())
            }
        }
    }

    /// Sends again after a rate limit, and a few times after the faults that are `passing`.
    fn send_with_retries(
        &self,
        texts: &[&str],
        budget: Budget<'_>,
        passing: &[Recovery],
    ) -> Result<Vec<Vec<f32>>, Refusal> {
        let (mut faults, mut pause) = (0, self.endpoint.timeout / 500);
        loop {
            let asked = self.retry_after.lock().unwrap_or_else(PoisonError::into_inner).clone();
            if let Some((moment, refusal)) = asked.filter(|(moment, _)| *moment > Instant::now())
                && !budget.wait_until(moment)
            {
                let seconds = moment.saturating_duration_since(Instant::now()).as_secs_f64().ceil();
                return Err(Refusal { cause: format!("asked to wait {seconds} s more: {}", refusal.cause), ..refusal });
            }
            let refusal = match self.request(texts, budget.deadline) {
                Ok(vectors) => return Ok(vectors),
                Err(refusal) => refusal,
            };
            faults += u32::from(refusal.recovery != Recovery::Wait);
            let may_pass = refusal.recovery == Recovery::Wait || passing.contains(&refusal.recovery) && faults < TRIES;
            if !may_pass || !budget.wait_until(Instant::now() + pause) {
                return Err(refusal);
            }
            pause = (pause * 2).min(self.endpoint.timeout / 8);
        }
    }

    fn request(&self, texts: &[&str], deadline: Instant) -> Result<Vec<Vec<f32>>, Refusal> {
        // A redirect would take the text to a host that the user did not choose.
        let agent = self.agent.get_or_init(|| http::settings(&self.url).max_redirects(0).build().new_agent());
        let left = deadline.saturating_duration_since(Instant::now());
        let request = http::post(agent, &self.url, self.endpoint.api_key.as_deref());
        let body = self.api.request(&self.endpoint.model, texts).to_string();
        let mut response = request.config().timeout_global(Some(left)).build().send(body)?;
        let reply = response.body_mut().with_config().limit(1 << 28).lossy_utf8(true).read_to_string()?;

        let status = response.status();
        let refusal = |cause, recovery| Refusal { status: Some(status.as_u16()), cause, recovery };
        if !status.is_success() {
            let (complaint, asked) = (api::error_message(&reply), retry_after(response.headers()));
            let recovery = match status.as_u16() {
                code if api::is_too_long(code, &complaint) => Recovery::SendLess,
                429 if reply.contains("insufficient_quota") => Recovery::None,
                429 => Recovery::Wait,
                408 | 500.. if asked.is_some() => Recovery::Wait,
                408 | 502..=504 => Recovery::Retry,
                400 | 422 | 500 => Recovery::Probe,
                _ => Recovery::None,
            };
            let refusal = refusal(format!("{status}: {complaint}"), recovery);
            if let Some(wait) = asked.filter(|_| recovery == Recovery::Wait) {
                let moment = Instant::now() + wait.min(LONGEST_RETRY_AFTER);
                *self.retry_after.lock().unwrap_or_else(PoisonError::into_inner) = Some((moment, refusal.clone()));
            }
            return Err(refusal);
        }
        match self.api.vectors(&reply) {
            Ok(vectors) if vectors.len() == texts.len() && are_sound(&vectors) => Ok(vectors),
            Ok(vectors) => {
                Err(refusal(format!("{} unusable vectors for {} texts", vectors.len(), texts.len()), Recovery::Probe))
            }
            Err(error) => Err(refusal(format!("the reply holds no embeddings ({error})"), Recovery::None)),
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
            recovery: if was_cut { Recovery::Retry } else { Recovery::None },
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
