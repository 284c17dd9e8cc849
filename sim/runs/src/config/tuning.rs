//! The flags and config keys that only `salad tune` takes, as the user wrote them.

use std::path::PathBuf;

#[cfg(feature = "clap")]
use salad_base::count::{parse_count, parse_number};

use super::grid::Axis;

#[cfg(feature = "clap")]
const SEARCH: &str = "The search";

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct TuneOptions {
    /// A figure and the value to aim for, as in seat_wins.0=0 (seat 0 wins no more than its share) or hand_spread=equal; may be repeated
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIGURE=VALUE", help_heading = SEARCH))]
    pub target: Vec<String>,

    /// A limit that the rules must stay within, as in "ties<=5%" or "rounds<=now"; may be repeated
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIMIT", help_heading = SEARCH))]
    pub keep: Vec<String>,

    /// How far from its target a figure may be [default: 0.01]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X", value_parser = parse_number, help_heading = SEARCH, allow_negative_numbers = true))]
    pub tolerance: Option<f64>,

    /// Also search for the best deck of this many foods, out of those in --deck
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", help_heading = SEARCH))]
    pub pick: Option<usize>,

    /// Require the goals in several settings, as in players=4,5; may be repeated
    #[cfg_attr(feature = "clap", arg(long, value_name = "KEY=A,B", help_heading = SEARCH))]
    pub across: Vec<Axis>,

    /// The most rule sets to try [default: 300]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = parse_count, help_heading = SEARCH, allow_negative_numbers = true))]
    pub candidates: Option<u64>,

    /// At the end, check the best rules with this agent instead of the search's agents; may be repeated [default: a fast agent that plays unlike yours]
    #[cfg_attr(feature = "clap", arg(long, value_name = "AGENT", help_heading = SEARCH))]
    pub check: Vec<String>,

    /// The config file that named those agents, if any.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub check_file: Option<PathBuf>,

    /// Games for the final check that --check asks for [default: 4000]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = parse_count, help_heading = SEARCH, allow_negative_numbers = true))]
    pub check_games: Option<u64>,

    /// Whether the search prefers the smallest change that meets the goals. A stored run does so only if it began so.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub smallest_change: Option<bool>,
}

impl TuneOptions {
    pub(super) const KEYS: [&str; 9] =
        ["target", "keep", "tolerance", "candidates", "pick", "across", "check", "check_games", "smallest_change"];

    /// These options, and the `others` where these are silent.
    pub fn over(self, others: Self) -> Self {
        Self {
            target: if self.target.is_empty() { others.target } else { self.target },
            keep: if self.keep.is_empty() { others.keep } else { self.keep },
            tolerance: self.tolerance.or(others.tolerance),
            pick: self.pick.or(others.pick),
            across: if self.across.is_empty() { others.across } else { self.across },
            candidates: self.candidates.or(others.candidates),
            check_file: if self.check.is_empty() { others.check_file } else { self.check_file },
            check: if self.check.is_empty() { others.check } else { self.check },
            check_games: self.check_games.or(others.check_games),
            smallest_change: self.smallest_change.or(others.smallest_change),
        }
    }
}
