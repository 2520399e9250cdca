//! Runs another program so that neither it nor its children outlive the run.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::system::disk::Interrupts;

const POLL: Duration = Duration::from_millis(50);
/// After a second signal Terraform drops what it is doing, and needs a moment to release the state's lock.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

/// `terraform` if it is on PATH, or else `tofu`.
pub fn engine() -> Option<&'static str> {
    let directories: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let is_there = |name: &&str| {
        directories.iter().any(|each| each.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)).is_file())
    };
    ["terraform", "tofu"].into_iter().find(is_there)
}

/// A program's name or path, as it has to be given to run the program in another directory.
pub fn from_anywhere(program: &Path) -> PathBuf {
    let is_path = program.components().count() > 1;
    std::path::absolute(program).ok().filter(|_| is_path).unwrap_or_else(|| program.to_owned())
}

/// Calls `tick` now and then while the program runs. It has no input, so it cannot ask anything.
pub fn run(
    command: &mut Command,
    timeout: Option<Duration>,
    interrupts: &Interrupts,
    tick: impl Fn(),
) -> io::Result<Ending> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    if interrupts.has_arrived() {
        return Ok(Ending::Interrupted);
    }
    let (mut child, start) = (command.stdin(Stdio::null()).spawn()?, Instant::now());
    loop {
        if let Some(status) = child.wait_timeout(POLL)? {
            return Ok(Ending::Exited(status));
        } else if interrupts.has_arrived() {
            return stop(&mut child, &interrupts.only_repeated(), tick).map(|()| Ending::Interrupted);
        } else if timeout.is_some_and(|timeout| start.elapsed() > timeout) {
            return kill(&mut child).map(|()| Ending::TimedOut);
        }
        tick();
    }
}

/// Terraform finishes the calls that it has begun before it releases the lock, and that may take any time.
fn stop(child: &mut Child, second_interrupt: &Interrupts, tick: impl Fn()) -> io::Result<()> {
    group::interrupt(child);
    while !second_interrupt.has_arrived() && child.wait_timeout(POLL)?.is_none() {
        tick();
    }
    // A wrapper may have ended before the program that it started.
    group::terminate(child);
    let start = Instant::now();
    while (child.try_wait()?.is_none() || group::is_running(child)) && start.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    kill(child)
}

fn kill(child: &mut Child) -> io::Result<()> {
    group::kill(child);
    child.kill()?;
    child.wait().map(drop)
}

/// The program and all that it has started. A signal fails only if they have all ended.
#[cfg(unix)]
mod group {
    use std::process::Child;

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    pub fn interrupt(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::INT);
    }

    pub fn terminate(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::TERM);
    }

    pub fn kill(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }

    pub fn is_running(leader: &Child) -> bool {
        test_kill_process_group(Pid::from_child(leader)).is_ok()
    }
}

/// The console gives Ctrl-C to every program by itself.
#[cfg(not(unix))]
mod group {
    use std::process::Child;

    pub fn interrupt(_: &Child) {}
    pub fn terminate(_: &Child) {}
    pub fn kill(_: &Child) {}

    pub fn is_running(_: &Child) -> bool {
        false
    }
}
