//! The engine's common parts, and `tricks`.

use salad_engine::tricks::{Card, Cards, HandRules, Penalty, Phase, Pile, Play, Players, Rank, Rules, State, Suit};
use salad_engine::tricks::{Tricks, TwinWins};
use salad_engine::{Deal, Encoded, Error, Game, MAX_PLAYERS, Move, Moves, Rng, Seat, Worlds};

use crate::{advance, assert_near, encoded_game, finish, scores, words};

fn usual(players: usize) -> Tricks {
    Tricks::new(&Rules::default(), players).unwrap()
}

fn after(game: &Tricks, moves: usize) -> State {
    let mut state = game.start(Deal::new(7, 0), &[]);
    advance(game, &mut state, moves);
    state
}

fn final_scores(game: &Tricks) -> Vec<i32> {
    scores(game, &after(game, usize::MAX))
}

#[test]
fn a_seed_gives_the_same_numbers() {
    let mut rng = Rng::new(1);
    assert_eq!(rng.next_u64(), 12934031410767117786);
    assert_eq!(rng.below(1000), 383);
    assert_near(rng.unit(), 0.1428344839944915);
    let mut items = [0, 1, 2, 3, 4, 5];
    rng.shuffle(&mut items);
    assert_eq!(items, [1, 5, 3, 2, 4, 0]);
}

#[test]
fn seats_go_round_the_table() {
    let seat = Seat::new(3);
    assert_eq!(seat.index(), 3);
    assert_eq!(words(seat.round(5)), "3 4 0 1 2");
    assert_eq!(seat.left(5), Seat::new(4));
    assert_eq!(seat.right(5), Seat::new(2));
    assert_eq!(seat.after(Seat::new(4), 5), 4);
}

#[test]
fn moves_and_cards_make_sets() -> Result<(), Error> {
    let moves: Moves = [1, 4, 100].into_iter().map(Move::new).collect();
    assert_eq!(moves.bits(), 1 << 100 | 0b10010);
    assert_eq!(words(moves.iter().map(Move::index)), "1 4 100");
    assert!(moves.contains(Move::new(100)));
    assert!(Moves::default().is_empty());

    let queen: Card = "QH".parse()?;
    assert_eq!(queen.rank(), Rank::Queen);
    assert_eq!(Card::of(Move::from(queen)), Some(queen));
    assert!("1X".parse::<Card>().is_err());
    let mut cards = Cards::of_suit(Suit::Hearts) & Cards::of_rank(Rank::Queen);
    cards |= Cards::NONE | Card::new(Suit::Clubs, Rank::Two).into();
    assert_eq!(words(cards.iter()), "2C QH");
    assert_eq!(cards.bits(), 4398046511105);
    assert_eq!((!cards & Cards::DECK).len(), 50);
    assert_eq!(Moves::from(cards).len(), 2);

    let pile: Pile = cards.iter().chain([queen]).collect();
    assert_eq!(pile.copies(queen), 2);
    assert_eq!(pile.cards(), cards);
    assert_eq!(pile.twins(), queen.into());
    assert_eq!(words(Suit::ALL), "clubs diamonds hearts spades");
    assert_eq!(Rank::Ace as usize, 12);
    Ok(())
}

#[test]
fn a_seed_gives_the_same_game_at_every_table() {
    assert_eq!(final_scores(&usual(4)), [310, 320, 135, 120]);
    assert_eq!(final_scores(&usual(5)), [305, 110, 100, 210, 205]);
    assert_eq!(final_scores(&usual(6)), [260, 75, 75, 345, 220, -25]);
    assert_eq!(final_scores(&usual(7)), [125, 200, 35, 150, 15, 10, 515]);
    assert_eq!(final_scores(&usual(8)), [220, 310, 245, 90, 90, 575, 220, 190]);
    assert!(Tricks::new(&Rules::default(), 9).is_err());
}

#[test]
fn house_rules_are_set_by_their_fields() -> Result<(), Error> {
    let mut rules = Rules::default();
    rules.slough = 2;
    rules.slough_in_solitaire = false;
    rules.must_follow_suit = false;
    rules.last_trick_adds = false;
    rules.twin_wins = TwinWins::First;
    rules.points.insert(Penalty::Card("KS".parse()?), 100);
    rules.points.insert(Penalty::Rank(Rank::Queen), 30);
    rules.hands.push(HandRules::new("royal", &["KS".parse()?, Penalty::Trick, Penalty::LastTrick]));
    rules.removed.insert(Players(3), vec!["2C".parse()?]);
    rules.places.insert(Players(3), vec![-50, 0, 50]);
    let game = Tricks::new(&rules, 3)?.only_hands(&["no_queens", "solitaire", "royal"])?;
    assert_eq!(game.rules(), &rules);
    assert_eq!(game.hand_size(), 17);
    assert_eq!(game.deck().len(), 51);
    assert_eq!(final_scores(&game), [195, 110, 70]);

    let [_, solitaire, royal] = game.hands() else { panic!("three hands were chosen") };
    assert!(solitaire.is_solitaire());
    assert_eq!(solitaire.place_points(0), -50);
    assert_eq!(royal.name(), "royal");
    assert_eq!(royal.first(), Seat::new(1));
    assert_eq!(royal.slough(), 2);
    assert_eq!(royal.trick_points(), 5);
    assert_eq!(royal.last_trick_points(), 75);
    assert_eq!(royal.card_points("KS".parse()?), 100);
    Ok(())
}

#[test]
fn a_view_shows_what_its_seat_knows() {
    let game = usual(4);
    let state = after(&game, 64 + 12 + 30);
    let seat = game.turn(&state).unwrap();
    let view = game.view(&state, seat);
    assert_eq!(view.seat().index(), 2);
    assert_eq!(view.turn(), Some(seat));
    assert_eq!(view.players(), view.game().players());
    assert_eq!(view.phase(), Phase::Trick);
    assert_eq!(view.hand_index(), 1);
    assert_eq!(view.this_hand().name(), "no_hearts");
    assert_eq!(words(view.held().iter()), "4D 9D TD 4H 9H TH");
    assert_eq!(view.held(), state.held(seat));
    assert_eq!(words(view.sloughed().iter()), "7H 3S 9S");
    assert_eq!(view.sloughed(), state.sloughed(seat));
    assert_eq!(words(view.received().iter()), "7C TD JS");
    assert_eq!(view.played().len(), view.plays().len());
    assert_eq!(view.elsewhere().len(), 16);
    assert_eq!(words(view.trick().iter().map(|&Play { seat, card }| format!("{seat}:{card}"))), "0:AS 1:KC");
    assert_eq!(view.winning().unwrap().card.to_string(), "AS");
    assert_eq!(words(view.held().iter().filter(|&card| view.would_win(card))), "");
    assert_eq!(view.pot(), 0);
    assert_eq!(words(Seat::all(4).map(|seat| view.count(seat))), "5 5 6 6");
    assert_eq!(words(Seat::all(4).map(|seat| view.lacks(seat).len())), "13 13 13 0");
    assert_eq!(words(Seat::all(4).map(|seat| view.score(seat))), "20 20 20 20");
    let points: [i32; MAX_PLAYERS] = view.points();
    assert_eq!(points, [5, 0, 0, 10, 0, 0, 0, 0]);
    assert_eq!(view.hand_points(0, seat), state.hand_points(0, seat));
    assert_eq!(words(view.legal().iter().filter_map(|step| game.move_name(&state, step))), "4D 9D TD 4H 9H TH");
    assert!(game.view(&state, seat.left(4)).legal().is_empty());
    assert_eq!(game.decisions(&state), 106);
}

#[test]
fn solitaire_shows_its_layout_and_passes() {
    let game = usual(4).only_hands(&["solitaire"]).unwrap();
    let state = after(&game, 12 + 30);
    let view = game.view(&state, game.turn(&state).unwrap());
    assert_eq!(view.phase(), Phase::Solitaire);
    assert_eq!(words((view.playable() & view.held().cards()).iter()), "3D JD KH TS");
    assert_eq!(words(view.passes().map(|(seat, laid)| format!("{seat}:{laid}"))), "0:30");
}

#[test]
fn an_illegal_move_changes_nothing() {
    let game = usual(4);
    let mut state = after(&game, 20);
    assert!(game.play(&mut state, Move::new(127)).is_err());
    assert_eq!(state, after(&game, 20));
}

#[test]
fn worlds_agree_with_the_view_and_can_be_played_on() {
    let game = usual(4);
    let state = after(&game, 30);
    let seat = game.turn(&state).unwrap();
    let mut rng = Rng::new(1);
    assert!(game.view(&state, seat.left(4)).worlds(&mut rng).is_none());
    let mut worlds = game.view(&state, seat).worlds(&mut rng).unwrap();
    let mut world = worlds.draw(&mut rng).clone();
    assert_eq!(world.held(seat), state.held(seat));
    assert_ne!(world.held(seat.left(4)), state.held(seat.left(4)));
    finish(&game, &mut world);
    assert_eq!(scores(&game, &world).iter().sum::<i32>(), 65, "a world ends with its hand");
}

#[test]
fn the_encoding_means_what_it_did() {
    let game = usual(4);
    assert_eq!(game.observation_size(), 314);
    assert_eq!(
        words(game.layout().iter().map(|(name, length)| format!("{name}:{length}")).take(4)),
        "held:52 elsewhere:52 sloughed:52 trick:52"
    );
    assert_eq!(encoded_game(&game, after(&game, 0)), 980226194);
    let game = usual(8);
    assert_eq!(encoded_game(&game, after(&game, 0)), 1444944265);
}
