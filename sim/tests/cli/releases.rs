//! Runs of the second release that rest on its defaults, or on options that have since gone. That release made every
//! file in `fixtures/release-2`, and each `NAME-grown.csv` is its `games.csv` for the same run at 8 games.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use crate::Sandbox;
use crate::formats::copy;

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-2"), &sandbox.path(""));
    sandbox
}

#[test]
fn runs_report_replay_grow_and_repeat_as_they_were_played() {
    let sandbox = stored();
    for run in ["first-model", "other-rules", "old-defaults", "deaf-naive", "encoding-2"] {
        let command = if run == "deaf-naive" { "sweep" } else { "tournament" };
        sandbox.exits(0, &format!("report {run}"));
        sandbox.exits(0, &format!("replay {run} 1 --allow-exec"));
        sandbox.exits(0, &format!("{command} --config {run}/run.toml --allow-exec --games 4 --out {run}-again"));
        for folder in [run.to_owned(), format!("{run}-again")] {
            sandbox.exits(0, &format!("resume {folder} --games 8 --allow-exec"));
            assert_eq!(
                sandbox.read(&format!("{folder}/games.csv")),
                sandbox.read(&format!("{run}-grown.csv")),
                "{folder}"
            );
        }
    }
    sandbox.exits(0, "report old-defaults");
    assert!(
        sandbox
            .read("old-defaults/report.html")
            .contains("Players: heuristic, at a table of 2. Knowledge: casual. Deck: built-in.")
    );
}

#[test]
fn a_bot_that_had_encoding_1_keeps_its_results_and_says_why_it_cannot_go_on() {
    let sandbox = stored();
    sandbox.exits(0, "report encoding-1");
    sandbox.exits(0, "replay encoding-1 1");
    assert!(sandbox.refuses("resume encoding-1 --games 8 --allow-exec").contains("only encoding 2"));
}

#[test]
fn a_bot_from_before_bots_had_versions_stays_shared() {
    let sandbox = stored();
    let remembers = |config: &str| {
        sandbox.summary(&format!("tournament --allow-exec --config {config}"))["agents"][0]["could_remember"] == true
    };
    assert!(!remembers("encoding-2/run.toml"));
    sandbox.edit("encoding-2/run.toml", |text| text.replace("\nbot = 1", ""));
    assert!(remembers("encoding-2/run.toml --out again") && remembers("again/run.toml"));
}

#[test]
fn a_config_that_names_the_first_model_plays_that_models_file() {
    let sandbox = stored();
    sandbox.write("old.toml", "game = 'solo'\nagents = ['learned:version=1,label=bot']");
    let from_file = "tournament solo learned:label=bot,model=$ROOT/agents/models/solo.safetensors";
    let [old, new] =
        ["tournament --config old.toml", from_file].map(|line| sandbox.summary(&format!("{line} --games 40 --seed 1")));
    assert_eq!(old, new);
}

#[test]
fn the_same_command_goes_on_with_a_playtest_under_the_defaults_that_it_began_with() {
    let sandbox = stored();
    let options = sandbox.read("playtest/run.toml");
    let mut command = sandbox.command("play master --players 2 --set win_at=2 --out playtest --worlds 4");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all("1\n".repeat(40).as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(sandbox.read("playtest/run.toml"), options);
    assert!(sandbox.read("playtest/summary.json").contains(r#""stand_in": "learned""#));
}

#[test]
fn the_earlier_talk_figures_are_kept_and_never_reported_as_effects() {
    let sandbox = stored();
    sandbox.exits(0, "report talk");
    let page = sandbox.read("talk/report.html");
    assert!(page.contains("Deck: deck.csv.") && !page.contains("What a claim adds"));
    sandbox.exits(0, "resume talk");
    assert!(sandbox.read("talk/figures.csv").contains("listener_played,lie"));
}

#[test]
fn a_config_with_empty_lists_of_other_commands_still_plays() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", "game = 'solo'\ntarget = []\nkeep = []\nacross = []\nopponent = []\npeople = []");
    let [old, plain] =
        ["--config old.toml", "solo"].map(|game| sandbox.summary(&format!("tournament {game} --games 8 --seed 1")));
    assert_eq!(old, plain);
}
