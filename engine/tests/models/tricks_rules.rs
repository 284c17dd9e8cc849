//! Generates random rules of `tricks`, for the property tests that compare the engine with a plain model.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use salad_engine::tricks::{
    BrokenBy, Card, Declared, Direction, HandRules, Moon, MustTrump, Order, Penalty, Players, Rank, Rules, Suit,
    TwinWins,
};

fn penalties() -> Vec<Penalty> {
    let tricks = ["trick", "first_trick", "second_last_trick", "last_trick"];
    let names = tricks.into_iter().chain(["hearts", "spades", "clubs", "queens", "kings", "tens", "KS", "JD"]);
    let groups = ["red", "one_eyed"].map(|name| Penalty::Group(name.parse().unwrap()));
    names.map(|name| name.parse().unwrap()).chain(groups).collect()
}

/// Cards that no deck here leaves out.
fn any_lead() -> impl Strategy<Value = Option<Card>> {
    prop::option::of(select(["7C", "QH", "9S"].map(|card| card.parse().unwrap()).to_vec()))
}

fn any_moon() -> impl Strategy<Value = Option<Moon>> {
    prop::option::of((-50..=20, -5..=100).prop_map(|(shooter, others)| Moon::new(shooter, others)))
}

fn any_trumps() -> impl Strategy<Value = Option<Declared<Suit>>> {
    prop::option::of(select(vec![Suit::Clubs.into(), Suit::Hearts.into(), Declared::Choose]))
}

fn any_discards() -> impl Strategy<Value = Vec<Penalty>> {
    prop::collection::vec(select(penalties().split_off(4)), 0..3)
}

fn any_start() -> impl Strategy<Value = Declared<Rank>> {
    prop_oneof![select(&Rank::ALL[2..11]).prop_map(Declared::Fixed), Just(Declared::Choose)]
}

/// A hand has its own value of a key one time in four.
fn seldom<T: Strategy>(value: T) -> impl Strategy<Value = Option<T::Value>> {
    prop::option::weighted(0.25, value)
}

prop_compose! {
    fn any_hand()(
        counts in subsequence(penalties(), 0..=5),
        points in prop::collection::btree_map(select(penalties()), -20..=100, 0..6),
        slough in seldom(0_usize..=5),
        opening_lead in seldom(any_lead()),
        safe_first_trick in seldom(any::<bool>()),
        unbroken in seldom(prop::option::of(select(Suit::ALL))),
        broken_by in seldom(select(BrokenBy::ALL)),
        moon in seldom(any_moon()),
        duties in (seldom(any_trumps()), seldom(select(MustTrump::ALL)), seldom(any_discards())),
        layout_start in seldom(any_start()),
        times in (seldom(1_usize..=3), seldom(Just(1))),
    ) -> HandRules {
        let mut hand = HandRules::new("", &counts);
        hand.points = points;
        hand.slough = slough;
        hand.opening_lead = opening_lead;
        hand.safe_first_trick = safe_first_trick;
        hand.unbroken = unbroken;
        hand.broken_by = broken_by;
        hand.moon = moon;
        (hand.trumps, hand.must_trump, hand.must_discard) = duties;
        hand.layout_start = layout_start;
        (hand.times, hand.times_each) = (times.0.filter(|_| times.1.is_none()), times.1);
        hand
    }
}

/// Hands that count any penalties, with solitaire anywhere among them or nowhere.
fn any_hands() -> impl Strategy<Value = Vec<HandRules>> {
    (prop::collection::vec(any_hand(), 1..6), 0_usize..8).prop_map(|(mut hands, solitaire)| {
        for (place, hand) in hands.iter_mut().enumerate() {
            hand.name = format!("hand {place}");
            if place == solitaire {
                hand.name = "solitaire".to_owned();
                hand.counts.clear();
            }
        }
        hands
    })
}

/// Cards from the ends of the solitaire rows, so many that the rest can be dealt evenly.
fn removed(players: usize, decks: usize, fewer_each: usize) -> Vec<Card> {
    let ends = ["2C", "AS", "2D", "3C", "AH", "2H", "KS", "2S", "AD", "3D", "AC", "KH", "3H"];
    let cards = ends.into_iter().flat_map(|card| vec![card.parse().unwrap(); decks]);
    cards.take(52 * decks % players + players * fewer_each).collect()
}

prop_compose! {
    fn any_trick_rules()(
        must_follow_suit in prop::bool::weighted(0.75),
        last_trick_adds: bool,
        twin_wins in select(TwinWins::ALL),
        opening_lead in any_lead(),
        safe_first_trick: bool,
        unbroken in prop::option::of(select(Suit::ALL)),
        broken_by in select(BrokenBy::ALL),
        moon in any_moon(),
        duties in (any_trumps(), select(MustTrump::ALL), any_discards()),
        order in select(Order::ALL),
        declarer_keeps in 1_usize..=3,
    ) -> Rules {
        let mut rules = Rules::default();
        rules.must_follow_suit = must_follow_suit;
        rules.last_trick_adds = last_trick_adds;
        rules.twin_wins = twin_wins;
        rules.opening_lead = opening_lead;
        rules.safe_first_trick = safe_first_trick;
        rules.unbroken = unbroken;
        rules.broken_by = broken_by;
        rules.moon = moon;
        (rules.trumps, rules.must_trump, rules.must_discard) = duties;
        rules.order = order;
        rules.declarer_keeps = declarer_keeps;
        rules
    }
}

prop_compose! {
    pub(crate) fn any_rules()(
        mut rules in any_trick_rules(),
        slough in 0_usize..=5,
        slough_to in prop::collection::vec(select(Direction::ALL), 1..5),
        slough_in_solitaire: bool,
        hands in any_hands(),
        points in prop::collection::vec(-40..=100, penalties().len()),
        layout_start in any_start(),
        end_at in seldom(1..1000),
        two_decks in prop::bool::weighted(0.3),
        fewer_each in 0_usize..=1,
        places in prop::collection::vec(-200..=200, 8),
    ) -> Rules {
        let members = |names: [&str; 3]| names.map(|name| name.parse().unwrap()).to_vec();
        let decks = 1 + usize::from(two_decks);
        rules.slough = slough;
        rules.slough_to = slough_to;
        rules.slough_in_solitaire = slough_in_solitaire;
        rules.hands = hands;
        rules.groups.insert("red".parse().unwrap(), members(["hearts", "diamonds", "QH"]));
        rules.groups.insert("one_eyed".parse().unwrap(), members(["JH", "JS", "KD"]));
        rules.points = penalties().into_iter().zip(points).collect();
        rules.layout_start = layout_start;
        rules.end_at = end_at.filter(|_| rules.order == Order::Listed);
        if rules.order == Order::Listed {
            rules.hands.iter_mut().for_each(|hand| (hand.times, hand.times_each) = (None, None));
        }
        if !rules.must_follow_suit {
            (rules.must_trump, rules.must_discard) = (MustTrump::No, Vec::new());
            rules.hands.iter_mut().for_each(|hand| (hand.must_trump, hand.must_discard) = (None, None));
        }
        rules.deck_count = (2..=8).map(|players| (Players(players), decks)).collect();
        rules.removed = (2..=8).map(|players| (Players(players), removed(players, decks, fewer_each))).collect();
        rules.places = (2..=8).map(|players| (Players(players), places[..players].to_vec())).collect();
        rules
    }
}
