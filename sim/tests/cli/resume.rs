//! However a run is stopped, resuming it gives the same files as a run that never stopped.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::Sandbox;

const LONG: &str = "tournament master heuristic random --games 120k --seed 1 --threads 2";

fn size(sandbox: &Sandbox, name: &str) -> u64 {
    sandbox.path(name).metadata().map_or(0, |found| found.len())
}

/// Starts a command, and waits until the run's `games.csv` is so long, or the command has ended.
fn start(sandbox: &Sandbox, line: &str, bytes: u64) -> Child {
    let mut child = sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while size(sandbox, "run/games.csv") < bytes && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn after_ctrl_c_and_kills() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, &format!("{LONG} --out whole"));
    let whole = size(&sandbox, "whole/games.csv");

    let child = start(&sandbox, &format!("{LONG} --out run"), 1);
    let signal = |signal| kill_process(Pid::from_child(&child), signal).unwrap();
    signal(Signal::STOP);
    assert!(sandbox.exits(2, "resume run").1.contains("another salad is writing"));
    [Signal::INT, Signal::CONT].into_iter().for_each(signal);
    let stopped = child.wait_with_output().unwrap();
    assert_eq!(stopped.status.code(), Some(130));
    assert!(
        String::from_utf8_lossy(&stopped.stdout).contains("heuristic")
            && String::from_utf8_lossy(&stopped.stderr).contains("salad resume run\n")
    );

    for eighths in 2..5 {
        let mut child = start(&sandbox, &format!("resume run --threads {eighths}"), whole * eighths / 8);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    sandbox.exits(0, "resume run");
    sandbox.assert_same_runs("run", "whole");
}

#[test]
fn after_a_full_disk() {
    let sandbox = Sandbox::new();
    let line = "tournament tricks heuristic random --games 2000 --seed 1 --figures none";
    sandbox.exits(0, &format!("{line} --out whole --log whole/log"));
    // No file may grow past the limit, so a write fails in the middle.
    let script = format!("ulimit -f 2000; exec \"$0\" {line} --out run --log run/log");
    let full = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_salad")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&full.stderr);
    assert!(
        full.status.code() == Some(1) && said.contains("cannot write run/log") && said.contains("salad resume run"),
        "{said}"
    );
    sandbox.exits(0, "resume run");
    sandbox.assert_same_runs("run", "whole");
}

#[test]
fn after_its_files_are_torn_and_when_it_grows() {
    let sandbox = Sandbox::new();
    let mut rng = salad::engine::Rng::new(1);
    let lines = [
        "tournament tricks heuristic random",
        "solo heuristic random --knowledge keen,blind",
        "sweep master --vary players=2,3",
        "compare tricks random random --margin 0",
    ];
    for (number, line) in lines.into_iter().enumerate() {
        let whole = format!("whole{number}");
        let run = format!("run{number}");
        sandbox.exits(0, &format!("{line} --seed 1 --games 120 --out {whole} --log {whole}/log"));
        sandbox.exits(0, &format!("{line} --seed 1 --games 20 --out {run} --log {run}/log"));
        for games in (30..=120).step_by(10) {
            for file in [format!("{run}/games.csv"), format!("{run}/log")] {
                let text = sandbox.read(&file);
                match rng.below(5) {
                    0 => sandbox.write(&file, text + "12,3,0,heuri"),
                    1 => sandbox.write(&file, &text[..text.len() - 1 - rng.below(30)]),
                    2 => sandbox.write(&file, &text[..rng.below(text.len())]),
                    3 => sandbox.write(&file, &text[..rng.below(40)]),
                    _ => std::fs::remove_file(sandbox.path(&file)).unwrap(),
                }
            }
            sandbox.exits(0, &format!("resume {run} --games {games}"));
        }
        sandbox.assert_same_runs(&run, &whole);
    }
    std::fs::remove_file(sandbox.path("run0/checkpoint.json")).unwrap();
    assert!(sandbox.exits(0, "resume run0").1.contains("again from its start"));
    sandbox.assert_same_runs("run0", "whole0");
}

#[test]
fn a_run_that_would_play_differently_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("bot", include_bytes!("../../../agents/models/solo.safetensors"));
    sandbox.exits(0, "tournament solo heuristic learned:model=bot --games 40 --seed 1 --out run");
    let before = [sandbox.read("run/games.csv"), sandbox.read("run/summary.json")];
    for (file, from, to, expected) in [
        ("run/run.toml", "engine = 1", "engine = 0", "the engine was at version 0"),
        ("run/run.toml", "heuristic = 1", "heuristic = 7", "heuristic was at version 7"),
        ("run/run.toml", "seed = 1", "seed = 2", "has been changed"),
        ("run/run.toml", "format = 1", "format = 2", "update salad"),
        ("run/deck.csv", "Kale,49", "Kale,48", "has been changed"),
        ("run/checkpoint.json", "\"format\":2", "\"format\":3", "update salad"),
        ("run/checkpoint.json", "\"deals\":20", "\"deals\":21", "damaged"),
        ("bot", "salad train", "SALAD train", "the model bot is not the one"),
    ] {
        let good = std::fs::read(sandbox.path(file)).unwrap();
        let at = good.windows(from.len()).position(|text| text == from.as_bytes()).unwrap();
        sandbox.write(file, [&good[..at], to.as_bytes(), &good[at + from.len()..]].concat());
        let (_, said) = sandbox.exits(2, "resume run --games 80");
        assert!(said.contains(expected), "{to}: {said}");
        sandbox.write(file, good);
    }
    assert!(sandbox.exits(2, "resume run --games 10").1.contains("cannot shrink"));
    assert!(sandbox.exits(2, "resume nowhere").1.contains("not a run's folder"));
    assert!(sandbox.exits(0, "resume run").1.contains("has all of its 40 games"));
    assert_eq!([sandbox.read("run/games.csv"), sandbox.read("run/summary.json")], before);
}

#[test]
fn resuming_starts_no_program_unasked_and_touches_no_file_that_is_not_its_own() {
    let sandbox = Sandbox::new();
    sandbox.exits(
        0,
        "tournament tricks 'exec:cmd=python3 $ROOT/sim/examples/bot.py' random --games 4 --out run --log log",
    );
    assert!(sandbox.exits(2, "resume run --games 8").1.contains("--allow-exec"));
    sandbox.write("log", "a letter");
    assert!(sandbox.exits(0, "resume run --games 8 --allow-exec").1.contains("goes on without one"));
    assert_eq!((sandbox.read("log").as_str(), sandbox.rows("run").len()), ("a letter", 32));

    sandbox.exits(0, "tournament solo --games 5 --seed 1 --out first --log moves");
    sandbox.exits(0, "resume first --games 9");
    assert_eq!(sandbox.log("moves").len(), 9);
    std::fs::remove_file(sandbox.path("moves")).unwrap();
    sandbox.exits(0, "tournament solo --games 50 --seed 2 --out second --log moves");
    std::fs::remove_file(sandbox.path("first/summary.json")).unwrap();
    std::os::unix::fs::symlink("../log", sandbox.path("first/summary.json")).unwrap();
    sandbox.exits(0, "resume first --games 12");
    std::fs::remove_file(sandbox.path("first/games.csv")).unwrap();
    std::os::unix::fs::symlink("../log", sandbox.path("first/games.csv")).unwrap();
    assert!(sandbox.exits(2, "resume first").1.contains("is a link"));
    assert_eq!((sandbox.read("log").as_str(), sandbox.log("moves").len()), ("a letter", 50));
}

#[test]
fn a_run_that_will_not_fit_warns_first() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, "tournament tricks --games 1e12 --out run", 1000);
    child.kill().unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.starts_with("note: this run will not fit") && said.contains("TiB"), "{said}");
    assert!(!sandbox.exits(0, "tournament tricks --games 10").1.contains("will not fit"));
}

/// The trainer needs libtorch, but its folder does not.
#[test]
fn a_training_run_of_each_release_reopens_and_refuses_other_options() {
    let sandbox = Sandbox::new();
    let begin = |line: &str, model: &str| {
        let words = line.split(' ').map(Into::into).chain([sandbox.path(model).into()]);
        salad::internal::train_plan(words)?.begin(|_| Ok(())).map(|(_, checkpoint)| checkpoint.is_some())
    };
    for format in 1..=3 {
        for file in ["run.toml", "deck.csv", "checkpoint.safetensors"] {
            let stored = std::fs::read(format!("tests/fixtures/format-{format}/solo.train/{file}")).unwrap();
            sandbox.write(&format!("{format}.train/{file}"), stored);
        }
        assert!(begin("--steps 40k --resume", &format!("{format}.safetensors")).unwrap());
    }

    let new = "master --opponent self --opponent mc --eval-opponent naive --init learned --vary players=2,3 --out";
    assert!(!begin(new, "new.safetensors").unwrap());
    assert!(begin(new, "new.safetensors").unwrap_err().to_string().contains("already exists"));
    assert!(!begin("--minutes 20 --resume", "new.safetensors").unwrap());
    assert!(begin("--worlds 9 --resume", "new.safetensors").unwrap_err().to_string().contains("`worlds`"));
}
