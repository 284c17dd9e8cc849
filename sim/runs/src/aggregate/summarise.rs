//! Turns the totals that a run has added up over its games into a [`Summary`].
//!
//! A *cell* is one setting of a run, such as one combination of rules and number of players. An *entrant* is one
//! distinct agent in a cell. A *ladder* is a fixed list of agents from weak to strong. A cell's *skill* measures how
//! far the ladder's top agent leads its bottom one, and so how much good play counts.

use std::collections::BTreeMap;

use itertools::Itertools;
use salad_agents::Sight;
use salad_engine::solo::Achievement;
use salad_play::games::SimGame;
use salad_play::games::figures::ratings::{RATING, SKILL};
use salad_play::roster::Memory;
use salad_stats::duel::Duel;
use salad_stats::interval::count_interval;
use salad_stats::summary::{
    AgentResult, Comparison, Figure, HandResult, Losses, Metric, Pair, Privilege, Rating, SeatResult, Share, Solo,
    SoloResult, Spread, Standing, Summary, Sweep, SweepResult, Tournament, Verdict, WrongPair,
};
use salad_stats::tally::{FIRST_HAND, LOSS, SCORE, Tally, WIN};

use super::totals::{Totals, pair};
use crate::config::Command;
use crate::plan::cell::Cell;
use crate::plan::resolved::Resolved;

/// The most foods that a solo result lists as having ended games, and the most wrongly ordered pairs that it lists.
const NAMED: usize = 10;

pub(crate) fn summarise<G: SimGame>(options: &Resolved, cells: &[Cell<G>], totals: &[Totals]) -> Summary {
    let first = || tournament(options.seed, &cells[0], &totals[0]);
    match (options.command, options.duel) {
        (Command::Solo, _) => Summary::Solo(solo(options.seed, cells, totals)),
        (Command::Sweep, _) => Summary::Sweep(sweep(options.seed, cells, totals)),
        (_, Some(duel)) => Summary::Comparison(comparison(duel, &totals[0], first())),
        _ => Summary::Tournament(first()),
    }
}

/// Adds each cell's skill to a summary, from the games of its ladder.
pub(crate) fn add_skill<G: SimGame>(summary: &mut Summary, ladders: &[Cell<G>], totals: &[Totals]) {
    let skill = |figures: Vec<Figure>| figures.into_iter().find(|figure| figure.figure == SKILL.about.name);
    let jackknife = |cell: usize| totals[cell].balance.jackknife(&ladders[cell]);
    let first = jackknife(0);
    match summary {
        Summary::Tournament(results) => results.balance.extend(skill(first.figures(totals[0].deals))),
        Summary::Sweep(sweep) => {
            for SweepResult { cell, results, differences, .. } in &mut sweep.cells {
                let (own, deals) = (jackknife(*cell), totals[*cell].deals);
                results.balance.extend(skill(own.figures(deals)));
                differences.extend(skill(own.differences(&first, deals)).filter(|_| *cell > 0));
            }
        }
        _ => {}
    }
}

fn comparison(duel: Duel, totals: &Totals, results: Tournament) -> Comparison {
    let (difference, difference_ci) = duel.difference(&totals.duel, &totals.seats[0]);
    let verdict = duel.verdict(&totals.duel, &totals.seats[0]);
    let second_leads = (difference > Some(0.0)) == (duel.metric == Metric::Points);
    let stronger = (verdict == Verdict::Stronger).then(|| results.agents[usize::from(second_leads)].agent.clone());
    Comparison { verdict, stronger, metric: duel.metric, difference, difference_ci, margin: duel.margin, results }
}

fn sweep<G: SimGame>(seed: u64, cells: &[Cell<G>], totals: &[Totals]) -> Sweep {
    let first = totals[0].balance.jackknife(&cells[0]);
    let results = cells.iter().zip(totals).enumerate().map(|(number, (cell, totals))| SweepResult {
        cell: number,
        set: cell.set.iter().map(|(key, value)| (key.clone(), serde_json::json!(value))).collect(),
        results: tournament(seed, cell, totals),
        differences: if number == 0 {
            Vec::new()
        } else {
            totals.balance.jackknife(cell).differences(&first, totals.deals)
        },
    });
    Sweep {
        seed,
        games: totals.iter().map(|totals| totals.games).sum(),
        decisions: totals.iter().map(|totals| totals.decisions).sum(),
        cells: results.collect(),
        second_player: None,
        notices: Vec::new(),
    }
}

fn tournament<G: SimGame>(seed: u64, cell: &Cell<G>, totals: &Totals) -> Tournament {
    let alone = cell.game.players() == 1;
    let agents = totals.agents.iter().enumerate().map(|(agent, tally)| {
        let hands = cell.game.hand_names().into_iter().zip(FIRST_HAND..);
        AgentResult {
            agent: cell.entrants[agent].label.clone(),
            standing: standing::<G>(tally, alone || cell.entrants.len() == 1),
            handicap: cell.entrants[agent].handicap.filter(|&points| points != 0),
            sees: privilege(cell.sights[agent]),
            could_remember: cell.entrants[agent].memory == Memory::Everything,
            knowledge: G::FACTS.has_food.then_some(cell.knowledge[agent]),
            hands: hands
                .map(|(hand, figure)| HandResult {
                    hand,
                    mean: tally.mean(figure),
                    mean_ci: tally.score_interval(figure),
                })
                .collect(),
            spread: alone.then(|| spread(cell, totals, agent)),
        }
    });
    let seats =
        totals.seats.iter().enumerate().map(|(seat, tally)| SeatResult { seat, standing: standing::<G>(tally, alone) });
    let pairs = (0..cell.entrants.len()).array_combinations().filter_map(|[earlier, later]| {
        let tally = totals.pairs.get(pair(earlier, later))?;
        Some(Pair {
            agent: cell.entrants[earlier].label.clone(),
            other: cell.entrants[later].label.clone(),
            deals: tally.deals,
            ahead_rate: tally.rate(WIN)?,
            ahead_rate_ci: tally.rate_interval(WIN, 1),
            difference: tally.mean(SCORE)?,
            difference_ci: tally.score_interval(SCORE),
        })
    });
    let figures = totals.balance.jackknife(cell).figures(totals.deals);
    let (ratings, balance): (Vec<_>, _) = figures.into_iter().partition(|figure| figure.figure == RATING.about.name);
    let ratings =
        ratings.into_iter().filter_map(|own| Some(Rating { agent: own.item?, rating: own.value, ci: own.ci }));
    Tournament {
        game: G::NAME.to_owned(),
        players: cell.game.players(),
        seed,
        deals: totals.deals,
        games: totals.games,
        decisions: totals.decisions,
        agents: agents.collect(),
        seats: seats.collect(),
        head_to_head: pairs.collect(),
        balance: [balance, totals.balance.items(cell)].concat(),
        ratings: ratings.sorted_by(|a, b| b.rating.total_cmp(&a.rating)).collect(),
        habits: totals.habits.read(&cell.game),
        notices: None,
    }
}

/// The results of an agent or a seat. `fixed` says that the rates of wins and losses follow from the seating alone, as
/// when one agent has every seat. Such rates get no confidence interval.
fn standing<G: SimGame>(tally: &Tally, fixed: bool) -> Standing {
    let interval = |figure| tally.rate_interval(figure, 1).filter(|_| !fixed);
    Standing {
        games: tally.n,
        mean: tally.mean(SCORE),
        mean_ci: tally.score_interval(SCORE),
        win_rate: tally.rate(WIN),
        win_rate_ci: interval(WIN),
        losses: G::LOWEST_WINS.then(|| Losses { loss_rate: tally.rate(LOSS), loss_rate_ci: interval(LOSS) }),
    }
}

fn solo<G: SimGame>(seed: u64, cells: &[Cell<G>], totals: &[Totals]) -> Solo {
    let results = cells.iter().zip(totals).enumerate().flat_map(|(number, (cell, totals))| {
        totals.agents.iter().enumerate().filter_map(move |(agent, tally)| {
            Some(SoloResult {
                cell: number,
                agent: cell.entrants[agent].label.clone(),
                knowledge: cell.knowledge[agent],
                nutrient: cell.game.nutrient()?,
                sees: privilege(cell.sights[agent]),
                could_remember: cell.entrants[agent].memory == Memory::Everything,
                games: tally.n,
                mean: tally.mean(SCORE),
                mean_ci: tally.score_interval(SCORE),
                spread: spread(cell, totals, agent),
            })
        })
    });
    Solo {
        seed,
        games: totals.iter().map(|totals| totals.games).sum(),
        decisions: totals.iter().map(|totals| totals.decisions).sum(),
        cells: results.collect(),
        notices: Vec::new(),
    }
}

/// How an agent's solo games ended: the scores, the titles (named ranks) that the scores earned, and the foods that
/// most often ended a game.
fn spread<G: SimGame>(cell: &Cell<G>, totals: &Totals, agent: usize) -> Spread {
    let scores: BTreeMap<i32, u64> =
        (0..).zip(totals.scores[agent].iter().copied()).filter(|&(_, count)| count > 0).collect();
    let mut achievements = BTreeMap::new();
    for (title, count) in scores.iter().filter_map(|(&score, count)| Some((cell.game.achievement(score)?, count))) {
        *achievements.entry(title).or_default() += count;
    }
    let all = totals.agents[agent].n;
    let share = |name: &str, games: u64, claims: usize| Share {
        name: name.to_owned(),
        games,
        rate: games as f64 / all.max(1) as f64,
        rate_ci: count_interval(games, all, claims),
    };
    let titles =
        Achievement::ALL.iter().map(|title| share(title.name(), achievements.get(title).copied().unwrap_or(0), 1));
    let foods = cell.foods.iter().zip(&totals.last_foods[agent]).filter(|(_, games)| **games > 0);
    let foods = foods.sorted_by_key(|(_, games)| std::cmp::Reverse(**games)).take(NAMED);
    let last_foods = foods.map(|(name, &games)| share(name, games, cell.foods.len())).collect();
    let wrong_pairs = wrong_pairs(cell, totals, agent);
    let title_starts = cell.game.title_starts();
    Spread { titles: titles.collect(), title_starts, last_foods, wrong_pairs, scores, achievements }
}

fn wrong_pairs<G: SimGame>(cell: &Cell<G>, totals: &Totals, agent: usize) -> Vec<WrongPair> {
    let all = totals.agents[agent].n;
    let foods = cell.foods.len();
    let pairs = totals.wrong_pairs.iter().flat_map(|pairs| Vec::from(pairs[agent].clone()));
    let pairs = pairs.sorted_by_key(|&(_, games)| std::cmp::Reverse(games)).take(NAMED);
    let named = pairs.map(|(pair, games)| WrongPair {
        higher: cell.foods[usize::from(pair) / foods].clone(),
        lower: cell.foods[usize::from(pair) % foods].clone(),
        games,
        rate: games as f64 / all as f64,
        rate_ci: count_interval(games, all, foods * (foods - 1)),
    });
    named.collect()
}

/// What an agent sees that a person would not.
fn privilege(sight: Sight) -> Option<Privilege> {
    match sight {
        Sight::View => None,
        Sight::Names => Some(Privilege::Names),
        _ => Some(Privilege::Everything),
    }
}
