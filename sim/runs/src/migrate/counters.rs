//! Names the counters in a checkpoint of format 1, which stores them by position. These are the counters of the balance
//! figures, such as each seat's advantage.

use itertools::iproduct;
use salad_play::games::SimGame;
use salad_play::games::figures::each;

/// The name of each counter in such a checkpoint's rows, for a run of the `game` with so many `agents`.
pub(crate) fn format_1_counters<G: SimGame>(game: &G, agents: usize) -> Vec<String> {
    let plain = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
    let objectives = iproduct!(["most", "least", "second"], ["calorie", "protein", "carbohydrate", "fiber"]);
    let kinds_of_claim = ["truth", "lie", "silence"].iter().filter(|_| game.has_talk());
    let own = match G::NAME {
        "tricks" => vec![
            plain(&["comebacks", "new_winner", "new_loser"]),
            each(&["hand_spread", "leader_wins"], 0..game.hand_count()),
        ],
        "master" => vec![
            plain(&["rounds", "tied_rounds"]),
            each(
                &["offered", "chosen", "chooser_takes"],
                objectives.map(|(aim, nutrient)| format!("{aim} {nutrient}")),
            ),
            each(&["place_takes"], 0..5),
            each(&["claims", "listener_takes", "listener_follows"], kinds_of_claim),
        ],
        _ => Vec::new(),
    };
    [
        plain(&["games", "deals", "ties", "decisions", "margin", "squares", "deal_squares"]),
        each(&["seat_score", "seat_wins"], 0..game.players()),
        own.concat(),
        each(&["agent_seats", "agent_score", "agent_wins"], 0..agents),
    ]
    .concat()
}

/// The figures that have a tally for each card or food. Such a checkpoint has one list, in which their tallies
/// alternate.
pub(crate) fn format_1_items(game: &str) -> &'static [&'static str] {
    match game {
        "tricks" => &["card_points"],
        "master" => &["food_wins", "food_takes"],
        _ => &[],
    }
}
