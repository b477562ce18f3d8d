//! How sure a mean is.

/// How many standard errors a 95% interval reaches to each side of the mean of this many `samples`, which must be two
/// or more. It is within 2% of Student's t.
pub fn student_95(samples: usize) -> f64 {
    let freedom = samples as f64 - 1.0;
    1.96 + 2.4 / freedom + 3.0 / freedom.powi(2) + 5.3 / freedom.powi(4)
}
