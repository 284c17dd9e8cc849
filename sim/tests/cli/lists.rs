//! What `agents`, `rules` and `completions` say is true of the program.

use crate::Sandbox;
use crate::bad_input::assert_refused;

#[test]
fn the_rules_of_a_game_are_a_config_of_its_defaults() {
    let sandbox = Sandbox::new();
    let all = sandbox.exits(0, "rules").0;
    for game in ["tricks", "master", "solo"] {
        let page = sandbox.exits(0, &format!("rules {game}")).0;
        sandbox.write("c.toml", &page);
        sandbox.exits(0, &format!("tournament --config c.toml --games 4 --seed 1 --out {game}-listed"));
        sandbox.exits(0, &format!("tournament {game} --games 4 --seed 1 --out {game}"));
        let saved = sandbox.read(&format!("{game}/run.toml"));
        assert_eq!(sandbox.read(&format!("{game}-listed/run.toml")), saved);
        let [listed, saved] = [&page, &saved].map(|text| text.parse::<toml::Table>().unwrap());
        assert!(saved["rules"].as_table().unwrap().keys().all(|key| listed["rules"].get(key).is_some()));
        assert!(all.contains(&page) && !page.contains("\n# \n"), "a key has no meaning:\n{page}");
    }
    assert_refused(&sandbox, "rules trick", "did you mean \"tricks\"");
}

#[test]
fn the_manual_has_every_rule_key() {
    use salad::engine::{RuleSet, master, solo, tricks};
    let manual = std::fs::read_to_string("../docs/reference/rules.md").unwrap();
    for (key, _) in [tricks::Rules::KEYS, master::Rules::KEYS, solo::Rules::KEYS].concat() {
        assert!(
            [format!("`{key}`"), format!("`{key} = "), format!("\n{key} = ")].iter().any(|name| manual.contains(name)),
            "docs/reference/rules.md lacks {key}"
        );
    }
}

#[test]
fn the_agents_have_the_options_and_defaults_that_are_listed() {
    let sandbox = Sandbox::new();
    let page = sandbox.exits(0, "agents").0;
    let choices = |line: &str| {
        let refusal = sandbox.exits(2, line).1;
        refusal.trim().rsplit("are: ").next().unwrap().split(", ").map(str::to_owned).collect::<Vec<_>>()
    };
    for agent in choices("tournament tricks nobody") {
        assert!(page.contains(&format!("\n  {agent} ")), "{agent}");
        let rest = if agent == "exec" { ",cmd=python3" } else { "" };
        for game in if agent == "naive" { ["master", "solo"] } else { ["tricks", "master"] } {
            for option in choices(&format!("tournament {game} {agent}:none=1{rest}")) {
                assert!(page.contains(&format!("  {option}  ")), "{agent}:{option}");
            }
        }
    }
    for (agent, option) in [("mc", "worlds"), ("ismcts", "iterations")] {
        let defaults = page.split(&format!("  {option}  ")).nth(1).unwrap().split(" *").next().unwrap();
        let games = ["tricks --hand all --games 4", "master --games 4", "solo --games 8"];
        for (game, default) in games.into_iter().zip(defaults.trim().split(", ")) {
            let [listed, bare] = [format!(",{option}={default}"), String::new()].map(|option| {
                sandbox.summary(&format!("tournament {game} {agent}:label=a{option} heuristic --seed 1"))
            });
            assert_eq!(listed, bare);
        }
    }
}

#[test]
fn every_shell_gets_a_script() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(Sandbox::new().exits(0, &format!("completions {shell}")).0.contains("explain"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_games_agents_and_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.exits(0, "completions bash").0);
    for (typed, expected) in [
        ("tou", "tournament"),
        ("play tri", "tricks"),
        ("rules ma", "master"),
        ("tournament tricks heu", "heuristic"),
        ("play tricks --hand no_k", "no_kings"),
        ("solo --knowledge ke", "keen"),
        ("replay run 1 --ex", "--explain"),
    ] {
        let script = format!(
            "source ./script; COMP_WORDS=(salad {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _salad salad ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        let output = std::process::Command::new("bash").args(["-c", &script]).current_dir(sandbox.path("")).output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap().trim(), expected);
    }
}
