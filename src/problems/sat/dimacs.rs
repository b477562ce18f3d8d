//! DIMACS CNF as it is found in the wild.

use super::directives::Directives;
use super::{Cnf, MAX_LITERALS, MAX_VARIABLES};
use crate::text::escape::excerpt;
use crate::text::{Input, InputError, Scan};

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | 0x0b | 0x0c)
}

#[derive(Default)]
struct Parser {
    /// The header's line, variables and clauses.
    header: Option<(u64, usize, u128)>,
    literals: Vec<i32>,
    highest: usize,
    /// The line on which the latest clause starts.
    clause_line: u64,
    /// Lines of words before the header.
    titles: Vec<u64>,
    directives: Directives,
}

/// What to do with the rest of a line.
#[derive(PartialEq, Eq)]
enum Rest {
    Read,
    Skip,
    EndOfFormula,
}

impl Cnf {
    /// Reads DIMACS CNF, and returns the formula with any warnings.
    ///
    /// A file may ask for a [`projected`](Self::projected) count. One that asks for a weighted count gets a warning,
    /// and [`check_goal`](Self::check_goal) refuses to count it.
    ///
    /// # Errors
    ///
    /// If the input is malformed, or past [`MAX_VARIABLES`] or [`MAX_LITERALS`].
    pub fn read(mut input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        let (mut parser, mut last_line) = (Parser::default(), 0);
        for (number, text) in Scan::new(&input.read_all()?) {
            let before = parser.literals.len();
            let rest = parser
                .read(number, text)
                .map_err(|message| InputError::new(input.name(), number, message))?;
            last_line = if parser.literals.len() > before { number } else { last_line };
            if rest == Rest::EndOfFormula {
                break;
            }
        }

        let Parser { header, mut literals, highest, clause_line, titles, directives } = parser;
        let mut warnings = Vec::new();
        let is_unfinished = literals.last().is_some_and(|&last| last != 0);
        if is_unfinished {
            warnings.push(InputError::new(
                input.name(),
                last_line,
                "the last clause does not end in 0; check that the file is whole",
            ));
            literals.push(0);
        }
        let clauses = literals.iter().filter(|&&literal| literal == 0).count();
        let has_all_clauses = header.is_some_and(|(_, _, claimed)| claimed == clauses as u128);
        if is_unfinished && clause_line < last_line && !has_all_clauses {
            let cause = "no line from here on ends in 0, so they could be one clause or several";
            return Err(InputError::new(
                input.name(),
                clause_line,
                format!("{cause}; end each clause with 0"),
            ));
        }
        let variables = header.map_or(highest, |(_, variables, _)| variables.max(highest));
        let cnf = directives.apply(Self::from_literals(variables, literals), input.name(), &mut warnings);
        let Some((line, variables, claimed)) = header else {
            if clauses == 0 || !titles.is_empty() {
                return Err(InputError::new(
                    input.name(),
                    titles.first().copied(),
                    "this is not DIMACS CNF; start with `p cnf VARIABLES CLAUSES`, and end each clause with 0",
                ));
            }
            warnings.push(InputError::new(
                input.name(),
                None,
                "there is no `p cnf` header; the variables are taken to end with the highest that is used",
            ));
            return Ok((cnf, warnings));
        };
        if claimed != clauses as u128 {
            warnings.push(InputError::new(
                input.name(),
                line,
                format!("the header says {claimed} clauses, but there are {clauses}; all are used"),
            ));
        }
        if highest > variables {
            warnings.push(InputError::new(
                input.name(),
                line,
                format!("the header says {variables} variables, but variable {highest} is used"),
            ));
        }
        Ok((cnf, warnings))
    }
}

impl Parser {
    fn read(&mut self, line: u64, text: &[u8]) -> Result<Rest, String> {
        let mut words = text.split(is_separator).filter(|word| !word.is_empty()).map(String::from_utf8_lossy);
        while let Some(word) = words.next() {
            match (word.as_bytes()[0], word.parse::<i128>()) {
                _ if word.eq_ignore_ascii_case("c") => {
                    let comment = String::from_utf8_lossy(text).to_ascii_lowercase();
                    let words =
                        comment.split(|letter| u8::try_from(letter).is_ok_and(|byte| is_separator(&byte)));
                    self.directives
                        .note(line, &words.filter(|word| !word.is_empty()).skip(1).collect::<Vec<_>>());
                    return Ok(Rest::Skip);
                }
                _ if word == "w" && self.header.is_some() => {
                    return Err(
                        "this is a weight, and weighted counts are not supported; delete the `w` lines"
                            .to_owned(),
                    );
                }
                (b'c' | b'C' | b'#', _) => return Ok(Rest::Skip),
                (b'%', _) if self.header.is_none() && self.literals.is_empty() => return Ok(Rest::Skip),
                (b'%', _) if word == "%" && words.next().is_none() => return Ok(Rest::EndOfFormula),
                (b'%', _) => return Ok(Rest::Skip),
                _ if word.eq_ignore_ascii_case("p") => {
                    let (kind, variables, clauses) = (words.next(), words.next(), words.next());
                    if kind.as_ref().is_some_and(|kind| kind.eq_ignore_ascii_case("wcnf")) {
                        let remedy =
                            "to satisfy every clause, remove the weights and write `p cnf VARIABLES CLAUSES`";
                        return Err(format!("this is weighted MaxSAT, which is not supported; {remedy}"));
                    }
                    let number = |word: Option<std::borrow::Cow<'_, str>>| word?.parse::<u128>().ok();
                    let (true, Some(variables), Some(clauses)) = (
                        kind.is_some_and(|kind| kind.eq_ignore_ascii_case("cnf")),
                        number(variables),
                        number(clauses),
                    ) else {
                        return Err("the header must read `p cnf VARIABLES CLAUSES`".to_owned());
                    };
                    if self.header.is_some() || !self.literals.is_empty() {
                        return Err("a header must come once, before the clauses; give each formula a file of its own".to_owned());
                    } else if variables > MAX_VARIABLES as u128 {
                        return Err(format!(
                            "{variables} variables are too many: the limit is {MAX_VARIABLES}"
                        ));
                    }
                    self.header = Some((line, variables as usize, clauses));
                }
                (_, Ok(literal)) if literal.unsigned_abs() > MAX_VARIABLES as u128 => {
                    return Err(format!(
                        "variable {} is too high: the limit is {MAX_VARIABLES}",
                        literal.unsigned_abs()
                    ));
                }
                (_, Ok(_)) if self.literals.len() == MAX_LITERALS => {
                    return Err(format!("the formula is too long: the limit is {MAX_LITERALS} literals"));
                }
                (_, Ok(literal)) => {
                    if self.literals.last().is_none_or(|&last| last == 0) {
                        self.clause_line = line;
                    }
                    self.highest = self.highest.max(literal.unsigned_abs() as usize);
                    self.literals.push(literal as i32);
                }
                _ if self.header.is_none() && self.literals.is_empty() && self.titles.len() < 3 => {
                    self.titles.push(line);
                    return Ok(Rest::Skip);
                }
                _ => {
                    return Err(format!(
                        "{} is not a literal; write a whole number, or start a comment with `c`",
                        excerpt(&word)
                    ));
                }
            }
        }
        Ok(Rest::Read)
    }
}
