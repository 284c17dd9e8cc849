//! The agent that plays the food games as a newcomer does.

/// The standard deviation by which the agent expects a food's true log value to differ from its guess.
const SPREAD: f32 = 0.5;

/// An agent that takes its guesses at face value, and knows nothing of the deck's other values.
///
/// The agent plays `master` and `solo`. A seat with no guesses plays at random. In table talk the agent tells the
/// truth, and follows some of the advice that it gets: see [`trust`](Self::trust).
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

/// The chance that a food with this guess lies between two log values, which may be infinite.
pub(crate) fn chance_between(guess: f32, low: f32, high: f32) -> f32 {
    let below = |level: f32| 0.5 * libm::erfcf((guess - level) / (SPREAD * std::f32::consts::SQRT_2));
    let above = |level: f32| 0.5 * libm::erfcf((level - guess) / (SPREAD * std::f32::consts::SQRT_2));
    // Subtracting the two smaller tails loses less precision than subtracting two numbers near 1.
    if low > guess { above(low) - above(high) } else { below(high) - below(low) }
}

#[cfg(test)]
mod tests {
    use super::chance_between;

    #[test]
    fn chances_are_those_of_the_normal_curve() {
        assert!((chance_between(2.0, 1.5, 2.5) - 0.682_689).abs() < 1e-5);
        assert!((chance_between(2.0, 3.0, f32::INFINITY) - 0.022_750).abs() < 1e-5);
        assert_eq!(chance_between(2.0, f32::NEG_INFINITY, f32::INFINITY), 1.0);
    }
}
