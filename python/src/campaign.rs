//! The books of a campaign. `backtrail/_campaign` takes its tasks to the workers.

use backtrail::jobs::{Campaign, Error};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::problem::integer;
use crate::watch::{bad_input, refusal, without_gil};

pub fn job_error(error: Error) -> PyErr {
    refusal(&error.to_message())
}

/// It holds its folder until it is closed.
#[pyclass(name = "Campaign", module = "backtrail._native")]
pub struct PyCampaign(pub Option<Campaign>);

impl PyCampaign {
    fn open(&mut self) -> PyResult<&mut Campaign> {
        self.0.as_mut().ok_or_else(|| bad_input("the campaign is closed"))
    }
}

#[pymethods]
impl PyCampaign {
    /// The units that are finished, and all of them.
    fn progress(&mut self) -> PyResult<(u64, u64)> {
        self.open().map(|campaign| (campaign.finished_units(), campaign.units()))
    }

    fn deal<'py>(&mut self, py: Python<'py>, most: usize) -> PyResult<Option<Bound<'py, PyBytes>>> {
        Ok(self.open()?.deal(most).map(|task| PyBytes::new(py, &task)))
    }

    fn take_back(&mut self, task: &[u8]) -> PyResult<()> {
        self.open()?.take_back(task).map_err(job_error)
    }

    /// Returns the units that the `replies` finished, and the seconds that they took.
    fn book(&mut self, py: Python<'_>, replies: Vec<PyBackedBytes>) -> PyResult<(u64, f64)> {
        let (campaign, replies) = (self.open()?, Vec::from_iter(replies.iter().map(|reply| &**reply)));
        let booked = without_gil(py, || campaign.book(&replies)).map_err(job_error)?;
        Ok((booked.units, booked.seconds))
    }

    /// What the folder's checkpoints add up to, and whether that is the total.
    fn merged<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, bool)> {
        let campaign = self.open()?;
        let merged = without_gil(py, || campaign.merged()).map_err(job_error)?;
        Ok((integer(py, &merged.at_least)?, merged.total().is_some()))
    }

    fn close(&mut self) {
        self.0 = None;
    }
}
