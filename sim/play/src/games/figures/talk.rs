//! The figures of table talk: what each agent says, and what its claims cause.
//!
//! In Salad Master with talk, a speaker may tell another seat, the listener, which of the listener's foods is best for
//! the round's objective. That claim may be the truth or a lie, or the speaker may stay silent.
//!
//! A listener who plays the food that was named might have played that food anyway. So each claim is compared with the
//! same position without the claim, and only the difference counts.

use itertools::iproduct;
use salad_stats::jackknife::Readings;

use super::table::TableSetup;
use super::{About, Counted, Counts, ItemLayout, Sentence, each};

/// What a speaker said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Said {
    Truth,
    Lie,
    Silence,
}

/// The name of each kind of [`Said`], in order.
pub(crate) const KINDS: [&str; 3] = ["truth", "lie", "silence"];

/// One seat's turn to speak, and what it changed.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// The numbers of the two agents.
    pub speaker: usize,
    pub listener: usize,
    pub said: Said,
    /// Each effect is 1 if the event happened only with the claim, -1 if only without it, and 0 otherwise.
    pub(crate) effects: Effects,
}

/// For three events: the listener plays the food named, the listener takes the objective, and the speaker takes it.
pub(crate) type Effects = [i8; 3];

type TalkFigure = Counted<TableSetup, [Claim]>;

pub const FIGURES: &[TalkFigure] = &[AGENT_CLAIMS, LISTENER_FOLLOWS, LISTENER_TAKES, SPEAKER_TAKES];

/// The counters of one agent and one kind of claim, in order.
const COUNTERS: [&str; 5] = ["spoken", "heard", "caused_follows", "caused_takes", "caused_own_takes"];

const AGENT_CLAIMS: TalkFigure = TalkFigure {
    about: About::share("agent_claims", "What each agent says").chart(
        Some("share of its claims"),
        ItemLayout::Rows,
        Sentence::Greatest { lead: "The commonest", gloss: "" },
    ),
    counters: |seating| {
        let agents = (0..seating.labels.len()).filter(|_| seating.measures_talk);
        each(&COUNTERS, iproduct!(agents, KINDS).map(|(agent, kind)| format!("{agent}.{kind}")))
    },
    count: |_, claims, counters| {
        let rows = counters.as_chunks_mut::<{ COUNTERS.len() }>().0;
        for &Claim { speaker, listener, said, effects } in claims {
            let [follows, takes, own_takes] = effects.map(i128::from);
            let [spoken, .., caused_own_takes] = &mut rows[KINDS.len() * speaker + said as usize];
            *spoken += 1;
            *caused_own_takes += own_takes;
            let [_, heard, caused_follows, caused_takes, _] = &mut rows[KINDS.len() * listener + said as usize];
            *heard += 1;
            *caused_follows += follows;
            *caused_takes += takes;
        }
    },
    // With only one agent, the game's own figure `claims` says the same, so this one is left out.
    read: |seating, counts, readings| {
        for (agent, label) in seating.labels.iter().enumerate().filter(|_| seating.labels.len() > 1) {
            let spoken = KINDS.map(|kind| counts.of("spoken", format!("{agent}.{kind}")));
            for (kind, own) in KINDS.iter().zip(spoken) {
                readings.rate(Some(&format!("{label}: {kind}")), own, spoken.iter().sum());
            }
        }
    },
};

const LISTENER_FOLLOWS: TalkFigure = effect(
    "listener_follows",
    "What a claim adds to the chance that the listener plays the food named",
    |seating, counts, readings| read_effect(seating, counts, readings, "caused_follows", "heard"),
);

const LISTENER_TAKES: TalkFigure = effect(
    "listener_takes",
    "What a claim adds to the listener's chance of the objective",
    |seating, counts, readings| read_effect(seating, counts, readings, "caused_takes", "heard"),
);

const SPEAKER_TAKES: TalkFigure = effect(
    "speaker_takes",
    "What a claim adds to the speaker's own chance of the objective",
    |seating, counts, readings| read_effect(seating, counts, readings, "caused_own_takes", "spoken"),
);

const fn effect(
    name: &'static str,
    title: &'static str,
    read: fn(&TableSetup, &Counts<'_>, &mut Readings),
) -> TalkFigure {
    let words = ["Clearly more likely", "Clearly less likely", "No kind of claim clearly changes that chance."];
    let axis = Some("change from the same position without the claim");
    let about =
        About::share(name, title).items(after).chart(axis, ItemLayout::Rows, Sentence::Against { par: |_| 0.0, words });
    TalkFigure { about, counters: |_| Vec::new(), count: |_, _, _| {}, read }
}

/// For each agent, the mean effect of the truth and of a lie: the counter `caused` over the counter `claims`.
fn read_effect(seating: &TableSetup, counts: &Counts<'_>, readings: &mut Readings, caused: &str, claims: &str) {
    for ((agent, label), kind) in iproduct!(seating.labels.iter().enumerate(), &KINDS[..2]) {
        let [caused, claims] = [caused, claims].map(|counter| counts.of(counter, format!("{agent}.{kind}")));
        readings.mean(Some(&format!("{label}: {kind}")), caused / claims);
    }
}

/// Turns the item `naive: lie` into "naive, after a lie".
fn after(item: &str) -> String {
    let (agent, kind) = item.rsplit_once(": ").unwrap_or_default();
    format!("{agent}, after {}", if kind == "truth" { "the truth" } else { "a lie" })
}
