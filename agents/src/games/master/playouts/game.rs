//! The rules of `master` for sixteen games at once, one game in each lane of a vector.
//!
//! All the games have had the same number of moves, so the same seat is to move in each. A `level` is a food's log
//! value, `ln(value + floor)`: the scale on which seats guess.
//!
//! In a round, one seat chooses an *objective*, such as "most fiber", from those that lie face up. Each seat plays a
//! food, the best food wins the objective, and each seat draws a new food from one of two piles.

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, i32x16, prelude::*};
use salad_engine::food::{Guessers, Nutrient};
use salad_engine::internal::{Looks, few_ones};
use salad_engine::master::{Contents, HAND, Master, OFFERED, Phase, State, Tie};
use salad_engine::{Game, Move, Seat};

use super::hand::{ByNutrient, FoodLanes, ObjectiveLanes, Pick, SeatLanes};
use super::players::{DepartureLanes, Due, LaneMoves, Player, Players};
use super::talk::Claims;
use super::{Endings, LANES, MAX_SEATS};
use crate::games::master::heuristic::chance::{BLIND, Shrinkage};

#[derive(Clone)]
pub(super) struct MasterLanes<'a, S: Simd> {
    pub(super) game: &'a Master,
    players: &'a Players,
    /// The cards of the state that each lane began from.
    contents: &'a [Contents<'a>],
    /// How each seat guesses.
    guessers: &'a [Guessers],
    /// Whether any seat of any lane has a profile.
    has_people: bool,
    /// A bit for each lane that is still playing.
    pub(super) live: u64,
    /// How many moves each game has had.
    decisions: u32,
    phase: Phase,
    pub(super) turn: Seat,
    start: Seat,
    pub(super) hands: ArrayVec<SeatLanes<S>, MAX_SEATS>,
    /// The face-up objectives, each as its `Objective::index`. Only the first `face_up` are in use.
    pub(super) offered: [i32x16<S>; OFFERED],
    pub(super) face_up: usize,
    /// The objective that is being played for.
    pub(super) objective: i32x16<S>,
    /// How many objectives are still face down.
    to_come: usize,
    /// What is left of each lane's two piles. The top card of a pile is its last.
    piles: [[&'a [u8]; 2]; LANES],
    /// The log values of an empty slot, as the heuristic takes them: the deck's means.
    vacant: ByNutrient<S>,
}

impl<'a, S: Simd> MasterLanes<'a, S> {
    /// Puts each state in a lane. `contents` are the cards of the same states.
    #[inline(always)]
    pub(super) fn load(
        simd: S,
        game: &'a Master,
        players: &'a Players,
        states: &[&State],
        contents: &'a [Contents<'a>],
        guessers: &'a [Guessers],
    ) -> Self {
        let first = game.view(states[0], Seat::new(0));
        let mut offered = [[0; LANES]; OFFERED];
        let mut objective = [0; LANES];
        let mut piles: [[&[u8]; 2]; LANES] = [[&[]; 2]; LANES];
        for (lane, (state, contents)) in states.iter().zip(contents).enumerate() {
            let view = game.view(state, Seat::new(0));
            for (codes, &offered) in offered.iter_mut().zip(view.offered()) {
                codes[lane] = offered.index() as i32;
            }
            if let Some(round) = view.round() {
                objective[lane] = round.objective().index() as i32;
            }
            piles[lane] = contents.piles;
        }
        let mut lanes = Self {
            game,
            players,
            contents,
            guessers,
            has_people: guessers.iter().any(Guessers::has_people),
            live: (1 << states.len()) - 1,
            decisions: game.decisions(states[0]),
            phase: first.phase(),
            turn: first.turn().unwrap_or_default(),
            start: first.start(),
            hands: ArrayVec::new(),
            offered: [i32x16::splat(simd, 0); OFFERED],
            face_up: first.offered().len(),
            objective: i32x16::load_array(simd, objective),
            to_come: contents[0].objectives.len(),
            piles,
            vacant: [f32x16::splat(simd, 0.0); 4],
        };
        for (lanes, codes) in lanes.offered.iter_mut().zip(offered) {
            *lanes = i32x16::load_array(simd, codes);
        }
        for (vacant, &nutrient) in lanes.vacant.iter_mut().zip(Nutrient::ALL) {
            *vacant = f32x16::splat(simd, game.scale(nutrient).moments().0);
        }
        let mut looks = Default::default();
        for seat in Seat::all(game.players()) {
            let hand = lanes.load_hand(simd, seat, states, &mut looks);
            lanes.hands.push(hand);
        }
        lanes
    }

    #[inline(always)]
    fn load_hand(&self, simd: S, seat: Seat, states: &[&State], looks: &mut [Looks; HAND]) -> SeatLanes<S> {
        let mut sigmas = [[0.0; LANES]; 4];
        let mut scores = [0; LANES];
        let mut emptied = [HAND as i32; LANES];
        let mut played = [0.0; LANES];
        for (lane, (state, contents)) in states.iter().zip(self.contents).enumerate() {
            let view = self.game.view(state, seat);
            for (sigmas, sigma) in sigmas.iter_mut().zip(view.nutrient_sigmas(seat).unwrap_or([BLIND; 4])) {
                sigmas[lane] = sigma;
            }
            scores[lane] = view.score(seat);
            for (slot, (looks, &card)) in looks.iter_mut().zip(&contents.hands[seat.index()]).enumerate() {
                match card {
                    u8::MAX => emptied[lane] = slot as i32,
                    card => looks.set(lane, contents.deck, seat, card),
                }
            }
            if let (Some(card), Some(round)) = (contents.plays[seat.index()], view.round()) {
                played[lane] = contents.deck.level(card, round.objective().nutrient);
            }
        }

        let is_short = emptied[0] < HAND as i32;
        let emptied = i32x16::load_array(simd, emptied);
        let has_played = self.contents[0].plays[seat.index()].is_some();
        let mut hand = SeatLanes {
            slots: [FoodLanes { levels: self.vacant, centres: self.vacant }; HAND],
            range: [self.vacant; 3],
            shrinkage: [Shrinkage::new(self.all(0.0), self.all(1.0), self.all(0.0)); 4],
            sigmas: self.vacant,
            emptied: Pick::of(emptied),
            is_short,
            played: has_played.then_some(f32x16::load_array(simd, played)),
            score: i32x16::load_array(simd, scores),
        };
        for (nutrient, shrinkage) in hand.shrinkage.iter_mut().enumerate() {
            let sigma = f32x16::load_array(simd, sigmas[nutrient]);
            let (mean, variance) = self.game.scale(Nutrient::ALL[nutrient]).moments();
            *shrinkage = Shrinkage::new(self.all(mean), self.all(variance), sigma * sigma);
            hand.sigmas[nutrient] = sigma;
        }
        for (slot, looks) in looks.iter().enumerate() {
            hand.slots[slot] = hand.look_at(looks, &self.guessers[seat.index()], self.players.of(seat));
            for (level, vacant) in hand.slots[slot].levels.iter_mut().zip(self.vacant) {
                *level = emptied.simd_eq(slot as i32).select(vacant, *level);
            }
        }
        hand.sort();
        hand
    }

    /// The same number in every lane.
    #[inline(always)]
    pub(super) fn all(&self, number: f32) -> f32x16<S> {
        f32x16::splat(self.objective.simd, number)
    }

    /// The decision that is due.
    #[inline(always)]
    pub(super) fn due(&self) -> Due<'a> {
        let legal = match self.phase {
            Phase::Objective => self.face_up,
            // A speaker may also stay silent.
            Phase::Claim => HAND + 1,
            Phase::Play => HAND,
            _ => 2,
        };
        Due { phase: self.phase, turn: self.turn, decisions: self.decisions, legal, contents: self.contents }
    }

    /// The players of the seat to move, each with its live lanes that are not among those `settled` already.
    #[inline(always)]
    fn choosers(&self, settled: u16) -> impl Iterator<Item = (Player, u16)> + use<'a, S> {
        let open = self.live as u16 & !settled;
        let players = self.players.of(self.turn).iter();
        players.map(move |&(player, lanes)| (player, lanes & open)).filter(|&(_, lanes)| lanes != 0)
    }

    /// Plays until every game is over, or needs its discards reshuffled, which the lanes cannot do. The first move is
    /// `opening`, if there is one.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        mut opening: Option<Move>,
        mut departures: Option<&mut DepartureLanes<'_>>,
        endings: &mut Endings,
    ) {
        let mut tops: [Looks; 2] = Default::default();
        for lane in few_ones(self.live) {
            self.turn_up(&mut tops, lane, 0);
            self.turn_up(&mut tops, lane, 1);
        }
        let mut heard: [Claims; MAX_SEATS] = Default::default();
        endings.moves.clear();
        endings.over = 0;
        while self.live != 0 {
            // Each phase fills in the lanes whose moves are not given here.
            let mut moves = match (opening.take(), &mut departures) {
                (Some(step), _) => LaneMoves::new(u16::MAX, step.index()),
                (None, Some(departures)) => departures.imposed(self.due(), self.live as u16, &endings.moves),
                (None, None) => LaneMoves::default(),
            };
            match self.phase {
                Phase::Objective => self.open_round(&mut moves),
                Phase::Claim => self.claim(&mut moves, &mut heard),
                Phase::Play => self.play_food(&mut moves, &mut heard[self.turn.index()]),
                _ => self.draw(&mut moves, &mut tops, endings),
            }
            self.decisions += 1;
            endings.moves.push(moves);
            // The turn has come back to a seat that has played, so the round is complete.
            if self.phase == Phase::Play && self.hands[self.turn.index()].played.is_some() {
                self.settle_round(endings);
            }
        }
    }

    #[inline(always)]
    fn open_round(&mut self, moves: &mut LaneMoves) {
        for (player, lanes) in self.choosers(moves.lanes) {
            let own = match player {
                Player::Heuristic { .. } => self.choose_objective().moves(),
                Player::Naive { is_blind: false, .. } => self.naive_objective().moves(),
                _ => self.due().at_random(lanes),
            };
            moves.fill(lanes, own);
        }
        let pick = Pick::of_moves(self.objective.simd, *moves);
        let [a, b, c] = self.offered;
        self.objective = pick.among(self.offered);
        self.offered = [pick.is(0).select(b, a), pick.two.select(b, c), c];
        self.face_up -= 1;
        self.phase = if self.game.rules().talk { Phase::Claim } else { Phase::Play };
    }

    /// Names a food for the left neighbour. `heard` has the claims that each seat has heard.
    #[inline(always)]
    fn claim(&mut self, moves: &mut LaneMoves, heard: &mut [Claims; MAX_SEATS]) {
        let listener = self.turn.left(self.hands.len());
        let [to_speaker, to_listener] = self.merits(listener);
        let truth = Pick::best(to_speaker);
        for (player, lanes) in self.choosers(moves.lanes) {
            let own = match player {
                Player::Heuristic { honesty, .. } => self.choose_claim(truth, honesty, lanes).moves(),
                Player::Naive { .. } => truth.moves(),
                Player::Random => self.due().at_random(lanes),
            };
            moves.fill(lanes, own);
        }
        heard[listener.index()].add(*moves, to_listener);
        self.turn = listener;
        if self.turn == self.start {
            self.phase = Phase::Play;
        }
    }

    /// `heard` has the claims that the mover has heard.
    #[inline(always)]
    fn play_food(&mut self, moves: &mut LaneMoves, heard: &mut Claims) {
        for (player, lanes) in self.choosers(moves.lanes) {
            if let Player::Naive { trust, is_blind } = player {
                moves.fill(lanes, heard.followed(self.due(), lanes, trust, is_blind));
            }
            let own = match player {
                Player::Heuristic { trust, .. } => self.choose_food(self.advice(heard, trust)).moves(),
                Player::Naive { is_blind: false, .. } => self.naive_food().moves(),
                _ => self.due().at_random(lanes),
            };
            moves.fill(lanes, own);
        }
        heard.see(*moves);
        let pick = Pick::of_moves(self.objective.simd, *moves);
        self.hands[self.turn.index()].play(pick, ObjectiveLanes::new(self.objective), &self.vacant);
        self.turn = self.turn.left(self.hands.len());
    }

    /// Puts the top card of one of a lane's piles in `tops`.
    #[inline(always)]
    fn turn_up(&self, tops: &mut [Looks; 2], lane: usize, pile: usize) {
        let Some(&card) = self.piles[lane % LANES][pile].last() else { return };
        tops[pile].turn_up(lane, self.contents[lane].deck, card, self.has_people);
    }

    /// `looks` has the top card of each pile, before and after the draw.
    #[inline(always)]
    fn draw(&mut self, moves: &mut LaneMoves, looks: &mut [Looks; 2], endings: &mut Endings) {
        for lane in few_ones(self.live & u64::from(self.players.guessing(self.turn))) {
            for (looks, pile) in looks.iter_mut().zip(self.piles[lane % LANES]) {
                looks.show_to(lane, self.contents[lane].deck, self.turn, pile[pile.len() - 1]);
            }
        }
        let own = &self.hands[self.turn.index()];
        let mut tops = [own.slots[0]; 2];
        for (top, looks) in tops.iter_mut().zip(&*looks) {
            *top = own.look_at(looks, &self.guessers[self.turn.index()], self.players.of(self.turn));
        }
        for (player, lanes) in self.choosers(moves.lanes) {
            let own = match player {
                Player::Heuristic { .. } => self.choose_pile(&tops).moves(),
                Player::Naive { is_blind: false, .. } => self.naive_pile(&tops).moves(),
                _ => self.due().at_random(lanes),
            };
            moves.fill(lanes, own);
        }
        self.hands[self.turn.index()].draw(Pick::of_moves(self.objective.simd, *moves).one, &tops);

        let seconds = moves.one;
        for lane in few_ones(self.live) {
            let piles = &mut self.piles[lane % LANES];
            let pile = (seconds >> lane & 1) as usize;
            piles[pile] = &piles[pile][..piles[pile].len() - 1];
            if piles[pile].is_empty() {
                // The other pile is split in two. If it has only one card, the discards would be reshuffled.
                let (lower, upper) = piles[1 - pile].split_at(piles[1 - pile].len() / 2);
                *piles = [upper, lower];
                if lower.is_empty() {
                    self.live &= !(1 << lane);
                    endings.lengths[lane] = endings.moves.len() + 1;
                }
                self.turn_up(looks, lane, 1 - pile);
            }
            self.turn_up(looks, lane, pile);
        }
        self.turn = self.turn.left(self.hands.len());
        if self.turn == self.start {
            self.phase = Phase::Objective;
        }
    }

    /// Awards the objective, ends the games that are over, and lets the next seat to the left start the next round.
    #[inline(always)]
    fn settle_round(&mut self, endings: &mut Endings) {
        let players = self.hands.len();
        let winner = self.winner();
        let mut won = 0;
        for (seat, hand) in self.hands.iter_mut().enumerate() {
            hand.played = None;
            hand.score = winner.simd_eq(seat as i32).select(hand.score + 1, hand.score);
            won |= hand.score.simd_eq(self.game.rules().win_at as i32).to_bitmask();
        }
        if self.to_come > 0 {
            self.to_come -= 1;
            let mut codes = [0; LANES];
            for (lane, contents) in codes.iter_mut().zip(self.contents) {
                *lane = contents.objectives[self.to_come].index() as i32;
            }
            self.offered[self.face_up] = i32x16::load_array(winner.simd, codes);
            self.face_up += 1;
        }
        let over = self.live & if self.face_up == 0 { u64::MAX } else { won };
        for lane in few_ones(over) {
            endings.lengths[lane] = endings.moves.len();
            for (scores, hand) in endings.scores.iter_mut().zip(&self.hands) {
                scores[lane] = hand.score[lane];
            }
        }
        endings.over |= over;
        self.live &= !over;
        self.start = self.start.left(players);
        self.turn = self.start;
        self.phase = Phase::Draw;
    }

    /// The seat that takes the objective in each lane, or -1 where a tie gives it to nobody.
    #[inline(always)]
    fn winner(&self) -> i32x16<S> {
        let objectives = ObjectiveLanes::new(self.objective);
        let tie = self.game.rules().tie;
        let nobody = i32x16::splat(self.objective.simd, -1);
        let [mut first, mut second] = [self.all(f32::MIN); 2];
        let [mut first_seat, mut second_seat] = [nobody; 2];
        for seat in self.start.round(self.hands.len()) {
            let Some(level) = self.hands[seat.index()].played else { continue };
            let strength = level * objectives.sign();
            let seat = i32x16::splat(nobody.simd, seat.index() as i32);
            let [beats_first, beats_second] = match tie {
                Tie::Latest => [strength.simd_ge(first), strength.simd_ge(second)],
                _ => [strength.simd_gt(first), strength.simd_gt(second)],
            };
            second = second.max(first.min(strength));
            first = first.max(strength);
            second_seat = beats_first.select(first_seat, beats_second.select(seat, second_seat));
            first_seat = beats_first.select(seat, first_seat);
        }
        let mut winner = objectives.wants_second().select(second_seat, first_seat);
        if tie == Tie::Nobody {
            let deciding = objectives.wants_second().select(second, first) * objectives.sign();
            for (seat, hand) in self.hands.iter().enumerate() {
                let Some(level) = hand.played else { continue };
                winner = (level.simd_eq(deciding) & winner.simd_ne(seat as i32)).select(nobody, winner);
            }
        }
        winner
    }
}
