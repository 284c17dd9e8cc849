//! The `salad` command, used as people and scripts use it.

mod advise;
mod bad_input;
mod balance;
#[cfg(unix)]
mod benchmark;
mod bots;
mod check;
mod dealers_choice;
mod decks;
mod declaring;
mod defaults;
#[cfg(unix)]
mod edits;
#[cfg(target_os = "linux")]
mod faults;
mod fit;
mod formats;
mod guesses;
mod handicaps;
mod house_rules;
mod learned;
mod lists;
mod notices;
mod play;
mod playtest;
mod presets;
mod profiles;
mod questions;
mod ratings;
mod releases;
mod repeatable;
mod replay;
mod report;
mod results;
#[cfg(unix)]
mod resume;
mod shards;
#[cfg(unix)]
mod stopping;
mod strategy;
mod talk;
mod tune;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A folder to run `salad` in.
struct Sandbox(tempfile::TempDir);

type Row = BTreeMap<String, String>;

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would. `$ROOT` is the repository.
    fn command(&self, line: &str) -> Command {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let words = shlex::split(line).unwrap().into_iter().map(|word| word.replace("$ROOT", root.to_str().unwrap()));
        let mut command = Command::new(env!("CARGO_BIN_EXE_salad"));
        command.args(words).current_dir(self.0.path());
        command
    }

    /// Runs to the end, which must come with this exit status. Returns standard output and standard error.
    fn exits(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "salad {line}\n{stderr}");
        (stdout, stderr)
    }

    fn summary(&self, line: &str) -> Value {
        serde_json::from_str(&self.exits(0, &format!("{line} --json")).0).unwrap()
    }

    fn assert_same_runs(&self, run: &str, other: &str) {
        for file in ["games.csv", "summary.json", "figures.csv", "log"] {
            let [own, theirs] = [run, other].map(|run| std::fs::read(self.path(run).join(file)).ok());
            assert!(own == theirs && (own.is_some() || file == "log"), "{run}/{file} is not {other}/{file}");
        }
    }

    /// Every file, with its bytes.
    fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut paths = vec![self.path("")];
        while let Some(path) = paths.pop() {
            match std::fs::read_dir(&path) {
                Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => drop(files.insert(path.clone(), std::fs::read(path).unwrap())),
            }
        }
        files
    }

    /// The command must be refused, and leave every byte as it was. Returns the message.
    fn refuses(&self, line: &str) -> String {
        let before = self.snapshot();
        let (_, said) = self.exits(2, line);
        assert!(self.snapshot() == before, "salad {line} changed a file");
        said
    }

    fn edit(&self, name: &str, change: impl Fn(&str) -> String) {
        let text = self.read(name);
        assert!(change(&text) != text, "{name} would stay as it is");
        self.write(name, change(&text));
    }

    fn rows(&self, run: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(run).join("games.csv")).unwrap().deserialize().map(Result::unwrap).collect()
    }

    fn log(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A summary without its notices, which name the files that a run was given and the version that began it.
fn without_notices(mut summary: Value) -> Value {
    summary.as_object_mut().unwrap().remove("notices");
    summary
}

/// A move log as the releases before the declarer wrote it.
fn without_declarations(log: &str) -> String {
    let lines = log.lines().map(|line| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        for hand in line.get_mut("hands").and_then(Value::as_array_mut).into_iter().flatten() {
            hand.as_object_mut().unwrap().retain(|key, _| !["declarer", "trumps", "layout_start"].contains(&&**key));
        }
        format!("{line}\n")
    });
    lines.collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// One entry of a list of figures. `item` is empty for a figure that has none.
fn figure<'a>(figures: &'a Value, name: &str, item: &str) -> &'a Value {
    let wanted = |figure: &&Value| figure["figure"] == name && figure["item"].as_str().unwrap_or_default() == item;
    figures.as_array().unwrap().iter().find(wanted).unwrap_or_else(|| panic!("there is no {name} {item}"))
}
