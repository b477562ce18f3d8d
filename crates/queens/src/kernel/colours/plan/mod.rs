//! Cutting a count by colours into pieces. Stored files depend on every choice here.
//!
//! A square is dark if its row and its column have the same parity. The lines of one parity are called *near*, and
//! the others *far*. So a dark queen is near in both its lines or far in both, and a light queen is one of each.
//!
//! A *set* says which lines of one parity hold a dark queen; bit `i` is the `i`-th line of that parity. A *choice*
//! is four sets: of near rows, far rows, near columns and far columns. Every solution belongs to one choice.

mod groups;
mod numbering;
mod piece;

pub(super) use self::numbering::PieceNumbering;
pub(super) use self::piece::{Piece, off_centre, open_lines};
