//! The plans of one run: one file, or a folder with a plan for each root or unit.

use std::path::{Path, PathBuf};

use miette::Diagnostic;
use rayon::prelude::*;
use thiserror::Error;
use walkdir::WalkDir;

use super::read::Plan;
use crate::system::disk::ReadError;
use crate::system::problem::Problem;

/// The name that `terragrunt run --all plan --json-out-dir` gives each plan.
const PLAN_FILE: &str = "tfplan.json";

#[derive(Debug, Error, Diagnostic)]
#[error("holds no {PLAN_FILE}")]
#[diagnostic(help(
    "Fill it with `terragrunt run --all plan --json-out-dir DIR`, or save each root's `terraform show -json` as DIR/<root>/{PLAN_FILE}."
))]
struct NoPlans;

#[derive(Debug, Default)]
pub struct Plans {
    pub is_folder: bool,
    pub each: Vec<Plan>,
    /// The plans of a folder that cannot be used, each with its root.
    pub bad: Vec<(PathBuf, Problem)>,
}

impl Plans {
    fn of_one(plan: Plan) -> Self {
        Self { each: vec![plan], ..Self::default() }
    }

    pub fn load(path: &Path) -> Result<Self, Problem> {
        if !path.is_dir() {
            return Plan::load(path).map(Self::of_one);
        }
        let mut files = Vec::new();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| Problem::in_file(path, ReadError::Io(error.into())))?;
            if entry.file_name() == PLAN_FILE {
                files.push(entry.into_path());
            }
        }
        if files.is_empty() {
            return Err(Problem::in_file(path, NoPlans));
        }
        let loaded: Vec<_> = files.par_iter().map(|file| Plan::load(file)).collect();
        let mut plans = Self { is_folder: true, ..Self::default() };
        for (file, plan) in files.iter().zip(loaded) {
            let root =
                file.parent().and_then(|parent| parent.strip_prefix(path).ok()).map(Path::to_owned).unwrap_or_default();
            match plan {
                Ok(plan) => plans.each.push(Plan { root, ..plan }),
                Err(problem) => plans.bad.push((root, problem)),
            }
        }
        Ok(plans)
    }
}
