//! Deals with rows that share a name, since each card of a deck needs a name of its own.

use std::collections::HashSet;

use itertools::Itertools;
use salad_engine::food::{FoodCard, Nutrient};

use super::FoodRow;
use crate::decks::reading::{LeftOut, ReadingReport, Renamed};

/// A card's four values, as a key to sort by.
fn values(card: &FoodCard) -> [u64; 4] {
    // The bits of numbers that are not negative sort as the numbers do.
    std::array::from_fn(|nutrient| card.value(Nutrient::ALL[nutrient]).to_bits())
}

/// Keeps one of each set of identical rows. Foods that share a name but differ in value become "Rice (1)", "Rice (2)"
/// and so on. They are numbered in the order of their values, so that the order of the rows changes no deal.
pub(crate) fn tell_apart(foods: Vec<FoodRow<'_>>, report: &mut ReadingReport) -> Vec<FoodCard> {
    let taken: HashSet<&str> = foods.iter().map(|food| food.card.name.as_str()).collect();
    let sorted = foods.iter().sorted_by_key(|food| (&food.card.name, values(&food.card), food.row)).collect_vec();
    let mut kept = Vec::new();
    for namesakes in sorted.chunk_by(|a, b| a.card.name == b.card.name) {
        let name = &namesakes[0].card.name;
        let differ = namesakes.iter().any(|food| food.card != namesakes[0].card);
        let mut new_names = (1_u64..).map(|n| format!("{name} ({n})")).filter(|new| !taken.contains(new.as_str()));
        for copies in namesakes.chunk_by(|a, b| a.card == b.card) {
            let row = copies[0].row;
            let mut card = copies[0].card.clone();
            if differ {
                card.name = new_names.next().unwrap_or_default();
                report.renamed.push(Renamed { row, name: name.clone(), became: card.name.clone() });
            }
            kept.push((row, card));
            let repeats = copies[1..].iter().map(|copy| LeftOut::new(copy.row, name, format!("it repeats row {row}")));
            report.left_out.extend(repeats);
        }
    }
    report.renamed.sort_by_key(|renamed| renamed.row);
    kept.into_iter().sorted_by_key(|&(row, _)| row).map(|(_, card)| card).collect()
}
