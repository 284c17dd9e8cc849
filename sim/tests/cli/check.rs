//! `salad check`, on games whose flaws are known. `benches/run check` plays the same games on many seeds.

use itertools::Itertools;
use serde_json::Value;

use crate::Sandbox;

/// A table of games with a planted flaw, and of games that are sound by construction.
const CASES: &str = "$ROOT/sim/tests/fixtures/check";

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The agreed finding on a topic and an item, which is empty for a topic that has none.
fn agreed<'a>(verdict: &'a Value, topic: &str, item: &str) -> Option<&'a Value> {
    let is_wanted = |own: &&Value| own["topic"] == topic && own["item"].as_str().unwrap_or_default() == item;
    list(&verdict["findings"]).iter().filter(|own| own["agreed"] == true).find(is_wanted)
}

#[test]
fn a_flaw_of_each_topic_is_found_and_its_cure_works() {
    let sandbox = Sandbox::new();
    let cases: toml::Table = include_str!("../fixtures/check/planted.toml").parse().unwrap();
    assert_eq!(cases.len(), 11);
    for (topic, case) in cases {
        let [game, item] = ["game", "item"].map(|key| case.get(key).and_then(toml::Value::as_str).unwrap_or_default());
        let games = case.get("games").and_then(toml::Value::as_str).unwrap_or("8k");
        let line = format!("check {} heuristic --games {games} --threads 1", game.replace("CASES", CASES));
        let verdict = sandbox.summary(&format!("{line} --seed 1"));
        let finding = agreed(&verdict, &topic, item).unwrap_or_else(|| panic!("{topic}: {verdict:#}"));
        assert_eq!(finding["cure"].is_object(), case.get("incurable").is_none(), "{finding:#}");
        if let Some(flags) = finding["cure"]["flags"].as_str() {
            // A path of Windows must not lose its backslashes when the sandbox splits the line.
            let flags = flags.replace('\\', "/");
            // A second `--deck` is refused, so the cure's deck takes the place of the first.
            let line = if flags.starts_with("--deck") {
                line.split(' ').filter(|word| !word.starts_with("--deck=")).join(" ")
            } else {
                line
            };
            assert!(
                agreed(&sandbox.summary(&format!("{line} {flags} --seed 2")), &topic, item).is_none(),
                "{topic}: {flags}"
            );
        }
    }
}

#[test]
fn a_game_that_is_sound_by_construction_has_no_finding() {
    let sandbox = Sandbox::new();
    for seed in 0..3 {
        let verdict = sandbox
            .summary(&format!("check tricks heuristic --config {CASES}/equal-hands.toml --games 16k --seed {seed}"));
        assert!(list(&verdict["findings"]).is_empty(), "{verdict:#}");
        let sound = list(&verdict["sound"]).iter().map(|own| own["topic"].as_str().unwrap()).collect_vec();
        assert!(
            ["luck", "dominant_hand", "dead_hand", "few_choices"].iter().all(|topic| sound.contains(topic)),
            "{sound:?}"
        );
    }
}

#[test]
fn a_player_who_cannot_play_the_rules_has_no_vote_and_the_verdict_stands() {
    let sandbox = Sandbox::new();
    // The newcomer ducks every trick, though here the tricks are prizes.
    let prizes =
        "tricks --hand no_tricks --hand no_hearts --set points.trick=-50 --set points.hearts=-1 --games 4k --seed 1";
    let verdict = sandbox.summary(&format!("check {prizes} --out run"));
    let player = |name: &str| list(&verdict["players"]).iter().find(|own| own["agent"] == name).unwrap();
    assert!(player("newcomer")["votes"] == false && player("newcomer")["competence"].as_f64().unwrap() < 0.5);
    assert!(player("heuristic")["votes"] == true && player("mc:worlds=64")["competence"] == 1.0);
    let values = list(&agreed(&verdict, "dominant_hand", "no_tricks").unwrap()["values"]);
    assert!(values.len() >= 2 && values.iter().all(|own| own["agent"] != "newcomer" && own["shows"] == true));
    assert!(sandbox.read("run/report.html").contains("newcomer has no vote: its competence"));

    // A model that refuses the rules stays out when the run is resumed.
    let (text, _) = sandbox.exits(0, "check master naive learned --set offered=2 --games 64 --seed 1 --out refused");
    assert!(text.contains("learned has no vote: the model was never trained under these rules"), "{text}");
    assert_eq!(sandbox.exits(0, "resume refused").0, text);
    let (text, _) = sandbox.exits(0, "check tricks random --hand no_hearts --games 8k --seed 1");
    assert!(text.starts_with("Checking Salad: no verdict") && text.contains("random has no vote"), "{text}");
}

#[test]
fn where_nobody_can_gain_over_random_everyone_votes_for_luck() {
    let verdict = Sandbox::new()
        .summary(&format!("check tricks heuristic random --config {CASES}/lottery.toml --games 4k --seed 1"));
    assert!(list(&verdict["players"]).iter().all(|own| own["competence"].is_null() && own["votes"] == true));
    assert_eq!(list(&agreed(&verdict, "luck", "").unwrap()["values"]).len(), 2);
}

#[test]
fn a_flaw_that_only_some_players_meet_says_who_sees_it() {
    // An expert earns the top title, which is out of a newcomer's reach.
    let line = "check solo naive heuristic:knowledge=expert,label=expert --games 16k --seed 1";
    let verdict = Sandbox::new().summary(line);
    let top = list(&verdict["findings"]).iter().find(|own| own["item"] == "Ultimate Salad Master").unwrap();
    assert!(top["agreed"] == false && top["cure"].is_null());
    assert!(top["text"].as_str().unwrap().contains("It shows for naive 0.0%, and not for expert"), "{top:#}");
}

#[test]
fn each_table_has_a_verdict_which_is_the_same_on_any_threads_and_after_a_stop() {
    let sandbox = Sandbox::new();
    let line = "check master naive --players 2..3 --games 8k --seed 1";
    let whole = sandbox.summary(&format!("{line} --threads 1 --out run"));
    assert_eq!(list(&whole["players"]).iter().map(|own| &own["table"]).collect_vec(), [2, 3]);
    assert_eq!(agreed(&whole, "seats", "0").unwrap()["table"], 2);
    assert_eq!(sandbox.summary("check --config run/run.toml --threads 3"), whole);

    let journal = sandbox.read("run/measurements.jsonl");
    sandbox.write("run/measurements.jsonl", &journal[..journal.len() * 3 / 4]);
    std::fs::remove_file(sandbox.path("run/summary.json")).unwrap();
    assert_eq!(sandbox.summary("resume run"), whole);
    assert!(sandbox.read("run/report.html").contains("With 2 players: Seat 0 is favoured"));
    assert!(sandbox.refuses("replay run 0").contains("no games"));
}

#[test]
fn bad_rules_and_options_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write("varied.toml", "vary = ['slough=0,3']");
    sandbox.write("bot.toml", "agents = ['exec:cmd=cat']");
    sandbox.write("model", "not a model");
    for (flags, expected) in [
        ("", "name a game"),
        ("tricks --set slough=14", "slough"),
        ("tricks --players 3..5", "3"),
        ("master --players 4..2", "runs backwards"),
        ("master --players many", "not a number of players"),
        ("solo --players 1,2", "solo seats 1 player"),
        ("tricks --games 0", "--games must be"),
        ("tricks heuristc", "did you mean"),
        ("tricks mc mc", "twice"),
        ("tricks mc:handicap=5", "handicap"),
        ("tricks learned:model=model", "not a model"),
        ("tricks --config varied.toml", "only the number of players"),
        ("tricks --config bot.toml", "--allow-exec"),
    ] {
        let said = sandbox.refuses(&format!("check {flags}"));
        assert!(said.contains(expected), "{flags}: {said}");
    }
}
