//! Text that is run as code.

use rutter_syntax::sketch::Shape;

use super::{Rule, Site, all, calls, first, is_word, last};
use crate::Severity;
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "eval",
    "Text is run as code",
    "Parse it as data, or choose from a fixed table of functions.",
    &[
        calls("python", "eval exec builtins.eval builtins.exec", first),
        calls("javascript", "eval window.eval globalThis.eval global.eval", first),
        calls("javascript", "vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script", first),
        calls("javascript", "Function", last),
        calls("javascript", "setTimeout setInterval window.setTimeout window.setInterval", text),
        calls("ruby", "eval Kernel.eval binding.eval *.instance_eval *.class_eval *.module_eval", not_a_block),
        calls("php", "eval create_function", last),
        calls("lua", "load loadstring", first),
        calls("elixir", "Code.eval_string Code.compile_string EEx.eval_string", first),
        calls("bash", "eval", words),
        calls("powershell", "Invoke-Expression iex", expression),
        calls("powershell", "*.ScriptBlock.Create .InvokeScript", first),
        calls("java kotlin scala", ".eval", script_engine),
        calls("java kotlin scala", "*.GroovyShell.evaluate *.SpelExpressionParser.parseExpression", first),
        calls("csharp", "*.CSharpScript.EvaluateAsync *.CSharpScript.RunAsync", first),
    ],
);

fn text(site: &Site<'_, '_>) -> Option<Hit> {
    matches!(site.arguments.first()?.shape(), Shape::Text(_) | Shape::Joined(_)).then(|| first(site))?
}

fn not_a_block(site: &Site<'_, '_>) -> Option<Hit> {
    (!site.arguments.first()?.text().starts_with(['&', '{']) && !site.arguments[0].text().starts_with("do"))
        .then(|| first(site))?
}

/// Some programs, such as `ssh-agent` and `getopt`, print what is meant to be evaluated.
fn words(site: &Site<'_, '_>) -> Option<Hit> {
    let first = site.arguments.first()?.text();
    let command = first.trim_matches('"').strip_prefix("$(").filter(|_| site.arguments.len() == 1);
    let is_fixed = command.is_some_and(|command| ["$", "`", "curl", "wget"].iter().all(|it| !command.contains(it)));
    if is_fixed || first == "set" {
        Some(Hit::new(Severity::Medium).saying("it is a program's output"))
    } else {
        all(site)
    }
}

fn expression(site: &Site<'_, '_>) -> Option<Hit> {
    site.argument(usize::from(is_word(*site.arguments.first()?, "-Command")))
}

fn script_engine(site: &Site<'_, '_>) -> Option<Hit> {
    let receiver = site.receiver?;
    let named = format!("{} {}", receiver.text(), site.code.path(receiver)).to_lowercase();
    named.contains("engine").then(|| first(site))?
}
