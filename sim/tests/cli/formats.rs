//! What users stored with a release must open in every later one. The fixtures are never regenerated.

use std::path::Path;

use serde_json::Value;

use crate::Sandbox;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { assert!(std::fs::copy(from, to).is_ok()) }
    }
}

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1"), &sandbox.path(""));
    sandbox
}

/// Later versions may add fields.
fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(fields) => fields.iter().all(|(key, then)| holds(&now[key], then)),
        Value::Array(items) => items.iter().enumerate().all(|(index, then)| holds(&now[index], then)),
        Value::Number(then) => now.as_f64().zip(then.as_f64()).is_some_and(|(now, then)| (now - then).abs() < 1e-9),
        _ => now == then,
    }
}

#[test]
fn runs_of_format_1_report_replay_resume_and_merge() {
    let sandbox = stored();
    for run in ["tricks", "solo", "sweep", "compare"] {
        let then: Value = serde_json::from_str(&sandbox.read(&format!("{run}/summary.json"))).unwrap();
        sandbox.exits(0, &format!("report {run}"));
        sandbox.exits(0, &format!("replay {run} 1"));
        assert!(holds(&sandbox.summary(&format!("resume {run}")), &then), "{run}");
        let grown = sandbox.summary(&format!("resume {run} --games 24"));
        assert_eq!(sandbox.summary(&format!("{} --config {run}/run.toml", run.replace("tricks", "tournament"))), grown);
    }
    let merged = sandbox.summary("merge shard-1 shard-2");
    assert_eq!(merged, sandbox.summary("tournament master random --players 2 --games 4 --seed 1"));
    sandbox.exits(0, "report solo.safetensors");
}

#[test]
fn runs_of_format_1_replay_from_their_logs() {
    let sandbox = stored();
    for run in ["logged-tricks", "logged-master", "logged-solo"] {
        let games = sandbox.log(&format!("{run}/log.jsonl"));
        assert!(!games.is_empty());
        for game in games {
            let (line, notices) = sandbox.exits(0, &format!("replay {run} {} --json", game["game"]));
            assert_eq!((serde_json::from_str::<Value>(&line).unwrap(), notices.as_str()), (game, ""));
        }
    }
}

#[test]
fn models_of_format_1_make_the_moves_that_they_did() {
    let sandbox = stored();
    for (game, rules) in [("tricks", ""), ("master", "--set talk=true"), ("solo", "")] {
        let games = if game == "tricks" { 1 } else { 4 };
        sandbox.exits(
            0,
            &format!(
                "tournament {game} learned:model={game}.safetensors {rules} --games {games} --seed 1 --log {game}.now"
            ),
        );
        assert_eq!(sandbox.log(&format!("{game}.now")), sandbox.log(&format!("{game}.jsonl")), "{game}");
    }
}
