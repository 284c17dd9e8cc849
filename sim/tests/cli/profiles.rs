//! Knowledge profiles in runs.

use serde_json::Value;

use crate::Sandbox;
use crate::bad_input::assert_refused;

pub(crate) const CLUB: &str = "format = 1\n[calorie]\nslope = 0.8\nspread = 0.4\nbias_sd = 0.2\n";

fn cells(summary: &Value) -> &[Value] {
    summary["cells"].as_array().unwrap()
}

#[test]
fn solo_plays_people_first_and_says_what_is_assumed_of_them() {
    let sandbox = Sandbox::new();
    let levels = sandbox
        .summary("solo heuristic --games 20 --seed 1 --knowledge people,blind,novice,casual,keen,expert,perfect");
    assert_eq!(cells(&sandbox.summary("solo heuristic --games 20 --seed 1")), cells(&levels));

    let shown = sandbox.exits(0, "solo heuristic --games 20 --seed 1 --out run").0;
    sandbox.exits(0, "report run");
    for text in [shown, sandbox.read("run/report.html")] {
        assert!(text.find("people").unwrap() < text.find("blind").unwrap(), "{text}");
        assert!(text.contains("no data for protein or fiber"));
    }
    assert!(!sandbox.exits(0, "solo --games 20 --knowledge keen").0.contains("no data"));
}

#[test]
fn the_example_file_plays_as_people() {
    let summary = Sandbox::new()
        .summary("solo naive --games 300 --nutrient choose --knowledge people,$ROOT/configs/profiles/people.toml");
    let [people, file] = cells(&summary) else { panic!("{summary}") };
    assert_eq!((&people["scores"], &file["knowledge"]), (&file["scores"], &Value::from("people.toml")));
}

#[test]
fn a_profile_with_a_slope_of_one_and_no_more_is_a_sigma() {
    let sandbox = Sandbox::new();
    let nutrients = ["calorie", "protein", "carbohydrate", "fiber"];
    sandbox.write("plain.toml", nutrients.map(|name| format!("[{name}]\nslope = 1\nspread = 0.25\n")).concat());
    for game in ["solo heuristic naive learned", "master heuristic learned --set talk=true"] {
        let [keen, plain] = ["keen", "plain.toml"].map(|knowledge| {
            let summary = sandbox.summary(&format!("tournament {game} --knowledge {knowledge} --games 200 --seed 2"));
            (summary["seats"].clone(), summary["decisions"].clone())
        });
        assert_eq!(keen, plain, "{game}");
    }
}

#[test]
fn every_agent_plays_better_than_chance_under_a_profile() {
    let sandbox = Sandbox::new();
    for agent in ["naive", "heuristic", "mc:worlds=8", "ismcts:iterations=32", "learned", "cheater:worlds=2"] {
        for game in ["solo", "master --players 2"] {
            let summary =
                sandbox.summary(&format!("tournament {game} {agent} random --knowledge people --games 300 --seed 1"));
            let [own, random] = [0, 1].map(|agent| &summary["agents"][agent]);
            // A score that never varies has no interval.
            let least = own["mean_ci"][0].as_f64().or(own["mean"].as_f64());
            assert!(least > random["mean_ci"][1].as_f64(), "{agent} in {game}: {own} against {random}");
        }
    }
}

#[test]
fn a_misconception_ends_the_games_that_it_should() {
    let sandbox = Sandbox::new();
    let rows = ["Kale,10", "Pear,20", "Rice,40", "Tofu,80", "Nuts,160", "Oil,320"].map(|row| format!("{row},1,1,1\n"));
    sandbox.write("deck.csv", format!("name,calorie,protein,carbohydrate,fiber\n{}", rows.concat()));
    // Tofu is guessed at 27 kcal, and every other guess is right.
    sandbox.write("tofu.toml", "[calorie]\nslope = 1\nspread = 0\n[calorie.foods]\ntofu = -0.96\n");
    let line = "solo naive --deck deck.csv --knowledge tofu.toml --nutrient calorie --games 500 --seed 1 --out run";
    let (shown, notices) = sandbox.exits(0, line);
    assert!(
        notices.contains("guesses for 1 of the deck's 6 foods") && notices.contains("protein, carbohydrate, fiber")
    );
    let summary: Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let cell = &cells(&summary)[0];
    assert_eq!(cell["last_foods"][0]["name"], "Tofu");
    assert_eq!([&cell["wrong_pairs"][0]["higher"], &cell["wrong_pairs"][0]["lower"]], ["Tofu", "Rice"]);
    sandbox.exits(0, "report run");
    for text in [shown, sandbox.read("run/figures.csv"), sandbox.read("run/report.html")] {
        assert!(text.contains("Tofu below Rice"), "{text}");
    }
}

#[test]
fn wrong_pairs_are_those_of_the_log() {
    let sandbox = Sandbox::new();
    let rows = (1..=8).map(|food| format!("f{food},{},1,1,1\n", food.min(7)));
    sandbox.write("deck.csv", format!("name,calorie,protein,carbohydrate,fiber\n{}", rows.collect::<String>()));
    let line =
        "tournament solo random --deck deck.csv --nutrient calorie --set allow_equal=false --games 9000 --log log";
    let summary = sandbox.summary(line);
    let value = |name: &str| name[1..].parse::<u32>().unwrap().min(7);
    let mut counts = std::collections::BTreeMap::<(String, String), u64>::new();
    for game in sandbox.log("log") {
        let mut row = vec![game["start"].as_str().unwrap()];
        for step in game["moves"].as_array().unwrap() {
            row.insert(step[1].as_u64().unwrap() as usize, step[0].as_str().unwrap());
        }
        if let Some(pair) = row.windows(2).find(|pair| value(pair[0]) > value(pair[1])) {
            *counts.entry((pair[0].to_owned(), pair[1].to_owned())).or_default() += 1;
        }
    }
    let pairs = summary["agents"][0]["wrong_pairs"].as_array().unwrap();
    assert_eq!((pairs.len(), pairs[0]["games"].as_u64()), (10, counts.values().max().copied()));
    for pair in pairs {
        let [higher, lower] = ["higher", "lower"].map(|side| pair[side].as_str().unwrap().to_owned());
        assert_eq!(pair["games"], counts[&(higher, lower)]);
    }
}

#[test]
fn a_run_keeps_its_profiles_however_they_were_named() {
    let config = "game = 'master'\nknowledge = 'club.toml'\nagents = ['naive', 'heuristic:knowledge=club.toml']";
    for line in [
        "solo --knowledge keen,in/club.toml --nutrient calorie",
        "tournament master naive heuristic:knowledge=in/club.toml",
        "sweep master --vary knowledge=people,in/club.toml",
        "sweep solo naive --vary agent.0.knowledge=in/club.toml,keen",
        "tournament --config in/config.toml",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("in/club.toml", CLUB);
        sandbox.write("in/config.toml", config);
        sandbox.exits(0, &format!("{line} --seed 1 --games 40 --out whole"));
        sandbox.exits(0, &format!("{line} --seed 1 --games 20 --out run"));
        for part in [1, 2] {
            sandbox.exits(0, &format!("{line} --seed 1 --games 40 --shard {part}/2 --out shard-{part}"));
        }
        std::fs::remove_dir_all(sandbox.path("in")).unwrap();

        sandbox.exits(0, "resume run --games 40");
        sandbox.exits(0, "merge shard-1 shard-2 --out merged");
        sandbox.exits(0, &format!("{} --config merged/run.toml --out again", line.split(' ').next().unwrap()));
        ["run", "merged", "again"].iter().for_each(|run| sandbox.assert_same_runs(run, "whole"));
        sandbox.exits(0, "replay run 3");
        sandbox.exits(0, "report run");

        sandbox.edit("run/profiles/club.toml", |text| text.replace("slope = 0.8", "slope = 0.9"));
        assert!(sandbox.refuses("resume run --games 60").contains("the profile club.toml is not the one"), "{line}");
    }
}

#[test]
fn a_profile_as_people_save_it_plays_as_a_clean_one() {
    let sandbox = Sandbox::new();
    let played = |content: &[u8]| {
        sandbox.write("club.toml", content);
        sandbox.summary("solo --knowledge club.toml --nutrient calorie --games 50 --seed 1")
    };
    let utf_16: Vec<u8> = format!("\u{feff}{CLUB}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in
        [CLUB.to_uppercase().into_bytes(), format!("\u{feff}{CLUB}").replace('\n', "\r\n").into_bytes(), utf_16]
    {
        assert_eq!(played(&content), played(CLUB.as_bytes()));
    }
}

#[test]
fn a_profile_that_cannot_be_played_is_refused() {
    let sandbox = Sandbox::new();
    for (content, expected) in [
        ("", "it has no nutrient"),
        ("format = 2\nnew = 1", "it has format 2, and this salad reads up to 1"),
        ("[calories]\nslope = 1", "did you mean \"calorie\""),
        ("calorie = 0.5", "must be a table"),
        ("[fiber]\nslope = 1", "spread"),
        ("[fiber]\nslope = 1\nsprad = 1", "did you mean \"spread\""),
        ("[fiber]\nslope = 0\nspread = 1", "fiber.slope must be from 0.01 to 10"),
        ("[fiber]\nslope = 1\nspread = nan", "fiber.spread must be"),
        ("[fiber]\nslope = 1\nspread = 1\nfoods.Kale = 99", "fiber.foods.\"Kale\" must be"),
        ("[fiber]\nslope = 'high'", "fiber: slope: "),
        ("[fiber]\nslope = 0,5", "line 2"),
    ] {
        sandbox.write("bad.toml", content);
        assert_refused(&sandbox, "solo --knowledge bad.toml", expected);
    }
    sandbox.write("a/club.toml", CLUB);
    sandbox.write("b/club.toml", CLUB.replace("0.8", "0.7"));
    for (line, expected) in [
        ("solo --knowledge a/club.toml,b/club.toml", "two different profiles have the name club.toml"),
        ("solo --knowledge a/clubs.toml", &format!("did you mean a{}club.toml", std::path::MAIN_SEPARATOR)[..]),
        ("solo --knowledge a/club", "the .toml file of a profile"),
        ("solo --knowledge peeple", "did you mean \"people\""),
        ("tournament tricks --knowledge a/club.toml", "for master and solo"),
        ("tournament tricks naive", "naive plays master and solo"),
    ] {
        assert_refused(&sandbox, line, expected);
    }
}

#[test]
fn knowing_more_never_costs_the_heuristic_wins() {
    for players in 2..=5 {
        let line = "sweep master heuristic heuristic:label=rest --vary agent.0.knowledge=keen,expert,0.01,perfect";
        let summary = Sandbox::new().summary(&format!("{line} --players {players} --games 20k --seed 1 --no-csv"));
        let wins: Vec<f64> =
            cells(&summary).iter().map(|cell| cell["agents"][0]["win_rate"].as_f64().unwrap()).collect();
        // The last two players are almost the same.
        assert!(wins[..3].is_sorted() && wins[3] > wins[2] - 0.005, "{players} players: {wins:?}");
    }
}
