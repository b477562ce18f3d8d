//! A formula as the steps of a stack machine. It runs for each candidate of each node, so a step does as much as it can.

use super::{Candidate, Feature};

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

/// A number, plus a feature if there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Operand(pub f64, pub Option<Feature>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FormulaStep {
    Push(Operand),
    Apply(Function),
    /// Joins the two top numbers.
    Join(Operator),
    /// Joins the top number with an operand on its right.
    JoinWith(Operator, Operand),
}

impl Operand {
    #[inline(always)]
    fn of(self, candidate: &Candidate) -> f64 {
        self.1.map_or(self.0, |feature| self.0 + candidate[feature])
    }
}

impl FormulaStep {
    /// The loop has the commonest steps itself. With this out of its way, its numbers stay in registers.
    #[cold]
    #[inline(never)]
    fn take(self, top: f64, candidate: &Candidate, stack: &mut Vec<f64>) -> f64 {
        match self {
            Self::JoinWith(operator, operand) => operator.join(top, operand.of(candidate)),
            Self::Join(operator) => operator.join(stack.pop().expect("it was pushed"), top),
            Self::Apply(function) => function.of(top),
            Self::Push(operand) => {
                stack.push(top);
                operand.of(candidate)
            }
        }
    }

    pub fn feature(self) -> Option<Feature> {
        if let Self::Push(operand) | Self::JoinWith(_, operand) = self { operand.1 } else { None }
    }
}

impl Operator {
    #[inline(always)]
    fn join(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => libm::pow(left, right),
            Self::Below => f64::from(left < right),
            Self::Above => f64::from(left > right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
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

/// The result of the `first` operand and the `steps` after it. The `stack` is only room to work in.
#[inline(always)]
pub(super) fn evaluate(
    first: Operand,
    steps: &[FormulaStep],
    candidate: &Candidate,
    stack: &mut Vec<f64>,
) -> f64 {
    let mut top = first.of(candidate);
    for &step in steps {
        top = match step {
            FormulaStep::JoinWith(Operator::Divide, operand) => top / operand.of(candidate),
            FormulaStep::JoinWith(Operator::Multiply, operand) => top * operand.of(candidate),
            FormulaStep::Apply(Function::Negate) => -top,
            _ => step.take(top, candidate, stack),
        };
    }
    top
}
