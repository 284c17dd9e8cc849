//! The features that a learned model of `tricks` reads.
//!
//! A decision becomes one **row** of numbers for each card, which the model scores. A row mostly describes the card's
//! place among the cards of its suit that are still in play. The model has a separate network, or **head**, for each
//! of five kinds of decision. Its file's format says which features it was trained on, so those numbers never change.

mod beliefs;
mod format_1;
mod format_2;
mod house_rules;

use salad_engine::View;
use salad_engine::tricks::{Hand, Tricks};

use crate::learned::features::{Decision, Embedded, Featurize, Head, embedded};
use crate::learned::{FeatureBatch, Format};

const RANKS: usize = 13;

// The heads. To slough is to pass cards on before a hand of tricks, and to shed is to do so before the solitaire hand.
const SLOUGH: usize = 0;
const LEAD: usize = 1;
const FOLLOW: usize = 2;
const SHED: usize = 3;
const LAY: usize = 4;

/// What is worked out once for a game, to make its features quicker to compute.
pub struct Parts {
    observation: format_1::Parts,
    /// One for each of the game's hands.
    points: Vec<format_2::PointSums>,
}

/// What a row has after its format's usual features. Each variant includes the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Further {
    Nothing,
    HouseRules,
    Beliefs,
}

impl Further {
    fn of(format: Format, encoding: u32) -> Self {
        match (format, encoding) {
            (Format::Beliefs, _) => Self::Beliefs,
            (_, 1) => Self::Nothing,
            _ => Self::HouseRules,
        }
    }
}

/// The five heads, given how many features a row has in a hand of tricks and in the solitaire hand.
const fn heads([tricks, solitaire]: [usize; 2]) -> [Head; 5] {
    [
        Head { name: "slough", task: "slough before tricks", inputs: tricks },
        Head { name: "lead", task: "lead to a trick", inputs: tricks },
        Head { name: "follow", task: "follow to a trick", inputs: tricks },
        Head { name: "shed", task: "slough before the solitaire hand", inputs: solitaire },
        Head { name: "lay", task: "play the solitaire hand", inputs: solitaire },
    ]
}

impl Featurize for Tricks {
    const HEADS: &'static [Head] = &heads(format_1::INPUTS);

    const EMBEDDED: Embedded = embedded!("tricks");

    type Parts = Parts;

    fn keys_unlike(&self, trained: &serde_json::Value) -> Vec<String> {
        crate::learned::features::keys_unlike(self.rules(), trained)
    }

    fn heads(format: Format, encoding: u32) -> Vec<Head> {
        let [tricks, solitaire] = if format == Format::Floats { format_1::INPUTS } else { format_2::INPUTS };
        let more = match Further::of(format, encoding) {
            Further::Nothing => [0; 2],
            Further::HouseRules => [house_rules::INPUTS, house_rules::DIRECTION],
            Further::Beliefs => {
                [house_rules::INPUTS + beliefs::trick::INPUTS, house_rules::DIRECTION + beliefs::solitaire::INPUTS]
            }
        };
        heads([tricks + more[0], solitaire + more[1]]).to_vec()
    }

    /// The features need only version 1 of the observation. What it cannot express comes straight from the view.
    fn observed(&self) -> u32 {
        1
    }

    fn parts(&self) -> Parts {
        let points = self.hands().iter().map(format_2::PointSums::new).collect();
        Parts { observation: format_1::Parts::of(self), points }
    }

    fn needs(&self, head: usize) -> bool {
        let has = |hand: &Hand| {
            hand.is_solitaire() == matches!(head, SHED | LAY) && (hand.slough() > 0 || !matches!(head, SLOUGH | SHED))
        };
        self.hand_size() > 1 && self.cycle().iter().any(has)
    }

    fn read(decision: Decision<'_, Self>, batches: &mut [FeatureBatch]) -> usize {
        format_1::read(decision, batches)
    }

    fn read_view(
        view: View<'_, Self>,
        parts: &Parts,
        format: Format,
        encoding: u32,
        batches: &mut [FeatureBatch],
    ) -> Option<usize> {
        Some(format_2::read(view, &parts.points[view.hand_index()], Further::of(format, encoding), batches))
    }
}
