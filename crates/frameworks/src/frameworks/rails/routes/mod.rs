//! The routes that `config/routes.rb` draws, and the helpers that name them.

mod mapper;
mod scope;

use rutter_model::{DefId, Endpoint, ExprId};

use self::mapper::Mapper;
use self::scope::Scope;
use super::controllers;
use super::ruby::unbound_calls;
use crate::announce::{Announcement, Announcements};
use crate::conventions::{describe, nearest};
use crate::reader::{Call, Reader};
use crate::routing::normalised;
use crate::writer::Writer;

/// A path with more optional parts than this is listed in its first few forms.
const MOST_FORMS: usize = 8;

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let (file, drawn) = (reader.own(DefId::NONE), Mapper::draw(reader, Scope::default()));
    for route in drawn.routes {
        out.add(&controllers::routed(&route.controller, &route.action), Announcement::default());
        if let Some(name) = route.name {
            let texts = forms(&route.path).into_iter().take(1).collect();
            out.add(&format!("Rails route {name}"), Announcement { texts, ..Announcement::of(file) });
        }
    }
    for (name, scope) in drawn.files {
        out.add(&format!("Rails draw {name}"), Announcement { texts: scope.texts(), ..Announcement::of(file) });
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let drawing = mapper::drawn_name(writer.home().path()).map(|name| nearest(writer, &format!("Rails draw {name}")));
    let mut scopes = Vec::from_iter(drawing.iter().flatten().map(|it| Scope::read(&it.texts)));
    scopes.extend(scopes.is_empty().then(Scope::default));
    for scope in scopes {
        let drawn = Mapper::draw(writer, scope);
        for route in drawn.routes {
            let (handler, filters) = controllers::action(writer, &route.controller, &route.action);
            let (guards, mut name) = ([route.guards, filters].concat(), route.name);
            for path in forms(&route.path) {
                let def =
                    writer.endpoint(route.site, Endpoint { method: &route.method, path: &path }, &guards, &handler);
                name.take().into_iter().for_each(|name| writer.publish(&format!("rails:{name}"), def));
            }
        }
        drawn.calls.into_iter().for_each(|call| describe(writer, call.term, "Rails_Library", ExprId::NONE));
    }
    let is_helper = |name: &str| route_name(name).is_some();
    let mut calls = writer.calls_if(is_helper);
    calls.retain(|call| {
        call.term.receiver().is_some_and(|it| matches!(it.name(), "url_helpers" | "helpers" | "main_app"))
    });
    calls.extend(unbound_calls(writer, is_helper));
    for call in calls {
        if let (Some(name), Some(_)) = (route_name(call.name), helper_path(writer, call.name))
            && !is_hidden(writer, call)
        {
            let route = writer.global(&format!("rails:{name}"));
            writer.redirect_alone(call, route);
        }
    }
}

/// A spec's `let`, or a view's helper, comes before a route's.
fn is_hidden<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>) -> bool {
    super::specs::is_memoized(writer, call.name) || super::views::helper(writer, call.name).is_some()
}

fn route_name(helper: &str) -> Option<&str> {
    helper.strip_suffix("_path").or_else(|| helper.strip_suffix("_url"))
}

/// The path that a helper such as `story_path` gives.
pub(super) fn helper_path(writer: &mut Writer<'_, '_>, helper: &str) -> Option<String> {
    nearest(writer, &format!("Rails route {}", route_name(helper)?)).pop()?.texts.pop()
}

/// A path without and with each of its optional parts, the shortest first. Any route takes a format.
fn forms(path: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![path.replace("(.:format)", "")]);
    while let Some(path) = pending.pop().filter(|_| done.len() < MOST_FORMS) {
        let mut depth = 0;
        let closes = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0
        };
        match path.find('(').zip(path.find(closes)).filter(|(open, close)| open < close) {
            Some((open, close)) => {
                let (start, end) = (&path[..open], &path[close + 1..]);
                pending.extend([[start, &path[open + 1..close], end].concat(), [start, end].concat()]);
            }
            None => done.push(normalised(&path)),
        }
    }
    done.dedup();
    done
}
