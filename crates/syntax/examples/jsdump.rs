use std::io::{BufRead, Write};
fn main() {
    let mode = std::env::args().nth(1).unwrap_or_default();
    let mut out = std::io::BufWriter::new(std::io::stdout());
    for path in std::io::stdin().lock().lines().map(Result::unwrap) {
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        let Some(language) = rutter_syntax::detect(&path, &text) else { continue };
        let t = std::time::Instant::now();
        let Ok(buf) =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| rutter_syntax::extract(language, &text)))
        else {
            writeln!(out, "{path}\tPANIC").unwrap();
            continue;
        };
        let facts = buf.facts();
        if mode == "time" {
            writeln!(
                out,
                "{path}\tT\t{:?}\t{} defs {} refs {} gaps",
                t.elapsed(),
                facts.defs().len(),
                facts.refs().len(),
                facts.gaps().len()
            )
            .unwrap();
        }
        for gap in facts.gaps().iter().take(if mode == "time" { 1 } else { 30 }) {
            writeln!(
                out,
                "{path}\tG\t{}\t{}\t{:?}\t{}",
                gap.start_line,
                gap.end_line,
                gap.kind(),
                facts.str(gap.cause)
            )
            .unwrap();
        }
        if mode == "time" {
            out.flush().unwrap();
        }
        if mode == "check" {
            let Ok(d) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                rutter_syntax::extract_detailed(language, &text)
            })) else {
                writeln!(out, "{path}\tPANIC").unwrap();
                continue;
            };
            let f = d.facts.facts();
            let ok = facts.is_well_formed(text.lines().count() as u32)
                && f.refs().len() == facts.refs().len()
                && f.bindings().len() == facts.bindings().len()
                && facts.defs().iter().all(|d| text.get(d.start as usize..d.end as usize).is_some());
            if !ok {
                writeln!(out, "{path}\tBAD").unwrap();
            }
        }
        if mode == "all" {
            for id in facts.def_ids() {
                let d = facts.def(id);
                writeln!(
                    out,
                    "{path}\tD\t{}\t{:?}\t{}\t{}-{}\t{}-{}\t{:x}\t{}\t{}",
                    facts.qualified_name(id).replace('\n', " "),
                    d.kind(),
                    d.line,
                    d.start_line,
                    d.end_line,
                    d.start,
                    d.end,
                    d.flags.bits() & 0x1fff | (d.flags.bits() >> 13 & 1),
                    facts.str(d.signature),
                    facts.str(d.doc)
                )
                .unwrap();
            }
            for r in facts.refs().iter() {
                writeln!(
                    out,
                    "{path}\tR\t{}\t{:?}\t{}\t{}\t{}",
                    facts.str(r.name),
                    r.role(),
                    r.line,
                    r.column,
                    r.within.get().map_or(String::new(), |d| facts.qualified_name(d).replace('\n', " "))
                )
                .unwrap();
            }
        }
    }
}
