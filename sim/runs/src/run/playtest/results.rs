//! The results of a playtest, and the files that hold them.
//!
//! Each deal is played twice: first by the people, and then with an agent, the stand-in, in their seats. So games come
//! in pairs, and the even ones are the people's. The scores of the two are given side by side, but the verdict on a
//! person rests on their decisions alone.

use std::path::Path;

use itertools::Itertools;
use salad_agents::Table;
use salad_base::Result;
use salad_base::text::json;
use salad_engine::{Move, Seat};
use salad_play::games::SimGame;
use salad_stats::interval::student;
use salad_stats::outcome::{Outcome, WHOLE_WIN, shares};
use salad_stats::summary::Interval;
use salad_stats::tally::Tally;
use serde::{Deserialize, Serialize};

use super::Playtest;
use super::verdict::{self, Scale, Verdict};
use crate::executor::rows::{self, Rows};
use crate::executor::worker::log_line;
use crate::store::{FIGURES, GAMES, SUMMARY, figures_csv};

pub(super) const LOG: &str = "log.jsonl";

/// A playtest's `summary.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    pub game: String,
    pub seed: u64,
    pub deals: usize,
    /// How many hands or games each `difference_ci` rests on. A summary from an earlier release lacks this.
    #[serde(default)]
    pub compared: usize,
    /// The name of the person or the agent in each seat.
    pub seats: Vec<String>,
    pub stand_in: String,
    pub people: Vec<PersonResult>,
    /// What the people's verdicts rest on, once a game has been judged.
    #[serde(default)]
    pub scale: Option<Scale>,
    /// By deal: each seat's score in the people's game, and in the stand-in's.
    pub scores: Vec<[Vec<i32>; 2]>,
    #[serde(default)]
    pub notices: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PersonResult {
    pub person: String,
    pub seat: usize,
    /// The points that the person's total started from, and the stand-in's too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handicap: Option<i32>,
    pub mean: f64,
    pub win_rate: f64,
    /// The stand-in's mean score in the same seat of the same deals.
    pub stand_in_mean: f64,
    pub stand_in_win_rate: f64,
    /// The person's mean score minus the stand-in's.
    pub difference: f64,
    pub difference_ci: Option<Interval>,
    #[serde(default)]
    pub verdict: Option<Verdict>,
}

/// The number of hands in a game, if that is fixed and more than one. Each hand is dealt afresh and counts as one
/// observation, together with any repeats that the declarers pick, so even a single game has an interval.
fn separate_hands<G: SimGame>(game: &G) -> Option<usize> {
    Some(game.hand_count()).filter(|&hands| hands > 1 && !game.repeats_hands())
}

impl PersonResult {
    fn new<G: SimGame>(game: &G, person: String, seat: Seat, tables: &[Table<G>]) -> Self {
        let deals = (tables.len() / 2).max(1) as f64;
        let outcomes = |side: usize| tables.iter().skip(side).step_by(2).map(|table| Outcome::new(game, &table.state));
        let [mean, stand_in_mean] =
            [0, 1].map(|side| outcomes(side).map(|own| f64::from(own.score(seat))).sum::<f64>() / deals);
        let wins = |side: usize| outcomes(side).map(|own| shares(own.first_among(seat))).sum::<i64>() as f64;
        let [win_rate, stand_in_win_rate] = [0, 1].map(|side| wins(side) / WHOLE_WIN as f64 / deals);

        let hands = separate_hands(game);
        let part = |table: &Table<G>, hand: usize| match hands {
            Some(_) => G::hand_points(&table.state, hand, seat),
            None => game.score(&table.state, seat),
        };
        let parts = hands.unwrap_or(1);
        let mut tally = Tally::default();
        for ((own, stand_ins), hand) in tables.iter().tuples().cartesian_product(0..parts) {
            tally.add_deal(1, &[i64::from(part(own, hand) - part(stand_ins, hand))]);
        }
        let difference = mean - stand_in_mean;
        // A host looks after every game. The look after game n may err in 5% / (n (n + 1)) of playtests, and those
        // shares add up to 5%.
        let (looks, freedom) = (tables.len() / 2, tally.deals.max(2) - 1);
        let widening = student(freedom, looks * (looks + 1)) / student(freedom, 1);
        let widened = |end: f64| difference + widening * (end * parts as f64 - difference);
        let difference_ci = tally.score_interval(0).map(|ends| ends.map(widened));
        let handicap = tables.first().map(|table| G::handicap(&table.state, seat)).filter(|&points| points != 0);
        Self {
            person,
            seat: seat.index(),
            handicap,
            mean,
            win_rate,
            stand_in_mean,
            stand_in_win_rate,
            difference,
            difference_ci,
            verdict: None,
        }
    }
}

impl Results {
    /// The content of `figures.csv`.
    fn figures(&self) -> Vec<u8> {
        figures_csv::list_to_csv(self.people.iter().flat_map(|own| {
            let verdict = own.verdict.as_ref();
            let figures = [
                ("mean", Some(own.mean), None),
                ("win_rate", Some(own.win_rate), None),
                ("stand_in_mean", Some(own.stand_in_mean), None),
                ("stand_in_win_rate", Some(own.stand_in_win_rate), None),
                ("lead", Some(own.difference), own.difference_ci),
                ("accuracy", verdict.and_then(|own| own.accuracy), verdict.and_then(|own| own.accuracy_ci)),
                ("lost", verdict.map(|own| own.lost), None),
            ];
            figures.into_iter().filter_map(|(name, value, ci)| figures_csv::figure(name, Some(&own.person), value, ci))
        }))
    }
}

/// The `figures.csv` that was written together with the summary that a folder has now.
pub(super) fn stored_figures(folder: &Path) -> Option<Vec<u8>> {
    let results: Results = serde_json::from_slice(&std::fs::read(folder.join(SUMMARY)).ok()?).ok()?;
    Some(results.figures())
}

/// Each file's name and content, with the summary last. `games` has the moves of each finished game.
pub(super) fn files<G: SimGame>(playtest: &Playtest<G>, games: &[Vec<Move>]) -> Result<[(&'static str, Vec<u8>); 4]> {
    let seating = &playtest.participants;
    let cells = std::slice::from_ref(&seating.cell);
    let game = &seating.cell.game;
    let tables: Vec<Table<G>> =
        games.iter().enumerate().map(|(number, moves)| seating.table(number, moves)).try_collect()?;
    let mut csv = rows::header(cells);
    let mut log = String::new();
    let mut rows = Rows::of(cells).swap_remove(0);
    for (number, table) in tables.iter().enumerate() {
        rows.cell = number % 2;
        rows.write(&mut csv, game, [number as u64, number as u64 / 2], table, &Outcome::new(game, &table.state));
        log += &format!("{}\n", log_line(&seating.cell, seating.deal(number), number as u64, table));
    }
    let seats = seating.labels(0);
    let scores = |table: &Table<G>| Seat::all(game.players()).map(|seat| game.score(&table.state, seat)).collect();
    let person = |seat: Seat| PersonResult::new(game, seats[seat.index()].clone(), seat, &tables);
    let mut results = Results {
        game: G::NAME.to_owned(),
        seed: seating.seed,
        deals: tables.len() / 2,
        compared: tables.len() / 2 * separate_hands(game).unwrap_or(1),
        stand_in: seating.stand_in().to_owned(),
        people: seating.people().map(person).collect(),
        scores: tables.iter().tuples().map(|(own, stand_ins)| [scores(own), scores(stand_ins)]).collect(),
        seats,
        scale: None,
        notices: playtest.notices.clone(),
    };
    verdict::add(&mut results, &playtest.reviews, playtest.file.saves_hints);
    Ok([(GAMES, csv), (LOG, log.into()), (FIGURES, results.figures()), (SUMMARY, json(&results).into_bytes())])
}

#[cfg(test)]
mod tests {
    use salad_agents::{Agent, Heuristic, Naive, Random};
    use salad_engine::Deal;
    use salad_engine::food::Deck;
    use salad_engine::master::Master;
    use salad_engine::solo::Solo;
    use salad_engine::tricks::Tricks;
    use salad_stats::coverage::{assert_covers, seeds, with_their_mean};

    use super::*;

    /// The person plays in seat 0. The stand-in and every other seat play as `heuristic` does.
    fn assert_leads_are_covered<G: SimGame>(game: &G, person: &mut dyn Agent<G>, stand_in: &mut dyn Agent<G>) {
        for deals in [3, 10] {
            let mut lead = |seed: u64| {
                let table = |number: u64| {
                    let mut agents = vec![1; game.players()];
                    agents[0] = (number % 2) as u8;
                    Table::new(game.start(Deal::new(seed, number / 2), &[]), &agents)
                };
                let mut tables = (0..2 * deals).map(table).collect_vec();
                salad_agents::play(game, &mut tables, &mut [&mut *person as &mut dyn Agent<G>, &mut *stand_in])
                    .unwrap();
                let result = PersonResult::new(game, String::new(), Seat::new(0), &tables);
                (result.difference, result.difference_ci)
            };
            let leads = seeds(300).map(&mut lead).collect_vec();
            assert_covers(&format!("a playtest of {deals} games of {}", G::NAME), &with_their_mean(&leads));
        }
    }

    #[test]
    fn the_interval_of_a_persons_lead_covers() {
        let tricks = Tricks::new(&<_>::default(), 4).unwrap();
        assert_leads_are_covered(&tricks, &mut Random, &mut Heuristic::new(&tricks));
        let master = Master::new(&<_>::default(), 3, &Deck::default()).unwrap();
        assert_leads_are_covered(&master, &mut Naive, &mut Heuristic::new(&master));
        let solo = Solo::new(&<_>::default(), &Deck::default()).unwrap();
        assert_leads_are_covered(&solo, &mut Naive, &mut Heuristic::new(&solo));
    }
}
