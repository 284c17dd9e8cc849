use fearless_simd::{Level, dispatch, i16x32};
use salad_engine::tricks::{
    BrokenBy, Card, Direction, HandRules, Moon, Penalty, Players, Rank, Rules, State, Suit, Taken, Tricks,
};
use salad_engine::{Deal, Game, Move, Rng, Seat, Worlds};

use crate::games::tricks::heuristic::Policy;
use crate::{Agent, Playable, Sight, Turn};

type Points = [i32; 8];

/// Every path that this CPU can run.
fn paths() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels
        .extend(Level::new().as_avx2().map(Level::Avx2).into_iter().chain(Level::new().as_sse4_2().map(Level::Sse4_2)));
    levels
}

/// The plain engine, one move at a time.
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
    let expected: Vec<Points> = openings
        .iter()
        .flat_map(|&opening| worlds.iter().map(move |world| (world, opening)))
        .map(|(world, opening)| plainly(game, policy, world, opening))
        .collect();
    let worlds: Vec<&State> = worlds.iter().collect();
    let mut found = vec![Taken::default(); expected.len()];
    let hand = game.view(worlds[0], Seat::new(0)).this_hand();
    let points = |found: &[Taken]| found.iter().map(|taken| hand.score(taken)).collect::<Vec<_>>();
    for cpu in paths() {
        policy.clone().on(cpu).play_out(game, &worlds, openings, &mut found);
        assert_eq!(points(&found), expected, "{cpu:?}");
    }
    // The width of AVX-512, on whatever this CPU has.
    dispatch!(Level::baseline(), simd => policy.play_out_in::<_, i16x32<_>>(simd, game, &worlds, openings, &mut found));
    assert_eq!(points(&found), expected, "32 lanes");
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
    rules.layout_start = Rank::Five;
    rules.points.extend([(Penalty::FirstTrick, 20), (Penalty::SecondLastTrick, 9), (Penalty::Suit(Suit::Spades), 2)]);
    rules.hands[0].counts.extend([Penalty::FirstTrick, Penalty::SecondLastTrick]);
    rules.hands[1].counts.push(Penalty::Suit(Suit::Spades));
    rules.hands[1].opening_lead = Some(None);
    rules.hands[2].broken_by = Some(BrokenBy::Suit);
    rules.hands[3].opening_lead = Some(None);
    rules
}

#[test]
fn every_path_gives_the_points_of_the_plain_engine() {
    let mut rng = Rng::new(5);
    for (rules, players) in [4, 5, 6, 7].map(|players| (Rules::default(), players)).into_iter().chain([
        (house_rules(), 3),
        (house_rules(), 4),
        (moon_rules(true), 3),
        (moon_rules(true), 5),
        (moon_rules(false), 4),
    ]) {
        let game = Tricks::new(&rules, players).unwrap();
        let mut policy = game.policy();
        assert!((0..game.hands().len()).all(|hand| policy.fits_lanes(hand)));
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

#[test]
fn two_decks_and_huge_points_stay_out_of_the_lanes() {
    assert!(!Tricks::new(&Rules::default(), 8).unwrap().policy().fits_lanes(0));
    let mut rules = Rules::default();
    rules.points.insert(Penalty::Rank(Rank::King), 100_000);
    let policy = Tricks::new(&rules, 4).unwrap().policy();
    assert_eq!([2, 3].map(|hand| policy.fits_lanes(hand)), [true, false]);
}
