//! Prints the steps a second of the `tricks` environment on one thread, with every observation and mask written.
//!
//! The caller plays every seat at random, or with the argument `heuristic`, one seat against three of those. Its time
//! counts too, and forced moves are not steps.

use std::error::Error;
use std::time::{Duration, Instant};

use salad::agents::Heuristic;
use salad::engine::Rng;
use salad::engine::tricks::{Rules, Tricks};
use salad::environment::Environment;

const GAMES: usize = 1024;

/// Time for every game to have ended once, so that the arrays' pages have all been touched.
const WARM_UP: Duration = Duration::from_millis(150);

/// Eight flags at a time: the product gathers a bit from each byte.
fn bits(mask: &[bool; 52]) -> u64 {
    [0, 8, 16, 24, 32, 40, 44].into_iter().fold(0, |bits, start| {
        let flags = u64::from_le_bytes(std::array::from_fn(|flag| u8::from(mask[start + flag])));
        bits | flags.wrapping_mul(0x0102_0408_1020_4080) >> 56 << start
    })
}

fn steps_a_second() -> Result<f64, salad::Error> {
    let mut environment = Environment::new(Tricks::new(&Rules::default(), 4)?, GAMES)?;
    if std::env::args().nth(1).is_some_and(|opponent| opponent == "heuristic") {
        environment = environment.against(Heuristic::new);
    }
    let mut arrays = environment.arrays();
    let mut rng = Rng::new(1);
    let mut actions = [0; GAMES];
    environment.reset(1, arrays.view_mut())?;
    let warm = Instant::now() + WARM_UP;
    let mut began = Instant::now();
    let mut steps = 0;
    while Instant::now() < warm + Duration::from_millis(500) {
        if Instant::now() < warm {
            began = Instant::now();
            steps = 0;
        }
        for (action, mask) in actions.iter_mut().zip(arrays.masks.as_slice().unwrap_or_default().as_chunks().0) {
            // The first legal card from a random place on: cheap, and uneven, which no step minds.
            let legal = bits(mask);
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
