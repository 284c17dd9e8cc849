//! The embedded rule sets.

use crate::bad_input::assert_refused;
use crate::{Sandbox, figure, number};

const PRESETS: [&str; 4] = ["canadian", "canadian-12", "three-players", "hearts"];

#[test]
fn each_is_listed_and_prints_as_a_config_that_plays_the_same() {
    let sandbox = Sandbox::new();
    let list = sandbox.exits(0, "rules").0;
    let manual = std::fs::read_to_string("../docs/rules.md").unwrap();
    for name in PRESETS {
        assert!(list.contains(&format!("#   {name} ")) && manual.contains(&format!("| `{name}` |")), "{name}");
        let page = sandbox.exits(0, &format!("rules {name}")).0;
        assert_eq!(page, sandbox.exits(0, &format!("rules tricks --preset {name}")).0);
        sandbox.write("printed.toml", page);
        sandbox.write("named.toml", format!("preset = {name:?}"));
        let line = "heuristic random --games 12 --seed 1";
        let (_, notices) = sandbox.exits(0, &format!("tournament --preset {name} {line} --out {name}"));
        assert!(!notices.contains("note"), "{notices}");
        for config in ["printed", "named"] {
            sandbox.exits(0, &format!("tournament --config {config}.toml {line} --out {name}-{config}"));
            sandbox.assert_same_runs(name, &format!("{name}-{config}"));
        }
        assert!(sandbox.exits(0, &format!("replay {name} 1")).0.contains(name));
        sandbox.exits(0, &format!("report {name}"));
        assert!(sandbox.read(&format!("{name}/report.html")).contains(&format!("the preset {name}")));
    }
    assert_refused(&sandbox, "tournament tricks --preset heart", "did you mean \"hearts\"");
    assert_refused(&sandbox, "tournament master --preset hearts", "is for tricks, not master");
}

#[test]
fn canadian_is_the_config_of_that_name() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament --preset canadian --games 4 --seed 1 --out preset");
    sandbox.exits(0, "tournament --config $ROOT/configs/canadian.toml --games 4 --seed 1 --out config");
    assert_eq!(sandbox.read("preset/run.toml"), sandbox.read("config/run.toml"));
}

#[test]
fn the_hands_of_canadian_12_add_up() {
    let sandbox = Sandbox::new();
    // 26 red and 24 even cards, 13 tricks and hearts, 12 faces, four each of three ranks, and three one-eyed cards.
    let single = [130, 120, 130, 130, 120, 120, 120, 120, 120, 75, 75];
    sandbox.exits(0, "tournament --preset canadian-12 random --games 300 --seed 1 --log log");
    let mut moons = 0;
    for game in sandbox.log("log") {
        for (hand, total) in
            game["hands"].as_array().unwrap().iter().zip(single.into_iter().chain([single.iter().sum()]))
        {
            let mut points: Vec<i64> =
                hand["points"].as_array().unwrap().iter().map(|points| points.as_i64().unwrap()).collect();
            points.sort();
            let is_moon = points == [0, 100, 100, 100] && total != 75;
            assert!(is_moon || points.iter().sum::<i64>() == total, "{hand}");
            moons += usize::from(is_moon);
        }
    }
    assert!(moons > 0);
    for players in [3, 5, 6] {
        sandbox.exits(0, &format!("tournament --preset canadian-12 --players {players} --games 2"));
    }
}

#[test]
fn hearts_repeats_its_hand_in_every_result() {
    let sandbox = Sandbox::new();
    let line = "tournament --preset hearts heuristic --games 200 --seed 1";
    let summary = sandbox.summary(&format!("{line} --out run --log moves"));
    // With a log, games are played one at a time, and not side by side with vector instructions.
    sandbox.exits(0, &format!("{line} --out fast"));
    sandbox.assert_same_runs("run", "fast");
    let mut hands = 0;
    let mut moons = 0;
    for (game, rows) in sandbox.log("moves").iter().zip(sandbox.rows("run").chunks(4)) {
        let mut totals = [0.0; 4];
        for hand in game["hands"].as_array().unwrap() {
            assert!(totals.iter().all(|&total| total < 100.0));
            let points = hand["points"].as_array().unwrap().iter().map(|points| points.as_f64().unwrap());
            moons += usize::from(points.clone().sum::<f64>() == 78.0);
            totals.iter_mut().zip(points).for_each(|(total, points)| *total += points);
        }
        assert!(totals.iter().any(|&total| total >= 100.0));
        let played = game["hands"].as_array().unwrap().len();
        for (row, total) in rows.iter().zip(totals) {
            assert_eq!(
                ["score", "hand_hearts", "hands"].map(|column| number(row, column)),
                [total, total, played as f64]
            );
        }
        hands += played;
    }
    let value = |name: &str| figure(&summary["balance"], name, "")["value"].as_f64().unwrap();
    assert_eq!(["hands", "moons", "hand_limit"].map(value), [hands as f64 / 200.0, moons as f64 / hands as f64, 0.0]);
    let once = sandbox.summary(&format!("{line} --hand hearts"));
    assert_eq!(once["decisions"], 200 * 64);
}

#[test]
fn a_config_that_overrides_a_preset_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", "[rules]\nend_at = 50\nslough = 2\n");
    let notices = sandbox.exits(0, "tournament --config c.toml --preset hearts --games 4").1;
    assert!(notices.contains("keys of the preset hearts whole: end_at\n"), "{notices}");

    let sandbox = Sandbox::new();
    sandbox.write("points.toml", "preset = 'hearts'\n[rules]\npoints.QS = 20\n");
    assert_refused(&sandbox, "tournament --config points.toml", "of the preset hearts whole: points");
    sandbox.write("all.toml", sandbox.exits(0, "rules hearts").0);
    assert_refused(&sandbox, "tournament --config all.toml --preset canadian", "nothing of it would be left");
    assert_refused(&sandbox, "tournament hearts", "write --preset hearts");
}
