//! One game, played a move at a time, with hints and a review. A session does no input or output: the terminal and the
//! browser only present it.
//!
//! A *decision* is one or more moves that a player chooses together. For example, in Salad a player passes three
//! cards at the start of a hand (the *slough*), which is three moves but one decision. A move is *forced* if it is the
//! only legal one, and a forced move is no decision.

pub mod advice;
pub mod asking;
mod coach;
pub mod diagnosis;
pub mod judge;
pub mod review;
pub mod words;

use std::ops::Range;

use itertools::Itertools;
use salad_agents::internal::{check_interrupt, compiled_once};
use salad_agents::{Agent, Turn};
use salad_base::{Error, Result, Subject, require};
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Seat};

use self::advice::Advice;
use self::coach::Coach;
use self::diagnosis::Lesson;
use self::judge::Judge;
use self::review::{Case, Decision, Help, JudgedDecision, KnownPlayer, Review};
use crate::games::SimGame;

/// How many lessons a review names at most.
const LESSONS: usize = 5;

/// The state in which `seat` takes its next decision, if it can take that decision now.
///
/// The engine takes hidden choices, such as sloughs, one seat after another, but people make them all at once. For a
/// seat whose turn in such a phase is still to come, the seats before it get made-up moves, which it cannot see.
pub fn on_turn<G: SimGame>(game: &G, state: &G::State, seat: Seat) -> Option<G::State> {
    let mut state = state.clone();
    while game.turn(&state)? != seat {
        let step = game.legal(&state).iter().next().filter(|_| game.is_simultaneous(&state))?;
        game.play_unchecked(&mut state, step);
        game.is_simultaneous(&state).then_some(())?;
    }
    Some(state)
}

/// An agent, and what messages call it.
pub struct Player<G: SimGame> {
    /// For example, `agent "mc"`.
    pub name: String,
    /// One agent may fill several seats.
    pub agent: Box<dyn Agent<G>>,
}

/// A game with its moves so far. Each seat belongs either to an agent or to the caller, who moves for the people.
pub struct Session<G: SimGame> {
    game: G,
    players: Vec<Player<G>>,
    /// For each seat, the index of its player, or `None` if the seat is the caller's.
    seats: Vec<Option<usize>>,
    start: G::State,
    state: G::State,
    moves: Vec<Move>,
    /// Where each of the caller's decisions lies in `moves`.
    decisions: Vec<Range<usize>>,
}

impl<G: SimGame> Session<G> {
    /// `player` gives the index in `players` of a seat's agent, or `None` for a seat of the caller's.
    pub fn new(game: G, players: Vec<Player<G>>, start: G::State, player: impl Fn(Seat) -> Option<usize>) -> Self {
        let seats = Seat::all(game.players()).map(player).collect();
        Self { game, players, seats, state: start.clone(), start, moves: Vec::new(), decisions: Vec::new() }
    }

    /// A session in which the caller moves for every seat.
    pub fn without_agents(game: &G, start: G::State) -> Self {
        Self::new(game.clone(), Vec::new(), start, |_| None)
    }

    /// Makes the moves of a saved game, including those of the agents' seats.
    pub fn after(mut self, moves: &[Move]) -> Result<Self> {
        compiled_once!(Session::make_all: fn(&mut Session<G>, &[Move]) -> Result<()>)(&mut self, moves)?;
        Ok(self)
    }

    fn make_all(&mut self, moves: &[Move]) -> Result<()> {
        moves.iter().try_for_each(|&step| self.make(step))
    }

    /// The game as it was dealt.
    pub fn start(&self) -> &G::State {
        &self.start
    }

    /// The game as it stands, hidden cards and all.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// Every move so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The seat to move, or `None` once the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.game.turn(&self.state)
    }

    /// The seat's score so far.
    pub fn score(&self, seat: Seat) -> i32 {
        self.game.score(&self.state, seat)
    }

    /// The caller's move, if it is the caller's turn and the move is forced.
    pub fn forced(&self) -> Option<Move> {
        self.game.legal(&self.state).forced().filter(|_| self.player_to_move().is_none())
    }

    fn player_to_move(&self) -> Option<usize> {
        *self.seats.get(self.turn()?.index())?
    }

    /// Makes a move for whoever is to move. An illegal move is an error, and changes nothing.
    fn make(&mut self, step: Move) -> Result<()> {
        let place = self.moves.len();
        let is_callers_choice = self.player_to_move().is_none() && self.game.legal(&self.state).forced().is_none();
        let goes_on = self.game.goes_on(&self.state);
        self.game.play(&mut self.state, step)?;
        self.moves.push(step);
        match self.decisions.last_mut().filter(|last| goes_on && last.end == place) {
            Some(begun) => begun.end += 1,
            None if is_callers_choice => self.decisions.push(place..place + 1),
            None => {}
        }
        Ok(())
    }

    /// Makes a move for the caller. A move that is not legal, or not the caller's to make, changes nothing.
    pub fn play(&mut self, step: Move) -> Result<()> {
        if let Some(player) = self.player_to_move() {
            let name = &self.players[player].name;
            return Err(Error::bad_input(format!("it is the turn of {name}")).about(Subject::Move));
        }
        self.make(step)
    }

    /// Makes all the moves of one decision for `seat`. If they are not exactly one legal decision, none is made.
    pub fn play_decision(&mut self, seat: Seat, steps: &[Move]) -> Result<()> {
        require!(self.turn() == Some(seat), "it is not your turn");
        let mut trial = self.state.clone();
        for (place, &step) in steps.iter().enumerate() {
            require!(place == 0 || self.game.goes_on(&trial), "that is too many for one turn");
            self.game.play(&mut trial, step).map_err(|_| Error::bad_input("that move is not legal"))?;
        }
        require!(!steps.is_empty() && !self.game.goes_on(&trial), "that is too few for one turn");
        steps.iter().try_for_each(|&step| self.play(step))
    }

    /// Lets the agent whose turn it is make one move. Returns `None` if it is the caller's turn, or the game is over.
    pub fn play_agent(&mut self) -> Result<Option<Move>> {
        let Some(player) = self.player_to_move() else { return Ok(None) };
        let Player { name, agent } = &mut self.players[player];
        let turn = Turn::new(&self.game, &self.state, agent.sight());
        let step = asking::decide(agent.as_mut(), &turn);
        let step = step.map_err(|error| error.within(format!("{name} failed")).about(Subject::Agent))?;
        self.make(step).map(|()| Some(step))
    }

    /// Lets the agents move until it is the caller's turn, or the game is over.
    pub fn play_agents(&mut self) -> Result<()> {
        while self.play_agent()?.is_some() {}
        Ok(())
    }

    /// Takes back the caller's last decision, if that is fair, and returns whether it was. It is fair while nobody has
    /// moved since and the decision has revealed nothing, as in the middle of a slough.
    pub fn undo(&mut self) -> bool {
        let is_fair = |last: &mut Range<usize>| last.end == self.moves.len() && self.game.may_go_back(&self.state);
        let Some(last) = self.decisions.pop_if(is_fair) else { return false };
        self.moves.truncate(last.start);
        self.state = self.start.clone();
        self.moves.iter().for_each(|&step| self.game.play_unchecked(&mut self.state, step));
        true
    }

    /// Each legal move with the judge's value of it, the best first.
    pub fn values(&self, judge: &Judge) -> Result<Vec<(Move, f32)>> {
        compiled_once!(Session::search: fn(&Session<G>, &Judge) -> Result<Vec<(Move, f32)>>)(self, judge)
    }

    fn search(&self, judge: &Judge) -> Result<Vec<(Move, f32)>> {
        Coach::new(&self.game, judge).values(&self.state, 0)
    }

    /// The same [values](Self::values), each with its confidence interval and a reason. This takes longer.
    pub fn advice(&self, judge: &Judge) -> Result<Vec<Advice>> {
        advice::advise(&self.game, &self.state, judge, 0)
    }

    /// [Advice](Self::advice) for a person in the middle of a game. In the food games it makes no guess from a food's
    /// name, since a simulated guess would give away something of the food's true values.
    pub fn hint(&self, judge: &Judge) -> Result<Vec<Advice>> {
        let blind = coach::reseated(&self.game, &self.state, Knowledge::BLIND, &mut Rng::new(0));
        advice::advise(&self.game, &blind, judge, 0)
    }

    /// Each of the caller's decisions for `seat`, with its place among the moves.
    fn decisions_of(&self, seat: Seat) -> Vec<(Range<usize>, Decision<G>)> {
        let mut state = self.start.clone();
        let mut made = 0;
        let own = self.decisions.iter().filter_map(|moves| {
            self.moves[made..moves.start].iter().for_each(|&step| self.game.play_unchecked(&mut state, step));
            made = moves.start;
            let decision = || Decision { state: state.clone(), steps: self.moves[moves.clone()].to_vec() };
            (self.game.turn(&state) == Some(seat)).then(|| (moves.clone(), decision()))
        });
        own.collect()
    }

    /// Judges the decisions so far of the person in `seat`, beside the moves that the `known` players would have made.
    /// `watch` is shown the review so far after each decision.
    pub fn review(
        &self,
        seat: Seat,
        help: &Help,
        judge: &Judge,
        known: &mut [KnownPlayer<G>],
        watch: &mut dyn FnMut(&Review),
    ) -> Result<Review> {
        let judge = &judge.of_game();
        let case = Case { game: &self.game, decisions: self.decisions_of(seat), help, judge, known, watch };
        compiled_once!(review::review: fn(Case<'_, G>) -> Result<Review>)(case)
    }

    /// The costliest decisions of a review, for a person who is taken to have this `knowledge` of food. If the searches
    /// are interrupted, these are the lessons that were ready by then, and the second value is false.
    pub fn lessons(
        &self,
        seat: Seat,
        review: &Review,
        knowledge: Knowledge,
        judge: &Judge,
    ) -> Result<(Vec<Lesson<G>>, bool)> {
        let explain = compiled_once!(
            diagnosis::lesson: fn(&G, Decision<G>, &JudgedDecision, Knowledge, &Judge) -> Result<Lesson<G>>
        );
        let costly = self.decisions_of(seat).into_iter().filter_map(|(places, decision)| {
            Some((decision, review.decisions.iter().find(|own| own.is_costly && own.after == places.start)?))
        });
        let mut lessons = Vec::new();
        for (decision, judged) in costly.sorted_by(|a, b| b.1.loss.total_cmp(&a.1.loss)).take(LESSONS) {
            match explain(&self.game, decision, judged, knowledge, &judge.of_game()) {
                Err(_) if check_interrupt().is_err() => return Ok((lessons, false)),
                lesson => lessons.push(lesson?),
            }
        }
        Ok((lessons, true))
    }
}

#[cfg(test)]
mod tests {
    use salad_agents::Random;
    use salad_engine::tricks::{Rules, Tricks};
    use salad_engine::{Deal, Game};

    use super::*;

    #[test]
    fn a_decision_is_made_whole_and_undone_only_while_that_is_fair() {
        let game = Tricks::new(&Rules::default(), 4).unwrap();
        let start = game.start(Deal::new(1, 0), &[]);
        let own = game.turn(&start).unwrap();
        let random = Player { name: "random".to_owned(), agent: Box::new(Random) };
        let mut session = Session::new(game.clone(), vec![random], start.clone(), |seat| (seat != own).then_some(0));
        let lowest = |session: &Session<Tricks>| game.legal(session.state()).iter().next().unwrap();

        assert_eq!(session.play(Move::new(15)).unwrap_err().subject(), Subject::Move);
        assert!(!session.undo());
        for cards in [1, 2] {
            (0..cards).for_each(|_| session.play(lowest(&session)).unwrap());
            assert!(session.undo());
            assert_eq!(*session.state(), start);
        }
        let cards: Vec<Move> = game.legal(&start).iter().collect();
        for wrong in [&cards[..0], &cards[..2], &cards[..4], &[cards[0]; 3]] {
            assert!(session.play_decision(own, wrong).is_err() && session.moves().is_empty());
        }
        session.play_decision(own, &cards[..3]).unwrap();
        assert!(!session.undo());
        assert!(session.play(lowest(&session)).is_err(), "the turn is an agent's");
        session.play_agents().unwrap();
        assert_eq!(session.turn(), Some(own));
        let judge = Judge::new(&game, None, Some(4)).unwrap();
        assert_eq!(session.values(&judge).unwrap().len(), game.legal(session.state()).len());
        let restored = Session::without_agents(&game, start).after(session.moves()).unwrap();
        for session in [session, restored] {
            assert_eq!(session.review(own, &Help::default(), &judge, &mut [], &mut |_| ()).unwrap().decisions.len(), 1);
        }
    }
}
