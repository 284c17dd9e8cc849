//! One game of a run, found again.

use serde_json::Value;

use crate::Sandbox;
use crate::bad_input::assert_refused;

fn replayed(sandbox: &Sandbox, line: &str) -> (Value, String) {
    let (stdout, stderr) = sandbox.exits(0, &format!("replay {line} --json"));
    (serde_json::from_str(&stdout).unwrap(), stderr)
}

#[test]
fn every_kind_of_run_replays_as_its_log_has_it_with_the_log_or_without() {
    let twins = r#"--set 'objectives=["most fiber","most fiber","most fiber","least fiber","least fiber"]'"#;
    for line in [
        "tournament tricks mc:worlds=2 heuristic:label=h,slough=random random learned heuristic --games 8",
        "tournament tricks random --players 8 --hand all --hand solitaire --games 3",
        "tournament tricks heuristic random --set slough=0 --games 24 --shard 2/3",
        "compare master heuristic random:knowledge=blind --set talk=true --games 6",
        &format!("tournament master random {twins} --set win_at=5 --set tie=nobody --games 12"),
        "sweep master heuristic random --vary players=2,3 --vary agent.0=heuristic,cheater:worlds=1 --games 4",
        "solo heuristic random --knowledge keen,perfect --nutrient choose,fiber --games 2",
    ] {
        let sandbox = Sandbox::new();
        sandbox.exits(0, &format!("{line} --seed 1 --out logged --log log"));
        sandbox.exits(0, &format!("{line} --seed 1 --out bare"));
        for game in sandbox.log("log") {
            for run in ["logged", "bare"] {
                assert_eq!(
                    replayed(&sandbox, &format!("{run} {}", game["game"])),
                    (game.clone(), String::new()),
                    "{line}"
                );
            }
            let told = sandbox.exits(0, &format!("replay logged {}", game["game"])).0;
            assert!(told.lines().last().unwrap().contains([" win", " score"][usize::from(line.starts_with("solo"))]));
        }
    }
}

#[test]
fn the_story_has_every_card_and_who_took_each_trick() {
    let sandbox = Sandbox::new();
    for flags in ["", "--players 8", "--players 8 --set twin_wins=first"] {
        let run = format!("run{}", flags.len());
        sandbox.exits(0, &format!("tournament tricks random {flags} --games 1 --seed 2 --out {run} --log {run}/log"));
        let game = sandbox.log(&format!("{run}/log")).remove(0);
        let told = sandbox.exits(0, &format!("replay {run} 0")).0;
        let players = game["scores"].as_array().unwrap().len();
        for (hand, told) in game["hands"].as_array().unwrap().iter().zip(told.split("\nHand ").skip(1)) {
            let plays = &hand["moves"].as_array().unwrap()[3 * players..];
            let lines = |word: &str| told.lines().filter(|line| line.contains(word)).collect::<Vec<_>>();
            if hand["name"] == "solitaire" {
                let laid = plays.iter().map(|play| format!("Seat {} lays {}.", play[0], play[1].as_str().unwrap()));
                assert_eq!(lines(" lays "), laid.collect::<Vec<_>>());
                assert!(lines(" goes out").len() == players && !lines(" passes.").is_empty());
                continue;
            }
            let mut points = vec![0; players];
            assert_eq!(lines("Trick ").len(), 13);
            for (number, (trick, line)) in plays.chunks(players).zip(lines("Trick ")).enumerate() {
                let cards: Vec<_> =
                    trick.iter().map(|play| format!("{} (seat {})", play[1].as_str().unwrap(), play[0])).collect();
                let rest = line.strip_prefix(&format!("Trick {}: {}. Seat ", number + 1, cards.join(", "))).unwrap();
                let taker: usize = rest[..1].parse().unwrap();
                assert!(plays.get((number + 1) * players).is_none_or(|lead| lead[0] == taker), "{line}");
                points[taker] += rest.split(' ').nth(4).map_or(0, |cost| cost.parse().unwrap());
            }
            assert_eq!(serde_json::json!(points), hand["points"]);
        }
    }
}

#[test]
fn explain_adds_values_at_each_decision_and_nothing_else() {
    let sandbox = Sandbox::new();
    for game in ["tricks", "master", "solo"] {
        sandbox.exits(0, &format!("tournament {game} --games 1 --seed 3 --out {game}"));
        let [plain, explained] =
            ["", "--explain --worlds 16"].map(|flags| sandbox.exits(0, &format!("replay {game} 0 {flags}")).0);
        let (values, rest): (Vec<&str>, Vec<&str>) = explained.lines().partition(|line| line.starts_with("    seat"));
        assert_eq!(rest.len(), plain.lines().count() + 2);
        assert!(plain.lines().all(|line| rest.contains(&line)));
        assert!(values.len() > 4 && values.iter().all(|line| line.matches('[').count() == 1));
    }
    // Whoever knows every value is sure to lay the whole deck, and a wrong gap ends the game at once.
    sandbox.exits(0, "tournament solo --knowledge perfect --nutrient calorie --games 1 --seed 1 --out sure");
    let explained = sandbox.exits(0, "replay sure 0 --explain --worlds 4").0;
    let gap = explained.lines().find(|line| line.starts_with("    seat") && line.contains("left of")).unwrap();
    assert!(gap.contains(" 60.0] | ") && gap.ends_with(" 1.0"), "{gap}");
}

#[test]
fn explain_gives_the_same_values_as_json() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks --hand all --games 1 --seed 3 --out run --log run/log");
    assert!(sandbox.refuses("replay run 0 --worlds 8").contains("--worlds is for --explain"));
    let text = sandbox.exits(0, "replay run 0 --explain --worlds 8").0;
    let mut line = sandbox.summary("replay run 0 --explain --worlds 8");
    let explain = line.as_object_mut().unwrap().remove("explain").unwrap();
    assert_eq!(line, sandbox.log("run/log")[0]);
    let decisions = explain["decisions"].as_array().unwrap();
    let shown: Vec<&str> = text.lines().filter(|line| line.starts_with("    seat")).collect();
    assert_eq!(decisions.len(), shown.len());
    for (decision, shown) in decisions.iter().zip(shown) {
        let made = &line["hands"][0]["moves"][decision["number"].as_u64().unwrap() as usize];
        assert_eq!([&made[0], &made[1]], [&decision["seat"], &decision["move"]]);
        let words: Vec<&str> = shown.split([' ', '[', ']']).filter(|word| !word.is_empty()).skip(2).collect();
        for (valued, words) in decision["moves"].as_array().unwrap().iter().zip(words.chunks(2)) {
            assert_eq!(valued["move"], words[0]);
            assert!((valued["value"].as_f64().unwrap() - words[1].parse::<f64>().unwrap()).abs() < 0.051, "{shown}");
        }
    }
}

#[test]
fn a_game_that_is_not_as_it_was_played_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament solo --games 20 --seed 1 --out run --log log");
    sandbox.exits(0, "tournament solo --games 20 --seed 2 --out other --log other.log --no-csv");
    assert_refused(&sandbox, "replay run 20", "has games 0 to 19");
    assert_refused(&sandbox, "replay run -1", "-1");
    assert_refused(&sandbox, "replay log 0", "not a run's folder");
    assert_refused(&sandbox, "replay run 3 --log other.log", "not a game of this run");
    assert_refused(&sandbox, "replay run 3 --log run/deck.csv", "has no line for game 3");
    assert_refused(&sandbox, "replay run 3 --log run", "not a plain file");
    assert!(replayed(&sandbox, "other 3").1.contains("not checked"));

    let game = sandbox.log("log").remove(3);
    std::fs::rename(sandbox.path("log"), sandbox.path("moved")).unwrap();
    let (again, notice) = replayed(&sandbox, "run 3");
    assert!(again == game && notice.contains("played again"));
    assert_eq!(replayed(&sandbox, "run 3 --log moved"), (game.clone(), String::new()));

    let rows = sandbox.read("run/games.csv");
    let row = format!("\n3,3,0,0,naive,{},", game["scores"][0]);
    sandbox.write("run/games.csv", rows.replace(&row, "\n3,3,0,0,naive,77,").replace('\n', "\r\n"));
    for flags in ["", "--log moved"] {
        assert!(sandbox.exits(1, &format!("replay run 3 {flags}")).1.contains("not 77"));
    }
    assert_eq!(replayed(&sandbox, "run 4 --log moved").1, "");
    sandbox.write("run/run.toml", sandbox.read("run/run.toml").replace("seed = 1", "seed = 2"));
    assert_refused(&sandbox, "replay run 4", "has been changed");
}

#[test]
fn rows_are_found_by_seat_and_a_missing_one_is_told_of() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks --set must_follow_suit=false --games 1 --out run");
    assert!(sandbox.exits(0, "replay run 0").0.contains("With must_follow_suit = false"));
    let rows = sandbox.read("run/games.csv");
    let rows: Vec<&str> = rows.split_inclusive('\n').collect();
    for (kept, extra, checked) in
        [([0, 4, 3, 2, 1], "", true), ([0, 1, 2, 3, 3], "", false), ([0, 1, 2, 3, 4], ",9\n", false)]
    {
        let text = kept.map(|row| rows[row]).concat();
        sandbox.write("run/games.csv", if extra.is_empty() { text } else { text.trim_end().to_owned() + extra });
        assert_eq!(replayed(&sandbox, "run 0").1.contains("not checked"), !checked, "{kept:?}");
    }
}

#[test]
fn a_log_needs_no_agent_and_without_one_they_must_be_the_same() {
    let sandbox = Sandbox::new();
    let config = salad::Config::tournament("solo").agents(["mine", "heuristic"]).games(4).seed(1);
    let config = config.define("mine", |_: &salad::engine::solo::Solo| salad::agents::Random);
    salad::Run::new(config.out(sandbox.path("own")).log(sandbox.path("own/log"))).unwrap().play().unwrap();
    assert_eq!(replayed(&sandbox, "own 2").0, sandbox.log("own/log")[2]);
    std::fs::remove_file(sandbox.path("own/log")).unwrap();
    assert_refused(&sandbox, "replay own 2", "is in no log, and cannot be played again");

    sandbox.exits(0, "tournament solo heuristic --games 2 --out old --log log");
    sandbox.write("old/run.toml", sandbox.read("old/run.toml").replace("heuristic = ", "heuristic = 9"));
    std::fs::remove_file(sandbox.path("old/checkpoint.json")).unwrap();
    assert_refused(&sandbox, "replay old 1", "heuristic was at version 9");
    assert_eq!(replayed(&sandbox, "old 1 --log log").0, sandbox.log("log")[1]);
}

#[cfg(unix)]
#[test]
fn a_bot_starts_only_when_it_is_needed_and_allowed() {
    let sandbox = Sandbox::new();
    let line = "tournament master 'exec:cmd=python3 $ROOT/sim/examples/bot.py' random --games 4 --seed 1";
    sandbox.exits(0, &format!("{line} --out logged --log log"));
    sandbox.exits(0, &format!("{line} --out bare"));
    assert_refused(&sandbox, "replay bare 1", "--allow-exec");
    for line in ["logged 1", "bare 1 --allow-exec"] {
        assert_eq!(replayed(&sandbox, line).0, sandbox.log("log")[1]);
    }
}
