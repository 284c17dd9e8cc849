//! What a reader must be told wherever an agent's results are shown.

use super::{AgentResult, Privilege, SoloResult};

/// An edge that an agent had over a fair player.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caveat {
    /// In a terminal, the sign after its label, and the footnote.
    pub sign: &'static str,
    pub footnote: &'static str,
    /// In a report, after its label.
    pub brief: &'static str,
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
pub struct Marked<'a> {
    pub label: &'a str,
    pub caveats: Vec<Caveat>,
}

impl<'a> Marked<'a> {
    fn new(label: &'a str, sees: Option<Privilege>, could_remember: bool) -> Self {
        let sight = sees.map(|sees| match sees {
            Privilege::Names => NAMES,
            Privilege::Everything => CHEATS,
        });
        Self { label, caveats: sight.into_iter().chain(could_remember.then_some(REMEMBERS)).collect() }
    }

    pub fn with_signs(&self) -> String {
        let signs: String = self.caveats.iter().map(|caveat| caveat.sign).collect();
        if signs.is_empty() { self.label.to_owned() } else { format!("{} {signs}", self.label) }
    }

    pub fn in_words(&self) -> String {
        let words: Vec<&str> = self.caveats.iter().map(|caveat| caveat.brief).collect();
        if words.is_empty() { self.label.to_owned() } else { format!("{} ({})", self.label, words.join(", ")) }
    }
}

impl AgentResult {
    pub fn marked(&self) -> Marked<'_> {
        Marked::new(&self.agent, self.sees, self.could_remember)
    }
}

impl SoloResult {
    pub fn marked(&self) -> Marked<'_> {
        Marked::new(&self.agent, self.sees, self.could_remember)
    }
}
