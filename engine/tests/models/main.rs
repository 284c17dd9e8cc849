//! Holds each game equal to a plain model of its rules, under random combinations of every rule key.

mod food;
mod master;
mod profiles;
mod solo;
mod tricks;
mod tricks_encoding;
mod tricks_rules;

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use salad_engine::RuleSet;

/// Runs `check` on seeded cases, and shrinks any that fails. Also fails if some key never left its default, so that
/// a new key cannot go untested.
fn check_every_key<R: RuleSet, T: std::fmt::Debug>(
    cases: u32,
    rules: impl Strategy<Value = R>,
    setting: impl Strategy<Value = T>,
    check: impl Fn(&R, T),
) {
    let defaults = serde_json::json!(R::default());
    let unvaried = RefCell::new(R::KEYS.iter().map(|&(key, _)| key).collect::<BTreeSet<_>>());
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let checked = TestRunner::new(config).run(&(rules, setting), |(rules, setting)| {
        check(&rules, setting);
        let values = serde_json::json!(rules);
        unvaried.borrow_mut().retain(|&key| values[key] == defaults[key]);
        Ok(())
    });
    checked.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(unvaried.borrow().is_empty(), "no case varied {:?}", unvaried.borrow());
}
