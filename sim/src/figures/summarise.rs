//! Turns totals into a [`Summary`].

use std::collections::BTreeMap;

use salad_agents::Sight;
use salad_engine::solo::Achievement;

use super::summary::{
    AgentResult, Figures, HandResult, Losses, Privilege, SeatResult, Solo, SoloResult, Spread, Summary, Tournament,
};
use super::totals::{FIRST_HAND, LOSS, SCORE, Tally, Totals, WIN};
use crate::games::Played;
use crate::setup::cell::Cell;
use crate::setup::config::Command;
use crate::setup::resolved::Resolved;

pub(crate) fn summarise<G: Played>(options: &Resolved, cells: &[Cell<G>], totals: &[Totals]) -> Summary {
    match options.command {
        Command::Tournament | Command::Train => Summary::Tournament(tournament(options.seed, &cells[0], &totals[0])),
        Command::Solo => Summary::Solo(solo(options.seed, cells, totals)),
    }
}

fn tournament<G: Played>(seed: u64, cell: &Cell<G>, totals: &Totals) -> Tournament {
    let alone = cell.game.players() == 1;
    let agents = totals.agents.iter().enumerate().map(|(agent, tally)| {
        let hands = cell.game.hand_names().into_iter().zip(FIRST_HAND..);
        AgentResult {
            agent: cell.entrants[agent].label.clone(),
            figures: figures::<G>(tally, alone || cell.entrants.len() == 1),
            sees: privilege(cell.sights[agent]),
            knowledge: G::HAS_FOOD.then_some(cell.knowledge[agent]),
            hands: hands
                .map(|(hand, figure)| HandResult {
                    hand,
                    mean: tally.mean(figure),
                    mean_ci: tally.mean_interval(figure),
                })
                .collect(),
            spread: totals.scores.get(agent).map(|counts| spread(counts)),
        }
    });
    let seats =
        totals.seats.iter().enumerate().map(|(seat, tally)| SeatResult { seat, figures: figures::<G>(tally, alone) });
    Tournament {
        game: G::NAME.to_owned(),
        players: cell.game.players(),
        seed,
        deals: totals.deals,
        games: totals.games,
        decisions: totals.decisions,
        agents: agents.collect(),
        seats: seats.collect(),
    }
}

/// `fixed` rates follow from the table alone, so they get no interval.
fn figures<G: Played>(tally: &Tally, fixed: bool) -> Figures {
    let interval = |figure| tally.rate_interval(figure).filter(|_| !fixed);
    Figures {
        games: tally.n,
        mean: tally.mean(SCORE),
        mean_ci: tally.mean_interval(SCORE),
        win_rate: tally.rate(WIN),
        win_rate_ci: interval(WIN),
        losses: G::LOWEST_WINS.then(|| Losses { loss_rate: tally.rate(LOSS), loss_rate_ci: interval(LOSS) }),
    }
}

fn solo<G: Played>(seed: u64, cells: &[Cell<G>], totals: &[Totals]) -> Solo {
    let results = cells.iter().zip(totals).enumerate().flat_map(|(number, (cell, totals))| {
        totals.agents.iter().zip(&totals.scores).enumerate().filter_map(move |(agent, (tally, counts))| {
            Some(SoloResult {
                cell: number,
                agent: cell.entrants[agent].label.clone(),
                knowledge: cell.knowledge[agent],
                nutrient: cell.game.nutrient()?,
                sees: privilege(cell.sights[agent]),
                games: tally.n,
                mean: tally.mean(SCORE),
                mean_ci: tally.mean_interval(SCORE),
                spread: spread(counts),
            })
        })
    });
    Solo {
        seed,
        games: totals.iter().map(|totals| totals.games).sum(),
        decisions: totals.iter().map(|totals| totals.decisions).sum(),
        cells: results.collect(),
    }
}

fn spread(counts: &[u64]) -> Spread {
    let scores: BTreeMap<i32, u64> = (0..).zip(counts.iter().copied()).filter(|&(_, count)| count > 0).collect();
    let mut achievements = BTreeMap::new();
    for (&score, count) in &scores {
        *achievements.entry(Achievement::of(score)).or_default() += count;
    }
    Spread { scores, achievements }
}

fn privilege(sight: Sight) -> Option<Privilege> {
    match sight {
        Sight::View => None,
        Sight::Names => Some(Privilege::Names),
        _ => Some(Privilege::Everything),
    }
}
