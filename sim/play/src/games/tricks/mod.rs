//! Connects the engine's game `tricks` to the laboratory: its name and defaults, its presets, and how it is set up from
//! rules.

mod bot;
mod choices;
mod course;
mod events;
mod figures;
mod habits;
pub mod narration;
mod notices;
mod position;
mod records;
mod symmetry;

use salad_agents::internal::HandKind;
use salad_base::Result;
use salad_base::toml::to_table;
use salad_engine::tricks::{Phase, Rules, State, Tricks};
use salad_engine::{Game, MAX_PLAYERS, RuleSet, Seat, View};
use salad_stats::summary::Metric;

use super::facts::{Facts, Method, ScoreFacts, TrainingFacts};
use super::{Preset, Setup, SetupOptions, SimGame};

const PRESETS: &[Preset] = &[
    Preset {
        name: "canadian",
        title: "Canadian Salad",
        about: "Canadian Salad as pagat.com records it: six hands and no slough, for 3 to 6",
        text: include_str!("presets/canadian.toml"),
    },
    Preset {
        name: "canadian-12",
        title: "Canadian Salad",
        about: "Randy Green's twelve hands as pagat.com records them, with a moon, for 3 to 6",
        text: include_str!("presets/canadian-12.toml"),
    },
    Preset {
        name: "three-players",
        title: "Salad",
        about: "Salad for three, without the 2 of clubs",
        text: include_str!("presets/three-players.toml"),
    },
    Preset {
        name: "hearts",
        title: "Hearts",
        about: "Hearts for four, to 100 points",
        text: include_str!("presets/hearts.toml"),
    },
    Preset {
        name: "dealers-choice",
        title: "Salad",
        about: "Salad in which the first seat of each deal picks the hand, for 4 to 8",
        text: include_str!("presets/dealers-choice.toml"),
    },
    Preset {
        name: "barbu",
        title: "Barbu",
        about: "Barbu for four: each seat picks each of seven hands once, without doubling",
        text: include_str!("presets/barbu.toml"),
    },
    Preset {
        name: "king",
        title: "King",
        about: "Turkish King for four: twelve hands of penalties and eight of trumps",
        text: include_str!("presets/king.toml"),
    },
    Preset {
        name: "trex",
        title: "Trex",
        about: "Trex for four: each seat picks each of five hands once, without doubling",
        text: include_str!("presets/trex.toml"),
    },
];

impl SimGame for Tricks {
    const FACTS: Facts = Facts {
        name: Self::NAME,
        title: "Salad",
        usual_players: 4,
        most_players: MAX_PLAYERS,
        usual_agent: "heuristic",
        newcomer: "random:label=newcomer,slough=high,lead=low,follow=duck,discard=costly,lay=own,trumps=long,layout_start=near",
        has_food: false,
        has_hands: true,
        has_nutrient: false,
        rule_keys: Rules::KEYS,
        default_rules: || to_table(&Rules::default()),
        presets: PRESETS,
        whole_tables: &["moon"],
        score: ScoreFacts {
            name: "points",
            meaning: "The lowest total wins and the highest loses.",
            digits: 1,
            metric: Metric::Points,
            margin: 2.0,
            fixed_total: true,
        },
        metric: Metric::Points,
        sweep_figure: Some(("last_hand_changes_winner", "last hand decides")),
        agent_versions: &[],
        prefers_learned: true,
        topics: habits::TOPICS,
        training: TrainingFacts {
            method: Method::Ppo,
            width: 64,
            evaluation_games: 2000,
            batch_games: 16,
            reward_scale: 100.0,
        },
    };

    fn reward_part(view: View<'_, Self>) -> Option<usize> {
        // A pick changes which hands the later deals can be.
        (view.phase() != Phase::ChooseHand).then(|| view.hand_number())
    }

    fn sampled(seed: u64) -> Option<Self> {
        Some(Self::sample(seed))
    }

    fn widest() -> Option<Self> {
        Some(Self::widest())
    }
}

impl Setup for Tricks {
    type Rules = Rules;

    fn set_up(rules: &Rules, setting: &SetupOptions<'_>) -> Result<Self> {
        Ok(Self::new(rules, setting.players)?.only_hands(setting.hands)?)
    }

    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn with_handicap(self, points: i32) -> Result<Self> {
        Ok(self.with_handicap(points)?)
    }

    #[inline]
    fn give_handicap(&self, state: &mut State, seat: Seat, points: i32) {
        let given = state.set_handicap(self, seat, points);
        debug_assert!(given.is_ok(), "the game was not made able to seat a handicap of {points}");
    }

    /// The first heuristic knew only how to avoid points, shoot for a large moon and play solitaire. Its play has
    /// changed only under rules that have some other kind of hand.
    fn heuristic_revisions(&self) -> u32 {
        let is_as_before =
            |hand| matches!(HandKind::of(self, hand), HandKind::Avoiding | HandKind::WithMoon | HandKind::Solitaire);
        u32::from(!self.contracts().all(is_as_before))
    }

    fn notices(&self) -> Vec<String> {
        notices::of(self)
    }
}
