//! The `unit` and `stack` blocks of a `terragrunt.stack.hcl`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use super::state::{Context, Environment, Evaluator, directory_of};
use crate::eval::{Eval, FrameId, Members, Value, fault};
use crate::syntax::{Document, Item, ItemId};

/// What one block has Terragrunt generate.
#[derive(Debug)]
pub struct Generation {
    pub source: String,
    pub directory: PathBuf,
    /// As in [`Context::values`].
    pub values: [Value; 2],
}

impl Generation {
    /// One for each block. `path` is where Terragrunt reads the stack.
    pub fn all(
        environment: &Environment,
        context: &Context,
        path: &Path,
        document: &Arc<Document>,
    ) -> Vec<(ItemId, Eval<Self>)> {
        let evaluator = || Evaluator::of_unit(environment, context, path, Arc::clone(document));
        let (mut likely, mut certain) = (evaluator(), evaluator());
        certain.host.trusts_defaults = false;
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
            Ok(Self { source, directory, values: [likely.values(block), certain.values(block)] })
        };
        let blocks =
            document.items().filter(|item| item.is_block() && (item.is_named("unit") || item.is_named("stack")));
        blocks.map(|block| (block.id(), generation(block))).collect()
    }
}

impl Evaluator<'_> {
    fn required(&mut self, block: Item, name: &str) -> Eval<String> {
        self.renew_budget();
        self.optional(FrameId::FIRST, block, name)?
            .map_or_else(|| fault(format!("it has no {name}")), |value| value.text())
    }

    fn values(&mut self, block: Item) -> Value {
        self.renew_budget();
        let values = self.optional(FrameId::FIRST, block, "values");
        let values = values.and_then(|values| self.force(values.unwrap_or_else(|| Value::record(Members::new()))));
        values.unwrap_or_else(Value::Stopped).sealed(&|stop| stop)
    }
}
