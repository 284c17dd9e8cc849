//! Works out how well each of the model's moves turned out, from the rewards that followed it.
//!
//! The *critic* is the part of the network that estimates the rewards still to come. A move's *advantage* is how much
//! better things went than the critic expected.

use crate::samples::Samples;

/// How far an advantage looks past the critic's next estimate: the lambda of generalised advantage estimation.
const LAMBDA: f32 = 0.8;

/// One move of the model's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    /// The network that made the move, and the move's index among that network's choices.
    pub(crate) head: usize,
    pub(crate) choice: usize,
    /// The size of what is at stake. The critic counts in this unit, so that it suits rules with any scale of points.
    pub(crate) stake: f32,
    /// The critic's estimate.
    pub(crate) value: f32,
    /// Whether the move goes with the seat's last one, as the cards of one slough do. Such moves share an advantage.
    pub(crate) continues: bool,
}

/// The moves of a batch of games. Each move is linked to its seat's next move, and has the rewards between the two.
///
/// Most moves bear only on their own part of a game, such as one hand, but some bear on all the rest of the game. So
/// each seat has two chains of moves, and a chain of the first kind is cut when its part ends.
pub(crate) struct Ledger {
    players: usize,
    /// Each step, with its rewards and the index of the next step of its chain.
    steps: Vec<(Step, f32, Option<usize>)>,
    /// The latest step of each seat's two chains, by game and then by seat.
    latest: Vec<[Option<usize>; 2]>,
    /// The part that each game is in, or `None` where a move bears on all the rest of the game.
    parts: Vec<Option<usize>>,
}

impl Ledger {
    pub(crate) fn new(games: usize, players: usize) -> Self {
        Self { players, steps: Vec::new(), latest: vec![[None; 2]; games * players], parts: vec![None; games] }
    }

    /// Notes the part that a game's next move is in.
    pub(crate) fn enter(&mut self, game: usize, part: Option<usize>) {
        if std::mem::replace(&mut self.parts[game], part) != part {
            self.latest[game * self.players..][..self.players].iter_mut().for_each(|[in_part, _]| *in_part = None);
        }
    }

    /// Adds a seat's move, and returns the move before it in its chain.
    pub(crate) fn add(&mut self, game: usize, seat: usize, step: Step) -> Option<Step> {
        let index = self.steps.len();
        self.steps.push((step, 0.0, None));
        let chain = usize::from(self.parts[game].is_none());
        let (earlier, _, next) = &mut self.steps[self.latest[game * self.players + seat][chain].replace(index)?];
        *next = Some(index);
        Some(*earlier)
    }

    pub(crate) fn pay(&mut self, game: usize, seat: usize, reward: f32) {
        self.latest[game * self.players + seat].iter().flatten().for_each(|&step| self.steps[step].1 += reward);
    }

    /// Fills in each choice's advantage, and its outcome, which is what the critic should have expected.
    pub(crate) fn settle(self, samples: &mut [Samples]) {
        let mut advantages = vec![0.0; self.steps.len()];
        for (index, &(step, reward, next)) in self.steps.iter().enumerate().rev() {
            let ahead = next.map_or(0.0, |index| {
                let (next, ..) = self.steps[index];
                next.stake * next.value + if next.continues { 1.0 } else { LAMBDA } * advantages[index]
            });
            advantages[index] = reward + ahead - step.stake * step.value;
            let choice = &mut samples[step.head].choices[step.choice];
            choice.advantage = advantages[index];
            choice.outcome = (reward + ahead) / step.stake;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::ChosenMove;

    /// Each move's advantage and outcome, when one seat makes these moves. A move has a part and is followed by a reward.
    fn settled(moves: &[(Option<usize>, Step, f32)]) -> Vec<(f32, f32)> {
        let mut ledger = Ledger::new(1, 1);
        for (choice, &(part, step, reward)) in moves.iter().enumerate() {
            ledger.enter(0, part);
            ledger.add(0, 0, Step { choice, ..step });
            ledger.pay(0, 0, reward);
        }
        let mut samples = [Samples { choices: vec![ChosenMove::default(); moves.len()], ..Samples::default() }];
        ledger.settle(&mut samples);
        samples[0].choices.iter().map(|choice| (choice.advantage, choice.outcome)).collect()
    }

    fn step(value: f32) -> Step {
        Step { stake: 1.0, value, ..Step::default() }
    }

    #[test]
    fn advantages_are_those_of_the_formula() {
        let first = 1.0 + (0.25 + LAMBDA * 2.75);
        let moves = [(Some(0), step(0.5), 1.0), (Some(0), step(0.25), 3.0), (Some(1), step(2.0), 0.0)];
        assert_eq!(settled(&moves), [(first - 0.5, first), (2.75, 3.0), (-2.0, 0.0)]);
    }

    #[test]
    fn the_pick_of_a_hand_gets_credit_for_later_hands_and_a_card_does_not() {
        let moves = [(None, step(0.0), 0.0), (Some(0), step(0.0), 1.0), (Some(1), step(0.0), 2.0)];
        assert_eq!(settled(&moves), [(3.0, 3.0), (1.0, 1.0), (2.0, 2.0)]);
    }

    #[test]
    fn the_cards_of_a_slough_share_an_advantage_and_the_critic_counts_in_stakes() {
        let pick = Step { stake: 100.0, ..step(0.25) };
        let moves = [(Some(0), pick, 0.0), (Some(0), Step { continues: true, ..pick }, 75.0)];
        assert_eq!(settled(&moves), [(50.0, 0.75); 2]);
    }
}
