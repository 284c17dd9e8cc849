//! One hand's rules, checked and laid out for fast play.

use super::checks::{check_rows, check_size};
use super::rules::SOLITAIRE;
use super::{BrokenBy, Card, Cards, Direction, HandRules, Moon, Penalty, Pile, Players, Rules, Suit};
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Seat};

/// One hand of a game: what it counts and who starts.
///
/// Under [`end_at`](Rules::end_at), each repeat of a hand has its own first seat and slough. A view has the one in play.
#[derive(Clone, Debug)]
pub struct Hand {
    name: String,
    /// Its place in the cycle of hands, which fixes its deal, its first seat and where its slough goes.
    pub(super) number: usize,
    /// Its place in [`Tricks::hands`](super::Tricks::hands).
    pub(super) place: u8,
    pub(super) first: Seat,
    pub(super) slough: usize,
    /// How many seats clockwise the slough goes.
    pub(super) slough_step: usize,
    players: usize,
    tricks: usize,
    pub(super) trick: i32,
    pub(super) last_trick: i32,
    /// What these two tricks cost beyond any other.
    pub(super) first_extra: i32,
    pub(super) second_last_extra: i32,
    pub(super) cards: [i32; 64],
    pub(super) costly: Cards,
    pub(super) encoded_cards: [f32; 52],
    pub(super) places: Option<[i32; MAX_PLAYERS]>,
    pub(super) opening_lead: Option<Card>,
    /// The cards that are kept from the first trick.
    pub(super) unsafe_at_first: Cards,
    /// The cards that may not be led until one of `breakers` has been played.
    pub(super) unbroken: Cards,
    pub(super) breakers: Cards,
    pub(super) moon: Option<Moon>,
    /// The points of everything that costs any.
    cost: i32,
    usual_total: i32,
    /// Whether its tricks need none of the rules above, nor the two extras.
    pub(super) is_plain: bool,
    /// Bounds on the points that one seat can take, and on the size of all seats' points together.
    pub(super) worst: i64,
    pub(super) swing: i64,
}

/// What each seat took in a hand, before any moon.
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
        let mut hand = Self {
            name: given.name.clone(),
            number: 0,
            place: place as u8,
            first: Seat::default(),
            slough: 0,
            slough_step: 0,
            players,
            tricks: deck.len() / players,
            trick: 0,
            last_trick: 0,
            first_extra: 0,
            second_last_extra: 0,
            cards: [0; 64],
            costly: Cards::NONE,
            encoded_cards: [0.0; 52],
            places: None,
            opening_lead: None,
            unsafe_at_first: Cards::NONE,
            unbroken: Cards::NONE,
            breakers: Cards::NONE,
            moon: None,
            cost: 0,
            usual_total: 0,
            is_plain: true,
            worst: 0,
            swing: 0,
        };
        if let Some(slough) = given.slough {
            let held = hand.tricks;
            require!(
                rule "hands", slough <= held,
                "hands.{}.slough: {slough} is more than the {held} cards that a seat holds", given.name
            );
        }
        if given.name == SOLITAIRE {
            check_rows(deck, players, rules.layout_start)?;
            hand.set_places(&rules.places[&Players(players)])?;
        } else {
            hand.set_points(rules, given, deck)?;
            hand.set_trick_rules(rules, given, deck)?;
        }
        Ok(hand.numbered(rules, place))
    }

    /// The same hand at another place in the cycle.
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

    fn set_places(&mut self, given: &[i32]) -> Result<(), Error> {
        let mut places = [0; MAX_PLAYERS];
        for (place, &points) in places.iter_mut().zip(given) {
            *place = check_size(points, "places", format_args!("places.{}", self.players))?;
        }
        self.places = Some(places);
        self.worst = given.iter().copied().max().unwrap_or(0).into();
        self.swing = given.iter().map(|&points| i64::from(points.abs())).sum();
        Ok(())
    }

    fn set_points(&mut self, rules: &Rules, given: &HandRules, deck: Pile) -> Result<(), Error> {
        for &penalty in &given.counts {
            let points = rules.points_in(given, penalty).unwrap_or(0);
            match given.points.contains_key(&penalty) {
                true => check_size(points, "hands", format_args!("hands.{}.points.{penalty}", given.name))?,
                false => check_size(points, "points", format_args!("points.{penalty}"))?,
            };
            let mut add = |cards: Cards| {
                cards.iter().for_each(|card| self.cards[card.index()] = self.cards[card.index()].saturating_add(points))
            };
            match penalty {
                Penalty::Trick => self.trick = points,
                Penalty::LastTrick => self.last_trick = points,
                Penalty::FirstTrick => self.first_extra = points,
                Penalty::SecondLastTrick => self.second_last_extra = points,
                Penalty::Group(name) => {
                    add(rules.groups[&name].iter().filter_map(|member| member.cards()).fold(Cards::NONE, |a, b| a | b));
                }
                Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) => add(penalty.cards().unwrap_or_default()),
            }
        }
        if rules.last_trick_adds || !given.counts.contains(&Penalty::LastTrick) {
            self.last_trick += self.trick;
        }
        let costly = deck.cards().iter().filter(|&card| self.card_points(card) > 0);
        self.costly = costly.fold(Cards::NONE, |cards, card| cards | card.into());
        self.encoded_cards = super::encoding::card_points(&self.cards);
        self.worst = self.most_for_one_seat(deck);
        self.swing = self.stakes(deck).map(i64::abs).sum();
        // A larger sum is refused before any play.
        self.cost = self.stakes(deck).map(|points| points.max(0)).sum::<i64>() as i32;
        self.usual_total = self.stakes(deck).sum::<i64>() as i32;
        Ok(())
    }

    /// The dearest tricks, filled with the dearest cards, for as long as that adds any points.
    fn most_for_one_seat(&self, deck: Pile) -> i64 {
        let mut stakes: Vec<i64> = self.stakes(deck).collect();
        let (cards, tricks) = stakes.split_at_mut(deck.len());
        cards.sort_unstable();
        tricks.sort_unstable();
        cards.chunks(self.players).zip(tricks).map(|(cards, trick)| (cards.iter().sum::<i64>() + *trick).max(0)).sum()
    }

    /// The points of each card and each trick.
    fn stakes(&self, deck: Pile) -> impl Iterator<Item = i64> {
        let tricks = (0..self.tricks).map(|trick| self.points_of_trick(trick));
        deck.iter().map(|card| self.card_points(card)).chain(tricks).map(i64::from)
    }

    fn set_trick_rules(&mut self, rules: &Rules, given: &HandRules, deck: Pile) -> Result<(), Error> {
        // The key at fault, and how a user would set it.
        let source = |own: bool, key: &'static str| match own {
            true => ("hands", format!("hands.{}.{key}", given.name)),
            false => (key, key.to_owned()),
        };
        self.opening_lead = given.opening_lead.unwrap_or(rules.opening_lead);
        if let Some(card) = self.opening_lead {
            let (key, entry) = source(given.opening_lead.is_some(), "opening_lead");
            require!(
                rule key, deck.copies(card) > 0,
                "{entry}: nobody can lead {card}, since removed.{} leaves it out", self.players
            );
        }
        if given.safe_first_trick.unwrap_or(rules.safe_first_trick) {
            self.unsafe_at_first = self.costly;
        }
        if let Some(suit) = given.unbroken.unwrap_or(rules.unbroken) {
            let by_penalty = given.broken_by.unwrap_or(rules.broken_by) == BrokenBy::Penalty;
            self.unbroken = Cards::of_suit(suit);
            self.breakers = self.unbroken | if by_penalty { self.costly } else { Cards::NONE };
        }
        if let Some(moon) = given.moon.unwrap_or(rules.moon) {
            let (key, entry) = source(given.moon.is_some(), "moon");
            check_size(moon.shooter, key, format_args!("{entry}.shooter"))?;
            check_size(moon.others, key, format_args!("{entry}.others"))?;
            if self.stakes(deck).filter(|&points| points > 0).count() > 1 {
                self.moon = Some(moon);
                self.worst = self.worst.max(moon.shooter.max(moon.others).into());
                self.swing += i64::from(moon.shooter.abs()) + i64::from(moon.others.abs()) * self.players as i64;
            }
        }
        self.is_plain = self.opening_lead.is_none()
            && self.moon.is_none()
            && (self.unsafe_at_first | self.unbroken).is_empty()
            && [self.first_extra, self.second_last_extra] == [0, 0];
        Ok(())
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
        self.trick
    }

    /// What the last trick costs in all, apart from its cards.
    #[inline]
    pub fn last_trick_points(&self) -> i32 {
        self.points_of_trick(self.tricks - 1)
    }

    /// What the trick with this number, from 0, costs in all, apart from its cards.
    #[inline(always)]
    pub fn points_of_trick(&self, number: usize) -> i32 {
        let plain = if number + 1 == self.tricks { self.last_trick } else { self.trick };
        plain
            + i32::from(number == 0) * self.first_extra
            + i32::from(number + 2 == self.tricks) * self.second_last_extra
    }

    /// What it costs to take `card`.
    #[inline(always)]
    pub fn card_points(&self, card: Card) -> i32 {
        self.cards[card.index()]
    }

    /// The cards in play that cost more than 0.
    #[inline(always)]
    pub fn costly(&self) -> Cards {
        self.costly
    }

    /// The card that must be led to the first trick.
    #[inline]
    pub fn opening_lead(&self) -> Option<Card> {
        self.opening_lead
    }

    /// Whether the [`costly`](Self::costly) cards, if there are any, are kept from the first trick.
    pub fn safe_first_trick(&self) -> bool {
        !self.unsafe_at_first.is_empty()
    }

    /// The suit that may not be led until one of the [`breakers`](Self::breakers) has been played.
    pub fn unbroken(&self) -> Option<Suit> {
        self.unbroken.iter().next().map(Card::suit)
    }

    /// The cards that break the [`unbroken`](Self::unbroken) suit.
    pub fn breakers(&self) -> Cards {
        self.breakers
    }

    /// The points of a moon, unless this hand cannot have one.
    #[inline(always)]
    pub fn moon(&self) -> Option<Moon> {
        self.moon
    }

    /// The points of everything that costs any: what a moon's shooter takes.
    #[doc(hidden)]
    pub fn cost(&self) -> i32 {
        self.cost
    }

    /// All seats' points together in a hand of tricks without a moon.
    #[doc(hidden)]
    pub fn usual_total(&self) -> i32 {
        self.usual_total
    }

    /// Whether its tricks have no rule of leading, safety or moon, and only the last can cost more than another.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// The seat that shot the moon in a finished hand.
    #[doc(hidden)]
    #[inline(always)]
    pub fn shooter(&self, takers: u8) -> Option<Seat> {
        (self.moon.is_some() && takers.is_power_of_two()).then(|| Seat::new(takers.trailing_zeros() as usize))
    }

    /// The points of a finished hand.
    #[doc(hidden)]
    #[inline(always)]
    pub fn score(&self, taken: &Taken) -> [i32; MAX_PLAYERS] {
        let mut points = taken.points;
        if let Some((moon, shooter)) = self.moon.zip(self.shooter(taken.takers)) {
            points[..self.players].iter_mut().for_each(|points| *points += moon.others);
            points[shooter.index()] += moon.shooter - moon.others - self.cost;
        }
        points
    }

    /// Whether this is the hand played on a layout.
    #[inline(always)]
    pub fn is_solitaire(&self) -> bool {
        self.places.is_some()
    }

    /// The points for going out in this place, from 0. Always 0 outside solitaire.
    #[inline]
    pub fn place_points(&self, place: usize) -> i32 {
        self.places.as_ref().unwrap_or(&[0; MAX_PLAYERS]).get(place).copied().unwrap_or(0)
    }
}
