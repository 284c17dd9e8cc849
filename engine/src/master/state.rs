//! A game of `master` in progress, and how a move changes it. A card is a number: its position in the first shuffle.
//!
//! A *vector playout* is the agents' fast way to simulate sixteen games at once. The hidden methods here serve those
//! playouts.

use arrayvec::ArrayVec;

use super::piles::{Piles, copy_list};
use super::{Aim, MAX_HAND, MAX_OBJECTIVES, MAX_OFFERED, Master, NextStart, Objective, Tie, claimed_slot};
use crate::chance::{Purpose, StreamKey};
use crate::food::looks::TrueDeck;
use crate::food::{Knowledge, MAX_SEATS, Names, Showing, ShuffledDeck};
use crate::{Deal, MAX_PLAYERS, Seat};

words! {
    /// What the seat to move is choosing.
    #[non_exhaustive]
    Phase, "phase" {
        /// A face-up objective.
        Objective = "objective",
        /// One of its left neighbour's foods to name, or silence.
        Claim = "claim",
        /// One of its own foods.
        Play = "play",
        /// A pile to draw from.
        Draw = "draw",
        /// Nothing: the game has ended.
        Over = "over",
    }
}

/// A card for each seat that has one.
pub(super) type CardBySeat = [Option<u8>; MAX_SEATS];

/// The card in each slot of each hand, or [`EMPTY`].
pub(super) type Hands = [[u8; MAX_HAND]; MAX_SEATS];

pub(super) const EMPTY: u8 = u8::MAX;

/// The card in a slot, unless the slot is [`EMPTY`].
#[inline(always)]
pub(super) fn filled(slot: u8) -> Option<u8> {
    (slot != EMPTY).then_some(slot)
}

/// One round, from the choice of its objective on. Every seat may know all of this, except that simultaneous plays are
/// hidden until all seats have played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RoundRecord {
    pub(super) start: Seat,
    pub(super) offered: [Option<Objective>; MAX_OFFERED],
    pub(super) objective: Objective,
    pub(super) hands: Hands,
    pub(super) claims: CardBySeat,
    pub(super) plays: CardBySeat,
    pub(super) winner: Option<Seat>,
    /// The seat that draws first, and starts the next round.
    pub(super) next_start: Seat,
    pub(super) draws: CardBySeat,
}

/// A game of `master` in progress, with every hidden value.
#[derive(Debug, PartialEq)]
pub struct State {
    pub(super) phase: Phase,
    pub(super) turn: Seat,
    pub(super) start: Seat,
    pub(super) scores: [u8; MAX_PLAYERS],
    /// Each seat's cards. Under the rule `simultaneous`, a played card stays in its slot until all seats have played.
    pub(super) hands: Hands,
    pub(super) offered: ArrayVec<Objective, MAX_OFFERED>,
    pub(super) decisions: u32,
    /// The seed of the random numbers that agents use for each decision.
    pub(super) streams: StreamKey,
    /// The face-down objectives. The next to be turned up is the last, and any that the game does not use are first.
    pub(super) objectives: ArrayVec<Objective, MAX_OBJECTIVES>,
    pub(super) piles: Piles,
    pub(super) shuffled: ShuffledDeck,
    pub(super) rounds: ArrayVec<RoundRecord, MAX_OBJECTIVES>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        // `ArrayVec::clone` would copy one item at a time, and then move the whole array.
        let mut copy = Self {
            offered: ArrayVec::new(),
            objectives: ArrayVec::new(),
            piles: Piles::default(),
            rounds: ArrayVec::new(),
            ..*self
        };
        copy.copy_lists(self);
        copy
    }

    /// A search copies a state for every playout. This copies only the parts of the state's lists that are in use.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        #[rustfmt::skip]
        let Self {
            phase, turn, start, scores, hands, decisions, streams, ref shuffled, offered: _, objectives: _, piles: _, rounds: _,
        } = *source;
        (self.phase, self.turn, self.start, self.scores, self.hands) = (phase, turn, start, scores, hands);
        (self.decisions, self.streams) = (decisions, streams);
        self.shuffled = *shuffled;
        self.copy_lists(source);
    }
}

/// The cards of a state, for the agents' vector playouts, which play many games at once without the engine.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub deck: TrueDeck<'a>,
    /// The card in each slot of each seat. An empty slot has 255.
    pub hands: &'a Hands,
    /// The card that each seat has played in the current round.
    pub plays: CardBySeat,
    /// The top of each pile is its last card.
    pub piles: [&'a [u8]; 2],
    /// The objectives that are still to be turned up. The next is the last.
    pub objectives: &'a [Objective],
    /// The seed of the agents' random numbers. Each decision takes the stream with its own number.
    pub streams: StreamKey,
}

impl State {
    #[inline]
    pub(super) fn new(game: &Master, deal: Deal, knowledge: &[Knowledge]) -> Self {
        let mut state = Self {
            phase: Phase::Over,
            turn: Seat::new(0),
            start: Seat::new(0),
            scores: [0; MAX_PLAYERS],
            hands: [[EMPTY; MAX_HAND]; MAX_SEATS],
            offered: ArrayVec::new(),
            decisions: 0,
            streams: StreamKey::default(),
            objectives: ArrayVec::new(),
            piles: Piles::default(),
            shuffled: ShuffledDeck::blank(),
            rounds: ArrayVec::new(),
        };
        state.restart(game, deal, knowledge);
        state
    }

    #[inline(always)]
    fn copy_lists(&mut self, source: &Self) {
        copy_list(&mut self.offered, &source.offered);
        copy_list(&mut self.objectives, &source.objectives);
        copy_list(&mut self.rounds, &source.rounds);
        self.piles.copy_from(&source.piles);
    }

    pub(super) fn restart(&mut self, game: &Master, deal: Deal, knowledge: &[Knowledge]) {
        let Self {
            phase,
            turn,
            start,
            scores,
            hands: _,
            offered,
            decisions,
            streams,
            objectives,
            piles,
            shuffled,
            rounds,
        } = self;
        *phase = Phase::Objective;
        *turn = Seat::new(0);
        *start = Seat::new(0);
        *scores = game.head_start;
        offered.clear();
        *decisions = 0;
        *streams = deal.key(Purpose::Decisions);
        objectives.clear();
        objectives.extend(game.objectives.iter().copied());
        deal.key(Purpose::Objectives).rng().shuffle(objectives);
        piles.lay_out(game.hand_sizes.iter().sum()..game.foods() as u8, deal.key(Purpose::Reshuffle));
        shuffled.shuffle(&game.table, deal, knowledge);
        rounds.clear();
        self.turn_up_objectives(game);
        let mut card = 0;
        for seat in Seat::all(game.players) {
            for slot in 0..game.hand_size(seat) {
                self.give::<false>(game, seat, slot, card);
                card += 1;
            }
        }
    }

    /// Caches each seat's guesses of its hand. This waits for the first move, since vector playouts never need it.
    #[inline(never)]
    fn cache_hands(&mut self, game: &Master) {
        for seat in Seat::all(game.players) {
            for slot in 0..game.hand_size(seat) {
                self.shuffled.cache_guesses(&game.table, seat, slot, self.hands[seat.index()][slot]);
            }
        }
    }

    /// Looks up the foods' names.
    pub fn names(&self) -> Names {
        Names::new(&self.shuffled)
    }

    /// All that a vector playout needs to play on, or `None` once a reshuffle has put seen cards in the piles.
    #[doc(hidden)]
    #[inline(always)]
    pub fn contents<'a>(&'a self, game: &'a Master) -> Option<Contents<'a>> {
        (!self.piles.reshuffled).then_some(Contents {
            deck: TrueDeck { table: &game.table, shuffled: &self.shuffled },
            hands: &self.hands,
            plays: self
                .rounds
                .last()
                .filter(|_| self.phase == Phase::Play)
                .map_or([None; MAX_SEATS], |round| round.plays),
            piles: [&self.piles.piles[0], &self.piles.piles[1]],
            objectives: &self.objectives[game.objectives.len() - game.objectives_used()..],
            streams: self.streams,
        })
    }

    /// Makes the moves that a vector playout chose, which must be legal.
    #[doc(hidden)]
    #[inline]
    pub fn play_all(&mut self, game: &Master, moves: impl Iterator<Item = usize>) {
        moves.for_each(|step| self.play::<false>(game, step));
    }

    /// Erases a seat's claim in this round, as if it had stayed silent, to find out what the claim changed.
    #[doc(hidden)]
    pub fn forget_claim(&mut self, speaker: Seat) {
        self.rounds.last_mut().into_iter().for_each(|round| round.claims[speaker.index()] = None);
    }

    /// The cards whose values the seat must guess from their names: its own hand, and the tops of the piles.
    pub(super) fn showing(&self, seat: Seat) -> Showing {
        let [a, b, c, d, e] = self.hands[seat.index()].map(filled);
        let [first, second] = self.piles.tops();
        [a, b, c, d, e, Some(first), Some(second), None]
    }

    pub(super) fn turn_up_objectives(&mut self, game: &Master) {
        let unused = game.objectives.len() - game.objectives_used();
        while self.offered.len() < game.rules.offered
            && self.objectives.len() > unused
            && let Some(objective) = self.objectives.pop()
        {
            self.offered.push(objective);
        }
    }

    /// Puts a card in a seat's slot, with its values facing everyone else.
    #[inline(always)]
    fn give<const CACHE: bool>(&mut self, game: &Master, seat: Seat, slot: usize, card: u8) {
        self.hands[seat.index()][slot] = card;
        if CACHE {
            self.shuffled.cache_guesses(&game.table, seat, slot, card);
        }
        self.shuffled.show_others(card, seat, game.players);
    }

    /// Makes a legal move. `CACHE` says whether to cache the guesses for a drawn card, which changes only the speed.
    #[inline(always)]
    pub(super) fn play<const CACHE: bool>(&mut self, game: &Master, step: usize) {
        if CACHE && self.decisions == 0 {
            self.cache_hands(game);
        }
        self.decisions += 1;
        let seat = self.turn;
        let next = self.turn.left(game.players);
        if self.phase == Phase::Objective {
            return self.open_round(game, step);
        }
        let Some(round) = self.rounds.last_mut() else { return };
        self.turn = next;
        match self.phase {
            Phase::Claim => {
                round.claims[seat.index()] = claimed_slot(step).map(|slot| self.hands[next.index()][slot]);
                if next == self.start {
                    self.phase = Phase::Play;
                }
            }
            Phase::Play => {
                let slot = &mut self.hands[seat.index()][step];
                round.plays[seat.index()] = Some(*slot);
                if !game.rules.simultaneous {
                    *slot = EMPTY;
                }
                // The round ends once the next seat has already played. Testing for the start seat would be wrong in a
                // state that a search has made up, where simultaneous plays begin with the searching seat.
                if round.plays[next.index()].is_some() {
                    self.phase = self.settle_round(game);
                }
            }
            _ => {
                let card = self.piles.draw(step);
                round.draws[seat.index()] = Some(card);
                let slot = self.hands[seat.index()].iter().position(|&slot| slot == EMPTY).unwrap_or(0);
                self.give::<CACHE>(game, seat, slot, card);
                if next == self.start {
                    self.phase = Phase::Objective;
                }
            }
        }
    }

    fn open_round(&mut self, game: &Master, slot: usize) {
        let offered = std::array::from_fn(|slot| self.offered.get(slot).copied());
        let none = [None; MAX_SEATS];
        let objective = self.offered.remove(slot);
        let start = self.start;
        let hands = self.hands;
        self.rounds.push(RoundRecord {
            start,
            offered,
            objective,
            hands,
            claims: none,
            plays: none,
            winner: None,
            next_start: start,
            draws: none,
        });
        self.phase = if game.rules.talk { Phase::Claim } else { Phase::Play };
    }

    /// Shows the played foods' values, awards the objective, and chooses the seat that starts the next round. Returns
    /// the phase that follows.
    fn settle_round(&mut self, game: &Master) -> Phase {
        let Some(round) = self.rounds.last_mut() else { return Phase::Over };
        let mut places = ArrayVec::<u8, MAX_SEATS>::new();
        for seat in self.start.round(game.players) {
            let card = round.plays[seat.index()].unwrap_or(0);
            places.push(self.shuffled.place(card, round.objective.nutrient));
            self.shuffled.show(card, seat);
            self.piles.discards.push(card);
            if game.rules.simultaneous {
                self.hands[seat.index()].iter_mut().filter(|slot| **slot == card).for_each(|slot| *slot = EMPTY);
            }
        }
        round.winner =
            winner(&places, round.objective.aim, game.rules.tie).and_then(|n| self.start.round(game.players).nth(n));
        if let Some(winner) = round.winner {
            self.scores[winner.index()] += 1;
            if usize::from(self.scores[winner.index()]) == game.rules.win_at {
                return Phase::Over;
            }
        }
        let left = self.start.left(game.players);
        self.start = match game.rules.next_start {
            NextStart::Left => left,
            NextStart::Winner => round.winner.unwrap_or(left),
            NextStart::Trailing => {
                left.round(game.players).min_by_key(|seat| self.scores[seat.index()]).unwrap_or(left)
            }
        };
        round.next_start = self.start;
        self.turn = self.start;
        self.turn_up_objectives(game);
        if self.offered.is_empty() { Phase::Over } else { Phase::Draw }
    }
}

/// The index of the play that takes the objective. `places` has the rank of each play's value, in the order of play.
fn winner(places: &[u8], aim: Aim, tie: Tie) -> Option<usize> {
    let mut first = 0;
    let mut second = 0;
    for (order, &place) in places.iter().enumerate() {
        let strength = if aim == Aim::Least { !place } else { place };
        let precedence = if tie == Tie::Latest { order } else { 7 - order };
        // This number sorts by value and then by the tie rule. Its low three bits hold the play's index.
        let rank = usize::from(strength) << 6 | precedence << 3 | order;
        second = second.max(first.min(rank));
        first = first.max(rank);
    }
    let winner = if aim == Aim::Second { second } else { first } % 8;
    let shared = || places.iter().filter(|&&place| place == places[winner]).count() > 1;
    (tie != Tie::Nobody || !shared()).then_some(winner)
}
