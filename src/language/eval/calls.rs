//! Function calls, and the functions that need the evaluator itself.

use std::path::PathBuf;
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall};

use super::evaluator::{Evaluator, Resolver};
use super::expression::{made_from, never_text, one_of};
use super::mentions::Mention;
use super::patterns::between_slashes;
use super::tracing::converted_if_certain;
use super::types::Type;
use super::typing::Typing;
use super::unresolved::{FrameId, Unknown, Unresolved, fault, unknown};
use super::value::{CollectionKind, Eval, Value};
use super::{collections, decode, numbers, strings};
use crate::language::syntax::{Step, expression};

/// Their result may be only a part of an argument, or say something about it.
const PICKERS: [&str; 7] = ["element", "slice", "keys", "length", "contains", "coalesce", "coalescelist"];
/// Their result may be null.
const NULLABLE: [&str; 7] = ["element", "one", "jsondecode", "yamldecode", "tostring", "tonumber", "tobool"];

impl<H: Resolver> Evaluator<H> {
    pub(super) fn call(&mut self, frame: FrameId, call: &FuncCall) -> Eval {
        let name = call.name.name.as_str();
        let is_evaluated = !call.name.is_namespaced() && self.watched_function.as_deref() != Some(name);
        if matches!(name, "try" | "can") && is_evaluated && !call.args.expand_final() {
            return self.attempt(frame, name, call);
        }
        if name == "lookup"
            && is_evaluated
            && !self.is_tracing()
            && call.args.len() == 3
            && let Some(member) = self.lookup_in_local(frame, call)
        {
            return member;
        }
        let mut arguments = Vec::new();
        for argument in &call.args {
            let value = self.evaluate(frame, argument).and_then(|value| self.force(value));
            arguments.push(Value::member(value)?);
        }
        if call.args.expand_final()
            && let Some(last) = arguments.pop()
        {
            arguments.extend_from_slice(last.list().map_err(|unresolved| made_from(&unresolved, &arguments))?);
        }
        if is_evaluated && let ("lookup", [map, key, default @ ..]) = (name, &arguments[..]) {
            // A null as the default has to convert to the type of a map's elements too.
            if self.attempts > 0
                && default == [Value::Null]
                && has_one_element_type(map)
                && let [.., example] = &self.examples(frame, call, &arguments)[..]
                && !converted_like(&map.example_of_element(), example).is_ok_and(|each| each.whole().is_ok())
            {
                return unknown("`lookup` is given a default that may be of another type than the map's elements");
            }
            return self.lookup(map, key, default.first());
        }
        self.spend(arguments.iter().map(|argument| argument.size().0).sum())?;
        if self.is_tracing()
            && is_evaluated
            && let Some(result) = self.traced_call(frame, call, &mut arguments)
        {
            return result;
        }

        let result = match name {
            _ if !is_evaluated => Ok(None),
            "coalesce" => self.coalesce(frame, call, &arguments).map(Some),
            _ => match self.function(frame, name, &arguments) {
                Ok(Some(_)) if self.may_fail_by_type(frame, call, &arguments) => {
                    unknown(format!("`{name}` is given a null or an empty collection that may be of another type"))
                }
                result => result,
            },
        };
        let value = result.and_then(|value| value.map_or_else(|| not_evaluated(name, &arguments), Ok));
        let value = value.map_err(|unresolved| unresolved_call(name, &unresolved, &arguments))?;
        self.spend(value.size().0).map(|()| value)
    }

    fn attempt(&mut self, frame: FrameId, name: &str, call: &FuncCall) -> Eval {
        self.attempts += 1;
        let mut missed = Vec::new();
        let attempt = |each| {
            self.take_missed();
            let result = self.attempted(frame, each);
            if result.as_ref().is_err_and(Unresolved::is_fault) {
                missed.append(&mut self.take_missed());
            }
            result
        };
        let mut results = call.args.iter().map(attempt).enumerate();
        let first = results.find(|(_, result)| !result.as_ref().is_err_and(Unresolved::is_fault));
        self.attempts -= 1;
        match (name, first) {
            ("try", None) => fault("no argument of `try` has a value"),
            ("try", Some((position, Err(unresolved)))) => {
                let later = call.args.iter().skip(position + 1).map(|each| self.speculate(frame, each));
                let candidates: Vec<_> = [Value::Unresolved(unresolved.clone())].into_iter().chain(later).collect();
                Err(first_of(&unresolved, &candidates))
            }
            ("try", Some((_, Ok(value)))) => Ok(value.preferably_at(&missed)),
            (_, None) => Ok(Value::Bool(false)),
            (_, Some((_, value))) => value
                .and_then(|value| value.whole().map(|_| Value::Bool(true)))
                .map_err(|unresolved| never_text(&unresolved.detached())),
        }
    }

    /// A value is of no use if a part that was left out of it may have failed, as in `[f(x), 1][1]`.
    fn attempted(&mut self, frame: FrameId, argument: &Expression) -> Eval {
        let outer = self.possible_failure.take();
        let result = self.evaluate(frame, argument);
        match (result, std::mem::replace(&mut self.possible_failure, outer)) {
            (Ok(value), Some(unresolved)) => Err(made_from(&unresolved.detached(), &[value])),
            (result, _) => result,
        }
    }

    fn coalesce(&mut self, frame: FrameId, call: &FuncCall, values: &[Value]) -> Eval {
        let Some(first) = values.iter().find(|each| !collections::is_blank(each)) else {
            return fault("`coalesce` finds no value");
        };
        let first = first.clone().known()?;
        if first.form().is_some() && values.iter().any(|other| *other != first && *other != Value::Null) {
            return unknown("`coalesce` is given several collections");
        }
        let examples = self.examples(frame, call, values);
        self.as_common_type(&first, &examples)
    }

    fn lookup(&mut self, map: &Value, key: &Value, default: Option<&Value>) -> Eval {
        let Value::Object(object) = map else {
            return map.mismatch("a map").map_err(|unresolved| {
                one_of(&unresolved, &[map.clone(), default.cloned().unwrap_or(Value::Bool(true))])
            });
        };
        // A map's default takes the type of its elements, whether it is needed or not.
        let default = match default {
            Some(default) if has_one_element_type(map) => {
                let default = converted_like(&map.example_of_element(), default)?;
                if self.attempts > 0 && default.form().is_some() && map.example_of_element().whole().is_err() {
                    return unknown("`lookup` is given a default that may be of another type than the map's elements");
                }
                Some(default)
            }
            _ => default.cloned(),
        };
        if let Value::Unresolved(key) = key {
            return self.any_element(map.clone(), key, default.as_ref());
        }
        match (object.items.get(&key.text()?), default, &object.form) {
            (None, Some(default), CollectionKind::Open(unresolved)) => {
                Err(one_of(unresolved, &[Value::Unresolved(unresolved.clone()), default]))
            }
            (None, Some(default), _) if self.is_tracing() => {
                Ok(default.preferably_at(&map.places_for(Step::Key(key.text()?))))
            }
            (None, Some(default), _) => Ok(default),
            _ => self.index(map.clone(), key),
        }
    }

    /// `None` if neither the resolver nor the evaluator has the function.
    pub(super) fn function(&mut self, frame: FrameId, name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
        if let Some(value) = H::function(self, frame, name, arguments)? {
            return Ok(Some(value));
        }
        let value = match (name, arguments) {
            ("fileexists", [path]) => Value::Bool(self.resolver.file(frame, &path.text()?)?.is_some()),
            ("file", [path]) => Value::String(self.read(frame, path)?.1),
            ("templatefile", [path, variables]) => {
                self.with_template_file(frame, path, variables, |evaluator, inner| evaluator.evaluate(frame, inner))?
            }
            ("jsondecode", [text]) => self.decoded(text, decode::json, "JSON")?,
            ("yamldecode", [text]) => self.decoded(text, decode::yaml, "YAML")?,
            ("regex", [pattern, text]) => self.first_match(&pattern.text()?, &text.text()?)?,
            ("regexall", [pattern, text]) => self.all_matches(&pattern.text()?, &text.text()?)?,
            ("replace", [text, Value::String(old), new]) if let Some(pattern) = between_slashes(old) => {
                self.replace_matches(&text.text()?, pattern, &new.text()?)?
            }
            _ => {
                let families = [strings::call, collections::call, numbers::call];
                return families.iter().find_map(|family| family(name, arguments).transpose()).transpose();
            }
        };
        Ok(Some(value))
    }

    pub(super) fn read(&mut self, frame: FrameId, path: &Value) -> Eval<(PathBuf, Arc<str>)> {
        let Some((path, text)) = self.resolver.file(frame, &path.text()?)? else {
            return fault("it reads a file that does not exist");
        };
        self.spend(text.len())?;
        let (_, contents) = self.files.entry(path.clone()).or_insert_with(|| (text.clone(), text.whole().into()));
        Ok((path, Arc::clone(contents)))
    }

    fn decoded(&mut self, text: &Value, decode: fn(&str) -> Option<Eval>, language: &str) -> Eval {
        let text = text.text()?;
        if let Some(result) = decode(text.trim_start_matches('\u{feff}')) {
            return result;
        }
        let read = self.files.iter().filter(|(_, (_, contents))| **contents == *text);
        let broken: Vec<_> = read.map(|(path, _)| path.clone()).collect();
        let named = broken.iter().filter(|_| self.is_tracing());
        let certain = named.map(|path| Mention::BrokenFile(path.as_path().into())).collect();
        self.broken_files.extend(broken);
        // The parsers differ in what they accept, so `try` must not take this for an error.
        let reason = format!("it decodes {language} that is not valid").into();
        Err(Unknown { reason, certain, may_be_null: true, ..Unknown::default() }.into())
    }

    /// Hands `evaluate` the file as an expression, with the variables bound.
    pub(super) fn with_template_file<T>(
        &mut self,
        frame: FrameId,
        path: &Value,
        variables: &Value,
        evaluate: impl FnOnce(&mut Self, &Expression) -> Eval<T>,
    ) -> Eval<T> {
        let (_, text) = self.read(frame, path)?;
        let Ok(template) = expression::parse_template(text.as_bytes()) else {
            return unknown("it reads a template that cannot be parsed");
        };
        let bindings = self.force(variables.clone())?.object()?.clone().into_iter().collect();
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let template = Expression::from(template.into_iter().collect::<hcl_edit::template::StringTemplate>());
        let value = self.in_template_file(|evaluator| evaluate(evaluator, &template));
        self.bindings = outer;
        value
    }
}

fn has_one_element_type(map: &Value) -> bool {
    map.form() == Some(&CollectionKind::Uniform) || *map.typing() == Typing::MapOrObject
}

fn converted_like(element: &Value, default: &Value) -> Eval {
    match element.plain() {
        Value::String(_) => Type::String.convert(default),
        Value::Number(_) => Type::Number.convert(default),
        Value::Bool(_) => Type::Bool.convert(default),
        _ if default.trail().is_some() => Ok(converted_if_certain(default, &[element.clone(), default.clone()])),
        _ => Value::member(Type::common(&[element, default]).and_then(|common| common.convert(default))),
    }
}

/// The unresolved result of a `try` whose first candidate is not known.
fn first_of(unresolved: &Unresolved, candidates: &[Value]) -> Unresolved {
    let has_rival = candidates[1..].iter().any(|later| !later.mentions().certain.is_empty());
    if has_rival {
        one_of(unresolved, candidates)
    } else {
        made_from(&one_of(unresolved, candidates), &candidates[..1])
            .derived(|unknown| unknown.may_be_null = candidates.iter().any(Value::may_be_null))
    }
}

fn not_evaluated(name: &str, arguments: &[Value]) -> Eval {
    // The more useful reason is an argument that is not known either.
    arguments.iter().try_for_each(|argument| argument.whole().map(drop))?;
    Err(Unknown { reason: format!("it calls `{name}`, which tfsteady does not evaluate").into(), ..Unknown::default() }
        .into())
}

fn unresolved_call(name: &str, unresolved: &Unresolved, arguments: &[Value]) -> Unresolved {
    let unresolved =
        if PICKERS.contains(&name) { one_of(unresolved, arguments) } else { made_from(unresolved, arguments) };
    unresolved.derived(|unknown| {
        unknown.certain.insert(&Mention::Function(name.to_owned()));
        unknown.is_never_text = ["length", "contains", "tonumber", "tobool", "min", "max"].contains(&name);
        unknown.may_be_null =
            NULLABLE.contains(&name) && (!name.starts_with("to") || arguments.iter().any(Value::may_be_null));
    })
}
