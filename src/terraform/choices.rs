//! Goes through all the ways in which unknown values may turn out, one evaluation for each.
//!
//! An evaluation is repeatable, so a list of the choices made so far leads it back to the same point.

use foldhash::HashMap;

use crate::eval::Stop;

#[derive(Default)]
pub struct Choices {
    /// Each choice, and how many possibilities it has.
    script: Vec<(usize, usize)>,
    made: usize,
    /// One unknown value turns out the same way wherever it is used.
    by_topic: HashMap<(String, Vec<String>), usize>,
    /// Why the first choice had to be made.
    pub reason: Option<String>,
}

impl Choices {
    pub(super) fn of_unknown(&mut self, open: &Stop, keys: Vec<String>) -> usize {
        let count = keys.len();
        let topic = match open {
            Stop::Unknown(unknown) => unknown.name.clone().map(|name| (name, keys)),
            _ => None,
        };
        if let Some(&chosen) = topic.as_ref().and_then(|topic| self.by_topic.get(topic)) {
            return chosen;
        }
        let chosen = self.pick(count, || open.to_string());
        self.by_topic.extend(topic.map(|topic| (topic, chosen)));
        chosen
    }

    pub fn pick(&mut self, count: usize, reason: impl FnOnce() -> String) -> usize {
        if count < 2 {
            return 0;
        }
        self.reason.get_or_insert_with(reason);
        if self.made == self.script.len() {
            self.script.push((0, count));
        }
        self.made += 1;
        self.script[self.made - 1].0.min(count - 1)
    }

    /// The choices for the next evaluation. `None` when all have been tried.
    pub fn following(mut self) -> Option<Self> {
        self.script.truncate(self.made);
        while self.script.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
        self.script.last_mut()?.0 += 1;
        Some(Self { script: self.script, ..Self::default() })
    }
}
