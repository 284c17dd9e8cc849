//! `solo` in words, for a person who plays or replays a game: the rules, the table, and the story of each move.

use itertools::Itertools;
use salad_engine::food::Food;
use salad_engine::solo::{Phase, Placement, Solo, State};
use salad_engine::{Game, Move, Seat, View};

use crate::games::narration::food::{as_seen, foods, list, name, revealed};
use crate::games::narration::{Lines, MoveValue, Narrate, Voice, counted, mover};

impl Narrate for Solo {
    const MOVE_VALUE: MoveValue = MoveValue {
        name: "final score to expect",
        unit: "the final score to expect",
        shown: |value| format!("{value:.1}"),
        cost: |cost| format!("{cost:.1} more foods in the row"),
        amount: |amount| format!("{amount:.1} foods of the row"),
        negligible: 0.1,
    };

    fn how_to_play(&self) -> Lines {
        let rules = self.rules();
        let gaps = if rules.placement == Placement::Ends { "at either end of" } else { "in any gap of" };
        let nutrient = rules.nutrient.fixed();
        let titles = (1..=self.foods() as i32)
            .map(|foods| foods - i32::from(!rules.count_start))
            .dedup_by(|a, b| self.achievement(*a) == self.achievement(*b));
        let lines = [
            format!(
                "In solo Salad Master you hold {}, and see only {}. One more starts a row.",
                foods(rules.hand_size),
                if rules.hand_size == 1 { "its name" } else { "their names" }
            ),
            nutrient
                .map_or_else(|| "You choose a nutrient.".to_owned(), |nutrient| format!("The nutrient is {nutrient}.")),
            format!("Each turn you put a food {gaps} the row, and turn it over."),
            "If the row still ascends from left to right, you draw another and go on. If not, the game ends."
                .to_owned(),
            format!("Equal values {} lie side by side.", if rules.allow_equal { "may" } else { "may not" }),
            format!(
                "The score is the length of the row{}.",
                if rules.count_start { "" } else { ", less the first food" }
            ),
            String::new(),
        ];
        lines.into_iter().chain(titles.map(|score| format!("  from {score:>2}  {}", self.achievement(score)))).collect()
    }

    fn table(&self, state: &State, _: Seat, voice: Voice) -> Lines {
        vec![row(self, state), hand(self, state), self.score_sheet(state, voice)]
    }

    fn task(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        match (chosen(view), view.nutrient()) {
            (Some(food), _) => format!("place {}", voice.bold(name(food, state.names()))),
            (None, Some(_)) => "choose a food".to_owned(),
            (None, None) => "choose a nutrient".to_owned(),
        }
    }

    fn moment(&self, state: &State, voice: Voice) -> String {
        format!("When you had to {}, with\n   {}\n   {}", self.task(state, voice), row(self, state), hand(self, state))
    }

    fn true_values(&self, state: &State) -> String {
        let view = mover(self, state);
        let foods = view.slots().flatten().filter(|&food| chosen(view).is_none_or(|chosen| chosen == food));
        list(foods.map(|food| revealed(food, state.names(), view.nutrient())))
    }

    fn may_go_back(&self, state: &State) -> bool {
        let view = mover(self, state);
        view.phase() == Phase::Gap && view.slots().flatten().count() > 1
    }

    fn option(&self, state: &State, step: Move, _: Voice) -> String {
        let view = mover(self, state);
        if view.phase() != Phase::Gap {
            return salad_base::text::printable(&self.move_name(state, step).unwrap_or_default());
        }
        let at = |place: usize| view.row().nth(place).map(|food| as_seen(food, state.names(), view.nutrient()));
        match (step.index().checked_sub(1).and_then(at), at(step.index())) {
            (Some(left), Some(right)) => format!("between {left} and {right}"),
            (Some(left), None) => format!("right of {left}"),
            (None, right) => format!("left of {}", right.unwrap_or_default()),
        }
    }

    fn scene(&self, state: &State, voice: Voice) -> Lines {
        // A person who is playing already sees the row and the hand before every decision.
        if voice.person.is_some() || mover(self, state).phase() == Phase::Gap {
            return Vec::new();
        }
        vec![String::new(), row(self, state), hand(self, state)]
    }

    fn story(&self, before: &State, step: Move, after: &State, voice: Voice) -> Lines {
        let view = mover(self, before);
        let now = mover(self, after);
        let option = self.option(before, step, voice);
        match (view.phase(), now.moves().last()) {
            (Phase::Nutrient, _) => vec![format!("{} {}.", voice.does(view.seat(), "choose"), voice.bold(option))],
            (Phase::Gap, Some((food, _))) => {
                let verdict = if now.row().len() > view.row().len() { "It fits" } else { "It does not fit" };
                let put = voice.does(view.seat(), "put");
                let food = as_seen(food, after.names(), now.nutrient());
                vec![format!("{put} {food} {option}. {}.", voice.bold(verdict))]
            }
            _ => Vec::new(),
        }
    }

    fn score_sheet(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        format!("Score: {}, with {} left to draw", voice.bold(view.score(view.seat())), counted(view.pile(), "food"))
    }

    fn ending(&self, state: &State, voice: Voice) -> String {
        let seat = Seat::new(0);
        let score = self.score(state, seat);
        voice.bold(format!("{} {score}: {}.", voice.does(seat, "score"), self.achievement(score)))
    }
}

fn chosen(view: View<'_, Solo>) -> Option<Food<'_>> {
    view.slot(view.chosen()?)
}

fn row(game: &Solo, state: &State) -> String {
    let view = mover(game, state);
    let by = view.nutrient().map(|nutrient| format!(", by {nutrient}")).unwrap_or_default();
    format!("Row{by}: {}", list(view.row().map(|food| as_seen(food, state.names(), view.nutrient()))))
}

fn hand(game: &Solo, state: &State) -> String {
    format!("Hand: {}", list(mover(game, state).slots().flatten().map(|food| name(food, state.names()))))
}
