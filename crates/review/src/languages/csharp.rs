//! C#.

use super::LanguageRules;
use super::java;
use crate::Severity;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    sanitizers: &["HtmlEncode"],
    wrappers: |_| java::WRAPPERS,
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["*.CSharpScript.EvaluateAsync", "*.CSharpScript.RunAsync"], first_argument),
    call(&shell::RULE, &["*.Process.Start", "*.ProcessStartInfo"], shell::argument_list),
    call(&deserialization::RULE, &["*.BinaryFormatter.Deserialize", "*.SoapFormatter.Deserialize"], first_argument),
    call(&deserialization::RULE, &["*.LosFormatter.Deserialize"], first_argument),
    call(&deserialization::RULE, &["*.NetDataContractSerializer.Deserialize"], first_argument),
    call(&deserialization::RULE, &["*.NetDataContractSerializer.ReadObject"], first_argument),
    setting(&deserialization::RULE, &["*.TypeNameHandling"], type_name_handling),
    call(&html::RULE, &["*.Html.Raw", "*.HtmlString", "*.MarkupString"], first_argument),
    setting(&tls::RULE, &["*.ServerCertificateValidationCallback"], tls::accepts_all),
    setting(&tls::RULE, &["*.ServerCertificateCustomValidationCallback"], tls::accepts_all),
    setting(&tls::RULE, &["*.RemoteCertificateValidationCallback"], tls::accepts_all),
    call(&sql::RULE, &["*.SqlCommand", "*.SqliteCommand", "*.NpgsqlCommand", "*.MySqlCommand"], sql::statement),
    call(&sql::RULE, &["*.FromSqlRaw", "*.ExecuteSqlRaw"], sql::statement),
    call(&debug::RULE, &["*.Debugger.Break", "*.Debugger.Launch"], always_medium),
];

fn type_name_handling(site: &Site<'_>) -> Option<Violation> {
    let value = site.expression.text();
    (value.contains("TypeNameHandling.") && !value.ends_with("None")).then(|| Violation::new(Severity::High))
}
