//! What `var`, `local`, `module` and the other names mean in Terraform code.

use std::path::PathBuf;
use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::frames::{ModuleEvaluator, ModuleResolver, ValueKey};
use super::instances::{Instances, Repetition};
use super::outline::{FileLine, SymbolKind};
use super::reads::Assumption;
use crate::language::address::ResourceAddress;
use crate::language::eval::{
    Branch, Eval, FrameId, Mention, Namespace, Resolver, Unknown, UnknownRead, Unresolved, Value, fault, unknown,
};

use crate::system::paths::slashed;
use crate::system::shortcuts;
use crate::system::text::Text;

impl<'a> Resolver for ModuleResolver<'a> {
    fn variable(evaluator: &mut ModuleEvaluator<'a>, frame: FrameId, name: &str) -> Eval {
        let namespace = match name {
            "local" => Namespace::Locals,
            "var" => Namespace::Variables,
            "module" => Namespace::Calls,
            "path" => Namespace::Paths,
            "data" => Namespace::Data(None),
            "terraform" | "tofu"
                if let Some(workspace) = evaluator.resolver.project.and_then(|each| each.workspace()) =>
            {
                evaluator.resolver.reads.depends_on_use = true;
                return Ok(Value::record([("workspace".to_owned(), Value::workspace(workspace))].into()));
            }
            "terraform" | "tofu" => {
                return Err(Unknown::reference("terraform.workspace".to_owned(), Mention::Context).into());
            }
            "each" | "count" | "self" | "ephemeral" => {
                return Err(Unknown { name: None, ..Unknown::reference(name.to_owned(), Mention::Context) }.into());
            }
            resource_type => Namespace::Resources(resource_type.to_owned()),
        };
        Ok(Value::Namespace(frame, namespace))
    }

    fn member(evaluator: &mut ModuleEvaluator<'a>, frame: FrameId, namespace: &Namespace, name: &str) -> Eval {
        match namespace {
            Namespace::Locals => evaluator.local(frame, name),
            Namespace::Variables => evaluator.variable(frame, name),
            Namespace::Calls => evaluator.module_call(frame, name),
            Namespace::Outputs => evaluator.output(frame, name),
            Namespace::Resources(resource_type) => evaluator.resource(frame, ResourceAddress::new(resource_type, name)),
            Namespace::Data(None) => Ok(Value::Namespace(frame, Namespace::Data(Some(name.to_owned())))),
            Namespace::Data(Some(data_type)) => {
                let address = ResourceAddress::new(data_type, name);
                Err(evaluator.resolver.reference(frame, format!("data.{address}"), Mention::Data(address)).into())
            }
            Namespace::Paths | Namespace::Includes | Namespace::Config => {
                let resolver = &evaluator.resolver;
                match (name, resolver.project.and_then(|project| project.directory(resolver.module(frame)))) {
                    ("module", Some(directory)) => Ok(slashed(&directory).into()),
                    ("root", _) if resolver.project.is_some() => Ok(".".into()),
                    _ => Err(resolver.reference(frame, format!("path.{name}"), Mention::Context).into()),
                }
            }
        }
    }

    fn declared_type(
        evaluator: &mut ModuleEvaluator<'a>,
        frame: FrameId,
        namespace: &Namespace,
        name: &str,
    ) -> Option<crate::language::eval::Type> {
        let outline = evaluator.resolver.outline(frame);
        let variable = outline.get(SymbolKind::Variable, name).filter(|_| *namespace == Namespace::Variables)?;
        evaluator.type_of(frame, &variable).ok()
    }

    fn member_names(evaluator: &mut ModuleEvaluator<'a>, frame: FrameId, namespace: &Namespace) -> Option<Vec<String>> {
        if *namespace == Namespace::Outputs {
            Some(evaluator.resolver.outline(frame).names(SymbolKind::Output).cloned().collect())
        } else {
            None
        }
    }

    fn local_definition(evaluator: &mut ModuleEvaluator<'a>, frame: FrameId, name: &str) -> Option<Arc<Expression>> {
        let outline = evaluator.resolver.outline(frame);
        let &(file, item) = outline.get(SymbolKind::Local, name)?.0.last()?;
        evaluator.resolver.note(|| FileLine::of(file, item));
        item.expression().ok()
    }

    fn function(_: &mut ModuleEvaluator<'a>, _: FrameId, _: &str, _: &[Value]) -> Eval<Option<Value>> {
        Ok(None)
    }

    fn file(&mut self, frame: FrameId, path: &str) -> Eval<Option<(PathBuf, Text)>> {
        let Some(project) = self.project else { return unknown("it reads a file") };
        let file = project.file(self.module(frame), path)?;
        if let Some((file, _)) = &file {
            self.reads.note(FileLine { file: file.clone(), line: 1 });
        }
        Ok(file)
    }

    fn file_set(&mut self, _: FrameId, directory: &str, pattern: &str) -> Option<Vec<String>> {
        self.project?.file_set(directory, pattern)
    }

    fn note_unknown_read(&mut self, read: UnknownRead) {
        if let Some(project) = self.project {
            project.note_unknown_read(read);
        }
    }

    fn note_workspace_rivals(&mut self, text: &str, rivals: Vec<String>) {
        if let Some(project) = self.project {
            project.note_workspace_rivals(text, rivals);
        }
    }

    fn choose(&mut self, branch: Branch) -> Option<usize> {
        self.reads.note_assumption(Assumption::Branch(branch));
        self.choices.way_of(branch)
    }

    fn label(&self, frame: FrameId) -> u64 {
        self.frames[frame.0].label
    }
}

impl ModuleEvaluator<'_> {
    fn local(&mut self, frame: FrameId, name: &str) -> Eval {
        let (outline, key) = (self.resolver.outline(frame), ValueKey::Local(name.to_owned()));
        let shares_constants = self.resolver.project.is_some() && shortcuts::are_on();
        self.remember(frame, key.clone(), |evaluator| {
            if shares_constants && let Some((value, reads)) = outline.constant(name) {
                evaluator.resolver.reads.include(&reads);
                return Ok(value);
            }
            let Some(&(file, item)) = outline.get(SymbolKind::Local, name).as_ref().and_then(|blocks| blocks.0.last())
            else {
                return Err(evaluator.resolver.reference(frame, format!("local.{name}"), Mention::Context).into());
            };
            let circular = unknown(format!("`local.{name}` depends on itself"));
            evaluator.resolver.frames[frame.0].values.insert(key, (circular, Arc::default()));
            let (value, reads) = evaluator.recorded(|evaluator| {
                evaluator.resolver.note(|| FileLine::of(file, item));
                evaluator.argument(frame, item, &Vec::new())
            });
            let reads = Arc::new(reads);
            evaluator.resolver.reads.include(&reads);
            let value = value.map_err(|unresolved| named(unresolved, || evaluator.resolver.qualified(frame, name)))?;
            if shares_constants && !reads.depends_on_use && value.whole().is_ok() {
                outline.keep_constant(name, (value.clone(), reads));
            }
            Ok(value)
        })
    }

    fn module_call(&mut self, frame: FrameId, name: &str) -> Eval {
        self.remember(frame, ValueKey::Call(name.to_owned()), |evaluator| {
            let resolver = &mut evaluator.resolver;
            resolver.reads.depends_on_use = true;
            let open = resolver.reference(frame, format!("module.{name}"), Mention::Module(name.to_owned()));
            let is_at_hand =
                resolver.project.is_some_and(|project| project.callee(resolver.module(frame), name).is_some());
            match if is_at_hand { evaluator.instances_of_call(frame, name) } else { None } {
                Some(instances) if instances.open.is_none() => instances.value(|instance| {
                    let child = evaluator.enter(frame, name, instance)?;
                    child.map(|child| Value::Namespace(child, Namespace::Outputs)).ok_or_else(|| open.clone().into())
                }),
                instances => {
                    let open = Unknown { branch: branch_of(instances.as_deref()), ..open };
                    Err(evaluator.referring(open, frame, &format_args!("module.{name}"), any_key(instances.as_deref())))
                }
            }
        })
    }

    fn output(&mut self, frame: FrameId, name: &str) -> Eval {
        self.remember(frame, ValueKey::Output(name.to_owned()), |evaluator| {
            let outline = evaluator.resolver.outline(frame);
            let Some((file, argument)) =
                outline.get(SymbolKind::Output, name).and_then(|output| output.argument("value"))
            else {
                return fault("it reads an output that the module does not have");
            };
            evaluator.resolver.note(|| FileLine::of(file, argument));
            evaluator.argument(frame, argument, &Vec::new())
        })
    }

    /// No attribute of a resource is known, but a value that is made from one says so.
    fn resource(&mut self, frame: FrameId, address: ResourceAddress) -> Eval {
        self.resolver.reads.note_assumption(Assumption::instances_of(address.resource_type()));
        if self.resolver.subject_type != Some(address.resource_type()) && !self.is_tracing() {
            return Err(self.instance_reference(frame, &address, None).into());
        }
        self.remember(frame, ValueKey::Resource(address.to_string()), |evaluator| {
            let outline = evaluator.resolver.outline(frame);
            let reference = |evaluator: &Self, key| evaluator.instance_reference(frame, &address, key);
            match outline.get(SymbolKind::Resource, address.as_str()).map(|blocks| evaluator.instances(frame, &blocks))
            {
                Some(instances) if instances.open.is_none() => instances.value(|instance| {
                    let key = Some(instance.key.as_deref().unwrap_or_default());
                    Err(evaluator.referring(reference(evaluator, instance.key.clone()), frame, &address, key))
                }),
                instances => {
                    let open = Unknown { branch: branch_of(instances.as_deref()), ..reference(evaluator, None) };
                    Err(evaluator.referring(open, frame, &address, any_key(instances.as_deref())))
                }
            }
        })
    }

    fn instance_reference(&self, frame: FrameId, address: &ResourceAddress, instance: Option<String>) -> Unknown {
        let written = instance.as_ref().map_or_else(|| address.to_string(), |_| format!("{address}[…]"));
        let mention = Mention::Resource { frame, address: address.clone(), instance: instance.clone() };
        let mut unknown = self.resolver.reference(frame, written, mention);
        // A key may be a secret, so it is in the name, which is never shown, and not in the reason.
        unknown.name = unknown.name.map(|name| name + &instance.unwrap_or_default());
        unknown
    }
}

/// The key of the one instance of a block that is not repeated. For any other, the reference goes on to name it.
fn any_key(instances: Option<&Instances>) -> Option<&'static str> {
    instances.is_none_or(|instances| instances.repetition == Repetition::Once).then_some("")
}

/// The branch on which it depends which instances there are.
fn branch_of(instances: Option<&Instances>) -> Option<Branch> {
    instances?.open.as_ref()?.branch()
}

/// An unknown value that is used twice is the same both times.
fn named(unresolved: Unresolved, name: impl FnOnce() -> String) -> Unresolved {
    match unresolved {
        Unresolved::Unknown(unknown) if unknown.name.is_none() => {
            Unknown { name: Some(name()), ..Unknown::clone(&unknown) }.into()
        }
        other => other,
    }
}
