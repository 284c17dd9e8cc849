//! `salad benchmark`, on a few of the suite's tasks.

use serde_json::Value;

use crate::Sandbox;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn random_play_scores_zero_and_the_frozen_opponent_one() {
    let sandbox = Sandbox::new();
    let random = sandbox.summary("benchmark random --task unseen-03,hearts");
    assert!(random["suite"] == "rules-1" && random["complete"] == false);
    let [low, high] = [0, 1].map(|end| number(&random["ci"][end]));
    assert!(low < 0.0 && 0.0 < high && high < 0.1, "{random:#}");
    let tasks = random["tasks"].as_array().unwrap();
    assert!(tasks.len() == 2 && tasks[0]["name"] == "hearts" && tasks[1]["score"] == random["unseen"]["score"]);
    assert!((number(&tasks[0]["score"]) + number(&tasks[1]["score"]) - 2.0 * number(&random["score"])).abs() < 1e-12);

    let level = sandbox.summary("benchmark $ROOT/agents/models/tricks-rules-1.safetensors --task unseen-03");
    assert_eq!([&level["score"], &level["ci"][0], &level["ci"][1]].map(number), [1.0; 3]);
}

#[test]
fn a_score_is_the_same_on_any_threads_and_says_what_it_covers() {
    let sandbox = Sandbox::new();
    let [one, three] =
        [1, 3].map(|threads| sandbox.exits(0, &format!("benchmark heuristic --task salad-4 --threads {threads}")).0);
    assert_eq!(one, three);
    assert!(one.contains("heuristic scores 0.8") && one.contains("and not on the whole suite"), "{one}");
    assert!(sandbox.exits(0, "benchmark cheater:worlds=1 --task salad-4").0.contains("(cheats) scores"));
}

#[test]
fn a_task_that_a_model_cannot_play_counts_as_zero() {
    let sandbox = Sandbox::new();
    let model = "$ROOT/agents/models/tricks-small-1.safetensors";
    let card = sandbox.summary(&format!("benchmark {model} --task salad-4,barbu"));
    assert!(card["tasks"][1]["unplayable"].is_string() && card["tasks"][1]["score"] == 0.0);
    assert_eq!(number(&card["score"]), number(&card["tasks"][0]["score"]) / 2.0);
    assert!(sandbox.refuses(&format!("benchmark {model} --task barbu")).contains("cannot play any of the tasks"));
}

#[test]
fn an_illegal_move_is_an_error_that_names_the_task_and_the_position() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", "import sys\nfor line in sys.stdin:\n    print(999, flush=True)\n");
    let (_, said) = sandbox.exits(1, "benchmark 'exec:cmd=python3 bot.py' --task king");
    assert!(
        ["task king: agent", "failed in tricks game", "The position:", "is to "].iter().all(|part| said.contains(part)),
        "{said}"
    );
}

#[test]
fn bad_options_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("heuristc", "did you mean"),
        ("naive", "naive plays"),
        ("random --task heart", "hearts"),
        ("random:handicap=5", "no handicaps"),
        ("random:label=frozen_opponent", "choose another"),
        ("missing.safetensors", "missing.safetensors"),
        ("$ROOT/agents/models/solo.safetensors", "solo"),
        ("random --threads 0", "--threads"),
    ] {
        let said = sandbox.refuses(&format!("benchmark {flags}"));
        assert!(said.contains(expected), "{flags}: {said}");
    }
}
