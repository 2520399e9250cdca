//! `tfsteady rules`. Its Markdown is the rule reference in the docs, and the editor's hover.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::{Value, json};

use super::json::write_value;
use super::markup::{code, code_list, prose};
use super::view::{Format, printable};
use crate::rules::{Level, Rule};
use crate::system::uri;

const WIDTH: usize = 100;

fn how_to_apply(rule: &Rule) -> String {
    match rule.level {
        Level::Auto => "on by default".to_owned(),
        Level::OptIn => format!("off until `--select {}`, or a glob that matches it", rule.id),
        Level::Sensitive => format!("off until `--select {}`; no glob selects it", rule.id),
    }
}

pub(super) fn cost_label(rule: &Rule) -> &'static str {
    if rule.ignores().is_empty() { "Cost" } else { "Cost of ignoring" }
}

/// What the rule writes, or advises on.
fn effects(rule: &Rule) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let sets = rule.sets().iter().map(|(flag, value)| format!("{flag} = {value}")).collect();
    [("Ignores", rule.ignores()), ("Sets", sets), ("Advises on", rule.about())]
        .into_iter()
        .filter(|(_, items): &(_, Vec<_>)| !items.is_empty())
}

/// The parts of a rule that are prose.
fn facts(rule: &Rule) -> impl Iterator<Item = (&'static str, &str)> {
    let facts = [
        ("Cause", &rule.cause),
        (cost_label(rule), &rule.cost),
        (if rule.only_advises() { "Cure" } else { "Better cure" }, &rule.cure),
        ("Versions", &rule.versions),
    ];
    facts.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)))
}

/// One rule, as Markdown.
pub fn explain(rule: &Rule) -> String {
    let mut lines = vec![
        format!("**Level:** {}, {}", rule.level, how_to_apply(rule)),
        format!("**Resources:** {}", code_list(rule.resources())),
    ];
    lines.extend(effects(rule).map(|(name, items)| format!("**{name}:** {}", code_list(items))));
    lines.extend(facts(rule).map(|(name, text)| format!("**{name}:** {}", prose(text))));
    let link = |(index, source): (usize, &String)| {
        let is_link = source.starts_with("https://") || source.starts_with("http://");
        if is_link { format!("[{}](<{}>)", index + 1, uri::made_valid(source)) } else { code(source) }
    };
    let links: Vec<_> = rule.sources.iter().enumerate().map(link).collect();
    lines.extend((!links.is_empty()).then(|| format!("**Sources:** {}", links.join(", "))));
    format!("### {}\n\n{}\n\n- {}\n", rule.id, prose(&rule.reason), lines.join("\n- "))
}

fn as_json(rule: &Rule) -> Value {
    json!({
        "id": rule.id, "level": rule.level, "built_in": rule.is_built_in, "resources": rule.resources(), "ignore": rule.ignores(),
        "set": rule.sets(), "about": rule.about(),
        "reason": rule.reason, "cause": rule.cause, "cost": rule.cost, "cure": rule.cure, "versions": rule.versions, "sources": rule.sources,
    })
}

pub fn write_explanation(format: Format, rule: &Rule, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Json => return write_value(&json!({ "version": 1, "rules": [as_json(rule)] }), out),
        Format::Markdown => return write!(out, "{}", explain(rule)),
        _ => writeln!(out, "{}: {}\n", rule.id, printable(&rule.reason))?,
    }
    let mut rows =
        vec![("Level", format!("{}, {}", rule.level, how_to_apply(rule))), ("Resources", rule.resources().join(", "))];
    rows.extend(effects(rule).map(|(name, items)| (name, items.join(", "))));
    rows.extend(facts(rule).map(|(name, text)| (name, text.to_owned())));
    rows.extend(rule.sources.iter().map(|source| ("Source", source.clone())));
    let margin = " ".repeat(18);
    for (name, text) in rows {
        let label = format!("{name:18}");
        let options =
            textwrap::Options::new(WIDTH).initial_indent(&label).subsequent_indent(&margin).break_words(false);
        let options = options
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        writeln!(out, "{}", textwrap::fill(&printable(&text), options))?;
    }
    Ok(())
}

pub fn write_list(format: Format, rules: &[Arc<Rule>], out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Json => write_value(
            &json!({ "version": 1, "rules": rules.iter().map(|rule| as_json(rule)).collect::<Vec<_>>() }),
            out,
        ),
        Format::Markdown => {
            writeln!(
                out,
                "# Rule reference\n\nThe output of `tfsteady rules --format markdown`.\n\n| Rule | Level | Why |\n|---|---|---|"
            )?;
            rules.iter().try_for_each(|rule| {
                writeln!(out, "| [{0}](#{0}) | {1} | {2} |", rule.id, rule.level, prose(&rule.reason))
            })?;
            rules.iter().try_for_each(|rule| write!(out, "\n{}", explain(rule)))
        }
        _ => {
            let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
            rules.iter().try_for_each(|rule| {
                writeln!(out, "{:width$}  {:9}  {}", rule.id, rule.level, printable(&rule.reason))
            })?;
            writeln!(out, "\nOnly auto rules are on by default. `tfsteady rules ID` explains one.")
        }
    }
}
