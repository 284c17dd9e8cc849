//! Prints the moves a second of playouts by the heuristic on one path: `best` or `plain`.
//!
//! A playout is the 52 cards of one of the six hands of tricks, in a sampled world.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use salad::agents::internal::{Policy, Weights};
use salad::agents::{Agent, AgentError, Table, Turn, play};
use salad::engine::tricks::{Phase, Rules, State, Tricks};
use salad::engine::{Deal, Game, Move, Rng, Seat, Worlds};

const WORLDS: usize = 32;
const CARDS: usize = 52;

/// The policy without its fast path, so that the engine plays every move.
struct Stepwise(Policy);

impl Agent<Tricks> for Stepwise {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.0.decide(turns, moves)
    }
}

/// For each hand of tricks in a few games, worlds at its first lead.
fn first_leads(game: &Tricks) -> Result<Vec<Vec<State>>, Box<dyn Error>> {
    let mut rng = Rng::new(1);
    let mut sets = Vec::new();
    for deal in 0..4 {
        let mut state = game.start(Deal::new(1, deal), &[]);
        while let Some(step) = game.legal(&state).choose(&mut rng) {
            let view = game.view(&state, game.turn(&state).unwrap_or(Seat::new(0)));
            if view.phase() == Phase::Trick && view.plays().is_empty() {
                let mut worlds = view.worlds(&mut rng).ok_or("the seat is to move")?;
                sets.push((0..WORLDS).map(|_| worlds.draw(&mut rng).clone()).collect());
            }
            game.play(&mut state, step)?;
        }
    }
    Ok(sets)
}

fn moves_a_second(sets: &[Vec<State>], mut play_out: impl FnMut(&[State])) -> f64 {
    let began = Instant::now();
    let mut moves = 0;
    while began.elapsed() < Duration::from_millis(400) {
        sets.iter().for_each(|worlds| play_out(worlds));
        moves += sets.len() * WORLDS * CARDS;
    }
    moves as f64 / began.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Tricks::new(&Rules::default(), 4)?;
    let sets = first_leads(&game)?;
    let policy = Policy::new(&game, Weights::tuned());
    let cpu = match std::env::args().nth(1).as_deref() {
        Some("best") => Some(Level::new()),
        Some("plain") => None,
        _ => return Err("name a path: best or plain".into()),
    };
    let speed = if let Some(cpu) = cpu {
        let policy = policy.on(cpu);
        let mut points = [salad::engine::tricks::Taken::default(); WORLDS];
        moves_a_second(&sets, |worlds| {
            policy.play_out(&game, &std::array::from_fn::<_, WORLDS, _>(|lane| &worlds[lane]), &[None], &mut points);
            black_box(&points);
        })
    } else {
        let mut agents = [Box::new(Stepwise(policy)) as Box<dyn Agent<Tricks>>];
        let mut tables = Vec::new();
        moves_a_second(&sets, |worlds| {
            tables.clear();
            tables.extend(worlds.iter().map(|world| Table::new(world.clone(), &[])));
            play(&game, &mut tables, &mut agents).expect("the heuristic plays legally");
        })
    };
    println!("{speed:.0}");
    Ok(())
}
