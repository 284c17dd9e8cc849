//! The balance figures of `master`: numbers that tell a designer how fair and how lively the game is.
//!
//! Each figure names its integer `counters`, adds each finished game to them in `count`, and turns the totals into
//! values in `read`, where it may use the counters of other figures too. A `par` is the value that a fair game would
//! give.

use salad_agents::{Agent, AgentError, Table};
use salad_engine::food::{Food, MAX_FOODS};
use salad_engine::master::{Master, Objective, Round, State};
use salad_engine::{Game, MAX_PLAYERS, Seat};
use salad_stats::outcome::{Outcome, WHOLE_WIN, shares};
use salad_stats::summary::Tournament;
use salad_stats::tally::Tally;

use super::talk;
use crate::games::figures::talk::{Claim, KINDS};
use crate::games::figures::{
    About, BalanceFigures, Counted, Item, ItemLayout, Itemised, Rotations, Sentence, each, lead, one,
};

impl BalanceFigures for Master {
    type Finished = State;

    const FIGURES: &'static [MasterFigure] = &[
        ROUNDS,
        TIES_DECIDE,
        PLACE_TAKES,
        OBJECTIVE_TAKES,
        OBJECTIVE_CHOSEN,
        CLAIMS,
        LISTENER_TOOK,
        LISTENER_PLAYED,
        COMEBACKS,
        LEAD_CHANGES,
        HALFWAY_LEADER_WINS,
    ];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[FOOD_WINS, FOOD_TAKES];

    #[inline]
    fn with_finished(&self, table: &Table<Self>, count: impl FnOnce(&State)) {
        count(&table.state);
    }

    fn has_talk(&self) -> bool {
        self.rules().talk
    }

    fn find_claims(
        &self,
        start: State,
        table: &Table<Self>,
        agents: &mut [Box<dyn Agent<Self>>],
        claims: &mut Vec<Claim>,
    ) -> Result<(), AgentError> {
        talk::find_claims(self, start, table, agents, claims)
    }
}

type MasterFigure = Counted<Master, State>;

#[inline(always)]
fn rounds<'a>(game: &'a Master, state: &'a State) -> impl ExactSizeIterator<Item = Round<'a>> {
    game.view(state, Seat::new(0)).rounds()
}

/// One seat's even share of the objectives. Under `tie = "nobody"`, some go to no seat.
fn even_share(results: &Tournament) -> f64 {
    let taken = results.balance.iter().filter(|figure| figure.figure == "place_takes").map(|figure| figure.value);
    taken.sum::<f64>() / results.players as f64
}

const AGAINST_AN_EVEN_SHARE: Sentence = Sentence::Against {
    par: even_share,
    words: ["Clearly above an even share", "Clearly below an even share", "None clearly differs from an even share."],
};

const ROUNDS: MasterFigure = MasterFigure {
    about: About::mean("rounds", "Rounds in a game").in_sweeps(4).direction("Higher means a longer game."),
    counters: |_| one("rounds"),
    count: |game, state, counters| counters[0] += rounds(game, state).len() as i128,
    read: |_, counts, readings| readings.mean(None, counts.get("rounds") / counts.get("games")),
};

/// The seats that lead and the seats that are last, as two bit masks: before the first round, and after each round.
#[inline(always)]
fn standings<'a>(game: &'a Master, state: &'a State) -> impl Iterator<Item = [u8; 2]> {
    let head_start = &game.rules().head_start;
    let mut scores: [usize; MAX_PLAYERS] = std::array::from_fn(|seat| head_start.get(seat).copied().unwrap_or(0));
    [None].into_iter().chain(rounds(game, state).map(Round::winner)).map(move |winner| {
        winner.into_iter().for_each(|winner| scores[winner.index()] += 1);
        let scores = &scores[..game.players()];
        let seats_at = |wanted| scores.iter().rev().fold(0, |seats, own| seats << 1 | u8::from(Some(own) == wanted));
        [seats_at(scores.iter().max()), seats_at(scores.iter().min())]
    })
}

const COMEBACKS: MasterFigure = MasterFigure {
    about: lead::COMEBACKS,
    // This figure counts the lead changes too, so that one pass over the rounds serves both.
    counters: |_| ["comebacks", "lead_changes"].map(str::to_owned).into(),
    count: |game, state, counters| {
        let half = rounds(game, state).len() / 2;
        let mut halfway = [0; 2];
        let mut winners = 0;
        let leaders = standings(game, state).enumerate().map(|(played, seats)| {
            halfway = if played == half { seats } else { halfway };
            winners = seats[0];
            winners
        });
        counters[1] += i128::from(lead::changes(leaders));
        let [leaders, last] = halfway;
        counters[0] += i128::from(lead::is_comeback(winners, last, leaders));
    },
    read: |_, counts, readings| readings.rate(None, counts.get("comebacks"), counts.get("games")),
};

const LEAD_CHANGES: MasterFigure = MasterFigure {
    about: lead::LEAD_CHANGES,
    counters: |_| Vec::new(),
    count: |_, _, _| {},
    read: |_, counts, readings| readings.mean(None, counts.get("lead_changes") / counts.get("games")),
};

const HALFWAY_LEADER_WINS: MasterFigure = MasterFigure {
    about: lead::HALFWAY_LEADER_WINS,
    counters: |_| one("halfway_leader_wins"),
    count: |game, state, counters| {
        let played = rounds(game, state).len();
        let leaders_after = |rounds: usize| standings(game, state).nth(rounds).map_or(0, |[leaders, _]| leaders);
        counters[0] += lead::leaders_wins(leaders_after(played / 2), leaders_after(played));
    },
    read: |_, counts, readings| {
        readings.rate(None, counts.get("halfway_leader_wins") / WHOLE_WIN as f64, counts.get("games"));
    },
};

const TIES_DECIDE: MasterFigure = MasterFigure {
    about: About::share("ties_decide", "Rounds decided by the tie rule")
        .in_sweeps(5)
        .direction("Lower is better, since the foods then decide more rounds."),
    counters: |_| one("tied_rounds"),
    count: |game, state, counters| {
        let tied = rounds(game, state).filter(|round| {
            let place = |seat: Seat| round.play(seat)?.place(round.objective().nutrient);
            let equals = |deciding| Seat::all(game.players()).filter(|&seat| place(seat) == deciding).count();
            round.winner().map(place).map(equals) != Some(1)
        });
        counters[0] += tied.count() as i128;
    },
    read: |_, counts, readings| readings.rate(None, counts.get("tied_rounds"), counts.get("rounds")),
};

const PLACE_TAKES: MasterFigure = MasterFigure {
    about: About::share("place_takes", "Objectives taken, by place in the order of play")
        .in_sweeps(11)
        .direction("The nearer the shares are to equal, the less the order of play matters.")
        .items(place_name)
        .chart(
            Some("share of rounds"),
            ItemLayout::Rows,
            Sentence::Against {
                par: even_share,
                words: ["Clearly above an even share", "Clearly below an even share", "No place is clearly better."],
            },
        ),
    counters: |game| each(&["place_takes"], 0..game.players()),
    count: |game, state, counters| {
        for round in rounds(game, state) {
            if let Some(winner) = round.winner() {
                counters[winner.after(round.start(), game.players())] += 1;
            }
        }
    },
    read: |game, counts, readings| {
        for place in 0..game.players() {
            readings.rate(Some(&place.to_string()), counts.of("place_takes", place), counts.get("rounds"));
        }
    },
};

/// Turns a place in the order of play, such as "0", into "1st to play".
fn place_name(item: &str) -> String {
    let place = item.parse().ok().and_then(|place: usize| ["1st", "2nd", "3rd", "4th", "5th"].get(place).copied());
    format!("{} to play", place.unwrap_or(item))
}

const OBJECTIVE_TAKES: MasterFigure = MasterFigure {
    about: About::share("objective_takes", "How often the seat that chooses an objective takes it").chart(
        Some("share of rounds"),
        ItemLayout::Ranked,
        AGAINST_AN_EVEN_SHARE,
    ),
    counters: |_| each(&["chosen", "chooser_takes"], Objective::all()),
    count: |game, state, counters| {
        for round in rounds(game, state) {
            let [chosen, taken] = &mut counters.as_chunks_mut().0[round.objective().index()];
            *chosen += 1;
            *taken += i128::from(round.winner() == Some(round.start()));
        }
    },
    read: |_, counts, readings| {
        for item in Objective::all().map(|objective| objective.to_string()) {
            readings.rate(Some(&item), counts.of("chooser_takes", &item), counts.of("chosen", &item));
        }
    },
};

const OBJECTIVE_CHOSEN: MasterFigure = MasterFigure {
    about: About::share("objective_chosen", "How often a face-up objective is chosen").chart(
        Some("share of its chances"),
        ItemLayout::Ranked,
        Sentence::Greatest { lead: "Chosen most readily", gloss: "" },
    ),
    counters: |_| each(&["offered"], Objective::all()),
    count: |game, state, counters| {
        for round in rounds(game, state) {
            round.offered().for_each(|offered| counters[offered.index()] += 1);
        }
    },
    read: |_, counts, readings| {
        for item in Objective::all().map(|objective| objective.to_string()) {
            readings.rate(Some(&item), counts.of("chosen", &item), counts.of("offered", &item));
        }
    },
};

const CLAIMS: MasterFigure = MasterFigure {
    about: About::share("claims", "What seats say").chart(
        Some("share of claims"),
        ItemLayout::Rows,
        Sentence::Greatest {
            lead: "The commonest",
            gloss: "Rounds for a second most are left out, since they have no one best food.",
        },
    ),
    counters: |game| each(&["claims", "listener_takes", "listener_follows"], KINDS.iter().filter(|_| game.has_talk())),
    count: |game, state, counters| {
        for speaker in Seat::all(game.players()) {
            let listener = speaker.left(game.players());
            for round in game.view(state, speaker).rounds() {
                let Some(said) = talk::said(round, speaker, listener) else { continue };
                let [claims, takes, follows] = &mut counters.as_chunks_mut().0[said as usize];
                *claims += 1;
                *takes += i128::from(round.winner() == Some(listener));
                *follows += i128::from(round.play(listener) == round.claim(speaker));
            }
        }
    },
    read: |_, counts, readings| {
        let all: f64 = KINDS.iter().map(|kind| counts.of("claims", kind)).sum();
        KINDS.iter().for_each(|kind| readings.rate(Some(kind), counts.of("claims", kind), all));
    },
};

/// This figure and the next count what followed a claim, whatever the cause. So they get no chart and no finding.
const LISTENER_TOOK: MasterFigure = MasterFigure {
    about: About::share("listener_took", "How often the listener took the objective, whatever the cause"),
    counters: |_| Vec::new(),
    count: |_, _, _| {},
    read: |_, counts, readings| {
        for kind in KINDS {
            readings.rate(Some(kind), counts.of("listener_takes", kind), counts.of("claims", kind));
        }
    },
};

const LISTENER_PLAYED: MasterFigure = MasterFigure {
    about: About::share("listener_played", "How often the listener played the food named, whatever the cause"),
    counters: |_| Vec::new(),
    count: |_, _, _| {},
    read: |_, counts, readings| {
        for kind in &KINDS[..2] {
            readings.rate(Some(kind), counts.of("listener_follows", kind), counts.of("claims", kind));
        }
    },
};

const FOOD_WINS: Itemised<Master> = Itemised {
    about: About::share("food_wins", "What a dealt food adds to a seat's wins").chart(
        Some("share of games"),
        ItemLayout::Ranked,
        Sentence::Against {
            par: |_| 0.0,
            words: ["Clearly good to be dealt", "Clearly bad", "No food clearly changes a seat's chances."],
        },
    ),
    count: |game, deal, items| {
        count_foods(game, deal, items, |state, outcome, seat, add| {
            let dealt = rounds(game, state).take(1).flat_map(|round| round.slots(seat)).flatten();
            dealt.for_each(|food| add(food, shares(outcome.first_among(seat))));
        });
    },
    read: |game, items, foods| read_foods(items, foods, 1.0 / game.players() as f64),
};

const FOOD_TAKES: Itemised<Master> = Itemised {
    about: About::share("food_takes", "How often a played food takes the objective").chart(
        Some("share of rounds"),
        ItemLayout::Ranked,
        AGAINST_AN_EVEN_SHARE,
    ),
    count: |game, deal, items| {
        count_foods(game, deal, items, |state, _, seat, add| {
            for round in rounds(game, state) {
                let Some(food) = round.play(seat) else { continue };
                add(food, shares(usize::from(round.winner() == Some(seat))));
            }
        });
    },
    read: |_, items, foods| read_foods(items, foods, 0.0),
};

/// Adds the games of one deal to each food's tally. `results` is called for each seat of each game, and reports the
/// seat's foods, each with the shares of a win that it earned.
fn count_foods(
    game: &Master,
    deal: &Rotations<'_, Master>,
    items: &mut Vec<Tally>,
    results: impl Fn(&State, &Outcome, Seat, &mut dyn FnMut(Food<'_>, i64)),
) {
    items.resize(game.foods(), Tally::default());
    let mut sums = [(0, 0); MAX_FOODS];
    for (table, outcome) in deal.games() {
        let names = table.state.names();
        for seat in Seat::all(game.players()) {
            results(&table.state, outcome, seat, &mut |food, result| {
                let (times, earned) = &mut sums[names.place(food)];
                *times += 1;
                *earned += result;
            });
        }
    }
    for (tally, (times, earned)) in items.iter_mut().zip(sums).filter(|(_, (times, _))| *times > 0) {
        tally.add_deal_without_extremes(times, &[earned]);
    }
}

/// Each food's rate and its interval, less `par`.
fn read_foods(items: &[Tally], foods: &[String], par: f64) -> Vec<Item> {
    let item = |(name, tally): (&String, &Tally)| {
        let ci = tally.rate_interval(0, foods.len()).map(|ends| ends.map(|end| end - par));
        Some((name.clone(), tally.rate(0)? - par, ci))
    };
    foods.iter().zip(items).filter_map(item).collect()
}
