//! Who may do what at a playtest's table, when several people share it.
//!
//! The engine takes one seat's move at a time, but people choose their hidden moves, such as the cards to pass on, all
//! at once. A choice that is made before the engine comes to its seat is *early*. It is saved as a note, and becomes
//! the seat's moves when its turn comes.

use salad_base::{Error, Result, require};
use salad_engine::{Move, Seat};
use salad_play::games::SimGame;
use salad_play::session::{Session, on_turn};

use super::Playtest;
use super::seating::peoples_game;
use crate::store::moves::{Event, Mover, Note};

/// A decision that a person can take now.
pub struct OpenDecision<G: SimGame> {
    /// The game with the person to move. It may have made-up moves that the person cannot see.
    pub state: G::State,
    /// The playtest's version when the decision arose. A page of that version or a later one shows this decision.
    pub version: u64,
}

/// The people's game on the latest deal.
struct Position<G: SimGame> {
    state: G::State,
    /// How many moves had been made when the decisions that are now due arose.
    since: usize,
    /// A bit for each seat that has moved.
    movers: u8,
}

impl<G: SimGame> Playtest<G> {
    fn game(&self) -> &G {
        &self.participants.cell.game
    }

    fn position(&self) -> Position<G> {
        let game = self.game();
        let mut position = Position { state: self.participants.dealt(self.deal()), since: 0, movers: 0 };
        for (place, &step) in self.moves(self.deal()).iter().enumerate() {
            let was_simultaneous = game.is_simultaneous(&position.state);
            position.movers |= game.turn(&position.state).map_or(0, |seat| 1 << seat.index());
            game.play_unchecked(&mut position.state, step);
            if !(was_simultaneous && game.is_simultaneous(&position.state)) {
                position.since = place + 1;
            }
        }
        position
    }

    /// The notes on a seat in the latest game, the newest first.
    fn notes_on(&self, seat: Seat) -> impl Iterator<Item = &Note> {
        let game = peoples_game(self.deal());
        self.file.notes.iter().rev().take_while(move |note| note.game == game).filter(move |note| note.seat == seat)
    }

    fn note(&mut self, seat: Seat, event: Event) -> Result<()> {
        self.file.note(peoples_game(self.deal()), seat, event)
    }

    /// Saves that the person in `seat` has a hint for their next decision.
    pub fn note_hint(&mut self, seat: Seat) -> Result<()> {
        self.note(seat, Event::Hint)
    }

    /// The deal that a person is looking at. Each person stays with a finished game until they leave it for the next.
    pub fn deal_of(&self, seat: Seat) -> usize {
        let has_joined = self.notes_on(seat).any(|note| note.event == Event::Joined)
            || self.position().movers >> seat.index() & 1 == 1;
        self.deal().saturating_sub(usize::from(!has_joined))
    }

    /// Takes a person from a finished game to the next, which is dealt if nobody has gone before them.
    pub fn join_next(&mut self, seat: Seat) -> Result<()> {
        if self.deal_of(seat) == self.deal() {
            self.deal_next()?;
        }
        self.note(seat, Event::Joined)
    }

    /// Whether the stand-in plays a person's seat for now.
    pub fn is_away(&self, seat: Seat) -> bool {
        let mut own = self.file.notes.iter().rev().filter(|note| note.seat == seat).map(|note| &note.event);
        own.find(|event| matches!(event, Event::Away | Event::Returned)) == Some(&Event::Away)
    }

    pub fn set_away(&mut self, seat: Seat, is_away: bool) -> Result<()> {
        self.note(seat, if is_away { Event::Away } else { Event::Returned })
    }

    /// For each seat, the entrant that now plays it, unless a person does.
    pub fn agents(&self) -> Vec<Option<usize>> {
        let substitute = |seat: Seat| self.is_away(seat).then(|| self.participants.stand_in_entrant());
        Seat::all(self.game().players())
            .map(|seat| self.participants.agent(seat).or_else(|| substitute(seat)))
            .collect()
    }

    /// The moves that a person has chosen early, while they wait for their turn.
    pub fn early_moves(&self, seat: Seat) -> Option<Vec<Move>> {
        let (after, steps) = self.notes_on(seat).find_map(|note| match &note.event {
            Event::Early(steps) => Some((note.after, steps)),
            _ => None,
        })?;
        let Position { state, since, .. } = self.position();
        let state = on_turn(self.game(), &state, seat).filter(|_| after >= since)?;
        let steps: Vec<Move> = steps.iter().copied().map(Move::new).collect();
        // The moves come from a file, which may have been edited.
        Session::without_agents(self.game(), state).play_decision(seat, &steps).is_ok().then_some(steps)
    }

    /// The decision that the table awaits from the person in `seat`, if there is one.
    pub fn open_decision(&self, seat: Seat) -> Option<OpenDecision<G>> {
        let Position { state, since, .. } = self.position();
        let state = on_turn(self.game(), &state, seat)?;
        let version = self.file.reached.get(since).copied().unwrap_or(self.version());
        (!self.is_away(seat) && self.early_moves(seat).is_none()).then_some(OpenDecision { state, version })
    }

    /// Saves a person's decision. If the `steps` are not exactly one legal decision, nothing changes.
    pub fn decide(&mut self, seat: Seat, steps: &[Move]) -> Result<()> {
        let open = self.open_decision(seat).ok_or_else(|| Error::bad_input("it is not your turn"))?;
        Session::without_agents(self.game(), open.state).play_decision(seat, steps)?;
        if self.game().turn(&self.state()) != Some(seat) {
            return self.note(seat, Event::Early(steps.iter().map(|step| step.index()).collect()));
        }
        self.add_moves(steps, Mover::Person)?;
        self.make_early_moves()
    }

    /// Takes back the last decision of the person who is to move, if that is fair.
    pub fn undo(&mut self, seat: Seat) -> Result<()> {
        let mut session = self.saved(self.deal())?;
        require!(session.turn() == Some(seat) && session.undo(), "that move cannot be taken back");
        self.save(&session, true)
    }

    /// Saves the moves of the agent whose turn it is.
    pub fn add_agents_moves(&mut self, steps: &[Move]) -> Result<()> {
        let is_substitute = self.game().turn(&self.state()).is_some_and(|seat| self.is_away(seat));
        self.add_moves(steps, if is_substitute { Mover::Substitute } else { Mover::Agent })?;
        self.make_early_moves()
    }

    /// Makes the early choices whose turn has come. Their notes are on the disk, so the moves need not be there at once.
    pub fn make_early_moves(&mut self) -> Result<()> {
        while let Some(steps) = self.game().turn(&self.state()).and_then(|seat| self.early_moves(seat)) {
            self.add_moves(&steps, Mover::Agent)?;
        }
        Ok(())
    }

    fn add_moves(&mut self, steps: &[Move], mover: Mover) -> Result<()> {
        self.file.save(peoples_game(self.deal()), &[self.moves(self.deal()), steps].concat(), mover)
    }
}
