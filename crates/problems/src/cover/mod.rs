//! Exact cover: choose options so that each primary item is in exactly one, and each secondary item in at most one.
//!
//! Options may share a secondary item if they give it the same *colour*, and a primary item may have a *multiplicity*
//! other than one.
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

mod cached;
mod lists;
mod masks;
mod read;
mod sparse;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use backtrail_engine::bits::{BitSet, Wide};
use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Solvable, Stop, Term, find,
    list, root_of,
};
use backtrail_io::text::InputError;
use backtrail_io::text::escape::excerpt;

use self::lists::Lists;
use self::masks::Masks;
pub use self::read::{CoverFormat, CoverReader};
use self::sparse::SparseBits;

/// The most items.
const MAX_ITEMS: usize = 4096;
/// The most that the number of items times the number of options may be.
const MAX_MATRIX: usize = 1 << 28;
/// However few the items are, an option takes a word of 64 bits in the matrix.
const MAX_OPTIONS: usize = MAX_MATRIX / 64;
/// The most items and pairs of an item and a colour, and the most that their number times that of the options may be.
const MAX_MARKS: usize = 60_000;
const MAX_MARK_MATRIX: usize = 8 * MAX_MATRIX;

/// Why an item or an option was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// An exact cover problem. A solution is the indices of the chosen options, in ascending order.
#[derive(Clone, Debug)]
pub struct Cover {
    /// The name of each *mark*: the primary items, the secondary ones, and then each item with a colour, as in `x:red`.
    names: Vec<String>,
    primary: usize,
    marks: HashMap<String, u16, foldhash::fast::RandomState>,
    /// The item of each mark that has a colour.
    coloured: Vec<u16>,
    /// The primary items that are not to be covered exactly once.
    multiplicities: BTreeMap<usize, RangeInclusive<usize>>,
    /// The marks of each option.
    options: Vec<Vec<u16>>,
    /// One for each option that was read from a matrix.
    row_labels: Vec<String>,
    /// Why a count or a list of all solutions might not be what the problem's file means.
    count_refusal: Option<InputError>,
}

impl Cover {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[Ability::Backtrack, Ability::Degrees, Ability::Cache];

    /// A problem with these items and no options yet.
    ///
    /// # Errors
    ///
    /// If a name is repeated, or there are more than 4096.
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
        let mut marks = HashMap::default();
        for (name, mark) in items.iter().zip(0..) {
            if marks.insert(name.clone(), mark).is_some() {
                return Err(Error(format!("the item {} is listed twice; remove one", excerpt(name))));
            }
        }
        Ok(Self {
            names: items,
            primary,
            marks,
            coloured: Vec::new(),
            multiplicities: BTreeMap::new(),
            options: Vec::new(),
            row_labels: Vec::new(),
            count_refusal: None,
        })
    }

    /// Asks that a primary `item` be in this many of the chosen options, instead of in one.
    ///
    /// # Errors
    ///
    /// If there is no such primary item, or the range is empty, ends at 0 or ends past 4,194,304.
    pub fn set_multiplicity(&mut self, item: &str, times: RangeInclusive<usize>) -> Result<(), Error> {
        let mark = self.marks.get(item).map(|&mark| usize::from(mark));
        let Some(item) = mark.filter(|&mark| mark < self.primary) else {
            let name = excerpt(item);
            return Err(Error(format!("{name} is not a primary item, and only those have multiplicities")));
        };
        if times.is_empty() || !(1..=MAX_OPTIONS).contains(times.end()) {
            return Err(Error(format!(
                "the upper bound must be from 1 to {MAX_OPTIONS}, and no less than the lower"
            )));
        }
        if times == (1..=1) {
            self.multiplicities.remove(&item);
        } else {
            self.multiplicities.insert(item, times);
        }
        Ok(())
    }

    /// Adds an option that covers these items. One without a primary item is never chosen.
    ///
    /// A secondary item may have a colour, as in `x:red`. Options can then share it if they give it the same colour.
    ///
    /// # Errors
    ///
    /// If an item is unknown or repeated, or the number of items times that of the options would pass 2²⁸.
    pub fn add_option(&mut self, items: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
        let options = self.options.len() + 1;
        if options > MAX_OPTIONS
            || options * self.items() > MAX_MATRIX
            || options * self.names.len() > MAX_MARK_MATRIX
        {
            return Err(Error(format!(
                "there are too many options: the limit is {} for this many items",
                options - 1
            )));
        }
        let mut option: Vec<u16> = Vec::new();
        for name in items {
            let mark = self.mark(name.as_ref())?;
            if option.iter().any(|&earlier| self.item_of(earlier) == self.item_of(mark)) {
                let item = excerpt(&self.names[self.item_of(mark)]);
                return Err(Error(format!("the option has {item} twice; remove one")));
            }
            option.push(mark);
        }
        self.options.push(option);
        Ok(())
    }

    /// The mark with this name, which is made if it is a new colour of a secondary item.
    fn mark(&mut self, name: &str) -> Result<u16, Error> {
        if let Some(&mark) = self.marks.get(name) {
            return Ok(mark);
        }
        let (item, colour) = name.split_once(':').unwrap_or((name, ""));
        let fault = match self.marks.get(item).copied() {
            None => format!("{} is not an item; correct it, or add it to the items", excerpt(item)),
            Some(own) if usize::from(own) < self.primary => {
                format!(
                    "{} gives a colour to a primary item; drop it, or list the item as secondary",
                    excerpt(name)
                )
            }
            Some(_) if colour.is_empty() => {
                format!("{} has no colour after its `:`; add one, or drop the `:`", excerpt(name))
            }
            Some(_) if self.names.len() >= MAX_MARKS => {
                format!("there are too many colours: the limit is {MAX_MARKS}, over all items")
            }
            Some(own) => {
                self.marks.insert(name.to_owned(), self.names.len() as u16);
                self.names.push(name.to_owned());
                self.coloured.push(own);
                return Ok(self.names.len() as u16 - 1);
            }
        };
        Err(Error(fault))
    }

    /// Whether a search with this goal answers the question that the problem's file asks.
    ///
    /// # Errors
    ///
    /// If the goal is to count or list solutions, and the file has an option with only secondary items. Such an
    /// option is never chosen, though adding it to a solution could make another.
    pub fn check_goal(&self, goal: Goal) -> Result<(), InputError> {
        self.count_refusal.clone().filter(|_| !goal.wants_one()).map_or(Ok(()), Err)
    }

    /// The number of items, primary and secondary.
    pub fn items(&self) -> usize {
        self.names.len() - self.coloured.len()
    }

    /// The number of options.
    pub fn options(&self) -> usize {
        self.options.len()
    }

    /// The items of an option with their colours, as it was given.
    pub fn option(&self, index: usize) -> impl Iterator<Item = &str> {
        self.options[index].iter().map(|&mark| self.names[usize::from(mark)].as_str())
    }

    /// If an option was read from a matrix: the label of its row, or else that row's number from 1.
    pub fn row_label(&self, index: usize) -> Option<&str> {
        self.row_labels.get(index).map(String::as_str)
    }

    /// Whether these options differ, cover each primary item as often as it asks, and share a secondary item only
    /// in one colour.
    pub fn is_solved_by(&self, chosen: &[usize]) -> bool {
        let (mut uses, mut is_chosen) = (vec![Vec::new(); self.items()], vec![false; self.options.len()]);
        let are_options = chosen
            .iter()
            .all(|&index| is_chosen.get_mut(index).is_some_and(|own| !std::mem::replace(own, true)));
        let marks = chosen.iter().filter_map(|&index| self.options.get(index)).flatten();
        marks.for_each(|&mark| uses[self.item_of(mark)].push(usize::from(mark)));
        let has_one_colour =
            |marks: &[usize]| marks.iter().all(|&mark| mark == marks[0] && mark >= self.items());
        let is_content = |(item, marks): (usize, &Vec<usize>)| {
            self.multiplicity(item).contains(&marks.len()) || item >= self.primary && has_one_colour(marks)
        };
        are_options && uses.iter().enumerate().all(is_content)
    }

    #[inline]
    fn item_of(&self, mark: u16) -> usize {
        usize::from(mark).checked_sub(self.items()).map_or(mark, |colour| self.coloured[colour]).into()
    }

    fn items_of(&self, option: usize) -> impl Iterator<Item = usize> {
        self.options[option].iter().map(|&mark| self.item_of(mark))
    }

    /// How often an item may be covered, without colours.
    fn multiplicity(&self, item: usize) -> RangeInclusive<usize> {
        self.multiplicities.get(&item).cloned().unwrap_or(usize::from(item < self.primary)..=1)
    }

    fn can_be_chosen(&self, option: usize) -> bool {
        self.items_of(option).any(|item| item < self.primary)
    }

    /// For each item, the options that have it and can be chosen.
    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.items()];
        for option in (0..self.options.len()).filter(|&option| self.can_be_chosen(option)) {
            self.items_of(option).for_each(|item| users[item].push(option));
        }
        users
    }

    /// The items of each option.
    fn item_sets<S: BitSet>(&self) -> Vec<S> {
        let set = |option: &Vec<u16>| option.iter().fold(S::EMPTY, |set, &item| set.with(item.into()));
        self.options.iter().map(set).collect()
    }

    /// The problem with the narrowest sets that hold it. Each step to wider ones takes half as long again, or more.
    fn root(&self) -> Box<dyn Solvable<Vec<usize>> + '_> {
        if !self.coloured.is_empty() || !self.multiplicities.is_empty() {
            return root_of(SparseBits::new(self));
        }
        if let Some(masks) = Masks::new(self) {
            return root_of(masks);
        }
        match self.items() {
            ..=128 => root_of(Lists::<Wide<2>>::new(self)),
            129..=512 => root_of(Lists::<Wide<8>>::new(self)),
            _ => root_of(Lists::<Wide<64>>::new(self)),
        }
    }

    fn label(&self, item: usize, option: usize) -> String {
        format!("{}={}", self.names[item], self.option(option).collect::<Vec<_>>().join(" "))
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
        Ok(Division::of(Term::new(self.root(), cached::shortcut(self))))
    }

    fn can(&self, ability: Ability) -> bool {
        let is_plain = self.coloured.is_empty() && self.multiplicities.is_empty();
        Self::ABILITIES.contains(&ability) && (ability != Ability::Degrees || is_plain)
    }

    fn identity(&self) -> (String, Digest) {
        let mut digest = Digest::default().with(self.primary as u64);
        for option in &self.options {
            digest = digest.with_all(option.iter().map(|&item| item.into()));
        }
        for &item in &self.coloured {
            digest = digest.with(item.into());
        }
        for (&item, times) in &self.multiplicities {
            digest = digest.with_all([item, *times.start(), *times.end()].map(|word| word as u64));
        }
        (format!("an exact cover of {} items", self.items()), digest)
    }
}
