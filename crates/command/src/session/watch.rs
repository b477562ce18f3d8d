//! `--watch`: the search, animated in the terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};
use backtrail_engine::{Monitor, Observer, Remark, Step, View};
use backtrail_io::text::printable;
use backtrail_lab::{Scene, SpotRole};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, queue};

use crate::terminal::messages;
use crate::terminal::output::OutputHandle;
use crate::terminal::screen::{self, Screen};

const KEYS: &str = "space pause   n step   + - speed   f finish   q quit";
/// The screen is redrawn, and the limits are checked, about this often.
const FRAME: Duration = Duration::from_millis(20);
const MAX_SPEED: u32 = 1 << 16;

pub struct Animation {
    /// Opened at the first step.
    screen: Option<Screen>,
    is_over: bool,
    has_colour: bool,
    scene: Scene,
    /// Steps a second.
    speed: u32,
    is_paused: bool,
    next_step: Instant,
    drawn: Instant,
    monitor: Monitor,
    deadline: Option<Instant>,
    output: OutputHandle,
}

impl Animation {
    pub fn new(
        speed: u32,
        monitor: Monitor,
        deadline: Option<Instant>,
        output: OutputHandle,
    ) -> Result<Self> {
        ensure!(
            io::stderr().is_terminal(),
            "--watch needs a terminal on stderr; use --trace FILE.html instead"
        );
        // A panic's message would otherwise vanish with the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            screen::restore();
            report_panic(panic);
        }));
        let (now, speed) = (Instant::now(), speed.clamp(1, MAX_SPEED));
        Ok(Self {
            screen: None,
            is_over: false,
            has_colour: anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
            scene: Scene::default(),
            speed,
            is_paused: false,
            next_step: now,
            drawn: now,
            monitor,
            deadline,
            output,
        })
    }

    /// Ends the animation. If asked to `linger`, it first shows the last step until a key is pressed.
    pub fn close(&mut self, linger: bool) {
        if linger && self.screen.is_some() {
            (self.is_paused, self.scene.caption) =
                (true, format!("{}; the search is over, press q", self.scene.caption));
            drop(self.wait());
        }
        (self.screen, self.is_over) = (None, true);
        // A terminal that fails here fails again at the next write, which reports it.
        drop(self.output.release());
        messages::release();
    }

    fn draw(&mut self) -> io::Result<()> {
        let (columns, rows) =
            terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or((80, 24));
        let Scene { picture, caption, consequences, path, nodes, solutions, .. } = &self.scene;
        let pace = if self.is_paused { "paused".to_owned() } else { format!("{} steps/s", self.speed) };
        let status = format!("nodes {nodes}   depth {}   solutions {solutions}   {pace}", path.len());
        let plain = |line: &str| vec![(line.to_owned(), SpotRole::Given)];
        let picture = self.scene.coloured_picture().unwrap_or_else(|| picture.lines().map(plain).collect());
        let mut frame = Vec::new();
        for (row, line) in
            (0..rows).zip([&status, KEYS, caption, consequences].map(plain).iter().chain(&picture))
        {
            queue!(frame, cursor::MoveTo(0, row))?;
            let mut room = usize::from(columns) - 1;
            for (text, role) in line {
                let visible: String = printable(text).chars().take(room).collect();
                room -= visible.chars().count();
                let style = if self.has_colour { style_of(*role) } else { Style::new() };
                write!(frame, "{style}{visible}{style:#}")?;
            }
            queue!(frame, Clear(ClearType::UntilNewLine))?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        self.drawn = Instant::now();
        io::stderr().write_all(&frame)
    }

    /// Shows the scene until the next step is due. Returns whether the animation goes on.
    fn wait(&mut self) -> io::Result<bool> {
        let interval = Duration::from_secs(1) / self.speed;
        self.next_step =
            self.next_step.max(Instant::now().checked_sub(FRAME).unwrap_or(self.next_step)) + interval;
        if self.is_paused || interval >= FRAME || self.drawn.elapsed() >= FRAME {
            self.draw()?;
        }
        while !self.monitor.is_cancelled() && self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let left =
                if self.is_paused { FRAME } else { self.next_step.saturating_duration_since(Instant::now()) };
            if !event::poll(left.min(FRAME))? {
                if left < FRAME {
                    return Ok(true);
                }
                continue;
            }
            if let Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) = event::read()? {
                match code {
                    KeyCode::Char('c') if modifiers.contains(KeyModifiers::CONTROL) => self.monitor.cancel(),
                    KeyCode::Char('q') | KeyCode::Esc => self.monitor.cancel(),
                    KeyCode::Char('f') => break,
                    KeyCode::Char(' ') => self.is_paused = !self.is_paused,
                    KeyCode::Char('+' | '=') | KeyCode::Up => self.speed = (self.speed * 2).min(MAX_SPEED),
                    KeyCode::Char('-') | KeyCode::Down => self.speed = (self.speed / 2).max(1),
                    KeyCode::Char('n') | KeyCode::Right => {
                        self.is_paused = true;
                        return Ok(true);
                    }
                    _ => {}
                }
            }
            self.draw()?;
        }
        Ok(false)
    }

    fn show(&mut self) -> io::Result<bool> {
        if self.screen.is_none() {
            // What is written to the terminal during the animation would vanish with it.
            self.output.hold();
            messages::hold();
            self.screen = Some(Screen::open()?);
        }
        self.wait()
    }

    /// If the terminal fails, the search goes on without it.
    fn show_or_close(&mut self) {
        if !self.show().unwrap_or(false) {
            self.close(false);
        }
    }
}

fn style_of(role: SpotRole) -> Style {
    use AnsiColor::{Blue, Cyan, Green, Magenta, Red, Yellow};
    const COLOURS: [AnsiColor; 6] = [Cyan, Yellow, Green, Magenta, Blue, Red];
    match role {
        SpotRole::Guess | SpotRole::Route => Cyan.on_default().bold(),
        SpotRole::Forced => Green.on_default(),
        SpotRole::Failed => Red.on_default().bold(),
        SpotRole::Out | SpotRole::Wall => Style::new().dimmed(),
        SpotRole::Colour(value) => COLOURS[value % COLOURS.len()].on_default().bold(),
        _ => Style::new(),
    }
}

impl Observer for Animation {
    fn step(&mut self, step: Step, state: &dyn View) {
        if !self.is_over {
            self.scene.step(step, state);
            self.show_or_close();
        }
    }

    fn remark(&mut self, remark: Remark, state: &dyn View) {
        if !self.is_over {
            self.scene.remark(remark, state);
            if matches!(remark, Remark::Jumped { .. } | Remark::Restarted) {
                self.show_or_close();
            }
        }
    }
}
