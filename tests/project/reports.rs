//! What holds for every text report and pull request body.

use crate::support::hcl::call;
use crate::support::{Scratch, project};

const SERVICE: &str = "resource \"aws_ecs_service\" \"api\" {\n  name = \"api\"\n\n  desired_count = 2\n}\n";
const TARGET: &str = r#"resource "aws_appautoscaling_target" "api" {
  resource_id        = "service/main/${aws_ecs_service.api.name}"
  scalable_dimension = "ecs:service:DesiredCount"
  min_capacity       = 1
  max_capacity       = 4
}
"#;

fn with_a_plan() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&project("testdata/cases/plan-check/before"));
    scratch
}

#[test]
fn a_finding_points_at_its_attribute_and_names_its_cause_in_any_file() {
    let apart = Scratch::with(&[("main.tf", SERVICE), ("scaling.tf", TARGET)]);
    apart.tfsteady(&["check"]).says("[main.tf:4:3]").says("cause: aws_appautoscaling_target.api at scaling.tf:1");
    assert_eq!(apart.report(&["check"], 1)["findings"][0]["line"], 1);

    let unset = Scratch::with(&[("main.tf", &(SERVICE.replace("  desired_count = 2\n", "") + TARGET))]);
    unset.tfsteady(&["check"]).says("[main.tf:1:1]").says("aws_appautoscaling_target.api at main.tf:5");

    let pool = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  auto_scaling_enabled = true\n  node_count = 1\n}\n";
    let own = Scratch::with(&[("main.tf", pool)]);
    own.tfsteady(&["check"]).says("[main.tf:3:3]").says("cause: auto_scaling_enabled at main.tf:2");

    let stamped = "resource \"aws_vpc\" \"x\" {\n  tags = {\n    Made = \"x\"\n    \"MadeAt\" = timestamp()\n  }\n}\n";
    Scratch::with(&[("main.tf", stamped)]).tfsteady(&["check"]).says("[main.tf:4:5]");
}

#[test]
fn what_writes_entries_says_their_cost_once() {
    let code = SERVICE.to_owned() + TARGET;
    let scratch = Scratch::with(&[("a/main.tf", &code), ("b/main.tf", &code)]);
    for (arguments, cost) in [
        (&["fix", "--diff"][..], "sets only the starting count"),
        (&["fix", "--diff", "--format", "markdown"], "sets only the starting count"),
        (&["fix"], "sets only the starting count"),
        (&["add", "--resource", "aws_ecs_service", "--ignore", "name"], "have no effect"),
    ] {
        let text = scratch.tfsteady(arguments).prose();
        assert_eq!(text.matches(cost).count(), 1, "{text}");
    }
}

#[test]
fn a_clean_project_takes_four_lines_whatever_is_left_out() {
    let imported = "import {\n  to = aws_vpc.x\n  id = \"x\"\n}\nresource \"aws_vpc\" \"x\" {}\n";
    let scratch = Scratch::with(&[("main.tf", imported)]);
    for more in [String::new(), call("remote", "a/b/aws")] {
        scratch.write("more.tf", more);
        let text = scratch.tfsteady(&["check"]).ends_with(0).says("audit --plan").text();
        assert!(text.lines().count() <= 4 && !text.contains("--select"), "{text}");
    }
    scratch.tfsteady(&["check", "--verbose"]).says("--select aws-tags");
}

#[test]
fn a_block_is_not_counted_if_its_count_is_zero_in_every_use() {
    let module = "variable \"on\" {\n  default = false\n}\nresource \"aws_vpc\" \"x\" {\n  count = var.on ? 1 : 0\n}\n";
    let root = call("a", "./m") + "provider \"aws\" {}\nresource \"aws_vpc\" \"never\" {\n  count = 0\n}\n";
    let scratch = Scratch::with(&[("main.tf", &root), ("m/main.tf", module)]);
    let report = scratch.report(&["check"], 0);
    assert_eq!((&report["summary"]["resources"], &report["rules_off"]), (&0.into(), &serde_json::json!([])));

    scratch.write("more.tf", "module \"b\" {\n  source = \"./m\"\n  on = true\n}\n");
    scratch.tfsteady(&["check", "--verbose"]).says("Checked 1 resource in").says("--select aws-tags 1 resource");
}

#[test]
fn each_planned_change_is_told_once_and_only_commands_are_long() {
    let scratch = with_a_plan();
    let changes = scratch.report(&["check", "--plan", "plan.json"], 1)["changes"].clone();
    for format in ["text", "markdown"] {
        let text = scratch.tfsteady(&["fix", "--diff", "--plan", "plan.json", "--format", format]).stderr;
        let prose: Vec<_> = text.lines().filter(|line| !line.contains("tfsteady ")).collect();
        assert!(format != "text" || prose.iter().all(|line| line.chars().count() <= 100), "{text}");
        for address in changes.as_array().unwrap().iter().map(|change| change["address"].as_str().unwrap()) {
            assert_eq!(prose.iter().filter(|line| line.contains(address)).count(), 1, "{address}\n{text}");
        }
    }
}

#[test]
fn a_pull_request_body_has_its_diff_first_and_the_rest_folded() {
    let body = with_a_plan().tfsteady(&["fix", "--plan", "plan.json", "--format", "markdown"]).stdout;
    let (open, folded) = body.split_once("<details>").unwrap();
    assert!(open.starts_with("## What this changes") && open.contains("`aws_vpc.main`"), "{body}");
    assert!(!open.contains("aws_security_group") && folded.contains("`aws_security_group.web`"), "{body}");
    assert_eq!(body.matches("tfsteady ").count(), body.matches("`tfsteady ").count(), "{body}");
}
