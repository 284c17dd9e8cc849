//! A run's files, after people have opened and saved them.

use crate::Sandbox;
use crate::formats::{copy, stored};

/// This run has shared wins, so its `games.csv` has fractions that a spreadsheet would round.
const RUN: &str = "tournament tricks random random:label=b --hand last_trick --seed 1";

type Edit = fn(&str) -> String;

const RESAVES: [Edit; 5] = [
    |text| text.replace('\n', "\r\n"),
    |text| format!("\u{feff}{text}"),
    |text| text.replace("0.3333333333333333", "0.333333333333333"),
    |text| format!("\u{feff}{}\r\n", text.replace("0.3333333333333333", "0.333333333").replace('\n', "\r\n")),
    |text| text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
];

const EDITS: [Edit; 7] = [
    |text| text.replace('\n', ",mine\n"),
    |text| text.replacen(",75,", ",57,", 1),
    |text| text.replace(',', ";"),
    |text| format!("{text}Total,,,,,30000,,,,\n"),
    |text| text.split_inclusive('\n').enumerate().filter(|(row, _)| *row != 9).map(|(_, line)| line).collect(),
    |text| {
        text.split_inclusive('\n')
            .take(1)
            .chain(text.split_inclusive('\n').skip(1).collect::<Vec<_>>().into_iter().rev())
            .collect()
    },
    |text| text.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n").collect(),
];

/// Runs the indented commands of a message.
fn follow(sandbox: &Sandbox, advice: &str) {
    let commands: Vec<&str> = advice.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let [rename, resume] = commands[..] else { panic!("{advice}") };
    assert!(
        std::process::Command::new("sh").args(["-c", rename]).current_dir(sandbox.path("")).status().unwrap().success()
    );
    sandbox.exits(0, resume.strip_prefix("salad ").unwrap());
}

#[test]
fn a_file_that_is_only_saved_again_merges_replays_and_grows() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, &format!("{RUN} --games 400 --out whole --log whole/log"));
    for (number, resave) in RESAVES.into_iter().enumerate() {
        let [a, b, merged, grown] = ["a", "b", "merged", "grown"].map(|name| format!("{name}{number}"));
        sandbox.exits(0, &format!("{RUN} --games 400 --shard 1/2 --out {a} --log {a}/log"));
        sandbox.exits(0, &format!("{RUN} --games 400 --shard 2/2 --out {b} --log {b}/log"));
        sandbox.exits(0, &format!("{RUN} --games 268 --out {grown} --log {grown}/log"));
        for run in [&a, &grown] {
            sandbox.edit(&format!("{run}/games.csv"), resave);
            sandbox.edit(&format!("{run}/log"), RESAVES[number % 2]);
            for game in [0, 7] {
                assert_eq!(sandbox.exits(0, &format!("replay {run} {game}")).1, "", "{number}");
            }
        }
        let resaved = sandbox.read(&format!("{a}/games.csv"));
        sandbox.exits(0, &format!("merge {a} {b} --out {merged} --log {merged}/log"));
        assert!(sandbox.read(&format!("{a}/games.csv")) == resaved);
        sandbox.exits(0, &format!("resume {grown} --games 400"));
        sandbox.assert_same_runs(&merged, "whole");
        sandbox.assert_same_runs(&grown, "whole");
    }
}

#[test]
fn an_edited_file_is_refused_and_kept_and_the_advice_works() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, &format!("{RUN} --games 400 --out whole"));
    for (number, edit) in EDITS.into_iter().enumerate() {
        let run = format!("run{number}");
        sandbox.exits(0, &format!("{RUN} --games 200 --out {run}"));
        sandbox.exits(0, &format!("report {run}"));
        sandbox.edit(&format!("{run}/games.csv"), edit);
        let edited = sandbox.read(&format!("{run}/games.csv"));
        follow(&sandbox, &sandbox.refuses(&format!("resume {run} --games 400")));
        sandbox.exits(0, &format!("resume {run} --games 400"));
        sandbox.assert_same_runs(&run, "whole");
        assert!(sandbox.read(&format!("{run}/games.edited.csv")) == edited);
    }

    for part in [1, 2] {
        sandbox.exits(0, &format!("{RUN} --games 400 --shard {part}/2 --out shard{part}"));
    }
    sandbox.edit("shard2/games.csv", EDITS[1]);
    follow(&sandbox, &sandbox.refuses("merge shard1 shard2 --out merged"));
    sandbox.exits(0, "merge shard1 shard2 --out merged");
    sandbox.assert_same_runs("merged", "whole");
}

#[test]
fn a_run_of_format_1_is_known_by_its_rows() {
    let resume = "resume tricks-edited --games 40";
    let fresh = || {
        let sandbox = stored();
        copy(&sandbox.path("logged-tricks"), &sandbox.path("tricks-edited"));
        sandbox
    };
    let clean = fresh();
    clean.exits(0, resume);
    for resave in [RESAVES[0], RESAVES[1], |text: &str| text[..text.len() - 9].to_owned()] {
        let sandbox = fresh();
        sandbox.edit("tricks-edited/games.csv", resave);
        sandbox.exits(0, resume);
        assert!(sandbox.read("tricks-edited/games.csv") == clean.read("tricks-edited/games.csv"));
    }
    let score: Edit = |text| {
        let (header, rows) = text.split_once('\n').unwrap();
        let mut fields: Vec<String> = rows.splitn(7, ',').map(str::to_owned).collect();
        let last = fields[5].pop().unwrap();
        fields[5].push(if last == '1' { '2' } else { '1' });
        format!("{header}\n{}", fields.join(","))
    };
    for edit in [EDITS[0], EDITS[2], EDITS[3], EDITS[6], score] {
        let sandbox = fresh();
        sandbox.edit("tricks-edited/games.csv", edit);
        assert!(sandbox.refuses(resume).contains("games.edited.csv"));
    }
}

#[test]
fn what_a_run_would_write_again_is_kept_if_it_has_been_edited() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, &format!("{RUN} --games 40 --out run"));
    sandbox.exits(0, "resume run --games 80");
    assert!(!sandbox.path("run/figures.edited.csv").exists());
    for file in ["figures", "games"] {
        sandbox.edit(&format!("run/{file}.csv"), EDITS[0]);
    }
    let edited = ["figures", "games"].map(|file| sandbox.read(&format!("run/{file}.csv")));
    std::fs::remove_file(sandbox.path("run/checkpoint.json")).unwrap();
    sandbox.exits(0, "resume run");
    assert!(["figures.edited", "games.old"].map(|file| sandbox.read(&format!("run/{file}.csv"))) == edited);
}

#[test]
fn a_copy_of_a_run_leaves_the_log_of_the_original_alone() {
    for flags in ["", "--no-csv"] {
        let sandbox = Sandbox::new();
        sandbox.exits(0, &format!("{RUN} --games 40 --out A --log moves.jsonl {flags}"));
        for name in ["B", "C", "D"] {
            copy(&sandbox.path("A"), &sandbox.path(name));
        }
        assert!(sandbox.exits(0, "resume B --games 60").1.contains("copy of"));
        assert_eq!(sandbox.log("moves.jsonl").len(), 40);
        sandbox.exits(0, "resume A --games 80");
        sandbox.exits(0, "resume C");
        // A run that has only moved keeps its log.
        std::fs::rename(sandbox.path("A"), sandbox.path("moved")).unwrap();
        sandbox.exits(0, "resume moved --games 120");
        assert!(sandbox.exits(0, "resume D --games 60").1.contains("goes on without one"));
        let games: Vec<_> = sandbox.log("moves.jsonl").iter().map(|line| line["game"].as_u64().unwrap()).collect();
        assert_eq!(games, Vec::from_iter(0..120));
    }
}

#[test]
fn a_deck_that_is_saved_with_15_digits_still_replays() {
    let sandbox = Sandbox::new();
    let rows: String = (1..=20).map(|food| format!("f{food},{},{food},{food},{food}\n", 37 * food)).collect();
    sandbox.write("kj.csv", format!("name,energy (kJ),protein,carbs,fiber\n{rows}"));
    sandbox.exits(0, "tournament solo --deck kj.csv --games 10 --seed 1 --out run");
    let before = sandbox.exits(0, "replay run 3").0;
    sandbox.edit("run/deck.csv", |text| {
        let round = |field: &str| {
            field
                .parse::<f64>()
                .map_or(field.to_owned(), |value| format!("{value:.14e}").parse::<f64>().unwrap().to_string())
        };
        text.lines().map(|line| line.split(',').map(round).collect::<Vec<_>>().join(",") + "\r\n").collect()
    });
    assert_eq!(sandbox.exits(0, "replay run 3").0, before);
    std::fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    assert!(sandbox.refuses("replay run 3").contains("has been changed"));
}
