//! The `unit` and `stack` blocks of a `terragrunt.stack.hcl`, and the `values` that they pass.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::inputs::Autoinclude;
use super::state::{Context, Environment, UnitEvaluator, directory_of};
use crate::config::terraform::new_argument;
use crate::language::eval::{Eval, FrameId, Members, Value, fault, unknown};
use crate::language::syntax::{Document, Item, ItemId};
use crate::system::paths::slashed;

const VALUES_FILE: &str = "terragrunt.values.hcl";

/// What one block has Terragrunt generate.
#[derive(Debug)]
pub struct Generation {
    pub source: String,
    /// Whether a default of `get_env` has decided the source.
    pub is_guess: bool,
    pub directory: PathBuf,
    /// As in [`Context::values`].
    pub values: [Value; 2],
    /// Whether the template lies in the same repository as the stack, wherever that is.
    pub is_beside_stack: bool,
    /// An error if its `autoinclude` block may change more than the inputs.
    pub autoinclude: Eval<Option<Autoinclude>>,
}

impl Generation {
    /// One for each block. `path` is where Terragrunt reads the stack.
    pub fn all(
        environment: &Environment,
        context: &Context,
        path: &Path,
        document: &Arc<Document>,
    ) -> Vec<(ItemId, Eval<Self>)> {
        let evaluator = || UnitEvaluator::of_unit(environment, context, path, Arc::clone(document));
        let (mut likely, mut certain) = (evaluator(), evaluator());
        certain.resolver.trusts_defaults = false;
        let mut generation = |block: Item| {
            let (source, below) = (likely.required(block, "source")?, likely.required(block, "path")?);
            let is_beside =
                likely.optional(FrameId::FIRST, block, "no_dot_terragrunt_stack")?.map(|value| value.boolean());
            let base =
                directory_of(path).join(if is_beside.transpose()? == Some(true) { "" } else { ".terragrunt-stack" });
            let directory = base.join(below).clean();
            if !directory.starts_with(&base) || directory == directory_of(path) {
                return fault("its path does not lead into the stack");
            }
            let in_catalog = likely.source_in_catalog(FrameId::FIRST, block, &source)?;
            let autoinclude = block.blocks("autoinclude").next().map(|inner| certain.autoinclude(inner.children()));
            Ok(Self {
                is_beside_stack: in_catalog.is_some(),
                source: in_catalog.unwrap_or(source),
                is_guess: certain.required(block, "source").is_err(),
                directory,
                values: [likely.values(block), certain.values(block)],
                autoinclude: autoinclude.transpose(),
            })
        };
        let blocks =
            document.items().filter(|item| item.is_block() && (item.is_named("unit") || item.is_named("stack")));
        blocks.map(|block| (block.id(), generation(block))).collect()
    }
}

impl UnitEvaluator<'_> {
    /// What `values` is in a file: that which the unit's stack passes, or else that of the file beside the unit.
    pub(super) fn given_values(&mut self, frame: FrameId) -> Eval {
        let files = &self.resolver;
        let directory = files.frames[frame.0].config_directory.clone();
        let passed = files.context.values.as_ref().filter(|_| directory == files.frames[0].config_directory);
        let passed = passed.map(|[likely, certain]| if files.trusts_defaults { likely } else { certain }.clone());
        let file = directory.join(VALUES_FILE);
        let passes_none = passed.as_ref().is_none_or(|values| values.object().is_ok_and(Members::is_empty));
        if !passes_none || !files.environment.disk.is_file(&files.context.on_disk(&file)) {
            let missing = || unknown("it uses `values`, and no stack in the project uses this template");
            return passed.map_or_else(missing, Value::known);
        }
        let opened = self.open(frame, &file, false)?;
        let document = self.searched(opened)?;
        let member = |item: Item| Ok((item.name().into_owned(), Value::member(self.value_of(opened, item))?));
        document.items().filter(|item| !item.is_block()).map(member).collect::<Eval<_>>().map(Value::record)
    }

    /// With `update_source_with_cas`, a relative source starts where its file is kept, and not where that is copied to.
    pub(super) fn source_in_catalog(&mut self, frame: FrameId, block: Item, source: &str) -> Eval<Option<String>> {
        let is_updated = self.optional(frame, block, "update_source_with_cas")?.map(|value| value.boolean());
        let in_catalog = || format!("{}/{source}", slashed(directory_of(&self.file_of(frame))));
        Ok((is_updated.transpose()? == Some(true) && source.starts_with('.')).then(in_catalog))
    }

    fn required(&mut self, block: Item, name: &str) -> Eval<String> {
        self.renew_budget();
        self.optional(FrameId::FIRST, block, name)?
            .map_or_else(|| fault(format!("it has no {name}")), |value| value.text())
    }

    fn values(&mut self, block: Item) -> Value {
        self.renew_budget();
        let values = self.optional(FrameId::FIRST, block, "values");
        let values = values.and_then(|values| self.force(values.unwrap_or_else(|| Value::record(Members::new()))));
        let values = values.map(|values| self.addable(values, || new_argument(block, "values")));
        values.unwrap_or_else(Value::Unresolved).exported(&|unresolved| unresolved)
    }
}
