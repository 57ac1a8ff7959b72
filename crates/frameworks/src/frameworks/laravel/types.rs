//! Puts the stubs in the place of the framework's own types, which are not installed.

use rutter_model::{Expr, ExprId};

use super::php::{classes, helper_calls, is_child};
use crate::conventions::{describe, scope_of, stub_value};
use crate::reader::{Term, matches_any};
use crate::writer::Writer;

pub(super) const MODELS: &[&str] = &[
    "Illuminate.Database.Eloquent.Model",
    "Illuminate.Foundation.Auth.User",
    "Illuminate.Database.Eloquent.Relations.*Pivot",
];
pub(super) const TEST_CASES: &[&str] = &["Illuminate.Foundation.Testing.TestCase", "Orchestra.Testbench.TestCase"];
pub(super) const RELATIONS: &str = "Illuminate.Database.Eloquent.Relations.*";
pub(super) const BUILDER: &str = "_LaravelBuilder";
pub(super) const COLLECTION: &str = "_LaravelCollection";

const PARENTS: &[(&[&str], &str)] = &[
    (MODELS, "_LaravelModel"),
    (TEST_CASES, "_LaravelTestCase"),
    (&["Illuminate.Routing.Controller"], "_LaravelController"),
    (&["Illuminate.Foundation.Validation.ValidatesRequests"], "_LaravelValidation"),
    (&["Illuminate.Foundation.Auth.Access.AuthorizesRequests"], "_LaravelAuthorization"),
    (&["Illuminate.Foundation.Http.FormRequest", "Illuminate.Http.Request"], "_LaravelRequest"),
    (&["Illuminate.Http.Resources.Json.*"], "_LaravelResource"),
    (&["Illuminate.Console.Command"], "_LaravelCommand"),
];

/// Each call of a chain that starts from one of these gives another of the library's objects.
const FLUENT: &[&str] = &[
    "Illuminate.Database.Schema.Blueprint",
    "Illuminate.Support.Facades.Route",
    "Illuminate.Validation.Rule",
    "Illuminate.*.JsonSchema",
    "Symfony.Component.Finder.Finder",
];
/// So does each call after one of these of Mockery's.
const EXPECTATIONS: &[&str] = &["shouldReceive", "shouldNotReceive", "shouldHaveReceived", "expects", "allows"];

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if home.strings().any(|text| text.starts_with("Illuminate") || text.starts_with("Orchestra")) {
        for class in classes(writer) {
            for (paths, stub) in PARENTS {
                if is_child(writer, class, paths) {
                    let stub = writer.stub(stub, &[]);
                    writer.inherit(scope_of(class), stub);
                }
            }
        }
        home.expr_ids().filter(|&id| home.value(id).is_none()).for_each(|id| declared_value(writer, id));
    }
    for call in writer.every_call() {
        if is_in_fluent_chain(writer, call.term) {
            describe(writer, call.term, "_LaravelLibrary", ExprId::NONE);
        }
    }
    for call in helper_calls(writer, &["response", "redirect", "session", "request", "auth", "cache", "collect"]) {
        // With an argument, most give a value that they hold.
        if call.term.arguments().is_empty() || matches!(call.name, "response" | "redirect" | "collect") {
            describe(writer, call.term, "_LaravelHelpers", ExprId::NONE);
        }
    }
}

fn is_in_fluent_chain<'a>(writer: &mut Writer<'_, 'a>, call: Term<'a>) -> bool {
    let is_call = |link: &Term<'a>| matches!(link.expr(), Expr::Call { .. });
    let earlier = Vec::from_iter(std::iter::successors(call.receiver(), |it| it.receiver()).take_while(is_call));
    let Some(first) = earlier.last().filter(|_| earlier.iter().all(|link| link.name() != "getMock")) else {
        return false;
    };
    if let Some(&expectation) = earlier.iter().find(|link| EXPECTATIONS.contains(&link.name())) {
        return writer.target(expectation).is_none();
    }
    let start = first.receiver().map(|start| writer.types(start.file, start.id)).unwrap_or_default();
    start.first().is_some_and(|ty| matches_any(&ty.path, FLUENT))
}

/// A value that is declared as a builder, a relation or a collection, perhaps of some model.
fn declared_value(writer: &mut Writer<'_, '_>, id: ExprId) {
    let Expr::Of(ty) = writer.term(id).expr() else { return };
    let (written, class) = (writer.term(ty).expr(), writer.term(ty).callee());
    let arguments =
        if let Expr::Apply { args, .. } = written { Vec::from_iter(writer.home().list(args)) } else { Vec::new() };
    let is_pivot = class.name().ends_with("Pivot");
    if !is_pivot && writer.is(class, &[RELATIONS, "Illuminate.Database.Eloquent.Builder"]) {
        let value = stub_value(writer, BUILDER, arguments.first().copied().unwrap_or(ExprId::NONE));
        writer.replace(id, value);
    } else if writer.is(class, &["Illuminate.Support.Collection", "Illuminate.Database.Eloquent.Collection"]) {
        let value = stub_value(writer, COLLECTION, arguments.last().copied().unwrap_or(ExprId::NONE));
        writer.replace(id, value);
    }
}
