//! Finds the best *candidates*, the rule sets that `salad tune` may try. A candidate's *misses* are how far its figures
//! are from the user's goals.
//!
//! If the candidates are too many to try, evolution makes a short list of them. Then, round by round, the better half
//! goes on to play twice the games (successive halving).
//!
//! The candidates of one round play the same deals. Each round has new deals, so that a candidate cannot survive on one
//! lucky set of deals.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use salad_base::text::counted;
use salad_engine::Rng;

use super::score::{LIKELY, Miss, Score};
use super::space::{Candidate, Space};
use super::surrogate::Surrogate;
use crate::experiment::Halt;

/// How many candidates play the full count of games.
const FINALISTS: usize = 4;

/// Each generation of the evolution keeps its best `PARENTS` candidates, and adds `CHILDREN` new ones. The children are
/// picked from random variations of the parents, which are made `PROPOSALS` at a time.
const PARENTS: usize = 4;
const CHILDREN: usize = 12;
const PROPOSALS: usize = 400;

/// How many of the last generations' best go on to the halving.
const SHORT_LIST: usize = 16;

/// How many random candidates are looked at, to find some whose rules can be played.
pub(super) const RANDOM_TRIES: usize = 2000;

/// A candidate plays at least this many games in a round, unless the user asked for fewer even in the last round.
const FEWEST_GAMES: u64 = 256;

pub(super) type Measured = (Candidate, Vec<Miss>);

/// Plays the games that measure a candidate.
pub(super) trait Arena {
    fn begin(&mut self, stage: String, candidates: usize);

    /// The candidate's misses after `games` games on the deals of a round. `None` if the rules cannot be played, or
    /// lack a figure.
    fn misses(&mut self, candidate: &Candidate, round: u64, games: u64) -> Result<Option<Vec<Miss>>, Halt>;
}

pub(super) struct CandidateSearch<'a, A> {
    space: &'a Space,
    arena: &'a mut A,
    rng: Rng,
    /// How many games each candidate plays in the last round.
    games: u64,
    rounds: u64,
    /// Every measurement, in order.
    history: Vec<Measured>,
    unplayable: BTreeSet<Candidate>,
}

pub(super) struct SearchOutcome {
    /// The candidates of the last round, the best first.
    pub(super) finalists: Vec<Measured>,
    /// The last measurement of each candidate that was played.
    pub(super) tried: BTreeMap<Candidate, Vec<Miss>>,
    pub(super) unplayable: usize,
    /// Whether every candidate was looked at.
    pub(super) is_exhaustive: bool,
}

impl<'a, A: Arena> CandidateSearch<'a, A> {
    pub(super) fn new(space: &'a Space, arena: &'a mut A, seed: u64, games: u64) -> Self {
        Self { space, arena, rng: Rng::new(seed), games, rounds: 0, history: Vec::new(), unplayable: BTreeSet::new() }
    }

    /// Tries at most `budget` candidates.
    pub(super) fn run(mut self, budget: usize) -> Result<SearchOutcome, Halt> {
        let all = self.space.all(budget);
        let is_exhaustive = all.is_some();
        let short_list = all.map_or_else(|| self.evolve(budget), Ok)?;
        let finalists = self.halve(short_list)?;
        let tried = self.history.into_iter().collect();
        Ok(SearchOutcome { finalists, tried, unplayable: self.unplayable.len(), is_exhaustive })
    }

    /// Measures the first `most` of the candidates that can be played.
    fn round(&mut self, candidates: Vec<Candidate>, most: usize, games: u64) -> Result<Vec<Measured>, Halt> {
        let games = games.max(FEWEST_GAMES).min(self.games);
        self.rounds += 1;
        let mut measured = Vec::new();
        for candidate in candidates.into_iter().unique() {
            if measured.len() == most || self.unplayable.contains(&candidate) {
                continue;
            }
            match self.arena.misses(&candidate, self.rounds, games)? {
                Some(misses) => measured.push((candidate, misses)),
                None => drop(self.unplayable.insert(candidate)),
            }
        }
        self.history.extend(measured.iter().cloned());
        Ok(measured)
    }

    fn halve(&mut self, mut candidates: Vec<Candidate>) -> Result<Vec<Measured>, Halt> {
        loop {
            let count = candidates.len();
            let games = self.games / count.div_ceil(FINALISTS).next_power_of_two() as u64;
            self.arena.begin(format!("Playing {}", counted(count, "candidate")), count);
            let mut measured = self.round(candidates, count, games)?;
            if count <= FINALISTS || measured.is_empty() {
                let score = |(own, misses): &Measured| Score::of_finalist(misses, self.space.size_of_change(own));
                measured.sort_by(|a, b| score(a).order(&score(b)));
                return Ok(measured);
            }
            candidates = best(self.space, &measured).take(measured.len().div_ceil(2).max(FINALISTS)).collect();
        }
    }

    /// Evolves candidates. Returns the best of the last generations, the latest first.
    fn evolve(&mut self, budget: usize) -> Result<Vec<Candidate>, Halt> {
        let generations = budget.saturating_sub((budget / 4).clamp(PARENTS, 48)) / CHILDREN;
        let first = budget - generations * CHILDREN;
        self.arena.begin("Searching".to_owned(), first + generations * (PARENTS + CHILDREN));
        let drawn = (0..RANDOM_TRIES).map(|_| self.space.random(&mut self.rng)).collect();
        let mut generation = self.round(drawn, first, self.games / 16)?;
        let mut short_list = Vec::new();
        for number in 0..generations as u64 {
            let parents = best(self.space, &generation).take(PARENTS).collect_vec();
            let Some((_, like)) = generation.iter().find(|(own, _)| Some(own) == parents.first()) else { break };
            let children = self.children(&parents, like);
            short_list.splice(0..0, parents.clone());
            // Later generations differ less from each other, so they need more games. The number grows from a sixteenth
            // of the full count towards a quarter.
            let games = self.games / 16 + self.games / 16 * 3 * number / generations as u64;
            generation = self.round([parents, children].concat(), PARENTS + CHILDREN, games)?;
        }
        Ok(best(self.space, &generation).take(2 * PARENTS).chain(short_list).unique().take(SHORT_LIST).collect())
    }

    /// New candidates, in groups of four: three that the surrogate (a model that guesses misses) favours, and one
    /// picked without it.
    fn children(&mut self, parents: &[Candidate], like: &[Miss]) -> Vec<Candidate> {
        let tried: BTreeSet<&Candidate> = self.history.iter().map(|(own, _)| own).chain(&self.unplayable).collect();
        let surrogate = Surrogate::new(self.space, &self.history, like);
        let mut propose = |parents: &[Candidate]| {
            let children = (0..PROPOSALS).map(|_| {
                let [parent, mate] = [(); 2].map(|()| &parents[self.rng.below(parents.len())]);
                self.space.child(parent, mate, &mut self.rng)
            });
            let new = children.filter(|child| !tried.contains(child)).unique();
            new.map(|child| (child.clone(), surrogate.misses(&child))).collect_vec()
        };
        let near = propose(parents);
        let promising = best(self.space, &near).take(PARENTS).chain(parents.iter().cloned()).collect_vec();
        let all = [propose(&promising), near.clone()].concat();
        let favoured = best(self.space, &all).collect_vec();
        let turns = favoured.chunks(3).zip(near).flat_map(|(three, (one, _))| three.iter().cloned().chain([one]));
        turns.collect()
    }
}

/// The candidates, the best first. A figure near a limit may be on either side of it by chance, so three rankings take
/// turns: one takes the figures as they are, one is lenient about limits, and one is strict. Two more put first the
/// smallest change that meets the goals, one of them strictly and one leniently.
fn best(space: &Space, measured: &[Measured]) -> impl Iterator<Item = Candidate> + use<> {
    let changes = measured.iter().map(|(candidate, _)| space.size_of_change(candidate)).collect_vec();
    let ranking = |score: &dyn Fn(&[Miss], Option<f64>) -> Score| {
        let scored =
            measured.iter().zip(&changes).map(|((candidate, misses), &change)| (candidate, score(misses, change)));
        scored.sorted_by(|(_, a), (_, b)| a.order(b)).map(|(candidate, _)| candidate)
    };
    let nearest = |slack: f64| ranking(&|misses, _| Score::new(misses, slack));
    let smallest = |margin: f64| {
        ranking(&|misses, change| change.map_or(Score::new(misses, 0.0), |own| Score::of_change(misses, own, margin)))
    };
    let turns = itertools::izip!(nearest(0.0), smallest(LIKELY), smallest(-LIKELY), nearest(3.0), nearest(-1.0));
    turns.flat_map(<[_; 5]>::from).unique().cloned().collect_vec().into_iter()
}

#[cfg(test)]
mod tests {
    use salad_runs::config::grid::Axis;

    use super::*;

    /// Noisy misses that are a known function of the numbers, with a count of the games.
    struct KnownArena<'a> {
        space: &'a Space,
        rng: Rng,
        truth: fn(&[f64]) -> Vec<(bool, f64)>,
        games: u64,
    }

    fn numbers(space: &Space, candidate: &Candidate) -> Vec<f64> {
        space.set(candidate).values().map(|value| value.as_f64().unwrap()).collect()
    }

    impl Arena for KnownArena<'_> {
        fn begin(&mut self, _: String, _: usize) {}

        fn misses(&mut self, candidate: &Candidate, _: u64, games: u64) -> Result<Option<Vec<Miss>>, Halt> {
            self.games += games;
            let error = 30.0 / (games as f64).sqrt();
            let misses = (self.truth)(&numbers(self.space, candidate)).into_iter().enumerate();
            let mut noise = || (0..12).map(|_| self.rng.unit()).sum::<f64>() - 6.0;
            Ok(Some(
                misses.map(|(goal, (is_limit, by))| Miss { goal, is_limit, by: by + error * noise(), error }).collect(),
            ))
        }
    }

    /// The winner's numbers, and the games spent.
    fn search(ranges: &[&str], truth: fn(&[f64]) -> Vec<(bool, f64)>, seed: u64) -> (Vec<f64>, u64) {
        let axes = ranges.iter().enumerate().map(|(key, range)| Axis::new(&key.to_string(), range).unwrap());
        let space = Space::new(&axes.collect_vec(), Vec::new(), 0).unwrap();
        let mut arena = KnownArena { space: &space, rng: Rng::new(!seed), truth, games: 0 };
        let Ok(found) = CandidateSearch::new(&space, &mut arena, seed, 20_000).run(300) else { panic!() };
        (numbers(&space, &found.finalists[0].0), arena.games)
    }

    #[test]
    fn halving_finds_the_best_within_a_limit_for_a_fraction_of_the_games() {
        for seed in 0..10 {
            let (found, games) = search(&["1..200"], |x| vec![(false, x[0] - 150.0), (true, 2.0 * x[0] - 241.0)], seed);
            assert!(found == [120.0] && games < 200 * 20_000 / 5, "{found:?} after {games}");
        }
    }

    #[test]
    fn evolution_meets_five_linked_targets_among_ten_billion_candidates() {
        let truth =
            |x: &[f64]| (0..5).map(|n| (false, (x[n] + 0.5 * x[(n + 1) % 5] - 40.0 - 10.0 * n as f64) / 3.0)).collect();
        for seed in 0..4 {
            let (found, _) = search(&["0..99"; 5], truth, seed);
            let misses: Vec<(bool, f64)> = truth(&found);
            assert!(misses.iter().all(|(_, by)| by.abs() <= 1.0), "{found:?}");
        }
    }
}
