//! The inputs of a network that plays `master`: a row of features for each objective, claim, food or pile on offer.
//!
//! Each kind of decision has a network of its own, called a head. Most features are the chances that a move gives
//! against the other hands. A `level` here is a z-score: a food's log value, in standard deviations from the deck's
//! mean. Trained models depend on the exact value of every feature, so no formula here may change.
//!
//! In each round of `master`, every seat plays one food for an *objective*, such as "most fiber". A seat sees the other
//! seats' values, but must guess the values of its own foods. A *claim* is advice to the left neighbour on which food
//! to play, and a *slot* is a position in a hand.

mod posterior;

use arrayvec::ArrayVec;
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, HAND, MAX_HAND, MAX_OFFERED, Master, Objective, Phase, Round, SILENT, claim};
use salad_engine::{Encoded, Move, Seat, View};

use self::posterior::{ExactChances, sign};
use crate::learned::features::{Embedded, Featurize, Head, flag, highest, model_file};
use crate::learned::{FeatureBatch, Group, Groups};

// The positions of the heads in `HEADS`.
const OBJECTIVE: usize = 0;
const CLAIM: usize = 1;
const PLAY: usize = 2;
const DRAW: usize = 3;

// How many features there are in `RoundFeatures::shared`, and from its methods `prospect` and `later`.
const SHARED: usize = 14;
const PROSPECT: usize = 14;
const LATER: usize = 10;

// The groups of features that a model can read, each with its width for each head.
const ESTIMATES: Group = Group {
    name: "estimates",
    widths: &[SHARED + PROSPECT + LATER + 2, SHARED + PROSPECT + 6, SHARED + PROSPECT + LATER + 2, SHARED + LATER + 1],
    extends: &[],
};
const EXACT_CHANCES: Group = Group {
    name: "exact_chances",
    widths: &[posterior::PROSPECT, 0, posterior::PROSPECT, posterior::LATER],
    extends: &[ESTIMATES.name],
};

impl Featurize for Master {
    const HEADS: &'static [Head] = &[
        Head { name: "objective", task: "choose an objective" },
        Head { name: "claim", task: "talk" },
        Head { name: "play", task: "play a food" },
        Head { name: "draw", task: "draw a food" },
    ];

    const GROUPS: &'static [Group] = &[ESTIMATES, EXACT_CHANCES];

    const EMBEDDED: Embedded = Embedded {
        large: model_file!("master-large"),
        small: model_file!("master-small"),
        retired: &[model_file!("master")],
    };

    /// Whether rows have the group `exact_chances`.
    type Prepared = bool;

    fn prepare(&self, groups: &Groups) -> bool {
        groups.has(&EXACT_CHANCES)
    }

    fn write_rows(view: View<'_, Self>, has_exact: &mut bool, batches: &mut [FeatureBatch]) -> usize {
        write_rows(view, *has_exact, batches)
    }

    fn keys_unlike(&self, trained: &serde_json::Value) -> Vec<String> {
        crate::learned::features::keys_unlike(self.rules(), trained)
    }

    fn needs(&self, head: usize) -> bool {
        match head {
            OBJECTIVE => self.objectives_used() > 1 && self.rules().offered > 1,
            CLAIM => self.rules().talk,
            DRAW => self.objectives_used() > 1 && self.rules().win_at > 1,
            _ => self.rules().hand_size.iter().any(|&size| size > 1),
        }
    }
}

/// Writes a row for each move of the decision to the batch of its head, and returns that head.
fn write_rows(view: View<'_, Master>, has_exact: bool, batches: &mut [FeatureBatch]) -> usize {
    let head = match view.phase() {
        Phase::Objective => OBJECTIVE,
        Phase::Claim => CLAIM,
        Phase::Draw => DRAW,
        _ => PLAY,
    };
    let round = RoundFeatures::new(view);
    let batch = &mut batches[head];
    let exact = (has_exact && head != CLAIM).then(|| ExactChances::new(view, round.to_come, head == DRAW));
    let legal = view.legal();
    let mut row = |step: Move, parts: &[&[f32]]| {
        batch.features.extend_from_slice(&round.shared);
        parts.iter().for_each(|part| batch.features.extend_from_slice(part));
        batch.actions.push(legal.contains(step).then_some(Master::action(view, step) as u8));
    };
    let own = &round.own;
    // `now` is the objective being played for. The default is never used, since only claims and plays read `now`, and
    // they happen within a round.
    let now = view.round().map_or(Objective { aim: Aim::Most, nutrient: Nutrient::Calorie }, Round::objective);
    match head {
        OBJECTIVE => {
            for (slot, &objective) in round.offered.iter().enumerate() {
                let [(best, prospect), (_, second), (_, third)] = round.ranked(objective);
                let later = round.later(own[best], Some(best));
                let exact = exact.as_ref().map(|exact| exact.of_objective(slot));
                row(Move::new(slot), &[&prospect, &later, &[second[0], third[0]], exact.as_slice().as_flattened()]);
            }
        }
        CLAIM => {
            let [(best, prospect), ..] = round.ranked(now);
            let levels = round.rivals[0].centres(now);
            for (slot, level) in levels.iter().copied().enumerate() {
                let above = flag(levels.iter().any(|&other| other > level));
                let below = flag(levels.iter().any(|&other| other < level));
                let rivals = round.rivals[1..].iter().map(|rival| rival.levels(now)[0]);
                let said = [0.0, level, above, below, own[best].beats(now, level), flag(highest(rivals) > level)];
                row(claim(slot), &[&prospect, &said]);
            }
            row(SILENT, &[&prospect, &[1.0, 0.0, 0.0, 0.0, 0.0, 0.0]]);
        }
        PLAY => {
            let exact = exact.as_ref().map(ExactChances::of_plays).unwrap_or_default();
            let advised = view.round().and_then(|round| round.advised_slot(view.seat()));
            for (slot, &food) in own.iter().enumerate() {
                let talk = [flag(advised == Some(slot)), flag(advised.is_some())];
                let exact = exact.get(slot).map_or(&[][..], |exact| exact);
                row(Move::new(slot), &[&round.prospect(food, now), &round.later(food, Some(slot)), &talk, exact]);
            }
        }
        _ => {
            for (pile, top) in view.tops().into_iter().enumerate() {
                let later = round.later(FoodBelief::new(top, round.noise), None);
                let exact = exact.as_ref().map(|exact| exact.of_top(pile));
                row(Move::new(pile), &[&later, &[flag(top.is_seen())], exact.as_slice().as_flattened()]);
            }
        }
    }
    head
}

/// What the seat believes of a food, by nutrient: its guesses pulled towards the deck's mean, and their variance.
#[derive(Clone, Copy)]
struct FoodBelief {
    centres: [f32; 4],
    doubts: [f32; 4],
}

impl FoodBelief {
    fn new(food: Food<'_>, noise: [f32; 4]) -> Self {
        let weights = if food.is_seen() { [1.0; 4] } else { noise.map(|noise| 1.0 / (1.0 + noise * noise)) };
        let levels = food.z_scores();
        let centres = std::array::from_fn(|nutrient| levels[nutrient] * weights[nutrient]);
        Self { centres, doubts: weights.map(|weight| 1.0 - weight) }
    }

    /// The food's level in the objective's nutrient, negated for a "least" so that higher always ranks first.
    fn centre(self, objective: Objective) -> f32 {
        self.centres[objective.nutrient as usize] * sign(objective)
    }

    /// Roughly the chance that the food ranks before a food at this level.
    fn beats(self, objective: Objective, level: f32) -> f32 {
        let margin = self.centre(objective) - level;
        0.5 + 0.5 * margin / (margin * margin + self.doubts[objective.nutrient as usize] + 1e-6).sqrt()
    }
}

/// Another seat's foods, the food that it has played in this round, and its score divided by the score that wins.
struct RivalHand {
    foods: ArrayVec<Option<FoodBelief>, MAX_HAND>,
    played: Option<FoodBelief>,
    score: f32,
}

impl RivalHand {
    /// The levels of the rival's foods, by slot. An empty slot counts as an average food.
    fn centres(&self, objective: Objective) -> ArrayVec<f32, MAX_HAND> {
        self.foods.iter().map(|food| food.map_or(0.0, |food| food.centre(objective))).collect()
    }

    /// The highest, the middle and the lowest of the rival's levels.
    fn levels(&self, objective: Objective) -> [f32; 3] {
        if let Ok(foods) = <&[Option<FoodBelief>; HAND]>::try_from(&self.foods[..]) {
            let [a, b, c] = foods.map(|food| food.map_or(0.0, |food| food.centre(objective)));
            return [a.max(b).max(c), a.min(b).max(a.max(b).min(c)), a.min(b).min(c)];
        }
        let mut levels = self.centres(objective);
        levels.sort_by(f32::total_cmp);
        let last = levels.len() - 1;
        [levels[last], f32::midpoint(levels[last / 2], levels[last.div_ceil(2)]), levels[0]]
    }
}

/// What all the rows of one decision are worked out from.
struct RoundFeatures<'a> {
    own: ArrayVec<FoodBelief, MAX_HAND>,
    /// The other seats, clockwise from the left neighbour.
    rivals: ArrayVec<RivalHand, 4>,
    offered: &'a [Objective],
    /// How many copies of each objective are expected to be turned up yet.
    to_come: [f32; Objective::COUNT],
    /// The error in the seat's guesses of each nutrient, in standard deviations of the deck.
    noise: [f32; 4],
    /// The features with which every row starts.
    shared: [f32; SHARED],
}

impl<'a> RoundFeatures<'a> {
    fn new(view: View<'a, Master>) -> Self {
        let game = view.game();
        let sigmas = view.nutrient_sigmas(view.seat());
        let noise = std::array::from_fn(|n| game.scale(Nutrient::ALL[n]).z_noise(sigmas.map(|sigmas| sigmas[n])));
        let to_come = view.objectives_to_come();
        let belief = |food: Food<'_>| FoodBelief::new(food, noise);
        let score = |seat: Seat| view.score(seat) as f32 / game.rules().win_at as f32;
        let rival = |seat: Seat| RivalHand {
            foods: view.slots(seat).map(|food| food.map(belief)).collect(),
            played: view.round().and_then(|round| round.play(seat)).map(belief),
            score: score(seat),
        };
        let rivals: ArrayVec<RivalHand, 4> = view.seat().round(view.players()).skip(1).map(rival).collect();
        let scores = rivals.iter().map(|rival| rival.score);
        let others = rivals.len() as f32;
        let start = view.start().after(view.seat(), view.players());
        let waiting = rivals.iter().filter(|rival| rival.played.is_none());
        let shared = [
            score(view.seat()),
            highest(scores.clone()),
            highest(waiting.clone().map(|rival| rival.score)),
            scores.sum::<f32>() / others,
            rivals[0].score,
            rivals[rivals.len() - 1].score,
            waiting.clone().count() as f32 / 2.0,
            flag(waiting.count() == 0),
            start as f32 / others,
            flag(start == 0),
            flag(start == rivals.len()),
            2.0 / others,
            (noise.iter().sum::<f32>() / 4.0).min(2.0),
            (to_come.iter().sum::<f32>() / 8.0).min(2.0),
        ];
        let own = view.slots(view.seat()).flatten().map(belief).collect();
        Self { own, rivals, offered: view.offered(), to_come, noise, shared }
    }

    /// The chances that a food takes an objective, that it ranks first, and that it ranks second. `now` says that this
    /// is the objective being played for, so a rival that has played shows that food and no other.
    fn chance(&self, food: FoodBelief, objective: Objective, now: bool) -> [f32; 3] {
        // The chances that a rival plays its highest, middle and lowest food. The rival aims for its best food, but has
        // to guess its own values.
        let finds = if objective.aim == Aim::Second { [0.3, 0.4, 0.3] } else { [0.65, 0.25, 0.1] };
        let mut first = 1.0;
        let mut second = 0.0;
        for rival in &self.rivals {
            let beaten = match rival.played.filter(|_| now) {
                Some(played) => food.beats(objective, played.centre(objective)),
                None => rival
                    .levels(objective)
                    .iter()
                    .zip(finds)
                    .map(|(&level, odds)| odds * food.beats(objective, level))
                    .sum(),
            };
            (first, second) = (first * beaten, second * beaten + first * (1.0 - beaten));
        }
        [if objective.aim == Aim::Second { second } else { first }, first, second]
    }

    /// The features of playing a food for an objective in this round.
    fn prospect(&self, food: FoodBelief, objective: Objective) -> [f32; PROSPECT] {
        let level = |rival: &RivalHand, place: usize| {
            rival.played.map_or_else(|| rival.levels(objective)[place], |played| played.centre(objective))
        };
        let best = |place: usize| highest(self.rivals.iter().map(|rival| level(rival, place)));
        let played =
            self.rivals.iter().filter_map(|rival| Some(food.beats(objective, rival.played?.centre(objective))));
        let leader = self.rivals.iter().reduce(|leader, rival| if rival.score > leader.score { rival } else { leader });
        let threat = leader.map_or(0.0, |leader| level(leader, 0));
        let [chance, first, second] = self.chance(food, objective, true);
        [
            2.0 * chance,
            first,
            second,
            flag(objective.aim == Aim::Least),
            flag(objective.aim == Aim::Second),
            food.centre(objective),
            food.doubts[objective.nutrient as usize].sqrt(),
            food.beats(objective, best(0)),
            food.beats(objective, best(1)),
            food.beats(objective, best(2)),
            played.product(),
            food.beats(objective, threat),
            (threat - best(0)).max(-2.0),
            (food.centre(objective) - best(0)).clamp(-2.0, 2.0),
        ]
    }

    /// The three slots whose foods are likeliest to take the objective, best first, each with its
    /// [`prospect`](Self::prospect). A hand of fewer than three foods repeats its worst slot.
    fn ranked(&self, objective: Objective) -> [(usize, [f32; PROSPECT]); 3] {
        let mut ranked: ArrayVec<_, MAX_HAND> =
            self.own.iter().map(|&food| self.prospect(food, objective)).enumerate().collect();
        ranked.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
        std::array::from_fn(|place| ranked[place.min(ranked.len() - 1)])
    }

    /// The features of keeping a food for later rounds: its chances at the face-up objectives and at the face-down
    /// ones, and how far each chance exceeds that of the best other food in the hand. `slot` is where the seat holds
    /// the food, if it does.
    fn later(&self, food: FoodBelief, slot: Option<usize>) -> [f32; LATER] {
        let weigh = |objective: Objective| {
            let rest = self.own.iter().enumerate().filter(|(other, _)| Some(*other) != slot);
            let chance = self.chance(food, objective, false)[0];
            (chance, (chance - highest(rest.map(|(_, &other)| self.chance(other, objective, false)[0]))).max(0.0))
        };
        let mut offered = [(0.0, 0.0); MAX_OFFERED];
        offered.iter_mut().zip(self.offered).for_each(|(pair, &objective)| *pair = weigh(objective));
        offered[..self.offered.len().max(3)].sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chance = 0.0;
        let mut gain = 0.0;
        let left = self.to_come.iter().sum::<f32>().max(1.0);
        for (index, &copies) in self.to_come.iter().enumerate().filter(|(_, copies)| **copies > 0.0) {
            let pair = weigh(Objective { aim: Aim::ALL[index / 4], nutrient: Nutrient::ALL[index % 4] });
            chance += pair.0 * copies / left;
            gain += pair.1 * copies / left;
        }
        let [a, b, c, ..] = offered;
        let extremes = food.centres.map(f32::abs);
        let most = highest(extremes);
        let mean = extremes.iter().sum::<f32>() / 4.0;
        [a.0, b.0, c.0, a.1, b.1, c.1, 2.0 * chance, 2.0 * gain, most / 4.0, mean / 2.0].map(|number| 2.0 * number)
    }
}
