//! JavaScript and TypeScript, in components and pages too.

use super::LanguageRules;
use crate::Severity;
use crate::check::expression::ExpressionKind;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::settings::Target;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{first_argument, last_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source,
    sanitizers: &["Number", "encodeURIComponent", "htmlEncode"],
    propagating_functions: &["dedent"],
    wrappers: |_| {
        &[UNWRAPPED, IN_CLASS, ("({\n", "\n})"), ("switch (x) {\n", "\n}"), ("interface Fragment__ {\n", "\n}")]
    },
    is_definition: |_, after| after.starts_with('{'),
    // An attribute of an element would need braces.
    read_environment: |_, setting, variable| {
        (setting.target != Target::Argument).then(|| format!("process.env.{variable}"))
    },
    ..LanguageRules::DEFAULT
};

/// Vue and Svelte, of which a fragment may be a piece of the script.
pub(super) static COMPONENT: LanguageRules = LanguageRules {
    wrappers: |code| match code.contains("<script") || code.trim_start().starts_with('<') {
        true => &[UNWRAPPED],
        false => &[("<script lang=\"ts\">\n", "\n</script>")],
    },
    ..RULES
};

/// HTML and Astro.
pub(super) static PAGE: LanguageRules = LanguageRules { wrappers: |_| &[UNWRAPPED], ..RULES };

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["eval", "window.eval", "globalThis.eval", "global.eval"], first_argument),
    call(&eval::RULE, &["vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script"], first_argument),
    call(&eval::RULE, &["Function"], last_argument),
    call(&eval::RULE, &["setTimeout", "setInterval", "window.setTimeout", "window.setInterval"], timer),
    call(&shell::RULE, &["child_process.exec", "child_process.execSync", "shelljs.exec"], first_argument),
    call(&shell::RULE, &["child_process.spawn", "child_process.spawnSync"], shell::shell_option),
    call(&shell::RULE, &["child_process.execFile", "child_process.execFileSync"], shell::shell_option),
    // What those go by where no import is in sight.
    call(&shell::RULE, &["exec", "execSync", "cp.exec", "cp.execSync"], first_argument),
    call(&shell::RULE, &["childProcess.exec", "childProcess.execSync"], first_argument),
    call(&shell::RULE, &["spawn", "spawnSync", "execFile", "execFileSync"], shell::shell_option),
    call(&deserialization::RULE, &["node-serialize.unserialize"], first_argument),
    setting(&html::RULE, &[".innerHTML", ".outerHTML", "dangerouslySetInnerHTML"], html::unless_empty),
    call(&html::RULE, &[".insertAdjacentHTML", "*.document.write", "*.document.writeln"], last_argument),
    call(&html::RULE, &[".bypassSecurityTrustHtml", ".createContextualFragment"], html::unless_empty),
    call(&html::RULE, &["$.html", "jQuery.html", "jquery.html"], html::unless_empty),
    setting(&tls::RULE, &["*.rejectUnauthorized", "*.strictSSL", "*.NODE_TLS_REJECT_UNAUTHORIZED"], tls::is_false),
    call(&sql::RULE, &[".$queryRawUnsafe", ".$executeRawUnsafe"], sql::statement),
    call(&debug::RULE, &["debugger"], debugger),
];

fn is_source(written: &str) -> bool {
    written.starts_with("params[") || ["location.hash", "location.search"].iter().any(|part| written.contains(part))
}

/// It is given a function as a rule, and evaluates only a string.
fn timer(site: &Site<'_>) -> Option<Violation> {
    let is_text = matches!(site.arguments.first()?.kind(), ExpressionKind::String(_) | ExpressionKind::Joined(_));
    if is_text { first_argument(site) } else { None }
}

fn debugger(site: &Site<'_>) -> Option<Violation> {
    let (bytes, violation) = (site.expression.bytes(), Violation::new(Severity::Medium));
    // After `if (x)`, the next statement would take its place.
    let stands_alone = site.code.text.get(..bytes.start)?.trim_end().chars().last().is_none_or(|c| ";{}".contains(c));
    Some(if stands_alone { violation.with_fix(bytes, "", "It only stops a debugger.") } else { violation })
}
