//! The order of a game's hands: who declares each deal, where its slough goes, and which hands may still be picked.
//!
//! The **declarer** is the first seat of a deal. The **slough** is the cards that each seat passes on before play. A
//! **contract** is a hand with nothing left to name: a hand whose trumps are chosen has four contracts, one for each
//! suit.

use super::declaration::FIRST_MOVE;
use super::rules::Order;
use super::{Declaration, Hand, MAX_HANDS, MAX_PICKED, MAX_PLAYED, Pile, Rules};
use crate::cpu::few_ones;
use crate::error::require;
use crate::{Error, MAX_PLAYERS, Move, Moves, Seat};

/// Every form that a hand can take in a game, and the deals that lead to each form.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// The `listed` hands of the rules come first. The others are the same hands with another declarer or another
    /// direction of the slough, or with their trumps or their starting rank named.
    pub(super) hands: Vec<Hand>,
    pub(super) listed: usize,
    /// The deals in order. Under `end_at` they are a cycle, which goes on until the hand, the declarer and the direction
    /// of the slough are all back where they began.
    pub(super) deals: Vec<ScheduledDeal>,
    /// How often each listed hand is picked. The list is empty unless the declarers pick the hands.
    pub(super) quotas: Vec<Quota>,
    picking: PickTables,
}

/// The quotas and the declarers of a game whose hands are picked, in the form that is quickest to read at each deal.
#[derive(Clone, Debug, Default)]
struct PickTables {
    /// The number in each hand's quota, and a bit for each hand whose quota is [`Quota::Each`].
    times: [u8; MAX_HANDS],
    each: u32,
    /// For each seat, a bit for each deal that the seat declares.
    turns: [u64; MAX_PLAYERS],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ScheduledDeal {
    /// The number that fixes the deal's shuffle. A game that is cut down to some of its hands keeps their numbers.
    pub(super) number: u8,
    pub(super) declarer: Seat,
    /// The index in [`Schedule::hands`] of the hand that the deal opens with.
    pub(super) hand: u16,
}

/// How often a hand is picked in a game in which the declarers pick the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quota {
    /// So many times in all, by whoever picks it. The rule key is `times`.
    Shared(usize),
    /// So many times by every seat. The rule key is `times_each`.
    Each(usize),
}

/// The rules and the table that every hand is made for.
#[derive(Clone, Copy)]
pub(super) struct Dealing<'a> {
    pub(super) rules: &'a Rules,
    pub(super) players: usize,
    pub(super) deck: Pile,
}

impl Schedule {
    /// The whole game.
    pub(super) fn new(dealing: Dealing<'_>) -> Result<Self, Error> {
        let Dealing { rules, players, .. } = dealing;
        let listed = rules.hands.len();
        if rules.order == Order::Choose {
            return Self::picked(dealing);
        }
        let comes_round = |count: &usize| {
            [listed, players * rules.declarer_keeps, rules.slough_to.len()].iter().all(|&of| count.is_multiple_of(of))
        };
        let cycle = || (listed..MAX_PLAYED).find(comes_round).unwrap_or(MAX_PLAYED);
        let deals = if rules.end_at.is_some() { cycle() } else { listed };
        Self::in_order(dealing, listed, &(0..deals).collect::<Vec<_>>())
    }

    /// The deals with these `numbers`, each of which is the hand that the rules list for that number. The first `listed`
    /// deals are all different hands, and any later deals repeat them.
    pub(super) fn in_order(dealing: Dealing<'_>, listed: usize, numbers: &[usize]) -> Result<Self, Error> {
        let mut schedule = Self { listed, ..Self::default() };
        for (index, &number) in numbers.iter().enumerate() {
            let hand = Hand::new(dealing, number % dealing.rules.hands.len(), index % listed, number, None)?;
            schedule.deals.push(ScheduledDeal { number: number as u8, declarer: hand.first, hand: index as u16 });
            schedule.hands.push(hand);
        }
        for (index, &number) in numbers.iter().enumerate() {
            schedule.add_contracts(dealing, index, number)?;
        }
        Ok(schedule)
    }

    /// A game in which each declarer picks a hand. Each deal opens with a blank hand, which has no points.
    fn picked(dealing: Dealing<'_>) -> Result<Self, Error> {
        let Dealing { rules, players, .. } = dealing;
        let listed = rules.hands.len();
        let quotas = rules.hands.iter().map(|hand| match hand.times_each {
            Some(times) => Quota::Each(times),
            None => Quota::Shared(hand.times.unwrap_or(1)),
        });
        let mut schedule = Self { listed, quotas: quotas.collect(), ..Self::default() };
        let deals: usize = schedule.quotas.iter().map(|quota| quota.deals(players)).sum();
        require!(
            rule "hands", deals <= MAX_PICKED,
            "hands: `times` and `times_each` add up to {deals} deals for {players} players, and the limit is {MAX_PICKED}"
        );
        for (place, &quota) in schedule.quotas.iter().enumerate() {
            let (Quota::Shared(times) | Quota::Each(times)) = quota;
            schedule.picking.times[place] = times as u8;
            schedule.picking.each |= u32::from(matches!(quota, Quota::Each(_))) << place;
        }
        for number in 0..deals {
            let mut blank = Hand::blank(dealing, number)?;
            let declarer = blank.first;
            schedule.picking.turns[declarer.index()] |= 1 << number;
            // Deals with the same declarer and the same direction of the slough share their hands.
            let is_alike = |hand: &&u16| {
                let hand = &schedule.hands[usize::from(**hand)];
                (hand.first, hand.slough_step) == (blank.first, blank.slough_step)
            };
            let hand = schedule.deals.iter().map(|deal| &deal.hand).find(is_alike).copied();
            let start = schedule.hands.len();
            let index = hand.unwrap_or((start + listed) as u16);
            schedule.deals.push(ScheduledDeal { number: number as u8, declarer, hand: index });
            if hand.is_none() {
                for place in 0..listed {
                    schedule.hands.push(Hand::new(dealing, place, place, number, None)?);
                }
                blank.declared = start as u16;
                schedule.hands.push(blank);
                for index in start..start + listed {
                    schedule.add_contracts(dealing, index, number)?;
                }
            }
        }

        let own: usize = rules.hands.iter().filter_map(|hand| hand.times_each).sum();
        for seat in Seat::all(players) {
            let turns = schedule.picking.turns[seat.index()].count_ones() as usize;
            require!(
                rule "declarer_keeps", turns >= own,
                "declarer_keeps: with {} deals in a row, seat {seat} declares {turns} of the {deals} deals, but \
                 `times_each` gives it {own} hands to pick",
                rules.declarer_keeps
            );
        }
        Ok(schedule)
    }

    /// Numbers the contracts of the hand at `index`, and adds each contract that a declaration leads to.
    fn add_contracts(&mut self, dealing: Dealing<'_>, index: usize, number: usize) -> Result<(), Error> {
        let Hand { given, place, declarations, .. } = self.hands[index];
        let earlier = self.hands[..place.into()].iter().map(|hand| hand.declarations.len().max(1));
        let first = earlier.sum::<usize>() as u8;
        self.hands[index].contract = first;
        self.hands[index].declared = self.hands.len() as u16;
        for (contract, step) in (first..).zip(declarations.iter()) {
            let mut hand = Hand::new(dealing, given.into(), place.into(), number, Declaration::of(step))?;
            hand.contract = contract;
            self.hands.push(hand);
        }
        Ok(())
    }

    /// Gives every deal to the seat that is so many `steps` clockwise from its declarer.
    pub(super) fn move_declarers(&mut self, steps: usize, players: usize) {
        let declarers = self.deals.iter_mut().map(|deal| &mut deal.declarer);
        for seat in declarers.chain(self.hands.iter_mut().map(|hand| &mut hand.first)) {
            *seat = seat.clockwise(steps, players);
        }
        self.picking.turns[..players].rotate_right(steps);
    }

    /// The index of the hand that the hand at `index` becomes once `step` has been declared.
    #[inline]
    pub(super) fn after(&self, index: usize, step: Move) -> usize {
        let hand = &self.hands[index];
        let earlier = hand.declarations.bits() & ((1 << step.index()) - 1);
        usize::from(hand.declared) + earlier.count_ones() as usize
    }

    /// How many more times `seat` could pick each hand, after the earlier deals had these `picks`.
    #[inline]
    pub(super) fn left_to(&self, picks: &[u8], seat: Seat) -> [u8; MAX_HANDS] {
        let PickTables { times: mut left, each, .. } = self.picking;
        for (&pick, deal) in picks.iter().zip(&self.deals) {
            let pick = usize::from(pick) % MAX_HANDS;
            left[pick] -= u8::from((deal.declarer == seat) | (each >> pick & 1 == 0));
        }
        left
    }

    /// The hands that the declarer may pick, after the earlier deals had these `picks`.
    pub(super) fn open(&self, picks: &[u8]) -> Moves {
        let declarer = self.deals[picks.len()].declarer;
        let left = self.left_to(picks, declarer);
        let PickTables { each, turns, .. } = &self.picking;
        let owed: u32 = few_ones((*each).into()).map(|place| u32::from(left[place % MAX_HANDS])).sum();
        let has_spare_turn = (turns[declarer.index()] >> picks.len()).count_ones() > owed;
        // The CPU could not predict which hands are left, so there is no branch on that.
        let open = left[..self.listed].iter().rev().fold(0, |open, &left| open << 1 | u32::from(left > 0));
        Moves::from_bits(u128::from(if has_spare_turn { open } else { open & each }) << FIRST_MOVE)
    }
}

impl Quota {
    /// How many deals of a game are this hand.
    pub fn deals(self, players: usize) -> usize {
        match self {
            Self::Shared(times) => times,
            Self::Each(times) => times * players,
        }
    }
}
