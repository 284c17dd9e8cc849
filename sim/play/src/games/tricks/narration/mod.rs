//! `tricks` in words, for a person who plays or watches in a terminal.
//!
//! A `Voice` knows who is reading, and so which seat is "you" and which cards may be shown. To slough is to pass cards
//! on before play.

pub(super) mod answer;
mod cards;
mod rules;
mod story;

use itertools::Itertools;
use salad_base::text::tabulated;
use salad_engine::tricks::{Card, Cards, Phase, Play, State, Suit, Tricks};
use salad_engine::{Game, Move, Seat, View};
use salad_stats::numbers::number;
use salad_stats::outcome::Outcome;

pub use self::cards::SIGNS;
pub use self::rules::{card_name, stakes};
use crate::games::narration::{Lines, MoveValue, Narrate, Voice, capital, counted, mover};

impl Narrate for Tricks {
    const MOVE_VALUE: MoveValue = MoveValue {
        name: "penalty points to expect from this hand",
        unit: "minus the penalty points to expect from this hand",
        shown: |value| number(Some(f64::from(-value)), 1),
        cost: |cost| format!("{cost:.1} fewer points"),
        negligible: 0.5,
    };

    const HOW_TO_ANSWER: &'static str =
        "Type a card, as in qh or 10d, or its number in the list. A whole slough may go on one line.";
    const MOVES_A_LINE: usize = 8;

    fn how_to_play(&self) -> Lines {
        rules::how_to_play(self)
    }

    fn table(&self, state: &State, seat: Seat, voice: Voice) -> Lines {
        let view = self.view(state, seat);
        let players = self.players();
        let mut lines = Vec::new();
        // A person at the table has just been told the hand and the last trick.
        if voice.person.is_none() {
            let earlier = &view.plays()[..view.plays().len() - view.trick().len()];
            let last = earlier.rchunks(players).next().filter(|_| view.phase() == Phase::Trick);
            lines.push(heading(view));
            lines.extend(last.map(|last| format!("Last trick: {}", plays(last, voice))));
        }
        if view.phase() == Phase::Solitaire {
            let rows = [view.played().cards(), view.played().twins()];
            for (&suit, row) in Suit::ALL.iter().cartesian_product(rows) {
                let cards = voice.cards(row.iter().filter(|card| card.suit() == suit));
                lines.extend(
                    (!cards.is_empty()).then(|| format!("{:<12}{cards}", format!("{}:", capital(suit.name())))),
                );
            }
            lines.push(format!("Cards left: {}", voice.by_seat(players, |seat| view.count(seat))));
        } else if view.phase() == Phase::Trick {
            let points = voice.by_seat(players, |seat| view.points()[seat.index()]);
            lines.push(format!("Points in {}: {points}", view.this_hand().name()));
            let unbroken = view.this_hand().unbroken().filter(|_| !view.is_broken());
            lines.extend(unbroken.map(|suit| format!("{} are not broken.", capital(suit.name()))));
            let trick = (!view.trick().is_empty()).then(|| plays(view.trick(), voice));
            lines.extend(trick.map(|trick| format!("Trick {} so far: {trick}", trick_number(view))));
        } else if view.phase() == Phase::Slough && !view.sloughed().is_empty() {
            lines.push(format!("Chosen to slough: {}", voice.cards(view.sloughed().iter())));
        }
        if voice.person.is_none() {
            lines.push(format!("Totals: {}", voice.by_seat(players, |seat| view.score(seat))));
        }
        lines.push(format!("{}: {}", voice.does(seat, "hold"), voice.pile(view.held())));
        lines
    }

    fn task(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        match view.phase() {
            Phase::Slough => {
                let receiver = view.this_hand().slough_to(view.seat());
                let more = !view.sloughed().is_empty();
                let cards = counted(to_slough(view), if more { "more card" } else { "card" });
                format!("slough {cards} to {}", voice.seat(receiver))
            }
            Phase::Trick if view.trick().is_empty() => "lead".to_owned(),
            Phase::Trick => "play".to_owned(),
            _ => "lay a card".to_owned(),
        }
    }

    fn moment(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let point = match view.phase() {
            Phase::Slough => "the slough".to_owned(),
            Phase::Trick if view.trick().is_empty() => format!("leading trick {}", trick_number(view)),
            Phase::Trick => {
                format!(
                    "trick {}, after {}",
                    trick_number(view),
                    voice.cards(view.trick().iter().map(|play| play.card))
                )
            }
            _ => {
                let ends = Suit::ALL.iter().filter_map(|&suit| {
                    let (low, high) = (view.played().cards() & Cards::of_suit(suit)).iter().minmax().into_option()?;
                    Some([low, high].into_iter().dedup().map(|card| voice.card(card)).join("-"))
                });
                if view.plays().is_empty() {
                    "laying first".to_owned()
                } else {
                    format!("with {} laid", ends.format(", "))
                }
            }
        };
        let name = view.this_hand().name();
        let hand =
            if self.end_at().is_some() { format!("hand {}, {name}", view.hand_number() + 1) } else { name.to_owned() };
        format!("In {hand}, {point}, holding {}", voice.cards(view.held().iter()))
    }

    fn goes_on(&self, state: &State) -> bool {
        let view = mover(self, state);
        view.phase() == Phase::Slough && !view.sloughed().is_empty()
    }

    fn option(&self, _: &State, step: Move, voice: Voice) -> String {
        voice.cards(Card::of(step).into_iter())
    }

    fn understand(&self, state: &State, typed: &str, voice: Voice) -> Result<Vec<Move>, String> {
        answer::cards(self, state, typed, voice)
    }

    fn scene(&self, state: &State, voice: Voice) -> Lines {
        story::scene(self, state, voice)
    }

    fn story(&self, before: &State, step: Move, after: &State, voice: Voice) -> Lines {
        Card::of(step).map(|card| story::story(self, before, card, after, voice)).unwrap_or_default()
    }

    fn score_sheet(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let seats = Seat::all(self.players());
        // If one hand repeats for the whole game, its row would equal the total, so it is left out.
        let begun = view.hand_number() + usize::from(!view.plays().is_empty());
        let begun =
            self.hands().iter().take(if self.end_at().is_some() && self.hands().len() == 1 { 0 } else { begun });
        let row = |name: &str, points: &dyn Fn(Seat) -> i32| {
            [name.to_owned()].into_iter().chain(seats.clone().map(|seat| points(seat).to_string())).collect_vec()
        };
        let hands = begun.enumerate().map(|(index, hand)| row(hand.name(), &|seat| view.hand_points(index, seat)));
        let header = ["hand".to_owned()].into_iter().chain(seats.clone().map(|seat| voice.seat(seat))).collect_vec();
        tabulated(&header, hands.chain([row("total", &|seat| view.score(seat))]))
    }

    fn ending(&self, state: &State, voice: Voice) -> String {
        let outcome = Outcome::new(self, state);
        let seats = Seat::all(self.players());
        let winners = seats.clone().filter(|&seat| outcome.first_among(seat) > 0).collect_vec();
        let losers = seats.filter(|&seat| outcome.last_among(seat) > 0).collect_vec();
        let sentence = |seats: &[Seat], verb: &str| {
            format!("{}, with {}.", voice.all_do(seats, verb), counted(outcome.score(seats[0]), "point"))
        };
        if winners == losers {
            return voice.bold("The game is a draw.");
        }
        let cut_off = self.end_at().is_some_and(|end_at| outcome.score(losers[0]) < end_at);
        let why = if cut_off { "That is the limit on hands. " } else { "" };
        voice.bold(format!("{why}{} {}", sentence(&winners, "win"), sentence(&losers, "lose")))
    }
}

fn heading(view: View<'_, Tricks>) -> String {
    let number = view.hand_number() + 1;
    let of = match view.game().end_at() {
        Some(end_at) => format!("a game to {end_at}"),
        None => view.game().hands().len().to_string(),
    };
    format!("Hand {number} of {of}, {}: {}", view.this_hand().name(), rules::stakes(view.game(), view.this_hand()))
}

fn plays(plays: &[Play], voice: Voice) -> String {
    plays.iter().map(|play| format!("{} ({})", voice.card(play.card), voice.seat(play.seat))).join(", ")
}

fn trick_number(view: View<'_, Tricks>) -> usize {
    view.plays().len() / view.players() + 1
}

fn to_slough(view: View<'_, Tricks>) -> usize {
    view.this_hand().slough() - view.sloughed().len()
}
