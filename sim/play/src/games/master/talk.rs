//! Finds what each claim of a game caused, by asking the listener what it would have played without that claim.
//!
//! In a claim, a speaker names one of the foods of its listener, the left neighbour, as the best to play.

use salad_agents::{Agent, AgentError, Table, Turn};
use salad_engine::food::Food;
use salad_engine::master::{Aim, Master, Objective, Phase, Round, State};
use salad_engine::{Game, Move, Seat};

use crate::games::figures::talk::{Claim, Effects, Said};

type Agents = [Box<dyn Agent<Master>>];

/// Whether a speaker named its listener's best food. `round` is as the speaker sees it.
///
/// The result is `None` in a round for a "second" objective, where the best food is a matter of opinion.
pub(super) fn said(round: Round<'_>, speaker: Seat, listener: Seat) -> Option<Said> {
    let Objective { aim, nutrient } = round.objective();
    let merit = |food: Food<'_>| food.place(nutrient).map(|place| if aim == Aim::Least { !place } else { place });
    let best = round.slots(listener).flatten().filter_map(merit).max();
    let kind = |named| if merit(named) == best { Said::Truth } else { Said::Lie };
    (aim != Aim::Second).then(|| round.claim(speaker).map_or(Said::Silence, kind))
}

/// Adds every claim of a finished game to `claims`. `state` is the game's start, and `table` has recorded its moves.
pub(super) fn find_claims(
    game: &Master,
    mut state: State,
    table: &Table<Master>,
    agents: &mut Agents,
    claims: &mut Vec<Claim>,
) -> Result<(), AgentError> {
    for &step in table.moves() {
        let listener = game.turn(&state).unwrap_or_default();
        let speaker = listener.right(game.players());
        let view = game.view(&state, speaker);
        let round = view.round().filter(|_| view.phase() == Phase::Play);
        if let Some(said) = round.and_then(|round| said(round, speaker, listener)) {
            let effects = match said {
                Said::Silence => Effects::default(),
                _ => effects(game, &state, step, table, agents)?,
            };
            claims.push(Claim { speaker: table.agent(speaker), listener: table.agent(listener), said, effects });
        }
        game.play_unchecked(&mut state, step);
    }
    Ok(())
}

/// The effects of the claim that the seat to move has heard. `played` is the move that the seat then made. Each effect
/// is -1, 0 or 1: the change in whether the named food is played, the listener takes the objective, and the speaker
/// takes it.
///
/// Every agent has the same random stream with the claim and without it, so chance alone makes no difference.
fn effects(
    game: &Master,
    state: &State,
    played: Move,
    table: &Table<Master>,
    agents: &mut Agents,
) -> Result<Effects, AgentError> {
    let listener = game.turn(state).unwrap_or_default();
    let speaker = listener.right(game.players());
    let mut decide = |state: &State| {
        let agent = &mut agents[table.agent(game.turn(state).unwrap_or_default())];
        let mut step = [Move::default()];
        agent.decide(&[Turn::new(game, state, agent.sight())], &mut step).map(|()| step[0])
    };
    let mut without = state.clone();
    without.forget_claim(speaker);
    let instead = decide(&without)?;
    if instead == played {
        return Ok(Effects::default());
    }
    game.play_unchecked(&mut without, instead);
    while game.view(&without, listener).phase() == Phase::Play {
        let step = decide(&without)?;
        game.play_unchecked(&mut without, step);
    }

    let view = game.view(state, listener);
    let named = view.round().and_then(|round| round.advised_slot(listener)).map(Move::new);
    let events = |step: Move, end: &State| {
        let winner = game.view(end, listener).rounds().nth(view.rounds().len() - 1).and_then(Round::winner);
        [Some(step) == named, winner == Some(listener), winner == Some(speaker)].map(i8::from)
    };
    let [with, without] = [events(played, &table.state), events(instead, &without)];
    Ok(std::array::from_fn(|event| with[event] - without[event]))
}
