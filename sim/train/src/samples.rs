//! The decisions that one head met in a batch of games, and what each should teach it.

use salad::agents::internal::FeatureBatch;

#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    pub(crate) inputs: FeatureBatch,
    /// With search, by row: how much better its move is than the decision's mean.
    pub(crate) worths: Vec<f32>,
    /// By decision.
    pub(crate) choices: Vec<Choice>,
}

/// The move that was made, and for PPO, how it turned out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// Among the decision's rows.
    pub(crate) row: usize,
    pub(crate) log_chance: f32,
    /// How much better things went than the critic expected.
    pub(crate) advantage: f32,
    /// What the critic should have expected.
    pub(crate) outcome: f32,
}

impl Samples {
    pub(crate) fn copy_from(&mut self, other: &Self, decision: usize) {
        self.inputs.copy_from(&other.inputs, decision);
        self.worths.extend_from_slice(other.worths.get(other.inputs.rows(decision)).unwrap_or_default());
        self.choices.push(other.choices[decision]);
    }

    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        self.worths.clear();
        self.choices.clear();
    }

    /// Gives every batch the same weight, whatever its rules, deck or knowledge make of the scores.
    pub(crate) fn normalise(&mut self) {
        let scale = |squares: f32, count: usize| if squares > 0.0 { (count as f32 / squares).sqrt() } else { 0.0 };
        let factor =
            scale(self.worths.iter().map(|worth| worth * worth).sum(), self.inputs.actions.iter().flatten().count());
        self.worths.iter_mut().for_each(|worth| *worth *= factor);

        let advantages = self.choices.iter().map(|choice| choice.advantage);
        let mean = advantages.clone().sum::<f32>() / self.choices.len().max(1) as f32;
        let factor =
            scale(advantages.map(|advantage| (advantage - mean) * (advantage - mean)).sum(), self.choices.len());
        self.choices.iter_mut().for_each(|choice| choice.advantage = (choice.advantage - mean) * factor);
    }
}
