//! The providers of NestJS and Angular: a call on what is injected reaches the class that is registered for its token.

use rutter_model::{CompoundKind, Expr, Kind, LanguageId, Role};

use super::{entry, injected_by, is_call, is_test};
use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::writer::Writer;

pub(crate) static ANGULAR: Framework = Framework {
    words: &["@angular/core", "useClass", "useExisting"],
    stubs: "interface _angular_core_members { inject<T>(token: () => T): T }",
    announce: Some(announce),
    derive: |writer| derive(writer, "@angular/core"),
    ..Framework::new("Angular", LanguageId::JavaScript)
};

/// Providers are written alike in both, so Angular announces for the two.
pub(crate) static NEST: Framework = Framework {
    words: &["@nestjs/common"],
    derive: |writer| derive(writer, "@nestjs/common"),
    ..Framework::new("NestJS", LanguageId::JavaScript)
};

/// A token is a string, or else a class or a constant.
fn topic<'a>(reader: &mut Reader<'_, 'a>, token: Term<'a>) -> Option<String> {
    let key = reader.string(token).or_else(|| Some(Address::from(reader.target(token)?).to_string()))?;
    Some(format!("provider {key}"))
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    if is_test(home.path()) || !home.strings().any(|text| text == "provide") {
        return;
    }
    for id in home.expr_ids().filter(|&id| home.parts(id, CompoundKind::Map).is_some()) {
        let provider = reader.term(id);
        let Some(topic) = entry(reader, provider, "provide").and_then(|token| topic(reader, token)) else { continue };
        let class = entry(reader, provider, "useClass").or_else(|| entry(reader, provider, "useExisting"));
        let classes = class.map(|class| class.parts(CompoundKind::Either).unwrap_or_else(|| vec![class]));
        for class in classes.into_iter().flatten() {
            let class = reader.target(class).filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Class));
            class.into_iter().for_each(|class| out.add(&topic, Announcement::of(class)));
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>, package: &str) {
    if !writer.home().strings().any(|text| text == package) {
        return;
    }
    for call in writer.every_call() {
        let is_field = |it: &Term<'_>| it.receiver().is_some_and(|base| matches!(base.expr(), Expr::This(_)));
        let receiver = call.term.receiver().filter(|it| is_field(it) && !is_call(*it));
        let Some(topic) = receiver.and_then(|receiver| topic_of_field(writer, receiver, package)) else { continue };
        let mut classes = Vec::from_iter(writer.announced(&topic).into_iter().filter_map(|it| it.symbol));
        classes.sort_by_key(Address::to_string);
        classes.dedup();
        let declared = writer.types(call.term.file, receiver.map_or(call.term.id, |it| it.id));
        let declared = declared.first().and_then(|ty| ty.symbol).map(Address::from);
        for class in classes.into_iter().filter(|class| Some(class) != declared.as_ref()) {
            let class = writer.link(class);
            let instance = writer.instance(class);
            let method = writer.member_of(instance, call.name);
            writer.refer(call.site, Role::Call, call.name, method);
        }
    }
}

/// That of the token which `Inject` or `inject` names, or else of the field's type.
fn topic_of_field<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>, package: &str) -> Option<String> {
    let field = reader.target(term).filter(|field| field.file == reader.home())?;
    if let Some(token) = injected_by(reader, field, &[&format!("{package}.Inject")]) {
        return topic(reader, token);
    }
    let made = reader.follow(term);
    match made.arguments().first() {
        Some(&token) => reader.is(made, &["@angular/core.inject"]).then(|| topic(reader, token))?,
        None if is_call(made) => None,
        None => Some(format!("provider {}", Address::from(reader.types(term.file, term.id).first()?.symbol?))),
    }
}
