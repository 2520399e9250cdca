//! Runs each folder of `testdata/cases`. A new case is only files:
//!
//! - `command`: the arguments, as in a shell
//! - `before/`: the repository
//! - `after/`: the files that the command changes or makes
//! - `output`: what it prints, and its exit status
//!
//! `BLESS=1 cargo test --test cases` writes the last two from what happens. Read them.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use pretty_assertions::assert_eq;
use support::{Scratch, files_in, project};

type Form = fn(&[u8]) -> Vec<u8>;

fn crlf(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(b"\r\n".as_slice())
}

fn bom(text: &[u8]) -> Vec<u8> {
    [b"\xef\xbb\xbf", text].concat()
}

fn no_final_newline(text: &[u8]) -> Vec<u8> {
    text.strip_suffix(b"\n").unwrap_or(text).to_vec()
}

struct Case {
    arguments: Vec<String>,
    before: BTreeMap<String, Vec<u8>>,
    after: BTreeMap<String, Vec<u8>>,
    output: String,
}

impl Case {
    fn read(folder: &Path) -> Self {
        // Git would obey a real .gitignore in a case, and leave out the files that it names.
        let files = |side| {
            files_in(&folder.join(side)).into_iter().map(|(name, text)| (name.replace("dot-", "."), text)).collect()
        };
        Self {
            arguments: shlex::split(&fs::read_to_string(folder.join("command")).unwrap()).unwrap(),
            before: files("before"),
            after: files("after"),
            output: fs::read_to_string(folder.join("output")).unwrap_or_default(),
        }
    }

    fn run(&self, scratch: &Scratch) -> String {
        let run = scratch.tfsteady(&self.arguments.iter().map(String::as_str).collect::<Vec<_>>());
        format!("{}[exit {}]\n", run.text(), run.status)
    }

    /// What a tool writes, and not a person, has one form only.
    fn saved_as(name: &str, text: &[u8], form: Form) -> Vec<u8> {
        if name.starts_with(".terraform/") { text.to_vec() } else { form(text) }
    }

    fn lay_out(&self, form: Form) -> Scratch {
        let scratch = Scratch::new();
        self.before.iter().for_each(|(name, text)| scratch.write(name, Self::saved_as(name, text, form)));
        scratch
    }

    fn check(&self, form_name: &str, form: Form) {
        let scratch = self.lay_out(form);
        let readable = |files: BTreeMap<String, Vec<u8>>| -> BTreeMap<_, _> {
            files.into_iter().map(|(name, text)| (name, String::from_utf8_lossy(&text).into_owned())).collect()
        };
        let expected =
            self.before.iter().chain(&self.after).map(|(name, text)| (name.clone(), Self::saved_as(name, text, form)));
        let expected = readable(expected.collect());

        let output = self.run(&scratch);
        // A diff holds the file's bytes.
        if form_name == "clean" || !self.arguments.contains(&"--diff".to_owned()) {
            assert_eq!(output, self.output, "{form_name}");
        }
        assert_eq!(readable(scratch.files()), expected, "{form_name}");
        assert!(!self.run(&scratch).contains(" fixed in "), "{form_name}: the second run is not quiet");
        assert_eq!(readable(scratch.files()), expected, "{form_name}, second run");
    }

    fn bless(&self, folder: &Path) {
        let scratch = self.lay_out(<[u8]>::to_vec);
        fs::write(folder.join("output"), self.run(&scratch)).unwrap();
        let _ = fs::remove_dir_all(folder.join("after"));
        for (name, text) in scratch.files().into_iter().filter(|(name, text)| self.before.get(name) != Some(text)) {
            let path = folder.join("after").join(format!("/{name}").replace("/.", "/dot-").trim_start_matches('/'));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
}

/// Each case is a test of its own, named after its folder.
fn main() {
    let forms: [(_, Form); 4] =
        [("clean", <[u8]>::to_vec), ("CRLF", crlf), ("BOM", bom), ("no final newline", no_final_newline)];
    let trial = |folder: PathBuf| {
        Trial::test(folder.file_name().unwrap().to_str().unwrap().to_owned(), move || {
            if std::env::var_os("BLESS").is_some() {
                Case::read(&folder).bless(&folder);
            }
            let case = Case::read(&folder);
            forms.iter().for_each(|(name, form)| case.check(name, *form));
            Ok(())
        })
    };
    let trials: Vec<_> =
        fs::read_dir(project("testdata/cases")).unwrap().map(|entry| trial(entry.unwrap().path())).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
