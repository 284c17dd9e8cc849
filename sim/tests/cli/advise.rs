//! `salad advise`.

use serde_json::Value;

use crate::Sandbox;

const POSITION: &str = include_str!("../../../configs/positions/tricks.toml");
const QUICK: &str = "--policy heuristic --worlds 1024";

fn moves(advice: &Value) -> Vec<(&str, f64)> {
    let moves = advice["moves"].as_array().unwrap().iter();
    moves.map(|own| (own["move"].as_str().unwrap(), own["value"].as_f64().unwrap())).collect()
}

#[test]
fn it_values_every_legal_move_and_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", POSITION);
    let advice = sandbox.summary(&format!("advise p.toml {QUICK} --threads 1"));
    let found = moves(&advice);
    let mut names: Vec<&str> = found.iter().map(|(name, _)| *name).collect();
    assert!(found.is_sorted_by_key(|(_, value)| *value) && names[4] == "QS");
    names.sort_unstable();
    assert_eq!(names, ["4S", "7S", "AS", "JS", "QS"]);
    assert!(advice["moves"][4]["reason"].as_str().unwrap().starts_with("takes "));
    assert_eq!(sandbox.summary(&format!("advise p.toml {QUICK} --threads 3")), advice);

    // As people save and type it.
    sandbox.write(
        "q.toml",
        format!(
            "\u{feff}{}",
            POSITION.to_lowercase().replace("td", "10d").replace("seat =", "Seat =").replace('\n', "\r\n\r\n")
        ),
    );
    assert_eq!(sandbox.summary(&format!("advise q.toml {QUICK}")), advice);
    sandbox.write("q.toml", POSITION.replace("tricks", "Tricks").replace("no_queens", "No Queens"));
    assert_eq!(sandbox.summary(&format!("advise q.toml {QUICK}")), advice);
    sandbox.write(
        "r.toml",
        format!("{POSITION}[rules]\npoints = {{ queens = 50, trick = 5, hearts = 5, kings = 50, last_trick = 75 }}"),
    );
    let doubled = sandbox.summary(&format!("advise r.toml {QUICK}"));
    assert!(moves(&doubled)[4].1 > 1.8 * found[4].1);
    assert_eq!(sandbox.summary(&format!("advise r.toml {QUICK} --set points.queens=25")), advice);
}

#[test]
fn its_intervals_hold_the_value_that_many_worlds_give() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", POSITION);
    let truth = sandbox.summary("advise p.toml --policy heuristic --worlds 100k --seed 999");
    let mut held = 0;
    for seed in 0..40 {
        let advice = sandbox.summary(&format!("advise p.toml --policy heuristic --worlds 256 --seed {seed}"));
        for own in advice["moves"].as_array().unwrap() {
            let (_, value) = moves(&truth).into_iter().find(|(name, _)| own["move"] == *name).unwrap();
            let [low, high] = [0, 1].map(|end| own["ci"][end].as_f64().unwrap());
            assert!(high - low < 12.0);
            held += usize::from((low..=high).contains(&value));
        }
    }
    assert!(held >= 180, "{held} of 200");
}

#[test]
fn a_certain_event_is_given_as_one() {
    // The last seat can put the queen on its own winning ace, or duck. Only the second takes nothing now.
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", POSITION.replace("first = 2", "first = 1").replace("5S 6S", "5S 6S 8S"));
    let advice = sandbox.summary(&format!("advise p.toml {QUICK}"));
    let queen = advice["moves"].as_array().unwrap().iter().find(|own| own["move"] == "QS").unwrap();
    assert!(queen["reason"].as_str().unwrap().starts_with("takes the queen of spades 100% of the time"), "{queen}");
}

#[test]
fn the_food_games_have_advice_too() {
    let sandbox = Sandbox::new();
    let advice = sandbox.summary("advise $ROOT/configs/positions/master.toml --knowledge perfect --worlds 512");
    assert_eq!(moves(&advice)[2].0, "Cucumber");
    assert!(advice["moves"][2]["reason"].as_str().unwrap().starts_with("takes this objective 0% of the time"));
    let advice = sandbox.summary("advise $ROOT/configs/positions/solo.toml --worlds 256");
    assert!(moves(&advice).len() == 5 && moves(&advice).iter().all(|(_, score)| *score >= 3.0));
    assert!(sandbox.exits(0, "advise $ROOT/configs/positions/solo.toml --worlds 8").0.contains("You may know better"));
}

#[test]
fn a_sample_gives_no_interval_of_zero_width() {
    let sandbox = Sandbox::new();
    // Seat 0 needs one objective more, and holds the food with the most fiber, so it wins in every world.
    let line = "advise $ROOT/configs/positions/master.toml --knowledge perfect --set win_at=1 --policy heuristic";
    let best = &sandbox.summary(&format!("{line} --worlds 64"))["moves"][0];
    // The exact lower end for 64 wins in 64 is near 0.025^(1/64).
    let [low, high] = [0, 1].map(|end| best["ci"][end].as_f64().unwrap());
    assert!(best["value"] == 1.0 && (0.93..0.95).contains(&low) && high == 1.0, "{best}");

    // Some of these moves take no points in any world.
    let position = "game = 'tricks'\npreset = 'hearts'\nhand_number = 3\nfirst = 1\nseat = 0\n\
        dealt = '2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH QS'\nplays = '2C 5C 9C'";
    sandbox.write("p.toml", position);
    let shown = sandbox.exits(0, &format!("advise p.toml {QUICK}")).0;
    let values = shown.split("best first:\n").nth(1).unwrap().lines().filter_map(|line| line.split_whitespace().next());
    let digits: Vec<usize> = values.map(|value| value.split_once('.').unwrap().1.len()).collect();
    assert!(digits.len() > 1 && digits.iter().all(|&own| own == digits[0] && own < 4), "{shown}");
}

#[test]
fn an_impossible_position_is_refused_with_the_card() {
    let sandbox = Sandbox::new();
    for (from, to, expected) in [
        ("5S 6S", "5S QS", "QS"),
        ("5S 6S", "5S 5S", "5S"),
        ("AS KH", "4C KH", "4C"),
        ("TD 9H 8H\"", "TD 9H 2H\"", "2H"),
        ("5S 6S", "5S 1S", "1S"),
        ("5S 6S", "5S", "turn of seat 3"),
        ("plays", "play", "did you mean \"plays\""),
        ("game = \"tricks\"", "", "names no game"),
        ("seat = 0", "seat = ", "line 6"),
    ] {
        sandbox.write("p.toml", POSITION.replace(from, to));
        let said = sandbox.refuses("advise p.toml");
        assert!(said.contains(expected) && said.contains("p.toml"), "{to}: {said}");
    }
}
