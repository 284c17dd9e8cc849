//! `salad completions`: a script with which a shell completes commands, flags, games and agents.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use salad_engine::food::{Knowledge, Profile};
use salad_engine::solo::NutrientRule;
use salad_play::games::{self, Records, each_game};
use salad_play::roster;
use salad_runs::plan::usual_game;

use super::args::Cli;

pub(super) fn script(shell: Shell) -> String {
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(with_words));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "salad", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Gives an argument the words to complete. Only the script gets these lists, because the real parsers accept more,
/// such as `mc:worlds=64` for an agent.
fn with_words(arg: Arg) -> Arg {
    let names = arg.get_value_names().unwrap_or_default().iter().map(|name| name.as_str()).collect::<Vec<_>>();
    let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
    let words: Vec<String> = match (arg.get_id().as_str(), &names[..]) {
        (_, ["GAME AGENT"]) => owned([games::names(), roster::names()].concat()),
        (_, ["GAME"]) => owned(games::names()),
        (_, ["AGENT"]) => owned(roster::names()),
        ("hand", _) => each_game!(G => usual_game::<G>().map_or(Vec::new(), |game| game.hand_names())).concat(),
        ("preset", _) => owned(games::preset_names()),
        ("knowledge", _) => {
            [Profile::people().knowledge()].iter().chain(Knowledge::LEVELS).map(ToString::to_string).collect()
        }
        ("nutrient", _) => NutrientRule::ALL.iter().map(ToString::to_string).collect(),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(words))
}
