//! An agent that plays differently has a new behaviour version in that game, and in no other.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::{Sandbox, without_declarations};

/// A game with any house rules, an agent, its version, and a hash of its moves. A food game is played at
/// `casual` unless its line says otherwise. `formats.rs` checks the moves of `learned`.
///
/// When a hash changes, raise the version in the game's `Facts`, and add a line. Never edit one. If the heuristic has
/// changed only under some rules, raise the game's `heuristic_revisions` for those rules instead.
const PLAYED: &[(&str, &str, i64, &str)] = &[
    ("tricks", "random", 1, "bfcd71503200"),
    ("tricks", "heuristic", 1, "7ce42513e9db"),
    ("tricks", "mc:worlds=16", 1, "f4850e0eb289"),
    ("tricks", "ismcts:iterations=64", 1, "a74838a8ea37"),
    ("tricks", "cheater:worlds=4", 1, "397ee8caf5df"),
    ("tricks --preset hearts", "heuristic", 1, "9fa6cd04c8da"),
    ("tricks --preset canadian-12", "heuristic", 1, "13441449ac5c"),
    ("tricks --preset canadian-12", "heuristic", 2, "a347829f34e3"),
    ("master", "random", 1, "b3ee2c4253cb"),
    ("master", "heuristic", 1, "e7b33a178833"),
    ("master", "mc:worlds=16", 1, "c78ef9913e5d"),
    ("master", "ismcts:iterations=64", 1, "9167cbf9e513"),
    ("master", "cheater:worlds=4", 1, "c6e71d3f70cd"),
    ("master --set hand_size=5 --set offered=6", "heuristic", 1, "edd5f87cf82d"),
    ("master", "heuristic", 2, "3643626989cf"),
    ("master", "mc:worlds=16", 2, "7b92ada61bbe"),
    ("master", "ismcts:iterations=64", 2, "13049ee30b2a"),
    ("master", "cheater:worlds=4", 2, "4e89f29a447e"),
    ("master --set hand_size=5 --set offered=6", "heuristic", 2, "ecaa1e52529b"),
    ("master", "naive", 1, "b6fd19081fb1"),
    ("master", "naive", 2, "b6fd19081fb1"),
    ("master --set talk=true", "naive", 2, "c719cc678d91"),
    ("master --knowledge people", "heuristic", 2, "4d49ec828fce"),
    ("master --knowledge people", "naive", 2, "27df7cb5ea01"),
    ("master --set talk=true", "heuristic", 2, "2b5610ea85b1"),
    ("solo", "random", 1, "04625c33a8d3"),
    ("solo", "heuristic", 1, "0bc809562f1c"),
    ("solo", "mc:worlds=16", 1, "47464e2ff746"),
    ("solo", "ismcts:iterations=64", 1, "8af3b3469dd7"),
    ("solo", "cheater:worlds=4", 1, "30ff19d9b200"),
    ("solo", "naive", 1, "cca288ea33ba"),
    ("solo --knowledge people", "heuristic", 1, "d44a120a679d"),
    ("solo --knowledge people", "mc:worlds=16", 1, "26843a06bd47"),
    ("solo --knowledge people", "naive", 1, "1f5bd7daa223"),
];

#[test]
fn each_version_of_an_agent_makes_its_own_moves() {
    let mut missing = String::new();
    for (game, agent) in PLAYED.iter().map(|&(game, agent, ..)| (game, agent)).collect::<BTreeSet<_>>() {
        let sandbox = Sandbox::new();
        let is_plain = game.starts_with("tricks") || game.contains("--knowledge");
        let knowledge = if is_plain { "" } else { "--knowledge casual" };
        sandbox.exits(0, &format!("tournament {game} {agent} {knowledge} --games 3 --seed 1 --out run --log log"));
        let options: toml::Table = sandbox.read("run/run.toml").parse().unwrap();
        let version = options["versions"]["agents"][agent].as_integer().unwrap();
        let hash = hex::encode(Sha256::digest(without_declarations(&sandbox.read("log"))));
        let played = (game, agent, version, &hash[..12]);
        missing.extend((!PLAYED.contains(&played)).then(|| format!("\n    {played:?},")));
    }
    assert!(missing.is_empty(), "PLAYED lacks these lines:{missing}");
}

#[test]
fn a_change_to_the_heuristic_raises_only_the_versions_that_it_affects() {
    let versions = |line: &str| {
        let sandbox = Sandbox::new();
        let agents =
            "heuristic mc:worlds=2 ismcts:iterations=2 cheater:worlds=2 random learned:size=small,any_rules=true";
        let (command, rules) = line.split_once(' ').unwrap();
        sandbox
            .exits(0, &format!("{command} tricks {agents} --hand no_hearts {rules} --ladder none --games 1 --out run"));
        let options: toml::Table = sandbox.read("run/run.toml").parse().unwrap();
        agents.split(' ').map(|agent| options["versions"]["agents"][agent].as_integer().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(versions("tournament --set slough=0"), [1; 6]);
    for changed in ["tournament --set points.hearts=-1", "sweep --vary must_follow_suit=false,true"] {
        assert_eq!(versions(changed), [2, 2, 2, 2, 1, 1], "{changed}");
    }
}

#[test]
fn every_agent_has_a_line_in_every_game() {
    let sandbox = Sandbox::new();
    let choices = |line: &str| {
        let refusal = sandbox.exits(2, line).1;
        refusal.trim().rsplit("are: ").next().unwrap().split(", ").map(str::to_owned).collect::<Vec<_>>()
    };
    for game in choices("tournament nothing") {
        for agent in
            choices("tournament tricks nobody").iter().filter(|agent| !["learned", "exec"].contains(&agent.as_str()))
        {
            if agent == "naive" && game == "tricks" {
                continue;
            }
            let listed = PLAYED.iter().any(|line| line.0 == game && line.1.split(':').next() == Some(agent));
            assert!(listed, "{agent} has no line for {game}");
        }
    }
}
