//! Finds the smallest change that removes a flaw.
//!
//! The fastest players try each obvious change in turn. A change that works for them has been picked partly by the luck
//! of those deals, so the whole panel then confirms it on fresh deals.

use itertools::Itertools;
use salad_base::text::shell_line;
use salad_base::{ErrorKind, Result};
use salad_engine::food::Deck;
use salad_play::games::figures::catalogue::Described;
use salad_runs::store::InputFile;
use salad_stats::numbers::shown;
use salad_stats::summary::Figure;
use salad_tables::decks;

use super::changes::{self, CURED_DECK, Change};
use super::job::Player;
use super::judgement::{Judgement, judge};
use super::panel::Vote;
use super::sampling::{Estimate, Sampler};
use super::summary::Cure;
use super::topic::{Games, SEATS, TITLES, TOPICS, Topic};
use crate::experiment::{Experiment, Halt, Measurement, seed_of};

/// The parts of the job that choose the deals of the search, and the deals of its first confirmation.
const SEARCH: u64 = 10;
const FRESH: u64 = 11;

/// How many changes the whole panel may be asked to confirm.
const MOST_CONFIRMATIONS: u64 = 3;

/// A confirmation divides the slow players' budgets by this.
const THRIFT: f64 = 4.0;

/// The figures whose change is worth telling, if it is clear and at least [`NOTABLE`] of the figure.
const WATCHED: [&str; 5] = ["rounds", "hands", "ties", "comebacks", "lead_changes"];
const NOTABLE: f64 = 0.1;

/// The agreed findings of one topic at one table.
pub(super) struct Flaw<'a> {
    pub(super) topic: &'static Topic,
    pub(super) items: Vec<String>,
    /// The unchanged rules, and what the panel showed under them.
    pub(super) sampler: &'a Sampler<'a>,
    pub(super) votes: &'a [Vote],
}

/// A change that the search has tried.
struct Candidate<'a> {
    sampler: Sampler<'a>,
    flags: String,
    /// The file that the flags name, if any.
    file: Option<InputFile>,
}

impl<'a> Flaw<'a> {
    /// The cure, and any file that it needs in the run's folder. A change that brings another flaw is offered only if no
    /// other change works.
    pub(super) fn cure(&self, experiment: &mut Experiment<'_>) -> Result<Option<(Cure, Option<InputFile>)>, Halt> {
        let Sampler { job, seats, .. } = *self.sampler;
        let mut attempts = 0..MOST_CONFIRMATIONS;
        let mut with_other_flaws = Vec::new();
        for change in changes::against(self.topic, &self.items, &self.votes[0].estimates, job, seats) {
            let Some(candidate) = self.candidate(change, experiment)? else { continue };
            if !self.works(&candidate.sampler, experiment)? {
                continue;
            }
            if !self.new_flaws(&self.overview(&candidate.sampler, experiment)?.0).is_empty() {
                with_other_flaws.push(candidate);
                continue;
            }
            let Some(attempt) = attempts.next() else { break };
            if let Some(cure) = self.confirm(&candidate, attempt, experiment)? {
                return Ok(Some((cure, candidate.file)));
            }
        }
        for (candidate, attempt) in with_other_flaws.into_iter().zip(attempts) {
            if let Some(cure) = self.confirm(&candidate, attempt, experiment)? {
                return Ok(Some((cure, candidate.file)));
            }
        }
        Ok(None)
    }

    /// The game with a change, on the deals of the search. `None` if that game cannot be played.
    fn candidate(&self, change: Change, experiment: &mut Experiment<'_>) -> Result<Option<Candidate<'a>>, Halt> {
        let Sampler { job, seats, ref config, .. } = *self.sampler;
        let config = config.clone().seed(seed_of(job.seed, SEARCH));
        let (config, flags, file) = match change {
            Change::Rules(keys) => {
                let config = keys.iter().try_fold(config, |config, (key, value)| config.set(key, value))?;
                (config, changes::flags(&keys), None)
            }
            Change::WithoutFoods(names) => {
                let foods = job.deck.iter().flat_map(Deck::foods).filter(|food| !names.contains(&food.name));
                let Ok(deck) = Deck::new(foods.cloned().collect()) else { return Ok(None) };
                let name = format!("{CURED_DECK}-{seats}.csv");
                let path = experiment.path().join(&name);
                let flags = shell_line(&["--deck", &path.to_string_lossy(), "--any-values"]);
                (config.foods(&deck), flags, Some((name, decks::to_csv(&deck))))
            }
        };
        match Sampler::new(job, seats, config, experiment) {
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::BadInput => Ok(None),
            sampler => Ok(Some(Candidate { sampler: sampler?, flags, file })),
        }
    }

    /// Whether an estimate is one that a cure must bring within its threshold. Seats and titles share the games out
    /// among themselves, so a cure must leave all of them sound.
    fn is_at_stake(&self, estimate: &Estimate) -> bool {
        let is_item = estimate.item.as_ref().is_none_or(|item| self.items.contains(item));
        estimate.topic.is(self.topic) && (is_item || self.topic.is(&SEATS) || self.topic.is(&TITLES))
    }

    /// What a player shows of the estimates at stake. `None` if the player's model cannot play the changed rules.
    fn vote(
        &self,
        sampler: &Sampler<'_>,
        player: &Player,
        experiment: &mut Experiment<'_>,
    ) -> Result<Option<Vote>, Halt> {
        if player.plan(&sampler.config)?.is_err() {
            return Ok(None);
        }
        let enough = |found: &[Estimate]| {
            let mut at_stake = found.iter().filter(|own| self.is_at_stake(own));
            at_stake.clone().any(Estimate::is_flawed) || at_stake.all(Estimate::is_sound)
        };
        let (mut estimates, _) = sampler.sample(experiment, player, self.topic.games, enough)?;
        estimates.retain(|own| self.is_at_stake(own));
        Ok(Some(Vote { player: player.clone(), estimates }))
    }

    /// Whether the fastest players find the flaw clearly gone. On a topic about best play, one of them is enough.
    fn works(&self, sampler: &Sampler<'_>, experiment: &mut Experiment<'_>) -> Result<bool, Halt> {
        let needs_all = !self.topic.is_about_best_play();
        for Vote { player, .. } in self.votes.iter().filter(|vote| vote.player.speed == self.votes[0].player.speed) {
            let vote = self.vote(sampler, player, experiment)?;
            if vote.is_some_and(|vote| vote.estimates.iter().all(Estimate::is_sound)) != needs_all {
                return Ok(!needs_all);
            }
        }
        Ok(needs_all)
    }

    fn confirm(
        &self,
        candidate: &Candidate<'_>,
        attempt: u64,
        experiment: &mut Experiment<'_>,
    ) -> Result<Option<Cure>, Halt> {
        let mut fresh = candidate.sampler.clone();
        fresh.config = fresh.config.seed(seed_of(fresh.job.seed, FRESH + attempt));
        fresh.thrift *= THRIFT;
        let mut votes = Vec::new();
        for Vote { player, .. } in self.votes {
            votes.extend(self.vote(&fresh, player, experiment)?);
        }
        let after = match judge(self.topic, &votes, fresh.seats) {
            Some(Judgement::Sound(answer)) => Some(answer),
            None => None,
            Some(_) => return Ok(None),
        };
        Ok(Some(Cure { flags: candidate.flags.clone(), after, side_effects: self.side_effects(&fresh, experiment)? }))
    }

    /// What the fastest player shows on every topic that is not about best play, and its other figures.
    fn overview(
        &self,
        sampler: &Sampler<'_>,
        experiment: &mut Experiment<'_>,
    ) -> Result<(Vec<Estimate>, Measurement), Halt> {
        let player = &self.votes[0].player;
        if player.plan(&sampler.config)?.is_err() {
            return Ok(Default::default());
        }
        let enough = |found: &[Estimate]| found.iter().all(Estimate::is_settled);
        let (mut estimates, measured) = sampler.sample(experiment, player, Games::SelfPlay, enough)?;
        estimates.extend(sampler.sample(experiment, player, Games::Watched, enough)?.0);
        Ok((estimates, measured))
    }

    /// The flaws among the estimates `after` a change, on topics that had none before it.
    fn new_flaws<'b>(&self, after: &'b [Estimate]) -> Vec<&'b Estimate> {
        let had_flaw =
            |topic: &Topic| self.votes[0].estimates.iter().any(|own| own.topic.is(topic) && own.excess() > 0.0);
        let flaws = after.iter().filter(|own| own.is_flawed() && !had_flaw(own.topic));
        flaws.sorted_by(|a, b| b.excess().total_cmp(&a.excess())).unique_by(|own| own.topic.name).collect()
    }

    fn side_effects(&self, changed: &Sampler<'_>, experiment: &mut Experiment<'_>) -> Result<Vec<String>, Halt> {
        let (before, figures_before) = self.overview(self.sampler, experiment)?;
        let (after, figures_after) = self.overview(changed, experiment)?;
        let brought = self
            .new_flaws(&after)
            .into_iter()
            .map(|own| format!("It brings a new flaw. {}", own.topic.describe(own.item.as_deref(), own.value, own.ci)));
        let is_cured = |topic: &&Topic| {
            let [before, after] =
                [&before, &after].map(|all| all.iter().filter(|own| own.topic.is(topic)).collect_vec());
            before.iter().any(|own| own.is_flawed()) && !after.is_empty() && after.iter().all(|own| own.is_sound())
        };
        let cured = TOPICS.into_iter().filter(|topic| !topic.is(self.topic)).filter(is_cured);
        let cured = cured.map(|topic| format!("With it, {} as well.", topic.when_sound));
        let moved =
            WATCHED.iter().filter_map(|name| moved(figures_before.find(name, None)?, figures_after.find(name, None)?));
        let moved = moved.collect_vec();
        let moved = (!moved.is_empty()).then(|| format!("It also changes: {}.", moved.join("; ")));
        Ok(brought.chain(cured).chain(moved).collect())
    }
}

/// A phrase on how a figure has changed, if the change is clear and notable.
fn moved(before: &Figure, after: &Figure) -> Option<String> {
    let [then, now] = [before, after].map(|own| own.ci.unwrap_or([own.value; 2]));
    let least = (NOTABLE * before.value).max(0.01);
    let is_notable = (then[0] > now[1] || now[0] > then[1]) && (after.value - before.value).abs() >= least;
    let [then, now] = [before, after].map(|own| shown(own.is_share(), own.value, None));
    is_notable.then(|| format!("{}, from {} to {}", before.title().to_lowercase(), then[0], now[0]))
}
