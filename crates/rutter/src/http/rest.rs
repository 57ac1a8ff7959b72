//! `POST /api/tools/NAME`.

use std::sync::Arc;

use hyper::HeaderMap;
use hyper::header::ACCEPT;
use rutter_workspace::{Caller, Forms, Waiter};
use serde_json::Value;

use super::client_name;
use super::reply::{self, Refusal, Response};
use crate::runtime::Pool;

pub(super) async fn call(pool: &Pool, tool: &str, headers: &HeaderMap, body: &[u8]) -> Result<Response, Refusal> {
    let (tool, arguments) = (tool.to_owned(), crate::arguments::parse(body.to_vec())?);
    let wants_text = headers.get(ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/plain"));
    let forms = if wants_text { Forms::Text } else { Forms::TextAndJson };
    let client = client_name(headers);
    // This future is dropped when the client hangs up, which cancels the call.
    let answer =
        pool.run(move |workspace, waiter| workspace.call(&tool, arguments, forms, &Connection { client, waiter }));
    let answer = answer.await?;
    Ok(match answer.json {
        Some(json) => reply::json(&Value::Object(json)),
        None => reply::text(answer.text),
    })
}

struct Connection {
    client: Option<String>,
    waiter: Arc<dyn Waiter>,
}

impl Caller for Connection {
    fn waiter(&self) -> Option<Arc<dyn Waiter>> {
        Some(self.waiter.clone())
    }

    fn name(&self) -> String {
        self.client.as_ref().map_or("REST".into(), |client| format!("REST {client}"))
    }

    fn client(&self) -> Option<&str> {
        self.client.as_deref()
    }
}
