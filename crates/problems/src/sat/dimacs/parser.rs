//! The header and the clauses, and whether they agree.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Fault, InputError, Scan, fault};
use backtrail_message::message;

use super::CnfPart;
use super::directives::Directives;
use crate::sat::{Cnf, MAX_LITERALS, MAX_VARIABLES};

const HEADER: &str = "`p cnf VARIABLES CLAUSES`";
const MAXSAT: &str = "MaxSAT, which is not supported; to satisfy every clause, remove any weights and start \
                      with `p cnf VARIABLES CLAUSES`";

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii_whitespace() || b",;\x0b".contains(byte)).filter(|word| !word.is_empty())
}

/// A number too large to hold counts as the largest, which is past every limit.
fn number(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let add = |sum: i64, digit: &u8| {
        digit.is_ascii_digit().then(|| sum.saturating_mul(10).saturating_add(i64::from(digit - b'0')))
    };
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty()).map(|size| sign * size)
}

#[derive(Default)]
pub(super) struct DimacsParser<'a> {
    name: &'a str,
    ignored: &'a [CnfPart],
    /// The header's line, variables and clauses.
    header: Option<(u64, usize, u128)>,
    literals: Vec<i32>,
    /// The line on which the latest clause starts.
    clause_line: u64,
    /// The line of the first clause that goes on in another.
    first_wrapped: Option<u64>,
    first_title: Option<u64>,
    /// Whether a lone `%` has come. SATLIB's files end in one, and a `0` that is no clause.
    is_after_percent: bool,
    directives: Directives,
}

impl<'a> DimacsParser<'a> {
    pub(super) fn new(name: &'a str, ignored: &'a [CnfPart]) -> Self {
        Self { name, ignored, ..Self::default() }
    }

    pub(super) fn parse(
        mut self,
        scan: Scan<'_>,
        ends_a_line: bool,
    ) -> Result<(Cnf, Vec<InputError>), InputError> {
        for (line, text) in scan {
            self.directives.last_line = line;
            self.read_line(line, text).map_err(|message| InputError::new(self.name, line, message))?;
        }
        let mut warnings = Vec::new();
        let cnf =
            self.checked_formula(ends_a_line, &mut warnings).map_err(|fault| fault.in_file(self.name))?;
        let cnf = self.directives.apply(cnf, self.name, self.ignored, &mut warnings);
        Ok((cnf, warnings))
    }

    fn is_between_clauses(&self) -> bool {
        self.literals.last().is_none_or(|&last| last == 0)
    }

    fn read_line(&mut self, line: u64, text: &[u8]) -> Result<(), String> {
        for (place, word) in words(text).enumerate() {
            match (number(word), word) {
                (Some(literal), _) => self.push(line, literal)?,
                _ if place == 0 => return self.read_statement(line, text),
                (_, b"c" | b"C" | [b'#' | b'%', ..] | [b'/', b'/', ..]) => break,
                _ => return Err(not_a_literal(&String::from_utf8_lossy(word))),
            }
        }
        Ok(())
    }

    fn push(&mut self, line: u64, literal: i64) -> Result<(), String> {
        let variable = literal.unsigned_abs();
        if variable > MAX_VARIABLES as u64 && self.header.is_none() && self.is_between_clauses() {
            return Err(format!("{variable} is too high for a variable, so this looks like {MAXSAT}"));
        } else if variable > MAX_VARIABLES as u64 {
            return Err(format!("variable {variable} is too high: the limit is {MAX_VARIABLES}"));
        } else if self.literals.len() == MAX_LITERALS {
            return Err(format!("the formula is too long: the limit is {MAX_LITERALS} literals"));
        } else if self.is_between_clauses() {
            if literal == 0 && self.is_after_percent {
                return Ok(());
            }
            self.clause_line = line;
        } else if line != self.clause_line {
            self.first_wrapped.get_or_insert(self.clause_line);
        }
        self.literals.push(literal as i32);
        Ok(())
    }

    /// A line that does not start with a number.
    fn read_statement(&mut self, line: u64, text: &[u8]) -> Result<(), String> {
        let text = text.to_ascii_lowercase();
        let words: Vec<&str> =
            words(&text).map(|word| std::str::from_utf8(word).unwrap_or("\u{fffd}")).collect();
        let is_like_a_clause =
            matches!(&words[..], [_, rest @ .., "0"] if rest.iter().all(|word| word.parse::<i128>().is_ok()));
        let is_outside = self.is_after_percent || self.header.is_none() && self.literals.is_empty();
        let tag = words[0].trim_end_matches(|letter: char| letter == '-' || letter.is_ascii_digit());
        // `comment` starts a comment, but `cr 1 0` is a damaged clause.
        let is_comment = tag == "c"
            || tag.starts_with(['#', '%'])
            || tag.starts_with("//")
            || tag.starts_with('c') && !is_like_a_clause;
        let is_title = is_outside && !tag.starts_with('-');
        match (words[0], &words[1..]) {
            ("c", rest) => self.directives.note(line, rest),
            ("p", rest) => self.read_header(line, rest)?,
            ("%", []) => self.is_after_percent = self.header.is_some() || !self.literals.is_empty(),
            (_, variables) if tag == "vp" => self.directives.show(line, variables),
            _ if tag == "w" && self.header.is_some() => self.directives.weights = Some(line),
            _ if is_comment => {}
            (word, _) if is_like_a_clause => return Err(other_dialect(tag, word)),
            _ if is_title => self.first_title = self.first_title.or(Some(line)),
            (word, _) => return Err(not_a_literal(word)),
        }
        Ok(())
    }

    fn read_header(&mut self, line: u64, words: &[&str]) -> Result<(), String> {
        let before_comment = words.iter().skip(1).take_while(|word| !word.starts_with(['c', '#', '%', '/']));
        let numbers: Option<Vec<u128>> = before_comment.map(|word| word.parse().ok()).collect();
        match (words.first().copied(), numbers.as_deref()) {
            (Some("wcnf" | "wcnf+"), _) => Err(format!("this is weighted {MAXSAT}")),
            (Some(kind @ ("cnf+" | "knf" | "inccnf" | "gcnf" | "dnf" | "sat")), _) => {
                Err(format!("`p {kind}` is not supported; write it as plain clauses under {HEADER}"))
            }
            _ if self.header.is_some() || !self.literals.is_empty() => Err(
                "a header must come once, before the clauses; start a title with `c`, and give each formula \
                     a file of its own"
                    .to_owned(),
            ),
            (_, Some(&[variables, ..])) if variables > MAX_VARIABLES as u128 => {
                Err(format!("{variables} variables are too many: the limit is {MAX_VARIABLES}"))
            }
            (Some("cnf" | "pcnf"), Some(&[variables, clauses, ref third @ ..])) if third.len() <= 1 => {
                self.header = Some((line, variables as usize, clauses));
                self.directives.stated =
                    third.first().filter(|&&shown| shown > 0).map(|&shown| (line, shown));
                Ok(())
            }
            _ => Err(format!("the header must read {HEADER}, on a line of its own")),
        }
    }

    /// Clauses and variables beyond the header's counts are used, but any sign that some are missing is a fault.
    fn checked_formula(&mut self, ends_a_line: bool, warnings: &mut Vec<InputError>) -> Result<Cnf, Fault> {
        let is_unfinished = !self.is_between_clauses();
        self.literals.extend(is_unfinished.then_some(0));
        let highest = self.literals.iter().map(|literal| literal.unsigned_abs() as usize).max().unwrap_or(0);
        let (line, variables, claimed) =
            self.header.map_or((None, 0, 0), |(line, variables, clauses)| (Some(line), variables, clauses));
        let cnf = Cnf::from_literals(variables.max(highest), std::mem::take(&mut self.literals));
        let clauses = cnf.clauses().count() as u128;
        let counts = format!("the header says {claimed} clauses, but there are {clauses}");
        let as_it_is = message![", or give ", CnfPart::Count.ignored(), " to take the clauses as they are"];

        if line.is_none() && (clauses == 0 || self.first_title.is_some()) {
            let remedy = format!("start with {HEADER}, and end each clause with 0");
            refuse!(self.first_title, "this is not DIMACS CNF; {remedy}");
        } else if line.is_none() && may_have_weights(&cnf) {
            refuse!(None, "with no header, the first numbers could be weights of {MAXSAT}");
        } else if self.first_wrapped.is_some()
            && (line.is_none() || clauses < claimed || is_unfinished && clauses > claimed)
        {
            let remedy =
                format!("check that the file is whole, end each clause with 0, and write counts as {HEADER}");
            refuse!(self.first_wrapped, "this line has no final 0; {remedy}");
        } else if self.ignored.contains(&CnfPart::Count) {
            return Ok(cnf);
        } else if is_unfinished && !(ends_a_line && clauses == claimed) {
            let remedy = message!["check that the file is whole and end each clause with 0", as_it_is];
            return Err(fault(self.clause_line, message!["no 0 follows from here on; ", remedy]));
        } else if clauses < claimed {
            return Err(fault(line, message![counts, "; check that the file is whole", as_it_is]));
        } else if line.is_some() && clauses > claimed && cnf.clauses().any(<[i32]>::is_empty) {
            return Err(fault(line, message![counts, ", and one is empty; remove the stray 0", as_it_is]));
        } else if line.is_some() && clauses > claimed {
            warnings.push(InputError::new(self.name, line, format!("{counts}; all are used")));
        }
        if highest > variables {
            let cause = match line {
                Some(_) => format!("the header says {variables} variables, but variable {highest} is used"),
                None => format!("there is no {HEADER} header, and the highest variable is {highest}"),
            };
            let mut is_used = vec![false; highest + 1];
            cnf.literals.iter().for_each(|literal| is_used[literal.unsigned_abs() as usize] = true);
            if let Some(unused) = (variables + 1..highest).find(|&own| !is_used[own]) {
                let doubt = format!("{cause}, so {unused}, which is in no clause, may be no variable; ");
                let remedy =
                    message!["state the variables in the header, or give ", CnfPart::Count.ignored()];
                self.directives.unknown_variable =
                    Some(fault(line, message![doubt, remedy, " to count it in"]));
            }
            warnings.push(InputError::new(self.name, line, cause));
        }
        Ok(cnf)
    }
}

/// MaxSAT files need no header, and then have a weight before each soft clause. Read as literals, the weights are all
/// positive, and some repeat a variable of their clause or are higher than any other.
fn may_have_weights(cnf: &Cnf) -> bool {
    if !cnf.clauses().all(|clause| clause.len() > 1 && clause[0] > 0) {
        return false;
    }
    let highest = cnf.clauses().flat_map(|clause| &clause[1..]).map(|own| own.abs()).max().unwrap_or(0);
    cnf.clauses().any(|clause| clause[0] > highest || clause[1..].iter().any(|own| own.abs() == clause[0]))
}

/// The fault of a line of numbers after a `word` that starts with the letters `tag`.
fn other_dialect(tag: &str, word: &str) -> String {
    let kind = match tag {
        "h" => return format!("this is a hard clause of {MAXSAT}"),
        "x" => "an XOR clause",
        "a" | "e" => "a quantifier of QDIMACS",
        "k" => "a cardinality constraint",
        _ => return not_a_literal(word),
    };
    format!("this is {kind}, which is not supported; write the formula as plain clauses")
}

fn not_a_literal(word: &str) -> String {
    format!(
        "{} is not a literal; write a whole number, or start a comment with `c` and a space",
        excerpt(word)
    )
}
