//! Noticing that the reader of a pipe has gone, without writing to it.

use std::fs::File;

/// Whether `file` is the writing end of a pipe that no one reads any more.
#[cfg(unix)]
pub fn is_closed_pipe(file: &File) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    // Linux calls it an error, and macOS a hangup.
    let closed = PollFlags::POLLERR | PollFlags::POLLHUP;
    let mut asked = [PollFd::new(file.as_fd(), PollFlags::POLLOUT)];
    poll(&mut asked, PollTimeout::ZERO).is_ok()
        && asked[0].revents().is_some_and(|events| events.intersects(closed))
        && file.metadata().is_ok_and(|file| file.file_type().is_fifo() || file.file_type().is_socket())
}

/// Here only a write can tell.
#[cfg(not(unix))]
pub fn is_closed_pipe(_file: &File) -> bool {
    false
}
