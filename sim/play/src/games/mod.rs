//! What the simulator knows about each game, beyond the engine's rules: how to set it up, write it down and describe
//! it.
//!
//! A game has a folder here that implements [`SimGame`], and a line in [`each_game`].

pub mod choices;
mod facts;
pub mod figures;
mod food_json;
mod food_setup;
pub mod habits;
mod master;
pub mod narration;
mod preset;
mod row;
mod solo;
mod traits;
pub mod tricks;

use salad_base::{Error, Result};
pub use salad_engine as engine;
use salad_engine::internal::unknown;

pub use self::facts::{Facts, Method};
pub use self::preset::Preset;
pub use self::row::{CsvRow, SHARES};
pub(crate) use self::traits::{BotProtocol, Events, Positions, Setup};
pub use self::traits::{GameToLog, Records, SetupOptions, SimGame};

/// The most hands that a game's score may be the sum of.
pub const MAX_HANDS: usize = salad_engine::tricks::MAX_HANDS;

/// The one list of games. `each_game!(G => G::NAME)` evaluates the expression with the type `G` set to each game in
/// turn, and gives an array of the results.
#[doc(hidden)]
#[macro_export]
macro_rules! __each_game {
    ($game:ident => $body:expr) => {
        $crate::__each_game!($game => $body;
            $crate::games::engine::tricks::Tricks,
            $crate::games::engine::master::Master,
            $crate::games::engine::solo::Solo,
        )
    };
    ($game:ident => $body:expr; $($type:ty,)+) => {
        [$({
            type $game = $type;
            $body
        }),+]
    };
}

/// Picks a game's type by its name. `for_game!(Some("solo"), G => run::<G>())` calls `run::<Solo>()`. The expression
/// must be a `Result`, since an unknown or missing name gives an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_game {
    ($name:expr, $game:ident => $body:expr) => {
        'found: {
            let name: Option<&str> = $name;
            let _ = $crate::__each_game!($game => if name == Some(<$game as $crate::games::engine::Game>::NAME) {
                break 'found $body;
            });
            Err($crate::games::no_such_game(name))
        }
    };
}

pub use __each_game as each_game;
pub use __for_game as for_game;

/// The facts of every game.
pub const ALL: &[&Facts] = &each_game!(G => &G::FACTS);

/// The name of each game.
pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|facts| facts.name).collect()
}

/// The names of the games that pass a test, joined for a message, as in "master and solo".
pub fn those_that(holds: impl Fn(&Facts) -> bool) -> String {
    let names: Vec<&str> = ALL.iter().filter(|facts| holds(facts)).map(|facts| facts.name).collect();
    names.join(" and ")
}

pub fn facts(name: &str) -> Result<&'static Facts> {
    ALL.iter().copied().find(|facts| facts.name == name).ok_or_else(|| no_such_game(Some(name)))
}

/// The error for a game whose name is missing or unknown.
pub fn no_such_game(name: Option<&str>) -> Error {
    Error::bad_input(match name {
        None => format!("name a game: {}", names().join(", ")),
        Some(name) if preset(name).is_ok() => format!("{name} is a preset, and not a game; write --preset {name}"),
        Some(name) => unknown("game", name, &names()),
    })
}

pub fn preset_names() -> Vec<&'static str> {
    ALL.iter().flat_map(|facts| facts.presets).map(|preset| preset.name).collect()
}

/// Finds a preset, which is a built-in set of rules. Returns the name of its game, and the preset.
pub fn preset(name: &str) -> Result<(&'static str, &'static Preset)> {
    let mut presets = ALL.iter().flat_map(|facts| facts.presets.iter().map(|preset| (facts.name, preset)));
    presets
        .find(|(_, preset)| preset.name == name)
        .ok_or_else(|| Error::bad_input(unknown("preset", name, &preset_names())))
}

/// Whether a rule key has the default "none" in some game, which means that its rule is off.
pub fn is_off_by_default(key: &str) -> bool {
    ALL.iter().any(|facts| (facts.default_rules)().get(key).and_then(toml::Value::as_str) == Some("none"))
}

/// Whether any game has this rule key.
pub fn is_rule_key(key: &str) -> bool {
    ALL.iter().any(|facts| facts.rule_keys.iter().any(|(known, _)| *known == key))
}
