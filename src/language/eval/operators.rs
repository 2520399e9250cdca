//! Arithmetic, comparison and logic.

use hcl_edit::expr::{BinaryOperator, UnaryOperator};

use super::numbers::exact;
use super::unresolved::unknown;
use super::value::{Eval, Value};

pub(super) fn unary(operator: UnaryOperator, operand: &Value) -> Eval {
    match operator {
        UnaryOperator::Not => Ok(Value::Bool(!operand.boolean()?)),
        UnaryOperator::Neg if operand.number()? == 0.0 => unknown("it negates zero"),
        UnaryOperator::Neg => Ok(Value::Number(-operand.number()?)),
    }
}

pub(super) fn binary(operator: BinaryOperator, left: &Value, right: &Value) -> Eval {
    use BinaryOperator::*;
    let calculate = |operation: fn(f64, f64) -> f64| match (left.number()?, right.number()?) {
        (left, right) if left.fract() == 0.0 && right.fract() == 0.0 => exact(operation(left, right)),
        _ => unknown("it calculates with fractions"),
    };
    let holds = match operator {
        And => left.boolean()? & right.boolean()?,
        Or => left.boolean()? | right.boolean()?,
        Eq => are_equal(left, right)?,
        NotEq => !are_equal(left, right)?,
        Less => left.number()? < right.number()?,
        LessEq => left.number()? <= right.number()?,
        Greater => left.number()? > right.number()?,
        GreaterEq => left.number()? >= right.number()?,
        Plus => return calculate(|left, right| left + right),
        Minus => return calculate(|left, right| left - right),
        Mul => return calculate(|left, right| left * right),
        Div => return calculate(|left, right| left / right),
        Mod => return calculate(|left, right| left % right),
    };
    Ok(Value::Bool(holds))
}

pub(super) fn are_equal(left: &Value, right: &Value) -> Eval<bool> {
    match (left, right) {
        (Value::Unresolved(unresolved), _) | (_, Value::Unresolved(unresolved)) => Err(unresolved.clone()),
        (Value::List(left), Value::List(right)) if left.items.len() != right.items.len() => Ok(false),
        (Value::Object(_), Value::Object(_)) if !left.object()?.keys().eq(right.object()?.keys()) => Ok(false),
        // That depends on their exact types: `[] == tolist([])` is false.
        (Value::List(_), Value::List(_)) | (Value::Object(_), Value::Object(_)) => {
            unknown("it compares two collections")
        }
        _ => Ok(left == right),
    }
}
