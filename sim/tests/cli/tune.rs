//! `salad tune`, on targets whose answer is known.

use serde_json::{Value, json};

use crate::{Sandbox, figure};

/// Four kings are shared among four seats, so the mean score is exactly what one king costs.
const KINGS: &str = "tune tricks --hand no_kings --games 64 --seed 1 --ladder none";

fn value(figure: &Value) -> f64 {
    figure["value"].as_f64().unwrap()
}

#[test]
fn it_finds_the_one_value_that_meets_a_target_in_a_short_range_and_in_a_long_one() {
    let sandbox = Sandbox::new();
    for (range, exhaustive) in [("1..60", true), ("0..5000", false)] {
        let found = sandbox.summary(&format!("{KINGS} --vary points.kings={range} --target mean=37"));
        assert_eq!(found["best"]["set"], json!({"points.kings": 37}), "{range}");
        assert!(found["met"] == true && found["exhaustive"] == exhaustive);
        assert_eq!(value(&found["before"]["figures"][0]), 50.0);
    }
}

#[test]
fn a_limit_comes_before_a_target_and_the_trade_off_is_shown() {
    let sandbox = Sandbox::new();
    let line = format!("{KINGS} --vary points.kings=10..90:10 --target mean=80 --keep mean<=now");
    let found = sandbox.summary(&line);
    assert!(found["met"] == false && found["best"]["set"]["points.kings"] == 50);
    let without = found["alternatives"].as_array().unwrap().iter().find(|own| own["name"] == "without mean<=now");
    assert_eq!(without.unwrap()["set"]["points.kings"], 80);
    assert!(sandbox.exits(0, &line).0.contains("\n\n- The goals cannot be met"));
    // One candidate here lies within noise of the limit.
    let close = "tune master --players 2 --vary win_at=2..3 --target rounds=4.3 --tolerance 30% --keep rounds<=4.32";
    assert_eq!(sandbox.summary(&format!("{close} --games 300 --seed 5"))["out_of_reach"], false);
}

#[test]
fn the_pick_is_measured_on_fresh_deals_and_saved_as_a_config() {
    let sandbox = Sandbox::new();
    let line = "tune master --players 2 --vary objectives_used=3..8 --vary next_start=left,trailing \
        --target seat_wins.0=0 --keep ties<=5% --games 2000 --check naive --check-games 100 --seed 1";
    let found = sandbox.summary(&format!("{line} --out run --threads 1"));
    assert_eq!(sandbox.summary(&format!("{line} --threads 3")), found);
    assert_eq!(sandbox.summary("tune --config run/run.toml"), found);

    let sets = found["best"]["set"].as_object().unwrap().iter().map(|(key, value)| format!("--set '{key}={value}' "));
    for rules in ["--config run/best.toml".to_owned(), format!("master --players 2 {}", sets.collect::<String>())] {
        let again = sandbox.summary(&format!("tournament {rules} --games 2000 --seed {}", found["fresh_seed"]));
        for (name, item) in [("seat_wins", "0"), ("ties", "")] {
            let [own, other] =
                [&found["best"]["figures"], &again["balance"]].map(|figures| figure(figures, name, item));
            assert!(own["value"] == other["value"] && own["ci"] == other["ci"], "{rules}");
        }
    }
    let naive =
        sandbox.summary(&format!("tournament --config run/best.toml naive --games 100 --seed {}", found["fresh_seed"]));
    assert_eq!(found["checks"][1]["figures"][0]["value"], figure(&naive["balance"], "seat_wins", "0")["value"]);
    assert!(found["fresh_seed"] != 1 && value(figure(&found["best"]["balance"], "skill", "")) > 50.0);
}

#[test]
fn title_thresholds_are_tuned_within_a_list_and_those_out_of_order_are_passed_over() {
    let sandbox = Sandbox::new();
    let scores = &sandbox.summary("tournament solo --games 20000 --seed 2")["agents"][0]["scores"];
    let share = (7..=9).map(|score| scores[score.to_string()].as_f64().unwrap()).sum::<f64>() / 20000.0;
    let line =
        format!("tune solo --vary titles=[2,3,4,5..9,10] --target 'title.salad master={share}' --seed 1 --games 8000");
    assert_eq!(sandbox.summary(&line)["best"]["set"], json!({"titles": [2, 3, 4, 7, 10]}));
    let found = sandbox.summary("tune solo --vary titles.1=1..4 --target 'title.Salad Newbie=0' --games 500 --seed 1");
    assert!(found["best"]["set"] == json!({"titles.1": 3}) && found["unplayable"] == 2, "{found}");
}

#[test]
fn it_picks_the_foods_that_make_a_target() {
    // With no knowledge, a row is never broken if at most one value differs. Eight of the twenty foods are equal.
    let sandbox = Sandbox::new();
    let foods = (0..20)
        .map(|food| format!("food {food:02},{},{},2,3\n", if food % 5 < 2 { 50 } else { 10 + 7 * food }, food % 3));
    sandbox.write("table.csv", format!("name,calorie,protein,carbohydrate,fiber\n{}", foods.collect::<String>()));
    let line = "tune solo --deck table.csv --pick 8 --nutrient calorie --knowledge blind --target mean=8 --candidates 900 --games 300 --seed 1";
    let found = sandbox.summary(&format!("{line} --out run"));
    assert!(sandbox.read("run/best-deck.csv").matches(",50,").count() >= 7, "{}", found["best"]["foods"]);
    assert_eq!(sandbox.summary("tournament --config run/best.toml --games 20")["agents"][0]["mean"], 8.0);
    std::fs::remove_file(sandbox.path("table.csv")).unwrap();
    assert_eq!(sandbox.summary("resume run"), found);
}

#[test]
fn goals_hold_across_settings() {
    // With five players the four kings are shared by more seats.
    let line = format!("{KINGS} --across players=4,5 --vary points.kings=10..90:10 --target mean=45 --tolerance 5");
    let found = Sandbox::new().summary(&line);
    assert!(found["met"] == true && found["best"]["set"]["points.kings"] == 50);
    assert!(found["best"]["figures"][1]["setting"] == "players=5" && value(&found["best"]["figures"][1]) == 40.0);
    let equal = Sandbox::new().summary(&line.replace("mean=45 --tolerance 5", "mean=equal --tolerance 1"));
    assert!(equal["best"]["set"]["points.kings"] == 10 && equal["best"]["figures"][0]["wanted"] == 9.0);
}

#[test]
fn a_job_whose_rules_or_deck_were_edited_does_not_resume() {
    for job in ["tune master --vary offered=1..2 --target rounds=7", "strategy master"] {
        let sandbox = Sandbox::new();
        sandbox.exits(0, &format!("{job} --set hand_size=3 --games 20 --seed 1 --out run"));
        for (file, old, new) in [("run/run.toml", "hand_size = 3", "hand_size = 2"), ("run/deck.csv", "Kale", "Cale")] {
            sandbox.edit(file, |text| text.replace(old, new));
            assert!(sandbox.refuses("resume run").contains("has been changed since it began"), "{job} {file}");
            sandbox.edit(file, |text| text.replace(new, old));
        }
        sandbox.exits(0, "resume run");
    }
}

#[test]
fn a_tuning_resumes_from_what_it_has_measured() {
    let sandbox = Sandbox::new();
    let line =
        "tune master --vary hand_size=1..5 --vary offered=1..6 --target rounds=7 --candidates 20 --games 400 --seed 1";
    let whole = sandbox.summary(&format!("{line} --out run"));
    let journal = sandbox.read("run/measurements.jsonl");
    assert_eq!(sandbox.summary("resume run"), whole);
    assert!(sandbox.read("run/measurements.jsonl") == journal, "games were played again");

    // As after a kill, and with one line edited.
    sandbox.write("run/measurements.jsonl", journal[..journal.len() / 2].replacen("\"value\":", "\"value\":1", 1));
    std::fs::remove_file(sandbox.path("run/summary.json")).unwrap();
    sandbox.write("run/best.toml", "# mine");
    assert!(sandbox.exits(2, "report run").1.contains("salad resume run"));
    assert_eq!(sandbox.summary("resume run"), whole);
    assert_eq!(sandbox.read("run/best.old.toml"), "# mine");
    let [longer, fresh] = ["resume run --games 600", &line.replace("400", "600")].map(|line| sandbox.summary(line));
    assert!(["best", "before", "alternatives"].iter().all(|part| longer[part] == fresh[part]));
    assert!(sandbox.refuses("replay run 0").contains("no games"));
}

#[test]
fn bad_goals_and_values_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("checked.toml", "check = 'exec:cmd=cat'");
    for (flags, expected) in [
        ("--vary win_at=2..4", "something to aim for"),
        ("--target ties=0", "something to change"),
        ("--vary win_at=2..4 --target tise=0", "did you mean \"ties\""),
        ("--vary win_at=2..4 --target seat_wins.7=0", "unknown item"),
        ("--vary win_at=2..4 --target ties.0=0", "has no items"),
        ("--vary win_at=2..4 --target ties=equal", "several items"),
        ("--vary win_at=2..4 --target ties=nan", "is not a number"),
        ("--vary win_at=2..4 --target ties<=0", "goes with --keep"),
        ("--vary win_at=2..4 --target ties=0 --keep rounds", "in quotes"),
        ("--vary win_at=4..2 --target ties=0", "runs backwards"),
        ("--vary win_att=2..4 --target ties=0", "did you mean \"win_at\""),
        ("--vary next_start=left,trailng --target ties=0", "did you mean \"trailing\""),
        ("--vary hand_size=7..9 --target ties=0", "no candidate"),
        ("--vary win_at=2..4 --target ties=0 --tolerance 0", "above 0"),
        ("--vary win_at=2..4 --target ties=0 --candidates 1M", "from 1 to 20,000"),
        ("--vary win_at=2..4 --target ties=0 --check nobody", "unknown agent"),
        ("--vary win_at=2..4 --target ties=0 --check-games 5", "is for --check"),
        ("--vary win_at=2..4 --target ties=0 --across win_at=2,3", "given twice"),
        ("random --vary win_at=2..4 --target ties=0 --config checked.toml", "--allow-exec"),
        ("--vary win_at=2..4 --target ties=0 --vary variant={win_at=2},{talk=true}", "given twice"),
        ("--vary agent.0=random,naive --target ties=0 --check mc", "replaces the agents"),
        ("naive random --vary win_at=2..4 --target win_rate.naive=0.5 --check random --games 9", "agents of --check"),
        ("--vary win_at=2..4 --target last_food.Kale=0", "cannot be a goal"),
        ("--pick 60 --target ties=0", "needs a --deck"),
        ("--pick 60 --target ties=0 --deck $ROOT/engine/data/foods.csv", "from 6 to 59"),
    ] {
        let said = sandbox.refuses(&format!("tune master {flags}"));
        assert!(said.contains(expected), "{flags}: {said}");
    }
    assert!(sandbox.refuses("tournament master --config checked.toml").contains("only `salad tune`"));
}

#[test]
fn a_tuning_across_tables_names_each_one_and_its_winner_plays_from_any_folder() {
    let sandbox = Sandbox::new();
    let line = "tune tricks --hand all --vary slough=0,3 --across players=6,7 --target skill=500 --games 24 --seed 1 --out run";
    let (text, _) = sandbox.exits(0, line);
    for row in ["skill, players=6", "skill, players=7", "\nbest, players=6", "\nbest, players=7", "\nbefore, players=7"]
    {
        assert!(text.contains(row), "{row}\n{text}");
    }
    assert!(!text.contains("table of 4") && sandbox.read("run/best.toml").contains("players=6; players=7"));
    assert_eq!(sandbox.summary("tournament --config run/best.toml --games 1")["players"], 6);

    // These rules cannot be played at the usual table of four.
    sandbox
        .exits(0, "tune master --set hand_size=[3,2] --vary win_at=2,3 --across players=2 --target ties=0 --games 8");
}

#[test]
fn a_tuning_keeps_the_profiles_and_finds_the_models_that_its_winner_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/club.toml", "[calorie]\nslope = 0.5\nspread = 2");
    sandbox.write("mine/ann.toml", "[calorie]\nslope = 1\nspread = 0.1");
    sandbox.write("mine/bot", include_bytes!("../../../agents/models/master-small.safetensors"));
    let line = "tune master naive:knowledge=mine/ann.toml learned:model=mine/bot --players 2 --set talk=true --ladder none \
                --vary agent.0.trust=0,1 --across knowledge=mine/club.toml,people --target ties=0 --games 8 --out run";
    let first = sandbox.summary(line);
    for profile in ["club", "ann"] {
        std::fs::remove_file(sandbox.path(&format!("mine/{profile}.toml"))).unwrap();
    }
    assert_eq!(sandbox.summary("resume run"), first);

    sandbox.write("elsewhere/note", "");
    let mut command = sandbox.command("tournament --config ../run/best.toml --games 2 --json");
    let played = command.current_dir(sandbox.path("elsewhere")).output().unwrap();
    assert!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
    let summary: serde_json::Value = serde_json::from_slice(&played.stdout).unwrap();
    assert_eq!([0, 1].map(|agent| &summary["agents"][agent]["knowledge"]), ["ann.toml", "club.toml"]);
}

#[test]
fn of_the_rules_that_meet_the_goals_the_smallest_change_is_picked() {
    let sandbox = Sandbox::new();
    sandbox.write("nearest.toml", "smallest_change = false");
    // Any cost from 20 to 40 will do, and the slough has no bearing on the mean.
    let line = format!("{KINGS} --vary points.kings=1..60 --vary slough=0..3 --target mean=30 --tolerance 10");
    assert_eq!(sandbox.summary(&line)["best"]["set"], json!({"points.kings": 40, "slough": 3}));
    let nearest = sandbox.summary(&format!("{line} --config nearest.toml --out run"));
    assert_eq!(nearest["best"]["set"]["points.kings"], 30);
    assert_eq!(sandbox.summary("resume run"), nearest);
}

#[test]
fn a_second_player_checks_a_tuning_unless_told_not_to() {
    let sandbox = Sandbox::new();
    // A newcomer lays about 3.6 foods from a hand of five, and a better player far more.
    let line = "tune solo --vary hand_size=4..6 --target mean=3.6 --tolerance 0.3 --games 2000 --seed 1 --ladder none";
    let (text, _) = sandbox.exits(0, line);
    assert!(text.contains("- That does not hold with a second player (heuristic): it misses because mean"), "{text}");
    assert!(sandbox.summary(&format!("{line} --no-second-player")).get("checks").is_none());
    assert!(sandbox.refuses(&format!("{line} --no-second-player --check mc")).contains("does not go with"));
}

#[test]
fn a_second_player_checks_a_sweep_of_one_agent() {
    let sandbox = Sandbox::new();
    let says = |line: &str, words: &str| {
        let (text, _) = sandbox.exits(0, &format!("sweep {line} --seed 1 --ladder none"));
        assert!(text.contains(words), "{text}");
    };
    says("solo --vary count_start=true,false --games 500", "- A second player (heuristic) shows the same changes.");
    // Knowledge is no help to a player who moves at random.
    says(
        "solo random --vary knowledge=blind,expert --games 500",
        "- That does not hold for a second player (heuristic)",
    );
    for flags in ["naive random", "--no-second-player", "--vary agent.0=naive,random"] {
        let sweep = sandbox.summary(&format!("sweep solo {flags} --vary hand_size=1,2 --games 8"));
        assert!(sweep.get("second_player").is_none(), "{flags}");
    }
}
