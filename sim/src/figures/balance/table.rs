//! The balance figures that every game has.

use salad_engine::{MAX_PLAYERS, Seat};

use super::Readings;
use crate::figures::duel::Metric;
use crate::figures::outcome::{WHOLE_WIN, shares};
use crate::figures::totals::{FIRST_HAND, Rotations, SCORE, WIN};
use crate::games::Played;
use crate::setup::cell::Cell;

pub(super) const GAMES: usize = 0;
const DEALS: usize = 1;
const TIES: usize = 2;
const DECISIONS: usize = 3;
const MARGIN: usize = 4;
/// The sums of the squares of each seat's result: in each game, and over a deal's rotations together.
const SQUARES: usize = 5;
const DEAL_SQUARES: usize = 6;
/// Then the score and the wins of each seat.
const SEATS: usize = 7;

pub(super) fn counters(players: usize) -> usize {
    SEATS + 2 * players
}

/// What a seat plays for: wins in `master`, and its score in the others.
fn result<G: Played>() -> usize {
    if Metric::usual(G::NAME) == Metric::Wins { WIN } else { SCORE }
}

#[inline]
pub(super) fn count<G: Played>(
    game: &G,
    deal: &Rotations<'_, G>,
    by_seat: &[[i64; FIRST_HAND]; MAX_PLAYERS],
    row: &mut [i128],
) {
    let seats = Seat::all(game.players());
    let mixed = deal.tables.len() > 1;
    let square = |number: i64| i128::from(number) * i128::from(number);
    row[DEALS] += 1;
    for (table, outcome) in deal.games() {
        let mut best = i32::MIN;
        let mut second = i32::MIN;
        for seat in seats.clone() {
            let merit = if G::LOWEST_WINS { -outcome.score(seat) } else { outcome.score(seat) };
            (best, second) = (best.max(merit), second.max(best.min(merit)));
            if mixed {
                row[SQUARES] += square([outcome.score(seat).into(), shares(outcome.first_among(seat))][result::<G>()]);
            }
        }
        row[GAMES] += 1;
        row[TIES] += i128::from(best == second);
        row[DECISIONS] += i128::from(game.decisions(&table.state));
        row[MARGIN] += i128::from(best) - i128::from(second);
    }
    for (seat, sums) in by_seat.iter().enumerate().take(game.players()) {
        row[SEATS + 2 * seat + SCORE] += i128::from(sums[SCORE]);
        row[SEATS + 2 * seat + WIN] += i128::from(sums[WIN]);
        row[DEAL_SQUARES] += square(sums[result::<G>()]);
    }
}

pub(super) fn read<G: Played>(cell: &Cell<G>, row: &[f64], agents: &[f64], readings: &mut Readings) {
    let games = row[GAMES];
    let players = cell.game.players() as f64;
    let whole = WHOLE_WIN as f64;
    let seats = row[SEATS..].as_chunks::<2>().0;
    let agents = agents.as_chunks::<3>().0;
    let mean = |figure: usize| seats.iter().map(|seat| seat[figure]).sum::<f64>() / (games * players);
    for (place, entrant) in cell.listed.iter().map(|&entrant| usize::from(entrant)).enumerate() {
        let label = &cell.entrants[entrant].label;
        let [filled, score, wins] = agents[entrant];
        readings.agent("mean", place, label, score / filled);
        readings.agent("win_rate", place, label, wins / filled / whole);
    }
    readings.mean("decisions", None, row[DECISIONS] / games);
    if players > 1.0 {
        readings.rate("ties", None, row[TIES], games);
        readings.mean("winning_margin", None, row[MARGIN] / games);
        for (figure, place, unit) in [("seat_wins", WIN, whole), ("seat_score", SCORE, 1.0)] {
            for (seat, sums) in seats.iter().enumerate() {
                readings.mean(figure, Some(&seat.to_string()), (sums[place] / games - mean(place)) / unit);
            }
        }
    }
    if cell.schedule.is_one_mixed_table() {
        // Every agent plays a seat's cards in turn. Their mean result there keeps the deal's part of the variance,
        // loses the players' part, and keeps one rotation's share of the rest.
        let result = result::<G>();
        let rotations = games / row[DEALS];
        let filled = games * players;
        let par = mean(result) * mean(result);
        let total = row[SQUARES] / filled - par;
        let by_agent =
            agents.iter().filter(|agent| agent[0] > 0.0).map(|agent| agent[1 + result] * agent[1 + result] / agent[0]);
        let player = by_agent.sum::<f64>() / filled - par;
        let rest = (total - player - (row[DEAL_SQUARES] / (filled * rotations) - par)) * rotations / (rotations - 1.0);
        for (source, variance) in [("deal", total - player - rest), ("player", player), ("rest", rest)] {
            readings.mean("result_from", Some(source), variance / total);
        }
    }
}
