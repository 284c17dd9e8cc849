//! Games as numbers, for agents that learn. A seat's view becomes a row of floats, called an **observation**. A move
//! becomes an **action**, whose number means the same throughout a game. A score becomes a **reward**.

pub(crate) mod tensors;

use std::ops::Range;

use crate::error::require;
use crate::{Error, Game, Move, Seat, View};

/// A game in the form that a network sees. An observation comes from the view alone.
///
/// The encoding has versions. Version 1 is small, and cannot express every rule. Version 2 has the history of play, in
/// one layout for every number of players, and every rule of the food games. Version 3, which only `tricks` has, adds
/// trumps, forced cards and what a declarer chooses. A game starts with the first version that can express its rules.
pub trait Encoded: Game {
    /// How many actions version 1 has, whatever the number of players or the deck. See [`actions`](Self::actions).
    const ACTIONS: usize;

    /// How many actions version 2 has. Its further actions are numbered after all the actions of version 1.
    const ACTIONS_2: usize;

    /// How many actions version 3 has, in a game that has that version. They start with the actions of version 2.
    const ACTIONS_3: usize = Self::ACTIONS_2;

    /// The newest version that this game has.
    const NEWEST_ENCODING: u32 = 2;

    /// The version of this game's observations and actions.
    fn encoding(&self) -> u32;

    /// Sets the version, without checking that it can express the rules.
    #[doc(hidden)]
    fn set_encoding(&mut self, version: u32);

    /// The names of the rule settings that this game uses and that version 1 cannot express.
    fn beyond_encoding_1(&self) -> Vec<&'static str>;

    /// The names of the rule settings that this game uses and that version 2 cannot express.
    fn beyond_encoding_2(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The first version that can express the rules.
    fn least_encoding(&self) -> u32 {
        match self.beyond_encoding_2().is_empty() {
            true if self.beyond_encoding_1().is_empty() => 1,
            true => 2,
            false => 3,
        }
    }

    /// The version for a learner that needs one layout at every table: this game's own, but at least version 2.
    #[inline]
    fn full_encoding(&self) -> u32 {
        self.encoding().max(2)
    }

    /// The same game, observed in another version.
    ///
    /// # Errors
    ///
    /// [`Value`](crate::ErrorKind::Value), for a version that the game does not have, or that cannot express the rules.
    fn with_encoding(mut self, version: u32) -> Result<Self, Error> {
        let versions = if Self::NEWEST_ENCODING == 2 { "1 or 2" } else { "1, 2 or 3" };
        require!(Value, (1..=Self::NEWEST_ENCODING).contains(&version), "the encoding is {versions}, not {version}");
        let least = self.least_encoding();
        let beyond = if version == 1 { self.beyond_encoding_1() } else { self.beyond_encoding_2() };
        require!(
            Value,
            version >= least,
            "encoding {version} cannot express {}; use encoding={least}",
            beyond.join(", ")
        );
        self.set_encoding(version);
        Ok(self)
    }

    /// How many actions there are in this game's encoding.
    #[inline(always)]
    fn actions(&self) -> usize {
        Self::actions_in(self.encoding())
    }

    /// How many actions there are in the given `version`.
    #[inline(always)]
    fn actions_in(version: u32) -> usize {
        match version {
            ..=1 => Self::ACTIONS,
            2 => Self::ACTIONS_2,
            _ => Self::ACTIONS_3,
        }
    }

    /// The action number of a move, at the point of the game that `view` shows.
    fn action(view: View<'_, Self>, step: Move) -> usize;

    /// The move that an action number stands for, or `None` if that move is not legal now.
    #[inline]
    fn move_of(view: View<'_, Self>, action: usize) -> Option<Move> {
        view.legal().iter().find(|&step| Self::action(view, step) == action)
    }

    /// The sum of a seat's rewards so far.
    fn earned(view: View<'_, Self>) -> f32;

    /// The name and the length of each part of an observation. In version 1 they depend on the number of players,
    /// and in later versions on nothing.
    fn layout(&self) -> Vec<(&'static str, usize)> {
        self.layout_in(self.encoding())
    }

    /// The [`layout`](Self::layout) of the given `version`. The game's own version is ignored.
    fn layout_in(&self, version: u32) -> Vec<(&'static str, usize)>;

    /// Where the part of this name lies in an observation.
    fn part(&self, name: &str) -> Option<Range<usize>> {
        find_part(&self.layout(), name)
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
        Self::encode_in(view.game().encoding(), view, row);
    }

    /// Like [`encode`](Self::encode), but in the given `version`. The game's own version is ignored.
    fn encode_in(version: u32, view: View<'_, Self>, row: &mut [f32]);

    /// Marks the seat's legal actions in `mask`, and clears the others.
    ///
    /// # Panics
    ///
    /// If `mask` is shorter than [`actions`](Self::actions).
    #[inline(always)]
    fn mask(view: View<'_, Self>, mask: &mut [bool]) {
        mask[..view.game().actions()].fill(false);
        view.legal().iter().for_each(|step| mask[Self::action(view, step)] = true);
    }
}

/// Writes a game's `layout_in` and `encode_in`. `$version_1` and `$version_2` are the game's functions that pass the
/// parts of an observation, in that version, to a [`Fields`]. `$version_3`, if the game has that version, passes the
/// parts that follow those of version 2.
///
/// The encoder of version 1 is short enough to inline into a caller's loop. The later encoders and `layout_in`
/// are neither marked for inlining nor generic, so they are compiled once, in this crate.
macro_rules! observations {
    ($game:ty, $version_1:path, $version_2:path $(, $version_3:path)?) => {
        fn layout_in(&self, version: u32) -> Vec<(&'static str, usize)> {
            let mut list = crate::encoding::PartList::default();
            let start = crate::Game::start(self, crate::Deal::default(), &[]);
            let view = crate::Game::view(self, &start, crate::Seat::new(0));
            if version == 1 {
                $version_1(view, &mut list)
            } else {
                $version_2(view, &mut list)
            }
            $(if version > 2 {
                $version_3(view, &mut list)
            })?
            list.parts
        }

        #[inline(always)]
        fn encode_in(version: u32, view: View<'_, Self>, row: &mut [f32]) {
            #[inline(never)]
            fn encode_later(_version: u32, view: View<'_, $game>, row: &mut [f32]) {
                let mut fields = crate::encoding::Unwritten(row);
                $version_2(view, &mut fields);
                $(if _version > 2 {
                    $version_3(view, &mut fields)
                })?
            }
            match version {
                1 => $version_1(view, &mut crate::encoding::Unwritten(row)),
                _ => encode_later(version, view, row),
            }
        }
    };
}

pub(crate) use observations;

/// Where the part of this name lies in an observation of this layout.
pub fn find_part(layout: &[(&str, usize)], name: &str) -> Option<Range<usize>> {
    let index = layout.iter().position(|(part, _)| *part == name)?;
    let start = layout[..index].iter().map(|(_, length)| length).sum();
    Some(start..start + layout[index].1)
}

/// The names of the rule keys that are paired with `true`.
pub(crate) fn in_force<const N: usize>(keys: [(&'static str, bool); N]) -> Vec<&'static str> {
    keys.into_iter().filter(|(_, on)| *on).map(|(key, _)| key).collect()
}

/// Receives the named parts of an observation, in order. A game describes its observation once, and that description
/// serves both to write a row and to list the row's parts.
pub(crate) trait Fields {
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

/// The end of an observation's row, which no part has filled yet.
pub(crate) struct Unwritten<'a>(pub(crate) &'a mut [f32]);

impl Fields for Unwritten<'_> {
    #[inline(always)]
    fn part(&mut self, _: &'static str, length: usize) -> &mut [f32] {
        let (part, rest) = std::mem::take(&mut self.0).split_at_mut(length);
        self.0 = rest;
        part
    }
}

/// Notes the name and the length of each part, and throws its numbers away.
#[derive(Default)]
pub(crate) struct PartList {
    pub(crate) parts: Vec<(&'static str, usize)>,
    scratch: Vec<f32>,
}

impl Fields for PartList {
    /// Consecutive parts with the same name count as one part.
    fn part(&mut self, name: &'static str, length: usize) -> &mut [f32] {
        match self.parts.last_mut() {
            Some((last, total)) if *last == name => *total += length,
            _ => self.parts.push((name, length)),
        }
        self.scratch.resize(length, 0.0);
        &mut self.scratch
    }
}
