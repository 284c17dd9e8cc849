//! The rows for the choices of the **declarer**, which is the first seat of a deal: the hand, the trumps, or the rank
//! that starts the rows of solitaire.
//!
//! A row carries the heuristic's forecast of the declarer's **result**, which is its points less the table's mean. A
//! hand that is picked now is gone later, so the **cost** of a pick is its result less what keeping the hand would bring.

use arrayvec::ArrayVec;
use salad_engine::tricks::{Declaration, Hand, MAX_HANDS, MustTrump, Phase, Quota, Tricks};
use salad_engine::{Encoded, Move, View};

use super::stakes::{STANDINGS, moon_lead, stake, stake_of};
use crate::games::tricks::features::legal_cards::holding::{ALL, Holding, number};
use crate::games::tricks::heuristic::Declarer;
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

const SHARED: usize = 10;
const OF_CHOICE: usize = 18;
const OF_CARDS: usize = 6;
pub(super) const WIDTH: usize = STANDINGS + SHARED + OF_CHOICE + OF_CARDS;

/// A declarer that can wait for `n` deals picks a hand with cards that suit it by about this many standard deviations
/// times the logarithm of `n`.
const PATIENCE: f32 = 0.4;

struct Choice<'a> {
    step: Move,
    hand: &'a Hand,
    /// The trumps or the rank that the choice names. For the pick of a hand, it is the one with the best forecast.
    named: Option<Declaration>,
    result: f32,
    /// The result that the hand is expected to bring if the declarer keeps it for a later turn.
    kept: f32,
    cost: f32,
}

pub(super) fn write(
    view: View<'_, Tricks>,
    declarer: &Declarer,
    standings: &[f32; STANDINGS],
    batch: &mut FeatureBatch,
) {
    let game = view.game();
    let study = &*declarer.study;
    let is_pick = view.phase() == Phase::ChooseHand;
    let later_deals = view.hand_number() + 1..if is_pick { game.most_hands() } else { 0 };
    let own_turns = later_deals.clone().filter(|&deal| game.declarer(deal) == view.seat()).count();
    let copies = view.picks_left(view.seat());
    let is_own = |hand: &Hand| is_pick && matches!(game.quotas()[hand.place()], Quota::Each(_));

    let forecasts = study.forecast.results(view.held().cards());
    let choices = view.legal().iter().map(|step| {
        let hand = if let Some(Declaration::Hand(place)) = Declaration::of(step) {
            &game.hands()[place]
        } else {
            view.this_hand()
        };
        let results = &forecasts.as_flattened()[hand.contract()..];
        let named = hand.declarations().iter().zip(results).filter(|&(named, _)| is_pick || named == step);
        let best = named.reduce(|best, next| if next.1 < best.1 { next } else { best });
        let result = best.map_or(results[0], |(_, &result)| result);
        let turns = own_turns.div_ceil(if is_own(hand) { copies[hand.place()].into() } else { 1 });
        let kept = study.mean[hand.place()] - study.spread[hand.place()] * PATIENCE * libm::logf(number(turns.max(1)));
        Choice { step, hand, named: best.and_then(|(step, _)| Declaration::of(step)), result, kept, cost: result }
    });
    let mut choices: ArrayVec<Choice<'_>, MAX_HANDS> = choices.collect();

    // A hand that all the seats share may go to anyone, and only this `share` of its result comes back to the declarer.
    // The turn that is saved by keeping such a hand goes to a `usual` one.
    let a_seat = 1.0 / number(view.players() - 1);
    let share = (number(own_turns) - number(later_deals.len() - own_turns) * a_seat) / number(later_deals.len().max(1));
    let shared_hands = || choices.iter().filter(|choice| !is_own(choice.hand));
    let usual = shared_hands().map(|choice| choice.kept).sum::<f32>() / number(shared_hands().count().max(1));
    for choice in choices.iter_mut().filter(|_| is_pick) {
        choice.cost -= if is_own(choice.hand) { choice.kept } else { usual + share * (choice.kept - usual) };
    }
    let [least_cost, best_result] = choices.iter().fold([f32::MAX; 2], |[cost, result], choice| {
        [
            if choice.cost < cost { choice.cost } else { cost },
            if choice.result < result { choice.result } else { result },
        ]
    });

    let typical = stake(view);
    let scale = 4.0 / typical;
    // The choices are compared on the scale of the hand, if that is settled already.
    let fine = if is_pick { scale } else { 4.0 / stake_of(view.this_hand(), view.players()) };
    let shared: [f32; SHARED] = [
        flag(is_pick),
        flag(view.phase() == Phase::ChooseTrumps),
        3.0 * a_seat,
        number(view.held().len()) / 8.0,
        number(choices.len()) / 8.0,
        number(later_deals.len()) / 16.0,
        number(own_turns) / 4.0,
        share,
        usual * scale,
        least_cost * scale,
    ];
    batch.shared.extend_from_slice(standings);
    batch.shared.extend_from_slice(&shared);
    for choice in &choices {
        let Choice { hand, result, kept, cost, .. } = *choice;
        let [mean, spread] = [study.mean[hand.place()], study.spread[hand.place()]];
        let stake = stake_of(hand, view.players());
        let of_choice: [f32; OF_CHOICE] = [
            2.0 * flag(cost == least_cost),
            2.0 * (cost - least_cost) * fine,
            (result - best_result) * fine,
            result * scale,
            (result - mean) / (spread + 0.01 * stake),
            mean * scale,
            spread * scale,
            kept * scale,
            flag(is_own(hand)),
            f32::from(copies[hand.place()]) / 2.0,
            stake / typical,
            flag(hand.is_solitaire()),
            if hand.is_solitaire() { 0.0 } else { hand.usual_total() as f32 / stake },
            (hand.trick_points() as f32 * number(view.held().len())) / stake,
            hand.last_trick_points() as f32 / stake,
            moon_lead(hand) / stake,
            flag(hand.must_trump() != MustTrump::No),
            number(hand.slough()) / 4.0,
        ];
        batch.features.extend_from_slice(&of_choice);
        batch.features.extend_from_slice(&of_cards(view, choice));
        batch.actions.push(Some(Tricks::action(view, choice.step) as u8));
    }
}

/// How the declarer's cards suit the choice's trumps, or its starting rank.
fn of_cards(view: View<'_, Tricks>, choice: &Choice<'_>) -> [f32; OF_CARDS] {
    let hand = choice.hand;
    let cards = number(view.held().len());
    let mut features = [0.0; OF_CARDS];
    if hand.is_solitaire() {
        let start = if let Some(Declaration::LayoutStart(rank)) = choice.named { rank } else { hand.layout_start() };
        let distances = || view.held().iter().map(|card| (card.rank() as usize).abs_diff(start as usize));
        features[0] = number(distances().sum()) / cards / 4.0;
        features[1] = number(distances().max().unwrap_or(0)) / 8.0;
    }
    let trumps = if let Some(Declaration::Trumps(suit)) = choice.named { Some(suit) } else { hand.trumps() };
    if let Some(trumps) = trumps {
        let own = Holding::of(view.held(), trumps as usize);
        let in_suit = view.held().iter().filter(|card| card.suit() == trumps);
        features[2] = 4.0 * own.among(ALL) / cards;
        features[3] = own.among(ALL & ALL << 10) / 2.0;
        features[4] = own.among(ALL >> 9) / 2.0;
        features[5] =
            4.0 * in_suit.map(|card| hand.card_points(card) as f32).sum::<f32>() / stake_of(hand, view.players());
    }
    features
}
