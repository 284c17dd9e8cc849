//! Decides which players get a vote, and gathers what each of them shows.

use salad_runs::run::Run;

use super::job::{Player, Speed};
use super::sampling::{Estimate, Sampler, looks};
use super::summary::PanelPlayer;
use super::topic::Games;
use crate::competence::{Competence, YARDSTICK};
use crate::experiment::{Experiment, Halt};

/// A player needs this competence to vote. Below it, the player is nearer to random play than to the search.
const COMPETENT: f64 = 0.5;

/// Competence is measured until its interval lies on one side of [`COMPETENT`], and is at most this wide.
const WIDEST: f64 = 0.5;

/// What one player with a vote shows, on every topic.
#[derive(Clone)]
pub(super) struct Vote {
    pub(super) player: Player,
    pub(super) estimates: Vec<Estimate>,
}

/// Measures the competence of each player of the panel, in the panel's order.
pub(super) fn assess(sampler: &Sampler<'_>, experiment: &mut Experiment<'_>) -> Result<Vec<PanelPlayer>, Halt> {
    let mut assessed = Vec::new();
    let mut search_gains = None;
    for player in &sampler.job.panel {
        let mut estimate = None;
        let why = match player.plan(&sampler.config)? {
            Err(refusal) => Some(refusal),
            // The search is level with itself, if it gains anything.
            Ok(_) if player.spec == YARDSTICK && search_gains.is_some() => {
                estimate = (search_gains == Some(true)).then_some((1.0, [1.0; 2]));
                None
            }
            Ok(_) => {
                let found = competence(sampler, player, experiment)?;
                estimate = found.estimate;
                search_gains = search_gains.max(Some(estimate.is_some()));
                match estimate {
                    Some((value, _)) => (value < COMPETENT).then(|| {
                        format!("its competence under these rules is {value:.2}, and a vote takes {COMPETENT}")
                    }),
                    None => found.is_below_random.then(|| "it plays these rules worse than random".to_owned()),
                }
            }
        };
        let (competence, ci) = estimate.unzip();
        let [agent, spec] = [player.label.clone(), player.spec.clone()];
        assessed.push(PanelPlayer { agent, spec, table: sampler.seats, competence, ci, votes: why.is_none(), why });
        experiment.advance();
    }
    Ok(assessed)
}

fn competence(sampler: &Sampler<'_>, player: &Player, experiment: &mut Experiment<'_>) -> Result<Competence, Halt> {
    let config = Competence::tournament(&sampler.config, &player.spec)?;
    let mut found = Competence { estimate: None, is_below_random: false };
    for games in looks(sampler.budget(Speed::Search)) {
        let measured = experiment.measure(Run::in_memory(&config.clone().games(games))?)?;
        found = Competence::of(&measured, &player.label, sampler.job.facts.lowest_wins(), sampler.seats);
        if found.estimate.is_some_and(|(_, [low, high])| high - low <= WIDEST && !(low..=high).contains(&COMPETENT)) {
            break;
        }
    }
    Ok(found)
}

/// Has each of the `players` answer every topic, on the same deals.
pub(super) fn votes(
    sampler: &Sampler<'_>,
    players: &[&Player],
    experiment: &mut Experiment<'_>,
) -> Result<Vec<Vote>, Halt> {
    let mut votes = Vec::<Vote>::new();
    for &player in players {
        let mut estimates = Vec::new();
        for games in [Games::SelfPlay, Games::Watched, Games::AgainstRandom, Games::AgainstSimple] {
            // Once one player has cleared the game on a topic about best play, the others need only a first look.
            let clears = |own: &Estimate| own.topic.games == games && own.topic.is_about_best_play() && own.is_sound();
            let is_cleared = votes.iter().flat_map(|vote| &vote.estimates).any(clears);
            let enough = |found: &[Estimate]| is_cleared || found.iter().all(Estimate::is_settled);
            estimates.extend(sampler.sample(experiment, player, games, enough)?.0);
        }
        votes.push(Vote { player: player.clone(), estimates });
        experiment.advance();
    }
    Ok(votes)
}
