//! C, C++ and CUDA.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, call};
use crate::rules::judges::{always_high, always_medium, first_argument};
use crate::rules::{buffer, debug, shell, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    propagating_methods: &["c_str"],
    wrappers: |_| &[UNWRAPPED, ("void Fragment__() {\n", "\n}"), ("struct Fragment__ {\n", "\n};")],
    is_definition: |before, _| before.ends_with('*'),
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&shell::RULE, &["system", "popen", "_popen", "_wsystem", "std.system"], first_argument),
    call(&shell::RULE, &["execl", "execlp"], shell::argument_list),
    call(&tls::RULE, &["SSL_CTX_set_verify", "SSL_set_verify"], tls::is_verify_none),
    call(&tls::RULE, &["curl_easy_setopt"], tls::curl_option),
    call(&buffer::RULE, &["gets", "std.gets"], buffer::gets),
    call(&buffer::RULE, &["strcpy", "strcat", "stpcpy", "wcscpy", "wcscat", "std.strcpy", "std.strcat"], buffer::copy),
    call(&buffer::RULE, &["sprintf", "std.sprintf"], buffer::print),
    call(&buffer::RULE, &["vsprintf", "std.vsprintf"], always_high),
    call(&buffer::RULE, &["scanf", "fscanf", "sscanf", "std.scanf", "std.fscanf", "std.sscanf"], buffer::scan),
    call(&debug::RULE, &["__debugbreak", "__builtin_debugtrap", "DebugBreak"], always_medium),
];
