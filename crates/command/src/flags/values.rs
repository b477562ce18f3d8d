//! Parsers for the values of flags.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::time::Duration;

use backtrail_engine::{BranchingRule, Order, Ranked, Unsupported, ValueOrder};
use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};

const MAX_LIST: u64 = 10_000;

/// A parser for one of `all`, each known by its `name`.
pub fn named<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name))
        .try_map(move |chosen| all.iter().copied().find(|&value| name(value) == chosen).ok_or("unknown name"))
}

/// A parser for the name of an order, or a formula. Help and completions list the names.
#[derive(Clone)]
pub struct RuleParser<T> {
    ranked: Ranked,
    parse: fn(Ranked, &str) -> Result<T, Unsupported>,
}

pub fn rule(ranked: Ranked) -> RuleParser<BranchingRule> {
    RuleParser { ranked, parse: BranchingRule::parse }
}

#[derive(Clone)]
pub struct RuleList(pub Vec<BranchingRule>);

/// A list of rules. A comma in brackets is part of a formula.
pub fn rules(ranked: Ranked) -> RuleParser<RuleList> {
    let parse = |ranked, text: &str| {
        let mut depth = 0;
        let separates = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ',' && depth == 0
        };
        text.split(separates)
            .map(|own| BranchingRule::parse(ranked, own))
            .collect::<Result<_, _>>()
            .map(RuleList)
    };
    RuleParser { ranked, parse }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for RuleParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        let &Self { ranked, parse } = self;
        StringValueParser::new().try_map(move |text| parse(ranked, &text)).parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(match self.ranked {
            Ranked::Aspects => Box::new(Order::ALL.iter().map(|order| order.name().into())),
            Ranked::Values => Box::new(ValueOrder::ALL.iter().map(|values| values.name().into())),
        })
    }
}

/// `30s`, `5m`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or(humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 500ms, 30s or 2h".to_owned())
}

/// `256MiB`, `2G`, `64k`, or a bare number of MiB, as bytes.
pub fn memory(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.strip_suffix("ib").or(unit.strip_suffix('b')) {
        None if unit.is_empty() => Some(2),
        prefix => ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix.unwrap_or(unit)),
    };
    let bytes = amount
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(amount, power)| amount * 1024_f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1024.0)
        .map(|bytes| bytes as usize)
        .ok_or("expected a size of at least 1K, such as 64M or 2G")
}

/// Two numbers with one of `separators` between them.
pub fn pair(text: &str, separators: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

#[derive(Clone)]
pub struct Numbers(pub Vec<u64>);

/// The ends of a range such as `3..6`, and its step if it has one, as in `3..6:2`. A lone number is both ends.
fn range_of(part: &str) -> (&str, &str, &str) {
    let (ends, step) = part.split_once(':').unwrap_or((part, "1"));
    let (first, last) = ends.split_once("..=").or(ends.split_once("..")).unwrap_or((ends, ends));
    (first.trim(), last.trim(), step.trim())
}

/// Numbers and inclusive ranges, separated by commas: `4,8..10,20..50:10`.
pub fn numbers(text: &str) -> Result<Numbers, String> {
    let range = |part: &str| {
        let (first, last, step) = range_of(part);
        let (first, last, step) =
            (first.parse::<u64>().ok()?, last.parse::<u64>().ok()?, step.parse::<u32>().ok()?);
        let steps = last.checked_sub(first)?.checked_div(step.into())?;
        (steps < MAX_LIST).then(|| (first..=last).step_by(step as usize))
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or_else(|| {
        format!("`{text}` is not a list such as 8, 4,6,8, 8..14 or 10..50:10, with rising ranges of at most {MAX_LIST} numbers")
    })?;
    Ok(Numbers(ranges.into_iter().flatten().collect()))
}

#[derive(Clone)]
pub struct Decimals(pub Vec<f64>);

/// [`numbers`] that may have fractions: `3..6:0.25`.
pub fn decimals(text: &str) -> Result<Decimals, String> {
    /// Steps are rounded to this many parts of 1, so that three times 0.1 is 0.3.
    const PRECISION: f64 = 1e9;
    let range = |part: &str| {
        let (first, last, step) = range_of(part);
        let (first, last, step) =
            (first.parse::<f64>().ok()?, last.parse::<f64>().ok()?, step.parse::<f64>().ok()?);
        let steps = (last - first) / step + 1.0 / PRECISION;
        let nth = move |place: u64| {
            if place == 0 { first } else { ((first + place as f64 * step) * PRECISION).round() / PRECISION }
        };
        (step > 0.0 && (first == last || (1.0..MAX_LIST as f64).contains(&steps)))
            .then(|| (0..=steps as u64).map(nth))
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or_else(|| {
        format!("`{text}` is not a list such as 4.26, 3,4,5 or 0.1..0.5:0.05, with rising ranges of 2 to {MAX_LIST} numbers; without a `:`, the step is 1")
    })?;
    let mut seen = HashSet::new();
    Ok(Decimals(ranges.into_iter().flatten().filter(|number| seen.insert(number.to_bits())).collect()))
}

/// `ROW,COL` from 1, as a row and a column from 0.
pub fn square(text: &str) -> Result<(usize, usize), &'static str> {
    match pair(text, &[',']) {
        Some((row @ 1.., column @ 1..)) => Ok((row - 1, column - 1)),
        _ => Err("expected a row and a column, counted from 1, such as 1,4"),
    }
}

/// A share of a whole, such as 0.01 or 1%.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().filter(|share| share.is_finite() && *share >= 0.0);
    share.map(|share| share / whole).ok_or("give a share from 0 on, such as 0.01 or 1%")
}
