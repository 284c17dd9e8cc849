//! What a training environment needs to know of `solo`: the range of each part of an observation, the names of the
//! actions, and the true values that the player cannot see.

use super::encoding::{FAR, FIRST_ACTION};
use super::{HAND, MAX_HAND, Solo, State};
use crate::encoding::tensors::{Bounds, Tensors, UNIT};
use crate::food::Nutrient;
use crate::food::encoding::{FOOD, NOISE, Z_SCORE, reveal};
use crate::{Encoded, Seat};

impl Tensors for Solo {
    const HIDDEN: [usize; 2] = [MAX_HAND, 4];

    fn reveal(&self, state: &State, _: Seat, rows: &mut [f32]) {
        reveal(&self.table, &state.shuffled, &state.hand, rows);
    }

    fn hidden_bounds(&self) -> Bounds {
        Z_SCORE
    }

    fn part_bounds(&self, part: &str) -> Vec<Bounds> {
        match part {
            "start" | "hand" => FOOD.to_vec(),
            "room" | "fit" => vec![[-FAR, FAR]],
            "row" | "unseen" | "deck" => vec![Z_SCORE],
            "noise" => vec![NOISE],
            "history" => vec![UNIT, Z_SCORE, UNIT],
            _ => vec![UNIT],
        }
    }

    fn earned_bounds(&self) -> Bounds {
        [0.0, self.foods() as f32]
    }

    fn most_legal(&self) -> usize {
        // The row never has more gaps than the deck has foods.
        self.foods().max(super::MAX_HAND)
    }

    fn most_moves(&self) -> usize {
        2 * self.foods()
    }

    fn action_name(action: usize) -> Option<String> {
        let [_, first_food, first_gap, first_further] = FIRST_ACTION;
        Some(match action {
            _ if action < first_food => Nutrient::ALL[action].to_string(),
            _ if action < first_gap => format!("food {}", action - first_food),
            _ if action < first_further => format!("gap {}", action - first_gap),
            _ if action < Self::ACTIONS_2 => format!("food {}", HAND + action - first_further),
            _ => return None,
        })
    }
}
