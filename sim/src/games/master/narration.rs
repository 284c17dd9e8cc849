//! `master` in words.

use itertools::Itertools;
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, Master, Phase, Round, SILENT, State, Tie};
use salad_engine::{Game, Move, Seat};

use crate::base::text::{printable, tabulated};
use crate::games::narration::food::{UNSEEN, list, name, value, with_value, with_values};
use crate::games::narration::{Lines, MoveValue, Narrate, Voice, counted, mover};
use crate::stats::outcome::Outcome;

impl Narrate for Master {
    const MOVE_VALUE: MoveValue = MoveValue {
        name: "chance of winning the game",
        shown: |value| format!("{:.0}%", 100.0 * value),
        cost: |cost| format!("{:.1} more wins in 100 games", 100.0 * cost),
        negligible: 0.01,
    };

    fn how_to_play(&self) -> Lines {
        let rules = self.rules();
        let tie = match rules.tie {
            Tie::Earliest => "Of equal values, the one played earlier ranks higher.",
            Tie::Latest => "Of equal values, the one played later ranks higher.",
            _ => "If the deciding value is shared, nobody takes it.",
        };
        let seconds = self.objectives().iter().any(|objective| objective.aim == Aim::Second);
        let may_run_out = rules.tie == Tie::Nobody || self.objectives().len() <= (rules.win_at - 1) * self.players();
        let talk = "Each seat may then name one of its left neighbour's foods as the best for it, and may lie.";
        let lines: [&str; 9] = [
            &format!(
                "Salad Master is a game of food knowledge. The first seat with {} wins.",
                counted(rules.win_at, "objective")
            ),
            "You hold three foods. You see only the names of your own, and the values of everyone else's.",
            "In each round, the start seat chooses one of the face-up objectives, such as \"most fiber\".",
            if rules.talk { talk } else { "" },
            "Each seat in turn plays a food. The values are shown, and the best food takes the objective.",
            if seconds { "\"Second\" asks for the second highest value." } else { "" },
            tie,
            "The start then passes left, and each seat draws the top food of either pile.",
            if may_run_out { "If the objectives run out first, the most objectives win." } else { "" },
        ];
        lines.into_iter().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }

    fn table(&self, state: &State, seat: Seat, voice: Voice) -> Lines {
        let view = self.view(state, seat);
        let names = state.names();
        let players = self.players();
        let round = view.round();
        let row = |place: String, food: Food<'_>, note: String| {
            let values =
                Nutrient::ALL.iter().map(|&nutrient| value(food, nutrient).unwrap_or_else(|| UNSEEN.to_owned()));
            [place, name(food, names)].into_iter().chain(values).chain([note]).collect_vec()
        };
        let mut rows = Vec::new();
        for holder in view.start().round(players) {
            let speaker = holder.right(players);
            let played = round.and_then(|round| round.play(holder));
            for (place, food) in played.into_iter().chain(view.hand(holder).into_iter().flatten()).enumerate() {
                let named = round.and_then(|round| round.claim(speaker)) == Some(food);
                let named = named.then(|| format!("named by {}", voice.seat(speaker)));
                let note = (played == Some(food)).then(|| "played".to_owned()).into_iter().chain(named).join(", ");
                rows.push(row(if place == 0 { voice.seat(holder) } else { String::new() }, food, note));
            }
        }
        let piles = view.tops().into_iter().zip(view.piles());
        rows.extend(piles.map(|(top, size)| row(format!("pile of {size}"), top, String::new())));
        let header = ["", "name"].into_iter().chain(Nutrient::ALL.iter().map(|nutrient| nutrient.name())).chain([""]);
        let mut lines = vec![tabulated(&header.collect_vec(), rows.into_iter()), self.score_sheet(state, voice)];
        lines.extend((!view.offered().is_empty()).then(|| format!("Face up: {}", view.offered().iter().join(", "))));
        lines
    }

    fn task(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let objective = view.round().map(|round| voice.bold(round.objective())).unwrap_or_default();
        match view.phase() {
            Phase::Objective => "choose an objective".to_owned(),
            Phase::Claim => format!("name a food of {} for {objective}", voice.seat(view.seat().left(self.players()))),
            Phase::Play => format!("play a food for {objective}"),
            _ => "draw a food".to_owned(),
        }
    }

    fn moment(&self, state: &State, voice: Voice) -> String {
        let view = mover(self, state);
        let held = list(view.hand(view.seat()).into_iter().flatten().map(|food| name(food, state.names())));
        let round = view.rounds().len() + usize::from(view.phase() == Phase::Objective);
        format!("In round {round}, when you had to {}, holding {held}", self.task(state, voice))
    }

    fn option(&self, state: &State, step: Move, _: Voice) -> String {
        let view = mover(self, state);
        match view.phase() {
            Phase::Claim if step == SILENT => Some("stay silent".to_owned()),
            Phase::Draw => view.tops().get(step.index()).map(|&food| name(food, state.names())),
            _ => self.move_name(state, step).as_deref().map(printable),
        }
        .unwrap_or_default()
    }

    fn scene(&self, state: &State, voice: Voice) -> Lines {
        let view = mover(self, state);
        if view.phase() != Phase::Objective {
            return Vec::new();
        }
        let heading = format!("Round {}. Face up: {}", view.rounds().len() + 1, view.offered().iter().join(", "));
        vec![String::new(), voice.bold(heading)]
    }

    fn story(&self, before: &State, step: Move, after: &State, voice: Voice) -> Lines {
        let view = mover(self, before);
        let names = after.names();
        let players = self.players();
        let seat = view.seat();
        let option = self.option(before, step, voice);
        // A seat's left neighbour sees all of its values.
        let sight_of = |seat: Seat| self.view(after, voice.person.unwrap_or(seat.left(players)));
        let Some(round) = sight_of(seat).rounds().last() else { return Vec::new() };
        let nutrient = round.objective().nutrient;
        match view.phase() {
            Phase::Objective => {
                let hands = seat.round(players).filter(|_| voice.person.is_none()).map(|seat| {
                    let foods = sight_of(seat).hand(seat).into_iter().flatten();
                    format!("Seat {seat} holds {}", list(foods.map(|food| with_value(food, names, nutrient))))
                });
                [format!("{} {}.", voice.does(seat, "choose"), voice.bold(option))].into_iter().chain(hands).collect()
            }
            Phase::Claim if step == SILENT => vec![format!("{} silent.", voice.does(seat, "stay"))],
            Phase::Claim => {
                vec![format!("{} {} to play {option}.", voice.does(seat, "tell"), voice.seat(seat.left(players)))]
            }
            Phase::Play => {
                let shown = round.play(seat).filter(|_| voice.person != Some(seat));
                let food = shown.map_or(option, |food| with_value(food, names, nutrient));
                let mut lines = vec![format!("{} {food}.", voice.does(seat, "play"))];
                if sight_of(seat).phase() != Phase::Play {
                    lines.extend(showdown(round, after, voice));
                    lines.push(self.score_sheet(after, voice));
                }
                lines
            }
            _ => {
                let left = view.tops().get(step.index() ^ 1).map(|&food| name(food, names)).unwrap_or_default();
                vec![format!("{} {option} rather than {left}.", voice.does(seat, "draw"))]
            }
        }
    }

    fn score_sheet(&self, state: &State, voice: Voice) -> String {
        let scores = voice.by_seat(self.players(), |seat| self.score(state, seat));
        format!("Objectives, of {} to win: {scores}", self.rules().win_at)
    }

    fn ending(&self, state: &State, voice: Voice) -> String {
        let outcome = Outcome::new(self, state);
        let winners = Seat::all(self.players()).filter(|&seat| outcome.first_among(seat) > 0).collect_vec();
        let score = outcome.score(winners[0]);
        let why = if (score as usize) < self.rules().win_at { "The objectives have run out. " } else { "" };
        voice.bold(format!("{why}{}, with {}.", voice.all_do(&winners, "win"), counted(score, "objective")))
    }
}

/// The end of a round. A person now sees the values of their own food.
fn showdown(round: Round<'_>, state: &State, voice: Voice) -> Lines {
    let names = state.names();
    let objective = round.objective();
    let own = voice.person.and_then(|person| round.play(person));
    let mut lines = Vec::from_iter(own.map(|food| format!("Yours was {}.", with_values(food, names))));
    lines.push(match round.winner().and_then(|winner| Some((winner, round.play(winner)?))) {
        Some((winner, food)) => {
            let food = with_value(food, names, objective.nutrient);
            voice.bold(format!("{} {objective}, with {food}.", voice.does(winner, "take")))
        }
        None => format!("The deciding value is shared, so nobody takes {objective}."),
    });
    lines
}
