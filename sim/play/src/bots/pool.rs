//! The processes of one outside bot.
//!
//! A tournament plays each deal several times, with the agents moved round the table (its *rotations*). A process that
//! saw the same deal twice could remember hidden cards, so each process keeps to one [`Role`].

use std::collections::VecDeque;
use std::sync::Mutex;
use std::thread::ThreadId;
use std::time::Duration;

use super::process::{Bot, end_all, lock};

/// The most processes that one agent has at once, unless there are more threads. Each takes three open files.
pub const MAX_PROCESSES: usize = 64;

/// What one process is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// One seat, in one rotation of each deal and one `cell` (a setting of the run). `place` tells apart the agent's
    /// seats at the same table.
    Seat { cell: usize, rotation: usize, place: u32 },
    /// Every turn that one thread plays. The option `shared` asks for this.
    Thread(ThreadId),
}

pub(super) struct ProcessPool {
    command: Vec<String>,
    timeout: Duration,
    bots: Mutex<Bots>,
}

#[derive(Default)]
struct Bots {
    /// The process that has been idle for longest comes first.
    idle: VecDeque<(Role, Bot)>,
    busy: usize,
}

impl ProcessPool {
    pub(super) fn new(command: Vec<String>, timeout: Duration) -> Self {
        Self { command, timeout, bots: Mutex::default() }
    }

    /// Lends an idle process that has this role, or else a new one.
    pub(super) fn with<T>(&self, role: Role, ask: impl FnOnce(&mut Bot) -> T) -> T {
        let mut bots = lock(&self.bots);
        let own = bots.idle.iter().rposition(|(other, _)| *other == role).and_then(|place| bots.idle.remove(place));
        let full = own.is_none() && matches!(role, Role::Seat { .. }) && bots.idle.len() + bots.busy >= MAX_PROCESSES;
        let retired = if full { bots.idle.pop_front() } else { None };
        bots.busy += 1;
        // A process may take a second to end, and the other threads need not wait for that.
        drop(bots);
        drop(retired);

        let mut bot = own.map_or_else(|| Bot::new(self.command.clone(), self.timeout), |(_, bot)| bot);
        let answer = ask(&mut bot);
        let mut bots = lock(&self.bots);
        bots.busy -= 1;
        bots.idle.push_back((role, bot));
        answer
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        end_all(lock(&self.bots).idle.iter_mut().map(|(_, bot)| bot));
    }
}
