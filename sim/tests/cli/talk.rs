//! What a claim causes, and how `naive` listens.

use serde_json::Value;

use crate::{Sandbox, figure};

fn balance(sandbox: &Sandbox, table: &str) -> Value {
    sandbox.summary(&format!("tournament master {table} --set talk=true --games 3000 --seed 1"))["balance"].clone()
}

fn value(balance: &Value, name: &str, item: &str) -> f64 {
    figure(balance, name, item)["value"].as_f64().unwrap()
}

#[test]
fn a_listener_who_pays_no_heed_shows_no_effect_however_often_it_plays_the_named_food() {
    let sandbox = Sandbox::new();
    let balance = balance(&sandbox, "naive:trust=0,label=deaf random --knowledge keen");
    for item in ["deaf: truth", "deaf: lie", "random: truth", "random: lie"] {
        assert_eq!([value(&balance, "listener_follows", item), value(&balance, "listener_takes", item)], [0.0; 2]);
    }
}

/// A blind listener plays one of its three foods at random, so it would have played the named one a third of the time.
#[test]
fn the_effect_of_a_claim_is_the_listeners_trust_less_what_it_would_have_done_anyway() {
    let sandbox = Sandbox::new();
    let balance =
        balance(&sandbox, "naive:trust=1,label=all naive:trust=0.25,label=some random --players 3 --knowledge blind");
    for (item, expected) in [("all: truth", 2.0 / 3.0), ("all: lie", 2.0 / 3.0), ("some: truth", 0.25 * 2.0 / 3.0)] {
        let found = value(&balance, "listener_follows", item);
        assert!((found - expected).abs() < 0.03, "{item}: {found}");
    }
    let ends = |name: &str, item: &str| [0, 1].map(|end| figure(&balance, name, item)["ci"][end].as_f64().unwrap());
    assert!(ends("listener_takes", "all: truth")[0] > 0.0 && ends("listener_takes", "all: lie")[1] < 0.0);
    assert!(ends("speaker_takes", "random: lie")[0] > 0.0 && ends("speaker_takes", "all: truth")[1] < 0.0);
    assert_eq!(value(&balance, "agent_claims", "all: truth"), 1.0);
    assert!((value(&balance, "agent_claims", "random: silence") - 0.25).abs() < 0.03);
}

#[test]
fn measuring_talk_changes_no_game_and_is_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    let line =
        "tournament master naive heuristic mc:worlds=2 --set talk=true --set simultaneous=true --games 200 --seed 1";
    for (run, flags) in [("one", "--threads 1"), ("three", "--threads 3"), ("unmeasured", "--figures none")] {
        sandbox.exits(0, &format!("{line} {flags} --out {run}"));
    }
    sandbox.assert_same_runs("one", "three");
    assert_eq!(sandbox.rows("one"), sandbox.rows("unmeasured"));
    assert!(sandbox.read("one/figures.csv").contains("listener_follows,naive: truth"));
}

#[test]
fn an_outside_bot_is_never_asked_about_a_game_that_did_not_happen() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .summary("tournament master 'exec:cmd=python3 $ROOT/sim/examples/bot.py' naive --set talk=true --games 4");
    assert!(summary["notices"].to_string().contains("what a claim causes is left out"));
    assert!(!summary["balance"].to_string().contains("listener_follows"));
}

#[test]
fn an_option_about_talk_gets_a_notice_when_nobody_talks() {
    let sandbox = Sandbox::new();
    let notices = |line: &str| sandbox.summary(&format!("{line} --games 4"))["notices"].to_string();
    assert!(notices("tournament master naive:trust=1").contains("trust changes nothing"));
    assert_eq!(notices("sweep master naive:trust=1 --vary talk=false,true --ladder none"), "[]");
}
