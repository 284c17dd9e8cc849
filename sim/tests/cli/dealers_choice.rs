//! Runs under rules by which the declarer, the first seat of a deal, names the hand, the trumps or a starting rank.

use crate::playtest::play;
use crate::{Sandbox, figure};

#[test]
fn a_sweep_over_the_order_tells_of_fairness_luck_and_the_picks() {
    let shown = Sandbox::new().exits(0, "sweep tricks --vary order=listed,choose --games 400 --seed 1").0;
    let expected = ["- Fairness. With order=listed,", "- Luck. ", "- The hands. With order=choose, the declarer picks"];
    assert!(expected.iter().all(|finding| shown.contains(finding)), "{shown}");
    assert!(shown.contains("The hands and their declarers"), "{shown}");
}

#[test]
fn a_run_resumes_merges_and_mends_its_log() {
    let sandbox = Sandbox::new();
    let run = |name: &str| {
        format!("tournament tricks heuristic:handicap=9 random --preset barbu --seed 1 --out {name} --log {name}/log")
    };
    sandbox.exits(0, &format!("{} --games 16", run("whole")));
    sandbox.exits(0, &format!("{} --games 8", run("grown")));
    sandbox.edit("grown/log", |log| log[..log.len() / 2].to_owned());
    sandbox.exits(0, "resume grown --games 16");
    for part in [1, 2] {
        sandbox.exits(0, &format!("{} --games 16 --shard {part}/2", run(&part.to_string())));
    }
    sandbox.exits(0, "merge 1 2 --out merged --log merged/log");
    sandbox.assert_same_runs("whole", "grown");
    sandbox.assert_same_runs("whole", "merged");
}

/// The sample is the first 4,096 deals, and then one deal in 61.
#[test]
fn figures_that_need_the_moves_come_from_a_sample_and_agree_with_those_of_every_deal() {
    let sandbox = Sandbox::new();
    sandbox
        .write("rules.toml", "[rules]\norder = 'choose'\nslough = 0\nhands = [{name='a', counts=['hearts'], times=2}]");
    let [sampled, all] = ["sampled", "all"].map(|figures| {
        sandbox
            .summary(&format!("tournament tricks random --config rules.toml --games 12k --seed 1 --figures {figures}"))
    });
    for name in ["last_hand_changes_winner", "comebacks", "lead_changes"] {
        let [sampled, all] =
            [&sampled, &all].map(|summary| figure(&summary["balance"], name, "")["value"].as_f64().unwrap());
        assert!(sampled != all && (sampled - all).abs() < 0.03, "{name}: {sampled} and {all}");
    }
    assert_eq!(figure(&sampled["balance"], "declarer_points", "a"), figure(&all["balance"], "declarer_points", "a"));
}

#[test]
fn a_strategy_has_the_declarers_habits() {
    let strategy = Sandbox::new().summary("strategy tricks --preset barbu --games 12 --seed 1");
    let habit = |topic: &str, item: &str| {
        let mut habits = strategy["habits"].as_array().unwrap().iter();
        let found = habits.find(|own| own["topic"] == topic && own["item"] == item);
        let found = found.unwrap_or_else(|| panic!("there is no {topic} {item}"));
        ["rate", "by_chance"].map(|field| found[field].as_f64().unwrap())
    };
    let [rate, by_chance] = habit("trumps", "its longest suit");
    assert!(rate > 2.0 * by_chance);
    for (topic, item) in
        [("picks", "No King"), ("starts", "a 6 to 10"), ("leads", "a trump"), ("takes", "when it wins points")]
    {
        assert!(habit(topic, item)[1] > 0.0);
    }
}

#[test]
fn the_stand_in_is_the_heuristic_where_no_model_can_play() {
    let sandbox = Sandbox::new();
    for (rules, run) in [("--set slough=6", "heuristic"), ("--preset trex --handicap -5", "learned")] {
        play(&sandbox, &format!("tricks {rules} --out {run}"), 0);
        let options: toml::Table = sandbox.read(&format!("{run}/run.toml")).parse().unwrap();
        assert_eq!(options["agents"][4].as_str(), Some(run));
    }
}

#[test]
fn results_call_each_preset_by_its_name() {
    for (preset, title) in [("dealers-choice", "Salad"), ("barbu", "Barbu"), ("king", "King"), ("trex", "Trex")] {
        let sandbox = Sandbox::new();
        let shown = sandbox.exits(0, &format!("tournament tricks random --preset {preset} --games 1 --out run")).0;
        assert!(shown.contains(&format!("Rules: the preset {preset}.")), "{shown}");
        assert!(shown.starts_with(&format!("{title} tournament")), "{shown}");
        assert!(sandbox.exits(0, "replay run 0").0.contains(&format!("preset = {preset}")));
    }
}

#[test]
fn a_game_keeps_its_title_under_house_rules() {
    for (rules, title) in [("--preset hearts --set end_at=50", "Hearts"), ("--set end_at=500", "Salad")] {
        let sandbox = Sandbox::new();
        sandbox.exits(0, &format!("tournament tricks random {rules} --games 1 --out run"));
        sandbox.exits(0, "report run");
        assert!(sandbox.read("run/report.html").contains(&format!("<title>{title} tournament")));
    }
}
