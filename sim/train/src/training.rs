//! A training run from start to finish: rounds, evaluations and checkpoints.
//!
//! A round plays some batches of games and learns from them. A step is one decision of the model's, and the budget is the
//! minutes or steps that the user allows. An evaluation measures the model against a fixed opponent, and adds a point
//! to the learning curve. A head is the model's network for one kind of decision.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use salad::Error;
use salad::agents::{Learned, Model, Search};
use salad::engine::{Deal, Rng};
use salad::internal::{
    Decks, EnvSpec, INTERRUPTED, Method, PlayoutPolicy, Point, RoundStats, SimGame, Stop, Store, TrainPlan, grouped,
    print, shell_line, tell,
};

use crate::checkpoint::TrainingState;
use crate::learner::Pace;
use crate::loss::Losses;
use crate::play::Rewarded;
use crate::progress::{ProgressDisplay, figures};
use crate::record::RoundRecorder;
use crate::samples::Samples;

/// The batches of games in a round. A long run has up to `MOST_BATCHES`, to fill its larger gradient updates.
const BATCHES: usize = 8;
const MOST_BATCHES: usize = 32;

/// In self-play, one batch in this many is played against an earlier version of the model.
const AGAINST_POOL: usize = 8;

/// A batch under rules drawn at random has this many games. Most such games are short, and each new rule set takes
/// some time to prepare.
const RANDOM_GAMES: usize = 64;

/// How many earlier versions of the model are kept in the pool of opponents. One joins at each evaluation.
const POOL: usize = 4;

/// After this many steps a run counts as long: each gradient update takes more decisions, and hidden units that have
/// stopped learning get new weights.
const LONG: f64 = 2e6;

/// How many evaluations are spread over the budget.
const EVALUATIONS: f64 = 12.0;

/// How many rounds have their statistics recorded, spread over the budget. A shorter run records every round.
const RECORDED: f64 = 1000.0;

/// How often a checkpoint is saved. A killed run loses at most this much training, plus the round under way.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

struct Training<'a, G: SimGame> {
    plan: &'a TrainPlan,
    /// The setups to train on. Each has its own rules, table and opponent.
    specs: &'a [EnvSpec<G>],
    device: tch::Device,
    store: &'a Store,
    state: TrainingState,
    /// When `state.seconds` was last brought up to date.
    clocked: Instant,
    /// The samples of each batch of the last round, by head. Each round reuses their memory.
    samples: Vec<Vec<Samples>>,
}

/// Trains until the budget is spent or the user stops it. Returns the exit status.
pub(crate) fn run<G: SimGame>(plan: &TrainPlan, device: tch::Device) -> Result<u8, Error> {
    let stop = Stop::listen_once();
    let (store, saved) = plan.begin(TrainingState::from_bytes::<G>)?;
    let state = saved.unwrap_or_else(|| TrainingState::new::<G>(plan));
    plan.notices().iter().for_each(|notice| tell(&format!("note: {notice}")));
    tell(&plan.setting());
    let model = store.model().display().to_string();
    let place = if device.is_cuda() { "GPU" } else { "CPU" };
    let start = if state.rounds > 0 { format!(" from step {}", grouped(state.steps())) } else { String::new() };
    tell(&format!("Training {}{start} on the {place} with seed {}, into {model}", G::NAME, plan.seed()));

    let specs = plan.specs::<G>();
    // An opponent may be an outside program. Its processes live as long as any copy of its agent does, so one copy is
    // held for the whole run.
    let _opponents: Vec<_> = specs.iter().filter_map(|spec| Some(spec.opponent.as_ref()?(&spec.game))).collect();
    let clocked = Instant::now();
    let mut training = Training { plan, specs, device, store: &store, state, clocked, samples: Vec::new() };
    let finished = training.go_on(&stop)?;
    let state = training.state;
    if let Some(best) = state.curve.iter().rfind(|point| point.best) {
        let steps = grouped(best.steps);
        let curve = store.curve();
        let figures = figures(best, plan.eval_opponent());
        print(&format!("Best model, after {steps} steps: {figures}\nLearning curve: {}\n", curve.display()))?;
    }
    if !finished {
        tell(&format!("Interrupted. To go on: {}", shell_line(&["salad", "train", "--resume", &model])));
        return Ok(INTERRUPTED);
    }
    if plan.recipe.eval_opponent.is_some() {
        let best = Arc::new(Model::from_bytes(&state.best).map_err(Error::failed)?);
        print(&format!("{}\n", plan.gain::<G>(&best)?))?;
    }
    print(&format!("To play it: {}\n", plan.play_command()))?;
    Ok(0)
}

impl<G: SimGame> Training<'_, G> {
    /// Trains round after round. Returns `true` if the budget was spent, and `false` if the user stopped the run.
    fn go_on(&mut self, stop: &Stop) -> Result<bool, Error> {
        let progress = ProgressDisplay::new();
        if self.state.curve.is_empty() {
            progress.show(&self.evaluate(None)?, self.plan.eval_opponent());
        } else if self.done() >= 1.0 {
            tell("note: its budget is spent; to train it further, give a larger total with --minutes or --steps");
        }
        // A killed run may have saved a model and a curve that are newer than its checkpoint, so both are rewound.
        self.save()?;
        self.store.save_model(&self.state.best)?;
        let record = RoundRecorder::rewind(self.store, &self.state)?;

        let mut saved = Instant::now();
        while self.done() < 1.0 && !stop.heard() {
            let before = self.done();
            let round = self.round()?;
            progress.advance(self.done(), self.state.steps(), self.state.seconds);
            let [recorded, due] =
                [RECORDED, EVALUATIONS].map(|parts| (self.done() * parts) as u32 > (before * parts) as u32);
            round.iter().filter(|_| recorded).try_for_each(|round| record.round(round))?;
            if due {
                let point = self.evaluate(round.as_ref())?;
                if point.best {
                    self.store.save_model(&self.state.best)?;
                }
                record.point(&point)?;
                progress.show(&point, self.plan.eval_opponent());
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
        // No time counts before the first round, so that even the shortest run has one round. After that, the time that
        // the first evaluation took is added, to leave room for the last evaluation.
        let seconds = self
            .state
            .curve
            .first()
            .filter(|_| self.state.rounds > 0)
            .map_or(0.0, |first| self.state.seconds + first.seconds);
        let by_time = recipe.minutes.map_or(0.0, |minutes| seconds / (60.0 * minutes));
        by_time.max(recipe.steps.map_or(0.0, |steps| self.state.steps() as f64 / steps as f64)).min(1.0)
    }

    /// Adds the time since the last call to the run's total.
    fn clock(&mut self) {
        self.state.seconds += std::mem::replace(&mut self.clocked, Instant::now()).elapsed().as_secs_f64();
    }

    fn save(&self) -> Result<(), Error> {
        self.store.save_checkpoint(&self.state.to_bytes::<G>(self.plan).map_err(Error::failed)?)
    }

    /// Plays and learns for one round. Returns the round's statistics, or `None` if no decision came up.
    fn round(&mut self) -> Result<Option<RoundStats>, Error> {
        let began = Instant::now();
        let recipe = &self.plan.recipe;
        let left = 1.0 - self.done();
        let mut seeds = Deal::new(self.plan.seed(), self.state.rounds).seating();
        let mut streams = |count: usize| (0..count).map(|_| Rng::new(seeds.next_u64())).collect::<Vec<_>>();
        let model = Arc::new(self.state.model::<G>(self.plan));
        let before = self.state.steps();
        let length = (before as f64 / LONG).max(1.0);
        let count = (BATCHES * (length.sqrt() / 2.0).ceil() as usize).min(MOST_BATCHES);
        let mut batches = std::mem::take(&mut self.samples);
        batches.resize(count, vec![Samples::default(); self.state.learners.len()]);
        let jobs = streams(count).into_par_iter().zip(&mut batches).with_max_len(1).enumerate();
        jobs.try_for_each(|(batch, (mut rng, samples))| self.play(batch, &model, samples, &mut rng))?;

        let learning_rate = recipe.learning_rate * left;
        let entropy = recipe.entropy * left.max(0.2);
        let pace = Pace { method: recipe.method, device: self.device, learning_rate, entropy, length };
        let heads = self.state.learners.iter_mut().zip(streams(G::HEADS.len())).enumerate();
        let heads =
            heads.map(|(head, (learner, rng))| (batches.iter().map(|batch| &batch[head]).collect(), learner, rng));
        let mut heads: Vec<(Vec<&Samples>, _, _)> = heads.collect();
        // The busiest heads start first, so that the threads finish together.
        heads.sort_by_key(|(samples, ..)| {
            std::cmp::Reverse(samples.iter().map(|samples| samples.inputs.actions.len()).sum::<usize>())
        });
        let heads = heads.into_iter().enumerate().par_bridge();
        let mut sums: Vec<(usize, Losses)> = heads
            .map(|(place, (samples, learner, mut rng))| (place, learner.learn(&samples, pace, &mut rng)))
            .collect();
        // The heads finish in any order, and the floating-point total must not depend on that order.
        sums.sort_by_key(|(place, _)| *place);
        let sums = sums.into_iter().map(|(_, losses)| losses).fold(Losses::default(), Losses::plus);
        self.samples = batches;

        self.state.rounds += 1;
        if !self.state.learners.iter().flat_map(|learner| &learner.network.weights).all(|weight| weight.is_finite()) {
            return Err(Error::failure("training diverged; start again with a lower --learning-rate"));
        }
        if self.state.steps() == 0 {
            return Err(Error::bad_input("these rules never give a seat a choice, so there is nothing to learn"));
        }
        let steps = self.state.steps() - before;
        let [policy_loss, value_loss, entropy, kl] =
            [sums.policy, sums.critic, sums.entropy, sums.divergence].map(|sum| rounded(sum / sums.moves.max(1.0), 6));
        self.clock();
        Ok((steps > 0).then(|| RoundStats {
            steps: self.state.steps(),
            seconds: rounded(self.state.seconds, 2),
            steps_a_second: (steps as f64 / began.elapsed().as_secs_f64()) as u64,
            learning_rate: rounded(learning_rate, 9),
            policy_loss,
            value_loss: (pace.method == Method::Ppo).then_some(value_loss),
            entropy,
            kl,
        }))
    }

    /// Plays one batch of games, and replaces the `samples` of each head.
    fn play(&self, batch: usize, model: &Arc<Model>, samples: &mut [Samples], rng: &mut Rng) -> Result<(), Error> {
        let recipe = &self.plan.recipe;
        let pool = &self.state.pool;
        // Batches take the `specs` in turn. The shift by `round` keeps a spec from always falling to the same batch.
        let round = self.state.rounds as usize;
        let first = round * BATCHES + batch / BATCHES * BATCHES;
        let spec = &self.specs[(first + (batch + round) % BATCHES) % self.specs.len()];
        let usual = G::FACTS.training.batch_games;
        let (game, count) = match (self.plan.random_game(rng), recipe.decks) {
            (Some(game), _) => (game, RANDOM_GAMES),
            (None, Some(Decks::Varied)) => (spec.with_deck(&crate::decks::made_up(rng)?)?, usual),
            (None, _) => (spec.game.clone(), usual),
        };
        let mut teacher =
            (recipe.method == Method::Search).then(|| Search::flat(&game, recipe.worlds).goal(&game, recipe.goal()));
        if recipe.playouts == Some(PlayoutPolicy::Model) {
            teacher = teacher.map(|search| search.with_models(&game, model.clone(), model.clone()));
        }
        let mut games = spec.environment(game, count)?;
        if spec.opponent.is_none() && batch % AGAINST_POOL == AGAINST_POOL - 1 && !pool.is_empty() {
            let past = &pool[rng.below(pool.len())];
            games = games.against(|game| Learned::unchecked(game, past.clone()));
        }
        let rewarded = Rewarded { goal: recipe.goal(), opponent_handicap: spec.opponent_handicap.unwrap_or(0) };
        crate::play::play(games, model, teacher, rewarded, samples, rng)
    }

    /// Evaluates the model, adds the result to the learning curve, and in self-play adds the model to the pool.
    fn evaluate(&mut self, round: Option<&RoundStats>) -> Result<Point, Error> {
        let model = Arc::new(self.state.model::<G>(self.plan));
        let figures = self.plan.evaluate::<G>(&model)?;
        let mean = figures.mean;
        self.clock();
        let TrainingState { curve, rounds, seconds, .. } = &self.state;
        // The first point is of the untrained model. Agents refuse to play such a model, so any trained one replaces it
        // as the best, whatever their results.
        let plays = |point: &Point| point.steps > 0 || self.plan.init_plays;
        let beaten = |point: &Point| plays(point) && point.lead(point.mean, mean) > 0.0;
        let point = Point {
            steps: self.state.steps(),
            seconds: rounded(*seconds, 2),
            entropy: round.map(|round| rounded(round.entropy, 4)),
            policy_loss: round.map(|round| round.policy_loss),
            value_loss: round.and_then(|round| round.value_loss),
            kl: round.map(|round| round.kl),
            best: !curve.iter().any(beaten),
            ..figures
        };
        if (*rounds > 0 || self.plan.init_plays)
            && self.specs.iter().any(|spec| spec.opponent.is_none() && spec.game.players() > 1)
        {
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

fn rounded(number: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    (number * scale).round() / scale
}
