//! Salad: seven hands of penalty points, for 4 to 8 players.
//!
//! Before each hand, every seat passes some cards to another: this is the **slough**. Most hands are then played in
//! tricks. In the **solitaire** hand, the seats instead lay their cards in rows, and race to go out.
//!
//! A move is a [`Card`]. A slough is made one card at a time. A seat with nothing to lay in solitaire is skipped, and
//! makes no move. Under some house rules the **declarer**, which is the first seat of a deal, first names the hand, the
//! trumps or the rank that starts the rows. Such a move is a [`Declaration`].

mod card;
mod checks;
mod compiled;
#[cfg(test)]
mod conformance;
mod deal;
mod declaration;
mod encoding;
mod encoding_2;
mod encoding_3;
mod hand;
pub(crate) mod known;
mod layout;
mod penalty;
mod pile;
mod position;
pub(crate) mod rules;
mod sample;
mod schedule;
mod state;
mod tensors;
mod view;
mod worlds;

pub use card::{Card, Cards, Rank, Suit};
#[doc(hidden)]
pub use compiled::{CardBar, CompiledRules};
pub use declaration::Declaration;
pub use hand::{Hand, Taken};
pub use penalty::{GroupName, Penalty};
pub use pile::Pile;
pub use position::Phase;
pub use rules::{BrokenBy, Declared, Direction, HandRules, Moon, MustTrump, Order, Players, Rules, TwinWins};
pub use schedule::Quota;
pub use state::{PastTotals, Play, State};

use std::any::Any;
use std::iter::repeat_n;
use std::sync::{Arc, OnceLock};

use self::schedule::{Dealing, Schedule};
use crate::error::require;
use crate::food::Knowledge;
use crate::rule_set::words;
use crate::{Deal, Encoded, Error, Game, MAX_PLAYERS, Move, Moves, Rng, Seat};

/// The most hands that the rules may list.
pub const MAX_HANDS: usize = 32;

/// The most hands that are played under `end_at`.
pub const MAX_PLAYED: usize = 200;

/// The most deals in a game whose declarers pick the hands.
pub const MAX_PICKED: usize = 64;

/// The largest handicap, of either sign.
pub const MAX_HANDICAP: i32 = 100_000_000;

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
    schedule: Schedule,
    end_at: Option<i32>,
    /// The lowest and the highest handicap that a seat may be given.
    handicaps: [i32; 2],
    encoding: u32,
    /// Whether this is the game that [`Tricks::widest`] gives.
    is_widest: bool,
    /// Clones of the game share this.
    memo: Arc<Memo>,
}

/// What an agent has worked out about a game's rules.
#[doc(hidden)]
pub type Memo = OnceLock<Arc<dyn Any + Send + Sync>>;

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
        let schedule = Schedule::new(Dealing { rules, players, deck })?;
        let mut cards = deck.iter();
        let mut game = Self {
            rules: rules.clone(),
            players,
            deck,
            stock: std::array::from_fn(|_| cards.next().unwrap_or_default()),
            hand_size: each,
            schedule,
            end_at: rules.end_at,
            handicaps: [0; 2],
            encoding: 1,
            is_widest: false,
            memo: Arc::default(),
        };
        checks::check_totals(&game)?;
        game.encoding = game.least_encoding();
        Ok(game)
    }

    /// The game cut down to the named hands, which keep their order, deal and first player, and are played once. No
    /// declarer picks among them. An empty list keeps the whole game.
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
            let kept = self.hands().iter().filter(|hand| names.iter().any(|name| name.as_ref() == hand.name()));
            let numbers: Vec<usize> = kept.map(|hand| hand.given.into()).collect();
            let dealing = Dealing { rules: &self.rules, players: self.players, deck: self.deck };
            self.schedule = Schedule::in_order(dealing, numbers.len(), &numbers)?;
            self.end_at = None;
            self.memo = Arc::default();
        }
        Ok(self)
    }

    /// The same game, able to seat a player with a handicap of so many `points`. See [`State::set_handicap`].
    ///
    /// # Errors
    ///
    /// [`Value`](crate::ErrorKind::Value), for a handicap beyond [`MAX_HANDICAP`], or one that reaches `end_at`.
    pub fn with_handicap(mut self, points: i32) -> Result<Self, Error> {
        require!(
            Value,
            (-MAX_HANDICAP..=MAX_HANDICAP).contains(&points),
            "handicap: {points} is outside -{MAX_HANDICAP} to {MAX_HANDICAP}"
        );
        if let Some(end_at) = self.end_at {
            require!(Value, points < end_at, "handicap: {points} would end the game at once, since end_at is {end_at}");
        }
        self.handicaps = [self.handicaps[0].min(points), self.handicaps[1].max(points)];
        Ok(self)
    }

    /// The rules as given.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The hands that are played, in the order that the rules list them. Under [`end_at`](Self::end_at) they repeat,
    /// and in a game with [`quotas`](Self::quotas) the declarers pick their order.
    #[inline(always)]
    pub fn hands(&self) -> &[Hand] {
        &self.schedule.hands[..self.schedule.listed]
    }

    /// Every form that a hand takes in some deal: with each declarer, each direction of the slough and each declaration.
    #[doc(hidden)]
    #[inline]
    pub fn every_hand(&self) -> &[Hand] {
        &self.schedule.hands
    }

    /// One hand for each [`contract`](Hand::contract), in order.
    #[doc(hidden)]
    pub fn contracts(&self) -> impl Iterator<Item = &Hand> {
        self.hands().iter().flat_map(|hand| match hand.declarations.len() {
            0 => std::slice::from_ref(hand),
            count => &self.schedule.hands[hand.declared.into()..][..count],
        })
    }

    /// How often each of the [`hands`](Self::hands) is picked. The list is empty unless the declarers pick the hands.
    #[inline(always)]
    pub fn quotas(&self) -> &[Quota] {
        &self.schedule.quotas
    }

    /// The declarer of the deal that has `number` deals before it.
    #[inline]
    pub fn declarer(&self, number: usize) -> Seat {
        self.schedule.deals[number % self.schedule.deals.len()].declarer
    }

    /// The hands that the declarer may pick for a deal, after the earlier deals had these `picks`. The picks must be the
    /// start of some game's [`State::picks`].
    #[doc(hidden)]
    #[inline]
    pub fn open_hands(&self, picks: &[u8]) -> Moves {
        self.schedule.open(picks)
    }

    /// Whether a declarer ever names a hand, the trumps or a starting rank.
    #[inline]
    pub fn has_declarations(&self) -> bool {
        !self.quotas().is_empty() || self.hands().iter().any(|hand| !hand.declarations.is_empty())
    }

    /// The name of a declaration: the hand's name, a suit such as `hearts`, or a rank such as `7` or `J`. `None` for a
    /// hand that this game does not have.
    pub fn declaration_name(&self, declaration: Declaration) -> Option<String> {
        match declaration {
            Declaration::Hand(place) => self.hands().get(place).map(|hand| hand.name().to_owned()),
            Declaration::Trumps(suit) => Some(suit.to_string()),
            Declaration::LayoutStart(rank) => Some(rank.letter().to_string()),
        }
    }

    /// The value that `work_out` gave the first time that this game, or a clone of it, was asked. The heuristic studies
    /// the rules once in this way, however many threads and seats it plays in.
    #[doc(hidden)]
    pub fn memo<T: Any + Send + Sync>(&self, work_out: impl Fn() -> T) -> Arc<T> {
        let first = self.memo.get_or_init(|| Arc::new(work_out()));
        Arc::clone(first).downcast().unwrap_or_else(|_| Arc::new(work_out()))
    }

    /// An allocation that only this game and its clones share, so its address tells these rules from any others.
    #[doc(hidden)]
    #[inline]
    pub fn identity(&self) -> &Arc<Memo> {
        &self.memo
    }

    /// The total that ends the game, if its hands repeat.
    #[inline(always)]
    pub fn end_at(&self) -> Option<i32> {
        self.end_at
    }

    /// How many deals a game has. Under [`end_at`](Self::end_at), it is the most that a game can have.
    #[inline(always)]
    pub fn most_hands(&self) -> usize {
        if self.end_at.is_some() { MAX_PLAYED } else { self.schedule.deals.len() }
    }

    /// Each listed hand, once for each time that the longest game plays it. Unless the declarers pick the hands, they
    /// come in the order of play.
    fn longest_game(&self) -> impl Iterator<Item = &Hand> + Clone {
        let times = |place: usize| self.quotas().get(place).map_or(1, |quota| quota.deals(self.players));
        let once_through = self.hands().iter().enumerate().flat_map(move |(place, hand)| repeat_n(hand, times(place)));
        once_through.cycle().take(self.most_hands())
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
        state.position.legal_moves()
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, step: Move) {
        if step.index() < declaration::FIRST_MOVE {
            state.play(self, Card::at(step.index()));
        } else {
            state.declare(self, step);
        }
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
        state.position.stream()
    }

    fn move_name(&self, state: &State, step: Move) -> Option<String> {
        let name = || match Declaration::of(step) {
            Some(declaration) => self.declaration_name(declaration),
            None => Card::of(step).map(|card| card.to_string()),
        };
        self.legal(state).contains(step).then(name)?
    }
}
