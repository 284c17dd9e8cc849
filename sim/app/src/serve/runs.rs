//! The host's list of the runs in the server's folder, and the page that steps through one game of a run.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use maud::{Markup, html};
use salad_base::{Error, Result, require};
use salad_engine::Seat;
use salad_play::games::{SimGame, for_game};
use salad_play::session::Session;
use salad_play::session::judge::Judge;
use salad_runs::config::Config;
use salad_runs::run::replay::Replay;
use salad_runs::store::{self, OPTIONS};

use super::Refusal;
use super::fields::FormFields;
use super::frames::Presenter;
use crate::report;
use crate::serve::board::Board;

const MOST_LISTED: usize = 200;

/// The name of each run, the newest first. A symbolic link could lead out of the folder, so it does not count as a run.
fn names(runs: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(runs).map_err(|cause| Error::cannot_read(runs, cause))?.flatten();
    let folders = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.path().join(OPTIONS).is_file());
    let dated = folders
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.file_name().into_string().ok()?)));
    Ok(dated.sorted().rev().map(|(_, name)| name).collect())
}

/// The folder of the run that a request names. The name is only compared with the runs' names, never used as a path.
pub(super) fn find(runs: &Path, fields: &FormFields) -> Result<PathBuf, Refusal> {
    let name = names(runs)?.into_iter().find(|name| fields.get("run") == Some(name));
    name.map(|name| runs.join(name)).ok_or_else(Refusal::not_found)
}

pub(super) fn list(runs: &Path) -> Result<Markup> {
    let names = names(runs)?;
    Ok(html! {
        p.aside { @if names.is_empty() { "There are none yet" } @else if names.len() > MOST_LISTED { "The newest " (MOST_LISTED) } @else { "All that are" }
            " in the folder " code { (runs.display()) } "." }
        ul.list { @for name in names.iter().take(MOST_LISTED) {
            @let options = store::saved_options(&runs.join(name)).unwrap_or_default();
            @let [command, game] = ["command", "game"].map(|key| options.get(key).and_then(toml::Value::as_str).unwrap_or_default());
            @let has_results = command == "train" || store::is_complete(&runs.join(name));
            li { form action="report" {
                input type="hidden" name="run" value=(name);
                span { (name) small { (report::facts_of(&runs.join(name)).map_or(game, |facts| facts.title)) " " (command) @if !has_results { ", with no results yet" } } }
                @if has_results { button { "Report" } }
                @if has_results && !["train", "check", "tune", "strategy"].contains(&command) { button formaction="game" { "Games" } }
            } }
        } }
    })
}

/// A page's title and content: one position of a game, as the seat to move saw it.
pub(super) fn step(folder: &Path, fields: &FormFields) -> Result<(String, Markup)> {
    let config = Config::of_run(folder)?;
    let number = fields.number("game")?.unwrap_or(0);
    let content =
        for_game!(config.game_name(), G => position(&Replay::<G>::open(folder, &config, number)?, number, fields))?;
    Ok((format!("Game {number} of {}", fields.get("run").unwrap_or_default()), content))
}

fn position<G: SimGame + Board>(replay: &Replay<G>, number: u64, fields: &FormFields) -> Result<Markup> {
    let game = replay.game();
    let moves = replay.moves();
    let after: usize = fields.number("after")?.unwrap_or(0);
    require!(after <= moves.len(), "the game has {} moves", moves.len());
    let session = Session::without_agents(game, replay.start().clone()).after(&moves[..after])?;
    let state = session.state();
    let presenter = Presenter::new(game, session.turn().unwrap_or(Seat::new(0)), replay.agents(), false);
    let judge = Judge::new(game, None, None)?.of_game();
    let advice = moves.get(after).map(|_| judge.best_in_time(|judge| session.advice(judge))).transpose()?;
    let hidden = |name: &str, value: &str| html! { input type="hidden" name=(name) value=(value); };
    let run = hidden("run", fields.get("run").unwrap_or_default());
    Ok(html! {
        @for notice in replay.notices() { p.aside { "Note: " (notice) "." } }
        form.actions action="game" {
            (run) (hidden("game", &number.to_string()))
            button name="after" value=(after.saturating_sub(1)) disabled[after == 0] data-key="ArrowLeft" { "‹ Back" }
            span { @if after < moves.len() { "Move " (after + 1) " of " (moves.len()) } @else { "The end" } }
            button.primary name="after" value=(after + 1) disabled[after == moves.len()] data-key="ArrowRight" { "Next ›" }
        }
        div.position { (presenter.table(state, presenter.viewer(), &html! {
            @if let Some((advice, judge)) = advice { (presenter.values(state, &advice, &judge, &moves[after..=after])) }
        })) }
        form.actions action="game" {
            (run)
            label { "Game " input.short name="game" inputmode="numeric" value=(number); }
            label { "after move " input.short name="after" inputmode="numeric" value="0"; }
            button { "Go" }
        }
    })
}
