//! `salad agents` and `salad rules`: what can be set, with the defaults that a run would use.

use itertools::Itertools;
use salad_base::text::tabulated;
use salad_base::toml::to_table;
use salad_base::{Error, Result};
use salad_engine::food::Knowledge;
use salad_engine::internal::unknown;
use salad_play::games::{self, SimGame, choices, each_game, for_game};
use salad_play::roster;
use salad_play::spec::OptionHelp;
use salad_runs::config::Config;
use salad_runs::plan::one_cell;
use toml::Value;

/// How agents are written, and a line for each.
pub(super) fn agent_list() -> String {
    let lines = roster::listing().into_iter().map(|(name, help)| format!("  {name:<10} {help}\n")).join("");
    format!("Agents are written NAME or NAME:KEY=VALUE,KEY=VALUE, as in mc:worlds=64,goal=win.\n{lines}")
}

pub(super) fn agents() -> String {
    let options = each_game!(G => agent_options::<G>()).concat();
    let agents = ["any"].into_iter().chain(roster::names());
    let rows = agents.flat_map(|agent| {
        let own = options.iter().filter(move |(owner, _)| *owner == agent).map(|(_, option)| option);
        own.clone().unique_by(|option| option.name).enumerate().map(move |(place, option)| {
            let defaults =
                own.clone().filter(|other| other.name == option.name).map(|other| &other.default).collect_vec();
            let default =
                if defaults.iter().all_equal() { option.default.clone() } else { defaults.iter().join(", ") + " *" };
            let owner = if place == 0 { agent } else { "" };
            vec![owner.to_owned(), option.name.to_owned(), default, option.meaning.clone()]
        })
    });
    let table = tabulated(&["agent", "option", "default", "meaning"], rows);
    format!("{}\n{table}\n\n* in {}\n", agent_list(), games::names().join(", "))
}

/// Each option in one game, with the name of the agent that has it, or "any" if every agent has it.
fn agent_options<G: SimGame>() -> Vec<(&'static str, OptionHelp)> {
    let common = [
        OptionHelp::new("label", "its text", "its name in results"),
        OptionHelp::new("knowledge", Knowledge::default(), "food games: overrides --knowledge for its seats"),
        OptionHelp::new("handicap", 0, "tricks: points added to its total; below 0 is a head start"),
    ];
    let own = roster::built_in::<G>().into_iter().flat_map(|agent| std::iter::repeat(agent.name).zip(agent.options));
    std::iter::repeat("any").zip(common.into_iter().chain(choices::options::<G>())).chain(own).collect()
}

/// The rules of one game, of a preset (a named set of rules), or of all the games. `name` may be a game or a preset.
pub(super) fn rules(name: Option<&str>, preset: Option<&str>) -> Result<String> {
    let presets = games::preset_names();
    let configs = match (name, preset) {
        (None, None) => games::names().into_iter().map(Config::tournament).collect(),
        (Some(name), None) if presets.contains(&name) => vec![Config::default().preset(name)?],
        (Some(name), None) if !games::names().contains(&name) => {
            return Err(Error::bad_input(unknown("game or preset", name, &[games::names(), presets].concat())));
        }
        _ => vec![preset.into_iter().try_fold(name.map(Config::tournament).unwrap_or_default(), Config::preset)?],
    };
    let pages: Vec<String> =
        configs.iter().map(|config| for_game!(config.game_name(), G => page::<G>(config))).collect::<Result<_>>()?;
    Ok(pages.join("\n"))
}

/// How to play, as comments, and then every rule key with its value. The text is itself a valid config file.
fn page<G: SimGame>(config: &Config) -> Result<String> {
    let game = one_cell::<G>(&config.clone().seed(0))?.0.game;
    let preset = config.setting.rules.preset.map(|(_, preset)| preset);
    let mut page = preset.map(|preset| format!("# {}.\n#\n", preset.about)).unwrap_or_default();
    page += &game.how_to_play().iter().map(|line| format!("# {line}").trim_end().to_owned() + "\n").join("");
    let what = preset.map_or("the defaults", |_| "the preset's rules");
    page += &format!("#\n# These are {what}. Change one with --set KEY=VALUE, or edit a copy for --config:\n");
    page += &format!("#   salad rules {} > mine.toml\n", preset.map_or(G::NAME, |preset| preset.name));
    if preset.is_none() && !G::FACTS.presets.is_empty() {
        page += "#\n# Or start from a preset, with --preset NAME. salad rules NAME prints one:\n";
        page += &G::FACTS.presets.iter().map(|preset| format!("#   {:<14} {}\n", preset.name, preset.about)).join("");
    }
    page += &format!("\ngame = \"{}\"\n", G::NAME);
    page += &config.setting.seats().map(|players| format!("players = {players}\n")).unwrap_or_default();
    page += "\n[rules]\n";
    if G::FACTS.has_food {
        page += "\n# Your own table of foods, in place of 60 plant foods from USDA data\n# deck = \"foods.csv\"\n";
    }
    for (key, value) in to_table(game.rules()) {
        let meaning = G::FACTS.rule_keys.iter().find(|(known, _)| *known == key).map_or("", |(_, meaning)| meaning);
        page += &format!("\n# {meaning}\n");
        page += &match value {
            Value::Table(entries) if !entries.is_empty() => {
                entries.iter().map(|(entry, value)| format!("{key}.{entry} = {value}\n")).join("")
            }
            Value::Array(items) if items.len() > 5 || items.iter().any(Value::is_table) => {
                format!("{key} = [\n{}]\n", items.iter().map(|item| format!("  {item},\n")).join(""))
            }
            _ => format!("{key} = {value}\n"),
        };
    }
    Ok(page)
}
