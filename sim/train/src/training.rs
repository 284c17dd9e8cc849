//! A training run from start to finish: rounds, evaluations and checkpoints.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use salad::Error;
use salad::agents::internal::Format;
use salad::agents::{Learned, Model, Search};
use salad::engine::{Deal, Rng};
use salad::internal::{
    Decks, EnvSpec, INTERRUPTED, Method, Point, SimGame, Stop, Store, TrainPlan, grouped, print, shell_line, tell,
};

use crate::checkpoint::Checkpoint;
use crate::learner::Pace;
use crate::progress::{Progress, figures};
use crate::samples::Samples;

/// The batches of games in a round, and how many of them meet a past self in self-play.
const BATCHES: usize = 8;
const AGAINST_POOL: usize = 2;

/// How many past selves are kept. One joins at each evaluation.
const POOL: usize = 4;

/// Into how many parts the evaluations cut the budget.
const EVALUATIONS: f64 = 12.0;

/// The most training that a kill can lose, beyond the round under way.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

struct Training<'a, G: SimGame> {
    plan: &'a TrainPlan,
    specs: &'a [EnvSpec<G>],
    device: tch::Device,
    store: Store,
    state: Checkpoint,
    /// When `state.seconds` was last brought up to date.
    clocked: Instant,
}

/// Trains until the budget is spent or the user stops it. Returns the exit status.
pub(crate) fn run<G: SimGame>(plan: &TrainPlan, device: tch::Device) -> Result<u8, Error> {
    let stop = Stop::listen_once();
    let (store, saved) = plan.begin(Checkpoint::from_bytes::<G>)?;
    let format = if plan.recipe.model_format == 1 { Format::Floats } else { Format::Integers };
    let state =
        saved.unwrap_or_else(|| Checkpoint::new::<G>(format, plan.origin.encoding, plan.recipe.width, plan.seed()));
    plan.notices().iter().for_each(|notice| tell(&format!("note: {notice}")));
    let model = store.model().display().to_string();
    let place = if device.is_cuda() { "GPU" } else { "CPU" };
    let start = if state.rounds > 0 { format!(" from step {}", grouped(state.steps())) } else { String::new() };
    tell(&format!("Training {}{start} on the {place} with seed {}, into {model}", G::NAME, plan.seed()));

    let mut training = Training { plan, specs: plan.specs::<G>(), device, store, state, clocked: Instant::now() };
    let finished = training.go_on(&stop)?;
    let Training { state, store, .. } = training;
    if let Some(best) = state.curve.iter().rfind(|point| point.best) {
        let steps = grouped(best.steps);
        let curve = store.curve();
        print(&format!("Best model, after {steps} steps: {}\nLearning curve: {}\n", figures(best), curve.display()))?;
    }
    if !finished {
        tell(&format!("Interrupted. To go on: {}", shell_line(&["salad", "train", "--resume", &model])));
        return Ok(INTERRUPTED);
    }
    print(&format!("To play it: {}\n", plan.play_command()))?;
    Ok(0)
}

impl<G: SimGame> Training<'_, G> {
    /// Returns whether the budget was spent.
    fn go_on(&mut self, stop: &Stop) -> Result<bool, Error> {
        let progress = Progress::new();
        if self.state.curve.is_empty() {
            progress.show(&self.evaluate(None)?);
        } else if self.done() >= 1.0 {
            tell("note: its budget is spent; to train it further, give a larger total with --minutes or --steps");
        }
        // A kill may have left the model and the curve ahead of the checkpoint.
        self.save()?;
        self.store.save_model(&self.state.best)?;
        self.store.rewind_curve(&self.state.curve)?;

        let mut saved = Instant::now();
        while self.done() < 1.0 && !stop.heard() {
            let part = (self.done() * EVALUATIONS) as u32;
            let entropy = self.round()?;
            self.clock();
            progress.advance(self.done(), self.state.steps(), self.state.seconds);
            let due = (self.done() * EVALUATIONS) as u32 > part;
            if due {
                let point = self.evaluate(entropy)?;
                if point.best {
                    self.store.save_model(&self.state.best)?;
                }
                self.store.extend_curve(&point)?;
                progress.show(&point);
            }
            if due || saved.elapsed() >= CHECKPOINT_EVERY {
                self.save()?;
                saved = Instant::now();
            }
        }
        self.save()?;
        Ok(self.done() >= 1.0)
    }

    /// The share of the budget that is spent, up to 1.
    fn done(&self) -> f64 {
        let recipe = &self.plan.recipe;
        // However short the time, there is one round. The last evaluation takes as long as the first did.
        let seconds = self
            .state
            .curve
            .first()
            .filter(|_| self.state.rounds > 0)
            .map_or(0.0, |first| self.state.seconds + first.seconds);
        let by_time = recipe.minutes.map_or(0.0, |minutes| seconds / (60.0 * minutes));
        by_time.max(recipe.steps.map_or(0.0, |steps| self.state.steps() as f64 / steps as f64)).min(1.0)
    }

    fn clock(&mut self) {
        self.state.seconds += std::mem::replace(&mut self.clocked, Instant::now()).elapsed().as_secs_f64();
    }

    fn save(&self) -> Result<(), Error> {
        self.store.save_checkpoint(&self.state.to_bytes::<G>(&self.plan.origin).map_err(Error::failed)?)
    }

    /// Plays and learns once. Returns the mean entropy, if there was any decision to make.
    fn round(&mut self) -> Result<Option<f64>, Error> {
        let recipe = &self.plan.recipe;
        let left = 1.0 - self.done();
        let mut seeds = Deal::new(self.plan.seed(), self.state.rounds).seating();
        let mut streams = |count: usize| (0..count).map(|_| Rng::new(seeds.next_u64())).collect::<Vec<_>>();
        let model = self.state.model::<G>(&self.plan.origin);
        let batches = streams(BATCHES).into_par_iter().with_max_len(1).enumerate();
        let batches = batches.map(|(batch, mut rng)| self.play(batch, &model, &mut rng));
        let batches = batches.collect::<Result<Vec<_>, Error>>()?;

        let learning_rate = recipe.learning_rate * left;
        let entropy = recipe.entropy * left.max(0.2);
        let pace = Pace { method: recipe.method, device: self.device, learning_rate, entropy };
        let before = self.state.steps();
        let heads = self.state.learners.iter_mut().zip(streams(G::HEADS.len())).enumerate();
        let heads =
            heads.map(|(head, (learner, rng))| (batches.iter().map(|batch| &batch[head]).collect(), learner, rng));
        let mut heads: Vec<(Vec<&Samples>, _, _)> = heads.collect();
        // The busiest heads start first, so that the threads finish together.
        heads.sort_by_key(|(samples, ..)| {
            std::cmp::Reverse(samples.iter().map(|samples| samples.inputs.actions.len()).sum::<usize>())
        });
        let heads = heads.into_iter().par_bridge();
        let mut entropies: Vec<f64> =
            heads.map(|(samples, learner, mut rng)| learner.learn(&samples, pace, &mut rng)).collect();
        // They come in any order, and their sum must not depend on it.
        entropies.sort_by(f64::total_cmp);

        self.state.rounds += 1;
        if !self.state.learners.iter().flat_map(|learner| &learner.network.weights).all(|weight| weight.is_finite()) {
            return Err(Error::failure("training diverged; start again with a lower --learning-rate"));
        }
        if self.state.steps() == 0 {
            return Err(Error::bad_input("these rules never give a seat a choice, so there is nothing to learn"));
        }
        let steps = self.state.steps() - before;
        Ok((steps > 0).then(|| entropies.iter().sum::<f64>() / steps as f64))
    }

    fn play(&self, batch: usize, model: &Model, rng: &mut Rng) -> Result<Vec<Samples>, Error> {
        let recipe = &self.plan.recipe;
        let pool = &self.state.pool;
        // The extra step each round keeps a setting from always falling to the same batch.
        let round = self.state.rounds as usize;
        let spec = &self.specs[(round * BATCHES + (batch + round) % BATCHES) % self.specs.len()];
        let game = match recipe.decks {
            Some(Decks::Varied) => spec.with_deck(&crate::decks::made_up(rng)?)?,
            _ => spec.game.clone(),
        };
        let teacher = (recipe.method == Method::Search).then(|| Search::flat(&game, recipe.worlds));
        let mut games = spec.environment(game, G::FACTS.training.batch_games)?;
        if spec.opponent.is_none() && batch >= BATCHES - AGAINST_POOL && !pool.is_empty() {
            let past = &pool[rng.below(pool.len())];
            games = games.against(|game| Learned::unchecked(game, past.clone()));
        }
        crate::play::play(games, model, teacher, rng)
    }

    /// Adds a point to the curve, and the model to the pool.
    fn evaluate(&mut self, entropy: Option<f64>) -> Result<Point, Error> {
        let model = Arc::new(self.state.model::<G>(&self.plan.origin));
        let figures = self.plan.evaluate::<G>(&model)?;
        let mean = figures.mean;
        self.clock();
        let Checkpoint { curve, rounds, seconds, .. } = &self.state;
        // An untrained model cannot be played, so any trained one replaces it.
        let beaten =
            |point: &Point| point.steps > 0 && if G::LOWEST_WINS { point.mean < mean } else { point.mean > mean };
        let point = Point {
            steps: self.state.steps(),
            seconds: (seconds * 100.0).round() / 100.0,
            entropy: entropy.map(|entropy| (entropy * 1e4).round() / 1e4),
            best: !curve.iter().any(beaten),
            ..figures
        };
        if *rounds > 0 && self.specs.iter().any(|spec| spec.opponent.is_none() && spec.game.players() > 1) {
            self.state.pool.push(model.clone());
            self.state.pool.drain(..self.state.pool.len().saturating_sub(POOL));
        }
        if point.best {
            self.state.best = model.to_bytes();
        }
        self.state.curve.push(point.clone());
        Ok(point)
    }
}
