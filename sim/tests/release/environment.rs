//! The learning environment.

use salad::agents::{Heuristic, Random};
use salad::engine::food::{Deck, Knowledge};
use salad::engine::master::{self, Master};
use salad::engine::solo::{self, Solo};
use salad::engine::tricks::{self, Tricks};
use salad::engine::{Encoded, Game};
use salad::environment::{Arrays, ArraysMut, Environment};
use salad::ndarray::{Array1, Array2, Array3, Axis};
use salad::{Error, ErrorKind};

use crate::digest;

fn first_legal(masks: &Array2<bool>) -> Vec<usize> {
    masks.rows().into_iter().map(|mask| mask.iter().position(|&legal| legal).unwrap()).collect()
}

/// A checksum of every array over enough steps for games to end and be replaced.
fn episodes<G: Encoded>(mut games: Environment<G>) -> Result<u32, Error> {
    let mut arrays: Arrays = games.arrays();
    games.reset(1, arrays.view_mut())?;
    let mut sum = 0;
    let mut ended = 0;
    while ended < 6 {
        games.step(&first_legal(&arrays.masks), arrays.view_mut())?;
        sum = digest(sum, &arrays.observations);
        sum = digest(sum, &arrays.rewards);
        sum = digest(sum, &arrays.seats.mapv(f32::from));
        for (last, _) in arrays.final_observations.axis_iter(Axis(0)).zip(&arrays.done).filter(|(_, done)| **done) {
            sum = digest(sum, last);
            ended += 1;
        }
    }
    Ok(sum)
}

#[test]
fn a_seed_gives_the_same_episodes() -> Result<(), Error> {
    let tricks = Tricks::new(&tricks::Rules::default(), 4)?.only_hands(&["all", "solitaire"])?;
    assert_eq!(episodes(Environment::new(tricks.clone(), 3)?)?, 2864614295);
    assert_eq!(episodes(Environment::new(tricks, 3)?.against(Heuristic::new))?, 567940169);
    let master = Master::new(&master::Rules::default(), 3, &Deck::default())?;
    assert_eq!(episodes(Environment::new(master, 3)?.against(|_| Random))?, 2716686305);
    let solo = Solo::new(&solo::Rules::default(), &Deck::default())?;
    assert_eq!(episodes(Environment::new(solo, 3)?.knowledge(Knowledge::PERFECT))?, 3119069732);
    Ok(())
}

#[test]
fn it_writes_into_arrays_of_our_own() -> Result<(), Error> {
    let mut games = Environment::new(Tricks::new(&tricks::Rules::default(), 5)?, 2)?;
    let size = games.game().observation_size();
    let players = games.game().players();
    let mut observations = Array2::<f32>::zeros((2, size));
    let mut masks = Array2::from_elem((2, Tricks::ACTIONS), false);
    let mut seats = Array1::<u8>::zeros(2);
    let mut rewards = Array2::<f32>::zeros((2, players));
    let mut done = Array1::from_elem(2, false);
    let mut last = Array3::<f32>::zeros((2, players, size));
    let lent = ArraysMut::new(
        observations.view_mut(),
        masks.view_mut(),
        seats.view_mut(),
        rewards.view_mut(),
        done.view_mut(),
        last.view_mut(),
    );
    games.reset(1, lent)?;
    assert_eq!(first_legal(&masks), [8, 1]);
    assert_eq!(games.view(1).unwrap().seat().index(), usize::from(seats[1]));
    assert!(games.view(2).is_none());

    let mut arrays = games.arrays();
    games.reset(1, arrays.view_mut())?;
    assert_eq!(arrays.observations, observations);
    let before = arrays.clone();
    assert_eq!(games.step(&[99, 99], arrays.view_mut()).unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(arrays, before);
    Ok(())
}
