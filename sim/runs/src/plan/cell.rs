//! A *cell* is one setting of a run: a game under its rules, and who plays it. A tournament has one cell, and a sweep
//! has one for each combination of its varied values.
//!
//! An *entrant* is one distinct agent, which may fill several seats. A *ladder* is a fixed list of agents from weak to
//! strong, whose games measure how much skill counts.

use arrayvec::ArrayVec;
use itertools::Itertools;
use salad_agents::{Agent, Fault, Sight};
use salad_base::{Error, Result, Subject};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;
use salad_engine::{Deal, MAX_PLAYERS, Seat};
use salad_play::games::figures::layout::CounterLayout;
use salad_play::games::figures::table::TableSetup;
use salad_play::games::{SetupOptions, SimGame};
use salad_play::roster::Memory;
use salad_play::session::{Player, Session};
use salad_stats::summary::Metric;
use salad_tables::decks::Serving;
use salad_tables::profiles;

use super::assets::AssetCache;
use super::checks::check_game;
use super::draft::Draft;
use super::entrant::{Entrant, EntrantCache, entrants_of};
use super::schedule::Schedule;
use crate::config::grid::Variant;
use crate::config::ladder::IN_PLACE_OF_LEARNED;
use crate::config::{Command, Config, Figures};

/// The costly figures are counted in each of the first `ALL_AT_FIRST` deals, and then in one deal in `THEN_ONE_IN`.
const ALL_AT_FIRST: u64 = 4096;
const THEN_ONE_IN: u64 = 61;

/// How much a cell gathers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Each agent's and each seat's results.
    Standings,
    /// Also the counters of the balance figures, and how each pair of agents did against each other.
    Table,
    /// Cards and foods too, in a sample of the deals.
    Sampled,
    /// Cards and foods in every deal.
    All,
    /// The counters, and the habits of the agents.
    Habits,
}

pub struct Cell<G: SimGame> {
    /// The value that each varied key has here.
    pub set: Vec<(String, toml::Value)>,
    pub game: G,
    pub entrants: Vec<Entrant<G>>,
    /// The entrant at each place in the list of agents.
    pub listed: Vec<u8>,
    /// The knowledge of a seat that has none of its own.
    pub level: Knowledge,
    /// Each entrant's knowledge of food.
    pub knowledge: Vec<Knowledge>,
    /// Whether any entrant has a handicap other than 0.
    pub has_handicaps: bool,
    /// How much of the game each entrant is allowed to see.
    pub(crate) sights: Vec<Sight>,
    pub schedule: Schedule,
    pub(crate) detail: Detail,
    /// Whether a sample of the games keeps the points of each hand as it was played, for the figures that need those.
    keeps_points: bool,
    pub(crate) counters: CounterLayout,
    pub deck: Option<Deck>,
    pub serving: Option<Serving>,
    /// The names in the deck, sorted.
    pub foods: Vec<String>,
}

impl<G: SimGame> Cell<G> {
    pub(super) fn new(
        Variant { set, config }: &Variant,
        draft: &mut Draft,
        known: &mut EntrantCache<G>,
    ) -> Result<Self> {
        check_game(&G::FACTS, &config.setting)?;
        let Draft { assets, notices, seed, .. } = draft;
        let (entrants, list) = entrants_of(config, assets, known)?;
        let rules = config.setting.rules.of::<G>()?;
        let (deck, serving) = G::FACTS.has_food.then(|| assets.deck(config)).transpose()?.unzip();
        let players = config.setting.seats().unwrap_or(G::FACTS.usual_players);
        let nutrient = config.setting.nutrients.first().copied().unwrap_or(NutrientRule::Choose);
        let setting = SetupOptions { players, hands: &config.setting.hands, deck: deck.as_ref(), nutrient };
        let mut game = G::set_up(&rules, &setting).map_err(|error| config.setting.rules.locate(error))?;

        let source = config.setting.knowledge.first().cloned().unwrap_or_default();
        let level = G::FACTS.has_food.then(|| assets.knowledge(&source, config)).transpose()?.unwrap_or_default();
        let knowledge = entrants.iter().map(|entrant| entrant.knowledge.unwrap_or(level)).collect_vec();
        for name in knowledge.iter().chain([&level]).filter(|&&own| !profiles::is_people(own)).map(Knowledge::to_string)
        {
            if let Some((profile, deck)) = assets.profiles.get(&name).zip(deck.as_ref()) {
                game = game.with_profile(profile)?;
                notices.extend(profiles::notices(profile, deck));
            }
        }

        for points in entrants.iter().filter_map(|entrant| entrant.handicap) {
            game = game.with_handicap(points).map_err(|error| error.about(Subject::Agent))?;
        }

        notices.extend(config.setting.rules.notice().into_iter().chain(game.notices()));
        for entrant in &entrants {
            if !G::FACTS.has_food && entrant.knowledge.is_some() {
                notices.push(format!("knowledge changes nothing in {}", G::NAME));
            }
            notices.extend(entrant.check_models(&game, config)?);
            if entrant.uses_heuristic {
                let revisions = assets.revisions.entry(entrant.label.clone()).or_default();
                *revisions = game.heuristic_revisions().max(*revisions);
            }
        }
        let schedule = match config.command() {
            Command::Compare => Schedule::mirrored(players),
            _ => Schedule::new(&list, players, *seed)?,
        };
        let detail = match (config.command(), config.run.figures.unwrap_or_default()) {
            (Command::Tournament | Command::Sweep | Command::Tune | Command::Check, Figures::All) => Detail::All,
            (Command::Strategy, Figures::All) => Detail::Habits,
            (Command::Tournament, Figures::Sampled) => Detail::Sampled,
            // A sweep's differences come from the counters, and its many cells would each need every card.
            (Command::Sweep | Command::Tune | Command::Strategy | Command::Check, _) => Detail::Table,
            _ => Detail::Standings,
        };
        // What a claim causes is measured by asking the next seats what they would have played without it. But an agent
        // that may have a memory must never be shown a position that did not happen.
        let remembers = entrants.iter().find(|entrant| entrant.memory != Memory::None);
        let shows_figures = detail > Detail::Standings && config.command() != Command::Strategy;
        let in_check = config.command() == Command::Check;
        let wants_talk = game.has_talk() && shows_figures && !in_check;
        notices.extend(remembers.filter(|_| wants_talk).map(|Entrant { label, .. }| {
            format!(
                "{label} cannot be asked what it would have played without a claim, so what a claim causes is left out"
            )
        }));
        let measures_talk = wants_talk && remembers.is_none();
        let in_sweep = config.command() == Command::Sweep;
        let seating = TableSetup { in_sweep, in_check, measures_talk, ..seating(&game, &entrants, &list, &schedule) };
        Ok(Self {
            set: set.clone(),
            level,
            knowledge,
            has_handicaps: entrants.iter().any(|entrant| entrant.handicap.is_some_and(|points| points != 0)),
            sights: entrants.iter().map(|entrant| (entrant.build)(&game).sight()).collect(),
            schedule,
            counters: CounterLayout::new(&game, seating),
            detail,
            keeps_points: shows_figures && game.needs_points_by_deal(),
            foods: deck.iter().flat_map(Deck::foods).map(|food| food.name.clone()).sorted().collect(),
            deck,
            serving,
            listed: list,
            entrants,
            game,
        })
    }

    /// The games of these `cells` with other built-in agents: those of a ladder, or one agent in every seat. Under
    /// rules that the built-in model was not trained on, a search stands in for `learned`.
    pub(crate) fn with_agents(cells: &[Self], agents: &[&str], seed: u64) -> Result<Vec<Self>> {
        let mut assets = AssetCache::new::<G>();
        let mut known = EntrantCache::new();
        let usual = Config::default().agents(agents.iter().copied());
        let untrained = agents.iter().map(|&agent| if agent == "learned" { IN_PLACE_OF_LEARNED } else { agent });
        let untrained = Config::default().agents(untrained);
        let reseated = |cell: &Self| {
            let (entrants, _) = entrants_of::<G>(&usual, &mut assets, &mut known)?;
            let fits = entrants.iter().all(|entrant| entrant.check_models(&cell.game, &usual).is_ok());
            let (entrants, listed) = entrants_of(if fits { &usual } else { &untrained }, &mut assets, &mut known)?;
            cell.reseated(entrants, listed, seed)
        };
        cells.iter().map(reseated).collect()
    }

    fn reseated(&self, entrants: Vec<Entrant<G>>, listed: Vec<u8>, seed: u64) -> Result<Self> {
        let schedule = Schedule::new(&listed, self.game.players(), seed)?;
        let is_ladder = entrants.len() > 1;
        let seating = TableSetup { is_ladder, ..seating(&self.game, &entrants, &listed, &schedule) };
        Ok(Self {
            set: Vec::new(),
            game: self.game.clone(),
            level: self.level,
            knowledge: vec![self.level; entrants.len()],
            has_handicaps: false,
            sights: vec![Sight::View; entrants.len()],
            detail: Detail::Table,
            keeps_points: self.keeps_points && !is_ladder,
            counters: CounterLayout::new(&self.game, seating),
            deck: None,
            serving: None,
            foods: self.foods.clone(),
            entrants,
            listed,
            schedule,
        })
    }

    /// Whether a deal is in the sample from which the costly figures come: those of cards, foods and talk, and those
    /// that need the points of each hand as it was played.
    pub fn samples(&self, deal: u64) -> bool {
        self.detail == Detail::All || deal < ALL_AT_FIRST || deal.is_multiple_of(THEN_ONE_IN)
    }

    /// Whether the effect of each claim is measured in this deal.
    #[inline]
    pub(crate) fn measures_talk(&self, deal: u64) -> bool {
        self.counters.measures_talk() && self.samples(deal)
    }

    /// Whether this deal's games keep the points of each hand as it was played, for the figures.
    #[inline]
    pub(crate) fn keeps_points(&self, deal: u64) -> bool {
        self.keeps_points && self.samples(deal)
    }

    /// Whether any entrant needs a process for each seat.
    pub(crate) fn seats_processes(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.memory == Memory::OwnSeat)
    }

    /// One thread's copy of each entrant.
    pub fn agents(&self) -> Vec<Box<dyn Agent<G>>> {
        self.entrants.iter().map(|entrant| (entrant.build)(&self.game)).collect()
    }

    /// The start of a game with these entrants in its seats.
    #[inline]
    pub fn start(&self, deal: Deal, seats: &[u8]) -> G::State {
        let mut state = self.with_knowledge(seats, |knowledge| self.game.start(deal, knowledge));
        if self.has_handicaps {
            self.give_handicaps(&mut state, seats);
        }
        state
    }

    /// Does what [`start`](Self::start) does, but reuses a finished state of this cell's game.
    #[inline]
    pub fn restart(&self, state: &mut G::State, deal: Deal, seats: &[u8]) {
        self.with_knowledge(seats, |knowledge| self.game.restart(state, deal, knowledge));
        if self.has_handicaps {
            self.give_handicaps(state, seats);
        }
    }

    #[inline(never)]
    fn give_handicaps(&self, state: &mut G::State, seats: &[u8]) {
        for (seat, &entrant) in Seat::all(self.game.players()).zip(seats) {
            self.game.give_handicap(state, seat, self.entrants[usize::from(entrant)].handicap.unwrap_or(0));
        }
    }

    #[inline]
    fn with_knowledge<T>(&self, seats: &[u8], start: impl FnOnce(&[Knowledge]) -> T) -> T {
        let mut by_seat = ArrayVec::<Knowledge, MAX_PLAYERS>::new();
        start(match (&self.knowledge[..], seats) {
            _ if !G::FACTS.has_food => &[],
            (all, &[only]) => std::slice::from_ref(&all[usize::from(only)]),
            (all, _) => {
                by_seat.extend(seats.iter().map(|&entrant| all[usize::from(entrant)]));
                &by_seat
            }
        })
    }

    /// One game outside any run. `entrant` says who has a seat, or `None` for the caller.
    pub fn session(&self, start: G::State, entrant: impl Fn(Seat) -> Option<usize>) -> Session<G> {
        // An agent may be slow to build, so those without a seat are left out.
        let seated = Seat::all(self.game.players()).filter_map(&entrant).unique().collect_vec();
        let players = seated.iter().map(|&index| {
            let Entrant { label, build, .. } = &self.entrants[index];
            Player { name: format!("agent {label:?}"), agent: build(&self.game) }
        });
        let player = |seat: Seat| seated.iter().position(|&index| entrant(seat) == Some(index));
        Session::new(self.game.clone(), players.collect(), start, player)
    }

    /// The error for an agent's fault in the game with this `number`, which it has left in this `state`.
    pub fn failure(&self, number: u64, state: &G::State, fault: Fault) -> Error {
        let label = &self.entrants[fault.agent].label;
        let position = self.game.turn(state).map(|seat| format!("\nThe position:\n{}", self.game.render(state, seat)));
        let position = position.unwrap_or_default();
        let message = format!("agent {label:?} failed in {} game {number}: {}{position}", G::NAME, fault.message);
        Error::failure(message).because(fault).about(Subject::Agent)
    }
}

fn seating<G: SimGame>(game: &G, entrants: &[Entrant<G>], listed: &[u8], schedule: &Schedule) -> TableSetup {
    TableSetup {
        players: game.players(),
        lowest_wins: G::LOWEST_WINS,
        plays_for_wins: G::FACTS.metric == Metric::Wins,
        one_mixed_table: schedule.is_one_mixed_table(),
        is_ladder: false,
        measures_talk: false,
        in_sweep: false,
        in_check: false,
        labels: entrants.iter().map(|entrant| entrant.label.clone()).collect(),
        listed: listed.to_vec(),
    }
}
