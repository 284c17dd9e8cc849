//! The heuristic and the searches win points that can be won, and name hands, trumps and ranks that suit their cards.

use salad_agents::internal::{Policy, Weights};
use salad_agents::{Agent, Heuristic, Random, Search, Sight, Table, Turn, play};
use salad_engine::tricks::{Card, Cards, Declaration, Phase, Play, Rules, State, Tricks};
use salad_engine::{Deal, Game, Move, Seat};

fn game(rules: &str) -> Tricks {
    Tricks::new(&serde_json::from_str::<Rules>(rules).unwrap(), 4).unwrap()
}

fn choice(game: &Tricks, agent: &mut dyn Agent<Tricks>, state: &State) -> Move {
    let mut step = [Move::default()];
    agent.decide(&[Turn::new(game, state, Sight::View)], &mut step).unwrap();
    step[0]
}

/// The mean of the first agent's points above the table's mean, in standard errors. It sits in each seat in turn.
fn lead_of_first(game: &Tricks, mut agents: [Box<dyn Agent<Tricks>>; 2], deals: u64) -> f64 {
    let mut above_mean = |deal: u64| {
        let seated = |own: usize| {
            Table::new(game.start(Deal::new(3, deal), &[]), &[0, 1, 2, 3].map(|seat| u8::from(seat != own)))
        };
        let mut tables = [0, 1, 2, 3].map(seated);
        play(game, &mut tables, &mut agents).unwrap();
        let weighted = |table: &Table<Tricks>, seat: Seat| game.score(&table.state, seat) * [3, -1][table.agent(seat)];
        f64::from(tables.iter().flat_map(|table| Seat::all(4).map(move |seat| weighted(table, seat))).sum::<i32>())
    };
    let results: Vec<f64> = (0..deals).map(&mut above_mean).collect();
    results.iter().sum::<f64>() / results.iter().map(|result| result * result).sum::<f64>().sqrt()
}

#[test]
fn the_heuristic_takes_a_prize_that_it_can_be_sure_of() {
    let game = game(
        r#"{"hands": [{"name": "hearts", "counts": ["hearts", "QS", "JD"]}], "unbroken": "hearts",
            "points": {"hearts": 1, "QS": 13, "JD": -10}, "moon": {"others": 26}}"#,
    );
    let mut heuristic = Heuristic::new(&game);
    let [mut chances, mut passed_up] = [0, 0];
    for deal in 0..4000 {
        let mut state = game.start(Deal::new(4, deal), &[]);
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            let step = choice(&game, &mut heuristic, &state);
            let takes_prize = |step: Move| {
                let card = Card::of(step).unwrap();
                view.taker(Play { seat, card }) == seat && view.pot() + view.this_hand().card_points(card) < -5
            };
            if view.trick().len() == 3 && view.pot() < 0 && view.legal().iter().any(takes_prize) {
                chances += 1;
                passed_up += usize::from(!takes_prize(step));
            }
            game.play(&mut state, step).unwrap();
        }
    }
    assert!(chances > 200 && 100 * passed_up <= chances, "{passed_up} of {chances} sure chances were passed up");
}

#[test]
fn every_agent_mostly_names_a_longest_suit_as_trumps() {
    let game = game(
        r#"{"hands": [{"name": "whist", "counts": ["trick"]}], "points": {"trick": -1}, "trumps": "choose", "slough": 0}"#,
    );
    let agents: [Box<dyn Agent<Tricks>>; 3] =
        [Box::new(Heuristic::new(&game)), Box::new(Search::flat(&game, 64)), Box::new(Search::tree(&game, 256))];
    for mut agent in agents {
        let names_a_longest = |&deal: &u64| {
            let state = game.start(Deal::new(5, deal), &[]);
            let Some(Declaration::Trumps(named)) = Declaration::of(choice(&game, &mut *agent, &state)) else {
                return false;
            };
            let length = |suit| (state.held(Seat::new(0)).cards() & Cards::of_suit(suit)).len();
            Cards::DECK.iter().all(|card| length(card.suit()) <= length(named))
        };
        let longest = (0..60).filter(names_a_longest).count();
        assert!(longest >= 50, "{longest} of 60");
    }
}

#[test]
fn a_named_rank_beats_a_random_rank() {
    let game = game(r#"{"hands": [{"name": "solitaire"}], "layout_start": "choose", "slough": 0}"#);
    let mut heuristic = Heuristic::new(&game);
    let [named, random] = [&mut heuristic.clone() as &mut dyn Agent<Tricks>, &mut Random].map(|declarer| {
        let mut tables: Vec<_> = (0..1000).map(|deal| Table::new(game.start(Deal::new(6, deal), &[]), &[])).collect();
        for table in &mut tables {
            assert_eq!(game.view(&table.state, Seat::new(0)).phase(), Phase::ChooseRank);
            table.play(&game, choice(&game, declarer, &table.state)).unwrap();
        }
        play(&game, &mut tables, std::slice::from_mut(&mut heuristic)).unwrap();
        tables.iter().map(|table| table.state.declarer_points(0)).sum::<i32>() / 1000
    });
    assert!(named < random - 15, "{named} and {random} points");
}

/// Naming trumps is worth much to a declarer with any cards, so a seat that looks at this deal alone spends that hand at
/// once, and does not wait for cards that suit it.
#[test]
fn counting_the_later_deals_beats_picking_for_this_deal_alone() {
    let game = game(
        r#"{"order": "choose", "slough": 0, "points": {"trick": 2, "queens": 6}, "hands": [
            {"name": "no_tricks", "counts": ["trick"], "times_each": 1},
            {"name": "no_queens", "counts": ["queens"], "times_each": 1},
            {"name": "trumps", "counts": ["trick"], "times_each": 1, "points": {"trick": -5}, "trumps": "choose"}]}"#,
    );
    let heuristic = || Policy::new(&game, Weights::tuned());
    let lead = lead_of_first(&game, [Box::new(heuristic()), Box::new(heuristic().for_this_deal_alone())], 400);
    assert!(lead < -3.0, "{lead} standard errors");

    // The search, too, keeps the hand of trumps for later more often when it counts the later deals.
    let spends_trumps = |mut search: Search<Tricks>| {
        let picks = (0..60).map(|deal| choice(&game, &mut search, &game.start(Deal::new(7, deal), &[])));
        picks.filter(|&step| Declaration::of(step) == Some(Declaration::Hand(2))).count()
    };
    let [ahead, alone] = [Search::flat(&game, 64), Search::flat(&game, 64).for_this_deal_alone()].map(spends_trumps);
    assert!(ahead > 5 && ahead + 10 < alone, "{ahead} and {alone} of 60");
}

#[test]
fn under_sampled_rules_every_agent_plays_legally_and_the_heuristic_beats_random() {
    let mut beaten = 0;
    for game in (0..24).map(Tricks::sample) {
        let searches = [Search::flat(&game, 4), Search::tree(&game, 16), Search::cheater(&game, 2)];
        play(&game, &mut [Table::new(game.start(Deal::new(8, 0), &[]), &[0, 1, 2])], &mut { searches }).unwrap();
        let mut agents: [Box<dyn Agent<Tricks>>; 2] = [Box::new(Random), Box::new(Heuristic::new(&game))];
        let players = game.players();
        let seats = |deal: usize| (0..players).map(|seat| u8::from(seat == deal % players)).collect::<Vec<_>>();
        let mut tables: Vec<_> =
            (0..256).map(|deal| Table::new(game.start(Deal::new(8, deal as u64), &[]), &seats(deal))).collect();
        play(&game, &mut tables, &mut agents).unwrap();
        let weight = [-1, players as i64 - 1];
        let lead = |table: &Table<Tricks>| -> i64 {
            Seat::all(players).map(|seat| weight[table.agent(seat)] * i64::from(game.score(&table.state, seat))).sum()
        };
        beaten += usize::from(tables.iter().map(lead).sum::<i64>() < 0);
    }
    assert_eq!(beaten, 24);
}
