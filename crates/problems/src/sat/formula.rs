//! Formulas with named variables.

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Search, Solvable, Stop, list,
};

use super::Cnf;

/// An operation whose operands are the indices of earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subformula {
    Constant(bool),
    Variable(usize),
    Not(usize),
    Binary(Operator, usize, usize),
}

/// From the loosest binding to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Operator {
    Iff,
    Implies,
    Or,
    Xor,
    And,
}

/// Whether a formula is true always, never or sometimes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Always.
    Tautology,
    /// Never.
    Contradiction,
    /// Sometimes.
    Contingent,
}

impl Class {
    /// The word that `--classify` prints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tautology => "tautology",
            Self::Contradiction => "contradiction",
            Self::Contingent => "contingent",
        }
    }
}

/// A Boolean formula, parsed from text. A solution is the truth value of each of its [`variables`](Self::variables).
#[derive(Clone, Debug)]
pub struct Formula {
    pub(super) names: Vec<String>,
    /// The last node is the whole formula.
    pub(super) nodes: Vec<Subformula>,
}

impl Formula {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = Cnf::ABILITIES;

    /// The variables' names, in order of first appearance.
    pub fn variables(&self) -> &[String] {
        &self.names
    }

    /// Whether `model` gives each variable a value and makes the formula true, by plain evaluation.
    pub fn is_satisfied_by(&self, model: &[bool]) -> bool {
        if model.len() != self.names.len() {
            return false;
        }
        let mut values: Vec<bool> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            values.push(match *node {
                Subformula::Constant(value) => value,
                Subformula::Variable(variable) => model[variable],
                Subformula::Not(operand) => !values[operand],
                Subformula::Binary(Operator::And, a, b) => values[a] && values[b],
                Subformula::Binary(Operator::Or, a, b) => values[a] || values[b],
                Subformula::Binary(Operator::Xor, a, b) => values[a] != values[b],
                Subformula::Binary(Operator::Implies, a, b) => !values[a] || values[b],
                Subformula::Binary(Operator::Iff, a, b) => values[a] == values[b],
            });
        }
        values.last() == Some(&true)
    }

    /// Whether the formula is true always, never or sometimes; `None` only if the search stopped early.
    pub fn classify(&self, search: &Search) -> Outcome<Option<Class>> {
        let run = Run::start(search);
        let can_be = |value| -> Result<bool, Stop> {
            Ok(self.to_cnf(value).find_solution(&run, Goal::Any).answer()?.is_some())
        };
        let classify = || {
            if !can_be(true)? {
                return Ok(Class::Contradiction);
            }
            Ok(if can_be(false)? { Class::Contingent } else { Class::Tautology })
        };
        run.finish_or_stop(classify().map(Some))
    }

    fn root(&self) -> Box<dyn Solvable<Vec<bool>> + '_> {
        self.to_cnf(true).root(Some(&self.names))
    }

    /// Clauses that say that the formula has this `value`. Each operation gets a variable that is *equivalent*
    /// to it, so every model of the formula extends in exactly one way, and counts carry over.
    fn to_cnf(&self, value: bool) -> Cnf {
        let (mut variables, mut clauses) = (self.names.len() as i32, Vec::new());
        let mut literals: Vec<i32> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let gate = variables + 1;
            let and = |a: i32, b: i32| vec![-gate, a, 0, -gate, b, 0, gate, -a, -b, 0];
            let xor = |a: i32, b: i32| vec![-gate, a, b, 0, -gate, -a, -b, 0, gate, -a, b, 0, gate, a, -b, 0];
            let (literal, definition) = match *node {
                Subformula::Constant(value) => (if value { gate } else { -gate }, vec![gate, 0]),
                Subformula::Variable(variable) => (variable as i32 + 1, Vec::new()),
                Subformula::Not(operand) => (-literals[operand], Vec::new()),
                Subformula::Binary(Operator::And, a, b) => (gate, and(literals[a], literals[b])),
                Subformula::Binary(Operator::Or, a, b) => (-gate, and(-literals[a], -literals[b])),
                Subformula::Binary(Operator::Implies, a, b) => (-gate, and(literals[a], -literals[b])),
                Subformula::Binary(Operator::Xor, a, b) => (gate, xor(literals[a], literals[b])),
                Subformula::Binary(Operator::Iff, a, b) => (-gate, xor(literals[a], literals[b])),
            };
            variables += i32::from(!definition.is_empty());
            clauses.extend(definition);
            literals.push(literal);
        }
        if let Some(&whole) = literals.last() {
            clauses.extend([if value { whole } else { -whole }, 0]);
        }
        Cnf::from_literals(variables as usize, clauses)
    }
}

impl Instance for Formula {
    type Solution = Vec<bool>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<bool>>> {
        self.to_cnf(true).find_model(Some(&self.names), run, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<bool>>) -> Outcome<Count> {
        list(run, self.root(), listener)
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        self.to_cnf(true).divide(Some(&self.names), run)
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        self.to_cnf(true).identity()
    }
}
