//! The form with which the host opens a table, and the config that it asks for. No field can name a file or a program.

use itertools::Itertools;
use maud::{Markup, html};
use salad_base::{Error, Result, require};
use salad_engine::MAX_PLAYERS;
use salad_engine::food::Knowledge;
use salad_engine::internal::unknown;
use salad_play::games::narration::title;
use salad_play::games::{self, Facts, Records, for_game};
use salad_play::roster::{HANDICAP, parse_handicap};
use salad_play::spec::with_option;
use salad_runs::config::Config;
use salad_runs::plan::usual_game;
use salad_runs::run::playtest::seating::{self, Sitter};

use super::fields::FormFields;

const PERSON: &str = "person";

/// The agents that the form offers: each one's name at the table, its text on the command line, and a description.
/// Since the list is fixed, no request can ask for a search that takes very long.
const AGENTS: [(&str, &str, &str); 10] = [
    ("random", "random", "any legal move"),
    ("easy", "heuristic:mistakes=0.2", "heuristic, with mistakes"),
    ("naive", "naive", "a newcomer"),
    ("heuristic", "heuristic", "fair"),
    ("mc", "mc", "good"),
    ("ismcts", "ismcts", "good"),
    ("learned small", "learned:size=small", "strong"),
    ("learned", "learned", "strong"),
    ("mc learned", "mc:policy=learned", "strong, and slow"),
    ("cheater", "cheater", "sees every card"),
];

/// What the form calls each seat, in the order in which it lists them.
const ORDINALS: [&str; MAX_PLAYERS] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

/// A table of foods that came with the form: its file's name, and its content.
pub(super) type Upload = (String, Vec<u8>);

fn levels() -> Vec<Knowledge> {
    [Knowledge::default()].into_iter().chain(Knowledge::LEVELS.iter().copied()).collect()
}

fn facts(fields: &FormFields) -> Result<&'static Facts> {
    fields.get("game").map_or(Ok(games::ALL[0]), games::facts)
}

/// The form, filled in with the `fields` of an attempt that was refused, if there was one.
pub(super) fn form(fields: &FormFields) -> Result<Markup> {
    let facts = facts(fields)?;
    let hands = for_game!(Some(facts.name), G => usual_game::<G>().map(|game| game.hand_names()))?;
    let usual_bot = if facts.prefers_learned { "learned" } else { facts.usual_agent };
    let is_fresh = fields.get("seat0").is_none();
    let option = |name: &str, value: &str, words: &str, is_usual: bool| {
        let is_chosen = if is_fresh { is_usual } else { fields.get(name).unwrap_or_default() == value };
        html! { option value=(value) selected[is_chosen] { (words) } }
    };
    let seat = |seat: usize| {
        let name = format!("seat{seat}");
        let agents = AGENTS.iter().filter(|(_, agent, _)| facts.has_food || *agent != "naive");
        html! {
            div.sitter {
                select name=(name) aria-label=(format!("Who has seat {seat}")) {
                    (option(&name, PERSON, "A person", seat == 0))
                    @for (label, agent, words) in agents.filter(|_| facts.has_opponents()) {
                        (option(&name, agent, &format!("{label} ({words})"), *agent == usual_bot && (1..facts.usual_players).contains(&seat)))
                    }
                    @if seat > 0 { (option(&name, "", "Nobody", seat >= facts.usual_players)) }
                }
                input name=(format!("name{seat}")) value=[fields.get(&format!("name{seat}"))] maxlength=(seating::LONGEST_NAME) placeholder="Name" aria-label=(format!("The name in seat {seat}"));
            }
        }
    };
    Ok(html! {
        nav.tabs aria-label="Game" { @for other in games::ALL {
            a href=(format!("./?game={}", other.name)) aria-current=[(other.name == facts.name).then_some("page")] { (other.title) }
        } }
        form.fields #new-table method="post" action="open" enctype="multipart/form-data" {
            input type="hidden" name="game" value=(facts.name);
            fieldset { legend { "Seats, clockwise" } @for place in 0..facts.usual_players { (seat(place)) } }
            @if facts.most_players > facts.usual_players {
                details open[fields.get(&format!("seat{}", facts.usual_players)).is_some()] {
                    summary { "More seats" }
                    @for place in facts.usual_players..facts.most_players { (seat(place)) }
                }
            }
            @if facts.lowest_wins() {
                details open[(0..facts.most_players).any(|seat| fields.get(&format!("{HANDICAP}{seat}")).is_some())] {
                    summary { "Handicaps" }
                    p.aside { "A handicap is points that a player's total starts from. The lowest total wins, so -100 is a head start." }
                    div.handicaps { @for (seat, ordinal) in ORDINALS.iter().enumerate().take(facts.most_players) {
                        @let name = format!("{HANDICAP}{seat}");
                        label { (title(ordinal)) " seat" input type="number" name=(name) value=[fields.get(&name)] placeholder="0"; }
                    } }
                }
            }
            @if !facts.presets.is_empty() {
                label { "Rules" select name="preset" {
                    (option("preset", "", "As printed", true))
                    @for preset in facts.presets { (option("preset", preset.name, &format!("{}: {}", preset.name, preset.about), false)) }
                } }
            }
            @if facts.has_food && facts.has_opponents() {
                label { "How well the bots know food" select name="knowledge" {
                    @for (place, level) in levels().iter().map(Knowledge::to_string).enumerate() { (option("knowledge", &level, &level, place == 0)) }
                } }
            }
            label.check { input type="checkbox" name="hints" checked[fields.get("hints").is_some()]; "Allow hints. The report sets the moves after a hint apart." }
            details open[["rules", "hand", "seed", "sample"].iter().any(|name| fields.get(name).is_some())] {
                summary { "House rules" @if facts.has_food { " and your own deck" } }
                label { "One KEY=VALUE a line" textarea name="rules" rows="3" spellcheck="false" { (fields.get("rules").unwrap_or_default()) } }
                details { summary { "The keys" } dl { @for (key, meaning) in facts.rule_keys { dt { (key) } dd { (meaning) } } } }
                @if facts.has_hands {
                    label { "Hands" select name="hand" {
                        (option("hand", "", "All of them", true))
                        @for hand in &hands { (option("hand", hand, &format!("Only {}", title(hand)), false)) }
                        optgroup label="Hands that only some presets have" {
                            @for hand in preset_hands(facts).filter(|hand| !hands.contains(hand)) { (option("hand", &hand, &format!("Only {}", title(&hand)), false)) }
                        }
                    } }
                }
                @if facts.has_food {
                    label { "A table of foods, as CSV or XLSX" input type="file" name="deck"; }
                    label { "How many of its foods to draw, if not all" input name="sample" inputmode="numeric" value=[fields.get("sample")]; }
                }
                label { "A seed, to deal the same cards as another table" input name="seed" inputmode="numeric" value=[fields.get("seed")]; }
            }
            p #problem .error role="alert" {}
            p.actions { button.primary { "Open the table" } }
        }
    })
}

fn preset_hands(facts: &Facts) -> impl Iterator<Item = String> {
    let hands = facts.presets.iter().filter_map(|preset| preset.rules().get("hands")?.as_array().cloned()).flatten();
    hands.filter_map(|hand| Some(hand.get("name")?.as_str()?.to_owned())).unique()
}

/// The handicap that the form gives a seat, unless that is 0.
fn handicap(fields: &FormFields, seat: usize) -> Result<Option<i32>> {
    let whose = format!("the handicap for the {} seat", ORDINALS[seat]);
    let points = fields.get(&format!("{HANDICAP}{seat}")).map(parse_handicap).transpose();
    let points = points.map_err(|error| error.within(&whose))?.filter(|&points| points != 0);
    require!(points.is_none() || fields.get(&format!("seat{seat}")).is_some(), "{whose}: nobody sits there");
    Ok(points)
}

/// The config of the playtest (a run with people in it) that a form asks for.
pub(super) fn config(fields: &FormFields, deck: Option<Upload>) -> Result<Config> {
    let facts = facts(fields)?;
    let mut config = fields.get("preset").into_iter().try_fold(Config::tournament(facts.name), Config::preset)?;
    for line in fields.get("rules").into_iter().flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty()) {
        let (key, value) =
            line.split_once('=').ok_or_else(|| Error::bad_input(format!("the rule {line:?} is not KEY=VALUE")))?;
        require!(key.trim() != "deck", "a deck must be sent as a file");
        let keys: Vec<&str> = facts.rule_keys.iter().map(|(key, _)| *key).collect();
        let head = key.split('.').next().unwrap_or_default().trim();
        require!(keys.contains(&head), "{}", unknown("rule key", head, &keys));
        config = config.set_by("the rule", key, value)?;
    }
    // The chosen knowledge of food goes only to the bots. The people, and the bot that stands in for them, keep the
    // default, which is what real people know.
    let level = fields.get("knowledge").filter(|&name| name != Knowledge::default().to_string());
    if let Some(name) = level {
        require!(levels().iter().any(|level| level.to_string() == name), "{name:?} is not a level of knowledge");
    }
    if let Some((name, content)) = deck {
        // The deck's content is given, so its name is used only in messages and is never opened.
        config = config.deck(name).with(|config| config.setting.deck.content = Some(content));
    }
    config = config.hands(fields.get("hand"));
    config.run.seed = fields.number("seed")?;
    config.setting.deck.sample = fields.number("sample")?;
    let handicaps: Vec<_> = (0..facts.most_players).map(|seat| handicap(fields, seat)).try_collect()?;
    let taken = (0..facts.most_players).filter_map(|seat| Some((seat, fields.get(&format!("seat{seat}"))?)));
    let seats = taken.enumerate().map(|(place, (seat, sitter))| {
        if sitter != PERSON {
            return agent(sitter, level, handicaps[seat]).map(Sitter::Agent);
        }
        let name = fields.get(&format!("name{seat}")).map_or(format!("Player {}", place + 1), str::to_owned);
        require!(
            !name.eq_ignore_ascii_case("you"),
            "{name:?} is what each seat calls its own player; choose another name"
        );
        Ok(Sitter::Person { name, handicap: handicaps[seat] })
    });
    let seats: Vec<Sitter> = seats.collect::<Result<_>>()?;
    for_game!(Some(facts.name), G => seating::config::<G>(config, seats, Vec::new()))
}

/// The text of one of the listed agents, with any `level` of knowledge about food and any `handicap`. Its name at the
/// table has those too, since different agents need different names.
fn agent(chosen: &str, level: Option<&str>, handicap: Option<i32>) -> Result<String> {
    let found = AGENTS.iter().find(|(_, agent, _)| *agent == chosen);
    let (label, agent, _) =
        found.ok_or_else(|| Error::bad_input(format!("{chosen:?} is not one of the agents that can sit here")))?;
    let mut agent = agent.to_string();
    let mut label = label.to_string();
    if let Some(level) = level {
        agent = with_option(&agent, "knowledge", level)?;
        label = format!("{level} {label}");
    }
    if let Some(points) = handicap {
        agent = with_option(&agent, HANDICAP, &points.to_string())?;
        label = format!("{label} ({points:+})");
    }
    if label == agent { Ok(agent) } else { with_option(&agent, "label", &label) }
}
