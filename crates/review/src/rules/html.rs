//! Text that reaches a page as markup.

use super::{Rule, Site, calls, first, last, receiver, sets};
use crate::check::input::Origin;
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "raw-html",
    "Text goes into a page as HTML",
    "Set it as text, or escape it first.",
    &[
        sets("javascript", ".innerHTML .outerHTML dangerouslySetInnerHTML", not_empty),
        calls("javascript", ".insertAdjacentHTML *.document.write *.document.writeln", last),
        calls("javascript", ".bypassSecurityTrustHtml .createContextualFragment $.html jQuery.html", not_empty),
        calls("python", "*.mark_safe *.Markup *.render_template_string", first),
        calls("ruby", ".html_safe", receiver),
        calls("ruby elixir", "raw Phoenix.HTML.raw", first),
        calls("go", "template.HTML template.JS", first),
        calls("csharp", "*.Html.Raw *.HtmlString *.MarkupString", first),
        calls("rust", ".set_inner_html *.PreEscaped", first),
        calls("php", "echo", from_request),
        calls("java kotlin scala", ".getWriter.write .getWriter.print .getWriter.println", from_request),
    ],
);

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
