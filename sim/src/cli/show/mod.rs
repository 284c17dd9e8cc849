//! Results as tables and bars for a terminal.

mod solo;
mod sweep;
mod tournament;

use itertools::Itertools;

use crate::base::Result;
use crate::games::facts;
use crate::stats::caveat::Marked;
use crate::stats::summary::Summary;

pub(crate) fn summary(summary: &Summary) -> Result<String> {
    let sections = match summary {
        Summary::Tournament(results) => tournament::tournament(facts(&results.game)?, results),
        Summary::Solo(results) => solo::solo(results),
        Summary::Comparison(results) => tournament::comparison(facts(&results.results.game)?, results),
        Summary::Sweep(results) => sweep::sweep(results)?,
    };
    Ok(sections.iter().filter(|section| !section.is_empty()).join("\n\n") + "\n")
}

fn footnotes<'a>(agents: impl Iterator<Item = Marked<'a>>) -> String {
    agents
        .flat_map(|agent| agent.caveats)
        .unique()
        .map(|caveat| format!("{} {}", caveat.sign, caveat.footnote))
        .join("\n")
}
