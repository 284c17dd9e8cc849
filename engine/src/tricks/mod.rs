//! Salad: seven hands of penalty points, for 4 to 8 players.
//!
//! A move is a [`Card`]. A slough is made one card at a time, and a solitaire pass is no move at all.

mod card;
#[cfg(test)]
mod conformance;
mod encoding;
mod hand;
mod pile;
mod position;
mod random;
pub(crate) mod rules;
mod state;
mod view;
mod worlds;

pub use card::{Card, Cards, Rank, Suit};
pub use hand::Hand;
pub use pile::Pile;
pub use position::Phase;
#[doc(hidden)]
pub use rules::{AllHandKeys, AllKeys};
pub use rules::{HandRules, Penalty, Players, Rules, TwinWins};
pub use state::{Play, State};

use crate::error::require;
use crate::food::Knowledge;
use crate::{Deal, Error, ErrorKind, Game, MAX_PLAYERS, Move, Moves, Rng, Seat, words};

/// The most hands that a game may have.
#[doc(hidden)]
pub const MAX_HANDS: usize = 32;

const MAX_CARDS: usize = 104;

/// Room for them all, at a size that spares an index its bounds check.
const STOCK: usize = MAX_CARDS.next_power_of_two();

/// The game of Salad, under checked rules.
#[derive(Clone, Debug)]
pub struct Tricks {
    rules: Rules,
    players: usize,
    deck: Pile,
    /// The deck in the order that a deal starts from.
    stock: [Card; STOCK],
    hand_size: usize,
    hands: Vec<Hand>,
    /// Whether [`random`] can play these rules.
    fits_registers: bool,
}

impl Tricks {
    /// Checks that `rules` can be played by this many players.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Rules`] or [`ErrorKind::Players`].
    pub fn new(rules: &Rules, players: usize) -> Result<Self, Error> {
        let deck = deck(rules, players)?;
        let cards = deck.len();
        let each = deck.len() / players;
        require!(
            rule "removed", each > 0 && each * players == cards,
            "removed.{players}: the {cards} cards left cannot be dealt evenly to {players} players"
        );
        require!(rule "slough", rules.slough <= each, "slough: {} is more than the {each} cards that a seat holds", rules.slough);
        let count = rules.hands.len();
        require!(rule "hands", (1..=MAX_HANDS).contains(&count), "hands: a game has 1 to {MAX_HANDS} hands, not {count}");
        let hands = (0..count).map(|number| Hand::new(rules, number, players, deck)).collect::<Result<_, _>>()?;
        let mut cards = deck.iter();
        let stock = std::array::from_fn(|_| cards.next().unwrap_or_default());
        let fits_registers = random::can_play(rules, deck);
        Ok(Self { rules: rules.clone(), players, deck, stock, hand_size: each, hands, fits_registers })
    }

    /// The game cut down to the named hands, which keep their order, deal and first player. No names keep all.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Value`], for a name that no hand has.
    pub fn only_hands<S: AsRef<str>>(mut self, names: &[S]) -> Result<Self, Error> {
        let known: Vec<&str> = self.hands.iter().map(Hand::name).collect();
        for name in names.iter().map(AsRef::as_ref) {
            require!(Value, known.contains(&name), "{}", words::unknown("hand", name, &known));
        }
        self.hands.retain(|hand| names.is_empty() || names.iter().any(|name| name.as_ref() == hand.name()));
        Ok(self)
    }

    /// The rules as given.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The hands that are played, in order.
    #[inline(always)]
    pub fn hands(&self) -> &[Hand] {
        &self.hands
    }

    /// The cards in play.
    #[inline(always)]
    pub fn deck(&self) -> Pile {
        self.deck
    }

    /// How many cards each seat is dealt.
    #[inline(always)]
    pub fn hand_size(&self) -> usize {
        self.hand_size
    }
}

fn deck(rules: &Rules, players: usize) -> Result<Pile, Error> {
    let removed = rules.removed.get(&Players(players)).filter(|_| (2..=MAX_PLAYERS).contains(&players));
    let removed = removed.ok_or_else(|| {
        let allowed: Vec<String> = rules.removed.keys().map(Players::to_string).collect();
        let allowed = if allowed.is_empty() { "none".to_owned() } else { allowed.join(", ") };
        Error::new(
            ErrorKind::Players,
            format!("tricks cannot seat {players} players: the keys of `removed` allow {allowed}"),
        )
    })?;
    let one = Pile::from(Cards::DECK);
    let mut deck = if players == MAX_PLAYERS { one.plus(one) } else { one };
    for &card in removed {
        require!(rule "removed", deck.copies(card) > 0, "removed.{players}: {card} is listed more often than the deck holds it");
        deck = deck.minus(card.into());
    }
    Ok(deck)
}

impl crate::game::sealed::Sealed for Tricks {}

impl Game for Tricks {
    type State = State;
    type Worlds = worlds::Worlds;

    const NAME: &'static str = "tricks";
    const LOWEST_WINS: bool = true;

    #[inline(always)]
    fn players(&self) -> usize {
        self.players
    }

    #[inline]
    fn start(&self, deal: Deal, _: &[Knowledge]) -> State {
        State::new(self, deal)
    }

    #[inline(always)]
    fn turn(&self, state: &State) -> Option<Seat> {
        (state.position.phase != Phase::Over).then_some(state.position.turn)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Moves {
        state.position.legal.into()
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, step: Move) {
        state.play(self, Card::at(step.index()));
    }

    fn finish_at_random(&self, state: &mut State) {
        random::finish(self, state);
    }

    #[inline]
    fn score(&self, state: &State, seat: Seat) -> i32 {
        state.totals[seat.index()] + state.position.points[seat.index()]
    }

    #[inline]
    fn decisions(&self, state: &State) -> u32 {
        state.decisions + u32::from(state.position.decisions)
    }

    #[inline(always)]
    fn stream(&self, state: &State) -> Rng {
        state.position.streams.stream(state.position.decisions.into())
    }

    fn move_name(&self, state: &State, step: Move) -> Option<String> {
        self.legal(state).contains(step).then(|| Card::at(step.index()).to_string())
    }
}
