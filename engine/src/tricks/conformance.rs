//! Runs `tricks` through the conformance suite, the checks that every game must pass: for example, that no card is
//! lost, and that a seat's view stays the same when the cards hidden from it are shuffled.

use super::{Card, Cards, Direction, Moon, Penalty, Phase, Pile, Players, Rank, Rules, State, Suit, Tricks};
use crate::chance::Purpose;
use crate::game::conformance::{Inspect, conform};
use crate::{Deal, Game, Rng, Seat};

impl Inspect for Tricks {
    fn check_cards(&self, state: &State) {
        let at = &state.position;
        let chosen = if at.phase == Phase::Slough { &at.sloughed[..] } else { &[] };
        let mut cards: Vec<Card> = at.held.iter().chain(chosen).flat_map(|pile| pile.iter()).collect();
        cards.extend(state.history[..at.plays.into()].iter().map(|play| play.card));
        cards.sort();
        assert_eq!(cards, &self.stock[..self.deck.len()]);
        assert!(at.held.iter().zip(at.lacks).all(|(held, lacks)| (held.cards() & lacks).is_empty()));
    }

    fn cards(state: &State) -> String {
        format!("{:?}", state.position.held)
    }

    fn scramble(&self, state: &mut State, seat: Seat, rng: &mut Rng) {
        state.deal = Deal::random(rng);
        let giver = self.view(state, seat).this_hand().slough_from(seat);
        let at = &mut state.position;
        at.streams = state.deal.key(Purpose::Decisions);
        let sloughing = at.phase == Phase::Slough;
        let others: Vec<usize> = (0..self.players).filter(|&other| other != seat.index()).collect();
        let mut piles: Vec<&mut Pile> = Vec::new();
        for (other, (held, sloughed)) in at.held.iter_mut().zip(&mut at.sloughed).enumerate() {
            if others.contains(&other) {
                piles.push(held);
                if sloughing {
                    piles.push(sloughed);
                } else if other != giver.index() {
                    *sloughed = Pile::default();
                }
            }
        }
        let mut cards: Vec<Card> = piles.iter().flat_map(|pile| pile.iter()).collect();
        rng.shuffle(&mut cards);
        for pile in piles {
            *pile = cards.split_off(cards.len() - pile.len()).into_iter().collect();
        }
        if at.turn != seat {
            at.legal = Cards::NONE;
        }
    }
}

#[test]
fn tricks_conforms() {
    for (players, total) in [(4, 885), (5, 930), (6, 950), (7, 1050), (8, 1940)] {
        let game = Tricks::new(&Rules::default(), players).unwrap();
        conform(&game, 6, true, |state| {
            assert_eq!(Seat::all(players).map(|seat| game.score(state, seat)).sum::<i32>(), total)
        });
    }
}

#[test]
fn tricks_conforms_under_sampled_rules() {
    for seed in 0..40 {
        let game = Tricks::sample(seed);
        conform(&game, 1, false, |state| assert!(game.end_at.is_some() || state.hands_played() == game.most_hands()));
    }
}

#[test]
fn tricks_conforms_under_house_rules() {
    let mut rules = Rules { slough: 6, must_follow_suit: false, last_trick_adds: false, ..Default::default() };
    rules.removed.insert(Players(2), Vec::new());
    rules.places.insert(Players(2), vec![-125, 0]);
    for (players, total) in [(2, 1010), (4, 880), (8, 1935)] {
        let game = Tricks::new(&rules, players).unwrap();
        conform(&game, 2, players > 2, |state| {
            assert_eq!(Seat::all(players).map(|seat| game.score(state, seat)).sum::<i32>(), total)
        });
    }
}

#[test]
fn tricks_conforms_under_rules_of_leading_and_moons() {
    let mut rules = Rules {
        slough_to: vec![Direction::Right, Direction::None, Direction::Across],
        opening_lead: Some(Card::new(Suit::Clubs, Rank::Three)),
        safe_first_trick: true,
        unbroken: Some(Suit::Hearts),
        moon: Some(Moon::new(-10, 50)),
        layout_start: Rank::Jack.into(),
        end_at: Some(450),
        deck_count: [(Players(4), 2)].into(),
        ..Default::default()
    };
    // With three suits that cost, seats are often forced to show what they lack.
    rules.hands[0].counts = [Suit::Clubs, Suit::Hearts, Suit::Spades].map(Penalty::Suit).into();
    rules.hands[0].points = rules.hands[0].counts.iter().map(|&suit| (suit, 1)).collect();
    rules.hands[1].opening_lead = Some(None);
    for players in [4, 6] {
        let game = Tricks::new(&rules, players).unwrap();
        conform(&game, 3, true, |state| assert!(Seat::all(players).any(|seat| game.score(state, seat) >= 450)));
    }
}
