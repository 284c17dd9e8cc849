//! The legal moves as a numbered list, and what a person's answer picks from it.

use itertools::Itertools;
use salad_engine::Move;

use super::{Lines, Narrate, Voice};

pub(crate) const HOW_TO_ANSWER: &str = "Type a number from the list, or the start of a name.";

pub(crate) fn lines<G: Narrate>(game: &G, state: &G::State, voice: Voice) -> Lines {
    let entry = |(place, step): (usize, Move)| format!("{:>3}) {}", place + 1, game.option(state, step, voice));
    let entries: Vec<String> = game.legal(state).iter().enumerate().map(entry).collect();
    entries.chunks(G::MOVES_A_LINE).map(|entries| entries.join(" ")).collect()
}

/// The move with this number in the list. Returns `None` if the text is not a number.
pub(crate) fn by_number<G: Narrate>(game: &G, state: &G::State, typed: &str) -> Option<Result<Move, String>> {
    let digits = typed.trim_end_matches([')', '.']);
    let legal = game.legal(state);
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| {
        let step = digits.parse::<usize>().ok().and_then(|number| legal.iter().nth(number.checked_sub(1)?));
        step.ok_or_else(|| format!("The list goes from 1 to {}.", legal.len()))
    })
}

/// The move that a person has typed: its number, its name, the start of its name, or the start of any word in its name.
pub fn by_name<G: Narrate>(game: &G, state: &G::State, typed: &str, voice: Voice) -> Result<Move, String> {
    if let Some(numbered) = by_number(game, state, typed) {
        return numbered;
    }
    let options = game.legal(state).iter().map(|step| (step, game.option(state, step, voice)));
    let options: Vec<(Move, String)> = options.unique_by(|(_, name)| name.clone()).collect();
    let wanted = folded(typed);
    let ways: [&dyn Fn(&str) -> bool; 4] =
        [&|name| name == typed, &|name| folded(name) == wanted, &|name| folded(name).starts_with(&wanted), &|name| {
            folded(name).contains(&format!(" {wanted}"))
        }];
    for fits in ways.into_iter().filter(|_| !wanted.is_empty()) {
        match &options.iter().filter(|(_, name)| fits(name)).collect_vec()[..] {
            [] => {}
            [(step, _)] => return Ok(*step),
            several => return Err(format!("That could be {}.", several.iter().map(|(_, name)| name).join(", or "))),
        }
    }
    Err("That is not on the list.".to_owned())
}

/// The text in lower case, without accents or punctuation.
pub(crate) fn folded(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase();
    plain.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join(" ")
}
