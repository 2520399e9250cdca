//! Every type and attribute that the files in `rules/` name, read without tfsteady's loader.

use hcl_edit::expr::{Expression, TraversalOperator};
use hcl_edit::structure::Body;

use crate::providers::Step;
use crate::support::{files_in, project};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Always written, so every exact type must take it.
    Ignored,
    /// Written where the block sets it, so one of the types must take it.
    IgnoredIfSet,
    /// Read by a condition.
    Tested,
}

pub struct Path {
    pub rule: String,
    /// With `*` as a wildcard.
    pub types: Vec<String>,
    pub role: Role,
    pub written: String,
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Names {
    /// The rule, and the type.
    pub resource_types: Vec<(String, String)>,
    pub data_types: Vec<(String, String)>,
    pub paths: Vec<Path>,
    /// The rule, and each `TYPE.PATH` pattern that its `arguments_calling` leaves out.
    pub exemptions: Vec<(String, String)>,
    /// The rules that write nothing.
    pub advising: Vec<String>,
    rule: String,
}

impl Names {
    pub fn read() -> Self {
        let mut names = Self::default();
        for (_, text) in files_in(&project("rules")).into_iter().filter(|(name, _)| !name.contains('/')) {
            for rule in String::from_utf8(text).unwrap().parse::<Body>().unwrap().get_blocks("rule") {
                names.rule = rule.labels[0].as_str().to_owned();
                let cases: Vec<_> = rule.body.get_blocks("case").map(|case| &case.body).collect();
                let writes = |body: &Body| ["ignore", "set"].iter().any(|name| body.has_attribute(name));
                if !writes(&rule.body) && !cases.iter().any(|case| writes(case)) {
                    names.advising.push(names.rule.clone());
                }
                if let Some(resources) = rule.body.get_attribute("resources") {
                    if writes(&rule.body) || cases.is_empty() {
                        names.case(&rule.body, &Body::new());
                    } else {
                        names.types(&resources.value);
                    }
                }
                cases.iter().for_each(|case| names.case(case, &rule.body));
            }
        }
        names
    }

    fn case(&mut self, case: &Body, rule: &Body) {
        let argument = |name| case.get_attribute(name).or(rule.get_attribute(name)).map(|found| &found.value);
        let types = self.types(argument("resources").unwrap());
        for when in [case, rule].iter().filter_map(|body| body.get_attribute("when")) {
            self.expression(&when.value, &types, Role::Tested);
        }
        if let Some(ignore) = argument("ignore") {
            self.expression(ignore, &types, Role::Ignored);
        }
    }

    fn types(&mut self, written: &Expression) -> Vec<String> {
        let each = written.as_array().map_or_else(|| vec![written], |several| several.iter().collect());
        let types: Vec<_> = each.iter().map(|name| name.as_str().unwrap().to_owned()).collect();
        self.resource_types.extend(types.iter().map(|name| (self.rule.clone(), name.clone())));
        types
    }

    fn expression(&mut self, expression: &Expression, types: &[String], role: Role) {
        match expression {
            Expression::Variable(_) | Expression::Traversal(_) => self.paths.push(Path {
                rule: self.rule.clone(),
                types: types.to_vec(),
                role,
                written: expression.to_string().trim().to_owned(),
                steps: steps(expression),
            }),
            Expression::Array(elements) => elements.iter().for_each(|each| self.expression(each, types, role)),
            Expression::Parenthesis(group) => self.expression(group.inner(), types, role),
            Expression::UnaryOp(unary) => self.expression(&unary.expr, types, role),
            Expression::BinaryOp(binary) => {
                self.expression(&binary.lhs_expr, types, role);
                self.expression(&binary.rhs_expr, types, role);
            }
            Expression::FuncCall(call) => {
                self.call(&call.name.name, &call.args.iter().collect::<Vec<_>>(), types, role)
            }
            _ => {}
        }
    }

    fn call(&mut self, function: &str, arguments: &[&Expression], types: &[String], role: Role) {
        match (function, arguments) {
            ("if_set", [path]) => self.expression(path, types, Role::IgnoredIfSet),
            ("arguments_calling", [_, exempt @ ..]) => {
                self.exemptions
                    .extend(exempt.iter().map(|each| (self.rule.clone(), each.as_str().unwrap().to_owned())));
            }
            ("from_data", [path, data_type]) => {
                self.data_types.push((self.rule.clone(), data_type.as_str().unwrap().to_owned()));
                self.expression(path, types, role);
            }
            ("companion", [companion, rest @ ..]) => {
                let companions = self.types(companion);
                rest.iter().for_each(|each| self.expression(each, &companions, Role::Tested));
            }
            ("sibling", [other, same, own_and_theirs @ ..]) => {
                let others = self.types(other);
                self.expression(same, types, Role::Tested);
                self.expression(same, &others, Role::Tested);
                if let [own, theirs] = own_and_theirs {
                    self.expression(own, types, Role::Tested);
                    self.expression(theirs, &others, Role::Tested);
                }
            }
            ("refers_to", [other, argument, rest @ ..]) => {
                self.expression(argument, types, Role::Tested);
                let others = self.types(other);
                rest.iter().for_each(|each| self.expression(each, &others, Role::Tested));
            }
            ("companion_keys", [map, rest @ ..]) => {
                self.expression(map, types, role);
                self.call("companion", rest, types, role);
            }
            _ => arguments.iter().for_each(|each| self.expression(each, types, role)),
        }
    }
}

fn steps(path: &Expression) -> Vec<Step> {
    let Some(traversal) = path.as_traversal() else { return vec![Step::Name(path.as_variable().unwrap().to_string())] };
    let rest = traversal.operators.iter().map(|operator| match operator.value() {
        TraversalOperator::GetAttr(name) => Step::Name(name.to_string()),
        TraversalOperator::Index(Expression::String(_)) => Step::Key,
        TraversalOperator::Index(Expression::Number(_)) => Step::Index,
        other => panic!("a rule's path holds {other:?}"),
    });
    steps(&traversal.expr).into_iter().chain(rest).collect()
}
