//! Runs another program so that neither it nor its children outlive the run.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::disk::Interrupts;

const POLL: Duration = Duration::from_millis(50);
/// Terraform needs a moment to give the state's lock back.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

/// `terraform` if it is on PATH, or else `tofu`.
pub fn engine() -> Option<&'static str> {
    let directories = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH")?));
    let is_there = |name: &&str| {
        directories.iter().any(|each| each.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)).is_file())
    };
    ["terraform", "tofu"].into_iter().find(is_there)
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
    let ending = loop {
        if let Some(status) = child.wait_timeout(POLL)? {
            return Ok(Ending::Exited(status));
        } else if interrupts.has_arrived() {
            break Ending::Interrupted;
        } else if timeout.is_some_and(|timeout| start.elapsed() > timeout) {
            break Ending::TimedOut;
        }
        tick();
    };
    stop(&mut child, if matches!(ending, Ending::Interrupted) { GRACE } else { Duration::ZERO })?;
    Ok(ending)
}

#[cfg(unix)]
fn stop(child: &mut Child, grace: Duration) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};

    // Either signal fails only if the whole group has ended already.
    let group = Pid::from_child(child);
    let _ = kill_process_group(group, Signal::INT);
    child.wait_timeout(grace)?;
    let _ = kill_process_group(group, Signal::KILL);
    child.wait().map(drop)
}

#[cfg(not(unix))]
fn stop(child: &mut Child, grace: Duration) -> io::Result<()> {
    child.wait_timeout(grace)?;
    child.kill()?;
    child.wait().map(drop)
}
