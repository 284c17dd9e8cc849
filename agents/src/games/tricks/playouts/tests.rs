//! Holds play in vector lanes equal to play a move at a time, at every CPU level that this machine can run.

use fearless_simd::Level;
use salad_engine::tricks::{
    BrokenBy, Card, Declared, Direction, HandRules, Moon, MustTrump, Order, Penalty, Players, Rank, Rules, State, Suit,
    Taken, Tricks, TwinWins,
};
use salad_engine::{Deal, Game, Move, Rng, Seat, Worlds};

use crate::agent::Opposed;
use crate::games::tricks::heuristic::Policy;
use crate::lanes::{every_cpu, has_fast_lanes};
use crate::{Agent, Playable, Random, Sight, Table, Turn, play};

type Points = [i32; 8];

/// Each seat's points when the engine plays the hand out one move at a time.
fn plainly(game: &Tricks, policy: &mut Policy, world: &State, opening: Option<Card>) -> Points {
    let mut state = world.clone();
    state.end_with_this_hand();
    opening.into_iter().for_each(|card| game.play(&mut state, card.into()).unwrap());
    while game.turn(&state).is_some() {
        let mut step = [Move::default()];
        policy.decide(&[Turn::new(game, &state, Sight::View)], &mut step).unwrap();
        game.play(&mut state, step[0]).unwrap();
    }
    let hand = game.view(&state, Seat::new(0)).hand_index();
    std::array::from_fn(|seat| state.hand_points(hand, Seat::new(seat)) - world.hand_points(hand, Seat::new(seat)))
}

fn check(game: &Tricks, policy: &mut Policy, worlds: &[State], openings: &[Option<Card>]) {
    let a_move_at_a_time = |policy: &mut Policy| -> Vec<Points> {
        let starts = openings.iter().flat_map(|&opening| worlds.iter().map(move |world| (world, opening)));
        starts.map(|(world, opening)| plainly(game, policy, world, opening)).collect()
    };
    let expected = a_move_at_a_time(policy);
    let worlds: Vec<&State> = worlds.iter().collect();
    let mut found = vec![Taken::default(); expected.len()];
    let hand = game.view(worlds[0], Seat::new(0)).this_hand();
    let points = |found: &[Taken]| found.iter().map(|taken| hand.score(taken)).collect::<Vec<_>>();
    for cpu in every_cpu() {
        let mut policy = policy.clone().on(cpu);
        if has_fast_lanes(cpu) {
            found.fill(Taken::default());
            policy.play_out(game, &worlds, openings, &mut found);
            assert_eq!(points(&found), expected, "{cpu:?}");
        } else {
            assert!(!policy.fits_lanes(hand));
            assert_eq!(a_move_at_a_time(&mut policy), expected, "{cpu:?}");
        }
    }
}

fn house_rules() -> Rules {
    let mut rules = Rules::default();
    let jack = Penalty::Card(Card::new(Suit::Diamonds, Rank::Jack));
    rules.must_follow_suit = false;
    rules.last_trick_adds = false;
    rules.slough = 1;
    rules.points.extend([(jack, -333), (Penalty::Rank(Rank::King), 1001), (Penalty::Trick, -3)]);
    rules.hands.push(HandRules::new("prize", &[jack, Penalty::Rank(Rank::Queen)]));
    rules.removed.insert(Players(3), vec![Card::new(Suit::Clubs, Rank::Two)]);
    rules.places.insert(Players(3), vec![9, 0, -9]);
    rules
}

/// Every rule of leading, with moons so rich that many are tried.
fn moon_rules(must_follow_suit: bool) -> Rules {
    let mut rules = house_rules();
    rules.must_follow_suit = must_follow_suit;
    rules.slough = 2;
    rules.slough_to = vec![Direction::Right, Direction::None, Direction::Left];
    rules.opening_lead = Some(Card::new(Suit::Clubs, Rank::Nine));
    rules.safe_first_trick = true;
    rules.unbroken = Some(Suit::Hearts);
    rules.moon = Some(Moon::new(-2000, 3000));
    rules.layout_start = Rank::Five.into();
    rules.points.extend([(Penalty::FirstTrick, 20), (Penalty::SecondLastTrick, 9), (Penalty::Suit(Suit::Spades), 2)]);
    rules.hands[0].counts.extend([Penalty::FirstTrick, Penalty::SecondLastTrick]);
    rules.hands[1].counts.push(Penalty::Suit(Suit::Spades));
    rules.hands[1].opening_lead = Some(None);
    rules.hands[2].broken_by = Some(BrokenBy::Suit);
    rules.hands[3].opening_lead = Some(None);
    rules
}

/// Trumps in every hand but one, with each duty to trump and to discard.
fn trump_rules() -> Rules {
    let mut rules = moon_rules(true);
    rules.trumps = Some(Suit::Spades.into());
    rules.must_trump = MustTrump::Over;
    rules.must_discard = vec![Penalty::Rank(Rank::Queen), Penalty::Suit(Suit::Hearts)];
    rules.hands[1].trumps = Some(Some(Suit::Clubs.into()));
    rules.hands[1].must_trump = Some(MustTrump::Void);
    rules.hands[2].must_trump = Some(MustTrump::No);
    rules.hands[3].trumps = Some(None);
    rules.hands[4].broken_by = Some(BrokenBy::Never);
    rules
}

/// Games whose declarers name the hands, the trumps and the ranks, and then some sampled games.
fn games_with_declarations() -> impl Iterator<Item = Tricks> {
    let mut picked = trump_rules();
    picked.trumps = Some(Declared::Choose);
    picked.layout_start = Declared::Choose;
    let mut to_a_total = picked.clone();
    to_a_total.end_at = Some(4000);
    picked.order = Order::Choose;
    picked.hands[0].times_each = Some(2);
    [picked, to_a_total].into_iter().map(|rules| Tricks::new(&rules, 4).unwrap()).chain((0..12).map(Tricks::sample))
}

fn games() -> impl Iterator<Item = Tricks> {
    let mut two_decks = trump_rules();
    two_decks.twin_wins = TwinWins::First;
    two_decks.deck_count.insert(Players(4), 2);
    let usual = [4, 5, 6, 7, 8].map(|players| (Rules::default(), players));
    let others = [
        (house_rules(), 3),
        (house_rules(), 4),
        (moon_rules(true), 3),
        (trump_rules(), 5),
        (moon_rules(false), 4),
        (moon_rules(false), 8),
        (two_decks, 4),
    ];
    usual.into_iter().chain(others).map(|(rules, players)| Tricks::new(&rules, players).unwrap())
}

#[test]
fn every_path_gives_the_points_of_the_plain_engine() {
    let mut rng = Rng::new(5);
    for game in games() {
        let mut policy = game.policy();
        assert!(game.hands().iter().all(|hand| policy.fits_lanes(hand)));
        // Games of their own, so that the lanes differ in who leads and in what has been played.
        let mut states: Vec<State> = (0..19).map(|deal| game.start(Deal::new(5, deal), &[])).collect();
        while let Some(seat) = game.turn(&states[0]) {
            if rng.below(12) == 0 {
                check(&game, &mut policy, &states, &[None]);
                let view = game.view(&states[0], seat);
                let mut sampler = view.worlds(&mut rng).unwrap();
                let worlds: Vec<State> = (0..3).map(|_| sampler.draw(&mut rng).clone()).collect();
                check(&game, &mut policy, &worlds, &view.legal().iter().take(3).map(Card::of).collect::<Vec<_>>());
            }
            for state in &mut states {
                game.play(state, game.legal(state).choose(&mut rng).unwrap()).unwrap();
            }
        }
    }
}

/// A table that records its moves takes no fast path.
#[test]
fn tables_with_random_seats_end_as_they_do_a_move_at_a_time() {
    let mut rng = Rng::new(6);
    let mut to_a_total = moon_rules(true);
    to_a_total.end_at = Some(6000);
    for game in games().chain([Tricks::new(&to_a_total, 4).unwrap()]).chain(games_with_declarations()) {
        for (cpu, heuristics) in every_cpu().into_iter().map(|cpu| (cpu, 2)).chain([(Level::new(), 1)]) {
            let mut agents: [Box<dyn Agent<Tricks>>; 2] = [Box::new(Random), Box::new(game.policy().on(cpu))];
            let mut table = |deal| Table::new(game.start(deal, &[]), &[(); 8].map(|()| rng.below(heuristics) as u8));
            // Some deals come several times, as rotations do, and the games are some moves in.
            let mut fast: Vec<_> = (0..45).map(|deal| table(Deal::new(6, deal * deal / 50))).collect();
            let begun = rng.below(60).saturating_sub(30);
            for Table { state, .. } in &mut fast {
                (0..begun).for_each(|_| game.play(state, game.legal(state).choose(&mut rng).unwrap()).unwrap());
            }
            let mut plain = fast.clone();
            plain.iter_mut().for_each(Table::record);
            let [fast, plain] = [fast, plain].map(|mut tables| {
                play(&game, &mut tables, &mut agents).unwrap();
                let end = |state: &State| {
                    let hands = (0..game.hands().len()).map(|hand| state.declarer_points(hand));
                    let points: Vec<i32> = Seat::all(8).map(|seat| game.score(state, seat)).chain(hands).collect();
                    (points, game.decisions(state), state.moons(), state.picks().to_vec())
                };
                tables.iter().map(|table| end(&table.state)).collect::<Vec<_>>()
            });
            assert_eq!(fast, plain, "{cpu:?}, {} players", game.players());
        }
    }
}

/// Makes the moves that are not for a caller in `own` to decide, and stops at a declaration.
fn play_to_caller(game: &Tricks, policy: &mut Policy, state: &mut State, own: Seat, begun: bool) {
    while game.turn(state).is_some_and(|seat| seat != own || (begun && game.legal(state).len() == 1))
        && !game.view(state, own).phase().is_declaring()
    {
        let mut step = [Move::default()];
        policy.decide(&[Turn::new(game, state, Sight::View)], &mut step).unwrap();
        game.play(state, step[0]).unwrap();
    }
}

#[test]
fn episodes_leave_the_lanes_as_they_stand_after_a_move_at_a_time() {
    let mut rng = Rng::new(7);
    let mut to_a_total = moon_rules(true);
    to_a_total.hands.truncate(1);
    to_a_total.slough_to.truncate(2);
    to_a_total.end_at = Some(20_000);
    let mut first_twin = Rules::default();
    first_twin.twin_wins = TwinWins::First;
    first_twin.slough = 0;
    let others = [to_a_total, first_twin].map(|rules| Tricks::new(&rules, 4).unwrap());
    for game in games().chain(others).chain(games_with_declarations().take(4)) {
        let mut policy = game.policy();
        // They begin together, with more games at a point than there are lanes, and then drift apart.
        let mut states: Vec<State> = (0..40).map(|deal| game.start(Deal::new(7, deal), &[])).collect();
        let seats: Vec<Seat> = states.iter().map(|_| Seat::new(rng.below(game.players()))).collect();
        let mut paths = every_cpu().into_iter().filter(|&cpu| has_fast_lanes(cpu)).cycle();
        while states.iter().any(|state| game.turn(state).is_some()) {
            let callers: Vec<(Seat, bool)> = seats.iter().map(|&own| (own, rng.below(8) > 0)).collect();
            let mut expected = states.clone();
            for (state, &(own, begun)) in expected.iter_mut().zip(&callers) {
                play_to_caller(&game, &mut policy, state, own, begun);
            }
            let mut episodes: Vec<_> =
                states.iter_mut().zip(callers).map(|(state, (own, begun))| Opposed::new(state, own, begun)).collect();
            let Some(path) = paths.next() else { return };
            policy.cpu = path;
            policy.play_to_callers(&game, &mut episodes);
            assert!(states == expected, "{path:?}, {} players", game.players());
            for state in &mut states {
                game.legal(state).choose(&mut rng).into_iter().for_each(|step| game.play(state, step).unwrap());
            }
        }
    }
}

#[test]
fn the_lanes_agree_with_the_engine_on_which_card_beats_which() {
    for &twin_wins in TwinWins::ALL {
        let mut rules = Rules::default();
        rules.twin_wins = twin_wins;
        assert!(Tricks::new(&rules, 8).unwrap().hands().iter().all(super::lanes_can_play));
    }
}

#[test]
fn huge_points_stay_out_of_the_lanes() {
    let mut rules = Rules::default();
    rules.points.insert(Penalty::Rank(Rank::King), 100_000);
    let game = Tricks::new(&rules, 4).unwrap();
    assert_eq!([2, 3].map(|hand| game.policy().fits_lanes(&game.hands()[hand])), [true, false]);
}
