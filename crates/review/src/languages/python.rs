//! Python, in notebooks too.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{always_high, always_medium, first_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source: |written| written.starts_with("input("),
    sanitizers: &["format_html", "render_to_string"],
    propagating_functions: &["str", "text", "dedent", "gettext_lazy", "compile"],
    wrappers: |_| &[UNWRAPPED, ("if x:\n", ""), ("if x: pass\n", ""), ("try: pass\n", "")],
    read_environment: |code, _, variable| code.imports("os").then(|| format!("os.environ[\"{variable}\"]")),
    ..LanguageRules::DEFAULT
};

/// A notebook is JSON, and a piece of a cell is not.
pub(super) static NOTEBOOK: LanguageRules =
    LanguageRules { wrappers: |_| &[UNWRAPPED], parses_fragments: false, ..RULES };

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["eval", "exec", "builtins.eval", "builtins.exec"], first_argument),
    call(&shell::RULE, &["os.system", "os.popen", "asyncio.create_subprocess_shell"], first_argument),
    call(&shell::RULE, &["subprocess.getoutput", "subprocess.getstatusoutput"], first_argument),
    call(&shell::RULE, &["subprocess.run", "subprocess.call", "subprocess.Popen"], shell::shell_option),
    call(&shell::RULE, &["subprocess.check_call", "subprocess.check_output"], shell::shell_option),
    call(
        &deserialization::RULE,
        &["pickle.load", "pickle.loads", "pickle.Unpickler"],
        deserialization::unless_round_trip,
    ),
    call(&deserialization::RULE, &["cPickle.load", "cPickle.loads"], deserialization::unless_round_trip),
    call(&deserialization::RULE, &["dill.load", "dill.loads", "jsonpickle.decode"], first_argument),
    call(&deserialization::RULE, &["marshal.load", "marshal.loads"], first_argument),
    call(&deserialization::RULE, &["yaml.load", "yaml.load_all"], deserialization::yaml),
    call(&deserialization::RULE, &["yaml.unsafe_load", "yaml.unsafe_load_all"], deserialization::yaml),
    call(&html::RULE, &["*.mark_safe", "*.Markup"], |site| html::marked_safe(site, checks_html)),
    call(&html::RULE, &["*.render_template_string"], first_argument),
    call(&tls::RULE, &[".get", ".post", ".put", ".patch", ".delete", ".head", ".options"], verify_option),
    call(&tls::RULE, &[".request", ".send", ".stream", "*.Client", "*.AsyncClient"], verify_option),
    call(&tls::RULE, &["boto3.client", "boto3.resource", "*.TCPConnector"], verify_option),
    call(&tls::RULE, &["ssl._create_unverified_context"], always_high),
    setting(&tls::RULE, &["*.Session.verify", "session.verify", "*.check_hostname"], tls::is_false),
    setting(&tls::RULE, &["*.verify_mode", "*.cert_reqs"], tls::is_verify_none),
    call(&sql::RULE, &["*.executemany", "*.executescript", "*.read_sql", ".fetchrow"], sql::statement),
    call(&debug::RULE, &["breakpoint", "pdb.set_trace", "ipdb.set_trace", "pudb.set_trace"], always_medium),
    call(&debug::RULE, &["IPython.embed"], always_medium),
];

fn checks_html(body: &str, value: &str) -> bool {
    ["format_html", "is_safe", "SafeData", "SafeString", "__html__"].iter().any(|sign| body.contains(sign))
        || body.contains(&format!("isinstance({value},"))
}

fn verify_option(site: &Site<'_>) -> Option<Violation> {
    let (name, value) = ["verify", "verify_ssl"].into_iter().find_map(|name| Some((name, site.option(name)?)))?;
    let start = site.code.setting_bytes(name, value.bytes()).start;
    value.is_word(&["False"]).then(|| tls::flipped(site, start, value).at(start))
}
