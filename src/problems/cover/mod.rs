//! Exact cover: choose options so that each primary item is in exactly one, and each secondary item in at most one.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::cover::Cover;
//!
//! let mut cover = Cover::new(["a", "b", "c"], ["x"])?;
//! for option in [&["a", "x"][..], &["b", "c", "x"], &["b", "c"]] {
//!     cover.add_option(option)?;
//! }
//! assert_eq!(Search::new().first(&cover).answer()?, Some(vec![0, 2]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lists;
mod masks;
mod read;

use std::collections::HashMap;

use self::lists::Lists;
use self::masks::Masks;
use crate::bits::{BitSet, Wide};
use crate::engine::{Division, Goal, Instance, Listener, Outcome, Run, Solvable, Stop, find, list, root_of};
use crate::number::{Count, Digest};
use crate::text::escape::excerpt;

/// The most items.
pub const MAX_ITEMS: usize = 4096;
/// The most that the number of items times the number of options may be.
pub const MAX_MATRIX: usize = 1 << 28;
/// However few the items are, an option takes a word of 64 bits in the matrix.
const MAX_OPTIONS: usize = MAX_MATRIX / 64;

/// Why an item or an option was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// An exact cover problem. A solution is the indices of the chosen options, in ascending order.
#[derive(Clone, Debug)]
pub struct Cover {
    /// The primary items come first.
    items: Vec<String>,
    primary: usize,
    numbers: HashMap<String, u16>,
    options: Vec<Vec<u16>>,
}

impl Cover {
    /// A problem with these items and no options yet.
    ///
    /// # Errors
    ///
    /// If a name is repeated, or there are more than [`MAX_ITEMS`].
    pub fn new(
        primary: impl IntoIterator<Item: Into<String>>,
        secondary: impl IntoIterator<Item: Into<String>>,
    ) -> Result<Self, Error> {
        let mut items: Vec<String> = primary.into_iter().map(Into::into).collect();
        let primary = items.len();
        items.extend(secondary.into_iter().map(Into::into));
        if items.len() > MAX_ITEMS {
            return Err(Error(format!("{} items are too many: the limit is {MAX_ITEMS}", items.len())));
        }
        let mut numbers = HashMap::new();
        match items.iter().zip(0..).find(|&(name, number)| numbers.insert(name.clone(), number).is_some()) {
            Some((name, _)) => Err(Error(format!("the item {} is listed twice; remove one", excerpt(name)))),
            None => Ok(Self { items, primary, numbers, options: Vec::new() }),
        }
    }

    /// Adds an option that covers these items. One without a primary item is never chosen.
    ///
    /// # Errors
    ///
    /// If an item is unknown or repeated, or the problem would grow past [`MAX_MATRIX`].
    pub fn add_option(&mut self, items: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        if self.options.len() >= MAX_OPTIONS || (self.options.len() + 1) * self.items.len() > MAX_MATRIX {
            return Err(Error(format!(
                "there are too many options: the limit is {} for this many items",
                self.options.len()
            )));
        }
        let mut option = Vec::new();
        for name in items {
            let name = name.as_ref();
            match self.numbers.get(name) {
                Some(item) if option.contains(item) => {
                    return Err(Error(format!("the option has {} twice; remove one", excerpt(name))));
                }
                Some(&item) => option.push(item),
                None if name.contains(':') => {
                    return Err(Error(format!("{} has a colour, which is not supported", excerpt(name))));
                }
                None => {
                    return Err(Error(format!(
                        "{} is not an item; correct it, or add it to the items",
                        excerpt(name)
                    )));
                }
            }
        }
        self.options.push(option);
        Ok(())
    }

    /// The number of items, primary and secondary.
    pub fn items(&self) -> usize {
        self.items.len()
    }

    /// The number of options.
    pub fn options(&self) -> usize {
        self.options.len()
    }

    /// The items of an option, as it was given.
    pub fn option(&self, index: usize) -> impl Iterator<Item = &str> {
        self.options[index].iter().map(|&item| self.items[usize::from(item)].as_str())
    }

    /// Whether these options cover each primary item once, and each secondary item at most once.
    pub fn is_solved_by(&self, chosen: &[usize]) -> bool {
        let mut uses = vec![0; self.items.len()];
        chosen
            .iter()
            .filter_map(|&index| self.options.get(index))
            .flatten()
            .for_each(|&item| uses[usize::from(item)] += 1);
        chosen.iter().all(|&index| index < self.options.len())
            && uses.iter().enumerate().all(|(item, &uses)| uses == 1 || uses == 0 && item >= self.primary)
    }

    /// The items of each option.
    fn item_sets<S: BitSet>(&self) -> Vec<S> {
        self.options
            .iter()
            .map(|option| option.iter().fold(S::EMPTY, |set, &item| set.with(item.into())))
            .collect()
    }

    /// The problem with the narrowest sets that hold it.
    fn root(&self) -> Box<dyn Solvable<Vec<usize>> + '_> {
        if let Some(masks) = Masks::new(self) {
            return root_of(masks);
        }
        match self.items.len() {
            ..=128 => root_of(Lists::<Wide<2>>::new(self)),
            129..=512 => root_of(Lists::<Wide<8>>::new(self)),
            _ => root_of(Lists::<Wide<64>>::new(self)),
        }
    }

    fn label(&self, item: usize, option: usize) -> String {
        format!("{}={}", self.items[item], self.option(option).collect::<Vec<_>>().join(" "))
    }
}

impl Instance for Cover {
    type Solution = Vec<usize>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        find(run, self.root(), goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, self.root(), listener)
    }

    fn divide_count(&self, _run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        Ok(Division::of_tree(self.root()))
    }

    fn lacks_degrees(&self) -> bool {
        self.root().lacks_degrees()
    }

    fn identity(&self) -> (String, Digest) {
        let add = |digest: Digest, option: &Vec<u16>| digest.with_all(option.iter().map(|&item| item.into()));
        let digest = self.options.iter().fold(Digest::default().with(self.primary as u64), add);
        (format!("an exact cover of {} items", self.items.len()), digest)
    }
}
