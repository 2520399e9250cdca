//! Decides a condition for one resource in one use of its module: true, false, or undecided.

use super::companions::CompanionTest;
use super::condition::Condition;
use super::hit::Trigger;
use super::query::ResourceInUse;
use super::shortcuts::is_never_null;
use crate::config::terraform::{Lookup, Matched, PathMatch, Truth};
use crate::language::eval::{Mention, Unknown, Value};
use crate::language::syntax::AttrPath;
use crate::system::shortcuts;

/// The functions that only spell their argument another way.
const ENCODERS: [&str; 3] = ["jsonencode", "yamlencode", "base64encode"];

impl ResourceInUse<'_, '_, '_> {
    pub fn decide(&self, condition: &Condition) -> Truth {
        let is_own = || self.is_in_own_module() && self.address == self.query.resource.address();
        let argument = || condition.argument().filter(|_| is_own()).cloned().map(Trigger::Argument);
        self.trace.triggered(|| self.test(condition), argument)
    }

    fn test(&self, condition: &Condition) -> Truth {
        let module = self.query.module;
        match condition {
            Condition::And(left, right) => self.explained(|| self.decide(left).and(|| self.decide(right))),
            Condition::Or(left, right) => self.explained(|| self.decide(left).or(|| self.decide(right))),
            Condition::Not(inner) => !self.decide(inner),
            Condition::Maybe(inner) => self.explained(|| (self.decide(inner) != Truth::False).into()),
            Condition::Surely(inner) => self.explained(|| (self.decide(inner) == Truth::True).into()),
            Condition::Set(path) => self.any(path, |found| self.is_set(found)),
            Condition::OneOf(path, values) => {
                self.any_text(path, |text| values.iter().any(|value| is_spelled(value, text)))
            }
            Condition::Matches(path, pattern) => {
                self.any_element(path, |element| self.test_text(element, |text| pattern.is_match(text)))
            }
            Condition::FromAttribute(path, of_type, name) => self.any_element(path, |element| {
                element.each_unresolved(&mut |stop| self.depend_on(stop));
                element
                    .referred_attribute()
                    .is_some_and(|(own_type, own)| of_type.matches(own_type) && own == name)
                    .into()
            }),
            Condition::Same(left, right) => self.any(left, |left| self.any(right, |right| self.are_same(left, right))),
            Condition::Holds(path, wanted) => self.any(path, |found| match self.value(found) {
                Value::List(list) => {
                    Truth::any(list.items.iter().map(|each| self.test_text(each, |text| is_spelled(wanted, text))))
                }
                other => self.test_text(&other, |_| false),
            }),
            Condition::Literal(path) => Truth::any(self.lookup(path).iter().map(|found| self.is_literal(found))),
            Condition::FromData(path, data_type) => self.any(path, |found| {
                let is_wanted =
                    |each: &Mention| matches!(each, Mention::Data(data) if data_type.matches(data.resource_type()));
                if let Matched::Opaque(stop) = &found.what {
                    self.undecided(stop)
                } else {
                    let value = self.value(found);
                    let truth = self.is_made_from(&value.mentions(), is_wanted);
                    if truth == Truth::Undecided {
                        value.each_unresolved(&mut |stop| self.depend_on(stop));
                    }
                    truth
                }
            }),
            Condition::Companion(companion, condition) => self.explained(|| {
                let test: CompanionTest =
                    &|other, is_one| is_one.and(|| condition.as_ref().map_or(Truth::True, |inner| other.decide(inner)));
                self.has_companion(companion, test).or(|| {
                    if self.query.needs_disproof && self.may_have_unseen_companion(companion, test) {
                        self.trace.undecided("it may have a companion that no reference leads to")
                    } else {
                        Truth::False
                    }
                })
            }),
            Condition::RefersTo(other, condition) => {
                self.refers_to(other, &|other| self.trace.triggered(|| other.decide(condition), || other.as_trigger()))
            }
            // The others are about the text of the resource's own module.
            _ if !self.is_in_own_module() => self.trace.undecided("it asks about the code of another module"),
            Condition::Ignored(path) => module.declared(self.address).is_some_and(|own| own.ignores(path)).into(),
            Condition::Sibling(sibling) => self.explained(|| self.has_sibling(sibling)),
            Condition::Constant(path) => Truth::any(
                module
                    .values
                    .find(self.blocks.items(), path)
                    .iter()
                    .map(|found| found.exists.and(|| self.is_constant(found))),
            ),
            Condition::Calls(_, function) if !module.may_call_anywhere(function) => Truth::False,
            Condition::Calls(path, function) => module.watching(function, |values| {
                let found = values.find(self.blocks.items(), path);
                let possible = found.iter().filter(|found| module.may_call(found, function));
                Truth::any(possible.map(|found| found.exists.and(|| self.calls(&values.value(found), function))))
            }),
            // An `import` block may be deleted once it has been applied.
            Condition::Imported if self.query.needs_disproof && !module.is_imported(self.address) => {
                self.trace.undecided("it may have been imported earlier")
            }
            Condition::Imported => module.is_imported(self.address).into(),
            Condition::Version(wanted) => {
                let truth =
                    self.query.has_version(module.declared(self.address).unwrap_or(self.query.resource), *wanted);
                if truth != Truth::Undecided {
                    return truth;
                }
                self.trace.has_guessed_version.set(true);
                self.trace.undecided("the constraints allow provider versions that drift, and others that do not")
            }
        }
    }

    /// Forgets why a part was undecided, if the whole is decided all the same.
    fn explained(&self, decide: impl FnOnce() -> Truth) -> Truth {
        let was_explained = self.trace.unknown.borrow().is_some();
        let truth = decide();
        if truth != Truth::Undecided && !was_explained {
            self.trace.unknown.take();
            self.trace.sides.take();
        }
        truth
    }

    fn any(&self, path: &AttrPath, test: impl Fn(&PathMatch) -> Truth) -> Truth {
        let truth = Truth::any(self.lookup(path).iter().map(|found| found.exists.and(|| test(found))));
        if truth == Truth::Undecided {
            self.trace.undecided(format_args!("it is not known whether {path} is there"))
        } else {
            truth
        }
    }

    /// A value that is not a list is its own only element.
    fn any_element(&self, path: &AttrPath, test: impl Fn(&Value) -> Truth) -> Truth {
        self.any(path, |found| Truth::any(self.value(found).elements().iter().map(&test)))
    }

    fn any_text(&self, path: &AttrPath, test: impl Fn(&str) -> bool) -> Truth {
        self.any(path, |found| self.test_text(&self.value(found), &test))
    }

    fn test_text(&self, value: &Value, test: impl Fn(&str) -> bool) -> Truth {
        self.text(value).map_or_else(|undecided| undecided, |text| text.is_some_and(|text| test(&text)).into())
    }

    pub fn is_set(&self, found: &PathMatch) -> Truth {
        match found.what {
            Matched::Block(_) => return Truth::True,
            Matched::Argument(argument) if shortcuts::are_on() && is_never_null(argument) => return Truth::True,
            _ => {}
        }
        match self.value(found) {
            Value::Null => Truth::False,
            Value::Unresolved(stop)
                if matches!(found.what, Matched::Opaque(_)) || Value::Unresolved(stop.clone()).may_be_null() =>
            {
                self.undecided(&stop)
            }
            _ => Truth::True,
        }
    }

    fn are_same(&self, left: &PathMatch, right: &PathMatch) -> Truth {
        if matches!((&left.what, &right.what), (Matched::Argument(a), Matched::Argument(b)) if a.body_bytes() == b.body_bytes())
        {
            return Truth::True;
        }
        let (left, right) = (self.value(left), self.value(right));
        if left == right && left.is_named_or_known() {
            return Truth::True;
        }
        match (self.text(&left), self.text(&right)) {
            (Ok(left), Ok(right)) => (left.is_some() && left == right).into(),
            _ => Truth::Undecided,
        }
    }

    fn is_literal(&self, found: &PathMatch) -> Truth {
        let value = self.value(found);
        if found.exists == Truth::False {
            return Truth::False;
        }
        if let Value::Unresolved(stop) = &value {
            self.depend_on(stop);
            if value.mentions().is_unreadable {
                return self.trace.undecided(stop);
            }
        }
        value.is_scalar().into()
    }

    fn is_constant(&self, found: &PathMatch) -> Truth {
        let mentions = self.query.module.values.mentions(found);
        let is_computed =
            |each: &Mention| !matches!(each, Mention::Function(name) if ENCODERS.contains(&name.as_str()));
        if mentions.possible.iter().any(is_computed) {
            Truth::False
        } else {
            !self.is_made_from(&mentions, is_computed)
        }
    }

    pub fn calls(&self, value: &Value, function: &str) -> Truth {
        self.is_made_from(&value.mentions(), |each| matches!(each, Mention::Function(name) if name == function))
    }

    fn is_made_from(&self, mentions: &Unknown, is_wanted: impl Fn(&Mention) -> bool) -> Truth {
        if mentions.certain.iter().any(&is_wanted) {
            Truth::True
        } else if mentions.is_unreadable {
            self.trace.undecided(&mentions.reason)
        } else if mentions.possible.iter().any(&is_wanted) {
            self.trace.undecided("which value it takes depends on something that is not known")
        } else {
            Truth::False
        }
    }
}

/// Terraform converts between `"true"` and `true`, and between `"1"` and `1`.
pub(super) fn is_spelled(value: &hcl::Value, text: &str) -> bool {
    match value {
        hcl::Value::Null => false,
        hcl::Value::String(own) => own == text,
        other => other.to_string() == text,
    }
}
