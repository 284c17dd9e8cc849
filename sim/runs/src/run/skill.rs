//! Measures how much skill counts in each of a run's settings, by playing a *ladder*: a fixed list of agents from weak
//! to strong. These games follow the run's own. They are never stored, so a resumed run plays them again.

use std::ops::ControlFlow;

use salad_base::Result;
use salad_stats::summary::Summary;

use super::cells::Cells;
use crate::config::ladder::Ladder;
use crate::plan::resolved::Resolved;
use crate::store::checkpoint::Checkpoint;
use crate::store::writer::RunWriter;

/// Adds each setting's skill to the summary, if the run measures it. Returns false if `watch` stopped that.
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
    let mut writer = RunWriter::new(Checkpoint::new(String::new(), 0, ladders.no_totals()), None);
    ladders.play(ladders.units(&(0..deals)), options, false, &mut writer, &mut |_| Ok(watch()))?;
    let is_whole = writer.reached.next_deal == deals;
    if is_whole {
        ladders.add_skill(summary, &writer.reached.totals);
    }
    Ok(is_whole)
}
