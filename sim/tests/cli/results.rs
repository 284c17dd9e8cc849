//! What a run writes and shows.

use serde_json::{Value, json};

use crate::{Row, Sandbox, number};

fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found} is not {expected}");
}

fn mean<'a>(rows: impl Iterator<Item = &'a Row>, column: &str) -> f64 {
    let values: Vec<f64> = rows.map(|row| number(row, column)).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn the_csv_the_log_and_the_summary_tell_one_story() {
    let sandbox = Sandbox::new();
    let line = "tournament tricks heuristic heuristic:label=B random --games 398 --seed 1 --out run --log log --set points.trick=2000";
    let (stdout, stderr) = sandbox.exits(0, line);
    assert!(stderr.contains("400 games, not 398") && stderr.contains("seed 1"), "{stderr}");
    assert!(["agent", "seat", "no_queens", "wins", "losses", "%"].iter().all(|word| stdout.contains(word)), "{stdout}");
    let header = "game,deal,cell,seat,agent,score,rank,win,loss,hand_no_tricks,hand_no_hearts,hand_no_queens,hand_no_kings,hand_last_trick,hand_all,hand_solitaire\n";
    assert!(sandbox.read("run/games.csv").starts_with(header));

    let rows = sandbox.rows("run");
    let log = sandbox.log("log");
    assert_eq!((rows.len(), log.len()), (1600, 400));
    for (game, (table, line)) in rows.chunks(4).zip(&log).enumerate() {
        for (seat, row) in table.iter().enumerate() {
            assert_eq!(
                ["game", "deal", "cell", "seat"].map(|column| number(row, column) as usize),
                [game, game / 4, 0, seat]
            );
            assert_eq!(
                (json!(row["agent"]), json!(number(row, "score") as i64)),
                (line["agents"][seat].clone(), line["scores"][seat].clone())
            );
            let hands = line["hands"].as_array().unwrap();
            hands.iter().for_each(|hand| {
                assert_close(&hand["points"][seat], number(row, &format!("hand_{}", hand["name"].as_str().unwrap())))
            });
        }
    }
    let summary: Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    assert_eq!((&summary["games"], &summary["decisions"]), (&json!(400), &json!(400 * 448)));
    for (list, column) in [("agents", "agent"), ("seats", "seat")] {
        for entry in summary[list].as_array().unwrap() {
            let own = || rows.iter().filter(|row| row[column] == entry[column].to_string().trim_matches('"'));
            assert_eq!(entry["games"], own().count());
            [("mean", "score"), ("win_rate", "win"), ("loss_rate", "loss")]
                .iter()
                .for_each(|(figure, column)| assert_close(&entry[figure], mean(own(), column)));
        }
    }
    for deal in rows.chunks(16) {
        let seats: Vec<&str> = deal.iter().filter(|row| row["agent"] == "B").map(|row| row["seat"].as_str()).collect();
        assert!(["0", "1", "2", "3"].iter().all(|seat| seats.contains(seat)), "every agent takes every seat of a deal");
    }
}

#[test]
fn equal_scores_share_ranks_wins_and_losses() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks random --hand no_kings --games 200 --players 5 --out run");
    for table in sandbox.rows("run").chunks(5) {
        let count = |test: &dyn Fn(f64) -> bool| table.iter().filter(|row| test(number(row, "score"))).count() as f64;
        for row in table {
            let own = number(row, "score");
            let lower = count(&|other| other < own);
            let equal = count(&|other| other == own);
            let higher = count(&|other| other > own);
            assert_eq!(
                ["rank", "win", "loss"].map(|column| number(row, column)),
                [lower + 1.0, f64::from(lower == 0.0) / equal, f64::from(higher == 0.0) / equal]
            );
        }
    }
}

#[test]
fn canadian_salad_is_a_config() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.summary("tournament --config $ROOT/configs/canadian.toml heuristic random --games 200 --out run");
    assert!(sandbox.rows("run").chunks(4).all(|table| mean(table.iter(), "score") * 4.0 == 1120.0));
    assert_eq!(summary["decisions"], 200 * 6 * 52);
    assert_eq!(
        sandbox.summary("tournament --config $ROOT/configs/canadian.toml --players 3 --games 1")["decisions"],
        6 * 51
    );
}

#[test]
fn the_command_line_overrides_a_config() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "\u{feff}game = 'tricks'\r\nagents = ['random']\r\ngames = '1k'\r\nplayers = 5\r\nno-csv = true\r\nhand = 'a'\r\n[rules]\r\npoints = { kings = 1, tens = 2 }\r\nhands = [{ name = 'a', counts = ['kings'] }]");
    let (stdout, stderr) =
        sandbox.exits(0, "tournament --config c.toml --players 4 --set points.kings=100 --out run --json");
    let summary: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(
        [&summary["games"], &summary["agents"][0]["agent"], &summary["agents"][0]["mean"]],
        [&json!(1000), &json!("random"), &json!(100.0)]
    );
    assert!(stderr.contains("points.tens changes nothing") && !sandbox.path("run/games.csv").exists());
}

#[test]
fn master_logs_every_round() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .summary("tournament master heuristic random --players 3 --games 60 --set talk=true --out run --log log");
    let mut decisions = 0;
    for (line, table) in sandbox.log("log").iter().zip(sandbox.rows("run").chunks(3)) {
        let rounds = line["rounds"].as_array().unwrap();
        assert_eq!(number(&table[0], "rounds") as usize, rounds.len());
        for (seat, row) in table.iter().enumerate() {
            assert_eq!(rounds.iter().filter(|round| round["winner"] == seat).count() as f64, number(row, "score"));
            assert_eq!(number(row, "win"), f64::from(row["score"] == "3"));
        }
        for (index, round) in rounds.iter().enumerate() {
            assert!(round["offered"].as_array().unwrap().contains(&round["objective"]));
            assert_eq!([&round["claims"][0][0], &round["plays"][0][0]], [index % 3; 2]);
            assert_eq!(
                round["draws"].get(0).map(|draw| draw[0].clone()),
                (index + 1 < rounds.len()).then(|| json!((index + 1) % 3))
            );
            decisions += 1 + ["claims", "plays", "draws"]
                .iter()
                .map(|part| round[part].as_array().unwrap().len())
                .sum::<usize>();
        }
    }
    assert_eq!(summary["decisions"], decisions);
}

#[test]
fn solo_plays_the_grid_and_draws_bars() {
    let sandbox = Sandbox::new();
    let (stdout, _) = sandbox.exits(0, "solo heuristic --games 40 --out run --log log");
    assert!(stdout.contains("Ultimate Salad Master") && stdout.contains("████"), "{stdout}");
    let summary: Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let cells = summary["cells"].as_array().unwrap();
    let rows = sandbox.rows("run");
    let log = sandbox.log("log");
    assert_eq!(
        (cells.len(), rows.len(), &cells[0]["knowledge"], &cells[0]["nutrient"]),
        (35, 1400, &json!("people"), &json!("choose"))
    );
    assert_eq!(
        (&cells[34]["scores"], &cells[34]["achievements"]),
        (&json!({"60": 40}), &json!({"Ultimate Salad Master": 40}))
    );
    for (game, (row, line)) in rows.iter().zip(&log).enumerate() {
        let cell = &cells[game % 35];
        assert_eq!(
            ["game", "deal", "cell", "rank", "win"].map(|column| number(row, column) as usize),
            [game, game / 35, game % 35, 1, 1]
        );
        assert!(
            cell["knowledge"] == row["knowledge"]
                && cell["nutrient"] == row["nutrient"]
                && line["nutrient"] == row["chosen"]
        );
        assert!(cell["achievements"].get(&row["achievement"]).is_some());
        assert_eq!(line["start"], log[game - game % 35]["start"]);
        assert_eq!(line["moves"].as_array().unwrap().len() as f64, number(row, "score").min(59.0));
    }
}

#[test]
fn a_run_gets_a_folder_of_its_own_and_a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        let mut child = sandbox
            .command("solo --games 200")
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(
        std::fs::read_dir(sandbox.path("results/runs"))
            .unwrap()
            .filter(|run| run.as_ref().unwrap().path().join("summary.json").exists())
            .count(),
        2
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_a_checkpoint_that_matches_its_games() {
    let sandbox = Sandbox::new();
    let child = sandbox
        .command("tournament tricks random --games 1e9 --out run --json")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    while sandbox.path("run/games.csv").metadata().map_or(true, |file| file.len() < 10_000) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    let [summary, checkpoint] = [&output.stdout[..], sandbox.read("run/checkpoint.json").as_bytes()]
        .map(|json| serde_json::from_slice::<Value>(json).unwrap());
    let games = sandbox.read("run/games.csv");
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(
        [&summary["games"], &checkpoint["next_deal"], &checkpoint["games_csv_bytes"]],
        [games.lines().count() / 4, games.lines().count() / 4, games.len()]
    );
    assert!(!sandbox.path("run/summary.json").exists());
}
