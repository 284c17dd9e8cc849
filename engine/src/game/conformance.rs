//! One suite of tests that every game must pass, with every number of players. Above all, it checks that nothing hidden
//! from a seat leaks into that seat's view, its observations or its sampled worlds (guesses at the hidden state).

use std::fmt::Debug;

use crate::food::{Deck, Guessing, Knowledge, Profile};
use crate::{Deal, Encoded, Move, Rng, Seat, View, Worlds};

/// What the suite needs to know of a game's insides.
pub(crate) trait Inspect: Encoded {
    /// Panics unless every card is in exactly one place.
    fn check_cards(&self, state: &Self::State);

    /// Where the cards are, hidden ones too.
    fn cards(state: &Self::State) -> String;

    /// Changes everything that `seat` cannot see.
    fn scramble(&self, state: &mut Self::State, seat: Seat, rng: &mut Rng);
}

const LONGEST_GAME: u32 = 5000;

/// Plays random games, and hands each finished one to `check_end`.
///
/// A scramble changes everything that one seat cannot see. If `much_hidden` is true, most scrambles must really move
/// cards, or else the check for leaks would prove nothing. It is false for two players or a deck of a few foods, which
/// leave little to move.
pub(crate) fn conform<G: Inspect>(game: &G, deals: u64, much_hidden: bool, check_end: impl Fn(&G::State))
where
    for<'a> View<'a, G>: Debug,
{
    let mut rng = Rng::new(1);
    let mut scrambles = 0;
    let mut changed = 0;
    let mut used = game.start(Deal::new(8, 0), &[]);
    let choices = [Knowledge::LEVELS, &[Profile::people().knowledge(), club().knowledge()]].concat();
    for number in 0..deals {
        let knowledge: Vec<_> = (0..game.players()).map(|_| choices[rng.below(choices.len())]).collect();
        let mut state = game.start(Deal::new(9, number), &knowledge);
        game.restart(&mut used, Deal::new(9, number), &knowledge);
        let mut made = 0;
        while let Some(mover) = game.turn(&state) {
            game.check_cards(&state);
            let seat = if rng.below(2) == 0 { mover } else { Seat::new(rng.below(game.players())) };
            let mut twin = state.clone();
            game.scramble(&mut twin, seat, &mut rng);
            scrambles += 1;
            changed += usize::from(G::cards(&twin) != G::cards(&state));
            check_nothing_leaks(game, &state, &twin, seat);

            let legal = game.legal(&state);
            let illegal = (0..=128).map(Move::new).filter(|&step| !legal.contains(step)).nth(rng.below(3));
            let before = state.clone();
            assert!(game.play(&mut state, illegal.unwrap_or(Move::new(200))).is_err());
            assert!(state == before, "an illegal move changed the state");

            let step = legal.choose(&mut game.stream(&state)).expect("the seat to move has a move");
            assert!(game.move_name(&state, step).is_some());
            game.play(&mut state, step).unwrap();
            made += 1;
            assert_eq!(game.decisions(&state), made);
            assert!(made < LONGEST_GAME, "the game does not end");
        }
        assert!(game.legal(&state).is_empty() && game.play(&mut state, Move::new(0)).is_err());
        check_end(&state);

        game.finish_at_random(&mut used);
        let end =
            |state| format!("{:?}", Seat::all(game.players()).map(|seat| game.view(state, seat)).collect::<Vec<_>>());
        assert_eq!(end(&used), end(&state), "a state that is used again plays another game");
    }
    assert!(!much_hidden || changed * 10 > scrambles * 8, "only {changed} of {scrambles} scrambles moved a card");
}

/// `state` and `twin` differ only in what `seat` cannot see.
fn check_nothing_leaks<G: Inspect>(game: &G, state: &G::State, twin: &G::State, seat: Seat)
where
    for<'a> View<'a, G>: Debug,
{
    let seen = |state| format!("{:?}", game.view(state, seat));
    assert_eq!(seen(state), seen(twin));
    for version in game.encoding()..=G::NEWEST_ENCODING {
        let size = game.layout_in(version).iter().map(|(_, length)| length).sum();
        let observed = |state| {
            let mut row = vec![f32::NAN; size];
            let mut mask = vec![true; game.actions()];
            G::encode_in(version, game.view(state, seat), &mut row);
            G::mask(game.view(state, seat), &mut mask);
            (row, mask)
        };
        // A number left unwritten would still be NaN, which equals nothing.
        assert_eq!(observed(state), observed(twin));
    }
    let view = game.view(state, seat);
    assert!(view.legal().iter().all(|step| G::move_of(view, G::action(view, step)) == Some(step)));

    let world = |state| {
        let mut rng = Rng::new(2);
        Some(game.view(state, seat).worlds(&mut rng)?.draw(&mut rng).clone())
    };
    let sampled = world(state);
    assert!(sampled == world(twin), "a sampled world depends on hidden cards");
    assert_eq!(sampled.is_some(), game.turn(state) == Some(seat));
    if let Some(mut sampled) = sampled {
        game.check_cards(&sampled);
        assert_eq!(format!("{:?}", game.view(&sampled, seat)), seen(state), "a sampled world contradicts the view");
        game.finish_at_random(&mut sampled);
        assert_eq!(game.turn(&sampled), None);
    }
}

/// A profile of guessing that lists an error for every food by name. Those errors must not give a hidden food's name
/// away.
pub(crate) fn club() -> Profile {
    let errors = Deck::default().foods().iter().map(|food| (food.name.clone(), food.fiber / 10.0 - 0.5)).collect();
    let guessing = Guessing { foods: errors, bias_sd: 0.2, ..Guessing::new(0.7, 0.1) };
    Profile::new("club.toml", std::array::from_fn(|_| guessing.clone())).unwrap()
}

pub(crate) fn small_deck(foods: usize) -> Deck {
    Deck::new(Deck::default().foods()[..foods].to_vec()).unwrap()
}
