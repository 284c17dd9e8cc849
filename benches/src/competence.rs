//! Measures an agent's competence under sampled rules, which it was not tuned or trained on.
//!
//! Competence is 0 for random play, and 1 for play that is level with the search `mc:worlds=64`.
//!
//! Usage: `competence [AGENT] [FIRST_SEED] [RULE_SETS] [HANDS]`. The agent is `heuristic`, `large` or `small` for an
//! embedded model, or a model's file. Each rule set is played for about `HANDS` hands. The seeds below 1,000,000 are
//! never tuned or trained on.

use rayon::prelude::*;
use salad::agents::internal::HandKind;
use salad::engine::Game;
use salad::engine::tricks::Tricks;
use salad::internal::Competence;
use salad::{Config, Run, Summary};

type Error = Box<dyn std::error::Error + Send + Sync>;

/// The agent's competence under the rules that this seed draws, and about one standard error of it.
fn competence(agent: &str, seed: u64, hands: u64) -> Result<(f64, f64), Error> {
    let game = Tricks::sample(seed);
    let config = Config::tournament("tricks").rules(game.rules())?.players(game.players()).seed(seed).threads(1);
    // Under `end_at`, the length of a game has to be measured.
    let Summary::Tournament(probe) = Run::new(config.clone().games(100))?.play()? else { unreachable!() };
    let length =
        probe.balance.iter().find(|own| own.figure == "hands").map_or(game.most_hands() as f64, |own| own.value);
    let measured = Competence::measure(&config.games((hands as f64 / length).ceil() as u64), agent)?;
    let (value, [low, high]) = measured.estimate.ok_or(format!("the search gains nothing clear at seed {seed}"))?;
    Ok((value, (high - low) / 4.0))
}

fn main() -> Result<(), Error> {
    let argument = |index: usize, usual: u64| std::env::args().nth(index).map_or(Ok(usual), |text| text.parse());
    let (first, count, hands) = (argument(2, 0)?, argument(3, 100)?, argument(4, 1200)?);
    let agent = match std::env::args().nth(1).as_deref() {
        None | Some("heuristic") => "heuristic".to_owned(),
        Some(size @ ("large" | "small")) => format!("learned:size={size}"),
        Some(file) => format!("learned:model={file}"),
    };
    let measure = |seed: u64| Ok((seed, competence(&agent, seed, hands)?));
    let mut results: Vec<(u64, (f64, f64))> =
        (first..first + count).into_par_iter().map(measure).collect::<Result<_, Error>>()?;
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
