//! One hand of a game: who starts it, where its slough goes, and what it can come to.
//!
//! The slough is the cards that each seat passes to another before play. A seat shoots the moon when it takes
//! everything that costs points.

use super::{Card, Cards, CompiledRules, Direction, Moon, Pile, Rank, Rules, Suit};
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Seat};

/// One hand of a game: what it counts and who starts.
///
/// Under [`end_at`](Rules::end_at), each repeat of a hand has its own first seat and slough. A view gives the repeat
/// that is being played.
#[derive(Clone, Debug)]
pub struct Hand {
    name: String,
    /// The hand's place among all hands and repeats, which fixes its deal, its first seat and where its slough goes.
    pub(super) number: usize,
    /// The hand's place in [`Tricks::hands`](super::Tricks::hands).
    pub(super) place: u8,
    pub(super) first: Seat,
    pub(super) slough: usize,
    /// How many seats clockwise the slough goes.
    pub(super) slough_step: usize,
    players: usize,
    tricks: usize,
    /// A rule of play belongs in here, where the fast paths cannot miss it. The fields below only summarise it.
    pub(super) compiled: CompiledRules,
    pub(super) is_plain: bool,
    /// From the play with this number on, bars cover only leads.
    pub(super) followers_barred_until: usize,
    pub(super) costly: Cards,
    /// The card points in the form that an observation holds.
    pub(super) encoded_cards: [f32; 52],
    safe_first_trick: bool,
    /// The cards that may not be led until one of the `breakers` has been played.
    pub(super) unbroken: Cards,
    pub(super) breakers: Cards,
    cost: i32,
    usual_total: i32,
    /// No seat can take more points than this.
    pub(super) worst: i64,
    /// The sizes of all seats' points add up to no more than this.
    pub(super) swing: i64,
}

/// What each seat took in a hand, before a moon changes the points.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Taken {
    pub points: [i32; MAX_PLAYERS],
    /// A bit for each seat that took something that costs points. It matters only in a hand with a moon.
    pub takers: u8,
}

impl Hand {
    /// The hand at `place` in the rules, the first time round.
    pub(super) fn new(rules: &Rules, place: usize, players: usize, deck: Pile) -> Result<Self, Error> {
        let given = &rules.hands[place];
        let tricks = deck.len() / players;
        if let Some(slough) = given.slough {
            require!(
                rule "hands", slough <= tricks,
                "hands.{}.slough: {slough} is more than the {tricks} cards that a seat holds", given.name
            );
        }
        let compiled = CompiledRules::new(rules, given, players, deck)?;
        let stakes: Vec<i64> = compiled.stakes(deck, players).collect();
        let bar = |key: &str| compiled.bars.iter().find(|bar| bar.key == key);
        let on_followers = compiled.bars.iter().filter(|bar| !bar.only_leads);
        let mut hand = Self {
            name: given.name.clone(),
            number: 0,
            place: place as u8,
            first: Seat::default(),
            slough: 0,
            slough_step: 0,
            players,
            tricks,
            is_plain: compiled.is_plain(),
            followers_barred_until: on_followers.map(|bar| bar.plays.end).max().unwrap_or(0),
            costly: compiled.costly(deck),
            encoded_cards: super::encoding::card_points(&compiled.card_points),
            safe_first_trick: bar("safe_first_trick").is_some(),
            unbroken: bar("unbroken").map_or(Cards::NONE, |bar| bar.cards),
            breakers: bar("unbroken").map_or(Cards::NONE, |bar| bar.lifted_by),
            // Rules with a sum too large for an `i32` are refused before any play.
            cost: stakes.iter().map(|&points| points.max(0)).sum::<i64>() as i32,
            usual_total: stakes.iter().sum::<i64>() as i32,
            swing: stakes.iter().map(|points| points.abs()).sum(),
            worst: most_for_one_seat(stakes, deck, players),
            compiled,
        };
        if let Some(places) = hand.compiled.places {
            hand.worst = places[..players].iter().copied().max().unwrap_or(0).into();
            hand.swing = places.iter().map(|&points| i64::from(points.abs())).sum();
        }
        if let Some(moon) = hand.moon() {
            hand.worst = hand.worst.max(moon.shooter.max(moon.others).into());
            hand.swing += i64::from(moon.shooter.abs()) + i64::from(moon.others.abs()) * players as i64;
        }
        Ok(hand.numbered(rules, place))
    }

    /// The same hand, as it is played when `number` hands have come before it.
    pub(super) fn numbered(&self, rules: &Rules, number: usize) -> Self {
        let usual = if self.is_solitaire() && !rules.slough_in_solitaire { 0 } else { rules.slough };
        let slough_step = match rules.slough_to[number % rules.slough_to.len()] {
            Direction::Left => 1,
            Direction::Right => self.players - 1,
            Direction::Across => self.players / 2,
            Direction::None => 0,
        };
        let slough = if slough_step == 0 { 0 } else { rules.hands[usize::from(self.place)].slough.unwrap_or(usual) };
        Self { number, first: Seat::new(number % self.players), slough, slough_step, ..self.clone() }
    }

    /// The hand's rules as masks and tables.
    #[doc(hidden)]
    #[inline(always)]
    pub fn compiled(&self) -> &CompiledRules {
        &self.compiled
    }

    /// The hand's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seat that sloughs first, and plays first unless there is an [`opening_lead`](Self::opening_lead).
    #[inline]
    pub fn first(&self) -> Seat {
        self.first
    }

    /// How many cards each seat sloughs.
    #[inline]
    pub fn slough(&self) -> usize {
        self.slough
    }

    /// The seat that gets the slough of `seat`.
    #[inline(always)]
    pub fn slough_to(&self, seat: Seat) -> Seat {
        seat.clockwise(self.slough_step, self.players)
    }

    /// The seat whose slough `seat` gets.
    #[inline(always)]
    pub fn slough_from(&self, seat: Seat) -> Seat {
        seat.clockwise(self.players - self.slough_step, self.players)
    }

    /// What an ordinary trick costs, apart from its cards. See [`points_of_trick`](Self::points_of_trick).
    #[inline]
    pub fn trick_points(&self) -> i32 {
        self.compiled.trick_points.usual
    }

    /// What the last trick costs in all, apart from its cards.
    #[inline]
    pub fn last_trick_points(&self) -> i32 {
        self.points_of_trick(self.tricks - 1)
    }

    /// What the trick with this number, from 0, costs in all, apart from its cards.
    #[inline(always)]
    pub fn points_of_trick(&self, number: usize) -> i32 {
        self.compiled.trick_points.of(number, self.tricks)
    }

    /// What it costs to take `card`.
    #[inline(always)]
    pub fn card_points(&self, card: Card) -> i32 {
        self.compiled.card_points[card.index()]
    }

    /// The cards in play that cost more than 0.
    #[inline(always)]
    pub fn costly(&self) -> Cards {
        self.costly
    }

    /// The card that must be led to the first trick.
    #[inline]
    pub fn opening_lead(&self) -> Option<Card> {
        self.compiled.opening_lead
    }

    /// Whether the [`costly`](Self::costly) cards, if there are any, are kept from the first trick.
    #[inline]
    pub fn safe_first_trick(&self) -> bool {
        self.safe_first_trick
    }

    /// The suit that may not be led until one of the [`breakers`](Self::breakers) has been played.
    #[inline]
    pub fn unbroken(&self) -> Option<Suit> {
        self.unbroken.iter().next().map(Card::suit)
    }

    /// The cards that break the [`unbroken`](Self::unbroken) suit.
    #[inline]
    pub fn breakers(&self) -> Cards {
        self.breakers
    }

    /// The points of a moon, unless this hand cannot have one.
    #[inline(always)]
    pub fn moon(&self) -> Option<Moon> {
        self.compiled.moon
    }

    /// The points of everything that costs any: what a moon's shooter takes.
    #[inline]
    pub fn cost(&self) -> i32 {
        self.cost
    }

    /// All seats' points together in a hand of tricks without a moon.
    #[inline]
    pub fn usual_total(&self) -> i32 {
        self.usual_total
    }

    /// Whether nothing but following suit limits a play, there is no moon, and only the last trick can cost extra.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// The seat that shot the moon in a finished hand, given [`Taken::takers`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn shooter(&self, takers: u8) -> Option<Seat> {
        (self.compiled.moon.is_some() && takers.is_power_of_two()).then(|| Seat::new(takers.trailing_zeros() as usize))
    }

    /// Each seat's points for a finished hand, with any moon applied.
    #[doc(hidden)]
    #[inline(always)]
    pub fn score(&self, taken: &Taken) -> [i32; MAX_PLAYERS] {
        let mut points = taken.points;
        if let Some((moon, shooter)) = self.compiled.moon.zip(self.shooter(taken.takers)) {
            points[..self.players].iter_mut().for_each(|points| *points += moon.others);
            points[shooter.index()] += moon.shooter - moon.others - self.cost;
        }
        points
    }

    /// Whether this is the hand played on a layout.
    #[inline(always)]
    pub fn is_solitaire(&self) -> bool {
        self.compiled.places.is_some()
    }

    /// The rank that starts a row in the solitaire hand.
    #[inline(always)]
    pub fn layout_start(&self) -> Rank {
        self.compiled.layout.rank
    }

    /// The points for going out in this place, from 0. Always 0 outside solitaire.
    #[inline]
    pub fn place_points(&self, place: usize) -> i32 {
        self.compiled.places.as_ref().unwrap_or(&[0; MAX_PLAYERS]).get(place).copied().unwrap_or(0)
    }
}

/// The most points that one seat can take: the costliest tricks, filled with the costliest cards, for as long as a
/// trick adds any. `stakes` are the points of each card of the deck, and then the points of each trick.
fn most_for_one_seat(mut stakes: Vec<i64>, deck: Pile, players: usize) -> i64 {
    let (cards, tricks) = stakes.split_at_mut(deck.len());
    cards.sort_unstable();
    tricks.sort_unstable();
    cards.chunks(players).zip(tricks).map(|(cards, trick)| (cards.iter().sum::<i64>() + *trick).max(0)).sum()
}
