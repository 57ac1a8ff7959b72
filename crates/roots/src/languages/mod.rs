//! Each package manager's way to name what it depends on.

mod csharp;
mod go;
mod javascript;
mod jvm;
mod others;
mod python;
mod rust;

use crate::manifest::Ecosystem;

pub(crate) static ALL: &[&Ecosystem] = &[
    &csharp::NUGET,
    &go::MODULES,
    &javascript::NPM,
    &jvm::MAVEN,
    &others::COMPOSER,
    &others::GEMS,
    &others::MIX,
    &others::PUB,
    &others::SWIFT,
    &python::PIP,
    &rust::CARGO,
];
