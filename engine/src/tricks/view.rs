//! What one seat may know of a game of `tricks`.
//!
//! To slough is to pass cards to another seat before a hand. To shoot the moon is to take everything that costs points.
//! The declarer is the first seat of a deal.

use std::fmt;

use super::{Card, Cards, Hand, MAX_HANDS, Phase, Pile, Play, Suit, Tricks};
use crate::{MAX_PLAYERS, Seat, View};

impl<'a> View<'a, Tricks> {
    /// What the seat to move is doing.
    #[inline(always)]
    pub fn phase(&self) -> Phase {
        self.state.position.phase
    }

    /// The hand being played, by its place in [`Tricks::hands`]. It is the last one once the game is over, and
    /// 0 while the declarer has yet to pick a hand.
    #[inline(always)]
    pub fn hand_index(&self) -> usize {
        self.state.position.place.into()
    }

    /// How many hands came before this one. It differs from the [`hand_index`](Self::hand_index) once hands repeat.
    #[inline(always)]
    pub fn hand_number(&self) -> usize {
        self.state.earlier.into()
    }

    /// The hand being played. While the declarer has yet to pick one, it is a hand with no name and no points.
    #[inline(always)]
    pub fn this_hand(&self) -> &'a Hand {
        self.state.hand(self.game)
    }

    /// The hand that was picked for each deal so far, by its place in [`Tricks::hands`]. The list is empty unless the
    /// declarers pick the hands.
    #[inline(always)]
    pub fn picks(&self) -> &'a [u8] {
        self.state.picks()
    }

    /// How many more times `seat` could pick each hand, by the hand's place in [`Tricks::hands`]. A hand that all seats
    /// share counts for each of them.
    #[inline]
    pub fn picks_left(&self, seat: Seat) -> [u8; MAX_HANDS] {
        self.game.schedule.left_to(self.picks(), seat)
    }

    /// The points that `seat` started the game with. They are part of its score.
    #[inline]
    pub fn handicap(&self, seat: Seat) -> i32 {
        self.state.handicap(seat)
    }

    /// The cards that this seat holds, without those it has chosen to slough.
    #[inline(always)]
    pub fn held(&self) -> Pile {
        self.state.held(self.seat)
    }

    /// How many cards a seat holds. During the slough, that is how many it was dealt.
    #[inline]
    pub fn count(&self, seat: Seat) -> usize {
        let chosen = if self.phase() == Phase::Slough { self.state.sloughed(seat).len() } else { 0 };
        self.state.held(seat).len() + chosen
    }

    /// The cards that this seat has sloughed in this hand.
    #[inline(always)]
    pub fn sloughed(&self) -> Pile {
        self.state.sloughed(self.seat)
    }

    /// Calls `read` with this view as it was before the seat picked any card of the slough in progress.
    #[doc(hidden)]
    pub fn before_its_slough<T>(&self, read: impl FnOnce(View<'_, Tricks>) -> T) -> T {
        let mut state = self.state.clone();
        let position = &mut state.position;
        let seat = self.seat.index();
        if position.phase == Phase::Slough && position.turn == self.seat {
            position.decisions -= position.sloughed[seat].len() as u8;
            position.held[seat] = position.held[seat].plus(std::mem::take(&mut position.sloughed[seat]));
            position.legal = position.held[seat].cards();
        }
        read(View { game: self.game, state: &state, seat: self.seat })
    }

    /// The cards that this seat received in the slough. None until every seat has chosen.
    #[inline]
    pub fn received(&self) -> Pile {
        match self.phase() {
            Phase::Slough => Pile::default(),
            _ => self.state.sloughed(self.this_hand().slough_from(self.seat)),
        }
    }

    /// The cards played in this hand, including the trick in progress. In solitaire, they are the layout.
    #[inline(always)]
    pub fn played(&self) -> Pile {
        self.state.position.played
    }

    /// The cards that all seats hold between them.
    #[doc(hidden)]
    #[inline(always)]
    pub fn unplayed(&self) -> Pile {
        self.game.deck.minus(self.played())
    }

    /// The cards that the other seats hold between them, this seat's slough included.
    #[inline(always)]
    pub fn elsewhere(&self) -> Pile {
        self.unplayed().minus(self.held())
    }

    /// Every card played in this hand, in order.
    #[inline(always)]
    pub fn plays(&self) -> &'a [Play] {
        &self.state.history[..self.state.position.plays.into()]
    }

    /// The cards of the trick in progress, in order.
    #[inline(always)]
    pub fn trick(&self) -> &'a [Play] {
        let plays = self.plays();
        &plays[plays.len() - usize::from(self.state.position.in_trick)..]
    }

    /// The card that is taking the trick in progress, and its owner. It is a trump, or of the suit [`led`](Self::led).
    #[inline(always)]
    pub fn winning(&self) -> Option<Play> {
        (self.state.position.in_trick > 0).then_some(self.state.position.winning)
    }

    /// The suit that was led to the trick in progress.
    #[inline(always)]
    pub fn led(&self) -> Option<Suit> {
        self.state.position.led.iter().next().map(Card::suit)
    }

    /// Whether `card`, played next, would be the one that is [`winning`](Self::winning) the trick.
    #[inline]
    pub fn would_win(&self, card: Card) -> bool {
        self.state.position.would_win(self.this_hand()).contains(card)
    }

    /// The seat that takes the trick in progress, if `last` is the play that ends it.
    #[inline]
    pub fn taker(&self, last: Play) -> Seat {
        self.winning().filter(|_| !self.would_win(last.card)).unwrap_or(last).seat
    }

    /// The points of the cards in the trick in progress.
    #[inline(always)]
    pub fn pot(&self) -> i32 {
        self.state.position.pot
    }

    /// The cards that could join the solitaire layout now, whoever holds them. None in other phases.
    #[inline]
    pub fn playable(&self) -> Cards {
        let unplayed = self.unplayed().cards();
        if self.phase() == Phase::Solitaire {
            self.this_hand().compiled.layout.playable(self.played()) & unplayed
        } else {
            Cards::NONE
        }
    }

    /// The cards that a seat has shown it does not hold: by failing to follow suit, by passing, or by playing
    /// a card that the rules allow only when the seat has no other.
    #[inline(always)]
    pub fn lacks(&self, seat: Seat) -> Cards {
        self.state.position.lacks[seat.index()]
    }

    /// Whether the hand's [`unbroken`](Hand::unbroken) suit may be led. True if it has none.
    #[inline]
    pub fn is_broken(&self) -> bool {
        let hand = self.this_hand();
        hand.unbroken.is_empty() || !(self.played().cards() & hand.breakers).is_empty()
    }

    /// Whether `seat` could still shoot the moon: the hand has one, and no other seat has taken anything that costs.
    #[inline]
    pub fn can_shoot(&self, seat: Seat) -> bool {
        self.this_hand().moon().is_some() && self.takers() & !(1 << seat.index()) == 0
    }

    /// In a hand with a moon, a bit for each seat that has taken something that costs points.
    #[doc(hidden)]
    #[inline(always)]
    pub fn takers(&self) -> u8 {
        self.state.position.takers
    }

    /// The solitaire passes so far: who passed, and how many cards lay on the table then.
    pub fn passes(&self) -> impl Iterator<Item = (Seat, usize)> + 'a {
        let players = self.players();
        let size = self.game.hand_size();
        let first = self.this_hand().first;
        let plays = if self.this_hand().is_solitaire() { self.plays() } else { &[] };
        let to_move = self.turn().filter(|_| self.phase() == Phase::Solitaire);
        // `from` is the seat after the last to lay a card, and `laid_by` counts each seat's cards on the table.
        let (mut from, mut laid_by) = (first, [0_u8; MAX_PLAYERS]);
        plays.iter().map(|play| play.seat).chain(to_move).enumerate().flat_map(move |(laid, mover)| {
            let passed = from.round(players).take(mover.after(from, players));
            from = mover.left(players);
            laid_by[mover.index()] += 1;
            passed.filter(move |seat| usize::from(laid_by[seat.index()]) < size).map(move |seat| (seat, laid))
        })
    }

    /// The points that each seat has taken in this hand so far. A moon counts only once the hand is over.
    #[inline(always)]
    pub fn points(&self) -> [i32; MAX_PLAYERS] {
        self.state.position.points
    }

    /// The points that a seat has taken in a hand and its repeats so far, by the hand's place in [`Tricks::hands`].
    #[inline]
    pub fn hand_points(&self, hand: usize, seat: Seat) -> i32 {
        let running = if hand == self.hand_index() { self.points()[seat.index()] } else { 0 };
        self.state.hand_points(hand, seat) + running
    }
}

/// Shows all that the view holds: tests compare this text to show that nothing hidden gets in.
impl fmt::Debug for View<'_, Tricks> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = Seat::all(self.players()).map(|seat| {
            let points: Vec<i32> = (0..self.game.hands().len()).map(|hand| self.hand_points(hand, seat)).collect();
            (self.count(seat), self.lacks(seat), self.score(seat), self.handicap(seat), points)
        });
        f.debug_struct("View")
            .field("turn", &(self.seat, self.turn(), self.phase(), self.this_hand().name(), self.legal()))
            .field("hand", &(self.hand_number(), self.takers(), self.is_broken(), self.points()))
            .field("declared", &(self.picks(), self.this_hand().contract(), self.this_hand().declarations()))
            .field("held", &self.held())
            .field("slough", &(self.sloughed(), self.received()))
            .field("cards", &(self.played(), self.elsewhere(), self.playable()))
            .field("plays", &self.plays())
            .field("trick", &(self.trick(), self.winning(), self.pot()))
            .field("passes", &self.passes().collect::<Vec<_>>())
            .field("seats", &seats.collect::<Vec<_>>())
            .finish()
    }
}
