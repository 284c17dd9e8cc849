//! The kinds of decision in `tricks`, and the simple rules that an agent can be told to follow in each, as in
//! `lead=low`.
//!
//! A rule gives each legal move a merit, and the move with the most is made. To slough is to pass a card on before
//! play.

use salad_engine::tricks::{Card, Cards, Declaration, Phase, Rank, Tricks};
use salad_engine::{Move, View};

use crate::games::choices::{Choice, Choices, SimpleRule};

pub(super) const SLOUGH: usize = 0;
pub(super) const LEAD: usize = 1;
pub(super) const FOLLOW: usize = 2;
pub(super) const DISCARD: usize = 3;
const LAY: usize = 4;
const PICK: usize = 5;
const TRUMPS: usize = 6;
const LAYOUT_START: usize = 7;

/// A factor larger than any difference of ranks, so that what it multiplies decides first and the rank breaks ties.
const FIRST_OF_ALL: f32 = 16.0;

/// A merit below that of any card's points. An `f32` of this size can still tell two ranks apart.
const LAST_OF_ALL: f32 = -1e7;

type Rule = SimpleRule<Tricks>;

const LOW: Rule = Rule { name: "low", words: "your lowest card", merit: |_, step| -rank(step) };
const HIGH: Rule = Rule { name: "high", words: "your highest card", merit: |_, step| rank(step) };
const COSTLY: Rule = Rule {
    name: "costly",
    words: "your costliest card, or else your highest",
    // A trump that would take the trick is not got rid of, so it is played only when no other card may be.
    merit: |view, step| match view.would_win(card(step)) {
        true => LAST_OF_ALL - rank(step),
        false => FIRST_OF_ALL * view.this_hand().card_points(card(step)) as f32 + rank(step),
    },
};
const SHORT: Rule = Rule {
    name: "short",
    words: "the highest card of your shortest suit",
    merit: |view, step| rank(step) - FIRST_OF_ALL * suit_length(view, card(step)) as f32,
};
const DUCK: Rule = Rule {
    name: "duck",
    words: "your highest card that loses the trick, or else your lowest",
    merit: |view, step| if view.would_win(card(step)) { -1.0 - rank(step) } else { rank(step) },
};
const OUTER: Rule = Rule {
    name: "outer",
    words: "the card furthest from the start of its row",
    merit: |view, step| from_start(view, card(step)).abs() as f32,
};
const OWN: Rule = Rule {
    name: "own",
    words: "the card with most of your own beyond it",
    merit: |view, step| held_beyond(view, card(step)) as f32,
};
const FIRST: Rule = Rule { name: "first", words: "the first open hand of the list", merit: |_, _| 0.0 };
const LONG: Rule = Rule {
    name: "long",
    words: "your longest suit, or of two the one with higher cards",
    merit: |view, step| {
        let cards = view.held().iter().filter(|card| Declaration::of(step) == Some(Declaration::Trumps(card.suit())));
        cards.map(|card| FIRST_OF_ALL * FIRST_OF_ALL + card.rank() as usize as f32).sum()
    },
};
const NEAR: Rule = Rule {
    name: "near",
    words: "the rank that your cards lie nearest to",
    merit: |view, step| {
        let start = if let Some(Declaration::LayoutStart(rank)) = Declaration::of(step) { rank } else { Rank::Eight };
        -view.held().iter().map(|card| (card.rank() as usize).abs_diff(start as usize) as f32).sum::<f32>()
    },
};

impl Choices for Tricks {
    const CHOICES: &'static [Choice<Self>] = &[
        Choice { name: "slough", title: "what to slough", rules: &[HIGH, SHORT] },
        Choice { name: "lead", title: "what to lead", rules: &[LOW, HIGH] },
        Choice { name: "follow", title: "how to follow suit", rules: &[DUCK, LOW, HIGH] },
        Choice { name: "discard", title: "what to discard", rules: &[COSTLY, HIGH] },
        Choice { name: "lay", title: "what to lay in solitaire", rules: &[OUTER, OWN] },
        Choice { name: "pick", title: "which hand to pick", rules: &[FIRST] },
        Choice { name: "trumps", title: "which suit to name as trumps", rules: &[LONG] },
        Choice { name: "layout_start", title: "which rank to start solitaire from", rules: &[NEAR] },
    ];

    fn choice(view: View<'_, Self>) -> usize {
        match (view.phase(), view.led()) {
            (Phase::Slough, _) => SLOUGH,
            (Phase::Trick, None) => LEAD,
            (Phase::Trick, Some(led)) if (view.held().cards() & Cards::of_suit(led)).is_empty() => DISCARD,
            (Phase::Trick, _) => FOLLOW,
            (Phase::ChooseHand, _) => PICK,
            (Phase::ChooseTrumps, _) => TRUMPS,
            (Phase::ChooseRank, _) => LAYOUT_START,
            _ => LAY,
        }
    }
}

pub(super) fn card(step: Move) -> Card {
    Card::of(step).unwrap_or_default()
}

fn rank(step: Move) -> f32 {
    card(step).rank() as usize as f32
}

/// How many cards the seat holds in the suit of `card`.
pub(super) fn suit_length(view: View<'_, Tricks>, card: Card) -> usize {
    let suit = Cards::of_suit(card.suit());
    (view.held().cards() & suit).len() + (view.held().twins() & suit).len()
}

/// In solitaire, how many ranks a card lies above the start of its row.
pub(super) fn from_start(view: View<'_, Tricks>, card: Card) -> i32 {
    card.rank() as i32 - view.this_hand().layout_start() as i32
}

/// In solitaire, how many of the seat's own cards have to wait for this one.
pub(super) fn held_beyond(view: View<'_, Tricks>, card: Card) -> usize {
    let own = from_start(view, card);
    let waits = |other: i32| other * own >= 0 && other.abs() > own.abs();
    view.held().iter().filter(|&other| other.suit() == card.suit() && waits(from_start(view, other))).count()
}
