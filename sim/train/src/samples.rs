//! Training samples: the decisions that one head met in a batch of games, and what each should teach it.
//!
//! A head is the network for one kind of decision. A decision has one row of features for each candidate move.

use salad::agents::internal::FeatureBatch;

#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    pub(crate) inputs: FeatureBatch,
    /// The moves made. Most decisions have one, but the cards of one slough are all picked from the same rows.
    pub(crate) choices: Vec<ChosenMove>,
    /// For each choice, whether each row of its decision was a legal move.
    pub(crate) legal: Vec<bool>,
    /// When the model learns from a search, this list runs beside `legal`. It has the search's value of each row's
    /// move, minus the mean value of the legal moves.
    pub(crate) worths: Vec<f32>,
}

/// The move that was made and, when the model learns from rewards by the method PPO, how the move turned out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChosenMove {
    /// The index of the move's decision in [`Samples::inputs`].
    pub(crate) decision: usize,
    /// Where the move's part of [`Samples::legal`] starts.
    pub(crate) first: usize,
    /// The move's index among the decision's rows.
    pub(crate) row: usize,
    /// The logarithm of the probability that the policy gave the move.
    pub(crate) log_chance: f32,
    /// How much better things went than the critic, the network's estimate of the rewards to come, expected.
    pub(crate) advantage: f32,
    /// The target for the critic: what it should have expected.
    pub(crate) outcome: f32,
}

impl Samples {
    /// Forgets every sample, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        self.choices.clear();
        self.legal.clear();
        self.worths.clear();
    }

    /// Puts the choices of each decision side by side, and scales the worths and the advantages to a variance of 1.
    /// Every batch then has the same weight, however large the scores happen to be in its games.
    pub(crate) fn finish(&mut self) {
        self.choices.sort_by_key(|choice| choice.decision);
        let scale = |squares: f32, count: usize| if squares > 0.0 { (count as f32 / squares).sqrt() } else { 0.0 };
        let legal = self.legal.iter().filter(|&&legal| legal).count();
        let factor = scale(self.worths.iter().map(|worth| worth * worth).sum(), legal);
        self.worths.iter_mut().for_each(|worth| *worth *= factor);

        let advantages = self.choices.iter().map(|choice| choice.advantage);
        let mean = advantages.clone().sum::<f32>() / self.choices.len().max(1) as f32;
        let factor =
            scale(advantages.map(|advantage| (advantage - mean) * (advantage - mean)).sum(), self.choices.len());
        self.choices.iter_mut().for_each(|choice| choice.advantage = (choice.advantage - mean) * factor);
    }
}
