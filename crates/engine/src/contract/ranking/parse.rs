//! Reading a formula, such as `min: size / (1 + wdeg); max: degree`.

use super::Ranked;
use super::steps::{FormulaStep, Function, Operand, Operator};

/// This also bounds the depth of the recursion.
const MOST_CHARACTERS: usize = 1000;

/// From the loosest to the tightest.
const LEVELS: [[(&str, Operator); 2]; 3] = [
    [("<", Operator::Below), (">", Operator::Above)],
    [("+", Operator::Add), ("-", Operator::Subtract)],
    [("*", Operator::Multiply), ("/", Operator::Divide)],
];
const FUNCTIONS: [(&str, Function); 4] =
    [("abs", Function::Abs), ("sqrt", Function::Sqrt), ("log", Function::Log), ("exp", Function::Exp)];

type Steps = Vec<FormulaStep>;
type Parsed<T> = Result<T, String>;

/// The formula in a standard spelling, and the steps of each key. Less is better in each.
pub(super) fn parse(text: &str, ranked: Ranked) -> Parsed<(String, Vec<Steps>)> {
    if text.len() > MOST_CHARACTERS {
        return Err(format!("a formula may have {MOST_CHARACTERS} characters; shorten it"));
    }
    let text = text.to_ascii_lowercase();
    let mut parser = Parser { rest: text.trim_start(), ranked, spelling: String::new() };
    let mut keys = vec![parser.key()?];
    while parser.takes(";", "; ") {
        keys.push(parser.key()?);
    }
    if parser.rest.is_empty() {
        Ok((parser.spelling, keys))
    } else {
        Err(parser.wanted("an operator or `;`"))
    }
}

struct Parser<'a> {
    rest: &'a str,
    ranked: Ranked,
    spelling: String,
}

impl<'a> Parser<'a> {
    /// The next name, number or sign.
    fn token(&self) -> &'a str {
        let rest = self.rest;
        let is_number = rest.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.');
        let goes_on = |&(place, letter): &(usize, char)| {
            let signs_exponent = is_number && "+-".contains(letter) && rest[..place].ends_with('e');
            letter.is_alphanumeric() || "._".contains(letter) || signs_exponent
        };
        let length =
            rest.char_indices().take_while(goes_on).map(|(_, letter)| letter.len_utf8()).sum::<usize>();
        &rest[..length.max(rest.chars().next().map_or(0, char::len_utf8))]
    }

    fn takes(&mut self, token: &str, spelling: &str) -> bool {
        let is_next = self.token() == token;
        if is_next {
            self.rest = self.rest[token.len()..].trim_start();
            self.spelling += spelling;
        }
        is_next
    }

    fn needs(&mut self, token: &str, spelling: &str) -> Parsed<()> {
        if self.takes(token, spelling) { Ok(()) } else { Err(self.wanted(&format!("`{token}`"))) }
    }

    fn wanted(&self, what: &str) -> String {
        let found = if self.rest.is_empty() {
            "ends".to_owned()
        } else {
            format!("has `{}`", self.token().escape_debug())
        };
        format!(
            "the formula {found} where {what} belongs; write it like `min: size / (1 + wdeg); min: random`, with + - * / ^ < >"
        )
    }

    fn key(&mut self) -> Parsed<Steps> {
        let maximises = self.takes("max", "max");
        if !maximises && !self.takes("min", "min") {
            return Err(self.wanted("`min:` or `max:`"));
        }
        self.needs(":", ": ")?;
        let mut steps = self.level(0)?;
        steps.extend(maximises.then_some(FormulaStep::Apply(Function::Negate)));
        Ok(steps)
    }

    fn level(&mut self, level: usize) -> Parsed<Steps> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let mut steps = self.level(level + 1)?;
        while let Some(&(_, operator)) =
            operators.iter().find(|(sign, _)| self.takes(sign, &format!(" {sign} ")))
        {
            steps = joined(steps, operator, self.level(level + 1)?);
        }
        Ok(steps)
    }

    fn signed(&mut self) -> Parsed<Steps> {
        if self.takes("-", "-") {
            return Ok([self.signed()?, vec![FormulaStep::Apply(Function::Negate)]].concat());
        }
        let base = self.atom()?;
        Ok(if self.takes("^", " ^ ") { joined(base, Operator::Power, self.signed()?) } else { base })
    }

    fn atom(&mut self) -> Parsed<Steps> {
        let token = self.token();
        if token == "(" {
            return self.bracket();
        }
        if !token.starts_with(|letter: char| letter.is_alphabetic()) {
            let number = token.parse().map_err(|_| self.wanted("a number or a feature"))?;
            self.takes(token, token);
            return Ok(vec![FormulaStep::Push(Operand(number, None))]);
        }
        self.takes(token, token);
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|&&(name, _)| name == token) {
            return Ok([self.bracket()?, vec![FormulaStep::Apply(function)]].concat());
        }
        if let "min" | "max" = token {
            self.needs("(", "(")?;
            let left = self.level(0)?;
            self.needs(",", ", ")?;
            let steps =
                joined(left, if token == "min" { Operator::Min } else { Operator::Max }, self.level(0)?);
            return self.needs(")", ")").map(|()| steps);
        }
        match self.ranked.features().iter().find(|feature| feature.name() == token) {
            Some(&feature) => Ok(vec![FormulaStep::Push(Operand(0.0, Some(feature)))]),
            None if self.token() == "(" => {
                Err(format!("there is no function `{token}`; there are abs, sqrt, log, exp, min and max"))
            }
            None => Err(format!(
                "there is no feature `{token}` for {}; there are {}, and in a problem with degrees, degree",
                if self.ranked == Ranked::Aspects { "aspects" } else { "values" },
                self.ranked.common_features()
            )),
        }
    }

    fn bracket(&mut self) -> Parsed<Steps> {
        self.needs("(", "(")?;
        let steps = self.level(0)?;
        self.needs(")", ")").map(|()| steps)
    }
}

fn joined(left: Steps, operator: Operator, right: Steps) -> Steps {
    use FormulaStep::Push;
    match (&left[..], operator, &right[..]) {
        (&[Push(Operand(number, None))], Operator::Add, &[Push(Operand(0.0, feature))])
        | (&[Push(Operand(0.0, feature))], Operator::Add, &[Push(Operand(number, None))]) => {
            vec![Push(Operand(number, feature))]
        }
        (steps, _, &[Push(operand)]) => [steps, &[FormulaStep::JoinWith(operator, operand)]].concat(),
        _ => [left, right, vec![FormulaStep::Join(operator)]].concat(),
    }
}
