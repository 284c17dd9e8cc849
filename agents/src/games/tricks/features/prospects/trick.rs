//! The rows of a hand of tricks: for sloughing (passing cards on before play), leading and following.
//!
//! A row has three parts: about the whole decision, about a suit, and about a card. Each part ends with the features
//! that only this kind of decision has. "Own" cards are the seat's, and "theirs" are the cards that the other seats
//! hold between them. To shoot the **moon** is to take everything that costs points.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use salad_engine::tricks::{Card, Cards, MustTrump, Rank, Suit, Tricks};
use salad_engine::{Seat, View};

use super::chances::Chances;
use super::outlook::{CardOutlook, EXIT, Outlook, PointsLeft};
use super::stakes::{STANDINGS, moon_lead, stake_of};
use super::tables::HandTables;
use crate::games::tricks::features::legal_cards::holding::{
    ALL, Holding, Ranks, lowest, number, ranks, suits_of, under, up_to_highest,
};
use crate::games::tricks::features::{FOLLOW, RANKS, SLOUGH, house_rules};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

const OF_POINTS: usize = 12;
const OF_HOLDING: usize = 16;
const OF_RULES: usize = 14;
const OF_MOON: usize = 8;
const SHARED: usize = STANDINGS + OF_POINTS + OF_HOLDING + OF_RULES + OF_MOON;
const OF_SUIT: usize = 21;
const OF_CARD: usize = 37;

/// What a slough, and what following to a trick, adds to the shared part and to a card's part.
const SLOUGH_SHARED: usize = 8;
const SLOUGH_CARD: usize = 6;
const FOLLOW_SHARED: usize = 16;
const FOLLOW_CARD: usize = 6;

/// How many features a row has when the seat sloughs, leads and follows.
pub(super) const WIDTHS: [usize; 3] = {
    let lead = SHARED + OF_SUIT + OF_CARD;
    [lead + SLOUGH_SHARED + SLOUGH_CARD, lead, lead + FOLLOW_SHARED + FOLLOW_CARD]
};

#[inline(always)]
pub(super) fn write<S: Simd>(
    simd: S,
    view: View<'_, Tricks>,
    tables: &HandTables,
    standings: &[f32; STANDINGS],
    head: usize,
    batch: &mut FeatureBatch,
) {
    let points = &PointsLeft::new(view, tables);
    let chances = &mut Chances::empty();
    chances.fill(simd, view, tables);
    let mut by_card = [None; 4];
    let outlook = &Outlook::new(simd, view, tables, points, chances, &mut by_card);
    let [a_card, a_seat] = [1.0 / number(view.held().len()), 1.0 / number(view.players() - 1)];
    let stake = stake_of(view.this_hand(), view.players());
    let decision = Decision { view, tables, points, chances, outlook, head, stake, a_card, a_seat };

    batch.shared.extend_from_slice(standings);
    batch.shared.extend_from_slice(&decision.of_points());
    batch.shared.extend_from_slice(&decision.of_holding());
    batch.shared.extend_from_slice(&decision.of_rules());
    batch.shared.extend_from_slice(&decision.of_moon());
    match head {
        SLOUGH => batch.shared.extend_from_slice(&decision.of_slough()),
        FOLLOW => batch.shared.extend_from_slice(&decision.of_trick()),
        _ => {}
    }

    for suit in suits_of(view.legal().bits() as u64) {
        decision.write_suit(suit, by_card[suit].as_ref().expect("the seat holds its legal cards"), batch);
    }
}

/// All that the rows of one decision are made from.
struct Decision<'a, S: Simd> {
    view: View<'a, Tricks>,
    tables: &'a HandTables,
    points: &'a PointsLeft,
    chances: &'a Chances<S>,
    outlook: &'a Outlook,
    head: usize,
    /// What the whole hand has at stake.
    stake: f32,
    /// 1 divided by the number of cards held, and 1 divided by the number of other seats.
    a_card: f32,
    a_seat: f32,
}

impl<S: Simd> Decision<'_, S> {
    #[inline(always)]
    fn holdings(&self, suit: usize) -> [Holding; 2] {
        [Holding::of(self.view.held(), suit), Holding::of(self.view.elsewhere(), suit)]
    }

    /// What is still to be taken. The last three are shares of the whole hand's stake, as the trainer's rewards are.
    #[inline(always)]
    fn of_points(&self) -> [f32; OF_POINTS] {
        let points = self.points;
        let unplayed = self.view.unplayed().cards();
        let largest = self.tables.by_size.iter().find(|&&(cards, _)| !(cards & unplayed).is_empty());
        let share_left = points.left / self.stake;
        let total = points.this_trick + points.pot + points.later_tricks + points.own + points.theirs;
        [
            points.this_trick,
            points.later_tricks / 4.0,
            points.second_last_extra / 4.0,
            points.last_extra / 4.0,
            points.own / 2.0,
            points.theirs / 4.0,
            (points.own_size - points.own) / 4.0,
            (points.their_size - points.theirs) / 8.0,
            largest.map_or(0.0, |(_, size)| size * points.scale / 4.0),
            share_left,
            share_left * total / number(self.view.players()),
            share_left * self.outlook.suits.iter().map(|suit| suit.later).sum::<f32>() / 2.0,
        ]
    }

    /// The seat's cards as a whole.
    #[inline(always)]
    fn of_holding(&self) -> [f32; OF_HOLDING] {
        let [mut voids, mut winners, mut exits, mut forced_over, mut longest] = [0; 5];
        let mut shortest = usize::MAX;
        for suit in 0..4 {
            let [own, theirs] = self.holdings(suit);
            voids += usize::from(own.ranks() == 0);
            winners += own.count(ALL & !up_to_highest(theirs.ranks()));
            exits += select_unpredictable(theirs.ranks() == 0, 0, own.count(under(theirs.ranks())));
            forced_over += select_unpredictable(own.ranks() == 0, 0, theirs.count(under(own.ranks())));
            longest = longest.max(own.count(ALL));
            shortest = shortest.min(own.count(ALL).wrapping_sub(1));
        }
        let outlook = self.outlook;
        let cards = number(self.view.held().len());
        let promise: f32 = outlook.suits.iter().map(|suit| suit.promise).sum();
        [
            cards / 8.0,
            2.0 * self.a_card,
            3.0 * self.a_seat,
            number(voids) / 2.0,
            2.0 * number(winners) * self.a_card,
            number(exits) / 2.0,
            number(forced_over) / 8.0,
            2.0 * number(longest) * self.a_card,
            number(shortest.wrapping_add(1)) / 4.0,
            2.0 * outlook.led_takes * self.a_card,
            outlook.led_costs / 4.0,
            outlook.risk / 4.0,
            2.0 * promise * self.a_card,
            (cards - promise) / 8.0,
            outlook.suits.iter().map(|suit| suit.later).sum::<f32>() / 2.0,
            outlook.own_captured,
        ]
    }

    /// The rules of play, and how they bear on the seat now.
    #[inline(always)]
    fn of_rules(&self) -> [f32; OF_RULES] {
        let view = self.view;
        let hand = view.this_hand();
        let [own, theirs, promise] = hand.trumps().map_or([0.0; 3], |trumps| {
            let [own, theirs] = self.holdings(trumps as usize);
            [own.among(ALL), theirs.among(ALL), self.outlook.suits[trumps as usize].promise]
        });
        let must_discard = self.tables.must_discard;
        [
            flag(!hand.compiled().must_follow),
            flag(!view.game().deck().twins().is_empty()) * if self.tables.twin_beats { 1.0 } else { -1.0 },
            flag(hand.trumps().is_some()),
            flag(hand.trumps().is_some() && hand.must_trump() != MustTrump::No),
            flag(hand.trumps().is_some() && hand.must_trump() == MustTrump::Over),
            own / 4.0,
            theirs * self.a_seat / 2.0,
            flag(theirs > 0.0),
            promise / 2.0,
            number((must_discard & view.held().cards()).len().min(4)) / 4.0,
            flag(!(must_discard & view.elsewhere().cards()).is_empty()),
            flag(!view.is_broken()),
            flag(!view.is_broken() && hand.breakers().is_empty()),
            flag(self.is_first_trick_safe()),
        ]
    }

    #[inline(always)]
    fn is_first_trick_safe(&self) -> bool {
        self.view.this_hand().safe_first_trick() && self.view.plays().len() < self.view.players()
    }

    /// The other seat that has taken all the costs so far, and so may be shooting the moon.
    #[inline(always)]
    fn rival(&self) -> Option<Seat> {
        self.view.this_hand().shooter(self.view.takers()).filter(|&seat| seat != self.view.seat())
    }

    /// Who can still shoot the moon, how far that seat has come, and what the moon is worth.
    #[inline(always)]
    fn of_moon(&self) -> [f32; OF_MOON] {
        let view = self.view;
        let hand = view.this_hand();
        let own = view.can_shoot(view.seat());
        let Some(moon) = hand.moon().filter(|_| own || self.rival().is_some()) else { return [0.0; OF_MOON] };
        let taken = hand.shooter(view.takers()).map_or(0, |seat| view.points()[seat.index()]);
        // The last cost that the shooter takes changes its standing by its lead and by all the costs that it is spared.
        let swing = moon_lead(hand) + hand.cost() as f32;
        [
            flag(own),
            flag(own && view.takers() != 0),
            flag(!own),
            2.0 * (taken as f32 / hand.cost() as f32).clamp(-1.0, 1.0),
            (swing / (swing.abs() + 2.0 * self.points.left + f32::MIN_POSITIVE)) * 2.0,
            2.0 * moon_lead(hand) / self.stake,
            moon.shooter as f32 / self.stake,
            flag(own) * self.outlook.costly_losers / 2.0,
        ]
    }

    /// How many cards are passed and where they go, and who will lead first.
    #[inline(always)]
    fn of_slough(&self) -> [f32; SLOUGH_SHARED] {
        let view = self.view;
        let hand = view.this_hand();
        let [left, right] = house_rules::direction(view);
        let is_open = hand.opening_lead().is_none();
        let short = (0..4).filter(|&suit| (1..=hand.slough()).contains(&self.holdings(suit)[0].count(ALL)));
        [
            number(hand.slough()) / 4.0,
            2.0 * number(hand.slough()) * self.a_card,
            left,
            right,
            flag(is_open && hand.first() == view.seat()),
            flag(is_open) * number(hand.first().after(view.seat(), view.players())) * self.a_seat,
            flag(!is_open),
            number(short.count()) / 2.0,
        ]
    }

    /// The trick in progress, and the seats that play to it after this one.
    #[inline(always)]
    fn of_trick(&self) -> [f32; FOLLOW_SHARED] {
        let view = self.view;
        let hand = view.this_hand();
        let Some((winning, led)) = view.winning().zip(view.led()) else { return [0.0; FOLLOW_SHARED] };
        let behind = view.players() - 1 - view.trick().len();
        let place = |seat: Seat| seat.after(view.seat(), view.players());
        let now = &self.chances.of(winning.card.suit() as usize).now;
        let rank = winning.card.rank() as usize;
        let costs = self.points.this_trick > 0.0 || view.trick().iter().any(|play| hand.costly().contains(play.card));
        let score = view.score(winning.seat);
        let order = Seat::all(view.players()).map(|seat| score.cmp(&view.score(seat)) as i32).sum::<i32>();
        [
            self.points.pot,
            self.points.pot + self.points.this_trick + self.given(now.given[15]),
            flag(costs && hand.moon().is_some()),
            number(behind) * self.a_seat,
            flag(behind == 0),
            self.chances.opponents[..behind].iter().map(|opponent| opponent.void[led as usize]).sum(),
            flag(self.holdings(led as usize)[0].ranks() == 0),
            flag(hand.trumps() == Some(led)),
            flag(winning.card.suit() != led),
            now.ducked[rank],
            now.fought[rank],
            number(place(winning.seat)) * self.a_seat,
            flag(place(winning.seat) == view.players() - 1),
            order as f32 * self.a_seat,
            flag(self.rival() == Some(winning.seat)),
            flag(self.rival().is_some_and(|rival| place(rival) <= behind)),
        ]
    }

    /// The points that the later seats add to the trick in progress, on the features' scale.
    #[inline(always)]
    fn given(&self, points: f32) -> f32 {
        if self.is_first_trick_safe() && points > 0.0 { 0.0 } else { points * self.points.scale }
    }

    #[inline(always)]
    fn of_suit(&self, suit: usize) -> [f32; OF_SUIT] {
        let [own, theirs] = self.holdings(suit);
        let chances = self.chances.of(suit);
        let outlook = &self.outlook.suits[suit];
        let opponents = &self.chances.opponents;
        let second = own.ranks() ^ lowest(own.ranks());
        let third = second ^ lowest(second);
        let below_lowest = |ranks: Ranks| theirs.among(select_unpredictable(ranks == 0, 0, under(ranks))) / 4.0;
        let lowest_takes = |ranks: Ranks| flag(ranks != 0) * chances.led.ducked[ranks.trailing_zeros() as usize % 16];
        [
            below_lowest(own.ranks()),
            below_lowest(second),
            below_lowest(third),
            theirs.among(ALL & !up_to_highest(own.ranks())) / 4.0,
            theirs.among(ALL) / 8.0,
            2.0 * theirs.among(ALL) * self.a_card * self.a_seat,
            2.0 * own.among(ALL) * self.a_card,
            own.among(ALL) / 4.0,
            opponents[0].void[suit],
            opponents[opponents.len() - 1].void[suit],
            opponents.iter().map(|opponent| opponent.void[suit]).sum::<f32>() / 2.0,
            opponents.iter().map(|opponent| opponent.discards[suit]).sum::<f32>() * self.points.scale,
            outlook.shortest / 2.0,
            outlook.longest / 4.0,
            lowest_takes(own.ranks()),
            lowest_takes(second),
            outlook.later,
            outlook.promise / 2.0,
            flag(ranks(self.view.this_hand().compiled().trumps, suit) != 0),
            chances.ruffed,
            flag(self.is_barred(suit)),
        ]
    }

    /// Whether the suit may not be led yet.
    #[inline(always)]
    fn is_barred(&self, suit: usize) -> bool {
        !self.view.is_broken() && self.view.this_hand().unbroken() == Some(Suit::ALL[suit])
    }

    /// Adds a row for each legal card of a suit. A card's row also stands for the higher cards that are its `equals`.
    #[inline(always)]
    fn write_suit(&self, suit: usize, kept: &CardOutlook<S>, batch: &mut FeatureBatch) {
        let Self { view, outlook, .. } = *self;
        let hand = view.this_hand();
        let [own, theirs] = self.holdings(suit);
        let chances = self.chances.of(suit);
        let scale = self.points.scale;
        let sums = &self.tables.sums.signed[suit];
        let points = |points: i32| points as f32 * scale / 2.0;
        let their_points = sums.of(theirs, ALL);
        let is_barred = self.is_barred(suit);
        let breakers = if view.is_broken() { Cards::NONE } else { hand.breakers() };
        let winners = view.winning().map_or(Cards::DECK, |play| hand.compiled().beaten_by[play.card.index()]);
        let [winning, led] = [view.winning().map(|play| play.card.index()), view.led().map(|led| led as usize)];
        let of_suit = self.of_suit(suit);
        let all_equals = self.tables.equals(view);

        let mut legal = (view.legal().bits() >> (16 * suit)) as Ranks & ALL;
        while legal != 0 {
            let rank = legal.trailing_zeros() as usize;
            let card = Card::new(Suit::ALL[suit], Rank::ALL[rank]);
            // A slough takes several cards, so each card needs a row of its own.
            let equals = if self.head == SLOUGH { 1 << rank } else { (all_equals.of(card) >> (16 * suit)) as Ranks };
            legal &= !equals;
            batch.actions.push(Some((suit * RANKS + rank) as u8));
            let row = &mut batch.features;
            row.extend_from_slice(&of_suit);

            let lower = (1 << rank) - 1;
            let higher = ALL & !lower & !equals;
            let [above, below] = [theirs.count(higher), theirs.count(lower)];
            let [up, down] = [own.ranks() & higher, own.ranks() & lower];
            let cost = hand.card_points(card) as f32 * scale;
            let beats = flag(winners.contains(card));
            let [ducked, fought] = [beats * chances.now.ducked[rank], beats * chances.now.fought[rank]];
            let worth = self.points.this_trick + self.points.pot + cost + self.given(chances.now.given[rank]);
            // Playing any one of several equal cards leaves the same holding as playing the highest of them.
            let highest = equals.ilog2() as usize % 16;
            let led_cost = kept.led_cost[highest];
            let led_takes = chances.led.ducked[rank];
            let cheapest = outlook.cheapest.without(if is_barred { f32::MAX } else { led_cost });
            let of_card: [f32; OF_CARD] = [
                (own.among(equals) - 1.0) / 2.0,
                number(above) / 4.0,
                number(below) / 4.0,
                number(above.min(3)) / 4.0,
                number(below.min(3)) / 4.0,
                flag(above == 0),
                flag(below == 0),
                number(below) / theirs.among(ALL).max(1.0),
                theirs.among(1 << rank),
                own.among(higher) / 4.0,
                own.among(lower) / 4.0,
                flag(up == 0),
                flag(down == 0),
                theirs.among(select_unpredictable(down == 0, 0, lower & !(up_to_highest(down) >> 1))) / 4.0,
                theirs.among(select_unpredictable(up == 0, 0, under(up) & !lower)) / 4.0,
                points(their_points - sums.of(theirs, lower)),
                points(sums.of(theirs, lower)),
                points(sums.of(own, higher)),
                points(sums.of(own, lower)),
                cost,
                flag(cost > 0.0) - flag(cost < 0.0),
                ducked,
                fought,
                ducked * worth,
                fought * worth,
                chances.left_over[rank],
                chances.right_over[rank],
                kept.risk[highest],
                kept.promise[highest],
                kept.later[highest],
                // What the rest of the hand offers if the seat has to lead next.
                outlook.safest.without(if is_barred { f32::MAX } else { led_takes }),
                cheapest,
                ducked * cheapest,
                -outlook.worst.without(-led_cost),
                (outlook.exits - flag(led_takes < EXIT)) / 2.0,
                flag(breakers.contains(card)),
                self.discard_order(card),
            ];
            row.extend_from_slice(&of_card);
            if self.head == FOLLOW {
                let follow_card: [f32; FOLLOW_CARD] = [
                    beats,
                    beats * worth,
                    flag(led == Some(suit)),
                    flag(winning == Some(card.index())),
                    led_takes,
                    led_cost,
                ];
                row.extend_from_slice(&follow_card);
            } else if self.head == SLOUGH {
                // Each pick is scored on its own, so a row has to say what passing its whole suit, or its top, would do.
                let [length, slough] = [own.count(ALL), hand.slough()];
                let fits = flag(length <= slough);
                let slough_card: [f32; SLOUGH_CARD] = [
                    fits,
                    flag(length == slough),
                    fits * outlook.suits[suit].later / number(length),
                    flag(own.count(higher) < slough),
                    number(length.saturating_sub(slough).min(4)) / 2.0,
                    flag(hand.opening_lead() == Some(card)),
                ];
                row.extend_from_slice(&slough_card);
            }
        }
    }

    /// 1 for a card in the first entry of the rule `must_discard`, a half for the second, and so on. 0 for other cards.
    #[inline(always)]
    fn discard_order(&self, card: Card) -> f32 {
        let entry = self.view.this_hand().must_discard().iter().position(|entry: &Cards| entry.contains(card));
        entry.map_or(0.0, |entry| 1.0 / number(entry + 1))
    }
}
