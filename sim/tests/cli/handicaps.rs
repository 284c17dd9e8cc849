//! Handicaps: points that an agent's or a person's total starts from.

use crate::playtest::{play, summary};
use crate::{Row, Sandbox, figure, number};

fn in_hands(row: &Row) -> f64 {
    row.keys().filter(|column| column.starts_with("hand_")).map(|column| number(row, column)).sum()
}

#[test]
fn a_handicap_follows_its_agent_round_the_table_and_decides_wins_but_no_hand() {
    let sandbox = Sandbox::new();
    let table = |options: &str| format!("tournament tricks random:label=kid{options} heuristic --games 80 --seed 1");
    let plain = sandbox.summary(&format!("{} --out plain", table("")));
    let helped = sandbox.summary(&format!("{} --out helped", table(",handicap=-5000")));
    for (then, now) in sandbox.rows("plain").iter().zip(sandbox.rows("helped")) {
        let handicap = if now["agent"] == "kid" { -5000.0 } else { 0.0 };
        assert_eq!([number(&now, "handicap"), number(&now, "win")], [handicap, f64::from(handicap < 0.0)]);
        assert_eq!([number(&now, "score") - handicap, in_hands(&now)], [number(then, "score"); 2]);
        assert!(!then.contains_key("handicap"));
    }
    let [kid, other] = [0, 1].map(|agent| &helped["agents"][agent]);
    assert!(kid["handicap"] == -5000 && kid["loss_rate"] == 0.0 && other.get("handicap").is_none());
    assert_eq!(kid["hands"], plain["agents"][0]["hands"]);
    assert_eq!(helped["head_to_head"][0]["ahead_rate"], 1.0);
    assert_eq!(figure(&helped["balance"], "lead_changes", "")["value"], 0.0);
    assert_eq!(sandbox.summary("replay helped 5")["handicaps"].as_array().unwrap().len(), 4);
    assert!(sandbox.exits(0, "resume helped").0.contains("kid starts with -5000 points"));

    let compared = sandbox.exits(0, "compare tricks random:label=kid,handicap=-5000 heuristic --seed 1").0;
    assert!(compared.contains("kid comes out ahead with the handicaps"), "{compared}");
    let alone = sandbox.exits(0, "tournament tricks heuristic:handicap=-5 --games 8").0;
    assert!(alone.contains("favours nobody"), "{alone}");
}

#[test]
fn a_sweep_pairs_handicaps_on_the_same_games_and_its_ladder_has_none() {
    let sandbox = Sandbox::new();
    let sweep =
        sandbox.summary("sweep tricks heuristic heuristic --vary agent.0.handicap=-20..0:20 --games 40 --out run");
    let changes = &sweep["cells"][1]["differences"];
    assert!((figure(changes, "mean", "heuristic:handicap=0")["value"].as_f64().unwrap() - 20.0).abs() < 1e-9);
    assert_eq!(figure(changes, "skill", "")["value"], 0.0);
    assert!(sandbox.rows("run").iter().all(|row| number(row, "score") == in_hands(row) + number(row, "handicap")));
}

#[test]
fn tune_finds_a_handicap_however_the_goal_names_the_agent() {
    let sandbox = Sandbox::new();
    let tune = |agents: &str, item: &str| {
        let search = "--vary agent.0.handicap=-600..0:100 --tolerance 0.15 --games 400 --seed 1 --ladder none";
        format!("tune tricks {agents} {search} --target win_rate.{item}=25%")
    };
    let labelled = sandbox.summary(&tune("random:label=kid heuristic", "kid"));
    let points = &labelled["best"]["set"]["agent.0.handicap"];
    assert!(labelled["met"] == true && labelled["before"]["met"] == false && points.as_i64() < Some(0));
    assert_eq!(&labelled["best"]["handicaps"]["kid"], points);
    for item in ["random", "agent.0", "0"] {
        let shown = sandbox.exits(0, &tune("random heuristic", item)).0;
        assert!(shown.contains(&format!("- With a handicap of {points} points, random wins")), "{shown}");
    }
    let equals = sandbox.summary(&tune("heuristic heuristic", "agent.0"));
    assert_eq!(equals["best"]["set"]["agent.0.handicap"], 0);
    assert_eq!(equals["before"]["figures"][0]["value"], 0.25);
}

#[test]
fn a_persons_handicap_is_kept_with_the_playtest_and_given_to_the_stand_in() {
    let sandbox = Sandbox::new();
    let game = "tricks random:handicap=3 random --preset hearts --set end_at=20 --seat 1 --out run";
    play(&sandbox, &format!("{game} --seed 1 --handicap -40"), 5);
    play(&sandbox, game, 400);
    for (game, line) in sandbox.log("run/log.jsonl").into_iter().enumerate() {
        assert_eq!(line["handicaps"], serde_json::json!([0, -40, 3, 0]));
        assert_eq!(sandbox.summary(&format!("replay run {game}")), line);
    }
    let rows = sandbox.rows("run");
    assert!(rows.len() == 8 && rows.iter().all(|row| number(row, "score") == in_hands(row) + number(row, "handicap")));
    assert_eq!(summary(&sandbox, "run")["people"][0]["handicap"], -40);
    assert!(sandbox.refuses(&format!("play {game} --handicap -10")).contains("is not what it began with"));

    let unsaved = play(&sandbox, "tricks random:handicap=7000 random --hand no_queens --handicap -9000 --seed 1", 200);
    assert!(
        ["-9", "-8"].iter().any(|total| unsaved.contains(total))
            && ["70", "71"].iter().any(|total| unsaved.contains(total))
    );
}

#[test]
fn a_handicap_that_cannot_be_played_is_refused() {
    let sandbox = Sandbox::new();
    for (line, reason) in [
        ("tournament master naive:handicap=1", "head_start"),
        ("solo naive:handicap=0", "head_start"),
        ("play master --handicap 1 --out run", "head_start"),
        ("tournament tricks random:handicap=1.5", "not a whole number of points"),
        ("tournament tricks random:handicap=99999999999", "not a whole number of points"),
        ("tournament tricks random:handicap=-2000000000", "is outside"),
        ("tournament tricks random:handicap=100 --preset hearts", "end_at"),
        ("play tricks --handicap 100 --preset hearts", "end_at"),
        ("strategy tricks heuristic:handicap=5", "favour nobody"),
    ] {
        assert!(sandbox.refuses(line).contains(reason), "{line}");
    }
}
