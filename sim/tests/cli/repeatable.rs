//! The same seed gives the same files, byte for byte.

use serde_json::json;

use crate::Sandbox;

const RUNS: [&str; 10] = [
    "tournament tricks mc:worlds=20,goal=win ismcts:iterations=60 cheater:worlds=4 heuristic --games 24",
    "tournament master mc:worlds=16 ismcts:iterations=50 cheater:worlds=4 --games 24 --players 3 --set talk=true",
    "solo mc:worlds=16 ismcts:iterations=80 --games 20 --knowledge casual --nutrient choose",
    "tournament tricks heuristic random --games 600",
    "tournament tricks heuristic --games 150 --players 5",
    "tournament tricks random --games 150 --players 7",
    "tournament tricks heuristic random --games 64 --players 8",
    "tournament master random heuristic heuristic:knowledge=keen heuristic:trust=1 --games 900 --players 3 --set talk=true",
    "tournament solo heuristic random --games 500",
    "solo heuristic random --games 150 --knowledge blind,0.3 --set placement=ends",
];

#[test]
fn threads_change_no_byte() {
    for run in RUNS {
        let sandbox = Sandbox::new();
        let [one, five] = [1, 5].map(|threads| {
            let printed = sandbox
                .exits(0, &format!("{run} --seed 3 --threads {threads} --out r{threads} --log r{threads}/log --json"))
                .0;
            assert_eq!(printed, sandbox.read(&format!("r{threads}/summary.json")));
            ["games.csv", "summary.json", "log", "checkpoint.json"]
                .map(|file| sandbox.read(&format!("r{threads}/{file}")))
        });
        assert!(one == five, "{run}");

        // Without a log the fast paths play, and they must agree too.
        sandbox.exits(0, &format!("{run} --seed 3 --out fast"));
        assert!(one[..2] == ["games.csv", "summary.json"].map(|file| sandbox.read(&format!("fast/{file}"))), "{run}");
    }
}

#[test]
fn run_toml_repeats_the_run_and_a_shorter_run_is_its_start() {
    for run in RUNS {
        let sandbox = Sandbox::new();
        let command = run.split(' ').next().unwrap();
        sandbox.exits(0, &format!("{run} --out first"));
        sandbox.exits(0, &format!("{command} --config first/run.toml --out again"));
        for file in ["games.csv", "summary.json", "run.toml"] {
            assert!(sandbox.read(&format!("first/{file}")) == sandbox.read(&format!("again/{file}")), "{run}: {file}");
        }
        sandbox.exits(0, &format!("{command} --config first/run.toml --games 17 --out short"));
        assert!(sandbox.read("first/games.csv").starts_with(&sandbox.read("short/games.csv")), "{run}");
    }
}

#[test]
fn any_seed_and_any_deck_survive_the_run_folder() {
    let sandbox = Sandbox::new();
    let names = ["=SUM(1)", "\"Kale, \"\"raw\"\"\"", "Pâté", "-x", "c", "d"];
    sandbox.write(
        "my/foods.csv",
        names
            .iter()
            .enumerate()
            .fold("\u{feff}Fiber,name,calorie,protein,carbohydrate\r\n".to_owned(), |text, (n, name)| {
                format!("{text}0.{n}1,{name},{n},1e-3,2\r\n")
            }),
    );
    sandbox.write(
        "my/solo.toml",
        "game = 'solo'\nseed = '18446744073709551615'\n[rules]\ndeck = 'foods.csv'\nnutrient = 'fiber'",
    );
    sandbox.exits(0, "solo --config my/solo.toml --games 20 --out first --log first.log");
    std::fs::remove_dir_all(sandbox.path("my")).unwrap();
    assert_eq!(sandbox.summary("solo --config first/run.toml --log again.log")["seed"], u64::MAX);
    assert_eq!(sandbox.read("first.log"), sandbox.read("again.log"));
    assert!(
        sandbox.read("first.log").contains("\"=SUM(1)\"") && sandbox.read("first/deck.csv").contains("\n'=SUM(1),")
    );
}

#[test]
fn the_deals_are_the_same_whoever_plays_and_whichever_hands() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament tricks random --games 5 --seed 9 --log alone");
    sandbox.exits(0, "tournament tricks heuristic random --games 20 --seed 9 --log mixed");
    sandbox.exits(0, "tournament tricks random --games 5 --seed 9 --hand solitaire --hand no_queens --log two");
    let alone = sandbox.log("alone");
    let mixed = sandbox.log("mixed");
    let two = sandbox.log("two");
    for (game, line) in mixed.iter().enumerate() {
        (0..7).for_each(|hand| assert_eq!(line["hands"][hand]["dealt"], alone[game / 4]["hands"][hand]["dealt"]));
    }
    for (whole, part) in alone.iter().zip(two) {
        assert_eq!(part["hands"], json!([whole["hands"][2], whole["hands"][6]]));
    }
    assert_ne!(alone[0]["hands"][0]["dealt"], alone[1]["hands"][0]["dealt"]);
    assert_ne!(alone[0]["hands"][0]["dealt"], alone[0]["hands"][1]["dealt"]);
}

/// These files freeze what a seed means, for good. Never write them again to make this test pass.
#[test]
fn golden_games_never_change() {
    let golden = [
        ("tricks", "tricks random", include_str!("../golden/tricks.jsonl")),
        ("two decks", "tricks random --players 8 --hand all", include_str!("../golden/tricks-two-decks.jsonl")),
        ("master", "master random --players 5 --set talk=true --set win_at=12", include_str!("../golden/master.jsonl")),
        ("solo", "solo random --knowledge casual", include_str!("../golden/solo.jsonl")),
    ];
    for (name, run, expected) in golden {
        let sandbox = Sandbox::new();
        sandbox.exits(0, &format!("tournament {run} --seed 1 --games 2 --log log"));
        assert!(crate::without_declarations(&sandbox.read("log")) == expected, "{name}");
    }
}
