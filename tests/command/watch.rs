//! `--watch`, driven through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use nix::pty::{Winsize, openpty};
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::support::{Running, wait_until};

const ENTER_SCREEN: &str = "\x1b[?1049h";
const SHOW_CURSOR_AND_LEAVE_SCREEN: &str = "\x1b[?25h\x1b[?1049l";
const CTRL_C: &str = "\x03";
/// Every frame begins by moving the cursor to the top left corner, and ends by clearing what is below it.
const FRAME_START: &str = "\x1b[1;1H";
const FRAME_END: &str = "\x1b[J";
/// Written by the test after the command has ended, to tell when all of its output has arrived.
const END_MARK: &str = "<end>";

/// The command on a terminal of its own.
struct Watched {
    running: Running,
    /// The command's end of the terminal.
    terminal: File,
    keyboard: File,
    /// All that has been written to the terminal.
    shown: Arc<Mutex<Vec<u8>>>,
}

impl Watched {
    /// Starts the command, and waits for its first frame.
    fn start(line: &str) -> Self {
        let pty = openpty(&Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        // Unlike the originals, these copies are not inherited by the commands of other tests.
        let [keyboard, terminal] = [pty.master, pty.slave].map(|end| File::from(end.try_clone().unwrap()));
        let shown = Arc::new(Mutex::new(Vec::new()));
        let (mut screen, record) = (keyboard.try_clone().unwrap(), Arc::clone(&shown));
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                record.lock().unwrap().extend(&buffer[..length]);
            }
        });
        let watched = Self { running: Running::on_terminal(&terminal, line), terminal, keyboard, shown };
        watched.wait_for("q quit");
        watched
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.shown.lock().unwrap()).into_owned()
    }

    /// The last frame that has arrived whole.
    fn frame(&self) -> Option<String> {
        let text = self.text();
        let (whole_frames, _) = text.rsplit_once(FRAME_END)?;
        Some(whole_frames.rsplit_once(FRAME_START)?.1.to_owned())
    }

    #[track_caller]
    fn wait_for(&self, words: &str) {
        wait_until(|| self.frame().is_some_and(|frame| frame.contains(words)));
    }

    fn nodes(&self) -> u64 {
        self.frame().unwrap().strip_prefix("nodes ").unwrap().split(' ').next().unwrap().parse().unwrap()
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.terminal).unwrap().local_flags.contains(LocalFlags::ICANON | LocalFlags::ECHO)
    }

    /// Waits for the end, and checks that the terminal is as it was. Returns the exit code, and the text that came
    /// after the animation.
    fn finish(mut self) -> (i32, String) {
        wait_until(|| self.running.has_ended());
        self.terminal.write_all(END_MARK.as_bytes()).unwrap();
        wait_until(|| self.text().ends_with(END_MARK));
        assert!(!self.is_raw(), "the terminal was left in raw mode");
        let text = self.text().replace("\r\n", "\n");
        let (animation, after) = text.split_once(SHOW_CURSOR_AND_LEAVE_SCREEN).expect("the screen is left");
        assert!(animation.contains(ENTER_SCREEN) && !after.contains(ENTER_SCREEN), "{text:?}");
        (self.running.finish().code, after.trim_end_matches(END_MARK).to_owned())
    }
}

#[test]
fn keys_pause_step_change_the_speed_and_finish() {
    let mut watched = Watched::start("queens 10 --count --watch --speed 1");
    assert!(watched.is_raw());
    for (key, pace) in [("+", " 2 steps/s"), ("+", " 4 steps/s"), ("-", " 2 steps/s"), (" ", "paused")] {
        watched.press(key);
        watched.wait_for(pace);
    }

    // Only some steps make a node; the others undo one or report on it.
    let (before, steps) = (watched.nodes(), 30);
    watched.press(&"n".repeat(steps));
    wait_until(|| watched.nodes() > before);
    let frame = watched.frame().unwrap();
    assert!(frame.contains("paused") && watched.nodes() <= before + steps as u64, "{frame:?}");

    watched.press(" ");
    watched.wait_for(" 2 steps/s");
    watched.press("f");
    let (code, after) = watched.finish();
    assert!(code == 0 && after.contains("724\n"), "{code}: {after:?}");
}

#[test]
fn the_last_step_stays_and_the_answers_follow_the_animation() {
    let mut watched = Watched::start("queens 4 --all --order static --watch --speed 1000");
    watched.wait_for("the search is over");
    let frame = watched.frame().unwrap();
    assert!(frame.contains("solutions 2") && !watched.text().contains("2 4 1 3"), "{frame:?}");
    watched.press("q");
    let (code, after) = watched.finish();
    assert!(code == 0 && after.contains("2 4 1 3\n3 1 4 2\n"), "{code}: {after:?}");
}

#[test]
fn every_way_of_stopping_restores_the_terminal() {
    let ways: [fn(&mut Watched); 3] = [
        |watched| watched.press("q"),
        |watched| watched.press(CTRL_C),
        |watched| watched.running.signal("TERM"),
    ];
    for stop in ways {
        let mut watched = Watched::start("queens 20 --count --watch");
        stop(&mut watched);
        let (code, after) = watched.finish();
        assert!(code == 3 && after.contains("stopped early"), "{code}: {after:?}");
    }
}
