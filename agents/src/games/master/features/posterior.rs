//! The group of features (inputs to a network) called `exact_chances` in `master`: each food's chances of winning each
//! objective, such as "most fiber". A seat sees the values of its rivals' foods, but must guess its own.
//!
//! A nutrient's distinct values are sorted, and a value's place is its index in that list. A food's posterior is the
//! chance of each place, given the seat's guess and the values that the seat has not seen. A `level` is a log value.

use arrayvec::ArrayVec;
use salad_engine::food::{Food, MAX_FOODS, Nutrient};
use salad_engine::master::{Aim, MAX_HAND, MAX_OFFERED, Master, Objective, Tie};
use salad_engine::{Seat, View};

use crate::learned::features::{flag, highest};

/// How many features describe a food's worth in later rounds (`LATER`), and its worth both now and later (`PROSPECT`).
pub(super) const LATER: usize = 8;
pub(super) const PROSPECT: usize = 4 + LATER;

const OBJECTIVES: usize = Objective::COUNT;

/// A sum over places is kept as this many partial sums, so that it runs in vectors and in the same order on every CPU.
const LANES: usize = 8;

/// This is added to the variance of a rival's guesses. Even a rival that knows its foods may keep the best for later,
/// so its play is never certain.
const LEAST_DOUBT: f32 = 0.04;

/// A number for each place of a nutrient's scale.
type ByPlace = [f32; MAX_FOODS];

/// What another seat may play for an objective.
struct RivalPlays {
    seat: Seat,
    /// Each food's place, negated where the least ranks first, and the chance that the rival plays it.
    plays: ArrayVec<(f32, f32), MAX_HAND>,
    /// The chance that the rival wins a tie with the viewer.
    tie: f32,
}

/// The chances of the foods that a seat holds. When the seat is about to draw, the top foods of the two piles follow in
/// the same lists.
pub(super) struct ExactChances<'a> {
    view: View<'a, Master>,
    /// How many of the foods are in the seat's hand.
    held: usize,
    /// By food, then nutrient: the chance of each place.
    posteriors: ArrayVec<[ByPlace; 4], { MAX_HAND + 2 }>,
    /// By food, then objective: the chance of taking it in a later round.
    later: [[f32; OBJECTIVES]; MAX_HAND + 2],
    to_come: [f32; OBJECTIVES],
}

impl<'a> ExactChances<'a> {
    pub(super) fn new(view: View<'a, Master>, to_come: [f32; OBJECTIVES], with_tops: bool) -> Self {
        let own = view.slots(view.seat()).flatten();
        let unseen = std::array::from_fn(|nutrient| view.unseen(Nutrient::ALL[nutrient]));
        let foods = own.clone().chain(view.tops().into_iter().filter(|_| with_tops));
        let posteriors = foods.map(|food| posterior(view, food, &unseen)).collect();
        let mut chances = Self { view, held: own.count(), posteriors, later: Default::default(), to_come };
        for objective in Objective::all().filter(|&each| to_come[each.index()] > 0.0 || view.offered().contains(&each))
        {
            let takes = takes(view, objective, &rivals(view, objective, false));
            for (later, posterior) in chances.later.iter_mut().zip(&chances.posteriors) {
                later[objective.index()] = mean(view, objective.nutrient, posterior, &takes);
            }
        }
        chances
    }

    /// The features of choosing the face-up objective in a slot, and playing the hand's best food for it.
    pub(super) fn of_objective(&self, slot: usize) -> [f32; PROSPECT] {
        let objective = self.view.offered()[slot];
        let chance = |food: usize| self.later[food][objective.index()];
        let best = (0..self.held).fold(0, |best, food| if chance(food) > chance(best) { food } else { best });
        let second = highest((0..self.held).filter(|&food| food != best).map(chance));
        let rivals = rivals(self.view, objective, false);
        self.prospect(best, objective, &rivals, [chance(best), second], Some(slot))
    }

    /// The features of playing each food in the hand.
    pub(super) fn of_plays(&self) -> ArrayVec<[f32; PROSPECT], MAX_HAND> {
        let Some(objective) = self.view.round().map(|round| round.objective()) else { return ArrayVec::new() };
        let rivals = rivals(self.view, objective, true);
        let takes = takes(self.view, objective, &rivals);
        let chances = self.posteriors.iter().map(|posterior| mean(self.view, objective.nutrient, posterior, &takes));
        let chances: ArrayVec<f32, { MAX_HAND + 2 }> = chances.collect();
        let best = highest(chances.iter().copied());
        let prospect =
            |food: usize| self.prospect(food, objective, &rivals, [chances[food], chances[food] - best], None);
        (0..self.held).map(prospect).collect()
    }

    /// The features of drawing from a pile.
    pub(super) fn of_top(&self, pile: usize) -> [f32; LATER] {
        self.later(self.held + pile, None)
    }

    /// The features of playing a food for an objective. `chances` are the food's chance at the objective, and a figure
    /// that compares it with the hand's other foods. `chosen` is the objective's slot, if it still lies face up.
    fn prospect(
        &self,
        food: usize,
        objective: Objective,
        rivals: &[RivalPlays],
        chances: [f32; 2],
        chosen: Option<usize>,
    ) -> [f32; PROSPECT] {
        let win_at = self.view.game().rules().win_at as f32;
        let [mut ends_game, mut helps_leader] = [0.0; 2];
        for rival in rivals {
            let takes = self.rival_takes(food, objective, rivals, rival);
            let score = self.view.score(rival.seat) as f32;
            ends_game += takes * flag(score + 1.0 >= win_at);
            helps_leader += takes * score / win_at;
        }
        let now = [4.0 * chances[0], 4.0 * chances[1], 2.0 * ends_game, 4.0 * helps_leader];
        let later = self.later(food, chosen);
        std::array::from_fn(|place| if place < now.len() { now[place] } else { later[place - now.len()] })
    }

    /// The chance that `rival`, which is one of the `rivals`, takes the objective if the seat plays this food.
    fn rival_takes(&self, food: usize, objective: Objective, rivals: &[RivalPlays], rival: &RivalPlays) -> f32 {
        let posterior = &self.posteriors[food][objective.nutrient as usize][..length(self.view, objective.nutrient)];
        let with_play = |&(place, chance): &(f32, f32)| {
            let own = posterior.iter().zip(0_u8..).map(|(&chance, own)| (sign(objective) * f32::from(own), chance));
            let others = rivals.iter().filter(|other| other.seat != rival.seat);
            let others = others.map(|other| ahead(other.plays.iter().copied(), 0.5, place));
            let [none, one] = others.chain([ahead(own, 1.0 - rival.tie, place)]).fold([1.0, 0.0], meet);
            chance * if objective.aim == Aim::Second { one } else { none }
        };
        rival.plays.iter().map(with_play).sum()
    }

    /// A food's chances at the face-up objectives other than the `chosen` one, and at the objectives to come. Each is
    /// given alone, and as the gain over the best of the hand's other foods.
    fn later(&self, food: usize, chosen: Option<usize>) -> [f32; LATER] {
        let weigh = |objective: usize| {
            let rest = (0..self.held).filter(|&other| other != food).map(|other| self.later[other][objective]);
            let chance = self.later[food][objective];
            (chance, (chance - highest(rest)).max(0.0))
        };
        let mut offered = [(0.0, 0.0); MAX_OFFERED];
        for (slot, &objective) in self.view.offered().iter().enumerate().filter(|(slot, _)| Some(*slot) != chosen) {
            offered[slot] = weigh(objective.index());
        }
        offered.sort_by(|a, b| b.0.total_cmp(&a.0));
        let left = self.to_come.iter().sum::<f32>().max(1.0);
        let [mut chance, mut gain] = [0.0; 2];
        for (objective, copies) in self.to_come.iter().enumerate() {
            let pair = weigh(objective);
            chance += pair.0 * copies / left;
            gain += pair.1 * copies / left;
        }
        let [a, b, c, ..] = offered;
        [a.0, b.0, c.0, a.1, b.1, c.1, 2.0 * chance, 2.0 * gain].map(|number| 2.0 * number)
    }
}

/// This is -1 where the least value ranks first, and otherwise 1.
pub(super) fn sign(objective: Objective) -> f32 {
    if objective.aim == Aim::Least { -1.0 } else { 1.0 }
}

/// How many places a nutrient has.
fn length(view: View<'_, Master>, nutrient: Nutrient) -> usize {
    view.game().scale(nutrient).levels().len()
}

/// The chance of each place for a food, by nutrient. `unseen` counts the unseen foods at each place.
fn posterior(view: View<'_, Master>, food: Food<'_>, unseen: &[[u8; MAX_FOODS]; 4]) -> [ByPlace; 4] {
    let mut posterior = [[0.0; MAX_FOODS]; 4];
    let guessed = food.estimates().zip(view.nutrient_sigmas(view.seat()));
    for (n, (chances, &nutrient)) in posterior.iter_mut().zip(Nutrient::ALL).enumerate() {
        if let Some(place) = food.place(nutrient) {
            chances[place] = 1.0;
            continue;
        }
        let levels = view.game().scale(nutrient).levels();
        let (estimate, sharpness) =
            guessed.map_or((0.0, 0.0), |(estimates, sigmas)| (estimates[n], 0.5 / (sigmas[n] * sigmas[n]).max(1e-12)));
        let misfit = |level: f32| (level - estimate) * (level - estimate) * sharpness;
        let possible = levels.iter().zip(&unseen[n]).filter(|(_, copies)| **copies > 0);
        let least = possible.fold(f32::MAX, |least, (&level, _)| least.min(misfit(level)));
        for ((chance, &level), &copies) in chances.iter_mut().zip(levels).zip(&unseen[n]) {
            *chance = decay((misfit(level) - least).max(0.0)) * f32::from(copies);
        }
        let total = chances[..levels.len()].iter().sum::<f32>().max(f32::MIN_POSITIVE);
        chances[..levels.len()].iter_mut().for_each(|chance| *chance /= total);
    }
    posterior
}

/// A quick approximation of `exp(-x)`. The floor of 0.5 keeps products clear of slow subnormal numbers.
fn decay(x: f32) -> f32 {
    (0..5).fold((1.0 - x / 33.0).max(0.5), |power, _| power * power)
}

/// What each other seat may play for an objective. `now` says that this is the objective being played for, so a seat
/// that has played shows that food and no other.
fn rivals(view: View<'_, Master>, objective: Objective, now: bool) -> ArrayVec<RivalPlays, 4> {
    let nutrient = objective.nutrient;
    let levels = view.game().scale(nutrient).levels();
    let rival = |seat: Seat| {
        let played = view.round().filter(|_| now).and_then(|round| round.play(seat)?.place(nutrient));
        let held = view.slots(seat).map(|food| food.and_then(|food| food.place(nutrient)).unwrap_or(levels.len() / 2));
        let places: ArrayVec<usize, MAX_HAND> =
            played.map_or_else(|| held.collect(), |place| [place].into_iter().collect());

        // The rival picks by its own guesses, so the better it knows food, the likelier it is to play its best.
        let sigma = view.nutrient_sigmas(seat).map(|sigmas| sigmas[nutrient as usize]);
        let keenness = sigma
            .filter(|_| objective.aim != Aim::Second)
            .map_or(0.0, |sigma| 1.2 / (sigma * sigma + LEAST_DOUBT).sqrt());
        let strength = |place: &usize| sign(objective) * levels[*place] * keenness;
        let top = highest(places.iter().map(strength));
        let total: f32 = places.iter().map(|place| decay(top - strength(place))).sum();
        let play = |place: &usize| (sign(objective) * *place as f32, decay(top - strength(place)) / total);
        let tie = match view.game().rules().tie {
            Tie::Nobody => 1.0,
            Tie::Earliest if now => flag(played.is_some()),
            Tie::Latest if now => flag(played.is_none()),
            _ => 0.5,
        };
        RivalPlays { seat, plays: places.iter().map(play).collect(), tie }
    };
    view.seat().round(view.players()).skip(1).map(rival).collect()
}

/// The chance that one of these plays ranks before a food at this place.
fn ahead(plays: impl Iterator<Item = (f32, f32)>, tie: f32, place: f32) -> f32 {
    plays.map(|(play, chance)| chance * (flag(play > place) + tie * flag(play == place))).sum()
}

/// Adds one more seat to the chances that no seat is ahead and that exactly one is.
fn meet([none, one]: [f32; 2], ahead: f32) -> [f32; 2] {
    [none * (1.0 - ahead), one * (1.0 - ahead) + none * ahead]
}

/// The chance that a food at each place takes the objective.
fn takes(view: View<'_, Master>, objective: Objective, rivals: &[RivalPlays]) -> ByPlace {
    let length = length(view, objective.nutrient).next_multiple_of(LANES);
    let [mut none, mut one] = [[1.0; MAX_FOODS], [0.0; MAX_FOODS]];
    for rival in rivals {
        let mut aheads = [0.0; MAX_FOODS];
        for &play in &rival.plays {
            for (sum, place) in aheads[..length].iter_mut().zip(0_i32..) {
                *sum += ahead([play].into_iter(), rival.tie, sign(objective) * place as f32);
            }
        }
        for ((none, one), &ahead) in none.iter_mut().zip(&mut one).zip(&aheads[..length]) {
            [*none, *one] = meet([*none, *one], ahead);
        }
    }
    if objective.aim == Aim::Second { one } else { none }
}

/// The mean of a number for each place, over a food's posterior.
fn mean(view: View<'_, Master>, nutrient: Nutrient, posterior: &[ByPlace; 4], numbers: &ByPlace) -> f32 {
    let groups = posterior[nutrient as usize].as_chunks::<LANES>().0.iter().zip(numbers.as_chunks::<LANES>().0);
    let add = |sums: [f32; LANES], (chances, numbers): (&[f32; LANES], &[f32; LANES])| {
        std::array::from_fn(|lane| sums[lane] + chances[lane] * numbers[lane])
    };
    groups.take(length(view, nutrient).div_ceil(LANES)).fold([0.0; LANES], add).iter().sum()
}

#[cfg(test)]
mod tests {
    use salad_engine::food::Deck;
    use salad_engine::master::{Phase, Rules};
    use salad_engine::{Deal, Game, Rng};

    use super::*;

    #[test]
    fn the_last_seat_to_play_wins_as_often_as_its_chance_says() {
        let game = Master::new(&Rules::default(), 3, &Deck::default()).unwrap();
        let mut rng = Rng::new(1);
        // Plays are sorted into five bins by their chance. A bin has its count, its total chance and its wins.
        let mut bins = [[0.0_f32; 3]; 5];
        for deal in 0..3000 {
            let mut state = game.start(Deal::new(1, deal), &[]);
            while let Some(seat) = game.turn(&state) {
                let view = game.view(&state, seat);
                let step = view.legal().choose(&mut rng).unwrap();
                let is_last = view.phase() == Phase::Play && seat.left(3) == view.start();
                let chance =
                    is_last.then(|| ExactChances::new(view, [0.0; 12], false).of_plays()[step.index()][0] / 4.0);
                let round = view.rounds().len();
                game.play(&mut state, step).unwrap();
                if let Some(chance) = chance {
                    let won = game.view(&state, seat).rounds().nth(round - 1).unwrap().winner() == Some(seat);
                    let bin = &mut bins[((chance * 5.0) as usize).min(4)];
                    *bin = [bin[0] + 1.0, bin[1] + chance, bin[2] + flag(won)];
                }
            }
        }
        for [plays, chances, wins] in bins {
            assert!(plays > 500.0 && (chances - wins).abs() < 2.0 * plays.sqrt(), "{bins:?}");
        }
    }
}
