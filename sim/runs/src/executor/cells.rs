//! The cells of a run behind one trait, so that the rest of the run need not know their game.
//!
//! A *cell* is one setting of the run. A *unit* is one deal in one cell, and units are numbered by deal and then by
//! cell. A *ladder* is a fixed list of agents from weak to strong, whose games measure how much skill counts.

use std::ops::Range;

use salad_base::{Result, require};
use salad_play::games::{SimGame, for_game};
use salad_stats::summary::Summary;

use super::rows;
use super::worker::{Work, Worker};
use crate::aggregate::summarise::{add_skill, summarise};
use crate::aggregate::totals::Totals;
use crate::config::{Command, Config};
use crate::plan::cell::Cell;
use crate::plan::resolved::Resolved;
use crate::plan::{Outline, plan};
use crate::store::checkpoint::Checkpoint;
use crate::store::writer::{RunWriter, Wanted};

pub(crate) trait Cells: Send + Sync {
    /// The first line of `games.csv`.
    fn header(&self) -> Vec<u8>;

    /// Each cell's totals before any game.
    fn no_totals(&self) -> Vec<Totals>;

    /// Puts stored totals in the form that this version counts in.
    fn align(&self, totals: &mut [Totals]);

    fn make_worker(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_>;
    fn summarise(&self, options: &Resolved, totals: &[Totals]) -> Summary;

    /// The same games with other built-in agents, and how many deals it takes to play `games` in each cell.
    fn with_agents(&self, agents: &[&str], seed: u64, games: u64) -> Result<(Box<dyn Cells>, u64)>;

    /// For ladders: adds what their totals say to the summary of the cells that they were made from.
    fn add_skill(&self, summary: &mut Summary, totals: &[Totals]);

    /// How many cells there are.
    fn count(&self) -> u64;

    /// The number of a unit's first game.
    fn games_before(&self, unit: u64) -> u64;

    /// A writer with no files, for games whose totals are never stored.
    fn scratch_writer(&self) -> RunWriter {
        RunWriter::new(Checkpoint::new(String::new(), 0, self.no_totals()), None)
    }

    /// The units of these deals.
    fn units(&self, deals: &Range<u64>) -> Range<u64> {
        deals.start * self.count()..deals.end * self.count()
    }

    /// The one of `units` that a game belongs to.
    fn unit_of(&self, game: u64, units: Range<u64>) -> u64 {
        let mut low = units.start;
        let mut high = units.end;
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.games_before(middle) <= game {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// Roughly how many bytes these deals add to `games.csv`, and to the log.
    fn bytes(&self, deals: &Range<u64>) -> [f64; 2];
}

impl<G: SimGame> Cells for Vec<Cell<G>> {
    fn header(&self) -> Vec<u8> {
        rows::header(self)
    }

    fn no_totals(&self) -> Vec<Totals> {
        let mut totals: Vec<Totals> = self.iter().map(Totals::new).collect();
        self.align(&mut totals);
        totals
    }

    fn align(&self, totals: &mut [Totals]) {
        totals.iter_mut().zip(self).for_each(|(totals, cell)| totals.balance.align(cell));
    }

    fn make_worker(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_> {
        Box::new(Worker::new(self, seed, wanted))
    }

    fn summarise(&self, options: &Resolved, totals: &[Totals]) -> Summary {
        summarise(options, self, totals)
    }

    fn with_agents(&self, agents: &[&str], seed: u64, games: u64) -> Result<(Box<dyn Cells>, u64)> {
        let cells = Cell::with_agents(self, agents, seed)?;
        let deals = cells.iter().map(|cell| cell.schedule.deals_for(games)).max().unwrap_or(0);
        Ok((Box::new(cells), deals))
    }

    fn add_skill(&self, summary: &mut Summary, totals: &[Totals]) {
        add_skill(summary, self, totals);
    }

    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn games_before(&self, unit: u64) -> u64 {
        let deals = |cell: u64| unit / self.count() + u64::from(cell < unit % self.count());
        self.iter().zip(0..).map(|(cell, number)| cell.schedule.games_in(deals(number))).sum()
    }

    fn bytes(&self, deals: &Range<u64>) -> [f64; 2] {
        let numbers = self.games_before(self.units(deals).end).to_string().len() + deals.end.to_string().len();
        self.iter().fold([0.0; 2], |[csv, log], cell| {
            let labels = cell.entrants.iter().map(|entrant| entrant.label.len()).sum::<usize>() / cell.entrants.len();
            let seats = (cell.schedule.games_in(deals.end) - cell.schedule.games_in(deals.start)) as f64
                * cell.game.players() as f64;
            let [row, line] = cell.game.bytes_a_seat();
            [csv + seats * (numbers + labels + row) as f64, log + seats * (labels + line) as f64]
        })
    }
}

/// Refuses the kinds of run that are not one list of games.
pub(crate) fn check_plain(config: &Config) -> Result<()> {
    require!(
        config.command() != Command::Train,
        "this is a training run; use `salad train --resume` or `salad train --config`"
    );
    require!(
        !config.command().is_experiment(),
        "this is a run of `salad check`, `salad tune` or `salad strategy`, which keeps figures and no games; use `salad report` or `salad resume`"
    );
    require!(
        config.command() != Command::Playtest,
        "this is a playtest; go on with it by the `salad play` or `salad serve` that began it"
    );
    Ok(())
}

/// Plans a run that is one list of games.
pub(crate) fn plan_any(config: &Config) -> Result<(Outline, Box<dyn Cells>)> {
    check_plain(config)?;
    plan_cells(config)
}

pub(crate) fn plan_cells(config: &Config) -> Result<(Outline, Box<dyn Cells>)> {
    for_game!(config.game_name(), G => plan::<G>(config).map(|(outline, cells)| (outline, Box::new(cells) as _)))
}
