//! The sizes past which input is refused. `docs/commands.md` lists them for users.

const MIB: u64 = 1024 * 1024;

/// Configuration files of every kind.
pub const FILE_BYTES: u64 = 32 * MIB;
/// Plans and provider schemas.
pub const DUMP_BYTES: u64 = 1024 * MIB;
/// Blocks, brackets and interpolations inside one another.
pub const NESTING: usize = 256;
/// Terragrunt files that include or read one another.
pub const INCLUDE_CHAIN: usize = 32;
/// The units and stacks that one stack generates.
pub const STACK_UNITS: usize = 10_000;
/// One expression whose value is needed. The parser is quadratic in the keys of an object.
pub const EXPRESSION_BYTES: usize = 128 * 1024;
/// Module calls that lead to one another, where a value is followed through them.
pub const CALL_DEPTH: usize = 64;
/// The instances of one block that are told apart.
pub const INSTANCES: usize = 256;
/// The module instances that one evaluation enters.
pub const MODULE_INSTANCES: usize = 1024;
/// The instances of one block, and those of all modules, where a value is traced to be adopted.
pub const TRACED_INSTANCES: usize = 100_000;
/// The combinations of callers and possible values for which one condition is decided.
pub const COMBINATIONS: usize = 4096;
/// All the values that evaluating one Terragrunt unit, or one expression of Terraform, may make.
pub const EVALUATION_BYTES: usize = 32 * MIB as usize;
/// The stack of each thread that parses, enough for the deepest input that the limits allow.
pub const STACK_BYTES: usize = 16 * MIB as usize;
/// The files and folders that one `fileset()` may look at.
pub const FILE_SET_ENTRIES: usize = 100_000;
