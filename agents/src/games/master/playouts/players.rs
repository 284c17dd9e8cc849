//! Who makes each move in sixteen games of `master` at once, and the moves that are made without any thought.
//!
//! Each game has one **lane**, and a set of lanes is a `u16` with a bit for each. An agent's **departures** are the moves
//! that it does not choose itself: its mistakes, and the decisions that it takes at random or by a simple rule. The moves
//! here are exactly those that [`Departures::imposed`] gives one game at a time.

use arrayvec::ArrayVec;
use salad_engine::internal::few_ones;
use salad_engine::master::{Contents, Master, Phase, State};
use salad_engine::{Game, Move, Rng, Seat};

use super::{LANES, MAX_SEATS};
use crate::games::master::heuristic::MasterPolicy;
use crate::simple::simplified::{Departures, Way};
use crate::simple::style::{Chooser, Style};
use crate::table::Styles;
use crate::{Sight, Table, Turn};

/// An agent that the lanes can be, with its chances of telling the truth and of believing a claim in table talk.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Player {
    Heuristic {
        honesty: Option<f32>,
        trust: Option<f32>,
    },
    /// A newcomer that is blind has no guesses, and so chooses at random. It still tells the truth and takes advice.
    Naive {
        trust: f32,
        is_blind: bool,
    },
    Random,
}

impl Player {
    fn new(style: &Style<'_, Master>, is_blind: bool) -> Self {
        match style.chooser {
            Chooser::Naive { trust } => Self::Naive { trust, is_blind },
            _ => style.policy().map_or(Self::Random, MasterPolicy::as_player),
        }
    }

    /// Whether the player goes by its guesses of foods.
    #[inline(always)]
    pub(super) fn guesses(self) -> bool {
        matches!(self, Self::Heuristic { .. } | Self::Naive { is_blind: false, .. })
    }
}

/// For each seat, the different players or departures that the seat has, each with its set of lanes.
type BySeat<T> = [ArrayVec<(T, u16), LANES>; MAX_SEATS];

fn add_lane<T: PartialEq>(sets: &mut ArrayVec<(T, u16), LANES>, item: T, lane: usize) {
    match sets.iter_mut().find(|(known, _)| *known == item) {
        Some((_, lanes)) => *lanes |= 1 << lane,
        None => sets.push((item, 1 << lane)),
    }
}

/// Who sits in each seat of each lane.
#[derive(Default)]
pub(crate) struct Players(BySeat<Player>);

impl Players {
    /// One player in every seat of every lane.
    pub(crate) fn all(player: Player) -> Self {
        let mut players = Self::default();
        players.0.iter_mut().for_each(|seat| seat.push((player, u16::MAX)));
        players
    }

    /// The agents at these `tables`, which have one lane each.
    pub(super) fn at(game: &Master, styles: &Styles<'_, Master>, tables: &[&mut Table<Master>]) -> Self {
        let mut players = Self::default();
        for seat in Seat::all(game.players()) {
            let holder =
                |table: &Table<Master>| (table.agent(seat), game.view(&table.state, seat).sigma(seat).is_none());
            let mut last = None;
            for (lane, table) in tables.iter().enumerate() {
                // Most tables have the same agent as the table before, whose player need not be looked up again.
                let own @ (agent, is_blind) = holder(table);
                last = last.filter(|&(known, _)| known == own);
                let new = || (own, styles[agent].as_ref().map_or(Player::Random, |style| Player::new(style, is_blind)));
                add_lane(&mut players.0[seat.index()], last.get_or_insert_with(new).1, lane);
            }
        }
        players
    }

    /// The players of a seat, each with its lanes.
    #[inline(always)]
    pub(super) fn of(&self, seat: Seat) -> &[(Player, u16)] {
        &self.0[seat.index()]
    }

    /// The lanes in which a seat goes by its guesses of foods.
    #[inline(always)]
    pub(super) fn guessing(&self, seat: Seat) -> u16 {
        self.of(seat).iter().fold(0, |all, &(player, lanes)| if player.guesses() { all | lanes } else { all })
    }
}

/// A move from 0 to 3 in each of some `lanes`. `one` and `two` are the lanes in which the move's number has that bit.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneMoves {
    pub(super) lanes: u16,
    pub(super) one: u16,
    pub(super) two: u16,
}

impl LaneMoves {
    /// The same move in all of some `lanes`.
    #[inline(always)]
    pub(super) fn new(lanes: u16, step: usize) -> Self {
        Self { lanes, one: lanes * (step as u16 & 1), two: lanes * (step as u16 >> 1 & 1) }
    }

    /// Takes the moves of `other` in those of the `lanes` that have no move yet.
    #[inline(always)]
    pub(super) fn fill(&mut self, lanes: u16, other: Self) {
        let lanes = lanes & other.lanes & !self.lanes;
        *self =
            Self { lanes: self.lanes | lanes, one: self.one | other.one & lanes, two: self.two | other.two & lanes };
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, step: usize) {
        self.fill(u16::MAX, Self::new(1 << lane, step));
    }

    /// The move in one lane.
    #[inline(always)]
    pub(super) fn of(self, lane: usize) -> usize {
        usize::from(self.one >> lane & 1) + 2 * usize::from(self.two >> lane & 1)
    }
}

/// The decision that is due in every lane.
#[derive(Clone, Copy)]
pub(super) struct Due<'a> {
    pub(super) phase: Phase,
    pub(super) turn: Seat,
    /// How many moves each game has had, and how many are legal now. The legal moves are numbered from 0.
    pub(super) decisions: u32,
    pub(super) legal: usize,
    pub(super) contents: &'a [Contents<'a>],
}

impl Due<'_> {
    /// The random stream of the decision in one lane.
    #[inline(always)]
    pub(super) fn stream(&self, lane: usize) -> Rng {
        self.contents[lane].streams.stream(self.decisions.into())
    }

    /// The moves that `random` makes in these lanes.
    #[inline(never)]
    pub(super) fn at_random(self, lanes: u16) -> LaneMoves {
        let mut moves = LaneMoves::default();
        few_ones(lanes.into()).for_each(|lane| moves.set(lane, self.stream(lane).below(self.legal)));
        moves
    }
}

/// The departures of the agents in each lane.
pub(crate) struct DepartureLanes<'a> {
    game: &'a Master,
    styles: &'a Styles<'a, Master>,
    /// The numbers of the agents that have departures.
    agents: BySeat<usize>,
    /// A simple rule needs a view, which the lanes lack. So if any agent has such a rule, each lane has a copy of its game
    /// here, with the number of the lanes' moves that the copy has had. A copy catches up only when a rule must see it.
    copies: ArrayVec<(State, usize), LANES>,
    /// For each lane, a bit for each seat whose agent has such a rule.
    ruled: [u8; LANES],
}

impl<'a> DepartureLanes<'a> {
    #[inline(always)]
    pub(super) fn new(game: &'a Master, styles: &'a Styles<'a, Master>) -> Self {
        Self { game, styles, agents: Default::default(), copies: ArrayVec::new(), ruled: [0; LANES] }
    }

    fn of(&self, agent: usize) -> Option<&'a Departures<Master>> {
        self.styles[agent].as_ref()?.departures
    }

    /// Puts each of the `tables` in a lane, in place of any earlier tables.
    pub(super) fn seat(&mut self, tables: &[&mut Table<Master>]) {
        self.agents.iter_mut().for_each(ArrayVec::clear);
        self.ruled = [0; LANES];
        for seat in Seat::all(self.game.players()) {
            for (lane, agent) in tables.iter().map(|table| table.agent(seat)).enumerate() {
                if let Some(departures) = self.of(agent) {
                    self.ruled[lane] |= u8::from(departures.has_merits()) << seat.index();
                    add_lane(&mut self.agents[seat.index()], agent, lane);
                }
            }
        }
        self.copies.clear();
        if self.ruled != [0; LANES] {
            self.copies.extend(tables.iter().map(|table| (table.state.clone(), 0)));
        }
    }

    /// The moves that mistakes and simple rules impose in the `live` lanes. `made` has the lanes' earlier moves.
    #[inline(never)]
    pub(super) fn imposed(&mut self, due: Due<'_>, live: u16, made: &[LaneMoves]) -> LaneMoves {
        let mut moves = LaneMoves::default();
        for &(agent, lanes) in &self.agents[due.turn.index()] {
            let Some(departures) = self.of(agent) else { continue };
            let lanes = lanes & live;
            for lane in few_ones(lanes.into()).filter(|_| departures.mistakes > 0.0) {
                departures
                    .mistake(due.stream(lane))
                    .into_iter()
                    .for_each(|mut rng| moves.set(lane, rng.below(due.legal)));
            }
            match departures.ways.get(due.phase as usize) {
                Some(Way::Random) => moves.fill(lanes, due.at_random(lanes)),
                Some(Way::Merit(_)) => {
                    for lane in few_ones((lanes & !moves.lanes).into()) {
                        let (state, had) = &mut self.copies[lane];
                        catch_up(self.game, state, self.ruled[lane], made[*had..].iter().map(|moves| moves.of(lane)));
                        *had = made.len();
                        let step = departures.imposed(&Turn::new(self.game, state, Sight::View));
                        step.into_iter().for_each(|step| moves.set(lane, step.index()));
                    }
                }
                // Only `tricks` has rules that pick a card.
                Some(Way::Chosen | Way::Card(_)) | None => {}
            }
        }
        moves
    }
}

/// Makes some moves in a game. Guesses take long to work out, so they are cached only for the `ruled` seats, whose
/// simple rules will look at them. The first move caches the guesses of every seat, which pays only if several are ruled.
fn catch_up(game: &Master, state: &mut State, ruled: u8, moves: impl Iterator<Item = usize>) {
    for step in moves {
        let is_ruled = game.turn(state).is_some_and(|seat| ruled >> seat.index() & 1 == 1);
        match if game.decisions(state) == 0 { ruled.count_ones() > 1 } else { is_ruled } {
            true => game.play_unchecked(state, Move::new(step)),
            false => state.play_all(game, [step].into_iter()),
        }
    }
}
