//! The terminal's alternate screen.

use std::io;

use crossterm::{cursor, execute, terminal};

/// The alternate screen in raw mode. Dropping it, also in a panic, restores the terminal.
pub struct Screen;

impl Screen {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stderr(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Leaves the alternate screen, if it is open.
pub fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        drop(execute!(io::stderr(), cursor::Show, terminal::LeaveAlternateScreen));
        drop(terminal::disable_raw_mode());
    }
}
