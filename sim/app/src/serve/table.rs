//! One open table of the web server: a playtest that several browsers share.
//!
//! A playtest is a run with people in it. After each of the people's games, their decisions are judged, and an agent
//! called the stand-in plays the same deal in their seats. The saved moves are the table's only state: each request
//! replays them.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use itertools::Itertools;
use maud::{Markup, html};
use salad_base::toml::to_table;
use salad_base::{Error, Result, require};
use salad_engine::food::Deck;
use salad_engine::{Move, Seat};
use salad_play::games::narration::Lines;
use salad_play::games::{SimGame, for_game};
use salad_play::session::judge::Judge;
use salad_play::session::review::Review;
use salad_play::session::{Session, words};
use salad_runs::config::Config;
use salad_runs::plan::description::game_title;
use salad_runs::run::playtest::Playtest;
use salad_runs::run::playtest::seating::Participants;
use salad_runs::run::playtest::turns::OpenDecision;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::frames::{Frame, Presenter};
use super::{Refusal, lock, review};
use crate::serve::board::{Board, Viewer};

/// Held while a game is judged. One game at a time leaves the other cores to the tables that are playing.
static JUDGING: Mutex<()> = Mutex::new(());

/// What a browser has been shown so far. It sends this back when it asks for news. A fresh page has none of the fields.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct ShownSoFar {
    version: Option<u64>,
    failed: Option<bool>,
    deal: Option<usize>,
    moves: Option<usize>,
}

/// The playtest's version, and whether the agents have failed. A browser needs news whenever either changes.
pub(super) type Revision = (u64, bool);

impl ShownSoFar {
    pub(super) fn is_at(&self, revision: Revision) -> bool {
        self.version.zip(self.failed) == Some(revision)
    }
}

/// The news for one browser.
#[derive(Serialize)]
pub(super) struct Update {
    seen: ShownSoFar,
    frames: Vec<Frame>,
}

/// What a person asks of the table.
pub(super) enum Action {
    /// The moves of one decision: one card to play, say, or three to pass.
    Moves(Vec<Move>),
    Back,
    NextGame,
}

/// What does not change at a table.
pub(super) struct TableInfo {
    /// The name of the playtest's folder.
    pub(super) name: String,
    pub(super) title: &'static str,
    /// The name of the player in each seat.
    pub(super) labels: Vec<String>,
    /// The points that each seat's total starts from.
    pub(super) handicaps: Vec<i32>,
    pub(super) people: Vec<Seat>,
    pub(super) rules: Lines,
    pub(super) notices: Vec<String>,
    pub(super) deck: Option<Deck>,
    pub(super) allows_hints: bool,
}

/// A table of any of the games. Every method but `info` and `revisions` may wait for a lock or run a search, and so
/// must not be called on the server's own thread.
pub(super) trait AnyTable: Send + Sync {
    fn info(&self) -> &TableInfo;
    fn revisions(&self) -> watch::Receiver<Revision>;

    /// Where the table's games stand, in words.
    fn progress(&self) -> String;
    fn is_between_games(&self, seat: Seat) -> bool;

    /// Whether a bot plays a person's seat for now.
    fn is_away(&self, seat: Seat) -> bool;
    fn set_away(&self, seat: Seat, is_away: bool) -> Result<()>;

    fn update(&self, seat: Seat, seen: ShownSoFar) -> Update;

    /// Changes nothing unless the seat's decision is still the one that it had at this `version` of the table.
    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal>;

    /// Lets the agents move until it is a person's turn. At the end of a game, it also plays the stand-in's game. It
    /// then judges each finished game that has no review yet, unless another thread is at that work.
    fn catch_up(&self);

    fn hint(&self, seat: Seat) -> Result<Markup>;

    /// A person's review, and whether their game has been judged to its end.
    fn review(&self, seat: Seat, deal: usize) -> Result<(Markup, bool)>;
    fn retry(&self, seat: Seat, attempt: review::Attempt) -> Result<Markup>;
}

pub(super) fn create(config: &Config, hints: bool) -> Result<Arc<dyn AnyTable>> {
    for_game!(config.game_name(), G => Playtest::<G>::create(config).map(|own| WebTable::shared(own, hints)))
}

pub(super) fn open(folder: &Path, hints: bool) -> Result<Arc<dyn AnyTable>> {
    let config = Config::of_run(folder)?;
    for_game!(config.game_name(), G => Playtest::<G>::open(folder, &config).map(|own| WebTable::shared(own, hints)))
}

struct WebTable<G: SimGame> {
    info: TableInfo,
    participants: Arc<Participants<G>>,
    /// This lock is never held while an agent thinks.
    playtest: Mutex<Playtest<G>>,
    /// This lock is held while the agents think, so that only one thread moves for them.
    agents: Mutex<()>,
    /// This lock is held while a game of this table is judged, or waits to be.
    judging: Mutex<()>,
    /// The deal and the seat that are being judged, and their review so far.
    judged_so_far: Mutex<Option<(usize, Seat, Review)>>,
    /// Why the agents could not move, or the results could not be made, the last time that this was tried.
    failure: Mutex<Option<String>>,
    revision: watch::Sender<Revision>,
}

impl<G: SimGame + Board> WebTable<G> {
    fn shared(playtest: Playtest<G>, allows_hints: bool) -> Arc<dyn AnyTable> {
        let participants = playtest.participants.clone();
        let cell = &participants.cell;
        let serving = cell.serving.map(|serving| format!("Values are {serving}."));
        let labels = participants.names();
        let presenter = Presenter::new(&cell.game, Seat::new(0), &labels, false);
        // Each rule gets a paragraph of its own, but the indented lines stay one list.
        let paragraph = |line: String| [Some(presenter.named(&line)), (!line.starts_with(' ')).then(String::new)];
        let rules = cell.game.rules_with_titles().into_iter().chain(serving).flat_map(paragraph).flatten().collect();
        let info = TableInfo {
            name: playtest.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            title: game_title(&G::FACTS, &to_table(cell.game.rules())),
            handicaps: Seat::all(cell.game.players()).map(|seat| participants.handicap(seat)).collect(),
            people: participants.people().collect(),
            rules,
            labels,
            notices: playtest.notices.iter().cloned().chain(playtest.damage()).collect(),
            deck: cell.deck.clone(),
            allows_hints,
        };
        Arc::new(Self {
            info,
            participants,
            revision: watch::Sender::new((playtest.version(), false)),
            playtest: Mutex::new(playtest),
            agents: Mutex::default(),
            judging: Mutex::default(),
            judged_so_far: Mutex::default(),
            failure: Mutex::default(),
        })
    }

    fn game(&self) -> &G {
        &self.participants.cell.game
    }

    fn presenter(&self, seat: Seat) -> Presenter<'_, G> {
        Presenter::new(self.game(), seat, &self.info.labels, true)
    }

    /// The people's game on a finished deal.
    fn finished(&self, deal: usize) -> Result<Session<G>> {
        let playtest = lock(&self.playtest);
        require!(deal < playtest.finished_deals(), "that game is not over");
        playtest.saved(deal)
    }

    /// Changes the playtest, and wakes the requests that wait for news.
    fn change<T>(&self, change: impl FnOnce(&mut Playtest<G>) -> T) -> T {
        let mut playtest = lock(&self.playtest);
        let result = change(&mut playtest);
        self.revision.send_replace((playtest.version(), lock(&self.failure).is_some()));
        result
    }

    /// Lets the agents move for as long as it is their turn.
    fn move_agents(&self) -> Result<()> {
        let position =
            |playtest: &Playtest<G>| (playtest.deal(), playtest.agents(), playtest.moves(playtest.deal()).to_vec());
        // Making a session builds the agents, so it is put off until one must move, and then kept.
        let mut kept: Option<(Vec<Option<usize>>, Session<G>)> = None;
        loop {
            let (before, state) =
                self.change(|playtest| playtest.make_early_moves().map(|()| (position(playtest), playtest.state())))?;
            let (deal, agents, moves) = &before;
            if self.game().turn(&state).is_none_or(|seat| agents[seat.index()].is_none()) {
                return Ok(());
            }
            let session = match kept.take() {
                Some((seated, session)) if seated == *agents && moves.starts_with(session.moves()) => session,
                _ => self.participants.cell.session(self.participants.dealt(*deal), |seat| agents[seat.index()]),
            };
            let made = session.moves().len();
            let mut session = session.after(&moves[made..])?;
            while session.play_agent()?.is_some() && self.game().goes_on(session.state()) {}
            // The host may have given the seat back to its person while the agent thought.
            let steps = &session.moves()[moves.len()..];
            self.change(|playtest| {
                (position(playtest) == before).then(|| playtest.add_agents_moves(steps)).transpose()
            })?;
            kept = Some((agents.clone(), session));
        }
    }

    fn play_on(&self) -> Result<()> {
        self.move_agents()?;
        let awaited = lock(&self.playtest).awaits_stand_in();
        let stand_ins_moves = awaited.map(|deal| self.participants.play_stand_in(deal)).transpose()?;
        self.change(|playtest| match stand_ins_moves {
            Some(moves) => playtest.finish(&moves),
            // An earlier attempt to write the results may have failed.
            None => playtest.write_results(),
        })
    }

    /// Judges one game, if any needs it. Returns whether there may be more for this thread to judge.
    fn judge_game(&self) -> Result<bool> {
        // The check comes before the lock too, so that a game is not missed while the lock's holder is just leaving.
        let Some(_own) = lock(&self.playtest).unjudged().and_then(|_| self.judging.try_lock().ok()) else {
            return Ok(false);
        };
        let turn = lock(&JUDGING);
        let Some(game) = lock(&self.playtest).unjudged() else { return Ok(true) };
        let mut watch = |review: &Review| *lock(&self.judged_so_far) = Some((game.deal, game.seat, review.clone()));
        let review = game.judge(&self.participants, &mut watch)?;
        drop(turn);
        lock(&self.playtest).add_review(&game, review).map(|()| true)
    }

    /// The people who have a decision to take.
    fn awaited(&self, playtest: &Playtest<G>) -> Vec<Seat> {
        self.participants.people().filter(|&seat| playtest.open_decision(seat).is_some()).collect()
    }

    /// The table of the game that is being played, as a seat sees it now.
    fn playing(&self, playtest: &Playtest<G>, seat: Seat) -> Markup {
        let deal = playtest.deal();
        let (state, version) = match playtest.open_decision(seat) {
            Some(OpenDecision { state, version }) => (state, Some(version)),
            None => (playtest.state(), None),
        };
        let chosen = playtest.early_moves(seat).unwrap_or_default();
        let (presenter, awaited) = (self.presenter(seat), self.awaited(playtest));
        let viewer = Viewer { may_move: version.is_some(), awaited: &awaited, chosen: &chosen, ..presenter.viewer() };
        let controls = html! {
            @if let Some(version) = version {
                input type="hidden" name="version" value=(version);
                p.actions {
                    @if self.info.allows_hints && self.game().legal(&state).forced().is_none() { button type="button" data-hint { "Hint" } }
                    @if deal > 0 { a href=(format!("review?deal={}", deal - 1)) { "Last game's review" } }
                }
            }
        };
        presenter.table(&state, viewer, &controls)
    }

    /// The end of a finished game. A person stays here until they go on, whatever the others do.
    fn final_sheet(&self, playtest: &Playtest<G>, seat: Seat, deal: usize) -> Markup {
        let state = playtest.state_of(deal);
        let is_last = deal == playtest.deal();
        // The stand-in takes all the people's seats at once, so its score says little unless there is only one person.
        let stand_ins = playtest.stand_ins_ending(deal).filter(|_| self.info.people.len() == 1);
        let controls = html! {
            input type="hidden" name="version" value="0";
            @if let Some(end) = stand_ins {
                p { "You had " (self.game().score(&state, seat)) ". With the same cards, the bot " (self.participants.stand_in()) " had " (self.game().score(&end, seat)) "." }
            }
            @if !is_last { p { "The next game has been dealt. Join it when you are ready." } }
            p.actions {
                a.button.primary href=(format!("review?deal={deal}")) { "Review your game" }
                button name="next" value="" { @if is_last { "Deal the next game" } @else { "Join the next game" } }
                a.button href="quiz" { "Food quiz" }
            }
        };
        let presenter = self.presenter(seat);
        presenter.table(&state, presenter.viewer(), &controls)
    }
}

impl<G: SimGame + Board> AnyTable for WebTable<G> {
    fn info(&self) -> &TableInfo {
        &self.info
    }

    fn revisions(&self) -> watch::Receiver<Revision> {
        self.revision.subscribe()
    }

    fn progress(&self) -> String {
        let playtest = lock(&self.playtest);
        let number = playtest.deal() + 1;
        let Some(turn) = self.game().turn(&playtest.state()) else { return format!("Game {number} is over") };
        let awaited = Some(self.awaited(&playtest)).filter(|seats| !seats.is_empty()).unwrap_or(vec![turn]);
        format!("Game {number}, waiting for {}", awaited.iter().map(|seat| &self.info.labels[seat.index()]).join(", "))
    }

    fn is_between_games(&self, seat: Seat) -> bool {
        let playtest = lock(&self.playtest);
        playtest.deal_of(seat) < playtest.finished_deals()
    }

    fn is_away(&self, seat: Seat) -> bool {
        lock(&self.playtest).is_away(seat)
    }

    fn set_away(&self, seat: Seat, is_away: bool) -> Result<()> {
        self.change(|playtest| playtest.set_away(seat, is_away))
    }

    fn update(&self, seat: Seat, seen: ShownSoFar) -> Update {
        let playtest = lock(&self.playtest);
        let deal = playtest.deal_of(seat);
        let moves = playtest.moves(deal).to_vec();
        let latest = html! {
            @if let Some(failure) = &*lock(&self.failure) { p.error { "The game cannot go on: " (failure) ". Reload to try again." } }
            @if playtest.is_away(seat) { p.away { "A bot is playing your seat. The host can give it back to you." } }
            @if deal < playtest.finished_deals() { (self.final_sheet(&playtest, seat, deal)) } @else { (self.playing(&playtest, seat)) }
        };
        let now = ShownSoFar {
            version: Some(playtest.version()),
            failed: Some(self.revision.borrow().1),
            deal: Some(deal),
            moves: Some(moves.len()),
        };
        drop(playtest);
        let seen = seen.moves.filter(|_| seen.deal == now.deal);
        Update { seen: now, frames: self.presenter(seat).frames(self.participants.dealt(deal), &moves, seen, latest) }
    }

    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal> {
        self.change(|playtest| {
            let is_current = match playtest.open_decision(seat) {
                _ if playtest.deal_of(seat) < playtest.finished_deals() => matches!(action, Action::NextGame),
                Some(open) => (open.version..=playtest.version()).contains(&version),
                None => false,
            };
            Ok(match action {
                _ if !is_current => {
                    return Err(Refusal::new(StatusCode::CONFLICT, "The table has moved on, so that changed nothing."));
                }
                Action::NextGame => playtest.join_next(seat),
                Action::Moves(steps) => playtest.decide(seat, &steps),
                Action::Back => playtest.undo(seat),
            }?)
        })
    }

    fn catch_up(&self) {
        let turn = lock(&self.agents);
        let failure = self.play_on().err().map(|error| error.to_string());
        self.change(|_| *lock(&self.failure) = failure);
        drop(turn);
        loop {
            match self.judge_game() {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return self.change(|_| *lock(&self.failure) = Some(error.to_string())),
            }
        }
    }

    fn hint(&self, seat: Seat) -> Result<Markup> {
        let mut playtest = lock(&self.playtest);
        let open = playtest.open_decision(seat).filter(|_| playtest.deal_of(seat) == playtest.deal());
        let OpenDecision { state, .. } = open.ok_or_else(|| Error::bad_input("it is not your turn"))?;
        require!(self.game().legal(&state).forced().is_none(), "you have only one move");
        playtest.note_hint(seat)?;
        drop(playtest);
        let session = Session::without_agents(self.game(), state);
        let (advice, judge) = Judge::new(self.game(), None, None)?.best_in_time(|judge| session.hint(judge))?;
        Ok(html! {
            (self.presenter(seat).values(session.state(), &advice, &judge, &[]))
            @if let Some(caveat) = words::hint_caveat::<G>() { p.aside { (caveat) } }
        })
    }

    fn review(&self, seat: Seat, deal: usize) -> Result<(Markup, bool)> {
        let session = self.finished(deal)?;
        let Some(review) = lock(&self.playtest).review(deal, seat).cloned() else {
            let so_far = lock(&self.judged_so_far);
            let own = so_far.as_ref().filter(|own| (own.0, own.1) == (deal, seat)).map(|(.., review)| review);
            return Ok((review::unfinished::<G>(own), false));
        };
        Ok((review::review(&self.presenter(seat), deal, &session, &review, self.participants.cell.level)?, true))
    }

    fn retry(&self, seat: Seat, attempt: review::Attempt) -> Result<Markup> {
        review::retry(&self.presenter(seat), &self.finished(attempt.deal)?, attempt)
    }
}
