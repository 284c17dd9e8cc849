//! The features that a learned model of `tricks` reads.
//!
//! A decision becomes one **row** of numbers for each card, which the model scores. A row mostly describes the card's
//! place among the cards of its suit that are still in play. The model has a separate network, or **head**, for each
//! of six kinds of decision. A row is made of named groups of features, and a model's file lists the ones it reads.

mod beliefs;
mod held_cards;
mod house_rules;
mod legal_cards;
mod prospects;

use std::sync::Arc;

use salad_engine::tricks::{Hand, Memo, Phase, Tricks};
use salad_engine::{Move, View};

use self::prospects::Prospects;
use crate::learned::features::{Embedded, Featurize, Head, Series, model_file};
use crate::learned::{FeatureBatch, Group, Groups};

/// The model that plays the opponents in the benchmark suite `rules-1`. It must never change.
pub const SUITE_OPPONENT: &[u8] = model_file!("tricks-rules-1");

const RANKS: usize = 13;

// These are the indices of the heads. Most hands (rounds of the game) are played in tricks, but in the solitaire hand
// the players lay their cards out by suit instead. To slough is to pass cards to another player before a hand of
// tricks, and to shed is to do so before the solitaire hand. To declare is to name the hand, the trumps or a rank.
const SLOUGH: usize = 0;
const LEAD: usize = 1;
const FOLLOW: usize = 2;
const SHED: usize = 3;
const LAY: usize = 4;
const DECLARE: usize = 5;

const PROSPECTS: Group = Group { name: "prospects", widths: &prospects::WIDTHS, extends: &[] };

// These are the groups of older models, which have no head for declaring.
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

/// The head that scores the seat's decision.
#[inline(always)]
fn head_of(view: View<'_, Tricks>) -> usize {
    match view.phase() {
        Phase::Slough if view.this_hand().is_solitaire() => SHED,
        Phase::Slough => SLOUGH,
        Phase::Solitaire => LAY,
        phase if phase.is_declaring() => DECLARE,
        _ if view.trick().is_empty() => LEAD,
        _ => FOLLOW,
    }
}

/// What is worked out once for a game and a model, to make the features quicker to compute.
pub struct RowPlan {
    base: BaseGroup,
    further: Further,
}

/// The group that starts each row, with what its features need.
enum BaseGroup {
    Prospects(Prospects),
    /// Holds one table for each of the game's hands, which gives the total points of any set of cards of one suit.
    LegalCards(Vec<legal_cards::PointSums>),
    HeldCards(Box<held_cards::Observation>),
}

impl RowPlan {
    fn prospects(&self) -> Option<&Prospects> {
        if let BaseGroup::Prospects(prospects) = &self.base { Some(prospects) } else { None }
    }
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
        Head { name: "declare", task: "choose the hand, the trumps or the starting rank" },
    ];

    const GROUPS: &'static [Group] = &[PROSPECTS, LEGAL_CARDS, HELD_CARDS, HOUSE_RULES, BELIEFS];

    const EMBEDDED: Embedded = Embedded {
        large: model_file!("tricks-large"),
        small: model_file!("tricks-small"),
        retired: &[model_file!("tricks"), model_file!("tricks-small-1"), model_file!("tricks-large-1"), SUITE_OPPONENT],
    };

    const SHARES_ROWS: bool = true;

    type Prepared = RowPlan;

    fn prepare(&self, groups: &Groups) -> RowPlan {
        let base = if groups.has(&PROSPECTS) {
            BaseGroup::Prospects(Prospects::new(self))
        } else if groups.has(&HELD_CARDS) {
            BaseGroup::HeldCards(Box::new(held_cards::Observation::new(self)))
        } else {
            BaseGroup::LegalCards(self.hands().iter().map(legal_cards::PointSums::new).collect())
        };
        RowPlan { base, further: Further { house_rules: groups.has(&HOUSE_RULES), beliefs: groups.has(&BELIEFS) } }
    }

    fn write_rows(view: View<'_, Self>, plan: &mut RowPlan, batches: &mut [FeatureBatch]) -> usize {
        match &mut plan.base {
            BaseGroup::Prospects(prospects) => prospects.write(view, batches),
            BaseGroup::LegalCards(points) => legal_cards::read(view, &points[view.hand_index()], plan.further, batches),
            BaseGroup::HeldCards(observation) => held_cards::read(view, observation, plan.further, batches),
        }
    }

    fn stake(view: View<'_, Self>) -> f32 {
        prospects::stake(view)
    }

    fn indifferent(view: View<'_, Self>, plan: &RowPlan) -> Option<Move> {
        plan.prospects()?.indifferent(view)
    }

    fn stand_in(view: View<'_, Self>, plan: &RowPlan, step: Move) -> Move {
        plan.prospects().map_or(step, |prospects| prospects.stand_in(view, step))
    }

    fn series(view: View<'_, Self>, plan: &RowPlan) -> Option<Series> {
        plan.prospects()?.series(view)
    }

    fn keys_beyond_random_rules(&self) -> Option<Vec<&'static str>> {
        Some(self.keys_beyond_samples())
    }

    fn identity(&self) -> Option<&Arc<Memo>> {
        Some(Self::identity(self))
    }

    fn keys_unlike(&self, trained: &serde_json::Value) -> Vec<String> {
        crate::learned::features::keys_unlike(self.rules(), trained)
    }

    fn needs(&self, head: usize) -> bool {
        if head == DECLARE {
            let picks_hands = self.quotas().len() > 1;
            return picks_hands || self.hands().iter().any(|hand| hand.declarations().len() > 1);
        }
        let has = |hand: &Hand| {
            hand.is_solitaire() == matches!(head, SHED | LAY) && (hand.slough() > 0 || !matches!(head, SLOUGH | SHED))
        };
        // The blank hand that a deal opens with, until its declarer picks one, is never played.
        self.hand_size() > 1 && self.every_hand().iter().filter(|hand| !hand.name().is_empty()).any(has)
    }
}
