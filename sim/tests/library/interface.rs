//! What a Rust program can do without the command: its own agents, typed rules, decks, replays and errors.

use std::error::Error as _;
use std::io;

use salad::agents::{Agent, AgentError, Fault, ModelError, ModelErrorKind, PerTurn, Turn};
use salad::engine::master::{self, Master};
use salad::engine::tricks::{self, Tricks};
use salad::engine::{self, Game, Move, Seat};
use salad::{Config, Decimal, DeckOptions, Error, ErrorKind, Replay, Run, Subject};

fn refusal(config: Config) -> Error {
    Run::new(config).and_then(|mut run| run.play()).expect_err("the run succeeded")
}

fn with_own<A: Agent<Tricks> + 'static>(build: impl Fn() -> A + Send + Sync + 'static) -> Config {
    Config::tournament("tricks").define("own", move |_: &Tricks| build()).agents(["own"]).games(4).seed(1)
}

#[test]
fn typed_rules_play_as_the_same_keys_do() {
    let mut rules = tricks::Rules::default();
    rules.slough = 1;
    let play = |config: Config| Run::new(config.games(20).seed(1)).unwrap().play().unwrap();
    let typed = play(Config::default().rules(&rules).unwrap());
    assert_eq!(typed, play(Config::tournament("tricks").set("slough", "1").unwrap()));
    assert_ne!(typed, play(Config::tournament("tricks")));
    assert_eq!(Config::tournament("master").rules(&rules).unwrap_err().subject(), Subject::Rules);
    rules.slough = usize::MAX;
    assert_eq!(Config::default().rules(&rules).unwrap_err().subject(), Subject::Rules);
}

#[test]
fn a_table_that_a_program_reads_is_played_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..30).map(|food| format!("f{food};1,{food:03};2;3;{food}\n")).collect();
    let table = folder.path().join("table");
    std::fs::write(&table, format!("name;Brennwert X;protein;carbs;fiber\n{rows}total;1;1;1;1")).unwrap();
    let options = DeckOptions::default().column("calorie", "2");
    assert_eq!(options.read(&table).unwrap_err().subject(), Subject::Deck);
    let reading = options.decimal(Decimal::Comma).read(&table).unwrap();
    assert!(reading.foods().len() == 30 && reading.notices()[0].contains("total"));

    let run = folder.path().join("run");
    let config = Config::default().rules(&master::Rules::default()).unwrap().foods(&reading.deck().unwrap());
    Run::new(config.agents(["heuristic", "random"]).games(8).out(&run)).unwrap().play().unwrap();
    let config = Config::of_run(&run).unwrap();
    let replay = Replay::<Master>::open(&run, &config, 5).unwrap();
    let game = replay.game();
    let mut state = replay.start().clone();
    replay.moves().iter().for_each(|&step| game.play(&mut state, step).unwrap());
    let rows = csv::Reader::from_path(run.join("games.csv")).unwrap().into_records().map(Result::unwrap);
    let saved: Vec<_> =
        rows.filter(|row| &row[0] == "5").map(|row| (row[4].to_owned(), row[5].parse().unwrap())).collect();
    let scores = Seat::all(4).map(|seat| game.score(&state, seat));
    assert_eq!(replay.agents().iter().cloned().zip(scores).collect::<Vec<_>>(), saved);
    assert_eq!(game.foods(), 30);
    assert_eq!(Replay::<Tricks>::open(&run, &config, 5).unwrap_err().subject(), Subject::Run);
}

#[test]
fn an_error_says_what_it_is_about_and_keeps_its_source() {
    let tricks = || Config::tournament("tricks");
    let error = refusal(tricks().set("slough", "99").unwrap());
    let source = error.source().unwrap().downcast_ref::<engine::Error>().unwrap();
    assert_eq!((error.subject(), source.rule_key()), (Subject::Rules, Some("slough")));

    let error = refusal(Config::solo().deck("no such file"));
    let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!((error.subject(), source.kind()), (Subject::File, io::ErrorKind::NotFound));

    let error = refusal(tricks().agents(["learned:model=Cargo.toml"]));
    let source = error.source().unwrap().downcast_ref::<ModelError>().unwrap();
    assert_eq!((error.subject(), source.kind()), (Subject::Model, ModelErrorKind::Damaged));

    assert_eq!(refusal(tricks().agents(["mc:worlds=0"])).subject(), Subject::Agent);
    assert_eq!(Config::load("Cargo.toml").unwrap_err().subject(), Subject::Config);
    assert_eq!(Config::of_run("src").unwrap_err().subject(), Subject::Run);
}

#[test]
fn the_options_of_another_command_are_refused() {
    let error = refusal(Config::tournament("tricks").margin(1.0));
    assert!(error.to_string().contains("are for `salad compare`"), "{error}");
    for (keywords, cause) in [
        (r#"{"game": "solo", "steps": 5}"#, "only `salad train`"),
        (r#"{"game": "solo", "command": "solo", "pick": 9}"#, "only `salad tune`"),
        (r#"{"game": "solo", "command": "tune", "pick": 9, "steps": 5}"#, "only `salad t"),
    ] {
        let error = salad::internal::from_keywords(keywords, None).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_agent_that_fails_or_panics_is_quoted() {
    let error = refusal(with_own(|| PerTurn::new(|_: Turn<'_, Tricks>| Err(io::Error::other("out of ideas").into()))));
    assert_eq!((error.kind(), error.subject()), (ErrorKind::Failure, Subject::Agent));
    let fault = error.source().unwrap().downcast_ref::<Fault>().unwrap();
    let own = fault.source().unwrap().downcast_ref::<AgentError>().unwrap();
    assert!(
        own.source().unwrap().is::<io::Error>() && error.to_string().contains("out of ideas\nThe position:"),
        "{error}"
    );

    let error = refusal(with_own(|| PerTurn::new(|_: Turn<'_, Tricks>| Ok(Move::new(15)))));
    let illegal = error.source().unwrap().source().unwrap().downcast_ref::<engine::Error>().unwrap();
    assert_eq!(illegal.kind(), engine::ErrorKind::IllegalMove);

    let error = refusal(with_own(|| PerTurn::new(|turn: Turn<'_, Tricks>| panic!("{} moves", turn.legal().len()))));
    assert_eq!(error.to_string(), "a worker panicked: 13 moves");
}

#[test]
fn results_mark_an_agent_that_could_remember() {
    let lowest = || PerTurn::new(|turn: Turn<'_, Tricks>| Ok(turn.legal().iter().next().unwrap()));
    let played = Run::new(with_own(lowest).agents(["own", "heuristic"])).unwrap().play().unwrap();
    let salad::Summary::Tournament(results) = played else { panic!() };
    assert_eq!(results.agents.iter().map(|agent| agent.could_remember).collect::<Vec<_>>(), [true, false]);
}
