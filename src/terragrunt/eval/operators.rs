//! Arithmetic, comparison and logic.

use hcl_edit::expr::{BinaryOperator, UnaryOperator};

use super::value::{Eval, Value, unknown};

pub(super) fn unary(operator: UnaryOperator, operand: &Value) -> Eval {
    match operator {
        UnaryOperator::Not => Ok(Value::Bool(!operand.boolean()?)),
        UnaryOperator::Neg => Ok(Value::Number(0.0 - operand.number()?)),
    }
}

pub(super) fn binary(operator: BinaryOperator, left: &Value, right: impl FnOnce() -> Eval) -> Eval {
    use BinaryOperator::*;
    let holds = match operator {
        And => left.boolean()? && right()?.boolean()?,
        Or => left.boolean()? || right()?.boolean()?,
        Eq => left.whole()? == right()?.whole()?,
        NotEq => left.whole()? != right()?.whole()?,
        Less => left.number()? < right()?.number()?,
        LessEq => left.number()? <= right()?.number()?,
        Greater => left.number()? > right()?.number()?,
        GreaterEq => left.number()? >= right()?.number()?,
        Plus => return exact(left.number()? + right()?.number()?),
        Minus => return exact(left.number()? - right()?.number()?),
        Mul => return exact(left.number()? * right()?.number()?),
        Div => return exact(left.number()? / right()?.number()?),
        Mod => return exact(left.number()? % right()?.number()?),
    };
    Ok(Value::Bool(holds))
}

/// Terragrunt calculates with far more precision, so only whole results are certain to agree.
fn exact(result: f64) -> Eval {
    match result {
        _ if !result.is_finite() => unknown("it divides by zero"),
        _ if result.fract() != 0.0 || result.abs() > 1e15 => {
            unknown("it calculates with fractions or very large numbers")
        }
        _ => Ok(Value::Number(result + 0.0)),
    }
}
