//! Setting up `solo`, and writing it down.

use salad_engine::food::{Deck, Nutrient};
use salad_engine::solo::{Achievement, NutrientRule, Phase, Rules, Solo, State};
use salad_engine::{Game, Move, Seat};
use serde_json::{Value, json};

use super::{Played, Record, Setting, moves_named};
use crate::error::{Result, require};
use crate::figures::outcome::Outcome;
use crate::play::rows::Row;
use crate::setup::lessons::{Lesson, Lessons};

impl Played for Solo {
    type Rules = Rules;

    const USUAL_PLAYERS: usize = 1;
    const HAS_FOOD: bool = true;

    fn set_up(rules: &Rules, setting: &Setting<'_>) -> Result<Self> {
        require!(setting.players == 1, "solo seats 1 player, not {}", setting.players);
        let mut rules = rules.clone();
        rules.nutrient = setting.nutrient;
        Ok(Self::new(&rules, &setting.deck.cloned().unwrap_or_else(Deck::default))?)
    }

    fn with_deck(&self, deck: &Deck) -> Result<Self> {
        Ok(Self::new(self.rules(), deck)?)
    }

    fn lessons(lessons: Vec<Lesson<Self>>) -> Lessons {
        Lessons::Solo(lessons)
    }

    fn bytes_a_seat(&self) -> [usize; 2] {
        [48, 220]
    }

    fn columns(&self) -> Vec<String> {
        ["knowledge", "nutrient", "achievement", "chosen"].map(str::to_owned).into()
    }

    #[inline]
    fn fill_row(&self, row: &mut Row<'_>, state: &State, outcome: &Outcome, seat: Seat, knowledge: &[u8]) {
        row.text(knowledge);
        row.text(self.rules().nutrient.name().as_bytes());
        row.text(Achievement::of(outcome.score(seat)).name().as_bytes());
        row.text(self.view(state, seat).nutrient().map_or("", Nutrient::name).as_bytes());
    }

    fn log(&self, record: Record<'_, Self>) -> Value {
        let view = self.view(record.end, Seat::new(0));
        let names = record.end.names();
        let moves: Vec<_> = view.moves().map(|(food, gap)| (names.of(food), gap)).collect();
        json!({"knowledge": record.knowledge, "nutrient": view.nutrient(), "start": names.of(view.starting_food()), "moves": moves})
    }

    fn logged_move(&self, state: &State, line: &Value) -> Option<Move> {
        let view = self.view(state, Seat::new(0));
        let made = &line["moves"][view.moves().count()];
        match view.phase() {
            Phase::Nutrient => moves_named(self, state, line["nutrient"].as_str()?).next(),
            Phase::Food => moves_named(self, state, made[0].as_str()?).next(),
            _ => Some(Move::new(made[1].as_u64()?.try_into().ok()?)),
        }
    }

    fn nutrient(&self) -> Option<NutrientRule> {
        Some(self.rules().nutrient)
    }
}
