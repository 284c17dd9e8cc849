//! The figures on how the lead moves, which every game for several seats has. A set of seats has a bit for each.

use super::About;

pub(crate) const COMEBACKS: About = About::share("comebacks", "The winner was last at halfway")
    .in_sweeps(6)
    .direction("Higher means that a player who falls behind has more hope.");
pub(crate) const LEAD_CHANGES: About =
    About::mean("lead_changes", "Lead changes in a game").in_sweeps(14).direction("Higher means a closer race.");

/// Whether one of the `winners` was last at halfway, and not level with the leaders.
#[inline(always)]
pub(crate) fn is_comeback(winners: u8, last: u8, leaders: u8) -> bool {
    winners & last & !leaders != 0
}

/// How often a seat came to lead alone, after another had.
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
