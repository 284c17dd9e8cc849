//! The setting of a run: which game is played, under which rules, at what table, and with which foods.

use std::collections::BTreeMap;
use std::path::PathBuf;

use salad_engine::solo::NutrientRule;
use salad_tables::decks::DeckOptions;
use salad_tables::profiles::KnowledgeSource;

use super::rules::RuleChanges;

/// `None` or an empty list means that the user left an option out.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub game: Option<String>,
    pub rules: RuleChanges,
    pub players: Option<usize>,
    /// The hands of `tricks` to play.
    pub hands: Vec<String>,
    pub deck: DeckSource,
    /// How well the seats know food. Only `salad solo` takes more than one level, or more than one nutrient.
    pub knowledge: Vec<KnowledgeSource>,
    /// The content of each profile that is not to be read from its file, by the file's name. A profile is a model of
    /// how some people guess the nutrients of foods.
    pub profile_contents: BTreeMap<String, Vec<u8>>,
    pub nutrients: Vec<NutrientRule>,
}

impl Setting {
    /// The number of seats, if the user or the preset gives one.
    pub fn seats(&self) -> Option<usize> {
        self.players.or_else(|| self.rules.preset?.1.players())
    }
}

/// Where the foods come from, and how to read them. With no `path`, they are the built-in deck.
#[derive(Clone, Debug, Default)]
pub struct DeckSource {
    pub path: Option<PathBuf>,
    /// What the user called the file, if `path` is a run's copy of that file.
    pub name: Option<String>,
    /// The file's content, if it is not to be read from `path`.
    pub content: Option<Vec<u8>>,
    pub reading: DeckOptions,
    /// How many of the table's foods to play with.
    pub sample: Option<usize>,
    pub notices: DeckNotices,
}

/// What the user is told about a deck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeckNotices {
    /// How the table was read, and that a sample was drawn from it.
    #[default]
    All,
    /// Only how the table was read. Under `salad tune --pick`, the sample is merely where the search starts.
    OfTable,
    /// Nothing, since the tournament is part of a larger job that has told the user already.
    None,
}
