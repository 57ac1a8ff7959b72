//! Results to standard output; progress and warnings to standard error.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rutter_workspace::{Answer, Caller, Error, Progress, Result, Waiter};
use serde_json::Value;

/// Work that is over sooner needs no bar.
const BAR_DELAY: Duration = Duration::from_millis(150);

pub(super) struct Terminal {
    started: Instant,
    /// It draws only on a terminal.
    bar: OnceLock<ProgressBar>,
}

impl Terminal {
    pub(super) fn open() -> Self {
        if log::set_logger(&Warnings).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        Self { started: Instant::now(), bar: OnceLock::new() }
    }

    pub(super) fn print(&self, result: &str) -> Result<()> {
        self.clear();
        writeln!(io::stdout().lock(), "{result}").or_else(unless_closed)
    }

    /// Prints a tool's answer. If that is a failed check, so is the command.
    pub(super) fn print_answer(&self, answer: Answer, failure: Option<&'static str>) -> Result<()> {
        self.print(&answer.json.map_or(answer.text, |json| Value::Object(json).to_string()))?;
        if answer.passed { Ok(()) } else { Err(Error::failed(failure.unwrap_or("the check did not pass"))) }
    }

    /// Standard output, for a long result. The bar gives way to it.
    pub(super) fn output(&self) -> impl Write + '_ {
        BufWriter::with_capacity(1 << 16, Output(self))
    }

    fn clear(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}

impl Caller for Terminal {
    fn name(&self) -> String {
        "command line".into()
    }

    fn waiter(&self) -> Option<Arc<dyn Waiter>> {
        Some(Arc::new(Shell))
    }

    fn progress(&self, Progress { stage, done, total }: Progress<'_>) {
        if self.started.elapsed() < BAR_DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg:12} [{bar:40}] {human_pos}/{human_len}");
            ProgressBar::no_length().with_style(style.expect("the template is valid").progress_chars("=> "))
        });
        bar.set_message(stage.to_owned());
        bar.set_length(total.max(done));
        bar.set_position(done);
    }
}

struct Shell;

impl Waiter for Shell {
    /// The main thread is the one that is stuck. A process may end at any moment without harm.
    fn give_up(&self, error: Error) {
        report(format_args!("error: {error}"));
        std::process::exit(1);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
    }
}

struct Output<'a>(&'a Terminal);

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.clear();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// A reader that has had enough, such as `head`, is no failure.
pub(super) fn unless_closed(error: io::Error) -> Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error.into()) }
}

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub(super) fn report(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{message}");
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("rutter")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            report(format_args!("warning: {}", rutter_workspace::text::sanitize(&record.args().to_string())));
        }
    }

    fn flush(&self) {}
}
