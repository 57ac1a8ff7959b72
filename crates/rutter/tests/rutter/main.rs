//! The built binary, driven as hosts and shells drive it.

#![allow(clippy::disallowed_methods, reason = "tests make files and start the binary")]

mod architecture;
mod boundaries;
mod changes;
mod cli;
mod detection;
mod edit;
mod encodings;
mod evaluate;
mod explore;
mod faults;
mod freshness;
mod guard;
mod health;
mod history;
mod http;
mod init;
mod knowledge;
mod languages;
mod lint;
mod manual;
mod memory;
mod merging;
mod ordinary_files;
mod outdated;
mod outline;
mod query;
mod reading;
mod reference;
mod renames;
mod review;
mod roots;
mod scip;
mod search;
mod server;
mod settings;
mod shapes;
mod shop;
mod stdio;
mod stopping;
mod subfolder;
mod support;
mod trace;
mod vectors;
mod walks;
