//! A program written against the release, which must keep working in every later version.
//!
//! The files of this folder are never edited, only added to. If one fails, mend the library.
//!
//! The numbers are the release's own. None comes from what may still improve: the intervals of rates, the embedded
//! models, and the moves of `heuristic` and the searches in the food games.

mod agents;
mod bounds;
mod environment;
mod food;
mod runs;
mod tricks;

use std::path::{Path, PathBuf};

use salad_engine::{Encoded, Game, Seat};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn words<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn scores<G: Game>(game: &G, state: &G::State) -> Vec<i32> {
    Seat::all(game.players()).map(|seat| game.score(state, seat)).collect()
}

/// Makes up to so many random moves.
fn advance<G: Game>(game: &G, state: &mut G::State, moves: usize) {
    for _ in 0..moves {
        let Some(step) = game.legal(state).choose(&mut game.stream(state)) else { return };
        game.play(state, step).unwrap();
    }
}

fn finish<G: Game>(game: &G, state: &mut G::State) {
    advance(game, state, usize::MAX);
}

/// Folds numbers into a checksum that sees their order, and their values to a thousandth.
fn digest<'a>(start: u32, numbers: impl IntoIterator<Item = &'a f32>) -> u32 {
    let thousandths = numbers.into_iter().map(|number| (number * 1000.0).round() as i32);
    thousandths.fold(start, |sum, number| sum.wrapping_mul(31).wrapping_add_signed(number))
}

/// A checksum of every observation, action and reward of a random game.
fn encoded_game<G: Encoded>(game: &G, mut state: G::State) -> u32 {
    let mut row = vec![0.0; game.observation_size()];
    let mut mask = vec![false; G::ACTIONS];
    let mut sum = 0;
    while let Some(seat) = game.turn(&state) {
        let view = game.view(&state, seat);
        G::encode(view, &mut row);
        G::mask(view, &mut mask);
        assert_eq!(mask.iter().filter(|&&legal| legal).count(), view.legal().len());
        let step = view.legal().choose(&mut game.stream(&state)).unwrap();
        let action = G::action(view, step);
        assert!(mask[action]);
        assert_eq!(G::move_of(view, action), Some(step));
        sum = digest(sum, &row);
        sum = digest(sum, &[action as f32]);
        game.play_unchecked(&mut state, step);
        sum = digest(sum, &[G::earned(game.view(&state, seat))]);
    }
    sum
}
