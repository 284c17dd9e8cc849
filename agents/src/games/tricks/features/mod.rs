//! The features that a learned model of `tricks` reads.
//!
//! A decision becomes one **row** of numbers for each card, which the model scores. A row mostly describes the card's
//! place among the cards of its suit that are still in play. The model has a separate network, or **head**, for each
//! of five kinds of decision. A row is made of named groups of features, and a model's file lists the ones it reads.

mod beliefs;
mod held_cards;
mod house_rules;
mod legal_cards;

use salad_engine::View;
use salad_engine::tricks::{Hand, Tricks};

use crate::learned::features::{Embedded, Featurize, Head, embedded};
use crate::learned::{FeatureBatch, Group, Groups};

const RANKS: usize = 13;

// These are the indices of the heads. Most hands (rounds of the game) are played in tricks, but in the solitaire hand
// the players lay their cards out by suit instead. To slough is to pass cards to another player before a hand of
// tricks, and to shed is to do so before the solitaire hand.
const SLOUGH: usize = 0;
const LEAD: usize = 1;
const FOLLOW: usize = 2;
const SHED: usize = 3;
const LAY: usize = 4;

const LEGAL_CARDS: Group = Group { name: "legal_cards", widths: &widths(legal_cards::INPUTS), extends: &[] };
const HELD_CARDS: Group = Group { name: "held_cards", widths: &widths(held_cards::INPUTS), extends: &[] };
const HOUSE_RULES: Group = Group {
    name: "house_rules",
    widths: &widths([house_rules::INPUTS, house_rules::DIRECTION]),
    extends: &[LEGAL_CARDS.name, HELD_CARDS.name],
};
const BELIEFS: Group = Group {
    name: "beliefs",
    widths: &widths([beliefs::trick::INPUTS, beliefs::solitaire::INPUTS]),
    extends: &[LEGAL_CARDS.name],
};

/// A group's width for each head, given its width in a hand of tricks and in the solitaire hand.
const fn widths([tricks, solitaire]: [usize; 2]) -> [usize; 5] {
    [tricks, tricks, tricks, solitaire, solitaire]
}

/// What is worked out once for a game and a model, to make the features quicker to compute.
pub struct RowPlan {
    base: BaseGroup,
    further: Further,
}

/// The group that starts each row, with what its features need.
enum BaseGroup {
    /// Holds one table for each of the game's hands, which gives the total points of any set of cards of one suit.
    LegalCards(Vec<legal_cards::PointSums>),
    HeldCards(Box<held_cards::Observation>),
}

/// Which further groups a row has.
#[derive(Clone, Copy)]
struct Further {
    house_rules: bool,
    beliefs: bool,
}

impl Featurize for Tricks {
    const HEADS: &'static [Head] = &[
        Head { name: "slough", task: "slough before tricks" },
        Head { name: "lead", task: "lead to a trick" },
        Head { name: "follow", task: "follow to a trick" },
        Head { name: "shed", task: "slough before the solitaire hand" },
        Head { name: "lay", task: "play the solitaire hand" },
    ];

    const GROUPS: &'static [Group] = &[LEGAL_CARDS, HELD_CARDS, HOUSE_RULES, BELIEFS];

    const EMBEDDED: Embedded = embedded!("tricks");

    type Prepared = RowPlan;

    fn prepare(&self, groups: &Groups) -> RowPlan {
        let base = if groups.has(&HELD_CARDS) {
            BaseGroup::HeldCards(Box::new(held_cards::Observation::new(self)))
        } else {
            BaseGroup::LegalCards(self.hands().iter().map(legal_cards::PointSums::new).collect())
        };
        RowPlan { base, further: Further { house_rules: groups.has(&HOUSE_RULES), beliefs: groups.has(&BELIEFS) } }
    }

    fn write_rows(view: View<'_, Self>, plan: &mut RowPlan, batches: &mut [FeatureBatch]) -> usize {
        match &mut plan.base {
            BaseGroup::LegalCards(points) => legal_cards::read(view, &points[view.hand_index()], plan.further, batches),
            BaseGroup::HeldCards(observation) => held_cards::read(view, observation, plan.further, batches),
        }
    }

    fn keys_unlike(&self, trained: &serde_json::Value) -> Vec<String> {
        crate::learned::features::keys_unlike(self.rules(), trained)
    }

    fn needs(&self, head: usize) -> bool {
        let has = |hand: &Hand| {
            hand.is_solitaire() == matches!(head, SHED | LAY) && (hand.slough() > 0 || !matches!(head, SLOUGH | SHED))
        };
        self.hand_size() > 1 && self.every_hand().iter().any(has)
    }
}
