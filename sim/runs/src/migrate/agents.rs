//! Makes the agents that older runs and configs name play as they did then.
//!
//! An agent's *behaviour version* rises whenever it would play a seed differently. An outside bot is another program.

use salad_base::{Error, Result, require};
use salad_play::bots;
use salad_play::games::{self, Facts};
use salad_play::spec::Spec;

use crate::config::Config;

/// The name under which a run keeps the hash of the model that `learned:version=1` played. No option that a user
/// writes can have this value, since an option ends at a comma.
pub(crate) const RETIRED_MODEL: &str = "(embedded, version 1)";

/// Changes the options of an agent from a file into options that play the same way today. `label` is its name in results.
///
/// Returns the behaviour version that the agent then plays at: its `current` one, an earlier one, or none if it plays as
/// it did before it had a version.
pub fn agent(spec: &mut Spec<'_>, label: &str, config: &Config, current: Option<u32>) -> Result<Option<u32>> {
    if config.lineup.file.is_none() {
        return Ok(current);
    }
    let stored_version = config.stored.versions.as_ref().map(|saved| saved.agents.get(label).copied());
    let has_opponents = config.game_name().and_then(|game| games::facts(game).ok()).is_some_and(Facts::has_opponents);
    match spec.name {
        "learned" => match spec.take("version", Ok)? {
            Some("1") => spec.fill_in("model", RETIRED_MODEL),
            None | Some("latest") => {}
            Some(_) => return Err(Error::bad_input("learned has no option version; choose a model with model=FILE")),
        },
        // At version 1, `naive` paid the other seats' claims no heed.
        "naive" if has_opponents && stored_version == Some(Some(1)) => {
            spec.fill_in("trust", "0");
            return Ok(Some(1));
        }
        bots::NAME => {
            if let Some(encoding) = spec.take("encoding", Ok)? {
                require!(
                    encoding == "2" || config.stored.is_played,
                    "the bot asks for observations in encoding {encoding}, and bots now get only encoding 2, so it \
                     would play differently"
                );
                spec.fill_in("observe", "observation");
            }
            // The first release recorded no version for an outside bot, and gave all of its seats one process.
            if stored_version == Some(None) {
                spec.fill_in("shared", "true");
                return Ok(None);
            }
        }
        _ => {}
    }
    Ok(current)
}
