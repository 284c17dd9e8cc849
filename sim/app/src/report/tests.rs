//! How often each kind of document reports an effect that is not there, and how often it finds one that is.
//!
//! Each test builds the documents of many seeded runs. `--nocapture` prints the rates, and `SALAD_TIMES=15` plays
//! fifteen times as many runs.

use std::ops::ControlFlow;

use itertools::Itertools;
use salad_engine::Rng;
use salad_play::games::facts;
use salad_runs::config::{Command, Config};
use salad_runs::run::Run;
use salad_stats::tally::Tally;
use salad_studies::experiment::Experiment;
use salad_studies::training::Point;

use super::{of_summary, strategy, training, tuning};
use crate::document::Document;

/// Each seat starts one of four equal hands, so no seat is favoured and no hand counts for more.
const EQUAL_HANDS: &str = "rules.hands = [{name='a', counts=['hearts']}, {name='b', counts=['hearts']}, \
    {name='c', counts=['hearts']}, {name='d', counts=['hearts']}]";

/// Agents that all play at random, but seldom make the same moves as each other.
const EQUAL_AGENTS: &str = "agents = ['random', 'random:mistakes=0.5', 'random:mistakes=1']";

/// With random play, and with ties that go to nobody, the order of play does not matter.
const FAIR_MASTER: &str = "game = 'master'\nplayers = 3\nknowledge = 'casual'\nrules.tie = 'nobody'";

/// The titles of sections whose effects are real even between equal agents in a fair game.
const REAL: [&str; 6] =
    ["the leader after", "declarer's points", "Where a result comes from", "dealt card", "dealt food", "played food"];

/// Plays a run and builds its document, from the lines of its config file.
fn document(lines: &[&str], seed: u64) -> Document {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("config.toml");
    std::fs::write(&file, lines.join("\n")).unwrap();
    let config = Config::load(file).unwrap().seed(seed).threads(1);
    let facts = facts(config.game_name().unwrap_or("solo")).unwrap();
    let mut watch = |_: &_| ControlFlow::Continue(());
    let saved = config.clone().out(folder.path().join("run"));
    match config.command() {
        Command::Tune => {
            let (job, plan) = salad_studies::tune::TuneJob::new(&saved).unwrap();
            let experiment = Experiment::open(&saved, &plan, None, &mut watch).unwrap();
            tuning::document(facts, &salad_studies::tune::tune(&job, experiment).ok().unwrap().results)
        }
        Command::Strategy => {
            let (job, plan) = salad_studies::strategy::StrategyJob::new(&saved).unwrap();
            let experiment = Experiment::open(&saved, &plan, None, &mut watch).unwrap();
            strategy::document(facts, &salad_studies::strategy::strategy(&job, experiment).ok().unwrap().results)
        }
        _ => of_summary(facts, &Run::new(config).unwrap().play().unwrap()),
    }
}

/// Every sentence of a document that says "clearly" and is no denial, outside the sections of [`REAL`].
fn claims(document: &Document) -> Vec<String> {
    let sections = document.shown_sections().filter(|section| !REAL.iter().any(|real| section.title.contains(real)));
    let texts = document.findings.iter().chain(sections.flat_map(|section| &section.sentences));
    let is_claim = |sentence: &&str| sentence.to_lowercase().contains("clearly") && !sentence.starts_with("No");
    texts.flat_map(|text| text.split(". ")).filter(is_claim).map(str::to_owned).collect()
}

/// The share of seeds for which something happens.
fn share_of(name: &str, runs: u64, happens: impl Fn(u64) -> bool) -> f64 {
    let runs = salad_stats::coverage::seeds(runs).end;
    let count = (0..runs).filter(|&seed| happens(seed)).count();
    println!("{name}: {count} of {runs}");
    count as f64 / runs as f64
}

fn assert_seldom(name: &str, runs: u64, errs: impl Fn(u64) -> bool) {
    assert!(share_of(&format!("false findings, {name}"), runs, errs) <= 0.05, "{name}");
}

fn assert_mostly(name: &str, runs: u64, finds: impl Fn(u64) -> bool) {
    assert!(share_of(&format!("power, {name}"), runs, finds) >= 0.8, "{name}");
}

fn assert_seldom_claims(name: &str, runs: u64, lines: &[&str]) {
    assert_seldom(name, runs, |seed| !claims(&document(lines, seed)).is_empty());
}

fn assert_mostly_opens_with(name: &str, lines: &[&str], finding: &str) {
    assert_mostly(name, 10, |seed| document(lines, seed).findings.iter().any(|own| own.contains(finding)));
}

#[test]
fn a_tricks_tournament_finds_only_real_effects() {
    let tricks = "game = 'tricks'";
    assert_seldom_claims("equal seats", 200, &[tricks, EQUAL_HANDS, "agents = ['heuristic']", "games = 20"]);
    assert_seldom_claims("tricks", 100, &[tricks, EQUAL_HANDS, EQUAL_AGENTS, "games = 200"]);
    // One card holds all of a hand's points, which makes the scores as skewed as they can be.
    let rare = "rules.points = {QS=13}\nrules.hands = [{name='a', counts=['QS']}]\nrules.slough = 0";
    let agents = "agents = ['random']";
    assert_seldom_claims("one costly card", 100, &[tricks, rare, agents, "games = 20"]);
    let unequal = [tricks, "agents = ['heuristic', 'heuristic:mistakes=0.1']", "games = 200"];
    assert_mostly_opens_with("one move in ten at random", &unequal, "heuristic comes first, clearly");
}

#[test]
fn a_master_tournament_finds_only_real_effects() {
    assert_seldom_claims("master", 100, &[FAIR_MASTER, EQUAL_AGENTS, "games = 150"]);
    let unfair = ["game = 'master'\nplayers = 2\nknowledge = 'casual'\nagents = ['heuristic']\ngames = 500"];
    assert_mostly_opens_with("the first of two seats", &unfair, "unequal: seat 0");
}

#[test]
fn solo_pages_find_only_real_effects() {
    // No two values are equal, so every nutrient is as easy as another.
    let rows = (1..31)
        .map(|food| format!("f{food},{},{},{},{}\n", 300 + food, food * 3 % 31, 30 + food * 7 % 31, food * 12 % 31));
    let deck = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&deck, format!("name,calorie,protein,carbohydrate,fiber\n{}", rows.collect::<String>())).unwrap();
    let deck = format!("deck = '{}'", deck.path().display());
    assert_seldom_claims(
        "solo tournament",
        100,
        &["game = 'solo'\nknowledge = 'casual'", &deck, EQUAL_AGENTS, "games = 150"],
    );
    let solo = "command = 'solo'\ngame = 'solo'\nknowledge = ['casual', 'keen']";
    let nutrients = "nutrient = ['calorie', 'protein', 'carbohydrate', 'fiber']";
    assert_seldom_claims("solo", 100, &[solo, nutrients, &deck, "agents = ['random']", "games = 40"]);
    let knowing = [solo, "nutrient = ['calorie']\nagents = ['heuristic']\ngames = 300"];
    assert_mostly_opens_with("casual against keen", &knowing, "The knowledge clearly matters");
}

#[test]
fn a_comparison_finds_only_real_effects() {
    let compare = "command = 'compare'\ngame = 'solo'\nknowledge = 'casual'\nmargin = 0\ngames = 1000";
    let is_decided = |agents, seed| document(&[compare, agents], seed).findings[0].contains("is stronger");
    assert_seldom("compare", 100, |seed| is_decided("agents = ['random', 'random:mistakes=1']", seed));
    assert_mostly("compare", 10, |seed| is_decided("agents = ['heuristic', 'heuristic:mistakes=0.2']", seed));
}

#[test]
fn a_sweep_finds_only_real_effects() {
    let sweep = "command = 'sweep'\nladder = 'none'";
    let equal_cells = "agents = ['random:label=a', 'random']\n\
        vary = ['agent.0.mistakes=0,0.3,0.6,1']";
    assert_seldom_claims("tricks sweep", 60, &[sweep, "game = 'tricks'", EQUAL_HANDS, equal_cells, "games = 80"]);
    assert_seldom_claims("master sweep", 60, &[sweep, FAIR_MASTER, equal_cells, "games = 150"]);
    let tiny = [sweep, "game = 'tricks'", EQUAL_HANDS, equal_cells, "games = 20"];
    assert_seldom_claims("tricks sweep of five deals", 60, &tiny);
    let unequal = "game = 'tricks'\nagents = ['heuristic:label=a', 'heuristic']\nvary = ['agent.0.mistakes=0,0.1']";
    assert_mostly_opens_with("a sweep over mistakes", &[sweep, unequal, "games = 300"], "Mean score");
}

#[test]
fn a_tuning_is_sure_only_of_real_misses() {
    let tune = "command = 'tune'\nagents = ['random']\nladder = 'none'\nvary = ['win_at=2,3']\ngames = 100";
    let is_sure_of_a_miss = |goals, seed| {
        let findings = document(&[tune, FAIR_MASTER, goals], seed).findings.join(" ");
        findings.contains("It misses") && !findings.contains("More games could change")
    };
    // Every seat is exactly at the limit, which is the hardest case.
    let at_the_limit = "target = ['seat_wins.0=0']\ntolerance = 1\nkeep = ['seat_wins<=0']";
    assert_seldom("tuning", 40, |seed| is_sure_of_a_miss(at_the_limit, seed));
    assert_mostly("tuning", 5, |seed| is_sure_of_a_miss("target = ['seat_wins.0=0.35']", seed));
}

#[test]
fn a_strategy_finds_only_real_effects() {
    let strategy = "command = 'strategy'\ngame = 'master'\nplayers = 2\nknowledge = 'casual'\ngames = 200";
    // A simple rule really does beat random play. But random play has no habits, and loses nothing by playing at random.
    let is_false = |claim: &String| claim.contains("of random moves") || claim.contains("clearly matters");
    assert_seldom("strategy", 40, |seed| {
        claims(&document(&[strategy, "agents = ['random:mistakes=1']"], seed)).iter().any(is_false)
    });
    assert_mostly("strategy", 5, |seed| {
        let claims = claims(&document(&[strategy, "agents = ['heuristic']"], seed));
        ["of random moves", "clearly matters"].iter().all(|real| claims.iter().any(|claim| claim.contains(real)))
    });
}

/// The points of a seat that takes each of four queens with a chance of one in `odds`.
fn queens(rng: &mut Rng, odds: u32) -> i64 {
    (0..4).map(|_| 25 * i64::from(rng.below(odds as _) == 0)).sum()
}

#[test]
fn a_training_run_finds_only_real_gains() {
    // Ten evaluations of 200 games, of which the best is saved.
    let finds = |trained_odds: u32, seed: u64| {
        let mut rng = Rng::new(seed);
        let evaluations = (0..10).map(|steps| {
            let mut tally = Tally::default();
            (0..200).for_each(|_| tally.add_deal(1, &[queens(&mut rng, if steps == 0 { 4 } else { trained_odds })]));
            let [low, high] = tally.score_interval(0).unwrap().map(Some);
            Point { steps, metric: "points".to_owned(), mean: tally.mean(0).unwrap(), low, high, ..Point::default() }
        });
        let mut curve = evaluations.collect_vec();
        curve.iter_mut().min_by(|a, b| a.mean.total_cmp(&b.mean)).unwrap().best = true;
        !claims(&training::document(facts("tricks").unwrap(), "heuristic", false, 200, &curve, &[])).is_empty()
    };
    assert_seldom("training", 200, |seed| finds(4, seed));
    assert_mostly("training", 20, |seed| finds(7, seed));
}
