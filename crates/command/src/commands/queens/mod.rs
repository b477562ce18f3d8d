//! `backtrail queens`.

mod table;

use anyhow::{Result, bail, ensure};
use backtrail_engine::{Ability, Goal, Instance};
use backtrail_queens::{Board, MAX_COUNT_SIZE, Method, Queens, Variant};

use self::table::TableLayout;
use crate::exit::Exit;
use crate::flags::{GivenFlags, SolveFlags, needs, values};
use crate::session::{Mode, Session, SessionSettings, Style};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;
use crate::terminal::text::csv_row;

/// These make no sense in a table.
const FLAGS_FOR_ONE_SIZE: &[&str] = &[
    "--first",
    "--any",
    "--all",
    "--limit",
    "--place",
    "--board",
    "--estimate",
    "--unit",
    "--checkpoint",
    "--shard",
    "--reuse",
    "--audit",
];

#[derive(clap::Args)]
pub struct Args {
    /// The size of the board: up to 32 to count (the default), up to 1000 otherwise. A range such as 1..16
    /// prints a table of counts
    #[arg(value_name = "N", value_parser = sizes)]
    sizes: Sizes,
    /// How queens attack: toroidal diagonals wrap round the board, and a superqueen also moves as a knight
    #[arg(long, value_name = "NAME", default_value = "standard", value_parser = values::named(Variant::ALL, Variant::name))]
    variant: Variant,
    /// Print the counts as an OEIS b-file: a line `n a(n)` for each size
    #[arg(long, conflicts_with = "json", hide_short_help = true)]
    b_file: bool,
    /// Count or list solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
    /// A queen that every solution must have, counted from 1; repeat it for more
    #[arg(long, value_name = "ROW,COL", value_parser = values::square)]
    place: Vec<(usize, usize)>,
    /// Draw boards; the placed queens and the squares they attack go to stderr first
    #[arg(long, visible_alias = "draw")]
    board: bool,
    /// How the kernel counts; each can check the others [default: colours from N=17 on, but search with a --variant or many placed queens]
    #[arg(long, value_name = "NAME", value_parser = values::named(Method::ALL, Method::name), hide_short_help = true)]
    method: Option<Method>,
    #[command(flatten)]
    solve: SolveFlags,
}

#[derive(Clone)]
enum Sizes {
    One(usize),
    /// A range or a list, even if it has only one size.
    Range(Vec<usize>),
}

fn sizes(text: &str) -> Result<Sizes, String> {
    if let Ok(size) = text.parse() {
        return Ok(Sizes::One(size));
    }
    let sizes = values::numbers(text)?.0.into_iter().map(|size| usize::try_from(size).unwrap_or(usize::MAX));
    Ok(Sizes::Range(sizes.collect()))
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::Count)?;
        settings.offer(FileFormat::Csv);
        settings.choose_format(self.b_file.then_some(FileFormat::Text));
        // A job takes its units from the method, whichever engine counts them.
        if mode.goal() != Goal::Count {
            given.refuse(&["--method"], "it is only for counts; drop it")?;
        } else if !self.solve.common.preview()?.simplifies() && !self.solve.job.is_set() {
            given.refuse(&["--method"], "the other flags ask for the general engine; drop it or them")?;
        }
        match &self.sizes {
            Sizes::One(size) if self.b_file => self.run_table(&[*size], given, &mode, &settings),
            Sizes::One(size) => self.run_one(*size, given, &mode, &settings),
            Sizes::Range(sizes) => self.run_table(sizes, given, &mode, &settings),
        }
    }

    fn question(&self, size: usize) -> Result<Queens> {
        let mut queens = Queens::new(size)?.variant(self.variant)?;
        for &(row, column) in &self.place {
            queens = queens.place(row, column)?;
        }
        if self.unique {
            queens = queens.unique()?;
        }
        if let Some(method) = self.method {
            queens = queens.method(method)?;
        }
        Ok(queens)
    }

    fn run_one(
        &self,
        size: usize,
        given: &GivenFlags,
        mode: &Mode,
        settings: &SessionSettings,
    ) -> Result<Exit> {
        let queens = self.question(size)?;
        let is_large_torus = self.variant == Variant::Toroidal && size > MAX_COUNT_SIZE;
        if is_large_torus && mode.goal().wants_one() && self.place.len() <= 1 {
            needs::check_without_backtracker(given, "a large toroidal board is solved by a formula")?;
        }
        self.solve.common.check(given, &needs::abilities_of(&queens, Queens::ABILITIES), mode.goal())?;
        self.check_within_reach(queens.given(), mode)?;
        let has_boards = mode.goal() != Goal::Count;
        let can_draw = !self.place.is_empty() || has_boards && settings.format == FileFormat::Text;
        ensure!(
            !self.board || can_draw || given.resumes(),
            "--board has nothing to draw; drop it, or ask for --first or --all in plain text"
        );
        if self.board && !self.place.is_empty() {
            messages::note(queens.given().picture());
        }
        let columns = |board: &Board| board.queens().map(|(_, column)| column + 1).collect::<Vec<_>>();
        let text = |board: &Board| match settings.format {
            FileFormat::Csv => csv_row(columns(board)),
            _ if self.board => board.picture().trim_end().to_owned(),
            _ => board.to_string(),
        };
        let json = |board: &Board| columns(board).into();
        let style = Style { text: &text, json: &json, is_right: &Board::is_solution };
        Session::run(settings, |session| {
            if has_boards && session.is_csv() {
                session.heading(csv_row((1..=size).map(|row| format!("row_{row}"))))?;
            }
            session.answer(&queens, mode, &style)
        })
    }

    /// Refuses a search that would never end.
    fn check_within_reach(&self, given: &Board, mode: &Mode) -> Result<()> {
        let placed = given.queens().count();
        let open_rows = given.size() - placed;
        if open_rows <= MAX_COUNT_SIZE || matches!(mode, Mode::Estimate(_)) {
            return Ok(());
        }
        let is_whole_count = mode.is_whole_count();
        if self.variant == Variant::Toroidal {
            let needs_no_search = mode.goal().wants_one() && placed <= 1;
            ensure!(
                needs_no_search || (self.solve.common.search.is_bounded() && !is_whole_count),
                "a toroidal search with {open_rows} queens to place is past the limit: the most is \
                 {MAX_COUNT_SIZE}; use --first with at most one --place, or try --first or --all with --timeout"
            );
        }
        ensure!(
            !is_whole_count,
            "a count with {open_rows} queens to place would never finish: the most is {MAX_COUNT_SIZE}; \
             use --first for one solution, or --limit"
        );
        Ok(())
    }

    fn run_table(
        &self,
        sizes: &[usize],
        given: &GivenFlags,
        mode: &Mode,
        settings: &SessionSettings,
    ) -> Result<Exit> {
        if let Some(flag) = given.first_of(FLAGS_FOR_ONE_SIZE).or(given.first_of(needs::VIEWS)) {
            bail!(
                "a range or a b-file is a table of whole counts, which cannot go with {flag}; drop that, or ask about one N"
            );
        }
        ensure!(
            !self.b_file || sizes.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])),
            "a b-file lists sizes in order and without gaps; give one range, such as 1..16"
        );
        if let Some(size) = sizes.iter().find(|&&size| size > MAX_COUNT_SIZE) {
            bail!(
                "a table cannot count a board of size {size}: the most is {MAX_COUNT_SIZE}; end the range sooner"
            );
        }
        let questions = sizes.iter().map(|&size| self.question(size)).collect::<Result<Vec<_>>>()?;
        let is_of_use = |ability: &Ability| questions.iter().any(|queens| queens.can(*ability));
        let abilities = Vec::from_iter(Queens::ABILITIES.iter().copied().filter(is_of_use));
        self.solve.common.check(given, &abilities, mode.goal())?;
        let layout = match settings.format {
            FileFormat::Csv => TableLayout::Csv,
            _ if self.b_file => TableLayout::BFile,
            _ => TableLayout::Columns,
        };
        let node_limit = self.solve.common.search.node_limit;
        Session::run(settings, |session| table::print(session, &questions, layout, node_limit))
    }
}
