//! One game with a person in it, from the deal to the review.

use std::collections::VecDeque;

use itertools::Itertools;
use salad_agents::{Agent, Table, Turn};
use salad_engine::food::Knowledge;
use salad_engine::{Deal, Move, Seat};

use crate::Error;
use crate::cli::screen::{self, Left, ask, say};
use crate::setup::cell::Cell;
use crate::told::coach::{Coach, Decision};
use crate::told::{Told, Voice, capital, menu};

const CARDS: &str = "Type a card, as in qh or 10d, or its number in the list. A whole slough may go on one line.";
const FOODS: &str = "Type a number from the list, or the start of a name.";
const COMMANDS: [&str; 7] = [
    "  hint    what mc expects of each move",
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

pub(super) struct Sitting<'a, G: Told> {
    cell: &'a Cell<G>,
    seed: u64,
    person: Seat,
    /// What the hints and the review take the person to know about food.
    knowledge: Knowledge,
    voice: Voice,
    /// By entrant.
    agents: Vec<Box<dyn Agent<G>>>,
    coach: Coach<'a, G>,
    /// The rest of a slough that was typed on one line.
    typed_ahead: VecDeque<Move>,
    decisions: Vec<Decision<G>>,
}

impl<'a, G: Told> Sitting<'a, G> {
    pub(super) fn new(cell: &'a Cell<G>, seed: u64, person: Seat, knowledge: Knowledge, worlds: u32) -> Self {
        let voice = screen::voice(Some(person));
        Self {
            cell,
            seed,
            person,
            knowledge,
            voice,
            agents: cell.agents(),
            coach: Coach::new(&cell.game, worlds, voice),
            typed_ahead: VecDeque::new(),
            decisions: Vec::new(),
        }
    }

    /// The entrant in a seat, unless the person has it.
    fn entrant(&self, seat: Seat) -> Option<usize> {
        let place = seat.after(self.person, self.cell.game.players()).checked_sub(1)?;
        self.cell.listed.get(place).or(self.cell.listed.last()).map(|&entrant| entrant.into())
    }

    pub(super) fn play(mut self) -> Result<(), Left> {
        let Cell { game, entrants, knowledge, .. } = self.cell;
        let voice = self.voice;
        let seats = Seat::all(game.players());
        let levels = seats.clone().map(|seat| self.entrant(seat).map_or(self.knowledge, |entrant| knowledge[entrant]));
        let mut state = game.start(Deal::new(self.seed, 0), &levels.collect_vec());
        let others = seats.filter_map(|seat| Some(format!(" Seat {seat} is {}.", entrants[self.entrant(seat)?].label)));
        let own = (game.players() > 1).then(|| format!(" You are seat {}.", self.person));
        say([
            format!("{}, seed {}.{}", G::NAME, self.seed, own.into_iter().chain(others).join("")),
            "Type rules to learn the game, hint for advice, help for more, or quit.".to_owned(),
        ])?;
        say(game.scene(&state, voice))?;

        while let Some(seat) = game.turn(&state) {
            let answer = match self.entrant(seat) {
                Some(entrant) => Answer::Move(self.agents_move(entrant, &state)?),
                None => self.own_move(&state)?,
            };
            match answer {
                Answer::Move(step) => say(game.play_aloud(&mut state, step, voice)?)?,
                Answer::Back => state = self.decisions.pop().map_or(state, |last| last.state),
                Answer::Leave => {
                    say(["You leave the game."])?;
                    return self.review();
                }
            }
        }
        if game.players() == 1 {
            self.rivals()?;
        }
        self.review()
    }

    fn agents_move(&mut self, entrant: usize, state: &G::State) -> Result<Move, Error> {
        let agent = &mut self.agents[entrant];
        let mut step = [Move::default()];
        let turn = Turn::new(&self.cell.game, state, agent.sight());
        agent.decide(&[turn], &mut step).map_err(|error| self.cell.failure(entrant, 0, error))?;
        Ok(step[0])
    }

    fn own_move(&mut self, state: &G::State) -> Result<Answer, Left> {
        let game = &self.cell.game;
        let answer = match (self.typed_ahead.pop_front(), game.legal(state).forced()) {
            (Some(step), _) => Answer::Move(step),
            (None, Some(step)) => {
                say([format!("Your only move is {}.", game.option(state, step, self.voice))])?;
                return Ok(Answer::Move(step));
            }
            (None, None) => self.converse(state)?,
        };
        if let Answer::Move(step) = answer {
            match self.decisions.last_mut().filter(|_| game.goes_on(state)) {
                Some(begun) => begun.steps.push(step),
                None => self.decisions.push(Decision { state: state.clone(), steps: vec![step] }),
            }
        }
        Ok(answer)
    }

    /// Asks until the person moves, goes back or leaves.
    fn converse(&mut self, state: &G::State) -> Result<Answer, Left> {
        let game = &self.cell.game;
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
                "back" if game.may_go_back(state) => return Ok(Answer::Back),
                "back" => vec!["Your last move has been made, and cannot be taken back.".to_owned()],
                "hint" => self.coach.hint(state)?.into_iter().chain(self.caveat()).collect(),
                "rules" => game.how_to_play(),
                "score" => vec![game.score_sheet(state, voice)],
                "table" => table.clone(),
                "help" | "h" | "?" => {
                    [if G::HAS_FOOD { FOODS } else { CARDS }].into_iter().chain(COMMANDS).map_into().collect()
                }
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

    fn caveat(&self) -> Option<String> {
        G::HAS_FOOD.then(|| match self.knowledge {
            level if level.sigma() == Some(0.0) => format!("With knowledge {level}, mc knows every food by its name."),
            level => {
                format!("mc guesses the values that you have not seen, with knowledge {level}. You may know better.")
            }
        })
    }

    /// In `solo`, each agent plays the person's deal.
    fn rivals(&mut self) -> Result<(), Left> {
        let Cell { game, entrants, knowledge, .. } = self.cell;
        for (number, entrant) in entrants.iter().enumerate() {
            let start = self.cell.start(Deal::new(self.seed, 0), &[number as u8]);
            let mut tables = [Table::new(start, &[number as u8])];
            salad_agents::play(game, &mut tables, &mut self.agents)
                .map_err(|fault| self.cell.failure(number, 0, fault.message))?;
            let label = &entrant.label;
            let score = game.score(&tables[0].state, self.person);
            say([format!("On the same deal, {label} scores {score}, with knowledge {}.", knowledge[number])])?;
        }
        Ok(())
    }

    fn review(mut self) -> Result<(), Left> {
        if !self.decisions.is_empty() {
            say([""])?;
            say(self.coach.review(&self.decisions)?.into_iter().chain(self.caveat()))?;
        }
        Ok(())
    }
}
