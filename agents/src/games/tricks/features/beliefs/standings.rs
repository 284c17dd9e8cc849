//! Features for how the whole game stands, which matters to a seat that plays to win or not to lose: its gaps to the
//! lowest and highest totals, the points still to come, its rank, and whether the leader or the last is taking the
//! trick.

use salad_engine::View;
use salad_engine::tricks::{Hand, Tricks};

use super::others;
use crate::learned::features::flag;

pub(crate) const INPUTS: usize = 6;

#[inline(always)]
pub(crate) fn read(view: View<'_, Tricks>) -> [f32; INPUTS] {
    let game = view.game();
    let own = view.score(view.seat());
    let scores = || others(view).map(|seat| view.score(seat));
    let lowest = scores().min().unwrap_or(own);
    let highest = scores().max().unwrap_or(own);
    let stake = |hands: &[Hand]| hands.iter().map(|hand| hand.usual_total().abs()).sum::<i32>();
    let (whole, left) = match game.end_at() {
        Some(end) => (end.abs(), end.saturating_sub(highest.max(own))),
        None => (stake(game.hands()), stake(&game.hands()[view.hand_index()..])),
    };
    let share = |points: i32| (points as f32 / whole.max(1) as f32).clamp(-1.0, 1.0);
    let taker = view.winning().map(|play| view.score(play.seat));
    [
        4.0 * share(own.saturating_sub(lowest)),
        4.0 * share(highest.saturating_sub(own)),
        share(left),
        scores().filter(|&score| score < own).count() as f32 / (view.players() - 1) as f32,
        flag(taker == Some(lowest)),
        flag(taker == Some(highest)),
    ]
}
