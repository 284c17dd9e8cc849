//! What one seat's browser is sent. A *frame* is the HTML of the table after a move, with the words that tell of it.

use itertools::{Itertools, iproduct};
use maud::{Markup, html};
use salad_base::text::{grouped, printable};
use salad_engine::{Move, Seat};
use salad_play::games::SimGame;
use salad_play::games::narration::{Lines, Voice, capital, title};
use salad_play::session::advice::Advice;
use salad_play::session::judge::Judge;
use salad_play::session::words;
use serde::Serialize;

use crate::serve::board::{Board, Viewer};

/// A browser that is more than this many moves behind gets only the latest frame, and words for only this many moves.
const MOST_FRAMES: usize = 64;

/// How long the end of a hand stays on the screen, in milliseconds.
const LAST_LOOK: u32 = 3000;

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Frame {
    pub(super) html: String,
    /// The lines to add to the page's log.
    say: Lines,
    /// How many milliseconds this frame must stay before the next is shown.
    pause: u32,
}

/// Shows a game as one seat sees it.
pub(super) struct Presenter<'a, G> {
    pub(super) game: &'a G,
    pub(super) seat: Seat,
    names: Vec<String>,
    /// Whether the reader plays that seat, and is not the host looking through a stored game.
    is_player: bool,
}

impl<'a, G: SimGame + Board> Presenter<'a, G> {
    /// Agents of one kind get their seat's number, so that no two seats have one name.
    pub(super) fn new(game: &'a G, seat: Seat, labels: &[String], is_player: bool) -> Self {
        let name = |(place, label): (usize, &String)| match labels.iter().filter(|other| *other == label).count() {
            _ if is_player && place == seat.index() => "You".to_owned(),
            1 => label.clone(),
            _ => format!("{label} {place}"),
        };
        Self { game, seat, names: labels.iter().enumerate().map(name).collect(), is_player }
    }

    pub(super) fn voice(&self) -> Voice {
        Voice { person: self.is_player.then_some(self.seat), signs: true, colour: false, is_newcomer: true }
    }

    /// A viewer who is asked nothing, as in a picture of an earlier move.
    pub(super) fn viewer(&self) -> Viewer<'_> {
        Viewer { seat: self.seat, names: &self.names, voice: self.voice(), may_move: false, awaited: &[], chosen: &[] }
    }

    /// Rewrites a line of the narration for the browser: "seat 2" becomes the player's name, and `no_kings` "No Kings".
    pub(super) fn named(&self, line: &str) -> String {
        let mut named = String::new();
        let mut rest = line;
        while let Some(start) = ["seat ", "Seat "].iter().filter_map(|word| rest.find(word)).min() {
            let (before, after) = rest.split_at(start + "seat ".len());
            let name = after.get(..1).and_then(|digit| self.names.get(digit.parse::<usize>().ok()?));
            named += name.map_or(before, |_| &before[..start]);
            named += name.map_or("", String::as_str);
            rest = &after[usize::from(name.is_some())..];
        }
        self.titled(named + rest)
    }

    /// Gives the hands in a line their titles. A hand may be named by an ordinary word, such as "trumps", so only a name
    /// that stands where the narration puts one is changed.
    pub(super) fn titled(&self, mut line: String) -> String {
        const BEFORE: [&str; 8] = ["In ", "in ", ", ", ": ", "pick ", "picks ", "chose ", "was "];
        for hand in self.game.hand_names().iter().map(|name| printable(name)) {
            let title = title(&hand);
            if line == hand {
                return title;
            } else if line.contains(&hand) {
                for (before, after) in iproduct!(BEFORE, [",", ":", "."]) {
                    line = line.replace(&format!("{before}{hand}{after}"), &format!("{before}{title}{after}"));
                }
            }
        }
        line
    }

    /// Lines of narration for the log. Blank lines are left out, and so is the terminal's score sheet.
    pub(super) fn told(&self, lines: Lines) -> Lines {
        lines.iter().filter(|line| !line.is_empty() && !line.contains('\n')).map(|line| self.named(line)).collect()
    }

    /// What the seat has to do, or who it waits for, or who won.
    pub(super) fn status(&self, state: &G::State, viewer: Viewer<'_>) -> String {
        let name = |seat: &Seat| &self.names[seat.index()];
        let task = || self.game.task(state, self.voice());
        match self.game.turn(state) {
            None => self.named(&self.game.ending(state, self.voice())),
            Some(_) if viewer.may_move => format!("Your turn. {}.", self.named(&capital(&task()))),
            Some(_) if !viewer.awaited.is_empty() => {
                format!("Waiting for {}.", viewer.awaited.iter().map(name).join(", "))
            }
            Some(turn) if turn != self.seat => format!("Waiting for {}.", name(&turn)),
            Some(_) if self.is_player => "…".to_owned(),
            Some(turn) => format!("{} is to {}.", name(&turn), self.named(&task())),
        }
    }

    /// The table, with `controls` below it. If the `viewer` may move, it must be that seat's turn in `state`.
    pub(super) fn table(&self, state: &G::State, viewer: Viewer<'_>, controls: &Markup) -> Markup {
        let status = html! {
            p.status.urgent[viewer.may_move || self.game.turn(state).is_none()] {
                (self.status(state, viewer))
                @if viewer.may_move { " " span.guide { (self.game.guide(state, viewer)) } }
            }
        };
        self.around(&status, &self.game.board(state, viewer), controls, state)
    }

    fn around(&self, status: &Markup, board: &Markup, controls: &Markup, state: &G::State) -> Markup {
        html! {
            (status)
            div.board { (board) (controls) }
            (self.game.sheet(state, self.viewer()))
        }
    }

    /// The frames that follow the first `seen` moves. A fresh page, with no `seen`, gets only the latest frame. `latest`
    /// is the table for that frame, which alone lets the seat move.
    pub(super) fn frames(&self, start: G::State, moves: &[Move], seen: Option<usize>, latest: Markup) -> Vec<Frame> {
        let (game, idle) = (self.game, self.viewer());
        let oldest = moves.len().saturating_sub(MOST_FRAMES);
        // After a move is taken back, the browser has seen more moves than there are.
        let seen = seen.map(|seen| seen.min(moves.len())).filter(|&seen| seen >= oldest);
        let mut state = start;
        let mut say =
            if seen.is_none() && oldest == 0 { self.told(game.scene(&state, self.voice())) } else { Vec::new() };
        let mut frames = Vec::new();
        let mut pause = 0;
        for (number, &step) in moves.iter().enumerate() {
            let before = (number >= seen.unwrap_or(oldest)).then(|| state.clone());
            game.play_unchecked(&mut state, step);
            let Some(before) = before else { continue };
            say.extend(self.told(game.narrate(&before, step, &state, self.voice())));
            if seen.is_none() {
                continue;
            }
            // A secret choice shows nothing, and a pause after it would hold up those who are still choosing.
            pause = if game.is_simultaneous(&before) && game.is_simultaneous(&state) { 0 } else { game.pause(&before) };
            if let Some(board) = game.last_look(&before, step, idle) {
                let html =
                    self.around(&html! { p.status { "The hand is over." } }, &board, &html! {}, &state).into_string();
                frames.push(Frame { html, say: std::mem::take(&mut say), pause: LAST_LOOK });
                pause = 0;
            }
            if pause > 0 && number + 1 < moves.len() {
                let html = self.table(&state, idle, &html! {}).into_string();
                frames.push(Frame { html, say: std::mem::take(&mut say), pause });
            }
        }
        frames.push(Frame { html: latest.into_string(), say, pause });
        frames
    }

    /// A table of each move's value, which marks the moves that were `made`.
    pub(super) fn values(&self, state: &G::State, advice: &[Advice], judge: &Judge, made: &[Move]) -> Markup {
        html! {
            table.values {
                caption { "The " (self.game.value_name(state)) ", best first. Each move was tried in " (grouped(judge.worlds().into())) " simulated endings." }
                @for (place, own) in advice.iter().enumerate() {
                    tr.current[made.contains(&own.step)] {
                        th scope="row" {
                            (self.titled(self.game.option(state, own.step, self.voice())))
                            @if made.contains(&own.step) { " " span.tag { "played" } }
                        }
                        td { ((G::MOVE_VALUE.shown)(own.value)) }
                        td.reason { @if let Some(reason) = &own.reason { (words::reason(reason, place == 0)) } }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use salad_agents::{Sight, Turn};
    use salad_engine::{Deal, Rng, Worlds};
    use salad_play::games::for_game;
    use salad_play::games::narration::mover;
    use salad_play::session::on_turn;
    use salad_runs::config::Config;
    use salad_runs::plan::one_cell;

    use super::*;

    /// Checks that hidden cards and hidden moves do not change a seat's frames. Returns how many cases of each it
    /// tried.
    fn compare<G: SimGame + Board>(config: &Config) -> [usize; 2] {
        let game = one_cell::<G>(config).unwrap().0.game;
        let labels = ["a", "b", "c", "d", "e", "f", "g", "h"].map(str::to_owned);
        let mut rng = Rng::new(1);
        let [mut worlds, mut moves] = [0; 2];
        let sent = |seat: Seat, state: &G::State, moves: &[Move]| {
            let presenter = Presenter::new(&game, seat, &labels[..game.players()], true);
            let mut end = state.clone();
            moves.iter().for_each(|&step| game.play_unchecked(&mut end, step));
            let open = on_turn(&game, &end, seat);
            let viewer = Viewer { may_move: open.is_some(), ..presenter.viewer() };
            let latest = presenter.table(&open.unwrap_or(end), viewer, &html! {});
            presenter.frames(state.clone(), moves, Some(0), latest)
        };
        for deal in 0..4 {
            let mut state = game.start(Deal::new(1, deal), &[]);
            while let Some(seat) = game.turn(&state) {
                let view = mover(&game, &state);
                let world = view.worlds(&mut rng).unwrap().draw_whole(view, &mut rng);
                assert_eq!(sent(seat, &state, &[]), sent(seat, &world, &[]));
                worlds += usize::from(world != state);

                let [step, other] = [(); 2].map(|()| view.legal().choose(&mut rng).unwrap());
                let known = |watcher: Seat, step: Move| {
                    let mut after = state.clone();
                    game.play_unchecked(&mut after, step);
                    let names = G::names(&Turn::new(&game, &after, Sight::Names));
                    (game.turn(&after), G::view_json(game.view(&after, watcher), names))
                };
                for watcher in Seat::all(game.players()).filter(|&watcher| watcher != seat && step != other) {
                    if known(watcher, step) == known(watcher, other) {
                        assert_eq!(sent(watcher, &state, &[step]), sent(watcher, &state, &[other]));
                        moves += 1;
                    }
                }
                game.play_unchecked(&mut state, step);
            }
        }
        [worlds, moves]
    }

    #[test]
    fn a_seat_is_sent_the_same_bytes_whatever_is_hidden_from_it() {
        let talk = Config::tournament("master").set("talk", "true").unwrap();
        for (config, hides_moves) in [
            (Config::tournament("tricks"), true),
            (Config::tournament("tricks").players(8), true),
            (Config::default().preset("hearts").unwrap(), true),
            (Config::default().preset("dealers-choice").unwrap().set("trumps", "choose").unwrap(), true),
            (talk.clone(), false),
            (talk.set("simultaneous", "true").unwrap(), true),
            (Config::tournament("solo"), false),
        ] {
            let counts: salad_base::Result<_> = for_game!(config.game_name(), G => Ok(compare::<G>(&config)));
            let [worlds, moves] = counts.unwrap();
            assert!(worlds > 8 && (moves > 8 || !hides_moves), "{worlds} worlds and {moves} moves");
        }
    }
}
