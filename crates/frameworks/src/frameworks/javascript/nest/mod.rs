//! NestJS: controllers, events and messages. Its providers are in `injection`.

mod application;
mod messages;
mod routes;

use rutter_model::LanguageId;

use crate::framework::Framework;

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["@nestjs/common", "@nestjs/core", "@nestjs/event-emitter", "@nestjs/microservices", "emit", "emitAsync"],
    stubs: r#"
interface _nestjs_container {
  get<T>(token: () => T): T;
  resolve<T>(token: () => T): Promise<T>;
}
interface _nestjs_core_members {
  ModuleRef: _nestjs_application;
  create(): Promise<_nestjs_application>;
  createApplicationContext(): Promise<_nestjs_application>;
}
interface _nestjs_application { (): unknown }
interface _nestjs_application_members extends _nestjs_container {}
interface _nestjs_testing { (): _nestjs_testing }
interface _nestjs_testing_members extends _nestjs_container {}
"#,
    announce: Some(|reader, out| {
        application::announce(reader, out);
        routes::announce(reader, out);
        messages::announce(reader, out);
    }),
    derive: |writer| {
        routes::derive(writer);
        messages::derive(writer);
    },
    ..Framework::new("NestJS", LanguageId::JavaScript)
};
