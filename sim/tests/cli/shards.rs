//! `--shard` and `salad merge`.

use crate::Sandbox;

#[test]
fn merged_shards_have_the_bytes_of_one_run() {
    for line in [
        "tournament tricks heuristic random heuristic:label=b random:label=c random:label=d --games 400",
        "solo heuristic random --knowledge keen,blind --games 3",
        "sweep master heuristic random --vary players=2,3 --games 300",
    ] {
        let sandbox = Sandbox::new();
        let whole = sandbox.summary(&format!("{line} --seed 1 --out whole --log whole/log"));
        for part in 1..=4 {
            sandbox
                .exits(0, &format!("{line} --seed 1 --shard {part}/4 --threads {part} --out {part} --log {part}/log"));
        }
        assert_eq!(sandbox.summary("merge 3 1 4 2 --out run --log run/log"), whole);
        sandbox.assert_same_runs("run", "whole");
        for run in ["run", "whole"] {
            sandbox.exits(0, &format!("resume {run} --games 500"));
        }
        sandbox.assert_same_runs("run", "whole");
    }
}

#[test]
fn shards_that_do_not_make_a_run_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (name, flags) in [
        ("a", "--seed 1 --shard 1/3"),
        ("b", "--seed 1 --shard 2/3"),
        ("c", "--seed 1 --shard 3/3"),
        ("twin", "--seed 1 --shard 2/3"),
        ("reseeded", "--seed 2 --shard 3/3"),
        ("ruled", "--seed 1 --shard 3/3 --set allow_equal=false"),
        ("meaty", "--seed 1 --shard 3/3 --deck $ROOT/configs/decks/foods-with-meat.csv"),
        ("half", "--seed 1 --shard 2/2"),
        ("torn", "--seed 1 --shard 3/3"),
        ("whole", "--seed 1"),
    ] {
        sandbox.exits(0, &format!("tournament solo --games 30 {flags} --out {name}"));
    }
    sandbox.write("torn/games.csv", &sandbox.read("torn/games.csv")[..200]);
    for (shards, expected) in [
        ("a c", "missing 1 of 3 shards: 2/3"),
        ("a b c twin", "shard 2/3 is given twice: b and twin"),
        ("a a", "shard 1/3 is given twice"),
        ("a b reseeded", "a and reseeded are not shards of one run: `seed` differs"),
        ("a b ruled", "`rules.allow_equal` differs"),
        ("a b meaty", "meaty was played with another deck"),
        ("a half", "`shard` differs"),
        ("a b whole", "whole is not a shard"),
        ("a b torn", "salad resume torn"),
        ("a b c --log log", "a kept no log"),
    ] {
        let (_, said) = sandbox.exits(2, &format!("merge {shards} --out run"));
        assert!(said.contains(expected) && !sandbox.path("run").exists(), "{shards}: {said}");
    }
    assert!(sandbox.exits(2, "resume a --games 60").1.contains("a shard cannot grow"));
    sandbox.exits(0, "resume torn");
    sandbox.exits(0, "merge a b torn --out run");
    sandbox.assert_same_runs("run", "whole");
}

#[test]
#[cfg(unix)]
fn more_shards_merge_than_a_process_may_have_open_files() {
    let sandbox = Sandbox::new();
    for part in 1..=40 {
        sandbox.exits(0, &format!("tournament solo --games 80 --seed 1 --shard {part}/40 --out shard{part}"));
    }
    let script = ["-c", "ulimit -n 30; exec \"$0\" merge shard* --out run", env!("CARGO_BIN_EXE_salad")];
    assert!(
        std::process::Command::new("sh").args(script).current_dir(sandbox.path("")).output().unwrap().status.success()
    );
    assert_eq!(sandbox.rows("run").len(), 80);
}
