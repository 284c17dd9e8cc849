//! One game, a move at a time, with no input or output. The terminal only presents it.

pub mod advice;
pub mod coach;
pub mod judge;
pub mod review;
pub mod state;
pub mod words;

use salad_agents::{Agent, Turn};
use salad_base::{Cause, Error, Result, Subject};
use salad_engine::food::Knowledge;
use salad_engine::{Move, Seat};

use self::coach::{Coach, Decision};
use self::judge::Judge;
use self::review::Review;
use crate::games::SimGame;

/// An agent, and what messages call it.
pub struct Player<G: SimGame> {
    /// As in `agent "mc"`.
    pub name: String,
    /// It may fill several seats.
    pub agent: Box<dyn Agent<G>>,
}

/// A game in progress, in which each seat is an agent's or the caller's.
pub struct Session<G: SimGame> {
    game: G,
    players: Vec<Player<G>>,
    /// By seat: the number of its player, unless it is the caller's.
    seats: Vec<Option<usize>>,
    start: G::State,
    state: G::State,
    moves: Vec<Move>,
    /// The moves of each of the caller's decisions. A slough is one decision, and a forced move is none.
    decisions: Vec<std::ops::Range<usize>>,
}

impl<G: SimGame> Session<G> {
    /// `player` gives the number of a seat's player, or `None` for the caller.
    pub fn new(game: G, players: Vec<Player<G>>, start: G::State, player: impl Fn(Seat) -> Option<usize>) -> Self {
        let seats = Seat::all(game.players()).map(player).collect();
        Self { game, players, seats, state: start.clone(), start, moves: Vec::new(), decisions: Vec::new() }
    }

    /// The game as it stands, hidden cards and all.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The seat to move, or `None` once the game is over.
    pub fn turn(&self) -> Option<Seat> {
        self.game.turn(&self.state)
    }

    /// The caller's move, if it has only one.
    pub fn forced(&self) -> Option<Move> {
        self.game.legal(&self.state).forced().filter(|_| self.player_to_move().is_none())
    }

    fn player_to_move(&self) -> Option<usize> {
        *self.seats.get(self.turn()?.index())?
    }

    /// Makes a move for the caller. One that is not legal, or not the caller's to make, changes nothing.
    pub fn play(&mut self, step: Move) -> Result<()> {
        if let Some(player) = self.player_to_move() {
            return Err(
                Error::bad_input(format!("it is the turn of {}", self.players[player].name)).about(Subject::Move)
            );
        }
        let place = self.moves.len();
        let goes_on = self.game.goes_on(&self.state);
        let forced = self.forced().is_some();
        self.game.play(&mut self.state, step)?;
        self.moves.push(step);
        match self.decisions.last_mut().filter(|last| goes_on && last.end == place) {
            Some(begun) => begun.end += 1,
            None if forced => {}
            None => self.decisions.push(place..place + 1),
        }
        Ok(())
    }

    /// Every move so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Makes the moves of a saved game, whoever's they are.
    pub fn restore(&mut self, moves: &[Move]) -> Result<()> {
        for &step in moves {
            if self.player_to_move().is_none() {
                self.play(step)?;
            } else {
                self.game.play(&mut self.state, step)?;
                self.moves.push(step);
            }
        }
        Ok(())
    }

    /// Lets the agent whose turn it is make its move. `None` if the turn is the caller's, or the game is over.
    pub fn play_agent(&mut self) -> Result<Option<Move>> {
        let Some(player) = self.player_to_move() else { return Ok(None) };
        let Player { name, agent } = &mut self.players[player];
        let failed = |cause: Cause| Error::failed(cause).within(format!("{name} failed")).about(Subject::Agent);
        let mut step = [Move::default()];
        let turn = Turn::new(&self.game, &self.state, agent.sight());
        agent.decide(&[turn], &mut step).map_err(|cause| failed(cause.into()))?;
        self.game.play(&mut self.state, step[0]).map_err(|cause| failed(cause.into()))?;
        self.moves.push(step[0]);
        Ok(Some(step[0]))
    }

    /// Lets the agents move until it is the caller's turn, or the game is over.
    pub fn play_agents(&mut self) -> Result<()> {
        while self.play_agent()?.is_some() {}
        Ok(())
    }

    /// Whether the caller's last decision has shown it nothing yet, so that to undo it is fair.
    pub fn may_undo_fairly(&self) -> bool {
        self.decisions.last().is_some_and(|last| last.end == self.moves.len()) && self.game.may_go_back(&self.state)
    }

    /// Takes back the caller's last decision, and every move since. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(last) = self.decisions.pop() else { return false };
        self.moves.truncate(last.start);
        self.state = self.start.clone();
        self.moves.iter().for_each(|&step| self.game.play_unchecked(&mut self.state, step));
        true
    }

    /// Each legal move with its value, the best first.
    pub fn hint(&self, judge: &Judge) -> Result<Vec<(Move, f32)>> {
        Coach::new(&self.game, judge).values(&self.state)
    }

    /// The caller's costliest decisions so far, for one who knows food this well.
    pub fn review(&self, knowledge: Knowledge, judge: &Judge) -> Result<Review<G>> {
        let mut state = self.start.clone();
        let mut made = 0;
        let decisions = self.decisions.iter().map(|moves| {
            self.moves[made..moves.start].iter().for_each(|&step| self.game.play_unchecked(&mut state, step));
            made = moves.start;
            Decision { state: state.clone(), steps: self.moves[moves.clone()].to_vec() }
        });
        review::review(&self.game, &decisions.collect::<Vec<_>>(), knowledge, &judge.of_game())
    }
}

#[cfg(test)]
mod tests {
    use salad_agents::Random;
    use salad_engine::tricks::{Rules, Tricks};
    use salad_engine::{Deal, Game};

    use super::*;

    #[test]
    fn a_decision_is_undone_whole_with_the_moves_that_followed_it() {
        let game = Tricks::new(&Rules::default(), 4).unwrap();
        let start = game.start(Deal::new(1, 0), &[]);
        let own = game.turn(&start).unwrap();
        let random = Player { name: "random".to_owned(), agent: Box::new(Random) };
        let mut session = Session::new(game.clone(), vec![random], start.clone(), |seat| (seat != own).then_some(0));
        let lowest = |session: &Session<Tricks>| game.legal(session.state()).iter().next().unwrap();

        assert_eq!(session.play(Move::new(15)).unwrap_err().subject(), Subject::Move);
        assert!(!session.undo());
        for fair in [true, true, false] {
            session.play(lowest(&session)).unwrap();
            assert_eq!(session.may_undo_fairly(), fair);
        }
        assert!(session.play(lowest(&session)).is_err(), "the turn is an agent's");
        session.play_agents().unwrap();
        assert_eq!(session.turn(), Some(own));
        let judge = Judge::new(&game, None, Some(4)).unwrap();
        assert_eq!(session.hint(&judge).unwrap().len(), game.legal(session.state()).len());
        assert_eq!(session.review(Knowledge::default(), &judge).unwrap().decisions, 1);
        assert!(session.undo());
        assert_eq!(*session.state(), start);
    }
}
