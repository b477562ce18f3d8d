//! One thread's walk. A part's count is a sum over the values of one member, and each term of that sum is the
//! product of the parts that the value leaves.

use std::ops::Range;

use super::table::Table;
use super::{Divisible, Finding};
use crate::contract::Key;
use crate::number::{Count, Random};
use crate::run::{Standing, Stats, Stop, Ticker};

/// The steps of a node, beside those of the problem.
const NODE_STEPS: u64 = 25;

/// A part that needs a search. Its ranges are in the walker's lists of those names.
#[derive(Clone, Default)]
struct Subproblem {
    members: Range<usize>,
    /// Empty if there was no room for it.
    key: Range<usize>,
    member: usize,
    /// Those of `member` that have not been tried.
    values: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Choose,
    Settle,
    Multiply,
}

/// A part that is being counted.
struct OpenPart {
    part: Subproblem,
    phase: Phase,
    /// The value in force.
    value: usize,
    /// The counts of the earlier values.
    sum: Count,
    /// The finished parts of this value. The others lie on the walker's list from `first_part` on.
    product: Count,
    first_part: usize,
    /// The lengths of the walker's keys and values without those parts.
    marks: (usize, usize),
}

pub(super) struct Walker<'a> {
    /// Its work since this was last cleared.
    pub stats: Stats,
    pub nodes: u64,
    /// The subtrees that it did not search again, thanks to the table or to parts.
    pub savings: u64,
    problem: Box<dyn Divisible + 'a>,
    /// Its thread's number, which decides its order.
    number: usize,
    random: Random,
    /// The first stands for the whole problem, and has no value.
    frames: Vec<OpenPart>,
    parts: Vec<Subproblem>,
    /// Each part lies within the part that it came from.
    members: Vec<usize>,
    keys: Key,
    /// On a very deep path, the keys past this many bytes are dropped.
    most_key_bytes: usize,
    values: Vec<usize>,
    /// Room to work in: one part's members, and those of the part that is being divided.
    gathered: Vec<usize>,
    undivided: Vec<usize>,
}

impl<'a> Walker<'a> {
    pub fn new(problem: Box<dyn Divisible + 'a>, number: usize, most_key_bytes: usize) -> Self {
        let mut walker = Self {
            stats: Stats::default(),
            nodes: 0,
            savings: 0,
            members: problem.members(),
            problem,
            number,
            random: Random::new(number as u64),
            frames: Vec::new(),
            parts: Vec::new(),
            keys: Key::default(),
            most_key_bytes,
            values: Vec::new(),
            gathered: Vec::new(),
            undivided: Vec::new(),
        };
        walker.open(Subproblem { members: 0..walker.members.len(), ..Subproblem::default() }, Phase::Settle);
        walker
    }

    pub fn base_bytes(&self) -> usize {
        self.problem.base_bytes()
    }

    pub fn steps(&self) -> u64 {
        NODE_STEPS * self.nodes + self.problem.steps()
    }

    /// Goes on for about this many `steps`, and returns the count if that finishes it.
    pub fn advance(
        &mut self,
        table: &Table,
        steps: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Option<Count>, Stop> {
        let end = self.steps() + steps;
        while let steps_left @ 1.. = end.saturating_sub(self.steps()) {
            let depth = self.frames.len() - 1;
            let frame = &mut self.frames[depth];
            match frame.phase {
                Phase::Choose if depth == 0 => return Ok(Some(frame.sum.clone())),
                Phase::Choose if frame.part.values.is_empty() => self.close(table),
                Phase::Choose => {
                    ticker.tick()?;
                    (frame.value, frame.phase) = (self.values[frame.part.values.start], Phase::Settle);
                    frame.part.values.start += 1;
                    self.problem.assign(frame.part.member, frame.value);
                    (self.nodes, self.stats.depth) = (self.nodes + 1, self.stats.depth.max(depth));
                }
                Phase::Settle => match self.problem.settle(
                    &self.members[frame.part.members.clone()],
                    steps_left,
                    ticker,
                )? {
                    Standing::Solved(()) => self.divide(),
                    Standing::Refuted => {
                        self.stats.backtracks += 1;
                        self.take_back();
                    }
                    Standing::Open => {}
                },
                Phase::Multiply if frame.product != 0 && self.parts.len() > frame.first_part => {
                    self.take_a_part(table)
                }
                Phase::Multiply => self.take_back(),
            }
        }
        Ok(None)
    }

    fn top(&mut self) -> &mut OpenPart {
        self.frames.last_mut().expect("the first frame stays")
    }

    fn open(&mut self, part: Subproblem, phase: Phase) {
        let (first_part, marks) = (self.parts.len(), (self.keys.bytes.len(), self.values.len()));
        self.frames.push(OpenPart {
            part,
            phase,
            value: 0,
            sum: Count::ZERO,
            product: Count::ZERO,
            first_part,
            marks,
        });
    }

    fn close(&mut self, table: &Table) {
        let OpenPart { part, sum, .. } = self.frames.pop().expect("a part is being counted");
        if !part.key.is_empty() {
            table.insert(&self.keys.bytes[part.key], sum.clone());
        }
        self.top().product *= sum;
    }

    /// Multiplies by the count of the next part if the table has it, and else starts to count it.
    fn take_a_part(&mut self, table: &Table) {
        let part = self.parts.pop().expect("a part is waiting");
        let Some(count) = table.get(&self.keys.bytes[part.key.clone()]) else {
            if self.goes_backwards() {
                self.values[part.values.clone()].reverse();
            }
            return self.open(part, Phase::Choose);
        };
        (self.savings, self.stats.cache_hits) = (self.savings + 1, self.stats.cache_hits + 1);
        self.top().product *= count;
    }

    /// Two threads that go opposite ways never search the same node until they meet.
    fn goes_backwards(&mut self) -> bool {
        self.number == 1 || self.number > 1 && self.random.below(2) == 1
    }

    /// Books the value in force, and undoes it.
    fn take_back(&mut self) {
        let depth = self.frames.len() - 1;
        let frame = &mut self.frames[depth];
        frame.sum += std::mem::take(&mut frame.product);
        frame.phase = Phase::Choose;
        self.parts.truncate(frame.first_part);
        self.keys.bytes.truncate(frame.marks.0);
        self.values.truncate(frame.marks.1);
        if depth > 0 {
            self.problem.undo(frame.part.member, frame.value);
        }
    }

    /// Lists the parts that the value in force leaves. Their members go to the front of their parent's.
    fn divide(&mut self) {
        let (whole, first_part) = (self.top().part.members.clone(), self.parts.len());
        let Self { problem, parts, members, keys, most_key_bytes, values, gathered, undivided, .. } = self;
        members[whole.clone()].clone_into(undivided);
        problem.start_dividing(undivided);
        let (mut product, mut end) = (Count::ONE, whole.start);
        for &member in &*undivided {
            gathered.clear();
            problem.gather(member, gathered);
            if gathered.is_empty() {
                continue;
            }
            gathered.sort_unstable();
            let (place, key_start, first_value) = (end..end + gathered.len(), keys.bytes.len(), values.len());
            members[place.clone()].copy_from_slice(gathered);
            end = place.end;
            keys.push_list(gathered);
            let finding = problem.examine(gathered, keys, values);
            if matches!(finding, Finding::Count(_)) || key_start > *most_key_bytes {
                keys.bytes.truncate(key_start);
            }
            match finding {
                Finding::Count(count) => product *= count,
                Finding::BranchOn(member) => {
                    parts.push(Subproblem {
                        members: place,
                        key: key_start..keys.bytes.len(),
                        member,
                        values: first_value..values.len(),
                    });
                }
            }
        }
        // The closed members must stay in their parent, for its next value.
        undivided.retain(|&member| !problem.is_gathered(member));
        members[end..whole.end].copy_from_slice(undivided);

        self.savings += (self.parts.len() - first_part).saturating_sub(1) as u64;
        // The smallest part is taken first, since it is the quickest to show that there is no solution.
        self.parts[first_part..].sort_unstable_by_key(|part| std::cmp::Reverse(part.members.len()));
        if self.goes_backwards() {
            self.parts[first_part..].reverse();
        }
        let frame = self.top();
        (frame.product, frame.phase) = (product, Phase::Multiply);
    }

    /// A lower bound on the count.
    pub fn at_least(&self) -> Count {
        let least = Count::from(u64::from(self.problem.has_only_solvable_parts()));
        let (mut below, mut end_of_parts) = (None::<Count>, self.parts.len());
        for frame in self.frames.iter().rev() {
            let waiting = if frame.first_part < end_of_parts { least.clone() } else { Count::ONE };
            let under_way = below.map_or(Count::ONE, |count| count.max(least.clone()));
            below = Some(frame.sum.clone() + frame.product.clone() * under_way * waiting);
            end_of_parts = frame.first_part;
        }
        below.unwrap_or_default()
    }
}
