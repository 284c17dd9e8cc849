//! `tricks` in words, for a person who plays or watches in a terminal.
//!
//! A `Voice` knows who is reading, and so which seat is "you" and which cards may be shown. To slough is to pass cards
//! on before play. The declarer is the first seat of a deal, and under some rules names the hand, the trumps or a rank.

pub(super) mod answer;
mod cards;
pub(super) mod declaring;
mod rules;
mod story;

use itertools::Itertools;
use salad_base::text::tabulated;
use salad_engine::tricks::{Card, Cards, Declaration, Phase, Play, Rank, State, Suit, Tricks};
use salad_engine::{Game, Move, Seat, View};
use salad_stats::numbers::number;
use salad_stats::outcome::Outcome;

pub use self::answer::why_not;
pub use self::cards::SIGNS;
pub use self::declaring::{about_pick, open_hands, rank_sign};
pub(super) use self::rules::has_trumps;
pub use self::rules::{card_name, hand_name, stakes};
use crate::games::narration::{Lines, MoveValue, Narrate, Voice, capital, counted, menu, mover};

impl Narrate for Tricks {
    const MOVE_VALUE: MoveValue = MoveValue {
        name: "penalty points to expect from this hand",
        unit: "minus the penalty points to expect from this hand",
        shown: |value| number(Some(f64::from(-value)), 1),
        cost: |cost| format!("{cost:.1} fewer points"),
        amount: |amount| format!("{amount:.1} points"),
        negligible: 0.5,
    };

    const MOVES_A_LINE: usize = 8;

    fn how_to_play(&self) -> Lines {
        rules::how_to_play(self)
    }

    fn value_name(&self, state: &State) -> &'static str {
        match mover(self, state).phase() {
            Phase::ChooseHand => {
                "points above the table's mean to expect from this deal and the later deals that the pick affects"
            }
            _ => Self::MOVE_VALUE.name,
        }
    }

    fn value_unit(&self) -> &'static str {
        match self.quotas() {
            [] => Self::MOVE_VALUE.unit,
            _ => {
                "minus the penalty points to expect from this hand; for the pick of a hand, minus the points above the \
                 table's mean to expect from this deal and the later deals that the pick affects"
            }
        }
    }

    fn how_to_answer(&self, state: &State) -> &'static str {
        match mover(self, state).phase() {
            Phase::ChooseHand => menu::HOW_TO_ANSWER,
            Phase::ChooseTrumps => "Type a suit, as in hearts or h, or its number in the list.",
            Phase::ChooseRank => "Type a rank, as in 7, j or queens.",
            _ => "Type a card, as in qh or 10d, or its number in the list. A whole slough may go on one line.",
        }
    }

    fn takes_letters(&self, state: &State) -> bool {
        matches!(mover(self, state).phase(), Phase::ChooseTrumps | Phase::ChooseRank)
    }

    fn menu(&self, state: &State, voice: Voice) -> Lines {
        declaring::list(self, state, voice)
    }

    fn why_limited(&self, state: &State, voice: Voice) -> Option<String> {
        answer::further_duty(mover(self, state), voice)
    }

    fn is_simultaneous(&self, state: &State) -> bool {
        mover(self, state).phase() == Phase::Slough
    }

    fn table(&self, state: &State, seat: Seat, voice: Voice) -> Lines {
        let view = self.view(state, seat);
        let players = self.players();
        let mut lines = Vec::new();
        // A person at the table has just been told the hand and the last trick.
        if voice.person.is_none() {
            let earlier = &view.plays()[..view.plays().len() - view.trick().len()];
            let last = earlier.rchunks(players).next().filter(|_| view.phase() == Phase::Trick);
            lines.push(heading(view, voice));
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
            lines.extend(conditions(view));
        } else if view.phase() == Phase::Trick {
            let points = voice.by_seat(players, |seat| view.points()[seat.index()]);
            lines.push(format!("Points in {}: {points}", hand_name(view.this_hand())));
            lines.extend(conditions(view));
            let trick = (!view.trick().is_empty()).then(|| plays(view.trick(), voice));
            lines.extend(trick.map(|trick| format!("Trick {} so far: {trick}", trick_number(view))));
        } else if view.phase() == Phase::Slough {
            lines.extend(trumps_or_start(view));
            let chosen = Some(view.sloughed()).filter(|chosen| !chosen.is_empty());
            lines.extend(chosen.map(|chosen| format!("Chosen to slough: {}", voice.cards(chosen.iter()))));
        }
        if voice.person.is_none() {
            lines.push(format!("Totals: {}", voice.by_seat(players, |seat| view.score(seat))));
            lines.extend(handicaps(view, voice));
        }
        lines.push(format!("{}: {}", voice.does(seat, "hold"), voice.pile(view.held())));
        lines.extend(answer::further_duty(view, voice).filter(|_| voice.person == Some(seat)));
        lines
    }

    fn task(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        match view.phase() {
            Phase::Slough => {
                let receiver = view.this_hand().slough_to(view.seat());
                let more = !view.sloughed().is_empty();
                let cards = counted(to_slough(view), if more { "more card" } else { "card" });
                format!("{} {cards} to {}", voice.slough(), voice.seat(receiver))
            }
            Phase::Trick if view.trick().is_empty() => "lead".to_owned(),
            Phase::Trick => "play".to_owned(),
            Phase::ChooseHand => "pick the hand".to_owned(),
            Phase::ChooseTrumps => "name the trumps".to_owned(),
            Phase::ChooseRank => "name the rank that starts the rows".to_owned(),
            _ => "lay a card".to_owned(),
        }
    }

    fn moment(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let point = match view.phase() {
            Phase::ChooseHand => "picking the hand".to_owned(),
            Phase::ChooseTrumps => "naming the trumps".to_owned(),
            Phase::ChooseRank => "naming the starting rank".to_owned(),
            Phase::Slough => format!("the {}", voice.slough()),
            Phase::Trick if view.trick().is_empty() => format!("leading trick {}", trick_number(view)),
            Phase::Trick => {
                let so_far = voice.cards(view.trick().iter().map(|play| play.card));
                format!("trick {}, after {so_far}", trick_number(view))
            }
            _ if view.plays().is_empty() => "laying first".to_owned(),
            _ => {
                let ends = Suit::ALL.iter().filter_map(|&suit| {
                    let (low, high) = (view.played().cards() & Cards::of_suit(suit)).iter().minmax().into_option()?;
                    Some([low, high].into_iter().dedup().map(|card| voice.card(card)).join("-"))
                });
                format!("with {} laid", ends.format(", "))
            }
        };
        let is_numbered = self.end_at().is_some() || !self.quotas().is_empty();
        let parts = [
            is_numbered.then(|| format!("hand {}", view.hand_number() + 1)),
            (view.phase() != Phase::ChooseHand).then(|| hand_name(view.this_hand())),
            view.this_hand().trumps().map(|suit| format!("with {suit} as trumps")),
        ];
        format!("In {}, {point}, holding {}", parts.iter().flatten().join(", "), voice.cards(view.held().iter()))
    }

    fn goes_on(&self, state: &State) -> bool {
        let view = mover(self, state);
        view.phase() == Phase::Slough && !view.sloughed().is_empty()
    }

    /// A declaration may be taken back while the turn is still the declarer's and no card has moved.
    fn may_go_back(&self, state: &State) -> bool {
        let view = mover(self, state);
        let is_untouched =
            view.seat() == view.this_hand().first() && view.plays().is_empty() && view.sloughed().is_empty();
        self.goes_on(state) || (is_untouched && declaring::latest_options(view).is_some_and(|options| options > 1))
    }

    fn option(&self, _: &State, step: Move, voice: Voice) -> String {
        match Declaration::of(step) {
            Some(declaration) => declaring::option(self, declaration),
            None => voice.cards(Card::of(step).into_iter()),
        }
    }

    fn understand(&self, state: &State, typed: &str, voice: Voice) -> Result<Vec<Move>, String> {
        match mover(self, state).phase().is_declaring() {
            true => declaring::understand(self, state, typed, voice).map(|step| vec![step]),
            false => answer::cards(self, state, typed, voice),
        }
    }

    fn scene(&self, state: &State, voice: Voice) -> Lines {
        story::scene(self, state, voice)
    }

    fn story(&self, before: &State, step: Move, after: &State, voice: Voice) -> Lines {
        match Declaration::of(step) {
            Some(declaration) => vec![declaring::story(mover(self, before), declaration, voice)],
            None => Card::of(step).map(|card| story::story(self, before, card, after, voice)).unwrap_or_default(),
        }
    }

    fn score_sheet(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let seats = Seat::all(self.players());
        let begun = view.hand_number() + usize::from(!view.plays().is_empty());
        let is_shown = |&place: &usize| match self.quotas() {
            // If one hand repeats for the whole game, its row would equal the total, so it is left out.
            [] => place < begun && (self.end_at().is_none() || self.hands().len() > 1 || has_handicaps(view)),
            _ => times_picked(view, place) > 0,
        };
        let label = |place: usize| match times_picked(view, place) {
            0 | 1 => hand_name(&self.hands()[place]),
            times => format!("{} x{times}", hand_name(&self.hands()[place])),
        };
        let row = |name: &str, points: &dyn Fn(Seat) -> i32| {
            [name.to_owned()].into_iter().chain(seats.clone().map(|seat| points(seat).to_string())).collect_vec()
        };
        let hands = (0..self.hands().len()).filter(is_shown);
        let hands = hands.map(|place| row(&label(place), &|seat| view.hand_points(place, seat)));
        let handicap = has_handicaps(view).then(|| row("handicap", &|seat| view.handicap(seat)));
        let header = ["hand".to_owned()].into_iter().chain(seats.clone().map(|seat| voice.seat(seat))).collect_vec();
        tabulated(&header, handicap.into_iter().chain(hands).chain([row("total", &|seat| view.score(seat))]))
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

/// Where the deal stands in the game, as in "3 of 7".
pub fn deal_number(view: View<'_, Tricks>) -> String {
    let number = view.hand_number() + 1;
    match view.game().end_at() {
        Some(end_at) => format!("{number} of a game to {end_at}"),
        None => format!("{number} of {}", view.game().most_hands()),
    }
}

fn heading(view: View<'_, Tricks>, voice: Voice) -> String {
    let hand = view.this_hand();
    match view.phase() {
        Phase::ChooseHand => format!("Hand {}, for {} to pick", deal_number(view), voice.seat(hand.first())),
        _ => format!("Hand {}, {}: {}", deal_number(view), hand_name(hand), stakes(view.game(), hand)),
    }
}

/// A sentence that names the trumps, or the rank that starts the rows unless that is always the usual 8.
fn trumps_or_start(view: View<'_, Tricks>) -> Option<String> {
    let hand = view.this_hand();
    let is_usual =
        hand.layout_start() == Rank::Eight && view.game().hands()[view.hand_index()].declarations().is_empty();
    let has_start = hand.is_solitaire() && hand.declarations().is_empty() && !is_usual;
    let trumps = hand.trumps().map(|suit| format!("{} are trumps.", capital(suit.name())));
    trumps.or_else(|| has_start.then(|| format!("The rows start from the {}.", hand.layout_start())))
}

/// What a seat must keep in mind as the hand stands: the trumps or the starting rank, and a suit that may not be led.
pub fn conditions(view: View<'_, Tricks>) -> impl Iterator<Item = String> {
    let hand = view.this_hand();
    let limit =
        if hand.breakers().is_empty() { "may be led only by a seat with no other suit" } else { "cannot be led yet" };
    let unbroken = hand.unbroken().filter(|_| !view.is_broken());
    trumps_or_start(view).into_iter().chain(unbroken.map(|suit| format!("{} {limit}.", capital(suit.name()))))
}

/// How often the hand at `place` in the game's list has been picked, the current deal included.
pub fn times_picked(view: View<'_, Tricks>, place: usize) -> usize {
    view.picks().iter().filter(|&&pick| usize::from(pick) == place).count()
}

/// Whether any seat began the game with a total other than 0.
pub fn has_handicaps(view: View<'_, Tricks>) -> bool {
    Seat::all(view.players()).any(|seat| view.handicap(seat) != 0)
}

fn handicaps(view: View<'_, Tricks>, voice: Voice) -> Option<String> {
    let points = || voice.by_seat(view.players(), |seat| view.handicap(seat));
    has_handicaps(view).then(|| format!("Handicaps, which count in the totals: {}", points()))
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
