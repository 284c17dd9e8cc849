//! Enters an agent of your own in a tournament: `cargo run --release --example own_agent`.

use salad::agents::{PerTurn, Turn};
use salad::engine::tricks::{Card, Phase, Tricks};
use salad::{Config, Run, Summary};

/// Plays its highest card that cannot take the trick, or else its lowest.
fn duck(turn: Turn<'_, Tricks>) -> Option<Card> {
    let view = turn.view();
    let cards = view.legal().iter().filter_map(Card::of);
    let is_safe = |card: &Card| match view.winning() {
        Some(best) => card.suit() != best.card.suit() || card.rank() < best.card.rank(),
        None => view.phase() == Phase::Slough,
    };
    let safe = cards.clone().filter(is_safe).max_by_key(|&card| (view.this_hand().card_points(card), card.rank()));
    safe.or(cards.min_by_key(|card| card.rank()))
}

fn main() -> Result<(), salad::Error> {
    let config = Config::tournament("tricks")
        .define("ducker", |_: &Tricks| PerTurn::new(|turn| Ok(duck(turn).ok_or("it holds no card")?.into())))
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
