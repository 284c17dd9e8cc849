//! `salad agents` and `salad rules`: what can be set, with the defaults that a run would use.

use itertools::Itertools;
use salad_agents::Search;
use salad_engine::food::Knowledge;
use salad_engine::master::Master;
use salad_engine::solo::Solo;
use salad_engine::tricks::Tricks;
use toml::Value;

use crate::Config;
use crate::bots::TIMEOUT;
use crate::error::Result;
use crate::games::{NAMES, default_rules, for_game};
use crate::setup::plan::one_cell;
use crate::text::tabulated;
use crate::told::Told;

const KEYS: [(&str, &str); 17] = [
    ("slough", "How many cards each seat passes to its left before a hand"),
    ("slough_in_solitaire", "Whether the solitaire hand has a slough too"),
    ("must_follow_suit", "Whether a seat must play the suit led when it can"),
    ("last_trick_adds", "Whether the last trick also costs what any trick does, in a hand that counts both"),
    ("twin_wins", "With two decks, which of two identical cards takes the trick: \"first\" or \"last\""),
    ("hands", "The hands in order, and what each counts. The one named solitaire is scored by `places`"),
    ("points", "What each penalty costs: trick, last_trick, a suit, a rank, or a card such as KS"),
    ("removed", "The cards left out, for each number of players that is allowed. Eight use two decks"),
    ("places", "The points of solitaire by order of going out, for each number of players"),
    ("win_at", "How many objectives win"),
    ("tie", "Which of equal values ranks higher: \"earliest\", \"latest\" or \"nobody\""),
    ("talk", "Whether each seat may name a food for its left neighbour"),
    ("objectives", "The objective cards. Two players leave out the \"second\" ones"),
    ("count_start", "Whether the first food counts in the score"),
    ("placement", "Where in the row a food may go: \"anywhere\" or \"ends\""),
    ("allow_equal", "Whether equal values may lie side by side"),
    ("nutrient", "\"choose\", \"calorie\", \"protein\", \"carbohydrate\" or \"fiber\""),
];

pub(super) fn agents() -> String {
    let worlds = [Search::<Tricks>::WORLDS, Search::<Master>::WORLDS, Search::<Solo>::WORLDS];
    let iterations = [Search::<Tricks>::ITERATIONS, Search::<Master>::ITERATIONS, Search::<Solo>::ITERATIONS];
    let [worlds, iterations] = [worlds, iterations].map(|budgets| budgets.iter().join(", ") + " *");
    let timeout = TIMEOUT.to_string();
    let knowledge = Knowledge::default().to_string();
    let options = [
        ["any", "label", "its text", "its name in results"],
        ["", "knowledge", &knowledge, "food games: overrides --knowledge for its seats"],
        ["", "slough", "chosen", "tricks: with slough=random it passes any cards"],
        ["heuristic", "honesty", "by the scores", "master with talk: its chance of telling the truth"],
        ["", "trust", "by the record", "master with talk: its chance of believing a claim"],
        ["mc, cheater", "worlds", &worlds, "the most sampled worlds that a move is tried in"],
        ["", "goal", "points", "tricks: points, win or avoid_last"],
        ["ismcts", "iterations", &iterations, "playouts for each decision"],
        ["", "goal", "points", "tricks: points, win or avoid_last"],
        ["learned", "model", "embedded", "a file from salad train"],
        ["exec", "timeout", &timeout, "seconds to answer in"],
        ["", "cmd", "none", "the command; it comes last and takes the rest"],
    ];
    let rows = options.iter().map(|row| row.map(str::to_owned).into());
    let options = tabulated(&["agent", "option", "default", "meaning"], rows);
    format!("{}\n{options}\n\n* in {}\n", include_str!("help/agents.txt"), NAMES.join(", "))
}

/// One game, or all three.
pub(super) fn rules(game: Option<&str>) -> Result<String> {
    let games = game.map_or(NAMES.to_vec(), |game| vec![game]).into_iter().map(Config::tournament);
    let pages: Vec<String> = games.map(|config| for_game!(config, G => page::<G>(&config))).collect::<Result<_>>()?;
    Ok(pages.join("\n"))
}

/// How to play, and every rule key. The whole is a config.
fn page<G: Told>(config: &Config) -> Result<String> {
    let prose = one_cell::<G>(&config.clone().seed(0))?.0.game.how_to_play();
    let mut page = prose.iter().map(|line| format!("# {line}").trim_end().to_owned() + "\n").join("");
    page += "#\n# These are the defaults. Change one with --set KEY=VALUE, or edit a copy for --config:\n";
    page += &format!("#   salad rules {} > mine.toml\n", G::NAME);
    page += &format!("\ngame = \"{}\"\n\n[rules]\n", G::NAME);
    if G::HAS_FOOD {
        page += "\n# Your own table of foods, in place of 60 plant foods from USDA data\n# deck = \"foods.csv\"\n";
    }
    for (key, value) in default_rules(G::NAME) {
        let meaning = KEYS.iter().find(|(known, _)| *known == key).map_or("", |(_, meaning)| meaning);
        page += &format!("\n# {meaning}\n");
        page += &match value {
            Value::Table(entries) => entries.iter().map(|(entry, value)| format!("{key}.{entry} = {value}\n")).join(""),
            Value::Array(items) => {
                format!("{key} = [\n{}]\n", items.iter().map(|item| format!("  {item},\n")).join(""))
            }
            _ => format!("{key} = {value}\n"),
        };
    }
    Ok(page)
}
