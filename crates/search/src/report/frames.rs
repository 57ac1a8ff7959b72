//! The frames and messages in what runtimes, compilers and test runners print. Nothing here knows the project.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::ForeignPath;
use super::pattern;

/// A longer line is data, and only its start is read for frames.
const LONGEST_LINE: usize = 4000;

/// The first name of a function that is a runtime's own.
const RUNTIME_NAMESPACES: &[&str] =
    &["java", "javax", "jdk", "sun", "kotlin", "scala", "System", "Microsoft", "std", "core", "alloc", "__rustc"];

/// A place as it was printed. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub(super) path: String,
    pub(super) line: Option<u32>,
    /// The function's name after those around it, without the marks of closures and generics.
    pub(super) names: Vec<String>,
    /// Whether it is a closure in that function, which may have no name of its own in the source.
    pub(super) is_closure: bool,
    /// The text of its line.
    pub(super) source: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// The innermost frame is printed last. The next line may be its source.
    CallerFirst,
    /// The innermost frame is printed first.
    CalleeFirst,
    /// The same, and the file's folders are the package in the function's name.
    Packaged,
    /// The same, and the function is on the line before.
    BelowItsName,
    /// The same, and the function that is named is the one that the place calls.
    NamesCallee,
    /// Where an error arose. Its trace may follow.
    Site,
    /// A place by itself, as a compiler gives it.
    Diagnostic,
    /// A place with nothing to show that a tool printed it.
    Bare,
}

/// Tried in order. `PATH` has no blank in it, and ends in an extension.
const FORMATS: &[(Format, &str)] = &[
    // Python, IPython and pytest.
    (
        Format::CallerFirst,
        r#"File "(?<path>[^"]+)"(?:, line (?<line>[0-9]+),?(?: in (?<name>[^ ]+))?| in (?<callee>[^ ]+))"#,
    ),
    (Format::CallerFirst, r"^File (?<path>.+?):(?<line>[0-9]+)(?:, in (?<name>[^ (]+).*)?$"),
    (Format::CallerFirst, r"^(?<path>[^ ]+\.py) in (?<name>[^ (]+)\(.*\)$"),
    (
        Format::CallerFirst,
        r"^(?<path>[^ ]+\.py):(?<line>[0-9]+):(?: in (?<name>[^ ]+)| [A-Za-z]*(?:Error|Exception|Failed))?$",
    ),
    // The JVM, then .NET.
    (
        Format::Packaged,
        r"(?:^|[ \t])at (?:[^ (/]*/)*(?<name>[^ (/]+)\((?:(?<path>[^ ():]+\.[a-z]+)(?::(?<line>[0-9]+))?|Native Method|Unknown Source)\)",
    ),
    (
        Format::CalleeFirst,
        r"(?:^|  )at (?<name>[^ (]+\.[^ (]+) ?\([^()/\\:]*\)(?:\+[^ ]+)?(?: in (?<path>.+):line (?<line>[0-9]+)|$)",
    ),
    // Node and browsers. A place alone is also the second line of a frame of Rust.
    (
        Format::CalleeFirst,
        r"(?:^|[ \t])at (?:async )?(?<name>(?:new )?[^ ]+)(?: \[as [^ ]+\])? \((?:(?<path>[^ ].*?):(?<line>[0-9]+):[0-9]+|<anonymous>|native)\)",
    ),
    (Format::Site, r"panicked at (?:'(?<message>.*)', )?(?<path>PATH):(?<line>[0-9]+):[0-9]+"),
    (Format::BelowItsName, r"(?:^|  |\t)at (?:async )?(?<path>[^()]+?):(?<line>[0-9]+)(?::[0-9]+)?(?: \{)?$"),
    (Format::CalleeFirst, r"^(?:(?<name>[^ @/]*)@|❯ (?:(?<callee>[^ ]+) )?)(?<path>[^ ]+):(?<line>[0-9]+):[0-9]+$"),
    // Rust, then Go.
    (Format::CalleeFirst, r"^[0-9]+: +(?:0x[0-9a-f]+ - )?(?<name>(?:<.*>|[A-Za-z0-9_]+)::[^ ].*)$"),
    (Format::BelowItsName, r"^(?<path>.+\.(?:go|s)):(?<line>[0-9]+)(?: \+0x[0-9a-f]+.*)?$"),
    // Ruby, then PHP, then debuggers and sanitisers.
    (Format::CalleeFirst, r"(?<path>[^ \t]+):(?<line>[0-9]+):in [`'](?<name>[^']+)'(?:: (?<message>.*))?"),
    (Format::NamesCallee, r"#[0-9]+ (?:(?<path>.+?)\((?<line>[0-9]+)\)|\[internal function\]): (?<name>[^ (]+)"),
    (
        Format::Site,
        r"^(?:(?:.*?(?:Error|Exception|Warning|Notice|Deprecated|error)): +(?:Uncaught [^ ]+: )?(?<message>.*)|thrown) in (?<path>.+\.php)(?::| on line )(?<line>[0-9]+)$",
    ),
    (
        Format::CalleeFirst,
        r"^#[0-9]+ +(?:0x[0-9a-f]+ in )?(?<name>[^ (]+) ?(?:\(.*\) )?(?:const )?(?:at )?(?<path>PATH):(?<line>[0-9]+)",
    ),
    // Compilers, linters and test runners.
    (Format::Diagnostic, r"^--> (?<path>.+?):(?<line>[0-9]+):[0-9]+$"),
    (Format::Diagnostic, r"^(?:\[[A-Z]+\] |[ew]: )(?<path>PATH):\[?(?<line>[0-9]+)[,:][0-9]+\]?:? (?<message>.*)"),
    (
        Format::Diagnostic,
        r"^(?<path>PATH)[:(](?<line>[0-9]+)(?:[:,][0-9]+)?\)?(?::| -) (?:fatal )?(?:error|warning|note|[A-Za-z]*Warning)[^:]*: (?<message>.*)",
    ),
    (Format::Diagnostic, r"^(?<path>PATH):(?<line>[0-9]+):[0-9]+: (?<message>.+)"),
    (Format::Diagnostic, r"^(?<path>[^ :]+_test\.go):(?<line>[0-9]+): (?<message>.+)"),
    (Format::Bare, r"^(?<path>PATH):(?<line>[0-9]+)(?::[0-9]+)?$"),
];

struct Patterns {
    frames: Vec<(Format, Regex)>,
    message: Regex,
    /// A numbered line of source.
    excerpt: Regex,
    /// What stands between two traces.
    heading: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    frames: FORMATS
        .iter()
        .map(|&(format, source)| {
            (format, pattern(&source.replace("PATH", r"(?:[A-Za-z]:|file:)?[^ \t:()]+\.[A-Za-z+]+")))
        })
        .collect(),
    message: pattern(concat!(
        r#"^(?:E +|Caused by: |\[cause\]: |---> |Uncaught |Unhandled exception\. |Exception in thread "[^"]*" )?"#,
        r"(?:[A-Za-z0-9_.$:\\]*(?:Error|Exception|Warning|DoesNotExist)(?: \[[^\]]*\])?|(?:[a-z_]+\.)+[A-Z][A-Za-z]+",
        r"|panic|(?:fatal )?error(?:\[[A-Z0-9]+\])?|fatal|warning): +(?<said>.+)",
        r"|(?:^|[ \[])(?:ERROR|FATAL|CRITICAL|WARN|WARNING)[\]:]* +(?<logged>.+)",
    )),
    excerpt: pattern(r"^(?:>? *(?<number>[0-9]+) *\|(?<text>.*)|-+> *(?<pointed>[0-9]+) (?<rest>.*))"),
    heading: pattern(r"most recent call|^_{3,} .* _{3,}$|^goroutine [0-9]+ |Caused by: |\[cause\]: "),
});

/// What one line turned out to be.
#[derive(Default)]
pub(super) struct Read<'a> {
    pub(super) message: Option<&'a str>,
    /// Whether it belongs to a trace.
    pub(super) is_output: bool,
}

#[derive(Default)]
pub(super) struct FrameReader {
    /// Each with whether it is the cause of the one before.
    done: Vec<(Vec<Frame>, bool)>,
    /// As they were printed, and how the last one was.
    current: Vec<Frame>,
    format: Option<Format>,
    is_cause: bool,
    /// A heading has said that the innermost frame is printed first, whatever the format.
    is_callee_first: bool,
    /// What the next line is, if it is nothing else.
    expected: Expected,
    previous_line: String,
    /// The function and the marked line of the listing that pytest prints above a place.
    listing: Frame,
    excerpts: FxHashMap<u32, String>,
    has_output: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Expected {
    #[default]
    Anything,
    Source,
    Message,
}

impl FrameReader {
    pub(super) fn read<'a>(&mut self, whole_line: &'a str) -> Read<'a> {
        let line = whole_line[..whole_line.floor_char_boundary(LONGEST_LINE)].trim();
        let expected = std::mem::take(&mut self.expected);
        let read = self.frames(line).unwrap_or_else(|| self.other(line, whole_line, expected));
        line.clone_into(&mut self.previous_line);
        read
    }

    /// Whether a frame was in a form that only a tool prints.
    pub(super) fn has_output(&self) -> bool {
        self.has_output
    }

    /// Each with its innermost frame first, and a cause before its effect.
    pub(super) fn finish(mut self) -> Vec<Vec<Frame>> {
        self.end_trace();
        self.done.chunk_by_mut(|_, &(_, is_cause)| is_cause).for_each(<[_]>::reverse);
        let mut traces: Vec<Vec<Frame>> = self.done.into_iter().map(|(frames, _)| frames).collect();
        // One place may be printed twice, with its function and with its source.
        let mut known: FxHashMap<(String, u32), Frame> = FxHashMap::default();
        for _pass in 0..2 {
            for frame in traces.iter_mut().flatten() {
                let Some(place) = frame.place() else { continue };
                let twin = known.entry(place).or_default();
                twin.fill_from(frame);
                frame.fill_from(twin);
            }
        }
        // A panic's place comes again below the frames that report it.
        for trace in &mut traces {
            let Some(below) = (1..trace.len()).find(|&index| !trace[index].is_of_runtime()) else { continue };
            if trace[0].line.is_some() && trace[below].place() == trace[0].place() {
                trace.drain(..below);
            } else if trace[below].may_hold(&trace[0]) {
                let named = trace.drain(1..=below).next_back().unwrap_or_default();
                trace[0].fill_from(&named);
            }
        }
        let in_longer: FxHashSet<Frame> =
            traces.iter().filter(|trace| trace.len() > 1).map(|trace| trace[0].clone()).collect();
        traces.retain(|trace| trace.len() > 1 || !in_longer.contains(&trace[0]));
        traces
    }

    fn frames<'a>(&mut self, line: &'a str) -> Option<Read<'a>> {
        let may_be_frame = line.contains([':', '(', '"']);
        let (format, regex) = PATTERNS.frames.iter().find(|(_, regex)| may_be_frame && regex.is_match(line))?;
        let mut read = Read { message: None, is_output: true };
        // A trace may have lost its line breaks.
        for found in regex.captures_iter(line) {
            read.message = read.message.or(found.name("message").map(|message| message.as_str()));
            if read.message.is_none() && found.get_match().start() > 0 {
                read.message = message_in(&line[..found.get_match().start()]);
            }
            self.add(*format, &found);
        }
        self.expected = match format {
            Format::Site if read.message.is_none() && line.ends_with(':') => Expected::Message,
            Format::CallerFirst | Format::Diagnostic | Format::Bare => Expected::Source,
            _ => Expected::Anything,
        };
        Some(read)
    }

    fn add(&mut self, mut format: Format, found: &Captures<'_>) {
        let text = |group| found.name(group).map(|it| it.as_str());
        let mut frame = Frame::named(text("name").or(text("callee")).unwrap_or(""));
        (frame.path, frame.line) = (text("path").unwrap_or("").into(), text("line").and_then(|it| it.parse().ok()));
        match format {
            Format::CallerFirst if frame.names.is_empty() && text("name").is_none() => {
                frame.fill_from(&std::mem::take(&mut self.listing));
            }
            Format::Packaged if !frame.path.is_empty() => {
                let package = text("name").unwrap_or("").split('.').take_while(|it| it.starts_with(char::is_lowercase));
                frame.path = package.chain([frame.path.as_str()]).collect::<Vec<_>>().join("/");
            }
            Format::BelowItsName => {
                if let Some(named) =
                    self.current.pop_if(|last| last.path.is_empty() && self.previous_line.contains("::"))
                {
                    frame.fill_from(&named);
                } else if !found[0].contains("at ") {
                    let call = self.previous_line.strip_suffix(')').and_then(|call| call.rsplit_once('('));
                    let name = call.map(|(name, _)| name).or(self.previous_line.strip_prefix("created by "));
                    frame.fill_from(&Frame::named(name.and_then(|it| it.rsplit('/').next()).unwrap_or("")));
                    format = if name.is_some() { format } else { Format::Bare };
                }
            }
            Format::NamesCallee => {
                let callee = Frame { path: String::new(), line: None, ..frame.clone() };
                self.current
                    .last_mut()
                    .filter(|last| !last.path.is_empty())
                    .into_iter()
                    .for_each(|last| last.fill_from(&callee));
                (frame.names, frame.is_closure) = (Vec::new(), false);
            }
            _ => {}
        }
        let stands_alone = |format| matches!(format, Format::Diagnostic | Format::Bare);
        let goes_on = self.format.is_some_and(|before| match format {
            Format::Bare => before == Format::Bare,
            Format::Site | Format::Diagnostic => false,
            _ => !stands_alone(before) && (before == Format::CallerFirst) == (format == Format::CallerFirst),
        });
        if !goes_on {
            self.end_trace();
        }
        // The frames above one that panics are those of the machinery that reports it.
        if frame.names == ["panic"] {
            return self.current.clear();
        }
        if let Some(source) = frame.line.and_then(|line| self.excerpts.remove(&line)) {
            frame.source = source;
        }
        self.has_output |= format != Format::Bare;
        self.format = Some(format);
        self.current.push(frame);
    }

    fn other<'a>(&mut self, line: &'a str, whole_line: &str, expected: Expected) -> Read<'a> {
        let output = Read { message: None, is_output: true };
        let message = message_in(line).or((expected == Expected::Message).then_some(line));
        let is_heading = PATTERNS.heading.is_match(line);
        // pytest prints the message above the place that raised it.
        if is_heading || message.is_some() && expected != Expected::Message && !line.starts_with("E ") {
            self.end_trace();
            self.is_cause |= line.contains("Caused by: ") || line.contains("[cause]: ");
            self.is_callee_first = line.contains("most recent call first");
        }
        if is_heading || message.is_some() {
            return Read { message, ..output };
        }
        if let Some(found) = PATTERNS.excerpt.captures(line) {
            let text = |a, b| found.name(a).or(found.name(b)).map_or("", |it| it.as_str());
            self.add_excerpt(text("number", "pointed").parse().unwrap_or(0), text("text", "rest").trim());
            return output;
        }
        if let Some(marked) = line.strip_prefix(">  ") {
            self.listing.source = marked.trim().into();
        } else if let Some((name, _)) =
            line.trim_start_matches("async ").strip_prefix("def ").and_then(|it| it.split_once('('))
        {
            self.listing = Frame::named(name);
        }
        let is_source = expected == Expected::Source && whole_line.starts_with(char::is_whitespace);
        if let Some(last) = self.current.last_mut().filter(|last| is_source && last.source.is_empty()) {
            // A numbered listing marks its own line further down.
            if !line.starts_with(|c: char| c.is_ascii_digit() || c == '|') {
                last.source = line.into();
            }
            return output;
        }
        Read { message: None, is_output: !self.current.is_empty() && is_call_with_addresses(line) }
    }

    fn add_excerpt(&mut self, number: u32, text: &str) {
        match self
            .current
            .last_mut()
            .filter(|last| last.line.is_none_or(|line| line == number) && !last.path.is_empty())
        {
            Some(last) => (last.line, last.source) = (Some(number), text.into()),
            None => drop(self.excerpts.insert(number, text.into())),
        }
    }

    fn end_trace(&mut self) {
        let mut frames = std::mem::take(&mut self.current);
        if self.format.take() == Some(Format::CallerFirst) && !self.is_callee_first {
            frames.reverse();
        }
        if !frames.is_empty() {
            self.done.push((frames, std::mem::take(&mut self.is_cause)));
        }
    }
}

fn message_in(line: &str) -> Option<&str> {
    let found = PATTERNS.message.captures(line)?;
    found.name("said").or(found.name("logged")).map(|message| message.as_str().trim())
}

/// The first line of a frame of Go.
fn is_call_with_addresses(line: &str) -> bool {
    line.ends_with("(...)") || line.ends_with(')') && line.contains("0x")
}

impl Frame {
    /// Takes apart a function's name as any runtime prints it.
    fn named(printed: &str) -> Self {
        let is_closure = ["lambda", "closure", "block ", ">b__", ".func"].iter().any(|mark| printed.contains(mark));
        let printed = match printed.strip_prefix("new ") {
            Some(class) => &format!("{class}.constructor"),
            None => printed.rsplit(" in ").next().unwrap_or(printed),
        };
        // `<Cart as Total>::sum` is in `Cart`. `<Place>b__0` and `<Place>d__2.MoveNext` are parts of `Place`.
        let printed =
            match printed.strip_prefix('<').and_then(|it| Some((it.split_once(" as ")?.0, it.rsplit_once(">::")?.1))) {
                Some((owner, member)) => &format!("{}::{member}", owner.split('<').next().unwrap_or(owner)),
                None => printed,
            };
        let mut names: Vec<String> = Vec::new();
        for piece in printed
            .replace("[...]", "")
            .replace("->", ".")
            .replace("..ctor", ".constructor")
            .replace("<init>", "constructor")
            .split(['.', ':', '#', '\\', '+'])
        {
            if let Some((written, _)) = piece
                .trim_start_matches('<')
                .split_once('>')
                .filter(|(name, rest)| !name.is_empty() && rest.contains("__"))
            {
                names.push(written.into());
                break;
            }
            let piece = piece.trim_start_matches(['(', '*']).split(['<', '[', '`', ')', '{']).next().unwrap_or("");
            let is_hash =
                piece.len() == 17 && piece.starts_with('h') && piece[1..].bytes().all(|byte| byte.is_ascii_hexdigit());
            let is_made_up = |part: &str| {
                let unnumbered = part.trim_end_matches(|c: char| c.is_ascii_digit());
                unnumbered.is_empty()
                    || matches!(part, "lambda" | "default") && piece.contains('$')
                    || unnumbered == "func" && part != "func"
            };
            names.extend(piece.split('$').filter(|part| !is_hash && !is_made_up(part)).map(String::from));
        }
        // `Object.<anonymous>` names no function.
        if printed.ends_with("<anonymous>")
            || printed.ends_with("{closure}")
            || printed.contains(' ') && !printed.contains("::")
        {
            names.clear();
        }
        Self { names, is_closure, ..Self::default() }
    }

    pub(super) fn is_of_runtime(&self) -> bool {
        self.names.len() > 1 && RUNTIME_NAMESPACES.contains(&self.names[0].as_str())
    }

    /// Whether this function without a place is in the module of that place without a function.
    fn may_hold(&self, site: &Self) -> bool {
        let path = ForeignPath::new(&site.path);
        let is_module =
            self.names.iter().any(|name| name == path.stem()) || ["main", "lib", "mod"].contains(&path.stem());
        self.path.is_empty() && site.names.is_empty() && !path.is_installed() && is_module
    }

    fn place(&self) -> Option<(String, u32)> {
        Some((self.path.trim_start_matches("./").into(), self.line?))
    }

    fn fill_from(&mut self, other: &Self) {
        if self.names.is_empty() && !self.is_closure {
            (self.names, self.is_closure) = (other.names.clone(), other.is_closure);
        }
        if self.source.is_empty() {
            self.source.clone_from(&other.source);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_what_the_compiler_added() {
        for (printed, expected) in [
            ("shop.Order$Line.lambda$place$0", "shop Order Line place"),
            ("shop.Order.<init>", "shop Order constructor"),
            ("Shop.Order.<>c__DisplayClass0_0.<Place>b__0", "Shop Order Place"),
            ("Shop.Order+<Place>d__2.MoveNext", "Shop Order Place"),
            ("Shop.Cache`1.Get[T]", "Shop Cache Get"),
            ("shop.(*Stock[...]).Reserve.func1.2", "shop Stock Reserve"),
            ("<store::Cart<T> as core::iter::Sum>::sum::{{closure}}::h0123456789abcdef", "store Cart sum"),
            ("block (2 levels) in Shop::Stock#reserve", "Shop Stock reserve"),
            ("Shop\\Stock->reserve", "Shop Stock reserve"),
            ("new Stock", "Stock constructor"),
            ("Object.<anonymous>", ""),
            ("<module>", ""),
        ] {
            assert_eq!(Frame::named(printed).names.join(" "), expected, "{printed}");
        }
    }

    #[test]
    fn each_format_gives_its_place() {
        for (text, expected) in [
            (
                "File ~/env/shop/cart.py:12, in Cart.add(self, item)\n     11 x = 1\n---> 12 y = 2",
                "~/env/shop/cart.py 12 Cart.add y = 2",
            ),
            ("/env/shop/cart.py in add(self, item)\n     11 x = 1\n---> 12 y = 2", "/env/shop/cart.py 12 add y = 2"),
            ("web_1  |     at async Cart.add (C:\\My Shop\\cart.js:12:3)", "C:\\My Shop\\cart.js 12 Cart.add "),
            ("    > 12 |   y = 2\n      at add (src/cart.ts:12:3)", "src/cart.ts 12 add y = 2"),
            ("add@http://localhost:3000/src/cart.js:12:3", "http://localhost:3000/src/cart.js 12 add "),
            ("\tat app//shop.Cart.add(Cart.kt:12) ~[shop.jar:1.0]", "shop/Cart.kt 12 shop.Cart.add "),
            ("    #1 0x55d0 in cart_add /src/cart.c:12:3", "/src/cart.c 12 cart_add "),
            ("#1  0x55d0 in cart_add (n=1) at cart.c:12", "cart.c 12 cart_add "),
            ("src/cart.ts(12,3): error TS2322: No.", "src/cart.ts 12  "),
            ("[ERROR] /src/Cart.java:[12,3] cannot find symbol", "/src/Cart.java 12  "),
            ("./cart.go:12:3: undefined: y", "./cart.go 12  "),
            ("    cart_test.go:12: got 1", "cart_test.go 12  "),
            ("     # ./lib/cart.rb:12:in 'Cart#add'", "./lib/cart.rb 12 Cart.add "),
        ] {
            let mut reader = FrameReader::default();
            for line in text.lines() {
                reader.read(line);
            }
            assert!(reader.has_output(), "{text}");
            let Frame { path, line, names, source, .. } = &reader.finish()[0][0];
            assert_eq!(format!("{path} {} {} {source}", line.unwrap(), names.join(".")), expected);
        }
    }
}
