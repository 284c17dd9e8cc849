//! Tunes the weights of the `tricks` heuristic by self-play, and prints them for `weights.rs`.
//!
//! An evolution strategy: pairs of opposite changes each play one seat against the current weights, on the same
//! deals, and the weights move towards the better of each pair. No other agent takes part.
//!
//! Usage: `cargo run --release --example tune -- tricks|solitaire|moon [ROUNDS]`

use std::error::Error;

use rayon::prelude::*;
use salad_agents::internal::{Policy, Weights};
use salad_agents::{Agent, BATCH, Table, play};
use salad_engine::tricks::{Card, Direction, HandRules, Moon, Penalty, Rank, Rules, Suit, Tricks};
use salad_engine::{Deal, Game, Rng, Seat};

/// Benchmarks and tests use other seeds.
const SEED: u64 = 0x7475_6E65;
const PAIRS: u64 = 48;
const BATCHES: u64 = 6;

/// The numbers of players to tune with. Four is usual, so it has the most weight.
const TABLES: [usize; 8] = [4, 4, 4, 4, 4, 4, 5, 6];

/// A hand of Hearts for each way of passing.
fn hearts() -> Result<Tricks, salad_engine::Error> {
    let counts = [Penalty::Suit(Suit::Hearts), Penalty::Card(Card::new(Suit::Spades, Rank::Queen))];
    let mut rules = Rules::default();
    rules.points = counts.into_iter().zip([1, 13]).collect();
    rules.slough_to = vec![Direction::Left, Direction::Right, Direction::Across, Direction::None];
    rules.hands = rules.slough_to.iter().map(|way| HandRules::new(way.name(), &counts)).collect();
    rules.opening_lead = Some(Card::new(Suit::Clubs, Rank::Two));
    rules.safe_first_trick = true;
    rules.unbroken = Some(Suit::Hearts);
    rules.moon = Some(Moon::new(0, 26));
    Tricks::new(&rules, 4)
}

/// The games to tune one kind of weights on.
fn games(kind: &str) -> Result<Vec<Tricks>, salad_engine::Error> {
    let mut rules = Rules::default();
    rules.moon = (kind == "moon").then_some(Moon::new(0, 100));
    let names = rules.hands.iter().map(|hand| &hand.name);
    let hands: Vec<&String> = names.filter(|name| (*name == "solitaire") == (kind == "solitaire")).collect();
    let salad = |&players: &usize| Tricks::new(&rules, players)?.only_hands(&hands);
    match kind {
        "moon" => std::iter::repeat_with(hearts).take(3).chain([4, 4, 4, 5, 6].iter().map(salad)).collect(),
        _ => TABLES.iter().map(salad).collect(),
    }
}

/// How many points a seat with `weights` takes above the table's mean, when the other seats play with `rivals`.
fn points(game: &Tricks, weights: &Weights, rivals: &Weights, first_deal: u64) -> f32 {
    let mut agents = [weights, rivals].map(|weights| {
        let usual = if game.rules().moon.is_some() { &Weights::TUNED } else { weights };
        Box::new(Policy::new(game, [usual, weights])) as Box<dyn Agent<Tricks>>
    });
    let seat = |index: usize| Seat::new(index % game.players());
    let mut tables: Vec<Table<Tricks>> = (0..BATCHES as usize * BATCH)
        .map(|index| {
            let seats: Vec<u8> = Seat::all(game.players()).map(|other| u8::from(other != seat(index))).collect();
            Table::new(game.start(Deal::new(SEED, first_deal + index as u64), &[]), &seats)
        })
        .collect();
    play(game, &mut tables, &mut agents).expect("the heuristic plays legally");
    let total: i32 = tables.iter().enumerate().map(|(index, table)| game.score(&table.state, seat(index))).sum();
    let all: i32 =
        tables.iter().flat_map(|table| Seat::all(game.players()).map(|seat| game.score(&table.state, seat))).sum();
    (total as f32 - all as f32 / game.players() as f32) / tables.len() as f32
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
    let kind = arguments.next().filter(|kind| ["tricks", "solitaire", "moon"].contains(&&**kind));
    let kind = kind.ok_or("say which weights to tune: tricks, solitaire or moon")?;
    let rounds: u64 = arguments.next().map_or(Ok(300), |rounds| rounds.parse())?;
    let games = games(&kind)?;

    let present = if kind == "moon" { Weights::WITH_MOON } else { Weights::TUNED };
    let mut weights = present.clone();
    // The weights are listed in three groups: for tricks, for solitaire and for the moon.
    let mut run = "tricks";
    let is_tuned = |(name, ..): (&str, f32, &mut f32)| {
        run = match name {
            "lay_any" => "solitaire",
            "shoot" => "moon",
            _ => run,
        };
        run == kind || (run, &*kind) == ("tricks", "moon")
    };
    let in_play: Vec<bool> = weights.each().into_iter().map(is_tuned).collect();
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
                // Hearts has far fewer points than Salad, and must count as much.
                let scale = if kind == "moon" { game.hands().iter().map(|hand| hand.cost()).sum() } else { 1 };
                (direction, (back - ahead) / scale as f32)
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
        let [old, new] = [&present, &weights].map(|side| points(&games[0], side, &present, unseen + test * 1000));
        (old - new) / 100.0
    });
    eprintln!("{:.2} points a game better than the present weights, on fresh deals", gain.sum::<f32>());
    for ((name, _, value), _) in weights.each().into_iter().zip(in_play).filter(|(_, on)| *on) {
        println!("{name}: {value:.3}");
    }
    Ok(())
}
