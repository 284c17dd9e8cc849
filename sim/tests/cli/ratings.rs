//! Ratings, skill, and the table of a sweep.

use salad::{Config, Run, Summary};
use serde_json::json;

use crate::{Sandbox, figure};

#[test]
fn ratings_and_standings_are_best_first() {
    let sandbox = Sandbox::new();
    for game in ["tricks", "master --players 2", "solo"] {
        let line =
            format!("tournament {game} random heuristic heuristic:mistakes=0.5,label=half --games 3000 --seed 1");
        let found = sandbox.summary(&line);
        let ratings = found["ratings"].as_array().unwrap();
        assert_eq!(ratings.iter().map(|own| &own["agent"]).collect::<Vec<_>>(), ["heuristic", "half", "random"]);
        assert!(ratings.iter().map(|own| own["rating"].as_f64().unwrap()).sum::<f64>().abs() < 1e-6);
        assert_eq!(found["agents"][0]["agent"], "random");
        let shown = sandbox.exits(0, &line).0;
        assert!(["\nheuristic", "\nhalf", "\nrandom"].map(|agent| shown.find(agent).unwrap()).is_sorted(), "{shown}");
    }
    assert!(sandbox.summary("tournament tricks random heuristic --games 8")["ratings"].is_null());
}

#[test]
fn the_intervals_of_ratings_hold_nineteen_times_in_twenty() {
    // One run has more agents than seats, and in the other one agent holds two seats.
    for players in [2, 4] {
        let ratings = |games: u64, seed: u64| {
            let config = Config::tournament("master").agents(["heuristic", "heuristic:mistakes=0.4", "random"]);
            let played = Run::new(config.players(players).games(games).seed(seed).threads(1)).unwrap().play();
            let Summary::Tournament(results) = played.unwrap() else { panic!() };
            results.ratings
        };
        let truth = ratings(120_000, 0);
        let runs = (1..=200).flat_map(|seed| ratings(600, seed));
        let held = runs.filter(|own| {
            let [low, high] = own.ci.unwrap();
            truth.iter().any(|other| other.agent == own.agent && (low..=high).contains(&other.rating))
        });
        let held = held.count();
        assert!((552..=594).contains(&held), "{held} of 600, with {players} players");
    }
}

#[test]
fn skill_is_nil_where_no_move_matters_and_grows_with_the_choices() {
    let sandbox = Sandbox::new();
    let variants = r#"variant={name="none",hand_size=1,offered=1,win_at=1},{name="printed"}"#;
    let sweep = sandbox.summary(&format!("sweep master --vary '{variants}' --games 8000 --seed 1 --out run"));
    let [none, printed] =
        [0, 1].map(|cell| figure(&sweep["cells"][cell]["balance"], "skill", "")["value"].as_f64().unwrap());
    assert!(none.abs() < 1e-6 && printed > 100.0, "{none} {printed}");
    assert!(figure(&sweep["cells"][1]["differences"], "skill", "")["ci"][0].as_f64().unwrap() > 50.0);
    assert!(sandbox.read("run/figures.csv").contains("printed,skill"));

    let agents = "random heuristic:mistakes=0.5 heuristic:mistakes=0.2 heuristic";
    let ladder = &sandbox.summary(&format!("tournament master {agents} --games 2000 --seed 1"))["ratings"];
    assert!((ladder[0]["rating"].as_f64().unwrap() - ladder[3]["rating"].as_f64().unwrap() - printed).abs() < 1e-6);
    let longer = sandbox.summary("tournament solo --ladder search --games 40 --seed 1");
    assert!(figure(&longer["balance"], "skill", "")["value"].as_f64().unwrap() > 0.0);
    assert!(!sandbox.exits(0, "sweep master --vary win_at=2,3 --games 8 --ladder none --json").0.contains("skill"));
}

#[test]
fn the_usual_ladder_of_tricks_ends_in_learned_or_in_a_search_under_rules_that_learned_never_met() {
    let sandbox = Sandbox::new();
    let size = "--hand no_hearts --games 40 --seed 1";
    let sweep = sandbox.summary(&format!("sweep tricks --vary slough=3,6 {size} --out run"));
    let skill = |sweep: &serde_json::Value, cell: usize| {
        figure(&sweep["cells"][cell]["balance"], "skill", "")["value"].as_f64().unwrap()
    };
    let rated = |rules: &str, top: &str| {
        let agents = format!("random heuristic:mistakes=0.5 heuristic:mistakes=0.2 heuristic {top}");
        let ratings = &sandbox.summary(&format!("tournament tricks {agents} {rules} {size}"))["ratings"];
        let rating = |agent: &str| {
            ratings.as_array().unwrap().iter().find(|own| own["agent"] == agent).unwrap()["rating"].as_f64().unwrap()
        };
        rating(agents.split_whitespace().last().unwrap()) - rating("random")
    };
    assert!((skill(&sweep, 0) - rated("", "learned")).abs() < 1e-6);
    assert!((skill(&sweep, 1) - rated("--set slough=6", "mc:worlds=64")).abs() < 1e-6);

    // Earlier releases wrote no ladder, and played the quick one.
    sandbox.write("earlier.toml", sandbox.read("run/run.toml").replace("ladder = \"learned\"\n", ""));
    assert!((skill(&sandbox.summary("sweep --config earlier.toml"), 0) - rated("", "")).abs() < 1e-6);
}

#[test]
fn lead_changes_and_comebacks_are_those_of_the_log() {
    for (game, parts) in [("tricks", "hands"), ("tricks --preset hearts", "hands"), ("master --players 3", "rounds")] {
        let sandbox = Sandbox::new();
        let found = sandbox.summary(&format!("tournament {game} --games 200 --seed 1 --log log"));
        let mut changes = 0;
        let mut comebacks = 0;
        for line in sandbox.log("log") {
            // The seat with the lowest total leads.
            let mut totals = vec![vec![0; line["scores"].as_array().unwrap().len()]];
            for part in line[parts].as_array().unwrap() {
                let gain = |seat: usize| part["points"][seat].as_i64().unwrap_or(-i64::from(part["winner"] == seat));
                totals.push(totals[totals.len() - 1].iter().enumerate().map(|(seat, own)| own + gain(seat)).collect());
            }
            let leaders = |totals: &Vec<i64>| {
                (0..totals.len()).filter(|&seat| totals.iter().min() == Some(&totals[seat])).collect::<Vec<_>>()
            };
            let mut alone: Vec<_> = totals.iter().map(leaders).filter(|seats| seats.len() == 1).collect();
            alone.dedup();
            changes += alone.len().saturating_sub(1);
            let half = &totals[(totals.len() - 1) / 2];
            let was_last = |&seat: &usize| half.iter().max() == Some(&half[seat]) && !leaders(half).contains(&seat);
            comebacks += usize::from(leaders(&totals[totals.len() - 1]).iter().any(was_last));
        }
        assert_eq!(figure(&found["balance"], "lead_changes", "")["value"], changes as f64 / 200.0, "{game}");
        assert!(
            game.contains("hearts") || figure(&found["balance"], "comebacks", "")["value"] == comebacks as f64 / 200.0
        );
    }
}

#[test]
fn a_sweep_opens_with_one_table_and_keeps_its_labels_short() {
    let sandbox = Sandbox::new();
    let shown = sandbox.exits(0, "sweep master --players 2 --vary win_at=3,5 --games 2000 --seed 1").0;
    let header = shown.lines().find(|line| line.starts_with("setting")).unwrap();
    assert!(
        ["best seat", "length", "ties", "comebacks", "lead changes", "skill"].iter().all(|own| header.contains(own))
    );

    let long = r#"["most fiber","least fiber","most protein","least protein","most calorie"]"#;
    let shown = sandbox.exits(0, &format!("sweep master --vary 'objectives={long},[\"most fiber\"]' --games 8")).0;
    let (_, tables) = shown.split_once("\nsetting ").unwrap();
    assert!(tables.contains("\nobjectives=#1 ") && tables.matches("least protein").count() == 1, "{shown}");

    sandbox.write("c.toml", "game = 'master'\nvary = 'offered=1..2'\n[[variant]]\nname = 'a'\n[[variant]]\nname = 'b'\nwin_at = 2\ntalk = true");
    let sweep = sandbox.summary("sweep --config c.toml --games 8 --out run");
    assert_eq!(sweep["cells"][3]["set"], json!({"offered": 2, "variant": "b"}));
    assert_eq!(sandbox.summary("sweep --config run/run.toml"), sweep);
}
