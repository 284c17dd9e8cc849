//! What `mc` makes of a decision: hints, `--explain`, and the review after a game.
//!
//! It goes by the view of the seat to move, with random streams that owe nothing to the deal.

use itertools::Itertools;
use salad_agents::{Goal, Search};
use salad_engine::{Move, Rng};
use statrs::statistics::Statistics;

use super::{Lines, Told, Voice, counted, mover};
use crate::Error;
use crate::error::Result;
use crate::text::grouped;

pub(crate) const WORLDS: u32 = 1024;

/// A review takes a second look at so many decisions, and names so many.
const SUSPECTS: usize = 12;
const NAMED: usize = 5;

/// The second look is this many fresh samples, and a cost must stand this many standard errors above nothing.
const SAMPLES: u64 = 8;
const CLEAR: f64 = 3.0;

pub(crate) struct Coach<'a, G: Told> {
    game: &'a G,
    search: Search<G>,
    worlds: u32,
    voice: Voice,
}

/// A move or a whole slough, and the state that it began in.
pub(crate) struct Decision<G: Told> {
    pub(crate) state: G::State,
    pub(crate) steps: Vec<Move>,
}

struct Slip<'a, G: Told> {
    decision: &'a Decision<G>,
    better: Vec<Move>,
    cost: f32,
}

impl<'a, G: Told> Coach<'a, G> {
    pub(crate) fn new(game: &'a G, worlds: u32, voice: Voice) -> Self {
        let goal = if G::LOWEST_WINS { Goal::Points } else { Goal::Win };
        Self { game, search: Search::flat(game, worlds).goal(game, goal), worlds, voice }
    }

    /// Each legal move with its value, the best first.
    fn values(&mut self, state: &G::State, sample: u64) -> Result<Vec<(Move, f32)>> {
        let mut rng = Rng::new(sample << 32 | u64::from(self.game.decisions(state)));
        let mut values = self.search.appraise(mover(self.game, state), &mut rng).map_err(Error::failure)?;
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(values)
    }

    /// What the values are.
    pub(crate) fn legend(&self) -> String {
        format!("{}, by mc over {} worlds", G::WORTH.name, grouped(self.worlds.into()))
    }

    pub(crate) fn hint(&mut self, state: &G::State) -> Result<Lines> {
        let values = self.values(state, 0)?.into_iter().map(|(step, value)| {
            format!("{:>8}  {}", (G::WORTH.shown)(value), self.game.option(state, step, self.voice))
        });
        Ok([format!("The {}, best first:", self.legend())].into_iter().chain(values).collect())
    }

    /// One line, with the move that was made in brackets.
    pub(crate) fn explain(&mut self, state: &G::State, made: Move) -> Result<String> {
        let mut values = self.values(state, 0)?.into_iter().map(|(step, value)| {
            let entry = format!("{} {}", self.game.option(state, step, self.voice), (G::WORTH.shown)(value));
            if step == made { format!("[{entry}]") } else { entry }
        });
        let seat = self.voice.seat(mover(self.game, state).seat());
        Ok(format!("    {seat}: {}", values.join(if G::HAS_FOOD { " | " } else { "  " })))
    }

    /// What it would do in the same number of steps.
    fn advice(&mut self, Decision { state, steps }: &Decision<G>) -> Result<Vec<Move>> {
        let mut advice = Vec::new();
        while advice.len() < steps.len() {
            advice.push(self.values(&self.after(state, &advice)?, 0)?[0].0);
        }
        Ok(advice)
    }

    fn after(&self, state: &G::State, steps: &[Move]) -> Result<G::State> {
        let mut state = state.clone();
        steps.iter().try_for_each(|&step| self.game.play(&mut state, step))?;
        Ok(state)
    }

    /// How much more the `better` steps are worth than those taken, in one sample of worlds.
    fn cost(&mut self, Decision { state, steps }: &Decision<G>, better: &[Move], sample: u64) -> Result<f32> {
        if steps == better {
            return Ok(0.0);
        }
        let [own, better] = [steps, better].map(|steps| steps.iter().copied().sorted().collect_vec());
        let last = own.len() - 1;
        let owns = self.values(&self.after(state, &own[..last])?, sample)?;
        // Unless they are sloughs that part before the last card, one search values both.
        let apart = own[..last] != better[..last];
        let betters = apart.then(|| self.values(&self.after(state, &better[..last])?, sample)).transpose()?;
        let worth =
            |values: &[(Move, f32)], step| values.iter().find(|(own, _)| *own == step).map_or(0.0, |found| found.1);
        Ok(worth(betters.as_ref().unwrap_or(&owns), better[last]) - worth(&owns, own[last]))
    }

    /// The costliest decisions. The worst of many noisy costs is mostly noise, so each is measured again on fresh
    /// worlds, and only that figure is told.
    pub(crate) fn review(&mut self, decisions: &[Decision<G>]) -> Result<Lines> {
        let mut suspects = Vec::new();
        for decision in decisions {
            let better = self.advice(decision)?;
            suspects.push(Slip { decision, cost: self.cost(decision, &better, 0)?, better });
        }
        let mut slips = Vec::new();
        for slip in costliest(suspects).take(SUSPECTS) {
            let costs = (1..=SAMPLES).map(|sample| self.cost(slip.decision, &slip.better, sample).map(f64::from));
            let costs: Vec<f64> = costs.collect::<Result<_>>()?;
            let cost = costs.iter().mean();
            let error = costs.iter().std_dev() / (SAMPLES as f64).sqrt();
            slips.extend((cost > CLEAR * error).then_some(Slip { cost: cost as f32, ..slip }));
        }

        let count = counted(decisions.len(), "decision");
        let mut lines = vec![self.voice.bold(format!("Review of your {count}, by mc, from what you could see"))];
        for (place, Slip { decision: Decision { state, steps }, better, cost }) in
            costliest(slips).take(NAMED).enumerate()
        {
            let [own, better] = [steps, &better]
                .map(|steps| steps.iter().sorted().map(|&step| self.game.option(state, step, self.voice)).join(" "));
            lines.push(format!("{}. {}", place + 1, self.game.moment(state, self.voice)));
            lines.push(format!("   You chose {own}. Better was {better}, for {}.", (G::WORTH.cost)(cost)));
        }
        if lines.len() == 1 {
            lines.push("It finds none that was clearly costly.".to_owned());
        }
        Ok(lines)
    }
}

fn costliest<G: Told>(slips: Vec<Slip<'_, G>>) -> impl Iterator<Item = Slip<'_, G>> {
    slips.into_iter().filter(|slip| slip.cost >= G::WORTH.trifle).sorted_by(|a, b| b.cost.total_cmp(&a.cost))
}
