//! Draws one seat's view of `master` as HTML. Each legal move is a button that submits the move's number.

use maud::{Markup, html};
use salad_engine::food::Names;
use salad_engine::master::{Aim, Master, Objective, Phase, Round, SILENT, State, claim};
use salad_engine::{Game, Move, Seat, View};
use salad_play::games::narration::{counted, mover};

use crate::serve::board::{Board, FoodFace, Viewer, food_card};

impl Board for Master {
    fn board(&self, state: &State, viewer: Viewer<'_>) -> Markup {
        let view = self.view(state, viewer.seat);
        let names = state.names();
        let players = self.players();
        let does = |phase: Phase| viewer.may_move && view.phase() == phase;
        html! {
            div.felt {
                @if let Some(round) = view.round() {
                    h2 { "Round " (view.rounds().len()) }
                    div.cards { div.objective.chosen { (objective(round.objective())) } }
                } @else {
                    @if let Some(round) = view.rounds().last() { (showdown(view, round, names, viewer)) }
                    @if view.turn().is_some() {
                        h2 { "Objectives" }
                        div.cards { @for (slot, &offered) in view.offered().iter().enumerate() {
                            button.objective.legal[does(Phase::Objective)] name="move" value=(slot) disabled[!does(Phase::Objective)] { (objective(offered)) }
                        } }
                    }
                }
                @if view.phase() == Phase::Draw {
                    h2 { "The piles" }
                    div.cards { @for (pile, (top, size)) in view.tops().into_iter().zip(view.piles()).enumerate() {
                        @let control = does(Phase::Draw).then_some((Move::new(pile), "Draw"));
                        (food_card(top, names, &FoodFace { tags: vec![format!("{size} in the pile")], control, ..FoodFace::default() }))
                    } }
                }
                @for holder in view.seat().round(players) { (seat(view, holder, names, viewer)) }
            }
            @if does(Phase::Claim) { p.actions { button name="move" value=(SILENT.index()) { "Stay silent" } } }
        }
    }

    fn guide(&self, state: &State, viewer: Viewer<'_>) -> String {
        let stars = counted(self.rules().win_at, "star");
        match mover(self, state).phase() {
            Phase::Objective => {
                format!("Tap what this round's foods will compete for. The best food earns a star, and {stars} win.")
            }
            Phase::Claim => format!(
                "{} cannot see the values of those foods. Tap one to advise it, truthfully or not.",
                viewer.name(viewer.seat.left(self.players()))
            ),
            Phase::Play => {
                format!(
                    "Only the others can see your foods' values, so go by the names. The best food earns a star, and {stars} win."
                )
            }
            _ => "Tap the top food of either pile, to add it to your hand.".to_owned(),
        }
    }

    fn pause(&self, before: &State) -> u32 {
        let view = mover(self, before);
        let is_last = view.seat().left(self.players()) == view.start();
        match view.phase() {
            Phase::Play if is_last => 3000,
            Phase::Draw => 700,
            _ => 1200,
        }
    }
}

fn objective(objective: Objective) -> Markup {
    let (sign, aim) = match objective.aim {
        Aim::Most => ("▲", "most"),
        Aim::Least => ("▼", "least"),
        _ => ("2", "second most"),
    };
    html! { span.sign aria-hidden="true" { (sign) } " " (aim) " " b { (objective.nutrient) } }
}

/// Draws one seat: the objectives that it has taken, as stars, and its foods.
fn seat(view: View<'_, Master>, holder: Seat, names: Names, viewer: Viewer<'_>) -> Markup {
    let players = view.players();
    let round = view.round();
    let speaker = holder.right(players);
    let chosen = viewer.chosen.first().filter(|_| holder == view.seat());
    let chosen = chosen.and_then(|step| view.slots(holder).nth(step.index())?);
    let played = round.and_then(|round| round.play(holder)).or(chosen);
    let score = view.score(holder) as usize;
    let win_at = view.game().rules().win_at;
    let control = |slot: usize| match view.phase() {
        Phase::Play if holder == view.seat() => Some((Move::new(slot), "Play")),
        Phase::Claim if speaker == view.seat() => Some((claim(slot), "Name")),
        _ => None,
    };
    let held = view.slots(holder).enumerate().filter_map(|(slot, food)| Some((food?, control(slot))));
    let foods = played.map(|food| (food, None)).into_iter().chain(held.filter(|(food, _)| Some(*food) != played));
    html! {
        section.seat.own[holder == view.seat()] {
            h3 {
                (viewer.name_plate(holder, view.turn()))
                span.score role="img" aria-label=(format!("{score} of {win_at} objectives")) {
                    ("★".repeat(score)) ("☆".repeat(win_at.saturating_sub(score).min(12)))
                }
            }
            div.cards { @for (food, control) in foods {
                @let named = (round.and_then(|round| round.claim(speaker)) == Some(food)).then(|| format!("named by {}", viewer.name(speaker)));
                @let tags = (played == Some(food)).then(|| "played".to_owned()).into_iter().chain(named).collect();
                @let nutrient = round.map(|round| round.objective().nutrient);
                (food_card(food, names, &FoodFace { nutrient, is_brief: false, tags, control: control.filter(|_| viewer.may_move) }))
            } }
        }
    }
}

/// Draws the foods of a round that is over, each with the value that counted.
fn showdown(view: View<'_, Master>, round: Round<'_>, names: Names, viewer: Viewer<'_>) -> Markup {
    let plays = round.start().round(view.players()).filter_map(|seat| Some((seat, round.play(seat)?)));
    html! {
        h2 { "Round " (view.rounds().len()) " was for " (round.objective()) }
        div.cards.brief { @for (seat, food) in plays {
            @let tag = format!("{}{}", if round.winner() == Some(seat) { "★ won: " } else { "" }, viewer.name(seat));
            (food_card(food, names, &FoodFace { nutrient: Some(round.objective().nutrient), is_brief: true, tags: vec![tag], control: None }))
        } }
    }
}
