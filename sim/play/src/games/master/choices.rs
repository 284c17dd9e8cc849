//! The kinds of decision in `master`, and the simple rules that any agent can follow, as in `random:play=best`.
//!
//! A rule gives each legal move a merit, and the move with the highest merit is made.

use salad_engine::food::Food;
use salad_engine::master::{Aim, Master, Objective, SILENT, claim};
use salad_engine::{Move, Seat, View};

use crate::games::choices::{Choice, Choices, SimpleRule};

type Rule = SimpleRule<Master>;

const OBJECTIVES: &[Rule] = &[
    Rule::new("edge", "the one in which your best food seems furthest ahead of all the others'", |view, step| {
        edge(view, view.offered()[step.index()])
    }),
    Rule::new("most", "a \"most\" whenever there is one", |view, step| {
        f32::from(view.offered()[step.index()].aim == Aim::Most)
    }),
];

const CLAIMS: &[Rule] = &[
    Rule::new("truth", "always the truth", |view, step| named(view, step).unwrap_or(f32::MIN)),
    Rule::new("lie", "always lie", |view, step| -named(view, step).unwrap_or(f32::MAX)),
    Rule::new("silent", "never say anything", |_, step| f32::from(step == SILENT)),
];

const PLAYS: &[Rule] = &[
    Rule::new("best", "the food that seems to suit the objective best", played),
    Rule::new("told", "the food that you were told to, or else the one that seems best", |view, step| {
        if is_told(view, step) { f32::MAX } else { played(view, step) }
    }),
];

const DRAWS: &[Rule] = &[
    Rule::new("rich", "the food that seems to have more of everything", richness),
    Rule::new("lean", "the food that seems to have less of everything", |view, step| -richness(view, step)),
];

impl Choices for Master {
    /// The kinds are in the order of the phases.
    const CHOICES: &'static [Choice<Self>] = &[
        Choice { name: "objective", title: "which objective to choose", rules: OBJECTIVES },
        Choice { name: "claim", title: "what to say", rules: CLAIMS },
        Choice { name: "play", title: "which food to play", rules: PLAYS },
        Choice { name: "draw", title: "which food to draw", rules: DRAWS },
    ];

    fn choice(view: View<'_, Self>) -> usize {
        view.phase() as usize
    }
}

/// How well a food seems to suit an objective. For a "second" objective, a food should lie between the best foods of
/// the two strongest other seats.
fn suitability(view: View<'_, Master>, holder: Seat, food: Food<'_>, objective: Objective) -> f32 {
    let level = |food: Food<'_>| food.estimate(objective.nutrient).unwrap_or(0.0);
    match objective.aim {
        Aim::Most => level(food),
        Aim::Least => -level(food),
        _ => {
            let others = Seat::all(view.players()).filter(|&seat| seat != holder);
            let best = others.filter_map(|seat| view.slots(seat).flatten().map(level).reduce(f32::max));
            let [highest, second] = best.fold([f32::MIN; 2], |[a, b], level| [a.max(level), b.max(a.min(level))]);
            -(level(food) - highest.midpoint(second.max(highest - 1.0))).abs()
        }
    }
}

/// How far the seat's best food for an objective seems ahead of every other seat's.
pub(super) fn edge(view: View<'_, Master>, objective: Objective) -> f32 {
    let best = |seat: Seat| {
        view.slots(seat).flatten().map(|food| suitability(view, seat, food, objective)).fold(f32::MIN, f32::max)
    };
    let others = Seat::all(view.players()).filter(|&seat| seat != view.seat());
    best(view.seat()) - others.map(best).fold(f32::MIN, f32::max)
}

/// How well the food in a seat's slot suits this round's objective.
fn in_slot(view: View<'_, Master>, holder: Seat, slot: usize) -> Option<f32> {
    Some(suitability(view, holder, view.slots(holder).nth(slot)??, view.round()?.objective()))
}

/// How well the food that this move plays suits this round's objective.
pub(super) fn played(view: View<'_, Master>, step: Move) -> f32 {
    in_slot(view, view.seat(), step.index()).unwrap_or(f32::MIN)
}

/// How well the food that a claim names suits this round's objective, or `None` for silence.
pub(super) fn named(view: View<'_, Master>, step: Move) -> Option<f32> {
    let listener = view.seat().left(view.players());
    in_slot(view, listener, (0..view.slots(listener).len()).find(|&slot| claim(slot) == step)?)
}

/// Whether this move plays the food that the seat's right neighbour named.
pub(super) fn is_told(view: View<'_, Master>, step: Move) -> bool {
    view.round().and_then(|round| round.advised_slot(view.seat())) == Some(step.index())
}

/// The sum of the four log values that the top food of this pile seems to have.
fn richness(view: View<'_, Master>, step: Move) -> f32 {
    view.tops()[step.index()].estimates().map_or(0.0, |levels| levels.iter().sum())
}
