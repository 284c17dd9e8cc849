//! Measures what it is worth to count the later deals when picking a hand.
//!
//! One seat picks as the agent usually does. The other seats are the same agent, except that they pick whichever hand is
//! best for the deal that they hold. Each deal is played with the first agent in every seat. The program prints that
//! agent's mean points above the table's mean, one line for each deal.
//!
//! Usage: `picks heuristic|mc|ismcts RULES_AS_JSON DEALS SEED`

use std::error::Error;

use rayon::prelude::*;
use salad::agents::internal::{Policy, Weights};
use salad::agents::{Agent, AgentError, Search, Table, Turn, play};
use salad::engine::tricks::Tricks;
use salad::engine::{Deal, Game, Move, Seat};

const PLAYERS: usize = 4;

/// Declares by one agent, and plays the cards by the heuristic, so that only the declarations differ.
struct Declaring(Box<dyn Agent<Tricks>>, Policy);

impl Agent<Tricks> for Declaring {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.1.decide(turns, moves)?;
        for (turn, step) in turns.chunks(1).zip(moves.chunks_mut(1)) {
            if turn[0].view().phase().is_declaring() {
                self.0.decide(turn, step)?;
            }
        }
        Ok(())
    }
}

/// The agent with this name, first as it usually is, and then picking for this deal alone.
fn agents(name: &str, game: &Tricks) -> [Declaring; 2] {
    let heuristic = || Policy::new(game, Weights::tuned());
    let search = || match name {
        "mc" => Search::flat(game, Search::<Tricks>::WORLDS),
        _ => Search::tree(game, Search::<Tricks>::ITERATIONS),
    };
    let declarers: [Box<dyn Agent<Tricks>>; 2] = match name {
        "heuristic" => [Box::new(heuristic()), Box::new(heuristic().for_this_deal_alone())],
        _ => [Box::new(search()), Box::new(search().for_this_deal_alone())],
    };
    declarers.map(|declarer| Declaring(declarer, heuristic()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, rules, deals, seed] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give an agent, the rules as JSON, a number of deals and a seed".into());
    };
    let game = Tricks::new(&serde_json::from_str(rules)?, PLAYERS)?;
    let seed: u64 = seed.parse()?;
    let above_mean = |agents: &mut [Declaring; 2], deal: u64| {
        let table = |own: usize| {
            let seats: [u8; PLAYERS] = std::array::from_fn(|seat| u8::from(seat != own));
            Table::new(game.start(Deal::new(seed, deal), &[]), &seats)
        };
        let mut tables: [Table<Tricks>; PLAYERS] = std::array::from_fn(table);
        play(&game, &mut tables, agents).expect("these agents make legal moves");
        let points = |table: usize, seat: usize| f64::from(game.score(&tables[table].state, Seat::new(seat)));
        let lead =
            |own: usize| points(own, own) - (0..PLAYERS).map(|seat| points(own, seat)).sum::<f64>() / PLAYERS as f64;
        (0..PLAYERS).map(lead).sum::<f64>() / PLAYERS as f64
    };
    let results: Vec<f64> = (0..deals.parse()?).into_par_iter().map_init(|| agents(name, &game), above_mean).collect();
    results.iter().for_each(|result| println!("{result}"));
    Ok(())
}
