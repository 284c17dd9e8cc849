//! Sets up the files that a new run writes its games to.

use salad_base::{Result, require};
use toml::Table;

use super::Run;
use crate::config::Config;
use crate::executor::cells::Cells;
use crate::plan::Outline;
use crate::store::checkpoint::Checkpoint;
use crate::store::stream::{Content, Stream};
use crate::store::writer::RunWriter;
use crate::store::{Folder, GAMES, NewRun};

impl Run {
    /// Makes the run's folder and its move log, if the config asks for them. `fill` adds any games that the run has
    /// already, as a merge does. If anything is refused or fails, nothing is left behind.
    pub(super) fn start(
        config: &Config,
        outline: Outline,
        cells: Box<dyn Cells>,
        options: &Table,
        reached: Checkpoint,
        fill: &dyn Fn(&mut RunWriter) -> Result<()>,
    ) -> Result<Self> {
        let mut writer = RunWriter::new(reached, outline.options.duel);
        let mut set_up = |folder: Option<&Folder>| {
            if let Some(path) = &config.run.log {
                let is_own = folder.is_some_and(|folder| folder.owns(path));
                require!(!is_own, "--log {} is one of the run's own files", path.display());
                writer.log = Some(Stream::new_log(path)?);
            }
            if let Some(folder) = folder.filter(|_| !outline.options.no_csv) {
                let games = Stream::open(folder.path.join(GAMES), Content::default())?;
                writer.games.insert(games).append(&cells.header())?;
            }
            fill(&mut writer)?;
            let Some(folder) = folder else { return Ok(()) };
            writer.syncers()?.iter().try_for_each(Stream::sync)?;
            folder.save_checkpoint(&writer.snapshot())
        };
        let run = NewRun { options, inputs: &outline.files(), outputs: &[] };
        let folder = match &config.run.out {
            Some(out) => Folder::create(out, &run, &mut |folder| set_up(Some(folder))).map(Some),
            None => set_up(None).map(|()| None),
        };
        if let Some(log) = writer.log.as_mut().filter(|_| folder.is_err()) {
            // The first error is the one to report, so emptying the log may fail in silence.
            log.content = Content::default();
            let _ = log.cut();
        }
        Ok(Self::ready(outline, cells, folder?, writer))
    }
}
