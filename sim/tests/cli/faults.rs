//! Kills, hang-ups and full disks, at every step of every command that writes a file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::Sandbox;
use crate::stopping::{spawn, wait_until};

/// A library that `LD_PRELOAD` puts in the place of the system's syncs. Each variable counts syncs of any file: at
/// `KILL` the process is killed, at `HANG_UP` its terminal goes, and from `FULL` on the disk has no room. With `FAIL`,
/// one sync of the file of that name fails, once the file has rows.
const FAULTY_DISK: &str = include_str!("faulty_disk.c");

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let process = std::process::id();
    let [source, library] =
        ["c", "so"].map(|end| PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("disk-{process}.{end}")));
    std::fs::write(&source, FAULTY_DISK).unwrap();
    assert!(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]).status().unwrap().success());
    library
});

/// The command, with the answers of a person who always types 1, 2 and 3.
fn answered(sandbox: &Sandbox, line: &str) -> Command {
    sandbox.write(".typed", "1\n2\n3\n".repeat(100));
    let mut command = sandbox.command(line);
    command.stdin(std::fs::File::open(sandbox.path(".typed")).unwrap());
    command
}

pub(crate) fn on_a_faulty_disk(sandbox: &Sandbox, line: &str, (key, value): (&str, &str)) -> Output {
    answered(sandbox, line).env("LD_PRELOAD", &*LIBRARY).env(key, value).output().unwrap()
}

/// The files that a user sees, except the ones that record when a run was stopped and resumed.
fn files(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let named =
        |(path, content): (PathBuf, _)| (path.strip_prefix(sandbox.path("")).unwrap().display().to_string(), content);
    let is_shown = |name: &str| !name.starts_with('.') && !name.contains("/.") && !name.ends_with("checkpoint.json");
    sandbox.snapshot().into_iter().map(named).filter(|(name, _)| is_shown(name)).collect()
}

/// Breaks `line` at each of its syncs in each way, after the commands `before`. `mend` must then leave the files that
/// an unbroken command leaves.
fn break_at_every_step(before: &[&str], line: &str, mend: impl Fn(&Sandbox, &BTreeMap<String, Vec<u8>>)) {
    let start = Sandbox::new();
    for line in before {
        start.exits(0, line);
    }
    let prepared = || {
        let sandbox = Sandbox::new();
        for (path, content) in start.snapshot() {
            sandbox.write(path.strip_prefix(start.path("")).unwrap().to_str().unwrap(), content);
        }
        sandbox
    };
    let whole = prepared();
    assert!(answered(&whole, line).output().unwrap().status.success(), "{line}");
    let whole = files(&whole);
    for fault in ["KILL", "HANG_UP", "FULL"] {
        for step in 1.. {
            let sandbox = prepared();
            let broken = on_a_faulty_disk(&sandbox, line, (fault, &step.to_string()));
            if broken.status.success() {
                assert!(step > 1 && files(&sandbox) == whole, "{line}: {fault} {step} went unnoticed");
                break;
            }
            let said = String::from_utf8_lossy(&broken.stderr);
            assert!(fault != "FULL" || said.contains("No space left"), "{line}: {fault} {step}: {said}");
            mend(&sandbox, &whole);
            assert!(files(&sandbox) == whole, "{line}: {fault} {step} left other files");
        }
    }
}

#[test]
fn a_run_of_any_kind_goes_on_after_any_fault() {
    let shards = [1, 2].map(|part| format!("tournament solo --games 8 --seed 1 --shard {part}/2 --out {part}"));
    for (before, command) in [
        (vec![], "tournament solo --games 8 --seed 1"),
        (vec![], "solo naive --knowledge people --games 8 --seed 1"),
        (vec![], "sweep solo --vary hand_size=2,3 --games 8 --seed 1 --ladder none"),
        (vec![], "compare solo random naive --games 8 --seed 1"),
        (vec![], "tune solo --vary hand_size=2,3 --target mean=4 --games 8 --seed 1 --threads 1"),
        (vec![], "strategy solo --games 8 --seed 1 --threads 1"),
        (shards.iter().map(String::as_str).collect(), "merge 1 2"),
    ] {
        let line = format!("{command} --out run");
        break_at_every_step(&before, &line, |sandbox, _| {
            sandbox.exits(0, if sandbox.path("run/run.toml").exists() { "resume run" } else { &line });
        });
    }
    let line = "resume run --games 16";
    break_at_every_step(&["tournament solo --games 8 --seed 1 --out run"], line, |sandbox, _| {
        drop(sandbox.exits(0, line))
    });
}

#[test]
fn a_single_file_is_whole_or_absent_after_any_fault() {
    let run = "tournament solo --games 8 --seed 1 --out run";
    for line in [
        "fit $ROOT/sim/tests/fixtures/guesses/true-and-guess.csv --out me.toml",
        "quiz --foods 6 --seed 1 --out me.toml",
        "record solo --games 2 --seed 1 --out data",
        "report run",
    ] {
        break_at_every_step(&[run], line, |sandbox, whole| {
            let found = files(sandbox);
            // A data set whose save failed keeps fewer games.
            let is_whole = |(name, content): (&String, &Vec<u8>)| *content == whole[name] || games_in(content) == 1;
            assert!(found.iter().all(is_whole), "{line} left a torn file");
            if found != *whole {
                let _ = std::fs::remove_file(sandbox.path("data"));
                assert!(answered(sandbox, line).output().unwrap().status.success(), "{line}");
            }
        });
    }
}

#[test]
fn a_playtest_goes_on_after_any_fault() {
    let line = "play solo --seed 1 --out run --policy heuristic --worlds 2";
    let go_on = |sandbox: &Sandbox| crate::play::transcript(sandbox.command(line), "1\n".repeat(100).as_bytes());
    for fault in ["KILL", "HANG_UP", "FULL"] {
        for step in 1.. {
            let sandbox = Sandbox::new();
            if on_a_faulty_disk(&sandbox, line, (fault, &step.to_string())).status.success() {
                assert!(step > 10, "{fault}");
                break;
            }
            let saved = std::fs::read(sandbox.path("run/moves.jsonl")).unwrap_or_default();
            go_on(&sandbox);
            assert!(sandbox.read("run/moves.jsonl").as_bytes().starts_with(&saved), "{fault} {step} lost moves");
            assert_eq!(sandbox.summary("replay run 0"), sandbox.log("run/log.jsonl")[0]);
        }
    }
}

/// The games of a data set, whose arrays must fill the file.
fn games_in(file: &[u8]) -> u64 {
    let length = u64::from_le_bytes(file[..8].try_into().unwrap()) as usize;
    let header: BTreeMap<String, Value> = serde_json::from_slice(&file[8..8 + length]).unwrap();
    let end = header.values().filter_map(|array| array["data_offsets"][1].as_u64()).max().unwrap();
    assert_eq!(8 + length + end as usize, file.len());
    let label: Value = serde_json::from_str(header["__metadata__"]["salad_record"].as_str().unwrap()).unwrap();
    label["games"].as_u64().unwrap()
}

/// Checks that a data set has the very bytes of a recording of only its games.
fn assert_has_its_first_games(sandbox: &Sandbox, name: &str) {
    let kept = std::fs::read(sandbox.path(name)).unwrap();
    sandbox.exits(0, &format!("record solo --seed 1 --games {} --out {name}.again", games_in(&kept)));
    assert!(kept == std::fs::read(sandbox.path(&format!("{name}.again"))).unwrap());
}

#[test]
fn a_recording_is_saved_as_it_goes() {
    let sandbox = Sandbox::new();
    for (name, signal) in [("hung-up", Signal::HUP), ("killed", Signal::KILL)] {
        let mut child = spawn(&sandbox, &format!("record solo --seed 1 --games 20k --out {name}"));
        wait_until(|| sandbox.path(name).exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        assert_has_its_first_games(&sandbox, name);
    }
}

#[test]
fn a_recording_that_outgrows_its_room_keeps_what_fits() {
    let sandbox = Sandbox::new();
    let line = "ulimit -f 2000; exec \"$0\" record solo --seed 1 --games 1k --out data";
    let mut shell = Command::new("bash");
    let output = shell.args(["-c", line, env!("CARGO_BIN_EXE_salad")]).current_dir(sandbox.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("finished games are in data"), "{said}");
    assert!(sandbox.path("data").metadata().unwrap().len() > 1_000_000);
    assert_has_its_first_games(&sandbox, "data");
}

#[test]
fn a_file_that_appears_at_the_output_is_not_replaced() {
    let sandbox = Sandbox::new();
    // The bot makes the file at the move of this number, which is before or after the first save.
    for move_number in [1, 100] {
        let bot = format!(
            "import json, os, sys\nfor number, line in enumerate(sys.stdin, 1):\n    if number == {move_number}:\n        \
             open('mine', 'w').write('mine'); os.replace('mine', 'data{move_number}')\n    \
             print(json.loads(line)['legal'][0], flush=True)"
        );
        sandbox.write("bot.py", bot);
        let line = format!("record solo 'exec:cmd=python3 bot.py' --games 80 --threads 1 --out data{move_number}");
        assert!(sandbox.exits(0, &line).1.contains("another file has appeared"));
        assert_eq!(sandbox.read(&format!("data{move_number}")), "mine");
        assert_eq!(games_in(&std::fs::read(sandbox.path(&format!("data{move_number}.new"))).unwrap()), 80);
    }
}
