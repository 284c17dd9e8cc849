//! One hand of a game: who starts it, where its slough goes, and what it can come to.
//!
//! The slough is the cards that each seat passes to another before play. A seat shoots the moon when it takes
//! everything that costs points. The declarer is the first seat of a deal.

use super::schedule::Dealing;
use super::{Card, Cards, CompiledRules, Declaration, Direction, HandRules, Moon, MustTrump, Pile, Rank, Suit};
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Move, Moves, Seat};

/// One hand of a game: what it counts and who starts.
///
/// A hand that is played more than once has its own first seat and slough each time, and may have its own trumps. A view
/// gives the hand as it is being played.
#[derive(Clone, Debug)]
pub struct Hand {
    name: String,
    /// The hand's place in the rules' list, and its place in [`Tricks::hands`](super::Tricks::hands). They differ in a
    /// game that is cut down to some of its hands.
    pub(super) given: u8,
    pub(super) place: u8,
    pub(super) contract: u8,
    /// What the declarer may still name. The schedule lists the hands that these moves lead to, in the same order,
    /// from the index `declared` on.
    pub(super) declarations: Moves,
    pub(super) declared: u16,
    pub(super) first: Seat,
    pub(super) slough: usize,
    /// How many seats clockwise the slough goes.
    pub(super) slough_step: usize,
    players: usize,
    tricks: usize,
    /// A rule of play belongs in here, where the fast paths cannot miss it. The fields below only summarise it.
    pub(super) compiled: CompiledRules,
    pub(super) is_plain: bool,
    /// From the play with this number on, a seat that follows to a trick has no limit but the duty to follow suit.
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
    /// The hand at index `given` in the rules and at `place` in the game, as it is played when `number` deals have come
    /// before it. `declaration` is the trumps or the starting rank, if the declarer has named one.
    pub(super) fn new(
        dealing: Dealing<'_>,
        given: usize,
        place: usize,
        number: usize,
        declaration: Option<Declaration>,
    ) -> Result<Self, Error> {
        let hand = Self::of_rules(dealing, &dealing.rules.hands[given], number, declaration)?;
        Ok(Self { given: given as u8, place: place as u8, ..hand })
    }

    /// What stands for the hand of deal `number` until its declarer has picked one. It has no name and no points.
    pub(super) fn blank(dealing: Dealing<'_>, number: usize) -> Result<Self, Error> {
        let mut given = HandRules::new("", &[]);
        (given.slough, given.trumps, given.opening_lead, given.unbroken) =
            (Some(0), Some(None), Some(None), Some(None));
        (given.must_trump, given.must_discard, given.moon) = (Some(MustTrump::No), Some(Vec::new()), Some(None));
        let hands = (0..dealing.rules.hands.len()).map(|place| Move::from(Declaration::Hand(place)));
        Ok(Self { declarations: hands.collect(), ..Self::of_rules(dealing, &given, number, None)? })
    }

    fn of_rules(
        dealing: Dealing<'_>,
        given: &HandRules,
        number: usize,
        declaration: Option<Declaration>,
    ) -> Result<Self, Error> {
        let Dealing { rules, players, deck } = dealing;
        let tricks = deck.len() / players;
        if let Some(slough) = given.slough {
            require!(
                rule "hands", slough <= tricks,
                "hands.{}.slough: {slough} is more than the {tricks} cards that a seat holds", given.name
            );
        }
        let (compiled, declarations) = CompiledRules::new(dealing, given, declaration)?;
        let usual_slough = if compiled.places.is_some() && !rules.slough_in_solitaire { 0 } else { rules.slough };
        let slough_step = match rules.slough_to[number % rules.slough_to.len()] {
            Direction::Left => 1,
            Direction::Right => players - 1,
            Direction::Across => players / 2,
            Direction::None => 0,
        };
        let stakes: Vec<i64> = compiled.stakes(deck, players).collect();
        let bar = |key: &str| compiled.bars.iter().find(|bar| bar.key == key);
        let on_followers = compiled.bars.iter().filter(|bar| !bar.only_leads).map(|bar| bar.plays.end);
        let with_duties = compiled.has_further_duties().then_some(deck.len());
        let mut hand = Self {
            name: given.name.clone(),
            given: 0,
            place: 0,
            contract: 0,
            declarations,
            declared: 0,
            first: Seat::new(number / rules.declarer_keeps % players),
            slough: if slough_step == 0 { 0 } else { given.slough.unwrap_or(usual_slough) },
            slough_step,
            players,
            tricks,
            is_plain: compiled.is_plain(),
            followers_barred_until: on_followers.chain(with_duties).max().unwrap_or(0),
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
        Ok(hand)
    }

    /// The hand's rules as masks and tables.
    #[doc(hidden)]
    #[inline(always)]
    pub fn compiled(&self) -> &CompiledRules {
        &self.compiled
    }

    /// The hand's name. It is empty while the declarer has yet to pick a hand.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hand's place in [`Tricks::hands`](super::Tricks::hands).
    #[doc(hidden)]
    #[inline(always)]
    pub fn place(&self) -> usize {
        self.place.into()
    }

    /// The number of the hand's **contract**: the hand together with its trumps or its starting rank. A listed hand has
    /// one contract for each of its [`declarations`](Self::declarations), or else just one. Until the declarer has
    /// spoken, this is the number of the first of them.
    #[doc(hidden)]
    #[inline(always)]
    pub fn contract(&self) -> usize {
        self.contract.into()
    }

    /// The suits or ranks, as moves, of which the declarer must name one before this hand is played. The set is empty if
    /// the rules fix them, or the declarer has named one.
    #[inline(always)]
    pub fn declarations(&self) -> Moves {
        self.declarations
    }

    /// The suit of trumps, unless there is none or the declarer has yet to name it.
    #[inline]
    pub fn trumps(&self) -> Option<Suit> {
        self.compiled.trumps.iter().next().map(Card::suit)
    }

    /// When a seat must play a trump. It is [`MustTrump::No`] in a hand that has none.
    #[inline]
    pub fn must_trump(&self) -> MustTrump {
        self.compiled.must_trump
    }

    /// A seat that cannot follow suit, and need not trump, must play from the first of these sets of which it holds any.
    #[inline]
    pub fn must_discard(&self) -> &[Cards] {
        &self.compiled.discards
    }

    /// The declarer: the seat that makes any [`Declaration`], sloughs first, and plays first unless there is an
    /// [`opening_lead`](Self::opening_lead).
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

    /// The cards that break the [`unbroken`](Self::unbroken) suit. Under `broken_by = "never"` there are none.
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

    /// Whether nothing but following suit limits a play, there are no trumps and no moon, and only the last trick can
    /// cost extra.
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

    /// The rank that starts a row in the solitaire hand. It means nothing while the declarer has yet to name it.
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
