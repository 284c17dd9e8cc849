//! Holds the bitboard engine equal to a plain model of the rules, made of lists and text.

use std::collections::BTreeSet;

use salad_engine::tricks::{
    BrokenBy, Card, Declared, Direction, HandRules, MustTrump, Order, Penalty, Phase, Players, Rules, State, Suit,
    Tricks, TwinWins,
};
use salad_engine::{Deal, Game, Rng, RuleSet, Seat};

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

/// Whether `name` is the card, its suit, its rank, or a group that has it.
fn names_card(rules: &Rules, name: &str, card: &str) -> bool {
    let fits = |name: &str| [card, suit_name(card), RANK_NAMES[rank(card)]].contains(&name);
    let members = rules.groups.iter().filter(|(group, _)| group.to_string() == name).flat_map(|(_, members)| members);
    fits(name) || members.into_iter().any(|member| fits(&member.to_string()))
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
        self.of(|name| names_card(self.rules, name, card))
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

    /// The engine must offer the declarer exactly the declarations with these names. Makes one, and returns its name.
    fn declare(&mut self, declarer: usize, phase: Phase, names: Vec<String>) -> String {
        assert_eq!(self.game.turn(self.state), Some(Seat::new(declarer)));
        let view = self.game.view(self.state, Seat::new(declarer));
        let legal: Vec<_> = view.legal().iter().collect();
        let offered: Vec<String> = legal.iter().map(|&step| self.game.move_name(self.state, step).unwrap()).collect();
        assert_eq!((view.phase(), &offered), (phase, &names));
        assert_eq!(texts(view.held().iter()), self.hands[declarer]);
        let index = self.rng.below(legal.len());
        self.game.play(self.state, legal[index]).unwrap();
        names[index].clone()
    }

    fn trumps(&mut self, declarer: usize, hand: &HandRules) -> Option<String> {
        Some(match hand.trumps.unwrap_or(self.rules.trumps)? {
            Declared::Fixed(suit) => suit.to_string(),
            Declared::Choose => {
                self.declare(declarer, Phase::ChooseTrumps, Suit::ALL.iter().map(Suit::to_string).collect())
            }
        })
    }

    fn layout_start(&mut self, declarer: usize, hand: &HandRules) -> usize {
        if let Declared::Fixed(rank) = hand.layout_start.unwrap_or(self.rules.layout_start) {
            return rank as usize;
        }
        let deck = self.hands.concat();
        let copies = |rank: char, suit: char| deck.iter().filter(|card| **card == format!("{rank}{suit}")).count();
        // No card of the suit may have more copies than the card that starts its row.
        let can_start = |&rank: &char| {
            "CDHS".chars().all(|suit| RANKS.chars().all(|other| copies(rank, suit) >= copies(other, suit).max(1)))
        };
        let ranks = RANKS.chars().filter(can_start).map(String::from).collect();
        RANKS.find(&self.declare(declarer, Phase::ChooseRank, ranks)).unwrap()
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
    fn tricks(&mut self, mut leader: usize, hand: &HandRules, trumps: Option<&str>) -> (Vec<i32>, bool) {
        let players = self.hands.len();
        let rules = self.rules;
        let prices = Prices { rules, hand };
        let opening = hand.opening_lead.unwrap_or(rules.opening_lead).map(|card| card.to_string());
        let unbroken = hand.unbroken.unwrap_or(rules.unbroken).map(Suit::name);
        let broken_by = hand.broken_by.unwrap_or(rules.broken_by);
        let must_trump = hand.must_trump.unwrap_or(rules.must_trump);
        let is_trump = |card: &str| Some(suit_name(card)) == trumps;
        let is_higher =
            |card: &str, other: &str| rank(card) > rank(other) || (card == other && rules.twin_wins == TwinWins::Last);
        while opening.as_ref().is_some_and(|card| !self.hands[leader].contains(card)) {
            leader = (leader + 1) % players;
        }
        // Each card and each trick, with its taker and its points.
        let mut taken: Vec<(usize, i32)> = Vec::new();
        while !self.hands[leader].is_empty() {
            let first = self.played.is_empty();
            let mut trick: Vec<(usize, String)> = Vec::new();
            for seat in (leader..leader + players).map(|seat| seat % players) {
                let breaks = |card: &String| match broken_by {
                    BrokenBy::Never => false,
                    BrokenBy::Suit => Some(suit_name(card)) == unbroken,
                    _ => Some(suit_name(card)) == unbroken || prices.card(card) > 0,
                };
                let overtrumps = |card: &str| {
                    let beats = |(_, other): &(usize, String)| !is_trump(other) || is_higher(card, other);
                    must_trump == MustTrump::Over && is_trump(card) && trick.iter().all(beats)
                };
                let is_forced = |card: &str| overtrumps(card) || (must_trump == MustTrump::Void && is_trump(card));
                let mut legal = self.hands[seat].clone();
                let holds = |test: &dyn Fn(&str) -> bool| self.hands[seat].iter().any(|card| test(card));
                legal = match trick.first() {
                    None if first && opening.is_some() => opening.iter().cloned().collect(),
                    None if !self.played.iter().any(breaks) => {
                        preferring(legal, |card| Some(suit_name(card)) != unbroken)
                    }
                    Some((_, led)) if rules.must_follow_suit && holds(&|card| suit(card) == suit(led)) => {
                        preferring(preferring(legal, |card| suit(card) == suit(led)), overtrumps)
                    }
                    Some(_) if holds(&is_forced) => preferring(legal, is_forced),
                    Some(_) => {
                        let entries = hand.must_discard.as_ref().unwrap_or(&rules.must_discard);
                        let mut entries = entries.iter().map(Penalty::to_string);
                        match entries.find(|entry| holds(&|card| names_card(rules, entry, card))) {
                            Some(entry) => preferring(legal, |card| names_card(rules, &entry, card)),
                            None => legal,
                        }
                    }
                    _ => legal,
                };
                if first && hand.safe_first_trick.unwrap_or(rules.safe_first_trick) {
                    legal = preferring(legal, |card| prices.card(card) <= 0);
                }
                trick.push((seat, self.choose(seat, Phase::Trick, legal)));
            }
            let mut best = trick.iter().find(|(_, card)| is_trump(card)).unwrap_or(&trick[0]);
            for play in &trick {
                if suit(&play.1) == suit(&best.1) && is_higher(&play.1, &best.1) {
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

    fn solitaire(&mut self, first: usize, start: usize) -> Vec<i32> {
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

fn most_deals(rules: &Rules, players: usize) -> usize {
    let deals = |hand: &HandRules| hand.times_each.map_or(hand.times.unwrap_or(1), |times| times * players);
    if rules.end_at.is_some() { 200 } else { rules.hands.iter().map(deals).sum() }
}

/// The names of the hands that may be picked, after the earlier deals had these declarers and hands.
fn open_hands(rules: &Rules, players: usize, earlier: &[(usize, usize)]) -> Vec<String> {
    let declarer = |number: usize| number / rules.declarer_keeps % players;
    let own = declarer(earlier.len());
    let left = |place: usize, hand: &HandRules| {
        let picked =
            earlier.iter().filter(|&&(seat, pick)| pick == place && (seat == own || hand.times_each.is_none()));
        hand.times_each.or(hand.times).unwrap_or(1) - picked.count()
    };
    let hands = || rules.hands.iter().enumerate();
    let owed: usize =
        hands().filter(|(_, hand)| hand.times_each.is_some()).map(|(place, hand)| left(place, hand)).sum();
    let turns = (earlier.len()..most_deals(rules, players)).filter(|&number| declarer(number) == own).count();
    let open = hands().filter(|&(place, hand)| left(place, hand) > 0 && (turns > owed || hand.times_each.is_some()));
    open.map(|(_, hand)| hand.name.clone()).collect()
}

/// Returns how many moons there were.
fn compare(rules: &Rules, players: usize, deals: std::ops::Range<u64>) -> usize {
    let game = Tricks::new(rules, players).unwrap().with_handicap(-30).unwrap();
    let mut rng = Rng::new(players as u64);
    let mut all_moons = 0;
    for deal in deals {
        let mut state = game.start(Deal::new(1, deal), &[]);
        let mut sheet = vec![vec![0; players]; rules.hands.len()];
        let mut totals = vec![0; players];
        totals[1] = -30 * (deal % 2) as i32;
        state.set_handicap(&game, Seat::new(1), totals[1]).unwrap();
        let mut of_declarers = vec![0; rules.hands.len()];
        let mut earlier = Vec::new();
        let mut moons = 0;
        let mut dealt = BTreeSet::new();
        for number in 0..most_deals(rules, players) {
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
            let first = number / rules.declarer_keeps % players;
            let mut place = number % rules.hands.len();
            if rules.order == Order::Choose {
                let name = model.declare(first, Phase::ChooseHand, open_hands(rules, players, &earlier));
                place = rules.hands.iter().position(|hand| hand.name == name).unwrap();
            }
            earlier.push((first, place));
            let hand = &rules.hands[place];
            let solitaire = hand.name == "solitaire";
            let start = solitaire.then(|| model.layout_start(first, hand));
            let trumps = if solitaire { None } else { model.trumps(first, hand) };
            let count = hand.slough.unwrap_or(if solitaire && !rules.slough_in_solitaire { 0 } else { rules.slough });
            match rules.slough_to[number % rules.slough_to.len()] {
                Direction::Left => model.slough(first, count, 1),
                Direction::Right => model.slough(first, count, players - 1),
                Direction::Across => model.slough(first, count, players / 2),
                _ => {}
            }
            let (points, moon) = match start {
                Some(start) => (model.solitaire(first, start), false),
                None => model.tricks(first, hand, trumps.as_deref()),
            };
            moons += usize::from(moon);
            of_declarers[place] += points[first];
            assert_eq!(state.declarer_points(place), of_declarers[place]);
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
        match Tricks::new(&rules, players).err().and_then(|error| error.rule_key()) {
            Some("end_at") => rules.end_at = None,
            Some("declarer_keeps") => rules.declarer_keeps = 1,
            _ => {}
        }
        assert_eq!(serde_json::from_value::<Rules>(serde_json::json!(rules)).unwrap(), rules);
        moons.set(moons.get() + compare(&rules, players, deal..deal + 1));
    });
    assert!(moons.get() > 20, "only {} moons were checked", moons.get());
}

#[test]
fn sampled_rules_match_the_model_and_reach_every_key_and_table() {
    let defaults = serde_json::json!(Rules::default());
    let mut varied = BTreeSet::new();
    let mut in_hands = BTreeSet::new();
    let mut tables = BTreeSet::new();
    for seed in 0..300 {
        let game = Tricks::sample(seed);
        assert_eq!(game.rules(), Tricks::sample(seed).rules());
        compare(game.rules(), game.players(), seed..seed + 1);
        let rules = serde_json::json!(game.rules());
        varied.extend(Rules::KEYS.iter().map(|&(key, _)| key).filter(|&key| rules[key] != defaults[key]));
        let hands = rules["hands"].as_array().unwrap();
        in_hands.extend(hands.iter().flat_map(|hand| hand.as_object().unwrap().keys().cloned()));
        tables.insert(game.players());
    }
    assert_eq!(varied, Rules::KEYS.iter().map(|&(key, _)| key).collect());
    assert_eq!(Vec::from_iter(tables), [3, 4, 5, 6, 7, 8]);
    // The error for an unknown key of a hand lists all the keys that a hand has.
    let refusal = serde_json::from_str::<HandRules>(r#"{"?": 0}"#).unwrap_err().to_string();
    assert_eq!(in_hands, refusal.split('`').skip(3).step_by(2).map(String::from).collect());
}

#[test]
fn rules_that_contradict_each_other_are_refused_by_both_names() {
    let each = r#""order": "choose", "hands": [{"name": "a", "counts": ["trick"], "times_each": 2}]"#;
    for (rules, names) in [
        (r#""must_follow_suit": false, "must_trump": "void""#, ["must_trump", "must_follow_suit"]),
        (r#""must_follow_suit": false, "must_discard": "KH""#, ["must_discard", "must_follow_suit"]),
        (r#""order": "choose", "end_at": 100"#, ["order", "end_at"]),
        (r#""hands": [{"name": "a", "times": 2}]"#, ["hands.a.times", "order"]),
        (r#""order": "choose", "hands": [{"name": "a", "times": 2, "times_each": 1}]"#, ["`times`", "`times_each`"]),
        (r#""order": "choose", "hands": [{"name": "a", "times_each": 17}]"#, ["68 deals", "times_each"]),
        (&format!(r#"{each}, "declarer_keeps": 3"#), ["declarer_keeps", "times_each"]),
        (r#""layout_start": "choose", "removed": {"4": ["9C", "9D", "9H", "9S"]}"#, ["removed.4", "layout_start"]),
        (r#""must_discard": ["last_trick"]"#, ["must_discard", "last_trick"]),
        (r#""must_discard": ["boys"]"#, ["must_discard", "boys"]),
    ] {
        let rules: Rules = serde_json::from_str(&format!("{{{rules}}}")).unwrap();
        let refusal = Tricks::new(&rules, 4).unwrap_err().to_string();
        assert!(names.iter().all(|name| refusal.contains(name)), "{refusal}");
    }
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
