//! The verdict on each person of a playtest, from the reviews of their games.
//!
//! A person's *accuracy* is 100 if every decision is the best one, and 0 if their decisions are as poor as random ones
//! would be. It depends neither on how the cards fell nor on how well the others played. Known players are asked for
//! their own moves in the people's positions, and their accuracies there mark the scale.
//!
//! Hosts look after every game, so each interval is a confidence sequence: in 95% of playtests it holds at every look.

use itertools::Itertools;
use salad_engine::Seat;
use salad_play::session::review::{JudgedDecision, Review, accuracy};
use salad_stats::duel::sequence_reach;
use salad_stats::summary::Interval;
use serde::{Deserialize, Serialize};

use super::judging::Reviews;
use super::results::Results;

/// An interval is as wide as if the player had also made about this many decisions at random. That keeps it wide while
/// a player has had too few chances to go wrong.
const MIXTURE: f64 = 8.0;

/// What all the verdicts of a playtest rest on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scale {
    /// How many games have been judged.
    pub games: usize,
    /// Whether every hint was saved. In a playtest that an earlier release began, the first games may have had others.
    pub saves_hints: bool,
    /// Each known player's name, and its accuracy in the people's positions.
    pub known: Vec<KnownAccuracy>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct KnownAccuracy {
    pub player: String,
    pub accuracy: f64,
}

/// The verdict on one person. Decisions after a hint count only in the two fields that name them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub decisions: usize,
    pub accuracy: Option<f64>,
    pub accuracy_ci: Option<Interval>,
    /// What the decisions lost against the best moves, on average in a game.
    pub lost: f64,
    /// The people and the known players whose accuracy is clearly lower than this person's, and clearly higher.
    pub better_than: Vec<String>,
    pub worse_than: Vec<String>,
    pub hinted: usize,
    pub hinted_accuracy: Option<f64>,
    /// How many decisions a bot made in the person's seat.
    pub by_bot: usize,
    pub games: Vec<GameVerdict>,
}

/// The figures that the person's review of one game shows.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameVerdict {
    pub deal: usize,
    pub decisions: usize,
    pub accuracy: Option<f64>,
    pub lost: f32,
}

/// A player's accuracy, and what its uncertainty is worked out from.
struct Rating {
    name: String,
    accuracy: f64,
    /// The sum of the squared deviations of the lapses, and the mixture's variance, on the scale of accuracy.
    squares: f64,
    mixture: f64,
}

impl Rating {
    fn new(name: &str, decisions: &[&JudgedDecision], lapse: impl Fn(&JudgedDecision) -> f32) -> Option<Self> {
        let accuracy = accuracy(decisions.iter().copied(), &lapse)?;
        let at_random = |own: &&JudgedDecision| f64::from(own.random_lapse);
        let unit = decisions.iter().map(at_random).sum::<f64>() / 100.0;
        let share = 1.0 - accuracy / 100.0;
        let deviation = |own: &&JudgedDecision| f64::from(lapse(own)) - share * at_random(own);
        let squares = decisions.iter().map(|own| (deviation(own) / unit).powi(2)).sum();
        let typical = decisions.iter().map(|own| (at_random(own) / unit).powi(2)).sum::<f64>() / decisions.len() as f64;
        Some(Self { name: name.to_owned(), accuracy, squares, mixture: MIXTURE * typical })
    }

    fn interval(&self) -> Interval {
        let reach = sequence_reach(self.squares, self.mixture, 1);
        [self.accuracy - reach, (self.accuracy + reach).min(100.0)]
    }

    /// Whether this accuracy is higher than the `other` by more than luck, as one of so many `claims`.
    fn is_above(&self, other: &Self, claims: usize) -> bool {
        let reach = sequence_reach(self.squares + other.squares, self.mixture + other.mixture, claims);
        self.accuracy - other.accuracy > reach
    }
}

/// One person's name, and the review of each of their games with the number of its deal.
pub type Record<'a> = (&'a str, Vec<(usize, &'a Review)>);

/// The verdict on each person, and the accuracy of each known player.
pub fn verdicts(people: &[Record<'_>]) -> (Vec<Verdict>, Vec<KnownAccuracy>) {
    let reviews = people.iter().flat_map(|(_, games)| games).map(|&(_, review)| review);
    let names = reviews.clone().next_back().map_or(&[][..], |review| &review.known);
    let all = reviews.filter(|review| review.known == names).flat_map(Review::unaided).collect_vec();
    let known = names.iter().enumerate().filter_map(|(place, name)| {
        Rating::new(name, &all, |decision| decision.known_lapses.get(place).copied().unwrap_or(0.0))
    });
    let random = Rating { name: "random".to_owned(), accuracy: 0.0, squares: 0.0, mixture: 0.0 };
    let known = [random].into_iter().chain(known).collect_vec();
    let ratings = people.iter().map(|(name, games)| {
        Rating::new(name, &games.iter().flat_map(|(_, review)| review.unaided()).collect_vec(), |own| own.lapse)
    });
    let ratings = ratings.collect_vec();
    let claims = people.len() * people.len().saturating_sub(1) / 2 + people.len() * known.len();

    let verdicts = people.iter().zip(&ratings).map(|((_, games), rating)| {
        let others = |holds: fn(&Rating, &Rating, usize) -> bool| {
            let others = ratings.iter().flatten().chain(&known);
            let found = others.filter(|other| rating.as_ref().is_some_and(|own| holds(own, other, claims)));
            found.map(|other| other.name.clone()).collect()
        };
        let hinted = games.iter().flat_map(|(_, review)| &review.decisions).filter(|own| own.is_hinted);
        let of_game = |&(deal, review): &(usize, &Review)| GameVerdict {
            deal,
            decisions: review.unaided().count(),
            accuracy: accuracy(review.unaided(), |own| own.lapse),
            lost: review.lost(),
        };
        let of_games = games.iter().map(of_game).collect_vec();
        Verdict {
            decisions: of_games.iter().map(|game| game.decisions).sum(),
            accuracy: rating.as_ref().map(|own| own.accuracy),
            accuracy_ci: rating.as_ref().map(Rating::interval),
            lost: of_games.iter().map(|game| f64::from(game.lost)).sum::<f64>() / games.len().max(1) as f64,
            better_than: others(Rating::is_above),
            worse_than: others(|own, other, claims| other.is_above(own, claims)),
            hinted: hinted.clone().count(),
            hinted_accuracy: accuracy(hinted, |own| own.lapse),
            by_bot: games.iter().map(|(_, review)| review.by_bot).sum(),
            games: of_games,
        }
    });
    let verdicts = verdicts.collect();
    (verdicts, known.into_iter().map(|own| KnownAccuracy { player: own.name, accuracy: own.accuracy }).collect())
}

/// Adds the verdicts to a playtest's results. They rest on the deals in which every person's game has been judged.
pub(super) fn add(results: &mut Results, reviews: &Reviews, saves_hints: bool) {
    let review = |deal: usize, seat: usize| reviews.get(&(deal, Seat::new(seat)));
    let is_judged = |&deal: &usize| results.people.iter().all(|own| review(deal, own.seat).is_some());
    let deals = (0..results.deals).filter(is_judged).collect_vec();
    if deals.is_empty() {
        return;
    }
    let games = |seat: usize| deals.iter().filter_map(|&deal| Some((deal, review(deal, seat)?))).collect();
    let (verdicts, known) = verdicts(&results.people.iter().map(|own| (&*own.person, games(own.seat))).collect_vec());
    results.people.iter_mut().zip(verdicts).for_each(|(own, verdict)| own.verdict = Some(verdict));
    results.scale = Some(Scale { games: deals.len(), saves_hints, known });
}
