//! The verdict of a playtest, on scripted people of known strength.
//!
//! The rates are measured with a quick judge. `SALAD_JUDGE=usual` takes the judge of real playtests instead,
//! `SALAD_TIMES=5` plays five times as many seeds, and `--nocapture` prints the rates.

use itertools::Itertools;
use salad_engine::food::{Deck, Knowledge};
use salad_engine::master::Master;
use salad_engine::solo::Solo;
use salad_engine::tricks::Tricks;
use salad_engine::{Deal, Game, Rng, Seat, Worlds};
use salad_play::games::SimGame;
use salad_play::games::narration::mover;
use salad_play::session::Session;
use salad_play::session::judge::{Judge, JudgePolicy};
use salad_play::session::review::{Help, Review};
use salad_runs::config::Config;
use salad_runs::plan::cell::Cell;
use salad_runs::plan::one_cell;
use salad_runs::run::playtest::Playtest;
use salad_runs::run::playtest::results::Results;
use salad_runs::run::playtest::seating::{self, Sitter};
use salad_runs::run::playtest::verdict::{Verdict, verdicts};
use salad_stats::coverage::seeds;

const CARELESS: &str = "heuristic:mistakes=0.3";

fn judge<G: SimGame>(game: &G) -> Judge {
    let is_usual = std::env::var("SALAD_JUDGE").is_ok_and(|judge| judge == "usual");
    Judge::new(game, (!is_usual).then_some(JudgePolicy::Heuristic), (!is_usual).then_some(32)).unwrap()
}

fn table<G: SimGame>(agents: &[&str]) -> Cell<G> {
    one_cell(&Config::tournament(G::NAME).agents(agents.iter().copied()).players(agents.len())).unwrap().0
}

fn review<G: SimGame>(game: &G, start: G::State, moves: &[salad_engine::Move], seat: Seat) -> Review {
    let session = Session::without_agents(game, start).after(moves).unwrap();
    session.review(seat, &Help::default(), &judge(game), &mut [], &mut |_| ()).unwrap()
}

/// Plays a deal, and reviews the games of the first two listed agents. Their seats go round with the seed.
fn reviews<G: SimGame>(cell: &Cell<G>, seed: u64, deal: u64) -> [Review; 2] {
    let mut entrants = cell.listed.clone();
    let players = entrants.len();
    entrants.rotate_right(seed as usize % players);
    let start = cell.start(Deal::new(seed, deal), &entrants);
    let mut session = cell.session(start.clone(), |seat| Some(entrants[seat.index()].into()));
    session.play_agents().unwrap();
    [0, 1].map(|own| review(&cell.game, start.clone(), session.moves(), Seat::new((seed as usize + own) % players)))
}

fn verdict_on(games: &[[Review; 2]]) -> Vec<Verdict> {
    let record = |own: usize| (["Ann", "Bo"][own], games.iter().map(|game| &game[own]).enumerate().collect());
    verdicts(&[record(0), record(1)]).0
}

/// Whether any look, after each of the games in turn, calls one of the two people better than the other.
fn are_ever_told_apart(games: &[[Review; 2]]) -> bool {
    let is_apart = |ann: &Verdict| ann.better_than.iter().chain(&ann.worse_than).any(|name| name == "Bo");
    (1..=games.len()).any(|played| is_apart(&verdict_on(&games[..played])[0]))
}

#[test]
fn one_game_of_salad_ranks_a_careful_player_above_a_careless_one() {
    let cell = table::<Tricks>(&["heuristic", CARELESS, "heuristic", "heuristic"]);
    // The measure of accuracy was chosen on the first hundred seeds, so those would flatter it.
    let games = seeds(20).map(|seed| reviews(&cell, 100 + seed, 0)).collect_vec();
    let ranked = games.chunks(1).map(verdict_on).filter(|both| both[0].accuracy > both[1].accuracy).count();
    println!("ranked rightly after one game: {ranked} of {}", games.len());
    assert!(10 * ranked >= 9 * games.len(), "{ranked}");
    let both = verdict_on(&games);
    assert!(both[0].better_than.contains(&"Bo".to_owned()) && both[1].worse_than == ["Ann"], "{both:?}");
}

fn assert_seldom_told_apart<G: SimGame>(agents: &[&str], games: u64) {
    let cell = table::<G>(agents);
    let playtests = seeds(20).map(|seed| (0..games).map(|deal| reviews(&cell, seed, deal)).collect_vec()).collect_vec();
    let apart = playtests.iter().filter(|games| are_ever_told_apart(games)).count();
    println!("{} {agents:?}, {games} looks: told apart in {apart} of {}", G::NAME, playtests.len());
    assert!(20 * apart <= playtests.len(), "{apart}");
}

#[test]
fn equal_players_are_seldom_told_apart_however_often_the_host_looks() {
    assert_seldom_told_apart::<Tricks>(&[CARELESS, CARELESS, "heuristic", "random"], 6);
    assert_seldom_told_apart::<Master>(&["naive", "naive", "heuristic"], 20);
}

/// Plays a stored playtest in which each person follows an agent's advice, and returns its results.
fn playtest<G: SimGame>(base: Config, people: &[&str], bots: &[&str], games: usize) -> Results {
    let folder = tempfile::tempdir().unwrap();
    let person = |place: usize| Sitter::Person { name: format!("P{place}"), handicap: None };
    let seats = (0..people.len()).map(person).chain(bots.iter().map(|bot| Sitter::Agent(bot.to_string()))).collect();
    let config = seating::config::<G>(base.clone().seed(1).out(folder.path().join("run")), seats, Vec::new()).unwrap();
    let mut playtest = Playtest::<G>::create(&config).unwrap();
    let agents = [people, bots].concat();
    let cell = one_cell::<G>(&base.agents(agents.iter().copied()).players(agents.len())).unwrap().0;
    for deal in 0..games {
        let mut session = cell.session(playtest.state(), |seat| Some(cell.listed[seat.index()].into()));
        session.play_agents().unwrap();
        playtest.save(&session, false).unwrap();
        playtest.play_stand_in().unwrap();
        (deal + 1 < games).then(|| playtest.deal_next().unwrap());
    }
    playtest.judge_games().unwrap();
    serde_json::from_slice(&std::fs::read(playtest.path().join("summary.json")).unwrap()).unwrap()
}

#[test]
fn a_good_player_has_the_same_place_on_the_scale_alone_and_beside_a_poor_one() {
    let base = Config::tournament("tricks").set("slough", "0").unwrap().hands(["no_hearts", "no_queens", "all"]);
    for (people, bots) in [(&["heuristic"][..], &["heuristic"; 3][..]), (&["heuristic", "random"], &["heuristic"; 2])] {
        let results = playtest::<Tricks>(base.clone(), people, bots, 3);
        let known = results.scale.unwrap().known;
        assert_eq!(known.iter().map(|own| &own.player).collect_vec(), ["random", "newcomer", "heuristic", "learned"]);
        assert!(known[1].accuracy < known[3].accuracy && known[2].accuracy < known[3].accuracy, "{known:?}");
        for (agent, own) in people.iter().zip(results.people) {
            let verdict = own.verdict.unwrap();
            let mark = known.iter().find(|mark| mark.player == *agent).unwrap().accuracy;
            let [low, high] = verdict.accuracy_ci.unwrap();
            assert!((low..high).contains(&mark), "{mark} {verdict:?}");
            let is_good = *agent == "heuristic";
            assert_eq!(verdict.better_than.contains(&"random".to_owned()), is_good, "{verdict:?}");
            assert_eq!(verdict.worse_than.contains(&"P0".to_owned()), !is_good, "{verdict:?}");
        }
    }
}

#[test]
fn the_scale_of_a_food_game_rises_with_knowledge() {
    let results = playtest::<Master>(Config::tournament("master"), &["heuristic", "random"], &[], 12);
    let known = results.scale.unwrap().known;
    assert_eq!(known.iter().map(|own| &own.player).collect_vec(), ["random", "naive", "heuristic", "expert"]);
    assert!(known[1..3].iter().all(|own| (0.0..known[3].accuracy).contains(&own.accuracy)), "{known:?}");
    let [good, poor] = [0, 1].map(|seat| results.people[seat].verdict.as_ref().unwrap().accuracy);
    assert!(good > poor, "{good:?} {poor:?}");
}

/// Calls `check` with some positions of a random game, and with a twin of each in which what is hidden differs.
fn with_twins<G: SimGame>(game: &G, check: impl Fn(G::State, G::State)) {
    let mut rng = Rng::new(1);
    let mut state = game.start(Deal::new(1, 0), &[]);
    for _ in 0..24 {
        // The twin's hidden values owe nothing to the names of the foods.
        let (mut blind, Some(seat)) = (state.clone(), game.turn(&state)) else { break };
        game.reseat(&mut blind, seat, Knowledge::BLIND, &mut rng);
        let view = mover(game, &blind);
        let mut twin = view.worlds(&mut rng).unwrap().draw_whole(view, &mut rng);
        game.reseat(&mut twin, seat, Knowledge::default(), &mut rng);
        assert_ne!(twin, state);
        // While cards are being passed, a twin lacks the moves of the seats that have chosen already.
        if game.decisions(&twin) == game.decisions(&state) {
            check(state.clone(), twin);
        }
        let step = game.legal(&state).choose(&mut rng).unwrap();
        game.play_unchecked(&mut state, step);
    }
}

#[test]
fn a_hint_is_the_same_whatever_the_unseen_foods_hold() {
    fn check<G: SimGame>(game: &G) {
        let hint = |state| {
            let advice = Session::without_agents(game, state).hint(&judge(game)).unwrap();
            advice.iter().map(|own| (own.step, own.value, own.reason.is_some())).collect_vec()
        };
        with_twins(game, |state, twin| assert_eq!(hint(state), hint(twin)));
    }
    check(&Master::new(&<_>::default(), 3, &Deck::default()).unwrap());
    check(&Solo::new(&<_>::default(), &Deck::default()).unwrap());
}

#[test]
fn a_decision_is_judged_the_same_however_the_hidden_cards_lie() {
    let game = Tricks::new(&<_>::default(), 4).unwrap();
    with_twins(&game, |state, twin| {
        let (seat, moves) = (game.turn(&state).unwrap(), game.legal(&state).iter().take(1).collect_vec());
        assert_eq!(review(&game, state, &moves, seat), review(&game, twin, &moves, seat));
    });
}
