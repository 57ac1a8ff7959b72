//! One question to a chat model that the user chose.

use std::time::Duration;

use serde_json::{Value, json};

use super::api::{self, Api};
use crate::{Endpoint, Error, head, http};

/// An answer waits for the reply, and hosts give up on one after about a minute.
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Chat {
    url: String,
    endpoint: Endpoint,
    setting: &'static str,
}

impl Chat {
    /// The model that `OLLAMA_CHAT_MODEL` or else `OPENAI_CHAT_MODEL` names, read through `variable`.
    pub fn configured(variable: impl Fn(&str) -> Option<String> + Copy) -> Option<Self> {
        let choices = [
            ("OLLAMA_CHAT_MODEL", Api::Ollama, Endpoint::ollama(variable)),
            ("OPENAI_CHAT_MODEL", Api::OpenAi, Endpoint::openai(variable)),
        ];
        choices.into_iter().find_map(|(setting, api, usual)| {
            let endpoint = Endpoint { model: variable(setting)?, ..usual };
            Some(Self { url: api.chat_url(&endpoint.base_url), endpoint, setting })
        })
    }

    pub fn ask(&self, prompt: &str) -> Result<String, Error> {
        self.request(&rutter_secrets::mask(prompt)).map_err(|cause| {
            let address = http::printable(&self.url);
            let mut cause = cause.replace(&self.url, &address);
            if let Some(key) = &self.endpoint.api_key {
                cause = cause.replace(key, "[the key]");
            }
            let cause = rutter_secrets::mask(&cause);
            Error(format!("the chat model at {address} failed: {}. Check {}", head(&cause, 200), self.setting))
        })
    }

    fn request(&self, prompt: &str) -> Result<String, String> {
        // A redirect would take the text to a host that the user did not choose.
        let agent = http::settings(&self.url).max_redirects(0).timeout_global(Some(TIMEOUT)).build().new_agent();
        let request = http::post(&agent, &self.url, self.endpoint.api_key.as_deref());
        let messages = json!([{ "role": "user", "content": prompt }]);
        let body = json!({ "model": self.endpoint.model, "messages": messages, "stream": false });
        let mut response = request.send(body.to_string()).map_err(|error| error.to_string())?;
        let reply = response.body_mut().read_to_string().map_err(|error| error.to_string())?;
        if !response.status().is_success() {
            return Err(format!("{}: {}", response.status(), api::error_message(&reply)));
        }
        let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
        let places = ["/message/content", "/choices/0/message/content"];
        let content = places.iter().find_map(|place| reply.pointer(place)?.as_str());
        content.map(str::to_owned).ok_or_else(|| "the reply holds no message".into())
    }
}
