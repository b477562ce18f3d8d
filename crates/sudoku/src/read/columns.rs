//! The columns of a table, or the fields of JSON records: which hold the puzzles and the solutions, and what becomes
//! of the others.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::RawValue;
use backtrail_io::text::table::cells::{column_named, column_numbered, listed};
use backtrail_message::{Message, Remedy, message};

use super::rules::{Meaning, RuleCollector};
use super::spelling::cells::{self, Notation};
use super::{Keep, Puzzle, ReadOptions};

const PUZZLE_NAMES: [&str; 10] =
    ["puzzle", "quiz", "question", "problem", "unsolved", "board", "grid", "sudoku", "input", "given"];
const SOLUTION_NAMES: [&str; 5] = ["solution", "answer", "solved", "output", "target"];

pub(super) fn names_a_solution(name: &str) -> bool {
    let name = name.to_lowercase();
    SOLUTION_NAMES.iter().any(|word| name.contains(word)) && !name.contains("unsolved")
}

pub(super) fn names_a_puzzle(name: &str) -> bool {
    let name = name.to_lowercase();
    PUZZLE_NAMES.iter().any(|word| name.contains(word)) && !names_a_solution(&name)
}

/// What a column's name means. That of a nested field, such as `data.cages`, goes by its last part.
pub(super) fn meaning(name: &str) -> Meaning {
    match Meaning::of(name.rsplit('.').next().unwrap_or(name)) {
        // As the name of a column, `x` is the input and `y` the output.
        Meaning::Diagonals if name.len() == 1 => Meaning::Unknown,
        Meaning::Unknown
            if names_a_solution(name)
                || name.split('.').any(|part| Meaning::of(part) == Meaning::Harmless) =>
        {
            Meaning::Harmless
        }
        meaning => meaning,
    }
}

/// A column's name, and its text in the first records.
pub(super) struct Sample {
    pub name: String,
    pub texts: Vec<Vec<u8>>,
}

/// The notation of the size that explains the most cells of these columns, if any has a grid.
pub(super) fn notation(samples: &[Sample], options: &ReadOptions) -> Option<Notation> {
    // We write the `candidates` of a `puzzle` in digits, whatever its own symbols are.
    let has_puzzle = samples.iter().any(|sample| sample.name == "puzzle");
    let telling = samples.iter().filter(|sample| !has_puzzle || sample.name != "candidates");
    let texts = telling.flat_map(|sample| &sample.texts).map(Vec::as_slice);
    let (mut best, mut most) = (None, 0);
    for notation in Notation::each(options) {
        let long_enough = texts.clone().filter(|text| text.len() >= notation.cells());
        if long_enough.clone().count() * notation.cells() <= most {
            continue;
        }
        let is_grid = |text: &&[u8]| {
            notation.is_shown_by(&cells::to_ascii(text))
                || notation.parse(text).is_ok_and(|puzzle| !puzzle.is_map())
        };
        let explained = long_enough.filter(is_grid).count() * notation.cells();
        if explained > most {
            (best, most) = (Some(notation), explained);
        }
    }
    best
}

pub(super) struct ColumnChoice {
    pub notation: Notation,
    pub keep: Keep,
    pub names: Vec<String>,
    pub meanings: Vec<Meaning>,
    pub puzzle: usize,
    pub solution: Option<usize>,
}

impl ColumnChoice {
    /// Chooses by the options, or else by content and name. If the solution is judged, a doubt about it is an error.
    pub(super) fn choose(samples: &[Sample], notation: Notation, keep: Keep) -> Result<Self, Message> {
        let names: Vec<String> = samples.iter().map(|sample| sample.name.clone()).collect();
        let meanings: Vec<Meaning> = names.iter().map(|name| meaning(name)).collect();
        let grids = |index: usize| samples[index].texts.iter().filter(|text| notation.resembles_a_grid(text));
        let is_open =
            |text: &&Vec<u8>| notation.parse(text).is_ok_and(|puzzle| puzzle.grid.cells.contains(&0));
        let ReadOptions { column, solution_column, has_predictions, .. } = &notation.options;
        let setting = if *has_predictions { "prediction_column" } else { "solution_column" };
        let named_solution = solution_column.as_ref().map(|name| find(&names, name, setting)).transpose()?;
        let kept = || (0..names.len()).filter(|&index| !notation.options.ignores(&names[index]));

        // Content counts for more than a name, since `puzzle_id` is a name too.
        let merit = |&index: &usize| match (&names[index], grids(index).count()) {
            (name, _) if names_a_solution(name) || named_solution == Some(index) => 0,
            (name, all) if 2 * grids(index).filter(is_open).count() > all => {
                4 + u8::from(names_a_puzzle(name))
            }
            (name, all) => 2 * u8::from(names_a_puzzle(name)) + u8::from(all > 0),
        };
        let most = kept().map(|index| merit(&index)).max().unwrap_or(0);
        let puzzle = match (column, &kept().filter(|index| merit(index) == most).collect::<Vec<_>>()[..]) {
            (Some(name), _) => find(&names, name, "column")?,
            (None, &[only]) if most > 0 => only,
            (None, best) => {
                let best = listed(best.iter().map(|&index| &*names[index]), ", ");
                let cause = format!("cannot tell which of {best} holds the puzzles");
                return Err(message![cause, "; name it with ", Remedy::setting("column")]);
            }
        };

        let others = kept().filter(|&index| index != puzzle);
        let (rivals, others): (Vec<usize>, Vec<usize>) =
            others.partition(|&index| grids(index).next().is_some() && meanings[index] != Meaning::Regions);
        if keep.is_judged && named_solution.is_none() && rivals.len() > 1 {
            let rivals = listed(rivals.iter().map(|&index| &*names[index]), ", ");
            let cause = format!("any of {rivals} could be the solution to verify");
            return Err(message![cause, "; name it with ", Remedy::setting("solution_column")]);
        } else if named_solution == Some(puzzle) {
            let [one, other] = ["column", setting].map(Remedy::setting);
            return Err(message![one, " and ", other, " name the same column; change one"]);
        }
        let by_name = |among: &[usize]| among.iter().copied().find(|&index| names_a_solution(&names[index]));
        let solution = named_solution.or(by_name(&rivals)).or(rivals.first().copied()).or(by_name(&others));
        Ok(Self { notation, keep, names, meanings, puzzle, solution })
    }

    /// The puzzle in a field. Beside a field of `rules` it may have a size of its own, as in a file of variants.
    #[inline]
    pub(super) fn parse(&self, text: &[u8]) -> Result<Puzzle, Message> {
        self.notation.parse(text).or_else(|fault| {
            let sizes = Notation::each(&self.notation.options)
                .filter(|_| self.names.iter().any(|name| name == "rules"));
            sizes
                .filter(|other| other.size != self.notation.size)
                .find_map(|other| other.parse(text).ok())
                .ok_or(fault)
        })
    }

    /// Gives a puzzle the rules in its own `text` and in the `others` of its record's fields, or refuses it.
    #[inline]
    pub(super) fn account<'a>(
        &self,
        puzzle: &mut Puzzle,
        text: &[u8],
        others: impl Iterator<Item = (&'a str, Meaning, impl AsRef<[u8]>)>,
    ) -> Result<(), Message> {
        let (size, keep) = (puzzle.grid.shape.size(), self.keep);
        let own = (size != self.notation.size).then(|| Notation::new(size, &self.notation.options));
        let notation = own.as_ref().unwrap_or(&self.notation);
        let mut rules = RuleCollector::new(&mut puzzle.grid, notation);
        if matches!(text, [b'[' | b'(', ..]) {
            rules.cells(RawValue::new(text))?;
        }
        for (name, meaning, value) in others {
            // Such a field was empty in the records that the solution was chosen by.
            if keep.is_judged
                && notation.options.solution_column.is_none()
                && notation.resembles_a_grid(value.as_ref())
                && !notation.options.ignores(name)
            {
                let cause = "another field also holds a grid, and could be the solution to verify";
                return Err(message![cause, "; name one with ", Remedy::setting("solution_column")]);
            }
            rules.field(name, meaning, value.as_ref())?;
        }
        rules.finish()
    }

    /// ``9x9, CSV with puzzles in `a` and solutions in `b` ``. The solutions are named only if they are judged.
    pub(super) fn describe(&self, layout: &str) -> String {
        let judged = self.solution.filter(|_| self.keep.is_judged);
        let solutions = judged.map(|index| format!(" and solutions in {}", excerpt(&self.names[index])));
        let puzzles = Some(&self.names[self.puzzle]).filter(|name| !name.is_empty());
        let puzzles = puzzles.map(|name| format!(" with puzzles in {}", excerpt(name)));
        format!(
            "{0}x{0}, {layout}{1}{2}",
            self.notation.size,
            puzzles.unwrap_or_default(),
            solutions.unwrap_or_default()
        )
    }
}

/// The column that a `setting` asks for, by name or by number from 1.
fn find(names: &[String], wanted: &str, setting: &'static str) -> Result<usize, Message> {
    let numbered = column_numbered(wanted).filter(|&index| index < names.len());
    column_named(names, wanted).or(numbered).ok_or_else(|| {
        let cause = format!("there is no column {}; give ", excerpt(wanted));
        let names = listed(names.iter().map(String::as_str), ", ");
        message![cause, Remedy::setting(setting), " one of ", names, ", or its number"]
    })
}
