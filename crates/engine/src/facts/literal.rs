//! Facts as numbers, which index the learner's tables.

use std::ops::Not;

use super::Fact;

/// A [`Fact`] as a number. It shares an *atom* with its opposite, and differs from that in the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal(pub u32);

impl Literal {
    /// The literal that says "is" if `is_positive`, and else "is not".
    #[inline]
    pub fn of(atom: usize, is_positive: bool) -> Self {
        Self(2 * atom as u32 + u32::from(is_positive))
    }

    #[inline]
    pub fn atom(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Which literal stands for which fact.
///
/// Each value has an atom, but an aspect with two values has just one, since "is 0" means "is not 1".
pub(crate) struct Numbering {
    aspects: Vec<Span>,
    /// Each atom's aspect.
    owners: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Span {
    first_atom: u32,
    size: u32,
}

impl Numbering {
    /// The atoms of an aspect with this many values.
    pub fn atoms_for(size: usize) -> usize {
        if size == 2 { 1 } else { size }
    }

    /// For aspects with these numbers of values.
    pub fn new(sizes: &[usize]) -> Self {
        let (mut aspects, mut owners) = (Vec::with_capacity(sizes.len()), Vec::new());
        for (aspect, &size) in sizes.iter().enumerate() {
            aspects.push(Span { first_atom: owners.len() as u32, size: size as u32 });
            owners.resize(owners.len() + Self::atoms_for(size), aspect as u32);
        }
        Self { aspects, owners }
    }

    pub fn aspects(&self) -> usize {
        self.aspects.len()
    }

    pub fn atoms(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn size(&self, aspect: usize) -> usize {
        self.aspects[aspect].size as usize
    }

    #[inline]
    pub fn aspect(&self, literal: Literal) -> usize {
        self.owners[literal.atom()] as usize
    }

    /// For each value of an aspect, the literal that says that the aspect takes it.
    #[inline]
    pub fn choices(&self, aspect: usize) -> impl Iterator<Item = Literal> + use<> {
        let span = self.aspects[aspect];
        (0..span.size as usize).map(move |value| span.literal(value))
    }

    #[inline]
    pub fn literal(&self, fact: Fact) -> Literal {
        let (aspect, value) = (fact.aspect(), fact.value());
        match self.aspects.get(aspect).filter(|span| value < span.size as usize) {
            Some(span) if matches!(fact, Fact::Is(..)) => span.literal(value),
            Some(span) => !span.literal(value),
            None => out_of_range(fact),
        }
    }

    /// Of the two facts that a literal stands for if its aspect has two values, this is the one that says "is".
    #[inline]
    pub fn fact(&self, literal: Literal) -> Fact {
        let aspect = self.aspect(literal);
        let Span { first_atom, size } = self.aspects[aspect];
        let value = literal.atom() - first_atom as usize;
        match (size, literal.is_positive()) {
            (2, is_one) => Fact::Is(aspect, usize::from(is_one)),
            (_, true) => Fact::Is(aspect, value),
            (_, false) => Fact::IsNot(aspect, value),
        }
    }
}

impl Span {
    #[inline]
    fn literal(self, value: usize) -> Literal {
        let first = self.first_atom as usize;
        if self.size == 2 { Literal::of(first, value == 1) } else { Literal::of(first + value, true) }
    }
}

#[cold]
fn out_of_range(fact: Fact) -> ! {
    panic!("{fact:?} names an aspect or a value that is past the `sizes` of the rules")
}
