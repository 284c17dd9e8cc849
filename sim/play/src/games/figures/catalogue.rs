//! Finds a figure's definition by the name that a summary has for it.

use std::sync::LazyLock;

use itertools::Itertools;
use salad_stats::numbers::shown;
use salad_stats::summary::Figure;

use super::{About, BalanceFigures, table, talk};
use crate::games::each_game;

/// Every figure of every game.
pub static ALL: LazyLock<Vec<About>> = LazyLock::new(|| {
    let all = table::FIGURES.iter().map(|figure| figure.about).chain(each_game!(G => of_game::<G>()).concat());
    let all = all.chain(talk::FIGURES.iter().map(|figure| figure.about));
    // Games may share a figure.
    all.unique_by(|about| (about.name, about.title)).collect()
});

fn of_game<G: BalanceFigures>() -> Vec<About> {
    G::FIGURES.iter().map(|figure| figure.about).chain(G::ITEM_FIGURES.iter().map(|figure| figure.about)).collect()
}

/// Whether the figure of this name has an item for each card or food.
pub fn is_itemised(name: &str) -> bool {
    each_game!(G => G::ITEM_FIGURES.iter().any(|figure| figure.about.name == name)).contains(&true)
}

/// What the catalogue says of a figure that a summary holds.
pub trait Described {
    /// `None` for a figure that a later version wrote.
    fn about(&self) -> Option<&'static About>;
    fn title(&self) -> &str;
    /// The figure's item, such as a seat or a card, as a reader would call it.
    fn item_name(&self) -> String;
    /// The value and its interval, as text.
    fn shown(&self) -> [String; 2];
    fn is_share(&self) -> bool;
}

impl Described for Figure {
    fn about(&self) -> Option<&'static About> {
        ALL.iter().find(|about| about.name == self.figure)
    }

    fn title(&self) -> &str {
        self.about().map_or(&self.figure, |about| about.title)
    }

    fn item_name(&self) -> String {
        let item = self.item.as_deref().unwrap_or_default();
        self.about().map_or_else(|| item.to_owned(), |about| (about.item_name)(item))
    }

    fn shown(&self) -> [String; 2] {
        shown(self.is_share(), self.value, self.ci)
    }

    fn is_share(&self) -> bool {
        let of_standings = ["ahead_rate", "title", "last_food", "wrong_pair"];
        self.about().map_or(of_standings.contains(&self.figure.as_str()), |about| about.share)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn every_figure_has_a_name_of_its_own_and_is_in_the_manual() {
        let manual = std::fs::read_to_string("../../docs/reference/figures.md").unwrap();
        assert!(super::ALL.iter().map(|about| about.name).all_unique());
        for about in super::ALL.iter() {
            assert!(manual.contains(&format!("`{}`", about.name)), "docs/reference/figures.md lacks {}", about.name);
        }
    }
}
