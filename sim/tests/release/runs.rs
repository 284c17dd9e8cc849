//! Runs, their folders and their summaries.

use std::ops::ControlFlow;

use salad::engine::food::Knowledge;
use salad::engine::master::Master;
use salad::engine::solo::{Achievement, NutrientRule};
use salad::engine::tricks::Tricks;
use salad::serde_json::{self, Value};
use salad::summary::{Figure, Interval, Metric, Privilege, Tournament, Verdict};
use salad::{Config, Error, ErrorKind, Figures, Progress, Run, Summary};

use crate::agents::{Broken, First, Reader};
use crate::{assert_near, fixture, words};

fn tournament(config: Config) -> Result<Tournament, Error> {
    let Summary::Tournament(results) = Run::new(config)?.play()? else { panic!("it is no tournament") };
    Ok(results)
}

fn figure(figures: &[Figure], name: &str, item: Option<&str>) -> f64 {
    figures.iter().find(|figure| figure.figure == name && figure.item.as_deref() == item).unwrap().value
}

fn small() -> Config {
    Config::tournament("tricks").agents(["heuristic", "random"]).hands(["no_hearts", "all"]).games(24).seed(1)
}

#[test]
fn a_tournament_gives_standings_and_figures() -> Result<(), Error> {
    let results = tournament(small().players(6).threads(2).figures(Figures::All).set("points.kings", "80")?)?;
    assert_eq!(results.game, "tricks");
    assert_eq!(results.players, 6);
    assert_eq!(results.seed, 1);
    assert_eq!(results.deals, 4);
    assert_eq!(results.games, 24);
    assert_eq!(results.decisions, 3168);

    let agent = &results.agents[0];
    assert_eq!(agent.agent, "heuristic");
    assert_eq!(agent.sees, None);
    assert_eq!(agent.standing.games, 24);
    assert_near(agent.standing.mean.unwrap(), 13.541666666666666);
    let [low, high]: Interval = agent.standing.mean_ci.unwrap();
    assert_near(low, -4.2610974775250146);
    assert_near(high, 31.34443081085835);
    assert_near(agent.standing.win_rate.unwrap(), 0.6423611111111112);
    assert!(agent.standing.win_rate_ci.is_some());
    assert_near(agent.standing.losses.as_ref().unwrap().loss_rate.unwrap(), 0.0);
    assert_eq!(agent.hands[1].hand, "all");
    assert_near(agent.hands[1].mean.unwrap(), 11.25);

    assert_eq!(results.seats[5].seat, 5);
    assert_near(results.seats[5].standing.mean.unwrap(), 103.95833333333333);

    let pair = &results.head_to_head[0];
    assert_eq!([&pair.agent, &pair.other], ["heuristic", "random"]);
    assert_eq!(pair.deals, 4);
    assert_near(pair.ahead_rate, 0.8625);
    assert_near(pair.difference, -114.75);

    assert_near(figure(&results.balance, "winning_margin", None), 17.5);
    assert_near(figure(&results.balance, "hand_spread", Some("all")), 0.9586010169911944);
    assert_near(figure(&results.balance, "card_points", Some("all KS")), 48.125);
    assert!(tournament(small().figures(Figures::None))?.balance.is_empty());
    Ok(())
}

#[test]
fn our_own_agent_enters_by_name() -> Result<(), Error> {
    let config = Config::default().game("master").define("reader", |_: &Master| Reader).agents(["reader", "random"]);
    let results = tournament(config.players(3).knowledge([Knowledge::BLIND]).set("talk", "true")?.games(30).seed(1))?;
    let agent = &results.agents[0];
    assert_eq!(agent.sees, Some(Privilege::Names));
    assert_eq!(agent.knowledge, Some(Knowledge::BLIND));
    assert_near(agent.standing.mean.unwrap(), 1.5);
    assert_near(figure(&results.balance, "rounds", None), 5.166666666666667);
    assert_near(figure(&results.balance, "claims", Some("lie")), 0.5632183908045977);
    Ok(())
}

#[test]
fn a_deck_comes_from_a_file() -> Result<(), Error> {
    let config = Config::tournament("master").agents(["random"]).deck(fixture("decks/workbook.xlsx"));
    let results = tournament(config.sheet("Foods").column("calorie", "2").sample(16).games(20).seed(1))?;
    assert_eq!(results.decisions, 955);
    Ok(())
}

#[test]
fn solo_gives_a_cell_for_each_setting() -> Result<(), Error> {
    let config = Config::solo().agents(["random"]).nutrients([NutrientRule::Choose, NutrientRule::Fiber]);
    let config = config.knowledge([Knowledge::PERFECT]).games(50).seed(1);
    let Summary::Solo(results) = Run::new(config)?.play()? else { panic!("it is no solo run") };
    assert_eq!(results.seed, 1);
    assert_eq!(results.games, 100);
    assert_eq!(results.decisions, 410);
    let cell = &results.cells[1];
    assert_eq!(cell.cell, 1);
    assert_eq!(cell.agent, "random");
    assert_eq!(cell.knowledge, Knowledge::PERFECT);
    assert_eq!(cell.nutrient, NutrientRule::Fiber);
    assert_eq!(cell.games, 50);
    assert_near(cell.mean.unwrap(), 1.9);
    assert_eq!(cell.spread.scores[&1], 18);
    assert_eq!(cell.spread.achievements[&Achievement::Newbie], 32);
    let title = cell.spread.titles.iter().find(|title| title.name == "Salad Newbie").unwrap();
    assert_near(title.rate, title.games as f64 / 50.0);
    assert_eq!(cell.spread.last_foods[0].games, 3);
    Ok(())
}

#[test]
fn a_comparison_gives_a_verdict() -> Result<(), Error> {
    let config = Config::compare("tricks").agents(["random", "heuristic"]).hands(["all"]);
    let config = config.metric(Metric::Points).margin(1.0).games(400).seed(1);
    let Summary::Comparison(comparison) = Run::new(config)?.play()? else { panic!("it is no comparison") };
    assert_eq!(comparison.verdict, Verdict::Stronger);
    assert_eq!(comparison.stronger.as_deref(), Some("heuristic"));
    assert_eq!(comparison.metric, Metric::Points);
    assert_near(comparison.margin, 1.0);
    assert_eq!(comparison.results.games, 64);
    assert_near(comparison.difference.unwrap(), 198.359375);
    assert!(comparison.difference_ci.unwrap()[0] > 0.0);
    Ok(())
}

#[test]
fn a_sweep_gives_differences() -> Result<(), Error> {
    let config = Config::sweep("tricks").agents(["heuristic", "random"]).hands(["no_kings"]);
    let config = config.vary("points.kings", "50,100")?.games(16).seed(1);
    let Summary::Sweep(sweep) = Run::new(config)?.play()? else { panic!("it is no sweep") };
    assert_eq!(sweep.games, 32);
    assert_eq!(sweep.decisions, 32 * 64);
    assert_eq!(words(sweep.cells.iter().map(|cell| cell.cell)), "0 1");
    let cell = &sweep.cells[1];
    assert_eq!(cell.set["points.kings"], 100);
    assert_near(cell.results.agents[1].standing.mean.unwrap(), 131.25);
    assert_near(figure(&cell.differences, "mean", Some("random")), 65.625);
    Ok(())
}

#[test]
fn a_folder_is_resumed_repeated_and_reported() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("run");
    let log = scratch.path().join("log.jsonl");
    let own = |config: Config| config.define("first", |_: &Tricks| First);
    let config = own(small()).agents(["first", "random"]);

    let mut run = Run::new(config.clone().games(7).out(&folder).log(&log))?;
    assert_eq!(run.seed(), 1);
    assert_eq!(run.folder(), Some(folder.as_path()));
    assert!(!run.notices().is_empty(), "7 games are rounded up");
    assert_eq!(run.progress().games, 0);
    run.play_watched(|Progress { games, total, .. }| {
        assert!(games <= total);
        ControlFlow::Continue(())
    })?;
    assert_eq!(run.progress().games, 8);
    drop(run);

    let grown = Run::resume(&folder, own(Config::of_run(&folder)?).allow_exec().games(24))?.play()?;
    assert_eq!(grown, Run::new(config)?.play()?);
    assert_eq!(grown, Run::new(own(Config::load(folder.join("run.toml"))?))?.play()?);
    assert_eq!(std::fs::read_to_string(log)?.lines().count(), 24);
    let stored: Value = serde_json::from_slice(&std::fs::read(folder.join("summary.json"))?)?;
    assert_eq!(stored, serde_json::from_str::<Value>(&grown.to_json())?);
    assert_eq!(Summary::Tournament(serde_json::from_value(stored)?), grown);
    assert_eq!(salad::report(&folder)?, folder.join("report.html"));
    Ok(())
}

#[test]
fn shards_merge_into_the_whole_run() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let shards = ["1", "2"].map(|name| scratch.path().join(name));
    for (part, folder) in (1..).zip(&shards) {
        Run::new(small().no_csv().shard(part, 2)?.out(folder))?.play()?;
        assert!(!folder.join("games.csv").exists());
    }
    let merged = Run::merge(&shards, Config::of_run(&shards[0])?.out(scratch.path().join("whole")))?.play()?;
    assert_eq!(merged, Run::new(small())?.play()?);
    Ok(())
}

#[test]
fn errors_say_whose_problem_they_are() -> Result<(), Error> {
    for config in [Config::tournament("chess"), small().agents(["nobody"]), small().players(9)] {
        assert_eq!(Run::new(config).err().map(|error| error.kind()), Some(ErrorKind::BadInput));
    }
    assert_eq!(small().shard(3, 2).unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(Error::from("odd".parse::<Knowledge>().unwrap_err()).kind(), ErrorKind::BadInput);
    let mut run = Run::new(small().define("broken", |_: &Tricks| Broken).agents(["broken"]))?;
    assert_eq!(run.play().unwrap_err().kind(), ErrorKind::Failure);
    Ok(())
}
