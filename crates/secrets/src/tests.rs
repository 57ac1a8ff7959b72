use super::*;

/// Made up. Tokens are put together at run time so that scanners do not take this file for a leak.
const NOISE: &str = "q7Zr2LmX9vKd4TpB8wYc1NhG6sFj3AeU5oRi0MkV7xQz2Lb9";

#[test]
fn issued_tokens_are_masked_by_kind() {
    let upper = NOISE.to_uppercase();
    for (token, kind) in [
        (format!("AKIA{}", &upper[..16]), "aws-key"),
        (format!("ghp_{}", &NOISE[..36]), "github-token"),
        (format!("github_pat_{NOISE}"), "github-token"),
        (format!("glpat-{}", &NOISE[..20]), "gitlab-token"),
        (format!("xoxb-1234567-{NOISE}"), "slack-token"),
        (format!("sk_live_{NOISE}"), "stripe-key"),
        (format!("AIza{}", &NOISE[..35]), "google-key"),
        (format!("npm_{NOISE}"), "npm-token"),
        (format!("pypi-AgE{NOISE}"), "pypi-token"),
        (format!("hf_{NOISE}"), "huggingface-token"),
        (format!("SG.{}.{NOISE}", &NOISE[..22]), "sendgrid-key"),
        (format!("eyJ{NOISE}.eyJ{NOISE}.{NOISE}"), "jwt"),
        (format!("sk-proj-{NOISE}"), "api-key"),
    ] {
        assert_eq!(mask(&format!("clé «{token}» ok")), format!("clé «[masked:{kind}]» ok"));
        assert_eq!(mask(&format!("token = '{token}'")), format!("token = '[masked:{kind}]'"));
    }
}

#[test]
fn values_are_masked_where_they_stand() {
    for (template, value, kind) in [
        ("postgres://app:§@db.internal/shop", "tiger", "password"),
        ("redis://:§@localhost", "p@ss", "password"),
        ("DB_PASSWORD=§", "hunter2", "password"),
        ("{\"password\": \"§\"}", "Tr0ub4dor&3", "password"),
        ("let password: &str = \"§\";", "winter2031", "password"),
        ("The staging password is §, ask before use", "winter2031", "password"),
        ("Server=db;Pwd=§;Database=shop", "W1nter!x", "password"),
        ("connect(\"host=db user=app password=§ dbname=shop\")", "s3cr3tPw9", "password"),
        ("connect('password=§ host=db')", "s3cr3tPw9", "password"),
        ("mysql --password=§ shop", "s3cr3t99", "password"),
        ("Authorization: Bearer §", NOISE, "token"),
        ("https://hooks.slack.com/services/§", NOISE, "slack-webhook"),
        ("aws_secret_access_key = §", NOISE, "secret"),
        ("config['apiKey'] = '§'", "9f86d081884c7d659a2feaa0c55ad015", "secret"),
        ("GET /v1?token=§&page=2", NOISE, "secret"),
        ("GET /v1?token=none&api_key=§&page=2", NOISE, "secret"),
        ("login(token=first,secret='§')", NOISE, "secret"),
        ("token = next_token = '§'", NOISE, "secret"),
        ("the API key is §.", NOISE, "secret"),
    ] {
        let masked = template.replace('§', &format!("[masked:{kind}]"));
        assert_eq!(mask(&template.replace('§', value)), masked);
        assert_eq!(mask(&masked), masked);
    }
}

#[test]
fn ordinary_code_and_prose_stay_verbatim() {
    for text in [
        "password = request.POST['password1']",
        "login(user, password=password2)",
        "login(password=self.cleaned.new1)",
        "password = hash_sha256(raw)",
        "if password == other1 {",
        "password: Option<Sha256>,",
        "The password is hashed with argon2 before it is stored",
        "PASSWORD=${DB_PASSWORD_2}",
        "password: \"<your password 1>\"",
        "token = \"end_of_file\"",
        "token = nextTokenAfterUtf8Bom",
        "secret_key = os.environ.get('SECRET_KEY')",
        "api_key: \"xxxxxxxxxxxxxxxxxxxxxxxx\"",
        "postgres://user:password@localhost/db and https://example.org:8080/a@b",
        "task-runner-with-a-very-long-name and sk-learn-compatible-estimators",
        "Fixed in commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
        "[masked:slack-token]=9f86d081884c7d659a2feaa0c55ad015",
        "Basic authentication/authorization",
        "if line == \"-----BEGIN RSA PRIVATE KEY-----\" {",
    ] {
        assert_eq!(find(text), [], "{text}");
    }
}

#[test]
fn a_private_key_keeps_its_lines() {
    let (begin, end) = (["-----BEGIN", "PRIVATE KEY-----"].join(" "), "-----END PRIVATE KEY-----");
    for eol in ["\n", "\r\n"] {
        let text = [&begin, NOISE, NOISE, "Ab3=", end, "next"].join(eol);
        let line = "[masked:private-key]";
        assert_eq!(mask(&text), [&begin, line, line, line, end, "next"].join(eol));
    }
    let in_json = [&begin, NOISE, "Ab3=", end].join("\\n");
    assert_eq!(mask(&in_json), [&begin, "[masked:private-key]", end].join("\\n"));
    assert_eq!(mask(&format!("{begin} {NOISE} {NOISE}")), format!("{begin} [masked:private-key]"));
}

#[test]
fn a_key_is_known_without_its_header_or_footer_and_the_code_after_it_stays() {
    for opening in ["MIIEvQIBADANBgkqhkiG9w0BAQEFAAS", "LS0tLS1CRUdJTiBQUklW"] {
        let text = format!("pem = HEADER + '{opening}{NOISE}' +\n  '{NOISE}' + FOOTER\nparse(pem)");
        assert_eq!(
            mask(&text),
            "pem = HEADER + '[masked:private-key]' +\n  '[masked:private-key]' + FOOTER\nparse(pem)"
        );
    }
    let public = format!("-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOC{NOISE}\n-----END PUBLIC KEY-----");
    let parser = "strip(\"-----BEGIN PRIVATE KEY-----\");\nremoveTheLineBreaksOfThePem();\nstrip(\"-----END PRIVATE KEY-----\");";
    assert_eq!((find(&public), find(parser)), (vec![], vec![]));
}

#[test]
fn a_bare_word_is_a_value_only_in_settings() {
    assert_eq!(mask_in("a.yaml", "password: aubergine"), "password: [masked:password]");
    assert_eq!(mask_in("a.js", "password: aubergine"), "password: aubergine");
}

/// Every name and sign, next to every other and to letters of several bytes.
#[test]
fn no_text_panics_or_loses_a_line() {
    #[rustfmt::skip]
    let pieces = [
        "password", "API_KEY", "key", "name", "value", "BEGIN PRIVATE KEY", "END", "IBAAKBgQ", NOISE, "é", "𝄞", " ", "\n",
        "=", ":", "\"", "'", "\\", "%", "&#", "(", ")", ",", "<", ">", "${", "|", "[[", "-", "://", "@", "curl -u ",
    ];
    let mut chance = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..chance.usize(..24)).map(|_| pieces[chance.usize(..pieces.len())]).collect();
        assert_eq!(mask_in("a.yaml", &text).matches('\n').count(), text.matches('\n').count(), "{text}");
    }
}

#[test]
fn what_a_string_interpolates_is_no_secret() {
    for code in ["print(f\"password={password!r}\")", "get(\"/a?password=#{pw1}\")", "f\"host=db password={pw1}\""] {
        assert_eq!(mask(code), code);
    }
}
