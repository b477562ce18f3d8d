//! Reading a FlatZinc file into a model, one statement at a time.

mod annotations;
mod builtins;
mod declarations;
mod globals;
mod scope;
mod statements;

use backtrail_engine::Sense;
use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Input, InputError, Scan};
use flatzinc::constraints::constraint_item;
use flatzinc::parameters::declarations::par_decl_item;
use flatzinc::solve_items::solve_item;
use flatzinc::variables::declarations::var_decl_item;
use winnow::error::ContextError;
use winnow::{ModalResult, Parser};

use self::scope::Scope;
use self::statements::Statements;
use super::FlatZinc;
use super::output::Output;
use crate::Var;

/// The cause of an error and its remedy. The statement's line is added to it.
type Complaint = String;

#[derive(Default)]
struct FznReader {
    scope: Scope,
    outputs: Vec<Output>,
    /// The variables that the compiler did not introduce.
    originals: Vec<Var>,
    /// Whether it introduced one that is not said to be defined by others.
    has_loose_auxiliaries: bool,
    has_solve_item: bool,
    sense: Option<Sense>,
    /// Those of the latest statement.
    warnings: Vec<Complaint>,
}

pub(super) fn read(mut input: Input) -> Result<(FlatZinc, Vec<InputError>), InputError> {
    let text = input.read_all()?;
    let (name, mut reader, mut warnings) = (input.name(), FznReader::default(), Vec::new());
    let mut statements = Statements::default();
    for line in Scan::new(&text) {
        let mut take = |statement: &str, line: u64| {
            reader.statement(statement)?;
            warnings.extend(reader.warnings.drain(..).map(|warning| InputError::new(name, line, warning)));
            Ok(())
        };
        statements.feed(line, &mut take).map_err(|(line, fault)| InputError::new(name, line, fault))?;
    }
    if let Some(line) = statements.unfinished() {
        let cause = "the statement has no `;` at its end; add one, or check that the file is whole";
        return Err(InputError::new(name, line, cause));
    }
    if !reader.has_solve_item {
        let cause = "there is no `solve` item; end the file with one, such as `solve satisfy;`";
        return Err(InputError::new(name, None, cause));
    }
    let FznReader { scope: Scope { model, .. }, outputs, originals, has_loose_auxiliaries, sense, .. } =
        reader;
    let shown = outputs.iter().flat_map(|output| output.vars.iter().copied());
    let telling = has_loose_auxiliaries.then(|| shown.chain(originals).collect());
    Ok((FlatZinc { compiled: model.compile_within_limit(), model, sense, outputs, telling }, warnings))
}

fn parse<'a, T>(
    mut parser: impl FnMut(&mut &'a str) -> ModalResult<T, ContextError>,
    statement: &'a str,
) -> Result<T, Complaint> {
    parser.parse(statement).map_err(|error| {
        let from_fault = statement.get(error.offset()..).filter(|rest| rest.len() > 1).unwrap_or(statement);
        let remedy = "correct it, or if this is a MiniZinc model, run it with `minizinc --solver backtrail`";
        format!("the statement is not FlatZinc at {}; {remedy}", excerpt(from_fault))
    })
}

impl FznReader {
    fn statement(&mut self, statement: &str) -> Result<(), Complaint> {
        if self.has_solve_item {
            return Err("a statement follows the `solve` item; move that to the end of the file".to_owned());
        }
        match statement.split(' ').next() {
            Some("predicate") => Ok(()),
            Some("constraint") => builtins::post(&mut self.scope, &parse(constraint_item, statement)?),
            Some("solve") => self.solve(parse(solve_item, statement)?),
            Some("var") => self.declare(parse(var_decl_item, statement)?),
            _ if statement.contains(" of var ") => self.declare(parse(var_decl_item, statement)?),
            _ => self.define_parameter(parse(par_decl_item, statement)?),
        }
    }
}
