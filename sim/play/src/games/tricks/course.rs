//! The course of a finished game of `tricks`: who led and who trailed at each stage, and what each hand brought.
//!
//! The declarer is the first seat of a deal. Under `order = "choose"` it picks the hand, so the deals do not come in the
//! order of the listed hands. Under `end_at`, the hands repeat until a total reaches that score.

use arrayvec::ArrayVec;
use salad_engine::tricks::{MAX_PICKED, State, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use crate::games::MAX_HANDS;
use crate::games::figures::lead;

/// Each seat's points in each deal of a game, in the order of play.
pub(super) type PointsByDeal = ArrayVec<[i32; MAX_PLAYERS], MAX_PICKED>;

/// Whether some hand is picked more than once. A state adds up a hand's repeats, so the points of one deal are then known
/// only at a table that has kept its points by deal.
#[inline]
pub(super) fn repeats_picks(game: &Tricks) -> bool {
    !game.quotas().is_empty() && game.most_hands() > game.hands().len()
}

/// The place among the listed hands of the hand that was played in the deal with this `number`.
pub(super) fn hand_of_deal(state: &State, number: usize) -> usize {
    state.picks().get(number).map_or(number, |&pick| pick.into())
}

/// How often the listed hand at `place` was played in a game of so many `deals`.
pub(super) fn times_played(game: &Tricks, place: usize, deals: usize) -> usize {
    let in_turn = || (deals + game.hands().len() - 1 - place) / game.hands().len();
    game.quotas().get(place).map_or_else(in_turn, |quota| quota.deals(game.players()))
}

/// The points of a game in which every hand was played once.
pub(super) fn points_on_sheet(state: &State) -> PointsByDeal {
    let points = |hand: usize| std::array::from_fn(|seat| state.hand_points(hand, Seat::new(seat)));
    (0..state.hands_played()).map(|number| points(hand_of_deal(state, number))).collect()
}

/// How a game stood at each stage, counting any handicaps. A set of seats has a bit for each.
///
/// A stage is the end of a deal. Under `end_at` there are three: halfway, before the last hand, and the end.
pub struct CourseOfGame {
    /// Whether the stages are known. They are not in a game that [`repeats_picks`], unless it is in the sample.
    pub(super) has_stages: bool,
    pub(super) stages: usize,
    pub(super) halfway: usize,
    pub(super) leaders: [u8; MAX_PICKED],
    pub(super) last: [u8; MAX_PICKED],
    pub(super) lead_changes: u8,
    /// Whether a total reached `end_at`, rather than the game being cut off at the limit on hands.
    pub(super) reached: bool,
    pub(super) played: usize,
    pub(super) moons: usize,
    /// The hand of each deal, if the declarers picked the hands.
    pub(super) picks: ArrayVec<u8, MAX_PICKED>,
    /// For each listed hand, the sum over seats of its points times how far the seat's points in the whole game are
    /// above the mean, times the number of players. Handicaps are left out, since no hand causes them.
    pub(super) covariance: [i64; MAX_HANDS],
    /// For each listed hand, how far its declarers' points were above the table's mean, times the number of players.
    pub(super) declarers: [i64; MAX_HANDS],
}

impl CourseOfGame {
    /// Passes the course of a finished game to `count`. `picked` has the points of a game whose declarers picked the
    /// hands, if those points are known.
    #[inline(always)]
    pub(super) fn with(game: &Tricks, state: &State, picked: Option<&[[i32; MAX_PLAYERS]]>, count: impl FnOnce(&Self)) {
        let played = state.hands_played();
        let mut course = Self {
            has_stages: game.quotas().is_empty() || picked.is_some(),
            stages: if game.end_at().is_some() { 3 } else { played },
            halfway: if game.end_at().is_some() { 0 } else { (played / 2).saturating_sub(1) },
            leaders: [0; MAX_PICKED],
            last: [0; MAX_PICKED],
            lead_changes: 0,
            reached: true,
            played,
            moons: state.moons(),
            picks: state.picks().iter().copied().collect(),
            covariance: [0; MAX_HANDS],
            declarers: [0; MAX_HANDS],
        };
        match game.players() {
            2 => course.fill::<2>(game, state, picked),
            3 => course.fill::<3>(game, state, picked),
            4 => course.fill::<4>(game, state, picked),
            5 => course.fill::<5>(game, state, picked),
            6 => course.fill::<6>(game, state, picked),
            7 => course.fill::<7>(game, state, picked),
            _ => course.fill::<MAX_PLAYERS>(game, state, picked),
        }
        count(&course);
    }

    /// Compiled for each number of players, so that its loops unroll and nothing branches on a score.
    #[inline(always)]
    fn fill<const P: usize>(&mut self, game: &Tricks, state: &State, picked: Option<&[[i32; MAX_PLAYERS]]>) {
        let handicaps: [i32; P] = std::array::from_fn(|seat| state.handicap(Seat::new(seat)));
        let taken: [i64; P] = std::array::from_fn(|seat| (game.score(state, Seat::new(seat)) - handicaps[seat]).into());
        let all: i64 = taken.iter().sum();
        let from_par = taken.map(|total| P as i64 * total - all);
        let mut totals = handicaps;
        for hand in 0..game.hands().len().min(MAX_HANDS) {
            let points: [i32; P] = std::array::from_fn(|seat| state.hand_points(hand, Seat::new(seat)));
            totals = std::array::from_fn(|seat| totals[seat] + points[seat]);
            self.note_stage(hand, totals);
            self.covariance[hand] = (0..P).map(|seat| i64::from(points[seat]) * from_par[seat]).sum();
            let in_hand: i64 = points.map(i64::from).iter().sum();
            self.declarers[hand] = P as i64 * i64::from(state.declarer_points(hand)) - in_hand;
        }

        // The stages above follow the list of hands. If the game did not, they are replaced.
        let mut so_far = handicaps;
        for (stage, points) in picked.into_iter().flatten().enumerate() {
            so_far = std::array::from_fn(|seat| so_far[seat] + points[seat]);
            self.note_stage(stage, so_far);
        }
        if self.has_stages {
            self.lead_changes = lead::changes(self.leaders[..self.stages].iter().copied());
        }
        if let Some(end_at) = game.end_at() {
            let past = state.past_totals();
            self.lead_changes = past.lead_changes;
            let seated = |totals: [i32; MAX_PLAYERS]| std::array::from_fn(|seat| totals[seat]);
            let stages: [[i32; P]; 3] = [past.halfway.map_or(totals, seated), seated(past.before_last_hand), totals];
            stages.into_iter().enumerate().for_each(|(stage, totals)| self.note_stage(stage, totals));
            self.reached = totals.iter().any(|&total| total >= end_at);
        }
    }

    #[inline(always)]
    fn note_stage<const P: usize>(&mut self, stage: usize, totals: [i32; P]) {
        self.leaders[stage] = seats_at(totals, i32::min);
        self.last[stage] = seats_at(totals, i32::max);
    }

    pub(super) fn winners(&self) -> u8 {
        self.leaders[self.stages - 1]
    }
}

/// A bit for each seat with the lowest total or the highest, as `extreme` is `i32::min` or `i32::max`.
#[inline(always)]
fn seats_at<const P: usize>(totals: [i32; P], extreme: fn(i32, i32) -> i32) -> u8 {
    let wanted = totals.into_iter().fold(totals[0], extreme);
    (0..P).fold(0, |seats, seat| seats | u8::from(totals[seat] == wanted) << seat)
}
