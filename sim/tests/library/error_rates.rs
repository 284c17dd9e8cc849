//! Whole runs, repeated on many seeds, to count how often their claims are wrong.

use salad::agents::{Agent, AgentError, Turn};
use salad::engine::Move;
use salad::engine::tricks::Tricks;
use salad::summary::Verdict;
use salad::{Config, Run, Summary};

/// Plays at random, like `random`, but seldom the same card.
struct OtherRandom;

impl Agent<Tricks> for OtherRandom {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            let mut rng = turn.rng();
            rng.next_u64();
            *step = turn.legal().choose(&mut rng).unwrap();
        }
        Ok(())
    }
}

fn play(config: Config, seed: u64) -> Summary {
    Run::new(config.seed(seed).threads(1)).unwrap().play().unwrap()
}

#[test]
fn equal_agents_that_play_differently_are_told_apart_at_most_one_time_in_twenty() {
    let config = Config::compare("tricks").hands(["no_kings"]).agents(["random", "other"]).margin(0.0).games(4000);
    let config = config.define("other", |_: &Tricks| OtherRandom);
    let told_apart = |seed: &u64| {
        let Summary::Comparison(found) = play(config.clone(), *seed) else { unreachable!() };
        assert!(found.difference != Some(0.0) || *seed > 0);
        found.verdict == Verdict::Stronger
    };
    let errors = (0..400).filter(told_apart).count();
    println!("{errors} of 400 were told apart");
    assert!(errors <= 20, "{errors}");
}

#[test]
fn seats_of_a_fair_game_are_seldom_accused() {
    // Each seat starts one of four equal hands, so none can be favoured.
    let hands: Vec<String> = (0..4).map(|hand| format!("{{name='h{hand}',counts=['queens']}}")).collect();
    let config =
        Config::tournament("tricks").agents(["random"]).set("hands", &format!("[{}]", hands.join(","))).unwrap();
    let accused = |seed: &u64| {
        let Summary::Tournament(found) = play(config.clone().games(200), *seed) else { unreachable!() };
        let mut seats = found.balance.iter().filter(|figure| figure.figure == "seat_wins");
        seats.any(|seat| seat.ci.is_some_and(|[low, high]| low > 0.0 || high < 0.0))
    };
    let errors = (0..600).filter(accused).count();
    assert!((12..=42).contains(&errors), "{errors} of 600");
}
