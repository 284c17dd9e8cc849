//! The embedded rule sets.

use itertools::Itertools;

use crate::bad_input::assert_refused;
use crate::{Sandbox, figure, number};

const PRESETS: [&str; 8] =
    ["canadian", "canadian-12", "three-players", "hearts", "dealers-choice", "barbu", "king", "trex"];

#[test]
fn each_is_listed_and_prints_as_a_config_that_plays_the_same() {
    let sandbox = Sandbox::new();
    let list = sandbox.exits(0, "rules").0;
    let manual = std::fs::read_to_string("../docs/reference/rules.md").unwrap();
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

/// The totals of the hands are those of Wikipedia's "Barbu" and "Turkish king" and of jawaker.com's rules of Trex, with
/// their signs turned.
#[test]
fn barbu_king_and_trex_have_their_published_deals_and_add_up_to_nothing() {
    let sandbox = Sandbox::new();
    let barbu = [("no_tricks", 26), ("no_hearts", 30), ("no_queens", 24), ("no_king", 20), ("no_last_two", 30)];
    let king = [("no_king", 320), ("no_queens", 400), ("no_boys", 480), ("no_hearts", 390), ("no_last_two", 360)];
    let trex = [("no_king", 75), ("no_queens", 100), ("no_diamonds", 130), ("no_tricks", 195), ("solitaire", -500)];
    for (preset, totals, deals, keeps, places) in [
        ("barbu", [&barbu[..], &[("trumps", -65), ("solitaire", -65)]].concat(), 28, 7, vec![-45, -20, -5, 5]),
        ("king", [&king[..], &[("no_tricks", 650), ("trumps", -650)]].concat(), 20, 1, vec![]),
        ("trex", trex.to_vec(), 20, 5, vec![-200, -150, -100, -50]),
    ] {
        // With a log, games are played one at a time, and not side by side with vector instructions.
        let line = format!("tournament --preset {preset} heuristic random --games 40 --seed 1");
        sandbox.exits(0, &format!("{line} --out {preset} --log {preset}.log"));
        sandbox.exits(0, &format!("{line} --out {preset}-fast"));
        sandbox.assert_same_runs(preset, &format!("{preset}-fast"));
        assert!(
            sandbox.rows(preset).chunks(4).all(|game| game.iter().map(|row| number(row, "score")).sum::<f64>() == 0.0)
        );
        for game in sandbox.log(&format!("{preset}.log")) {
            let hands = game["hands"].as_array().unwrap();
            assert_eq!(hands.len(), deals);
            for (deal, hand) in hands.iter().enumerate() {
                let name = hand["name"].as_str().unwrap();
                let points = hand["points"].as_array().unwrap().iter().map(|points| points.as_i64().unwrap());
                assert!(
                    totals.contains(&(name, points.clone().sum())) && hand["declarer"] == deal / keeps % 4,
                    "{hand}"
                );
                assert!(name != "solitaire" || points.sorted().collect_vec() == places, "{hand}");
                let is_shared = preset == "king" && name != "trumps";
                let alike = hands
                    .iter()
                    .filter(|own| own["name"] == name && (is_shared || own["declarer"] == hand["declarer"]));
                assert_eq!(alike.count(), if preset == "king" { 2 } else { 1 });
            }
        }
    }
}

/// Seat 0 holds no diamonds, and plays last to the first trick unless `plays` is empty.
fn worked_example(sandbox: &Sandbox, preset: &str, hand: &str, plays: &str) -> &'static str {
    let named = match (preset, hand) {
        (_, "trumps") => "trumps = 'hearts'",
        ("barbu", "solitaire") => "layout_start = 9",
        _ => "",
    };
    let first = u8::from(!plays.is_empty());
    let keys = format!("preset = '{preset}'\nhand = '{hand}'\n{named}\nfirst = {first}\nplays = '{plays}'");
    sandbox.write("p.toml", format!("game = 'tricks'\nseat = 0\ndealt = '{HELD}'\n{keys}"));
    "advise p.toml --worlds 1 --threads 1 --policy heuristic"
}

const HELD: &str = "2C 9C QC 3H 8H KH 2S 4S 5S 9S JS QS KS";

#[test]
fn worked_examples_have_the_legal_cards_of_the_published_rules() {
    let sandbox = Sandbox::new();
    for (preset, hand, plays, legal) in [
        // A trump must be played only if it can beat the trick, and following suit comes first.
        ("barbu", "trumps", "5D 6D 7D", "3H 8H KH"),
        ("barbu", "trumps", "5D 6H 7D", "8H KH"),
        ("barbu", "trumps", "5D AH 7D", HELD),
        ("barbu", "trumps", "6H 4H 5H", "8H KH"),
        ("barbu", "trumps", "AH 4H 5H", "3H 8H KH"),
        ("barbu", "trumps", "5C 6H 7C", "2C 9C QC"),
        // A heart that is discarded lets hearts be led in King, but not in Barbu.
        ("barbu", "no_king", "3C 4H 5C QC", "2C 9C 2S 4S 5S 9S JS QS KS"),
        ("king", "no_king", "3C 4H 5C QC", "2C 9C 3H 8H KH 2S 4S 5S 9S JS QS KS"),
        ("king", "no_hearts", "", "2C 9C QC 2S 4S 5S 9S JS QS KS"),
        ("barbu", "no_queens", "5D 6D 7D", HELD),
        ("barbu", "solitaire", "9D TD 8D", "9C 9S"),
        // In King a seat must trump even when its trump loses, but need not beat a trump that is led.
        ("king", "trumps", "5D AH 7D", "3H 8H KH"),
        ("king", "trumps", "6H 4H 5H", "3H 8H KH"),
        ("king", "no_king", "5D 6D 7D", "KH"),
        ("king", "no_queens", "5D 6D 7D", "QC QS"),
        ("king", "no_boys", "5D 6D 7D", "KH JS KS"),
        ("king", "no_hearts", "5D 6D 7D", "3H 8H KH"),
        ("king", "no_last_two", "5D 6D 7D", HELD),
        ("trex", "no_queens", "5D 6D 7D", HELD),
        ("trex", "solitaire", "JC TC JH", "9C QC JS"),
    ] {
        let advice = sandbox.summary(worked_example(&sandbox, preset, hand, plays));
        let found = advice["moves"].as_array().unwrap().iter().map(|own| own["move"].as_str().unwrap());
        assert_eq!(found.sorted().join(" "), legal.split(' ').sorted().join(" "), "{preset} {hand} {plays}");
    }
}

#[test]
fn worked_examples_have_the_points_of_the_published_rules() {
    let sandbox = Sandbox::new();
    for (preset, hand, trick, points) in [
        ("barbu", "no_tricks", "3C 4C 5C QC", 2),
        ("barbu", "no_hearts", "3C AH 4H QC", 8),
        ("barbu", "no_queens", "3C QD QH QC", 18),
        ("barbu", "trumps", "AD KD QD 3H", -5),
        ("king", "no_queens", "3C QD 5C QC", 200),
        ("king", "no_boys", "3C JC KD QC", 120),
        ("king", "no_hearts", "3C AH 4H QC", 60),
        ("king", "no_tricks", "3C 4C 5C QC", 50),
        ("king", "trumps", "AD 4H KD 8H", -50),
        ("trex", "no_king", "4H 5H 6H KH", 75),
        ("trex", "no_queens", "3C QD QH QC", 75),
        ("trex", "no_diamonds", "3C 4D 5D QC", 20),
        ("trex", "no_tricks", "3C 4C 5C QC", 15),
    ] {
        let told = sandbox.exits(0, worked_example(&sandbox, preset, hand, trick)).0;
        assert!(told.starts_with(&format!("Points in {hand}: {points} (you), 0 (seat 1)")), "{preset}: {told}");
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
