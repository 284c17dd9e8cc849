//! The games of the ladders, which follow a run's own. They are never stored, so a resumed run plays them again.

use std::ops::ControlFlow;

use salad_base::Result;
use salad_stats::summary::Summary;

use super::cells::Cells;
use crate::config::ladder::Ladder;
use crate::executor::pool::{self, Job};
use crate::executor::worker::Wanted;
use crate::plan::resolved::Resolved;
use crate::store::checkpoint::Checkpoint;
use crate::store::writer::RunWriter;

/// Adds each cell's skill to the summary, if the run measures it. Returns false if `watch` stopped that.
pub(super) fn measure(
    options: &Resolved,
    cells: &dyn Cells,
    summary: &mut Summary,
    mut watch: impl FnMut() -> ControlFlow<()>,
) -> Result<bool> {
    let agents = options.ladder_agents();
    if agents.is_empty() {
        return Ok(true);
    }
    let (ladders, deals) = cells.ladders(agents, options.seed, Ladder::games(options.games))?;
    let reached = Checkpoint::new(String::new(), 0, ladders.no_totals());
    let mut writer = RunWriter { reached, games: None, log: None, duel: None };
    let job = Job {
        units: ladders.units(&(0..deals)),
        cells: ladders.count(),
        threads: options.threads,
        patient: false,
        make_worker: &|| ladders.make_worker(options.seed, Wanted { csv: false, log: false }),
    };
    pool::play(&job, &mut writer, |_| Ok(watch()))?;
    let is_whole = writer.reached.next_deal == deals;
    if is_whole {
        ladders.add_skill(summary, &writer.reached.totals);
    }
    Ok(is_whole)
}
