//! Holds play in vector lanes equal to play a move at a time, at every CPU level that this machine can run.

use fearless_simd::Level;
use salad_engine::tricks::{
    BrokenBy, Card, Declared, Direction, HandRules, Moon, MustTrump, Order, Penalty, Players, Rank, Rules, State, Suit,
    Taken, Tricks, TwinWins,
};
use salad_engine::{Deal, Game, Move, Rng, Seat, View, Worlds};

use super::card_rules::{CardRule, Decision};
use crate::agent::Opposed;
use crate::games::tricks::heuristic::{HandKind, Policy, Weights};
use crate::lanes::{every_cpu, has_fast_lanes};
use crate::search::{Goal, Searchable};
use crate::simple::simplified::{Departures, Simplified, Way};
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, Heuristic, Playable, Random, Sight, Table, Turn, play};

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

type Agents = [Box<dyn Agent<Tricks>>];

/// Seats the `agents` at random, and checks that the games end as they do a move at a time. A table that records its
/// moves takes no fast path.
fn check_tables(game: &Tricks, agents: &mut Agents, rng: &mut Rng, cpu: Level) {
    let seed = rng.next_u64();
    let mut table = |deal| Table::new(game.start(deal, &[]), &[(); 8].map(|()| rng.below(agents.len()) as u8));
    // Some deals come several times, as rotations do, and the games are some moves in.
    let mut fast: Vec<_> = (0..45).map(|deal| table(Deal::new(seed, deal * deal / 50))).collect();
    let begun = rng.below(60).saturating_sub(30);
    for Table { state, .. } in &mut fast {
        (0..begun)
            .for_each(|_| game.legal(state).choose(rng).into_iter().for_each(|step| game.play(state, step).unwrap()));
    }
    fast.iter_mut().step_by(2).filter(|_| begun == 0).for_each(Table::keep_points_by_deal);
    let mut plain = fast.clone();
    plain.iter_mut().for_each(Table::record);
    let [fast, plain] = [fast, plain].map(|mut tables| {
        play(game, &mut tables, agents).unwrap();
        let end = |table: &Table<Tricks>| {
            let state = &table.state;
            let by_deal = table.points_by_deal().map(<[_]>::to_vec);
            if let Some(by_deal) = &by_deal {
                assert_eq!(by_deal.len(), state.hands_played());
                assert_eq!(by_deal.iter().map(|points| points[1]).sum::<i32>(), game.score(state, Seat::new(1)));
            }
            let hands = (0..game.hands().len()).map(|hand| state.declarer_points(hand));
            let points: Vec<i32> = Seat::all(8).map(|seat| game.score(state, seat)).chain(hands).collect();
            (points, game.decisions(state), state.moons(), state.picks().to_vec(), by_deal)
        };
        tables.iter().map(end).collect::<Vec<_>>()
    });
    assert_eq!(fast, plain, "{cpu:?}, {} players", game.players());
}

fn whole_games() -> impl Iterator<Item = Tricks> {
    let mut to_a_total = moon_rules(true);
    to_a_total.end_at = Some(6000);
    games().chain([Tricks::new(&to_a_total, 4).unwrap()]).chain(games_with_declarations())
}

#[test]
fn tables_with_random_seats_end_as_they_do_a_move_at_a_time() {
    let mut rng = Rng::new(6);
    for game in whole_games() {
        check_tables(&game, &mut [Box::new(Random)], &mut rng, Level::new());
        for cpu in every_cpu() {
            check_tables(&game, &mut [Box::new(Random), Box::new(game.policy().on(cpu))], &mut rng, cpu);
        }
    }
}

const CARD_RULES: [CardRule; 7] =
    [CardRule::Low, CardRule::High, CardRule::Short, CardRule::Duck, CardRule::Costly, CardRule::Outer, CardRule::Own];

fn simplified(agent: impl Agent<Tricks> + 'static, mistakes: f64, ways: Vec<Way<Tricks>>) -> Box<dyn Agent<Tricks>> {
    let departures = Departures { mistakes, ways, kind: |view| Decision::of(view) as usize };
    Box::new(Simplified { agent: Box::new(agent), departures })
}

/// A way for each kind of decision, drawn at random.
fn any_ways(rng: &mut Rng) -> Vec<Way<Tricks>> {
    let way = |kind| match rng.below(CARD_RULES.len() + 3).checked_sub(2) {
        None => Way::Chosen,
        Some(0) => Way::Random,
        Some(rule) if kind < Decision::OF_CARDS => Way::Card(CARD_RULES[rule - 1]),
        Some(_) => Way::Merit(|_, step| step.index() as f32),
    };
    (0..=Decision::LayoutStart as usize).map(way).collect()
}

#[test]
fn tables_with_mistakes_and_simple_rules_end_as_they_do_a_move_at_a_time() {
    let mut rng = Rng::new(8);
    for game in whole_games() {
        let mut without_heuristic = [simplified(Random, 0.0, any_ways(&mut rng)), Box::new(Random)];
        check_tables(&game, &mut without_heuristic, &mut rng, Level::new());
        for cpu in every_cpu().into_iter().filter(|&cpu| has_fast_lanes(cpu)) {
            let heuristic = Heuristic::<Tricks>(game.policy().on(cpu));
            let mut agents: [Box<dyn Agent<Tricks>>; 6] = [
                Box::new(Random),
                simplified(heuristic.clone(), 0.2, Vec::new()),
                simplified(heuristic.clone(), [0.5, 1.0][rng.below(2)], any_ways(&mut rng)),
                simplified(heuristic.clone(), 0.0, any_ways(&mut rng)),
                simplified(Random, 0.1, any_ways(&mut rng)),
                Box::new(heuristic),
            ];
            check_tables(&game, &mut agents, &mut rng, cpu);
        }
    }
}

/// The top 16 bits of a draw cannot tell these chances apart, and only the higher one makes the first move a mistake.
#[test]
fn a_mistake_that_hangs_on_the_last_bits_of_its_draw_is_settled_exactly() {
    let game = Tricks::new(&Rules::default(), 4).unwrap();
    let mut differing = 0;
    for (deal, cpu) in (0..16).zip(every_cpu().into_iter().cycle()) {
        let start = game.start(Deal::new(9, deal), &[]);
        let (luck, _) = crate::simple::simplified::mistake_draws(game.stream(&start));
        let [without, with] = [luck, luck.next_up()].map(|mistakes| {
            let mut agents = [simplified(Heuristic::<Tricks>(game.policy().on(cpu)), mistakes, Vec::new())];
            let mut tables = [(); 2].map(|()| Table::new(start.clone(), &[]));
            tables[1].record();
            play(&game, &mut tables, &mut agents).unwrap();
            let [fast, plain] = tables.map(|table| [0, 1, 2, 3].map(|seat| game.score(&table.state, Seat::new(seat))));
            assert_eq!(fast, plain, "{cpu:?}");
            fast
        });
        differing += usize::from(without != with);
    }
    assert!(differing >= 4, "{differing}");
}

#[test]
fn only_a_rule_that_the_lanes_cannot_play_is_asked_for_moves() {
    /// Has the style of `random`, and fails if it is asked for a move.
    struct NeverAsked;
    impl Agent<Tricks> for NeverAsked {
        fn decide(&mut self, _: &[Turn<'_, Tricks>], _: &mut [Move]) -> Result<(), AgentError> {
            Err(AgentError::new(0, "asked for a move"))
        }

        fn style(&mut self) -> Option<Style<'_, Tricks>> {
            Some(Style::of(Chooser::Random))
        }
    }
    for game in games().take(1).chain(games_with_declarations().take(2)) {
        for (way, fits) in [(Way::Card(CardRule::High), true), (Way::Merit(|_, _| 0.0), false)] {
            let mut agents =
                [simplified(NeverAsked, 0.2, vec![way]), simplified(Heuristic::new(&game), 0.5, Vec::new())];
            let mut tables = [Table::new(game.start(Deal::new(1, 0), &[]), &[0, 1, 0, 1])];
            assert_eq!(play(&game, &mut tables, &mut agents).is_ok(), fits && has_fast_lanes(Level::new()));
        }
    }
}

#[test]
fn heuristics_that_play_differently_do_not_share_the_lanes() {
    let mut rng = Rng::new(11);
    let game = games_with_declarations().next().unwrap();
    let mut weights = Weights::tuned().clone();
    weights.of_kind(HandKind::Trumps).into_iter().flatten().for_each(|(weight, _)| *weight = -*weight);
    let mut rules = game.rules().clone();
    rules.points.insert(Penalty::Trick, 300);
    let for_other_rules = Tricks::new(&rules, 4).unwrap().policy();
    assert!(game.policy().plays_like(&game.policy()));
    for other in [Policy::new(&game, &weights), game.policy().for_this_deal_alone(), for_other_rules] {
        assert!(!game.policy().plays_like(&other) && !other.plays_like(&game.policy()));
        check_tables(&game, &mut [Box::new(game.policy()), Box::new(other)], &mut rng, Level::new());
    }
}

/// The trials of these rules are played a move at a time, where `play` heeds an interrupt.
#[test]
fn an_interrupt_does_not_stop_an_agent_from_being_built() {
    let mut rules = Rules::default();
    rules.points.insert(Penalty::Rank(Rank::King), 100_000);
    rules.order = Order::Choose;
    rules.hands.drain(..2);
    rules.hands.truncate(2);
    let game = Tricks::new(&rules, 4).unwrap();
    let interrupted = move || {
        crate::internal::interrupt_when(std::sync::Arc::new(true.into()));
        Searchable::utility(&game, Goal::Win);
        let mut tables = [Table::new(game.start(Deal::new(1, 0), &[]), &[])];
        play(&game, &mut tables, &mut [Heuristic::new(&game)]).is_err()
    };
    assert!(std::thread::spawn(interrupted).join().unwrap());
}

/// What each rule means, as a merit for one card at a time.
fn merit(rule: CardRule, view: View<'_, Tricks>, card: Card) -> [i32; 3] {
    let rank = card.rank() as i32;
    let from_start = |card: Card| card.rank() as i32 - view.this_hand().layout_start() as i32;
    let in_suit = view.held().iter().filter(|other| other.suit() == card.suit()).map(from_start);
    let own = from_start(card);
    match rule {
        CardRule::Low => [0, 0, -rank],
        CardRule::High => [0, 0, rank],
        CardRule::Short => [0, -(in_suit.count() as i32), rank],
        CardRule::Duck | CardRule::Costly if view.would_win(card) => [-1, 0, -rank],
        CardRule::Duck => [0, 0, rank],
        CardRule::Costly => [0, view.this_hand().card_points(card), rank],
        CardRule::Outer => [0, 0, own.abs()],
        CardRule::Own => [0, 0, in_suit.filter(|other| other * own >= 0 && other.abs() > own.abs()).count() as i32],
    }
}

#[test]
fn each_simple_rule_picks_the_first_card_of_the_highest_merit() {
    let mut rng = Rng::new(10);
    for (deal, game) in (0..).zip(games()) {
        let mut state = game.start(Deal::new(10, deal), &[]);
        while let Some(seat) = game.turn(&state) {
            let view = game.view(&state, seat);
            for rule in CARD_RULES {
                let best = view
                    .legal()
                    .iter()
                    .min_by_key(|&step| std::cmp::Reverse(merit(rule, view, Card::of(step).unwrap())));
                assert_eq!(Some(rule.choose(view)), best, "{rule:?} in {view:?}");
            }
            let step = view.legal().choose(&mut rng).unwrap();
            game.play(&mut state, step).unwrap();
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
