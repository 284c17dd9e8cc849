//! One hand of many games in vector registers: how it is loaded, how its slough is played, and how it is scored.
//!
//! Each game, or **world**, has one **lane** of a vector `V`. The **slough** is the cards that each seat passes on
//! before play. With two decks, the other copy of a card is its **twin**.

use fearless_simd::prelude::*;
use salad_engine::tricks::{Card, Hand, Phase, Pile, State, Taken, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat, View};

use super::card_rules::Decision;
use super::departures::{DepartureLanes, Due};
use super::random::{Draws, Progress};
use super::tricks::twin_loses;
use super::unordered::Dealt;
use super::{HandPlayers, Scoring, Seats, Starts};
use crate::games::tricks::heuristic::moon::NOBODY;
use crate::games::tricks::heuristic::trick::{self, Trick};
use crate::games::tricks::heuristic::{CardChoice, HandPlan, Seen, by_suit, leader, solitaire, taker_positions};
use crate::games::tricks::suits::SuitPiles;
use crate::lanes::{Lanes, MAX_LANES};

/// The same moment of one hand in many worlds.
///
/// Different seats lead in different worlds, so seats are kept by **position**, counted from the one that leads.
/// Each step of a trick then reads one fixed register.
#[derive(Clone)]
pub(super) struct HandLanes<'a, V> {
    pub(super) game: &'a Tricks,
    pub(super) hand: &'a Hand,
    pub(super) scoring: &'a Scoring,
    /// The heuristic's plan for the hand, or `None` if it plays no seat.
    pub(super) plan: Option<&'a HandPlan>,
    /// The hand's random numbers, or `None` if the heuristic chooses every move.
    pub(super) draws: Option<&'a Draws>,
    /// The agents' mistakes and simple rules, or `None` if they have none.
    pub(super) departures: Option<&'a DepartureLanes<'a>>,
    pub(super) players: usize,
    /// Whether there are two decks.
    pub(super) twins: bool,
    /// All bits set if a card cannot beat its twin, and otherwise 0.
    pub(super) twin_loses: i16,
    /// The position to move, and how many cards it holds.
    pub(super) mover: usize,
    pub(super) cards: usize,
    /// How many decisions the hand has had.
    pub(super) decisions: usize,
    /// By position, how many cards are still to be sloughed.
    to_slough: [usize; MAX_PLAYERS],
    /// The seat at position 0.
    pub(super) leader: V,
    /// The seats that `random` holds, as a set for [`is_among`](Self::is_among).
    random: V,
    pub(super) held: [SuitPiles<V>; MAX_PLAYERS],
    /// By position, the cards that have been sloughed to it and not yet passed.
    coming: [SuitPiles<V>; MAX_PLAYERS],
    pub(super) unplayed: SuitPiles<V>,
    pub(super) deck: SuitPiles<V>,
    /// The cards laid so far in the solitaire hand.
    pub(super) layout: SuitPiles<V>,
    pub(super) trick: Trick<V>,
    /// The position that is taking the trick.
    pub(super) taker: V,
    /// The position of the only seat that has taken anything that costs points, and so may shoot the moon. It is
    /// negative if no seat has, or several have.
    pub(super) sole: V,
    /// Not 0 where a card in this trick costs points.
    pub(super) costly: V,
}

/// A pile of cards for each lane, as the engine's bitboards. They are gathered here before they become vectors.
#[derive(Clone, Copy, Default)]
struct Boards {
    once: [u64; MAX_LANES],
    twice: [u64; MAX_LANES],
}

impl Boards {
    #[inline(always)]
    fn set(&mut self, lane: usize, pile: Pile) {
        self.once[lane] = pile.cards().bits();
        self.twice[lane] = pile.twins().bits();
    }

    #[inline(always)]
    fn in_lanes<V: Lanes>(&self, simd: V::Cpu, twins: bool) -> SuitPiles<V> {
        let twice = if twins { by_suit(simd, &self.twice) } else { [V::splat(simd, 0); 4] };
        SuitPiles { once: by_suit(simd, &self.once), twice }
    }
}

impl<'a, V: Lanes> HandLanes<'a, V> {
    /// Empty lanes at the start of a hand. They are [loaded](Self::load) afterwards, which spares a copy.
    #[inline(always)]
    pub(super) fn new(simd: V::Cpu, game: &'a Tricks, who: HandPlayers<'a>) -> Self {
        let players = game.players();
        let twins = !game.deck().twins().is_empty();
        let hand = who.hand;
        let zero = V::splat(simd, 0);
        let empty = SuitPiles { once: [zero; 4], twice: [zero; 4] };
        let deck = SuitPiles::in_every_lane(zero, game.deck());
        Self {
            game,
            hand,
            scoring: who.scoring,
            plan: who.plan,
            draws: None,
            departures: None,
            players,
            twins,
            twin_loses: twin_loses(hand),
            mover: 0,
            cards: game.hand_size(),
            decisions: 0,
            to_slough: [0; MAX_PLAYERS],
            leader: zero.all(hand.first().index() as i16),
            random: zero,
            held: [empty; MAX_PLAYERS],
            coming: [empty; MAX_PLAYERS],
            unplayed: deck,
            deck,
            layout: empty,
            trick: Trick { led: zero, under: zero, under_trump: zero, pot: zero },
            taker: zero,
            sole: zero.all(NOBODY),
            costly: zero,
        }
    }

    /// Moves empty lanes on to the point of the hand at which `state` stands.
    #[inline(always)]
    pub(super) fn go_to(&mut self, state: &State) {
        let view = self.game.view(state, self.game.turn(state).unwrap_or_default());
        if view.phase() == Phase::Slough {
            self.mover = view.seat().after(self.hand.first(), self.players);
        } else {
            self.mover = view.trick().len();
            self.cards = view.held().len();
        }
        self.decisions = state.decisions_in_hand();
    }

    /// Puts a game in each lane, and repeats the last game in any lanes left over.
    #[inline(always)]
    pub(super) fn load(&mut self, starts: Starts<'_>, seats: &[Seats]) {
        match starts {
            Starts::Worlds(worlds) => {
                self.go_to(worlds[0]);
                self.load_table(worlds);
                self.load_hands(worlds);
            }
            Starts::Dealt(hands) => self.load_dealt(hands),
        }
        if self.draws.is_some() {
            // `random` also plays the lanes left over, since there may be no heuristic.
            let mut random = [-1; MAX_LANES];
            random.iter_mut().zip(seats).for_each(|(random, seats)| *random = seats.random.into());
            let random = V::from_slice(self.leader.token(), &random[..V::LEN]);
            self.random = random | (random << self.players as u32);
        }
    }

    #[inline(always)]
    fn load_dealt(&mut self, hands: &[&Dealt<'_>]) {
        let simd = self.leader.token();
        let last = hands.len() - 1;
        self.leader = V::from_fn(simd, |lane| hands[lane.min(last)].mover.index() as i16);
        let mut boards = Boards::default();
        for position in 0..self.players {
            for lane in 0..V::LEN {
                boards.set(lane, hands[lane.min(last)].held[position]);
            }
            self.held[position] = boards.in_lanes(simd, self.twins);
            self.to_slough[position] = self.hand.slough();
        }
    }

    /// Loads what all seats can see: the trick in progress, its leader, and the cards played.
    #[inline(always)]
    fn load_table(&mut self, worlds: &[&State]) {
        let Self { game, hand, players, twins, .. } = *self;
        if game.view(worlds[0], Seat::new(0)).phase() == Phase::Slough {
            // No card has been played, so the empty lanes are right as they are.
            return;
        }
        let mut played = Boards::default();
        let [mut leaders, mut led, mut under, mut under_trump, mut takers, mut pots] = [[0; MAX_LANES]; 6];
        for lane in 0..V::LEN {
            let place = lane.min(worlds.len() - 1);
            let view = game.view(worlds[place], game.turn(worlds[place]).unwrap_or_default());
            let leader = leader(view);
            played.set(lane, view.played());
            leaders[lane] = leader.index() as i16;
            pots[lane] = view.pot() as i16;
            if let Some(play) = view.winning() {
                [led[lane], under[lane], under_trump[lane]] = trick::led_and_under(view).unwrap_or_default();
                takers[lane] = play.seat.after(leader, players) as i16;
            }
        }

        let simd = self.leader.token();
        self.trick.led = V::from_slice(simd, &led[..V::LEN]);
        self.trick.under = V::from_slice(simd, &under[..V::LEN]);
        self.trick.under_trump = V::from_slice(simd, &under_trump[..V::LEN]);
        self.trick.pot = V::from_slice(simd, &pots[..V::LEN]);
        self.taker = V::from_slice(simd, &takers[..V::LEN]);
        self.leader = V::from_slice(simd, &leaders[..V::LEN]);
        self.layout = played.in_lanes(simd, twins);
        if hand.moon().is_some() {
            for (lane, world) in worlds.iter().enumerate() {
                self.load_takers(lane, game.view(*world, game.turn(world).unwrap_or_default()));
            }
        }
        for suit in 0..4 {
            self.unplayed.twice[suit] = self.deck.twice[suit] & !self.layout.once[suit];
        }
        self.unplayed.once = self.deck.beyond(&self.layout, twins);
    }

    /// Loads who could still shoot the moon in one lane, from the view of the seat to move.
    #[inline(always)]
    pub(super) fn load_takers(&mut self, lane: usize, view: View<'_, Tricks>) {
        self.sole[lane] = taker_positions(view)[0];
        self.costly[lane] = view.trick().iter().any(|play| self.hand.costly().contains(play.card)).into();
    }

    #[inline(always)]
    fn load_hands(&mut self, worlds: &[&State]) {
        let Self { game, leader: leaders, .. } = *self;
        let simd = leaders.token();
        let last = worlds.len() - 1;
        let sloughing = game.view(worlds[0], Seat::new(0)).phase() == Phase::Slough;
        let mut boards = Boards::default();
        for (position, seat) in self.hand.first().round(self.players).enumerate() {
            for (lane, &leader) in leaders.as_slice().iter().enumerate() {
                let holder = Seat::new(leader as usize).clockwise(position, self.players);
                boards.set(lane, worlds[lane.min(last)].held(holder));
            }
            self.held[position] = boards.in_lanes(simd, self.twins);
            let chosen = worlds[0].sloughed(seat).len();
            if sloughing {
                self.to_slough[position] = self.hand.slough() - chosen;
            }
            if sloughing && chosen > 0 {
                for lane in 0..V::LEN {
                    boards.set(lane, worlds[lane.min(last)].sloughed(seat));
                }
                self.coming[self.receiver(position)] = boards.in_lanes(simd, self.twins);
            }
        }
    }

    /// Plays to the end of the hand, and writes what each world's seats took in the whole hand. The seat to move
    /// starts with `opening`, if it is given.
    #[inline(always)]
    pub(super) fn finish(&mut self, starts: Starts<'_>, mut opening: Option<Card>, taken: &mut [Taken]) {
        if self.to_slough != [0; MAX_PLAYERS] {
            self.slough(opening.take());
        }
        for (lane, taken) in taken.iter_mut().enumerate() {
            *taken = match starts {
                Starts::Worlds(worlds) => {
                    Taken { points: self.game.view(worlds[lane], Seat::new(0)).points(), takers: 0 }
                }
                Starts::Dealt(_) => Taken::default(),
            };
        }
        if self.hand.is_solitaire() {
            let places = self.solitaire(opening);
            for (lane, Taken { points, .. }) in taken.iter_mut().enumerate() {
                for (seat, places) in Seat::new(self.leader[lane] as usize).round(self.players).zip(&places) {
                    points[seat.index()] += self.hand.place_points(places[lane] as usize);
                }
            }
        } else {
            let further = if self.hand.is_plain() && !self.plan.is_some_and(|plan| plan.is_contest) {
                self.tricks::<true>(opening)
            } else {
                self.tricks::<false>(opening)
            };
            for (lane, Taken { points, .. }) in taken.iter_mut().enumerate() {
                for (points, further) in points.iter_mut().zip(&further[..self.players]) {
                    *points += i32::from(further[lane]);
                }
            }
        }
        if self.hand.moon().is_some() {
            for (lane, taken) in taken.iter_mut().enumerate().filter(|(lane, _)| self.sole[*lane] >= 0) {
                taken.takers = 1 << ((self.leader[lane] + self.sole[lane]) as usize % self.players);
            }
        }
    }

    /// The position that gets a position's slough.
    #[inline(always)]
    fn receiver(&self, position: usize) -> usize {
        self.hand.slough_to(Seat::new(position)).index()
    }

    #[inline(always)]
    pub(super) fn seen(&self, position: usize) -> Seen<V> {
        let held = &self.held[position];
        Seen { held: held.once, elsewhere: self.unplayed.beyond(held, self.twins), open: held.once }
    }

    /// The lanes in which the seat at a position is one of the `seats`. That set goes twice round the table: it has a
    /// bit for each seat, and then the same bits again.
    #[inline(always)]
    fn is_among(&self, seats: V, position: usize) -> V::Mask {
        ((seats >> position as u32) & self.leader.power_of_two()).simd_gt(0)
    }

    /// The choice of whichever agent holds the position in each lane. `heuristic` is `None` if it plays no seat.
    #[inline(always)]
    pub(super) fn of_holder(&self, due: Due<V>, heuristic: Option<CardChoice<V>>) -> CardChoice<V> {
        let mut choice = heuristic.unwrap_or(CardChoice::none(self.leader));
        let Some(draws) = self.draws else { return choice };
        let simd = self.leader.token();
        let mut errs = V::Mask::splat(simd, false);
        let mut at_random = if heuristic.is_some() { self.is_among(self.random, due.position) } else { !errs };
        let mut tops = self.leader;
        if let Some(departures) = self.departures {
            if departures.has_rules {
                (choice, at_random) = self.by_rules(departures, due, (choice, at_random));
            }
            if let Some([erring, picks]) = &departures.mistakes {
                errs = self.is_among(erring.at(simd, due.progress), due.position);
                tops = picks.at(simd, due.progress);
            }
            if (at_random | errs).all_false() {
                return choice;
            }
        }
        if at_random.any_true() {
            tops = errs.select(tops, draws.tops.at(simd, due.progress));
        }
        CardChoice::either(at_random | errs, draws.choose(tops, due.progress, errs, &due.legal), choice)
    }

    #[inline(always)]
    fn slough(&mut self, mut opening: Option<Card>) {
        for step in 0..self.players {
            let position = (self.mover + step) % self.players;
            for _ in 0..self.to_slough[position] {
                self.slough_card(position, opening.take());
            }
        }
        for (held, coming) in self.held.iter_mut().zip(&self.coming).take(self.players) {
            held.add(coming.once, self.twins);
            if self.twins {
                held.add(coming.twice, true);
            }
        }
        self.mover = 0;
        if let Some(card) = self.hand.opening_lead() {
            // If two seats hold the opening lead, the earlier position leads it.
            for (position, held) in self.held[..self.players].iter().enumerate().rev() {
                let lacks = (held.once[card.suit() as usize] & (1 << card.rank() as u32)).is_zero();
                self.taker = lacks.select(self.taker, self.taker.all(position as i16));
            }
            self.turn_to_taker();
        }
    }

    #[inline(always)]
    pub(super) fn slough_card(&mut self, position: usize, given: Option<Card>) -> CardChoice<V> {
        let heuristic = match (given, self.plan) {
            (Some(card), _) => Some(CardChoice::fixed(self.leader, card)),
            (_, Some(plan)) if self.hand.is_solitaire() => Some(solitaire::slough(plan, &self.seen(position))),
            (_, Some(plan)) => Some(trick::slough(plan, &self.seen(position))),
            (_, None) => None,
        };
        let progress = Progress::InStep(self.decisions);
        let due = Due { kind: Decision::Slough, position, progress, legal: self.held[position].once };
        let choice = self.of_holder(due, heuristic);
        let card = choice.by_suit();
        self.held[position].remove(card, self.twins);
        self.coming[self.receiver(position)].add(card, self.twins);
        self.decisions += 1;
        choice
    }

    /// Makes each lane's taker its leader, and rotates the seats' cards so that the taker's are at position 0. Lanes
    /// rotate by different distances, so it is done in steps of 1, 2 and 4, which each lane takes or skips.
    #[inline(always)]
    pub(super) fn turn_to_taker(&mut self) {
        let players = self.players;
        let taker = self.leader + self.taker;
        self.leader = taker.simd_gt(players as i16 - 1).select(taker - players as i16, taker);
        // With a constant number of seats, the hands stay in registers from the first step to the last.
        match players {
            2 => self.turn_hands::<2>(),
            3 => self.turn_hands::<3>(),
            4 => self.turn_hands::<4>(),
            5 => self.turn_hands::<5>(),
            6 => self.turn_hands::<6>(),
            7 => self.turn_hands::<7>(),
            _ => self.turn_hands::<MAX_PLAYERS>(),
        }
    }

    #[inline(always)]
    fn turn_hands<const PLAYERS: usize>(&mut self) {
        let stays = [(self.taker & 1).is_zero(), (self.taker & 2).is_zero(), (self.taker & 4).is_zero()];
        for register in 0..if self.twins { 8 } else { 4 } {
            let mut cards = [self.taker; PLAYERS];
            for (cards, held) in cards.iter_mut().zip(&mut self.held) {
                *cards = *held.register(register);
            }
            for (bit, stays) in stays.into_iter().enumerate().take(PLAYERS.next_power_of_two().ilog2() as usize) {
                let before = cards;
                for (position, cards) in cards.iter_mut().enumerate() {
                    *cards = stays.select(*cards, before[(position + (1 << bit)) % PLAYERS]);
                }
            }
            for (cards, held) in cards.into_iter().zip(&mut self.held) {
                *held.register(register) = cards;
            }
        }
    }
}
