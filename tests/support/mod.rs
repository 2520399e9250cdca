//! A scratch folder in which to run the built binary, and the tools that judge it.

// Each test program uses a part of this.
#![allow(dead_code)]

pub mod estate;
pub mod hcl;
pub mod plans;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const TFSTEADY: &str = env!("CARGO_BIN_EXE_tfsteady");
pub const VM: &str = "resource \"vsphere_virtual_machine\" \"vm\" {\n  name = \"web\"\n}\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file below `root`, by its path from there, with `/` on every platform.
pub fn files_in(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace(MAIN_SEPARATOR, "/");
    files.map(|path| (name(&path), fs::read(&path).unwrap())).collect()
}

pub struct Scratch {
    _folders: [TempDir; 2],
    pub root: PathBuf,
    /// Set for every command.
    pub env: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let [folder, cache] =
            ["scratch", "cache"].map(|prefix| tempfile::Builder::new().prefix(prefix).tempdir().unwrap());
        let env = BTreeMap::from([("XDG_CACHE_HOME".to_owned(), cache.path().to_str().unwrap().to_owned())]);
        // As a user would spell it, without the prefix that Windows adds.
        let root = folder.path().canonicalize().unwrap().to_str().unwrap().trim_start_matches(r"\\?\").into();
        Self { root, _folders: [folder, cache], env }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn copy(&self, from: &Path) {
        files_in(from).iter().for_each(|(name, contents)| self.write(name, contents));
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.root.join(name)).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Commits all files, and tags that commit.
    pub fn publish(&self, tag: &str) {
        let author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        for step in [&["init"][..], &["add", "--all"], &["commit", "--allow-empty", "--message", tag], &["tag", tag]] {
            let mut git = self.command("git", &[&author, step].concat());
            Run::of(git.env("GIT_CONFIG_GLOBAL", "/dev/null"), b"").ends_with(0);
        }
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(&self.root)
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root).envs(&self.env);
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(program, arguments), b"")
    }

    pub fn tfsteady(&self, arguments: &[&str]) -> Run {
        self.run(TFSTEADY, arguments)
    }

    /// The JSON report of a run that must end with `status`.
    #[track_caller]
    pub fn report(&self, arguments: &[&str], status: i32) -> Value {
        serde_json::from_str(&self.tfsteady(&[arguments, &["--format", "json"]].concat()).ends_with(status).stdout)
            .unwrap()
    }

    /// The findings of such a run, as `RULE STATUS FILE ADDRESS`.
    #[track_caller]
    pub fn findings(&self, arguments: &[&str], status: i32) -> Vec<String> {
        lines_of(&self.report(arguments, status)["findings"], &["rule", "status", "file", "address"])
    }
}

/// Each item of a report's list, as the values of `keys` with spaces between them.
pub fn lines_of(items: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |item: &Value| keys.iter().map(|key| text(&item[key])).collect::<Vec<_>>().join(" ");
    items.as_array().unwrap().iter().map(line).collect()
}

/// A report on one line, without the bar that stands before the later lines of a message.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
}

impl Run {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let mut input = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// The words may be wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words) || self.prose().contains(words), "no {words:?} in:\n{}", self.text());
        self
    }

    /// The text as one line.
    pub fn prose(&self) -> String {
        unwrapped(&self.text())
    }

    /// The command that a text report offers next after these words.
    #[track_caller]
    pub fn command_after(&self, words: &str) -> String {
        let text = self.text();
        let wrapped = words.split(' ').map(regex_lite::escape).collect::<Vec<_>>().join(r"\s+");
        let offer = regex_lite::Regex::new(&format!(r"(?s){wrapped}.*?:\s+((?:tfsteady|terraform|terragrunt) [^\n]*)"));
        offer.unwrap().captures(&text).unwrap_or_else(|| panic!("no command after {words:?} in:\n{text}"))[1].to_owned()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}
