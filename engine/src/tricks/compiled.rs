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
use super::schedule::Dealing;
use super::{
    BrokenBy, Card, Cards, Declaration, Declared, HandRules, MAX_CARDS, Moon, MustTrump, Penalty, Pile, Players, Rank,
    Rules, Suit, TwinWins,
};
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Move, Moves};

/// How the cards of one hand are played and scored, once they have been dealt and passed.
#[derive(Clone, Debug)]
pub struct CompiledRules {
    /// Whether a seat must play the suit led when it can.
    pub must_follow: bool,
    /// The cards of the suit of trumps, if there is one.
    pub trumps: Cards,
    /// When a seat must play a trump.
    pub must_trump: MustTrump,
    /// A seat that cannot follow suit, and need not trump, must play from the first of these sets of which it holds any.
    pub discards: Vec<Cards>,
    /// The card that must be led to the first trick. None of the limits in `bars` applies to that lead.
    pub opening_lead: Option<Card>,
    /// The further limits on a seat's choice. They apply in order, to the cards that the duties to follow suit, to
    /// trump and to discard leave.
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
    ///
    /// Also returns the moves by which the declarer may name the trumps or the starting rank, if the rules leave one to
    /// the declarer and `declaration` does not give it. Such a hand is compiled without trumps, and is never played.
    pub(super) fn new(
        Dealing { rules, players, deck }: Dealing<'_>,
        given: &HandRules,
        declaration: Option<Declaration>,
    ) -> Result<(Self, Moves), Error> {
        #[rustfmt::skip]
        let AllKeys {
            must_follow_suit, trumps, must_trump, must_discard, twin_wins, opening_lead, safe_first_trick, unbroken,
            broken_by, moon, layout_start, places,
            // `set_points` reads these.
            points: _, groups: _, last_trick_adds: _,
            // These settle which hands are played and how each is dealt and passed, but not how its cards are played.
            hands: _, order: _, declarer_keeps: _, end_at: _, deck_count: _, removed: _, slough: _, slough_to: _,
            slough_in_solitaire: _,
        } = rules.all_keys();
        #[rustfmt::skip]
        let AllHandKeys {
            name, counts: _, times: _, times_each: _, points: _, slough: _, trumps: own_trumps,
            must_trump: own_must_trump, must_discard: own_must_discard, opening_lead: own_lead,
            safe_first_trick: own_safe_first_trick, unbroken: own_unbroken, broken_by: own_broken_by, moon: own_moon,
            layout_start: own_layout_start,
        } = given.all_keys();

        let mut declarations = Moves::default();
        let mut compiled = Self {
            must_follow: *must_follow_suit,
            trumps: Cards::NONE,
            must_trump: MustTrump::No,
            discards: Vec::new(),
            opening_lead: None,
            bars: Vec::new(),
            beaten_by: beaten_by(*twin_wins, Cards::NONE),
            card_points: [0; 64],
            trick_points: TrickPoints::default(),
            moon: None,
            layout: SolitaireRows::new(Rank::Eight),
            places: None,
        };
        if name == SOLITAIRE {
            match (own_layout_start.unwrap_or(*layout_start), declaration) {
                (Declared::Fixed(rank), _) | (_, Some(Declaration::LayoutStart(rank))) => {
                    check_rows(deck, players, rank)?;
                    compiled.layout = SolitaireRows::new(rank);
                }
                _ => declarations = starting_ranks(deck, players)?,
            }
            let table = compiled.places.insert([0; MAX_PLAYERS]);
            for (place, &points) in table.iter_mut().zip(&places[&Players(players)]) {
                *place = check_size(points, "places", format_args!("places.{players}"))?;
            }
            return Ok((compiled, declarations));
        }

        // Returns the two names that an error about `key` needs: the top-level key at fault, and the setting's full
        // path. If the hand sets its own `moon`, for example, they are `hands` and `hands.<name>.moon`.
        let source = |is_own: bool, key: &'static str| match is_own {
            true => ("hands", format!("hands.{name}.{key}")),
            false => (key, key.to_owned()),
        };
        let must_trump = own_must_trump.unwrap_or(*must_trump);
        let must_discard = own_must_discard.as_ref().unwrap_or(must_discard);
        for (is_set, (key, entry)) in [
            (must_trump != MustTrump::No, source(own_must_trump.is_some(), "must_trump")),
            (!must_discard.is_empty(), source(own_must_discard.is_some(), "must_discard")),
        ] {
            require!(
                rule key, *must_follow_suit || !is_set,
                "{entry}: this rule binds a seat that cannot follow suit, so it needs must_follow_suit = true"
            );
        }
        compiled.discards = must_discard.iter().map(|&entry| rules.cards_of(entry)).collect();
        if let Some(trumps) = own_trumps.unwrap_or(*trumps) {
            compiled.must_trump = must_trump;
            if let (Declared::Fixed(suit), _) | (_, Some(Declaration::Trumps(suit))) = (trumps, declaration) {
                compiled.trumps = Cards::of_suit(suit);
                compiled.beaten_by = beaten_by(*twin_wins, compiled.trumps);
            } else {
                declarations = Suit::ALL.iter().map(|&suit| Move::from(Declaration::Trumps(suit))).collect();
            }
        }

        compiled.set_points(rules, given)?;
        let costly = compiled.costly(deck);
        if let Some(suit) = own_unbroken.unwrap_or(*unbroken) {
            let cards = Cards::of_suit(suit);
            let lifted_by = match own_broken_by.unwrap_or(*broken_by) {
                BrokenBy::Penalty => cards | costly,
                BrokenBy::Suit => cards,
                BrokenBy::Never => Cards::NONE,
            };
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
        Ok((compiled, declarations))
    }

    fn set_points(&mut self, rules: &Rules, given: &HandRules) -> Result<(), Error> {
        let Self { card_points, trick_points, .. } = self;
        for &penalty in &given.counts {
            let points = rules.points_in(given, penalty).unwrap_or(0);
            match given.points.contains_key(&penalty) {
                true => check_size(points, "hands", format_args!("hands.{}.points.{penalty}", given.name))?,
                false => check_size(points, "points", format_args!("points.{penalty}"))?,
            };
            match penalty {
                Penalty::Trick => trick_points.usual = points,
                Penalty::LastTrick => trick_points.last = points,
                Penalty::FirstTrick => trick_points.first_extra = points,
                Penalty::SecondLastTrick => trick_points.second_last_extra = points,
                Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) | Penalty::Group(_) => {
                    for card in rules.cards_of(penalty).iter() {
                        card_points[card.index()] = card_points[card.index()].saturating_add(points);
                    }
                }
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

    /// Whether the hand is **plain**: nothing but following suit limits a play, there are no trumps and no moon, and
    /// only the last trick can cost more than another. The fastest code in the engine and in the agents plays only plain hands.
    pub(super) fn is_plain(&self) -> bool {
        // The fields that are bound to `_` cannot stop a hand from being plain, because the code for plain hands obeys
        // whatever they hold.
        let Self {
            trumps,
            must_trump: _,
            discards,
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
        let limits_play = !discards.is_empty() || opening_lead.is_some() || !bars.is_empty();
        !limits_play && trumps.is_empty() && moon.is_none() && first_extra == 0 && second_last_extra == 0
    }

    /// Whether a seat has any duty in a trick beyond following suit.
    #[inline(always)]
    pub fn has_further_duties(&self) -> bool {
        self.must_trump != MustTrump::No || !self.discards.is_empty()
    }

    /// The **duties** of a seat that follows to a trick, in which the suit `led` was led and this card is `winning`. The
    /// seat must play from the first of these sets of which it holds any card. If it holds none, it may play any card.
    #[inline(always)]
    pub fn duties(&self, led: Cards, winning: Card) -> impl Iterator<Item = Cards> {
        let higher_trumps = self.beaten_by[winning.index()] & self.trumps;
        let [if_trumps_are_led, if_void] = match self.must_trump {
            MustTrump::No => [Cards::NONE; 2],
            MustTrump::Void => [Cards::NONE, self.trumps],
            MustTrump::Over => [higher_trumps & led, higher_trumps],
        };
        let following = if self.must_follow { led } else { Cards::NONE };
        [if_trumps_are_led, following, if_void].into_iter().chain(self.discards.iter().copied())
    }

    /// Whether `card` takes a trick from the card that is `winning` it.
    #[inline(always)]
    pub fn beats(&self, card: Card, winning: Card) -> bool {
        self.beaten_by[winning.index()].contains(card)
    }

    /// Whether two cards cost the same, and no rule of play tells them apart.
    #[inline]
    pub fn treats_alike(&self, first: Card, second: Card) -> bool {
        let both_or_neither = |cards: Cards| cards.contains(first) == cards.contains(second);
        self.card_points[first.index()] == self.card_points[second.index()]
            && both_or_neither(self.trumps)
            && self.discards.iter().copied().all(both_or_neither)
            && self.opening_lead.is_none_or(|lead| both_or_neither(lead.into()))
            && self.bars.iter().all(|bar| both_or_neither(bar.cards) && both_or_neither(bar.lifted_by))
    }
}

/// For each card, the cards that take a trick from it. They are the higher cards of its suit, every trump if the card is
/// not one and, under `TwinWins::Last`, its twin: the same card from a second deck, played later in the trick.
fn beaten_by(twin_wins: TwinWins, trumps: Cards) -> [Cards; 64] {
    std::array::from_fn(|index| {
        let at_least = u64::MAX << index;
        let ranks = if twin_wins == TwinWins::Last { at_least } else { at_least << 1 };
        let suit = Cards::of_suit(Card::at(index).suit());
        (Cards(ranks) & suit) | (trumps & !suit)
    })
}

/// The moves that name a rank which the deck has in every suit, and from which every row can be completed.
fn starting_ranks(deck: Pile, players: usize) -> Result<Moves, Error> {
    let fits =
        |rank: &&Rank| (Cards::of_rank(**rank) & !deck.cards()).is_empty() && check_rows(deck, players, **rank).is_ok();
    let ranks: Moves = Rank::ALL.iter().filter(fits).map(|&rank| Move::from(Declaration::LayoutStart(rank))).collect();
    require!(
        rule "removed", !ranks.is_empty(),
        "removed.{players}: layout_start = \"choose\" needs a rank that is in every suit, and rows without a gap, but \
         these cards leave none"
    );
    Ok(ranks)
}
