//! One hand's rules, checked and laid out for fast play.

use super::rules::SOLITAIRE;
use super::{Card, Cards, HandRules, Penalty, Pile, Players, Rank, Rules};
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Seat};

/// The largest size of a penalty or a place. It keeps any game's total within an `i32`.
const MAX_POINTS: u32 = 100_000;

/// One hand of a game: what it counts and who starts.
#[derive(Clone, Debug)]
pub struct Hand {
    name: String,
    /// Its place among all the hands of the rules, which fixes its deal and its first player.
    pub(super) number: usize,
    pub(super) first: Seat,
    pub(super) slough: usize,
    pub(super) trick: i32,
    pub(super) last_trick: i32,
    pub(super) cards: [i32; 64],
    pub(super) encoded_cards: [f32; 52],
    pub(super) places: Option<[i32; MAX_PLAYERS]>,
}

impl Hand {
    pub(super) fn new(rules: &Rules, number: usize, players: usize, deck: Pile) -> Result<Self, Error> {
        let HandRules { name, counts } = &rules.hands[number];
        require!(
            rule "hands", !name.is_empty() && name.len() <= 64 && !name.contains(char::is_control),
            "hands: the name {name:?} must have 1 to 64 characters, and no control characters"
        );
        require!(rule "hands", rules.hands[..number].iter().all(|hand| hand.name != *name), "hands: two hands are named {name:?}");
        let mut hand = Self {
            name: name.clone(),
            number,
            first: Seat::new(number % players),
            slough: if name != SOLITAIRE || rules.slough_in_solitaire { rules.slough } else { 0 },
            trick: 0,
            last_trick: 0,
            cards: [0; 64],
            encoded_cards: [0.0; 52],
            places: None,
        };
        if name == SOLITAIRE {
            require!(rule "hands", counts.is_empty(), "hands: \"solitaire\" is scored by `places`, so its `counts` must be empty");
            check_rows(deck, players)?;
            hand.places = Some(places(rules, players)?);
        }
        for (index, &penalty) in counts.iter().enumerate() {
            require!(rule "hands", !counts[..index].contains(&penalty), "hands: {name:?} counts {penalty} twice");
            let points = *rules.points.get(&penalty).ok_or_else(|| {
                Error::rule(
                    "hands",
                    format!("hands: {name:?} counts {penalty}, but `points` gives no value for {penalty}"),
                )
            })?;
            check_size(points, "points", penalty)?;
            match penalty {
                Penalty::Trick => hand.trick = points,
                Penalty::LastTrick => hand.last_trick = points,
                _ => penalty.cards().iter().for_each(|card| hand.cards[card.index()] += points),
            }
        }
        if rules.last_trick_adds || !counts.contains(&Penalty::LastTrick) {
            hand.last_trick += hand.trick;
        }
        hand.encoded_cards = super::encoding::card_points(&hand.cards);
        Ok(hand)
    }

    /// The hand's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seat that plays first.
    pub fn first(&self) -> Seat {
        self.first
    }

    /// How many cards each seat sloughs.
    pub fn slough(&self) -> usize {
        self.slough
    }

    /// What any trick but the last costs, apart from its cards.
    pub fn trick_points(&self) -> i32 {
        self.trick
    }

    /// What the last trick costs in all, apart from its cards.
    pub fn last_trick_points(&self) -> i32 {
        self.last_trick
    }

    /// What it costs to take `card`.
    #[inline(always)]
    pub fn card_points(&self, card: Card) -> i32 {
        self.cards[card.index()]
    }

    /// Whether this is the hand played on a layout.
    #[inline(always)]
    pub fn is_solitaire(&self) -> bool {
        self.places.is_some()
    }

    /// The points for going out in this place, from 0. Always 0 outside solitaire.
    #[inline]
    pub fn place_points(&self, place: usize) -> i32 {
        self.places.as_ref().and_then(|places| places.get(place)).copied().unwrap_or(0)
    }
}

fn check_size(points: i32, key: &'static str, entry: impl std::fmt::Display) -> Result<(), Error> {
    require!(rule key, points.unsigned_abs() <= MAX_POINTS, "{key}.{entry}: {points} is outside -{MAX_POINTS} to {MAX_POINTS}");
    Ok(())
}

fn places(rules: &Rules, players: usize) -> Result<[i32; MAX_PLAYERS], Error> {
    let given = rules.places.get(&Players(players)).map_or(&[][..], Vec::as_slice);
    require!(
        rule "places", given.len() == players,
        "places.{players}: the solitaire hand needs one value for each of {players} places, but has {}",
        given.len()
    );
    let mut places = [0; MAX_PLAYERS];
    for (place, &points) in places.iter_mut().zip(given) {
        check_size(points, "places", players)?;
        *place = points;
    }
    Ok(places)
}

/// Every card needs its own copy of its neighbour towards the 8, or it could never be laid.
fn check_rows(deck: Pile, players: usize) -> Result<(), Error> {
    for card in (!Cards::of_rank(Rank::Eight)).iter() {
        let inner = Card::at(if card.rank() > Rank::Eight { card.index() - 1 } else { card.index() + 1 });
        require!(
            rule "removed", deck.copies(card) <= deck.copies(inner),
            "removed.{players}: without {inner}, its solitaire row can never reach {card}"
        );
    }
    Ok(())
}
