//! Views as rows of numbers, moves as numbered actions, and results as rewards, for learning agents.

use crate::{Deal, Game, Move, Seat, View};

/// A game in the form that a network sees. An observation comes from the view alone.
pub trait Encoded: Game {
    /// Rises whenever an observation, an action or a reward would mean something else.
    const ENCODING: u32;

    /// How many actions there are, whatever the rules, the table or the deck.
    const ACTIONS: usize;

    /// The action that a move is, at the point that `view` shows.
    fn action(view: View<'_, Self>, step: Move) -> usize;

    /// The legal move that an action is, if it is one.
    fn move_of(view: View<'_, Self>, action: usize) -> Option<Move> {
        view.legal().iter().find(|&step| Self::action(view, step) == action)
    }

    /// The sum of a seat's rewards so far.
    fn earned(view: View<'_, Self>) -> f32;

    /// Gives `fields` each part of the observation, in order.
    #[doc(hidden)]
    fn describe(view: View<'_, Self>, fields: &mut impl Fields);

    /// The name and the length of each part of an observation. They depend on the number of players alone.
    fn layout(&self) -> Vec<(&'static str, usize)> {
        let mut layout = Layout::default();
        Self::describe(self.view(&self.start(Deal::default(), &[]), Seat::new(0)), &mut layout);
        layout.parts
    }

    /// The length of an observation.
    fn observation_size(&self) -> usize {
        self.layout().iter().map(|(_, length)| length).sum()
    }

    /// Writes the observation over `row`.
    ///
    /// # Panics
    ///
    /// If `row` is shorter than [`observation_size`](Self::observation_size).
    #[inline(always)]
    fn encode(view: View<'_, Self>, row: &mut [f32]) {
        Self::describe(view, &mut Row(row));
    }

    /// Marks the seat's legal actions in `mask`, and clears the others.
    ///
    /// # Panics
    ///
    /// If `mask` is shorter than [`ACTIONS`](Self::ACTIONS).
    #[inline(always)]
    fn mask(view: View<'_, Self>, mask: &mut [bool]) {
        mask[..Self::ACTIONS].fill(false);
        view.legal().iter().for_each(|step| mask[Self::action(view, step)] = true);
    }
}

/// Takes the parts of an observation. One description serves both to write a row and to name its parts.
pub trait Fields {
    /// The next `length` numbers, all of which the caller must write.
    fn part(&mut self, name: &'static str, length: usize) -> &mut [f32];

    #[inline(always)]
    fn numbers<const N: usize>(&mut self, name: &'static str, numbers: [f32; N]) {
        self.part(name, N).copy_from_slice(&numbers);
    }

    #[inline(always)]
    fn zeros(&mut self, name: &'static str, length: usize) -> &mut [f32] {
        let part = self.part(name, length);
        part.fill(0.0);
        part
    }

    /// A 1 at `index` among zeros.
    #[inline(always)]
    fn one_of(&mut self, name: &'static str, length: usize, index: Option<usize>) {
        for (place, number) in self.part(name, length).iter_mut().enumerate() {
            *number = f32::from(Some(place) == index);
        }
    }

    /// A number for each seat, clockwise from the viewer's.
    #[inline(always)]
    fn by_seat<G: Game>(&mut self, name: &'static str, view: View<'_, G>, number: impl Fn(Seat) -> f32) {
        for (slot, seat) in self.part(name, view.players()).iter_mut().zip(view.seat().round(view.players())) {
            *slot = number(seat);
        }
    }
}

struct Row<'a>(&'a mut [f32]);

impl Fields for Row<'_> {
    #[inline(always)]
    fn part(&mut self, _: &'static str, length: usize) -> &mut [f32] {
        let (part, rest) = std::mem::take(&mut self.0).split_at_mut(length);
        self.0 = rest;
        part
    }
}

#[derive(Default)]
struct Layout {
    parts: Vec<(&'static str, usize)>,
    scratch: Vec<f32>,
}

impl Fields for Layout {
    /// Neighbours of one name make one part.
    fn part(&mut self, name: &'static str, length: usize) -> &mut [f32] {
        match self.parts.last_mut() {
            Some((last, total)) if *last == name => *total += length,
            _ => self.parts.push((name, length)),
        }
        self.scratch.resize(length, 0.0);
        &mut self.scratch
    }
}
