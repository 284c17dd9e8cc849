//! Prints the steps a second of the `tricks` environment on one thread, with every observation and mask written.
//!
//! The caller plays every seat at random, and its time counts too. Forced moves are not steps.

use std::error::Error;
use std::time::{Duration, Instant};

use salad::engine::Rng;
use salad::engine::tricks::{Rules, Tricks};
use salad::environment::Environment;

const GAMES: usize = 1024;

fn steps_a_second() -> Result<f64, salad::Error> {
    let mut environment = Environment::new(Tricks::new(&Rules::default(), 4)?, GAMES)?;
    let (mut arrays, mut rng, mut actions) = (environment.arrays(), Rng::new(1), [0; GAMES]);
    environment.reset(1, arrays.view_mut())?;
    let (began, mut steps) = (Instant::now(), 0);
    while began.elapsed() < Duration::from_millis(500) {
        for (action, mask) in actions.iter_mut().zip(arrays.masks.as_slice().unwrap_or_default().chunks_exact(52)) {
            // The first legal card from a random place on: cheap, and uneven, which no step minds.
            let legal = mask.iter().rev().fold(0_u64, |bits, &legal| bits << 1 | u64::from(legal));
            let from = rng.below(52) as u32;
            *action = ((legal.rotate_right(from).trailing_zeros() + from) % 64) as usize;
        }
        environment.step(&actions, arrays.view_mut())?;
        steps += GAMES;
    }
    Ok(steps as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:.0}", rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(steps_a_second)?);
    Ok(())
}
