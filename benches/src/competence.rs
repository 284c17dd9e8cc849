//! Measures an agent's competence under sampled rules, which it was not tuned or trained on.
//!
//! An agent's **competence** is its gain over `random`, divided by the gain of `mc:worlds=64`. All three sit at one table,
//! with that search in any further seats. So 0 is random play, and 1 is level with the search.
//!
//! Usage: `competence [AGENT] [FIRST_SEED] [RULE_SETS] [HANDS]`. The agent is `heuristic`, `large` or `small` for an
//! embedded model, or a model's file. Each rule set is played for about `HANDS` hands. The seeds below 1,000,000 are
//! never tuned or trained on.

use std::error::Error;
use std::sync::Arc;

use rayon::prelude::*;
use salad::agents::internal::HandKind;
use salad::agents::{Agent, Heuristic, Learned, Model, Random, Search, Table, play};
use salad::engine::tricks::Tricks;
use salad::engine::{Deal, Game, Seat};

/// The competence of the model, or else of the heuristic, under one rule set, and its standard error.
fn competence(model: Option<&Arc<Model>>, game: &Tricks, seed: u64, hands: usize) -> (f64, f64) {
    let players = game.players();
    let agent: Box<dyn Agent<Tricks>> = match model {
        Some(model) => Box::new(Learned::new(game, model.clone()).expect("the model was trained on random rules")),
        None => Box::new(Heuristic::new(game)),
    };
    let mut agents: [Box<dyn Agent<Tricks>>; 3] = [Box::new(Random), agent, Box::new(Search::flat(game, 64))];
    // For each deal, the gains of the agent and of the search over `random`. A deal is played once from each seat.
    let mut gains: Vec<[f64; 2]> = Vec::new();
    let mut played = 0;
    while played < hands {
        let deal = Deal::new(seed, gains.len() as u64);
        let mut order: Vec<u8> = (0..players as u8).map(|agent| agent.min(2)).collect();
        deal.seating().shuffle(&mut order);
        let seated = |_| {
            order.rotate_left(1);
            Table::new(game.start(deal, &[]), &order)
        };
        let mut tables: Vec<Table<Tricks>> = (0..players).map(seated).collect();
        play(game, &mut tables, &mut agents).expect("these agents make legal moves");
        let mut points = [0.0; 3];
        for table in &tables {
            played += table.state.hands_played();
            Seat::all(players).for_each(|seat| points[table.agent(seat)] += f64::from(game.score(&table.state, seat)));
        }
        gains.push([points[0] - points[1], points[0] - points[2] / (players - 2) as f64]);
    }
    let total = |agent: usize| gains.iter().map(|gains| gains[agent]).sum::<f64>();
    let ratio = total(0) / total(1);
    let squares: f64 = gains.iter().map(|[own, search]| (own - ratio * search).powi(2)).sum();
    (ratio, squares.sqrt() / total(1).abs())
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = |index: usize, usual: u64| std::env::args().nth(index).map_or(Ok(usual), |text| text.parse());
    let (first, count, hands) = (argument(2, 0)?, argument(3, 100)?, argument(4, 1200)?);
    let model = match std::env::args().nth(1).as_deref() {
        None | Some("heuristic") => None,
        Some("large") => Some(Model::large::<Tricks>()?),
        Some("small") => Some(Model::small::<Tricks>()?),
        Some(file) => Some(Model::from_bytes(&std::fs::read(file)?)?),
    };
    let model = model.map(Arc::new);
    let measure = |seed: u64| (seed, competence(model.as_ref(), &Tricks::sample(seed), seed, hands as usize));
    let mut results: Vec<(u64, (f64, f64))> = (first..first + count).into_par_iter().map(measure).collect();
    results.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
    println!("seed, competence, standard error, players, kinds of hand");
    for &(seed, (value, error)) in &results {
        let game = Tricks::sample(seed);
        let first_contracts = game.hands().iter().filter_map(|hand| game.contracts().nth(hand.contract()));
        let kinds: Vec<String> = first_contracts.map(|hand| format!("{:?}", HandKind::of(&game, hand))).collect();
        println!("{seed}, {value:.3}, {error:.3}, {}, {}", game.players(), kinds.join(" "));
    }
    let values = || results.iter().map(|&(_, (value, _))| value);
    let mean = values().sum::<f64>() / count as f64;
    let error = values().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / count as f64;
    let [fair, good] = [0.75, 0.9].map(|least| values().filter(|&value| value >= least).count());
    println!("The mean is {mean:.3}, with a standard error of {error:.3}.");
    println!("Of {count} rule sets, {fair} reach 0.75 and {good} reach 0.9.");
    Ok(())
}
