//! Decides which of two agents is stronger, and stops the comparison as soon as that is clear.
//!
//! An ordinary 95% interval errs too often if it is checked again and again. This one is a confidence sequence, which
//! holds at every check at once. It is Robbins's normal mixture, with the observed sum of squares in place of a known
//! variance. The method has one parameter, the mixture's variance, which is added to that sum of squares. So the
//! interval stays wide even if the two agents have had nearly the same results so far. The unit is a deal: one shuffle
//! of the cards, with all the games played on it.

use salad_base::{Result, require};
use serde::Serialize;

use super::outcome::WHOLE_WIN;
use super::summary::{Interval, Metric, Verdict};
use super::tally::{SCORE, Tally, WIN};

/// The number of deals at which the interval is first checked.
const FIRST_LOOK: u64 = 32;

/// The mixture's variance, as a multiple of the variance of one seat's result. With this value the interval is tightest
/// at some thousands of deals.
const MIXTURE: f64 = 60.0;

/// The question that a comparison asks.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Duel {
    /// What is compared: wins or scores.
    pub metric: Metric,
    /// Two agents that differ by less than this count as equivalent.
    pub margin: f64,
}

impl Duel {
    pub fn new(metric: Metric, margin: f64) -> Result<Self> {
        require!(margin.is_finite() && margin >= 0.0, "--margin must be a number from 0 up");
        require!(metric != Metric::Wins || margin < 1.0, "--margin is a share of the wins, such as 0.01 for 1%");
        Ok(Self { metric, margin })
    }

    /// The first agent's mean minus the second agent's, and the interval of that difference.
    ///
    /// `lead` tallies that difference in each deal. `seat` tallies the results of any one seat, which give the scale.
    pub fn difference(self, lead: &Tally, seat: &Tally) -> (Option<f64>, Option<Interval>) {
        let (figure, unit) = if self.metric == Metric::Wins { (WIN, WHOLE_WIN as f64) } else { (SCORE, 1.0) };
        let mean = lead.mean(figure);
        let reach = reach(lead, seat, figure);
        (
            mean.map(|mean| mean / unit),
            mean.zip(reach).map(|(mean, reach)| [mean - reach, mean + reach].map(|end| end / unit)),
        )
    }

    /// Whether the comparison stops here: a check is due at this number of deals, and the check has a verdict.
    pub fn is_settled(self, lead: &Tally, seat: &Tally) -> bool {
        look_from(lead.deals) == lead.deals && self.verdict(lead, seat) != Verdict::Undecided
    }

    pub fn verdict(self, lead: &Tally, seat: &Tally) -> Verdict {
        match self.difference(lead, seat).1.filter(|_| lead.deals >= FIRST_LOOK) {
            Some([low, high]) if low > 0.0 || high < 0.0 => Verdict::Stronger,
            Some([low, high]) if -self.margin < low && high < self.margin => Verdict::Equivalent,
            _ => Verdict::Undecided,
        }
    }
}

/// The first number of deals, from `deals` on, at which a check is due. Each check comes after a quarter more deals
/// than the last. Checks never depend on elapsed time, so a seed always stops at the same deal.
pub fn look_from(deals: u64) -> u64 {
    std::iter::successors(Some(FIRST_LOOK), |look| look.checked_add(look / 4))
        .find(|&look| look >= deals)
        .unwrap_or(deals)
}

/// Half the width of the interval of the mean difference, which `duel` tallies. `seat` tallies one seat's results,
/// whose variance sets the mixture's variance.
fn reach(duel: &Tally, seat: &Tally, figure: usize) -> Option<f64> {
    let deals = duel.deals as f64;
    // Results that have not varied yet may still do so, so the variance has a floor that grows with their size.
    let floor = 1.0 + seat.mean(figure)? * seat.mean(figure)? / 100.0;
    let mixture = MIXTURE * (seat.variance(figure)? * deals).max(floor);
    Some(sequence_reach(duel.variance(figure)? * deals * deals, mixture, 1) / deals)
}

/// How far a sum may be from its true value, at any number of checks. `squares` is the sum of its terms' squared
/// deviations, and `mixture` the mixture's variance. So many `claims` of this kind all hold together in 95% of runs.
pub fn sequence_reach(squares: f64, mixture: f64, claims: usize) -> f64 {
    let squares = squares + mixture;
    let error_rate = 0.05 / claims.max(1) as f64;
    (squares * libm::log(squares / (mixture * error_rate * error_rate))).sqrt()
}

#[cfg(test)]
mod tests {
    use salad_engine::Rng;

    use super::*;

    /// Counts the runs, out of 2,000, in which any check up to 3,000 deals misses the true mean of 0.
    fn misses(difference: impl Fn(&mut Rng) -> i64) -> usize {
        let misses = |seed: &u64| {
            let mut rng = Rng::new(*seed);
            let mut duel = Tally::default();
            let mut seat = Tally::default();
            let mut look = FIRST_LOOK;
            (1..3000).any(|deals| {
                duel.add_deal(1, &[difference(&mut rng)]);
                seat.add_deal(1, &[rng.below(400) as i64]);
                let due = deals == look;
                look = if due { look_from(deals + 1) } else { look };
                due && duel.mean(0).unwrap().abs() > reach(&duel, &seat, 0).unwrap()
            })
        };
        (0..2000).filter(misses).count()
    }

    #[test]
    fn looking_again_and_again_errs_at_most_one_time_in_twenty() {
        let even = misses(|rng| rng.below(601) as i64 - 300);
        let skewed = misses(|rng| if rng.below(20) == 0 { 380 } else { -20 });
        assert!((1..=100).contains(&even) && skewed <= 100, "{even} {skewed}");
    }
}
