//! Holds the bitboard engine equal to a plain model of the rules, made of lists and text.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use salad_engine::tricks::{Card, HandRules, Penalty, Phase, Players, Rules, State, Tricks, TwinWins};
use salad_engine::{Deal, Game, Rng, Seat};

use crate::check_every_key;

const RANKS: &str = "23456789TJQKA";
const RANK_NAMES: [&str; 13] = [
    "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens", "jacks", "queens", "kings",
    "aces",
];

fn rank(card: &str) -> usize {
    RANKS.find(&card[..1]).unwrap()
}

fn suit(card: &str) -> &str {
    &card[1..]
}

fn texts(cards: impl Iterator<Item = Card>) -> Vec<String> {
    sorted(cards.map(|card| card.to_string()).collect())
}

fn sorted(mut cards: Vec<String>) -> Vec<String> {
    cards.sort();
    cards
}

/// Follows one hand, and checks the engine at every step.
struct Model<'a> {
    game: &'a Tricks,
    rules: &'a Rules,
    state: &'a mut State,
    rng: &'a mut Rng,
    hands: Vec<Vec<String>>,
    played: Vec<String>,
    passes: Vec<(Seat, usize)>,
}

impl Model<'_> {
    /// The engine must offer exactly `legal` to `seat`. Plays one of them on both sides.
    fn choose(&mut self, seat: usize, phase: Phase, legal: Vec<String>) -> String {
        assert_eq!(self.game.turn(self.state), Some(Seat::new(seat)));
        let view = self.game.view(self.state, Seat::new(seat));
        let mut legal = sorted(legal);
        legal.dedup();
        assert_eq!((view.phase(), texts(view.legal().iter().filter_map(Card::of))), (phase, legal.clone()));
        assert_eq!(texts(view.held().iter()), sorted(self.hands[seat].clone()));
        assert_eq!(view.plays().iter().map(|play| play.card.to_string()).collect::<Vec<_>>(), self.played);
        assert_eq!(view.passes().collect::<Vec<_>>(), self.passes);

        let card = legal.swap_remove(self.rng.below(legal.len()));
        self.game.play(self.state, card.parse::<Card>().unwrap().into()).unwrap();
        let index = self.hands[seat].iter().position(|held| *held == card).unwrap();
        self.hands[seat].remove(index);
        if phase != Phase::Slough {
            self.played.push(card.clone());
        }
        card
    }

    fn slough(&mut self, first: usize, count: usize) {
        let players = self.hands.len();
        let mut passed = vec![Vec::new(); players];
        for seat in (first..first + players).map(|seat| seat % players) {
            for _ in 0..count {
                assert!(self.game.view(self.state, Seat::new(seat)).received().is_empty());
                passed[(seat + 1) % players].push(self.choose(seat, Phase::Slough, self.hands[seat].clone()));
            }
        }
        for (seat, cards) in passed.into_iter().enumerate() {
            assert_eq!(texts(self.game.view(self.state, Seat::new(seat)).received().iter()), sorted(cards.clone()));
            self.hands[seat].extend(cards);
        }
    }

    fn tricks(&mut self, mut leader: usize, hand: &HandRules) -> Vec<i32> {
        let players = self.hands.len();
        let rules = self.rules;
        let worth = |name: &str| {
            hand.counts
                .iter()
                .filter(|penalty| penalty.to_string() == name)
                .map(|penalty| rules.points[penalty])
                .sum::<i32>()
        };
        let mut points = vec![0; players];
        while !self.hands[leader].is_empty() {
            let mut trick: Vec<(usize, String)> = Vec::new();
            for seat in (leader..leader + players).map(|seat| seat % players) {
                let follows = |card: &&String| trick.first().is_some_and(|(_, led)| suit(led) == suit(card));
                let following: Vec<String> = self.hands[seat].iter().filter(follows).cloned().collect();
                let legal =
                    if following.is_empty() || !rules.must_follow_suit { self.hands[seat].clone() } else { following };
                trick.push((seat, self.choose(seat, Phase::Trick, legal)));
            }
            let mut best = &trick[0];
            for play in trick.iter().filter(|(_, card)| suit(card) == suit(&trick[0].1)) {
                if rank(&play.1) > rank(&best.1) || (play.1 == best.1 && rules.twin_wins == TwinWins::Last) {
                    best = play;
                }
            }
            leader = best.0;
            for (_, card) in &trick {
                let suit_name = ["clubs", "diamonds", "hearts", "spades"]["CDHS".find(suit(card)).unwrap()];
                points[leader] += worth(card) + worth(suit_name) + worth(RANK_NAMES[rank(card)]);
            }
            let last = self.hands[leader].is_empty() && hand.counts.contains(&Penalty::LastTrick);
            points[leader] += if last { worth("last_trick") } else { 0 }
                + if last && !rules.last_trick_adds { 0 } else { worth("trick") };
        }
        points
    }

    fn solitaire(&mut self, first: usize) -> Vec<i32> {
        let players = self.hands.len();
        let mut places = self.rules.places[&Players(players)].iter();
        let mut points = vec![0; players];
        for seat in (first..).map(|seat| seat % players) {
            if self.hands.iter().all(Vec::is_empty) {
                break;
            }
            let lying = |card: &str, rank_wanted| {
                self.played.iter().filter(|laid| suit(laid) == suit(card) && rank(laid) == rank_wanted).count()
            };
            let fits = |card: &&String| match rank(card) {
                6 => true,
                own => lying(card, own) < lying(card, if own > 6 { own - 1 } else { own + 1 }),
            };
            let legal: Vec<String> = self.hands[seat].iter().filter(fits).cloned().collect();
            if !legal.is_empty() {
                self.choose(seat, Phase::Solitaire, legal);
                if self.hands[seat].is_empty() {
                    points[seat] = *places.next().unwrap();
                }
            } else if !self.hands[seat].is_empty() {
                self.passes.push((Seat::new(seat), self.played.len()));
            }
        }
        points
    }
}

fn compare(rules: &Rules, players: usize, deals: std::ops::Range<u64>) {
    let game = Tricks::new(rules, players).unwrap();
    let mut rng = Rng::new(players as u64);
    for deal in deals {
        let mut state = game.start(Deal::new(1, deal), &[]);
        let mut totals = vec![0; players];
        for (number, hand) in rules.hands.iter().enumerate() {
            let hands = Seat::all(players).map(|seat| texts(state.held(seat).iter())).collect();
            let mut model = Model {
                game: &game,
                rules,
                state: &mut state,
                rng: &mut rng,
                hands,
                played: Vec::new(),
                passes: Vec::new(),
            };
            let first = number % players;
            let solitaire = hand.name == "solitaire";
            model.slough(first, if solitaire && !rules.slough_in_solitaire { 0 } else { rules.slough });
            let points = if solitaire { model.solitaire(first) } else { model.tricks(first, hand) };
            assert_eq!(Seat::all(players).map(|seat| state.hand_points(number, seat)).collect::<Vec<_>>(), points);
            totals.iter_mut().zip(points).for_each(|(total, points)| *total += points);
        }
        assert_eq!(game.turn(&state), None);
        assert_eq!(Seat::all(players).map(|seat| game.score(&state, seat)).collect::<Vec<_>>(), totals);
    }
}

#[test]
fn the_default_rules_match_the_model() {
    (4..=8).for_each(|players| compare(&Rules::default(), players, 0..12));
}

fn penalties() -> Vec<Penalty> {
    let names = ["trick", "last_trick", "hearts", "spades", "queens", "kings", "tens", "KS", "JD"];
    names.map(|name| name.parse().unwrap()).into()
}

/// Hands that count any penalties, with solitaire anywhere among them or nowhere.
fn any_hands() -> impl Strategy<Value = Vec<HandRules>> {
    let counts = prop::collection::vec(subsequence(penalties(), 0..=5), 1..6);
    (counts, 0_usize..8).prop_map(|(counts, solitaire)| {
        let hand = |(place, counts): (usize, &Vec<Penalty>)| match place == solitaire {
            true => HandRules::new("solitaire", &[]),
            false => HandRules::new(&format!("hand {place}"), counts),
        };
        counts.iter().enumerate().map(hand).collect()
    })
}

/// Cards from the ends of the solitaire rows, so many that the rest can be dealt evenly.
fn removed(players: usize, fewer_each: usize) -> Vec<Card> {
    let decks = if players == 8 { 2 } else { 1 };
    let ends = ["2C", "AS", "2D", "3C", "AH", "2H", "KS", "2S", "AD", "3D", "AC", "KH", "3H"];
    let cards = ends.into_iter().flat_map(|card| vec![card.parse().unwrap(); decks]);
    cards.take(52 * decks % players + players * fewer_each).collect()
}

prop_compose! {
    fn any_rules()(
        slough in 0_usize..=6,
        slough_in_solitaire: bool,
        must_follow_suit: bool,
        last_trick_adds: bool,
        twin_wins in select(TwinWins::ALL),
        hands in any_hands(),
        points in prop::collection::vec(-100..=100, penalties().len()),
        fewer_each in 0_usize..=1,
        places in prop::collection::vec(-200..=200, 8),
    ) -> Rules {
        let mut rules = Rules::default();
        rules.slough = slough;
        rules.slough_in_solitaire = slough_in_solitaire;
        rules.must_follow_suit = must_follow_suit;
        rules.last_trick_adds = last_trick_adds;
        rules.twin_wins = twin_wins;
        rules.hands = hands;
        rules.points = penalties().into_iter().zip(points).collect();
        rules.removed = (2..=8).map(|players| (Players(players), removed(players, fewer_each))).collect();
        rules.places = (2..=8).map(|players| (Players(players), places[..players].to_vec())).collect();
        rules
    }
}

#[test]
fn every_rule_key_matches_the_model() {
    check_every_key(500, any_rules(), (2_usize..=8, 0_u64..1000), |rules, (players, deal)| {
        compare(rules, players, deal..deal + 1);
    });
}

#[test]
fn an_observation_says_what_the_view_does() {
    use salad_engine::Encoded;
    let game = Tricks::new(&Rules::default(), 8).unwrap().only_hands(&["all"]).unwrap();
    let mut state = game.start(Deal::new(1, 0), &[]);
    let mut rng = Rng::new(1);
    for _ in 0..24 + 8 + 3 {
        let step = game.legal(&state).choose(&mut rng).unwrap();
        game.play(&mut state, step).unwrap();
    }
    let view = game.view(&state, game.turn(&state).unwrap());
    let mut row = vec![0.0; game.observation_size()];
    Tricks::encode(view, &mut row);
    let mut rest = &row[..];
    let parts: std::collections::HashMap<_, _> =
        game.layout().into_iter().map(|(name, length)| (name, rest.split_off(..length).unwrap())).collect();
    let listed = |part: &str| {
        let names = "CDHS".chars().flat_map(|suit| RANKS.chars().map(move |rank| format!("{rank}{suit}")));
        sorted(names.zip(parts[part]).flat_map(|(name, &copies)| vec![name; copies as usize]).collect())
    };
    assert_eq!([listed("held"), listed("elsewhere")], [texts(view.held().iter()), texts(view.elsewhere().iter())]);
    let trick: std::collections::BTreeSet<_> = view.trick().iter().map(|play| play.card).collect();
    assert_eq!(listed("trick"), texts(trick.into_iter().chain([view.winning().unwrap().card])));
    assert!((parts["card_points"][2 * 13 + 10] - 0.3).abs() < 1e-6 && parts["phase"] == [0.0, 1.0, 0.0]);
    assert_eq!(
        parts["seats"].chunks(5).map(|seat| seat[0]).collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
    );
}
