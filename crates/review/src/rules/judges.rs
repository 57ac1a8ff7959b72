//! The judges that several rules share. Most go by the input that reaches the sink.

use crate::Severity;
use crate::check::sinks::Site;
use crate::finding::Violation;

pub(crate) fn first_argument(site: &Site<'_>) -> Option<Violation> {
    Some(site.arguments.first()?.input().violation())
}

pub(crate) fn last_argument(site: &Site<'_>) -> Option<Violation> {
    Some(site.arguments.last()?.input().violation())
}

pub(crate) fn all_arguments(site: &Site<'_>) -> Option<Violation> {
    (!site.arguments.is_empty()).then(|| site.code.input(&site.arguments).violation())
}

pub(crate) fn always_high(_: &Site<'_>) -> Option<Violation> {
    Some(Violation::new(Severity::High))
}

pub(crate) fn always_medium(_: &Site<'_>) -> Option<Violation> {
    Some(Violation::new(Severity::Medium))
}
