//! Has each person's finished games judged, and keeps the reviews in `measurements.jsonl`.
//!
//! A review takes a second or more, so each is made only once. One that is missing, as in a playtest of an earlier
//! release, is made when it is next needed.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::iproduct;
use salad_agents::internal::compiled_once;
use salad_base::Result;
use salad_engine::food::Knowledge;
use salad_engine::{Move, Seat};
use salad_play::games::{SimGame, for_game};
use salad_play::session::Session;
use salad_play::session::judge::Judge;
use salad_play::session::review::{Help, KnownPlayer, Review};

use super::results::Results;
use super::seating::{Participants, peoples_game};
use super::{Playtest, check_whole, read_moves, verdict};
use crate::config::Config;
use crate::plan::cell::Cell;
use crate::run::replay::without_agents;
use crate::store::journal::{JOURNAL, Journal};
use crate::store::moves::{Event, MoveFile};

/// The review of each deal and seat.
pub type Reviews = BTreeMap<(usize, Seat), Review>;

/// One person's finished game, which can be judged without its playtest at hand.
pub struct GameToJudge {
    pub deal: usize,
    pub seat: Seat,
    moves: Vec<Move>,
    help: Help,
}

impl GameToJudge {
    fn new(file: &MoveFile, deal: usize, seat: Seat) -> Self {
        let game = peoples_game(deal);
        let hints = file.notes.iter().filter(|note| (note.game, note.seat, &note.event) == (game, seat, &Event::Hint));
        let by_bot = file.by_bot.range((game, 0)..(game + 1, 0)).map(|&(_, place)| place).collect();
        let help = Help { hints: hints.map(|note| note.after).collect(), by_bot };
        Self { deal, seat, moves: file.games.get(game).cloned().unwrap_or_default(), help }
    }

    /// Names the review in the journal. A review of other moves, as from a file that has since been restored, has
    /// another name.
    fn key(&self) -> String {
        let checksum = crc32fast::hash(format!("{:?}", (&self.moves, &self.help.hints, &self.help.by_bot)).as_bytes());
        format!("review of game {}, seat {}, moves {checksum:08x}", peoples_game(self.deal), self.seat)
    }

    /// Judges the game by the usual judge. `watch` is shown the review so far after each decision.
    pub fn judge<G: SimGame>(&self, participants: &Participants<G>, watch: &mut dyn FnMut(&Review)) -> Result<Review> {
        let game = &participants.cell.game;
        let session = Session::without_agents(game, participants.dealt(self.deal)).after(&self.moves)?;
        let known = compiled_once!(known_players: fn(&Cell<G>) -> Result<Vec<KnownPlayer<G>>>);
        session.review(self.seat, &self.help, &Judge::new(game, None, None)?, &mut known(&participants.cell)?, watch)
    }
}

/// The players that mark the scale of a verdict, from the weakest. In the food games they know food as real people do,
/// but for the expert.
fn known_players<G: SimGame>(cell: &Cell<G>) -> Result<Vec<KnownPlayer<G>>> {
    let strong = if G::FACTS.has_food { "heuristic:knowledge=expert,label=expert" } else { "learned" };
    let cells = Cell::with_agents(std::slice::from_ref(cell), &[G::FACTS.newcomer, "heuristic", strong], 0)?;
    let players = cells.iter().flat_map(|cell| &cell.entrants).map(|entrant| KnownPlayer {
        name: entrant.label.clone(),
        agent: (entrant.build)(&cell.game),
        knowledge: entrant.knowledge.unwrap_or_else(Knowledge::default),
    });
    Ok(players.collect())
}

/// Each person's game on each of the first `deals` that has no review, the newest first.
fn unjudged<G: SimGame>(
    participants: &Participants<G>,
    file: &MoveFile,
    deals: usize,
    reviews: &Reviews,
) -> impl Iterator<Item = GameToJudge> {
    let games = iproduct!((0..deals).rev(), participants.people().collect::<Vec<_>>());
    games.filter(|game| !reviews.contains_key(game)).map(|(deal, seat)| GameToJudge::new(file, deal, seat))
}

/// The reviews that a playtest's folder has.
pub(super) fn stored<G: SimGame>(folder: &Path, participants: &Participants<G>, file: &MoveFile) -> Result<Reviews> {
    if !folder.join(JOURNAL).exists() {
        return Ok(Reviews::new());
    }
    let (journal, none) = (Journal::open(folder)?, Reviews::new());
    let games = unjudged(participants, file, file.games.len() / 2, &none);
    Ok(games.filter_map(|game| Some(((game.deal, game.seat), journal.get(&game.key())?))).collect())
}

impl<G: SimGame> Playtest<G> {
    /// The hints and the bot's moves that the person in `seat` has had on a deal.
    pub fn help(&self, deal: usize, seat: Seat) -> Help {
        GameToJudge::new(&self.file, deal, seat).help
    }

    /// The review of a person's finished game, once it has been judged.
    pub fn review(&self, deal: usize, seat: Seat) -> Option<&Review> {
        self.reviews.get(&(deal, seat))
    }

    /// The newest finished game of a person that has no review.
    pub fn unjudged(&self) -> Option<GameToJudge> {
        unjudged(&self.participants, &self.file, self.finished_deals(), &self.reviews).next()
    }

    /// Saves a review, and writes the results once every person's game on that deal has one.
    pub fn add_review(&mut self, game: &GameToJudge, review: Review) -> Result<()> {
        let saved = Journal::open(self.path()).and_then(|mut journal| journal.add(game.key(), &review));
        self.reviews.insert((game.deal, game.seat), review);
        self.is_behind |= self.participants.people().all(|seat| self.review(game.deal, seat).is_some());
        saved.and_then(|()| self.write_results())
    }

    /// Judges every game that has no review. A caller that holds a lock should do the steps apart.
    pub fn judge_games(&mut self) -> Result<()> {
        while let Some(game) = self.unjudged() {
            self.add_review(&game, game.judge(&self.participants, &mut |_| ())?)?;
        }
        Ok(())
    }
}

/// Gives the `results` of a stored playtest the verdict on all of its games, by judging those that have no review.
/// After an error or an interrupt, the results have the verdict on the games that were judged by then.
///
/// The playtest may be open in another process, so only the journal is written to.
pub fn complete_verdict(folder: &Path, results: &mut Results) -> Result<()> {
    if results.scale.as_ref().is_some_and(|scale| scale.games == results.deals) {
        return Ok(());
    }
    let config = Config::of_run(folder)?;
    for_game!(config.game_name(), G => judge_stored::<G>(folder, &config, results))
}

fn judge_stored<G: SimGame>(folder: &Path, config: &Config, results: &mut Results) -> Result<()> {
    let (participants, outline) = Participants::<G>::new(&without_agents::<G>(config).games(1))?;
    let file = read_moves(folder, &outline)?;
    check_whole(folder, &participants, &file)?;
    let mut reviews = stored(folder, &participants, &file)?;
    let mut journal = Journal::open(folder)?;
    let games: Vec<GameToJudge> = unjudged(&participants, &file, results.deals, &reviews).collect();
    let judged = games.iter().try_for_each(|game| {
        let review = game.judge(&participants, &mut |_| ())?;
        journal.add(game.key(), reviews.entry((game.deal, game.seat)).or_insert(review))
    });
    verdict::add(results, &reviews, file.saves_hints);
    judged
}
