//! Builds a state of `tricks` from what one seat knows, so that a person can ask for advice on a real game.
//!
//! The module checks what the person reports, and works out who played each card. Then it deals the unseen cards at
//! random, in a way that fits those plays, and replays the hand by the rules. The **slough** is the cards that each
//! seat passes on before play, and the **declarer** is the first seat of a deal.

use super::{Card, Cards, Declaration, Hand, Phase, Pile, Play, Rank, State, Suit, Tricks};
use crate::error::require;
use crate::rule_set::words;
use crate::{Deal, Error, Game, MAX_PLAYERS, Move, Rng, Seat, Worlds};

/// The largest score accepted, positive or negative. It is far above any real score, and far below an overflow.
const MAX_SCORE: i32 = 100_000_000;

/// One seat's knowledge of a hand.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The hand's name. If the declarers pick the hands, `None` means that the declarer has yet to pick.
    pub hand: Option<String>,
    /// The names of the hands that were picked for the earlier deals, in order.
    pub picked: Vec<String>,
    /// The suit of trumps, if the declarer has named one.
    pub trumps: Option<Suit>,
    /// The rank that starts the rows of solitaire, if the declarer has named one.
    pub layout_start: Option<Rank>,
    /// How many hands came before this one.
    pub hand_number: Option<usize>,
    /// The seat that starts the hand.
    pub first: Option<usize>,
    /// The seat that knows all this.
    pub seat: usize,
    /// Each seat's points before this hand, with any handicap. An empty list means 0 for all.
    pub scores: Vec<i32>,
    /// The cards that the seat was dealt.
    pub dealt: Vec<Card>,
    /// The cards that the seat has chosen to pass on.
    pub sloughed: Vec<Card>,
    /// The cards that were passed to the seat.
    pub received: Vec<Card>,
    /// Every card played so far, in order. `None` is a turn on which a seat could play no card. That happens only in
    /// the solitaire hand, where the seats lay their cards in rows and play no tricks.
    pub plays: Vec<Option<Card>>,
}

impl Known {
    /// Returns a state that agrees with this knowledge, with the unseen cards dealt at random. The state belongs to the
    /// game that is returned with it, which differs from `game` if `first` names another seat to start the hand.
    pub fn state(&self, game: &Tricks, rng: &mut Rng) -> Result<(Tricks, State), Error> {
        let seat = at_table("seat", self.seat, game)?;
        let number = self.number(game)?;
        let index = number % game.schedule.deals.len();
        let mut game = game.clone();
        if let Some(first) = self.first {
            let steps = at_table("first", first, &game)?.after(game.declarer(number), game.players);
            game.schedule.move_declarers(steps, game.players);
            game.memo = Default::default();
        }
        let mut state = game.start(Deal::random(rng), &[]);
        self.set_picks(&game, &mut state)?;
        state.earlier = number as u8;
        state.deal_hand(&game, index as u8);
        self.set_scores(&game, &mut state)?;
        self.declare(&game, &mut state)?;

        let hand = state.hand(&game);
        let [dealt, sloughed, received] = self.own_cards(&game, hand)?;
        if state.position.phase.is_declaring() || (hand.slough > 0 && received.is_empty()) {
            deal_round(&game, &mut state, seat, dealt, rng);
            self.sloughed.iter().for_each(|&card| state.play(&game, card));
            return Ok((game, state));
        }
        let (index, streams) = (state.position.hand, state.position.streams);
        state.position.clear(index, hand, streams);
        let mut traced = state.clone();
        traced.position.sloughed[hand.slough_from(seat).index()] = received;
        traced.position.sloughed[seat.index()] = sloughed;
        traced.position.held[seat.index()] = dealt.minus(sloughed).plus(received);
        self.trace(&game, hand, &mut traced)?;
        let world = sample(&game, hand, &mut traced, seat, rng)?;
        replay(&game, hand, &mut state, &world)?;
        Ok((game, state))
    }

    /// Works out how many hands came before this one, from `hand`, `hand_number` and `picked`.
    fn number(&self, game: &Tricks) -> Result<usize, Error> {
        let picked = self.picked.len();
        if !game.quotas().is_empty() {
            let deals = game.most_hands();
            require!(Value, picked < deals, "picked lists {picked} earlier hands, but a game has only {deals} deals");
            require!(
                Value,
                self.hand_number.is_none_or(|number| number == picked),
                "hand_number does not agree with picked, which lists {picked} earlier hands; list them all in picked"
            );
            return Ok(picked);
        }
        require!(Value, picked == 0, "picked: no hand is picked under order = \"listed\"");
        let names: Vec<&str> = game.hands().iter().map(Hand::name).collect();
        let place = self.hand.as_ref().map(|name| place_of(name, game)).transpose()?;
        require!(
            Value,
            place.or(self.hand_number).is_some() || names.len() == 1,
            "name the hand: {}",
            names.join(", ")
        );
        let number = self.hand_number.or(place).unwrap_or(0);
        let hands = game.most_hands();
        require!(Value, number < hands, "hand_number is from 0 to {}, not {number}", hands - 1);
        let due = number % names.len();
        require!(Value, place.is_none_or(|place| place == due), "hand_number {number} is the hand {}", names[due]);
        Ok(number)
    }

    fn set_picks(&self, game: &Tricks, state: &mut State) -> Result<(), Error> {
        for (number, name) in self.picked.iter().enumerate() {
            let place = place_of(name, game)?;
            require!(
                Value,
                game.open_hands(state.picks()).contains(Declaration::Hand(place).into()),
                "picked: seat {} could not have picked {name} for deal {}, since it was not open to that seat",
                game.declarer(number),
                number + 1
            );
            state.picks[number] = place as u8;
            state.picked += 1;
        }
        Ok(())
    }

    /// Makes the declarations that are known. If another is due, the knowing seat must be the one to make it.
    fn declare(&self, game: &Tricks, state: &mut State) -> Result<(), Error> {
        let pick = self.hand.as_ref().filter(|_| !game.quotas().is_empty());
        if let Some(name) = pick {
            let step = Declaration::Hand(place_of(name, game)?).into();
            let declarer = state.position.turn;
            require!(Value, game.legal(state).contains(step), "hand: {name} is no longer open to seat {declarer}");
            state.declare(game, step);
        }
        let trumps = self.trumps.map(|suit| ("trumps", Declaration::Trumps(suit)));
        let start = self.layout_start.map(|rank| ("layout_start", Declaration::LayoutStart(rank)));
        for (key, declaration) in trumps.into_iter().chain(start) {
            let hand = state.hand(game);
            let is_fixed_so = match declaration {
                Declaration::Trumps(suit) => hand.trumps() == Some(suit),
                _ => {
                    hand.is_solitaire()
                        && hand.declarations.is_empty()
                        && Some(hand.layout_start()) == self.layout_start
                }
            };
            if !is_fixed_so {
                let name = game.declaration_name(declaration).unwrap_or_default();
                let step = Move::from(declaration);
                require!(Value, game.legal(state).contains(step), "{key}: the rules do not allow {name} in this hand");
                state.declare(game, step);
            }
        }
        let key = match state.position.phase {
            Phase::ChooseHand => "hand",
            Phase::ChooseTrumps => "trumps",
            Phase::ChooseRank => "layout_start",
            _ => return Ok(()),
        };
        let declarer = state.position.turn;
        let has_begun = !(self.sloughed.is_empty() && self.received.is_empty() && self.plays.is_empty());
        require!(
            Value,
            declarer.index() == self.seat && !has_begun,
            "give {key}, which the declarer (seat {declarer}) names before any card is passed or played"
        );
        Ok(())
    }

    fn set_scores(&self, game: &Tricks, state: &mut State) -> Result<(), Error> {
        let count = self.scores.len();
        require!(Value, [0, game.players].contains(&count), "scores has {count} numbers, for {} seats", game.players);
        let most = game.end_at.map_or(MAX_SCORE, |end_at| MAX_SCORE.min(end_at - 1));
        for score in &self.scores {
            require!(
                Value,
                (-MAX_SCORE..=most).contains(score),
                "scores: {score} is not from {} to {most}",
                -MAX_SCORE
            );
        }
        state.totals[..count].copy_from_slice(&self.scores);
        // Nothing says which hands the scores came from, so the score sheet puts them all in the previous hand.
        state.sheet[usize::from(state.earlier).saturating_sub(1) % game.hands().len()] = state.totals;
        Ok(())
    }

    /// The cards dealt, sloughed and received.
    fn own_cards(&self, game: &Tricks, hand: &Hand) -> Result<[Pile; 3], Error> {
        let count = self.dealt.len();
        require!(Value, count == game.hand_size, "dealt has {count} cards, but a seat is dealt {}", game.hand_size);
        let dealt = taken("dealt", &self.dealt, game.deck, "the deck holds it")?;
        let slough = hand.slough;
        for (key, count) in [("sloughed", self.sloughed.len()), ("received", self.received.len())] {
            let in_play = !self.received.is_empty() || !self.plays.is_empty();
            require!(
                Value,
                count == slough || (count < slough && !in_play),
                "{key} has {count} cards, but the slough of this hand is {slough}"
            );
        }
        let sloughed = taken("sloughed", &self.sloughed, dealt, "it was dealt")?;
        let received = taken("received", &self.received, game.deck.minus(dealt), "the other seats were dealt it")?;
        Ok([dealt, sloughed, received])
    }

    /// Works out who played each card, and what each seat has shown that it lacks.
    fn trace(&self, game: &Tricks, hand: &Hand, state: &mut State) -> Result<(), Error> {
        let own = Seat::new(self.seat);
        let at = &mut state.position;
        at.phase = if hand.is_solitaire() { Phase::Solitaire } else { Phase::Trick };
        at.turn = self.leader(game, hand, at.held[own.index()])?;
        let mut left = [game.hand_size; MAX_PLAYERS];
        for &play in &self.plays {
            let seat = at.turn.round(game.players).find(|seat| left[seat.index()] > 0).unwrap_or(own);
            let playable = hand.compiled.layout.playable(at.played);
            at.turn = seat;
            let Some(card) = play else {
                require!(Value, hand.is_solitaire(), "plays: only the solitaire hand has passes");
                if let Some(card) = (at.held[own.index()].cards() & playable).iter().find(|_| seat == own) {
                    return Err(Error::value(format!("plays: seat {seat} passes, but could play {card}")));
                }
                at.lacks[seat.index()] |= playable;
                at.turn = seat.left(game.players);
                continue;
            };
            let held = at.held[own.index()];
            if seat == own {
                require!(Value, held.copies(card) > 0, "plays: {card} falls to seat {seat}, which does not hold it");
                at.held[own.index()] = held.minus(card.into());
            } else {
                require!(
                    Value,
                    game.deck.minus(at.played).minus(held).copies(card) > 0,
                    "plays: {card} falls to seat {seat}, but is played already, held by seat {own}, or not in the deck"
                );
                require!(
                    Value,
                    !at.lacks[seat.index()].contains(card),
                    "plays: {card} falls to seat {seat}, which has shown that it does not hold it"
                );
            }
            state.history[usize::from(at.plays)] = Play { seat, card };
            at.plays += 1;
            at.played = at.played.plus(card.into());
            left[seat.index()] -= 1;
            if hand.is_solitaire() {
                require!(Value, playable.contains(card), "plays: {card} does not fit the layout yet");
                at.turn = seat.left(game.players);
            } else {
                at.lacks[seat.index()] |= at.ruled_out(hand, card);
                at.add_to_trick(game, hand, card);
            }
            require!(Value, at.played != game.deck, "plays has every card, so the hand is over");
        }
        // Gives each other seat the right number of arbitrary cards. `sample`, which deals the unseen cards later,
        // reads only how many cards each of those seats holds.
        for seat in own.round(game.players).skip(1) {
            at.held[seat.index()] = game.deck.iter().take(left[seat.index()]).collect();
        }
        Ok(())
    }

    /// The seat that plays the first card. `held` is what the knowing seat holds after the slough.
    fn leader(&self, game: &Tricks, hand: &Hand, held: Pile) -> Result<Seat, Error> {
        let Some(card) = hand.opening_lead().filter(|_| !self.plays.is_empty()) else { return Ok(hand.first) };
        require!(Value, self.plays[0] == Some(card), "plays: the first card of this hand must be {card}");
        if held.copies(card) == game.deck.copies(card) {
            return Ok(Seat::new(self.seat));
        }
        require!(Value, self.first.is_some(), "give first, the seat that led {card}");
        Ok(hand.first)
    }
}

/// The place of the hand with this name, in either letter case and with spaces in place of underscores.
fn place_of(name: &str, game: &Tricks) -> Result<usize, Error> {
    let names: Vec<&str> = game.hands().iter().map(Hand::name).collect();
    let plain = |name: &str| name.trim().replace(' ', "_").to_lowercase();
    let exact = names.iter().position(|&known| known == name);
    let place = exact.or_else(|| names.iter().position(|known| plain(known) == plain(name)));
    place.ok_or_else(|| Error::value(words::unknown("hand", name, &names)))
}

fn at_table(key: &str, seat: usize, game: &Tricks) -> Result<Seat, Error> {
    require!(Value, seat < game.players, "{key} is from 0 to {}, not {seat}", game.players - 1);
    Ok(Seat::new(seat))
}

/// The cards as a pile, or an error if a card is listed more often than `stock` has it. `key` starts the error's
/// message and `there` ends it. With "dealt" and "the deck holds it", the message is "dealt: QS is listed more often
/// than the deck holds it".
fn taken(key: &str, cards: &[Card], stock: Pile, there: &str) -> Result<Pile, Error> {
    cards.iter().try_fold(Pile::default(), |pile, &card| {
        require!(Value, pile.copies(card) < stock.copies(card), "{key}: {card} is listed more often than {there}");
        Ok(pile.plus(card.into()))
    })
}

/// Deals the rest of the deck to the other seats, and makes `seat` the first to slough, unless it has yet to declare. No
/// seat sees another's slough before choosing its own, so the order cannot matter.
fn deal_round(game: &Tricks, state: &mut State, seat: Seat, dealt: Pile, rng: &mut Rng) {
    let mut rest: Vec<Card> = game.deck.minus(dealt).iter().collect();
    rng.shuffle(&mut rest);
    let at = &mut state.position;
    for (other, cards) in seat.round(game.players).skip(1).zip(rest.chunks(game.hand_size)) {
        at.held[other.index()] = cards.iter().copied().collect();
    }
    at.held[seat.index()] = dealt;
    if at.phase == Phase::Slough {
        at.turn = seat;
        at.legal = dealt.cards();
    }
}

/// Gives the other seats cards that fit their plays.
fn sample(game: &Tricks, hand: &Hand, traced: &mut State, seat: Seat, rng: &mut Rng) -> Result<State, Error> {
    traced.position.turn = seat;
    let view = game.view(traced, seat);
    let receiver = hand.slough_to(seat);
    let played = view.plays().iter().filter(|play| play.seat == receiver).map(|play| play.card).collect();
    let passed_on = view.sloughed().minus(played);
    for (place, card) in passed_on.iter().enumerate() {
        require!(
            Value,
            view.elsewhere().copies(card) >= passed_on.copies(card)
                && !view.lacks(receiver).contains(card)
                && place < view.count(receiver),
            "plays: {card} was sloughed to seat {receiver}, but these plays show that it is not there"
        );
    }
    if let Some(mut worlds) = view.worlds(rng) {
        return Ok(worlds.draw_whole(view, rng));
    }
    let others = seat.round(game.players).skip(1).filter(|&other| view.count(other) > 0);
    let homeless = others.fold(Cards::DECK, |cards, other| cards & view.lacks(other)) & view.elsewhere().cards();
    Err(Error::value(match homeless.iter().next() {
        Some(card) => format!("plays: no seat can still hold {card}, since each has shown that it lacks it"),
        None => "plays: the cards left cannot be shared out, given what each seat has shown that it lacks".to_owned(),
    }))
}

/// Replays a hand in `state` from its first play, and checks that each play is legal. The cards and the plays come from
/// `world`, a state in which every unseen card has been given to a seat.
fn replay(game: &Tricks, hand: &Hand, state: &mut State, world: &State) -> Result<(), Error> {
    let plays = &world.history[..world.position.plays.into()];
    let at = &mut state.position;
    at.held = world.position.held;
    at.sloughed = world.position.sloughed;
    at.decisions = (game.players * hand.slough) as u8;
    for play in plays {
        at.held[play.seat.index()] = at.held[play.seat.index()].plus(play.card.into());
    }
    at.open_play(game, hand);
    for &Play { seat, card } in plays {
        require!(
            Value,
            state.position.turn == seat && state.position.legal.contains(card),
            "plays: the rules do not let seat {seat} play {card} there"
        );
        state.play(game, card);
    }
    Ok(())
}
