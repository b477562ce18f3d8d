//! Mazes as PNG images: a pixel for each cell, light for floor, in at the top and out at the bottom.

use std::io::Cursor;

use backtrail_io::text::{Input, InputError};
use png::{BitDepth, ColorType, Transformations};

use super::grid::{Look, MAX_CELLS, Maze, OPEN};

pub(super) fn read(mut input: Input) -> Result<Maze, InputError> {
    let name = input.name().to_owned();
    let fault = |message: String| InputError::new(&name, None, message);
    let damaged =
        |error: png::DecodingError| fault(format!("cannot read the image: {error}; save it again as a PNG"));
    let mut decoder = png::Decoder::new(Cursor::new(input.read_bytes()?));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if u64::from(width) * u64::from(height) > MAX_CELLS as u64 {
        return Err(fault(format!(
            "an image of {width} x {height} is too large: the limit is {MAX_CELLS} pixels"
        )));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let is_light = |pixel: &[u8]| match *pixel {
        [_, alpha] | [_, _, _, alpha] if alpha < 128 => true,
        [red, green, blue, ..] => 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) >= 1280,
        _ => pixel[0] >= 128,
    };
    let cells: Vec<u8> = pixels[..frame.buffer_size()]
        .chunks(frame.color_type.samples())
        .map(|pixel| if is_light(pixel) { OPEN } else { 0 })
        .collect();

    let width = frame.width as usize;
    let start = (0..width).find(|&cell| cells[cell] == OPEN);
    let goals: Vec<usize> = (cells.len() - width..cells.len()).filter(|&cell| cells[cell] == OPEN).collect();
    let start = start.filter(|_| !goals.is_empty()).ok_or_else(|| {
        fault("the top and the bottom row each need a white pixel, as the way in and the way out".to_owned())
    })?;
    Ok(Maze::new(width, cells, |_, _| false, (start, goals), Look::Image))
}

/// The maze in black and white, with the route in an orange that still reads as floor.
pub(super) fn draw(maze: &Maze, route: &[usize]) -> Vec<u8> {
    const PALETTE: [u8; 9] = [0, 0, 0, 255, 255, 255, 255, 100, 0];
    let mut pixels: Vec<u8> = maze.cells.iter().map(|cell| u8::from(cell & OPEN != 0)).collect();
    route.iter().for_each(|&cell| pixels[cell] = 2);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, maze.width as u32, (pixels.len() / maze.width) as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_palette(&PALETTE[..]);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.expect("the size fits the pixels, and a vector can grow");
    file
}
