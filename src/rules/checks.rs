//! The ids of findings that do not come from a drift rule.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Check {
    pub id: &'static str,
    pub summary: &'static str,
}

macro_rules! checks {
    ($($name:ident $id:literal $summary:literal)*) => {
        impl Check {
            $(pub const $name: Self = Self { id: $id, summary: $summary };)*
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

checks! {
    ADD "add" "An entry or a setting that `tfsteady add` was asked for."
    REMOVE "remove" "An entry or a setting that `tfsteady remove` was asked to take out."
    STALE_OVERRIDE "stale-override" "An override that was made for other code than the module now has."
    LEFTOVER_OVERRIDE "leftover-override" "An override whose block is gone, and that stays in force in Terragrunt's cache."
    UNSHARED_OVERRIDE "unshared-override" "The unit has an override of its own, which can move into a file that it includes."
    OUTSIDE_CHANGE "outside-change" "The plan reverts a change that was made outside Terraform."
    PROTECTED_CHANGE "protected-change" "The plan reverts an outside change to a secret, a firewall, a policy, a key or a safeguard."
    LASTING_CHANGE "lasting-change" "A change that is still in the plan after the configuration has been applied."
    ADOPTED_VALUE "adopted-value" "The real value of an attribute, which `--adopt` writes where the code has its own."
    DELETED_OUTSIDE "deleted-outside" "The resource was deleted outside Terraform, and the plan creates it again."
    RESOURCE_CONFLICT "resource-conflict" "The plan takes away what another resource of the same configuration manages."
    MASKED_EDIT "masked-edit" "An edit to an attribute that `ignore_changes` ignores, so that no apply makes it."
    OBSOLETE_ENTRY "obsolete-entry" "An entry whose comment credits a rule that no longer applies."
    QUOTED_ENTRY "quoted-entry" "An entry in the deprecated spelling with quotes."
    REDUNDANT_ENTRY "redundant-entry" "A duplicate, an entry under a listed parent, or a computed-only attribute."
    INEFFECTIVE_ENTRY "ineffective-entry" "An entry that Terraform accepts but that does not ignore what it names."
    UNKNOWN_ATTRIBUTE "unknown-attribute" "An entry that `terraform validate` rejects."
    SHADOWED_ENTRY "shadowed-entry" "An entry that an override file drops."
    INEFFECTIVE_OVERRIDE "ineffective-override" "A lifecycle argument that Terraform silently drops from an override file."
    LIFECYCLE_ON_MODULE_CALL "lifecycle-on-module-call" "A lifecycle argument in a module block, where it cannot be used."
    IGNORES_ALL "ignores-all" "`ignore_changes = all`: no change to the resource is ever applied."
    UNDECLARED_VALUE "undeclared-value" "An imported value that the configuration leaves out, and that a rebuild would not reproduce."
}

impl Check {
    pub fn find(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|check| check.id == id)
    }
}
