//! Agents of our own and built-in ones, at tables.

use std::sync::Arc;

use salad_agents::{Agent, AgentError, Fault, Goal, Heuristic, Learned, Model, ModelError, Playable, Random};
use salad_agents::{Search, Sight, Table, Turn, play};
use salad_engine::food::Deck;
use salad_engine::master::{self, Master};
use salad_engine::solo::{self, Solo};
use salad_engine::tricks::{self, Tricks};
use salad_engine::{Deal, Game, Move, Rng, Seat};

use crate::{advance, fixture, scores};

/// Makes the first legal move of any game.
pub struct First;

impl<G: Game> Agent<G> for First {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            *step = turn.legal().iter().next().unwrap();
        }
        Ok(())
    }
}

/// Makes the move whose name comes first.
pub struct Reader;

impl<G: Game> Agent<G> for Reader {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            *step = turn.view().legal().iter().min_by_key(|&step| turn.move_name(step).unwrap()).unwrap();
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        Sight::Names
    }
}

pub struct Broken;

impl<G: Game> Agent<G> for Broken {
    fn decide(&mut self, _: &[Turn<'_, G>], _: &mut [Move]) -> Result<(), AgentError> {
        Err(AgentError::new(0, "out of ideas"))
    }
}

fn two_hands() -> Tricks {
    Tricks::new(&tricks::Rules::default(), 4).unwrap().only_hands(&["all", "solitaire"]).unwrap()
}

fn master() -> Master {
    Master::new(&master::Rules::default(), 3, &Deck::default()).unwrap()
}

fn solo() -> Solo {
    Solo::new(&solo::Rules::default(), &Deck::default()).unwrap()
}

/// The scores of a whole game with the agent in seat 0, and `Random` in the others.
fn against_random<G: Game>(game: &G, mut agent: impl Agent<G>) -> Vec<i32> {
    let mut agents: [&mut dyn Agent<G>; 2] = [&mut agent, &mut Random];
    let mut tables = [Table::new(game.start(Deal::new(7, 0), &[]), &[0, 1, 1, 1])];
    play(game, &mut tables, &mut agents).unwrap();
    assert_eq!(game.turn(&tables[0].state), None);
    scores(game, &tables[0].state)
}

#[test]
fn our_own_agents_play() {
    assert_eq!(against_random(&two_hands(), First), [90, 115, 135, 40]);
    assert_eq!(against_random(&master(), Reader), [0, 3, 1]);
    assert_eq!(against_random(&solo(), First), [1]);
}

#[test]
fn the_built_in_agents_play_tricks_as_they_did() {
    let game = two_hands();
    assert_eq!(against_random(&game, Random), [135, 225, 65, -45]);
    assert_eq!(against_random(&game, Heuristic::new(&game)), [-20, 335, 65, 0]);
    assert_eq!(against_random(&game, Search::flat(&game, 8)), [55, 385, 40, -100]);
    assert_eq!(against_random(&game, Search::flat(&game, 8).goal(&game, Goal::AvoidLast)), [55, 385, 40, -100]);
    assert_eq!(against_random(&game, Search::tree(&game, 16).goal(&game, Goal::Win)), [-20, 255, 165, -20]);
    assert_eq!(against_random(&game, Search::cheater(&game, 4).goal(&game, Goal::Points)), [-15, 210, 115, 70]);
}

fn assert_all_agents_finish<G: Playable>(game: &G) -> Result<(), ModelError> {
    let agents: [Box<dyn Agent<G>>; 5] = [
        Box::new(Heuristic::new(game)),
        Box::new(Search::flat(game, Search::<G>::WORLDS.min(2))),
        Box::new(Search::tree(game, Search::<G>::ITERATIONS.min(4))),
        Box::new(Search::cheater(game, 2)),
        Box::new(Learned::new(game, Arc::new(Model::embedded::<G>()?))?),
    ];
    let sights = agents.each_ref().map(Agent::sight);
    assert_eq!(sights, [Sight::View, Sight::View, Sight::View, Sight::Everything, Sight::View]);
    for agent in agents {
        assert_eq!(against_random(game, agent).len(), game.players());
    }
    Ok(())
}

#[test]
fn the_built_in_agents_play_every_game() -> Result<(), ModelError> {
    assert_all_agents_finish(&Tricks::new(&tricks::Rules::default(), 4).unwrap().only_hands(&["all"]).unwrap())?;
    assert_all_agents_finish(&master())?;
    assert_all_agents_finish(&solo())?;
    let talker = Heuristic::new(&master()).honesty(1.0).trust(0.5);
    assert_eq!(against_random(&master(), talker).into_iter().max(), Some(3));
    Ok(())
}

#[test]
fn a_search_appraises_every_legal_move() -> Result<(), AgentError> {
    let game = two_hands();
    let mut state = game.start(Deal::new(7, 0), &[]);
    advance(&game, &mut state, 12);
    let view = game.view(&state, game.turn(&state).unwrap());
    let values: Vec<(Move, f32)> = Search::flat(&game, 8).appraise(view, &mut Rng::new(1))?;
    assert_eq!(values.len(), 13);
    assert!(values.iter().all(|&(step, value)| view.legal().contains(step) && value.is_finite()));
    Ok(())
}

#[test]
fn a_stored_model_says_where_it_came_from() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::from_bytes(&std::fs::read(fixture("format-1/solo.safetensors"))?)?;
    let origin = model.origin();
    assert_eq!(origin.game, "solo");
    assert_eq!(origin.encoding, 1);
    assert_eq!(origin.players, [1]);
    assert!(origin.command.starts_with("salad train"));
    model.check(&solo())?;
    assert!(Learned::new(&master(), Arc::new(model)).is_err());
    assert!(Model::from_bytes(b"no model").is_err());
    Ok(())
}

#[test]
fn a_recorded_table_plays_again() -> Result<(), Box<dyn std::error::Error>> {
    let game = two_hands();
    let start = |deal| game.start(Deal::new(7, deal), &[]);
    let mut tables: Vec<Table<Tricks>> = (0..70).map(|deal| Table::new(start(deal), &[])).collect();
    tables[69].record();
    play(&game, &mut tables, &mut [Random])?;
    assert_eq!(tables.iter().map(|table| game.score(&table.state, Seat::new(0))).sum::<i32>(), 6685);
    assert_eq!(tables[69].agent(Seat::new(3)), 0);
    let mut state = start(69);
    for &step in tables[69].moves() {
        game.play(&mut state, step)?;
    }
    assert_eq!(state, tables[69].state);
    Ok(())
}

#[test]
fn a_turn_opens_only_to_its_sight() {
    let game = master();
    let state = game.start(Deal::new(7, 0), &[]);
    let plain = Turn::new(&game, &state, Sight::View);
    assert!(plain.names().is_none());
    assert_eq!(plain.move_name(Move::new(0)), None);
    assert_eq!(plain.rng().next_u64(), 12239298894324486270);
    let named = Turn::new(&game, &state, Sight::Names);
    assert!(named.names().is_some());
    assert_eq!(named.true_state(), None);
    assert_eq!(Turn::new(&game, &state, Sight::Everything).true_state(), Some(&state));
}

#[test]
fn a_fault_names_the_agent_and_the_table() {
    let game = solo();
    let mut agents: [Box<dyn Agent<Solo>>; 2] = [Box::new(Random), Box::new(Broken)];
    let mut tables = [0, 0, 1].map(|agent| Table::new(game.start(Deal::new(7, 0), &[]), &[agent]));
    let Fault { agent, table, message, .. } = play(&game, &mut tables, &mut agents).unwrap_err();
    assert_eq!(agent, 1);
    assert_eq!(table, 2);
    assert!(message.contains("out of ideas"));
}
