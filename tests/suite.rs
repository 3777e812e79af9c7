//! The integration tests, in one binary so that the library is linked once.

mod best;
mod binary;
mod command;
mod coverage;
mod errors;
mod exact;
mod examples;
mod imports;
mod lsp;
mod pit;
mod pit_api;
mod properties;
mod repl;
mod seeded;
mod show;
