//! `learned` on the command line, and `salad train` without its trainer.

use crate::Sandbox;

const MODEL: &[u8] = include_bytes!("../../../agents/models/tricks-small.safetensors");
const EARLIER_SMALL_MODEL: &[u8] = include_bytes!("../../../agents/models/tricks-small-1.safetensors");
const FIRST_MODEL: &[u8] = include_bytes!("../../../agents/models/tricks.safetensors");

#[test]
fn a_model_file_plays_as_the_embedded_one_and_its_run_repeats_from_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/bot.safetensors", MODEL);
    sandbox.write("lab/c.toml", "game = 'tricks'\nagents = ['learned:model=bot.safetensors,label=bot', 'heuristic']");
    let plain =
        sandbox.summary("tournament tricks learned:size=small,label=bot heuristic --games 40 --seed 1 --threads 1");
    assert_eq!(sandbox.summary("tournament --config lab/c.toml --games 40 --seed 1 --threads 3 --out run"), plain);
    assert_eq!(sandbox.summary("tournament --config run/run.toml"), plain);

    let mut relabelled = MODEL.to_vec();
    let at = MODEL.windows(11).position(|text| text == b"salad train").unwrap();
    relabelled[at] = b'S';
    sandbox.write("lab/bot.safetensors", relabelled);
    assert!(sandbox.exits(0, "tournament --config run/run.toml").1.contains("not the one that the run began with"));
}

#[test]
fn a_stored_run_finds_its_embedded_model_by_its_hash() {
    let sandbox = Sandbox::new();
    let line = |options: &str| format!("tournament tricks learned:label=bot{options} heuristic --games 8 --seed 1");
    sandbox.write("first.safetensors", FIRST_MODEL);
    let first = sandbox.summary(&format!("{} --out first", line(",model=first.safetensors")));
    assert_ne!(sandbox.summary(&format!("{} --out plain", line(""))), first);

    // As if the name had stood for another model when the run began.
    let hash = |run: &str| {
        let options: toml::Table = sandbox.read(&format!("{run}/run.toml")).parse().unwrap();
        let mut models = options["versions"]["models"].as_table().unwrap().values();
        models.next().unwrap()["sha256"].as_str().unwrap().to_owned()
    };
    sandbox.write("then.toml", sandbox.read("plain/run.toml").replace(&hash("plain"), &hash("first")));
    assert_eq!(sandbox.summary("tournament --config then.toml"), first);
}

#[test]
fn a_search_starts_from_a_model_and_plays_on_with_one() {
    let sandbox = Sandbox::new();
    sandbox.write("bot", MODEL);
    let line = |game: &str, agent: &str| format!("tournament {game} {agent},label=bot heuristic --games 4 --seed 1");
    let played = |game: &str, agent: &str| sandbox.summary(&line(game, agent));
    for game in ["tricks --hand all", "master", "solo"] {
        let usual = played(game, "mc:worlds=8");
        assert_eq!(played(game, "mc:worlds=8,policy=heuristic"), usual);
        assert_ne!(played(game, "mc:worlds=8,policy=learned"), usual, "{game}");
    }
    for agent in ["mc:worlds=2", "ismcts:iterations=8", "cheater:worlds=2"] {
        let [from_file, embedded] =
            ["bot", "learned"].map(|policy| played("tricks --hand all", &format!("{agent},policy={policy}")));
        assert_ne!(from_file, embedded, "{agent}");
    }
}

#[test]
fn the_embedded_models_are_at_home_at_every_table_and_under_every_preset() {
    let sandbox = Sandbox::new();
    let presets = ["canadian", "canadian-12", "three-players", "hearts", "dealers-choice", "barbu", "king", "trex"];
    let presets = presets.map(|preset| format!("--preset {preset}"));
    for table in (4..=8).map(|players| format!("--players {players}")).chain(presets) {
        let agents = "learned learned:size=small mc:policy=learned,worlds=1";
        let line = format!("tournament tricks {agents} {table} --games 1 --seed 1");
        let (_, notices) = sandbox.exits(0, &line);
        assert!(!notices.contains("never trained"), "{table}: {notices}");
    }
}

#[test]
fn advice_comes_from_the_strongest_judge_unless_another_is_named() {
    let sandbox = Sandbox::new();
    for (run, game) in ["tricks --hand all", "tricks --preset hearts --hand hearts", "solo"].iter().enumerate() {
        sandbox.exits(0, &format!("tournament {game} --games 1 --seed 1 --out {run}"));
        let [usual, heuristic, learned] = ["", "--policy heuristic", "--policy learned"]
            .map(|flags| sandbox.exits(0, &format!("replay {run} 0 --explain --worlds 4 {flags}")).0);
        assert!(
            heuristic.contains("4 endings simulated by heuristic")
                && learned.contains("4 endings simulated by learned")
        );
        assert_ne!(learned.replace("by learned", "by heuristic"), heuristic);
        assert_eq!(usual, if *game == "solo" { heuristic } else { learned });
    }
    assert!(sandbox.exits(2, "replay 0 0 --policy learned").1.contains("--policy is for --explain"));

    sandbox.exits(0, "tournament tricks --hand all --set slough=6 --games 1 --out house");
    assert!(sandbox.exits(0, "replay house 0 --explain --worlds 4").0.contains("simulated by heuristic"));
    assert!(sandbox.refuses("replay house 0 --explain --policy learned").contains("Use --policy heuristic"));
}

#[test]
fn a_model_that_does_not_fit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("bot", FIRST_MODEL);
    sandbox.write("torn", &MODEL[..MODEL.len() / 2]);
    sandbox.write("empty", "");
    for (line, expected) in [
        ("tricks learned:model=bot --players 6", "salad train tricks --players 6"),
        ("tricks learned:model=bot --players 6", "play plain learned"),
        ("tricks learned:size=smal", "did you mean \"small\""),
        ("tricks learned:version=1", "unknown option \"version\""),
        ("tricks learned:size=small,model=bot", "does not go with model"),
        ("tricks learned --set slough=6", "(they change slough), and may play them worse than random. Use mc or"),
        ("tricks mc:policy=learned --set slough=6", "any_rules=true"),
        ("tricks learned:model=bot --preset canadian", "Use plain learned"),
        ("tricks learned:size=small --set slough=6", "(they change slough)"),
        ("master learned --set hand_size=4", "they change hand_size"),
        ("solo learned --set placement=ends", "they change placement"),
        ("tricks mc:any_rules=true", "whose policy is a model"),
        ("tricks learned:model=bot,any_rules=true --players 6", "trained for 4 players"),
        ("solo mc:policy=bot", "it plays tricks, not solo"),
        ("tricks mc:policy=bot --players 6", "trained for 4 players"),
        ("tricks mc:policy=lerned", "policy: cannot read the model"),
        ("solo learned:model=bot", "it plays tricks, not solo"),
        ("tricks learned:model=torn", "damaged"),
        ("tricks learned:model=empty", "damaged"),
        ("tricks learned:model=bott", "did you mean bot?"),
    ] {
        let (_, stderr) = sandbox.exits(2, &format!("tournament {line}"));
        assert!(stderr.contains(expected), "{line}: {stderr}");
    }
}

#[test]
fn a_model_plays_under_other_rules_only_with_its_option_and_the_run_keeps_a_notice() {
    let sandbox = Sandbox::new();
    let notices = |rest: &str| {
        sandbox.summary(&format!("tournament tricks learned:any_rules=true --games 1 {rest}"))["notices"].to_string()
    };
    assert!(notices("--set slough=6").contains("never trained under these rules"));
    assert_eq!(notices("--set points.kings=60"), "[]");

    // A stored run does not let `learned` play any rules but the run's own, and a tuning is refused before it starts.
    sandbox.exits(0, "tournament tricks learned --games 1 --out run");
    for line in [
        "tournament --config run/run.toml --set slough=6",
        "sweep --config run/run.toml --vary slough=3,6",
        "tune tricks heuristic --vary slough=4..6 --target ties=0 --check learned",
    ] {
        assert!(sandbox.refuses(line).contains("never trained under these rules"), "{line}");
    }
}

#[test]
fn older_models_and_their_features_are_refused_under_rules_that_need_encoding_3() {
    let sandbox = Sandbox::new();
    sandbox.write("bot", FIRST_MODEL);
    sandbox.write("small", EARLIER_SMALL_MODEL);
    sandbox.write("variants.toml", "game = 'tricks'\nvariant = [{ name = 'plain' }, { preset = 'trex' }]");
    for (line, advice) in [
        ("tournament tricks learned:model=small,any_rules=true --set trumps=spades", "play learned, mc or heuristic"),
        (
            "tournament tricks learned:model=bot,any_rules=true --set must_discard=queens",
            "play learned, mc or heuristic",
        ),
        ("tournament tricks mc:policy=bot,any_rules=true --preset dealers-choice", "play learned, mc or heuristic"),
        ("record tricks learned:model=small --preset barbu --out data", "play learned, mc or heuristic"),
        ("record tricks --preset barbu --observe observation,features_2 --out data", "\"observation\" instead"),
        ("record tricks --set layout_start=choose --observe features_1 --out data", "\"observation\" instead"),
        ("train tricks --init small --method search --set order=choose", "train a new model"),
        ("train --config variants.toml --init small", "train a new model"),
    ] {
        let said = sandbox.refuses(line);
        assert!(said.contains("they set") && said.contains(advice), "{line}: {said}");
    }
    // Handicaps need no new features, and nor does this one hand of the preset.
    sandbox.exits(0, "tournament tricks learned:model=small,handicap=-100 heuristic --games 4");
    sandbox.exits(0, "record tricks --preset king --hand no_tricks --observe features_2 --games 1 --out data");
    sandbox.exits(0, "record tricks --set trumps=choose --hand all --observe features --games 1 --out newest");
}

#[test]
fn train_says_how_to_get_the_trainer() {
    let sandbox = Sandbox::new();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = folder.path().join(format!("salad{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(env!("CARGO_BIN_EXE_salad"), &alone).unwrap();
    let mut command = std::process::Command::new(alone);
    let output = command.args(["train", "tricks"]).env("PATH", "").current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("scripts/train"));
    assert!(!sandbox.path("results").exists());
}
