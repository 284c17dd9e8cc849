//! Builds a state of `master` from what a person has seen at a real table.

use super::{Master, Objective, Phase, State};
use crate::error::require;
use crate::food::Knowledge;
use crate::rule_set::words;
use crate::{Deal, Error, Game, MAX_PLAYERS, Move, Rng, Seat};

/// Under the rule `simultaneous`, the person writes this in the list of moves for a play that still lies face down.
const FACE_DOWN: &str = "?";

/// A game so far, by the names of its foods.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// Each seat's foods, as they were dealt.
    pub hands: Vec<Vec<String>>,
    /// The foods that have come to the top of a pile, in order. When both piles get a new top at once, the top of pile
    /// 0 is listed first.
    pub tops: Vec<String>,
    /// The objectives, in the order in which they were turned up.
    pub objectives: Vec<Objective>,
    /// Every move, by its name.
    pub moves: Vec<String>,
}

impl Known {
    /// A state that agrees with this game so far. The buried foods and the seats' guesses are drawn at random.
    pub fn state(&self, game: &Master, knowledge: Knowledge, rng: &mut Rng) -> Result<State, Error> {
        let mut state = game.start(Deal::random(rng), &[knowledge; MAX_PLAYERS]);
        self.deal(game, &mut state)?;
        self.stack_objectives(game, &mut state, rng)?;
        let mut tops = self.tops.iter();
        turn_up(game, &mut state, &[], &mut tops)?;
        for (number, name) in self.moves.iter().enumerate() {
            let in_move = |error: Error| Error::value(format!("move {}: {error}", number + 1));
            let step = named(game, &state, name, rng).map_err(in_move)?;
            let showing = state.piles.tops();
            game.play_unchecked(&mut state, step);
            turn_up(game, &mut state, &showing, &mut tops).map_err(in_move)?;
        }
        if let Some(name) = tops.next() {
            return Err(Error::value(format!("tops: after these moves, {name:?} has not come to the top yet")));
        }
        let listed = self.objectives.len();
        let turned = game.objectives.len() - state.objectives.len();
        require!(Value, listed == turned, "objectives lists {listed}, but these moves turn up {turned}");
        Ok(state)
    }

    fn deal(&self, game: &Master, state: &mut State) -> Result<(), Error> {
        let count = self.hands.len();
        require!(Value, count == game.players, "hands lists {count} seats, but the table has {}", game.players);
        for (seat, hand) in Seat::all(count).zip(&self.hands) {
            let size = game.hand_size(seat);
            require!(Value, hand.len() == size, "hands: seat {seat} is dealt {size} foods, not {}", hand.len());
        }
        state.shuffled.put_first(&game.table, self.hands.iter().flatten())
    }

    fn stack_objectives(&self, game: &Master, state: &mut State, rng: &mut Rng) -> Result<(), Error> {
        let mut rest = game.objectives.clone();
        for objective in &self.objectives {
            let place = rest.iter().position(|own| own == objective).ok_or_else(|| {
                Error::value(format!("objectives: {objective} is listed more often than the game has it"))
            })?;
            rest.remove(place);
        }
        rng.shuffle(&mut rest);
        state.objectives = rest.into_iter().chain(self.objectives.iter().rev().copied()).collect();
        state.offered.clear();
        state.turn_up_objectives(game);
        Ok(())
    }
}

/// The legal move of this name.
fn named(game: &Master, state: &State, name: &str, rng: &mut Rng) -> Result<Move, Error> {
    require!(Value, state.phase != Phase::Over, "the game is over before {name:?}");
    let legal = game.legal(state);
    if name.trim() == FACE_DOWN && game.rules.simultaneous && state.phase == Phase::Play {
        return Ok(legal.choose(rng).unwrap_or_default());
    }
    let names: Vec<String> = legal.iter().filter_map(|step| game.move_name(state, step)).collect();
    let found = legal.iter().zip(&names).find(|(_, own)| own.to_lowercase() == name.trim().to_lowercase());
    let refuse = || Error::value(words::unknown(&format!("{} of seat {}", state.phase, state.turn), name, &names));
    found.map(|(step, _)| step).ok_or_else(refuse)
}

/// Swaps cards within the piles, so that each top that is not in `showing` becomes the next food of `names`.
fn turn_up<'a>(
    game: &Master,
    state: &mut State,
    showing: &[u8],
    names: &mut impl Iterator<Item = &'a String>,
) -> Result<(), Error> {
    let mut settled = showing.to_vec();
    for pile in 0..2 {
        let top = state.piles.tops()[pile];
        if showing.contains(&top) {
            continue;
        }
        let name = names.next().ok_or_else(|| Error::value(format!("tops lacks the new top of pile {pile}")))?;
        let card = state.shuffled.card_of(&game.table, name)?;
        let is_buried = !settled.contains(&card) && state.piles.piles.iter().any(|pile| pile.contains(&card));
        require!(Value, is_buried, "tops: {name:?} cannot come to the top, since it is already out");
        for place in state.piles.piles.iter_mut().flatten().filter(|place| [top, card].contains(place)) {
            *place = if *place == top { card } else { top };
        }
        settled.push(card);
    }
    Ok(())
}
