//! The heuristic and the search shoot the moon (take everything that costs points), and stop other seats from doing so.

use salad_agents::{Agent, AgentError, Heuristic, Search, Table, Turn, play};
use salad_engine::tricks::{Card, HandRules, Moon, Penalty, Phase, Rank, Rules, Suit, Tricks};
use salad_engine::{Deal, Game, Move, Seat};

fn hearts(moon: Option<Moon>) -> Tricks {
    let counts = [Penalty::Suit(Suit::Hearts), Penalty::Card(Card::new(Suit::Spades, Rank::Queen))];
    let mut rules = Rules::default();
    rules.points = counts.into_iter().zip([1, 13]).collect();
    rules.hands = vec![HandRules::new("hearts", &counts)];
    rules.unbroken = Some(Suit::Hearts);
    rules.moon = moon;
    Tricks::new(&rules, 4).unwrap()
}

/// Always goes for the moon: gives its lowest cards away, and plays its highest.
struct Shooter;

impl Agent<Tricks> for Shooter {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            let view = turn.view();
            let cards = turn.legal().iter().filter_map(Card::of);
            let winners = cards.clone().filter(|&card| view.phase() == Phase::Trick && view.would_win(card));
            let throw = cards.min_by_key(|&card| {
                (view.phase() == Phase::Trick && view.this_hand().card_points(card) > 0, card.rank())
            });
            *step = winners.max_by_key(|card| card.rank()).or(throw).unwrap().into();
        }
        Ok(())
    }
}

/// Returns how many moons seat 0 shoots, and how many points it takes above the table's mean.
fn seat_0(
    game: &Tricks,
    own: impl Agent<Tricks> + 'static,
    others: impl Agent<Tricks> + 'static,
    deals: u64,
) -> (usize, f64) {
    let mut agents: [Box<dyn Agent<Tricks>>; 2] = [Box::new(own), Box::new(others)];
    let mut tables: Vec<_> =
        (0..deals).map(|deal| Table::new(game.start(Deal::new(8, deal), &[]), &[0, 1, 1, 1])).collect();
    play(game, &mut tables, &mut agents).unwrap();
    let score = |table: &Table<Tricks>, seat: usize| game.score(&table.state, Seat::new(seat));
    let moons = tables.iter().filter(|table| table.state.moons() == 1 && score(table, 0) == 0).count();
    let lead: i32 =
        tables.iter().map(|table| 3 * score(table, 0) - (1..4).map(|seat| score(table, seat)).sum::<i32>()).sum();
    (moons, f64::from(lead) / (4 * deals) as f64)
}

#[test]
fn the_heuristic_shoots_and_gains_by_it() {
    let game = hearts(Some(Moon::new(0, 26)));
    let unaware = || Heuristic::new(&hearts(None));
    let (moons, lead) = seat_0(&game, Heuristic::new(&game), unaware(), 8000);
    let (by_chance, even) = seat_0(&game, unaware(), unaware(), 8000);
    assert!(moons > 4 * by_chance && lead < even - 0.5, "{moons} and {by_chance} moons; {lead} and {even} points");
}

#[test]
fn the_heuristic_and_the_search_stop_a_shooter() {
    let game = hearts(Some(Moon::new(0, 26)));
    let unopposed = |deals| seat_0(&game, Shooter, Heuristic::new(&hearts(None)), deals).0;
    let heuristic = seat_0(&game, Shooter, Heuristic::new(&game), 4000).0;
    assert!(3 * heuristic < 2 * unopposed(4000), "{heuristic} of {}", unopposed(4000));
    let search = seat_0(&game, Shooter, Search::flat(&game, 32), 300).0;
    assert!(3 * search < 2 * unopposed(300), "{search} of {}", unopposed(300));
}

#[test]
fn the_heuristic_does_not_go_for_a_moon_that_punishes_its_shooter() {
    let moons = |moon: Moon| {
        let game = hearts(Some(moon));
        let mut tables: Vec<_> = (0..4000).map(|deal| Table::new(game.start(Deal::new(8, deal), &[]), &[])).collect();
        play(&game, &mut tables, &mut [Heuristic::new(&game)]).unwrap();
        tables.iter().map(|table| table.state.moons()).sum::<usize>()
    };
    let [punished, rewarded] = [Moon::new(52, 0), Moon::new(0, 26)].map(moons);
    assert!(2 * punished < rewarded, "{punished} and {rewarded}");
}
