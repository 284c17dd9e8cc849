//! One game with a person in it, from the deal to the review.

use std::collections::VecDeque;

use itertools::Itertools;
use salad_engine::{Deal, Move, Seat};

use crate::cli::advice;
use crate::cli::screen::{self, Left, ask, say};
use crate::games::SimGame;
use crate::games::narration::{Voice, capital, menu};
use crate::plan::cell::Cell;
use crate::plan::entrant::Entrant;
use crate::profiles::is_people;
use crate::session::Session;
use crate::session::advice::advise;
use crate::session::judge::Judge;

const COMMANDS: [&str; 7] = [
    "  hint    what a search expects of each move",
    "  back    start a slough again, or in solo choose another food",
    "  table   the table and your moves, again",
    "  score   the score sheet",
    "  rules   how to play, under the rules of this game",
    "  help    this",
    "  quit    leave, with a review of your decisions so far",
];

/// What a person does when asked.
enum Answer {
    Move(Move),
    Back,
    Leave,
}

pub(super) struct Terminal<'a, G: SimGame> {
    cell: &'a Cell<G>,
    session: Session<G>,
    seed: u64,
    person: Seat,
    judge: Judge,
    voice: Voice,
    /// The rest of a slough that was typed on one line.
    typed_ahead: VecDeque<Move>,
}

/// The entrant in a seat, unless the person has it.
fn entrant<G: SimGame>(cell: &Cell<G>, person: Seat, seat: Seat) -> Option<usize> {
    let place = seat.after(person, cell.game.players()).checked_sub(1)?;
    cell.listed.get(place).or(cell.listed.last()).map(|&entrant| entrant.into())
}

impl<'a, G: SimGame> Terminal<'a, G> {
    pub(super) fn new(cell: &'a Cell<G>, seed: u64, person: Seat, judge: Judge) -> Self {
        let level = |seat| entrant(cell, person, seat).map_or(cell.level, |entrant| cell.knowledge[entrant]);
        let start = cell.game.start(Deal::new(seed, 0), &Seat::all(cell.game.players()).map(level).collect_vec());
        let session = cell.session(start, |seat| entrant(cell, person, seat));
        let voice = screen::voice(Some(person));
        Self { cell, session, seed, person, judge, voice, typed_ahead: VecDeque::new() }
    }

    pub(super) fn play(mut self) -> Result<(), Left> {
        let Cell { game, entrants, .. } = self.cell;
        let others = Seat::all(game.players()).filter_map(|seat| {
            Some(format!(" Seat {seat} is {}.", entrants[entrant(self.cell, self.person, seat)?].label))
        });
        let own = (game.players() > 1).then(|| format!(" You are seat {}.", self.person));
        say([
            format!("{}, seed {}.{}", G::NAME, self.seed, own.into_iter().chain(others).join("")),
            "Type rules to learn the game, hint for advice, help for more, or quit.".to_owned(),
        ])?;
        say(self.cell.serving.map(|serving| format!("Values are {serving}.")))?;
        say(game.scene(self.session.state(), self.voice))?;

        while self.session.turn().is_some() {
            let before = self.session.state().clone();
            let step = match self.session.play_agent()? {
                Some(step) => step,
                None => match self.own_move()? {
                    Answer::Move(step) => self.session.play(step).map(|()| step)?,
                    Answer::Back => {
                        self.session.undo();
                        continue;
                    }
                    Answer::Leave => {
                        say(["You leave the game."])?;
                        return self.review();
                    }
                },
            };
            say(game.narrate(&before, step, self.session.state(), self.voice))?;
        }
        if game.players() == 1 {
            self.rivals()?;
        }
        self.review()
    }

    fn own_move(&mut self) -> Result<Answer, Left> {
        match (self.typed_ahead.pop_front(), self.session.forced()) {
            (Some(step), _) => Ok(Answer::Move(step)),
            (None, Some(step)) => {
                say([format!("Your only move is {}.", self.cell.game.option(self.session.state(), step, self.voice))])?;
                Ok(Answer::Move(step))
            }
            (None, None) => self.prompt(),
        }
    }

    /// Asks until the person moves, goes back or leaves.
    fn prompt(&mut self) -> Result<Answer, Left> {
        let game = &self.cell.game;
        let state = self.session.state();
        let voice = self.voice;
        let question =
            [vec![format!("{}:", capital(&game.task(state, voice)))], menu::lines(game, state, voice)].concat();
        let table = [vec![String::new()], game.table(state, self.person, voice), question.clone()].concat();
        say(&table)?;
        while let Some(typed) = ask()? {
            say(match typed.to_lowercase().as_str() {
                "quit" | "exit" => break,
                // It could as well be Quinoa, and neither can be undone.
                "q" => vec!["Type quit to leave, or more of your move.".to_owned()],
                "back" if self.session.may_undo_fairly() => return Ok(Answer::Back),
                "back" => vec!["Your last move has been made, and cannot be taken back.".to_owned()],
                "hint" => {
                    let moves = advise(game, state, &self.judge, 0)?;
                    let lines = advice::hint(game, state, &moves, &self.judge, voice, false);
                    lines.into_iter().chain(advice::caveat::<G>(self.cell.level)).collect()
                }
                "rules" => game.how_to_play(),
                "score" => vec![game.score_sheet(state, voice)],
                "table" => table.clone(),
                "help" | "h" | "?" => [G::HOW_TO_ANSWER].into_iter().chain(COMMANDS).map_into().collect(),
                "" => question.clone(),
                _ => match game.understand(state, &typed, voice) {
                    Ok(moves) => {
                        self.typed_ahead = moves.into();
                        return Ok(self.typed_ahead.pop_front().map_or(Answer::Leave, Answer::Move));
                    }
                    Err(why) => vec![format!("{why} Try again, or type help.")],
                },
            })?;
        }
        Ok(Answer::Leave)
    }

    /// In a game for one, each agent plays the person's deal.
    fn rivals(&self) -> Result<(), Left> {
        let Cell { game, entrants, knowledge, .. } = self.cell;
        for (number, Entrant { label, .. }) in entrants.iter().enumerate() {
            let start = self.cell.start(Deal::new(self.seed, 0), &[number as u8]);
            let mut session = self.cell.session(start, |_| Some(number));
            session.play_agents()?;
            let score = game.score(session.state(), self.person);
            say([format!("On the same deal, {label} scores {score}, with knowledge {}.", knowledge[number])])?;
        }
        Ok(())
    }

    fn review(self) -> Result<(), Left> {
        let review = self.session.review(self.cell.level, &self.judge)?;
        if review.decisions > 0 {
            say([""])?;
            say(advice::review(&self.cell.game, &review, &self.judge, self.voice))?;
        }
        if G::FACTS.has_food && !review.mistakes.is_empty() {
            let level = self.cell.level;
            let is_own = level.is_profile() && !is_people(level);
            let advice = if is_own { "" } else { " To use your own, take salad quiz, and give --knowledge its file." };
            say([format!("It takes your knowledge to be {level}.{advice}")])?;
        }
        Ok(())
    }
}
