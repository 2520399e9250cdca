//! What the fixtures expect is what `terraform fmt` and `terragrunt hcl fmt` accept.

use pretty_assertions::assert_eq;

use crate::support::{Run, files_in, project};
use crate::tools::scratch;

#[test]
fn formatted_files_stay_formatted() {
    let (scratch, cases) = (scratch(), files_in(&project("testdata/cases")));
    let mut checked = 0;
    for (name, after) in cases.iter().filter(|(name, _)| name.contains("/after/") && !name.ends_with(".json")) {
        let formatter: &[&str] =
            if name.ends_with(".hcl") { &["terragrunt", "hcl", "fmt", "--stdin"] } else { &["terraform", "fmt", "-"] };
        let format = |text| Run::of(&mut scratch.command(formatter[0], &formatter[1..]), text).ends_with(0).stdout;
        let formatted = format(after);
        if cases.get(&name.replace("/after/", "/before/")).is_none_or(|before| format(before).as_bytes() == before) {
            assert_eq!(String::from_utf8_lossy(after), formatted, "{name}");
            checked += 1;
        }
    }
    assert!(checked > 10);
}
