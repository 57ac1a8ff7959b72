//! One file for each framework, or for a few that are alike. Its cases are in `cases`, under the same name.

mod asp_net;
mod brokers;
mod celery;
mod configuration;
mod diesel;
mod django;
mod entities;
mod entity_framework;
mod environment;
mod fastapi;
mod flask;
mod go_http;
mod go_templates;
mod grpc;
mod injection;
mod javascript;
mod jpa;
mod kotlin_http;
mod laravel;
mod lombok;
mod mediatr;
mod pytest;
mod python;
mod python_classes;
mod python_clients;
mod rails;
mod razor;
mod rust_http;
mod schema;
mod spring;
mod styles;
mod symfony;
mod templates;
mod thymeleaf;
mod translations;

use rutter_model::LanguageId;

use crate::framework::Framework;

/// The families in which services are written.
const SERVICES: &[LanguageId] = &[
    LanguageId::CSharp,
    LanguageId::Go,
    LanguageId::Java,
    LanguageId::JavaScript,
    LanguageId::Php,
    LanguageId::Python,
    LanguageId::Ruby,
    LanguageId::Rust,
];

pub(crate) static ALL: &[&Framework] = &[
    &asp_net::FRAMEWORK,
    &asp_net::HTTP_CLIENT,
    &brokers::FRAMEWORK,
    &celery::FRAMEWORK,
    &configuration::DOTNET,
    &configuration::SPRING,
    &diesel::FRAMEWORK,
    &django::FRAMEWORK,
    &entities::DRIZZLE,
    &entities::SQLALCHEMY,
    &entities::TYPEORM,
    &entity_framework::FRAMEWORK,
    &environment::FRAMEWORK,
    &fastapi::FRAMEWORK,
    &flask::FRAMEWORK,
    &go_http::CHI,
    &go_http::ECHO,
    &go_http::GIN,
    &go_http::NET_HTTP,
    &go_templates::FRAMEWORK,
    &grpc::FRAMEWORK,
    &injection::dagger::FRAMEWORK,
    &injection::dotnet::FRAMEWORK,
    &injection::spring::FRAMEWORK,
    &javascript::angular::FRAMEWORK,
    &javascript::bullmq::FRAMEWORK,
    &javascript::express::FRAMEWORK,
    &javascript::fastify::FRAMEWORK,
    &javascript::file_routes::NEXT,
    &javascript::file_routes::NUXT,
    &javascript::file_routes::SVELTEKIT,
    &javascript::injection::ANGULAR,
    &javascript::injection::NEST,
    &javascript::libraries::FRAMEWORK,
    &javascript::nest::FRAMEWORK,
    &javascript::prisma::FRAMEWORK,
    &javascript::query_builders::KNEX,
    &javascript::query_builders::KYSELY,
    &javascript::requests::FRAMEWORK,
    &javascript::tiptap::FRAMEWORK,
    &jpa::JPA,
    &jpa::ROOM,
    &kotlin_http::KTOR,
    &kotlin_http::RETROFIT,
    &laravel::FRAMEWORK,
    &lombok::FRAMEWORK,
    &mediatr::FRAMEWORK,
    &pytest::FRAMEWORK,
    &python_classes::FRAMEWORK,
    &python_clients::FRAMEWORK,
    &rails::FRAMEWORK,
    &razor::FRAMEWORK,
    &rust_http::ACTIX,
    &rust_http::AXUM,
    &rust_http::REQWEST,
    &rust_http::ROCKET,
    &schema::FRAMEWORK,
    &spring::FRAMEWORK,
    &styles::FRAMEWORK,
    &symfony::FRAMEWORK,
    &templates::FRAMEWORK,
    &thymeleaf::FRAMEWORK,
    &translations::FRAMEWORK,
];
