//! One open table: its playtest, the agents that move at it, and what its seats ask of it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use maud::{Markup, html};
use salad_agents::Turn;
use salad_base::{Error, Result, require};
use salad_engine::food::Deck;
use salad_engine::{Move, Seat};
use salad_play::games::narration::Lines;
use salad_play::games::{SimGame, for_game};
use salad_play::session::advice::advise;
use salad_play::session::judge::Judge;
use salad_play::session::state::decide;
use salad_play::session::words;
use salad_runs::config::Config;
use salad_runs::run::playtest::Playtest;
use salad_runs::run::playtest::seating::Seating;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::frames::{Frame, Shown};
use super::{Refusal, lock, review};
use crate::serve::board::Board;

/// How far a browser has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Seen {
    version: Option<u64>,
    failed: Option<bool>,
    game: Option<usize>,
    moves: Option<usize>,
}

/// The version of a table, and whether its agents have failed.
pub(super) type Standing = (u64, bool);

impl Seen {
    pub(super) fn is_at(&self, standing: Standing) -> bool {
        self.version.zip(self.failed) == Some(standing)
    }
}

#[derive(Serialize)]
pub(super) struct Update {
    seen: Seen,
    frames: Vec<Frame>,
}

pub(super) enum Action {
    /// One move, or a whole slough.
    Moves(Vec<Move>),
    Back,
    NextGame,
}

/// What does not change at a table.
pub(super) struct Setting {
    /// Its run's.
    pub(super) name: String,
    pub(super) title: &'static str,
    /// By seat.
    pub(super) labels: Vec<String>,
    pub(super) people: Vec<Seat>,
    pub(super) rules: Lines,
    pub(super) notices: Vec<String>,
    pub(super) deck: Option<Deck>,
    pub(super) allows_hints: bool,
}

/// A table of any game. All but the first two may wait for a lock or search.
pub(super) trait AnyTable: Send + Sync {
    fn setting(&self) -> &Setting;
    fn standings(&self) -> watch::Receiver<Standing>;

    /// Where its games stand, in words.
    fn progress(&self) -> String;
    fn is_between_games(&self) -> bool;
    fn update(&self, seat: Seat, seen: Seen) -> Update;

    /// Changes nothing unless the table is still at this `version`.
    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal>;

    /// Lets the agents move, until it is a person's turn.
    fn play_agents(&self);

    fn hint(&self, seat: Seat) -> Result<Markup>;
    fn review(&self, seat: Seat, game: usize) -> Result<Markup>;
    fn retry(&self, seat: Seat, attempt: review::Attempt) -> Result<Markup>;
}

pub(super) fn create(config: &Config, allows_hints: bool) -> Result<Arc<dyn AnyTable>> {
    for_game!(config.game_name(), G => Playtest::<G>::create(config).map(|own| Table::boxed(own, allows_hints)))
}

pub(super) fn open(folder: &Path, allows_hints: bool) -> Result<Arc<dyn AnyTable>> {
    let config = Config::of_run(folder)?;
    for_game!(config.game_name(), G => Playtest::<G>::open(folder, &config).map(|own| Table::boxed(own, allows_hints)))
}

struct Table<G: SimGame> {
    setting: Setting,
    seating: Arc<Seating<G>>,
    playtest: Mutex<Playtest<G>>,
    /// Held while the agents move, which the playtest's lock is not.
    agents: Mutex<()>,
    /// Why they could not, the last time.
    failure: Mutex<Option<String>>,
    standing: watch::Sender<Standing>,
}

/// The people's latest game.
struct Current<G: SimGame> {
    game: usize,
    moves: Vec<Move>,
    state: G::State,
}

impl<G: SimGame + Board> Table<G> {
    fn boxed(playtest: Playtest<G>, allows_hints: bool) -> Arc<dyn AnyTable> {
        let seating = playtest.seating.clone();
        let serving = seating.cell.serving.map(|serving| format!("Values are {serving}."));
        let setting = Setting {
            name: playtest.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            title: G::FACTS.title,
            labels: seating.labels(0),
            people: seating.people().collect(),
            rules: seating.cell.game.rules_with_titles().into_iter().chain(serving).collect(),
            notices: playtest.notices.iter().cloned().chain(playtest.damage()).collect(),
            deck: seating.cell.deck.clone(),
            allows_hints,
        };
        let standing = watch::Sender::new((playtest.version(), false));
        Arc::new(Self {
            setting,
            seating,
            playtest: Mutex::new(playtest),
            agents: Mutex::default(),
            failure: Mutex::default(),
            standing,
        })
    }

    fn game(&self) -> &G {
        &self.seating.cell.game
    }

    fn shown(&self, seat: Seat) -> Shown<'_, G> {
        Shown::new(self.game(), seat, &self.setting.labels, true)
    }

    fn current(&self, playtest: &Playtest<G>) -> Current<G> {
        let game = playtest.game();
        let moves = playtest.moves(game).to_vec();
        let mut state = self.seating.start(game);
        moves.iter().for_each(|&step| self.game().play_unchecked(&mut state, step));
        Current { game, moves, state }
    }

    /// Changes the playtest, and wakes those that wait for it.
    fn change<T>(&self, change: impl FnOnce(&mut Playtest<G>) -> T) -> T {
        let mut playtest = lock(&self.playtest);
        let result = change(&mut playtest);
        self.standing.send_replace((playtest.version(), lock(&self.failure).is_some()));
        result
    }

    fn play_on(&self) -> Result<()> {
        let Current { mut moves, mut state, .. } = self.current(&lock(&self.playtest));
        let mut agents = None;
        while let Some(entrant) = self.game().turn(&state).and_then(|seat| self.seating.agent(seat)) {
            let agent = agents.get_or_insert_with(|| self.seating.cell.agents())[entrant].as_mut();
            let turn = Turn::new(self.game(), &state, agent.sight());
            let step = decide(agent, &turn)?;
            self.game().play_unchecked(&mut state, step);
            moves.push(step);
            self.change(|playtest| playtest.save(&moves, false))?;
        }
        let due = lock(&self.playtest).due();
        let stand_ins = due.map(|game| self.seating.play(game)).transpose()?;
        // With no game due, this tries again to write any results that could not be.
        self.change(|playtest| match stand_ins {
            Some(moves) => playtest.finish(&moves),
            None => playtest.write_results(),
        })
    }

    /// What goes below the table.
    fn controls(&self, playtest: &Playtest<G>, seat: Seat, current: &Current<G>) -> Markup {
        let turn = self.game().turn(&current.state);
        let stand_ins = playtest.ending(current.game + 1).map(|end| self.game().score(&end, seat));
        let has_choice = turn == Some(seat) && self.game().legal(&current.state).forced().is_none();
        html! {
            input type="hidden" name="version" value=(playtest.version());
            @if let Some(failure) = &*lock(&self.failure) { p.error { "The game cannot go on: " (failure) ". Reload to try again." } }
            @if let Some(score) = stand_ins {
                p { "With your cards, " (self.seating.stand_in()) " would have had " (score) ". You had " (self.game().score(&current.state, seat)) "." }
                p.actions {
                    a.button.primary href=(format!("review?game={}", current.game)) { "Review your game" }
                    button name="next" value="" { "Deal the next game" }
                    a.button href="quiz" { "Food quiz" }
                }
            } @else {
                p.actions {
                    @if self.setting.allows_hints && has_choice { button type="button" data-hint { "Hint" } }
                    @if current.game > 0 && turn == Some(seat) { a href=(format!("review?game={}", current.game - 2)) { "Review the last game" } }
                }
            }
        }
    }

    /// The moves of one of the people's games that is over, and how the stand-in's ended.
    fn finished(&self, game: usize) -> Result<(Vec<Move>, G::State)> {
        let playtest = lock(&self.playtest);
        let stand_ins =
            (game.is_multiple_of(2) && game <= playtest.game()).then(|| playtest.ending(game + 1)).flatten();
        Ok((playtest.moves(game).to_vec(), stand_ins.ok_or_else(|| Error::bad_input("that game is not over"))?))
    }

    /// The moves of the game after an action of the seat to move.
    fn after(&self, Current { mut moves, mut state, .. }: Current<G>, action: Action) -> Result<Vec<Move>> {
        let game = self.game();
        let Action::Moves(steps) = action else {
            require!(game.may_go_back(&state), "that move cannot be taken back");
            moves.pop();
            return Ok(moves);
        };
        play_decision(game, &mut state, &steps)?;
        Ok([moves, steps].concat())
    }
}

/// Makes the moves of one whole decision, such as a slough.
pub(super) fn play_decision<G: SimGame>(game: &G, state: &mut G::State, steps: &[Move]) -> Result<()> {
    for (place, &step) in steps.iter().enumerate() {
        require!(place == 0 || game.goes_on(state), "that is too many for one turn");
        game.play(state, step).map_err(|_| Error::bad_input("that move is not legal"))?;
    }
    require!(!steps.is_empty() && !game.goes_on(state), "that is too few for one turn");
    Ok(())
}

impl<G: SimGame + Board> AnyTable for Table<G> {
    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn standings(&self) -> watch::Receiver<Standing> {
        self.standing.subscribe()
    }

    fn progress(&self) -> String {
        let Current { game, state, .. } = self.current(&lock(&self.playtest));
        match self.game().turn(&state) {
            Some(seat) => format!("Deal {}, waiting for {}", game / 2 + 1, self.setting.labels[seat.index()]),
            None => format!("Deal {} is over", game / 2 + 1),
        }
    }

    fn is_between_games(&self) -> bool {
        lock(&self.playtest).is_finished()
    }

    fn update(&self, seat: Seat, seen: Seen) -> Update {
        let playtest = lock(&self.playtest);
        let current = self.current(&playtest);
        let controls = self.controls(&playtest, seat, &current);
        let now = Seen {
            version: Some(playtest.version()),
            failed: Some(self.standing.borrow().1),
            game: Some(current.game),
            moves: Some(current.moves.len()),
        };
        drop(playtest);
        let seen = seen.moves.filter(|_| seen.game == now.game);
        Update {
            seen: now,
            frames: self.shown(seat).frames(self.seating.start(current.game), &current.moves, seen, &controls),
        }
    }

    fn act(&self, seat: Seat, version: u64, action: Action) -> Result<(), Refusal> {
        self.change(|playtest| {
            let current = self.current(playtest);
            let is_next = matches!(action, Action::NextGame);
            if version != playtest.version() || (!is_next && self.game().turn(&current.state) != Some(seat)) {
                return Err(Refusal::new(StatusCode::CONFLICT, "The table has moved on, so that changed nothing."));
            }
            Ok(if is_next { playtest.deal_next() } else { playtest.save(&self.after(current, action)?, true) }?)
        })
    }

    fn play_agents(&self) {
        let _turn = lock(&self.agents);
        let failure = self.play_on().err().map(|error| error.to_string());
        self.change(|_| *lock(&self.failure) = failure);
    }

    fn hint(&self, seat: Seat) -> Result<Markup> {
        let Current { state, .. } = self.current(&lock(&self.playtest));
        require!(self.game().turn(&state) == Some(seat), "it is not your turn");
        let judge = Judge::new(self.game(), None, None)?;
        let advice = advise(self.game(), &state, &judge, 0)?;
        Ok(html! {
            (self.shown(seat).values(&state, &advice, &judge, &[]))
            @if let Some(caveat) = words::caveat::<G>(self.seating.cell.level) { p.aside { (caveat) } }
        })
    }

    fn review(&self, seat: Seat, game: usize) -> Result<Markup> {
        let (moves, stand_ins) = self.finished(game)?;
        review::review(&self.shown(seat), &self.seating, game, &moves, &stand_ins)
    }

    fn retry(&self, seat: Seat, attempt: review::Attempt) -> Result<Markup> {
        let (moves, _) = self.finished(attempt.game)?;
        review::retry(&self.shown(seat), self.seating.start(attempt.game), &moves, attempt)
    }
}
