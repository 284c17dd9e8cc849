//! The rules of one hand (one deal and its play), compiled into bit masks and lookup tables. Users write the rules as
//! **keys**, which are named settings such as `must_follow_suit`.
//!
//! The engine and the agents (in their SIMD simulations and their models' features) read these tables, and not the
//! keys. Struct patterns without `..` keep a new rule from being ignored, in two steps. First, [`CompiledRules::new`]
//! names every key, so a new key does not compile until it has a place in a table. Second, the checks that admit a hand
//! to faster, specialised code, such as `is_plain`, name every table. So a new table does not compile until each check
//! says whether its code can play a hand that uses the table.

use std::ops::Range;

use super::checks::{check_rows, check_size};
use super::layout::SolitaireRows;
use super::rules::{AllHandKeys, AllKeys, SOLITAIRE};
use super::{BrokenBy, Card, Cards, HandRules, MAX_CARDS, Moon, Penalty, Pile, Players, Rules, TwinWins};
use crate::error::require;
use crate::{Error, MAX_PLAYERS};

/// How the cards of one hand are played and scored, once they have been dealt and passed.
#[derive(Clone, Debug)]
pub struct CompiledRules {
    /// Whether a seat must play the suit led when it can.
    pub must_follow: bool,
    /// The card that must be led to the first trick. None of the limits in `bars` applies to that lead.
    pub opening_lead: Option<Card>,
    /// The further limits on a seat's choice. They apply in order, to the cards that following suit leaves.
    pub bars: Vec<CardBar>,
    /// For each card, by its index, the cards that take a trick from it. Nothing else decides who takes a trick.
    pub beaten_by: [Cards; 64],
    /// What it costs to take each card, by its index.
    pub card_points: [i32; 64],
    /// What it costs to take each trick, apart from its cards.
    pub trick_points: TrickPoints,
    /// The points that the seats score when one seat "shoots the moon", by taking every card and trick that costs
    /// points.
    pub moon: Option<Moon>,
    /// How the rows grow in the solitaire hand. That hand has no tricks: the seats lay their cards in rows by suit, and
    /// race to be rid of them.
    pub layout: SolitaireRows,
    /// The points for each finishing place. Only the solitaire hand has them.
    pub places: Option<[i32; MAX_PLAYERS]>,
}

/// Cards that a seat may not play for the moment, unless it has no other legal card.
///
/// For example, `unbroken = "hearts"` bars the hearts from every lead, and a heart that is played lifts the bar.
#[derive(Clone, Debug)]
pub struct CardBar {
    /// The rule key that set the bar.
    pub key: &'static str,
    /// The cards that are barred.
    pub cards: Cards,
    /// The plays of the hand that the bar covers, numbered from 0. With four players, `0..4` is the first trick.
    pub plays: Range<usize>,
    /// Whether the seats that follow to a trick are exempt.
    pub only_leads: bool,
    /// The bar ends once any of these cards has been played.
    pub lifted_by: Cards,
}

impl CardBar {
    /// Whether the bar covers the play with this number, unless it has been lifted.
    #[inline(always)]
    pub fn covers(&self, play: usize, is_lead: bool) -> bool {
        (is_lead || !self.only_leads) && self.plays.contains(&play)
    }
}

/// What the tricks of a hand cost, apart from their cards.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrickPoints {
    /// The cost of an ordinary trick, and the cost of the last trick.
    pub(super) usual: i32,
    pub(super) last: i32,
    /// What the first trick and the second last trick cost on top of `usual`.
    pub(super) first_extra: i32,
    pub(super) second_last_extra: i32,
}

impl TrickPoints {
    /// The cost of the trick with this number, from 0, in a hand of so many `tricks`.
    #[inline(always)]
    pub(super) fn of(&self, number: usize, tricks: usize) -> i32 {
        let plain = if number + 1 == tricks { self.last } else { self.usual };
        plain + i32::from(number == 0) * self.first_extra + i32::from(number + 2 == tricks) * self.second_last_extra
    }
}

impl CompiledRules {
    /// Compiles the hand that is `given` in the game's `rules`. Where both have a key, the hand's value holds.
    pub(super) fn new(rules: &Rules, given: &HandRules, players: usize, deck: Pile) -> Result<Self, Error> {
        #[rustfmt::skip]
        let AllKeys {
            must_follow_suit, twin_wins, opening_lead, safe_first_trick, unbroken, broken_by, moon, layout_start, places,
            // `set_points` reads these.
            points: _, groups: _, last_trick_adds: _,
            // These settle which hands are played and how each is dealt and passed, but not how its cards are played.
            hands: _, end_at: _, deck_count: _, removed: _, slough: _, slough_to: _, slough_in_solitaire: _,
        } = rules.all_keys();
        #[rustfmt::skip]
        let AllHandKeys {
            name, counts: _, points: _, slough: _, opening_lead: own_lead, safe_first_trick: own_safe_first_trick,
            unbroken: own_unbroken, broken_by: own_broken_by, moon: own_moon,
        } = given.all_keys();

        let mut compiled = Self {
            must_follow: *must_follow_suit,
            opening_lead: None,
            bars: Vec::new(),
            beaten_by: beaten_by(*twin_wins),
            card_points: [0; 64],
            trick_points: TrickPoints::default(),
            moon: None,
            layout: SolitaireRows::new(*layout_start),
            places: None,
        };
        if name == SOLITAIRE {
            check_rows(deck, players, *layout_start)?;
            let table = compiled.places.insert([0; MAX_PLAYERS]);
            for (place, &points) in table.iter_mut().zip(&places[&Players(players)]) {
                *place = check_size(points, "places", format_args!("places.{players}"))?;
            }
            return Ok(compiled);
        }

        compiled.set_points(rules, given)?;
        let costly = compiled.costly(deck);
        if let Some(suit) = own_unbroken.unwrap_or(*unbroken) {
            let cards = Cards::of_suit(suit);
            let by_penalty = own_broken_by.unwrap_or(*broken_by) == BrokenBy::Penalty;
            let lifted_by = if by_penalty { cards | costly } else { cards };
            compiled.bars.push(CardBar { key: "unbroken", cards, plays: 0..MAX_CARDS, only_leads: true, lifted_by });
        }
        if own_safe_first_trick.unwrap_or(*safe_first_trick) && !costly.is_empty() {
            let key = "safe_first_trick";
            compiled.bars.push(CardBar {
                key,
                cards: costly,
                plays: 0..players,
                only_leads: false,
                lifted_by: Cards::NONE,
            });
        }

        // Returns the two names that an error about `key` needs: the top-level key at fault, and the setting's full
        // path. If the hand sets its own `moon`, for example, they are `hands` and `hands.<name>.moon`.
        let source = |is_own: bool, key: &'static str| match is_own {
            true => ("hands", format!("hands.{name}.{key}")),
            false => (key, key.to_owned()),
        };
        compiled.opening_lead = own_lead.unwrap_or(*opening_lead);
        if let Some(card) = compiled.opening_lead {
            let (key, entry) = source(own_lead.is_some(), "opening_lead");
            require!(
                rule key, deck.copies(card) > 0,
                "{entry}: nobody can lead {card}, since removed.{players} leaves it out"
            );
        }
        if let Some(moon) = own_moon.unwrap_or(*moon) {
            let (key, entry) = source(own_moon.is_some(), "moon");
            check_size(moon.shooter, key, format_args!("{entry}.shooter"))?;
            check_size(moon.others, key, format_args!("{entry}.others"))?;
            // If only one card or trick cost points, every hand would end in a moon.
            compiled.moon = (compiled.stakes(deck, players).filter(|&points| points > 0).count() > 1).then_some(moon);
        }
        Ok(compiled)
    }

    fn set_points(&mut self, rules: &Rules, given: &HandRules) -> Result<(), Error> {
        let Self { card_points, trick_points, .. } = self;
        for &penalty in &given.counts {
            let points = rules.points_in(given, penalty).unwrap_or(0);
            match given.points.contains_key(&penalty) {
                true => check_size(points, "hands", format_args!("hands.{}.points.{penalty}", given.name))?,
                false => check_size(points, "points", format_args!("points.{penalty}"))?,
            };
            let mut add = |cards: Cards| {
                for card in cards.iter() {
                    card_points[card.index()] = card_points[card.index()].saturating_add(points);
                }
            };
            match penalty {
                Penalty::Trick => trick_points.usual = points,
                Penalty::LastTrick => trick_points.last = points,
                Penalty::FirstTrick => trick_points.first_extra = points,
                Penalty::SecondLastTrick => trick_points.second_last_extra = points,
                Penalty::Group(name) => {
                    add(rules.groups[&name].iter().filter_map(|member| member.cards()).fold(Cards::NONE, |a, b| a | b));
                }
                Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) => add(penalty.cards().unwrap_or_default()),
            }
        }
        if rules.last_trick_adds || !given.counts.contains(&Penalty::LastTrick) {
            trick_points.last += trick_points.usual;
        }
        Ok(())
    }

    /// The cards of the deck that cost more than 0.
    pub(super) fn costly(&self, deck: Pile) -> Cards {
        deck.iter().filter(|card| self.card_points[card.index()] > 0).collect::<Pile>().cards()
    }

    /// The points of each card of the deck, and then the points of each trick.
    pub(super) fn stakes(&self, deck: Pile, players: usize) -> impl Iterator<Item = i64> {
        let tricks = deck.len() / players;
        let of_tricks = (0..tricks).map(move |number| self.trick_points.of(number, tricks));
        deck.iter().map(|card| self.card_points[card.index()]).chain(of_tricks).map(i64::from)
    }

    /// Whether the hand is **plain**: nothing but following suit limits a play, there is no moon, and only the last
    /// trick can cost more than another. The fastest code in the engine and in the agents plays only plain hands.
    pub(super) fn is_plain(&self) -> bool {
        // The fields that are bound to `_` cannot stop a hand from being plain, because the code for plain hands obeys
        // whatever they hold.
        let Self {
            opening_lead,
            bars,
            moon,
            trick_points,
            must_follow: _,
            beaten_by: _,
            card_points: _,
            layout: _,
            places: _,
        } = self;
        let TrickPoints { first_extra, second_last_extra, usual: _, last: _ } = *trick_points;
        opening_lead.is_none() && bars.is_empty() && moon.is_none() && first_extra == 0 && second_last_extra == 0
    }

    /// Whether `card` takes a trick from the card that is `winning` it.
    #[inline(always)]
    pub fn beats(&self, card: Card, winning: Card) -> bool {
        self.beaten_by[winning.index()].contains(card)
    }

    /// Whether two cards cost the same, and no rule of leading or bar tells them apart.
    #[inline]
    pub fn treats_alike(&self, first: Card, second: Card) -> bool {
        let both_or_neither = |cards: Cards| cards.contains(first) == cards.contains(second);
        self.card_points[first.index()] == self.card_points[second.index()]
            && self.opening_lead.is_none_or(|lead| both_or_neither(lead.into()))
            && self.bars.iter().all(|bar| both_or_neither(bar.cards) && both_or_neither(bar.lifted_by))
    }
}

/// For each card, the cards that take a trick from it. They are the higher cards of its suit and, under
/// `TwinWins::Last`, its twin: the same card from a second deck, played later in the trick.
fn beaten_by(twin_wins: TwinWins) -> [Cards; 64] {
    std::array::from_fn(|index| {
        let at_least = u64::MAX << index;
        let ranks = if twin_wins == TwinWins::Last { at_least } else { at_least << 1 };
        Cards(ranks) & Cards::of_suit(Card::at(index).suit())
    })
}
