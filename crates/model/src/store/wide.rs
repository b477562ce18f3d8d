//! Domains of more than one word. The bit `value` of a cell's holes is set once that value has been removed.

use super::{Cell, Domain, Domains, MOST_WITH_HOLES, Narrowed, Side, WORD, shifted, up_to, windows};

impl Domains {
    /// The holes among the values `64 * word..`.
    #[inline]
    fn hole_word(&self, cell: Cell, word: i64) -> u64 {
        match self.holes[cell.index()] {
            Some(first) if (0..=self.initial_span(cell) / WORD).contains(&word) => {
                self.memory.get(first.after(word as usize)) as u64
            }
            _ => 0,
        }
    }

    /// For a value between the cell's ends.
    #[inline]
    pub(super) fn is_hole(&self, cell: Cell, value: i64) -> bool {
        self.domain(cell).bits != 0 && self.has_made_hole(cell, value)
    }

    /// Whether a value was removed from between the cell's ends while it was wide.
    #[inline]
    pub(super) fn has_made_hole(&self, cell: Cell, value: i64) -> bool {
        self.hole_word(cell, value >> 6) >> (value & 63) & 1 == 1
    }

    pub(super) fn wide_window(&self, cell: Cell, from: i64) -> u64 {
        let domain = self.domain(cell);
        let between_ends = up_to(domain.hi() - from) & !up_to(domain.lo() - from - 1);
        if domain.bits == 0 || between_ends == 0 {
            return between_ends;
        }
        let (word, bit) = (from >> 6, from & 63);
        between_ends
            & !(self.hole_word(cell, word) >> bit | shifted(self.hole_word(cell, word + 1), WORD - bit))
    }

    pub(super) fn wide_size(&self, cell: Cell) -> u64 {
        let domain = self.domain(cell);
        if domain.bits == 0 {
            return domain.span() as u64 + 1;
        }
        windows(domain.lo(), domain.hi())
            .map(|from| u64::from(self.wide_window(cell, from).count_ones()))
            .sum()
    }

    /// The domain that is left if a side rises to `least`, which must not be past its other end.
    pub(super) fn with_end_moved(&self, side: Side, mut least: i64) -> Domain {
        let (cell, sign) = (side.cell(), side.sign());
        while self.is_hole(cell, sign * least) {
            least += 1;
        }
        let mut domain = self.domain(cell);
        domain.ends[usize::from(side.is_negated())] = least;
        if domain.is_narrow() {
            domain.bits = self.wide_window(cell, domain.lo()) & up_to(domain.span());
        }
        domain
    }

    pub(super) fn remove_from_wide(&mut self, cell: Cell, value: i64) -> Narrowed {
        let (domain, span) = (self.domain(cell), self.initial_span(cell));
        if value == domain.lo() {
            return self.move_end(cell.side(false), value + 1);
        }
        if value == domain.hi() {
            return self.move_end(cell.side(true), 1 - value);
        }
        if (domain.lo()..domain.hi()).contains(&value) && span < MOST_WITH_HOLES && !self.is_hole(cell, value)
        {
            let first = self.holes[cell.index()]
                .get_or_insert_with(|| self.memory.reserve((0..=span / WORD).map(|_| 0)));
            let slot = first.after((value / WORD) as usize);
            self.memory.set(slot, self.memory.get(slot) | 1 << (value % WORD));
            self.replace(cell, Domain { bits: domain.bits + 1, ..domain });
            self.log.entries.last_mut().into_iter().for_each(|entry| entry.hole = Some(value as u16));
        }
        Ok(())
    }
}
