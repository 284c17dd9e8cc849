//! `salad play --out`, and the run that it makes.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::formats::copy;
use crate::{Sandbox, number};

/// Takes the first move so many times, and leaves.
pub(crate) fn play(sandbox: &Sandbox, line: &str, moves: usize) -> String {
    let mut command = sandbox.command(&format!("play {line} --policy heuristic --worlds 2"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all("1\n".repeat(moves).as_bytes()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

pub(crate) fn summary(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{run}/summary.json"))).unwrap()
}

#[test]
fn a_game_goes_on_where_it_was_left_and_becomes_a_run() {
    for game in ["tricks heuristic random --seat 2", "master --players 3 --set talk=true", "solo naive heuristic"] {
        let sandbox = Sandbox::new();
        let unsaved = play(&sandbox, &format!("{game} --seed 1"), 200);
        assert_eq!(play(&sandbox, &format!("{game} --seed 1 --out whole"), 200), unsaved);

        play(&sandbox, &format!("{game} --seed 1 --out parts"), 2);
        assert!(sandbox.refuses("report parts").contains("no finished game"));
        assert!(sandbox.refuses("replay parts 0").contains("no finished game"));
        // As after a power cut.
        sandbox.edit("parts/moves.jsonl", |text| format!("{text}{{\"game\":0,\"aft"));
        assert!(play(&sandbox, &format!("{game} --out parts"), 200).contains("The game goes on"));
        sandbox.assert_same_runs("whole", "parts");

        sandbox.edit("parts/games.csv", |text| format!("{text}my own note\n"));
        assert!(play(&sandbox, &format!("{game} --out parts"), 200).contains("deal 1"));
        assert!(sandbox.read("parts/games.edited.csv").contains("my own note"));
        for (number, line) in sandbox.log("parts/log.jsonl").into_iter().enumerate() {
            assert_eq!(sandbox.summary(&format!("replay parts {number}")), line);
        }
        assert!(sandbox.exits(0, "report parts").0.contains("report.html"));
        assert!(sandbox.refuses(&format!("play {game} --out parts --seed 2")).contains("`seed`"));
        assert!(sandbox.refuses("resume parts").contains("playtest"));
    }
}

#[test]
fn moves_that_an_editor_saved_open_and_moves_that_lost_their_end_are_refused() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        play(&sandbox, "solo --seed 1 --out run", 200);
    }
    let moves = sandbox.read("run/moves.jsonl");
    let lines: Vec<&str> = moves.split_inclusive('\n').collect();
    for short in [lines[..lines.len() - 1].concat(), moves[..moves.len() / 2].to_owned(), lines[0].to_owned()] {
        sandbox.write("run/moves.jsonl", short);
        for line in ["play solo --out run", "replay run 3"] {
            assert!(sandbox.refuses(line).contains("moves.jsonl has lost its end"), "{line}");
        }
    }
    sandbox.write("run/moves.jsonl", format!("\u{feff}{}", moves.trim_end().replace('\n', "\r\n")));
    play(&sandbox, "solo --out run", 200);
    assert_eq!(summary(&sandbox, "run")["deals"], 3);
    sandbox.exits(0, "replay run 5");

    sandbox.edit("run/moves.jsonl", |text| format!("{text}{{\"game\":6,\"aft"));
    assert!(sandbox.exits(0, "play solo --out run").1.contains("goes on from the last whole move"));
}

#[test]
fn leaving_a_saved_food_game_tells_no_value() {
    let sandbox = Sandbox::new();
    for game in ["master", "solo --knowledge blind"] {
        assert!(play(&sandbox, &format!("{game} --seed 1"), 2).contains("Review of your"));
        let shown = play(&sandbox, &format!("{game} --seed 1 --out {}", &game[..4]), 2);
        assert!(shown.trim_end().ends_with("so it waits for the end of the game."), "{shown}");
    }
}

#[test]
fn the_stand_in_plays_the_same_cards_and_the_interval_is_over_hands() {
    let sandbox = Sandbox::new();
    (0..3).for_each(|_| drop(play(&sandbox, "tricks --seed 1 --out run --name Ann", 200)));
    let log = sandbox.log("run/log.jsonl");
    assert!(
        log[2]["hands"][3]["dealt"] == log[3]["hands"][3]["dealt"]
            && log[2]["hands"][3]["dealt"] != log[0]["hands"][3]["dealt"]
    );

    let rows: Vec<_> = sandbox.rows("run").into_iter().filter(|row| row["seat"] == "0").collect();
    assert!(rows.chunks(2).all(|pair| pair[0]["agent"] == "Ann" && pair[1]["agent"] == "learned"));
    let hands = |pair: &[crate::Row]| {
        let hands = pair[0].keys().filter(|key| key.starts_with("hand_"));
        hands.map(|hand| number(&pair[0], hand) - number(&pair[1], hand)).collect::<Vec<_>>()
    };
    let apart: Vec<f64> = rows.chunks(2).flat_map(hands).collect();
    let mean = apart.iter().sum::<f64>() / 21.0;
    let error = (apart.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / 20.0 / 21.0).sqrt();
    let found = &summary(&sandbox, "run")["people"][0];
    assert!((found["difference"].as_f64().unwrap() - 7.0 * mean).abs() < 1e-9);
    // The side towards which the hands are skewed is the longer. The third look has a twelfth of the error rate.
    let [low, high] = [0, 1].map(|end| (found["difference_ci"][end].as_f64().unwrap() - 7.0 * mean).abs());
    assert!((low.min(high) - 7.0 * salad_stats::interval::student(20, 12) * error).abs() < 1e-3);

    sandbox.edit("run/run.toml", |text| text.replace("seed = 1", "seed = 2"));
    assert!(sandbox.refuses("replay run 0").contains("have been changed"));
}

#[test]
fn a_log_from_before_the_declarer_is_not_taken_for_an_edited_one() {
    let sandbox = Sandbox::new();
    play(&sandbox, "tricks --hand no_queens --seed 1 --out run", 200);
    sandbox.edit("run/log.jsonl", crate::without_declarations);
    play(&sandbox, "tricks --hand no_queens --out run", 200);
    assert!(sandbox.log("run/log.jsonl").len() == 4 && !sandbox.path("run/log.edited.jsonl").exists());
}

/// Plays a whole game with the usual judge, and returns what was shown.
fn judged(sandbox: &Sandbox, line: &str, first: &str) -> String {
    crate::play::transcript(
        sandbox.command(&format!("play {line}")),
        (first.to_owned() + &"1\n".repeat(200)).as_bytes(),
    )
}

#[test]
fn the_review_agrees_with_the_report_and_both_set_a_hinted_move_apart() {
    let sandbox = Sandbox::new();
    let told = judged(&sandbox, "tricks --hand no_queens --seed 1 --out run", "hint\n");
    let verdict = &summary(&sandbox, "run")["people"][0]["verdict"];
    let [accuracy, lost] = ["accuracy", "lost"].map(|key| verdict[key].as_f64().unwrap());
    assert_eq!(verdict["hinted"], 1);
    for said in [
        format!("your {} decisions lost {lost:.1} points.", verdict["decisions"]),
        format!("Your accuracy was {accuracy:.0},"),
        "leaves out 1 decision that you made after a hint".to_owned(),
    ] {
        assert!(told.contains(&said), "{said}\n{told}");
    }
    sandbox.exits(0, "report run");
    let page = sandbox.read("run/report.html");
    assert!(
        page.contains(&format!("an accuracy of {accuracy:.0} [")) && page.contains(&format!("loses {lost:.1} points"))
    );
    assert!(page.contains("leaves out 1 decision made after a hint") && !page.contains("before hints were saved"));

    // A damaged review is made again, and a verdict is no reason to take the figures for edited ones.
    let before = sandbox.read("run/summary.json");
    sandbox.edit("run/measurements.jsonl", |text| text.replace("\"loss\":", "\"loss\":1"));
    judged(&sandbox, "tricks --hand no_queens --out run", "");
    let games = &summary(&sandbox, "run")["people"][0]["verdict"]["games"];
    assert_eq!(games[0], serde_json::from_str::<Value>(&before).unwrap()["people"][0]["verdict"]["games"][0]);
    assert!(games.as_array().unwrap().len() == 2 && !sandbox.path("run/figures.edited.csv").exists());

    // A hint for a seat that no table has must not count for another seat.
    sandbox.edit("run/moves.jsonl", |text| text.replace("\"seat\":0", "\"seat\":8"));
    assert!(sandbox.refuses("play tricks --hand no_queens --out run").contains("is damaged"));
}

#[test]
fn stored_playtests_and_tunings_of_format_1_open_and_go_on() {
    let sandbox = Sandbox::new();
    copy(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/jobs-1"), &sandbox.path(""));
    for run in ["playtest", "tuning", "strategy"] {
        sandbox.exits(0, &format!("report {run}"));
    }
    let page = sandbox.read("playtest/report.html");
    assert!(page.contains("person has an accuracy of") && page.contains("began before hints were saved"), "{page}");
    assert_eq!(sandbox.summary("replay playtest 0"), sandbox.log("playtest/log.jsonl")[0]);
    play(&sandbox, "master random --players 2 --out playtest", 200);
    let results = summary(&sandbox, "playtest");
    assert!(results["deals"] == 2 && results["people"][0]["verdict"]["games"][0]["deal"] == 0);
    assert!(!sandbox.path("playtest/figures.edited.csv").exists());
    for (run, key) in [("tuning", "best"), ("strategy", "prices")] {
        assert_eq!(summary(&sandbox, run)[key], sandbox.summary(&format!("resume {run}"))[key]);
    }
}
