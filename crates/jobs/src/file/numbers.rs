//! Numbers of any size as bytes: LEB128, which is base 128 from the lowest digit, with the top bit set on
//! all but the last.

use backtrail_engine::{BigUint, Count};

const MORE: u8 = 128;

#[derive(Clone, Default)]
pub(crate) struct Encoder(pub Vec<u8>);

impl Encoder {
    pub(crate) fn number(&mut self, number: impl Into<u128>) {
        let mut rest = number.into();
        while rest >= MORE.into() {
            self.0.push(rest as u8 | MORE);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    pub(crate) fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    pub(crate) fn count(&mut self, count: &Count) {
        if let Some(number) = count.to_u128() {
            return self.number(number);
        }
        let digits = count.to_biguint().to_radix_le(MORE.into());
        let (highest, lower) = digits.split_last().expect("a number has a digit");
        self.0.extend(lower.iter().map(|digit| digit | MORE));
        self.0.push(*highest);
    }
}

/// The bytes that are left. Its methods give `None` for anything that an [`Encoder`] would not write.
pub(crate) struct Decoder<'a>(pub &'a [u8]);

impl Decoder<'_> {
    pub(crate) fn count(&mut self) -> Option<Count> {
        let bytes = self.0.split_off(..=self.0.iter().position(|&byte| byte < MORE)?)?;
        let digits = bytes.iter().map(|byte| byte % MORE);
        match bytes.len() {
            ..=18 => Some(Count::new(digits.rev().fold(0, |number, digit| number << 7 | u128::from(digit)))),
            _ => BigUint::from_radix_le(&Vec::from_iter(digits), MORE.into()).map(Count::from_big),
        }
    }

    pub(crate) fn number<T: TryFrom<u128>>(&mut self) -> Option<T> {
        self.count()?.to_u128()?.try_into().ok()
    }

    /// A length, and then as many items.
    pub(crate) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number::<u64>()?).map(|_| item(self)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_any_size_come_back() {
        let counts: Vec<Count> = (0..300)
            .flat_map(|bits| [Count::from(2).pow(bits), Count::from(3).pow(bits)])
            .chain([Count::ZERO])
            .collect();
        let mut encoder = Encoder::default();
        counts.iter().for_each(|count| encoder.count(count));
        let mut decoder = Decoder(&encoder.0);
        assert_eq!(std::iter::from_fn(|| decoder.count()).collect::<Vec<_>>(), counts);
    }
}
