//! Reads `rule` blocks. The built-in rules and a user's go through the same code.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;

use include_dir::{Dir, File, include_dir};

use super::checks::Check;
use super::condition::{Condition, IgnoreItem, path};
use super::except::Exceptions;
use super::rule::{Case, CaseAdvice, Level, Rule};
use crate::config::terraform::skip;
use crate::language::address::ResourcePattern;
use crate::language::fields::{FieldResult, Fields, Mistake};
use crate::language::lifecycle::{FlagError, LifecycleFlags};
use crate::language::syntax::{AttrPath, Document, Item};
use crate::system::problem::Problem;
use crate::system::text::{Spanned, Text};

static RULE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

const CASE_KEYS: [&str; 6] = ["resources", "when", "ignore", "set", "manual", "about"];
const RULE_KEYS: [&str; 8] = ["except", "level", "reason", "cause", "cost", "cure", "versions", "sources"];

/// In the order of their ids.
pub fn built_in() -> Result<&'static [Arc<Rule>], Problem> {
    static RULES: LazyLock<Result<Vec<Arc<Rule>>, Problem>> = LazyLock::new(|| {
        let is_hcl = |file: &&File| file.path().extension().is_some_and(|extension| extension == "hcl");
        let every_other = |first| read_built_in(RULE_FILES.files().filter(is_hcl).skip(first).step_by(2));
        // This is over four fifths of a run on one file, so two threads share it. They are not rayon's, because
        // a worker that waited here could take on a job that needs the rules.
        let (even, odd) = thread::scope(|scope| {
            let odd = scope.spawn(|| every_other(1));
            (every_other(0), odd.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let mut rules = [even?, odd?].concat();
        rules.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(rules)
    });
    RULES.as_deref().map_err(Problem::clone)
}

fn read_built_in<'f>(files: impl Iterator<Item = &'f File<'f>>) -> Result<Vec<Arc<Rule>>, Problem> {
    let mut rules = Vec::new();
    for file in files {
        let text = Text::new(file.contents());
        let document = Document::native(&text).map_err(|error| Problem::at(file.path(), &text, error))?;
        let read = Fields::new(document.items(), &[], &["rule"]).and_then(|fields| append(&mut rules, &fields, None));
        read.map_err(|mistake| Problem::at(file.path(), &text, mistake))?;
    }
    Ok(rules)
}

/// Adds the `rule` blocks among `fields` to `rules`. `base` is the directory of their file.
pub fn read_user_rules(rules: &mut Vec<Arc<Rule>>, fields: &Fields, base: &Path) -> FieldResult<()> {
    append(rules, fields, Some(base))
}

/// A built-in rule has no `base`.
fn append(rules: &mut Vec<Arc<Rule>>, fields: &Fields, base: Option<&Path>) -> FieldResult<()> {
    for block in fields.blocks() {
        let rule = read_rule(block, base)?;
        if rule.id == skip::ALL || Check::find(&rule.id).is_some() || rules.iter().any(|other| other.id == rule.id) {
            return Err(
                Mistake::new(format!("the id `{}` is taken", rule.id), "Give the rule another id.").at(block.header())
            );
        }
        rules.push(Arc::new(rule));
    }
    Ok(())
}

fn read_rule(block: Item, base: Option<&Path>) -> FieldResult<Rule> {
    let is_id = |id: &str| !id.is_empty() && id.chars().all(|each| each.is_alphanumeric() || "-_.".contains(each));
    let id = block.label(0).filter(|id| block.label_count() == 1 && is_id(id)).ok_or_else(|| {
        Mistake::new("a rule needs one id, of letters, digits and dashes", "Write it as rule \"finops-tags\" { … }.")
            .at(block.header())
    })?;
    let fields = Fields::new(block.children(), &[CASE_KEYS.as_slice(), &RULE_KEYS].concat(), &["case"])?;
    let text = |name| fields.get::<String>(name, "\"A sentence.\"");

    let is_built_in = base.is_none();
    let (shared, cure) = (CaseFields::read(&fields, is_built_in)?, text("cure")?);
    let mut cases = Vec::new();
    for case in fields.blocks() {
        cases.push(CaseFields::read(&Fields::new(case.children(), &CASE_KEYS, &[])?, is_built_in)?.complete(
            &shared,
            cure.as_deref(),
            case,
        )?);
    }
    if cases.is_empty() || shared.ignore.is_some() || shared.set.is_some() && shared.resources.is_some() {
        cases.insert(0, CaseFields::default().complete(&shared, cure.as_deref(), block)?);
    }
    Ok(Rule {
        id: id.into_owned(),
        level: fields.get("level", "\"auto\", \"opt-in\" or \"sensitive\"")?.unwrap_or(Level::Auto),
        is_built_in,
        except: fields
            .strings("except", Exceptions::EXAMPLE, |text| Exceptions::read(text, base.unwrap_or(Path::new(""))))?
            .into_iter()
            .flatten()
            .collect(),
        reason: text("reason")?.ok_or_else(|| missing(block, "reason", "\"Azure Policy stamps these.\""))?,
        cause: text("cause")?,
        cost: text("cost")?,
        cure,
        versions: text("versions")?,
        sources: fields.strings("sources", "[\"https://…\"]", |source| Ok(source.to_owned()))?.unwrap_or_default(),
        cases,
    })
}

fn read_flags(fields: &Fields) -> FieldResult<Option<LifecycleFlags>> {
    let written = fields.get::<BTreeMap<String, bool>>("set", "{ prevent_destroy = true }")?;
    let Some((written, argument)) = written.zip(fields.argument("set")) else { return Ok(None) };
    let flags: Result<_, FlagError> = written.into_iter().map(|(name, value)| Ok((name.parse()?, value))).collect();
    flags.map(Some).map_err(|error| Mistake::from_error(error).at(argument.body()))
}

fn missing(block: Item, name: &str, example: &str) -> Spanned<Mistake> {
    Mistake::new(format!("`{name}` is missing or empty"), format!("Add a line such as {name} = {example}"))
        .at(block.header())
}

/// What a rule and each of its `case` blocks may both say.
#[derive(Default)]
struct CaseFields {
    resources: Option<Vec<ResourcePattern>>,
    /// It is not read yet for a built-in rule.
    when: Option<Condition>,
    written_when: Option<String>,
    ignore: Option<Vec<IgnoreItem>>,
    set: Option<LifecycleFlags>,
    manual: Option<String>,
    about: Option<Vec<AttrPath>>,
}

impl CaseFields {
    const RESOURCES: &str = "[\"azurerm_*\"]";
    const IGNORE: &str = "[tags[\"Owner\"]]";

    fn read(fields: &Fields, is_built_in: bool) -> FieldResult<Self> {
        let condition = |argument: Item| {
            let parsed = argument
                .expression()
                .map_err(|error| Mistake::new(error.to_string(), "Correct the condition's syntax."));
            parsed.and_then(|parsed| Condition::read(&parsed)).map_err(|mistake| mistake.at(argument.body()))
        };
        Ok(Self {
            resources: fields
                .strings("resources", Self::RESOURCES, |text| text.parse().map_err(Mistake::from_error))?,
            when: fields.argument("when").filter(|_| !is_built_in).map(condition).transpose()?,
            written_when: fields.argument("when").map(|when| when.document.text.str(when.body()).into_owned()),
            ignore: fields.each("ignore", Self::IGNORE, IgnoreItem::read)?,
            set: read_flags(fields)?,
            manual: fields.get("manual", "\"What to decide.\"")?,
            about: fields.each("about", "[security_groups]", path)?,
        })
    }

    fn complete(self, shared: &Self, cure: Option<&str>, block: Item) -> FieldResult<Case> {
        let resources = self.resources.or_else(|| shared.resources.clone()).filter(|resources| !resources.is_empty());
        let ignore = self.ignore.or_else(|| shared.ignore.clone()).unwrap_or_default();
        let set = self.set.or_else(|| shared.set.clone()).unwrap_or_default();
        let resources = resources.ok_or_else(|| missing(block, "resources", Self::RESOURCES))?;
        let parsed: Vec<_> = shared.when.iter().cloned().chain(self.when).collect();
        let written_conditions: Vec<_> = shared.written_when.iter().cloned().chain(self.written_when).collect();
        let (manual, about) =
            (self.manual.or_else(|| shared.manual.clone()), self.about.or_else(|| shared.about.clone()));
        let mut advice = None;
        if ignore.is_empty() && set.is_empty() {
            let Some(cure) = manual.as_deref().or(cure).filter(|cure| !cure.trim().is_empty()) else {
                let help = format!(
                    "Add a line such as ignore = {}, or set = {{ prevent_destroy = true }}. A rule that only advises needs a `cure`.",
                    Self::IGNORE
                );
                return Err(Mistake::new("`ignore` is missing or empty, and so is `set`", help).at(block.header()));
            };
            advice = Some(CaseAdvice { about: about.map(OnceLock::from).unwrap_or_default(), cure: cure.to_owned() });
        } else if about.is_some() {
            let help = "Take out `about`, or else `ignore` and `set`.";
            return Err(Mistake::new("`about` is for a rule that only advises", help).at(block.header()));
        }
        Ok(Case {
            resources,
            by_type: OnceLock::new(),
            parsed_conditions: if parsed.len() == written_conditions.len() { parsed.into() } else { OnceLock::new() },
            written_conditions,
            ignore,
            set,
            manual,
            advice,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Condition, built_in};

    #[test]
    fn every_built_in_condition_can_be_read() {
        for rule in built_in().unwrap() {
            for text in rule.cases.iter().flat_map(|case| &case.written_conditions) {
                assert!(Condition::parse(text).is_some(), "{}: {text}", rule.id);
            }
        }
    }

    #[test]
    fn the_built_in_rules_parse_and_their_ids_differ() {
        for pair in built_in().unwrap().windows(2) {
            assert_ne!(pair[0].id, pair[1].id);
        }
    }
}
