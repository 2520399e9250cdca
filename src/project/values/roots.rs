//! The ways in which Terraform may be run in a root, as far as they differ in some variables.

use std::collections::BTreeSet;

use super::starts::{RootRun, Start};
use super::usage::{Cases, TooMany, UseSet};
use super::uses::Uses;
use crate::project::FolderId;

impl Uses<'_> {
    pub(super) fn add_root(
        &self,
        id: FolderId,
        variables: &BTreeSet<String>,
        cases: Cases,
        uses: &mut UseSet,
    ) -> Result<(), TooMany> {
        let proves = self.proof_of_folder(id);
        let Some(outline) = self.outline(id) else {
            return uses.add(self.unknown(id, variables, "a file of the root module cannot be read", proves));
        };
        if variables.is_empty() {
            return uses.add(self.use_from(Start::Run(id, RootRun::default()), variables, proves));
        }
        let unit = self.unit_in(id);
        let names_its_files = unit.is_some_and(|unit| self.inputs_of(unit).names_files());
        let files = self.alternatives(id, &outline, variables, (cases, !names_its_files));
        let mut likely: Vec<_> = files.proving.into_iter().map(|file| RootRun { file, ..RootRun::default() }).collect();
        let mut objecting: Vec<_> =
            files.objecting.into_iter().map(|file| RootRun { file: Some(file), ..RootRun::default() }).collect();

        let plain = RootRun::default();
        let unset: Vec<_> = variables.iter().filter(|name| self.passed(id, &plain, name).is_none()).collect();
        let can_run_plain = unset.iter().all(|name| self.has_default(id, name));
        if likely.is_empty() || unset.is_empty() || can_run_plain && unit.is_some() {
            likely.insert(0, plain);
        } else if can_run_plain {
            objecting.push(plain);
        }
        let plans = self.plans.get(&id).into_iter().flatten().enumerate();
        let whole = plans.filter(|(_, plan)| variables.iter().all(|name| plan.variables.contains_key(name)));
        let planned: Vec<_> = whole.map(|(plan, _)| RootRun { plan: Some(plan), ..RootRun::default() }).collect();
        if !planned.is_empty() {
            objecting.extend(std::mem::replace(&mut likely, planned).into_iter().filter(|run| run.file.is_some()));
        }

        let mut runs = likely.clone();
        if cases == Cases::Possible {
            runs.append(&mut objecting);
            runs.extend(likely.into_iter().map(|run| RootRun { is_in_pipeline: true, ..run }));
        }
        runs.into_iter().try_for_each(|run| uses.add(self.use_from(Start::Run(id, run), variables, proves.clone())))?;
        match self.ignored_code(id).filter(|_| cases == Cases::Possible) {
            Some(why) => uses.add(self.unknown(id, variables, &why, proves)),
            None => Ok(()),
        }
    }
}
