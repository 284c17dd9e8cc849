//! The trainer, used as people use it.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use salad::agents::Model;
use salad::agents::internal::Format;
use salad::engine::Game;
use salad::engine::tricks::Tricks;
use salad::internal::{Point, RoundStats};
use salad::{Config, Run, Summary};

struct Lab(tempfile::TempDir);

/// Every test's folder has these files, which read older features.
const SMALL_MODELS_OF_FORMAT_2: [(&str, &[u8]); 3] = [
    ("small-tricks", include_bytes!("../../../agents/models/tricks-small-1.safetensors")),
    ("small-master", include_bytes!("../../../agents/models/master-small.safetensors")),
    ("small-solo", include_bytes!("../../../agents/models/solo-small-1.safetensors")),
];

impl Lab {
    fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        for format in 1..=4 {
            std::fs::write(lab.path(&format!("format-{format}.toml")), format!("model_format = {format}")).unwrap();
        }
        std::fs::write(lab.path("first"), include_bytes!("../../../agents/models/tricks.safetensors")).unwrap();
        for (name, bytes) in SMALL_MODELS_OF_FORMAT_2 {
            std::fs::write(lab.path(name), bytes).unwrap();
        }
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_salad-train"));
        // Cargo sets this for tests, and users do not.
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs to the end, which must come with this exit status. Returns standard error.
    fn exits(&self, status: i32, line: &str) -> String {
        let Output { status: found, stderr, .. } = self.command(line).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(found.code(), Some(status), "salad train {line}\n{stderr}");
        stderr
    }

    fn curve(&self, name: &str) -> Vec<Point> {
        let mut table = csv::Reader::from_path(self.path(&format!("{name}.train/curve.csv"))).unwrap();
        table.deserialize().map(|point| Point { seconds: 0.0, ..point.unwrap() }).collect()
    }

    /// The statistics of a run's rounds, with 0 for those that depend on the time.
    fn rounds(&self, name: &str) -> Vec<RoundStats> {
        let mut table = csv::Reader::from_path(self.path(&format!("{name}.train/rounds.csv"))).unwrap();
        table.deserialize().map(|round| RoundStats { seconds: 0.0, steps_a_second: 0, ..round.unwrap() }).collect()
    }

    /// The interval of a model's mean score against `heuristic`, on a seed that training never used.
    fn judge(&self, config: Config, name: &str) -> [f64; 2] {
        let agent = format!("learned:model={}", self.path(name).display());
        let summary = Run::new(config.agents([agent.as_str(), "heuristic"]).seed(4242)).unwrap().play().unwrap();
        let Summary::Tournament(results) = summary else { unreachable!() };
        results.agents[0].standing.mean_ci.unwrap()
    }
}

#[test]
fn a_short_search_run_beats_the_heuristic_at_tricks() {
    let lab = Lab::new();
    lab.exits(
        0,
        "tricks --method search --config format-2.toml --steps 400k --width 48 --games 200 --seed 1 --out bot.safetensors",
    );
    let [_, high] = lab.judge(Config::tournament("tricks").games(2000), "bot.safetensors");
    assert!(high < 885.0 / 4.0, "{high}");

    let curve = lab.curve("bot");
    assert!(curve[0].steps == 0 && curve[0].mean > 300.0 && curve.last().unwrap().steps >= 400_000);
    let best = curve.iter().rfind(|point| point.best).unwrap();
    assert!(curve.iter().all(|point| point.mean >= best.mean));
}

#[test]
fn both_methods_learn_the_food_games() {
    let lab = Lab::new();
    lab.exits(0, "master --players 3 --method ppo --steps 400k --games 600 --seed 1 --out master");
    let [low, _] = lab.judge(Config::tournament("master").players(3).games(3000), "master");
    assert!(low > 1.7, "random scores under 1: {low}");
    lab.exits(0, "solo --method search --steps 30k --games 400 --seed 1 --out solo");
    let [low, _] = lab.judge(Config::tournament("solo").games(4000), "solo");
    assert!(low > 4.0, "random scores 1.7: {low}");
}

#[test]
fn a_seed_and_steps_give_the_same_model_and_so_does_its_recorded_command() {
    let lab = Lab::new();
    let line = "tricks --players 5 --hand all --set points.kings=80 --steps 30k --width 8 --games 20 --method ppo";
    for (name, flags) in [("a", "--seed 1 --threads 1"), ("b", "--seed 1 --threads 3"), ("c", "--seed 2")] {
        lab.exits(0, &format!("{line} {flags} --out {name}"));
    }
    assert!(lab.read("a") == lab.read("b") && lab.read("a") != lab.read("c"));
    let command = Model::from_bytes(&lab.read("a")).unwrap().origin().command.clone();
    lab.exits(0, &format!("{} --out d", command.strip_prefix("salad train").unwrap()));
    lab.exits(0, "--config a.train/run.toml --out e");
    assert!(lab.read("a") == lab.read("d") && lab.read("a") == lab.read("e"));

    let agents = [format!("learned:model={}", lab.path("a").display())];
    let refusal = Run::new(Config::tournament("tricks").players(5).agents(agents)).err().unwrap();
    assert!(refusal.to_string().contains("solitaire hand, which it never did in training"), "{refusal}");
}

#[test]
fn the_command_that_it_ends_with_plays_the_model_as_it_was_trained() {
    let lab = Lab::new();
    for (number, (line, expected)) in [
        (
            "solo --nutrient fiber --knowledge keen",
            "tournament solo learned:model=0 heuristic --knowledge keen --nutrient fiber",
        ),
        ("tricks --hand all --set slough=0", "tournament tricks learned:model=1 heuristic --hand all --set slough=0"),
        ("master --vary players=2,3", "sweep master learned:model=2 heuristic --vary players=2,3"),
        ("tricks --random-rules", "tournament tricks learned:model=3 heuristic"),
    ]
    .into_iter()
    .enumerate()
    {
        let output = lab.command(&format!("{line} --steps 1 --width 4 --games 8 --out {number}")).output().unwrap();
        assert!(
            String::from_utf8(output.stdout).unwrap().ends_with(&format!("To play it: salad {expected}\n")),
            "{line}"
        );
    }
}

#[test]
fn a_sampled_deck_is_the_same_in_every_evaluation() {
    let lab = Lab::new();
    let rows = (1..300).map(|food| format!("food {food},{food},{},{},{}\n", food % 7, food % 31, food * food % 101));
    std::fs::write(
        lab.path("all.csv"),
        "name,calorie,protein,carbohydrate,fiber\n".to_owned() + &rows.collect::<String>(),
    )
    .unwrap();
    lab.exits(0, "solo --deck all.csv --sample 20 --steps 1 --width 4 --games 200 --seed 1 --out a");
    lab.exits(0, "--config a.train/run.toml --out b");
    assert_eq!(lab.curve("a"), lab.curve("b"));
}

#[cfg(unix)]
#[test]
fn a_run_goes_on_after_a_hang_up_or_a_full_disk() {
    let lab = Lab::new();
    let line = "solo --method ppo --steps 20k --width 4 --games 8 --seed 1";
    lab.exits(0, &format!("{line} --out whole"));
    let blocks = lab.path("whole.train/checkpoint.safetensors").metadata().unwrap().len() / 1024 - 1;
    for (name, script) in [
        ("full", format!("ulimit -f {blocks}; exec \"$0\" {line} --out full")),
        (
            "hung",
            format!("\"$0\" {line} --out hung & until [ -s hung.train/curve.csv ]; do :; done; kill -HUP $!; wait"),
        ),
    ] {
        let mut shell = Command::new("bash");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_salad-train")]).current_dir(lab.path("")).output();
        assert!(name != "full" || String::from_utf8_lossy(&output.unwrap().stderr).contains("cannot write"));
        lab.exits(0, &format!("--resume {name}"));
        assert!(lab.read(name) == lab.read("whole") && lab.curve(name) == lab.curve("whole"), "{name}");
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let lab = Lab::new();
    let line = "master --vary players=2,4 --vary talk=false,true --steps 300k --width 8 --games 100 --seed 3";
    lab.exits(0, &format!("{line} --out whole"));
    let mut kills = 0;
    for attempt in 0.. {
        let line = if attempt == 0 { format!("{line} --out torn") } else { "--resume torn".to_owned() };
        let mut child = lab.command(&line).stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        let curve = || std::fs::read_to_string(lab.path("torn.train/curve.csv")).map_or(0, |text| text.lines().count());
        // Each attempt gets further, and is killed at another point of its round.
        while child.try_wait().unwrap().is_none() && curve() < 2 + 3 * attempt {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(17 * attempt as u64));
        child.kill().unwrap();
        if child.wait().unwrap().success() {
            break;
        }
        kills += 1;
        Model::from_bytes(&lab.read("torn")).unwrap();
        assert!(kills < 20, "it never finishes");
    }
    assert!(kills >= 2 && lab.read("torn") == lab.read("whole") && lab.curve("torn") == lab.curve("whole"));
    assert!(lab.rounds("torn") == lab.rounds("whole") && lab.rounds("whole").len() > lab.curve("whole").len());

    assert!(lab.exits(0, &format!("{line} --out torn --resume")).contains("budget is spent"));
    lab.exits(0, "--resume torn --steps 340k");
    assert!(lab.curve("torn").starts_with(&lab.curve("whole")) && lab.curve("torn").last().unwrap().steps >= 340_000);
}

#[test]
fn a_checkpoint_of_each_format_resumes_in_that_format() {
    for (number, format) in [(1, Format::Floats), (2, Format::Integers), (3, Format::Beliefs)] {
        // From its own options, and from the command that began it.
        for line in ["", "solo --method ppo --width 6 --games 40 --config empty.toml"] {
            let lab = Lab::new();
            let stored = PathBuf::from(format!("../tests/fixtures/format-{number}"));
            std::fs::create_dir(lab.path("solo.train")).unwrap();
            std::fs::write(lab.path("empty.toml"), "").unwrap();
            for file in
                ["safetensors", "train/run.toml", "train/deck.csv", "train/curve.csv", "train/checkpoint.safetensors"]
            {
                std::fs::copy(stored.join(format!("solo.{file}")), lab.path(&format!("solo.{file}"))).unwrap();
            }
            let before = lab.curve("solo");
            lab.exits(0, &format!("{line} --resume solo.safetensors --steps 40k"));
            assert!(lab.curve("solo").starts_with(&before) && lab.curve("solo").len() > before.len());
            assert_eq!(Model::from_bytes(&lab.read("solo.safetensors")).unwrap().format(), format);
        }
    }
}

#[test]
fn it_writes_the_newest_format_unless_asked_for_another() {
    let lab = Lab::new();
    for (name, flags, format) in [("a", "", Format::Beliefs), ("b", "--config format-2.toml", Format::Integers)] {
        lab.exits(0, &format!("tricks --hand all --steps 1 --width 4 --games 4 --method ppo {flags} --out {name}"));
        assert_eq!(Model::from_bytes(&lab.read(name)).unwrap().format(), format);
    }
}

#[test]
fn it_trains_against_any_agent_for_a_time() {
    let lab = Lab::new();
    lab.exits(0, "tricks --players 8 --hand no_queens --opponent random --minutes 0.001 --games 8 --out a");
    lab.exits(0, "tricks --players 8 --hand no_queens --opponent learned:model=a --steps 1 --games 8 --out b");
    // One seat of eight makes at most 16 decisions a game, and a round has 128 games.
    assert!((1..=16 * 128).contains(&lab.curve("b")[1].steps));
}

#[test]
fn bad_input_is_refused_and_loses_nothing() {
    let lab = Lab::new();
    lab.exits(0, "solo --steps 1 --games 10 --seed 1 --out bot");
    let before = [lab.read("bot"), lab.read("bot.train/run.toml")];
    for (line, expected) in [
        ("solo --out bot", "add --resume"),
        ("--resume bot --width 9", "`width` is not as in"),
        ("master --resume bot", "nutrient is a rule of solo"),
        ("--resume other", "no training to resume"),
        ("solo --resume", "name the model"),
        ("solo --minutes 0", "--minutes must be"),
        ("solo --minutes nan", "--minutes must be"),
        ("solo --steps 0", "--steps must be"),
        ("solo --width 100000", "--width must be"),
        ("solo --opponent mc", "no other seats"),
        ("tricks --opponent heurstic", "did you mean \"heuristic\""),
        ("tricks --decks varied", "for master and solo"),
        ("tricks --players 3", "cannot seat 3"),
        ("solo --model-format 2", "unexpected argument"),
        ("solo --config format-1.toml", "no longer trained in format 1"),
        ("solo --config format-4.toml", "model_format must be 2 or 3"),
        ("solo --init learned --config format-2.toml", "has format 3"),
        ("master --goal win", "--goal is for tricks"),
        ("solo --init bot --width 9", "has a width of 48"),
        ("tricks --init first", "has format 1"),
        ("solo --init bott", "did you mean bot?"),
        ("solo --init learned:label=x", "unknown option"),
        ("tricks --init bot", "it plays solo, not tricks"),
        ("--resume bot --init bot", "`init` is not as in"),
        ("tricks --opponent self --opponent nobody", "unknown agent"),
        ("tricks --eval-opponent self", "cannot be self"),
        ("tricks --eval-opponent learned:model=first --vary players=4,5", "--eval-opponent"),
        ("tricks --method ppo --playouts model", "is for --method search"),
        ("master --random-rules", "--random-rules is for tricks"),
        ("tricks --random-rules --init small-tricks --players 4", "older features"),
        ("tricks --random-rules --players 4 --opponent learned:model=small-tricks", "--random-rules: agent"),
        ("tricks --random-rules --opponent exec:cmd=bot", "an outside bot"),
        ("solo --out bot.train", "is a folder"),
    ] {
        let stderr = lab.exits(2, line);
        assert!(stderr.contains(expected), "{line}: {stderr}");
    }
    if !tch::Cuda::is_available() {
        assert!(lab.exits(2, "solo --device cuda").contains("no GPU"));
    }
    let mut checkpoint = lab.read("bot.train/checkpoint.safetensors");
    *checkpoint.last_mut().unwrap() ^= 1;
    std::fs::write(lab.path("bot.train/checkpoint.safetensors"), checkpoint).unwrap();
    assert!(lab.exits(2, "--resume bot --steps 9k").contains("damaged"));
    assert!([lab.read("bot"), lab.read("bot.train/run.toml")] == before && !lab.path("results").exists());
}

#[test]
fn it_trains_under_rules_that_need_encoding_2() {
    let lab = Lab::new();
    let houses = [
        ("tricks", "--preset hearts", Config::tournament("tricks").preset("hearts").unwrap()),
        ("master", "--set hand_size=5", Config::tournament("master").set("hand_size", "5").unwrap()),
        ("solo", "--set hand_size=8", Config::tournament("solo").set("hand_size", "8").unwrap()),
    ];
    for (game, rules, config) in houses {
        lab.exits(0, &format!("{game} {rules} --method ppo --steps 1 --width 8 --games 8 --seed 1 --out {game}"));
        lab.exits(0, &format!("--resume {game} --steps 40000"));
        assert_eq!(Model::from_bytes(&lab.read(game)).unwrap().origin().encoding, 2);
        let [low, high] = lab.judge(config.games(40), game);
        assert!(low < high);
    }
}

#[test]
fn a_model_trained_on_random_rules_plays_rules_that_it_never_met() {
    let lab = Lab::new();
    let said = lab.exits(0, "tricks --random-rules --steps 150k --width 16 --games 1 --seed 1 --out bot");
    assert!(said.contains("Rules: drawn at random for half of the games, and otherwise as printed."), "{said}");
    let model = Model::from_bytes(&lab.read("bot")).unwrap();
    assert_eq!(model.origin().players, [3, 4, 5, 6, 7, 8]);
    assert!(model.origin().command.contains(" --random-rules --") && lab.curve("bot")[0].metric == "win_rate");
    lab.exits(0, "tricks --random-rules --resume bot --steps 150k --width 16 --games 1");

    let agent = format!("learned:model={}", lab.path("bot").display());
    let beats_random = |seed: &u64| {
        let game = Tricks::sample(*seed);
        let config = Config::tournament("tricks").rules(game.rules()).unwrap().players(game.players());
        let summary = Run::new(config.agents([agent.as_str(), "random"]).games(200).seed(1)).unwrap().play().unwrap();
        let Summary::Tournament(results) = summary else { unreachable!() };
        results.agents[0].standing.mean < results.agents[1].standing.mean
    };
    assert!((0..10).filter(beats_random).count() >= 9);
}

#[test]
fn the_opponents_handicap_decides_who_wins_in_training() {
    let lab = Lab::new();
    let value_loss = |handicap: i32| {
        let opponent = format!("--goal win --hand no_tricks --opponent heuristic:handicap={handicap}");
        lab.exits(0, &format!("tricks {opponent} --steps 1 --width 8 --games 8 --seed 1 --out bot{handicap}"));
        lab.rounds(&format!("bot{handicap}"))[0].value_loss.unwrap()
    };
    // A new critic expects about 0. The model wins every game at the first table, and none at the second.
    let [winning, losing] = [200, -200].map(value_loss);
    assert!(winning > 3.0 * losing, "{winning} and {losing}");
}

#[test]
fn it_starts_from_any_model_and_keeps_a_copy() {
    let lab = Lab::new();
    for (number, (init, rules)) in [
        ("learned", ""),
        ("learned:size=small", ""),
        // These rules need further features.
        ("learned:model=small-tricks", "--set unbroken=hearts"),
        ("learned:model=small-tricks", "--set slough_to=right"),
    ]
    .into_iter()
    .enumerate()
    {
        let same = if rules.is_empty() { init.to_owned() } else { format!("{init},any_rules=true") };
        let flags = format!("--init {init} --eval-opponent {same} {rules} --method ppo --steps 1 --games 8 --seed 1");
        lab.exits(0, &format!("tricks {flags} --out {number}"));
        // With the same player in every seat, each takes the same points over a deal's rotations.
        let start = &lab.curve(&number.to_string())[0];
        assert!((start.mean - start.opponents_mean()).abs() < 1e-9 && start.heuristic.is_none(), "{flags}: {start:?}");
    }

    // A step this large ruins it, so the model that it began with stays the best.
    lab.exits(0, "tricks --init 0 --method ppo --learning-rate 0.1 --steps 20k --games 100 --seed 1 --out worse");
    assert_eq!(lab.curve("worse").iter().rfind(|point| point.best).unwrap().steps, 0);
    assert!(lab.judge(Config::tournament("tricks").games(1000), "worse")[1] < 885.0 / 4.0);

    std::fs::remove_file(lab.path("0")).unwrap();
    lab.exits(0, "--config worse.train/run.toml --out again");
    assert_eq!(lab.curve("again"), lab.curve("worse"));
    lab.exits(0, "--resume worse --steps 30k");
    lab.exits(0, "tricks --init small-tricks --preset three-players --method ppo --steps 1 --games 6 --out three");
    assert_eq!(Model::from_bytes(&lab.read("three")).unwrap().origin().players, [3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_model_of_format_2_plays_the_same_once_it_has_the_features_of_format_3() {
    let lab = Lab::new();
    for game in ["tricks", "master", "solo"] {
        let line = format!("{game} --init small-{game} --method ppo --steps 1 --games 40 --seed 1");
        let [before, after] = [2, 3].map(|format| {
            lab.exits(0, &format!("{line} --config format-{format}.toml --out {game}{format}"));
            lab.curve(&format!("{game}{format}")).remove(0)
        });
        assert_eq!(before, after);
        assert_eq!(Model::from_bytes(&lab.read(&format!("{game}3"))).unwrap().format(), Format::Beliefs);
    }
}

#[test]
fn it_learns_to_win_or_not_to_lose_and_is_judged_by_that() {
    let lab = Lab::new();
    let line = "tricks --hand no_kings --hand no_queens --opponent random --eval-opponent random --width 8 --seed 1";
    for (goal, metric, better) in [("win", "win_rate", 1.0), ("avoid_last", "loss_rate", -1.0)] {
        lab.exits(0, &format!("{line} --goal {goal} --steps 100k --games 400 --out {goal}"));
        let curve = lab.curve(goal);
        let best = curve.iter().rfind(|point| point.best).unwrap();
        assert!(best.metric == metric && better * (best.mean - 0.25) > 0.1, "{best:?}");
        assert!(curve[1..].iter().all(|point| better * (best.mean - point.mean) >= 0.0), "{curve:?}");
    }
}

#[test]
fn a_run_keeps_the_method_and_width_that_it_began_with() {
    let lab = Lab::new();
    let line = "tricks --hand all --games 4 --seed 1 --out bot";
    lab.exits(0, &format!("{line} --method search --width 5 --steps 1"));
    lab.exits(0, &format!("{line} --resume --steps 10k"));
    assert!(lab.rounds("bot").len() > 1 && lab.rounds("bot").iter().all(|round| round.value_loss.is_none()));

    // Only a search has worlds.
    lab.exits(0, "tricks --hand all --games 4 --worlds 2 --width 5 --steps 1 --out searcher");
    assert!(lab.rounds("searcher")[0].value_loss.is_none());
}

#[test]
fn a_best_response_reports_its_gain_on_fresh_deals() {
    let lab = Lab::new();
    let gain = |opponent: &str, out: &str| {
        let flags = format!("--opponent {opponent} --eval-opponent {opponent} --learning-rate 0.0000001 --out {out}");
        let line = format!("tricks --init learned:size=small --method ppo --steps 1 --games 200 --seed 1 {flags}");
        let stdout = String::from_utf8(lab.command(&line).output().unwrap().stdout).unwrap();
        let (before, after) = stdout.split_once(". Gain: ").unwrap_or_else(|| panic!("{stdout}"));
        assert!(before.contains("On 1,000 fresh games") && before.contains(&format!("{opponent} itself has 221.")));
        after.split_whitespace().next().unwrap().parse::<f64>().unwrap()
    };
    assert!(gain("random", "a") > 200.0);
    assert!(gain("learned:size=small", "b").abs() < 10.0);
}

#[test]
fn each_opponent_is_met_and_an_outside_one_starts_once() {
    let lab = Lab::new();
    let bot = "import json, sys\nopen('starts', 'a').write('.')\n\
               for line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)";
    std::fs::write(lab.path("bot.py"), bot).unwrap();
    let line = "master --players 2 --opponent self --opponent random --opponent 'exec:cmd=python3 bot.py'";
    lab.exits(0, &format!("{line} --steps 20k --width 4 --games 8 --threads 1 --seed 1 --out a"));
    assert!(lab.rounds("a").len() > 2);
    // One for each seat that it holds in some game.
    assert_eq!(lab.read("starts").len(), 2);
    assert!(lab.exits(2, "--config a.train/run.toml --out b").contains("--allow-exec"));
    lab.exits(0, "--config a.train/run.toml --allow-exec --out b");
    assert!(lab.read("a") == lab.read("b"));

    std::fs::write(lab.path("theirs.toml"), "eval_opponent = 'exec:cmd=python3 bot.py'").unwrap();
    assert!(lab.exits(2, "master --config theirs.toml --opponent random").contains("--allow-exec"));
}

#[test]
fn a_search_can_play_on_with_the_model() {
    let lab = Lab::new();
    let line = "solo --init learned:size=small --method search --worlds 2 --steps 1 --games 8 --seed 1";
    for playouts in ["heuristic", "model"] {
        lab.exits(0, &format!("{line} --playouts {playouts} --out {playouts}"));
    }
    let [heuristic, model] = ["heuristic", "model"].map(|name| lab.rounds(name).remove(0));
    assert!(heuristic.policy_loss != model.policy_loss && model.value_loss.is_none());
}

#[test]
#[ignore = "needs PYTHON to have tensorboard"]
fn tensorboard_reads_the_figures_of_the_csv_files() {
    let lab = Lab::new();
    lab.exits(0, "solo --method ppo --steps 10k --width 4 --games 8 --seed 1 --out bot");
    // The reader keeps running while the run resumes, as TensorBoard does.
    let script = "import json, subprocess, sys\n\
                  from tensorboard.backend.event_processing.event_accumulator import EventAccumulator\n\
                  run = EventAccumulator('bot.train').Reload()\n\
                  subprocess.run([sys.argv[1], '--resume', 'bot', '--steps', '30k'], check=True, capture_output=True)\n\
                  run.Reload()\n\
                  print(json.dumps({tag: [(e.step, e.value) for e in run.Scalars(tag)] for tag in run.Tags()['scalars']}))";
    let mut python = Command::new(std::env::var("PYTHON").unwrap());
    let output = python.args(["-c", script, env!("CARGO_BIN_EXE_salad-train")]).current_dir(lab.path("")).output();
    let Output { stdout, stderr, .. } = output.unwrap();
    let found: std::collections::BTreeMap<String, Vec<(u64, f32)>> =
        serde_json::from_slice(&stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&stderr)));

    let rounds = lab.rounds("bot");
    assert!(rounds.iter().all(|round| round.entropy > 0.0 && round.value_loss.unwrap() > 0.0));
    // The last round of a budget may take steps too small to show.
    assert!(rounds[0].kl > 0.0);
    assert_eq!(found["training/kl"], rounds.iter().map(|round| (round.steps, round.kl as f32)).collect::<Vec<_>>());
    let scores: Vec<_> = lab.curve("bot").iter().map(|point| (point.steps, point.mean as f32)).collect();
    assert_eq!((&found["evaluation/model_score"], found.len()), (&scores, 8));
}
