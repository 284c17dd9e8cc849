//! How `play` gathers the turns of many games for an agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use salad_agents::internal::{Departures, Simplified};
use salad_agents::{Agent, AgentError, Random, Table, Turn, play};
use salad_engine::tricks::{Rules, Tricks};
use salad_engine::{Deal, Game, Move};

/// Plays at random, wants full batches, and counts how often it is asked for moves.
struct Batched(Arc<AtomicUsize>);

impl Agent<Tricks> for Batched {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Random.decide(turns, moves)
    }

    fn wants_full_batches(&self) -> bool {
        true
    }
}

#[test]
fn an_agent_that_wants_full_batches_gets_them_when_it_makes_mistakes_too() {
    let game = Tricks::new(&Rules::default(), 4).unwrap();
    let calls = Arc::new(AtomicUsize::new(0));
    let departures = Departures { mistakes: 0.1, ways: Vec::new(), kind: |_| 0 };
    let erring = Simplified { agent: Box::new(Batched(calls.clone())), departures };
    let mut agents: [Box<dyn Agent<Tricks>>; 2] = [Box::new(Random), Box::new(erring)];
    let mut tables: Vec<_> = (0..64).map(|deal| Table::new(game.start(Deal::new(1, deal), &[]), &[1])).collect();
    play(&game, &mut tables, &mut agents).unwrap();
    // The agent makes a quarter of a game's decisions. Without full batches, it is asked at most of them.
    let [calls, decisions] = [calls.load(Ordering::Relaxed), game.decisions(&tables[0].state) as usize];
    assert!(3 * calls < decisions, "{calls} calls for {decisions} decisions");
}
