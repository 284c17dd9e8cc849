//! One open table of the web server: a playtest that several browsers share.
//!
//! A playtest is a run with people in it. After each of the people's games, an agent called the stand-in plays the same
//! deal in their seats. The saved moves are the table's only state: each request replays them.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use maud::{Markup, html};
use salad_base::{Error, Result, require};
use salad_engine::food::Deck;
use salad_engine::{Move, Seat};
use salad_play::games::narration::Lines;
use salad_play::games::{SimGame, for_game};
use salad_play::session::advice::advise;
use salad_play::session::judge::Judge;
use salad_play::session::{Session, words};
use salad_runs::config::Config;
use salad_runs::run::playtest::Playtest;
use salad_runs::run::playtest::seating::Participants;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::frames::{Frame, Presenter};
use super::{Refusal, lock, review};
use crate::serve::board::Board;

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
    fn is_between_games(&self) -> bool;
    fn update(&self, seat: Seat, seen: ShownSoFar) -> Update;

    /// Changes nothing unless the table is still at this `version`.
    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal>;

    /// Lets the agents move until it is a person's turn. At the end of a game, it also plays the stand-in's game.
    fn play_agents(&self);

    fn hint(&self, seat: Seat) -> Result<Markup>;
    fn review(&self, seat: Seat, deal: usize) -> Result<Markup>;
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
    /// Why the agents could not move, the last time that they tried.
    failure: Mutex<Option<String>>,
    revision: watch::Sender<Revision>,
}

impl<G: SimGame + Board> WebTable<G> {
    fn shared(playtest: Playtest<G>, allows_hints: bool) -> Arc<dyn AnyTable> {
        let participants = playtest.participants.clone();
        let cell = &participants.cell;
        let serving = cell.serving.map(|serving| format!("Values are {serving}."));
        let info = TableInfo {
            name: playtest.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            title: G::FACTS.title,
            labels: participants.names(),
            handicaps: Seat::all(cell.game.players()).map(|seat| participants.handicap(seat)).collect(),
            people: participants.people().collect(),
            rules: cell.game.rules_with_titles().into_iter().chain(serving).collect(),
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
            failure: Mutex::default(),
        })
    }

    fn game(&self) -> &G {
        &self.participants.cell.game
    }

    fn presenter(&self, seat: Seat) -> Presenter<'_, G> {
        Presenter::new(self.game(), seat, &self.info.labels, true)
    }

    /// The number of the latest deal, and the state of the people's game on that deal.
    fn latest(&self) -> (usize, G::State) {
        let playtest = lock(&self.playtest);
        (playtest.deal(), playtest.state())
    }

    /// The people's game on a finished deal, and the last state of the stand-in's game.
    fn finished(&self, deal: usize) -> Result<(Session<G>, G::State)> {
        let playtest = lock(&self.playtest);
        let stand_ins = playtest.stand_ins_ending(deal).ok_or_else(|| Error::bad_input("that game is not over"))?;
        Ok((playtest.saved(deal)?, stand_ins))
    }

    /// Changes the playtest, and wakes the requests that wait for news.
    fn change<T>(&self, change: impl FnOnce(&mut Playtest<G>) -> T) -> T {
        let mut playtest = lock(&self.playtest);
        let result = change(&mut playtest);
        self.revision.send_replace((playtest.version(), lock(&self.failure).is_some()));
        result
    }

    fn play_on(&self) -> Result<()> {
        let (deal, state) = self.latest();
        // Making a session builds the agents, which is wasted while the table waits for a person.
        if self.game().turn(&state).is_some_and(|seat| self.participants.agent(seat).is_some()) {
            let moves = lock(&self.playtest).moves(deal).to_vec();
            let mut session = self.participants.session(deal).after(&moves)?;
            while session.play_agent()?.is_some() {
                self.change(|playtest| playtest.save(&session, false))?;
            }
        }
        let awaited = lock(&self.playtest).awaits_stand_in();
        let stand_ins_moves = awaited.map(|deal| self.participants.play_stand_in(deal)).transpose()?;
        self.change(|playtest| match stand_ins_moves {
            Some(moves) => playtest.finish(&moves),
            // An earlier attempt to write the results may have failed.
            None => playtest.write_results(),
        })
    }

    /// The buttons and messages below the table.
    fn controls(&self, playtest: &Playtest<G>, seat: Seat) -> Markup {
        let deal = playtest.deal();
        let state = playtest.state();
        let is_to_move = self.game().turn(&state) == Some(seat);
        let has_choice = is_to_move && self.game().legal(&state).forced().is_none();
        let stand_ins_score = playtest.stand_ins_ending(deal).map(|end| self.game().score(&end, seat));
        html! {
            input type="hidden" name="version" value=(playtest.version());
            @if let Some(failure) = &*lock(&self.failure) { p.error { "The game cannot go on: " (failure) ". Reload to try again." } }
            @if let Some(score) = stand_ins_score {
                p { "With your cards, " (self.participants.stand_in()) " would have had " (score) ". You had " (self.game().score(&state, seat)) "." }
                p.actions {
                    a.button.primary href=(format!("review?deal={deal}")) { "Review your game" }
                    button name="next" value="" { "Deal the next game" }
                    a.button href="quiz" { "Food quiz" }
                }
            } @else {
                p.actions {
                    @if self.info.allows_hints && has_choice { button type="button" data-hint { "Hint" } }
                    @if deal > 0 && is_to_move { a href=(format!("review?deal={}", deal - 1)) { "Review the last game" } }
                }
            }
        }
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
        let (deal, state) = self.latest();
        match self.game().turn(&state) {
            Some(seat) => format!("Game {}, waiting for {}", deal + 1, self.info.labels[seat.index()]),
            None => format!("Game {} is over", deal + 1),
        }
    }

    fn is_between_games(&self) -> bool {
        lock(&self.playtest).is_finished()
    }

    fn update(&self, seat: Seat, seen: ShownSoFar) -> Update {
        let playtest = lock(&self.playtest);
        let deal = playtest.deal();
        let moves = playtest.moves(deal).to_vec();
        let controls = self.controls(&playtest, seat);
        let now = ShownSoFar {
            version: Some(playtest.version()),
            failed: Some(self.revision.borrow().1),
            deal: Some(deal),
            moves: Some(moves.len()),
        };
        drop(playtest);
        let seen = seen.moves.filter(|_| seen.deal == now.deal);
        let frames = self.presenter(seat).frames(self.participants.dealt(deal), &moves, seen, &controls);
        Update { seen: now, frames }
    }

    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal> {
        self.change(|playtest| {
            let mut session = playtest.saved(playtest.deal())?;
            let may_act = matches!(action, Action::NextGame) || session.turn() == Some(seat);
            if version != playtest.version() || !may_act {
                return Err(Refusal::new(StatusCode::CONFLICT, "The table has moved on, so that changed nothing."));
            }
            match action {
                Action::NextGame => return Ok(playtest.deal_next()?),
                Action::Moves(steps) => session.play_decision(seat, &steps)?,
                Action::Back if session.undo() => {}
                Action::Back => return Err(Error::bad_input("that move cannot be taken back").into()),
            }
            Ok(playtest.save(&session, true)?)
        })
    }

    fn play_agents(&self) {
        let _turn = lock(&self.agents);
        let failure = self.play_on().err().map(|error| error.to_string());
        self.change(|_| *lock(&self.failure) = failure);
    }

    fn hint(&self, seat: Seat) -> Result<Markup> {
        let (_, state) = self.latest();
        require!(self.game().turn(&state) == Some(seat), "it is not your turn");
        let judge = Judge::new(self.game(), None, None)?;
        Ok(html! {
            (self.presenter(seat).values(&state, &advise(self.game(), &state, &judge, 0)?, &judge, &[]))
            @if let Some(caveat) = words::caveat::<G>(self.participants.cell.level) { p.aside { (caveat) } }
        })
    }

    fn review(&self, seat: Seat, deal: usize) -> Result<Markup> {
        let (session, stand_ins) = self.finished(deal)?;
        review::review(&self.presenter(seat), &self.participants, deal, &session, &stand_ins)
    }

    fn retry(&self, seat: Seat, attempt: review::Attempt) -> Result<Markup> {
        let (session, _) = self.finished(attempt.deal)?;
        review::retry(&self.presenter(seat), &session, attempt)
    }
}
