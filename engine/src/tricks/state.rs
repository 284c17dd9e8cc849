//! A game of `tricks` in progress: its deals, its history and its score sheet.
//!
//! A game is a series of hands, which its rules list. The **slough** is the cards that each seat passes on before a
//! hand. A **moon** is a hand in which one seat takes everything that costs points. If the rule `end_at` is set, the
//! listed hands repeat until a seat's total reaches that score. The **cycle** is the game's deals in order. Under
//! `end_at` it goes on until the hand, the first seat and the direction of the slough are all back where they began.
//! The **declarer** is the first seat of a deal.

use arrayvec::ArrayVec;
use fearless_simd::Level;

use super::position::{Phase, Position};
use super::{Card, Cards, Hand, MAX_CARDS, MAX_HANDS, MAX_PICKED, Pile, Taken, Tricks, deal};
use crate::chance::{Purpose, StreamKey};
use crate::error::require;
use crate::{Deal, Error, MAX_PLAYERS, Move, Seat};

/// A card played, and by whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Who played it.
    pub seat: Seat,
    /// The card.
    pub card: Card,
}

/// A game of `tricks` in progress, with every hidden card.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct State {
    pub(super) position: Position,
    /// Each seat's handicap and points in the finished hands.
    pub(super) totals: [i32; MAX_PLAYERS],
    /// How many moves were made in the finished hands, plus the declarations made in this one.
    pub(super) decisions: u32,
    /// The most hands that this state plays. An agent that searches ahead plays on copies of the state in which the
    /// hidden cards are guessed, and each such copy stops after the current hand.
    pub(super) hands: u8,
    /// How many hands came before the current one, and the current deal's index in the cycle.
    pub(super) earlier: u8,
    in_cycle: u8,
    /// How many of the finished hands ended in a moon.
    moons: u8,
    pub(super) deal: Deal,
    pub(super) history: [Play; MAX_CARDS],
    /// The score sheet: for each listed hand, each seat's points in that hand and all its repeats.
    pub(super) sheet: [[i32; MAX_PLAYERS]; MAX_HANDS],
    /// For each listed hand, the points that its declarers took in it.
    declarers_sheet: [i32; MAX_HANDS],
    past: PastTotals,
    handicaps: [i32; MAX_PLAYERS],
    /// The place of the hand that was picked for each deal, if the declarers pick the hands.
    pub(super) picks: [u8; MAX_PICKED],
    pub(super) picked: u8,
    /// A search steps through an array of states. If their size were a multiple of a large power of two, the same field
    /// of every state would compete for a few places in the CPU's cache.
    padding: [u8; 64],
}

const _: () = assert!(!size_of::<State>().is_multiple_of(512), "see `State::padding`");

/// The seats' totals at earlier points of a game under `end_at`. The score sheet cannot give them, because it adds all
/// the repeats of a hand together.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PastTotals {
    pub after_first_hand: [i32; MAX_PLAYERS],
    /// After the hand in which a total first reached half of `end_at`.
    pub halfway: Option<[i32; MAX_PLAYERS]>,
    pub before_last_hand: [i32; MAX_PLAYERS],
    /// The last seat that alone had the lowest (best) total after a hand, and how often that seat has changed.
    leader: Option<u8>,
    pub lead_changes: u8,
}

impl State {
    #[inline]
    pub(super) fn new(game: &Tricks, deal: Deal) -> Self {
        let mut state = Self {
            position: Position::default(),
            history: [Play::default(); MAX_CARDS],
            deal,
            hands: 0,
            earlier: 0,
            in_cycle: 0,
            moons: 0,
            declarers_sheet: [0; MAX_HANDS],
            handicaps: [0; MAX_PLAYERS],
            picks: [0; MAX_PICKED],
            picked: 0,
            padding: [0; _],
            past: PastTotals::default(),
            decisions: 0,
            totals: [0; MAX_PLAYERS],
            sheet: [[0; MAX_PLAYERS]; MAX_HANDS],
        };
        state.restart(game, deal);
        state
    }

    /// Starts a new game in place. The history and the picks need not be cleared, since no entry is read before it is
    /// written.
    pub(super) fn restart(&mut self, game: &Tricks, deal: Deal) {
        #[rustfmt::skip]
        let Self {
            position: _, history: _, picks: _, in_cycle: _, deal: own, hands, earlier, moons, past, decisions, totals,
            sheet, declarers_sheet, handicaps, picked, padding: _,
        } = self;
        *own = deal;
        *hands = game.most_hands() as u8;
        *earlier = 0;
        *moons = 0;
        *past = PastTotals::default();
        *decisions = 0;
        *totals = [0; MAX_PLAYERS];
        sheet[..game.schedule.listed].fill([0; MAX_PLAYERS]);
        *declarers_sheet = [0; MAX_HANDS];
        *handicaps = [0; MAX_PLAYERS];
        *picked = 0;
        self.deal_hand(game, 0);
    }

    /// Gives `seat` a handicap, in place of any that it had: so many `points` are part of its total from the start. They
    /// count in its score, and so towards `end_at`, but in no hand's points.
    ///
    /// # Errors
    ///
    /// [`Value`](crate::ErrorKind::Value), for a seat that is not at the table, and unless `game` was made able to seat
    /// such a player by [`Tricks::with_handicap`].
    #[inline]
    pub fn set_handicap(&mut self, game: &Tricks, seat: Seat, points: i32) -> Result<(), Error> {
        require!(Value, seat.index() < game.players, "handicap: a table of {} has no seat {seat}", game.players);
        let [lowest, highest] = game.handicaps;
        require!(
            Value,
            (lowest..=highest).contains(&points),
            "handicap: this game allows {lowest} to {highest}; call with_handicap({points}) on it first"
        );
        self.totals[seat.index()] += points - std::mem::replace(&mut self.handicaps[seat.index()], points);
        Ok(())
    }

    /// The points that `seat` started the game with.
    #[inline(always)]
    pub fn handicap(&self, seat: Seat) -> i32 {
        self.handicaps[seat.index()]
    }

    /// The hand that was picked for each deal so far, by its place in [`Tricks::hands`]. The list is empty unless the
    /// declarers pick the hands.
    #[inline(always)]
    pub fn picks(&self) -> &[u8] {
        &self.picks[..self.picked.into()]
    }

    /// The points that the declarers of a hand took in it, summed over the times that the hand has been finished. `hand`
    /// is an index into [`Tricks::hands`].
    #[inline]
    pub fn declarer_points(&self, hand: usize) -> i32 {
        self.declarers_sheet.get(hand).copied().unwrap_or(0)
    }

    /// The cards that `seat` holds now, without those it has chosen to slough.
    #[inline(always)]
    pub fn held(&self, seat: Seat) -> Pile {
        self.position.held[seat.index()]
    }

    /// The cards that `seat` has sloughed in this hand.
    #[inline(always)]
    pub fn sloughed(&self, seat: Seat) -> Pile {
        self.position.sloughed[seat.index()]
    }

    /// The points that `seat` took in one hand, summed over the times that the hand has been finished. `hand` is an
    /// index into [`Tricks::hands`]. The result is 0 if that hand has never been finished, or does not exist.
    #[inline(always)]
    pub fn hand_points(&self, hand: usize, seat: Seat) -> i32 {
        self.sheet.get(hand).map_or(0, |points| points[seat.index()])
    }

    /// How many hands have been finished.
    #[inline]
    pub fn hands_played(&self) -> usize {
        usize::from(self.earlier) + usize::from(self.position.phase == Phase::Over)
    }

    /// How many of the finished hands ended in a moon.
    #[inline]
    pub fn moons(&self) -> usize {
        self.moons.into()
    }

    #[doc(hidden)]
    #[inline]
    pub fn past_totals(&self) -> &PastTotals {
        &self.past
    }

    /// The seed from which each decision of this hand derives its own stream of random numbers.
    #[doc(hidden)]
    #[inline(always)]
    pub fn streams(&self) -> StreamKey {
        self.position.streams
    }

    /// How many cards have been sloughed or played in this hand.
    #[doc(hidden)]
    #[inline(always)]
    pub fn decisions_in_hand(&self) -> usize {
        self.position.decisions.into()
    }

    /// Makes the game end with the hand now being played. A search does this to its copies of the state, so as not to
    /// play the later hands.
    #[doc(hidden)]
    #[inline]
    pub fn end_with_this_hand(&mut self) {
        self.hands = self.earlier + 1;
    }

    /// Makes a game that has just been dealt into a single hand of this `contract`, with nothing left to declare.
    #[doc(hidden)]
    pub fn try_contract(&mut self, game: &Tricks, contract: usize) {
        let is_it = |hand: &Hand| hand.contract() == contract && hand.declarations.is_empty();
        let Some(index) = game.every_hand().iter().position(is_it) else { return };
        let Position { held, streams, .. } = self.position;
        self.position.clear(index as u16, &game.every_hand()[index], streams);
        self.position.held = held;
        self.end_with_this_hand();
        self.open_hand(game);
    }

    pub(super) fn deal_hand(&mut self, game: &Tricks, index: u8) {
        let mut rng = self.clear_table(game, index).rng();
        deal::deal(game, &mut rng, &mut self.position.held);
        self.open_hand(game);
    }

    /// Resets the position for the deal at `index` in the cycle, with no cards dealt yet. Returns the key to the
    /// random numbers that must shuffle that hand's cards.
    #[inline(always)]
    pub(super) fn clear_table(&mut self, game: &Tricks, index: u8) -> StreamKey {
        let scheduled = game.schedule.deals[usize::from(index)];
        // Each time that the cycle comes round, it has new deals.
        let number = u64::from(scheduled.number) + u64::from(self.earlier - index);
        let streams = self.deal.key(Purpose::Decisions).branch(number);
        self.in_cycle = index;
        self.position.clear(scheduled.hand, &game.schedule.hands[usize::from(scheduled.hand)], streams);
        self.deal.key(Purpose::Shuffle).branch(number)
    }

    /// The hand that is being played.
    #[doc(hidden)]
    #[inline(always)]
    pub fn hand<'a>(&self, game: &'a Tricks) -> &'a Hand {
        &game.schedule.hands[usize::from(self.position.hand)]
    }

    /// Starts whatever comes first once the cards are dealt or a declaration is made: a declaration, the slough or play.
    #[inline(always)]
    pub(super) fn open_hand(&mut self, game: &Tricks) {
        let hand = self.hand(game);
        if !hand.declarations.is_empty() {
            self.ask_declarer(game, hand);
        } else if hand.slough > 0 {
            self.position.phase = Phase::Slough;
            self.position.legal = self.held(hand.first).cards();
        } else {
            self.position.open_play(game, hand);
        }
    }

    #[inline(never)]
    fn ask_declarer(&mut self, game: &Tricks, hand: &Hand) {
        let is_blank = hand.name().is_empty();
        self.position.ask_declarer(if is_blank { game.schedule.open(self.picks()) } else { hand.declarations });
    }

    #[inline(never)]
    pub(super) fn declare(&mut self, game: &Tricks, step: Move) {
        self.position.hand = game.schedule.after(self.position.hand.into(), step) as u16;
        self.position.place = self.hand(game).place;
        if self.position.phase == Phase::ChooseHand {
            self.picks[usize::from(self.picked)] = self.position.place;
            self.picked += 1;
        }
        self.decisions += 1;
        self.open_hand(game);
    }

    #[inline(always)]
    pub(super) fn play(&mut self, game: &Tricks, card: Card) {
        let hand = self.hand(game);
        let at = &mut self.position;
        let seat = at.turn;
        at.held[seat.index()] = at.held[seat.index()].minus(card.into());
        at.decisions += 1;
        if at.phase == Phase::Slough {
            return at.slough(game, hand, card);
        }
        self.history[usize::from(at.plays)] = Play { seat, card };
        at.plays += 1;
        at.played = at.played.plus(card.into());
        match at.phase {
            Phase::Trick if hand.is_plain => at.add_to_trick(game, hand, card),
            Phase::Trick => at.add_under_house_rules(game, hand, card),
            _ => at.add_to_layout(game, hand),
        }
        if at.legal.is_empty() {
            self.end_hand(game);
        }
    }

    /// Sloughs or plays legal cards, given by their numbers as moves, that all belong to one phase of a hand.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_all(&mut self, game: &Tricks, moves: impl Iterator<Item = u8>) {
        let cards = moves.map(|step| Card::at(step.into()));
        let hand = self.hand(game);
        let at = &mut self.position;
        if at.phase != Phase::Trick || !hand.is_plain || game.deck.twice != 0 {
            for card in cards {
                self.play(game, card);
            }
            return;
        }
        at.add_all_to_tricks(game, hand, cards, &mut self.history);
        if at.legal.is_empty() {
            self.end_hand(game);
        }
    }

    /// Ends the hand with the result `taken`. It is for the agents' vector code, which plays hands outside any state.
    #[doc(hidden)]
    pub fn settle_hand(&mut self, game: &Tricks, taken: &Taken) {
        self.take(game, taken);
        self.end_hand(game);
    }

    /// Does [`settle_hand`](Self::settle_hand) for many games, which is faster because their next hands are dealt
    /// together.
    #[doc(hidden)]
    #[inline]
    pub fn settle_hands<'a>(game: &Tricks, hands: impl Iterator<Item = (&'a mut Self, &'a Taken)>) {
        if game.deck.twice != 0 {
            return hands.for_each(|(state, taken)| state.settle_hand(game, taken));
        }
        // A deal is played once for each seating of the agents. Those games follow each other, and share a lane.
        let mut states = ArrayVec::<(&mut Self, usize), { deal::LANES * MAX_PLAYERS }>::new();
        let mut keys = ArrayVec::<StreamKey, { deal::LANES }>::new();
        for (state, taken) in hands {
            state.take(game, taken);
            let Some(next) = state.score_hand(game) else { continue };
            let key = state.clear_table(game, next);
            if states.is_full() || (keys.is_full() && keys.last() != Some(&key)) {
                Self::deal_all(game, &mut states, &keys);
                states.clear();
                keys.clear();
            }
            if keys.last() != Some(&key) {
                keys.push(key);
            }
            states.push((state, keys.len() - 1));
        }
        if !states.is_empty() {
            Self::deal_all(game, &mut states, &keys);
        }
    }

    /// Adds the result of a `hand` that was settled earlier with nothing taken. No hand's cards or picks depend on the
    /// points of another, so the agents' vector code may play a game's hands in any order, unless it has an `end_at`.
    #[doc(hidden)]
    #[inline]
    pub fn settle_late(&mut self, hand: &Hand, taken: &Taken) {
        self.moons += u8::from(hand.shooter(taken.takers).is_some());
        self.add_to_sheets(hand, hand.score(taken));
    }

    #[inline(always)]
    fn add_to_sheets(&mut self, hand: &Hand, points: [i32; MAX_PLAYERS]) {
        let place = usize::from(hand.place) % MAX_HANDS;
        self.sheet[place] = plus(self.sheet[place], points);
        self.declarers_sheet[place] += points[hand.first.index()];
        self.totals = plus(self.totals, points);
    }

    /// Each of the `states` comes with the index of its key.
    fn deal_all(game: &Tricks, states: &mut [(&mut Self, usize)], keys: &[StreamKey]) {
        let dealt = deal::deal_in_lanes(Level::new(), game, keys);
        for (state, lane) in states {
            for (held, dealt) in state.position.held.iter_mut().zip(&dealt[..game.players]) {
                held.once = dealt[*lane % deal::LANES];
            }
            state.open_hand(game);
        }
    }

    #[inline(always)]
    fn take(&mut self, game: &Tricks, taken: &Taken) {
        let moves = game.players * (game.hand_size + self.hand(game).slough);
        self.position.points = taken.points;
        self.position.takers = taken.takers;
        self.position.decisions = moves as u8;
    }

    fn end_hand(&mut self, game: &Tricks) {
        if let Some(next) = self.score_hand(game) {
            self.deal_hand(game, next);
        }
    }

    /// Adds the finished hand to the score. Returns the deal of the cycle that comes next, unless the game is over.
    #[inline(always)]
    fn score_hand(&mut self, game: &Tricks) -> Option<u8> {
        if self.position.takers != 0 {
            self.score_any_moon(game);
        }
        let at = &mut self.position;
        let points = std::mem::take(&mut at.points);
        self.decisions += u32::from(std::mem::take(&mut at.decisions));
        self.add_to_sheets(self.hand(game), points);
        let next = self.in_cycle + 1;
        let reached = game.end_at.is_some_and(|end_at| self.note_totals(&points, end_at, game.players));
        if !reached && self.earlier + 1 < self.hands {
            self.earlier += 1;
            return Some(if usize::from(next) < game.schedule.deals.len() { next } else { 0 });
        }
        self.position.phase = Phase::Over;
        self.position.legal = Cards::NONE;
        None
    }

    #[inline(never)]
    fn score_any_moon(&mut self, game: &Tricks) {
        let hand = self.hand(game);
        let at = &mut self.position;
        at.points = hand.score(&Taken { points: at.points, takers: at.takers });
        self.moons += u8::from(hand.shooter(at.takers).is_some());
    }

    /// Updates [`PastTotals`] after a hand with these points. Returns whether any seat's total has reached `end_at`.
    #[inline(never)]
    fn note_totals(&mut self, points: &[i32; MAX_PLAYERS], end_at: i32, players: usize) -> bool {
        // Seats that are not at the table have 0, which is below any `end_at`.
        let highest = self.totals.into_iter().fold(0, i32::max);
        if self.earlier == 0 {
            self.past.after_first_hand = self.totals;
        }
        if highest >= end_at - end_at / 2 {
            self.past.halfway.get_or_insert(self.totals);
        }
        self.past.before_last_hand = plus(self.totals, points.map(|points| -points));
        let totals = &self.totals[..players];
        let lowest = totals.iter().min();
        let mut leaders = (0..).zip(totals).filter(|(_, total)| Some(*total) == lowest);
        if let (Some((leader, _)), None) = (leaders.next(), leaders.next()) {
            self.past.lead_changes += u8::from(self.past.leader.replace(leader).is_some_and(|last| last != leader));
        }
        highest >= end_at
    }
}

#[inline(always)]
fn plus(first: [i32; MAX_PLAYERS], second: [i32; MAX_PLAYERS]) -> [i32; MAX_PLAYERS] {
    std::array::from_fn(|seat| first[seat] + second[seat])
}
