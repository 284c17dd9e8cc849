//! Describes how an agent plays `tricks`, by sorting each of its decisions into plain cases such as "leads a 2 to 6".
//!
//! To slough is to pass cards on before play, and to duck is to follow suit with a card that loses the trick. The
//! declarer is the first seat of a deal, which under some rules names the hand, the trumps or a starting rank.

use itertools::Itertools;
use salad_engine::tricks::{Card, Declaration, Phase, Rank, State, Suit, Tricks};
use salad_engine::{Move, View};

use super::choices::{self, card, from_start, held_beyond, suit_length};
use super::symmetry::{alike, name_among};
use crate::games::choices::Choices;
use crate::games::habits::{Habits, Notes, Topic};
use crate::games::narration::{mover, title};

const SLOUGHS: usize = 0;
const LEADS: usize = 1;
const TAKES: usize = 2;
const DISCARDS: usize = 3;
const LAYS: usize = 4;
const PICKS: usize = 5;
const TRUMPS: usize = 6;
const STARTS: usize = 7;

/// How many tricks at the start of a hand count as early.
const EARLY: usize = 3;

pub(super) const TOPICS: &[Topic] = &[
    Topic { name: "sloughs", title: "What it sloughs, when dealt it", verb: "sloughs", is_ranked: true },
    Topic { name: "leads", title: "What it leads", verb: "leads", is_ranked: false },
    Topic { name: "takes", title: "When it takes a trick that it could duck", verb: "plays to win", is_ranked: false },
    Topic { name: "discards", title: "What it discards", verb: "discards", is_ranked: false },
    Topic { name: "lays", title: "What it lays in solitaire", verb: "lays", is_ranked: false },
    Topic { name: "picks", title: "Which hand it picks, when that hand is open", verb: "picks", is_ranked: true },
    Topic { name: "trumps", title: "What it names as trumps", verb: "names", is_ranked: false },
    Topic { name: "starts", title: "Which rank it starts the rows from", verb: "starts from", is_ranked: false },
];

impl Habits for Tricks {
    fn habits(&self, state: &State, notes: &mut Notes) {
        let view = mover(self, state);
        if view.phase().is_declaring() {
            return declare(view, notes);
        }
        let hand = Some(view.hand_index());
        let is_trump = |step: Move| Some(card(step).suit()) == view.this_hand().trumps();
        let rank = |step: Move| card(step).rank() as usize as f32;
        let shortness = |step: Move| -(suit_length(view, card(step)) as f32);
        match Self::choice(view) {
            choices::SLOUGH => {
                notes.about(SLOUGHS, hand);
                slough(view, notes);
            }
            choices::LEAD => {
                notes.about(LEADS, hand);
                notes.sort("a 2 to 6", |step| card(step).rank() <= Rank::Six);
                notes.sort("a trump", is_trump);
                notes.sort("a jack or higher", |step| card(step).rank() >= Rank::Jack);
                notes.most("its shortest suit", shortness);
            }
            choices::FOLLOW => {
                notes.about(TAKES, hand);
                notes.sort(occasion(view), |step| view.would_win(card(step)));
            }
            choices::DISCARD => {
                notes.about(DISCARDS, hand);
                notes.sort("a card that costs", |step| view.this_hand().card_points(card(step)) > 0);
                notes.sort("a card that wins points", |step| view.this_hand().card_points(card(step)) < 0);
                notes.sort("a trump", is_trump);
                notes.most("its highest card", rank);
                notes.most("its shortest suit", shortness);
            }
            _ => {
                notes.about(LAYS, None);
                notes.sort("a card that starts a row", |step| from_start(view, card(step)) == 0);
                notes.sort("a card that ends a row", |step| [Rank::Two, Rank::Ace].contains(&card(step).rank()));
                notes.sort("a card with none of its own beyond", |step| held_beyond(view, card(step)) == 0);
                notes.most("the card with most of its own beyond", |step| held_beyond(view, card(step)) as f32);
            }
        }
    }
}

fn declare(view: View<'_, Tricks>, notes: &mut Notes) {
    // The seat's cards of the suit or the rank that a move names.
    let named = |step: Move| {
        view.held().iter().filter(move |card| {
            [Declaration::Trumps(card.suit()), Declaration::LayoutStart(card.rank())].map(Move::from).contains(&step)
        })
    };
    match view.phase() {
        Phase::ChooseHand => {
            notes.about(PICKS, None);
            notes.each(|step| Some(title(&view.game().declaration_name(Declaration::of(step)?)?)));
        }
        Phase::ChooseTrumps => {
            notes.about(TRUMPS, Some(view.hand_index()));
            notes.most("its longest suit", |step| named(step).count() as f32);
            notes.sort("a suit whose ace it holds", |step| named(step).any(|card| card.rank() == Rank::Ace));
        }
        _ => {
            notes.about(STARTS, Some(view.hand_index()));
            notes.most("the rank that it holds most of", |step| named(step).count() as f32);
            let is_middle = |rank: Rank| (Rank::Six..=Rank::Ten).contains(&rank);
            notes.sort(
                "a 6 to 10",
                |step| matches!(Declaration::of(step), Some(Declaration::LayoutStart(rank)) if is_middle(rank)),
            );
        }
    }
}

/// What a card is called among the habits. Where the declarer names the trumps, a card is told by whether it is a trump,
/// so that the deals with different trumps count together. The hand treats the `suits` alike with the card's own.
fn sort_of(view: View<'_, Tricks>, card: Card, suits: &[Suit]) -> String {
    let listed = &view.game().hands()[view.hand_index()];
    let name = name_among(card, suits);
    match view.this_hand().trumps().filter(|_| listed.trumps().is_none()) {
        Some(trumps) if trumps == card.suit() => format!("{name} (trumps)"),
        Some(_) => format!("{name} (not trumps)"),
        None => name,
    }
}

/// A slough is noted whole, at its last card.
fn slough(view: View<'_, Tricks>, notes: &mut Notes) {
    let hand = view.this_hand();
    if view.sloughed().len() + 1 < hand.slough() {
        return;
    }
    let by_chance = hand.slough() as f64 / view.game().hand_size() as f64;
    let mut sloughed = view.sloughed().iter().chain([card(notes.step)]).collect_vec();
    // Finding the suits that are alike is slow, so it is done once for each group of them.
    let mut groups: Vec<Vec<Suit>> = Vec::new();
    for dealt in view.held().iter().chain(view.sloughed().iter()) {
        let place = sloughed.iter().position(|&other| other == dealt);
        let went = place.map(|place| sloughed.swap_remove(place)).is_some();
        let group = groups.iter().position(|suits| suits.contains(&dealt.suit())).unwrap_or_else(|| {
            groups.push(alike(view.game(), &view.game().hands()[view.hand_index()], dealt.suit()));
            groups.len() - 1
        });
        notes.note(sort_of(view, dealt, &groups[group]), went, by_chance);
    }
}

/// The situation of a seat that follows suit: whether the trick costs or wins points so far, and if neither, how late it is.
fn occasion(view: View<'_, Tricks>) -> &'static str {
    let is_last = view.trick().len() + 1 == view.players();
    let number = view.plays().len() / view.players();
    match (view.pot() + view.this_hand().points_of_trick(number), is_last) {
        (1.., _) => "when it costs",
        (..0, _) => "when it wins points",
        (0, true) => "when free, as the last",
        (0, false) if number < EARLY => "when free so far, early",
        (0, false) => "when free so far, later",
    }
}
