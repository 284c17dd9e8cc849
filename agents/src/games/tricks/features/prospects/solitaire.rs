//! The rows of the solitaire hand, in which the seats lay their cards in rows by suit and race to go out. They hold what
//! the groups `legal_cards` and `beliefs` say of a card, with the points of the places as shares of the hand's stake.

use fearless_simd::Simd;
use salad_engine::internal::few_ones;
use salad_engine::tricks::Tricks;
use salad_engine::{Seat, View};

use super::stakes::{STANDINGS, stake_of};
use crate::games::tricks::features::beliefs::solitaire::{self as beliefs, SolitaireBeliefs};
use crate::games::tricks::features::legal_cards::holding::number;
use crate::games::tricks::features::legal_cards::solitaire::{self as plain, OF_CARD_AND_SIDES};
use crate::games::tricks::features::{RANKS, house_rules};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

const OF_RULES: usize = 10;
const SHARED: usize = STANDINGS + plain::SHARED + OF_RULES;
pub(super) const WIDTH: usize = SHARED + OF_CARD_AND_SIDES + beliefs::OWN + 1;

#[inline(always)]
pub(super) fn write<S: Simd>(simd: S, view: View<'_, Tricks>, standings: &[f32; STANDINGS], batch: &mut FeatureBatch) {
    let hand = view.this_hand();
    let players = view.players();
    let scale = 1.0 / stake_of(hand, players);
    let next = Seat::all(players).filter(|&seat| view.count(seat) == 0).count();
    let points = |place: usize| hand.place_points(place.min(players - 1)) as f32 * scale;
    let mean_from = |first: usize| (first..players).map(points).sum::<f32>() / number(players - first);
    let [left, right] = house_rules::direction(view);
    // 1 where going out early is good, and -1 where it is bad.
    let haste = flag(points(players) > points(next)) - flag(points(players) < points(next));
    let shared = plain::shared(view, 2.0 * (points(next) - mean_from(0)));
    let of_rules: [f32; OF_RULES] = [
        haste,
        2.0 * (points(next + 1) - points(next)),
        2.0 * (points(next + 2) - points(next + 1)),
        2.0 * (points(players) - points(next)),
        2.0 * (mean_from(next) - points(next)),
        mean_from(0),
        left * flag(hand.slough() > 0),
        right * flag(hand.slough() > 0),
        flag(!view.game().deck().twins().is_empty()),
        (number(hand.layout_start() as usize) - 6.0).abs() / 4.0,
    ];
    let beliefs = SolitaireBeliefs::new(simd, view);
    batch.shared.extend_from_slice(standings);
    batch.shared.extend_from_slice(&shared);
    batch.shared.extend_from_slice(&of_rules);
    for card in few_ones(view.legal().bits() as u64) {
        let (suit, rank) = (card / 16, card % 16);
        batch.features.extend_from_slice(&plain::of_card(view, suit, rank));
        batch.features.extend_from_slice(&beliefs.of_card(suit, rank));
        // How far the card lies from the end of its row.
        let start = hand.layout_start() as usize;
        batch.features.push(number(if rank < start { rank } else { RANKS - 1 - rank }) / 4.0);
        batch.actions.push(Some((suit * RANKS + rank) as u8));
    }
}
