//! The classes of Python's frameworks whose call gives one of their own instances, so that its methods are the library's.
//!
//! That is not so of every library's class: a mock, a proxy or a field stands for a value of the project's.

use rustc_hash::FxHashSet;
use rutter_model::{Expr, LanguageId, List};

use crate::framework::Framework;
use crate::writer::Writer;

const NAMES: &[&str] = &[
    "APIRouter",
    "AsyncClient",
    "Blueprint",
    "Celery",
    "Client",
    "ClientSession",
    "DefaultRouter",
    "FastAPI",
    "Flask",
    "Library",
    "Session",
    "Signal",
    "SimpleRouter",
    "TestClient",
];
const PACKAGES: &[&str] = &[
    "aiohttp.*",
    "celery.*",
    "django.dispatch.*",
    "django.template.*",
    "fastapi.*",
    "flask.*",
    "httpx.*",
    "requests.*",
    "rest_framework.*",
    "starlette.*",
];

pub(super) static FRAMEWORK: Framework =
    Framework { words: NAMES, derive, ..Framework::new("Python's frameworks", LanguageId::Python) };

fn derive(writer: &mut Writer<'_, '_>) {
    let mut calls = writer.calls(NAMES);
    calls.retain(|call| writer.is(call.term, PACKAGES));
    for call in &calls {
        // With type arguments, even none, a library's name is known to be a type.
        let base = call.term.callee().id;
        let class = writer.expr(Expr::Apply { base, args: List::default() });
        writer.replace(base, class);
    }
    let made = FxHashSet::from_iter(calls.iter().map(|call| call.term.id));
    for (index, row) in writer.home().bindings().iter().enumerate().filter(|_| !made.is_empty()) {
        // `with` gives a client itself.
        let entered = Some(writer.term(row.value)).filter(|it| matches!(it.name(), "__enter__" | "__aenter__"));
        if let Some(client) = entered.and_then(|it| it.receiver()).filter(|it| made.contains(&it.id)) {
            writer.tables().bindings[index].value = client.id;
        }
    }
}
