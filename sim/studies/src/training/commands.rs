//! The commands that a training run prints and records.

use std::path::Path;

use itertools::Itertools;
use salad_base::DECK;
use salad_base::text::{shell_line, toml_text};
use salad_base::toml::to_table;
use salad_engine::food::Deck;
use salad_engine::solo::NutrientRule;
use salad_play::games::Facts;
use salad_runs::plan::Outline;
use salad_tables::profiles::KnowledgeSource;

use super::{INCIDENTAL, TrainPlan, files};

/// A command that trains the same model, with nothing in it that depends on the machine or the place of a file.
pub(super) fn train(facts: &Facts, outline: &Outline) -> String {
    let mut words = ["salad", "train", outline.options.game].map(str::to_owned).to_vec();
    let skipped = ["command", "game", "deck", "no_csv", "model_format", "rules", "versions"];
    for (key, value) in to_table(&outline.options) {
        if !skipped.iter().chain(&INCIDENTAL).contains(&key.as_str()) {
            for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                words.push(format!("--{}", key.replace('_', "-")));
                words.extend((!value.is_bool()).then(|| toml_text(value)));
            }
        }
    }
    shell_line(&[words, deck_and_rules(facts, outline, Path::new(DECK))].concat())
}

impl TrainPlan {
    /// A command that plays the model against the agent that it was evaluated against in training. If training used
    /// `--vary`, the command is a sweep over the same values.
    pub fn play_command(&self) -> String {
        let options = &self.outline.options;
        // A model for random rules plays any game, so its long list of variants would only make the command hard to read.
        let is_needless = |key: &str| key.starts_with("agent.") || (key == "variant" && self.recipe.random_rules);
        let axes = self.config.run.vary.iter().filter(|axis| !is_needless(&axis.key));
        let mut flags = axes.map(|axis| ("--vary", format!("{}={}", axis.key, axis.values.join(",")))).collect_vec();
        let command = if flags.is_empty() { "tournament" } else { "sweep" };
        flags.extend(self.config.setting.seats().map(|players| ("--players", players.to_string())));
        flags.extend(options.hand.iter().map(|hand| ("--hand", hand.clone())));
        let levels = self.config.setting.knowledge.iter().filter(|&level| *level != KnowledgeSource::default());
        flags.extend(levels.map(|level| ("--knowledge", level.to_string())));
        let nutrients = options.nutrient.iter().filter(|&&nutrient| nutrient != NutrientRule::Choose);
        flags.extend(nutrients.map(|nutrient| ("--nutrient", nutrient.to_string())));

        let agent = format!("learned:model={}", self.model.display());
        let mut words = ["salad", command, options.game, &agent, self.eval_opponent()].map(str::to_owned).to_vec();
        words.extend(flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]));
        shell_line(
            &[words, deck_and_rules(self.facts, &self.outline, &files::folder_of(&self.model).join(DECK))].concat(),
        )
    }
}

/// The flags for the deck and for the rules, where those are not the defaults.
fn deck_and_rules(facts: &Facts, outline: &Outline, deck: &Path) -> Vec<String> {
    let mut words = Vec::new();
    if outline.options.deck.is_some() && outline.decks.iter().any(|(_, deck)| *deck != Deck::default()) {
        words.extend(["--deck".to_owned(), deck.display().to_string()]);
    }
    if let Some(preset) = facts.preset_of(&outline.options.rules) {
        words.extend(["--preset", preset].map(str::to_owned));
        return words;
    }
    for (key, value) in facts.house_rules(&outline.options.rules) {
        words.extend(["--set".to_owned(), format!("{key}={}", toml_text(value))]);
    }
    words
}
