//! One hand of `tricks` in progress, and how a card changes it.
//!
//! The **slough** is the cards that each seat passes on before play. A **bar** is a house rule that keeps some cards
//! from being played while the seat has others. A **plain** hand has no bar, and no other house rule about tricks.
//! The **declarer** is the first seat of a deal.

use std::hint::select_unpredictable;

use super::declaration::FIRST_MOVE;
use super::{Card, CardBar, Cards, Declaration, Hand, Pile, Play, Tricks};
use crate::chance::StreamKey;
use crate::{MAX_PLAYERS, Moves, Rng, Seat};

words! {
    /// What the seat to move is doing.
    #[non_exhaustive]
    #[derive(Default)]
    Phase, "phase" {
        /// Choosing a card to pass on.
        Slough = "slough",
        /// Playing to a trick.
        Trick = "trick",
        /// Adding a card to the layout.
        Solitaire = "solitaire",
        /// Nothing: the game has ended.
        #[default]
        Over = "over",
        /// Picking the hand that this deal is to be.
        ChooseHand = "choose_hand",
        /// Naming the suit of trumps.
        ChooseTrumps = "choose_trumps",
        /// Naming the rank that starts the rows of solitaire.
        ChooseRank = "choose_rank",
    }
}

impl Phase {
    /// Whether the move that is due is a [`Declaration`], and not a card.
    #[inline(always)]
    pub const fn is_declaring(self) -> bool {
        self as u8 > Self::Over as u8
    }
}

/// The hand being played. The fields that every move touches come first, to share a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(super) struct Position {
    /// The legal cards. While a declaration is due, the same bits stand for the moves from [`FIRST_MOVE`] on.
    pub(super) legal: Cards,
    /// The suit led to this trick.
    pub(super) led: Cards,
    /// The cards in this trick.
    pub(super) trick: Cards,
    pub(super) played: Pile,
    /// The key from which each decision of this hand gets its own random numbers.
    pub(super) streams: StreamKey,
    /// The points of the cards in this trick.
    pub(super) pot: i32,
    /// The play that is taking this trick. Before the lead it is the default, and means nothing.
    pub(super) winning: Play,
    pub(super) phase: Phase,
    pub(super) turn: Seat,
    /// The hand's index in [`Tricks::every_hand`].
    pub(super) hand: u16,
    /// The hand's place in [`Tricks::hands`], which lists each hand once.
    pub(super) place: u8,
    /// How many cards have been sloughed or played in the hand, how many have been played, and how many are in this trick.
    pub(super) decisions: u8,
    pub(super) plays: u8,
    pub(super) in_trick: u8,
    /// How many seats have gone out of the solitaire hand.
    pub(super) out: u8,
    pub(super) held: [Pile; MAX_PLAYERS],
    /// The cards that a seat has shown it does not hold.
    pub(super) lacks: [Cards; MAX_PLAYERS],
    pub(super) sloughed: [Pile; MAX_PLAYERS],
    /// A bit for each seat that has taken something that costs points. It is not kept up in a plain hand.
    pub(super) takers: u8,
    /// The points taken in this hand. They come last, to share a cache line with the state's totals.
    pub(super) points: [i32; MAX_PLAYERS],
}

impl Position {
    /// Empties the position for the hand at `index` in the schedule. Building a new position and copying it here would
    /// cost 4% of a whole game. The pattern names every field, so that a new field cannot be left as it was.
    #[inline(always)]
    pub(super) fn clear(&mut self, index: u16, rules: &Hand, key: StreamKey) {
        #[rustfmt::skip]
        let Self {
            legal, led, trick, played, streams, pot, winning, phase, turn, hand, place, decisions, plays, in_trick, out,
            held, lacks, sloughed, takers, points,
        } = self;
        (*hand, *place, *turn, *streams) = (index, rules.place, rules.first, key);
        (*legal, *led, *trick, *played, *pot, *winning, *phase) = Default::default();
        (*decisions, *plays, *in_trick, *out, *takers) = Default::default();
        held.fill(Pile::default());
        lacks.fill(Cards::default());
        sloughed.fill(Pile::default());
        points.fill(0);
    }

    #[inline(always)]
    pub(super) fn legal_moves(&self) -> Moves {
        let bits = self.legal.0;
        let [cards, declarations] = select_unpredictable(self.phase.is_declaring(), [0, bits], [bits, 0]);
        Moves::from_bits(u128::from(declarations) << FIRST_MOVE | u128::from(cards))
    }

    /// The random numbers of the decision that is due. Cards take the streams below 256, and each kind of declaration
    /// has one stream above them.
    #[inline(always)]
    pub(super) fn stream(&self) -> Rng {
        let declaration = 256 + self.phase as u64;
        self.streams.stream(select_unpredictable(self.phase.is_declaring(), declaration, self.decisions.into()))
    }

    /// Asks the declarer for one of these `moves`, which are all of one kind.
    pub(super) fn ask_declarer(&mut self, moves: Moves) {
        self.phase = match moves.iter().next().and_then(Declaration::of) {
            Some(Declaration::Trumps(_)) => Phase::ChooseTrumps,
            Some(Declaration::LayoutStart(_)) => Phase::ChooseRank,
            _ => Phase::ChooseHand,
        };
        self.legal = Cards((moves.bits() >> FIRST_MOVE) as u64);
    }

    #[inline(always)]
    pub(super) fn slough(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let sloughed = &mut self.sloughed[self.turn.index()];
        *sloughed = sloughed.plus(card.into());
        if sloughed.len() == hand.slough {
            self.turn = self.turn.left(game.players);
            if !self.sloughed[self.turn.index()].is_empty() {
                return self.pass_sloughs(game, hand);
            }
        }
        self.legal = self.held[self.turn.index()].cards();
    }

    fn pass_sloughs(&mut self, game: &Tricks, hand: &Hand) {
        for seat in Seat::all(game.players) {
            let held = &mut self.held[hand.slough_to(seat).index()];
            *held = held.plus(self.sloughed[seat.index()]);
        }
        self.open_play(game, hand);
    }

    pub(super) fn open_play(&mut self, game: &Tricks, hand: &Hand) {
        if hand.is_solitaire() {
            self.phase = Phase::Solitaire;
            self.pass_until_playable(game, hand, hand.first);
        } else {
            self.phase = Phase::Trick;
            self.turn = hand.first;
            self.legal = self.held[hand.first.index()].cards();
            if !hand.is_plain {
                self.restrict_first_lead(game, hand);
            }
        }
    }

    /// Gives the lead to the holder of the opening lead, if the rules name one. With two decks, that is the first
    /// holder clockwise from the hand's first seat.
    fn restrict_first_lead(&mut self, game: &Tricks, hand: &Hand) {
        let Some(card) = hand.opening_lead() else { return self.apply_bars(hand) };
        while !self.held[self.turn.index()].cards().contains(card) {
            self.lacks[self.turn.index()] |= card.into();
            self.turn = self.turn.left(game.players);
        }
        self.legal = card.into();
    }

    /// Whether a bar applies to the play with this number, which is the next in this trick and follows `played`.
    #[inline(always)]
    fn is_barring(&self, bar: &CardBar, play: u8, played: Pile) -> bool {
        bar.covers(play.into(), self.in_trick == 0) && (played.cards() & bar.lifted_by).is_empty()
    }

    /// Narrows the legal cards, which so far obey only the duty to follow suit, by the other duties and then by the bars.
    #[inline(always)]
    fn apply_bars(&mut self, hand: &Hand) {
        if self.in_trick > 0 && hand.compiled.has_further_duties() {
            let held = self.held[self.turn.index()].cards();
            let mut due = hand.compiled.duties(self.led, self.winning.card).map(|duty| duty & held);
            self.legal = due.find(|cards| !cards.is_empty()).unwrap_or(held);
        }
        for bar in &hand.compiled.bars {
            if self.is_barring(bar, self.plays, self.played) {
                self.legal = self.legal.avoiding(bar.cards);
            }
        }
    }

    /// [`add_to_trick`](Self::add_to_trick), in a hand that is not plain.
    pub(super) fn add_under_house_rules(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let number = game.hand_size - 1 - self.held[self.turn.index()].len();
        if self.may_be_barred(hand, self.plays - 1) {
            self.lacks[self.turn.index()] |= self.ruled_out(hand, card);
        }
        let cards_cost = !((self.trick | card.into()) & hand.costly).is_empty();
        self.add_to_trick(game, hand, card);
        if self.in_trick == 0 {
            let cost = hand.points_of_trick(number);
            self.points[self.turn.index()] +=
                cost - if self.legal.is_empty() { hand.compiled.trick_points.last } else { hand.trick_points() };
            self.takers |= u8::from(cards_cost || cost > 0) << self.turn.index();
        }
        if self.may_be_barred(hand, self.plays) {
            self.apply_bars(hand);
        }
    }

    /// A quick test that spares most plays a look at each bar. `play` is the number of the next play in this trick.
    #[inline(always)]
    fn may_be_barred(&self, hand: &Hand, play: u8) -> bool {
        self.in_trick == 0 || usize::from(play) < hand.followers_barred_until
    }

    /// The cards that the seat to move cannot hold, since the rules would have made it play one in place of `card`.
    /// `plays` and `played` already count `card`, but the trick does not.
    #[inline(always)]
    pub(super) fn ruled_out(&self, hand: &Hand, card: Card) -> Cards {
        let mut ruled_out = Cards::NONE;
        if self.plays == 1 && hand.opening_lead().is_some() {
            return ruled_out;
        }
        // The seat held no card of any duty that comes before the one that `card` fulfils.
        let mut open = Cards::DECK;
        for duty in hand.compiled.duties(self.led, self.winning.card).filter(|_| self.in_trick > 0) {
            if duty.contains(card) {
                open = duty;
                break;
            }
            ruled_out |= duty;
        }
        // Each bar in turn prefers some of the cards that are still open. If `card` is not among them, the seat held
        // none of them.
        let mut prefer =
            |cards: Cards| if cards.contains(card) { open = open & cards } else { ruled_out |= open & cards };
        for bar in &hand.compiled.bars {
            if self.is_barring(bar, self.plays - 1, self.played.minus(card.into())) {
                prefer(!bar.cards);
            }
        }
        ruled_out
    }

    /// Adds the card of the seat to move to the trick, and ends the trick if it is full. This is all that a plain
    /// hand needs.
    #[inline(always)]
    pub(super) fn add_to_trick(&mut self, game: &Tricks, hand: &Hand, card: Card) {
        let seat = self.turn;
        if self.in_trick == 0 {
            self.led = Cards::of_suit(card.suit());
            self.winning = Play { seat, card };
        } else {
            let takes = hand.compiled.beats(card, self.winning.card);
            self.winning = select_unpredictable(takes, Play { seat, card }, self.winning);
        }
        let must_follow = hand.compiled.must_follow;
        self.lacks[seat.index()] |= select_unpredictable(must_follow & !self.led.contains(card), self.led, Cards::NONE);
        self.pot += hand.card_points(card);
        self.trick |= card.into();
        self.in_trick += 1;

        if usize::from(self.in_trick) < game.players {
            self.turn = seat.left(game.players);
            let held = self.held[self.turn.index()].cards();
            let in_suit = held & self.led;
            self.legal = select_unpredictable(must_follow & !in_suit.is_empty(), in_suit, held);
        } else {
            self.turn = std::mem::take(&mut self.winning).seat;
            self.legal = self.held[self.turn.index()].cards();
            self.points[self.turn.index()] +=
                self.pot + if self.legal.is_empty() { hand.compiled.trick_points.last } else { hand.trick_points() };
            self.in_trick = 0;
            self.pot = 0;
            self.led = Cards::NONE;
            self.trick = Cards::NONE;
        }
    }

    /// The cards that would be winning the trick if they were played next.
    #[inline(always)]
    pub(super) fn would_win(&self, hand: &Hand) -> Cards {
        select_unpredictable(self.in_trick == 0, Cards::DECK, hand.compiled.beaten_by[self.winning.card.index()])
    }

    /// Plays several cards in a plain hand with one deck. It is faster than a card at a time, because the trick stays
    /// in registers and the seats' cards are updated once.
    #[inline(always)]
    pub(super) fn add_all_to_tricks(
        &mut self,
        game: &Tricks,
        hand: &Hand,
        cards: impl Iterator<Item = Card>,
        history: &mut [Play],
    ) {
        let Self { mut led, mut trick, mut pot, mut turn, mut winning, .. } = *self;
        let mut plays = usize::from(self.plays);
        let mut trick_ends = plays + game.players - usize::from(self.in_trick);
        // The cards that would take the trick from the play that is winning it.
        let mut beaten_by = self.would_win(hand);
        let binding = if hand.compiled.must_follow { Cards::DECK } else { Cards::NONE };
        for card in cards {
            history[plays] = Play { seat: turn, card };
            let takes = beaten_by.contains(card);
            winning = select_unpredictable(takes, Play { seat: turn, card }, winning);
            beaten_by = select_unpredictable(takes, hand.compiled.beaten_by[card.index()], beaten_by);
            plays += 1;
            led = select_unpredictable(led.is_empty(), Cards::of_suit(card.suit()), led);
            let in_suit = led & card.into();
            self.lacks[turn.index()] |= select_unpredictable(in_suit.is_empty(), led & binding, Cards::NONE);
            pot += hand.card_points(card);
            trick |= card.into();
            turn = turn.left(game.players);
            if plays == trick_ends {
                self.played.once |= trick.bits();
                let is_last = self.played.once == game.deck.once;
                self.points[winning.seat.index()] +=
                    pot + if is_last { hand.compiled.trick_points.last } else { hand.trick_points() };
                (led, trick, pot, turn, beaten_by) = (Cards::NONE, Cards::NONE, 0, winning.seat, Cards::DECK);
                trick_ends += game.players;
            }
        }

        self.played.once |= trick.bits();
        for held in &mut self.held[..game.players] {
            held.once &= !self.played.once;
        }
        let held = self.held[turn.index()].cards();
        let in_suit = held & led & binding;
        self.legal = select_unpredictable(in_suit.is_empty(), held, in_suit);
        self.in_trick = (plays + game.players - trick_ends) as u8;
        self.winning = select_unpredictable(trick.is_empty(), Play::default(), winning);
        self.decisions += plays as u8 - self.plays;
        (self.led, self.trick, self.pot, self.turn, self.plays) = (led, trick, pot, turn, plays as u8);
    }

    #[inline(always)]
    pub(super) fn add_to_layout(&mut self, game: &Tricks, hand: &Hand) {
        if self.held[self.turn.index()].is_empty() {
            self.points[self.turn.index()] = hand.place_points(self.out.into());
            self.out += 1;
            if usize::from(self.out) == game.players {
                self.legal = Cards::NONE;
                return;
            }
        }
        self.pass_until_playable(game, hand, self.turn.left(game.players));
    }

    /// Gives the turn to the first seat from `seat` on that can lay a card. Someone always can, because the rules
    /// refuse a deck with a gap in a row.
    #[inline(always)]
    fn pass_until_playable(&mut self, game: &Tricks, hand: &Hand, mut seat: Seat) {
        let playable = hand.compiled.layout.playable(self.played);
        while (self.held[seat.index()].cards() & playable).is_empty() {
            self.lacks[seat.index()] |= playable;
            seat = seat.left(game.players);
        }
        self.turn = seat;
        self.legal = self.held[seat.index()].cards() & playable;
    }
}
