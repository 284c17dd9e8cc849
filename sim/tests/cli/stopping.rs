//! Kills, Ctrl-C and a failing disk, at the worst moments. Each test waits for an event, and none for a time.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::Sandbox;
#[cfg(target_os = "linux")]
use crate::faults::on_a_faulty_disk;

/// Answers until the file `hang` exists, and then never again.
const HANGING_BOT: &str = "
import json, os, sys, time
for line in sys.stdin:
    if os.path.exists('hang') or json.loads(line)['rules'].get('slough') == 2 and not os.path.exists('go'):
        open('hanging', 'w').close()
        time.sleep(600)
    print(json.loads(line)['legal'][0], flush=True)
";
const BOT: &str = "'exec:timeout=600,cmd=python3 bot.py'";

pub(crate) fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

pub(crate) fn wait_until(mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never held");
}

fn interrupt(child: &mut Child) {
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

fn wait_for_line(child: &mut Child, text: &str) {
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(text)), "it never said {text}");
}

#[test]
fn a_sweep_keeps_the_finished_cells_of_its_first_deal() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", HANGING_BOT);
    let line = format!("sweep tricks {BOT} random --hand all --vary slough=0,1,2,3 --games 8 --seed 1");
    let mut child = spawn(&sandbox, &format!("{line} --out run --log run/log"));
    let saved = || std::fs::read_to_string(sandbox.path("run/checkpoint.json")).unwrap_or_default();
    wait_until(|| saved().contains("\"next_deal\":0,\"next_cell\":2"));
    interrupt(&mut child);
    assert_eq!(sandbox.rows("run").len(), 2 * 4 * 4);
    sandbox.exits(0, "replay run 7");
    assert!(sandbox.refuses("replay run 8").contains("has games 0 to 7"));

    sandbox.write("go", "");
    assert!(sandbox.exits(0, "resume run --allow-exec").1.contains("24 more games after 8"));
    sandbox.exits(0, &format!("{line} --out whole --log whole/log"));
    sandbox.assert_same_runs("run", "whole");
}

#[test]
fn the_first_ctrl_c_ends_a_search_of_hours() {
    let sandbox = Sandbox::new();
    let mut child = spawn(&sandbox, "tournament master mc:worlds=1000000 ismcts:iterations=1000000 --out run");
    wait_for_line(&mut child, "Playing");
    interrupt(&mut child);
}

#[test]
fn playing_lost_games_again_is_told_and_can_be_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", HANGING_BOT);
    sandbox.exits(0, &format!("tournament solo {BOT} --games 9 --out run"));
    let whole = sandbox.read("run/games.csv");
    sandbox.write("run/games.csv", &whole[..whole.len() / 2]);
    sandbox.write("hang", "");
    let mut before = sandbox.snapshot();
    let mut child = spawn(&sandbox, "resume run --allow-exec --games 20");
    wait_for_line(&mut child, "games again");
    wait_until(|| sandbox.path("hanging").exists());
    interrupt(&mut child);
    before.insert(sandbox.path("hanging"), Vec::new());
    assert!(sandbox.snapshot() == before);
}

#[cfg(target_os = "linux")]
#[test]
fn one_failed_sync_fails_the_run_and_no_checkpoint_counts_its_games() {
    let sandbox = Sandbox::new();
    let line = "tournament solo --games 200 --seed 1";
    sandbox.exits(0, &format!("{line} --out whole --log whole/log"));
    for file in ["games.csv", "log"] {
        let run = format!("failed-{}", &file[..1]);
        let failed = on_a_faulty_disk(
            &sandbox,
            &format!("{line} --out {run} --log {run}/log"),
            ("FAIL", &format!("{run}/{file}")),
        );
        let said = String::from_utf8_lossy(&failed.stderr);
        assert!(failed.status.code() == Some(1) && said.contains(&format!("cannot write {run}/{file}")), "{said}");
        assert!(
            said.contains("\n0 of 200 games are kept") && !sandbox.path(&run).join("summary.json").exists(),
            "{said}"
        );
        sandbox.exits(0, &format!("resume {run}"));
        sandbox.assert_same_runs(&run, "whole");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn after_a_kill_at_any_step_the_same_command_or_resume_finishes_the_run() {
    let sandbox = Sandbox::new();
    let play = "tournament solo --games 20 --seed 1";
    sandbox.exits(0, &format!("{play} --out whole --log whole/log"));
    for part in [1, 2] {
        sandbox.exits(0, &format!("{play} --shard {part}/2 --out {part} --log {part}/log"));
    }
    for command in [play, "merge 1 2"] {
        let mut kills = [0; 2];
        for step in 1.. {
            let run = format!("{}{step}", &command[..1]);
            let line = format!("{command} --out {run} --log {run}/log");
            if on_a_faulty_disk(&sandbox, &line, ("KILL", &step.to_string())).status.success() {
                break;
            }
            let is_a_run = sandbox.path(&run).join("run.toml").exists();
            kills[usize::from(is_a_run)] += 1;
            if !is_a_run && sandbox.path(&run).join("games.csv").exists() {
                assert!(sandbox.refuses(&format!("resume {run}")).contains("the command that made it again"));
            }
            sandbox.exits(0, &if is_a_run { format!("resume {run}") } else { line });
            sandbox.assert_same_runs(&run, "whole");
        }
        assert!(kills.iter().all(|&kills| kills > 3), "{kills:?}");
    }
}

#[test]
fn the_lock_is_on_a_file_that_goes_with_it() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament solo --games 5 --shard 1/1 --out run");
    assert!(!sandbox.path("run/.lock").exists());
    let lock = std::fs::File::create(sandbox.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    for line in ["resume run", "merge run --out merged"] {
        assert!(sandbox.refuses(line).contains("another salad is writing"));
    }
}
