//! The nogoods that one learner keeps, and what follows from them.
//!
//! A nogood says nothing while two of its members do not hold. So it *watches* just two, its first two, and
//! is looked at only when one of those comes to hold. Going back never has to touch it.

use crate::facts::{Facts, Literal, Reason};

/// Where a nogood's header starts.
pub(super) type Address = u32;

/// The words before a nogood's members: its length, its [`Worth`], and where the last search in it ended.
const HEADER: usize = 3;

/// What is known of a learned nogood's worth.
#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    /// The number of levels that its members were on. The fewer, the more often it is of use.
    pub glue: u16,
    /// How many more clear-outs it survives without being of use.
    pub grace: u8,
    /// Whether other learners may hold it too.
    pub is_shared: bool,
}

impl Worth {
    fn pack(self) -> Literal {
        Literal(u32::from(self.glue) | u32::from(self.grace) << 16 | u32::from(self.is_shared) << 24)
    }

    fn unpack(Literal(word): Literal) -> Self {
        Self { glue: word as u16, grace: (word >> 16) as u8, is_shared: word >> 24 == 1 }
    }
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another member. While that is false, the nogood need not be fetched.
    other: Literal,
    /// The nogood's address, with [`Watch::PAIR`] if `other` is all the rest of it.
    tagged: u32,
}

impl Watch {
    const PAIR: u32 = 1 << 31;
}

pub(super) struct Nogoods {
    /// Each nogood's header and members, the given ones first.
    words: Vec<Literal>,
    /// The address of the first that was learned.
    first_learned: usize,
    /// For each literal, the nogoods that watch it.
    watches: Vec<Vec<Watch>>,
}

impl Nogoods {
    /// The most bytes of learned nogoods that addresses can reach, beside the most that can be given.
    pub const MAX_LEARNED_BYTES: usize = u32::MAX as usize;

    pub fn new(atoms: usize) -> Self {
        Self { words: Vec::new(), first_learned: 0, watches: vec![Vec::new(); 2 * atoms] }
    }

    /// Makes room for this many atoms.
    pub fn grow(&mut self, atoms: usize) {
        self.watches.resize_with(2 * atoms, Vec::new);
    }

    /// Stores two members or more, and watches the first two.
    pub fn add(&mut self, members: &[Literal], worth: Worth) -> Address {
        let address = self.words.len();
        assert!(address < Watch::PAIR as usize, "there are too many nogoods");
        self.words.extend([Literal(members.len() as u32), worth.pack(), Literal(2)]);
        self.words.extend(members);
        self.watch(address as Address);
        address as Address
    }

    /// Says that the nogoods so far are given, and never to be forgotten.
    pub fn seal(&mut self) {
        self.first_learned = self.words.len();
    }

    fn watch(&mut self, address: Address) {
        let members = self.members(address);
        let (first, second) = (members[0], members[1]);
        let tagged = if members.len() == 2 { address | Watch::PAIR } else { address };
        self.watches[first.index()].push(Watch { other: second, tagged });
        self.watches[second.index()].push(Watch { other: first, tagged });
    }

    #[inline]
    pub fn members(&self, address: Address) -> &[Literal] {
        let address = address as usize;
        &self.words[address + HEADER..][..self.words[address].index()]
    }

    #[inline]
    pub fn is_learned(&self, address: Address) -> bool {
        address as usize >= self.first_learned
    }

    pub fn worth(&self, address: Address) -> Worth {
        Worth::unpack(self.words[address as usize + 1])
    }

    pub fn set_worth(&mut self, address: Address, worth: Worth) {
        self.words[address as usize + 1] = worth.pack();
    }

    /// The learned nogoods, oldest first.
    pub fn learned(&self) -> impl Iterator<Item = Address> {
        let in_range = |address: usize| (address < self.words.len()).then_some(address as Address);
        std::iter::successors(in_range(self.first_learned), move |&address| {
            in_range(address as usize + HEADER + self.members(address).len())
        })
    }

    /// The memory that a nogood of this length takes, with its watches and the room that lists keep to grow.
    pub fn bytes_for(length: usize) -> usize {
        2 * ((HEADER + length) * size_of::<Literal>() + 2 * size_of::<Watch>())
    }

    /// About the memory of the given nogoods. Their watches take as much as they do, at most.
    pub fn given_bytes(&self) -> usize {
        2 * self.first_learned * size_of::<Literal>()
    }

    /// Whether a literal holds because of this nogood, which must then be kept.
    pub fn is_a_reason(&self, address: Address, facts: &Facts) -> bool {
        let denied = self.members(address)[0];
        facts.is_true(!denied) && facts.origin(denied).reason == Reason::Nogood(address)
    }

    /// Forgets the learned nogoods that can say no more, since a member is false before any guess.
    pub fn drop_spent(&mut self, facts: &mut Facts) {
        let is_live =
            |&address: &Address| !self.members(address).iter().any(|&member| facts.is_true(!member));
        let live = Vec::from_iter(self.learned().filter(is_live));
        self.keep_only(live.into_iter(), facts);
    }

    /// Forgets the learned nogoods other than those in `kept`, which must ascend.
    pub fn keep_only(&mut self, kept: impl Iterator<Item = Address>, facts: &mut Facts) {
        let mut end = self.first_learned;
        for list in &mut self.watches {
            // A list can be long for a moment, and all their peaks together would be far more than they hold.
            list.shrink_to(2 * list.len() + 4);
            list.retain(|watch| ((watch.tagged & !Watch::PAIR) as usize) < end);
        }
        for old in kept {
            if self.is_a_reason(old, facts) {
                facts.change_reason(self.members(old)[0], Reason::Nogood(end as Address));
            }
            let length = HEADER + self.members(old).len();
            self.words.copy_within(old as usize..old as usize + length, end);
            self.watch(end as Address);
            end += length;
        }
        self.words.truncate(end);
    }

    /// Adds what follows now that `news` holds. Returns the steps that this took.
    #[inline(always)]
    pub fn propagate(&mut self, news: Literal, facts: &mut Facts) -> u64 {
        if self.watches[news.index()].is_empty() {
            return 0;
        }
        let mut list = std::mem::take(&mut self.watches[news.index()]);
        let (mut seen, mut kept, mut fetched) = (0, 0, 0);
        while let Some(&watch) = list.get(seen) {
            list[kept] = watch;
            (seen, kept) = (seen + 1, kept + 1);
            if facts.is_true(!watch.other) {
                continue;
            }
            if watch.tagged & Watch::PAIR != 0 {
                facts.add(!watch.other, Reason::Pair(news));
            } else {
                fetched += 1;
                match self.revisit(watch.tagged, news, facts) {
                    Some(other) => list[kept - 1].other = other,
                    None => kept -= 1,
                }
            }
            if facts.clash.is_some() {
                break;
            }
        }
        list.drain(kept..seen);
        self.watches[news.index()] = list;
        5 * fetched + seen as u64
    }

    /// Moves a watch from `news` to a member that does not hold, or else denies the other watched member.
    /// If the watch stays, returns the member to look at first next time.
    #[inline(always)]
    fn revisit(&mut self, address: Address, news: Literal, facts: &mut Facts) -> Option<Literal> {
        let ([length, _, resume], rest) =
            self.words[address as usize..].split_first_chunk_mut::<HEADER>().expect("it has a header");
        let members = &mut rest[..length.index()];
        let other = Literal(members[0].0 ^ members[1].0 ^ news.0);
        if facts.is_true(!other) {
            return Some(other);
        }
        // Going on from where the last search ended keeps a long nogood from costing its length squared.
        let is_free = |&place: &usize| !facts.is_true(members[place]);
        let free =
            (resume.index()..members.len()).find(is_free).or_else(|| (2..resume.index()).find(is_free));
        let Some(place) = free else {
            (members[0], members[1]) = (other, news);
            facts.add(!other, Reason::Nogood(address));
            return Some(other);
        };
        *resume = Literal(place as u32);
        let free = members[place];
        if facts.is_true(!free) {
            return Some(free);
        }
        (members[0], members[1], members[place]) = (other, free, news);
        self.watches[free.index()].push(Watch { other, tagged: address });
        None
    }
}
