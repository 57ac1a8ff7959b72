//! What was put in to look at a running program.

use super::{Rule, Site, calls, is_word};
use crate::Severity;
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule {
    id: "debug-leftover",
    category: "maintainability",
    summary: "A debugging aid is left in",
    advice: "Remove it.",
    rows: &[
        calls("javascript", "debugger", statement),
        calls("python", "breakpoint pdb.set_trace ipdb.set_trace pudb.set_trace IPython.embed", medium),
        calls("rust", "dbg!", passes_through),
        calls("ruby", "binding.pry binding.irb binding.break byebug debugger", medium),
        calls("php", "var_dump dd xdebug_break debug_zval_dump", medium),
        calls("elixir", "IEx.pry dbg IO.inspect", medium),
        calls("go", "runtime.Breakpoint spew.Dump", medium),
        calls("csharp", "*.Debugger.Break *.Debugger.Launch", medium),
        calls("java kotlin scala", "*.Thread.dumpStack *.Debug.waitForDebugger", medium),
        calls("c", "__debugbreak __builtin_debugtrap DebugBreak", medium),
        calls("zig", "@breakpoint @compileLog", medium),
        calls("lua", "debug.debug", medium),
        calls("powershell", "Wait-Debugger Set-PSBreakpoint", medium),
        calls("bash", "set", traces),
    ],
};

fn medium(_: &Site<'_, '_>) -> Option<Hit> {
    Some(Hit::new(Severity::Medium))
}

fn statement(site: &Site<'_, '_>) -> Option<Hit> {
    let bytes = site.term.bytes();
    // After `if (x)`, the next statement would take its place.
    let stands_alone = site.code.text[..bytes.start].trim_end().chars().last().is_none_or(|c| ";{}".contains(c));
    medium(site).map(|hit| if stands_alone { hit.fixed(bytes, "", "It only stops a debugger.") } else { hit })
}

fn passes_through(site: &Site<'_, '_>) -> Option<Hit> {
    let start = site.term.bytes().start;
    let is_plain = site.term.text().starts_with("dbg!(") && site.arguments.len() == 1;
    medium(site).map(|hit| if is_plain { hit.fixed(start..start + 5, "(", "The value passes through.") } else { hit })
}

fn traces(site: &Site<'_, '_>) -> Option<Hit> {
    site.arguments.iter().any(|&flag| is_word(flag, "-x")).then(|| medium(site))?
}
