//! The heuristic's choices in a **contest**: a hand with points to be won, with trumps, or without the duty to follow
//! suit. In such a hand a high card may be a burden or an asset, so every legal card is weighed.
//!
//! The hand's points are split into two **sides**: what costs points, and what wins points. Each side has its own
//! weights. As in any hand, a card's score is the trouble that playing it spares the seat later, less what it may cost
//! now, and what can be won counts as a negative cost. The chance that a card takes a trick depends on the side too:
//! the other seats duck a trick that costs, but fight for a trick that wins.
//!
//! `V` is a vector with one lane for each of many games, and a card is a single `bit` for its rank. Points are scaled to
//! the [`HandPlan`]'s **units**, chances are in 32nds, and scores are in 8ths of a unit. Cards **elsewhere** or **out**
//! are held by the other seats. A **penalty card** is one whose points differ from those of most cards in its suit. To
//! **ruff** is to play a trump when another suit was led.

use fearless_simd::prelude::*;

use super::outlook::Stakes;
use super::plan::HandPlan;
use super::trick::Trick;
use super::{CardChoice, Seen};
use crate::lanes::{Lanes, SUIT};

/// What a card is being chosen for.
#[derive(Clone, Copy)]
pub(super) enum Occasion<'a, V> {
    /// To be passed on before play.
    Slough,
    Lead,
    /// To follow to a trick, with so many seats still to play after this one.
    Follow(&'a Trick<V>, usize),
}

/// The numbers that describe one suit. They are kept in an array, so that each lane can pick a suit's numbers at once.
type SuitRow<V> = [V; ROW];

/// The seat's cards of the suit, the cards elsewhere, and how many those are.
const HELD: usize = 0;
const ELSEWHERE: usize = 1;
const OUT: usize = 2;
/// The ranks that would be winning the trick.
const WINS: usize = 3;
/// What a later trick in the suit is likely to cost, and what this trick is, apart from the card itself.
const LATER: usize = 4;
const NOW: usize = 5;
/// The score of playing the seat's highest card of the suit, and of playing any other, before the card's own terms.
const PLAY_TOP: usize = 6;
const PLAY_LOWER: usize = 7;
/// The chance that a later seat cannot follow and would ruff, for each side.
const RUFFS: usize = 8;
/// For each side: what the suit adds to the log-odds of a later trick, the ranks of its penalty cards, and their
/// points beyond those of an ordinary card.
const ODDS: usize = 10;
const PENALTIES: usize = 12;
const EXTRA: usize = 14;
const ROW: usize = 16;

/// The best of the seat's `legal` cards. A `tricks_left` of 0 stands for the slough.
#[inline(never)]
pub(super) fn choose<V: Lanes>(
    plan: &HandPlan,
    seen: &Seen<V>,
    legal: [V; 4],
    tricks_left: usize,
    occasion: Occasion<'_, V>,
) -> CardChoice<V> {
    legal[0].token().vectorize(
        #[inline(always)]
        || {
            // The numbers are written in place, since a copy of them would cost a tenth of the work.
            let mut rows = [[legal[0].all(0); ROW]; 4];
            Contest::new(plan, seen, tricks_left, occasion, &mut rows).best(legal)
        },
    )
}

struct Contest<'a, V> {
    plan: &'a HandPlan,
    tricks_left: usize,
    occasion: Occasion<'a, V>,
    /// How many seats play to the trick after this one.
    behind: usize,
    rows: &'a mut [SuitRow<V>; 4],
    /// How many trumps are elsewhere.
    trumps_out: V,
    /// For each side, the worth of being rid of a high card.
    high: [V; 2],
}

impl<'a, V: Lanes> Contest<'a, V> {
    #[inline(always)]
    fn new(
        plan: &'a HandPlan,
        seen: &Seen<V>,
        tricks_left: usize,
        occasion: Occasion<'a, V>,
        rows: &'a mut [SuitRow<V>; 4],
    ) -> Self {
        let zero = seen.held[0].all(0);
        for (suit, row) in rows.iter_mut().enumerate() {
            row[HELD] = seen.held[suit];
            row[ELSEWHERE] = seen.elsewhere[suit];
            row[OUT] = seen.elsewhere[suit].count_bits();
            row[WINS] = match occasion {
                Occasion::Slough => zero,
                Occasion::Lead => zero.all(SUIT),
                Occasion::Follow(trick, _) => trick.winning_ranks(suit, plan.trumps),
            };
        }
        let behind = if let Occasion::Follow(_, behind) = occasion { behind } else { plan.opponents };
        let trumps_out = if let Some(trumps) = plan.trumps { rows[trumps][OUT] } else { zero };
        let mut contest = Self { plan, tricks_left, occasion, behind, rows, trumps_out, high: [zero; 2] };
        for side in plan.counted.clone() {
            contest.add_side(side);
        }
        contest
    }

    /// Adds what one side puts at stake to the numbers of each suit.
    #[inline(always)]
    fn add_side(&mut self, number: usize) {
        let side = &self.plan.sides[number];
        let (w, stage) = (&side.weights, side.stage(self.tricks_left));
        let zero = self.trumps_out.all(0);
        let [mut in_suits, mut in_cards, mut in_hand] = [zero; 3];
        let mut penalties_out = [zero; 4];
        for ((row, points), penalties_out) in self.rows.iter_mut().zip(&side.suits).zip(&mut penalties_out) {
            in_suits += row[OUT].times(&points.base);
            in_hand += row[HELD].count_bits().times(&points.base);
            if side.has_penalty_cards {
                row[PENALTIES + number] = zero.constant(&points.penalties);
                row[EXTRA + number] = zero.constant(&points.extra);
                *penalties_out = (row[PENALTIES + number] & row[ELSEWHERE]).count_bits().times(&points.extra);
                in_cards += *penalties_out;
                in_hand += (row[PENALTIES + number] & row[HELD]).count_bits().times(&points.extra);
            }
        }
        let Stakes { later, high, void, now, discard } = Stakes::new(side, stage, in_suits, in_cards);
        let now = now + ((in_hand.within(-500, 500).times(&stage.share) >> 6).times(&w.lead_held) >> 4);
        self.high[number] = high;
        let trumps_held = if let Some(trumps) = self.plan.trumps { self.rows[trumps][HELD].count_bits() } else { zero };
        let could_ruff = self.trumps_out.look_up(&side.holds_any);
        // Outside trumps: the points out in the seat's short suits, and the points that it holds or could catch.
        let [mut to_ruff, mut to_protect] = [zero; 2];

        for (suit, (row, points)) in self.rows.iter_mut().zip(&side.suits).enumerate() {
            let [held, elsewhere, out] = [row[HELD], row[ELSEWHERE], row[OUT]];
            let length = held.count_bits();
            let base = zero.constant(&points.base);
            let later = later + (base.times(&w.later_suit) >> 4);
            row[LATER] += later;
            let followers = out.min(self.behind as i16) * base.times(&w.now_suit);
            row[NOW] += now + ((followers + out.look_up(&side.discards[self.behind]) * discard) >> 4);
            // In quarters of a card, how many more of the suit the seat holds than another seat is likely to.
            let longer = (length << 2) - out.look_up(&side.share_of_one);
            row[ODDS + number] = longer.times(&w.risk_long) >> 2;

            // These are multiples of `later`, in 64ths. The second is only for a card below the seat's highest.
            let shortness = length.look_up(&side.void);
            let below_top = held.fill_down() >> 1;
            let above_top = (elsewhere & !held.fill_down()).count_bits();
            let mut any = length.times(&w.spend_length);
            let needs_guards = above_top.simd_gt(0) & above_top.simd_ge(length - 1);
            let mut lower = needs_guards.select(zero.constant(&w.spend_guard), zero);
            if self.plan.trumps == Some(suit) {
                row[ODDS + number] += zero.constant(&w.risk_trump);
                any += zero.constant(&w.spend_trump);
            } else if self.plan.trumps.is_some() {
                row[ODDS + number] += (out.look_up(&side.risk_trumped) * could_ruff) >> 5;
                any += (shortness * trumps_held.min(3)).times(&w.spend_to_ruff) >> 6;
            }
            if self.plan.trumps.is_some() {
                row[RUFFS + number] = out.look_up(&side.ruffs[self.behind]);
            }
            let mut score = (shortness * void) >> 2;
            if let Occasion::Lead = self.occasion {
                let second_best = (above_top.simd_gt(0) & above_top.simd_lt(3)).select(zero.all(1), zero);
                any += length.times(&w.lead_length) + out.times(&w.lead_out) + second_best.times(&w.lead_second_best);
                lower += above_top.is_zero().select(zero.constant(&w.lead_under_best), zero);
                if self.plan.trumps == Some(suit) {
                    any += zero.constant(&w.lead_trumps) + (longer.times(&w.lead_long_trumps) >> 2);
                }
                score += base.times(&w.lead_suit) >> 2;
            }
            let later = later.within(-127, 127);
            score += (any.within(-255, 255) * later) >> 3;
            let mut lower = (lower.within(-255, 255) * later) >> 3;
            let [mut own, mut covered] = [zero; 2];
            if side.has_penalty_cards {
                own = (held & row[PENALTIES + number]).count_bits().times(&points.extra);
                covered = (row[PENALTIES + number] & elsewhere & below_top).count_bits().times(&points.extra);
                lower += (shortness * (covered.times(&w.spend_cover) >> 5)) >> 2;
                if let Occasion::Lead = self.occasion {
                    let drawn = penalties_out[suit].times(&w.lead_flush);
                    score += (drawn + own.times(&w.lead_own) + covered.times(&w.lead_cover)) >> 2;
                }
            }
            row[PLAY_TOP] += score;
            row[PLAY_LOWER] += score + lower;
            if self.plan.trumps.is_some_and(|trumps| trumps != suit) {
                let in_a_trick = penalties_out[suit] + out.min(self.plan.opponents as i16) * base;
                to_ruff += (length.look_up(&side.runs_out) * in_a_trick.within(-500, 500)) >> 5;
                to_protect += own + covered + length * base;
            }
        }
        if let Some(trumps) = self.plan.trumps {
            let row = &mut self.rows[trumps];
            row[LATER] += to_ruff.within(-500, 500).times(&w.later_ruff) >> 5;
            if let Occasion::Lead = self.occasion {
                let draws = (to_protect.within(-500, 500).times(&w.lead_draw) >> 2).if_any(self.trumps_out);
                row[PLAY_TOP] += draws;
                row[PLAY_LOWER] += draws;
            }
        }
    }

    /// Takes the cards one at a time, from the lowest club up, until no lane has another.
    #[inline(always)]
    fn best(&self, mut legal: [V; 4]) -> CardChoice<V> {
        let zero = self.trumps_out.all(0);
        let led = match self.occasion {
            Occasion::Follow(trick, _) => {
                Some(self.row([trick.led.simd_eq(0), trick.led.simd_eq(1), trick.led.simd_eq(2)]))
            }
            _ => None,
        };
        let mut choice = CardChoice::none(zero);
        while (legal[0] | legal[1] | legal[2] | legal[3]).simd_gt(0).any_true() {
            let has = [legal[0].simd_gt(0), legal[1].simd_gt(0), legal[2].simd_gt(0)];
            let suit = first_of(has, [zero, zero.all(1), zero.all(2), zero.all(3)]);
            let bit = first_of(has, legal).lowest();
            for (number, legal) in legal.iter_mut().enumerate() {
                *legal ^= suit.simd_eq(number as i16).select(bit, zero);
            }
            let row = self.row(has);
            choice.offer(suit, bit, self.score(&row, led.as_ref().unwrap_or(&row), suit, bit));
        }
        choice
    }

    /// In each lane, the numbers of the first suit whose mask is set, or else of spades.
    #[inline(always)]
    fn row(&self, masks: [V::Mask; 3]) -> SuitRow<V> {
        let [c, d, h, s] = &*self.rows;
        let mut row = *c;
        for (index, number) in row.iter_mut().enumerate() {
            *number = first_of(masks, [c[index], d[index], h[index], s[index]]);
        }
        row
    }

    /// The score of one card in each lane. `own` describes the card's suit, and `led` the suit that is led.
    #[inline(always)]
    fn score(&self, own: &SuitRow<V>, led: &SuitRow<V>, suit: V, bit: V) -> V {
        let plan = self.plan;
        let zero = bit.all(0);
        let below = bit - 1;
        let lower = (own[ELSEWHERE] & below).count_bits();
        let higher = own[OUT] - lower;
        let guards = (own[HELD] & below).count_bits();
        let above = own[HELD] & !(below | bit);
        let points = bit.rank_key().look_up_by(suit, plan.by_rank.each_ref());
        let is_trump = suit.simd_eq(plan.trumps.map_or(-1, |trumps| trumps as i16));
        // A card of another suit than the one led can win only as a ruff.
        let (pot, off_suit) = match self.occasion {
            Occasion::Follow(trick, _) => (trick.pot.times(&plan.units_a_point) >> 6, !suit.simd_eq(trick.led)),
            _ => (zero, zero.simd_lt(0)),
        };

        let mut score = above.is_zero().select(own[PLAY_TOP], own[PLAY_LOWER]);
        let mut later = own[LATER];
        let mut now = led[NOW] + pot + points;
        let mut risks = [zero; 2];
        let mut takes = [zero; 2];
        for number in 0..2 {
            if !plan.counted.contains(&number) {
                continue;
            }
            let side = &self.plan.sides[number];
            let (w, stage) = (&side.weights, side.stage(self.tricks_left));
            let points = if number == 0 { points.max(0) } else { points.min(0) };
            later += points.times(&stage.later_own) >> 4;
            score += points.times(&stage.own_points) >> 2;
            if let Occasion::Lead = self.occasion {
                score += points.times(&w.lead_points) >> 2;
            }
            score += (((lower << 2) - higher.look_up(&side.higher)) * self.high[number]) >> 4;
            if side.has_penalty_cards {
                let under = (own[PENALTIES + number] & own[ELSEWHERE] & below).count_bits() * own[EXTRA + number];
                later += under.times(&w.later_under) >> 4;
                if !matches!(self.occasion, Occasion::Slough) {
                    let could_take = led[PENALTIES + number] & led[ELSEWHERE] & led[WINS];
                    let could_take =
                        could_take & off_suit.select((bit & own[WINS]).is_zero().select(zero.all(SUIT), zero), !below);
                    score += (could_take.count_bits() * led[EXTRA + number]).times(&side.now_exposed[self.behind]) >> 2;
                }
                // A ruff catches every penalty card of the suit that was led.
                let in_led = (led[PENALTIES + number] & led[ELSEWHERE]).count_bits() * led[EXTRA + number];
                let caught = off_suit.select(in_led, under);
                let dropped =
                    zero.constant(&side.now_under[self.behind]) + led[OUT].look_up(&side.now_forced[self.behind]);
                now += (caught * dropped) >> 4;
                let unguarded = own[EXTRA + number].times(&w.guard_spent) >> 4;
                let shortness = own[HELD].count_bits().look_up(&side.void);
                score -= ((shortness * unguarded) >> 2).if_any(above & own[PENALTIES + number]);
            }
            let odds = own[ODDS + number]
                + lower.look_up(&stage.risk_lower)
                + higher.look_up(&side.risk_higher)
                + guards.look_up(&stage.risk_guard)
                + (higher - guards).max(0).times(&w.risk_bare)
                + above.count_bits().times(&w.risk_above);
            risks[number] = ((odds >> 3) + 8).within(0, 15).look_up(&plan.risk);

            let beaten = lower.look_up(&side.take_lower) + higher.look_up(&side.take_higher[self.behind]);
            takes[number] = ((beaten >> 3) + 11).within(0, 15).look_up(&plan.take);
            if plan.trumps.is_some() {
                // A ruff can lose only to a higher trump from a seat that cannot follow. A plain card loses to any trump.
                let threats = is_trump.select(off_suit.select(higher, zero), self.trumps_out);
                let safe = zero.all(32) - ((led[RUFFS + number] * threats.look_up(&side.holds_any)) >> 5);
                takes[number] = off_suit.select(safe, (takes[number] * safe) >> 5);
            }
        }
        let spared = self.by_sign(later, risks) * later.within(-500, 500);
        let taken = self.by_sign(now, takes).if_any(bit & own[WINS]) * now.within(-500, 500);
        score + ((spared - taken) >> 2)
    }

    /// Of the two sides' chances, the one for a trick with this `stake`. A side that the hand lacks has left its chance 0.
    #[inline(always)]
    fn by_sign(&self, stake: V, [if_costs, if_wins]: [V; 2]) -> V {
        if self.plan.counted.len() == 2 { stake.simd_lt(0).select(if_wins, if_costs) } else { if_costs | if_wins }
    }
}

/// In each lane, the value of the first mask that is set, or else the last value.
#[inline(always)]
fn first_of<V: Lanes>(masks: [V::Mask; 3], values: [V; 4]) -> V {
    masks[0].select(values[0], masks[1].select(values[1], masks[2].select(values[2], values[3])))
}
