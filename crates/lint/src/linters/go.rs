use serde_json::{Deserializer, Value};

use super::{Linter, Setup, text};
use crate::Diagnostic;
use crate::process::Output;

pub(super) static VET: Linter = Linter {
    name: "go vet",
    extensions: &["go"],
    setup: Setup::Nearest(&["go.mod"]),
    invocation: |job| job.start("go", &[], &["vet", "-json", "./..."]),
    read,
    says_it_is_missing: None,
    stops_at: |found| !found.is_warning,
    fallback: None,
};

/// The analysers report as JSON, on either stream according to Go's version, and the compiler in lines.
fn read(output: &Output) -> Option<Vec<Diagnostic>> {
    let lines = output.stdout.lines().chain(output.stderr.lines());
    let (json, plain): (Vec<&str>, Vec<&str>) = lines.partition(|line| line.starts_with(['{', '}', '\t']));
    let error = |line: &str| {
        let (place, message) = line.trim_start_matches("vet: ").split_once(": ")?;
        Some(Diagnostic { message: message.into(), ..at(place)? })
    };
    let mut found: Vec<Diagnostic> = plain.into_iter().filter_map(error).collect();
    if !output.succeeded && found.is_empty() {
        return None;
    }
    // The compiler indents the details of an error too.
    let mut is_inside = false;
    let json = json.into_iter().filter(|line| {
        is_inside = *line == "{" || is_inside && *line != "}";
        is_inside || !line.starts_with('\t')
    });
    let json = json.collect::<String>();
    for report in Deserializer::from_str(&json).into_iter::<Value>() {
        let report = report.ok()?;
        for (analyser, findings) in report.as_object()?.values().filter_map(Value::as_object).flatten() {
            for finding in findings.as_array().into_iter().flatten() {
                let (code, message) = (Some(analyser.clone()), text(&finding["message"])?);
                found.push(Diagnostic { is_warning: true, code, message, ..at(finding["posn"].as_str()?)? });
            }
        }
    }
    Some(found)
}

/// `a.go:7:2`, or `a.go:7`.
fn at(place: &str) -> Option<Diagnostic> {
    let (stem, position) = place.rsplit_once(".go:")?;
    let (line, column) = position.split_once(':').unwrap_or((position, "1"));
    let (line, column) = (line.parse().ok()?, column.parse().ok()?);
    Some(Diagnostic { file: format!("{stem}.go"), line, column, ..Diagnostic::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_are_warnings_and_what_does_not_compile_is_an_error() {
        let report = "{}\n{\n\t\"m\": {\"printf\": [{\"posn\": \"/m/a.go:3:24\", \"message\": \"bad: %d\"}]}\n}\n{}\n";
        let errors = "# m/sub\nvet: sub/b.go:2:23: too few values\n\thave ()\n";
        for (stdout, stderr) in [(report.into(), errors.into()), (String::new(), format!("# m\n{report}{errors}"))] {
            let found = read(&Output { succeeded: false, stdout, stderr }).unwrap();
            let found: Vec<_> = found.iter().map(|it| (&*it.file, it.line, it.is_warning, &*it.message)).collect();
            assert_eq!(found, [("sub/b.go", 2, false, "too few values"), ("/m/a.go", 3, true, "bad: %d")]);
        }
    }
}
