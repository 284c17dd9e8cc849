//! Who takes part in a playtest, and how its games are numbered.
//!
//! A playtest is a run with people in it. Each deal is played twice: first by the people, and then by a *stand-in*, an
//! agent that takes every person's seat and so shows how the same cards could have been played. In the playtest's
//! files, deal `d` is therefore games `2d` and `2d + 1`. Front ends count only deals.

use itertools::Itertools;
use salad_agents::internal::compiled_once;
use salad_agents::{Random, Table};
use salad_base::text::printable;
use salad_base::{Error, Result, require};
use salad_engine::{Deal, Move, Seat};
use salad_play::games::SimGame;
use salad_play::roster::HANDICAP;
use salad_play::session::Session;
use salad_play::spec::Spec;

use crate::config::{Command, Config};
use crate::plan::cell::Cell;
use crate::plan::{Outline, one_cell, plan};

/// The name that a person's seat has among the agents.
const PERSON: &str = "person";

pub const LONGEST_NAME: usize = 24;

/// Who has a seat: a person, or an agent as users write it.
pub enum Sitter {
    Person { name: String, handicap: Option<i32> },
    Agent(String),
}

/// A playtest's config. It lists an agent for each seat, with a placeholder for each person, and then the `extra` ones.
///
/// The first of the `extra` agents is the stand-in. With none, it is the strongest fast agent that fits.
pub fn config<G: SimGame>(base: Config, seats: Vec<Sitter>, extra: Vec<String>) -> Result<Config> {
    let mut config = base.for_command(Command::Playtest)?.players(seats.len()).games(1);
    config.lineup.agents.clear();
    let fits = |agent: &str| one_cell::<G>(&config.clone().agents([agent])).is_ok();
    let extra =
        if extra.is_empty() { vec![if fits("learned") { "learned" } else { "heuristic" }.to_owned()] } else { extra };
    for (seat, sitter) in seats.into_iter().enumerate() {
        let agent = match sitter {
            Sitter::Agent(agent) => agent,
            Sitter::Person { name, handicap } => {
                config.job.people()?.push(printable(&name.split_whitespace().join(" ")));
                let handicap = handicap.filter(|&points| points != 0).map(|points| format!(",{HANDICAP}={points}"));
                format!("{PERSON}:label={PERSON} {seat}{}", handicap.unwrap_or_default())
            }
        };
        config.lineup.agents.push(agent);
    }
    config.lineup.agents.extend(extra);
    Ok(config)
}

/// The handicap in a seat, according to the `config` of a playtest.
pub fn handicap_in(config: &Config, seat: usize) -> Option<i32> {
    Spec::parse(config.lineup.agents.get(seat)?).ok()?.get(HANDICAP)?.parse().ok()
}

/// The number of the people's game on a deal.
pub(super) fn peoples_game(deal: usize) -> usize {
    2 * deal
}

/// The number of the stand-in's game on a deal.
pub(super) fn stand_ins_game(deal: usize) -> usize {
    2 * deal + 1
}

/// A playtest's game and its players.
pub struct Participants<G: SimGame> {
    /// The rules and the entrants. An entrant is one distinct player, which may fill several seats.
    pub cell: Cell<G>,
    pub seed: u64,
    /// For each seat, whether a person has it.
    is_person: Vec<bool>,
}

impl<G: SimGame> Participants<G> {
    pub(crate) fn new(config: &Config) -> Result<(Self, Outline)> {
        compiled_once!(Participants::seat: fn(&Config) -> Result<(Participants<G>, Outline)>)(config)
    }

    fn seat(config: &Config) -> Result<(Self, Outline)> {
        let (outline, mut cells) = plan::<G>(&config.clone().define(PERSON, |_: &G| Random))?;
        let mut cell = cells.swap_remove(0);
        let players = cell.game.players();
        let is_person =
            config.lineup.agents.iter().map(|agent| Spec::parse(agent).is_ok_and(|spec| spec.name == PERSON));
        let is_person = is_person.take(players).collect_vec();
        let people = is_person.iter().positions(|&own| own).collect_vec();
        require!(!people.is_empty(), "a table needs a person in at least one seat");
        require!(
            people.len() == config.people().len() && cell.listed.len() > players,
            "the playtest's lists of agents and of people do not match"
        );
        for (seat, name) in people.into_iter().zip(config.people()) {
            require!(
                (1..=LONGEST_NAME).contains(&name.chars().count()),
                "a name must have 1 to {LONGEST_NAME} letters"
            );
            require!(cell.entrants.iter().all(|other| other.label != *name), "two players have the name {name:?}");
            cell.entrants[usize::from(cell.listed[seat])].label = printable(name);
        }
        Ok((Self { cell, seed: outline.options.seed, is_person }, outline))
    }

    pub fn people(&self) -> impl Iterator<Item = Seat> {
        self.is_person.iter().positions(|&own| own).map(Seat::new)
    }

    /// The entrant in a seat, unless a person has it.
    pub fn agent(&self, seat: Seat) -> Option<usize> {
        (!self.is_person[seat.index()]).then(|| self.cell.listed[seat.index()].into())
    }

    /// The points that a seat's total starts from.
    pub fn handicap(&self, seat: Seat) -> i32 {
        self.cell.entrants[usize::from(self.cell.listed[seat.index()])].handicap.unwrap_or(0)
    }

    /// The stand-in's label.
    pub fn stand_in(&self) -> &str {
        &self.cell.entrants[self.stand_in_entrant()].label
    }

    pub(super) fn stand_in_entrant(&self) -> usize {
        self.cell.listed[self.is_person.len()].into()
    }

    /// The label of the player in each seat when the people play.
    pub fn names(&self) -> Vec<String> {
        self.labels(peoples_game(0))
    }

    /// The state of the people's game on a deal before its first move.
    pub fn dealt(&self, deal: usize) -> G::State {
        self.start(peoples_game(deal))
    }

    /// The people's game on a deal before its first move, with agents ready to play their own seats.
    pub fn session(&self, deal: usize) -> Session<G> {
        self.cell.session(self.dealt(deal), |seat| self.agent(seat))
    }

    /// Plays the stand-in's game on a deal, and returns its moves.
    pub fn play_stand_in(&self, deal: usize) -> Result<Vec<Move>> {
        compiled_once!(Participants::stand_ins_moves: fn(&Participants<G>, usize) -> Result<Vec<Move>>)(self, deal)
    }

    fn stand_ins_moves(&self, deal: usize) -> Result<Vec<Move>> {
        let game = stand_ins_game(deal);
        let mut tables = [self.table(game, &[])?];
        let played = salad_agents::play(&self.cell.game, &mut tables, &mut self.cell.agents());
        played.map_err(|fault| self.cell.failure(game as u64, &tables[0].state, fault))?;
        Ok(tables[0].moves().to_vec())
    }

    /// The entrant in each seat of a game.
    fn entrants(&self, game: usize) -> Vec<u8> {
        let place =
            |(seat, &is_person): (usize, &bool)| if is_person && game % 2 == 1 { self.is_person.len() } else { seat };
        self.is_person.iter().enumerate().map(|seat| self.cell.listed[place(seat)]).collect()
    }

    /// The label of the player in each seat of a game.
    pub(crate) fn labels(&self, game: usize) -> Vec<String> {
        self.entrants(game).into_iter().map(|entrant| self.cell.entrants[usize::from(entrant)].label.clone()).collect()
    }

    pub(crate) fn deal(&self, game: usize) -> Deal {
        Deal::new(self.seed, game as u64 / 2)
    }

    pub(crate) fn start(&self, game: usize) -> G::State {
        let mut state = self.cell.start(self.deal(game), &self.entrants(game));
        // The stand-in has the handicap of each person whose seat it takes.
        self.people().for_each(|seat| self.cell.game.give_handicap(&mut state, seat, self.handicap(seat)));
        state
    }

    /// A game after these moves, which are checked because they come from a file.
    pub(crate) fn table(&self, game: usize, moves: &[Move]) -> Result<Table<G>> {
        let mut table = Table::new(self.start(game), &self.entrants(game));
        table.record();
        for (number, &step) in moves.iter().enumerate() {
            let refuse = |_| {
                Error::bad_input(format!("move {number} of game {game} is not legal, so its file has been changed"))
            };
            table.play(&self.cell.game, step).map_err(refuse)?;
        }
        Ok(table)
    }
}
