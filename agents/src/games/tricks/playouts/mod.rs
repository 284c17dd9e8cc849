//! Vector playouts: one hand of `tricks`, played to its end by `heuristic` and `random` in many games at once. Either
//! agent may have **departures** from its own moves: mistakes, and simple rules such as `lead=low`.
//!
//! Each game has one lane of the CPU's vector registers. A game here is often a **world**: a guess at the hidden
//! cards, which a search plays out. One generic source is compiled once each for AVX-512, AVX2 and SSE4.2, or for Arm's
//! NEON. The points are exactly those that the engine gives a move at a time, which is how other CPUs play.

pub(crate) mod card_rules;
mod departures;
mod episodes;
mod hand;
mod queue;
mod random;
mod record;
mod solitaire;
mod stepping;
#[cfg(test)]
mod tests;
mod tricks;
mod unordered;

use std::borrow::Cow;

use arrayvec::ArrayVec;
use fearless_simd::{Level, prelude::*};
use salad_engine::internal::StreamKey;
use salad_engine::tricks::{Card, Cards, CompiledRules, Hand, State, Taken, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use self::card_rules::Decision;
use self::departures::{Departing, DepartureLanes};
use self::hand::HandLanes;
pub(crate) use self::queue::WaitingGames;
use self::random::Draws;
use self::unordered::Dealt;
use crate::games::tricks::heuristic::{HandPlan, Policy};
use crate::lanes::{Curve, Lanes, SUIT, dispatch_fast_lanes, has_fast_lanes};
use crate::simple::simplified::Way;
use crate::simple::style::{Chooser, Style};
use crate::table::{FastPaths, MAX_AGENTS, Styles};
use crate::{BATCH, Sight, Table, Turn};

/// A hand's exact points, in a form that lanes can look up.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    /// A table holds only bytes, so points come in two parts, each with a table for each suit. A card's points are 128
    /// times its entry in the first part, plus its entry in the second.
    cards: [[Curve; 4]; 2],
    /// For each part, whether it has any entry other than 0.
    has_part: [bool; 2],
}

impl Scoring {
    /// Returns `None` for rules that the lanes cannot play, and for points too large for a lane.
    pub(crate) fn new(game: &Tricks, hand: &Hand) -> Option<Self> {
        let mut cards = [[[0; 16]; 4]; 2];
        let mut most: i32 = (0..game.hand_size()).map(|trick| hand.points_of_trick(trick).abs()).sum();
        for card in Cards::DECK.iter() {
            let points = hand.card_points(card);
            cards[0].as_flattened_mut()[card.index()] = (points >> 7) as i8;
            cards[1].as_flattened_mut()[card.index()] = (points & 127) as i8;
            most += points.abs() * game.deck().copies(card) as i32;
        }
        let has_part = cards.map(|part| part != [[0; 16]; 4]);
        let cards = cards.map(|part| part.map(|points| Curve::new(points).by_rank_key()));
        (lanes_can_play(hand) && most < 128 * 128).then_some(Self { cards, has_part })
    }

    /// The points of a card in each lane.
    #[inline(always)]
    fn points<V: Lanes>(&self, suit: V, bit: V) -> V {
        let [high, low] = &self.cards;
        let mut points = bit.all(0);
        if self.has_part[0] {
            points += bit.rank_key().look_up_by(suit, high.each_ref()) << 7;
        }
        if self.has_part[1] {
            points += bit.rank_key().look_up_by(suit, low.each_ref());
        }
        points
    }
}

/// The pattern names every table, so that a new one does not compile until the lanes play it or decline the hand.
fn lanes_can_play(hand: &Hand) -> bool {
    #[rustfmt::skip]
    let CompiledRules {
        // The lanes play whatever these hold.
        must_follow: _, must_trump: _, discards: _, opening_lead: _, bars: _, card_points: _, trick_points: _, moon: _,
        layout: _, places: _,
        trumps, beaten_by,
    } = hand.compiled();
    // The lanes work out who takes a trick, rather than look it up, so the table must say what they would work out.
    let twin_loses = tricks::twin_loses(hand);
    Cards::DECK.iter().all(|card| {
        let bit: i16 = 1 << card.rank() as u32;
        let higher = !(bit + (bit & twin_loses) - 1) & SUIT;
        let ruffs = *trumps & !Cards::of_suit(card.suit());
        beaten_by[card.index()].bits() == (higher as u64) << (16 * card.suit() as u32) | ruffs.bits()
    })
}

/// A number that two hands have in common if they can share the lanes: they are the same hand with the same trumps or
/// starting rank, and their cards are passed in the same direction before play.
#[inline(always)]
fn group_of(hand: &Hand) -> usize {
    hand.contract() * MAX_PLAYERS + hand.slough_to(Seat::new(0)).index()
}

/// The games to put in the lanes.
#[derive(Clone, Copy)]
enum Starts<'a> {
    /// Games that have made the same number of moves in the same deal.
    Worlds(&'a [&'a State]),
    /// Hands that have had no move, from any deals.
    Dealt(&'a [&'a Dealt<'a>]),
}

impl Starts<'_> {
    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Self::Worlds(worlds) => worlds.len(),
            Self::Dealt(hands) => hands.len(),
        }
    }

    /// Up to `count` of the games, from the one at index `first` on.
    #[inline(always)]
    fn part(self, first: usize, count: usize) -> Self {
        let range = first..self.len().min(first + count);
        match self {
            Self::Worlds(worlds) => Self::Worlds(&worlds[range]),
            Self::Dealt(hands) => Self::Dealt(&hands[range]),
        }
    }

    /// The key to the random numbers of the game at `index`.
    #[inline(always)]
    fn streams(self, index: usize) -> StreamKey {
        match self {
            Self::Worlds(worlds) => worlds[index].streams(),
            Self::Dealt(hands) => hands[index].streams,
        }
    }
}

/// Who plays a hand out.
#[derive(Clone, Copy)]
struct HandPlayers<'a> {
    hand: &'a Hand,
    scoring: &'a Scoring,
    /// The heuristic's plan for the hand, or `None` if it plays no seat.
    plan: Option<&'a HandPlan>,
    /// Who sits in each world. It may be empty if the heuristic chooses every move.
    seats: &'a [Seats],
}

/// Who sits at a table.
#[derive(Clone, Copy)]
struct Seats {
    /// A bit for each seat that `random` holds, with or without departures.
    random: u8,
    /// The number of each seat's agent. It only serves to find the agent's departures.
    agents: [u8; MAX_PLAYERS],
}

/// A game, and who sits at its table.
struct Occupied<'a> {
    state: &'a mut State,
    seats: Seats,
    /// Each seat's points in each deal, if the table keeps them.
    points_by_deal: Option<&'a mut Vec<[i32; MAX_PLAYERS]>>,
}

/// What the lanes need for the moves that the heuristic does not choose.
struct OtherMoves<'a, 'b> {
    draws: &'a mut Draws,
    departures: Option<&'a mut DepartureLanes<'b>>,
}

impl Policy {
    /// Whether [`play_out`](Self::play_out) can take this hand. It cannot while a declaration is due.
    pub(crate) fn fits_lanes(&self, hand: &Hand) -> bool {
        let has_scoring = self.scorings.get(hand.contract()).is_some_and(Option::is_some);
        has_fast_lanes(self.cpu) && has_scoring && hand.declarations().is_empty()
    }

    /// Plays the current hand of each world to its end, once for each of `openings`: the card that the seat to
    /// move must start with, if any. Fills `taken` by opening, then world.
    ///
    /// The worlds must have made the same number of moves in the same hand. If the lanes cannot play that hand on this
    /// CPU, `taken` is left as it is.
    pub fn play_out(&self, game: &Tricks, worlds: &[&State], openings: &[Option<Card>], taken: &mut [Taken]) {
        let Some(hand) = worlds.first().map(|world| game.view(world, Seat::new(0)).this_hand()) else { return };
        let Some(scoring) = self.scorings[hand.contract()].as_ref().filter(|_| self.fits_lanes(hand)) else { return };
        let who = HandPlayers { hand, scoring, plan: Some(&self.plans[hand.contract()]), seats: &[] };
        play_out(self.cpu, game, who, None, Starts::Worlds(worlds), openings, taken);
    }
}

/// The agents of a batch of games: the heuristic, if it plays any seat, and the source of any other moves.
struct Playing<'a, 'b> {
    cpu: Level,
    policy: Option<&'a Policy>,
    others: Option<OtherMoves<'a, 'b>>,
}

impl<'a> Playing<'a, '_> {
    fn scoring(&self, game: &Tricks, hand: &Hand) -> Option<Cow<'a, Scoring>> {
        match self.policy {
            Some(policy) => policy.scorings[hand.contract()].as_ref().map(Cow::Borrowed),
            None => Scoring::new(game, hand).map(Cow::Owned),
        }
    }

    /// Makes the declarations that are due in a game.
    #[inline]
    fn declare(&self, game: &Tricks, table: &mut Occupied<'_>) {
        while let Some(seat) = game.turn(table.state)
            && let view = game.view(table.state, seat)
            && view.phase().is_declaring()
        {
            let departures = self
                .others
                .as_ref()
                .and_then(|others| others.departures.as_ref()?.of(table.seats.agents[seat.index()]));
            let imposed = departures.and_then(|own| own.imposed(&Turn::new(game, table.state, Sight::View)));
            let step = match (imposed, self.policy.filter(|_| table.seats.random >> seat.index() & 1 == 0)) {
                (Some(step), _) => step,
                (None, Some(policy)) => policy.declare(view),
                (None, None) => view.legal().choose(&mut game.stream(table.state)).unwrap_or_default(),
            };
            game.play_unchecked(table.state, step);
        }
    }

    /// Plays one hand of each game to its end. Returns false, and does nothing, if the lanes cannot play the hand.
    fn play_out(
        &mut self,
        game: &Tricks,
        hand: &Hand,
        starts: Starts<'_>,
        seats: &[Seats],
        taken: &mut [Taken],
    ) -> bool {
        let Some(scoring) = &self.scoring(game, hand) else { return false };
        let who = HandPlayers { hand, scoring, plan: self.policy.map(|policy| &policy.plans[hand.contract()]), seats };
        play_out(self.cpu, game, who, self.others.as_mut(), starts, &[None], taken);
        true
    }
}

impl FastPaths for Tricks {
    /// Plays whole hands. It stops at a hand that the lanes cannot play, and leaves the rest to be played a move at a time.
    fn play_styles(&self, styles: &mut Styles<'_, Self>, tables: &mut [Table<Self>]) {
        // The lanes have one heuristic for all seats, so a heuristic that plays differently cannot share them.
        let policy = styles.iter().flatten().find_map(Style::policy::<Policy>);
        let is_random = |style: &Style<'_, Self>| {
            // Vectors cannot call a function for each card's merit. Declarations are made one game at a time in any case.
            let mut ways = style.departures.iter().flat_map(|own| own.ways.iter().take(Decision::OF_CARDS));
            let is_random = matches!(style.chooser, Chooser::Random);
            let fits = is_random || style.policy().zip(policy).is_some_and(|(own, shared)| shared.plays_like(own));
            (fits && !ways.any(|way| matches!(way, Way::Merit(_)))).then_some(is_random)
        };
        // For each agent whose moves the lanes can make, whether it is `random`.
        let are_random: ArrayVec<_, MAX_AGENTS> = styles.iter().map(|style| is_random(style.as_ref()?)).collect();

        let mut is_seated = [false; MAX_AGENTS + 1];
        let mut styled = ArrayVec::<Occupied<'_>, BATCH>::new();
        for Table { agents, state, points_by_deal, .. } in tables.iter_mut().filter(|table| table.is_open(self)) {
            let seated = &agents[..self.players()];
            let add = |random: u8, &agent: &u8| Some(random << 1 | u8::from((*are_random.get(usize::from(agent))?)?));
            let Some(random) = seated.iter().try_rfold(0, add) else { continue };
            seated.iter().for_each(|&agent| is_seated[usize::from(agent)] = true);
            let seats = Seats { random, agents: *agents };
            styled.push(Occupied { state, seats, points_by_deal: points_by_deal.as_mut() });
        }
        let seated = (0..styles.len()).filter(|&agent| is_seated[agent]);
        let has_heuristic = seated.clone().any(|agent| are_random[agent] == Some(false));
        let departing = seated.filter_map(|agent| Some((agent as u8, styles[agent].as_ref()?.departures?))).collect();
        if !styled.is_empty() {
            play_batch(self, policy.filter(|_| has_heuristic), &departing, &mut styled);
        }
    }

    #[inline(always)]
    fn note_points(&self, table: &mut Table<Self>) {
        if let Some(points_by_deal) = &mut table.points_by_deal {
            add_finished_deal(self, &table.state, points_by_deal);
        }
    }
}

/// Adds a deal's points to the list, if that deal has just ended.
#[inline(never)]
fn add_finished_deal(game: &Tricks, state: &State, points_by_deal: &mut Vec<[i32; MAX_PLAYERS]>) {
    if state.hands_played() > points_by_deal.len() {
        points_by_deal.push(std::array::from_fn(|seat| {
            let earlier: i32 = points_by_deal.iter().map(|points| points[seat]).sum();
            game.score(state, Seat::new(seat)) - state.handicap(Seat::new(seat)) - earlier
        }));
    }
}

fn play_batch(game: &Tricks, policy: Option<&Policy>, departing: &Departing<'_>, tables: &mut [Occupied<'_>]) {
    let cpu = policy.map_or_else(Level::new, |policy| policy.cpu);
    if !has_fast_lanes(cpu) {
        return;
    }
    // These two are large, so each is made only if it is needed, and is never moved.
    let (mut draws, mut departures);
    let mut playing = Playing { cpu, policy, others: None };
    if !departing.is_empty() || tables.iter().any(|table| table.seats.random != 0) {
        draws = Draws::new();
        let others = playing.others.insert(OtherMoves { draws: &mut draws, departures: None });
        if !departing.is_empty() {
            departures = DepartureLanes::new(departing);
            others.departures = Some(&mut departures);
        }
    }
    // Under `end_at`, the points of one hand settle whether there is another, so the hands must be played in order.
    let in_any_order = game.has_declarations()
        && game.end_at().is_none()
        && game.contracts().all(|hand| playing.scoring(game, hand).is_some());
    if in_any_order && tables.iter().all(|table| table.state.decisions_in_hand() == 0) {
        unordered::play_games(game, &mut playing, tables);
    } else {
        play_in_order(game, &mut playing, tables);
    }
}

fn play_in_order(game: &Tricks, playing: &mut Playing<'_, '_>, tables: &mut [Occupied<'_>]) {
    let point = |table: &Occupied<'_>| {
        let view = game.view(table.state, game.turn(table.state)?);
        Some((view.hand_number(), view.this_hand().contract(), table.state.decisions_in_hand()))
    };
    let declares = game.has_declarations();
    let mut taken = [Taken::default(); BATCH];
    loop {
        tables.iter_mut().filter(|_| declares).for_each(|table| playing.declare(game, table));
        // The games that are furthest behind move to the front, and play a hand together.
        let Some(shared) = tables.iter().filter_map(point).min() else { return };
        let mut count = 0;
        for index in 0..tables.len() {
            if point(&tables[index]) == Some(shared) {
                tables.swap(count, index);
                count += 1;
            }
        }
        let worlds: ArrayVec<&State, BATCH> = tables[..count].iter().map(|table| &*table.state).collect();
        let seats: ArrayVec<Seats, BATCH> = tables[..count].iter().map(|table| table.seats).collect();
        let hand = game.view(worlds[0], Seat::new(0)).this_hand();
        if !playing.play_out(game, hand, Starts::Worlds(&worlds), &seats, &mut taken) {
            return;
        }
        drop(worlds);
        State::settle_hands(game, tables[..count].iter_mut().map(|table| &mut *table.state).zip(&taken));
        for Occupied { state, points_by_deal, .. } in &mut tables[..count] {
            points_by_deal.iter_mut().for_each(|points_by_deal| add_finished_deal(game, state, points_by_deal));
        }
    }
}

#[inline(never)]
fn play_out(
    cpu: Level,
    game: &Tricks,
    who: HandPlayers<'_>,
    others: Option<&mut OtherMoves<'_, '_>>,
    starts: Starts<'_>,
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    dispatch_fast_lanes!(cpu, simd => play_out_in(simd, game, who, others, starts, openings, taken));
}

#[inline(always)]
fn play_out_in<S: Simd>(
    simd: S,
    game: &Tricks,
    who: HandPlayers<'_>,
    mut others: Option<&mut OtherMoves<'_, '_>>,
    starts: Starts<'_>,
    openings: &[Option<Card>],
    taken: &mut [Taken],
) {
    for first in (0..starts.len()).step_by(S::i16s::LEN) {
        let lanes = starts.part(first, S::i16s::LEN);
        let seats = who.seats.get(first..).unwrap_or_default();
        let mut hand = HandLanes::<S::i16s>::new(simd, game, who);
        if let Some(OtherMoves { draws, departures }) = others.as_deref_mut() {
            // The last trick leaves no choice.
            let each = who.hand.slough() + game.hand_size() - usize::from(!who.hand.is_solitaire());
            draws.fill(simd, lanes, game.players() * each, departures.as_mut().and_then(|own| own.mistakes.as_mut()));
            if let Some(departures) = departures {
                departures.seat(simd, seats, game.players(), draws, game.players() * each);
            }
            hand.draws = Some(draws);
            hand.departures = departures.as_deref();
        }
        hand.load(lanes, seats);
        let start = if openings.len() > 1 { Some(hand.clone()) } else { None };
        for (number, (&opening, taken)) in openings.iter().zip(taken.chunks_mut(starts.len())).enumerate() {
            if let (1.., Some(start)) = (number, &start) {
                hand.clone_from(start);
            }
            hand.finish(lanes, opening, &mut taken[first..][..lanes.len()]);
        }
    }
}
