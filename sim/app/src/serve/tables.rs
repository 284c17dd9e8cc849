//! The open tables, and the secret tokens in the links of the host and of each seat. The tokens are saved, so that
//! links go on working after a restart.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use salad_base::files::{read, replace};
use salad_base::text::{json, sha256};
use salad_base::{Error, Result, check_format, require};
use salad_engine::Seat;
use salad_runs::config::Config;
use salad_runs::store::Folder;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::lock;
use super::searches::one_at_a_time;
use super::table::{self, AnyTable};

const MAX_TABLES: usize = 100;

/// The folder of the tokens. It is in the runs folder but in no run, since runs get sent to other people.
const PRIVATE: &str = ".serve";
const TOKENS: &str = "tokens.json";
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
struct SavedTokens {
    format: i64,
    host: String,
    /// Each table, by the name of its run.
    tables: BTreeMap<String, SavedTable>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedTable {
    hints: bool,
    /// One for each person, in the order of the seats.
    tokens: Vec<String>,
}

/// What a seat's token opens.
pub(super) struct Link {
    pub(super) token: String,
    pub(super) table: Arc<dyn AnyTable>,
    pub(super) seat: Seat,
    pub(super) searching: Arc<Semaphore>,
}

impl Link {
    /// Lets the agents move, and then has any finished games judged, on a thread of their own.
    pub(super) fn wake(&self) {
        let table = self.table.clone();
        tokio::task::spawn_blocking(move || table.catch_up());
    }
}

pub(super) struct OpenTables {
    pub(super) runs: PathBuf,
    /// The folder of the tokens, whose lock keeps a second server out.
    private: Folder,
    pub(super) host_token: String,
    saved: Mutex<SavedTokens>,
    /// The keys are hashes of the tokens, so that the time that a lookup takes tells nothing about a token.
    links: Mutex<HashMap<String, Arc<Link>>>,
}

fn new_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| Error::failed(cause).within("cannot draw a token"))?;
    Ok(hex::encode(bytes))
}

impl OpenTables {
    /// Opens the tables that were open when the server last stopped. Also returns a notice for each table that cannot
    /// be opened again.
    pub(super) fn open(runs: &Path) -> Result<(Self, Vec<String>)> {
        let private = runs.join(PRIVATE);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = fs::create_dir_all(runs).and_then(|()| builder.recursive(true).create(&private));
        made.map_err(|cause| Error::invalid(cause).within(format!("cannot keep runs in {}", runs.display())))?;
        let path = private.join(TOKENS);
        let private = Folder::locked(&private)?;
        let saved = match path.exists() {
            true => serde_json::from_slice(&read(&path, "tokens", 1 << 24)?).map_err(|cause| {
                Error::invalid(cause).within(format!("{} is damaged; delete it to close every table", path.display()))
            })?,
            false => SavedTokens { format: FORMAT.into(), host: new_token()?, tables: BTreeMap::new() },
        };
        check_format(saved.format, FORMAT).map_err(|error| error.within(path.display()))?;
        let tables = Self {
            runs: runs.to_owned(),
            private,
            host_token: saved.host.clone(),
            saved: Mutex::new(saved.clone()),
            links: Mutex::default(),
        };
        tables.save(&mut lock(&tables.saved), |_| ())?;
        let open = |(name, own): (&String, &SavedTable)| {
            table::open(&runs.join(name), own.hints).map(|table| tables.add(&table, own)).err()
        };
        let notices = saved.tables.iter().filter_map(open).map(|why| format!("a table stays closed: {why}")).collect();
        Ok((tables, notices))
    }

    /// Writes the tokens with a `change`. They change in memory only once that has worked.
    fn save(&self, saved: &mut SavedTokens, change: impl FnOnce(&mut SavedTokens)) -> Result<()> {
        let mut changed = saved.clone();
        change(&mut changed);
        replace(&self.private.path.join(TOKENS), json(&changed).as_bytes()).map(|()| *saved = changed)
    }

    fn add(&self, table: &Arc<dyn AnyTable>, saved: &SavedTable) {
        for (&seat, token) in table.info().people.iter().zip(&saved.tokens) {
            let link = Link { token: token.clone(), table: table.clone(), seat, searching: one_at_a_time() };
            lock(&self.links).entry(sha256(token.as_bytes())).or_insert(Arc::new(link));
        }
    }

    pub(super) fn is_host(&self, token: &str) -> bool {
        sha256(token.as_bytes()) == sha256(self.host_token.as_bytes())
    }

    pub(super) fn link(&self, token: &str) -> Option<Arc<Link>> {
        lock(&self.links).get(&sha256(token.as_bytes())).cloned()
    }

    /// Every link, by table from the newest, and then by seat.
    pub(super) fn all(&self) -> Vec<Arc<Link>> {
        let mut links: Vec<Arc<Link>> = lock(&self.links).values().cloned().collect();
        links.sort_by(|a, b| b.table.info().name.cmp(&a.table.info().name).then(a.seat.cmp(&b.seat)));
        links
    }

    pub(super) fn links_of(&self, name: &str) -> Vec<Arc<Link>> {
        self.all().into_iter().filter(|link| link.table.info().name == name).collect()
    }

    /// Opens a new table, and returns the name of its run.
    pub(super) fn create(&self, config: Config, hints: bool) -> Result<String> {
        let mut saved = lock(&self.saved);
        let is_open = |name: &&String| !self.links_of(name).is_empty();
        let is_full = saved.tables.len() >= MAX_TABLES && saved.tables.keys().filter(is_open).count() >= MAX_TABLES;
        require!(!is_full, "{MAX_TABLES} tables are open, which is the limit; close one first");
        let tokens = config.people().iter().map(|_| new_token()).collect::<Result<_>>()?;
        let table = table::create(&config.out_under(&self.runs), hints)?;
        let name = table.info().name.clone();
        let own = SavedTable { hints, tokens };
        self.save(&mut saved, |saved| drop(saved.tables.insert(name.clone(), own.clone())))?;
        self.add(&table, &own);
        Ok(name)
    }

    /// Gives a seat a new link. The `old` one stops working.
    pub(super) fn renew(&self, old: &Link) -> Result<()> {
        let mut saved = lock(&self.saved);
        let new = new_token()?;
        self.save(&mut saved, |saved| {
            let tokens = saved.tables.values_mut().flat_map(|table| &mut table.tokens);
            tokens.filter(|token| **token == old.token).for_each(|token| token.clone_from(&new));
        })?;
        lock(&self.links).remove(&sha256(old.token.as_bytes()));
        saved.tables.get(&old.table.info().name).into_iter().for_each(|own| self.add(&old.table, own));
        Ok(())
    }

    /// Closes a table. Its links stop working, and its run stays.
    pub(super) fn close(&self, name: &str) -> Result<()> {
        let mut saved = lock(&self.saved);
        self.save(&mut saved, |saved| drop(saved.tables.remove(name)))?;
        lock(&self.links).retain(|_, link| link.table.info().name != name);
        Ok(())
    }
}
