//! Enters an agent of your own in a tournament: `cargo run --release --example own_agent`. A preset's name, such as
//! `barbu`, may follow.

use salad::agents::{PerTurn, Turn};
use salad::engine::Move;
use salad::engine::tricks::{Card, Phase, Tricks};
use salad::{Config, Run, Summary};

/// Plays its highest card that cannot take the trick, or else its lowest. When it has to name a hand, the trumps or a
/// rank, no legal move is a card, and it makes the first.
fn duck(turn: Turn<'_, Tricks>) -> Option<Move> {
    let view = turn.view();
    let cards = view.legal().iter().filter_map(Card::of);
    let is_safe = |card: &Card| view.phase() == Phase::Slough || !view.would_win(*card);
    let safe = cards.clone().filter(is_safe).max_by_key(|&card| (view.this_hand().card_points(card), card.rank()));
    safe.or(cards.min_by_key(|card| card.rank())).map(Move::from).or(view.legal().iter().next())
}

fn main() -> Result<(), salad::Error> {
    let mut config = Config::tournament("tricks");
    if let Some(preset) = std::env::args().nth(1) {
        config = config.preset(&preset)?;
    }
    let config = config
        .define("ducker", |_: &Tricks| PerTurn::new(|turn| Ok(duck(turn).ok_or("it has no legal move")?)))
        .agents(["ducker", "heuristic", "random"])
        .games(20_000)
        .seed(1);
    if let Summary::Tournament(results) = Run::new(config)?.play()? {
        for entry in results.agents {
            if let (Some(mean), Some([low, high])) = (entry.standing.mean, entry.standing.mean_ci) {
                println!("{:<10} {mean:6.1} points [{low:.1}, {high:.1}]", entry.agent);
            }
        }
    }
    Ok(())
}
