//! What the user was told about a run stays with the run.

use serde_json::Value;

use crate::Sandbox;

/// A sandbox with a deck that has a food without values, which reading leaves out with a notice.
fn with_gappy_deck() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("gappy.csv", format!("{}Mystery,,1,,\n", include_str!("../../../engine/data/foods.csv")));
    sandbox
}

fn kept(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let summary: Value = serde_json::from_str(&sandbox.read(&format!("{run}/summary.json"))).unwrap();
    serde_json::from_value(summary["notices"].clone()).unwrap()
}

#[test]
fn every_kind_of_run_keeps_what_it_told_and_its_report_shows_that() {
    let sandbox = with_gappy_deck();
    for (run, command) in [
        "tournament master naive random",
        "compare master naive random",
        "solo naive --knowledge keen",
        "sweep master --vary players=2,3 --ladder none",
        "tune solo --vary hand_size=4,5 --target mean=4 --ladder none",
        "strategy solo",
    ]
    .iter()
    .enumerate()
    {
        let (_, said) = sandbox.exits(0, &format!("{command} --deck gappy.csv --games 5 --out {run}"));
        let told: Vec<&str> = said.lines().filter_map(|line| line.strip_prefix("note: ")).collect();
        assert!(told[0].starts_with("gappy.csv: "), "{command}: {said}");
        assert_eq!(kept(&sandbox, &run.to_string()), told, "{command}");

        // The run's own copy of the deck is clean, so only the run can remember.
        sandbox.exits(0, &format!("resume {run}"));
        assert_eq!(kept(&sandbox, &run.to_string()), told, "{command}");
        sandbox.exits(0, &format!("report {run}"));
        assert!(sandbox.read(&format!("{run}/report.html")).contains("gappy.csv: "), "{command}");
    }
    assert_eq!(sandbox.summary("tournament solo --games 5")["notices"], Value::Array(Vec::new()));
}

#[test]
fn a_run_has_the_same_notices_however_it_was_played() {
    let sandbox = with_gappy_deck();
    let line = "tournament master naive random --deck gappy.csv --seed 1";
    sandbox.exits(0, &format!("{line} --games 13 --out whole"));
    assert_eq!(kept(&sandbox, "whole").len(), 2);

    sandbox.exits(0, &format!("{line} --games 5 --threads 1000 --out grown"));
    sandbox.exits(0, "resume grown --games 13");
    sandbox.exits(0, "resume grown");
    sandbox.exits(0, "tournament --config whole/run.toml --out again");
    for part in [1, 2] {
        sandbox.exits(0, &format!("{line} --games 13 --shard {part}/2 --out {part}"));
    }
    sandbox.exits(0, "merge 1 2 --out merged");
    for run in ["grown", "again", "merged"] {
        sandbox.assert_same_runs(run, "whole");
    }

    // Another deck and another size bring their own notices, and here have none.
    sandbox.exits(
        0,
        "tournament --config whole/run.toml --deck $ROOT/configs/decks/foods-with-meat.csv --games 8 --out other",
    );
    assert_eq!(kept(&sandbox, "other"), [""; 0]);
}
