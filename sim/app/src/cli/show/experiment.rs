//! The results of a tuning, and the account of a strategy.

use salad_base::Result;
use salad_play::games;
use salad_studies::strategy::summary::Strategy;
use salad_studies::tune::summary::Tuning;

use super::{joined, table, with_legend};

pub(crate) fn tuning(tuning: &Tuning, setting: &str) -> String {
    let mut sections = vec![tuning.findings().join("\n"), table(tuning.goals_table(&tuning.before, &tuning.best))];
    if let [before, best] = &tuning.checks[..] {
        sections.push(format!("With the agents of the check\n{}", table(tuning.goals_table(before, best))));
    }
    if !tuning.alternatives.is_empty() {
        sections.push(format!("The nearest trade-offs\n{}", table(tuning.trade_offs_table())));
    }
    sections.extend([with_legend(tuning.overview()), tuning.method().replace(" The", "\nThe")]);
    joined(sections, setting)
}

pub(crate) fn strategy(strategy: &Strategy, setting: &str) -> Result<String> {
    let mut sections = vec![strategy.findings().join("\n")];
    for topic in games::facts(&strategy.game)?.topics {
        let rows = strategy.habits_table(topic);
        sections.extend((rows.len() > 1).then(|| format!("{}\n{}", topic.title, table(rows).trim_start_matches('\n'))));
    }
    sections.push(format!("What a simple rule costs: {}\n{}", strategy.axis(), table(strategy.prices_table())));
    sections.push(format!("The simple player is {}\n{}", strategy.simple.agent, strategy.method()));
    Ok(joined(sections, setting))
}
