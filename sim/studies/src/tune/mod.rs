//! `salad tune`: a search for the rules that bring some figures to their targets, under limits.
//!
//! A *goal* is a `--target` or a limit (`--keep`). A *candidate* is one value for each key of `--vary`, and under
//! `--pick` a deck too. A *miss* is how far a candidate's figure is from a goal. A *trial* is a candidate that is
//! measured again on fresh deals, since the search's winner won partly by the luck of the search's own deals.

pub mod goal;
mod handicaps;
mod job;
mod score;
mod search;
mod space;
pub mod summary;
mod surrogate;
mod winner;

use itertools::Itertools;
use salad_base::{Error, Result};
use salad_play::games::figures::overview;
use salad_runs::config::Config;
use salad_runs::plan::entrant::label_of;
use salad_runs::store::{FIGURES, figures_csv};
use serde_json::Map;

use self::goal::{BySetting, Relation};
pub use self::job::{BEST, TuneJob};
use self::score::{Miss, Score};
use self::search::{Arena, CandidateSearch, Measured, SearchOutcome};
use self::space::Candidate;
use self::summary::{Overview, Trial, Tuning};
use crate::experiment::{Experiment, Halt, Measurement, StudyResults, seed_of};

/// Each part of the job has a number, which chooses its deals. The trials on fresh deals are part 0, and the search's
/// rounds are parts 1 and up.
const FRESH: u64 = 0;

const MOST_ALTERNATIVES: usize = 4;

/// With fewer games than this, a figure may have the same value in all of them by chance.
const MANY_GAMES: u64 = 64;

struct Tuner<'a, 'b> {
    job: &'a TuneJob,
    experiment: Experiment<'b>,
    /// The round that is being played, and the results of the unchanged rules in it, if a goal needs them.
    now: Option<(u64, BySetting)>,
    /// Each trial's figures in each setting, for `figures.csv`.
    measured: Vec<(String, BySetting)>,
}

/// Plays the job to its end, and saves its results.
pub fn tune(job: &TuneJob, experiment: Experiment<'_>) -> Result<StudyResults<Tuning>, Halt> {
    let mut tuner = Tuner { job, experiment, now: None, measured: Vec::new() };
    let found = CandidateSearch::new(&job.space, &mut tuner, job.seed, job.games).run(job.candidates)?;
    let Some((best, _)) = found.finalists.first() else {
        return Err(Error::bad_input("no candidate has every figure that the goals name").into());
    };
    let others = alternatives(job, &found);
    let checks = if job.options.check.is_empty() { 0 } else { 2 };
    tuner.experiment.begin("Measuring on fresh deals", 2 + others.len() + checks);

    let base = job.base.clone().with(|config| config.run.ladder = Some(job.ladder));
    let (before, now) = tuner.trial("before", &base, None, job.games, None)?;
    let mut fresh = |name: &str, own| tuner.trial(name, &base, Some(own), job.games, Some(&now)).map(|found| found.0);
    let best_trial = fresh("best", best)?;
    let alternatives: Vec<Trial> = others.iter().map(|(name, other)| fresh(name, other)).try_collect()?;
    let checks = if checks > 0 { tuner.check(best)? } else { Vec::new() };

    let winner = job.space.config(&job.base, best)?;
    let played = [winner.clone()].into_iter().chain((!checks.is_empty()).then(|| job.checking(&winner)));
    let mut outlines = Vec::new();
    for config in played {
        outlines.extend(job.runs(config, job.seed, job.games)?.into_iter().map(|(_, run)| run.into_outline()));
    }
    let notices = outlines.iter().flat_map(|outline| &outline.options.notices.setting);
    tuner.experiment.notices.extend(notices.cloned());
    let outline = &outlines[0];
    let out_of_reach = is_out_of_reach(job, &found, alternatives.iter().chain([&best_trial]));
    let tuning = Tuning {
        met: best_trial.met,
        best: best_trial,
        before,
        alternatives,
        checks,
        checked_by: job.options.check.iter().map(|agent| label_of(agent)).unique().collect(),
        game: outline.options.game.to_owned(),
        seed: job.seed,
        fresh_seed: seed_of(job.seed, FRESH),
        tolerance: job.tolerance,
        candidates: found.tried.len(),
        unplayable: found.unplayable,
        exhaustive: found.is_exhaustive,
        out_of_reach,
        games: tuner.experiment.games,
    };
    let mut files = winner::files(outline, &tuning.best)?;
    files.push((FIGURES, tuner.figures_csv()));
    Ok(tuner.experiment.finish(&files, tuning)?)
}

impl Tuner<'_, '_> {
    fn results(&mut self, config: Config, part: u64, games: u64) -> Result<BySetting, Halt> {
        let runs = self.job.runs(config, seed_of(self.job.seed, part), games)?;
        let measured = runs.into_iter().map(|(setting, run)| {
            let labels = run.labels();
            Ok((setting, self.job.handicapped.renamed(self.experiment.measure(run)?, &labels)))
        });
        measured.collect()
    }

    /// Measures a candidate on the fresh deals, or the unchanged rules if there is no candidate. `now` has the results
    /// of the unchanged rules, for goals such as `rounds<=now`.
    fn trial(
        &mut self,
        name: &str,
        base: &Config,
        candidate: Option<&Candidate>,
        games: u64,
        now: Option<&BySetting>,
    ) -> Result<(Trial, BySetting), Halt> {
        let TuneJob { space, goals, tolerance, .. } = self.job;
        let config = candidate.map_or_else(|| Ok(base.clone()), |own| space.config(base, own))?;
        let results = self.results(config, FRESH, games)?;
        self.experiment.advance();
        let readings = goals.iter().map(|goal| goal.read(&results, now.unwrap_or(&results), *tolerance)).collect_vec();
        let deck = candidate.map(|own| space.deck(own)).transpose()?.flatten();
        let first = &results[0].1;
        let balance =
            |own: &Measurement| own.figures.iter().filter(|figure| overview::shows(figure)).cloned().collect();
        let settings =
            results.iter().filter_map(|(name, own)| Some(Overview { setting: name.clone()?, balance: balance(own) }));
        let set = candidate.map(|own| space.set(own)).unwrap_or_default();
        let trial = Trial {
            name: name.to_owned(),
            handicaps: self.job.handicapped.points(&set),
            set,
            foods: deck.iter().flat_map(|deck| deck.foods()).map(|food| food.name.clone()).collect(),
            met: readings.iter().all(|own| !own.is_empty() && own.iter().all(|reading| reading.met)),
            games: first.games,
            figures: readings.concat(),
            balance: balance(first),
            settings: settings.collect(),
        };
        self.measured.push((name.to_owned(), results.clone()));
        Ok((trial, results))
    }

    /// Measures the unchanged rules and the best candidate with the agents of `--check`.
    fn check(&mut self, best: &Candidate) -> Result<Vec<Trial>, Halt> {
        let base = self.job.checking(&self.job.base);
        let games = self.job.check_games;
        let (before, now) = self.trial("before, checked", &base, None, games, None)?;
        Ok(vec![before, self.trial("best, checked", &base, Some(best), games, Some(&now))?.0])
    }

    fn figures_csv(&self) -> Vec<u8> {
        figures_csv::lists_to_csv(self.measured.iter().flat_map(|(name, results)| {
            results.iter().map(move |(setting, own)| {
                let keys = [("candidate", name.clone()), ("setting", setting.clone().unwrap_or_default())];
                (Map::from_iter(keys.map(|(key, value)| (key.to_owned(), value.into()))), own.figures.clone())
            })
        }))
    }
}

impl Arena for Tuner<'_, '_> {
    fn begin(&mut self, stage: String, candidates: usize) {
        self.experiment.begin(stage, candidates);
    }

    fn misses(&mut self, candidate: &Candidate, round: u64, games: u64) -> Result<Option<Vec<Miss>>, Halt> {
        let TuneJob { space, base, goals, tolerance, .. } = self.job;
        if goals.iter().any(|goal| goal.is_relative()) && self.now.as_ref().is_none_or(|(own, _)| *own != round) {
            self.now = Some((round, self.results(base.clone(), round, games)?));
        }
        let results = match self.results(space.config(base, candidate)?, round, games) {
            Err(Halt::Failed(error)) if error.is_unplayable() => return Ok(None),
            results => results?,
        };
        self.experiment.advance();
        let now = self.now.as_ref().map_or(&results, |(_, now)| now);
        let by_goal = goals.iter().enumerate().map(|(place, goal)| {
            let readings = Some(goal.read(&results, now, *tolerance)).filter(|readings| !readings.is_empty())?;
            Some(readings.iter().map(|reading| Miss::new(place, reading, *tolerance)).collect_vec())
        });
        Ok(by_goal.collect::<Option<Vec<_>>>().map(|misses| misses.concat()))
    }
}

/// Whether every candidate clearly misses a goal. This test treats a figure that has no interval as exact. That is safe
/// only after many games, so the answer is `false` for a small job. It is also `false` if the goals include figures of
/// single cards or foods, since those may lack an interval even then.
fn is_out_of_reach<'a>(job: &TuneJob, found: &SearchOutcome, mut shown: impl Iterator<Item = &'a Trial>) -> bool {
    let has_intervals = job.games >= MANY_GAMES && job.base.run.figures.is_none();
    let misses_again = |trial: &Trial| trial.figures.iter().any(|own| Miss::new(0, own, job.tolerance).is_clear());
    has_intervals
        && found.is_exhaustive
        && found.tried.values().all(|misses| misses.iter().any(Miss::is_clear))
        && shown.all(misses_again)
}

/// Other candidates that are worth showing, each with a name that says why: the runners-up, the best candidate if one
/// limit were dropped, and the best candidate for one target alone.
fn alternatives(job: &TuneJob, found: &SearchOutcome) -> Vec<(String, Candidate)> {
    let (best, best_misses): &Measured = &found.finalists[0];
    let targets = job.goals.iter().filter(|goal| goal.relation == Relation::Near).count();
    let by_goal = job.goals.iter().enumerate().filter_map(|(place, goal)| {
        let is_limit = goal.relation != Relation::Near;
        let counts = |miss: &&Miss| if is_limit { miss.goal != place } else { miss.is_limit || miss.goal == place };
        // Early rounds are noisy, so a candidate is taken to miss each target by one standard error more.
        let score = |misses: &[Miss]| {
            let cautious =
                |miss: &Miss| Miss { by: if miss.is_limit { miss.by } else { miss.by.abs() + miss.error }, ..*miss };
            Score::new(&misses.iter().filter(counts).map(cautious).collect_vec(), 0.0)
        };
        let (other, misses) = found.tried.iter().min_by(|(_, a), (_, b)| score(a).order(&score(b)))?;
        let gives_it_up = misses.iter().any(|miss| miss.goal == place && miss.by > 0.0);
        let matters = if is_limit { gives_it_up } else { targets > 1 };
        let name = format!("{} {}", if is_limit { "without" } else { "best for" }, goal.text);
        (matters && score(misses) < score(best_misses)).then(|| (name, other.clone()))
    });
    let mut finalists =
        ["second", "third"].iter().zip(&found.finalists[1..]).map(|(name, (own, _))| (name.to_string(), own.clone()));
    let all = finalists.next().into_iter().chain(by_goal).chain(finalists);
    all.filter(|(_, other)| other != best).unique_by(|(_, other)| other.clone()).take(MOST_ALTERNATIVES).collect()
}
