//! A game of `master` in progress, and how a move changes it.

use arrayvec::ArrayVec;

use super::piles::Piles;
use super::{Aim, HAND, MAX_OBJECTIVES, Master, OFFERED, Objective, Tie};
use crate::chance::{Key, Purpose};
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
pub(super) type BySeat = [Option<u8>; MAX_SEATS];

/// One round, from the choice of its objective. All of it is public.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Record {
    pub(super) start: Seat,
    pub(super) offered: [Option<Objective>; OFFERED],
    pub(super) objective: Objective,
    pub(super) hands: [[Option<u8>; HAND]; MAX_SEATS],
    pub(super) claims: BySeat,
    pub(super) plays: BySeat,
    pub(super) winner: Option<Seat>,
    pub(super) draws: BySeat,
}

/// A game of `master` in progress, with every hidden value.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(super) phase: Phase,
    pub(super) turn: Seat,
    pub(super) start: Seat,
    pub(super) scores: [u8; MAX_PLAYERS],
    pub(super) hands: [[Option<u8>; HAND]; MAX_SEATS],
    pub(super) offered: ArrayVec<Objective, OFFERED>,
    pub(super) decisions: u32,
    pub(super) streams: Key,
    /// The face-down objectives. The next to be turned up is the last.
    pub(super) objectives: ArrayVec<Objective, MAX_OBJECTIVES>,
    pub(super) piles: Piles,
    pub(super) shuffled: ShuffledDeck,
    pub(super) rounds: ArrayVec<Record, MAX_OBJECTIVES>,
}

impl State {
    #[inline]
    pub(super) fn new(game: &Master, deal: Deal, knowledge: &[Knowledge]) -> Self {
        let dealt = HAND * game.players;
        let mut state = Self {
            phase: Phase::Objective,
            turn: Seat::new(0),
            start: Seat::new(0),
            scores: [0; MAX_PLAYERS],
            hands: [[None; HAND]; MAX_SEATS],
            offered: ArrayVec::new(),
            decisions: 0,
            streams: deal.key(Purpose::Decisions),
            objectives: game.objectives.iter().copied().collect(),
            piles: Piles::new((dealt..game.foods()).rev().map(|card| card as u8), deal.key(Purpose::Reshuffle)),
            shuffled: ShuffledDeck::new(&game.table, deal, knowledge),
            rounds: ArrayVec::new(),
        };
        deal.key(Purpose::Objectives).rng().shuffle(&mut state.objectives);
        state.turn_up_objectives();
        for card in 0..dealt {
            state.give(game, Seat::new(card / HAND), card as u8);
        }
        state
    }

    /// Looks up the foods' names.
    pub fn names(&self) -> Names {
        Names::new(&self.shuffled)
    }

    pub(super) fn showing(&self, seat: Seat) -> Showing {
        let [a, b, c] = self.hands[seat.index()];
        let [first, second] = self.piles.tops();
        [a, b, c, Some(first), Some(second)]
    }

    fn turn_up_objectives(&mut self) {
        while !self.offered.is_full()
            && let Some(objective) = self.objectives.pop()
        {
            self.offered.push(objective);
        }
    }

    /// Puts a card in a seat's free slot, with its values facing everyone else.
    #[inline(always)]
    fn give(&mut self, game: &Master, seat: Seat, card: u8) {
        let hand = &mut self.hands[seat.index()];
        let slot = hand.iter().position(Option::is_none).unwrap_or(0);
        hand[slot] = Some(card);
        self.shuffled.cache_guesses(&game.table, seat, slot, card);
        self.shuffled.show_others(card, seat, game.players);
    }

    #[inline(always)]
    pub(super) fn play(&mut self, game: &Master, step: usize) {
        self.decisions += 1;
        let seat = self.turn;
        let next = self.turn.left(game.players);
        if self.phase == Phase::Objective {
            return self.open_round(game, step);
        }
        let Some(round) = self.rounds.last_mut() else { return };
        match self.phase {
            Phase::Claim => round.claims[seat.index()] = self.hands[next.index()].get(step).copied().flatten(),
            Phase::Play => round.plays[seat.index()] = self.hands[seat.index()][step].take(),
            _ => {
                let card = self.piles.draw(step);
                round.draws[seat.index()] = Some(card);
                self.give(game, seat, card);
            }
        }
        self.turn = next;
        if next == self.start {
            self.phase = match self.phase {
                Phase::Claim => Phase::Play,
                Phase::Play => self.settle_round(game),
                _ => Phase::Objective,
            };
        }
    }

    fn open_round(&mut self, game: &Master, slot: usize) {
        let offered = std::array::from_fn(|slot| self.offered.get(slot).copied());
        let none = [None; MAX_SEATS];
        let objective = self.offered.remove(slot);
        let start = self.start;
        let hands = self.hands;
        self.rounds.push(Record {
            start,
            offered,
            objective,
            hands,
            claims: none,
            plays: none,
            winner: None,
            draws: none,
        });
        self.phase = if game.rules.talk { Phase::Claim } else { Phase::Play };
    }

    /// Shows the values, awards the objective and passes the start. Returns the phase that follows.
    fn settle_round(&mut self, game: &Master) -> Phase {
        let Some(round) = self.rounds.last_mut() else { return Phase::Over };
        let mut places = ArrayVec::<u8, MAX_SEATS>::new();
        for seat in self.start.round(game.players) {
            let card = round.plays[seat.index()].unwrap_or(0);
            places.push(self.shuffled.place(card, round.objective.nutrient));
            self.shuffled.show(card, seat);
            self.piles.discards.push(card);
        }
        round.winner =
            winner(&places, round.objective.aim, game.rules.tie).and_then(|n| self.start.round(game.players).nth(n));
        if let Some(winner) = round.winner {
            self.scores[winner.index()] += 1;
            if usize::from(self.scores[winner.index()]) == game.rules.win_at {
                return Phase::Over;
            }
        }
        self.start = self.start.left(game.players);
        self.turn = self.start;
        self.turn_up_objectives();
        if self.offered.is_empty() { Phase::Over } else { Phase::Draw }
    }
}

/// Which of the values, given in order of play, takes the objective.
fn winner(places: &[u8], aim: Aim, tie: Tie) -> Option<usize> {
    let mut first = 0;
    let mut second = 0;
    for (order, &place) in places.iter().enumerate() {
        let strength = if aim == Aim::Least { !place } else { place };
        let precedence = if tie == Tie::Latest { order } else { 7 - order };
        // One number that sorts by value, then by the tie rule, and carries the place in the order of play.
        let rank = usize::from(strength) << 6 | precedence << 3 | order;
        second = second.max(first.min(rank));
        first = first.max(rank);
    }
    let winner = if aim == Aim::Second { second } else { first } % 8;
    let shared = || places.iter().filter(|&&place| place == places[winner]).count() > 1;
    (tie != Tie::Nobody || !shared()).then_some(winner)
}
