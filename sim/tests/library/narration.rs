//! What a person, an outside bot and a written position are told of `tricks`, under rules that are drawn at random.

use itertools::Itertools;
use salad::Config;
use salad::agents::{Heuristic, Sight, Turn};
use salad::engine::food::Knowledge;
use salad::engine::tricks::{Card, Phase, State, Tricks};
use salad::engine::{Deal, Game, Rng, Seat, View};
use salad::internal::{SimGame, decide};
use salad_play::games::narration::{Narrate, Voice, mover};
use salad_play::session::advice::advise;
use salad_play::session::judge::{Judge, JudgePolicy};
use salad_play::session::words;
use salad_runs::config::position::read_position;
use salad_runs::plan::one_cell;
use serde_json::{Value, json};

fn load<G: SimGame>(game: &G, keys: toml::Value) -> Result<(G, G::State), salad::Error> {
    game.load(keys, Knowledge::default(), &mut Rng::new(1))
}

fn bots_view<G: SimGame>(view: View<'_, G>) -> Value {
    G::view_json(view, None)
}

/// The position that the seat of `view` would write down.
fn position(view: View<'_, Tricks>) -> toml::Value {
    let seen = bots_view(view);
    let own = view.plays().iter().filter(|play| play.seat == view.seat()).map(|play| play.card);
    let mut dealt = view.held().iter().chain(own).chain(view.sloughed().iter()).collect_vec();
    for card in view.received().iter() {
        dealt.remove(dealt.iter().position(|&own| own == card).unwrap());
    }
    let mut plays = view.plays().iter().map(|play| play.card.to_string()).collect_vec();
    for (_, laid) in view.passes().collect_vec().into_iter().rev() {
        plays.insert(laid, "pass".to_owned());
    }
    let leader = view.plays().first().filter(|_| view.this_hand().opening_lead().is_some());
    let mut keys = json!({
        "hand": (view.phase() != Phase::ChooseHand).then(|| view.this_hand().name()),
        "hand_number": view.hand_number(),
        "picked": seen["picks"].as_array().unwrap().iter().take(view.hand_number()).collect_vec(),
        "trumps": seen["trumps"],
        "layout_start": seen["layout_start"],
        "first": leader.map(|play| play.seat.index()),
        "seat": view.seat().index(),
        "dealt": dealt,
        "sloughed": seen["sloughed"],
        "received": seen["received"],
        "plays": plays,
    });
    keys.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    toml::Value::try_from(keys).unwrap()
}

/// Checks all that the seat to move is told and may type.
fn check_turn(game: &Tricks, state: &State, voice: Voice) {
    let view = mover(game, state);
    assert!(!game.menu(state, voice).is_empty() && game.moment(state, voice).starts_with("In "));
    assert!(game.render(state, view.seat()).ends_with(&format!("{}.", game.task(state, Voice::default()))));
    for step in view.legal().iter() {
        assert_eq!(game.understand(state, &game.option(state, step, voice), voice), Ok(vec![step]));
    }
    let barred = view.held().iter().filter(|&card| !view.phase().is_declaring() && !view.legal().contains(card.into()));
    for card in barred {
        let why = game.understand(state, &card.to_string(), voice).unwrap_err();
        assert!(view.legal().len() == 1 || !why.contains("house rules"), "{card} has no reason in {view:?}");
    }
    let seen = bots_view(view);
    for seat in Seat::all(game.players()) {
        let by_hand = seen["points"].as_array().unwrap().iter().map(|points| &points[seat.index()]);
        let total: i64 = by_hand.chain([&seen["handicaps"][seat.index()]]).filter_map(Value::as_i64).sum();
        assert_eq!(total, seen["scores"][seat.index()], "{seen}");
    }
    let (loaded, same) = load(game, position(view)).unwrap_or_else(|error| panic!("{error}\n{view:?}"));
    assert_eq!((loaded.turn(&same), loaded.legal(&same)), (view.turn(), view.legal()), "{view:?}");
}

#[test]
fn every_turn_under_any_rules_can_be_told_typed_written_down_and_advised() {
    let mut phases = Vec::new();
    for seed in 0..40 {
        let game = Tricks::sample(seed).with_handicap(-7).unwrap();
        let judge = Judge::new(&game, Some(JudgePolicy::Heuristic), Some(2)).unwrap();
        let mut state = game.start(Deal::new(seed, 0), &[]);
        state.set_handicap(&game, Seat::new(1), -7).unwrap();
        let mut rng = Rng::new(seed);
        let mut told = [game.how_to_play(), game.scene(&state, Voice::default())].concat();
        while let Some(seat) = game.turn(&state) {
            let voice = Voice { person: Some(seat), signs: seed % 2 == 0, colour: false, is_newcomer: seed % 3 == 0 };
            let phase = mover(&game, &state).phase();
            if phase.is_declaring() || rng.below(12) == 0 {
                check_turn(&game, &state, voice);
                let advice = advise(&game, &state, &judge, 0).unwrap();
                assert_eq!(
                    words::hint(&game, &state, &advice, &judge, voice, true).len(),
                    game.legal(&state).len() + 1
                );
                phases.push(phase);
            }
            let (before, step) = (state.clone(), game.legal(&state).choose(&mut rng).unwrap());
            game.play_unchecked(&mut state, step);
            told.extend(game.narrate(&before, step, &state, Voice::default()));
        }
        let count = |start: &str| told.iter().filter(|line| line.starts_with(start)).count();
        assert_eq!([count("Hand ") - count("Hand by hand"), count("Points in ")], [state.hands_played(); 2]);
        assert_eq!(count("Handicaps"), 1);
        let sheet = game.score_sheet(&state, Voice::default());
        assert_eq!(sheet.lines().nth(1).unwrap().split_whitespace().take(3).join(" "), "handicap 0 -7");
    }
    assert!(Phase::ALL.iter().all(|phase| phases.contains(phase) != (*phase == Phase::Over)));
}

#[test]
fn a_seat_is_told_the_duty_that_limits_its_cards() {
    let mut told = Vec::new();
    for (preset, seed) in ["barbu", "king"].into_iter().cartesian_product(0..4) {
        let game = one_cell::<Tricks>(&Config::default().preset(preset).unwrap().seed(0)).unwrap().0.game;
        let mut state = game.start(Deal::new(seed, 0), &[]);
        let mut rng = Rng::new(seed);
        while game.turn(&state).is_some() {
            let view = mover(&game, &state);
            let step = view.legal().choose(&mut rng).unwrap();
            if let Some(why) = game.why_limited(&state, Voice::default()) {
                let trumps = view.this_hand().trumps();
                let duty = match Some(Card::of(step).unwrap().suit()) {
                    _ if trumps.is_none() => "You cannot follow suit, so you must discard",
                    suit if suit == view.led() => "Trumps were led, so you must beat",
                    _ if preset == "barbu" && trumps == view.winning().map(|play| play.card.suit()) => {
                        "You cannot follow suit, so you must beat"
                    }
                    _ => "You cannot follow suit, so you must play a trump",
                };
                assert!(why.starts_with(duty), "{why} in {view:?}");
                told.push(duty);
            }
            game.play_unchecked(&mut state, step);
        }
    }
    assert_eq!(told.iter().unique().count(), 4);
}

#[test]
fn the_heuristic_takes_a_jack_of_diamonds_that_is_worth_minus_ten() {
    let (config, keys) =
        read_position(Config::default(), "../configs/positions/jack-of-diamonds.toml".as_ref()).unwrap();
    for config in [config.clone().set("moon", "none").unwrap(), config] {
        let (game, state) = load(&one_cell::<Tricks>(&config.seed(0)).unwrap().0.game, keys.clone().into()).unwrap();
        let step = decide(&mut Heuristic::new(&game), &Turn::new(&game, &state, Sight::View)).unwrap();
        assert_eq!(Card::of(step), "QD".parse().ok(), "with the moon {:?}", game.rules().moon);
    }
}
