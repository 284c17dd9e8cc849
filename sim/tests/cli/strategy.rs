//! `salad strategy`, and the simple rules that any agent takes.

use serde_json::Value;

use crate::Sandbox;

fn entries<'a>(found: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    found[list].as_array().unwrap().iter()
}

fn rate(found: &Value, topic: &str, item: &str) -> f64 {
    let habit = entries(found, "habits").find(|habit| habit["topic"] == topic && habit["item"] == item);
    habit.unwrap_or_else(|| panic!("there is no {topic} {item}"))["rate"].as_f64().unwrap()
}

#[test]
fn a_player_of_simple_rules_has_exactly_their_habits() {
    let sandbox = Sandbox::new();
    let agent = "random:slough=high,lead=low,follow=duck,discard=costly";
    let found = sandbox.summary(&format!("strategy tricks {agent} --hand no_hearts --games 200 --seed 1"));
    for (topic, item, expected) in [
        ("sloughs", "the two of hearts", 0.0),
        ("sloughs", "twos outside hearts", 0.0),
        ("leads", "a 2 to 6", 1.0),
        ("leads", "a jack or higher", 0.0),
        ("takes", "when it costs", 0.0),
        ("takes", "when free, as the last", 0.0),
        ("discards", "a card that costs", 1.0),
    ] {
        assert_eq!(rate(&found, topic, item), expected, "{topic} {item}");
    }
    assert!(rate(&found, "sloughs", "aces outside hearts") > 0.98);
    let own = entries(&found, "prices").find(|price| price["decision"] == "follow" && price["rule"] == "duck").unwrap();
    assert!(own["cost"] == 0.0 && entries(&found, "prices").all(|price| price["decision"] != "lay"));

    let found = sandbox.summary("strategy master random:claim=lie,play=told --set talk=true --games 100 --seed 1");
    assert_eq!(rate(&found, "tactics", "lie"), 1.0);
    assert_eq!(rate(&found, "tactics", "play what it was told to"), 1.0);
    let found =
        sandbox.summary("strategy solo random:nutrient=fiber,gap=guess --knowledge perfect --games 20 --seed 1");
    assert!(rate(&found, "nutrients", "fiber") == 1.0 && rate(&found, "nutrients", "protein") == 0.0);
    assert_eq!(
        sandbox.summary("tournament solo random:gap=guess --knowledge perfect --games 20")["agents"][0]["mean"],
        60.0
    );
}

#[test]
fn a_random_player_has_the_habits_of_chance_and_a_simple_rule_beats_it() {
    for game in ["tricks", "master --set talk=true", "solo"] {
        let found = Sandbox::new().summary(&format!("strategy {game} random --games 400 --seed 1"));
        let common: Vec<_> =
            entries(&found, "habits").filter(|habit| habit["occasions"].as_u64() > Some(100)).collect();
        let holds = |habit: &&&Value| {
            let chance = habit["by_chance"].as_f64();
            habit["rate_ci"][0].as_f64() <= chance && chance <= habit["rate_ci"][1].as_f64()
        };
        assert!(common.len() > 5 && common.iter().filter(holds).count() * 10 >= common.len() * 8, "{game}");
        assert!(found["simple"]["ci"][1].as_f64().unwrap() < 0.0, "{game}");
    }
}

#[test]
fn a_price_is_what_a_tournament_gives_and_a_run_resumes() {
    let sandbox = Sandbox::new();
    let line = "strategy tricks heuristic --hand no_queens --games 2000 --seed 1";
    let found = sandbox.summary(&format!("{line} --out run --threads 1"));
    let price =
        entries(&found, "prices").find(|price| price["decision"] == "follow" && price["rule"] == "high").unwrap();
    let played = sandbox
        .summary(&format!("tournament tricks {} heuristic --hand no_queens --games 20k --seed 2", price["agent"]));
    let difference = played["agents"][0]["mean"].as_f64().unwrap() - 25.0;
    assert!(
        difference > 7.0 && (price["cost"].as_f64().unwrap() / difference - 1.0).abs() < 0.15,
        "{price} {difference}"
    );
    std::fs::remove_file(sandbox.path("run/measurements.jsonl")).unwrap();
    assert_eq!(sandbox.summary("resume run --threads 3"), found);
    assert!(sandbox.exits(0, "resume run").0.contains("simple strategy is clearly worse"));
}

#[test]
fn mistakes_run_from_the_agent_to_random_play() {
    let agents = "heuristic:mistakes=1 random heuristic:mistakes=0.3 heuristic";
    let found = Sandbox::new().summary(&format!("tournament tricks {agents} --games 2000 --seed 1"));
    let [all, random, some, none] = [0, 1, 2, 3].map(|agent| found["agents"][agent]["mean"].as_f64().unwrap());
    assert!((all - random).abs() < 15.0 && some < random - 50.0 && none < some - 50.0);
}

#[test]
fn what_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("strategy tricks mc heuristic", "one agent"),
        ("strategy tricks heuristic:follow=dcuk", "did you mean \"duck\""),
        ("strategy master heuristic:follow=duck", "unknown option"),
        ("strategy tricks heuristic:mistakes=2", "from 0 to 1"),
    ] {
        assert!(sandbox.refuses(line).contains(expected), "{line}");
    }
}
