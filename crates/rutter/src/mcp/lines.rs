//! From a line of input to its messages, and to an error for each request that cannot be read.

use std::fmt;
use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode};
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::{Deserializer, Value, json};

const MAX_LINE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Line {
    pub(super) messages: Vec<ClientJsonRpcMessage>,
    /// Error responses, as JSON.
    pub(super) refusals: Vec<String>,
    pub(super) is_batch: bool,
}

/// None at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> Option<Line> {
    let (mut bytes, mut line) = (Vec::new(), Line::default());
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        // Some clients write the id last.
        let mut rest = io::BufReader::new(RestOfLine { input, has_ended: false });
        let envelope = Envelope::read(Deserializer::from_reader(text.chain(&mut rest)));
        io::copy(&mut rest, &mut io::sink()).ok()?;
        let why = format!("the message is over the size limit of {} MiB; split the call", MAX_LINE_BYTES >> 20);
        line.refusals.extend(envelope.refusal(ErrorCode::INVALID_REQUEST, &why));
    } else if let Some(items) = batch_items(text.trim_ascii()) {
        line.is_batch = true;
        items.into_iter().for_each(|item| line.add(item));
    } else if !text.trim_ascii().is_empty() {
        line.add(text);
    }
    Some(line)
}

impl Line {
    fn add(&mut self, text: &[u8]) {
        let (code, why) = match serde_json::from_slice(text) {
            Ok(message) => return self.messages.push(message),
            Err(error) if error.is_data() => {
                let shape = "an object with `jsonrpc: \"2.0\"`, a `method`, and a string or an integer as its `id`";
                (ErrorCode::INVALID_REQUEST, format!("a request must be {shape}"))
            }
            Err(error) => {
                let next = "Send valid JSON in UTF-8, with no half of a surrogate pair in a string";
                (ErrorCode::PARSE_ERROR, format!("the message cannot be read: {error}. {next}"))
            }
        };
        self.refusals.extend(Envelope::read(Deserializer::from_slice(text)).refusal(code, &why));
    }
}

/// The text of each item of an array that has some, so that one which cannot be read fails alone.
fn batch_items(text: &[u8]) -> Option<Vec<&[u8]>> {
    let mut rest = text.strip_prefix(b"[")?;
    let items = serde_json::from_slice::<Vec<IgnoredAny>>(text).ok().filter(|items| !items.is_empty())?;
    let next = |_| {
        let mut values = Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (item, after) = rest.split_at(values.byte_offset());
        rest = after.trim_ascii_start().get(1..)?;
        Some(item)
    };
    items.into_iter().map(next).collect()
}

/// What can be told of a message without decoding its values, as far as it is JSON.
#[derive(Default)]
struct Envelope {
    id: Option<Value>,
    has_method: bool,
    is_response: bool,
    is_whole: bool,
}

impl Envelope {
    fn read<'de>(mut json: Deserializer<impl serde_json::de::Read<'de>>) -> Self {
        let mut envelope = Self::default();
        envelope.is_whole = json.deserialize_map(&mut envelope).is_ok();
        envelope
    }

    /// None for a notification or a response, which must not be answered.
    fn refusal(self, code: ErrorCode, why: &str) -> Option<String> {
        let wants_none = if self.has_method { self.is_whole && self.id.is_none() } else { self.is_response };
        let id = self.id.filter(|id| id.is_string() || id.is_number());
        (!wants_none).then(|| json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": why}}).to_string())
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            self.has_method |= key == "method";
            self.is_response |= key == "result" || key == "error";
            if key == "id" {
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        let mut piece = Vec::new();
        if !self.has_ended {
            self.input.take(buffer.len() as u64).read_until(b'\n', &mut piece)?;
            self.has_ended = piece.ends_with(b"\n");
        }
        io::Write::write(&mut buffer, &piece)
    }
}
