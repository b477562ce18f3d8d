//! Counting exact covers with a cache.
//!
//! A sweep takes the items in a narrow order, and decides each option when it comes to the first of its items.
//! A state says what the options so far have done to the items that later options have too.

use backtrail_engine::bits::Field;
use backtrail_engine::{
    Burden, Fact, Frontier, Heirs, Links, Pulse, Room, Rules, Run, Shortcut, Slots, Started, Stop,
    by_nogoods, suits_a_sweep, sweep,
};

use super::Cover;

/// The most pairs of an option's items, or of an item's options, that are listed.
const MAX_PAIRS: usize = 10_000_000;
/// A sweep with more items than this on its border has no hope.
const MAX_WIDTH: usize = 1024;
/// In the field of an item that can have a colour: an option has it with none, and so has it alone.
const ALONE: u64 = u16::MAX as u64;

pub(super) fn shortcut(cover: &Cover) -> Option<Shortcut<'_>> {
    let pairs: usize = cover.options.iter().map(|option| option.len().pow(2)).sum();
    let start = move |run: &Run, room: Room| -> Started<'_> {
        let (links, pulse) = (links(cover, &mut Pulse::new(run))?, &mut Pulse::new(run));
        let order = links.narrow_order(Burden::Vertices, pulse)?;
        let clashes = cover.users().iter().map(|options| options.len().pow(2) / 2).sum::<usize>();
        let branches_like_a_tree = !suits_a_sweep(order.width, links.elimination_order(pulse)?.width);
        if branches_like_a_tree
            && clashes <= MAX_PAIRS
            && cover.multiplicities.values().all(|times| *times.end() == 1)
        {
            return by_nogoods(Choices(cover), |_| true, run, room);
        }
        if order.width > MAX_WIDTH {
            return Ok(None);
        }
        Ok(Coverage::new(cover, &order.vertices).map(|coverage| sweep(coverage, room)))
    };
    let node_steps = 8 + cover.primary as u64 / 4 + cover.options.len() as u64 / 400;
    (pairs <= MAX_PAIRS).then(|| Shortcut {
        node_steps,
        setup_steps: 300_000 + 5 * pairs as u64,
        start: Box::new(start),
    })
}

/// The items that share an option.
fn links(cover: &Cover, pulse: &mut Pulse<'_>) -> Result<Links, Stop> {
    let mut edges = Vec::new();
    for (item, options) in cover.users().iter().enumerate() {
        pulse.beat(8 * options.len())?;
        let mut others: Vec<usize> = options.iter().flat_map(|&option| cover.items_of(option)).collect();
        others.sort_unstable();
        others.dedup();
        edges.extend(others.into_iter().map(|other| (item, other)));
    }
    Ok(Links::new(cover.items(), edges))
}

/// What an option does to the field of one of its items.
#[derive(Clone, Copy)]
enum Use {
    /// Adds one, up to this many.
    Count(Field, u64),
    /// Gives it this colour, unless it has another.
    Paint(Field, u64),
}

/// At most one of the options is chosen. Then some items leave, each of which must have been covered this often.
struct ItemStep {
    options: Vec<Vec<Use>>,
    /// For each option, the bits of a state that rule it out whatever else it has.
    blockers: Vec<u64>,
    leavers: Vec<(Field, u64)>,
}

/// A state has a field for each slot, which holds how often its item has been covered, or its colour.
struct Coverage {
    levels: Vec<ItemStep>,
    slots: Slots,
    bits: usize,
    most_options: usize,
}

impl Coverage {
    /// `None` if there is no item.
    fn new(cover: &Cover, order: &[usize]) -> Option<Self> {
        let (users, mut is_decided) = (cover.users(), vec![false; cover.options.len()]);
        let mut is_coloured = vec![false; cover.items()];
        cover.coloured.iter().for_each(|&item| is_coloured[usize::from(item)] = true);
        // Each level's item, and its options. Those of an item that can take several get a level each.
        let mut groups: Vec<(usize, Vec<usize>)> = Vec::new();
        for &item in order {
            let mut own = users[item].clone();
            own.retain(|&option| !std::mem::replace(&mut is_decided[option], true));
            let size =
                if is_coloured[item] || *cover.multiplicity(item).end() > 1 { 1 } else { own.len().max(1) };
            groups.extend(own.chunks(size).map(|options| (item, options.to_vec())));
            if users[item].is_empty() {
                groups.push((item, Vec::new()));
            }
        }
        let about = |(item, options): &(usize, Vec<usize>)| -> Vec<usize> {
            options.iter().flat_map(|&option| cover.items_of(option)).chain([*item]).collect()
        };
        let slots = Slots::new(cover.items(), groups.iter().map(about));
        let highest = (0..cover.items()).map(|item| *cover.multiplicity(item).end() as u64).max()?;
        let bits = (highest.max(if cover.coloured.is_empty() { 1 } else { ALONE }).ilog2() as usize + 1)
            .next_power_of_two();

        let field = |item: usize| Field::nth(slots.of(item), bits);
        let as_use = |&mark: &u16| match cover.item_of(mark) {
            item if !is_coloured[item] => Use::Count(field(item), *cover.multiplicity(item).end() as u64),
            item => Use::Paint(field(item), if item == usize::from(mark) { ALONE } else { mark.into() }),
        };
        let words = (slots.len() * bits).div_ceil(64);
        let level = |(level, (_, options)): (usize, &(usize, Vec<usize>))| {
            let options: Vec<Vec<Use>> =
                options.iter().map(|&option| cover.options[option].iter().map(as_use).collect()).collect();
            let mut blockers = vec![0; options.len() * words];
            for (uses, blockers) in options.iter().zip(blockers.chunks_mut(words)) {
                for each in uses {
                    if let Use::Count(field, 1) = each {
                        field.set(blockers, 1);
                    }
                }
            }
            let leaver = |&item: &usize| (field(item), *cover.multiplicity(item).start() as u64);
            ItemStep { options, blockers, leavers: slots.leavers(level).iter().map(leaver).collect() }
        };
        let most_options = groups.iter().map(|(_, options)| options.len()).max()?;
        Some(Self { levels: groups.iter().enumerate().map(level).collect(), slots, bits, most_options })
    }
}

impl Use {
    #[inline]
    fn fits(self, state: &[u64]) -> bool {
        match self {
            Self::Count(field, most) => field.get(state) < most,
            Self::Paint(field, colour) => {
                field.get(state) == 0 || field.get(state) == colour && colour != ALONE
            }
        }
    }

    #[inline]
    fn apply(self, state: &mut [u64]) {
        match self {
            Self::Count(field, _) => field.set(state, field.get(state) + 1),
            Self::Paint(field, colour) => field.set(state, colour),
        }
    }
}

impl Frontier for Coverage {
    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn words(&self) -> usize {
        (self.slots.len() * self.bits).div_ceil(64)
    }

    fn most_ways(&self) -> u64 {
        self.most_options as u64 + 1
    }

    fn expand(&self, level: usize, state: &[u64], heirs: &mut Heirs<'_>) {
        let ItemStep { options, blockers, leavers } = &self.levels[level];
        heirs.book(blockers.len() as u64 / 3);
        let is_free =
            |blockers: &[u64]| blockers.iter().zip(state).all(|(blockers, word)| blockers & word == 0);
        let free =
            options.iter().zip(blockers.chunks_exact(state.len())).filter(|(_, blockers)| is_free(blockers));
        let fitting = free.map(|(uses, _)| &uses[..]).filter(|uses| uses.iter().all(|each| each.fits(state)));
        for uses in fitting.chain([&[][..]]) {
            heirs.book(uses.len() as u64 / 2);
            heirs.add(1, |state| {
                uses.iter().for_each(|each| each.apply(state));
                leavers.iter().all(|&(field, least)| field.take(state) >= least)
            });
        }
    }
}

/// A problem in which no item may be covered twice. Each option is an aspect, and takes 1 if it is chosen.
struct Choices<'a>(&'a Cover);

impl Rules for Choices<'_> {
    fn sizes(&self) -> Vec<usize> {
        vec![2; self.0.options.len()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        let cover = self.0;
        for option in (0..cover.options.len()).filter(|&option| !cover.can_be_chosen(option)) {
            forbid(&[Fact::Is(option, 1)]);
        }
        for (item, options) in cover.users().iter().enumerate() {
            let mark = |option: usize| {
                cover.options[option].iter().copied().find(|&mark| cover.item_of(mark) == item)
            };
            for (place, &a) in options.iter().enumerate() {
                let clashes = |&&b: &&usize| mark(a) != mark(b) || mark(a) == Some(item as u16);
                for &b in options[..place].iter().filter(clashes) {
                    forbid(&[Fact::Is(a, 1), Fact::Is(b, 1)]);
                }
            }
            if *cover.multiplicity(item).start() > 0 {
                forbid(&options.iter().map(|&option| Fact::Is(option, 0)).collect::<Vec<_>>());
            }
        }
    }
}
