//! The layers of `src`, as `docs/architecture.md` draws them. No module imports from its own layer or a higher one.

use std::path::{Path, PathBuf};

/// Lowest first.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["stats", "decks", "profiles", "spec"],
    &["games", "environment"],
    &["bots", "session", "fit"],
    &["roster"],
    &["config"],
    &["migrate"],
    &["plan"],
    &["aggregate"],
    &["executor"],
    &["store"],
    &["run"],
    &["training", "record", "experiment"],
    &["tune", "strategy"],
    &["report"],
    &["serve"],
    &["cli", "fuzz"],
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each module's files, from `src`, with their lines of code. Comments and unit tests may name anything.
fn code() -> Vec<(PathBuf, String)> {
    let files = sources(Path::new("src")).into_iter().map(|path| {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix("src").unwrap().with_extension(""), code.join("\n"))
    });
    files
        .filter(|(path, _)| !path.starts_with("lib") && !path.starts_with("main") && !path.ends_with("tests"))
        .collect()
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// What a file imports that it may not.
fn upward_imports(file: &Path, code: &str) -> Vec<String> {
    let own = file.iter().next().unwrap().to_str().unwrap();
    let level = layer(own).unwrap_or_else(|| panic!("{own} is in no layer"));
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
    // A name from the crate's root is in no layer, and could stand for anything.
    let mut found: Vec<String> =
        named.filter(|name| name != own && layer(name).is_none_or(|other| other >= level)).collect();
    let to_the_root = "super::".repeat(file.iter().filter(|part| *part != "mod").count());
    found.extend(code.contains(&to_the_root).then_some(to_the_root));
    found
}

#[test]
fn imports_point_down() {
    for (file, code) in code() {
        assert_eq!(upward_imports(&file, &code), [""; 0], "in {}", file.display());
    }
}

#[test]
fn every_way_of_importing_upward_is_seen() {
    for line in ["use crate::cli::tell;", "use crate::{base, run};", "crate::Config::solo()", "super::super::cli"] {
        assert_eq!(upward_imports(Path::new("plan/cell"), line).len(), 1, "{line}");
    }
    assert!(upward_imports(Path::new("plan/cell"), "use crate::base::Error; use super::Outline;").is_empty());
}

/// `solo` is left out, because `salad solo` is a command of its own. So are the counters of format 1, which never change.
#[test]
fn only_its_folder_and_the_list_name_a_game() {
    for game in ["tricks", "master"] {
        let home = Path::new("games").join(game);
        let may_name =
            |file: &Path| file.starts_with(&home) || ["games/mod", "migrate/counters"].map(Path::new).contains(&file);
        for (file, code) in code().into_iter().filter(|(file, _)| !may_name(file)) {
            let named = [format!("\"{game}\""), format!("::{game}::")].iter().any(|name| code.contains(name));
            assert!(!named, "{} names {game}", file.display());
        }
    }
}

#[test]
fn the_manual_draws_these_layers() {
    let manual = std::fs::read_to_string("../docs/architecture.md").unwrap();
    let diagram = manual.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let drawn = diagram.lines().filter_map(|line| line.split('│').nth(1));
    let drawn: Vec<Vec<&str>> = drawn.map(|names| names.split_whitespace().collect()).rev().collect();
    assert_eq!(drawn, LAYERS);
}
