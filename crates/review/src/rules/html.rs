//! Text that reaches a page as markup.

use rutter_syntax::sketch::Shape;

use super::{Rule, Site, calls, first, last, sets};
use crate::Severity;
use crate::check::input::{HOLE, Origin};
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "raw-html",
    "Text goes into a page as HTML",
    "Set it as text, or escape it first.",
    &[
        sets("javascript", ".innerHTML .outerHTML dangerouslySetInnerHTML", not_empty),
        calls("javascript", ".insertAdjacentHTML *.document.write *.document.writeln", last),
        calls("javascript", ".bypassSecurityTrustHtml .createContextualFragment $.html jQuery.html", not_empty),
        calls("python", "*.mark_safe *.Markup", vouches),
        calls("python", "*.render_template_string", first),
        calls("ruby", ".html_safe", vouches),
        calls("ruby elixir", "raw Phoenix.HTML.raw", first),
        calls("go", "template.HTML template.JS", first),
        calls("csharp", "*.Html.Raw *.HtmlString *.MarkupString", first),
        calls("rust", ".set_inner_html *.PreEscaped", first),
        calls("php", "echo", from_request),
        calls("java kotlin scala", ".getWriter.write .getWriter.print .getWriter.println", from_request),
    ],
);

const SIGNS_OF_CARE: &[&str] =
    &["escape", "sanitiz", "render", "format_html", "is_safe", "SafeData", "SafeString", "html_safe?", "__html__"];

/// Marking as safe is also how code that makes HTML properly ends, often after more steps than are followed here.
fn vouches(site: &Site<'_, '_>) -> Option<Hit> {
    let value = site.arguments.first().copied().or(site.receiver)?;
    let input = site.code.input(&[value]);
    // The name of the function itself shows nothing.
    let body = site.code.function_text(value.bytes().start).split_once('(').map_or("", |(_, body)| body);
    let tests_type = body.contains(&format!("isinstance({},", value.text()));
    let takes_care = tests_type || SIGNS_OF_CARE.iter().any(|sign| body.contains(sign));
    let may_be_safe = match value.shape() {
        Shape::Joined(_) | Shape::Formatted(..) => takes_care && input.text.chars().all(|c| c == HOLE || c == '_'),
        Shape::Call(_) | Shape::Other if input.joined_at.is_none() => true,
        _ => takes_care,
    };
    if input.origin == Origin::Variable && may_be_safe {
        return Some(Hit::new(Severity::Medium).saying("check that what makes this value escapes all of it"));
    }
    Some(input.hit())
}

/// `element.innerHTML = ""` only clears it.
fn not_empty(site: &Site<'_, '_>) -> Option<Hit> {
    let input = site.code.input(site.arguments);
    (!input.text.is_empty()).then(|| input.hit())
}

/// These write all of a page, so only what plainly comes from the request is reported.
fn from_request(site: &Site<'_, '_>) -> Option<Hit> {
    let input = site.code.input(site.arguments);
    (input.origin == Origin::Request).then(|| input.hit())
}
