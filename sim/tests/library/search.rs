//! The searching agents: what they may see, what they play for, and that they play well.

use salad::agents::{Agent, AgentError, Playable, Search, Sight, Turn};
use salad::engine::food::Deck;
use salad::engine::master::{self, Master};
use salad::engine::solo::{self, Solo};
use salad::engine::tricks::{self, Tricks};
use salad::engine::{Deal, Move, Rng};
use salad::summary::{Privilege, Tournament};
use salad::{Config, ErrorKind, Run, Summary};

fn results(config: Config) -> Tournament {
    let Summary::Tournament(results) = Run::new(config.seed(21)).unwrap().play().unwrap() else { panic!() };
    results
}

fn table(game: &str, players: usize, agent: &str, games: u64) -> Config {
    Config::tournament(game).players(players).agents([agent, "heuristic"]).games(games)
}

#[test]
fn both_searches_beat_the_heuristic_at_tricks() {
    for (agent, players, games) in
        [("mc:worlds=64", 4, 400), ("ismcts:iterations=512", 4, 400), ("mc:worlds=64", 6, 420)]
    {
        let results = results(table("tricks", players, agent, games));
        assert!(
            results.agents[0].standing.mean_ci.unwrap()[1] < results.agents[1].standing.mean_ci.unwrap()[0],
            "{results:?}"
        );
    }
}

#[test]
fn the_cheater_is_marked_and_far_ahead() {
    for (game, players, games) in [("tricks", 4, 60), ("master", 3, 150)] {
        let results = results(table(game, players, "cheater:worlds=16", games));
        assert_eq!([results.agents[0].sees, results.agents[1].sees], [Some(Privilege::Everything), None]);
        assert!(results.agents[0].standing.win_rate_ci.unwrap()[0] > 0.5, "{results:?}");
    }
    assert_eq!(results(table("solo", 1, "cheater:worlds=1", 6)).agents[0].standing.mean, Some(60.0));
}

#[test]
fn each_goal_is_best_at_its_own_figure() {
    let figures = |goal: &str| {
        let config =
            table("tricks", 4, &format!("mc:worlds=64,goal={goal}"), 3000).hands(["all"]).set("slough", "0").unwrap();
        let figures = results(config).agents.remove(0).standing;
        (figures.mean.unwrap(), figures.win_rate.unwrap(), figures.losses.unwrap().loss_rate.unwrap())
    };
    let [points, win, safe] = ["points", "win", "avoid_last"].map(figures);
    assert!(
        points.0 < win.0 && win.1 > points.1.max(safe.1) && safe.2 < points.2.min(win.2),
        "{points:?} {win:?} {safe:?}"
    );
}

#[test]
fn the_searches_play_every_table_under_house_rules() {
    let houses = [
        ("tricks", 4..=8, &[("twin_wins", "first"), ("slough", "1")][..]),
        ("tricks", 4..=4, &[("points.kings", "-100000"), ("must_follow_suit", "false"), ("slough", "13")]),
        ("master", 2..=5, &[("talk", "true"), ("tie", "nobody"), ("win_at", "7")]),
        ("solo", 1..=1, &[("placement", "ends"), ("allow_equal", "false")]),
        ("solo", 1..=1, &[("deck", "../configs/decks/foods-with-meat.csv"), ("count_start", "false")]),
    ];
    for (game, players, rules) in houses {
        for players in players {
            let agents = ["mc:worlds=3,knowledge=blind", "ismcts:iterations=70,knowledge=expert", "cheater:worlds=1"];
            let config = Config::tournament(game).players(players).agents(agents).games(1);
            let results = results(rules.iter().fold(config, |config, (key, value)| config.set(key, value).unwrap()));
            assert_eq!(results.games as usize, if players == 1 { 3 } else { players });
        }
    }
}

/// An honest search must not look at a true state, even when it is offered one, nor remember earlier turns.
fn assert_honest<G: Playable>(game: &G) {
    let mut state = game.start(Deal::new(1, 0), &[]);
    let mut rng = Rng::new(1);
    let build = || [Search::flat(game, 20), Search::tree(game, 100)];
    let mut veterans = build();
    for _ in 0..40 {
        let Some(step) = game.legal(&state).choose(&mut rng) else { return };
        for (veteran, mut fresh) in veterans.iter_mut().zip(build()) {
            let mut moves = [[Move::default()]; 2];
            veteran.decide(&[Turn::new(game, &state, Sight::Everything)], &mut moves[0]).unwrap();
            fresh.decide(&[Turn::new(game, &state, Sight::View)], &mut moves[1]).unwrap();
            assert_eq!((moves[0], veteran.sight()), (moves[1], Sight::View));
        }
        game.play(&mut state, step).unwrap();
    }
}

#[test]
fn a_search_depends_on_its_view_alone() {
    assert_honest(&Tricks::new(&tricks::Rules::default(), 4).unwrap());
    assert_honest(&Master::new(&master::Rules::default(), 3, &Deck::default()).unwrap());
    assert_honest(&Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
}

/// Plays whatever `choose` says, and checks that it is shown nothing but its view.
struct Own(fn(&Turn<'_, Master>) -> Move);

impl Agent<Master> for Own {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            *step = self.0(turn);
            assert!(turn.true_state().is_none() && turn.names().is_none() && turn.move_name(*step).is_none());
        }
        Ok(())
    }
}

#[test]
fn a_users_own_agent_enters_a_tournament() {
    let config = |choose| {
        Config::tournament("master")
            .define("own", move |_: &Master| Own(choose))
            .agents(["own:label=x", "heuristic"])
            .games(200)
    };
    let mut like_random = results(config(|turn| turn.legal().choose(&mut turn.rng()).unwrap()));
    assert!(std::mem::take(&mut like_random.agents[0].could_remember));
    assert_eq!(like_random, results(Config::tournament("master").agents(["random:label=x", "heuristic"]).games(200)));

    let failure = |choose| Run::new(config(choose)).unwrap().play().unwrap_err();
    let illegal = failure(|_| Move::new(9));
    assert!(illegal.kind() == ErrorKind::Failure && illegal.to_string().contains("move 9 is not legal"), "{illegal}");
    assert!(failure(|_| panic!("a bug of the user's")).to_string().contains("panicked"));
    assert!(
        Run::new(config(|_| Move::new(0)).game("tricks"))
            .is_err_and(|error| error.to_string().contains("another game"))
    );
}
