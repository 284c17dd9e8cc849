//! Tunes the weights of the `tricks` heuristic by self-play, and prints them for `weights.rs`.
//!
//! An evolution strategy: pairs of opposite changes each play one seat against the current weights, on the same
//! deals, and the weights move towards the better of each pair. No other agent takes part.
//!
//! Usage: `cargo run --release --example tune -- tricks|solitaire [ROUNDS]`

use std::error::Error;

use rayon::prelude::*;
use salad_agents::internal::{Policy, Weights};
use salad_agents::{Agent, BATCH, Table, play};
use salad_engine::tricks::{Rules, Tricks};
use salad_engine::{Deal, Game, Rng, Seat};

/// Benchmarks and tests use other seeds.
const SEED: u64 = 0x7475_6E65;
const PAIRS: u64 = 48;
const BATCHES: u64 = 6;

/// Four players are the usual table, so they get most of the say.
const TABLES: [usize; 8] = [4, 4, 4, 4, 4, 4, 5, 6];

/// The mean points of one seat with `weights`, against `rivals` in the others.
fn points(game: &Tricks, weights: &Weights, rivals: &Weights, first_deal: u64) -> f32 {
    let mut agents = [weights, rivals].map(|weights| Box::new(Policy::new(game, weights)) as Box<dyn Agent<Tricks>>);
    let seat = |index: usize| Seat::new(index % game.players());
    let mut tables: Vec<Table<Tricks>> = (0..BATCHES as usize * BATCH)
        .map(|index| {
            let seats: Vec<u8> = Seat::all(game.players()).map(|other| u8::from(other != seat(index))).collect();
            Table::new(game.start(Deal::new(SEED, first_deal + index as u64), &[]), &seats)
        })
        .collect();
    play(game, &mut tables, &mut agents).expect("the heuristic plays legally");
    let total: i32 = tables.iter().enumerate().map(|(index, table)| game.score(&table.state, seat(index))).sum();
    total as f32 / tables.len() as f32
}

/// `weights`, each moved by `direction` times its own step.
fn moved(weights: &Weights, direction: &[f32], distance: f32) -> Weights {
    let mut weights = weights.clone();
    for ((_, step, value), direction) in weights.each().into_iter().zip(direction) {
        *value += distance * direction * step;
    }
    weights
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let solitaire = arguments.next().ok_or("say which weights to tune: tricks or solitaire")? == "solitaire";
    let rounds: u64 = arguments.next().map_or(Ok(300), |rounds| rounds.parse())?;
    let rules = Rules::default();
    let hands: Vec<&String> =
        rules.hands.iter().map(|hand| &hand.name).filter(|name| (*name == "solitaire") == solitaire).collect();
    let games = TABLES
        .iter()
        .map(|&players| Tricks::new(&rules, players)?.only_hands(&hands))
        .collect::<Result<Vec<_>, _>>()?;

    let mut weights = Weights::TUNED;
    let in_play: Vec<bool> = weights
        .each()
        .iter()
        .map(|(name, ..)| (name.starts_with("lay_") || name.starts_with("shed_")) == solitaire)
        .collect();
    for round in 0..rounds {
        let trials: Vec<(Vec<f32>, f32)> = (round * PAIRS..(round + 1) * PAIRS)
            .into_par_iter()
            .map(|pair| {
                let mut rng = Rng::new(pair);
                let direction: Vec<f32> =
                    in_play.iter().map(|&on| if on { [-1.0, 1.0][rng.below(2)] } else { 0.0 }).collect();
                let game = &games[pair as usize % games.len()];
                let deals = pair * BATCHES * BATCH as u64;
                let [ahead, back] =
                    [0.7, -0.7].map(|way| points(game, &moved(&weights, &direction, way), &weights, deals));
                (direction, back - ahead)
            })
            .collect();
        let spread = (trials.iter().map(|(_, gain)| gain * gain).sum::<f32>() / PAIRS as f32).sqrt().max(1e-6);
        let rate = 1.2 * (1.05 - round as f32 / rounds as f32) / PAIRS as f32;
        for (direction, gain) in &trials {
            weights = moved(&weights, direction, rate * gain / spread);
        }
    }

    let unseen = rounds * PAIRS * BATCHES * BATCH as u64;
    let gain = (0..100).map(|test| {
        let [old, new] =
            [&Weights::TUNED, &weights].map(|side| points(&games[0], side, &Weights::TUNED, unseen + test * 1000));
        (old - new) / 100.0
    });
    eprintln!("{:.1} points a game better than the present weights, on fresh deals", gain.sum::<f32>());
    for ((name, _, value), _) in weights.each().into_iter().zip(in_play).filter(|(_, on)| *on) {
        println!("{name}: {value:.3}");
    }
    Ok(())
}
