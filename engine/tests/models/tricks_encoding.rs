//! Holds the observations of `tricks` equal to its views.

use salad_engine::tricks::{Players, Rules, Tricks};
use salad_engine::{Deal, Encoded, Game, Rng, Seat};

use crate::tricks::{RANKS, sorted, texts};

#[test]
fn an_observation_says_what_the_view_does() {
    let game = Tricks::new(&Rules::default(), 8).unwrap().only_hands(&["all"]).unwrap();
    let mut state = game.start(Deal::new(1, 0), &[]);
    let mut rng = Rng::new(1);
    for _ in 0..24 + 8 + 3 {
        let step = game.legal(&state).choose(&mut rng).unwrap();
        game.play(&mut state, step).unwrap();
    }
    let view = game.view(&state, game.turn(&state).unwrap());
    let mut row = vec![0.0; game.observation_size()];
    Tricks::encode(view, &mut row);
    let mut rest = &row[..];
    let parts: std::collections::HashMap<_, _> =
        game.layout().into_iter().map(|(name, length)| (name, rest.split_off(..length).unwrap())).collect();
    let listed = |part: &str| {
        let names = "CDHS".chars().flat_map(|suit| RANKS.chars().map(move |rank| format!("{rank}{suit}")));
        sorted(names.zip(parts[part]).flat_map(|(name, &copies)| vec![name; copies as usize]).collect())
    };
    assert_eq!([listed("held"), listed("elsewhere")], [texts(view.held().iter()), texts(view.elsewhere().iter())]);
    let trick: std::collections::BTreeSet<_> = view.trick().iter().map(|play| play.card).collect();
    assert_eq!(listed("trick"), texts(trick.into_iter().chain([view.winning().unwrap().card])));
    assert!((parts["card_points"][2 * 13 + 10] - 0.3).abs() < 1e-6 && parts["phase"] == [0.0, 1.0, 0.0]);
    assert_eq!(
        parts["seats"].chunks(5).map(|seat| seat[0]).collect::<Vec<_>>(),
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
    );
}

#[test]
fn version_2_says_who_played_what_in_order_at_any_table() {
    let mut rules = Rules::default();
    rules.removed.insert(Players(2), Vec::new());
    rules.places.insert(Players(2), vec![0, 1]);
    let mut rng = Rng::new(2);
    let mut layouts = std::collections::BTreeSet::new();
    for players in [2, 4, 7, 8] {
        let game =
            Tricks::new(&rules, players).unwrap().only_hands(&["all", "solitaire"]).unwrap().with_encoding(2).unwrap();
        layouts.insert(game.layout());
        let [history, played_by] = ["history", "played_by"].map(|part| game.part(part).unwrap());
        let mut state = game.start(Deal::new(1, 0), &[]);
        let mut row = vec![0.0; game.observation_size()];
        while let Some(step) = game.legal(&state).choose(&mut rng) {
            game.play(&mut state, step).unwrap();
            let viewer = rng.below(players);
            let view = game.view(&state, Seat::new(viewer));
            Tricks::encode(view, &mut row);
            let mut events = vec![0.0; history.len()];
            let mut planes = vec![0.0; played_by.len()];
            for (order, play) in view.plays().iter().enumerate() {
                let place = (play.seat.index() + players - viewer) % players;
                let action = 13 * play.card.suit() as usize + play.card.rank() as usize;
                events[3 * order..][..2].copy_from_slice(&[place as f32 + 1.0, action as f32 + 1.0]);
                planes[52 * place + action] += 1.0;
            }
            view.passes().for_each(|(_, laid)| events[3 * laid + 2] += 1.0);
            assert_eq!([&row[history.clone()], &row[played_by.clone()]], [&events, &planes]);
        }
    }
    assert_eq!(layouts.len(), 1);
}
