//! Formats whose readers make any object that the data names.

use rutter_syntax::sketch::{Shape, Term};

use super::{Rule, Site, calls, first, high, is_word, sets};
use crate::finding::Hit;

pub(super) static RULE: Rule = Rule::security(
    "unsafe-deserialization",
    "This reader can run code that the data names",
    "Use a format for plain data, such as JSON, unless only you can write the data.",
    &[
        calls("python", "pickle.load pickle.loads pickle.Unpickler cPickle.load cPickle.loads", not_a_copy),
        calls("python", "dill.load dill.loads marshal.load marshal.loads jsonpickle.decode", first),
        calls("python", "yaml.load yaml.load_all yaml.unsafe_load yaml.unsafe_load_all", yaml),
        calls("ruby", "Marshal.load Marshal.restore", not_a_copy),
        calls("ruby", "YAML.unsafe_load Psych.unsafe_load", yaml),
        calls("php", "unserialize", php),
        calls("javascript", "node-serialize.unserialize", first),
        calls("java kotlin scala", "*.ObjectInputStream.readObject *.XMLDecoder.readObject", high),
        calls("java kotlin scala", "*.XStream.fromXML *.SerializationUtils.deserialize", first),
        calls("csharp", "*.BinaryFormatter.Deserialize *.SoapFormatter.Deserialize *.LosFormatter.Deserialize", first),
        calls("csharp", "*.NetDataContractSerializer.Deserialize *.NetDataContractSerializer.ReadObject", first),
        sets("csharp", "*.TypeNameHandling", type_names),
        calls("elixir", ":erlang.binary_to_term", erlang),
    ],
);

/// `loads(dumps(x))` reads only what it has just written.
fn not_a_copy(site: &Site<'_, '_>) -> Option<Hit> {
    let is_copy = matches!(site.arguments.first()?.shape(), Shape::Call(call) if matches!(call.name, "dump" | "dumps"));
    (!is_copy).then(|| first(site))?
}

fn yaml<'t>(site: &Site<'_, 't>) -> Option<Hit> {
    let is_safe = |&loader: &Term<'t>| {
        let named = format!("{} {}", loader.text(), site.code.path(loader));
        named.contains("SafeLoader") || named.contains("BaseLoader")
    };
    let loader = site.option("Loader").map(|(_, set)| set.value).or(site.positional().get(1).copied());
    if loader.as_ref().is_some_and(is_safe) {
        return None;
    }
    let hit = first(site)?;
    let Some(module) = site.receiver.filter(|_| site.arguments.len() == 1) else { return Some(hit) };
    let callee = format!("{}.{}(", module.text(), site.name);
    if !site.term.text().starts_with(&callee) {
        return Some(hit);
    }
    let start = site.term.bytes().start;
    let safe = format!("{}.safe_{}(", module.text(), site.name.trim_start_matches("unsafe_"));
    Some(hit.fixed(start..start + callee.len(), safe, "The safe loader makes only plain data."))
}

fn php(site: &Site<'_, '_>) -> Option<Hit> {
    site.option("allowed_classes").is_none_or(|(_, classes)| is_word(classes.value, "true")).then(|| first(site))?
}

fn type_names(site: &Site<'_, '_>) -> Option<Hit> {
    let value = site.arguments[0].text();
    (value.contains("TypeNameHandling.") && !value.ends_with("None")).then(|| high(site))?
}

fn erlang(site: &Site<'_, '_>) -> Option<Hit> {
    site.arguments.get(1).is_none_or(|options| !options.text().contains(":safe")).then(|| first(site))?
}
