//! Advice on a position: each move's value, its confidence interval, and a reason.
//!
//! A *world* is a guess at the hidden cards that fits all that the seat to move has seen. To find a reason, every move
//! is played out in the same worlds, and events such as taking a penalty card are counted.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use salad_agents::internal::{Appraisal, compiled_once};
use salad_agents::{Table, play};
use salad_base::{Error, Result};
use salad_engine::{Game, Move};
use salad_stats::interval::{share_interval, skewed_interval, student};
use salad_stats::summary::{Interval, Metric};

use super::coach::{sample_worlds, stream, tables_after};
use super::judge::Judge;
use crate::games::SimGame;
use crate::games::narration::mover;

/// Many events are looked at, so an event is named only if its counts differ by this many standard errors.
const CLEAR: f64 = 3.0;

/// A score gets no interval from fewer worlds than this. Such a sample too often misses the rare long games of `solo`.
const FEWEST_WORLDS: u32 = 32;

/// What the judge makes of one legal move.
pub struct Advice {
    pub step: Move,
    /// The higher the better.
    pub value: f32,
    /// The confidence interval of `value`.
    pub ci: Option<Interval>,
    pub reason: Option<Reason>,
}

/// The event that does most to set a move apart from the best, or the best from the worst.
pub struct Reason {
    pub(crate) event: String,
    /// The share of worlds in which the event followed this move.
    pub(crate) share: f64,
    /// The move that this one is compared with.
    pub other: Move,
    pub(crate) other_share: f64,
}

/// For one move: each event by its description, with its cost and the worlds in which it followed the move.
type Happenings = BTreeMap<String, (f32, BTreeSet<usize>)>;

/// Every legal move, the best first. With seed 0, the values are those of a session's [advice](super::Session::advice).
pub fn advise<G: SimGame>(game: &G, state: &G::State, judge: &Judge, seed: u64) -> Result<Vec<Advice>> {
    let rank = compiled_once!(rank_moves: fn(&G, &<G as Game>::State, &Judge, u64) -> Result<Vec<Advice>>);
    rank(game, state, judge, seed)
}

fn rank_moves<G: SimGame>(game: &G, state: &G::State, judge: &Judge, seed: u64) -> Result<Vec<Advice>> {
    let view = mover(game, state);
    let worlds = sample_worlds(game, state, seed, judge.worlds_to_watch())?;
    let moves = view.legal().iter().collect_vec();
    let (values, happenings) = rayon::join(
        || judge.search(game).appraise_with_errors(view, &mut stream(game, state, seed)).map_err(Error::failed),
        || moves.par_iter().map(|&step| Ok((step, watch(game, &worlds, step, judge)?))).collect::<Result<_>>(),
    );
    let happenings: BTreeMap<Move, Happenings> = happenings?;
    let values = values?.into_iter().sorted_by(|a, b| b.value.total_cmp(&a.value)).collect_vec();
    let advice = values.iter().enumerate().map(|(place, appraisal)| {
        let Appraisal { step, value, .. } = *appraisal;
        let other = &values[if place == 0 { values.len() - 1 } else { 0 }];
        let reason = reason(&happenings, step, other.step, (other.value - value).signum(), worlds.len());
        let ci = interval(appraisal, judge.worlds(), G::FACTS.metric == Metric::Wins);
        Advice { step, value, ci, reason: reason.filter(|_| other.value != value) }
    });
    Ok(advice.collect())
}

/// The interval of a move's value. A chance of winning has one even when every world ended alike. Points and scores
/// then have none, since the sample does not show how far off another ending could be.
fn interval(&Appraisal { value, error, jump, .. }: &Appraisal, worlds: u32, is_chance: bool) -> Option<Interval> {
    let variance = error? * error?;
    let t = student(u64::from(worlds.max(2)) - 1, 1);
    match is_chance {
        true => Some(share_interval(f64::from(value).clamp(0.0, 1.0), variance, worlds.into(), worlds.into(), t)),
        false => (variance > 0.0 && worlds >= FEWEST_WORLDS).then(|| skewed_interval(value.into(), variance, jump, t)),
    }
}

/// Plays every world out after this move, and notes what happens in each.
fn watch<G: SimGame>(game: &G, worlds: &[G::State], step: Move, judge: &Judge) -> Result<Happenings> {
    let mut tables = tables_after(game, worlds, &[step]);
    tables.iter_mut().for_each(Table::record);
    play(game, &mut tables, &mut [judge.player(game)]).map_err(Error::failed)?;
    let mut happenings = Happenings::new();
    for (number, (world, table)) in worlds.iter().zip(&tables).enumerate() {
        game.events(world, &[&[step], table.moves()].concat(), &mut |event, cost| {
            happenings.entry(event).or_insert((cost, BTreeSet::new())).1.insert(number);
        });
    }
    Ok(happenings)
}

/// `sign` is 1 if the move is worse than the `other`, and -1 if it is better.
fn reason(all: &BTreeMap<Move, Happenings>, step: Move, other: Move, sign: f32, worlds: usize) -> Option<Reason> {
    let never = BTreeSet::new();
    let reasons = all[&step].iter().chain(&all[&other]).filter_map(|(event, (cost, _))| {
        let [own, theirs] = [step, other].map(|step| all[&step].get(event).map_or(&never, |(_, worlds)| worlds));
        let more = own.len() as f64 - theirs.len() as f64;
        // McNemar's test, since both moves were tried in the same worlds.
        let is_clear = more * more >= CLEAR * CLEAR * own.symmetric_difference(theirs).count() as f64;
        let weight = more * f64::from(sign * cost);
        let [share, other_share] = [own, theirs].map(|some| some.len() as f64 / worlds as f64);
        (is_clear && weight > 0.0).then(|| (weight, Reason { event: event.clone(), share, other, other_share }))
    });
    reasons.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, reason)| reason)
}
