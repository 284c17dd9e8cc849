//! Tests of `salad` as a Rust library. They share one program, so that the library is linked once.

mod environment;
mod error_rates;
mod interface;
mod layers;
mod narration;
mod parsers;
mod playtests;
mod sampled_rules;
mod search;
mod statistics;
