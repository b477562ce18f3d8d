//! Kinds of file that are not text, known by their first bytes, and the step that makes text of each.

use backtrail_message::{Message, Remedy, message};

const SAVE_AS_CSV: &str = "open it in a spreadsheet and save it as CSV";

/// Why a file that starts with `head` cannot be read, and what to do about it; `None` if it may be text.
/// Only text that is not `in_bytes`, as UTF-16 is not, has zeros.
pub(super) fn refusal(head: &[u8], in_bytes: bool) -> Option<Message> {
    let holds = |name: &str| memchr::memmem::find(head, name.as_bytes()).is_some();
    let (kind, remedy) = match head {
        [b'P', b'K', 3, 4, ..] if holds("xl/workbook") || holds("xl/worksheets") => {
            ("an Excel workbook (xlsx)", SAVE_AS_CSV)
        }
        [b'P', b'K', 3, 4, ..] if holds("opendocument.spreadsheet") => ("a spreadsheet (ods)", SAVE_AS_CSV),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            ("a zip archive", "unpack it, or pipe it in with `unzip -p FILE`")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an old Office document (xls or doc)", SAVE_AS_CSV),
        [0xfd, b'7', b'z', b'X', ..] => ("compressed with xz", "pipe it in with `xz -dc FILE`"),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => {
            ("compressed with bzip2 (bz2)", "pipe it in with `bzip2 -dc FILE`")
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ("compressed with zstd", "pipe it in with `zstd -dc FILE`"),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", "pipe it in with `7z x -so FILE`"),
        _ if matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")) && head[..257].contains(&0) => {
            ("a tar archive", "unpack it, or pipe it in with `tar -xOf FILE`")
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            ("a Parquet file", "convert it with `pandas.read_parquet(FILE).to_csv(OUT, index=False)`")
        }
        [0x93, b'N', b'U', b'M', ..] => (
            "a NumPy array (npy)",
            "convert it with `a = numpy.load(FILE); numpy.savetxt(OUT, a.reshape(-1, a.shape[-1]), fmt='%d')`",
        ),
        [b'%', b'P', b'D', b'F', b'-', ..] => ("a PDF document", "copy its text into a plain file"),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => ("an image", "write what it shows as text"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            ("UTF-32", "convert it with `iconv -f utf-32 -t utf-8 FILE`")
        }
        [0x7f, b'E', b'L', b'F', ..] => ("a binary program", "check the path"),
        _ if in_bytes && head.iter().take(4).any(|&byte| byte == 0) => {
            let cause = "this is binary, or UTF-16 with no byte-order mark, which cannot be read";
            let encoding = Remedy::word("encoding", "utf-16le");
            return Some(message![cause, "; if it is text, give ", encoding, " or `utf-16be`"]);
        }
        _ => return None,
    };
    Some(format!("this is {kind}, which cannot be read; {remedy}").into())
}
