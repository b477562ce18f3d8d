//! Proofs that a formula has no model, in the DRAT format.

use std::io::{self, BufWriter, Write};

use backtrail_engine::{Fact, Fate, Goal, Outcome, Race, Run, Search};

use super::Cnf;

impl Cnf {
    /// Finds a model as [`Search::first`] does, or as [`Search::any`] does if the `goal` is [`Goal::Any`]. If it
    /// shows that there is none, `proof` holds a proof of that, as text in the DRAT format.
    ///
    /// It searches by learning alone, whatever [`Search::learn`] says, and shows no steps to an observer. If it finds a
    /// model or stops early, discard what was written.
    ///
    /// # Errors
    ///
    /// If the proof cannot be written. That ends the search.
    pub fn find_or_refute(
        &self,
        search: &Search,
        goal: Goal,
        proof: impl Write + Send,
    ) -> io::Result<Outcome<Option<Vec<bool>>>> {
        let run = Run::start(search);
        let (mut proof, mut written) = (BufWriter::new(proof), Ok(()));
        let mut journal = |fate, nogood: &[Fact]| {
            if written.is_ok() {
                written = write_line(&mut proof, fate, nogood).inspect_err(|_| run.budget.abandon());
            }
        };
        let learning =
            self.learning(self.variables(), Some(&mut journal)).expect("a formula has few enough variables");
        let goal = if goal == Goal::Any { goal } else { Goal::First };
        let found = Race::of(vec![Box::new(learning)], goal).finish(&run);
        written?;
        if found == Ok(None) {
            write_line(&mut proof, Fate::Learned, &[])?;
        }
        proof.flush()?;
        Ok(run.finish_or_stop(found))
    }
}

/// Writes the clause that a nogood is the opposite of.
fn write_line(proof: &mut impl Write, fate: Fate, nogood: &[Fact]) -> io::Result<()> {
    if fate == Fate::Forgotten {
        proof.write_all(b"d ")?;
    }
    for &fact in nogood {
        let is_true = matches!(fact, Fact::Is(_, 1) | Fact::IsNot(_, 0));
        write!(proof, "{}{} ", if is_true { "-" } else { "" }, fact.aspect() + 1)?;
    }
    proof.write_all(b"0\n")
}
