//! Reading a FlatZinc file into a model, one statement at a time.

mod annotations;
mod builtins;
mod declarations;
mod globals;
mod grammar;
mod scope;
mod syntax;

use backtrail_engine::Sense;
use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Input, InputError, Scan};
use winnow::error::ErrMode;

use self::scope::Scope;
use self::syntax::Statement;
use super::FlatZinc;
use super::output::Output;
use crate::Var;
use crate::solve::Telling;

/// The cause of an error and its remedy. The statement's line is added to it.
type Complaint = String;

const CORRECT_OR_FLATTEN: &str =
    "correct it, or if this is a MiniZinc model, run it with `minizinc --solver backtrail`";

#[derive(Default)]
struct FznReader {
    scope: Scope,
    outputs: Vec<Output>,
    /// The variables that the compiler did not introduce.
    originals: Vec<Var>,
    /// Whether it introduced one that is not said to be defined by others.
    has_loose_auxiliaries: bool,
    /// The variables that arrays without a value have declared.
    unlisted: usize,
    has_solve_item: bool,
    sense: Option<Sense>,
    /// Those of the latest statement.
    warnings: Vec<Complaint>,
}

pub(super) fn read(mut input: Input) -> Result<(FlatZinc, Vec<InputError>), InputError> {
    let mut text = Vec::new();
    for (_, line) in Scan::new(&input.read_all()?) {
        text.extend(line);
        text.push(b'\n');
    }
    let (name, text) = (input.name(), text.trim_ascii_end());
    let line_of = |rest: &[u8]| Scan::new(text).line_of(rest);
    let (mut reader, mut warnings, mut rest) = (FznReader::default(), Vec::new(), text);
    grammar::blanks(&mut rest).expect("there need not be any");
    while !rest.is_empty() {
        let start = rest;
        let statement = grammar::statement(&mut rest).map_err(|fault| {
            InputError::new(name, line_of(if rest.is_empty() { start } else { rest }), describe(fault, rest))
        })?;
        reader.take(statement).map_err(|complaint| InputError::new(name, line_of(start), complaint))?;
        if !reader.warnings.is_empty() {
            let line = line_of(start);
            warnings.extend(reader.warnings.drain(..).map(|warning| InputError::new(name, line, warning)));
        }
    }
    if !reader.has_solve_item {
        let cause = "there is no `solve` item; end the file with one, such as `solve satisfy;`";
        return Err(InputError::new(name, None, cause));
    }
    let FznReader { scope: Scope { model, .. }, outputs, originals, has_loose_auxiliaries, sense, .. } =
        reader;
    let shown = outputs.iter().flat_map(|output| output.vars.iter().copied());
    let telling = has_loose_auxiliaries.then(|| Telling::new(shown.chain(originals).collect()));
    Ok((FlatZinc { compiled: model.compile_within_limit(), sense, outputs, telling }, warnings))
}

/// A fault of the grammar, which was met at the start of `rest`.
fn describe(fault: ErrMode<grammar::Fault>, rest: &[u8]) -> Complaint {
    if rest.is_empty() {
        return "the statement has no `;` at its end; add one, or check that the file is whole".to_owned();
    }
    let wanted =
        fault.into_inner().and_then(|fault| fault.context().next().copied()).unwrap_or("something else");
    let found = match rest.split(|&byte| byte == b'\n').next() {
        Some([]) | None => "the end of the line".to_owned(),
        Some(line) => excerpt(&String::from_utf8_lossy(line)),
    };
    format!("the statement is not FlatZinc at {found}, where {wanted} belongs; {CORRECT_OR_FLATTEN}")
}

impl FznReader {
    fn take(&mut self, statement: Statement<'_>) -> Result<(), Complaint> {
        if self.has_solve_item {
            return Err("a statement follows the `solve` item; move that to the end of the file".to_owned());
        }
        match statement {
            Statement::Predicate => Ok(()),
            Statement::Declaration(declaration) => self.declare(declaration),
            Statement::Constraint { name, arguments, annotations } => {
                // MiniZinc calls the guard of such a constraint defined, though it is free where the constraint holds.
                self.has_loose_auxiliaries |= name.ends_with("_imp");
                let naming =
                    annotations.constraint_name().map(|name| (name, self.scope.model.begin_naming()));
                builtins::post(&mut self.scope, name, &arguments, &annotations)?;
                naming.into_iter().for_each(|(name, first)| self.scope.model.end_naming(name, first));
                self.scope.model.mistake.take().map_or(Ok(()), |mistake| Err(mistake.to_string()))
            }
            Statement::Solve { objective, annotations } => self.solve(objective, &annotations),
        }
    }
}
