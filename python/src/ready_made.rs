//! Queens, formulas and exact covers.

use backtrail::Input;
use backtrail::problems::cover::{Cover, CoverFormat, CoverReader};
use backtrail::problems::queens::{Board, Method, Queens, Variant};
use backtrail::problems::sat::Cnf;
use pyo3::prelude::*;

use crate::problem::{PyProblem, checked};
use crate::remedies::in_python_terms;
use crate::settings::named;
use crate::watch::bad_input;

#[pyfunction]
pub fn queens(
    size: usize,
    variant: &str,
    placed: Vec<(usize, usize)>,
    is_unique: bool,
    method: Option<&str>,
) -> PyResult<PyProblem> {
    let variant = named("variant", variant, Variant::ALL, Variant::name)?;
    let method = method.map(|name| named("method", name, Method::ALL, Method::name)).transpose()?;
    let queens = Queens::new(size).and_then(|queens| queens.variant(variant)).and_then(|queens| {
        let queens = placed.iter().try_fold(queens, |queens, &(row, column)| queens.place(row, column))?;
        let queens = if let Some(method) = method { queens.method(method)? } else { queens };
        if is_unique { queens.unique() } else { Ok(queens) }
    });
    let columns = |_: &Queens, board: Board| {
        checked(board.is_solution(), &Vec::from_iter(board.queens().map(|(_, column)| column)))
    };
    Ok(PyProblem::of(queens.map_err(bad_input)?, columns))
}

#[pyfunction]
pub fn sat(variables: usize, clauses: Vec<Vec<i32>>) -> PyResult<PyProblem> {
    let cnf = Cnf::new(variables, clauses).map_err(bad_input)?;
    Ok(PyProblem::of(cnf, |cnf, model| {
        cnf.is_satisfied_by(&model).then(|| model.into_iter().map(i64::from).collect())
    }))
}

/// The number of items in a matrix that has a header.
#[pyfunction]
pub fn items_in_matrix(text: String) -> PyResult<usize> {
    let reader = CoverReader::default().format(CoverFormat::Matrix).header(true);
    let (cover, _) = reader.read(Input::from_bytes("options", text)).map_err(|error| {
        // A frame's own methods leave a column out.
        bad_input(error.message().render(&|remedy| match remedy.setting {
            "ignore" => format!("`drop(columns={:?})`", remedy.advice.to_string()),
            _ => in_python_terms(&remedy.clone().into()),
        }))
    })?;
    Ok(cover.items())
}

#[pyfunction]
pub fn cover(primary: Vec<String>, secondary: Vec<String>, options: Vec<Vec<String>>) -> PyResult<PyProblem> {
    let mut cover = Cover::new(primary, secondary).map_err(bad_input)?;
    options.iter().try_for_each(|option| cover.add_option(option)).map_err(bad_input)?;
    Ok(PyProblem::of(cover, |cover, chosen| checked(cover.is_solved_by(&chosen), &chosen)))
}
