//! `master` in words, for a person who plays or replays a game: the rules, the table, and the story of each move.

use itertools::Itertools;
use salad_base::text::{printable, tabulated};
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, Master, NextStart, OFFERED, Phase, Round, SILENT, State, Tie};
use salad_engine::{Game, Move, Seat};
use salad_stats::outcome::Outcome;

use crate::games::narration::food::{UNSEEN, as_seen, foods, list, name, revealed, value};
use crate::games::narration::{Lines, MoveValue, Narrate, Voice, counted, mover};

impl Narrate for Master {
    const MOVE_VALUE: MoveValue = MoveValue {
        name: "chance of winning the game",
        unit: "the chance of winning the game, plus the objectives to expect as a share of those that win it: 0 to 2",
        shown: |value| format!("{:.0}%", 100.0 * value),
        cost: |cost| format!("{:.1} more wins in 100 games", 100.0 * cost),
        amount: |amount| format!("{:.1}% of a win", 100.0 * amount),
        negligible: 0.01,
    };

    fn how_to_play(&self) -> Lines {
        let rules = self.rules();
        let tie = match rules.tie {
            Tie::Earliest if rules.simultaneous => "Of equal values, the first from the start seat ranks higher.",
            Tie::Latest if rules.simultaneous => "Of equal values, the last from the start seat ranks higher.",
            Tie::Earliest => "Of equal values, the one played earlier ranks higher.",
            Tie::Latest => "Of equal values, the one played later ranks higher.",
            _ => "If the deciding value is shared, nobody takes it.",
        };
        let seconds = self.objectives().iter().any(|objective| objective.aim == Aim::Second);
        let may_run_out = rules.tie == Tie::Nobody
            || self.objectives_used() + rules.head_start.iter().sum::<usize>() <= (rules.win_at - 1) * self.players();
        let sizes = Seat::all(self.players()).map(|seat| self.hand_size(seat)).collect_vec();
        let held = match sizes.iter().all_equal_value() {
            Ok(&size) => format!("You hold {}.", foods(size)),
            Err(_) => format!("From seat 0 on, the seats hold {} foods.", sizes.iter().join(", ")),
        };
        let ahead = format!("From seat 0 on, the seats start with {} objectives.", rules.head_start.iter().join(", "));
        let used = format!(
            "Each game uses {} of the {} objectives, drawn at random.",
            self.objectives_used(),
            self.objectives().len()
        );
        let choice = match rules.offered {
            1 => "takes the face-up objective".to_owned(),
            OFFERED => "chooses one of the face-up objectives".to_owned(),
            offered => format!("chooses one of {offered} face-up objectives"),
        };
        let how =
            if rules.simultaneous { "Each seat plays a food face down" } else { "Each seat in turn plays a food" };
        let next = match rules.next_start {
            NextStart::Winner => "passes to the round's winner, or left if there is none",
            NextStart::Trailing => "passes to the next seat with the fewest objectives",
            _ => "passes left",
        };
        let talk = "Each seat may then name one of its left neighbour's foods as the best for it, and may lie.";
        let lines: [&str; 11] = [
            &format!(
                "Salad Master is a game of food knowledge. The first seat with {} wins.",
                counted(rules.win_at, "objective")
            ),
            if rules.head_start.iter().any(|&ahead| ahead > 0) { &ahead } else { "" },
            if self.objectives_used() < self.objectives().len() { &used } else { "" },
            &format!("{held} You see only the names of your own, and the values of everyone else's."),
            &format!("In each round, the start seat {choice}, such as \"most fiber\"."),
            if rules.talk { talk } else { "" },
            &format!("{how}. The values are shown, and the best food takes the objective."),
            if seconds { "\"Second\" asks for the second highest value." } else { "" },
            tie,
            &format!("The start then {next}, and each seat draws the top food of either pile."),
            if may_run_out { "If the objectives run out first, the most objectives win." } else { "" },
        ];
        lines.into_iter().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }

    fn is_simultaneous(&self, state: &State) -> bool {
        self.rules().simultaneous && mover(self, state).phase() == Phase::Play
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
            let held = view.slots(holder).flatten().filter(|&food| Some(food) != played);
            for (place, food) in played.into_iter().chain(held).enumerate() {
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
        let held = list(view.slots(view.seat()).flatten().map(|food| name(food, state.names())));
        let round = view.rounds().len() + usize::from(view.phase() == Phase::Objective);
        format!("In round {round}, when you had to {}, holding {held}", self.task(state, voice))
    }

    fn true_values(&self, state: &State) -> String {
        let view = mover(self, state);
        let foods = match view.phase() {
            Phase::Draw => view.tops().to_vec(),
            _ => view.slots(view.seat()).flatten().collect(),
        };
        let nutrient = view.round().map(|round| round.objective().nutrient);
        list(foods.into_iter().map(|food| revealed(food, state.names(), nutrient)))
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
        // A person is told only what they can see. With no person, each seat's foods are described as its left
        // neighbour sees them, with their values.
        let sight_of = |seat: Seat| self.view(after, voice.person.unwrap_or(seat.left(players)));
        let Some(round) = sight_of(seat).rounds().last() else { return Vec::new() };
        let with_value = |food: Food<'_>| as_seen(food, names, Some(round.objective().nutrient));
        match view.phase() {
            Phase::Objective => {
                let hands = seat.round(players).filter(|_| voice.person.is_none()).map(|seat| {
                    let foods = sight_of(seat).slots(seat).flatten();
                    format!("Seat {seat} holds {}", list(foods.map(with_value)))
                });
                [format!("{} {}.", voice.does(seat, "choose"), voice.bold(option))].into_iter().chain(hands).collect()
            }
            Phase::Claim if step == SILENT => vec![format!("{} silent.", voice.does(seat, "stay"))],
            Phase::Claim => {
                vec![format!("{} {} to play {option}.", voice.does(seat, "tell"), voice.seat(seat.left(players)))]
            }
            Phase::Play => {
                let is_face_down = |seat: Seat| self.rules().simultaneous && voice.person != Some(seat);
                let food = match round.play(seat).filter(|_| voice.person != Some(seat)) {
                    _ if is_face_down(seat) => "a food face down".to_owned(),
                    shown => shown.map_or(option, with_value),
                };
                let mut lines = vec![format!("{} {food}.", voice.does(seat, "play"))];
                if sight_of(seat).phase() != Phase::Play {
                    let show = |seat| Some(format!("{} {}.", voice.does(seat, "show"), with_value(round.play(seat)?)));
                    lines.extend(round.start().round(players).filter(|&seat| is_face_down(seat)).filter_map(show));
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

/// Describes the end of a round, when a person first sees the values of the food that they played.
fn showdown(round: Round<'_>, state: &State, voice: Voice) -> Lines {
    let names = state.names();
    let objective = round.objective();
    let own = voice.person.and_then(|person| round.play(person));
    let mut lines = Vec::from_iter(own.map(|food| format!("Yours was {}.", as_seen(food, names, None))));
    lines.push(match round.winner().and_then(|winner| Some((winner, round.play(winner)?))) {
        Some((winner, food)) => {
            let food = as_seen(food, names, Some(objective.nutrient));
            voice.bold(format!("{} {objective}, with {food}.", voice.does(winner, "take")))
        }
        None => format!("The deciding value is shared, so nobody takes {objective}."),
    });
    lines
}
