//! What training needs to know about each game.

use salad::agents::Playable;
use salad::engine::View;
use salad::engine::master::Master;
use salad::engine::solo::Solo;
use salad::engine::tricks::Tricks;

pub(crate) trait Trained: Playable {
    /// The games of one batch, which make a few thousand decisions.
    const GAMES: usize;

    /// Brings a game's rewards near 1, for the critic.
    const REWARD: f32 = 1.0;

    /// The part of the game that a decision is in. No move changes the rewards of a later part.
    fn chapter(_: View<'_, Self>) -> usize {
        0
    }
}

impl Trained for Tricks {
    const GAMES: usize = 16;

    fn chapter(view: View<'_, Self>) -> usize {
        view.hand_index()
    }
}

impl Trained for Master {
    const GAMES: usize = 64;
}

impl Trained for Solo {
    const GAMES: usize = 128;
    const REWARD: f32 = 0.1;
}
