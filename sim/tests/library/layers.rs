//! Imports point one way. Cargo holds the crates to that, and these tests hold the modules within each crate.

use std::path::{Path, PathBuf};

/// Each crate's top modules. A module may import only from the modules before it.
const ORDER: &[(&str, &[&str])] = &[
    ("tables", &["decks", "profiles"]),
    ("play", &["spec", "games", "environment", "bots", "roster", "compiled", "session"]),
    ("runs", &["config", "migrate", "plan", "aggregate", "store", "executor", "run"]),
    ("studies", &["fit", "record", "training", "experiment", "competence", "strategy", "tune", "check", "benchmark"]),
    ("app", &["document", "report", "serve", "cli"]),
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The files of a crate's modules, each with its code. Comments and unit tests may name anything, so they are left out.
fn code(name: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(name).join("src");
    let files = sources(&root).into_iter().map(|path| {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&root).unwrap().with_extension(""), code.join("\n"))
    });
    files.filter(|(path, _)| !path.starts_with("lib") && !path.ends_with("tests")).collect()
}

/// What a file imports that it may not.
fn upward_imports(order: &[&str], file: &Path, code: &str) -> Vec<String> {
    let own = file.iter().next().unwrap().to_str().unwrap();
    let place = order.iter().position(|module| *module == own).unwrap_or_else(|| panic!("{own} is not in ORDER"));
    // `$crate` is for the users of an exported macro.
    let code = code.replace("$crate", "");
    let named = code.split("crate::").skip(1).flat_map(|path| {
        let first =
            |path: &str| path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
        match path.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').map(first).collect(),
            None => vec![first(path)],
        }
    });
    // A name from the crate's root is in no module, and could stand for anything.
    let mut found: Vec<String> = named.filter(|name| !order[..=place].contains(&name.as_str())).collect();
    let to_the_root = "super::".repeat(file.iter().filter(|part| *part != "mod").count());
    found.extend(code.contains(&to_the_root).then_some(to_the_root));
    found
}

#[test]
fn imports_point_down() {
    for (name, order) in ORDER {
        for (file, code) in code(name) {
            assert_eq!(upward_imports(order, &file, &code), [""; 0], "in {name}: {}", file.display());
        }
    }
}

#[test]
fn every_way_of_importing_upward_is_seen() {
    let upward = |line| upward_imports(&["config", "plan", "run"], Path::new("plan/cell"), line).len();
    for line in ["use crate::run::Run;", "use crate::{config, run};", "crate::Config::solo()", "super::super::run"] {
        assert_eq!(upward(line), 1, "{line}");
    }
    assert_eq!(upward("use crate::config::Config; use super::Outline;"), 0);
}

/// `solo` is left out, because `salad solo` is a command of its own.
#[test]
fn only_a_games_own_files_and_the_list_name_the_game() {
    for game in ["tricks", "master"] {
        // The counters of format 1 never change, and nor does the benchmark's suite.
        let allowed = [
            &format!("games/{game}"),
            &format!("serve/board/{game}"),
            "games/mod",
            "migrate/counters",
            "benchmark/suite",
        ];
        for (file, code) in ORDER.iter().flat_map(|(name, _)| code(name)) {
            let is_named = [format!("\"{game}\""), format!("::{game}::")].iter().any(|name| code.contains(name));
            assert!(
                !is_named || allowed.iter().any(|place| file.starts_with(place)),
                "{} names {game}",
                file.display()
            );
        }
    }
}
