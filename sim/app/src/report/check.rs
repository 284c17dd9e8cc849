//! The document of `salad check`: what is wrong with a game, what would cure it, and what is sound.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::Facts;
use salad_play::games::narration::capital;
use salad_stats::interval::by_width;
use salad_stats::numbers::{estimate, rate};
use salad_studies::check::summary::{Answer, Cure, Finding, PanelPlayer, PlayerValue, Verdict};
use salad_studies::check::topic::{TOPICS, Topic};

use super::phrases::{brief, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

/// The most further items that a finding names.
const NAMED: usize = 4;

pub(crate) fn document(facts: &Facts, verdict: &Verdict) -> Document {
    let page = Page { verdict, has_several_tables: !verdict.players.iter().map(|own| own.table).all_equal() };
    let groups = page.groups();
    let mut findings = groups.iter().map(|group| page.finding(group)).collect_vec();
    findings.extend(page.listed("Sound", &verdict.sound, |topic| topic.when_sound));
    let unsettled = page.listed("Too close to call", &verdict.unsettled, |topic| topic.name);
    findings.extend(unsettled.map(|sentence| sentence + " More --games may settle that."));
    findings.extend(page.without_votes());

    let mut sections = vec![page.panel(), page.topics(&groups)];
    sections.extend(groups.iter().map(|group| page.chart(group[0])));
    let thresholds = TOPICS.into_iter().filter(|topic| page.answers().any(|own| own.topic == topic.name));
    let thresholds = thresholds.map(|topic| row(topic.name, [topic.threshold, topic.reason].map(Entry::words)));
    sections.push(Section::new("The thresholds").details(DataTable::new(["topic", "a flaw", "why"], thresholds)));
    let outcome = match groups.len() {
        _ if verdict.sound.is_empty() && groups.is_empty() => "no verdict".to_owned(),
        0 => "no flaw found".to_owned(),
        flaws => counted(flaws, "flaw"),
    };
    let method = format!(
        "{}, seed {}. Brackets hold 95% intervals. Those of the topics are wider, to allow for how many are tested.",
        counted(verdict.games, "game"),
        verdict.seed
    );
    let title = format!("Checking {}: {outcome}", facts.title);
    Document { title, method: vec![method], findings, sections, ..Document::default() }
}

struct Page<'a> {
    verdict: &'a Verdict,
    has_several_tables: bool,
}

/// An answer's item as a reader would call it. Empty for a topic without items.
fn item_name(answer: &Answer) -> String {
    let item = answer.item.as_deref().unwrap_or_default();
    Topic::named(&answer.topic).filter(|_| !item.is_empty()).map_or(item.to_owned(), |topic| topic.item_name(item))
}

/// The players' lowest and highest value, as in `31.0% to 33.5%`.
fn range<'a>(values: impl Iterator<Item = &'a PlayerValue>) -> String {
    let ends = values.map(|own| own.value).minmax().into_option();
    ends.into_iter().flat_map(<[f64; 2]>::from).map(|end| brief(true, end)).dedup().join(" to ")
}

/// What a cure does to the figure that was at fault, and to the other figures.
fn effects(Cure { after, side_effects, .. }: &Cure) -> String {
    let after = after.as_ref().and_then(|after| {
        // A slow player has few fresh deals, so the sentence quotes the player that measured the figure best.
        let best = after.values.iter().min_by(|a, b| by_width(a.ci, b.ci))?;
        let item = after.item.as_ref().map(|_| format!(" for {}", item_name(after))).unwrap_or_default();
        let [value, threshold] = [with_interval(rate(Some(best.value), best.ci)), brief(true, after.threshold)];
        Some(format!("On fresh deals, the figure{item} is then {value}, against a threshold of {threshold}."))
    });
    let unchanged = side_effects.is_empty().then(|| "Nothing else that was measured changes much.".to_owned());
    after.iter().chain(side_effects).chain(&unchanged).join(" ")
}

impl Page<'_> {
    fn answers(&self) -> impl Iterator<Item = &Answer> {
        let Verdict { findings, sound, unsettled, .. } = self.verdict;
        findings.iter().map(|own| &own.answer).chain(unsettled).chain(sound)
    }

    /// The findings that are told together: those of one topic at one table, which the panel agrees on or does not.
    fn groups(&self) -> Vec<Vec<&Finding>> {
        let key = |own: &Finding| (own.answer.topic.clone(), own.answer.table, own.agreed);
        let findings = &self.verdict.findings;
        let group = |wanted| findings.iter().filter(|own| key(own) == wanted).collect();
        findings.iter().map(key).unique().map(group).collect()
    }

    /// Words such as " with 4 or 5 players", unless that is every table that was checked.
    fn at(&self, tables: &[usize]) -> String {
        let is_everywhere = self.verdict.players.iter().all(|own| tables.contains(&own.table));
        if is_everywhere { String::new() } else { format!(" with {} players", tables.iter().join(" or ")) }
    }

    fn finding(&self, group: &[&Finding]) -> String {
        let Finding { answer, agreed, text, cure } = group[0];
        let table = self.has_several_tables.then(|| format!("With {} players:", answer.table));
        let others = group[1..].iter().take(NAMED).map(|Finding { answer, .. }| {
            format!("{} ({})", item_name(answer), range(answer.values.iter().filter(|own| own.shows)))
        });
        let others = others.chain((group.len() > NAMED + 1).then(|| format!("{} more", group.len() - NAMED - 1)));
        let others = (group.len() > 1).then(|| format!("The same goes for {}.", others.format(", ")));
        let finding = table.into_iter().chain([text.clone()]).chain(others).join(" ");
        match cure {
            Some(cure) => format!("{finding}\n  Cure: {}\n  {}", cure.flags, effects(cure)),
            None if *agreed => {
                format!("{finding}\n  None of the obvious cures clearly works. `salad tune` searches further.")
            }
            None => finding,
        }
    }

    /// A sentence that lists the topics of some answers, each in the `words` given for it.
    fn listed(&self, lead: &str, answers: &[Answer], words: fn(&Topic) -> &str) -> Option<String> {
        let topics = TOPICS.into_iter().filter_map(|topic| {
            let tables = answers.iter().filter(|own| own.topic == topic.name).map(|own| own.table).collect_vec();
            (!tables.is_empty()).then(|| format!("{}{}", words(topic), self.at(&tables)))
        });
        (!answers.is_empty()).then(|| format!("{lead}: {}.", topics.format("; ")))
    }

    fn without_votes(&self) -> Vec<String> {
        let players = &self.verdict.players;
        let left_out = players.iter().filter(|own| !own.votes).unique_by(|own| &own.agent).map(|first| {
            let tables = players.iter().filter(|own| own.agent == first.agent && !own.votes).map(|own| own.table);
            let why = first.why.as_deref().unwrap_or_default();
            format!("{} has no vote{}: {why}.", first.agent, self.at(&tables.collect_vec()))
        });
        left_out.collect()
    }

    fn agents(&self) -> impl Iterator<Item = &str> {
        self.verdict.players.iter().map(|own| own.agent.as_str()).unique()
    }

    fn panel(&self) -> Section {
        let tables = self.verdict.players.chunk_by(|a, b| a.table == b.table).map(|players| {
            let entry = |own: &PanelPlayer| Entry::Estimate(estimate(own.competence, own.ci.filter(|[a, b]| a < b), 2));
            row(players[0].table, players.iter().map(entry))
        });
        let has_no_scale = self.verdict.players.iter().any(|own| own.votes && own.competence.is_none());
        let no_scale = "Where that search gains nothing clear over random play, there is no competence to measure, and a \
                        player votes unless it does worse than random.";
        Section::new("The panel's competence")
            .table(DataTable::new(["players"].into_iter().chain(self.agents()), tables))
            .say("0 is random play, and 1 is level with the search mc:worlds=64.")
            .say(if has_no_scale { no_scale } else { "" })
    }

    /// A row for each topic, with the item that is worst. The terminal has room for one table size only.
    fn topics(&self, groups: &[Vec<&Finding>]) -> Section {
        let Verdict { sound, unsettled, players, .. } = self.verdict;
        let voters = players.iter().filter(|own| own.votes).map(|own| own.agent.as_str()).unique().collect_vec();
        let flawed = groups.iter().map(|group| (&group[0].answer, if group[0].agreed { "flaw" } else { "for some" }));
        let answers =
            flawed.chain(unsettled.iter().map(|own| (own, "too close"))).chain(sound.iter().map(|own| (own, "sound")));
        let rows = answers.map(|(answer, outcome)| {
            let values = voters.iter().map(|&agent| match answer.values.iter().find(|own| own.agent == agent) {
                Some(own) => Entry::Estimate(rate(Some(own.value), own.ci)),
                None => Entry::number("-"),
            });
            let side = Topic::named(&answer.topic).map_or("", Topic::flawed_side);
            let words =
                [item_name(answer), outcome.into(), side.to_owned() + &brief(true, answer.threshold)].map(Entry::words);
            row(format!("{}{}", answer.topic, self.at(&[answer.table])), words.into_iter().chain(values))
        });
        let table = DataTable::new(["topic", "item", "verdict", "flawed if"].into_iter().chain(voters.clone()), rows);
        let section = Section::new("Each topic, as each player shows it");
        if self.has_several_tables {
            return section.details(table);
        }
        section.table(table).say(
            "For luck and simple_strategy, the figure is how often a player finishes ahead of a random or a simple one. \
             Higher is better, and one player above the line is enough.",
        )
    }

    /// Each player's value for a finding, and with its cure.
    fn chart(&self, finding: &Finding) -> Section {
        let answer = &finding.answer;
        let after = finding.cure.as_ref().and_then(|cure| cure.after.as_ref());
        let marks = |answer: &Answer, series: usize, suffix: &str| {
            let mark =
                |own: &PlayerValue| Mark { series, ..Mark::new(format!("{}{suffix}", own.agent), own.value, own.ci) };
            answer.values.iter().map(mark).collect_vec()
        };
        let marks =
            [marks(answer, 1, ""), after.map(|after| marks(after, 0, ", with the cure")).unwrap_or_default()].concat();
        let topic = Topic::named(&answer.topic);
        let is_favourable = answer.values.iter().any(|own| own.shows && own.value > 0.0) || answer.topic != "seats";
        let threshold = if is_favourable { answer.threshold } else { -answer.threshold };
        let chart = Chart::new(Plot::Dots(marks), topic.map_or("", |topic| topic.measures), true);
        let title = [capital(&answer.topic.replace('_', " ")), item_name(answer)];
        Section::new(title.iter().filter(|part| !part.is_empty()).join(": ") + &self.at(&[answer.table]))
            .chart(chart.baseline(threshold).caption("The upright line is the threshold."))
            .say(topic.map_or("", |topic| topic.threshold))
    }
}
