//! What reinforcement-learning libraries ask of `tricks` beside its observations: the least and greatest value of each
//! number in them, and the other seats' hidden cards, which a trainer may show to its critic.

use super::encoding::{POINT, RANKS, move_of};
use super::encoding_2::trick_points;
use super::encoding_3::{HAND_FLAGS, HAND_POINTS, hand_points};
use super::sample::MOST_POINTS;
use super::{Card, Declaration, Hand, MAX_CARDS, MAX_PICKED, Phase, State, Tricks};
use crate::encoding::tensors::{Bounds, Tensors, UNIT};
use crate::{Encoded, Game, MAX_PLAYERS, Seat};

impl Tensors for Tricks {
    const HIDDEN: [usize; 2] = [MAX_PLAYERS - 1, Self::ACTIONS];

    fn reveal(&self, state: &State, seat: Seat, rows: &mut [f32]) {
        rows.fill(0.0);
        let view = self.view(state, seat);
        for (row, other) in rows.chunks_exact_mut(Self::ACTIONS).zip(seat.round(self.players).skip(1)) {
            // A chosen card stays with its seat until all have chosen.
            let chosen = state.sloughed(other).iter().filter(|_| view.phase() == Phase::Slough);
            for card in state.held(other).iter().chain(chosen) {
                row[Self::action(view, card.into())] += 1.0;
            }
        }
    }

    fn hidden_bounds(&self) -> Bounds {
        [0.0, if self.deck.twins().is_empty() { 1.0 } else { 2.0 }]
    }

    fn part_bounds(&self, part: &str) -> Vec<Bounds> {
        let players = self.players as f32;
        let of_tricks = |hand: &Hand| (0..self.hand_size).map(|trick| hand.points_of_trick(trick).into()).collect();
        let of_places = |hand: &Hand| (0..self.players).map(|place| hand.place_points(place).into()).collect();
        match part {
            "held" | "elsewhere" | "sloughed" | "received" | "trick" | "played_by" => vec![self.hidden_bounds()],
            "history" => vec![[0.0, players], [0.0, Self::ACTIONS as f32], [0.0, players]],
            "seats" => {
                let in_hand = self.span(|hand| vec![least(hand), hand.worst]);
                let [least, most] = self.totals();
                let [lowest, highest] = self.handicaps.map(i64::from);
                [&[UNIT; 8][..], &[in_hand, [least + lowest, most + highest].map(points)]].concat()
            }
            "stakes" => {
                vec![
                    self.span(of_tricks),
                    self.span(|hand| vec![least(hand), hand.cost().into()]),
                    self.span(of_places),
                ]
            }
            "card_points" => vec![self.span(|hand| hand.compiled.card_points.map(i64::from).to_vec())],
            "trick_points" => (0..4).map(|part| self.span(|hand| vec![trick_points(hand)[part].into()])).collect(),
            "places" => vec![self.span(of_places)],
            "moon" => vec![
                UNIT,
                self.span(|hand| hand.moon().iter().map(|moon| moon.shooter.into()).collect()),
                self.span(|hand| hand.moon().iter().map(|moon| moon.others.into()).collect()),
            ],
            "sizes" => vec![[0.0, self.most_held().max(RANKS) as f32 / RANKS as f32]],
            "end_at" if self.is_widest => vec![[0.0, points(MOST_POINTS)]],
            "end_at" => vec![[0.0, points(self.end_at.unwrap_or(0).into())]],
            "handicaps" => vec![self.handicaps.map(|handicap| points(handicap.into()))],
            "hands" => {
                let of_part = |part: usize| self.span(|hand| vec![hand_points(self, hand)[part].into()]);
                [UNIT; HAND_FLAGS].into_iter().chain((0..HAND_POINTS).map(of_part)).collect()
            }
            _ => vec![UNIT],
        }
    }

    fn most_legal(&self) -> usize {
        let declarations = self.hands().iter().map(|hand| hand.declarations.len());
        declarations.fold(self.most_held().max(self.quotas().len()), usize::max)
    }

    fn is_widest(&self) -> bool {
        self.is_widest
    }

    fn earned_bounds(&self) -> Bounds {
        // A head start lets a seat take that many more points before a total reaches `end_at`.
        let [least, most] = self.totals();
        let head_start = if self.end_at.is_some() { -i64::from(self.handicaps[0]) } else { 0 };
        [-points(most + head_start), -points(least)]
    }

    fn most_moves(&self) -> usize {
        let moves = |hand: &Hand| self.players * (self.hand_size + hand.slough) + hand.declarations.len().min(1);
        if !self.quotas().is_empty() {
            // Any deal may be the longest hand, and its pick is one more move.
            return self.most_hands() * (1 + self.every_hand().iter().map(moves).max().unwrap_or(0));
        }
        let deals = self.schedule.deals.iter().cycle().take(self.most_hands());
        deals.map(|deal| moves(&self.every_hand()[usize::from(deal.hand)])).sum()
    }

    fn action_name(action: usize) -> Option<String> {
        match Declaration::of(move_of(action)) {
            Some(Declaration::Hand(place)) => Some(format!("hand {place}")),
            Some(Declaration::Trumps(suit)) => Some(format!("trumps {suit}")),
            Some(Declaration::LayoutStart(rank)) => Some(format!("start {}", rank.letter())),
            None => Card::of(move_of(action)).map(|card| card.to_string()),
        }
    }
}

impl Tricks {
    /// The most cards that a seat holds. Under any rules, the most are held by three players with two decks.
    fn most_held(&self) -> usize {
        if self.is_widest { MAX_CARDS / 3 } else { self.hand_size }
    }

    /// The narrowest bounds that hold 0 and all the points that `of_hand` gives for any hand.
    fn span(&self, of_hand: impl Fn(&Hand) -> Vec<i64>) -> Bounds {
        if self.is_widest {
            return [-MOST_POINTS, MOST_POINTS].map(points);
        }
        let all = self.hands().iter().flat_map(of_hand);
        all.fold([0, 0], |[low, high], next| [low.min(next), high.max(next)]).map(points)
    }

    /// The least and the most points that a seat without a handicap can have at any time.
    fn totals(&self) -> [i64; 2] {
        if self.is_widest {
            return [-MOST_POINTS, MOST_POINTS].map(|points| points * MAX_PICKED as i64);
        }
        let played = || self.longest_game();
        let worsts = || played().map(|hand| hand.worst.max(0));
        let most = match self.end_at {
            Some(end_at) => i64::from(end_at) + worsts().max().unwrap_or(0),
            None => worsts().sum(),
        };
        [played().map(least).sum(), most]
    }
}

/// No seat takes fewer points than this in the hand.
fn least(hand: &Hand) -> i64 {
    let gains = i64::from(hand.usual_total()) - i64::from(hand.cost());
    let moon = hand.moon().map_or(0, |moon| moon.shooter.min(moon.others).min(0));
    let place = hand.compiled.places.into_iter().flatten().fold(0, i32::min);
    gains + i64::from(moon) + i64::from(place)
}

fn points(points: i64) -> f32 {
    POINT * points as f32
}
