//! The index against real folders.

#![allow(clippy::disallowed_methods, reason = "the tests make and damage their own files")]

mod cases;
mod damage;
mod edits;
mod frameworks;
mod freshness;
mod includes;
mod project;
mod scip;
mod sharing;
