//! Routes through a maze.

mod grid;
mod image;
mod text;

use backtrail_engine::bits::Values;
use backtrail_engine::{
    Ability, Count, Diagram, Digest, Division, Goal, Instance, Listener, Outcome, Run, Search, Spot, Stop,
    list,
};
use backtrail_io::text::{Input, InputError, Scan};

pub use self::grid::Maze;
use self::grid::{Look, OPEN};
use super::network::{self, RouteNetwork};
use super::{Tour, search};
use crate::graph::{Graph, MAX_VERTICES};

impl Maze {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[Ability::Backtrack, Ability::Cache, Ability::Reduce];

    /// Reads `#` text, micromouse text or a PNG image, whichever the input is.
    ///
    /// # Errors
    ///
    /// If it is none of them, lacks a start or a goal, or has more than 2²⁶ cells.
    pub fn read(mut input: Input) -> Result<Self, InputError> {
        if input.decompress()?.starts_with(b"\x89PNG") {
            return image::read(input);
        }
        text::read(Scan::new(&input.read_all()?)).map_err(|fault| fault.in_file(input.name()))
    }

    /// A route with the fewest steps.
    pub fn shortest(&self, search: &Search) -> Outcome<Option<Vec<usize>>> {
        search::shortest(self, search)
    }

    /// Whether `route` leads from the start to a goal through no wall, and visits no cell twice.
    pub fn is_route(&self, route: &[usize]) -> bool {
        network::is_route(self, route)
    }

    /// The routes from the start to a goal that visit every cell of the floor. `None` if there are more such cells
    /// than a million.
    pub fn hamiltonian_paths(&self) -> Option<Tour> {
        self.tour(Some(&self.goals))
    }

    /// The routes that visit every cell of the floor and return to the start, otherwise as
    /// [`hamiltonian_paths`](Self::hamiltonian_paths).
    pub fn hamiltonian_cycles(&self) -> Option<Tour> {
        self.tour(None)
    }

    fn floor(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] & OPEN != 0)
    }

    fn tour(&self, goals: Option<&[usize]>) -> Option<Tour> {
        let floor = Vec::from_iter(self.floor().take(MAX_VERTICES + 1));
        if floor.len() > MAX_VERTICES {
            return None;
        }
        let vertex = |cell: usize| floor.partition_point(|&other| other < cell);
        let steps = floor
            .iter()
            .flat_map(|&cell| self.successors(cell).map(move |next| (vertex(cell), vertex(next))));
        let (graph, start) = (Graph::from_edges(floor.len(), steps), vertex(self.start));
        let goals = goals.map(|goals| goals.iter().map(|&goal| vertex(goal)).collect());
        Some(Tour::among(graph, floor, start, goals))
    }

    /// A route as the letters `N`, `S`, `E` and `W`.
    pub fn steps(&self, route: &[usize]) -> String {
        let letter = |step: &[usize]| match (step[1] > step[0], step[0].abs_diff(step[1]) == self.width) {
            (false, true) => 'N',
            (true, true) => 'S',
            (true, false) => 'E',
            (false, false) => 'W',
        };
        route.windows(2).map(letter).collect()
    }

    /// Whether it was read from an image, so that [`draw`](Self::draw) makes one.
    pub fn is_image(&self) -> bool {
        !matches!(self.look, Look::Text { .. })
    }

    /// A copy of the maze, in the format that it was read from, with one of its routes drawn in.
    pub fn draw(&self, route: &[usize]) -> Vec<u8> {
        self.picture(route).map_or_else(|| image::draw(self, route), String::into_bytes)
    }
}

impl RouteNetwork for Maze {
    fn places(&self) -> usize {
        self.cells.len()
    }

    fn start(&self) -> usize {
        self.start
    }

    fn goals(&self) -> &[usize] {
        &self.goals
    }

    #[inline]
    fn successors(&self, cell: usize) -> impl Iterator<Item = usize> {
        let around = [cell.wrapping_sub(self.width), cell + 1, cell + self.width, cell.wrapping_sub(1)];
        (self.cells[cell] & !OPEN).members().map(move |way| around[way % 4])
    }

    #[inline]
    fn predecessors(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.successors(cell)
    }

    /// Where walls lie between the cells, they get squares of their own.
    fn diagram(&self, route: &[usize]) -> Option<Diagram> {
        let gap = usize::from(matches!(self.look, Look::Text { pitch, .. } if pitch != (1, 1)));
        let (columns, rows) = (self.width * (1 + gap) + gap, self.height() * (1 + gap) + gap);
        if columns * rows > Diagram::MAX_SQUARES {
            return None;
        }
        let square = |cell: usize| {
            (cell / self.width * (1 + gap) + gap) * columns + cell % self.width * (1 + gap) + gap
        };
        let mut spots = vec![Spot::Wall; columns * rows];
        for cell in self.floor() {
            spots[square(cell)] = network::spot(self, cell, false);
            for next in self.successors(cell).filter(|_| gap > 0) {
                spots[square(cell).midpoint(square(next))] = Spot::Floor(String::new());
            }
        }
        for step in route.windows(2).filter(|_| gap > 0) {
            spots[square(step[0]).midpoint(square(step[1]))] = Spot::Route(String::new());
        }
        route.iter().for_each(|&cell| spots[square(cell)] = network::spot(self, cell, true));
        Some(Diagram::board(columns, spots))
    }

    fn label(&self, from: usize, to: usize) -> String {
        self.steps(&[from, to])
    }

    fn picture(&self, route: &[usize]) -> Option<String> {
        let Look::Text { lines, pitch } = &self.look else { return None };
        Some(text::draw(lines, *pitch, route.iter().map(|cell| (cell % self.width, cell / self.width))))
    }
}

impl Instance for Maze {
    type Solution = Vec<usize>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        search::one_route(self, run, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, search::root(self), listener)
    }

    fn divide_count(&self, _run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        Ok(search::divide(self))
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        ("routes through a maze".to_owned(), network::digest(self))
    }
}
