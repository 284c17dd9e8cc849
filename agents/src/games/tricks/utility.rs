//! What the end of a hand of `tricks` is worth to a search, whose goal is to take few points, to win, or not to lose.

use std::f64::consts::PI;

use salad_engine::tricks::{Hand, MAX_HANDS, MAX_PLAYED, Phase, Tricks};
use salad_engine::{Deal, Game, MAX_PLAYERS, Seat, View};

use crate::table::play_trials;
use crate::{Goal, Playable, Table};

/// How many games the heuristic plays against itself, to learn how much each hand's points swing.
const TRIALS: u64 = 256;

/// Turns the end of a hand into a value. A search stops there, so later hands count only as noise on the totals, except
/// for what the pick of a hand leaves for them.
#[derive(Clone, Debug, Default)]
pub struct Utility {
    goal: Goal,
    /// When the seat is picking a hand: for each hand, the points above the table's mean that the seat can expect in all
    /// the later deals if it picks that hand now.
    pub(super) later: [f32; MAX_HANDS],
    /// For each deal, the scale in points of the noise that the deals after it add.
    noise: Vec<f32>,
    /// When hands repeat until a total reaches `end_at`: what one hand adds to the square of that scale, and how many
    /// points it adds to the highest total.
    noise_a_hand: f32,
    pace: f32,
}

impl Utility {
    pub(super) fn new(game: &Tricks, goal: Goal) -> Self {
        if goal == Goal::Points {
            return Self::default();
        }
        let mut tables: Vec<_> =
            (0..TRIALS).map(|deal| Table::new(game.start(Deal::new(u64::MAX, deal), &[]), &[])).collect();
        play_trials(game, &mut tables, &mut game.policy());
        // The variance of the gap between two seats, which a logistic curve of scale s matches at s^2 pi^2 / 3.
        let swing = |hand: usize| {
            let gap = |table: &Table<Tricks>| {
                f64::from(table.state.hand_points(hand, Seat::new(0)) - table.state.hand_points(hand, Seat::new(1)))
            };
            tables.iter().map(|table| gap(table) * gap(table)).sum::<f64>() / TRIALS as f64
        };
        let hands = game.hands().len();
        if game.end_at().is_some() {
            let played = tables.iter().map(|table| table.state.hands_played()).sum::<usize>() as f64 / TRIALS as f64;
            let highest =
                |table: &Table<Tricks>| Seat::all(game.players()).map(|seat| game.score(&table.state, seat)).max();
            let highest = tables.iter().filter_map(highest).map(f64::from).sum::<f64>() / TRIALS as f64;
            let noise_a_hand = (0..hands).map(swing).sum::<f64>() / played * 3.0 / (PI * PI);
            return Self {
                goal,
                noise_a_hand: noise_a_hand as f32,
                pace: (highest / played).max(1.0) as f32,
                ..Self::default()
            };
        }
        // If the declarers pick the hands, any deal may be any hand.
        let deals = game.most_hands();
        let swings: Vec<f64> = match game.quotas().is_empty() {
            true => (0..hands).map(swing).collect(),
            false => vec![(0..hands).map(swing).sum::<f64>() / deals as f64; deals],
        };
        let noise = (0..deals).map(|deal| (swings[deal + 1..].iter().sum::<f64>() * 3.0).sqrt() / PI);
        Self { goal, noise: noise.map(|noise| noise as f32).collect(), ..Self::default() }
    }

    /// The scale of what later hands will add to the gap between two seats.
    fn noise(&self, view: View<'_, Tricks>, totals: &[i32]) -> f32 {
        let Some(end_at) = view.game().end_at() else { return self.noise[view.hand_number()] };
        let short = end_at - totals.iter().copied().max().unwrap_or(0);
        let hands = if short > 0 { (short as f32 / self.pace).max(1.0) } else { 0.0 };
        (self.noise_a_hand * hands.min((MAX_PLAYED - 1 - view.hand_number()) as f32)).sqrt()
    }

    /// What it is worth to the seat of `view` that its deal ends with these points, after being played as this `hand`.
    #[inline]
    pub(super) fn value(&self, view: View<'_, Tricks>, hand: &Hand, points: &[i32; MAX_PLAYERS]) -> f32 {
        let mut own = points[view.seat().index()] as f32;
        let mean = || points.iter().sum::<i32>() as f32 / view.players() as f32;
        let mut later = 0.0;
        if view.phase() == Phase::ChooseHand {
            // Every hand is played in the end, so a hand with many points is no worse to pick than one with few.
            later = self.later[hand.place()];
            own += later - mean();
        } else if self.goal == Goal::Points && hand.moon().is_some() {
            // The seat's points are measured against what a moon, in which one seat takes everything, adds to the table's
            // mean. Otherwise a moon that charges every other seat would be worth no more than taking nothing.
            own -= (points.iter().sum::<i32>() - hand.usual_total()) as f32 / view.players() as f32;
        }
        if self.goal == Goal::Points {
            return -own;
        }
        let mut totals = [0; MAX_PLAYERS];
        for seat in Seat::all(view.players()) {
            totals[seat.index()] = view.score(seat) - view.points()[seat.index()] + points[seat.index()];
        }
        // A gain on the table's mean is a larger gain on each other seat, since that seat is below the mean by its share.
        totals[view.seat().index()] += (later * view.players() as f32 / (view.players() - 1) as f32) as i32;
        // With no hand to come the noise is almost 0, and this is the exact share of first or last place.
        let sign = if self.goal == Goal::Win { 1.0 } else { -1.0 };
        let noise = self.noise(view, &totals[..view.players()]).max(0.01);
        let odds =
            |total: &i32| libm::expf((sign * (totals[view.seat().index()] - total) as f32 / noise).clamp(-30.0, 30.0));
        let chance = sign / totals[..view.players()].iter().map(odds).sum::<f32>();
        // When the goal is settled either way, fewer points still break the tie.
        chance - 1e-3 * own / (own.abs() + 100.0)
    }
}
