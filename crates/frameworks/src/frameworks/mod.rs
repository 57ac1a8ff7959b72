//! One file for each framework, or for a few that are alike. Its cases are in `cases`, under the same name.

mod asp_net;
mod brokers;
mod celery;
mod diesel;
mod django;
mod environment;
mod fastapi;
mod flask;
mod go_http;
mod javascript;
mod kotlin_http;
mod laravel;
mod lombok;
mod mediatr;
mod pytest;
mod python;
mod python_classes;
mod python_clients;
mod rails;
mod rust_http;
mod spring;
mod symfony;
mod templates;

use crate::framework::Framework;

pub(crate) static ALL: &[&Framework] = &[
    &asp_net::FRAMEWORK,
    &asp_net::HTTP_CLIENT,
    &brokers::CSHARP,
    &brokers::GO,
    &brokers::JAVASCRIPT,
    &brokers::JVM,
    &brokers::PHP,
    &brokers::PYTHON,
    &brokers::RUBY,
    &brokers::RUST,
    &celery::FRAMEWORK,
    &diesel::FRAMEWORK,
    &django::FRAMEWORK,
    &environment::CSHARP,
    &environment::GO,
    &environment::JAVASCRIPT,
    &environment::JVM,
    &environment::PHP,
    &environment::PYTHON,
    &environment::RUBY,
    &environment::RUST,
    &fastapi::FRAMEWORK,
    &flask::FRAMEWORK,
    &go_http::CHI,
    &go_http::ECHO,
    &go_http::GIN,
    &go_http::NET_HTTP,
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
    &javascript::requests::FRAMEWORK,
    &javascript::tiptap::FRAMEWORK,
    &kotlin_http::KTOR,
    &kotlin_http::RETROFIT,
    &laravel::FRAMEWORK,
    &lombok::FRAMEWORK,
    &mediatr::FRAMEWORK,
    &pytest::FRAMEWORK,
    &python_classes::FRAMEWORK,
    &python_clients::FRAMEWORK,
    &rails::FRAMEWORK,
    &rust_http::ACTIX,
    &rust_http::AXUM,
    &rust_http::REQWEST,
    &rust_http::ROCKET,
    &spring::FRAMEWORK,
    &symfony::FRAMEWORK,
    &templates::FRAMEWORK,
];
