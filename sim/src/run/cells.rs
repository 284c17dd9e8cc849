//! The cells of a run, whichever game they are of.

use std::ops::Range;

use crate::error::{Result, require};
use crate::figures::summarise::summarise;
use crate::figures::totals::Totals;
use crate::games::{Played, for_game};
use crate::play::rows;
use crate::play::worker::{Wanted, Work, Worker};
use crate::setup::cell::Cell;
use crate::setup::config::Command;
use crate::setup::plan::{Outline, plan};
use crate::{Config, Summary};

pub(super) trait Cells: Send + Sync {
    fn header(&self) -> Vec<u8>;
    fn no_totals(&self) -> Vec<Totals>;
    fn hire(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_>;
    fn summarise(&self, outline: &Outline, totals: &[Totals]) -> Summary;

    /// The number of a deal's first game.
    fn games_before(&self, deal: u64) -> u64;

    /// Which of `deals` a game is of.
    fn deal_of(&self, game: u64, deals: Range<u64>) -> u64 {
        let mut low = deals.start;
        let mut high = deals.end;
        while high - low > 1 {
            let middle = low.midpoint(high);
            (low, high) = if self.games_before(middle) <= game { (middle, high) } else { (low, middle) };
        }
        low
    }

    /// Roughly how many bytes these deals add to `games.csv`, and to the log.
    fn bytes(&self, deals: &Range<u64>) -> [f64; 2];
}

impl<G: Played> Cells for Vec<Cell<G>> {
    fn header(&self) -> Vec<u8> {
        rows::header(self)
    }

    fn no_totals(&self) -> Vec<Totals> {
        self.iter().map(Totals::new).collect()
    }

    fn hire(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_> {
        Box::new(Worker::new(self, seed, wanted))
    }

    fn summarise(&self, outline: &Outline, totals: &[Totals]) -> Summary {
        summarise(&outline.options, self, totals)
    }

    fn games_before(&self, deal: u64) -> u64 {
        self.iter().map(|cell| cell.schedule.games_in(deal)).sum()
    }

    fn bytes(&self, deals: &Range<u64>) -> [f64; 2] {
        let numbers = self.games_before(deals.end).to_string().len() + deals.end.to_string().len();
        self.iter().fold([0.0; 2], |[csv, log], cell| {
            let labels = cell.entrants.iter().map(|entrant| entrant.label.len()).sum::<usize>() / cell.entrants.len();
            let seats = (cell.schedule.games_in(deals.end) - cell.schedule.games_in(deals.start)) as f64
                * cell.game.players() as f64;
            let [row, line] = cell.game.bytes_a_seat();
            [csv + seats * (numbers + labels + row) as f64, log + seats * (labels + line) as f64]
        })
    }
}

pub(super) fn check_not_training(config: &Config) -> Result<()> {
    require!(
        config.command != Command::Train,
        "this is a training run; use `salad train --resume` or `salad train --config`"
    );
    Ok(())
}

pub(super) fn plan_any(config: &Config) -> Result<(Outline, Box<dyn Cells>)> {
    check_not_training(config)?;
    for_game!(config, G => plan::<G>(config).map(|(outline, cells)| (outline, Box::new(cells) as _)))
}
