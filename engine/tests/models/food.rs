//! Helpers for the plain models of `master` and `solo`, and tests of what a seat knows about food.

use std::collections::BTreeSet;

use salad_engine::food::{Deck, FoodCard, Knowledge, Nutrient};
use salad_engine::master::{self, Master};
use salad_engine::{Deal, Game, Move, Rng, Seat, Worlds};

/// A deck with few distinct values, so that ties decide many rounds.
pub(crate) fn tied_deck(foods: usize) -> Deck {
    let mut rng = Rng::new(4);
    Deck::new(
        (0..foods)
            .map(|food| FoodCard::new(&format!("food {food}"), [(); 4].map(|()| rng.below(5) as f64)).unwrap())
            .collect(),
    )
    .unwrap()
}

pub(crate) fn value(deck: &Deck, name: &str, nutrient: Nutrient) -> f64 {
    deck.foods().iter().find(|food| food.name == name).unwrap().value(nutrient)
}

/// Checks that `seat` is to move and that its moves are exactly `names`. Makes one at random, and returns its name.
pub(crate) fn choose<G: Game>(game: &G, state: &mut G::State, seat: usize, names: &[String], rng: &mut Rng) -> String {
    assert_eq!(game.turn(state), Some(Seat::new(seat)));
    let offered: Vec<(String, Move)> =
        game.legal(state).iter().map(|step| (game.move_name(state, step).unwrap(), step)).collect();
    assert_eq!(offered.iter().map(|(name, _)| name).collect::<BTreeSet<_>>(), names.iter().collect());
    let (name, step) = offered[rng.below(offered.len())].clone();
    game.play(state, step).unwrap();
    name
}

#[test]
fn guesses_follow_the_knowledge_model() {
    let deck = Deck::default();
    let game = Master::new(&master::Rules::default(), 3, &deck).unwrap();
    let knowledge = [Knowledge::new(0.3).unwrap(), "casual".parse().unwrap(), Knowledge::BLIND];
    // A tenth of each nutrient's median, worked out apart from the engine.
    let floors = [7.35, 0.249, 1.2515, 0.25];
    let mut errors: Vec<[f64; 8]> = Vec::new();
    for deal in 0..20_000 {
        let state = game.start(Deal::new(6, deal), &knowledge);
        let top = |seat| game.view(&state, Seat::new(seat)).tops()[0];
        assert_eq!(top(2).levels(), None);
        errors.push(std::array::from_fn(|index| {
            let seat = index / 4;
            let n = index % 4;
            let truth = (value(&deck, state.names().of(top(seat)), Nutrient::ALL[n]) + floors[n]).ln();
            (f64::from(top(seat).levels().unwrap()[n]) - truth) / knowledge[seat].sigma().unwrap()
        }));
    }
    let mean = |of: &dyn Fn(&[f64; 8]) -> f64| errors.iter().map(of).sum::<f64>() / errors.len() as f64;
    for a in 0..8 {
        assert!(mean(&|e| e[a]).abs() < 0.03 && (mean(&|e| e[a].powi(4)) - 3.0).abs() < 0.3);
        for b in 0..8 {
            assert!((mean(&|e| e[a] * e[b]) - f64::from(a == b)).abs() < 0.04, "{a} with {b}");
        }
    }
}

#[test]
fn the_order_of_a_decks_rows_changes_nothing() {
    let reversed = Deck::new(Deck::default().foods().iter().rev().cloned().collect()).unwrap();
    let [first, second] = [Deck::default(), reversed].map(|deck| {
        let game = Master::new(&master::Rules::default(), 4, &deck).unwrap();
        let mut state = game.start(Deal::new(1, 0), &[]);
        game.finish_at_random(&mut state);
        format!("{:?}", game.view(&state, Seat::new(1)))
    });
    assert_eq!(first, second);
}

#[test]
fn no_way_leads_from_a_view_to_the_names() {
    let game = Master::new(&master::Rules::default(), 4, &Deck::default()).unwrap();
    let me = Seat::new(0);
    let mut rng = Rng::new(1);
    let right = (0..600).filter(|&deal| {
        let state = game.start(Deal::new(1, deal), &[]);
        let view = game.view(&state, me);
        let lookups =
            [view.worlds(&mut rng).unwrap().draw(&mut rng).names(), view.game().start(Deal::default(), &[]).names()];
        let food = view.slots(me).flatten().next().unwrap();
        lookups.iter().any(|names| names.of(food) == state.names().of(food))
    });
    assert!(right.count() < 50, "two blind guesses among 60 foods are right about 20 times in 600");
    assert!(!format!("{game:?}").contains("Kale"));
}
