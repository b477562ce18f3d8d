//! File systems that have no locks, or no way to sync. We go without.

use std::io::{self, ErrorKind};

/// The other ways in which a system says that a file system lacks a call.
#[cfg(unix)]
const CODES: &[i32] = &[
    // A network share on macOS. There it is 45, and not the same as `EOPNOTSUPP`, which is all that `ErrorKind` knows.
    nix::libc::ENOTSUP,
    // NFS, if the server has no lock daemon.
    nix::libc::ENOLCK,
    // Linux's own `ENOTSUPP`, which some cluster file systems let out of the kernel.
    524,
];
#[cfg(not(unix))]
const CODES: &[i32] = &[];

/// Whether a lock or a sync failed only because the file system has no such thing.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use nix::libc::{EDQUOT, EINVAL, EIO, ENOLCK, ENOSPC, ENOSYS, ENOTSUP, EOPNOTSUPP};

    use super::*;

    #[test]
    fn a_missing_call_is_told_from_a_failed_one() {
        let is_missing = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert_eq!([ENOTSUP, EOPNOTSUPP, ENOSYS, ENOLCK, EINVAL].map(is_missing), [true; 5]);
        assert_eq!([EIO, ENOSPC, EDQUOT].map(is_missing), [false; 3]);
    }
}
