//! A plain check of a variant's rules, which shares no logic with its model.

use super::{GlobalRule, VariantRules};
use crate::Grid;

impl VariantRules {
    /// The first of these rules that the filled cells break.
    pub fn fault_in(&self, grid: &Grid) -> Option<String> {
        let (name, digit) = (|cell| grid.shape.cell_name(cell), |cell: usize| usize::from(grid.cells[cell]));
        let filled = || (0..grid.cells.len()).filter(|&cell| digit(cell) != 0);
        for (later, earlier) in filled().flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
            if digit(earlier) == digit(later)
                && let Some(why) = self.why_apart(grid, earlier, later)
            {
                return Some(format!("{} and {} clash: the same digit {why}", name(earlier), name(later)));
            }
        }
        for cage in self.cages.iter().filter(|cage| cage.cells.iter().all(|&cell| digit(cell) != 0)) {
            let sum: usize = cage.cells.iter().map(|&cell| digit(cell)).sum();
            if sum != cage.sum {
                return Some(format!(
                    "the cage at {} adds up to {sum}, not {}",
                    name(cage.cells[0]),
                    cage.sum
                ));
            }
        }
        let mut steps = self.thermometers.iter().flat_map(|cells| cells.windows(2));
        let step = steps.find(|step| digit(step[1]) != 0 && digit(step[0]) >= digit(step[1]))?;
        Some(format!("a thermometer does not rise from {} to {}", name(step[0]), name(step[1])))
    }

    /// Why two cells must differ, if they must.
    fn why_apart(&self, grid: &Grid, one: usize, other: usize) -> Option<&'static str> {
        let (size, side) = (grid.shape.size(), grid.shape.boxes().0);
        let (down, across) = ((one / size).abs_diff(other / size), (one % size).abs_diff(other % size));
        let window_of_line = |line: usize| (!line.is_multiple_of(side + 1)).then_some(line / (side + 1));
        let window = |cell: usize| window_of_line(cell / size).zip(window_of_line(cell % size));
        let has = |rule| self.rules.contains(&rule);
        if self.regions.as_ref().is_some_and(|regions| regions[one] == regions[other]) {
            Some("twice in a region")
        } else if self.cages.iter().any(|cage| cage.cells.contains(&one) && cage.cells.contains(&other)) {
            Some("twice in a cage")
        } else if has(GlobalRule::Windoku) && window(one).is_some() && window(one) == window(other) {
            Some("twice in a window")
        } else if has(GlobalRule::AntiKnight) && down * across == 2 {
            Some("a knight's move apart")
        } else if has(GlobalRule::AntiKing) && down.max(across) == 1 {
            Some("a king's move apart")
        } else {
            None
        }
    }
}
