//! One `terragrunt.hcl`, and the questions that tfsteady has for it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::eval::{Environment, Eval, Evaluator, FrameId, Generate, Stop};
use super::source::Source;
use crate::problem::Problem;
use crate::syntax::{Document, Item, Span};

pub struct Unit<'a> {
    pub path: PathBuf,
    pub document: Arc<Document>,
    evaluator: RefCell<Evaluator<'a>>,
}

impl<'a> Unit<'a> {
    pub fn load(environment: &'a Environment<'a>, path: &Path) -> Result<Self, Problem> {
        Ok(Self::new(environment, path, environment.disk().document(path)?))
    }

    pub fn new(environment: &'a Environment<'a>, path: &Path, document: Document) -> Self {
        let document = Arc::new(document);
        let evaluator = RefCell::new(Evaluator::new(environment, path, Arc::clone(&document)));
        Self { path: path.to_owned(), document, evaluator }
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// `terraform.source`, exactly as Terragrunt renders it.
    pub fn written_source(&self) -> Eval<Option<String>> {
        if self.directory().join("terragrunt.autoinclude.hcl").exists() {
            return Err(Stop::Unknown("it is merged with a terragrunt.autoinclude.hcl".to_owned()));
        }
        self.evaluator.borrow_mut().source(FrameId::UNIT)
    }

    pub fn source(&self) -> Eval<Option<Source>> {
        Ok(self.written_source()?.filter(|text| !text.is_empty()).map(|text| Source::parse(&text, self.directory())))
    }

    pub fn generates(&self) -> Eval<Vec<Generate>> {
        self.evaluator.borrow_mut().generates(FrameId::UNIT)
    }

    pub fn included_files(&self) -> Vec<PathBuf> {
        self.evaluator.borrow_mut().included_files(FrameId::UNIT)
    }

    pub fn has_literal_input(&self, name: &str) -> bool {
        self.evaluator.borrow_mut().has_known_input(name)
    }

    /// Where a finding about the unit's module is shown. Never the line of `source` itself, which
    /// may hold credentials.
    pub fn anchor(&self) -> Span {
        let block = self.document.blocks("terraform").next().or_else(|| self.document.blocks("include").last());
        block.map_or(0..0, Item::header)
    }
}
