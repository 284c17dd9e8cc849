//! Setting up a new run's files. If that is refused or fails, nothing is left behind.

use salad_base::{Result, require};
use toml::Table;

use crate::config::{Config, Out};
use crate::plan::Outline;
use crate::store::checkpoint::Checkpoint;
use crate::store::stream::{Content, Stream};
use crate::store::writer::RunWriter;
use crate::store::{Folder, GAMES};

/// `fill` adds any games that the run has already. The folder becomes a run only after that.
pub(super) fn start(
    config: &Config,
    outline: &Outline,
    options: &Table,
    reached: Checkpoint,
    header: &[u8],
    fill: impl FnOnce(&mut RunWriter) -> Result<()>,
) -> Result<(Option<Folder>, RunWriter)> {
    let existed = matches!(&config.out, Some(Out::At(path)) if path.exists());
    let files = outline.files();
    let mut folder = config.out.as_ref().map(|out| Folder::create(out, outline.options.game, &files)).transpose()?;
    let mut writer = RunWriter { reached, games: None, log: None, duel: outline.options.duel };
    let set_up = || {
        folder.iter_mut().try_for_each(Folder::start)?;
        if let Some(path) = &config.log {
            require!(
                !folder.as_ref().is_some_and(|folder| folder.owns(path)),
                "--log {} is one of the run's own files",
                path.display()
            );
            writer.log = Some(Stream::new_log(path)?);
        }
        if let Some(folder) = folder.as_ref().filter(|_| !outline.options.no_csv) {
            writer.games.insert(Stream::open(folder.path.join(GAMES), Content::default())?).append(header)?;
        }
        fill(&mut writer)?;
        folder.iter_mut().try_for_each(|folder| folder.begin(&writer, options, &files))
    };
    let Err(error) = set_up() else { return Ok((folder, writer)) };

    // The first error is the one to tell, so these steps may fail in silence.
    if let Some(mut log) = writer.log {
        log.content = Content::default();
        let _ = log.cut();
    }
    if let Some(folder) = folder {
        let path = folder.path.clone();
        folder.abandon(&outline.files());
        if !existed {
            let _ = std::fs::remove_dir(path);
        }
    }
    Err(error)
}
