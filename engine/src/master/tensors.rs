//! What a training environment needs to know of `master`: the range of each part of an observation, the names of the
//! actions, and the true values that a seat cannot see.

use super::encoding::{FIRST_ACTION, FIRST_FURTHER};
use super::{MAX_HAND, MAX_OFFERED, Master, Objective, Phase, SILENCE, SILENT, State, claimed_slot};
use crate::Seat;
use crate::encoding::tensors::{Bounds, Tensors, UNIT};
use crate::food::MAX_SEATS;
use crate::food::encoding::{FOOD, NOISE, Z_SCORE, reveal};

impl Tensors for Master {
    const HIDDEN: [usize; 2] = [MAX_HAND + 2, 4];

    fn reveal(&self, state: &State, seat: Seat, rows: &mut [f32]) {
        reveal(&self.table, &state.shuffled, &state.showing(seat), rows);
    }

    fn hidden_bounds(&self) -> Bounds {
        Z_SCORE
    }

    fn part_bounds(&self, part: &str) -> Vec<Bounds> {
        let seat = [0.0, self.players as f32];
        let copies = |objective| self.objectives.iter().filter(|&&own| own == objective).count() as f32;
        match part {
            "hands" | "plays" | "tops" => FOOD.to_vec(),
            "to_come" => Objective::all().map(|objective| [0.0, copies(objective)]).collect(),
            "noise" => vec![NOISE],
            "deck" => vec![Z_SCORE],
            "history" => [vec![seat, [0.0, Objective::COUNT as f32], seat], FOOD.repeat(MAX_SEATS)].concat(),
            _ => vec![UNIT],
        }
    }

    fn earned_bounds(&self) -> Bounds {
        UNIT
    }

    fn most_legal(&self) -> usize {
        // A seat that talks may name any slot, or keep silent.
        MAX_OFFERED.max(MAX_HAND + 1)
    }

    fn most_moves(&self) -> usize {
        self.objectives_used() * (1 + 3 * self.players)
    }

    fn action_name(action: usize) -> Option<String> {
        let within = |firsts: &[usize]| firsts.windows(2).position(|span| (span[0]..span[1]).contains(&action));
        let (phase, step) = match within(&FIRST_ACTION) {
            Some(phase) => (phase, action - FIRST_ACTION[phase]),
            None => {
                let phase = within(&FIRST_FURTHER)?;
                (phase, FIRST_ACTION[phase + 1] - FIRST_ACTION[phase] + action - FIRST_FURTHER[phase])
            }
        };
        Some(match Phase::ALL[phase] {
            Phase::Claim if step == SILENT.index() => SILENCE.to_owned(),
            Phase::Claim => format!("claim {}", claimed_slot(step)?),
            phase => format!("{phase} {step}"),
        })
    }
}
