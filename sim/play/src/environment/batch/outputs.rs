//! What a batch writes, a row for each game.

use salad_agents::Playable;
use salad_agents::internal::TensorWriter;
use salad_base::{Result, require};

/// The caller's arrays, flat.
pub struct Outputs<'a> {
    /// One for each of the batch's tensors, or none at all.
    pub tensors: Vec<&'a mut [f32]>,
    /// The legal actions of the seat that they are of. A game that is over has none.
    pub masks: &'a mut [bool],
    /// Which seat that is.
    pub seats: &'a mut [u8],
    /// What each seat earned in this step.
    pub rewards: &'a mut [f32],
    /// Whether this step ended an episode.
    pub done: &'a mut [bool],
}

impl Outputs<'_> {
    pub(super) fn check<G: Playable>(&self, game: &G, games: usize, writers: &[TensorWriter<G>]) -> Result<()> {
        let fixed = [
            (self.masks.len(), game.actions()),
            (self.seats.len(), 1),
            (self.rewards.len(), game.players()),
            (self.done.len(), 1),
        ];
        let tensors = self.tensors.iter().zip(writers).map(|(tensor, writer)| (tensor.len(), writer.size()));
        require!(
            tensors.chain(fixed).all(|(length, row)| length == games * row),
            "an array of the environment has been resized"
        );
        Ok(())
    }

    pub(super) fn without_tensors(&mut self) -> Outputs<'_> {
        Outputs { tensors: Vec::new(), masks: self.masks, seats: self.seats, rewards: self.rewards, done: self.done }
    }

    /// Cuts them into shards of so many games.
    pub(super) fn split(mut self, shard: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let games = Some(self.done.len()).filter(|&games| games > 0)?;
            let share = [shard.min(games), games];
            Some(Self {
                tensors: self.tensors.iter_mut().map(|tensor| cut(tensor, share)).collect(),
                masks: cut(&mut self.masks, share),
                seats: cut(&mut self.seats, share),
                rewards: cut(&mut self.rewards, share),
                done: cut(&mut self.done, share),
            })
        })
    }
}

/// Takes the first rows, of so many.
fn cut<'a, T>(array: &mut &'a mut [T], [rows, of]: [usize; 2]) -> &'a mut [T] {
    let length = array.len() / of * rows;
    array.split_off_mut(..length).unwrap_or_default()
}
