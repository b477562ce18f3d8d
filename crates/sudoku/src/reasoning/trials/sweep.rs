//! Simple trials of all the candidates of a grid at once, one in each bit of a word.

use backtrail_engine::Isa;
use backtrail_engine::bits::Values;

use crate::reasoning::board::{Mark, MarkedGrid, Marks, only};

/// One bit for each of 256 trials, which is enough for all those of most 9x9 puzzles.
type Trials = [u64; 4];
const WIDTH: usize = 256;

/// A power of two that exceeds the number of groups, so that looking one up needs no check.
const GROUPS: usize = 512;

/// A word for each group.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct ByGroup([Trials; GROUPS]);

/// The groups of a candidate: its cell, its row, column and box, and any diagonals.
#[derive(Clone, Copy)]
struct GroupList {
    all: [u16; 6],
    count: u16,
}

impl GroupList {
    fn mark(&self) -> Mark {
        (self.all[0].into(), usize::from(self.all[1]) % 9)
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        self.all[..4].iter().for_each(|&group| visit(usize::from(group) % GROUPS));
        if self.count > 4 {
            self.all[4..self.count.into()].iter().for_each(|&group| visit(usize::from(group) % GROUPS));
        }
    }
}

/// The trials in which a candidate is left, and those in which it is true.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Standing {
    is_left: Trials,
    is_true: Trials,
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u64) -> Trials {
    [word(0), word(1), word(2), word(3)]
}

/// One thread's working memory.
pub(in crate::reasoning) struct Sweep {
    isa: Isa,
    /// For each candidate.
    groups: Vec<GroupList>,
    standings: Vec<Standing>,
    /// The trials in which a group has a true candidate, has one left, and has two left.
    tallies: Box<[ByGroup; 3]>,
    /// The groups that have no true candidate before any trial.
    open_groups: Vec<u16>,
}

impl Sweep {
    pub fn new(isa: Isa) -> Self {
        let tallies = Box::new([ByGroup([[0; 4]; GROUPS]); 3]);
        Self { isa, groups: Vec::new(), standings: Vec::new(), tallies, open_groups: Vec::new() }
    }

    /// The candidates whose trials fail within so many `rounds`. The `board` must have no singles left.
    pub fn refuted(&mut self, board: &MarkedGrid, rounds: usize) -> Marks {
        self.load(board);
        let mut refuted = Marks::default();
        for first in (0..self.groups.len()).step_by(WIDTH) {
            let failed = self.isa.with_bit_instructions(
                #[inline(always)]
                || self.run(first, rounds),
            );
            for (groups, trials) in self.groups[first..].chunks(64).zip(failed) {
                for (cell, digit) in trials.members().map(|trial| groups[trial].mark()) {
                    refuted[digit] |= only(cell);
                }
            }
        }
        refuted
    }

    fn load(&mut self, board: &MarkedGrid) {
        let of_unit = |unit: usize, digit: usize| (81 + 9 * unit + digit) as u16;
        self.groups.clear();
        self.open_groups.clear();
        self.open_groups.extend(board.open.members().map(|cell| cell as u16));
        for digit in board.digits() {
            self.open_groups.extend(board.lacking[digit].members().map(|unit| of_unit(unit, digit)));
            for cell in board.places[digit].members() {
                let units = board.masks.unit_lists[cell];
                let all = std::array::from_fn(|place| {
                    if place == 0 { cell as u16 } else { of_unit(units[place - 1].into(), digit) }
                });
                self.groups.push(GroupList { all, count: 1 + board.masks.unit_counts[cell] });
            }
        }
    }

    /// Tries the candidates from the `first` on, and gives the trials that fail.
    #[inline(always)]
    fn run(&mut self, first: usize, rounds: usize) -> Trials {
        let Self { groups, standings, tallies, open_groups, .. } = self;
        let [ByGroup(taken), ByGroup(once), ByGroup(twice)] = &mut **tallies;
        let open_groups = || open_groups.iter().map(|&group| usize::from(group) % GROUPS);
        standings.clear();
        standings.resize(groups.len(), Standing { is_left: [u64::MAX; 4], is_true: [0; 4] });
        for (trial, standing) in standings[first..].iter_mut().take(WIDTH).enumerate() {
            standing.is_true[trial / 64] = 1 << (trial % 64);
        }
        open_groups()
            .for_each(|group| (taken[group], once[group], twice[group]) = ([0; 4], [0; 4], [u64::MAX; 4]));

        let mut failed = [0; 4];
        for _ in 0..rounds {
            // The last candidate of a group is true, and two true ones in a group are a contradiction.
            for (groups, standing) in groups.iter().zip(standings.iter_mut()) {
                let mut has_company = [u64::MAX; 4];
                groups.for_each(|group| has_company = each(|word| has_company[word] & twice[group][word]));
                let is_true =
                    each(|word| standing.is_true[word] | standing.is_left[word] & !has_company[word]);
                standing.is_true = is_true;
                groups.for_each(|group| {
                    let before = taken[group];
                    failed = each(|word| failed[word] | before[word] & is_true[word]);
                    taken[group] = each(|word| before[word] | is_true[word]);
                });
            }
            open_groups().for_each(|group| twice[group] = [0; 4]);

            // A true candidate removes the others of its groups, and an empty group is a contradiction.
            let mut changed = [0; 4];
            for (groups, standing) in groups.iter().zip(standings.iter_mut()) {
                let (was_left, mut has_rival) = (standing.is_left, [0; 4]);
                groups.for_each(|group| has_rival = each(|word| has_rival[word] | taken[group][word]));
                let is_left = each(|word| was_left[word] & (standing.is_true[word] | !has_rival[word]));
                changed = each(|word| changed[word] | was_left[word] ^ is_left[word]);
                standing.is_left = is_left;
                groups.for_each(|group| {
                    let before = once[group];
                    twice[group] = each(|word| twice[group][word] | before[word] & is_left[word]);
                    once[group] = each(|word| before[word] | is_left[word]);
                });
            }
            for group in open_groups() {
                failed = each(|word| failed[word] | !once[group][word]);
                (taken[group], once[group]) = ([0; 4], [0; 4]);
            }
            if each(|word| changed[word] & !failed[word]) == [0; 4] {
                break;
            }
        }
        failed
    }
}
