//! A formula as steps on a stack of columns. Each step works on all candidates at once, so its dispatch costs little.

use super::Feature;

/// Columns are padded to a multiple of this. A short one then takes one turn of a loop, which the processor foresees.
pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Below,
    Above,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Negate,
    Abs,
    Sqrt,
    Log,
    Exp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FormulaStep {
    Feature(Feature),
    Number(f64),
    Apply(Function),
    /// Joins the two top columns.
    Join(Operator),
    /// Joins the top column with a number on its right, which saves filling a column.
    JoinNumber(Operator, f64),
}

impl Operator {
    /// Only the first `count` numbers matter.
    #[inline(always)]
    fn join(self, left: &mut [f64], count: usize, right: impl Fn(usize) -> [f64; LANES]) {
        #[inline(always)]
        fn each(left: &mut [f64], right: impl Fn(usize) -> [f64; LANES], join: impl Fn(f64, f64) -> f64) {
            for (chunk, left) in left.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let right = right(chunk);
                (0..LANES).for_each(|lane| left[lane] = join(left[lane], right[lane]));
            }
        }
        match self {
            Self::Add => each(left, right, |left, right| left + right),
            Self::Subtract => each(left, right, |left, right| left - right),
            Self::Multiply => each(left, right, |left, right| left * right),
            Self::Divide => each(left, right, |left, right| left / right),
            Self::Below => each(left, right, |left, right| f64::from(left < right)),
            Self::Above => each(left, right, |left, right| f64::from(left > right)),
            Self::Min => each(left, right, f64::min),
            Self::Max => each(left, right, f64::max),
            Self::Power => {
                (0..count).for_each(|at| left[at] = libm::pow(left[at], right(at / LANES)[at % LANES]))
            }
        }
    }
}

impl Function {
    /// The system's own logarithms and powers differ in their last bit, and so could choose otherwise on another machine.
    #[inline(always)]
    fn of(self, number: f64) -> f64 {
        match self {
            Self::Negate => -number,
            Self::Abs => number.abs(),
            Self::Sqrt => number.sqrt(),
            Self::Log => libm::log(number),
            Self::Exp => libm::exp(number),
        }
    }
}

/// Leaves the result for each of so many candidates at the start of the `stack`, which has room for a column a step.
#[inline(always)]
pub(super) fn evaluate(
    steps: &[FormulaStep],
    count: usize,
    stack: &mut [f64],
    mut fill: impl FnMut(Feature, &mut [f64]),
) {
    let (width, mut end) = (count.next_multiple_of(LANES), 0);
    for &step in steps {
        match step {
            FormulaStep::Feature(feature) => {
                fill(feature, &mut stack[end..end + count]);
                end += width;
            }
            FormulaStep::Number(number) => {
                stack[end..end + width].fill(number);
                end += width;
            }
            FormulaStep::Apply(function) => {
                stack[end - width..][..count].iter_mut().for_each(|number| *number = function.of(*number));
            }
            FormulaStep::Join(operator) => {
                let (left, right) = stack[end - 2 * width..end].split_at_mut(width);
                operator.join(left, count, |chunk| right.as_chunks().0[chunk]);
                end -= width;
            }
            FormulaStep::JoinNumber(operator, number) => {
                operator.join(&mut stack[end - width..end], count, |_| [number; LANES])
            }
        }
    }
}
