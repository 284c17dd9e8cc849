//! A move's mean value over sampled worlds (guesses at the hidden state), and the uncertainty of that mean. The worlds
//! come in rounds of up to 32.

use salad_engine::Move;

/// With fewer rounds than this, the variation between rounds is too uncertain to use.
const FEWEST_ROUNDS: f64 = 8.0;

/// What a move is worth.
#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    /// The move.
    pub step: Move,
    /// The move's mean value.
    pub value: f32,
    /// The standard error of the mean, if there were at least two worlds.
    pub error: Option<f64>,
    /// A measure of skew. When rare, large results cause most of the error, this is how far one such result moves the
    /// mean. It is near 0 when good and bad results balance.
    pub jump: f64,
}

pub(super) fn without_errors(appraisals: Vec<Appraisal>) -> Vec<(Move, f32)> {
    appraisals.into_iter().map(|own| (own.step, own.value)).collect()
}

/// One move's values so far.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveTotals {
    total: f32,
    worlds: Moments,
    /// The moments of each round's mean. A sampler's next world may resemble its last, so `worlds` alone could
    /// understate the error.
    rounds: Moments,
}

impl MoveTotals {
    pub(super) fn add(&mut self, round: &[f32]) {
        let sum: f32 = round.iter().sum();
        self.total += sum;
        round.iter().for_each(|&value| self.worlds.add(value));
        self.rounds.add(sum / round.len() as f32);
    }

    pub(super) fn of(&self, step: Move) -> Appraisal {
        let by_rounds = self.rounds.error().filter(|_| self.rounds.count >= FEWEST_ROUNDS).unwrap_or(0.0);
        let error = self.worlds.error().map(|error| error.max(by_rounds));
        Appraisal { step, value: self.total / self.worlds.count as f32, error, jump: self.worlds.jump() }
    }
}

/// Welford's running variance, and the third moment by the same method.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
    cubes: f64,
}

impl Moments {
    fn add(&mut self, value: f32) {
        let offset = f64::from(value) - self.mean;
        self.count += 1.0;
        let step = offset / self.count;
        self.cubes += step * (offset * step * (self.count - 1.0) * (self.count - 2.0) - 3.0 * self.squares);
        self.mean += step;
        self.squares += offset * (f64::from(value) - self.mean);
    }

    fn jump(&self) -> f64 {
        if self.squares > 0.0 { self.cubes / self.squares / self.count } else { 0.0 }
    }

    /// The standard error of the mean.
    fn error(&self) -> Option<f64> {
        (self.count > 1.0).then(|| (self.squares / (self.count - 1.0) / self.count).sqrt())
    }
}
