//! The functions on numbers.

use super::unresolved::unknown;
use super::value::{CollectionKind, Eval, LARGEST_NUMBER, Value};

/// Terraform refuses a longer `range`.
const LONGEST_RANGE: f64 = 1024.0;

/// `None` if there is no such function here.
pub(super) fn call(name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
    let numbers = |values: &[Value]| values.iter().map(Value::number).collect::<Eval<Vec<_>>>();
    let result = match (name, arguments) {
        ("abs", [value]) => Ok(Value::Number(value.number()?.abs())),
        ("ceil", [value]) => exact(value.number()?.ceil()),
        ("floor", [value]) => exact(value.number()?.floor()),
        ("min", [_, ..]) => Ok(Value::Number(numbers(arguments)?.into_iter().fold(f64::MAX, f64::min))),
        ("max", [_, ..]) => Ok(Value::Number(numbers(arguments)?.into_iter().fold(f64::MIN, f64::max))),
        ("sum", [list]) => match numbers(list.list()?)? {
            terms if !terms.is_empty() && terms.iter().all(|term| term.fract() == 0.0 && term.abs() < 1e9) => {
                exact(terms.iter().sum())
            }
            _ => unknown("it adds up fractions, or nothing"),
        },
        ("range", [until]) => range(0.0, until.number()?),
        ("range", [from, until]) => range(from.number()?, until.number()?),
        _ => return Ok(None),
    };
    result.map(Some)
}

fn range(from: f64, until: f64) -> Eval {
    if from < 0.0 || from.fract() != 0.0 || until.fract() != 0.0 || !(0.0..=LONGEST_RANGE).contains(&(until - from)) {
        return unknown("it uses a range that is very long, counts down or has fractions");
    }
    Ok(Value::sequence((from as usize..until as usize).map(Value::from).collect(), CollectionKind::Uniform))
}

/// Terraform calculates with far more precision, so only whole results are certain to agree.
pub(super) fn exact(result: f64) -> Eval {
    match result {
        _ if !result.is_finite() => unknown("it divides by zero"),
        _ if result.fract() != 0.0 || result.abs() >= LARGEST_NUMBER || result == 0.0 && result.is_sign_negative() => {
            unknown("it calculates with fractions or very large numbers")
        }
        _ => Ok(Value::Number(result)),
    }
}
