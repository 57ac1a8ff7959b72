//! HTTP requests: by `fetch`, by a client library, and through the project's own functions that pass a URL on to those.

use rutter_model::{CompoundKind, DefId, Endpoint, Expr, LanguageId};

use super::{MOST_DEPTH, entry, function, is_a, is_call, is_script, parameter};
use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::VERBS;
use crate::writer::Writer;

/// What is called with a URL, or has a method for each verb.
const CLIENTS: &[&str] = &[
    "axios",
    "axios.create()",
    "axios.AxiosInstance",
    "ky",
    "ky.create()",
    "ky.extend()",
    "got",
    "got.extend()",
    "superagent",
    "supertest()",
    "supertest.agent()",
    "supertest.SuperTest",
    "@angular/common/http.HttpClient",
    "@nestjs/axios.HttpService",
    "node-fetch",
    "cross-fetch",
    "undici.fetch",
    "ofetch.ofetch",
];
const FETCHES: &[&str] = &["fetch", "$fetch", "useFetch", "useLazyFetch"];

/// In a wrapper's text, this and a digit stand for one of its parameters.
const HOLE: char = '\0';
/// Parts the ways in which options give a method. The last that is not empty counts.
const OR_LATER: &str = "\u{1}";

pub(crate) static FRAMEWORK: Framework = Framework {
    // A wrapper may have any name.
    paths: Some(is_script),
    announce: Some(announce),
    derive,
    ..Framework::new("HTTP", LanguageId::JavaScript)
};

#[derive(Clone)]
struct Request {
    method: String,
    url: String,
    /// The topic under which its client's base URL is announced, if it may have one.
    client: String,
}

fn is_url_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["url", "uri", "path", "endpoint", "route", "resource"].iter().any(|end| name.ends_with(end))
}

/// Reads the calls in one function, whose parameters are holes.
struct Caller {
    def: DefId,
}

impl Caller {
    fn of(call: Call<'_>) -> Self {
        let file = call.term.file;
        Self {
            def: file.def_chain(call.site.within).find(|&id| file.def(id).kind().is_callable()).unwrap_or(DefId::NONE),
        }
    }

    fn hole(&self, reader: &Reader<'_, '_>, term: Term<'_>) -> Option<String> {
        let (scope, index) = parameter(term).filter(|_| term.file.path() == reader.home().path())?;
        (self.def != DefId::NONE && term.file.scope(scope).def == self.def && index < 10)
            .then(|| format!("{HOLE}{index}"))
    }

    /// The hole of the first parameter that is named as a URL is.
    fn url_hole(&self, reader: &Reader<'_, '_>) -> Option<String> {
        let home = reader.home();
        let params = home.params(home.scope(home.defs().get(self.def.index())?.scope.get()?));
        params.iter().take(10).position(|param| is_url_name(home.str(param.name))).map(|index| format!("{HOLE}{index}"))
    }

    fn text<'a>(&self, reader: &mut Reader<'_, 'a>, term: Term<'a>, depth: usize) -> String {
        if let Some(hole) = self.hole(reader, term) {
            return hole;
        }
        match reader.follow(term).parts(CompoundKind::Joined) {
            Some(parts) if depth < 2 => parts.into_iter().map(|part| self.text(reader, part, depth + 1)).collect(),
            _ => reader.template(term),
        }
    }

    fn url<'a>(&self, reader: &mut Reader<'_, 'a>, term: Term<'a>) -> String {
        let text = self.text(reader, term, 0);
        // `base + path` is not stored in pieces, and neither is what a helper makes of them.
        let hidden = self.url_hole(reader).filter(|_| text == Endpoint::UNKNOWN);
        hidden.map_or(text, |hole| format!("{}{hole}", Endpoint::UNKNOWN))
    }

    /// The text of an argument. Of options, only their method is kept.
    fn argument<'a>(&self, reader: &mut Reader<'_, 'a>, term: Term<'a>) -> String {
        let Some(parts) = reader.follow(term).parts(CompoundKind::Map) else { return self.text(reader, term, 0) };
        let method = |part: Term<'a>| match (part.expr(), part.parts(CompoundKind::Entry).as_deref()) {
            (_, Some(&[key, value])) if key.file.string(key.id) == Some("method") => Some(self.text(reader, value, 0)),
            (Expr::Spread(options), _) => self.hole(reader, part.at(options)),
            _ => None,
        };
        Vec::from_iter(parts.into_iter().filter_map(method)).join(OR_LATER)
    }

    /// The request that a call of a library makes.
    fn request<'a>(&self, reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Option<Request> {
        let (arguments, callee) = (call.term.arguments(), call.term.callee());
        let (&first, is_verb) = (arguments.first()?, VERBS.contains(&call.name));
        let client = if is_verb || call.name == "request" { call.term.receiver()? } else { callee };
        let is_fetch = FETCHES.contains(&call.name)
            && reader.target(callee).is_none()
            && call.term.receiver().is_none_or(|it| matches!(it.name(), "window" | "globalThis" | "self" | "event"));
        if !is_fetch && !is_client(reader, client) {
            return None;
        }
        let (method, url) = match entry(reader, first, "url") {
            _ if is_verb => (call.name.to_owned(), first),
            Some(url) => (self.argument(reader, first), url),
            // Angular's `request` takes the method first.
            None if call.name == "request" && arguments.len() > 1 => (self.text(reader, first, 0), arguments[1]),
            None => (arguments.get(1).map(|&options| self.argument(reader, options)).unwrap_or_default(), first),
        };
        let mut request = Request { method, url: self.url(reader, url), client: String::new() };
        let made = reader.follow(client);
        if let Some(base) = base_url(reader, made) {
            request.url = under(&base, &request.url);
        } else if let Some(holder) =
            reader.target(client).filter(|_| !is_call(made) && is_a(reader, client, &["axios.*"]))
        {
            request.client = base_topic(holder);
        }
        Some(request)
    }
}

fn is_client<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
    let made = reader.follow(term);
    let named = match made.arguments().first() {
        Some(&token) if made.name() == "inject" && reader.is(made, &["@angular/core.inject"]) => token,
        _ => term,
    };
    match is_call(named) {
        true => reader.paths(named.file, named.id).into_iter().any(|path| CLIENTS.contains(&&*(path + "()"))),
        false => is_a(reader, named, CLIENTS),
    }
}

/// That of the client which a call makes.
fn base_url<'a>(reader: &mut Reader<'_, 'a>, made: Term<'a>) -> Option<String> {
    let base = ["baseURL", "prefixUrl"].iter().find_map(|name| reader.option(made, name))?;
    Some(reader.template(base))
}

fn base_topic(holder: impl Into<Address>) -> String {
    format!("HTTP base {}", holder.into())
}

fn wrapper_topic(wrapper: impl Into<Address>) -> String {
    format!("HTTP wrapper {}", wrapper.into())
}

fn under(base: &str, url: &str) -> String {
    if url.contains("://") { url.to_owned() } else { format!("{base}/{url}") }
}

/// Whether a call is worth resolving: most are given nothing like a URL.
fn may_pass_url(call: Call<'_>) -> bool {
    let is_url = |term: Term<'_>| match term.file.string(term.id) {
        Some(text) => text.contains('/') && !text.contains(char::is_whitespace) && !text.starts_with('.'),
        None => !is_call(term) && is_url_name(term.name()),
    };
    let pieces = |term: Term<'_>| term.parts(CompoundKind::Joined).is_some_and(|parts| parts.into_iter().any(is_url));
    call.term.arguments().into_iter().take(3).any(|argument| is_url(argument) || pieces(argument))
}

fn may_request(call: Call<'_>) -> bool {
    let has_url = |term: Term<'_>| {
        let mut entries =
            term.parts(CompoundKind::Map).into_iter().flatten().filter_map(|it| it.parts(CompoundKind::Entry));
        entries.any(|pair| pair.first().is_some_and(|key| key.file.string(key.id) == Some("url")))
    };
    [VERBS, FETCHES, &["request", "axios"]].iter().any(|names| names.contains(&call.name))
        || call.term.arguments().first().is_some_and(|&first| has_url(first))
        || may_pass_url(call)
}

/// A function is a wrapper if its caller chooses the path, and not just an id in it.
fn is_wrapper(reader: &Reader<'_, '_>, caller: &Caller, url: &str) -> bool {
    let path = url.split('?').next().unwrap_or(url);
    let Some(start) = path.rfind(HOLE).filter(|at| at + 2 == path.len()).map(|at| &path[..at]) else { return false };
    let is_named = caller.url_hole(reader).is_some_and(|hole| path.ends_with(&hole));
    is_named || !start.contains('/')
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for call in reader.every_call().into_iter().filter(|&call| may_request(call)) {
        let caller = Caller::of(call);
        if caller.def == DefId::NONE {
            continue;
        }
        let topic = wrapper_topic(reader.own(caller.def));
        if let Some(Request { method, url, client }) = caller.request(reader, call) {
            if is_wrapper(reader, &caller, &url) {
                out.add(&topic, Announcement { symbol: None, texts: vec![method, url, client] });
            }
        } else if let Some(hole) = caller.url_hole(reader)
            && let Some(inner) = function(reader, call.term)
        {
            let texts = Vec::from_iter(call.term.arguments().into_iter().map(|it| caller.argument(reader, it)));
            if texts.iter().any(|text| text.contains(&hole)) {
                out.add(&topic, Announcement { symbol: Some(inner.into()), texts });
            }
        }
    }
    // A declared type hides from other files how a client is made.
    for call in reader.calls(&["create"]) {
        if !reader.is(call.term, &["axios.create"]) {
            continue;
        }
        let assigned = reader.home().assignments().iter().find(|it| it.value == call.term.id).map(|it| it.target);
        let holder = match assigned.map(|target| reader.term(target)) {
            Some(target) => reader.target(target),
            None => call.site.within.get().map(|def| reader.own(def)),
        };
        let base = base_url(reader, call.term).unwrap_or_default();
        holder
            .into_iter()
            .for_each(|it| out.add(&base_topic(it), Announcement { symbol: None, texts: vec![base.clone()] }));
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.every_call().into_iter().filter(|&call| may_request(call)) {
        let caller = Caller::of(call);
        let mut requests = Vec::from_iter(caller.request(writer, call));
        if requests.is_empty()
            && may_pass_url(call)
            && let Some(wrapper) = function(writer, call.term)
        {
            let wrapped = writer.announced(&wrapper_topic(wrapper));
            let arguments = call.term.arguments().into_iter().filter(|_| !wrapped.is_empty());
            let arguments = Vec::from_iter(arguments.map(|it| caller.argument(writer, it)));
            unwrap(writer, wrapped, &arguments, 0, &mut requests);
        }
        let mut made = Vec::new();
        for Request { method, mut url, client } in requests {
            // Its callers make this request.
            if is_wrapper(writer, &caller, &url) {
                continue;
            }
            if !client.is_empty() {
                let base = writer.announced(&client).pop().and_then(|mut it| it.texts.pop());
                url = under(base.as_deref().unwrap_or(Endpoint::UNKNOWN), &url);
            }
            let method = filled(&method, |_| Endpoint::UNKNOWN);
            let method = match method.rsplit(OR_LATER).find(|method| !method.is_empty()).unwrap_or("get") {
                verb if VERBS.contains(&&*verb.to_ascii_lowercase()) => verb,
                _ => Endpoint::ANY,
            };
            made.push((method.to_owned(), filled(&url, |_| Endpoint::UNKNOWN)));
        }
        made.sort();
        made.dedup();
        made.iter().for_each(|(method, url)| writer.request(call.site, method, url));
    }
}

/// Adds the requests that a wrapper makes when it is given these arguments.
fn unwrap(
    writer: &mut Writer<'_, '_>,
    calls: Vec<Announcement>,
    given: &[String],
    depth: usize,
    out: &mut Vec<Request>,
) {
    /// A function that passes its URL on in more ways is no wrapper.
    const MOST_CALLS: usize = 3;
    for Announcement { symbol, texts } in calls.into_iter().take(MOST_CALLS) {
        let texts = Vec::from_iter(texts.iter().map(|text| filled(text, |index| given.get(index).map_or("", |it| it))));
        match (symbol, &texts[..]) {
            (Some(inner), _) if depth < MOST_DEPTH / 2 => {
                let calls = writer.announced(&wrapper_topic(inner));
                unwrap(writer, calls, &texts, depth + 1, out);
            }
            (None, [method, url, client]) => {
                out.push(Request { method: method.clone(), url: url.clone(), client: client.clone() });
            }
            _ => {}
        }
    }
}

fn filled<'s>(text: &str, argument: impl Fn(usize) -> &'s str) -> String {
    let mut pieces = text.split(HOLE);
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut rest = piece.chars();
        whole += rest.next().and_then(|digit| digit.to_digit(10)).map_or("", |index| argument(index as usize));
        whole += rest.as_str();
    }
    whole
}
