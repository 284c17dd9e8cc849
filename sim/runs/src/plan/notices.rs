//! Notices about options that can be played, but may not be what the user meant.

use itertools::Itertools;
use salad_play::bots::MAX_PROCESSES;
use salad_play::games::SimGame;
use salad_play::roster::Memory;
use salad_play::spec::Spec;
use salad_tables::profiles::KnowledgeSource;

use super::cell::Cell;
use crate::config::grid::Variant;

/// Idle rayon threads look at each other's queues, so starting a thousand takes far longer than most runs.
const THREADS_ON_ANY_MACHINE: usize = 64;

/// How many threads play.
pub(super) fn threads(asked: Option<usize>, notices: &mut Vec<String>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let most = THREADS_ON_ANY_MACHINE.max(2 * cores);
    if let Some(asked) = asked.filter(|&asked| asked > most) {
        notices.push(format!("using {most} threads, not {asked}: more would only slow this machine down"));
    }
    asked.unwrap_or(cores).min(most)
}

/// A sigma is the size of a player's errors about food. Two whole ones in a row, as in `--knowledge 0,5`, may be one
/// number with a decimal comma.
pub(super) fn decimal_commas(variants: &[Variant]) -> impl Iterator<Item = String> {
    let levels = variants
        .iter()
        .filter_map(|variant| variant.config.setting.knowledge.first())
        .map(KnowledgeSource::name)
        .unique();
    let whole = |level: &String| level.bytes().all(|byte| byte.is_ascii_digit());
    let pairs =
        levels.collect_vec().into_iter().tuple_windows().filter(move |(first, second)| whole(first) && whole(second));
    pairs.map(|(first, second)| {
        format!("knowledge {first},{second} is two sigmas, {first} and {second}; for one, write {first}.{second}")
    })
}

/// Agents' options about talk (the claims that seats make about their cards in `master`), in a run in which nobody
/// talks.
pub(super) fn idle_talk_options(variants: &[Variant], has_talk: bool) -> Vec<String> {
    let agents = variants.iter().flat_map(|variant| &variant.config.lineup.agents);
    let is_given = |key: &str| agents.clone().any(|agent| Spec::parse(agent).is_ok_and(|spec| spec.get(key).is_some()));
    let idle = ["trust", "honesty", "claim"].into_iter().filter(|key| !has_talk && is_given(key));
    idle.map(|key| format!("an agent's option {key} changes nothing unless the seats talk; add --set talk=true"))
        .collect()
}

/// Outside bots that need more processes than they may have at once.
pub(super) fn restarted_bots<G: SimGame>(cells: &[Cell<G>]) -> Vec<String> {
    let needs = cells.iter().flat_map(|cell| {
        let isolated = cell.entrants.iter().enumerate().filter(|(_, entrant)| entrant.memory == Memory::OwnSeat);
        isolated.map(|(number, entrant)| (&entrant.label, cell.schedule.most_seats(number as u8)))
    });
    let over = needs.into_grouping_map().sum().into_iter().filter(|(_, needed)| *needed > MAX_PROCESSES).sorted();
    let notice = |(label, needed)| {
        format!(
            "{label} needs {needed} processes to see no deal twice, and may have {MAX_PROCESSES} at once, so they \
             will be started again and again; shared=true is faster"
        )
    };
    over.map(notice).collect()
}
