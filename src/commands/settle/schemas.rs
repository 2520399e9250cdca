//! Asks the tool for the providers' schemas. That takes seconds, so roots with the same providers are asked only once.

use foldhash::HashSet;

use super::session::Session;
use super::tool::Tool;
use crate::config::schema::Schemas;
use crate::config::terraform::LockFile;
use crate::system::lock::Lock;

#[derive(Default)]
pub(super) struct SchemaRequests {
    asked: Lock<HashSet<LockFile>>,
    /// `None` for a root that gave none.
    answers: Lock<Vec<Option<Schemas>>>,
}

impl SchemaRequests {
    pub fn ask(&self, tool: &Tool, session: &Session) {
        let is_new = |providers| self.asked.lock().insert(providers);
        if tool.folder().locked_providers().is_none_or(is_new) {
            let answer = tool.schemas(session);
            let mut answers = self.answers.lock();
            if !answers.contains(&answer) {
                answers.push(answer);
            }
        }
    }

    /// The schemas, and whether some are missing.
    pub fn finish(self) -> (Schemas, bool) {
        let answers = self.answers.into_inner();
        let are_some_missing = answers.contains(&None);
        (Schemas::agreed(answers.into_iter().flatten().collect()), are_some_missing)
    }
}
