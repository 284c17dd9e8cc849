//! The figures on how the lead moves, which every game for several seats has.
//!
//! A set of seats is a `u8` with one bit for each seat, so `0b101` is seats 0 and 2.

use salad_stats::outcome::shares;

use super::About;

pub(crate) const COMEBACKS: About = About::share("comebacks", "The winner was last at halfway")
    .in_sweeps(6)
    .direction("Higher means that a player who falls behind has more hope.");
pub(crate) const LEAD_CHANGES: About =
    About::mean("lead_changes", "Lead changes in a game").in_sweeps(14).direction("Higher means a more eventful race.");
pub(crate) const HALFWAY_LEADER_WINS: About =
    About { only_in_checks: true, ..About::share("halfway_leader_wins", "The leader at halfway wins") };

/// The share of the `leaders` that are among the `winners`, in the units of one whole win.
#[inline]
pub(crate) fn leaders_wins(leaders: u8, winners: u8) -> i128 {
    i128::from(shares(leaders.count_ones() as usize) * i64::from((leaders & winners).count_ones()))
}

/// Whether one of the `winners` was among the `last` seats at halfway, without also being among the `leaders` then.
#[inline(always)]
pub(crate) fn is_comeback(winners: u8, last: u8, leaders: u8) -> bool {
    winners & last & !leaders != 0
}

/// How often a seat came to lead alone when the last seat to lead alone was another. `leaders` has the leading seats
/// after each hand or round.
#[inline(always)]
pub fn changes(leaders: impl Iterator<Item = u8>) -> u8 {
    let step = |(count, last): (u8, u8), now: u8| {
        let now = if now.is_power_of_two() { now } else { last };
        (count + u8::from(last != 0 && now != last), now)
    };
    leaders.fold((0, 0), step).0
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shared_lead_changes_nothing() {
        assert_eq!(super::changes([0b11, 0b01, 0b11, 0b01].into_iter()), 0);
        assert_eq!(super::changes([0b01, 0b11, 0b10, 0b01].into_iter()), 2);
    }
}
