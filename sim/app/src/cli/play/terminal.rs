//! Presents a session in the terminal: one game with a person in it, from the deal to the review.
//!
//! A *slough* is the cards that a player passes at the start of a hand of Salad. Each card is one move.

use std::collections::VecDeque;

use itertools::Itertools;
use salad_base::Result;
use salad_engine::{Deal, Move, Seat};
use salad_play::games::SimGame;
use salad_play::games::narration::{Voice, capital, counted};
use salad_play::session::Session;
use salad_play::session::judge::Judge;
use salad_play::session::review::Help;
use salad_play::session::words;
use salad_runs::plan::cell::Cell;
use salad_runs::run::playtest::Playtest;
use salad_tables::profiles::is_people;

use crate::cli::screen::{self, Left, ask, say};

const COMMANDS: [&str; 7] = [
    "  hint    what a search expects of each move",
    "  back    start a slough again, take back what you have just declared, or in solo choose another food",
    "  table   the table and your moves, again",
    "  score   the score sheet",
    "  rules   how to play, under the rules of this game",
    "  help    this",
    "  quit    leave, with a review of your decisions unless it would spoil a saved game",
];

/// What a person does when asked.
enum Response {
    Move(Move),
    /// The person has taken a decision back.
    Undone,
    Leave,
}

pub(super) struct Terminal<'a, G: SimGame> {
    cell: &'a Cell<G>,
    occasion: Occasion,
    session: Session<G>,
    person: Seat,
    judge: Judge,
    voice: Voice,
    /// The rest of a slough that was typed on one line.
    typed_ahead: VecDeque<Move>,
    /// Where the moves are saved, if anywhere.
    playtest: Option<&'a mut Playtest<G>>,
}

/// Which deal it is, and who plays it.
pub(super) struct Occasion {
    pub(super) seed: u64,
    pub(super) deal: u64,
    /// For each seat, its agent's index among the cell's entrants, or `None` for the person's seat.
    pub(super) entrants: Vec<Option<usize>>,
    /// In a game for one, the entrants that play the same deal after the person.
    pub(super) rivals: Vec<u8>,
}

impl<'a, G: SimGame> Terminal<'a, G> {
    pub(super) fn new(
        cell: &'a Cell<G>,
        occasion: Occasion,
        session: Session<G>,
        judge: Judge,
        playtest: Option<&'a mut Playtest<G>>,
    ) -> Self {
        let person = Seat::new(occasion.entrants.iter().position(Option::is_none).unwrap_or(0));
        let voice = screen::voice(Some(person));
        Self { cell, occasion, session, person, judge, voice, typed_ahead: VecDeque::new(), playtest }
    }

    /// Saves the moves, if there is a playtest. `is_own` says that the last change was the person's.
    fn save(&mut self, is_own: bool) -> Result<()> {
        self.playtest.iter_mut().try_for_each(|playtest| playtest.save(&self.session, is_own))
    }

    pub(super) fn play(mut self) -> Result<(), Left> {
        let Cell { game, entrants, .. } = self.cell;
        let others = self.occasion.entrants.iter().enumerate();
        let others = others.filter_map(|(seat, &own)| Some(format!(" Seat {seat} is {}.", entrants[own?].label)));
        let own = (game.players() > 1).then(|| format!(" You are seat {}.", self.person));
        let deal =
            Some(self.occasion.deal).filter(|&deal| deal > 0).map(|deal| format!(", deal {deal}")).unwrap_or_default();
        say([
            format!("{}, seed {}{deal}.{}", G::NAME, self.occasion.seed, own.into_iter().chain(others).join("")),
            "Type rules to learn the game, hint for advice, help for more, or quit.".to_owned(),
        ])?;
        say(self.cell.serving.map(|serving| format!("Values are {serving}.")))?;
        match self.session.moves().len() {
            0 => say(game.scene(self.session.state(), self.voice))?,
            made => say([
                format!("The game goes on after {}.", counted(made, "move")),
                game.score_sheet(self.session.state(), self.voice),
            ])?,
        }

        while self.session.turn().is_some() {
            let before = self.session.state().clone();
            let step = match self.session.play_agent()? {
                Some(step) => step,
                None => match self.own_move()? {
                    Response::Move(step) => self.session.play(step).map(|()| step)?,
                    Response::Undone => {
                        self.save(true)?;
                        continue;
                    }
                    Response::Leave => {
                        say(["You leave the game."])?;
                        if G::FACTS.has_food && self.playtest.is_some() {
                            say(["The review tells the values of foods, so it waits for the end of the game."])?;
                            return Ok(());
                        }
                        return self.review();
                    }
                },
            };
            self.save(game.turn(&before) == Some(self.person))?;
            say(game.narrate(&before, step, self.session.state(), self.voice))?;
        }
        self.playtest.iter_mut().try_for_each(|playtest| playtest.play_stand_in())?;
        self.rivals()?;
        self.review()
    }

    fn own_move(&mut self) -> Result<Response, Left> {
        match (self.typed_ahead.pop_front(), self.session.forced()) {
            (Some(step), _) => Ok(Response::Move(step)),
            (None, Some(step)) => {
                let (game, state) = (&self.cell.game, self.session.state());
                say(game.why_limited(state, self.voice))?;
                say([format!("Your only move is {}.", game.option(state, step, self.voice))])?;
                Ok(Response::Move(step))
            }
            (None, None) => self.prompt(),
        }
    }

    /// Asks until the person moves, goes back or leaves.
    fn prompt(&mut self) -> Result<Response, Left> {
        let game = &self.cell.game;
        let state = &self.session.state().clone();
        let voice = self.voice;
        let question = [vec![format!("{}:", capital(&game.task(state, voice)))], game.menu(state, voice)].concat();
        let table = [vec![String::new()], game.table(state, self.person, voice), question.clone()].concat();
        say(&table)?;
        while let Some(typed) = ask(&mut std::io::stdout())? {
            let meant = game.understand(state, &typed, voice);
            let is_letter_move = game.takes_letters(state) && meant.is_ok();
            say(match typed.to_lowercase().as_str() {
                "quit" | "exit" => break,
                // "q" could mean quit or Quinoa, and neither can be undone.
                "q" if !is_letter_move => vec!["Type quit to leave, or more of your move.".to_owned()],
                "back" if self.session.undo() => return Ok(Response::Undone),
                "back" => vec!["Your last move has been made, and cannot be taken back.".to_owned()],
                "hint" => {
                    self.playtest.iter_mut().try_for_each(|playtest| playtest.note_hint(self.person))?;
                    let moves = self.session.hint(&self.judge)?;
                    let lines = words::hint(game, state, &moves, &self.judge, voice, false);
                    lines.into_iter().chain(words::hint_caveat::<G>().map(str::to_owned)).collect()
                }
                "rules" => game.how_to_play(),
                "score" => vec![game.score_sheet(state, voice)],
                "table" => table.clone(),
                "help" | "h" | "?" if !is_letter_move => {
                    [game.how_to_answer(state)].into_iter().chain(COMMANDS).map_into().collect()
                }
                "" => question.clone(),
                _ => match meant {
                    Ok(moves) => {
                        self.typed_ahead = moves.into();
                        return Ok(self.typed_ahead.pop_front().map_or(Response::Leave, Response::Move));
                    }
                    Err(why) => vec![format!("{why} Try again, or type help.")],
                },
            })?;
        }
        Ok(Response::Leave)
    }

    /// In a game for one, each agent plays the person's deal.
    fn rivals(&self) -> Result<(), Left> {
        let Cell { entrants, knowledge, .. } = self.cell;
        for &rival in &self.occasion.rivals {
            let number = usize::from(rival);
            let label = &entrants[number].label;
            let start = self.cell.start(Deal::new(self.occasion.seed, self.occasion.deal), &[rival]);
            let mut session = self.cell.session(start, |_| Some(number));
            session.play_agents()?;
            let score = session.score(self.person);
            say([format!("On the same deal, {label} scores {score}, with knowledge {}.", knowledge[number])])?;
        }
        Ok(())
    }

    fn review(self) -> Result<(), Left> {
        let (session, person, judge) = (&self.session, &self.person, &self.judge);
        let (help, stored) = match self.playtest {
            None => (Help::default(), None),
            Some(playtest) => {
                // A playtest's verdict always goes by the usual judge, so that its games can be added up.
                let is_usual = judge.is_usual() && playtest.is_finished();
                is_usual.then(|| playtest.judge_games()).transpose()?;
                let deal = playtest.deal();
                (playtest.help(deal, *person), playtest.review(deal, *person).cloned())
            }
        };
        let review = stored.map_or_else(|| session.review(*person, &help, judge, &mut [], &mut |_| ()), Ok)?;
        let (lessons, _) = session.lessons(*person, &review, self.cell.level, judge)?;
        if !review.decisions.is_empty() {
            say([""])?;
            say(words::review(&self.cell.game, &review, &lessons, self.voice))?;
        }
        if G::FACTS.has_food && !lessons.is_empty() {
            let level = self.cell.level;
            let is_own = level.is_profile() && !is_people(level);
            let advice = if is_own { "" } else { " To use your own, take salad quiz, and give --knowledge its file." };
            say([format!("It takes your knowledge to be {level}.{advice}")])?;
        }
        Ok(())
    }
}
