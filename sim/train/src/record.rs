//! Records a training run's progress twice: in CSV files, and as events for TensorBoard.
//!
//! A `Point` is one evaluation of the model, and a `RoundStats` describes one round of playing and learning.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use salad::Error;
use salad::internal::{Point, RoundStats, Store};

use crate::checkpoint::TrainingState;
use crate::events;

pub(crate) struct RoundRecorder<'a> {
    store: &'a Store,
    /// The start of this process's training, minus the time that earlier processes trained, in seconds since 1970.
    /// Adding a point's `seconds` gives its time for TensorBoard.
    began: f64,
    /// The event file that this process writes. Each resumed run starts a new one.
    events: PathBuf,
}

impl<'a> RoundRecorder<'a> {
    /// Starts recording from a checkpoint, and drops whatever was recorded after that checkpoint.
    pub(crate) fn rewind(store: &'a Store, state: &TrainingState) -> Result<Self, Error> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut record = Self { store, began: now.as_secs_f64() - state.seconds, events: PathBuf::new() };
        store.rewind_curve(&state.curve)?;
        let rounds = store.rewind_rounds(state.steps())?;
        // Earlier files already have the events before the checkpoint. The header makes TensorBoard drop their later
        // ones.
        let from = if store.event_files().is_empty() { 0 } else { state.steps() };
        let mut bytes = events::header(now.as_secs_f64(), from);
        bytes
            .extend(state.curve.iter().filter(|point| point.steps >= from).flat_map(|point| record.point_event(point)));
        bytes.extend(rounds.iter().filter(|round| round.steps >= from).flat_map(|round| record.round_event(round)));
        record.events = store.start_events(&bytes)?;
        Ok(record)
    }

    pub(crate) fn point(&self, point: &Point) -> Result<(), Error> {
        self.store.extend_curve(point)?;
        self.store.extend_events(&self.events, &self.point_event(point))
    }

    pub(crate) fn round(&self, round: &RoundStats) -> Result<(), Error> {
        self.store.extend_rounds(round)?;
        self.store.extend_events(&self.events, &self.round_event(round))
    }

    fn point_event(&self, point: &Point) -> Vec<u8> {
        let [own, opponent] = ["model", "opponent"].map(|whose| format!("evaluation/{whose}_{}", point.metric));
        let figures = [(own.as_str(), Some(point.mean)), (opponent.as_str(), Some(point.opponents_mean()))];
        events::scalars(self.began + point.seconds, point.steps, &figures)
    }

    fn round_event(&self, round: &RoundStats) -> Vec<u8> {
        let &RoundStats { steps, seconds, steps_a_second, learning_rate, policy_loss, value_loss, entropy, kl } = round;
        let figures = [
            ("training/steps_a_second", Some(steps_a_second as f64)),
            ("training/learning_rate", Some(learning_rate)),
            ("training/policy_loss", Some(policy_loss)),
            ("training/value_loss", value_loss),
            ("training/entropy", Some(entropy)),
            ("training/kl", Some(kl)),
        ];
        events::scalars(self.began + seconds, steps, &figures)
    }
}
