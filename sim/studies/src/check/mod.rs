//! `salad check`: a verdict on a game that holds whoever plays.
//!
//! A *panel* of unlike players plays the same deals. Each player that is competent under the rules has a *vote* on each
//! *topic*, such as whether the seats are fair. A *finding* is a flaw that some player clearly shows, and it is *agreed*
//! if every player with a vote shows it. For an agreed finding, the check looks for a *cure*.

mod changes;
mod cure;
mod job;
mod judgement;
mod panel;
mod sampling;
pub mod summary;
pub mod topic;

use itertools::Itertools;
use salad_runs::store::{FIGURES, InputFile, figures_csv};
use salad_stats::summary::Figure;
use serde_json::Map;

use self::cure::Flaw;
pub use self::job::CheckJob;
use self::judgement::{Judgement, judge};
use self::panel::Vote;
use self::sampling::Sampler;
use self::summary::{Finding, Verdict};
use self::topic::{SIMPLE_STRATEGY, TOPICS, Topic};
use crate::experiment::{Experiment, Halt, StudyResults};

/// Plays the job to its end, and saves its results.
pub fn check(job: &CheckJob, mut experiment: Experiment<'_>) -> Result<StudyResults<Verdict>, Halt> {
    let mut verdict = Verdict { game: job.facts.name.to_owned(), seed: job.seed, ..Verdict::default() };
    let mut findings = Vec::new();
    let mut figures = Vec::new();
    let mut files = Vec::new();
    for (seats, config) in &job.tables {
        let stage =
            |words: &str| if job.tables.len() > 1 { format!("{seats} players: {words}") } else { words.to_owned() };
        experiment.begin(stage("Measuring competence"), job.panel.len());
        let sampler = Sampler::new(job, *seats, config.clone(), &mut experiment)?;
        let assessed = panel::assess(&sampler, &mut experiment)?;
        let voters =
            job.panel.iter().zip(&assessed).filter(|(_, own)| own.votes).map(|(player, _)| player).collect_vec();
        verdict.players.extend(assessed);

        experiment.begin(stage("The panel plays"), voters.len());
        let votes = panel::votes(&sampler, &voters, &mut experiment)?;
        figures.extend(votes.iter().map(|vote| figures_of(vote, *seats)));

        let mut flaws = Vec::new();
        for topic in TOPICS {
            match judge(topic, &votes, *seats) {
                Some(Judgement::Flawed(found)) => flaws.push((topic, found)),
                Some(Judgement::Sound(answer)) => verdict.sound.push(answer),
                Some(Judgement::Unsettled(answer)) => verdict.unsettled.push(answer),
                None => {}
            }
        }
        experiment.begin(stage("Trying cures"), flaws.len());
        for (topic, mut found) in flaws {
            files.extend(complete(topic, &mut found, &sampler, &votes, &mut experiment)?);
            findings.extend(found);
            experiment.advance();
        }
    }
    findings.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    verdict.findings = findings.into_iter().map(|(_, finding)| finding).collect();
    verdict.games = experiment.games;
    files.push((FIGURES.to_owned(), figures_csv::lists_to_csv(figures.into_iter())));
    let files = files.iter().map(|(name, content)| (name.as_str(), content.clone())).collect_vec();
    Ok(experiment.finish(&files, verdict)?)
}

/// Adds what takes more games to the findings of one topic: the cure, and the name of a simple strategy. Returns any
/// file that the cure needs.
fn complete(
    topic: &'static Topic,
    found: &mut [(f64, Finding)],
    sampler: &Sampler<'_>,
    votes: &[Vote],
    experiment: &mut Experiment<'_>,
) -> Result<Option<InputFile>, Halt> {
    let mut agreed = found.iter_mut().map(|(_, finding)| finding).filter(|finding| finding.agreed).collect_vec();
    let Some(first) = agreed.first_mut() else { return Ok(None) };
    if topic.is(&SIMPLE_STRATEGY)
        && let Some((_, rules)) = sampler.simple_strategy(experiment)?.split_once(':')
    {
        first.text += &format!(" The rules are {rules}, which `salad strategy` spells out.");
    }
    let items = agreed.iter().filter_map(|finding| finding.answer.item.clone()).collect();
    let Some((cure, file)) = (Flaw { topic, items, sampler, votes }).cure(experiment)? else { return Ok(None) };
    agreed.into_iter().for_each(|finding| finding.cure = Some(cure.clone()));
    Ok(file)
}

/// One player's rows of `figures.csv`, with the keys that tell them from the other players' rows.
fn figures_of(vote: &Vote, seats: usize) -> (Map<String, serde_json::Value>, Vec<Figure>) {
    let keys = [("players".to_owned(), seats.into()), ("agent".to_owned(), vote.player.label.clone().into())];
    let figures = vote.estimates.iter().map(|own| Figure {
        figure: own.topic.name.to_owned(),
        item: own.item.clone(),
        value: own.value,
        ci: own.ci,
    });
    (Map::from_iter(keys), figures.collect())
}
