//! The cost of each part, for finding where time goes: `cargo bench -p salad-benches`.

use divan::Bencher;
use divan::counter::ItemsCount;
use salad::agents::{Agent, BATCH, Heuristic, Playable, Random, Table, play};
use salad::engine::food::Deck;
use salad::engine::master::{self, Master};
use salad::engine::solo::{self, Solo};
use salad::engine::tricks::{self, Tricks};
use salad::engine::{Deal, Rng, Seat, Worlds};

trait Usual: Playable {
    fn usual() -> Self;
}

impl Usual for Tricks {
    fn usual() -> Self {
        Self::new(&tricks::Rules::default(), 4).expect("the default rules hold")
    }
}

impl Usual for Master {
    fn usual() -> Self {
        Self::new(&master::Rules::default(), 4, &Deck::default()).expect("the default rules hold")
    }
}

impl Usual for Solo {
    fn usual() -> Self {
        Self::new(&solo::Rules::default(), &Deck::default()).expect("the default rules hold")
    }
}

#[divan::bench(types = [Tricks, Master, Solo])]
fn start<G: Usual>(bencher: Bencher<'_, '_>) {
    let game = G::usual();
    let mut deals = 0..;
    bencher.bench_local(|| game.start(Deal::new(1, deals.next().unwrap_or(0)), &[]));
}

#[divan::bench(types = [Tricks, Master, Solo])]
fn draw_a_world<G: Usual>(bencher: Bencher<'_, '_>) {
    let game = G::usual();
    let mut rng = Rng::new(1);
    let state = game.start(Deal::new(1, 0), &[]);
    let mut worlds = game.view(&state, Seat::new(0)).worlds(&mut rng).expect("seat 0 starts");
    bencher.bench_local(|| {
        divan::black_box(worlds.draw(&mut rng));
    });
}

/// Whole games. A mixed table has one heuristic, and takes no fast path.
#[divan::bench(types = [Tricks, Master, Solo], args = ["random", "heuristic", "mixed"])]
fn games<G: Usual>(bencher: Bencher<'_, '_>, table: &str) {
    let game = G::usual();
    let mut deals = 0..;
    let seats: &[u8] = match table {
        "random" => &[],
        "heuristic" => &[1; 8],
        _ => &[1],
    };
    let mut agents: [Box<dyn Agent<G>>; 2] = [Box::new(Random), Box::new(Heuristic::new(&game))];
    let mut tables = Vec::new();
    bencher.counter(ItemsCount::new(BATCH)).bench_local(|| {
        tables.clear();
        tables.extend(deals.by_ref().take(BATCH).map(|deal| Table::new(game.start(Deal::new(1, deal), &[]), seats)));
        play(&game, &mut tables, &mut agents)
    });
}

fn main() {
    divan::main();
}
