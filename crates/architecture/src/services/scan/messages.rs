//! The calls that ask for a route, publish to a topic or subscribe to one.

use super::Scan;
use crate::services::address::UNKNOWN;
use crate::services::code::Call;
use crate::services::{Protocol, Request, Route};

const TOPIC: &str = "TOPIC";
const TOPIC_KEYS: &[&str] = &["topic", "topics", "routing_key", "queue", "queues", "channel", "subject", "destination"];

impl Scan<'_> {
    pub(super) fn request(&mut self, protocol: Protocol, call: &Call<'_>) -> Option<()> {
        let code = &self.code;
        let (method, path) = match protocol {
            Protocol::Http => {
                let is_unknown = code.keyed(call, &["method"]).is_some();
                let method = code.methods(call).first().copied().unwrap_or(if is_unknown { UNKNOWN } else { "GET" });
                (method, code.named_or_first(call, &["url"]).into_iter().next()?)
            }
            _ => (TOPIC, self.topics(call).into_iter().next()?),
        };
        // The library's own functions have no base URL. A client has that of the file that made it.
        let client = self.receiver(call.at).filter(|&it| !code.is(it, &["axios", "httpx", "requests"]));
        let home = client.map(|client| code.target(client).map_or(code.file, |target| target.file));
        let (line, caller) = (code.tokens[call.at].line, code.function_at(call.at));
        self.found.requests.push((
            home,
            Request { protocol, method: method.into(), path, file: code.file, line, caller, is_derived: false },
        ));
        Some(())
    }

    pub(super) fn new_client(&mut self, call: &Call<'_>) -> Option<()> {
        let base = self.code.text(self.code.keyed(call, &["baseURL", "base_url"])?);
        self.found.base_urls.push((self.code.file, base.unwrap_or_else(|| UNKNOWN.into())));
        Some(())
    }

    fn topics(&self, call: &Call<'_>) -> Vec<String> {
        let keyed = self.code.keyed(call, TOPIC_KEYS).map(|value| self.code.texts(value));
        let positional = || call.args.iter().take(2).map(|arg| self.code.texts(arg.clone()));
        let mut topics =
            keyed.or_else(|| positional().find(|it| it.iter().any(|it| !it.is_empty()))).unwrap_or_default();
        topics.retain(|topic| !topic.is_empty() && !topic.contains(char::is_whitespace));
        topics.into_iter().map(|topic| rutter_secrets::mask(&topic).into_owned()).collect()
    }

    /// With no handler given, messages go to the function that subscribes.
    pub(super) fn subscribe(&mut self, framework: &'static str, call: &Call<'_>, is_annotation: bool) -> Option<()> {
        let code = &self.code;
        let given = call.args.iter().skip(1).rev().map(|arg| code.handler(arg.clone()));
        let given = given.into_iter().find(|handler| handler.symbol.is_some() || handler.inline.is_some());
        let handler = match is_annotation {
            true => code.annotated(call).into(),
            false => given.unwrap_or_else(|| Some(code.function_at(call.at)).into()),
        };
        for topic in self.topics(call) {
            let route = self.new_route(framework, call.at, TOPIC, &topic, handler.clone());
            self.found.routes.push((self.place(call.at), Route { protocol: Protocol::Topic, ..route }));
        }
        Some(())
    }
}
