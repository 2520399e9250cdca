//! What always holds for `--adopt` on generated projects with several roots, judged by real plans.
//!
//! `terraform_data` has no remote side, so a change from outside is an edit of the state.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::generated::{Deployed, Generator, ROOTS, UNITS, state_file};
use crate::support::Run;

const CHANGES_IN_A_PROJECT: usize = 8;

#[test]
fn one_root_goes_quiet_and_no_other_changes() {
    let seeds = 1..=3;
    let cases = seeds.clone().count() * CHANGES_IN_A_PROJECT;
    let adopted: usize = seeds.map(adopted_changes).sum();
    assert!(adopted * 3 >= cases && adopted < cases, "{adopted} of {cases} changes were adopted");
}

/// Changes one value after another, and counts those that are adopted.
fn adopted_changes(seed: u64) -> usize {
    let mut random = Rng::with_seed(seed);
    let project = Deployed::new(&Generator::project(random.fork()));
    let directories = [ROOTS, UNITS].concat();
    let mut adopted = 0;
    for number in 0..CHANGES_IN_A_PROJECT {
        let directory = directories[random.usize(..directories.len())];
        let state = project.outside.read(&state_file(directory));
        let (changed, address) = change_one_value(&state, &format!("real-{number}"), &mut random);
        project.outside.write(&state_file(directory), changed);

        let before = project.code();
        let run = adopt(&project, directory, &address);
        let after = project.code();
        let case = format!("seed {seed}, change {number}, {directory}//{address}\n{}", run.text());
        if run.status != 0 {
            assert_eq!((run.status, &after), (1, &before), "{case}");
            project.outside.write(&state_file(directory), state);
            continue;
        }
        adopted += 1;
        let edited: String = after.iter().filter(|(name, text)| before.get(*name) != Some(text)).map(listing).collect();
        assert!(!edited.contains("ignore_changes"), "{case}\n{edited}");
        for directory in &directories {
            let plan = project.tool(directory, &["plan", "-detailed-exitcode"]);
            assert_eq!(plan.status, 0, "{case}\n{edited}\nThe plan of {directory}:\n{}", plan.text());
        }
        project.scratch.run("terraform", &["fmt", "-check", "-diff", "-recursive"]).ends_with(0);
    }
    adopted
}

fn listing((name, text): (&String, &String)) -> String {
    format!("# {name}\n{text}\n")
}

/// The state with one string of one instance changed, and the address of that instance.
fn change_one_value(state: &str, real: &str, random: &mut Rng) -> (String, String) {
    let mut state: Value = serde_json::from_str(state).unwrap();
    let resource = random.choice(state["resources"].as_array_mut().unwrap()).unwrap();
    let module = resource["module"].as_str().map(|module| format!("{module}.")).unwrap_or_default();
    let name = format!("{module}terraform_data.{}", resource["name"].as_str().unwrap());
    let instance = random.choice(resource["instances"].as_array_mut().unwrap()).unwrap();
    let key = instance.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();

    let attributes = &mut instance["attributes"];
    let mut value = &mut attributes["input"]["value"];
    while !value.is_string() {
        value = match value {
            Value::Array(items) => random.choice(items).unwrap(),
            other => random.choice(other.as_object_mut().unwrap().values_mut()).unwrap(),
        };
    }
    *value = real.into();
    attributes["output"] = attributes["input"].clone();
    (state.to_string(), name + &key)
}

/// With a saved plan, because `settle` would put a wrong edit back.
fn adopt(project: &Deployed, directory: &str, address: &str) -> Run {
    let [binary, json] = ["tfplan", "plan.json"].map(|name| project.outside.root.join(name).display().to_string());
    project.tool(directory, &["plan", "-detailed-exitcode", "-out", &binary]).ends_with(2);
    project.outside.write("plan.json", project.tool(directory, &["show", "-json", &binary]).ends_with(0).stdout);
    project.scratch.tfsteady(&["fix", directory, "--plan", &json, "--adopt", &format!("{address}:input")])
}
