//! Dagger and Hilt: `@Provides` and `@Binds`, by type and qualifier.

use rutter_model::{Expr, LanguageId};
use rutter_resolve::Symbol;

use super::{Need, add_calls, is_test, own_type, register, type_key};
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::writer::Writer;

const PROVIDERS: &[&str] = &["Provides", "Binds"];
const INJECT: &[&str] = &["Inject", "AssistedInject"];

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["dagger", "Inject"],
    announce: Some(announce),
    derive,
    ..Framework::new("Dagger", LanguageId::Java)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for annotation in reader.decorated(PROVIDERS) {
        let provider = reader.own(annotation.site.within);
        let (result, annotations) = (reader.result(provider), reader.annotations(provider));
        let result = reader.term(result);
        let Some(topic) = topic(reader, result, &annotations).filter(|_| reader.is(annotation.term, &["dagger.*"]))
        else {
            continue;
        };
        let module = reader.own(provider.file.def(provider.def).parent);
        let is_for_tests =
            is_test(provider.file.path()) || reader.annotations(module).iter().any(|it| it.name() == "TestInstallIn");
        out.add(&topic, Announcement { texts: vec![is_for_tests.to_string()], ..Announcement::of(provider) });
        let bound = Need::of(reader, provider).pop().filter(|_| annotation.name == "Binds" && !is_for_tests);
        if let Some((service, class)) = own_type(reader, result).zip(bound.and_then(|it| own_type(reader, it.value))) {
            register(out, service, class);
        }
    }
}

fn topic<'a>(reader: &mut Reader<'_, 'a>, value: Term<'a>, annotations: &[Term<'a>]) -> Option<String> {
    let mut topic = format!("Dagger {}", type_key(reader, value)?);
    for &annotation in annotations {
        let is_qualifier = match annotation.name() {
            "Named" | "IntoSet" | "IntoMap" | "ElementsIntoSet" | "Assisted" | "ApplicationContext"
            | "ActivityContext" => true,
            _ => {
                let class = reader.target(annotation.callee());
                class.is_some_and(|class| reader.annotations(class).iter().any(|it| it.name() == "Qualifier"))
            }
        };
        if is_qualifier {
            topic += &format!(" @{}", annotation.name());
            for argument in annotation.arguments() {
                let named = if let Expr::Named { value, .. } = argument.expr() { argument.at(value) } else { argument };
                topic += &format!(" {}", reader.string(named).unwrap_or_else(|| named.name().into()));
            }
        }
    }
    Some(topic)
}

fn derive(writer: &mut Writer<'_, '_>) {
    let sees_stand_ins = is_test(writer.home().path());
    for annotation in writer.decorated(&[PROVIDERS, INJECT].concat()) {
        let asker = writer.own(annotation.site.within);
        if !writer.is(annotation.term, &["dagger.*", "javax.inject.*", "jakarta.inject.*"]) {
            continue;
        }
        for need in Need::of(writer, asker) {
            let Some(topic) = topic(writer, need.value, &need.annotations) else { continue };
            let (stand_ins, real): (Vec<_>, Vec<_>) =
                writer.announced(&topic).into_iter().partition(|it| it.texts == ["true"]);
            // Only a test's class path says whether a stand-in takes the place of the real one.
            let providers = match (sees_stand_ins && !stand_ins.is_empty(), real.is_empty()) {
                (false, _) => real,
                (true, true) => stand_ins,
                (true, false) => continue,
            };
            providers.into_iter().filter_map(|it| it.symbol).for_each(|provider| writer.runs(need.site(), provider));
        }
    }
    add_calls(writer, is_injected);
}

fn is_injected<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> bool {
    let is_in_class = |def| def == class.def || class.file.def(def).parent == class.def;
    reader.decorated(INJECT).iter().any(|it| is_in_class(it.site.within))
}
