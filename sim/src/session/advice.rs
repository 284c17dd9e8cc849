//! Each move's value with its interval, and a reason that is drawn from playouts.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use salad_agents::internal::Appraisal;
use salad_agents::{Table, play};
use salad_engine::{Move, Rng, Worlds};

use super::judge::Judge;
use crate::base::{Error, Result};
use crate::games::SimGame;
use crate::games::narration::mover;
use crate::stats::interval::student;
use crate::stats::summary::Interval;

/// Many events are looked at, so one must differ by this many standard errors to be named.
const CLEAR: f64 = 3.0;

pub(crate) struct Advice {
    pub(crate) step: Move,
    /// The higher the better.
    pub(crate) value: f32,
    pub(crate) ci: Option<Interval>,
    pub(crate) reason: Option<Reason>,
}

/// The event that does most to set a move apart from the best, or the best from the worst.
pub(crate) struct Reason {
    pub(crate) event: String,
    pub(crate) share: f64,
    pub(crate) other: Move,
    pub(crate) other_share: f64,
}

/// What each event costs, and the worlds in which it followed one move.
type Happenings = BTreeMap<String, (f32, BTreeSet<usize>)>;

/// Every legal move, the best first. With seed 0, the values are those of a [hint](super::Session::hint).
pub(crate) fn advise<G: SimGame>(game: &G, state: &G::State, judge: &Judge, seed: u64) -> Result<Vec<Advice>> {
    let view = mover(game, state);
    let stream = || Rng::new(seed.rotate_left(32) ^ u64::from(game.decisions(state)));
    let mut rng = stream();
    let mut sampler =
        view.worlds(&mut rng).ok_or_else(|| Error::bad_input("the game is over, so no seat is to move"))?;
    let worlds = (0..judge.worlds_to_watch()).map(|_| sampler.draw(&mut rng).clone()).collect_vec();
    let moves = view.legal().iter().collect_vec();
    let (values, happenings) = rayon::join(
        || judge.search(game).appraise_with_errors(view, &mut stream()).map_err(Error::failed),
        || moves.par_iter().map(|&step| Ok((step, watch(game, &worlds, step, judge)?))).collect::<Result<_>>(),
    );
    let happenings: BTreeMap<Move, Happenings> = happenings?;
    let values = values?.into_iter().sorted_by(|a, b| b.value.total_cmp(&a.value)).collect_vec();
    let t = student(judge.worlds().max(2) as u64 - 1, 1);
    let advice = values.iter().enumerate().map(|(place, &Appraisal { step, value, error })| {
        let other = &values[if place == 0 { values.len() - 1 } else { 0 }];
        let reason = reason(&happenings, step, other.step, (other.value - value).signum(), worlds.len());
        let ci = error.map(|error| [-t, t].map(|t| f64::from(value) + t * error));
        Advice { step, value, ci, reason: reason.filter(|_| other.value != value) }
    });
    Ok(advice.collect())
}

fn watch<G: SimGame>(game: &G, worlds: &[G::State], step: Move, judge: &Judge) -> Result<Happenings> {
    let mut tables = worlds.iter().map(|world| Table::new(world.clone(), &[])).collect_vec();
    for table in &mut tables {
        game.play_unchecked(&mut table.state, step);
        table.record();
    }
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
