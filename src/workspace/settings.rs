//! `.tfsteady.hcl`, with the flags added to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::exclude::Excludes;
use crate::disk::Disk;
use crate::memo::Memo;
use crate::problem::Problem;
use crate::rules::{self, Choice, Fields, Mistake, Rule, RuleSet, UnknownRule};
use crate::syntax::{Document, Spanned};
use crate::wildcard::Wildcard;

pub const CONFIG_FILE: &str = ".tfsteady.hcl";

#[derive(Debug)]
pub struct Settings {
    pub rules: RuleSet,
    pub writes_comments: bool,
    pub(super) excludes: Excludes,
}

/// Loads each configuration file of a run once.
pub struct Configurations<'a> {
    disk: &'a Disk,
    flags: &'a Choice,
    /// From `--config`.
    chosen: Option<&'a Path>,
    loaded: Memo<Option<PathBuf>, Result<Arc<Settings>, Problem>>,
    rules_seen: Mutex<Vec<Arc<Rule>>>,
}

impl<'a> Configurations<'a> {
    pub fn new(disk: &'a Disk, flags: &'a Choice, chosen: Option<&'a Path>) -> Self {
        Self { disk, flags, chosen, loaded: Memo::default(), rules_seen: Mutex::default() }
    }

    pub fn nearest(&self, directory: &Path) -> Result<Arc<Settings>, Problem> {
        self.load(
            directory.ancestors().map(|ancestor| ancestor.join(CONFIG_FILE)).find(|path| path.is_file()).as_deref(),
        )
    }

    /// The settings where `nearest` is the nearest configuration file.
    pub(super) fn load(&self, nearest: Option<&Path>) -> Result<Arc<Settings>, Problem> {
        let path = self.chosen.or(nearest);
        self.loaded.get(path.map(Path::to_owned), || {
            let built_in = rules::built_in()?.to_vec();
            let settings = match path {
                Some(path) => {
                    let document = self.disk.document(path)?;
                    self.read(&document, path.parent().unwrap_or(path), built_in)
                        .map_err(|mistake| Problem::at(path, &document.text, mistake))?
                }
                None => Settings {
                    rules: RuleSet::new(built_in, self.flags.clone()),
                    writes_comments: true,
                    excludes: Excludes::default(),
                },
            };
            let users = settings.rules.all().filter(|rule| !rule.is_built_in).cloned();
            self.rules_seen.lock().unwrap_or_else(PoisonError::into_inner).extend(users);
            Ok(Arc::new(settings))
        })
    }

    fn read(&self, document: &Document, base: &Path, mut rules: Vec<Arc<Rule>>) -> Result<Settings, Spanned<Mistake>> {
        let fields = Fields::new(document.items(), &["select", "disable", "exclude", "comments"], &["rule"])?;
        rules::read_user_rules(&mut rules, &fields)?;
        let ids = |name| {
            let known = |text: &str| {
                let id = Wildcard::new(text);
                UnknownRule::check(&id, rules.iter()).map(|()| id).map_err(Mistake::from_error)
            };
            fields.strings(name, "[\"azure-tags\"]", known).map(Option::unwrap_or_default)
        };
        let mut choice = Choice { select: ids("select")?, disable: ids("disable")? };
        choice.extend(self.flags);
        let globs = fields.strings("exclude", "[\"examples/**\"]", |text| Excludes::glob(text, base))?;
        Ok(Settings {
            writes_comments: fields.get("comments", "false")?.unwrap_or(true),
            excludes: Excludes::new(base, globs.unwrap_or_default()).map_err(|mistake| mistake.at(0..0))?,
            rules: RuleSet::new(rules, choice),
        })
    }

    /// The built-in rules, and those of every configuration file loaded so far.
    pub fn all_rules(&self) -> Result<Vec<Arc<Rule>>, Problem> {
        let mut users = self.rules_seen.lock().unwrap_or_else(PoisonError::into_inner).clone();
        users.sort_by(|a, b| (&a.id, &a.reason).cmp(&(&b.id, &b.reason)));
        Ok([rules::built_in()?, &users].concat())
    }

    /// A flag may name a rule that only one of several configuration files has.
    pub fn check_flags(&self) -> Result<(), Problem> {
        let rules = self.all_rules()?;
        let mut ids = self.flags.select.iter().chain(&self.flags.disable);
        ids.try_for_each(|id| UnknownRule::check(id, rules.iter())).map_err(Problem::new)
    }
}
