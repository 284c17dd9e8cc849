//! Results that are known beforehand: the solo figures, the heuristic's sense, and how often intervals cover.

use std::ops::RangeInclusive;

use salad::engine::food::Knowledge;
use salad::engine::solo::NutrientRule;
use salad::summary::{Interval, SoloResult, Standing, Tournament};
use salad::{Config, Run, Summary};

fn tournament(config: Config) -> Tournament {
    let Summary::Tournament(results) = Run::new(config).unwrap().play().unwrap() else { panic!() };
    results
}

fn solo(config: Config) -> Vec<SoloResult> {
    let Summary::Solo(results) = Run::new(config.seed(11)).unwrap().play().unwrap() else { panic!() };
    results.cells
}

fn with(config: Config, rules: &[(&str, &str)]) -> Config {
    rules.iter().fold(config, |config, (key, value)| config.set(key, value).unwrap())
}

/// A deck with no two values equal.
fn untied_deck() -> tempfile::NamedTempFile {
    let rows: String = (1..=30).map(|n| format!("food {n},{n}0,{n},{n},{n}\n")).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), format!("name,calorie,protein,carbohydrate,fiber\n{rows}")).unwrap();
    file
}

#[test]
fn random_solo_reaches_k_once_in_k_factorial() {
    let deck = untied_deck();
    let games = 200_000.0;
    let cells = solo(
        Config::solo()
            .agents(["random"])
            .deck(deck.path())
            .knowledge([Knowledge::BLIND])
            .nutrients([NutrientRule::Choose])
            .games(games as u64),
    );
    let mut chance = 1.0;
    for k in 1..=7 {
        chance /= f64::from(k);
        let reached = cells[0].spread.scores.range(k..).map(|(_, count)| count).sum::<u64>() as f64;
        assert!((reached - games * chance).abs() <= 4.0 * (games * chance * (1.0 - chance)).sqrt(), "{k}: {reached}");
    }
}

#[test]
fn the_solo_heuristic_reaches_the_reference_means() {
    let cells = solo(
        Config::solo()
            .agents(["heuristic"])
            .nutrients([NutrientRule::Calorie])
            .knowledge(Knowledge::LEVELS[..5].to_vec())
            .games(20_000),
    );
    for (cell, reference) in cells.iter().zip([2.58, 4.28, 5.87, 8.43, 14.77]) {
        let [low, high] = cell.mean_ci.unwrap();
        assert!((cell.mean.unwrap() - reference).abs() < 1.2 * (high - low), "{cell:?}");
    }
}

#[test]
fn perfect_knowledge_empties_any_deck() {
    for deck in ["../engine/data/foods.csv", "../configs/decks/foods-with-meat.csv"] {
        let cells = solo(Config::solo().agents(["heuristic"]).deck(deck).knowledge([Knowledge::PERFECT]).games(100));
        assert!(cells.iter().all(|cell| cell.spread.scores == [(60, 100)].into()), "{deck}");
    }
}

/// Of 600 intervals at 95%, the number that cover the truth is outside this range about once in 4,000 times.
const ABOUT_95: RangeInclusive<usize> = 549..=588;

fn covered(truth: f64, intervals: impl Iterator<Item = Option<Interval>>) -> usize {
    intervals.filter(|interval| interval.is_some_and(|[low, high]| (low..=high).contains(&truth))).count()
}

/// How many of 600 small runs cover the figures of a large one: mean and win rate, of an agent and of a seat.
fn master_coverage(agents: &[&str]) -> Vec<usize> {
    let run = |seed, games| {
        tournament(Config::tournament("master").players(3).agents(agents.to_vec()).games(games).threads(1).seed(seed))
    };
    let truth = run(u64::MAX, 120_000);
    let samples = (0..600).map(|seed| run(seed, 180)).collect::<Vec<_>>();
    let whose: [fn(&Tournament) -> &Standing; 2] = [|run| &run.agents[0].standing, |run| &run.seats[0].standing];
    let both = |figures: fn(&Tournament) -> &Standing| {
        [
            covered(figures(&truth).mean.unwrap(), samples.iter().map(|run| figures(run).mean_ci)),
            covered(figures(&truth).win_rate.unwrap(), samples.iter().map(|run| figures(run).win_rate_ci)),
        ]
    };
    whose.into_iter().flat_map(both).collect()
}

#[test]
fn intervals_cover_95_percent() {
    let deck = untied_deck();
    let solo = |seed| {
        tournament(Config::tournament("solo").agents(["random"]).deck(deck.path()).games(300).threads(1).seed(seed))
    };
    let solo = covered(std::f64::consts::E - 1.0, (0..600).map(|seed| solo(seed).agents[0].standing.mean_ci));
    // The rotations of a deal are far from independent, which is what the deal as the unit is for.
    let master = master_coverage(&["heuristic", "heuristic:knowledge=keen"]);
    assert!(master.iter().chain([&solo]).all(|count| ABOUT_95.contains(count)), "{solo} {master:?}");
}

/// The tables come in a fixed cycle, but the intervals count their differences as chance, so they can only be wider.
#[test]
fn intervals_cover_at_least_95_percent_with_more_agents_than_seats() {
    let master = master_coverage(&["heuristic", "random", "heuristic:knowledge=blind", "heuristic:knowledge=keen"]);
    assert!(master.iter().all(|count| count >= ABOUT_95.start()), "{master:?}");
}

#[test]
fn the_tricks_heuristic_follows_the_points() {
    let houses: [&[(&str, &str)]; 6] = [
        &[],
        &[
            ("points", "{trick=-5, hearts=-5, queens=-25, kings=-50, last_trick=-75}"),
            ("places.4", "[50, 0, -75, -100]"),
        ],
        &[
            ("points", "{tens=100000, 3C=70000, spades=1}"),
            ("hands", "[{name='a', counts=['tens', 'spades']}, {name='b', counts=['3C']}]"),
        ],
        &[("points", "{JD=-100, hearts=10, QS=130}"), ("hands", "[{name='a', counts=['JD', 'hearts', 'QS']}]")],
        &[("must_follow_suit", "false"), ("slough", "0")],
        &[("twin_wins", "first"), ("slough", "6")],
    ];
    for (rules, players) in houses.into_iter().zip([4, 4, 5, 6, 7, 8]) {
        let results = tournament(with(
            Config::tournament("tricks").agents(["heuristic", "random"]).players(players).games(1200).seed(12),
            rules,
        ));
        for (ours, theirs) in results.agents[0].hands.iter().zip(&results.agents[1].hands) {
            assert!(ours.mean_ci.unwrap()[1] < theirs.mean_ci.unwrap()[0], "{rules:?}: {ours:?} against {theirs:?}");
        }
    }
}

#[test]
fn points_on_removed_cards_change_nothing() {
    let [none, huge] = ["0", "100000"].map(|twos| {
        let rules = [("points.twos", twos), ("hands", "[{name='a', counts=['twos', 'queens']}]")];
        tournament(with(
            Config::tournament("tricks").agents(["heuristic", "random"]).players(6).games(600).seed(1),
            &rules,
        ))
    });
    assert_eq!(none, huge);
}

#[test]
fn the_master_heuristic_uses_what_it_sees_and_what_it_is_told() {
    let wins = |agents: [&str; 2], players, rules: &[(&str, &str)]| {
        let config = Config::tournament("master").agents(agents).players(players).games(24_000).seed(13);
        tournament(with(config, rules)).agents[0].standing.win_rate_ci.unwrap().map(|rate| rate * players as f64)
    };
    for players in 2..=5 {
        assert!(wins(["heuristic", "random"], players, &[])[0] > 1.5);
        assert!(
            wins(["heuristic:knowledge=blind", "random"], players, &[])[0] > 1.0,
            "the others' foods alone are worth something"
        );
    }
    let talk = [("talk", "true")];
    let [deaf, told, fooled] =
        [("trust=0.3333", "honesty=1"), ("label=a", "honesty=1"), ("trust=1", "honesty=0")].map(|(ours, theirs)| {
            wins(
                [&format!("heuristic:knowledge=novice,honesty=0.3333,{ours}"), &format!("heuristic:{theirs}")],
                3,
                &talk,
            )
        });
    assert!(told[0] > deaf[1] && fooled[1] < deaf[0], "{told:?} {deaf:?} {fooled:?}");
}

/// The heuristic loses about one game in 7,000 to three random players, so most of these runs see no loss.
#[test]
fn the_interval_of_a_rare_loss_covers() {
    let run = |seed, games| {
        let config = Config::tournament("tricks").agents(["heuristic", "random"]).figures(salad::Figures::None);
        tournament(config.games(games).seed(seed)).agents.swap_remove(0).standing.losses.unwrap()
    };
    let samples: Vec<_> = (1..=400).map(|seed| run(seed, 800)).collect();
    let truth = samples.iter().map(|losses| losses.loss_rate.unwrap()).sum::<f64>() / 400.0;
    let covered = covered(truth, samples.iter().map(|losses| losses.loss_rate_ci));
    assert!(truth > 0.0 && covered >= 380, "{covered} of 400 cover {truth}");
}

/// The heuristic seldom takes the last trick. So the mean of `random`, and its distance from the heuristic, vary only by
/// a few large events.
#[test]
fn the_intervals_of_means_that_vary_by_a_few_large_events_cover() {
    let run = |seed, games| {
        let config = Config::tournament("tricks").hands(["last_trick"]).agents(["heuristic", "random"]);
        tournament(config.games(games).threads(1).seed(seed))
    };
    let truth = run(u64::MAX, 200_000);
    let samples: Vec<_> = (0..600).map(|seed| run(seed, 200)).collect();
    let means = samples.iter().map(|run| run.agents[1].standing.mean_ci).filter(Option::is_some);
    let differences = samples.iter().map(|run| run.head_to_head[0].difference_ci).filter(Option::is_some);
    let given = means.clone().count();
    let counts = [
        covered(truth.agents[1].standing.mean.unwrap(), means),
        covered(truth.head_to_head[0].difference, differences),
    ];
    println!("{counts:?} of {given}");
    assert!(given > 300 && counts.iter().all(|count| 100 * count >= 93 * given), "{counts:?} of {given}");
}
