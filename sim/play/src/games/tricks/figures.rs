//! The balance figures of `tricks`: statistics for a game's designer, such as how often the last hand changes the
//! winner.
//!
//! Each figure names its integer counters, adds to them after every game, and reads its value from their totals. Under
//! the rule `end_at`, the hands repeat until a total reaches it. A moon is a hand in which one seat takes all the
//! points. The declarer is the first seat of a deal, and under `order = "choose"` it picks the hand.

use std::collections::HashMap;

use salad_agents::Table;
use salad_engine::tricks::{Card, Cards, Declaration, MAX_PLAYED, Taken, Tricks};
use salad_engine::{Game, Seat};
use salad_stats::outcome::WHOLE_WIN;
use salad_stats::tally::Tally;

use super::course::{CourseOfGame, hand_of_deal, points_on_sheet, repeats_picks, times_played};
use super::symmetry;
use crate::games::figures::{
    About, BalanceFigures, Counted, Counts, Item, ItemGroup, ItemLayout, Itemised, Rotations, Sentence, Spot, each,
    lead, one, only_if,
};
use crate::games::narration::title;

/// With fewer deals, a card's cost gets no confidence interval. A hand's points are so skewed that the intervals of
/// hundreds of cards would not all hold at once as often as they claim.
const FEWEST_DEALS: u64 = 1000;

/// Room for every card of a hand, by its index.
const CARDS: usize = 64;

/// The counter of the games in the sample whose stages are known. Checkpoints store this name.
const STAGED: &str = "replayed_games";

/// The one stage before the last hand of a game under `end_at`.
const HALFWAY: &str = "halfway";

impl BalanceFigures for Tricks {
    type Finished = CourseOfGame;

    const FIGURES: &'static [TricksFigure] = &[
        COMEBACKS,
        NEW_WINNER,
        NEW_LOSER,
        HAND_SPREAD,
        LEADER_WINS,
        HANDS,
        HAND_LIMIT,
        MOONS,
        LEAD_CHANGES,
        HAND_CHOSEN,
        DECLARER_POINTS,
        HALFWAY_LEADER_WINS,
    ];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[CARD_POINTS];

    #[inline]
    fn with_finished(&self, table: &Table<Self>, count: impl FnOnce(&CourseOfGame)) {
        let on_sheet = (!self.quotas().is_empty() && !repeats_picks(self)).then(|| points_on_sheet(&table.state));
        CourseOfGame::with(self, &table.state, on_sheet.as_deref().or(table.points_by_deal()), count);
    }

    fn needs_points_by_deal(&self) -> bool {
        repeats_picks(self)
    }

    fn pools(&self) -> HashMap<String, ItemGroup> {
        let pools = self.hands().iter().flat_map(|hand| {
            Cards::DECK.iter().map(move |card| {
                let suits = symmetry::alike(self, hand, card.suit());
                let line = symmetry::name_of(&suits);
                (format!("{} {card}", hand.name()), ItemGroup { name: symmetry::name_among(card, &suits), line })
            })
        });
        pools.collect()
    }
}

type TricksFigure = Counted<Tricks, CourseOfGame>;

/// A game of one hand has no standings before its end.
fn if_several_hands(game: &Tricks, counters: Vec<String>) -> Vec<String> {
    only_if(game.most_hands() > 1, counters)
}

/// The stages at which a leader is counted.
fn stage_names(game: &Tricks) -> Vec<String> {
    match game.end_at() {
        Some(_) => one(HALFWAY),
        None if !game.quotas().is_empty() => (1..game.most_hands()).map(|deals| format!("deal {deals}")).collect(),
        None => game.hands()[..game.hands().len() - 1].iter().map(|hand| hand.name().to_owned()).collect(),
    }
}

/// How many games had their stages counted: all of them, unless only a sample kept the points of each deal.
fn staged_games(game: &Tricks, counts: &Counts<'_>) -> f64 {
    counts.get(if repeats_picks(game) { STAGED } else { "games" })
}

const COMEBACKS: TricksFigure = TricksFigure {
    about: lead::COMEBACKS,
    counters: |game| [if_several_hands(game, one("comebacks")), only_if(repeats_picks(game), one(STAGED))].concat(),
    count: |_, game, counters| {
        let [last, leaders] = [game.last[game.halfway], game.leaders[game.halfway]];
        counters[0] += i128::from(game.has_stages && lead::is_comeback(game.winners(), last, leaders));
        if let Some(staged) = counters.get_mut(1) {
            *staged += i128::from(game.has_stages);
        }
    },
    read: |game, counts, readings| readings.rate(None, counts.get("comebacks"), staged_games(game, counts)),
};

const LEAD_CHANGES: TricksFigure = TricksFigure {
    about: lead::LEAD_CHANGES,
    counters: |game| if_several_hands(game, one("lead_changes")),
    count: |_, game, counters| counters[0] += i128::from(game.lead_changes),
    read: |game, counts, readings| readings.mean(None, counts.get("lead_changes") / staged_games(game, counts)),
};

const NEW_WINNER: TricksFigure = TricksFigure {
    about: About::share("last_hand_changes_winner", "The last hand changes the winner")
        .in_sweeps(7)
        .direction("Higher keeps the game open for longer, but makes the earlier hands count for less."),
    counters: |game| if_several_hands(game, one("new_winner")),
    count: |_, game, counters| {
        counters[0] += i128::from(game.has_stages && game.winners() & game.leaders[game.stages - 2] == 0);
    },
    read: |game, counts, readings| readings.rate(None, counts.get("new_winner"), staged_games(game, counts)),
};

const NEW_LOSER: TricksFigure = TricksFigure {
    about: About::share("last_hand_changes_loser", "The last hand changes the loser")
        .in_sweeps(8)
        .direction("Higher gives the player in last place more hope, but makes the earlier hands count for less."),
    counters: |game| if_several_hands(game, one("new_loser")),
    count: |_, game, counters| {
        counters[0] += i128::from(game.has_stages && game.last[game.stages - 1] & game.last[game.stages - 2] == 0);
    },
    read: |game, counts, readings| readings.rate(None, counts.get("new_loser"), staged_games(game, counts)),
};

const HAND_SPREAD: TricksFigure = TricksFigure {
    about: About::share("hand_spread", "Each hand's share of the spread in final scores")
        .in_sweeps(10)
        .direction("The nearer the shares are to equal, the more evenly the hands count.")
        .items(title)
        .chart(
            Some("share of the variance"),
            ItemLayout::Rows,
            Sentence::Greatest { lead: "The hand that does most to spread the final scores", gloss: "" },
        ),
    counters: |game| only_if(game.hands().len() > 1, each(&["hand_spread"], 0..game.hands().len())),
    count: |_, game, counters| {
        counters.iter_mut().zip(&game.covariance).for_each(|(counter, &hand)| *counter += i128::from(hand));
    },
    read: |game, counts, readings| {
        let spread: f64 = (0..game.hands().len()).map(|hand| counts.of("hand_spread", hand)).sum();
        for (number, hand) in game.hands().iter().enumerate() {
            readings.mean(Some(hand.name()), counts.of("hand_spread", number) / spread);
        }
    },
};

const LEADER_WINS: TricksFigure = TricksFigure {
    about: About::share("leader_wins", "How often the leader after each hand wins")
        .items(|hand| if hand == HALFWAY { "at halfway".to_owned() } else { format!("after {}", title(hand)) })
        .chart(
            Some("share of games"),
            ItemLayout::Rows,
            Sentence::Against {
                par: |results| 1.0 / results.players as f64,
                words: [
                    "The leader clearly wins more than an even share",
                    "The leader clearly wins less than an even share",
                    "No lead clearly helps.",
                ],
            },
        ),
    counters: |game| each(&["leader_wins"], 0..stage_names(game).len()),
    count: |_, game, counters| {
        for (counter, &leaders) in counters.iter_mut().zip(&game.leaders).take_while(|_| game.has_stages) {
            *counter += lead::leaders_wins(leaders, game.winners());
        }
    },
    read: |game, counts, readings| {
        for (number, stage) in stage_names(game).into_iter().enumerate() {
            let wins = counts.of("leader_wins", number) / WHOLE_WIN as f64;
            readings.rate(Some(&stage), wins, staged_games(game, counts));
        }
    },
};

const HALFWAY_LEADER_WINS: TricksFigure = TricksFigure {
    about: lead::HALFWAY_LEADER_WINS,
    counters: |game| if_several_hands(game, one("halfway_leader_wins")),
    count: |_, game, counters| {
        if game.has_stages {
            counters[0] += lead::leaders_wins(game.leaders[game.halfway], game.winners());
        }
    },
    read: |game, counts, readings| {
        readings.rate(None, counts.get("halfway_leader_wins") / WHOLE_WIN as f64, staged_games(game, counts));
    },
};

const HANDS: TricksFigure = TricksFigure {
    about: About::mean("hands", "Hands in a game").in_sweeps(12).direction("Higher means a longer game."),
    counters: |game| only_if(game.end_at().is_some(), one("hands")),
    count: |_, game, counters| counters[0] += game.played as i128,
    read: |_, counts, readings| readings.mean(None, counts.get("hands") / counts.get("games")),
};

const HAND_LIMIT: TricksFigure = TricksFigure {
    about: About::share("hand_limit", "Games cut off at the limit on hands"),
    counters: |game| only_if(game.end_at().is_some(), one("hand_limit")),
    count: |_, game, counters| counters[0] += i128::from(game.played == MAX_PLAYED && !game.reached),
    read: |_, counts, readings| readings.rate(None, counts.get("hand_limit"), counts.get("games")),
};

const MOONS: TricksFigure = TricksFigure {
    about: About::share("moons", "Hands that end in a moon")
        .in_sweeps(13)
        .direction("Higher means that a moon is easier to shoot."),
    counters: |game| {
        let has_moons = game.hands().iter().any(|hand| hand.moon().is_some());
        only_if(has_moons, ["moons", "moon_hands"].map(str::to_owned).into())
    },
    count: |rules, game, counters| {
        counters[0] += game.moons as i128;
        let with_moons = rules.hands().iter().enumerate().filter(|(_, hand)| hand.moon().is_some());
        counters[1] += with_moons.map(|(place, _)| times_played(rules, place, game.played)).sum::<usize>() as i128;
    },
    read: |_, counts, readings| readings.rate(None, counts.get("moons"), counts.get("moon_hands")),
};

const HAND_CHOSEN: TricksFigure = TricksFigure {
    about: About::share("hand_chosen", "How often each hand is picked, when it is open")
        .in_sweeps(11)
        .direction("Every hand is played in the end, so a higher share means that the hand is picked sooner.")
        .items(title)
        .chart(
            Some("share of the times that it is one of several open hands"),
            ItemLayout::Ranked,
            Sentence::Greatest { lead: "The hand that is picked most readily", gloss: "" },
        ),
    counters: |game| only_if(game.quotas().len() > 1, each(&["hand_open", "hand_chosen"], 0..game.quotas().len())),
    count: |rules, game, counters| {
        let hands = counters.as_chunks_mut().0;
        // Finding the open hands of a long game is slow, so such games are counted only in the sample.
        for (number, &pick) in game.picks.iter().enumerate().filter(|_| game.has_stages) {
            let open = rules.open_hands(&game.picks[..number]);
            for step in open.iter().filter(|_| open.len() > 1) {
                let Some(Declaration::Hand(place)) = Declaration::of(step) else { continue };
                let [was_open, was_picked] = &mut hands[place];
                *was_open += 1;
                *was_picked += i128::from(place == usize::from(pick));
            }
        }
    },
    read: |game, counts, readings| {
        for (place, hand) in game.hands().iter().enumerate() {
            readings.rate(Some(hand.name()), counts.of("hand_chosen", place), counts.of("hand_open", place));
        }
    },
};

const DECLARER_POINTS: TricksFigure = TricksFigure {
    about: About::mean("declarer_points", "The declarer's points, against the table's mean")
        .in_sweeps(11)
        .direction("The declarer is the first seat of a deal. Below 0, that seat has an advantage in the hand.")
        .items(title)
        .chart(
            None,
            ItemLayout::Rows,
            Sentence::Against {
                par: |_| 0.0,
                words: [
                    "Clearly bad for the declarer, the first seat of the deal",
                    "Clearly good for the declarer, the first seat of the deal",
                    "No hand is clearly good or bad for its declarer, the first seat of the deal.",
                ],
            },
        ),
    // How often a hand is played needs counting only under `end_at`.
    counters: |game| {
        let hands = 0..game.hands().len();
        [each(&["declarer_points"], hands.clone()), only_if(game.end_at().is_some(), each(&["declared"], hands))]
            .concat()
    },
    count: |rules, game, counters| {
        let (points, declared) = counters.split_at_mut(rules.hands().len());
        points.iter_mut().zip(&game.declarers).for_each(|(counter, &hand)| *counter += i128::from(hand));
        for (place, counter) in declared.iter_mut().enumerate() {
            *counter += times_played(rules, place, game.played) as i128;
        }
    },
    read: |game, counts, readings| {
        for (place, hand) in game.hands().iter().enumerate() {
            let declared = match game.end_at() {
                Some(_) => counts.of("declared", place),
                None => counts.get("games") * times_played(game, place, game.most_hands()) as f64,
            };
            readings.mean(Some(hand.name()), counts.of("declarer_points", place) / (declared * game.players() as f64));
        }
    },
};

/// Under `end_at` only the first hand's cards are weighed, since a state keeps no later hand apart from its repeats.
fn hands_weighed(game: &Tricks) -> usize {
    if game.end_at().is_some() { 1 } else { game.hands().len() }
}

const CARD_POINTS: Itemised<Tricks> = Itemised {
    about: About::mean("card_points", "What a dealt card costs").chart(
        Some("points, against the mean"),
        ItemLayout::Panels {
            along: "rank",
            ticks: &["2", "3", "4", "5", "6", "7", "8", "9", "T", "J", "Q", "K", "A"],
            unit: "points",
            locate: |item| {
                let (hand, name) = item.rsplit_once(' ')?;
                let card: Card = name.parse().ok()?;
                Some(Spot { panel: hand, line: card.suit().name(), tick: card.rank() as usize, name })
            },
        },
        Sentence::Against { par: |_| 0.0, words: ["Clearly costly", "Clearly helpful", "No card clearly matters."] },
    ),
    count: count_cards,
    read: read_cards,
};

/// For each card of each hand, tallies how many more points than the table's mean the seat that was dealt it took. The
/// tally is multiplied by the number of players to keep it whole. `deal` holds the games that were played from one
/// deal.
fn count_cards(game: &Tricks, deal: &Rotations<'_, Tricks>, items: &mut Vec<Tally>) {
    items.resize(CARDS * hands_weighed(game), Tally::default());
    let seats = Seat::all(game.players());
    let deals = if game.end_at().is_some() { 1 } else { deal.tables[0].state.hands_played() };
    let mut sums = vec![[0; CARDS]; hands_weighed(game)];
    let mut dealt = game.start(deal.deal, &[]);
    for number in 0..deals {
        // The games have the same cards in this deal, but their declarers may have picked different hands.
        for alike in deal.tables.chunk_by(|a, b| hand_of_deal(&a.state, number) == hand_of_deal(&b.state, number)) {
            let points = |seat: Seat| alike.iter().map(|table| points_weighed(game, table, number, seat)).sum::<i64>();
            let all: i64 = seats.clone().map(points).sum();
            let sums = &mut sums[hand_of_deal(&alike[0].state, number)];
            for seat in seats.clone() {
                let held = dealt.held(seat);
                let from_par = game.players() as i64 * points(seat) - all;
                for copies in [held.cards(), held.twins()] {
                    copies.iter().for_each(|card| sums[card.index()] += from_par);
                }
            }
        }
        // No deal's cards depend on what was declared or taken before it, so any declarations will do.
        while game.view(&dealt, Seat::new(0)).phase().is_declaring()
            && let Some(step) = game.legal(&dealt).iter().next()
        {
            game.play_unchecked(&mut dealt, step);
        }
        dealt.settle_hand(game, &Taken::default());
    }
    for (place, (items, sums)) in items.chunks_mut(CARDS).zip(sums).enumerate() {
        let times = deal.tables.len() * times_played(game, place, deals);
        for card in game.deck().cards().iter() {
            let copies = times * game.deck().copies(card);
            items[card.index()].add_deal_without_extremes(copies as u64, &[sums[card.index()]]);
        }
    }
}

/// A seat's points in one of the deals whose cards are weighed.
fn points_weighed(game: &Tricks, table: &Table<Tricks>, number: usize, seat: Seat) -> i64 {
    let state = &table.state;
    i64::from(match (game.end_at(), table.points_by_deal()) {
        (Some(_), _) => state.past_totals().after_first_hand[seat.index()] - state.handicap(seat),
        (None, Some(kept)) => kept[number][seat.index()],
        (None, None) => state.hand_points(hand_of_deal(state, number), seat),
    })
}

fn read_cards(game: &Tricks, items: &[Tally], _: &[String]) -> Vec<Item> {
    let claims = hands_weighed(game) * game.deck().cards().len();
    let players = game.players() as f64;
    let item = |hand: &str, card: Card, tally: &Tally| {
        let ci = tally.mean_interval(0, claims).filter(|_| tally.deals >= FEWEST_DEALS);
        Some((format!("{hand} {card}"), tally.mean(0)? / players, ci.map(|ends| ends.map(|end| end / players))))
    };
    let hands = game.hands().iter().zip(items.chunks(CARDS));
    hands
        .flat_map(|(hand, items)| {
            Cards::DECK.iter().filter_map(move |card| item(hand.name(), card, &items[card.index()]))
        })
        .collect()
}
