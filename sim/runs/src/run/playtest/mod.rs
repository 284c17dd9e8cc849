//! A playtest: a run with people in it. Each move is saved in `moves.jsonl` as it is made, and the files of results are
//! rebuilt from that file.
//!
//! The people play one deal at a time. After each, their decisions are judged, which gives the verdict on each person.
//! An agent called the *stand-in* also plays the same deal in their seats, and takes the seat of anyone who is away.

pub mod judging;
pub mod results;
pub mod seating;
pub mod turns;
pub mod verdict;

use std::path::Path;
use std::sync::Arc;

use salad_agents::internal::compiled_once;
use salad_base::files::replace;
use salad_base::text::counted;
use salad_base::{Result, Subject, require};
use salad_engine::Move;
use salad_play::games::SimGame;
use salad_play::session::Session;

use self::judging::Reviews;
use self::seating::{Participants, peoples_game, stand_ins_game};
use crate::config::Config;
use crate::migrate;
use crate::plan::Outline;
use crate::store::journal::JOURNAL;
use crate::store::moves::{MOVES, MoveFile, Mover};
use crate::store::{self, FIGURES, Folder, NewRun, SUMMARY, fingerprint};

const MAX_DEALS: usize = 500;

pub struct Playtest<G: SimGame> {
    pub participants: Arc<Participants<G>>,
    folder: Folder,
    file: MoveFile,
    reviews: Reviews,
    /// Whether the files of results may lack a finished game or its reviews.
    is_behind: bool,
    /// What the user should know about the rules and the agents.
    pub notices: Vec<String>,
}

impl<G: SimGame> Playtest<G> {
    /// Creates the playtest's folder, with the first game dealt. `config` is from [`seating::config`].
    pub fn create(config: &Config) -> Result<Self> {
        let (participants, outline) = Participants::new(config)?;
        let folder = create_folder(config, &outline)?;
        let file = read_moves(&folder.path, &outline)?;
        Self::ready(participants, outline, folder, file)
    }

    /// Goes on with a stored playtest. `config` must have the options that it began with. If a newer salad has changed
    /// how an agent plays, the agent plays on in the new way.
    pub fn open(path: &Path, config: &Config) -> Result<Self> {
        let open = || {
            let (participants, outline) = Participants::new(&config.clone().games(1))?;
            let may_change = ["versions.agents", "versions.models", "versions.profiles"];
            let (mut folder, _) = Folder::reopen(path, &options(config, &outline), &may_change)?;
            let file = read_moves(path, &outline)?;
            check_whole(path, &participants, &file)?;
            folder.go_on()?;
            Self::ready(participants, outline, folder, file)
        };
        open().map_err(|error| error.within(format!("cannot go on with {}", path.display())).about(Subject::Run))
    }

    fn ready(participants: Participants<G>, mut outline: Outline, folder: Folder, file: MoveFile) -> Result<Self> {
        outline.options.go_on_from(&store::saved_options(&folder.path)?);
        let notices = outline.options.notices.all();
        let reviews = judging::stored(&folder.path, &participants, &file)?;
        let participants = Arc::new(participants);
        let mut playtest = Self { participants, folder, file, reviews, is_behind: true, notices };
        if playtest.file.games.is_empty() {
            playtest.file.save(0, &[], Mover::Person)?;
        }
        // The program may have stopped between a game's last move and its results.
        playtest.write_results()?;
        Ok(playtest)
    }

    pub fn path(&self) -> &Path {
        &self.folder.path
    }

    /// A notice for the user, if the last line of `moves.jsonl` was cut short.
    pub fn damage(&self) -> Option<String> {
        let path = self.folder.path.join(MOVES);
        self.file.was_torn.then(|| {
            format!("{} has lost its end, so the game goes on from the last whole move in that file", path.display())
        })
    }

    /// The number of the latest deal, from 0.
    pub fn deal(&self) -> usize {
        (self.file.games.len() - 1) / 2
    }

    /// A number that rises with every change, by which a browser can tell that its page is out of date.
    pub fn version(&self) -> u64 {
        self.file.version
    }

    /// The saved moves of the people's game on a deal.
    pub fn moves(&self, deal: usize) -> &[Move] {
        self.file.games.get(peoples_game(deal)).map_or(&[], Vec::as_slice)
    }

    /// The people's game on a deal, as a session without agents. For a session with agents, give the
    /// [`moves`](Self::moves) to [`Participants::session`].
    pub fn saved(&self, deal: usize) -> Result<Session<G>> {
        Session::without_agents(&self.participants.cell.game, self.participants.dealt(deal)).after(self.moves(deal))
    }

    /// Where the people's game on the latest deal stands. This is quicker than making a session.
    pub fn state(&self) -> G::State {
        self.state_of(self.deal())
    }

    /// Where the people's game on any deal stands.
    pub fn state_of(&self, deal: usize) -> G::State {
        self.state_after(peoples_game(deal), self.moves(deal))
    }

    /// Saved moves need no check here, since each was checked when it was made or when its file was opened.
    fn state_after(&self, game: usize, moves: &[Move]) -> G::State {
        let mut state = self.participants.start(game);
        moves.iter().for_each(|&step| self.participants.cell.game.play_unchecked(&mut state, step));
        state
    }

    /// The last state of the stand-in's game on a deal, once that game has been played.
    pub fn stand_ins_ending(&self, deal: usize) -> Option<G::State> {
        self.ending((deal <= self.deal()).then(|| stand_ins_game(deal))?)
    }

    fn ending(&self, game: usize) -> Option<G::State> {
        let state = self.state_after(game, self.file.games.get(game)?);
        self.participants.cell.game.turn(&state).is_none().then_some(state)
    }

    /// Saves the session's moves as the people's game on the latest deal. `is_persons` says that a person made the
    /// last change, and then this waits until the change is on the disk.
    pub fn save(&mut self, session: &Session<G>, is_persons: bool) -> Result<()> {
        let mover = if is_persons { Mover::Person } else { Mover::Agent };
        self.file.save(peoples_game(self.deal()), session.moves(), mover)
    }

    /// The latest deal, if the people have finished it and the stand-in has yet to play it.
    pub fn awaits_stand_in(&self) -> Option<usize> {
        Some(self.deal()).filter(|&deal| self.ending(peoples_game(deal)).is_some() && !self.is_finished())
    }

    /// Saves the stand-in's moves on the latest deal, and writes the results.
    pub fn finish(&mut self, stand_ins_moves: &[Move]) -> Result<()> {
        // The results that follow must never be on the disk without these moves, so they are saved as a person's are.
        self.file.save(stand_ins_game(self.deal()), stand_ins_moves, Mover::Person)?;
        self.is_behind = true;
        self.write_results()
    }

    /// Plays and saves the stand-in's game, if it is awaited. A caller that holds a lock should do the two steps apart.
    pub fn play_stand_in(&mut self) -> Result<()> {
        self.awaits_stand_in().map_or(Ok(()), |deal| self.finish(&self.participants.play_stand_in(deal)?))
    }

    /// Whether both the people and the stand-in have finished the latest deal.
    pub fn is_finished(&self) -> bool {
        self.stand_ins_ending(self.deal()).is_some()
    }

    pub fn finished_deals(&self) -> usize {
        self.deal() + usize::from(self.is_finished())
    }

    pub fn deal_next(&mut self) -> Result<()> {
        let next = self.deal() + 1;
        require!(self.is_finished(), "the game is not over");
        require!(next < MAX_DEALS, "it has {MAX_DEALS} games, which is the limit; start another");
        self.file.save(peoples_game(next), &[], Mover::Person)
    }

    /// Brings the files of results up to date, if they are not.
    pub fn write_results(&mut self) -> Result<()> {
        if self.is_behind {
            compiled_once!(Playtest::replace_results: fn(&Playtest<G>) -> Result<()>)(self)?;
        }
        self.is_behind = false;
        Ok(())
    }

    fn replace_results(&self) -> Result<()> {
        let games = &self.file.games[..peoples_game(self.finished_deals())];
        if games.is_empty() {
            return Ok(());
        }
        let (files, earlier) = (results::files(self, games)?, results::files(self, &games[..games.len() - 2])?);
        let earlier_figures = results::stored_figures(&self.folder.path);
        for ((name, content), (_, earlier)) in files.into_iter().zip(earlier) {
            let path = self.folder.path.join(name);
            let is_as_before = |found: &[u8]| {
                let is_older_log =
                    |log: &&Vec<u8>| name == results::LOG && found == migrate::log_without_declarations(log);
                let is_older_figures = name == FIGURES && earlier_figures.as_deref() == Some(found);
                found == earlier || is_older_figures || [&content, &earlier].iter().any(is_older_log)
            };
            match std::fs::read(&path) {
                Ok(found) if found == content => continue,
                // Somebody has edited the file, so their copy is kept. Only programs read the summary.
                Ok(found) if !is_as_before(&found) && name != SUMMARY => drop(self.folder.set_aside(name, "edited")?),
                _ => {}
            }
            replace(&path, &content)?;
        }
        Ok(())
    }
}

/// The content of a playtest's `run.toml`.
fn options(config: &Config, outline: &Outline) -> toml::Table {
    let mut options = outline.options.to_table();
    options.remove("games");
    options.insert("people".to_owned(), config.people().to_vec().into());
    options
}

fn create_folder(config: &Config, outline: &Outline) -> Result<Folder> {
    let options = options(config, outline);
    let mut inputs = outline.files();
    inputs.push((MOVES.to_owned(), MoveFile::empty(fingerprint(&options, &outline.decks))));
    let run = NewRun { options: &options, inputs: &inputs, outputs: &[results::LOG, JOURNAL] };
    Folder::create(&config.out_or_usual(), &run, &mut |_| Ok(()))
}

/// Refuses a file of moves with an illegal move, or with fewer finished games than the results have. Moves are always
/// saved before their results, so such a file has lost its end.
pub(super) fn check_whole<G: SimGame>(folder: &Path, participants: &Participants<G>, file: &MoveFile) -> Result<()> {
    let content = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
    let summary = serde_json::from_str::<serde_json::Value>(content(SUMMARY).trim_start_matches('\u{feff}'));
    let in_summary = summary.ok().and_then(|summary| summary["deals"].as_u64()).unwrap_or(0) as usize;
    let in_results = in_summary.max(content(results::LOG).lines().filter(|line| line.contains('{')).count() / 2);
    let is_finished = |(game, moves): (usize, &Vec<Move>)| {
        participants.table(game, moves).map(|table| participants.cell.game.turn(&table.state).is_none())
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
