//! Simple trials of all the candidates of a grid at once, one in each bit of a word.

use backtrail_engine::Isa;
use backtrail_engine::bits::Values;

use crate::reasoning::board::{Mark, MarkedGrid, Marks, only};

/// One bit for each of 256 trials, which is enough for all those of most 9x9 puzzles.
type Trials = [u64; 4];
const WIDTH: usize = 256;

/// A power of two that exceeds the number of groups, so that looking one up needs no check.
const GROUPS: usize = 512;

/// What the candidates of one group come to, in each trial.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct GroupState {
    /// It has a candidate left, and more than one.
    once: Trials,
    twice: Trials,
    /// One of its candidates is true.
    taken: Trials,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct CandidateState {
    is_left: Trials,
    is_true: Trials,
    mark: Mark,
    /// Its cell, its row, column and box, and any diagonals.
    groups: [u16; 6],
    group_count: u8,
}

impl CandidateState {
    #[inline(always)]
    fn for_each_group(&self, mut visit: impl FnMut(usize)) {
        self.groups[..4].iter().for_each(|&group| visit(usize::from(group) % GROUPS));
        if self.group_count > 4 {
            self.groups[4..self.group_count.into()]
                .iter()
                .for_each(|&group| visit(usize::from(group) % GROUPS));
        }
    }
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u64) -> Trials {
    [word(0), word(1), word(2), word(3)]
}

/// One thread's working memory.
pub(in crate::reasoning) struct Sweep {
    isa: Isa,
    candidates: Vec<CandidateState>,
    groups: Box<[GroupState; GROUPS]>,
    /// The groups that have no true candidate before any trial.
    open_groups: Vec<u16>,
}

impl Sweep {
    pub fn new(isa: Isa) -> Self {
        let groups = Box::new([GroupState::default(); GROUPS]);
        Self { isa, candidates: Vec::new(), groups, open_groups: Vec::new() }
    }

    /// The candidates whose trials fail within so many `rounds`. The `board` must have no singles left.
    pub fn refuted(&mut self, board: &MarkedGrid, rounds: usize) -> Marks {
        self.load(board);
        let mut refuted = Marks::default();
        for first in (0..self.candidates.len()).step_by(WIDTH) {
            let failed = self.isa.with_bit_instructions(
                #[inline(always)]
                || self.run(first, rounds),
            );
            for (word, bits) in failed.into_iter().enumerate() {
                for bit in bits.members() {
                    let (cell, digit) = self.candidates[first + 64 * word + bit].mark;
                    refuted[digit] |= only(cell);
                }
            }
        }
        refuted
    }

    fn load(&mut self, board: &MarkedGrid) {
        let of_unit = |unit: usize, digit: usize| (81 + 9 * unit + digit) as u16;
        self.candidates.clear();
        self.open_groups.clear();
        self.open_groups.extend(board.open.members().map(|cell| cell as u16));
        for digit in board.digits() {
            self.open_groups.extend(board.lacking[digit].members().map(|unit| of_unit(unit, digit)));
            for cell in board.places[digit].members() {
                let (mut groups, mut group_count) = ([cell as u16; 6], 1);
                for unit in board.masks.units_of[cell].members() {
                    groups[usize::from(group_count)] = of_unit(unit, digit);
                    group_count += 1;
                }
                let mark = (cell, digit);
                self.candidates.push(CandidateState {
                    is_left: [0; 4],
                    is_true: [0; 4],
                    mark,
                    groups,
                    group_count,
                });
            }
        }
    }

    /// Tries the candidates from the `first` on, and gives the trials that fail.
    #[inline(always)]
    fn run(&mut self, first: usize, rounds: usize) -> Trials {
        let Self { candidates, groups, open_groups, .. } = self;
        for candidate in candidates.iter_mut() {
            (candidate.is_left, candidate.is_true) = ([u64::MAX; 4], [0; 4]);
        }
        for (trial, candidate) in candidates[first..].iter_mut().take(WIDTH).enumerate() {
            candidate.is_true[trial / 64] = 1 << (trial % 64);
        }
        let mut failed = [0; 4];
        for _ in 0..rounds {
            for &group in open_groups.iter() {
                groups[usize::from(group) % GROUPS] = GroupState::default();
            }
            for candidate in candidates.iter() {
                let is_true = candidate.is_true;
                candidate.for_each_group(|group| {
                    let taken = groups[group].taken;
                    failed = each(|word| failed[word] | taken[word] & is_true[word]);
                    groups[group].taken = each(|word| taken[word] | is_true[word]);
                });
            }
            let mut changed = [0; 4];
            for candidate in candidates.iter_mut() {
                let (was_left, mut has_rival) = (candidate.is_left, [0; 4]);
                candidate.for_each_group(|group| {
                    has_rival = each(|word| has_rival[word] | groups[group].taken[word])
                });
                let is_left = each(|word| was_left[word] & (candidate.is_true[word] | !has_rival[word]));
                changed = each(|word| changed[word] | was_left[word] ^ is_left[word]);
                candidate.is_left = is_left;
                candidate.for_each_group(|group| {
                    let GroupState { once, twice, .. } = groups[group];
                    groups[group].twice = each(|word| twice[word] | once[word] & is_left[word]);
                    groups[group].once = each(|word| once[word] | is_left[word]);
                });
            }
            for &group in open_groups.iter() {
                failed = each(|word| failed[word] | !groups[usize::from(group) % GROUPS].once[word]);
            }
            if each(|word| changed[word] & !failed[word]) == [0; 4] {
                break;
            }
            for candidate in candidates.iter_mut() {
                let mut has_company = [u64::MAX; 4];
                candidate.for_each_group(|group| {
                    has_company = each(|word| has_company[word] & groups[group].twice[word])
                });
                candidate.is_true = each(|word| candidate.is_left[word] & !has_company[word]);
            }
        }
        failed
    }
}
