//! The titles of `solo` as the rulebook's chart has them.

use salad_base::text::grouped;

use super::{Share, Spread};
use crate::interval::count_interval;
use crate::numbers::rate;

impl Spread {
    /// For each title, from the lowest: the games that earned it or a higher one.
    pub fn reached(&self) -> Vec<Share> {
        let at_least = |place: usize| self.titles[place..].iter().map(|title| title.games).sum::<u64>();
        let share = |(place, title): (usize, &Share)| {
            let [games, all] = [at_least(place), at_least(0)];
            // Every game reaches the lowest title, so that share is exact.
            let rate_ci = count_interval(games, all, 1).filter(|_| place > 0);
            Share { name: title.name.clone(), games, rate: games as f64 / all.max(1) as f64, rate_ci }
        };
        self.titles.iter().enumerate().map(share).collect()
    }

    /// A header, and a row for each title: its scores, how often it is earned, and how often it is reached.
    pub fn chart(&self) -> Vec<Vec<String>> {
        let header = ["score", "title", "games", "earned", "this or higher"].map(str::to_owned).into();
        let rows = self.titles.iter().zip(self.reached()).enumerate().map(|(place, (title, reached))| {
            let shown = |share: &Share| rate(Some(share.rate), share.rate_ci).join(" ").trim_end().to_owned();
            vec![self.scores_of_title(place), title.name.clone(), grouped(title.games), shown(title), shown(&reached)]
        });
        [header].into_iter().chain(rows).collect()
    }

    /// The scores that earn the title at this place, such as `6-10` or `21+`. Empty if the summary does not say.
    pub fn scores_of_title(&self, place: usize) -> String {
        match *self.title_starts.get(place..).unwrap_or_default() {
            [] => String::new(),
            [from] => format!("{from}+"),
            [from, next, ..] if next <= from => "none".to_owned(),
            [from, next, ..] if next == from + 1 => from.to_string(),
            [from, next, ..] => format!("{from}-{}", next - 1),
        }
    }
}
