//! What users stored with a release must open in every later one. The fixtures are never regenerated.

use std::path::Path;

use serde_json::Value;

use crate::{Row, Sandbox, number, without_declarations, without_notices};

pub(crate) fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let from = entry.path();
        let to = to.join(entry.file_name());
        if from.is_dir() { copy(&from, &to) } else { assert!(std::fs::copy(from, to).is_ok()) }
    }
}

pub(crate) fn stored() -> Sandbox {
    of_format(1)
}

fn of_format(format: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{format}")), &sandbox.path(""));
    sandbox
}

/// A stored text, with today's names for the two figures of talk that are plain counts.
fn renamed(text: &str) -> String {
    text.replace("listener_follows", "listener_played").replace("listener_takes", "listener_took")
}

/// Later versions may add fields, improve the intervals of rates, and widen those of means.
fn holds(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(fields) => {
            let is_rate_interval = |key: &str| key.ends_with("rate_ci") || key == "ci";
            fields.iter().all(|(key, then)| {
                let widened_by = |end: usize| Some(now[key][end].as_f64()? - then[end].as_f64()?);
                match widened_by(0).zip(widened_by(1)).filter(|_| key == "mean_ci" || key == "difference_ci") {
                    Some((low, high)) => low < 1e-9 && high > -1e-9,
                    // A seat's wins are a rate, so they have an interval now even where they never varied.
                    None if key == "ci" && fields["figure"] == "seat_wins" => !now[key].is_null(),
                    None if is_rate_interval(key) => now[key].is_null() == then.is_null(),
                    None => holds(&now[key], then),
                }
            })
        }
        Value::Array(items) => items.iter().enumerate().all(|(index, then)| holds(&now[index], then)),
        Value::Number(then) => now.as_f64().zip(then.as_f64()).is_some_and(|(now, then)| (now - then).abs() < 1e-9),
        _ => now == then,
    }
}

/// The figures that the stored runs did not count. They did count comebacks in `tricks`.
fn is_later(figure: &str, game: &str) -> bool {
    ["lead_changes", "rating", "loss_rate", "seat_losses", "declarer_points"].contains(&figure)
        || ["agent_claims", "listener_follows", "listener_takes", "speaker_takes"].contains(&figure)
        || (figure == "comebacks" && game == "master")
}

fn without_later_figures(summary: Value) -> Value {
    fn strip(value: Value, game: &str) -> Value {
        match value {
            Value::Object(fields) => {
                let game = fields.get("game").and_then(Value::as_str).unwrap_or(game).to_owned();
                let kept = fields
                    .into_iter()
                    .filter(|(key, _)| !["wrong_pairs", "ratings", "notices"].contains(&key.as_str()));
                kept.map(|(key, value)| (key, strip(value, &game))).collect()
            }
            Value::Array(items) => {
                let kept =
                    items.into_iter().filter(|item| !is_later(item["figure"].as_str().unwrap_or_default(), game));
                kept.map(|item| strip(item, game)).collect()
            }
            other => other,
        }
    }
    shorter_sides(strip(summary, ""))
}

/// Replaces each interval of a mean by the length of its shorter side. The longer side depends on the most extreme
/// deals, which the stored runs did not keep.
pub(crate) fn shorter_sides(mut summary: Value) -> Value {
    for (mean, interval) in [("mean", "mean_ci"), ("difference", "difference_ci")] {
        let reach = |end: usize| Some((summary[interval][end].as_f64()? - summary[mean].as_f64()?).abs());
        if let Some((low, high)) = reach(0).zip(reach(1)) {
            summary[interval] = format!("{:.8}", low.min(high)).into();
        }
    }
    match summary {
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, shorter_sides(value))).collect(),
        Value::Array(items) => items.into_iter().map(shorter_sides).collect(),
        other => other,
    }
}

#[test]
fn runs_of_format_1_report_replay_resume_and_merge() {
    let sandbox = stored();
    for run in ["tricks", "solo", "sweep", "compare"] {
        let then: Value = serde_json::from_str(&renamed(&sandbox.read(&format!("{run}/summary.json")))).unwrap();
        sandbox.exits(0, &format!("report {run}"));
        sandbox.exits(0, &format!("replay {run} 1"));
        assert!(holds(&sandbox.summary(&format!("resume {run}")), &then), "{run}");
        let grown = sandbox.summary(&format!("resume {run} --games 24"));
        let fresh = sandbox.summary(&format!("{} --config {run}/run.toml", run.replace("tricks", "tournament")));
        assert_eq!(without_later_figures(fresh), shorter_sides(without_notices(grown)));
    }
    let merged = sandbox.summary("merge shard-1 shard-2");
    assert_eq!(
        shorter_sides(without_notices(merged)),
        without_later_figures(
            sandbox.summary("tournament master random --players 2 --knowledge casual --games 4 --seed 1")
        )
    );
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
fn a_log_from_before_the_declarer_grows_and_is_mended_in_its_own_form() {
    let sandbox = stored();
    sandbox.exits(0, "tournament --config logged-tricks/run.toml --games 12 --log fresh");
    let expected = without_declarations(&sandbox.read("fresh"));
    assert!(expected != sandbox.read("fresh"));
    sandbox.exits(0, "resume logged-tricks --games 12");
    assert_eq!(sandbox.read("logged-tricks/log.jsonl"), expected);
    sandbox.write("logged-tricks/log.jsonl", &expected[..100]);
    sandbox.exits(0, "resume logged-tricks");
    assert_eq!(sandbox.read("logged-tricks/log.jsonl"), expected);
}

#[test]
fn models_of_each_format_make_the_moves_that_they_did() {
    assert_same_moves(&of_format(1), "");
    assert_same_moves(&of_format(2), "--set unbroken=hearts");
    assert_same_moves(&of_format(3), "--set unbroken=hearts");
}

fn assert_same_moves(sandbox: &Sandbox, tricks_rules: &str) {
    for (game, rules) in
        [("tricks", tricks_rules), ("master", "--set talk=true --knowledge casual"), ("solo", "--knowledge casual")]
    {
        let games = if game == "tricks" { 1 } else { 4 };
        sandbox.exits(
            0,
            &format!(
                "tournament {game} learned:model={game}.safetensors {rules} --games {games} --seed 1 --log {game}.now"
            ),
        );
        let now = without_declarations(&sandbox.read(&format!("{game}.now")));
        assert_eq!(now, sandbox.read(&format!("{game}.jsonl")), "{game}");
    }
}

/// Runs with every balance figure, in `balance/`. Each has two shards, a folder that Ctrl-C stopped, and the
/// `figures.csv` that the release gave for the whole.
const BALANCED: [(&str, &str); 3] = [("tricks", "tournament"), ("master", "tournament"), ("sweep", "sweep")];

fn figures(sandbox: &Sandbox, file: &str) -> Vec<Row> {
    csv::Reader::from_path(sandbox.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// Figures are found by name, since later versions may add some. Intervals are left out, since they may improve.
fn assert_keeps_figures(now: &[Row], then: &[Row], run: &str) {
    assert!(then.len() > 50, "{run} has lost its stored figures");
    let name = |row: &Row| ["cell", "figure", "item"].map(|column| row[column].clone());
    for then in then {
        let mut wanted = name(then);
        wanted[1] = renamed(&wanted[1]);
        let now = now.iter().find(|now| name(now) == wanted).unwrap_or_else(|| panic!("{run} lacks {then:?}"));
        for column in ["value", "difference"].into_iter().filter(|&column| !then[column].is_empty()) {
            assert!((number(now, column) - number(then, column)).abs() < 1e-9, "{run}: {now:?} was {then:?}");
        }
    }
}

/// Both come from this version, so their intervals must agree too. Some counters show nowhere else.
fn assert_same_figures(sandbox: &Sandbox, run: &str, fresh: &str) {
    let [own, theirs] = [run, fresh].map(|run| serde_json::from_str(&sandbox.read(&format!("{run}/summary.json"))));
    let own = shorter_sides(without_notices(own.unwrap()));
    assert!(own == without_later_figures(theirs.unwrap()), "the summary of {run} is not that of a fresh run");
}

/// A run that is played again from its start would have the right figures too, and prove nothing.
fn resume_from_checkpoint(sandbox: &Sandbox, run: &str) {
    let folder = sandbox.path(run);
    let opened = salad::Run::resume(&folder, salad::Config::of_run(&folder).unwrap()).unwrap();
    assert!(opened.progress().games > 0, "{run} starts again");
    drop(opened);
    sandbox.exits(0, &format!("resume {run}"));
}

#[test]
fn checkpoints_of_format_1_give_the_figures_that_they_did() {
    let sandbox = stored();
    for shard in BALANCED.iter().flat_map(|(name, _)| [1, 2].map(|part| format!("balance/{name}-{part}"))) {
        let file = format!("{shard}/figures.csv");
        let then = figures(&sandbox, &file);
        sandbox.exits(0, &format!("report {shard}"));
        // This leaves the checkpoint as the only source.
        std::fs::remove_file(sandbox.path(&file)).unwrap();
        std::fs::remove_file(sandbox.path(&format!("{shard}/summary.json"))).unwrap();
        resume_from_checkpoint(&sandbox, &shard);
        assert_keeps_figures(&figures(&sandbox, &file), &then, &shard);
    }
}

/// Changes the text of a checkpoint, and signs it again.
fn edit_checkpoint(sandbox: &Sandbox, run: &str, edit: impl Fn(&mut Value)) {
    use sha2::Digest;
    let file = format!("{run}/checkpoint.json");
    let mut checkpoint: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    edit(&mut checkpoint["totals"][0]["balance"]);
    checkpoint["sha256"] = "".into();
    checkpoint["sha256"] = hex::encode(sha2::Sha256::digest(checkpoint.to_string())).into();
    sandbox.write(&file, checkpoint.to_string());
}

#[test]
fn counters_are_found_by_name_and_a_missing_one_costs_only_its_own_figure() {
    let sandbox = Sandbox::new();
    let line = "tournament tricks heuristic random --seed 1";
    let whole = sandbox.summary(&format!("{line} --games 400"));
    sandbox.exits(0, &format!("{line} --games 200 --out run"));
    edit_checkpoint(&sandbox, "run", |balance| {
        let place = balance["counters"].as_array().unwrap().iter().position(|name| name == "comebacks").unwrap();
        let change = |list: &mut Value| {
            list.as_array_mut().unwrap().remove(place);
            list.as_array_mut().unwrap().reverse();
        };
        change(&mut balance["counters"]);
        balance["groups"].as_array_mut().unwrap().iter_mut().for_each(change);
    });
    assert!(sandbox.exits(0, "resume run --games 300").1.contains("figures that it did not count are left out"));
    let mut expected = whole["balance"].as_array().unwrap().clone();
    expected.remove(expected.iter().position(|figure| figure["figure"] == "comebacks").unwrap());
    assert_eq!(sandbox.summary("resume run --games 400")["balance"], Value::from(expected));
}

#[test]
fn balance_counters_of_format_1_resume_merge_and_grow() {
    let sandbox = stored();
    for (name, command) in BALANCED {
        let stopped = format!("balance/{name}-stopped");
        let fresh = format!("{name}-fresh");
        let merged = format!("{name}-merged");
        let then = figures(&sandbox, &format!("balance/{name}.csv"));
        let whole = sandbox.summary(&format!("{command} --config {stopped}/run.toml --out {fresh}"));

        resume_from_checkpoint(&sandbox, &stopped);
        sandbox.exits(0, &format!("merge balance/{name}-1 balance/{name}-2 --out {merged}"));
        for run in [&stopped, &merged] {
            assert_same_figures(&sandbox, run, &fresh);
            assert_keeps_figures(&figures(&sandbox, &format!("{run}/figures.csv")), &then, run);
        }

        // These read back the checkpoints that this version has just made of the old ones.
        let more = whole["games"].as_u64().unwrap() + 60;
        let larger = format!("{name}-larger");
        sandbox.exits(0, &format!("{command} --config {stopped}/run.toml --games {more} --out {larger}"));
        for run in [&stopped, &merged] {
            sandbox.exits(0, &format!("resume {run} --games {more}"));
            assert_same_figures(&sandbox, run, &larger);
        }
    }
}

/// Each has its figures on. Ctrl-C stopped the sweep.
#[test]
fn checkpoints_of_format_2_resume_and_grow() {
    let sandbox = of_format(2);
    for (run, command) in [("hearts", "tournament"), ("solo", "tournament"), ("sweep", "sweep")] {
        resume_from_checkpoint(&sandbox, run);
        sandbox.exits(0, &format!("replay {run} 1"));
        let grown = sandbox.summary(&format!("resume {run} --games 24"));
        let fresh = sandbox.summary(&format!("{command} --config {run}/run.toml --out {run}-fresh"));
        assert_eq!(without_later_figures(fresh), shorter_sides(without_notices(grown)), "{run}");
        assert_eq!(sandbox.rows(run), sandbox.rows(&format!("{run}-fresh")));
    }
}

#[test]
fn a_run_of_an_agent_that_has_changed_keeps_its_results_and_says_why_it_cannot_go_on() {
    let sandbox = of_format(2);
    sandbox.exits(0, "report master");
    for line in ["resume master --games 24", "replay master 1"] {
        assert!(sandbox.exits(2, line).1.contains("heuristic was at version 1 and is now at"), "{line}");
    }
}
