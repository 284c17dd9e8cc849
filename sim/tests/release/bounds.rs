//! The traits that a user's own types may derive through ours, and the constants that may size their arrays.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::UnwindSafe;
use std::str::FromStr;

use salad::environment::{Arrays, Environment};
use salad::summary::{self, Metric, Privilege, Verdict};
use salad::{Config, ErrorKind, Figures, Progress, Summary};
use salad_agents::{AgentError, Fault, Goal, Heuristic, Learned, Model, ModelError, Origin, Random};
use salad_agents::{Search, Sight, Table, Turn};
use salad_engine::food::{Deck, Food, FoodCard, Knowledge, MAX_FOODS, Names, Nutrient, Scale};
use salad_engine::master::{self, Aim, Master, Objective, Round, Tie};
use salad_engine::solo::{self, Achievement, NutrientRule, Placement, Solo};
use salad_engine::tricks::{self, Card, Cards, Hand, Penalty, Pile, Play, Players, Rank, Suit, Tricks, TwinWins};
use salad_engine::{Deal, Encoded, Game, MAX_PLAYERS, Move, Moves, Rng, Seat, View};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compiles only while each of the types has the bounds.
macro_rules! bounded {
    ([$($bounds:tt)+]: $($name:ty),+) => {
        const _: () = {
            const fn has<T: $($bounds)+>() {}
            $(has::<$name>();)+
        };
    };
}

bounded!([Copy + Debug + Default + Ord + Hash + Send + Sync]: Move, Seat, Card);
bounded!([Copy + Debug + Default + Eq + Hash + Send + Sync]: Moves, Cards, Pile);
bounded!([Copy + Debug + Default + Eq + Send + Sync]: Deal, Play, Sight, Goal, Figures, tricks::Phase);
bounded!([Copy + Debug + Ord + Hash + Display + FromStr + Serialize + DeserializeOwned]:
    Card, Suit, Rank, TwinWins, tricks::Phase, Nutrient, Aim, Tie, Objective, master::Phase, Placement, NutrientRule,
    Achievement, solo::Phase);
bounded!([Copy + Debug + Ord + Display + FromStr]: Penalty, Players);
bounded!([Copy + Debug + Default + PartialEq + Display + FromStr + Serialize + DeserializeOwned]: Knowledge);
bounded!([Copy + Debug + Eq]: ErrorKind, Progress, Metric, Verdict, Privilege);
bounded!([Copy + Debug + Send + Sync]:
    View<'static, Tricks>, View<'static, Master>, View<'static, Solo>, Food<'static>, Round<'static>, Names, Random);
bounded!([Copy + Send + Sync]: Turn<'static, Tricks>, Turn<'static, Master>, Turn<'static, Solo>);
bounded!([Clone + Debug + Send + Sync + UnwindSafe]: Tricks, Master, Solo, Hand, Scale, Rng);
bounded!([Clone + Debug + Send + Sync]:
    Config, Table<Tricks>, Table<Master>, Heuristic<Tricks>, Heuristic<Master>, Heuristic<Solo>,
    <Tricks as Game>::Worlds, <Master as Game>::Worlds, <Solo as Game>::Worlds);
bounded!([Clone + Debug + PartialEq + Send + Sync]:
    tricks::State, master::State, solo::State, Deck, Model, Summary, Arrays);
bounded!([Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned]:
    tricks::Rules, master::Rules, solo::Rules, Origin);
bounded!([Clone + Debug + PartialEq + Serialize + DeserializeOwned]:
    FoodCard, tricks::HandRules, summary::Tournament, summary::Solo, summary::Comparison, summary::Sweep,
    summary::AgentResult, summary::Standing, summary::Figure, summary::Pair, summary::Spread);
bounded!([std::error::Error + Clone + Send + Sync + 'static]:
    salad_engine::Error, salad::Error, AgentError, Fault, ModelError);
bounded!([Eq]: salad_engine::Error);
bounded!([Send]: Search<Tricks>, Search<Master>, Search<Solo>, Learned<Tricks>, Environment<Tricks>);

#[test]
fn constants_keep_their_values() {
    assert_eq!(MAX_PLAYERS, 8);
    assert_eq!(MAX_FOODS, 128);
    assert_eq!(master::HAND, 3);
    assert_eq!(master::OFFERED, 3);
    assert_eq!(master::SILENT, Move::new(3));
    assert_eq!(solo::HAND, 5);
    assert_eq!(salad_engine::VERSION, 1);
    assert_eq!([Tricks::NAME, Master::NAME, Solo::NAME], ["tricks", "master", "solo"]);
    assert_eq!([Tricks::LOWEST_WINS, Master::LOWEST_WINS, Solo::LOWEST_WINS], [true, false, false]);
    assert_eq!([Tricks::ACTIONS, Master::ACTIONS, Solo::ACTIONS], [52, 12, 137]);
    assert_eq!([Tricks::ENCODING, Master::ENCODING, Solo::ENCODING], [1, 1, 1]);
}

#[test]
fn const_functions_still_make_constants() {
    const QUEEN: Card = Card::new(Suit::Hearts, Rank::Queen);
    const HEARTS: usize = Cards::of_suit(QUEEN.suit()).len();
    const LEFT: Seat = Seat::new(3).left(4);
    const FORCED: Option<Move> = Moves::from_bits(4).forced();
    const DEAL: Deal = Deal::new(7, 0);
    const TITLE: &str = Achievement::of(16).name();
    assert_eq!(QUEEN.index(), 42);
    assert_eq!(HEARTS, 13);
    assert_eq!(LEFT, Seat::default());
    assert_eq!(FORCED, Some(Move::new(2)));
    assert_ne!(DEAL, Deal::new(7, 1));
    assert_eq!(TITLE, "Salad Master");
}
