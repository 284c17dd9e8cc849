//! Draws rule sets at random, for property tests and for judging or training an agent under rules that it never met.
//!
//! Every key can be drawn, for the whole game and for a single hand. But most keys are left at their defaults in any one
//! draw, so that a rule set looks like a game that someone might design.

use super::rules::{AllKeys, SOLITAIRE};
use super::{
    BrokenBy, Card, Cards, Declared, Direction, Hand, HandRules, Moon, MustTrump, Order, Penalty, Players, Rank, Rules,
    Suit, Tricks, TwinWins,
};
use crate::encoding::in_force;
use crate::{MAX_PLAYERS, Rng};

/// From this seed on, a rule set may also have the rarer traits that [`Sampler::widen`] adds. The seeds below it are
/// kept as they were, because published figures rest on them.
const FIRST_WIDE_SEED: u64 = 1000;

/// The largest slough that is drawn, and the most ranks that are left out of a deck. Six ranks leave 28 cards.
const MOST_SLOUGHED: usize = 5;
const MOST_RANKS_LEFT_OUT: usize = 6;

/// No seat of a drawn game has more points than this from one hand, of either sign. A hand counts at most 12 penalties,
/// and the largest is 60 points for each of 52 cards.
pub(super) const MOST_POINTS: i64 = 40_000;

impl Tricks {
    /// A game that stands for all those that [`sample`](Self::sample) can draw. It has the most seats and the newest
    /// encoding, and the shapes and bounds of its arrays hold under all their rules. It is not meant to be played.
    #[doc(hidden)]
    pub fn widest() -> Self {
        let rules = Rules { trumps: Some(Declared::Choose), ..Rules::default() };
        Self { is_widest: true, ..Self::new(&rules, MAX_PLAYERS).expect("the default rules allow trumps") }
    }

    /// A game for 3 to 8 players, under rules that are drawn at random. The same `seed` gives the same game.
    pub fn sample(seed: u64) -> Self {
        let mut draw = Sampler(Rng::new(seed));
        loop {
            // A few draws contradict themselves, such as an `end_at` that no total can reach.
            let players = draw.one_of(&[3, 4, 4, 4, 5, 6, 7, 8]);
            let mut rules = draw.rules(players);
            if seed >= FIRST_WIDE_SEED {
                draw.widen(&mut rules, players);
            }
            if let Ok(game) = Self::new(&rules, players) {
                return game;
            }
        }
    }

    /// The rule keys whose values in this game are of a kind that [`sample`](Self::sample) never draws.
    #[doc(hidden)]
    pub fn keys_beyond_samples(&self) -> Vec<&'static str> {
        #[rustfmt::skip]
        let AllKeys {
            // Every value of these is drawn, or differs from a drawn value only in the cards that it names.
            slough_to: _, slough_in_solitaire: _, must_follow_suit: _, trumps: _, must_trump: _, must_discard: _,
            last_trick_adds: _, twin_wins: _, opening_lead: _, safe_first_trick: _, unbroken: _, broken_by: _,
            layout_start: _, order: _, deck_count: _, groups: _,
            // These only set how many points and deals there are, and a deal is played alike in a game of any length.
            points: _, hands: _, declarer_keeps: _, end_at: _,
            // These are checked below, in the form that they take in each hand.
            slough: _, moon: _, removed: _, places: _,
        } = self.rules.all_keys();
        let any = |holds: &dyn Fn(&Hand) -> bool| self.every_hand().iter().any(holds);
        let decks = self.rules.deck_count.get(&Players(self.players)).map_or(1, |&decks| decks);
        let is_in_order = |places: &[i32]| places.is_sorted() || places.iter().rev().is_sorted();
        in_force([
            ("slough", any(&|hand| hand.slough > MOST_SLOUGHED)),
            ("moon", any(&|hand| hand.moon().is_some_and(|moon| moon.shooter > moon.others))),
            ("removed", self.deck.len() < 4 * (Rank::ALL.len() - MOST_RANKS_LEFT_OUT) * decks),
            ("places", any(&|hand| hand.compiled.places.is_some_and(|places| !is_in_order(&places[..self.players])))),
        ])
    }
}

/// So many of the lowest cards. Leaving those out keeps every row of solitaire whole.
fn lowest_cards(decks: usize, count: usize) -> Vec<Card> {
    let cards = Rank::ALL.iter().flat_map(|&rank| Cards::of_rank(rank).iter());
    cards.flat_map(|card| vec![card; decks]).take(count).collect()
}

struct Sampler(Rng);

impl Sampler {
    fn chance(&mut self, percent: usize) -> bool {
        self.0.below(100) < percent
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.below(options.len())]
    }

    /// A drawn value `percent` times in 100, and otherwise `None`.
    fn sometimes<T>(&mut self, percent: usize, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(percent).then(|| draw(self))
    }

    fn rules(&mut self, players: usize) -> Rules {
        let decks = if self.chance(if players == 8 { 70 } else { 6 }) { 2 } else { 1 };
        let left_out = 52 * decks % players + if self.chance(15) { players } else { 0 };
        let scale = self.one_of(&[1, 1, 5, 10, 20]);
        let group = [self.suit_or_rank(), self.suit_or_rank()];
        let mut rules = Rules {
            deck_count: [(Players(players), decks)].into(),
            removed: [(Players(players), lowest_cards(decks, left_out))].into(),
            groups: "group".parse().map(|name| (name, group.to_vec())).into_iter().collect(),
            places: [(Players(players), self.places(players, scale))].into(),
            points: Default::default(),
            hands: Vec::new(),
            slough: self.one_of(&[0, 0, 0, 1, 2, 3, 3, 4]),
            slough_in_solitaire: self.chance(70),
            must_follow_suit: self.chance(92),
            last_trick_adds: self.chance(75),
            twin_wins: self.one_of(TwinWins::ALL),
            declarer_keeps: self.one_of(&[1, 1, 1, 1, 2, 3]),
            ..Rules::default()
        };
        if self.chance(40) {
            rules.slough_to = (0..=self.0.below(4)).map(|_| self.one_of(Direction::ALL)).collect();
            rules.slough_to.retain(|&direction| players.is_multiple_of(2) || direction != Direction::Across);
        }
        self.share_rules_of_play(&mut rules, scale);
        for number in 0..self.one_of(&[1, 1, 2, 2, 3, 4]) {
            let hand = self.hand_of_tricks(&mut rules, number, scale);
            rules.hands.push(hand);
        }
        if self.chance(25) {
            let mut hand = HandRules::new(SOLITAIRE, &[]);
            hand.layout_start = self.sometimes(30, Self::layout_start);
            rules.hands.insert(self.0.below(rules.hands.len() + 1), hand);
        }
        if rules.hands.len() > 1 && self.chance(40) {
            rules.order = Order::Choose;
            for hand in &mut rules.hands {
                hand.times_each = self.sometimes(15, |_| 1);
                hand.times = self.sometimes(25, |_| 2).filter(|_| hand.times_each.is_none());
            }
        } else {
            rules.end_at = self.sometimes(12, |draw| scale * draw.one_of(&[15, 25, 40]));
            // A game in which points can be won might run to the limit on hands.
            let all_points = rules.hands.iter().flat_map(|hand| hand.points.values()).chain(rules.points.values());
            let only_costs = all_points.copied().all(|points| points > 0);
            rules.end_at = rules.end_at.filter(|_| only_costs && rules.hands.iter().all(|hand| hand.name != SOLITAIRE));
        }
        rules
    }

    /// Sometimes adds a rarer trait: a short deck, a large slough, long turns as declarer, a hand that counts the
    /// penalties of all the hands, or a moon that both pays its shooter and charges the others.
    fn widen(&mut self, rules: &mut Rules, players: usize) {
        if self.chance(12) {
            let decks = rules.deck_count[&Players(players)];
            let most = 4 * decks * (3 + self.0.below(MOST_RANKS_LEFT_OUT - 2));
            rules.removed =
                [(Players(players), lowest_cards(decks, most - (most + players - 52 * decks % players) % players))]
                    .into();
        }
        if self.chance(3) {
            rules.slough = MOST_SLOUGHED;
        }
        if self.chance(5) {
            rules.declarer_keeps = 4 + self.0.below(4);
        }
        if self.chance(15) {
            let mut hand = HandRules::new("all", &[]);
            hand.counts = rules.points.keys().copied().collect();
            rules.hands.push(hand);
        }
        let own_moons = rules.hands.iter_mut().filter_map(|hand| hand.moon.as_mut()?.as_mut());
        for moon in own_moons.chain(&mut rules.moon) {
            if self.chance(15) {
                let half = (moon.others - moon.shooter) / 2;
                *moon = Moon::new(-half, self.one_of(&[0, half]));
            }
        }
    }

    /// Gives the whole game some of the rules of play that a single hand can have.
    fn share_rules_of_play(&mut self, rules: &mut Rules, scale: i32) {
        let shared = self.rules_of_play(rules, scale, 10);
        rules.trumps = shared.trumps.flatten();
        rules.must_trump = shared.must_trump.unwrap_or(MustTrump::No);
        rules.must_discard = shared.must_discard.unwrap_or_default();
        rules.opening_lead = shared.opening_lead.flatten();
        rules.safe_first_trick = shared.safe_first_trick.unwrap_or(false);
        rules.unbroken = shared.unbroken.flatten();
        rules.broken_by = shared.broken_by.unwrap_or(BrokenBy::Penalty);
        rules.moon = shared.moon.flatten();
        rules.layout_start = self.layout_start();
    }

    /// A hand with no points, in which each rule of play is set `percent` times in 100. Trumps are twice as common.
    fn rules_of_play(&mut self, rules: &Rules, scale: i32, percent: usize) -> HandRules {
        let mut hand = HandRules::new("", &[]);
        let any_trumps = |draw: &mut Self| draw.sometimes(50, |draw| draw.one_of(Suit::ALL).into());
        hand.trumps = self.sometimes(2 * percent, |draw| Some(any_trumps(draw).unwrap_or(Declared::Choose)));
        if rules.must_follow_suit {
            hand.must_trump = hand.trumps.map(|_| self.one_of(MustTrump::ALL));
            let entries = |draw: &mut Self| (0..=draw.0.below(2)).map(|_| draw.cards(rules)).collect();
            hand.must_discard = self.sometimes(percent, entries);
        }
        hand.opening_lead = self.sometimes(percent, |draw| Some(draw.card(&Rank::ALL[..7])));
        hand.safe_first_trick = self.sometimes(percent, |_| true);
        hand.unbroken = self.sometimes(percent, |draw| Some(draw.one_of(Suit::ALL)));
        hand.broken_by = hand.unbroken.map(|_| self.one_of(BrokenBy::ALL));
        hand.moon = self.sometimes(percent, |draw| {
            let prize = scale * draw.one_of(&[10, 20, 26, 50]);
            Some(if draw.chance(70) { Moon::new(0, prize) } else { Moon::new(-prize, 0) })
        });
        hand
    }

    /// A hand that counts one to three penalties. In most hands they all cost points, but in some they all win points,
    /// and in some each has its own sign. The points go in the game's table, unless that has a value for them already.
    fn hand_of_tricks(&mut self, rules: &mut Rules, number: usize, scale: i32) -> HandRules {
        let mut hand = self.rules_of_play(rules, scale, 12);
        hand.name = format!("hand_{number}");
        hand.slough = self.sometimes(10, |draw| draw.0.below(4));
        let percent_won = self.one_of(&[0, 0, 0, 100, 40]);
        for _ in 0..self.one_of(&[1, 1, 2, 2, 3]) {
            let penalty = match self.0.below(20) {
                0..5 => Penalty::Trick,
                5..7 => Penalty::LastTrick,
                7 => Penalty::SecondLastTrick,
                8 if !hand.counts.is_empty() => Penalty::FirstTrick,
                _ => self.cards(rules),
            };
            // What is rarer is worth more.
            let sizes: &[i32] = match penalty {
                Penalty::Trick | Penalty::Suit(_) | Penalty::Group(_) => &[1, 1, 2, 3],
                Penalty::Rank(_) => &[2, 3, 5, 8],
                _ => &[5, 10, 13, 20],
            };
            let points = scale * self.one_of(sizes) * if self.chance(percent_won) { -1 } else { 1 };
            if !hand.counts.contains(&penalty) {
                hand.counts.push(penalty);
                let table = if rules.points.contains_key(&penalty) { &mut hand.points } else { &mut rules.points };
                table.insert(penalty, points);
            }
        }
        hand
    }

    /// A suit, a rank, one card or the rules' group.
    fn cards(&mut self, rules: &Rules) -> Penalty {
        match (self.0.below(10), rules.groups.keys().next()) {
            (0, Some(&name)) => Penalty::Group(name),
            (1..4, _) => Penalty::Card(self.card(&Rank::ALL[6..])),
            _ => self.suit_or_rank(),
        }
    }

    fn suit_or_rank(&mut self) -> Penalty {
        if self.chance(50) {
            Penalty::Suit(self.one_of(Suit::ALL))
        } else {
            Penalty::Rank(self.one_of(&Rank::ALL[4..]))
        }
    }

    fn card(&mut self, ranks: &[Rank]) -> Card {
        Card::new(self.one_of(Suit::ALL), self.one_of(ranks))
    }

    fn layout_start(&mut self) -> Declared<Rank> {
        if self.chance(35) { Declared::Choose } else { self.one_of(&Rank::ALL[3..]).into() }
    }

    /// The points of solitaire by place. Usually going out early is good.
    fn places(&mut self, players: usize, scale: i32) -> Vec<i32> {
        let mut places: Vec<i32> = (0..players).map(|_| scale * (self.0.below(31) as i32 - 20)).collect();
        places.sort_unstable();
        if self.chance(10) {
            places.reverse();
        }
        places
    }
}
