//! Telling text that people wrote from text that a machine generated.

/// For each letter, those that commonly follow it in English and in the names of programs.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklorstuy", "adegilorsuy", "abcdefgilmnopqrstvwxy", "aefilortuy",
    "aeghilnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "aeosu", "aeins", "adefilopstuvy", "abeimopsuy",
    "acdefgiklnopstuvy", "abcdefgiklmnoprstuvwxy", "adehiloprstuy", "lu", "abcdefgiklmnoprstuvy", "acehiklmopqstuwy",
    "acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors", "aceipty", "elmnopst", "aeio",
];

/// Terms of the trade that hold a digit or no vowel, and so would pass for noise.
#[rustfmt::skip]
const TERMS: &[&str] = &[
    "aes128", "aes256", "argon2", "b64", "base32", "base58", "base64", "bcrypt", "bytes32", "chacha20", "curve25519",
    "ec2", "ed25519", "ed448", "erc20", "hmac", "i18n", "int16", "int32", "int64", "int8", "ipv4", "ipv6", "k8s", "md5",
    "oauth2", "p256", "p384", "p521", "pbkdf2", "pkcs12", "pkcs8", "rs256", "rsa2048", "secp256k1", "sha1", "sha224",
    "sha256", "sha384", "sha512", "utf16", "utf-16", "utf8", "utf-8", "varchar2", "win32", "x25519", "x509",
];

/// The runs of letters in a name, parted where its case changes: `HTTPServer_v2` has `HTTP`, `Server` and `v`.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let small = rest[capitals..].bytes().take_while(u8::is_ascii_lowercase).count();
        let word;
        (word, rest) = rest.split_at(if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small });
        (!word.is_empty()).then_some(word)
    })
}

/// Whether `word` is in a list that spaces separate, in any case.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

pub(crate) fn has_term(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    TERMS.iter().any(|term| lower.contains(term))
}

/// Whether half of its letters and digits make words.
pub(crate) fn is_wordy(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    // Abbreviations spell nothing, but chance seldom gives every one a capital and two small letters.
    let is_hump = |word: &str| word.len() >= 3 && !word[1..].contains(char::is_uppercase);
    if digits == 0 && words(value).count() >= 3 && words(value).all(is_hump) {
        return true;
    }
    let lower = value.to_ascii_lowercase();
    let in_terms: usize = TERMS.iter().filter(|term| lower.contains(*term)).map(|term| term.len()).sum();
    let in_words: usize = words(value).filter(|word| is_word(word)).map(str::len).sum();
    let letters = value.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_hex = value.len() >= 16 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    !is_hex && (in_terms + in_words) * 2 > letters + digits
}

fn is_word(word: &str) -> bool {
    let is_rare = |pair: &&[u8]| {
        let followers = FOLLOWERS[usize::from(pair[0].to_ascii_lowercase() - b'a')];
        !followers.as_bytes().contains(&pair[1].to_ascii_lowercase())
    };
    // Words that are run together meet in any pair.
    word.len() >= 3 && word.as_bytes().windows(2).filter(is_rare).count() <= word.len() / 7
}

/// Whether it has a long run of letters and digits, and is not made of words.
pub(crate) fn is_random(value: &str) -> bool {
    if value.len() < 12 {
        return false;
    }
    let runs = || value.split(|c: char| !c.is_ascii_alphanumeric());
    let is_choppy = |run: &&str| {
        run.contains(|c: char| c.is_ascii_digit()) && words(run).count() >= if value.len() < 32 { 2 } else { 1 }
    };
    let is_one_word = |run: &str| words(run).next() == Some(run);
    let is_long = runs().any(|run| run.len() >= 10 && !is_one_word(run))
        || value.len() >= 16 && runs().filter(is_choppy).count() >= 2;
    is_long && !is_number(value) && value.is_ascii() && !has_filler(value) && !is_wordy(value)
}

/// In hex, it is no longer than the address of a contract. A key is.
pub(crate) fn is_number(value: &str) -> bool {
    let digits = value.strip_prefix("0x").map(|digits| digits.trim_end_matches(['U', 'L', 'u', 'l']));
    digits.is_some_and(|digits| digits.len() <= 40 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        || !value.contains(char::is_alphabetic)
}

pub(crate) fn has_filler(value: &str) -> bool {
    ["xxxxx", "XXXXX", "0000000000"].iter().any(|filler| value.contains(filler))
}
