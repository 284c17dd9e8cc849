//! The declarer's moves in words: picking a hand, naming the trumps, and naming the rank that starts the rows of
//! solitaire. The declarer is the first seat of a deal.

use itertools::Itertools;
use salad_engine::tricks::{Card, Declaration, Phase, Quota, Rank, State, Suit, Tricks};
use salad_engine::{Move, View};

use super::cards::SIGNS;
use super::rules::{hand_name, stakes, times};
use crate::games::narration::{Lines, Voice, menu, mover};

/// How many ranks fit a line of 80 columns.
const RANKS_A_LINE: usize = 7;

pub(super) fn option(game: &Tricks, declaration: Declaration) -> String {
    match declaration {
        Declaration::Hand(place) => game.hands().get(place).map(hand_name).unwrap_or_default(),
        Declaration::LayoutStart(rank) => rank.to_string(),
        _ => game.declaration_name(declaration).unwrap_or_default(),
    }
}

/// The hands that are open to the declarer, by their places in the game's list. It is for the phase of picking a hand.
pub fn open_hands(view: View<'_, Tricks>) -> impl Iterator<Item = usize> {
    view.game().open_hands(view.picks()).iter().filter_map(|step| match Declaration::of(step) {
        Some(Declaration::Hand(place)) => Some(place),
        _ => None,
    })
}

/// What counts in a hand that is open, and how often the hand can still be picked if the game has it more than once.
pub fn about_pick(view: View<'_, Tricks>, place: usize) -> String {
    let game = view.game();
    let left = view.picks_left(view.this_hand().first())[place];
    let left = match game.quotas()[place] {
        Quota::Shared(times) | Quota::Each(times) if times > 1 => format!("; {left} left"),
        _ => String::new(),
    };
    stakes(game, &game.hands()[place]) + &left
}

/// The list of legal moves. A rank is listed under its own sign, because a seven with the number 6 would mislead.
pub(super) fn list(game: &Tricks, state: &State, voice: Voice) -> Lines {
    let view = mover(game, state);
    match view.phase() {
        Phase::ChooseHand => {
            let name = |place: usize| hand_name(&game.hands()[place]);
            let width = open_hands(view).map(|place| name(place).chars().count()).max().unwrap_or(0);
            let entry = |(number, place)| format!("{number:>3}) {:<width$}  {}", name(place), about_pick(view, place));
            (1..).zip(open_hands(view)).map(entry).collect()
        }
        Phase::ChooseRank => {
            let ranks = Rank::ALL.iter().filter(|&&rank| view.legal().contains(Declaration::LayoutStart(rank).into()));
            let entries = ranks.map(|&rank| format!("{:>3}) {rank}", rank_sign(rank))).collect_vec();
            entries.chunks(RANKS_A_LINE).map(|entries| entries.join(" ")).collect()
        }
        _ => menu::lines(game, state, voice),
    }
}

/// A rank as a card shows it, such as `7`, `10` or `J`.
pub fn rank_sign(rank: Rank) -> String {
    if rank == Rank::Ten { "10".to_owned() } else { rank.letter().to_string() }
}

/// The declaration that a person means by a typed line, or a sentence that says why the line means none.
pub(super) fn understand(game: &Tricks, state: &State, typed: &str, voice: Voice) -> Result<Move, String> {
    let view = mover(game, state);
    match view.phase() {
        Phase::ChooseRank => {
            let rank = rank(typed).ok_or("That is not a rank. Type 2 to 10, j, q, k or a.")?;
            let step = Some(Declaration::LayoutStart(rank).into()).filter(|&step| view.legal().contains(step));
            step.ok_or_else(|| format!("With this deck, the rows cannot start from the {rank}."))
        }
        Phase::ChooseTrumps => menu::by_number(game, state, typed).unwrap_or_else(|| {
            let suit = suit(typed).ok_or("That is not a suit. Type c, d, h or s.")?;
            Ok(Declaration::Trumps(suit).into())
        }),
        _ => why_closed(view, typed).map_or_else(|| menu::by_name(game, state, typed, voice), Err),
    }
}

/// If `typed` is the whole name of a hand that is not open, says why. The name must not be taken for the start of
/// another hand's.
fn why_closed(view: View<'_, Tricks>, typed: &str) -> Option<String> {
    let game = view.game();
    let wanted = Some(menu::folded(typed)).filter(|wanted| wanted.contains(char::is_alphabetic))?;
    let is_named = |place: &usize| menu::folded(game.hands()[*place].name()) == wanted;
    let place = (0..game.hands().len()).find(is_named).filter(|_| !open_hands(view).any(|open| is_named(&open)))?;
    let name = hand_name(&game.hands()[place]);
    Some(match game.quotas()[place] {
        Quota::Each(count) => format!("You have already picked {name} {}, which is the limit.", times(count)),
        Quota::Shared(count) if view.picks_left(view.seat())[place] == 0 => {
            format!("The table has already played {name} {}, which is the limit.", times(count))
        }
        _ => "You need your remaining turns for the hands that every seat must pick.".to_owned(),
    })
}

/// Reads a suit from its sign, its name or the start of its name, such as `♥`, `Hearts` or `h`.
pub fn suit(word: &str) -> Option<Suit> {
    let word = word.trim().trim_end_matches(['\u{fe0e}', '\u{fe0f}']).to_lowercase();
    let fits = |suit: &Suit| suit.name().starts_with(&word) || word == SIGNS[*suit as usize].to_string();
    Suit::ALL.iter().copied().filter(fits).exactly_one().ok()
}

/// Reads a rank from its sign, its number or the start of its name, such as `J`, `11`, `7s` or `seven`. An ace is 1 or 14.
pub fn rank(word: &str) -> Option<Rank> {
    let word = word.trim().trim_end_matches([')', '.']).to_lowercase();
    let by_number = || match word.trim_end_matches('s').parse::<usize>().ok()? {
        1 => Some(Rank::Ace),
        number => Rank::ALL.get(number.checked_sub(2)?).copied(),
    };
    let by_name = || Rank::ALL.iter().copied().filter(|rank| rank.name().starts_with(&word)).exactly_one().ok();
    format!("{word}C").parse().map(Card::rank).ok().or_else(by_number).or_else(by_name)
}

/// The sentence that tells everyone what the seat of `view` has declared.
pub(super) fn story(view: View<'_, Tricks>, declaration: Declaration, voice: Voice) -> String {
    let game = view.game();
    let named = option(game, declaration);
    voice.bold(match declaration {
        Declaration::Hand(place) => {
            format!("{} {named}: {}.", voice.does(view.seat(), "pick"), stakes(game, &game.hands()[place]))
        }
        Declaration::Trumps(_) => format!("{} {named} as trumps.", voice.does(view.seat(), "name")),
        _ => format!("{} the rows from the {named}.", voice.does(view.seat(), "start")),
    })
}

/// How many moves the declarer had to choose from in its latest declaration of this deal, or `None` before the first.
pub(super) fn latest_options(view: View<'_, Tricks>) -> Option<usize> {
    let game = view.game();
    let suits_or_ranks = game.hands()[view.hand_index()].declarations().len();
    match view.phase() {
        Phase::ChooseHand => None,
        phase if !phase.is_declaring() && suits_or_ranks > 0 => Some(suits_or_ranks),
        _ => view.picks().split_last().map(|(_, earlier)| game.open_hands(earlier).len()),
    }
}
