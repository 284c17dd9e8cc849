//! A sweep, with a line for each agent in each cell.

use itertools::Itertools;
use salad_base::Result;
use salad_base::text::{counted, plain, tabulated};
use salad_play::games;
use salad_play::games::figures::catalogue::Described;
use salad_play::games::figures::overview;
use salad_stats::numbers::{rate, setting, shown};
use salad_stats::summary::{Figure, Sweep, SweepResult};

use super::{footnotes, with_legend};

pub(super) fn sweep(sweep: &Sweep) -> Result<Vec<String>> {
    let (sweep, long_values) = sweep.with_short_values();
    let Some(first) = sweep.cells.first() else { return Ok(Vec::new()) };
    let game = &first.results.game;
    let facts = games::facts(game)?;
    let cells = sweep.cells.iter();
    let keys = |rest: &[&'static str]| first.set.keys().map(String::as_str).chain(rest.iter().copied()).collect_vec();
    let values = |cell: &SweepResult| cell.set.values().map(plain).collect_vec();
    let find = |figures: &[Figure], name: &str, item: Option<&str>| {
        figures
            .iter()
            .find(|figure| figure.figure == name && figure.item.as_deref() == item)
            .map(Figure::shown)
            .unwrap_or_default()
    };

    let wins = first.results.players > 1 && cells.clone().any(|cell| cell.results.agents.len() > 1);
    let agents = cells.clone().flat_map(|cell| {
        cell.results.agents.iter().map(move |agent| {
            let own = &agent.standing;
            let change = |name: &str| find(&cell.differences, name, Some(&agent.agent));
            let mut row = values(cell);
            row.push(agent.marked().with_signs());
            row.extend(own.mean.map(|mean| shown(false, mean, own.mean_ci)).unwrap_or_default());
            row.extend(change("mean"));
            row.extend(
                [rate(own.win_rate, own.win_rate_ci), change("win_rate")].into_iter().flatten().filter(|_| wins),
            );
            row
        })
    });
    let settings = cells.clone().map(|cell| (setting(&cell.set), &cell.results.balance[..])).collect_vec();
    let header = ["agent", facts.score.name, "", "change", "", "wins", "", "change", ""];
    let mut sections = vec![
        format!(
            "{game}: {} on the same {}, seed {}\nA change is from the first cell, deal by deal. Brackets hold 95% intervals.\n{}",
            counted(sweep.cells.len(), "cell"),
            counted(first.results.deals, "deal"),
            sweep.seed,
            facts.score.meaning
        ),
        with_legend(overview::table("cell", &settings)),
        tabulated(&keys(&header[..if wins { 9 } else { 5 }]), agents),
    ];
    let losses = cells.clone().flat_map(|cell| {
        cell.results.agents.iter().filter_map(move |agent| {
            let own = agent.standing.losses.as_ref()?;
            let change = find(&cell.differences, "loss_rate", Some(&agent.agent));
            let figures = [rate(own.loss_rate, own.loss_rate_ci), change].into_iter().flatten();
            Some(values(cell).into_iter().chain([agent.marked().with_signs()]).chain(figures).collect())
        })
    });
    sections.extend(
        (wins && facts.lowest_wins()).then(|| tabulated(&keys(&["agent", "losses", "", "change", ""]), losses)),
    );
    if let Some((second, heading)) = facts.sweep_figure {
        let rows = cells.clone().map(|cell| {
            let both = |name: &str| [&cell.results.balance, &cell.differences].map(|figures| find(figures, name, None));
            values(cell).into_iter().chain(["winning_margin", second].into_iter().flat_map(both).flatten()).collect()
        });
        sections.push(tabulated(&keys(&["winner's lead", "", "change", "", heading, "", "change", ""]), rows));
    }
    sections.push(long_values.join("\n"));
    sections.push(footnotes(cells.flat_map(|cell| &cell.results.agents).map(|agent| agent.marked())));
    Ok(sections)
}
