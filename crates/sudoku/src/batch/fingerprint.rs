//! The checksum by which a `batch-1` checkpoint knows its input. Stored checkpoints fix every byte of it.

use crc32fast::Hasher;

use crate::read::{Chunk, Keep};

/// The checksum of whatever can show in the answers to a chunk, in a batch that would `keep` this much of it.
pub(super) fn checksum(chunk: &Chunk, keep: Keep) -> Hasher {
    let mut bytes = Vec::new();
    for record in &chunk.records {
        bytes.extend(record.line.to_le_bytes());
        if let Ok(puzzle) = &record.puzzle {
            let grid = &puzzle.grid;
            bytes.extend(grid.cells());
            bytes.extend([grid.shape.boxes().0 as u8, grid.shape.has_diagonals().into()]);
            bytes.extend(puzzle.symbols.glyphs());
            bytes.extend(grid.marks.iter().flatten().flat_map(|marks| marks.to_le_bytes()));
            bytes.extend(grid.variant.iter().flat_map(|variant| variant.to_bytes()));
        }
        bytes.extend(record.source().unwrap_or_default());
        let layout = &chunk.origin.layout;
        if !layout.is_lists && (keep.fields || keep.solution) {
            bytes.extend(record.fields().iter().flat_map(|field| field.bytes()));
            bytes.extend(record.solution_text().unwrap_or_default());
        } else if layout.is_lists && (layout.has_trailing_solution || keep.solution) {
            // A solution in nested lists counts as one line of cells; if it follows its puzzle, whatever the task.
            let Ok(puzzle) = &record.puzzle else { continue };
            match record.claimed_solution(puzzle) {
                Some(Ok(solution)) => bytes.extend(puzzle.symbols.line(&solution).bytes()),
                Some(Err(_)) => bytes.push(b'?'),
                None => {}
            }
        }
    }
    let mut checksum = Hasher::new();
    checksum.update(&bytes);
    checksum
}
