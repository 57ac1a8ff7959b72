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

mod calls;
mod formats;
mod fortran;
mod outline;
mod repairs;
mod signs;

use std::borrow::Cow;

/// Makes them known to `rutter-syntax`. No grammar is touched until a file needs it.
pub fn register() {
    rutter_syntax::register(calls::LANGUAGES.iter().chain(&outline::LANGUAGES).chain(&formats::LANGUAGES));
}

/// For a grammar that knows no carriage return.
fn without_returns(text: &str) -> Cow<'_, str> {
    text.replace('\r', " ").into()
}
