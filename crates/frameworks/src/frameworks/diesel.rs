//! Diesel: the modules that `table!` writes into a `schema`, whose members start its queries.

use rutter_model::{Expr, LanguageId, Role, Shared};

use crate::framework::Framework;
use crate::reader::{Call, Term};
use crate::writer::Writer;

/// What does not run a query gives another piece of one.
const STUBS: &str = "
struct _DieselQuery;
impl _DieselQuery {
    fn eq(self) -> _DieselQuery; fn ne(self) -> _DieselQuery; fn lt(self) -> _DieselQuery; fn le(self) -> _DieselQuery;
    fn gt(self) -> _DieselQuery; fn ge(self) -> _DieselQuery; fn eq_any(self) -> _DieselQuery; fn like(self) -> _DieselQuery;
    fn is_null(self) -> _DieselQuery; fn is_not_null(self) -> _DieselQuery; fn nullable(self) -> _DieselQuery;
    fn and(self) -> _DieselQuery; fn or(self) -> _DieselQuery; fn asc(self) -> _DieselQuery; fn desc(self) -> _DieselQuery;
    fn filter(self) -> _DieselQuery; fn or_filter(self) -> _DieselQuery; fn find(self) -> _DieselQuery;
    fn select(self) -> _DieselQuery; fn distinct(self) -> _DieselQuery; fn count(self) -> _DieselQuery;
    fn inner_join(self) -> _DieselQuery; fn left_join(self) -> _DieselQuery; fn on(self) -> _DieselQuery;
    fn order(self) -> _DieselQuery; fn order_by(self) -> _DieselQuery; fn then_order_by(self) -> _DieselQuery;
    fn group_by(self) -> _DieselQuery; fn limit(self) -> _DieselQuery; fn offset(self) -> _DieselQuery;
    fn into_boxed(self) -> _DieselQuery; fn values(self) -> _DieselQuery; fn set(self) -> _DieselQuery;
    fn on_conflict(self) -> _DieselQuery; fn do_update(self) -> _DieselQuery; fn do_nothing(self) -> _DieselQuery;
    fn returning(self) -> _DieselQuery;
    fn start() -> _DieselQuery;
    fn load<T>(self) -> Result<Vec<T>, _DieselError>; fn get_results<T>(self) -> Result<Vec<T>, _DieselError>;
    fn first<T>(self) -> Result<T, _DieselError>; fn get_result<T>(self) -> Result<T, _DieselError>;
    fn execute(self) -> Result<usize, _DieselError>;
}
struct _DieselError;";

pub(super) static FRAMEWORK: Framework =
    Framework { words: &["diesel"], stubs: STUBS, derive, ..Framework::new("Diesel", LanguageId::Rust) };

fn derive(writer: &mut Writer<'_, '_>) {
    let (home, calls) = (writer.home(), writer.calls(&["insert_into", "replace_into", "update", "delete"]));
    for reference in home.refs().iter().filter(|it| it.role() == Role::Value) {
        let term = writer.term(reference.expr);
        if let Some(table) = term.receiver().filter(|_| is_of_a_table(writer, term)).map(Term::name) {
            let name = if term.name() == "table" { Shared::Table(table) } else { Shared::Column(table, term.name()) };
            let is_target = |call: &Call<'_>| (call.term.callee().id..call.term.id).contains(&term.id);
            let is_write = term.name() == "table" && calls.iter().any(is_target);
            writer.access(reference.into(), name.name(), &name.global(), is_write);
        }
    }
    for call in writer.every_call() {
        let Some(receiver) = call.term.receiver() else { continue };
        let is_statement = ["insert_into", "replace_into", "update", "delete"].contains(&call.name);
        if is_statement && writer.is(call.term, &["diesel.*"]) {
            let query = writer.stub("_DieselQuery", &[]);
            let name = writer.str("start");
            let start = writer.expr(Expr::Path { base: query, name });
            writer.replace(call.term.callee().id, start);
        } else if is_of_a_table(writer, receiver) {
            let query = writer.stub("_DieselQuery", &[]);
            let (value, name) = (writer.instance(query), writer.str(call.name));
            let method = writer.expr(Expr::Member { base: value, name });
            writer.replace(call.term.callee().id, method);
        }
    }
}

/// `users::email` or `users::table`, where `users` comes from a `schema` that does not spell it out.
fn is_of_a_table<'a>(writer: &mut Writer<'_, 'a>, term: Term<'a>) -> bool {
    let Some(table) = term.receiver().filter(|_| matches!(term.expr(), Expr::Path { .. })) else { return false };
    writer.follow(table).receiver().is_some_and(|module| module.name() == "schema") && writer.target(table).is_none()
}
