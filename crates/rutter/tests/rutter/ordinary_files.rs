//! Files as people save them, and files that nobody meant as source.

use serde_json::json;

use crate::support::Project;

const CLEAN: &str =
    "# Prüfung der Größe für das Café\ndef größe():\n    pass\n\ndef zahle():\n    return größe(), 'élève'\n";

fn callers(path: &str, bytes: &[u8]) -> String {
    let project = Project::new(&[]);
    project.write(path, bytes);
    project.tidy(&project.serve(&[]).text("code_trace", json!({"symbol": format!("{path}#größe")})))
}

#[test]
fn every_way_of_saving_gives_the_same_answer() {
    let path = "mein Laden/käse 店.py";
    let clean = callers(path, CLEAN.as_bytes());
    assert!(clean.ends_with("\nmein Laden/käse 店.py\n6\tzahle: return größe(), 'élève'"), "{clean}");
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    for (how, bytes) in [
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("a BOM and CRLF", windows.into_bytes()),
        ("no final newline", CLEAN.trim_end().into()),
    ] {
        assert_eq!(callers(path, &bytes), clean, "{how}");
    }
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    assert_eq!(callers(path, &latin), format!("{clean}\nEncoding guessed: windows-1252 for {path}."));
}

#[test]
fn half_written_code_keeps_the_rest_and_says_so() {
    let answer = callers("shop.py", format!("{CLEAN}\ndef next_one(a,\n").as_bytes());
    assert!(answer.contains("parsed only in part: shop.py:8") && answer.contains("\n6\tzahle: "), "{answer}");
}

#[cfg(unix)]
#[test]
fn what_cannot_be_source_is_reported_and_the_rest_is_indexed() {
    use crate::support::column;

    let project = Project::new(&[("shop.py", CLEAN)]);
    project.write("deep.py", format!("x = {}{}\n", "[\n".repeat(100_000), "]\n".repeat(100_000)));
    project.write("line.py", vec![b'a'; 50 << 20]);
    project.write("image.py", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    std::os::unix::fs::symlink("loop.py", project.root().join("loop.py")).unwrap();
    std::os::unix::fs::symlink(".", project.root().join("again")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(project.root().join("fifo.py")).status().unwrap().success());

    let mut client = project.serve(&[]);
    assert!(client.text("code_trace", json!({"symbol": "größe"})).contains("1 call site"));
    let spots = client.json("index_status", json!({"view": "blindspots"}))["blindspots"].take();
    let found: Vec<_> =
        column(&spots, "file").iter().zip(column(&spots, "cause")).map(|(a, b)| format!("{a}: {b}\n")).collect();
    expect_test::expect![[r#"
        deep.py: nested too deeply: more than 4000 operators or Python's 200 brackets
        fifo.py: not a regular file
        image.py: binary
        line.py: too large (52428800 bytes; the limit is 4194304)
        loop.py: a symbolic link to loop.py
    "#]]
    .assert_eq(&found.concat());
    client.close();
}

#[test]
fn a_checkout_that_cannot_hold_the_index_still_works() {
    // Permissions do not stop root, as whom tests often run; a file in the folder's place stops anyone.
    let project = Project::new(&[("shop.py", CLEAN), (".rutter", "")]);
    assert!(project.serve(&[]).text("code_trace", json!({"symbol": "größe"})).contains("1 call site"));
    assert!(project.run(&["index"]).contains("0 files parsed"));
    assert!(project.run(&["doctor"]).contains("index: /home/"));
}
