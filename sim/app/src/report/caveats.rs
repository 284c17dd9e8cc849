//! Warnings that go with an agent's name when it had an advantage that a fair player lacks, such as seeing hidden cards.

use itertools::Itertools;
use salad_stats::summary::{AgentResult, Privilege, SoloResult};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Caveat {
    /// Follows the agent's label in a table, and refers to the footnote.
    sign: &'static str,
    footnote: &'static str,
    /// Follows the agent's label in a sentence or a chart.
    brief: &'static str,
}

const NAMES: Caveat =
    Caveat {
        sign: "†", footnote: "sees the names of foods, and could look their values up", brief: "sees food names"
    };
const CHEATS: Caveat = Caveat { sign: "*", footnote: "cheats: it sees every hidden card and value", brief: "cheats" };
const REMEMBERS: Caveat = Caveat {
    sign: "‡",
    footnote: "is shown each deal more than once, and could remember its cards",
    brief: "could remember cards",
};

/// An agent's label, with its caveats.
pub(super) struct AgentName<'a> {
    label: &'a str,
    caveats: Vec<Caveat>,
}

impl<'a> AgentName<'a> {
    pub(super) fn of(agent: &'a AgentResult) -> Self {
        Self::new(&agent.agent, agent.sees, agent.could_remember)
    }

    pub(super) fn of_solo(cell: &'a SoloResult) -> Self {
        Self::new(&cell.agent, cell.sees, cell.could_remember)
    }

    pub(super) fn new(label: &'a str, sees: Option<Privilege>, could_remember: bool) -> Self {
        let sight = sees.map(|sees| if sees == Privilege::Names { NAMES } else { CHEATS });
        Self { label, caveats: sight.into_iter().chain(could_remember.then_some(REMEMBERS)).collect() }
    }

    /// For a table, as in `cheater *`.
    pub(super) fn with_signs(&self) -> String {
        let signs: String = self.caveats.iter().map(|caveat| caveat.sign).collect();
        if signs.is_empty() { self.label.to_owned() } else { format!("{} {signs}", self.label) }
    }

    /// For a sentence or a chart, as in `cheater (cheats)`.
    pub(super) fn in_words(&self) -> String {
        let words = self.caveats.iter().map(|caveat| caveat.brief).join(", ");
        if words.is_empty() { self.label.to_owned() } else { format!("{} ({words})", self.label) }
    }
}

/// One footnote for each sign that any of these agents has.
pub(super) fn footnotes<'a>(agents: impl Iterator<Item = AgentName<'a>>) -> Vec<String> {
    let caveats = agents.flat_map(|agent| agent.caveats).unique();
    caveats.map(|caveat| format!("{} {}", caveat.sign, caveat.footnote)).collect()
}
