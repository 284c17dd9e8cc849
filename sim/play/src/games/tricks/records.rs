//! How a finished game of `tricks` is stored: its columns in `games.csv`, and its line in the JSON log of moves.

use salad_engine::tricks::{Card, Hand, Phase, State, Tricks};
use salad_engine::{Deal, Game, Move, Seat};
use salad_stats::outcome::Outcome;
use serde_json::{Value, json};

use crate::games::{CsvRow, GameToLog, Records};

impl Records for Tricks {
    fn hand_names(&self) -> Vec<String> {
        self.hands().iter().map(|hand| hand.name().to_owned()).collect()
    }

    #[inline]
    fn handicap(state: &State, seat: Seat) -> i32 {
        state.handicap(seat)
    }

    #[inline]
    fn hand_count(&self) -> usize {
        self.hands().len()
    }

    #[inline]
    fn hand_points(state: &State, hand: usize, seat: Seat) -> i32 {
        state.hand_points(hand, seat)
    }

    fn repeats_hands(&self) -> bool {
        self.end_at().is_some()
    }

    #[inline]
    fn hands_played(state: &State) -> usize {
        state.hands_played()
    }

    fn bytes_a_seat(&self) -> [usize; 2] {
        let mut example = self.start(Deal::default(), &[]);
        self.finish_at_random(&mut example);
        let points = |seat: Seat| (0..self.hands().len()).map(move |hand| (hand, seat));
        let points = Seat::all(self.players()).flat_map(points).map(|(hand, seat)| example.hand_points(hand, seat));
        let in_hands = points.map(|points| 1 + points.to_string().len()).sum::<usize>().div_ceil(self.players());
        let slough = self.hands().iter().map(Hand::slough).max().unwrap_or(0);
        [16 + in_hands, example.hands_played() * (8 + 110 / self.players() + 14 * self.hand_size() + 9 * slough)]
    }

    fn columns(&self) -> Vec<String> {
        vec!["loss".to_owned()]
    }

    #[inline]
    fn fill_row(&self, row: &mut CsvRow<'_>, _: &State, outcome: &Outcome, seat: Seat, _: &[u8]) {
        row.share(outcome.last_among(seat));
    }

    fn log(&self, record: GameToLog<'_, Self>) -> Value {
        let mut state = record.start;
        let mut steps = record.moves.iter();
        let seats = Seat::all(self.players());
        let hands = (0..record.end.hands_played()).map(|_| {
            while self.view(&state, Seat::new(0)).phase().is_declaring()
                && let Some(&step) = steps.next()
            {
                self.play_unchecked(&mut state, step);
            }
            let hand = state.hand(self);
            let before: Vec<i32> = seats.clone().map(|seat| self.score(&state, seat)).collect();
            let dealt: Vec<Vec<Card>> = seats.clone().map(|seat| state.held(seat).iter().collect()).collect();
            let mut moves = Vec::new();
            for &step in steps.by_ref().take(self.players() * (hand.slough() + self.hand_size())) {
                moves.push((self.turn(&state).map(Seat::index), Card::of(step)));
                self.play_unchecked(&mut state, step);
            }
            let points: Vec<i32> = seats.clone().map(|seat| self.score(&state, seat) - before[seat.index()]).collect();
            let start = hand.is_solitaire().then(|| hand.layout_start().letter());
            json!({
                "name": hand.name(),
                "declarer": hand.first().index(),
                "trumps": hand.trumps(),
                "layout_start": start,
                "dealt": dealt,
                "moves": moves,
                "points": points,
            })
        });
        json!({"hands": hands.collect::<Value>()})
    }

    fn logged_move(&self, state: &State, line: &Value) -> Option<Move> {
        let view = self.view(state, self.turn(state)?);
        let made = view.plays().len() + Seat::all(self.players()).map(|seat| state.sloughed(seat).len()).sum::<usize>();
        let hand = &line["hands"][view.hand_number()];
        let name = match view.phase() {
            Phase::ChooseHand => &hand["name"],
            Phase::ChooseTrumps => &hand["trumps"],
            Phase::ChooseRank => &hand["layout_start"],
            _ => &hand["moves"][made][1],
        };
        self.moves_named(state, name.as_str()?).next()
    }
}
