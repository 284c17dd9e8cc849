//! Salad: seven hands of penalty points, for 4 to 8 players.
//!
//! Before each hand, every seat passes some cards to another: this is the **slough**. Most hands are then played in
//! tricks. In the **solitaire** hand, the seats instead lay their cards in rows, and race to go out.
//!
//! A move is a [`Card`]. A slough is made one card at a time. A seat with nothing to lay in solitaire is skipped, and
//! makes no move.

mod card;
mod checks;
mod compiled;
#[cfg(test)]
mod conformance;
mod deal;
mod encoding;
mod encoding_2;
mod hand;
pub(crate) mod known;
mod layout;
mod penalty;
mod pile;
mod position;
pub(crate) mod rules;
mod state;
mod tensors;
mod view;
mod worlds;

pub use card::{Card, Cards, Rank, Suit};
#[doc(hidden)]
pub use compiled::{CardBar, CompiledRules};
pub use hand::{Hand, Taken};
pub use penalty::{GroupName, Penalty};
pub use pile::Pile;
pub use position::Phase;
pub use rules::{BrokenBy, Direction, HandRules, Moon, Players, Rules, TwinWins};
pub use state::{PastTotals, Play, State};

use crate::error::require;
use crate::food::Knowledge;
use crate::rule_set::words;
use crate::{Deal, Encoded, Error, Game, MAX_PLAYERS, Move, Moves, Rng, Seat};

/// The most hands that the rules may list.
pub const MAX_HANDS: usize = 32;

/// The most hands that are played under `end_at`.
pub const MAX_PLAYED: usize = 200;

const MAX_CARDS: usize = 104;

/// The size of an array for all the cards. It is a power of two, so that `index % STOCK` cheaply avoids a bounds check.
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
    /// The cycle of hands, which starts with the `listed` ones of the rules. Under `end_at` their repeats follow, until
    /// the hand, the first seat and the direction of the slough are all back where they began.
    hands: Vec<Hand>,
    listed: usize,
    end_at: Option<i32>,
    encoding: u32,
}

impl Tricks {
    /// Checks that `rules` can be played by this many players.
    ///
    /// # Errors
    ///
    /// [`Rules`](crate::ErrorKind::Rules) or [`Players`](crate::ErrorKind::Players).
    pub fn new(rules: &Rules, players: usize) -> Result<Self, Error> {
        checks::check_rules(rules, players)?;
        let deck = deck(rules, players)?;
        let cards = deck.len();
        let each = deck.len() / players;
        let own_count =
            rules.deck_count.get(&Players(players)).filter(|&&decks| (decks == 2) != (players == MAX_PLAYERS));
        let decks = own_count.map(|decks| format!(", with deck_count.{players} = {decks}")).unwrap_or_default();
        require!(
            rule "removed", each > 0 && each * players == cards,
            "removed.{players}: the {cards} cards left cannot be dealt evenly to {players} players{decks}"
        );
        let in_force = rules.slough_to.iter().any(|&direction| direction != Direction::None)
            && rules.hands.iter().any(|hand| hand.slough.is_none());
        require!(
            rule "slough", !in_force || rules.slough <= each,
            "slough: {} is more than the {each} cards that a seat holds", rules.slough
        );
        let listed = rules.hands.len();
        let mut hands =
            (0..listed).map(|place| Hand::new(rules, place, players, deck)).collect::<Result<Vec<_>, _>>()?;
        checks::check_totals(&hands, rules.end_at)?;
        if rules.end_at.is_some() {
            let comes_round = |count: &usize| {
                [listed, players, rules.slough_to.len()].iter().all(|&cycle| count.is_multiple_of(cycle))
            };
            for number in listed..(listed..MAX_PLAYED).find(comes_round).unwrap_or(MAX_PLAYED) {
                hands.push(hands[number % listed].numbered(rules, number));
            }
        }
        let mut cards = deck.iter();
        let mut game = Self {
            rules: rules.clone(),
            players,
            deck,
            stock: std::array::from_fn(|_| cards.next().unwrap_or_default()),
            hand_size: each,
            hands,
            listed,
            end_at: rules.end_at,
            encoding: 1,
        };
        game.encoding = game.least_encoding();
        Ok(game)
    }

    /// The game cut down to the named hands, which keep their order, deal and first player, and are played once.
    /// An empty list keeps the whole game.
    ///
    /// # Errors
    ///
    /// [`Value`](crate::ErrorKind::Value), for a name that no hand has.
    pub fn only_hands<S: AsRef<str>>(mut self, names: &[S]) -> Result<Self, Error> {
        let known: Vec<&str> = self.hands().iter().map(Hand::name).collect();
        for name in names.iter().map(AsRef::as_ref) {
            require!(Value, known.contains(&name), "{}", words::unknown("hand", name, &known));
        }
        if !names.is_empty() {
            self.hands.truncate(self.listed);
            self.hands.retain(|hand| names.iter().any(|name| name.as_ref() == hand.name()));
            self.hands.iter_mut().enumerate().for_each(|(place, hand)| hand.place = place as u8);
            self.listed = self.hands.len();
            self.end_at = None;
        }
        Ok(self)
    }

    /// The rules as given.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The hands that are played, in order. Under [`end_at`](Self::end_at) they repeat.
    #[inline(always)]
    pub fn hands(&self) -> &[Hand] {
        &self.hands[..self.listed]
    }

    /// The hands and their repeats, until the first seat and the direction of the slough start over too.
    #[doc(hidden)]
    #[inline]
    pub fn cycle(&self) -> &[Hand] {
        &self.hands
    }

    /// The total that ends the game, if its hands repeat.
    #[inline(always)]
    pub fn end_at(&self) -> Option<i32> {
        self.end_at
    }

    #[inline(always)]
    fn most_hands(&self) -> usize {
        if self.end_at.is_some() { MAX_PLAYED } else { self.listed }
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
    let one = Pile::from(Cards::DECK);
    let mut deck = if rules.deck_count.get(&Players(players)) == Some(&2) { one.plus(one) } else { one };
    for &card in &rules.removed[&Players(players)] {
        require!(
            rule "removed", deck.copies(card) > 0,
            "removed.{players}: {card} is listed more often than the deck holds it"
        );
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

    #[inline]
    fn restart(&self, state: &mut State, deal: Deal, _: &[Knowledge]) {
        state.restart(self, deal);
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
