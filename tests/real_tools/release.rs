//! What `scripts/release` makes for this machine, a loopback host for it, and a PATH without Rust.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::clients::{cheap_cargo, set_env};
use crate::support::{files_in, project};
use crate::tools::{installed, scratch};

pub const REPOSITORY: &str = "owner/tfsteady";

/// An empty folder that outlives the tests.
fn lasting_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Built once for all tests, and without optimisation.
pub fn folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let (folder, mut scratch) = (lasting_folder("release"), scratch());
        let _guard = cheap_cargo(&mut scratch);
        let path = format!("{}:{}", installed("packaging/bin").display(), scratch.env["PATH"]);
        set_env(&mut scratch, &[("PATH", &path)]);
        let arguments = ["--tag", concat!("v", env!("CARGO_PKG_VERSION")), "--out", folder.to_str().unwrap()];
        scratch.run(project("scripts/release").to_str().unwrap(), &arguments).ends_with(0);
        folder
    });
    &FOLDER
}

pub fn archive_name() -> String {
    format!("tfsteady-{}-unknown-linux-gnu.tar.gz", std::env::consts::ARCH)
}

pub fn wheel() -> String {
    let mut paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path().display().to_string());
    paths.find(|path| path.ends_with(".whl")).unwrap()
}

pub fn files() -> Vec<(String, Answer)> {
    files_in(folder()).into_iter().map(|(name, contents)| (name, Answer::File(contents))).collect()
}

/// Links to the system's programs, since a distribution may have put Rust among them.
pub fn path_without_rust() -> &'static str {
    static PATH: LazyLock<String> = LazyLock::new(|| {
        let folder = lasting_folder("no-rust");
        for program in ["/usr/bin", "/bin"].into_iter().flat_map(|each| fs::read_dir(each).unwrap()).flatten() {
            let (name, link) = (program.file_name().to_string_lossy().into_owned(), folder.join(program.file_name()));
            if !name.starts_with("cargo") && !name.starts_with("rust") && name != "tfsteady" && !link.is_symlink() {
                symlink(program.path(), link).unwrap();
            }
        }
        folder.display().to_string()
    });
    &PATH
}

pub enum Answer {
    File(Vec<u8>),
    Status(u16),
}

/// Serves the files of this version's release as GitHub does, through a redirect.
pub struct Host {
    pub url: String,
}

impl Host {
    /// Of two answers for one name, the later counts.
    pub fn new(answers: impl IntoIterator<Item = (String, Answer)>) -> Self {
        let (answers, listener) =
            (answers.into_iter().collect::<BTreeMap<_, _>>(), TcpListener::bind("127.0.0.1:0").unwrap());
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // The test sees a broken connection from the client's side.
                let _ = respond(stream, &answers);
            }
        });
        Self { url }
    }
}

fn respond(mut stream: TcpStream, answers: &BTreeMap<String, Answer>) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let release = format!("/{REPOSITORY}/releases/download/v{}/", env!("CARGO_PKG_VERSION"));
    if let Some(name) = path.strip_prefix(&release) {
        return write!(stream, "HTTP/1.0 302 Found\r\nLocation: /assets/{name}\r\n\r\n");
    }
    let (status, body) = match path.strip_prefix("/assets/").and_then(|name| answers.get(name)) {
        Some(Answer::File(contents)) => (200, contents.as_slice()),
        Some(Answer::Status(status)) => (*status, b"An error".as_slice()),
        None => (404, b"Not Found".as_slice()),
    };
    write!(stream, "HTTP/1.0 {status} \r\nContent-Length: {}\r\n\r\n", body.len())?;
    stream.write_all(body)
}
