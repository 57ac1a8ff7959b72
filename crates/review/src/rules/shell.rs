//! Text that a shell is given to run.

use rutter_syntax::sketch::{Shape, Term};

use super::{Rule, Site, all, calls, first, is_word, receiver};
use crate::check::input::HOLE;
use crate::finding::Hit;

const SHELLS: &str = "sh bash zsh dash ksh cmd cmd.exe powershell powershell.exe pwsh";
const SCRIPT_FLAGS: &[&str] = &["-c", "-lc", "-ec", "/c", "/k", "-command"];
/// How far a builder's chain of calls is followed back.
const LONGEST_CHAIN: usize = 16;

pub(super) static RULE: Rule = Rule::security(
    "shell",
    "A shell runs a command line",
    "Start the program itself, with its arguments as a list.",
    &[
        calls("python", "os.system os.popen subprocess.getoutput subprocess.getstatusoutput", first),
        calls("python", "asyncio.create_subprocess_shell", first),
        calls("python", "subprocess.run subprocess.call subprocess.check_call subprocess.check_output", optional),
        calls("python", "subprocess.Popen", optional),
        calls("javascript", "child_process.exec child_process.execSync childProcess.exec childProcess.execSync", first),
        calls("javascript", "exec execSync cp.exec cp.execSync shelljs.exec", first),
        calls("javascript", "child_process.spawn child_process.spawnSync spawn spawnSync", optional),
        calls("javascript", "child_process.execFile child_process.execFileSync execFile execFileSync", optional),
        calls("ruby", "system exec spawn Kernel.system Kernel.exec Process.spawn", line_or_list),
        calls("ruby", "Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen2 Open3.popen3", line_or_list),
        calls("ruby", "IO.popen", first_line_or_list),
        calls("ruby php", "`", all),
        calls("php", "system exec shell_exec passthru popen proc_open", first_line_or_list),
        calls("c", "system popen _popen _wsystem std.system", first),
        calls("c", "execl execlp", list),
        calls("lua", "os.execute io.popen", first),
        calls("elixir", ":os.cmd System.shell", first),
        calls("elixir", "System.cmd", list),
        calls("go", "exec.Command exec.CommandContext", list),
        calls("rust", ".arg .args", list),
        calls("zig", "*.Child.run *.Child.init *.ChildProcess.run *.ChildProcess.init *.process.run", list),
        calls("java kotlin scala", "*.Runtime.getRuntime.exec", first_line_or_list),
        calls("java kotlin scala", "*.ProcessBuilder *.ProcessBuilder.command", list),
        calls("scala", ".! .!!", operator),
        calls("csharp", "*.Process.Start *.ProcessStartInfo", list),
        calls("bash powershell", SHELLS, command),
    ],
);

/// A shell is used if an option asks for one.
fn optional(site: &Site<'_, '_>) -> Option<Hit> {
    match site.option("shell").filter(|(_, shell)| !is_word(shell.value, "false 0 none")) {
        Some(_) if site.positional().is_empty() => Some(site.code.input(&[site.option("args")?.1.value]).hit()),
        Some(_) => {
            let words = site.positional().into_iter().filter(|word| !word.text().starts_with(['{', '*']));
            Some(site.code.input(&words.collect::<Vec<_>>()).hit())
        }
        None => list(site),
    }
}

/// One argument is a command line, and several are a program's.
fn line_or_list(site: &Site<'_, '_>) -> Option<Hit> {
    let is_one = site.positional().len() == 1 && !site.arguments[0].text().starts_with('*');
    if is_one { first_line_or_list(site) } else { list(site) }
}

fn first_line_or_list(site: &Site<'_, '_>) -> Option<Hit> {
    let mut words = Vec::new();
    spread(site, *site.arguments.first()?, &mut words, 0);
    if words.len() == 1 { first(site) } else { list(site) }
}

fn operator(site: &Site<'_, '_>) -> Option<Hit> {
    let mut words = Vec::new();
    spread(site, site.receiver?, &mut words, 0);
    if words.len() == 1 { receiver(site) } else { script(site, after_shell(site, &words)?) }
}

/// A program and its arguments, which is harmless unless the program is a shell.
fn list(site: &Site<'_, '_>) -> Option<Hit> {
    let earlier = std::iter::successors(site.receiver, |term| match term.shape() {
        Shape::Call(call) => call.receiver,
        _ => None,
    });
    let mut lists = vec![site.arguments.to_vec()];
    lists.extend(earlier.take(LONGEST_CHAIN).filter_map(|term| match term.shape() {
        Shape::Call(call) => Some(call.arguments),
        _ => None,
    }));
    let mut words = Vec::new();
    lists.into_iter().rev().flatten().for_each(|argument| spread(site, argument, &mut words, 0));
    script(site, after_shell(site, &words)?)
}

fn command(site: &Site<'_, '_>) -> Option<Hit> {
    script(site, site.arguments)
}

fn after_shell<'w, 't>(site: &Site<'_, 't>, words: &'w [Term<'t>]) -> Option<&'w [Term<'t>]> {
    let is_shell = |&word: &Term<'t>| {
        let program = site.code.input(&[word]).text.to_lowercase();
        SHELLS.split(' ').any(|shell| program.rsplit(['/', '\\']).next() == Some(shell))
    };
    Some(&words[words.iter().position(is_shell)? + 1..])
}

/// Judges what follows `-c` among a shell's arguments.
fn script<'t>(site: &Site<'_, 't>, words: &[Term<'t>]) -> Option<Hit> {
    words.iter().enumerate().find_map(|(at, &word)| {
        let text = site.code.input(&[word]).text.to_lowercase();
        let flag = text.split([' ', HOLE]).next().filter(|flag| SCRIPT_FLAGS.contains(flag))?;
        let script = if flag == text { *words.get(at + 1)? } else { word };
        Some(site.code.input(&[script]).hit().at(script.bytes().start.max(site.term.bytes().start)))
    })
}

/// Adds the items of a list, however it is written, or else the term itself.
fn spread<'t>(site: &Site<'_, 't>, term: Term<'t>, words: &mut Vec<Term<'t>>, depth: usize) {
    const LIST_MAKERS: &[&str] = &["listOf", "arrayOf", "asList", "of", "Seq", "List", "Array", "vec!"];
    let items = match term.shape() {
        _ if depth > 4 => Vec::new(),
        Shape::List(items) => items,
        Shape::Set(set) => vec![set.value],
        Shape::Call(call) if LIST_MAKERS.contains(&call.name) => call.arguments,
        Shape::Name(name) => site
            .code
            .values_of(name, term.bytes().start)
            .pop()
            .filter(|value| matches!(value.shape(), Shape::List(_)))
            .into_iter()
            .collect(),
        _ => Vec::new(),
    };
    if items.is_empty() {
        words.push(term);
    }
    items.into_iter().for_each(|item| spread(site, item, words, depth + 1));
}
