//! A run with people in it. Its moves are saved as they are made, and all of its other files follow from them.

pub mod results;
pub mod seating;

use std::path::Path;
use std::sync::Arc;

use salad_base::files::replace;
use salad_base::text::counted;
use salad_base::{Error, RUNS, Result, Subject, require};
use salad_engine::Move;
use salad_play::games::SimGame;

use self::seating::Seating;
use crate::config::{Config, Out};
use crate::plan::Outline;
use crate::plan::resolved::first_difference;
use crate::store::checkpoint::{essentials, fingerprint};
use crate::store::moves::{MOVES, MoveFile};
use crate::store::{self, Folder, SUMMARY};

pub(crate) const MAX_DEALS: usize = 500;

pub struct Playtest<G: SimGame> {
    pub seating: Arc<Seating<G>>,
    folder: Folder,
    file: MoveFile,
    /// Whether its other files lack a finished game.
    is_behind: bool,
    /// What the user should know of its rules and agents.
    pub notices: Vec<String>,
}

impl<G: SimGame> Playtest<G> {
    /// Starts its folder, with the first game dealt. `config` is from [`seating::config`].
    pub fn create(config: &Config) -> Result<Self> {
        let (seating, outline) = Seating::new(config)?;
        let mut options = outline.options.to_table();
        options.remove("games");
        options.insert("people".to_owned(), config.people.clone().into());
        let mut files = outline.files();
        files.push((MOVES.to_owned(), MoveFile::empty(fingerprint(&options, &outline.decks))));
        let names = [&files[..], &[(results::LOG.to_owned(), Vec::new())]].concat();
        let mut folder = Folder::create(config.out.as_ref().unwrap_or(&Out::Under(RUNS.into())), G::NAME, &names)?;
        if let Err(error) = folder.start().and_then(|()| folder.save_options(&options, &files)) {
            folder.abandon(&files);
            return Err(error);
        }
        let file = read_moves(&folder.path, &outline)?;
        Self::ready(seating, outline, folder, file)
    }

    /// Goes on with a stored one, whose options `config` must have. An agent that has changed since plays on as it now does.
    pub fn open(path: &Path, config: &Config) -> Result<Self> {
        let open = || {
            let mut saved = essentials(&store::saved_options(path)?);
            let mut folder = Folder::open(path.to_owned())?;
            let (seating, outline) = Seating::new(&config.clone().games(1))?;
            let engine = saved.remove("versions").and_then(|versions| versions.get("engine")?.as_integer());
            require!(engine == Some(salad_engine::VERSION.into()), "the engine has changed since it began");
            let mut now = outline.options.to_table();
            now.insert("people".to_owned(), config.people.clone().into());
            if let Some(key) = first_difference(&saved, &now) {
                return Err(Error::bad_input(format!("`{key}` is not what it began with")));
            }
            let file = read_moves(path, &outline)?;
            check_whole(path, &seating, &file)?;
            folder.go_on()?;
            Self::ready(seating, outline, folder, file)
        };
        open().map_err(|error| error.within(format!("cannot go on with {}", path.display())).about(Subject::Run))
    }

    fn ready(seating: Seating<G>, mut outline: Outline, folder: Folder, file: MoveFile) -> Result<Self> {
        outline.options.go_on_from(&store::saved_options(&folder.path)?);
        let notices = outline.options.notices.all();
        let mut playtest = Self { seating: Arc::new(seating), folder, file, is_behind: true, notices };
        if playtest.file.games.is_empty() {
            playtest.file.save(0, &[], true)?;
        }
        // The program may have stopped between a game's last move and its results.
        playtest.write_results()?;
        Ok(playtest)
    }

    pub fn path(&self) -> &Path {
        &self.folder.path
    }

    /// What the user should know of the playtest's file of moves.
    pub fn damage(&self) -> Option<String> {
        let path = self.folder.path.join(MOVES);
        self.file.was_torn.then(|| {
            format!("{} has lost its end, so the game goes on from the last whole move in that file", path.display())
        })
    }

    /// The number of the people's latest game.
    pub fn game(&self) -> usize {
        (self.file.games.len() - 1) / 2 * 2
    }

    pub fn moves(&self, game: usize) -> &[Move] {
        self.file.games.get(game).map_or(&[], Vec::as_slice)
    }

    /// It rises with every change.
    pub fn version(&self) -> u64 {
        self.file.lines
    }

    /// How a game ended, once it has.
    pub fn ending(&self, game: usize) -> Option<G::State> {
        let table = self.seating.table(game, self.file.games.get(game)?).ok()?;
        self.seating.cell.game.turn(&table.state).is_none().then_some(table.state)
    }

    /// Makes these the moves of the latest game. Only a person's need be `durable`, since an agent would make its own again.
    pub fn save(&mut self, moves: &[Move], durable: bool) -> Result<()> {
        self.file.save(self.game(), moves, durable)
    }

    /// The stand-in's game, if it is due.
    pub fn due(&self) -> Option<usize> {
        let game = self.game();
        (self.ending(game).is_some() && self.ending(game + 1).is_none()).then_some(game + 1)
    }

    /// Takes the moves of that game, and writes the results.
    pub fn finish(&mut self, stand_ins: &[Move]) -> Result<()> {
        self.file.save(self.game() + 1, stand_ins, true)?;
        self.is_behind = true;
        self.write_results()
    }

    /// Both steps at once, for a caller that can wait.
    pub fn play_stand_in(&mut self) -> Result<()> {
        self.due().map_or(Ok(()), |game| self.finish(&self.seating.play(game)?))
    }

    pub fn is_finished(&self) -> bool {
        self.ending(self.game() + 1).is_some()
    }

    pub fn deal_next(&mut self) -> Result<()> {
        require!(self.is_finished(), "the game is not over");
        require!(self.game() / 2 + 1 < MAX_DEALS, "it has {MAX_DEALS} games, which is the limit; start another");
        self.file.save(self.game() + 2, &[], true)
    }

    /// Brings its other files up to date, if they are not.
    pub fn write_results(&mut self) -> Result<()> {
        if self.is_behind {
            self.replace_results()?;
        }
        self.is_behind = false;
        Ok(())
    }

    fn replace_results(&self) -> Result<()> {
        let games = &self.file.games[..self.game() + if self.is_finished() { 2 } else { 0 }];
        if games.is_empty() {
            return Ok(());
        }
        let files = results::files(&self.seating, games, &self.notices)?;
        let earlier = results::files(&self.seating, &games[..games.len() - 2], &self.notices)?;
        for ((name, content), (_, earlier)) in files.into_iter().zip(earlier) {
            let path = self.folder.path.join(name);
            match std::fs::read(&path) {
                Ok(found) if found == content => continue,
                // Somebody has edited it. The summary is only ever read by programs.
                Ok(found) if found != earlier && name != SUMMARY => drop(self.folder.set_aside(name, "edited")?),
                _ => {}
            }
            replace(&path, &content)?;
        }
        Ok(())
    }
}

/// Refuses moves that are not legal, or that have fewer finished games than the results do. Moves are always saved before their results.
pub(super) fn check_whole<G: SimGame>(folder: &Path, seating: &Seating<G>, file: &MoveFile) -> Result<()> {
    let content = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
    let summary = serde_json::from_str::<serde_json::Value>(content(SUMMARY).trim_start_matches('\u{feff}'));
    let in_summary = summary.ok().and_then(|summary| summary["deals"].as_u64()).unwrap_or(0) as usize;
    let in_results = in_summary.max(content(results::LOG).lines().filter(|line| line.contains('{')).count() / 2);
    let is_finished = |(game, moves): (usize, &Vec<Move>)| {
        seating.table(game, moves).map(|table| seating.cell.game.turn(&table.state).is_none())
    };
    let finished: Vec<bool> = file.games.iter().enumerate().map(is_finished).collect::<Result<_>>()?;
    let in_moves = finished.iter().take_while(|&&is_finished| is_finished).count() / 2;
    require!(
        in_moves >= in_results,
        "{MOVES} has lost its end: it has {}, but the results have {in_results}. Restore the file from a copy. To go \
         on without the lost games, first move {SUMMARY} and {} out of the folder",
        counted(in_moves, "finished game"),
        results::LOG
    );
    Ok(())
}

pub(super) fn read_moves(folder: &Path, outline: &Outline) -> Result<MoveFile> {
    MoveFile::read(folder, &fingerprint(&store::saved_options(folder)?, &outline.decks))
}
