//! Decoding, diffing and masking text.

use rutter_repo::{decode, encode_like, hunks};
use rutter_secrets::{MARKER, find, mask, mask_in};

use crate::Target;

/// A file's bytes, [`CUT`], and the text that an edit gives it.
pub const TEXT: Target = Target { run: text, seeds: text_seeds };

const CUT: &[u8] = b"<>";

fn text(input: &[u8]) -> bool {
    let cut = input.windows(CUT.len()).position(|window| window == CUT);
    let (original, new) = cut.map_or((input, &[][..]), |at| (&input[..at], &input[at + CUT.len()..]));
    let Ok(old) = decode(original.into()) else { return false };
    if let Ok(saved) = encode_like(original, &old) {
        assert_eq!(saved, original, "saving a file unchanged keeps its bytes");
    }
    let new = String::from_utf8_lossy(new);
    let _ = encode_like(original, &new);

    let mut patched: Vec<&str> = old.split_terminator('\n').collect();
    let hunks = hunks(&old, &new, 0);
    for hunk in hunks.iter().rev() {
        let start = (hunk.old_start - u32::from(hunk.old_lines > 0)) as usize;
        patched.splice(start..start + hunk.old_lines as usize, hunk.lines.iter().filter_map(|it| it.strip_prefix('+')));
    }
    assert_eq!(patched, Vec::from_iter(new.split_terminator('\n')), "the hunks lead from the old text to the new");
    true
}

fn text_seeds() -> Vec<Vec<u8>> {
    let old = "\u{feff}def größe():\r\n    return 1\r\n";
    let originals: [Vec<u8>; 7] = [
        old.into(),
        old.replace('\n', "").into(),
        old.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        old.encode_utf16().skip(1).flat_map(u16::to_be_bytes).collect(),
        old.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        b"# coding: latin-1\ndef gr\xf6\xdfe():\n    return 1\n".into(),
        b"// \x8d\x87\x8cv\x82\xcc\x8b\xe0\x8az\n    return 1".into(),
    ];
    originals.map(|original| [&original, CUT, "def größe():\n    x = '€'\n    return 1\n".as_bytes()].concat()).into()
}

pub const SECRETS: Target = Target { run: secrets, seeds: secret_seeds };

fn secrets(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (found, masked) = (find(&text), mask(&text));
    assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{found:?}");
    for masked in [&masked, &mask_in("a.yaml", &text)] {
        assert_eq!(masked.matches('\n').count(), text.matches('\n').count(), "every line keeps its number");
    }
    assert!(mask(&masked).matches(MARKER).count() >= found.len(), "masks outlast a second masking");
    let key = "Jd5Wq2Zt8Lm3Vx7Rb4Nc9Hs6";
    let followed = format!("{text}&api_key={key}");
    assert!(!mask(&followed).ends_with(key), "no text hides the secret that follows it");
    !found.is_empty()
}

/// Put together here so that scanners do not take this file for a leak.
fn secret_seeds() -> Vec<Vec<u8>> {
    let key = ["-----BEGIN", "PRIVATE KEY-----\n§\n§\nAb3=\n-----END PRIVATE KEY-----"].join(" ");
    let forms = [
        "ghp_§ xoxb-1234567-§ sk-proj-§",
        "eyJ§.eyJ§.§",
        "postgres://app:§@db.internal/shop?token=§&page=2",
        "DB_PASSWORD=§\nAuthorization: Bearer §",
        "{\"password\": \"§\", 'apiKey': '§'}",
        "The staging password is §, ask before use",
        &key,
        &key.replace('\n', "\\n"),
    ];
    forms.map(|form| form.replace('§', "w4Hn8QzL2vRk6TdY9cXp3MbJ7sFg5AeU1oNi0KqV").into()).into()
}
