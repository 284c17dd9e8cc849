//! What each figure is called, for people.

/// A figure's name in files, its title, and whether it is a share.
const FIGURES: [(&str, &str, bool); 25] = [
    ("mean", "Mean score", false),
    ("win_rate", "Games won", true),
    ("loss_rate", "Games lost", true),
    ("decisions", "Moves in a game", false),
    ("ties", "Games with a shared win", true),
    ("winning_margin", "The winner's lead", false),
    ("seat_wins", "Wins by seat, against an even share", true),
    ("seat_score", "Score by seat, against the table's mean", false),
    ("result_from", "Where a result comes from", true),
    ("comebacks", "The winner was last at halfway", true),
    ("last_hand_changes_winner", "The last hand changes the winner", true),
    ("last_hand_changes_loser", "The last hand changes the loser", true),
    ("hand_spread", "Each hand's share of the spread in final scores", true),
    ("leader_wins", "How often the leader after each hand wins", true),
    ("card_points", "What a dealt card costs", false),
    ("rounds", "Rounds in a game", false),
    ("ties_decide", "Rounds decided by the tie rule", true),
    ("place_takes", "Objectives taken, by place in the order of play", true),
    ("objective_takes", "How often the seat that chooses an objective takes it", true),
    ("objective_chosen", "How often a face-up objective is chosen", true),
    ("claims", "What seats say", true),
    ("listener_takes", "How often the listener takes the objective", true),
    ("listener_follows", "How often the listener plays the food named", true),
    ("food_wins", "What a dealt food adds to a seat's wins", true),
    ("food_takes", "How often a played food takes the objective", true),
];

pub(crate) fn title(figure: &str) -> &str {
    FIGURES.iter().find(|(name, ..)| *name == figure).map_or(figure, |(_, title, _)| title)
}

pub(crate) fn is_share(figure: &str) -> bool {
    FIGURES.iter().any(|&(name, _, share)| name == figure && share)
}
