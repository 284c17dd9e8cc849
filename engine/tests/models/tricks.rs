//! Holds the bitboard engine equal to a plain model of the rules, made of lists and text.

use salad_engine::tricks::{
    BrokenBy, Card, Direction, HandRules, Penalty, Phase, Players, Rules, State, Suit, Tricks, TwinWins,
};
use salad_engine::{Deal, Game, Rng, Seat};

use crate::check_every_key;
use crate::tricks_rules::any_rules;

pub(crate) const RANKS: &str = "23456789TJQKA";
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

fn suit_name(card: &str) -> &'static str {
    ["clubs", "diamonds", "hearts", "spades"]["CDHS".find(suit(card)).unwrap()]
}

/// The cards that pass a test, or all of them if none does.
fn preferring(cards: Vec<String>, test: impl Fn(&str) -> bool) -> Vec<String> {
    if cards.iter().any(|card| test(card)) { cards.into_iter().filter(|card| test(card)).collect() } else { cards }
}

/// What a hand counts.
struct Prices<'a> {
    rules: &'a Rules,
    hand: &'a HandRules,
}

impl Prices<'_> {
    fn of(&self, wanted: impl Fn(&str) -> bool) -> i32 {
        let counted = self.hand.counts.iter().filter(|penalty| wanted(&penalty.to_string()));
        counted.map(|penalty| self.hand.points.get(penalty).unwrap_or_else(|| &self.rules.points[penalty])).sum()
    }

    fn card(&self, card: &str) -> i32 {
        let fits = |name: &str| [card, suit_name(card), RANK_NAMES[rank(card)]].contains(&name);
        let in_group = |name: &str| {
            let members = self
                .rules
                .groups
                .iter()
                .filter(|(group, _)| group.to_string() == name)
                .flat_map(|(_, members)| members);
            members.into_iter().any(|member| fits(&member.to_string()))
        };
        self.of(|name| fits(name) || in_group(name))
    }

    /// What a trick costs apart from its cards, when `left` more tricks follow it.
    fn trick(&self, first: bool, left: usize) -> i32 {
        let replaced = left == 0 && self.hand.counts.contains(&Penalty::LastTrick) && !self.rules.last_trick_adds;
        self.of(|name| match name {
            "trick" => !replaced,
            "first_trick" => first,
            "second_last_trick" => left == 1,
            "last_trick" => left == 0,
            _ => false,
        })
    }
}

pub(crate) fn texts(cards: impl Iterator<Item = Card>) -> Vec<String> {
    sorted(cards.map(|card| card.to_string()).collect())
}

pub(crate) fn sorted(mut cards: Vec<String>) -> Vec<String> {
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
        for (other, held) in self.hands.iter().enumerate() {
            let lacks = view.lacks(Seat::new(other));
            assert!(
                held.iter().all(|card| !lacks.contains(card.parse().unwrap())),
                "seat {other} is said to lack a card of {held:?}"
            );
        }

        let card = legal.swap_remove(self.rng.below(legal.len()));
        self.game.play(self.state, card.parse::<Card>().unwrap().into()).unwrap();
        let index = self.hands[seat].iter().position(|held| *held == card).unwrap();
        self.hands[seat].remove(index);
        if phase != Phase::Slough {
            self.played.push(card.clone());
        }
        card
    }

    fn slough(&mut self, first: usize, count: usize, steps: usize) {
        let players = self.hands.len();
        let mut passed = vec![Vec::new(); players];
        for seat in (first..first + players).map(|seat| seat % players) {
            for _ in 0..count {
                assert!(self.game.view(self.state, Seat::new(seat)).received().is_empty());
                passed[(seat + steps) % players].push(self.choose(seat, Phase::Slough, self.hands[seat].clone()));
            }
        }
        for (seat, cards) in passed.into_iter().enumerate() {
            assert_eq!(texts(self.game.view(self.state, Seat::new(seat)).received().iter()), sorted(cards.clone()));
            self.hands[seat].extend(cards);
        }
    }

    /// Returns each seat's points, and whether one seat shot the moon by taking everything that costs any.
    fn tricks(&mut self, mut leader: usize, hand: &HandRules) -> (Vec<i32>, bool) {
        let players = self.hands.len();
        let rules = self.rules;
        let prices = Prices { rules, hand };
        let opening = hand.opening_lead.unwrap_or(rules.opening_lead).map(|card| card.to_string());
        let unbroken = hand.unbroken.unwrap_or(rules.unbroken).map(Suit::name);
        let by_penalty = hand.broken_by.unwrap_or(rules.broken_by) == BrokenBy::Penalty;
        while opening.as_ref().is_some_and(|card| !self.hands[leader].contains(card)) {
            leader = (leader + 1) % players;
        }
        // Each card and each trick, with its taker and its points.
        let mut taken: Vec<(usize, i32)> = Vec::new();
        while !self.hands[leader].is_empty() {
            let first = self.played.is_empty();
            let mut trick: Vec<(usize, String)> = Vec::new();
            for seat in (leader..leader + players).map(|seat| seat % players) {
                let breaks = |card: &String| Some(suit_name(card)) == unbroken || (by_penalty && prices.card(card) > 0);
                let mut legal = self.hands[seat].clone();
                legal = match trick.first() {
                    None if first && opening.is_some() => opening.iter().cloned().collect(),
                    None if !self.played.iter().any(breaks) => {
                        preferring(legal, |card| Some(suit_name(card)) != unbroken)
                    }
                    Some((_, led)) if rules.must_follow_suit => preferring(legal, |card| suit(card) == suit(led)),
                    _ => legal,
                };
                if first && hand.safe_first_trick.unwrap_or(rules.safe_first_trick) {
                    legal = preferring(legal, |card| prices.card(card) <= 0);
                }
                trick.push((seat, self.choose(seat, Phase::Trick, legal)));
            }
            let mut best = &trick[0];
            for play in trick.iter().filter(|(_, card)| suit(card) == suit(&trick[0].1)) {
                if rank(&play.1) > rank(&best.1) || (play.1 == best.1 && rules.twin_wins == TwinWins::Last) {
                    best = play;
                }
            }
            leader = best.0;
            taken.extend(trick.iter().map(|(_, card)| (leader, prices.card(card))));
            taken.push((leader, prices.trick(first, self.hands[leader].len())));
        }

        let takers: Vec<usize> = taken.iter().filter(|(_, points)| *points > 0).map(|(seat, _)| *seat).collect();
        let shot = takers.len() > 1 && takers.iter().all(|&seat| seat == takers[0]);
        let moon = hand.moon.unwrap_or(rules.moon).filter(|_| shot);
        let points = |seat: usize| {
            let counted = taken.iter().filter(|&&(taker, points)| taker == seat && (moon.is_none() || points < 0));
            let for_moon = moon.map_or(0, |moon| if seat == takers[0] { moon.shooter } else { moon.others });
            counted.map(|(_, points)| points).sum::<i32>() + for_moon
        };
        ((0..players).map(points).collect(), moon.is_some())
    }

    fn solitaire(&mut self, first: usize) -> Vec<i32> {
        let players = self.hands.len();
        let start = self.rules.layout_start as usize;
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
                own if own == start => true,
                own => lying(card, own) < lying(card, if own > start { own - 1 } else { own + 1 }),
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

/// Returns how many moons there were.
fn compare(rules: &Rules, players: usize, deals: std::ops::Range<u64>) -> usize {
    let game = Tricks::new(rules, players).unwrap();
    let mut rng = Rng::new(players as u64);
    let mut all_moons = 0;
    for deal in deals {
        let mut state = game.start(Deal::new(1, deal), &[]);
        let mut sheet = vec![vec![0; players]; rules.hands.len()];
        let mut totals = vec![0; players];
        let mut moons = 0;
        let mut dealt = std::collections::BTreeSet::new();
        let most = if rules.end_at.is_some() { 200 } else { rules.hands.len() };
        for (number, hand) in rules.hands.iter().cycle().enumerate().take(most) {
            let hands: Vec<_> = Seat::all(players).map(|seat| texts(state.held(seat).iter())).collect();
            let decks = rules.deck_count.get(&Players(players)).unwrap_or(&1);
            assert_eq!(hands.concat().len(), 52 * decks - rules.removed[&Players(players)].len());
            assert!(dealt.insert(hands.clone()), "hand {number} repeats a deal");
            assert_eq!(state.hands_played(), number);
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
            let count = hand.slough.unwrap_or(if solitaire && !rules.slough_in_solitaire { 0 } else { rules.slough });
            match rules.slough_to[number % rules.slough_to.len()] {
                Direction::Left => model.slough(first, count, 1),
                Direction::Right => model.slough(first, count, players - 1),
                Direction::Across => model.slough(first, count, players / 2),
                _ => {}
            }
            let (points, moon) = if solitaire { (model.solitaire(first), false) } else { model.tricks(first, hand) };
            moons += usize::from(moon);
            let place = number % rules.hands.len();
            for seat in 0..players {
                sheet[place][seat] += points[seat];
                totals[seat] += points[seat];
                assert_eq!(state.hand_points(place, Seat::new(seat)), sheet[place][seat]);
            }
            if rules.end_at.is_some_and(|end_at| totals.iter().any(|&total| total >= end_at)) {
                break;
            }
        }
        assert_eq!((game.turn(&state), state.hands_played(), state.moons()), (None, dealt.len(), moons));
        assert_eq!(Seat::all(players).map(|seat| game.score(&state, seat)).collect::<Vec<_>>(), totals);
        all_moons += moons;
    }
    all_moons
}

#[test]
fn the_default_rules_match_the_model() {
    (4..=8).for_each(|players| assert_eq!(compare(&Rules::default(), players, 0..12), 0));
}

#[test]
fn every_rule_key_matches_the_model() {
    let moons = std::cell::Cell::new(0);
    check_every_key(600, any_rules(), (2_usize..=8, 0_u64..1000), |rules, (players, deal)| {
        let mut rules = rules.clone();
        if players % 2 == 1 {
            rules.slough_to.iter_mut().filter(|way| **way == Direction::Across).for_each(|way| *way = Direction::Right);
        }
        if Tricks::new(&rules, players).is_err_and(|error| error.rule_key() == Some("end_at")) {
            rules.end_at = None;
        }
        assert_eq!(serde_json::from_value::<Rules>(serde_json::json!(rules)).unwrap(), rules);
        moons.set(moons.get() + compare(&rules, players, deal..deal + 1));
    });
    assert!(moons.get() > 20, "only {} moons were checked", moons.get());
}

#[test]
fn a_game_that_reaches_the_limit_on_hands_ends_as_it_stands() {
    let mut rules = Rules::default();
    rules.hands.truncate(1);
    // One seat would have to take nearly every trick of every hand.
    rules.end_at = Some(12_000);
    compare(&rules, 4, 0..1);
    rules.end_at = Some(13_001);
    assert_eq!(Tricks::new(&rules, 4).unwrap_err().rule_key(), Some("end_at"));
}
