//! The kinds of decision in `tricks`, and the simple rules that an agent can be told to follow in each, as in
//! `lead=low`.
//!
//! The rules that pick a card are the agents' own, since they are played in vectors. A rule for a declaration gives
//! each legal move a merit, and the move with the most is made. To slough is to pass a card on before play.

use salad_agents::internal::{CardRule, Decision, Way};
use salad_engine::tricks::{Card, Cards, Declaration, Rank, Tricks};
use salad_engine::{Move, View};

use crate::games::choices::{Choice, Choices, SimpleRule};

pub(super) const SLOUGH: usize = Decision::Slough as usize;
pub(super) const LEAD: usize = Decision::Lead as usize;
pub(super) const FOLLOW: usize = Decision::Follow as usize;
pub(super) const DISCARD: usize = Decision::Discard as usize;

/// The merit of one more card in a suit. It is more than the ranks of any suit add up to, so they only break ties.
const ONE_MORE_CARD: f32 = 256.0;

type Rule = SimpleRule<Tricks>;

const fn card_rule(name: &'static str, rule: CardRule, words: &'static str) -> Rule {
    Rule { name, words, way: Way::Card(rule) }
}

const LOW: Rule = card_rule("low", CardRule::Low, "your lowest card");
const HIGH: Rule = card_rule("high", CardRule::High, "your highest card");
const COSTLY: Rule = card_rule("costly", CardRule::Costly, "your costliest card, or else your highest");
const SHORT: Rule = card_rule("short", CardRule::Short, "the highest card of your shortest suit");
const DUCK: Rule = card_rule("duck", CardRule::Duck, "your highest card that loses the trick, or else your lowest");
const OUTER: Rule = card_rule("outer", CardRule::Outer, "the card furthest from the start of its row");
const OWN: Rule = card_rule("own", CardRule::Own, "the card with most of your own beyond it");
const FIRST: Rule = Rule::new("first", "the first open hand of the list", |_, _| 0.0);
const LONG: Rule = Rule::new("long", "your longest suit, or of two the one with higher cards", |view, step| {
    let cards = view.held().iter().filter(|card| Declaration::of(step) == Some(Declaration::Trumps(card.suit())));
    cards.map(|card| ONE_MORE_CARD + card.rank() as usize as f32).sum()
});
const NEAR: Rule = Rule::new("near", "the rank that your cards lie nearest to", |view, step| {
    let start = if let Some(Declaration::LayoutStart(rank)) = Declaration::of(step) { rank } else { Rank::Eight };
    -view.held().iter().map(|card| (card.rank() as usize).abs_diff(start as usize) as f32).sum::<f32>()
});

impl Choices for Tricks {
    /// The kinds are in the order of [`Decision`].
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
        Decision::of(view) as usize
    }
}

pub(super) fn card(step: Move) -> Card {
    Card::of(step).unwrap_or_default()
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
