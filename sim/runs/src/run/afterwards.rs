//! The games that follow a run's own. They are never stored, so a resumed run plays them again.
//!
//! A *ladder*, which is a fixed list of agents from weak to strong, measures how much skill counts in each setting. A
//! *second player* plays the settings of a sweep again, to show whether the sweep's conclusion depends on who plays.

use std::ops::ControlFlow;

use salad_base::Result;
use salad_play::games;
use salad_stats::summary::{SecondPlayer, Summary};

use crate::config::ladder::Ladder;
use crate::executor::cells::Cells;
use crate::executor::pool;
use crate::plan::entrant::label_of;
use crate::plan::resolved::Resolved;

/// The second player plays as many games in each setting as the sweep does, up to this number.
const MOST_SECOND_GAMES: u64 = 10_000;

/// Adds what those games show to the summary. Returns false if `watch` stopped them.
pub(super) fn measure(
    options: &Resolved,
    cells: &dyn Cells,
    summary: &mut Summary,
    mut watch: impl FnMut() -> ControlFlow<()>,
) -> Result<bool> {
    let mut play = |agents: &[&str], games: u64| -> Result<_> {
        let (cells, deals) = cells.with_agents(agents, options.seed, games)?;
        let mut writer = cells.scratch_writer();
        pool::play(cells.as_ref(), cells.units(&(0..deals)), options, false, &mut writer, &mut |_| Ok(watch()))?;
        Ok((writer.reached.next_deal == deals).then_some((cells, writer.reached.totals)))
    };
    if !options.ladder_agents().is_empty() {
        let Some((ladders, totals)) = play(options.ladder_agents(), Ladder::games(options.games))? else {
            return Ok(false);
        };
        ladders.add_skill(summary, &totals);
    }
    // A shard (one part of a run that was split) leaves these games to the merged run.
    if let Summary::Sweep(sweep) = summary
        && options.second_player
        && options.shard.is_none()
    {
        let agent = games::facts(options.game)?.unlike(&options.agents[0]);
        let Some((cells, totals)) = play(&[agent], options.games.min(MOST_SECOND_GAMES))? else { return Ok(false) };
        if let Summary::Sweep(second) = cells.summarise(options, &totals) {
            let differences = second.cells.into_iter().map(|cell| cell.differences).collect();
            sweep.second_player = Some(SecondPlayer { agent: label_of(agent), deals: totals[0].deals, differences });
        }
    }
    Ok(true)
}
