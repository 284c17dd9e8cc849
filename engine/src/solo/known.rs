//! Builds a state of `solo` from what lies on a real table.

use super::{PLAYER, Phase, Solo, State};
use crate::error::require;
use crate::food::{Knowledge, Nutrient};
use crate::{Deal, Error, Game, Rng};

/// A game as it stands, by the names of its foods.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The nutrient that orders the row, once it is settled.
    pub nutrient: Option<Nutrient>,
    /// The foods of the row, from the left. They count as having been laid in that order.
    pub row: Vec<String>,
    /// The foods of the hand, by slot.
    pub hand: Vec<String>,
    /// The food of the hand that is waiting for a gap.
    pub chosen: Option<String>,
}

impl Known {
    /// A state that agrees with this game. The pile and the player's guesses are drawn at random.
    pub fn state(&self, game: &Solo, knowledge: Knowledge, rng: &mut Rng) -> Result<State, Error> {
        let mut state = game.start(Deal::random(rng), &[knowledge]);
        state.shuffled.put_first(&game.table, self.row.iter().chain(&self.hand))?;
        let laid = self.row.len();
        require!(Value, (1..game.foods()).contains(&laid), "row has from 1 to {} foods, not {laid}", game.foods() - 1);
        let size = game.rules.hand_size.min(game.foods() - laid);
        require!(Value, self.hand.len() == size, "hand has {} foods, but the player holds {size}", self.hand.len());
        state.hand = std::array::from_fn(|slot| (slot < size).then_some((laid + slot) as u8));
        state.drawn = laid + size;

        if let Some((fixed, given)) = state.nutrient.zip(self.nutrient) {
            require!(Value, fixed == given, "nutrient is {given}, but the rules have {fixed}");
        }
        let Some(nutrient) = state.nutrient.or(self.nutrient) else {
            require!(Value, laid == 1 && self.chosen.is_none(), "give the nutrient that orders the row");
            return Ok(state);
        };
        if state.phase == Phase::Nutrient {
            state.choose_nutrient(nutrient);
        }
        for (card, pair) in (1..).zip(self.row.windows(2)) {
            let ascends = state.ascends(game, nutrient, card - 1, card);
            require!(Value, ascends, "row: {:?} cannot lie left of {:?} by {nutrient}", pair[0], pair[1]);
            state.shuffled.show(card, PLAYER);
            state.row.push(card);
            state.history.push((card, card));
            state.decisions += 2;
        }
        if let Some(name) = &self.chosen {
            let card = state.shuffled.card_of(&game.table, name)?;
            let slot = state.hand.iter().position(|&own| own == Some(card));
            state.play(game, slot.ok_or_else(|| Error::value(format!("chosen: {name:?} is not in the hand")))?);
        }
        Ok(state)
    }
}
