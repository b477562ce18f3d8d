//! Exact cover with colours or multiplicities as a [`Problem`]. The live options are bits, of which each level keeps
//! only the words that are not zero.
//!
//! An item takes the *first* of the options that are to cover it, which rules out its earlier ones. An item that
//! can take several stays open for the next. One that has enough can also take its last value, which is "no more".

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::bits::{Trail, Values, Words};
use backtrail_engine::{Goal, Problem};

use super::Cover;

/// Sets of options, each of `words` words.
#[derive(Debug)]
struct OptionTables {
    words: usize,
    /// For each mark, the options that it cannot go with. For an item, those are all that have it.
    clashes: Vec<u64>,
    /// For each word, the primary items that its options have, each with those options.
    touched: Vec<Vec<(u32, u64)>>,
}

impl OptionTables {
    fn new(cover: &Cover) -> Self {
        let words = cover.options.len().div_ceil(64);
        let mut clashes = vec![0_u64; cover.names.len() * words];
        for (option, marks) in cover.options.iter().enumerate() {
            for row in marks.iter().flat_map(|&mark| [cover.item_of(mark), mark.into()]) {
                clashes[row * words..].insert(option);
            }
        }
        for (mark, &item) in (cover.items()..).zip(&cover.coloured) {
            (0..words)
                .for_each(|word| clashes[mark * words + word] ^= clashes[usize::from(item) * words + word]);
        }
        let touched = |word: usize| {
            let having = (0..cover.primary).map(|item| (item as u32, clashes[item * words + word]));
            having.filter(|&(_, options)| options != 0).collect()
        };
        Self { words, touched: (0..words).map(touched).collect(), clashes }
    }

    #[inline]
    fn clashes(&self, mark: usize) -> &[u64] {
        &self.clashes[mark * self.words..][..self.words]
    }
}

/// How many more options a primary item must take, and may take.
#[derive(Clone, Copy, Debug)]
struct Need {
    least: u32,
    most: u32,
}

#[derive(Clone, Debug)]
struct SearchLevel {
    /// Its words on the stack.
    live: Range<usize>,
    /// The option that led here, if one did.
    chosen: Option<usize>,
    /// The open item with the fewest values, and their number.
    best: Option<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub(super) struct SparseBits<'a> {
    cover: &'a Cover,
    tables: Arc<OptionTables>,
    needs: Trail<Need>,
    /// Each word's number, and its live options. What lies past the top level's is scratch.
    stack: Vec<(u32, u64)>,
    levels: Vec<SearchLevel>,
    /// Scratch: the live options of each primary item.
    counts: Vec<u32>,
}

impl<'a> SparseBits<'a> {
    pub(super) fn new(cover: &'a Cover) -> Self {
        let tables = OptionTables::new(cover);
        let all_of = |touched: &Vec<(u32, u64)>| touched.iter().fold(0, |all, (_, options)| all | options);
        let stack: Vec<(u32, u64)> = (0..).zip(tables.touched.iter().map(all_of)).collect();
        let need = |item| cover.multiplicity(item).into_inner();
        let needs =
            (0..cover.primary).map(need).map(|(least, most)| Need { least: least as u32, most: most as u32 });
        Self {
            cover,
            tables: Arc::new(tables),
            needs: Trail::new(needs.collect()),
            levels: vec![SearchLevel { live: 0..stack.len(), chosen: None, best: None }],
            stack,
            counts: vec![0; cover.primary],
        }
    }

    #[inline]
    fn top(&self) -> &SearchLevel {
        &self.levels[self.levels.len() - 1]
    }

    /// The live options that have an item, as words.
    #[inline]
    fn having(&self, item: usize) -> impl Iterator<Item = (usize, u64)> {
        let having = self.tables.clashes(item);
        self.stack[self.top().live.clone()]
            .iter()
            .map(|&(word, live)| (word as usize, live & having[word as usize]))
    }

    #[inline]
    fn nth_option(&self, item: usize, mut rank: usize) -> Option<usize> {
        self.having(item).find_map(|(word, options)| match rank.checked_sub(options.size()) {
            Some(later) => {
                rank = later;
                None
            }
            None => options.members().nth(rank).map(|bit| 64 * word + bit),
        })
    }

    /// The number of values of an item that has this many live `options`.
    #[inline]
    fn choices(&self, item: usize, options: usize) -> usize {
        (options + 1).saturating_sub(self.needs[item].least as usize)
    }

    /// Finds the top level's best item. Returns `false` if that has no value.
    #[inline(always)]
    fn survey(&mut self) -> bool {
        self.counts.fill(0);
        for &(word, live) in &self.stack[self.top().live.clone()] {
            for &(item, options) in &self.tables.touched[word as usize] {
                self.counts[item as usize] += (live & options).count_ones();
            }
        }
        let sized = self.open_aspects().map(|item| (item, self.choices(item, self.counts[item] as usize)));
        let (best, top) = (sized.min_by_key(|&(_, size)| size), self.levels.len() - 1);
        self.levels[top].best = best;
        best.is_none_or(|(_, size)| size > 0)
    }
}

/// Takes a set of options from the `live` ones.
#[inline(always)]
fn strike(live: &mut [(u32, u64)], options: &[u64]) {
    live.iter_mut().for_each(|(word, live)| *live &= !options[*word as usize]);
}

impl Problem for SparseBits<'_> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    #[inline]
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.needs.iter().enumerate().filter(|(_, need)| need.most > 0).map(|(item, _)| item)
    }

    #[inline]
    fn values(&self, item: usize) -> Range<usize> {
        match self.top().best {
            Some((best, size)) if best == item => 0..size,
            _ => 0..self.choices(item, self.having(item).map(|(_, options)| options.size()).sum()),
        }
    }

    #[inline(always)]
    fn assign(&mut self, item: usize, rank: usize) -> bool {
        let (parent, chosen) = (self.top().live.clone(), self.nth_option(item, rank));
        let Self { cover, tables, needs, stack, .. } = self;
        stack.truncate(parent.end);
        stack.extend_from_within(parent.clone());
        let live = &mut stack[parent.end..];
        needs.save();
        if let Some(option) = chosen {
            if needs[item].most > 1 {
                for (word, live) in live.iter_mut().take_while(|(word, _)| *word as usize <= option / 64) {
                    let up_to_it = if (*word as usize) < option / 64 {
                        u64::MAX
                    } else {
                        u64::MAX >> (63 - option % 64)
                    };
                    *live &= !(tables.clashes(item)[*word as usize] & up_to_it);
                }
            }
            for mark in cover.options[option].iter().map(|&mark| usize::from(mark)) {
                if let Some(&Need { least, most }) = needs.get(mark) {
                    needs.set(mark, Need { least: least.saturating_sub(1), most: most - 1 });
                }
                if needs.get(mark).is_none_or(|need| need.most == 0) {
                    strike(live, tables.clashes(mark));
                }
            }
        } else {
            needs.set(item, Need { least: 0, most: 0 });
            strike(live, tables.clashes(item));
        }
        let mut kept = 0;
        for place in 0..live.len() {
            live[kept] = live[place];
            kept += usize::from(live[kept].1 != 0);
        }
        self.levels.push(SearchLevel { live: parent.end..parent.end + kept, chosen, best: None });
        self.survey()
    }

    #[inline]
    fn undo(&mut self, _item: usize, _rank: usize) {
        self.levels.pop();
        self.needs.restore();
    }

    fn solution(&self) -> Vec<usize> {
        let mut chosen: Vec<usize> = self.levels.iter().filter_map(|level| level.chosen).collect();
        chosen.sort_unstable();
        chosen
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        self.survey()
    }

    #[inline]
    fn most_constrained(&self) -> Option<usize> {
        self.top().best.map(|(item, _)| item)
    }

    fn culprit(&self) -> Option<usize> {
        self.most_constrained()
    }

    fn label(&self, item: usize, _rank: usize) -> String {
        let no_more = || format!("{}=no more", self.cover.names[item]);
        self.top().chosen.map_or_else(no_more, |option| self.cover.label(item, option))
    }
}
