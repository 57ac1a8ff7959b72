//! The languages that are data: a grammar, the names of its files, and a query in `queries/NAME.scm`.
//!
//! Only the binary may link this crate, since the grammars take minutes to compile. It must know nothing but `syntax`.

macro_rules! language {
    ($name:literal, $level:ident, $grammar:expr $(, $option:ident)?) => {
        Language::queried(
            $name,
            rutter_syntax::Level::$level,
            rutter_syntax::Query::new(|| $grammar.into(), include_str!(concat!("../queries/", $name, ".scm")))
                $(.$option())?,
        )
    };
}

mod agda;
mod calls;
mod formats;
mod fortran;
mod markup;
mod outline;
mod repairs;
mod signs;
mod tcl;

use std::borrow::Cow;

/// Makes them known to `rutter-syntax`. No grammar is touched until a file needs it.
pub fn register() {
    let tables: [&[_]; 4] = [&calls::LANGUAGES, &outline::LANGUAGES, &formats::LANGUAGES, &markup::LANGUAGES];
    rutter_syntax::register(tables.into_iter().flatten());
}

/// For a grammar that knows no carriage return.
fn without_returns(text: &str) -> Cow<'_, str> {
    text.replace('\r', " ").into()
}
