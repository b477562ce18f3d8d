//! Writes the exact cover problem of Langford pairs: 1, 1, 2, 2, ... n, n in a row, with k places between the two k's.
//!
//!     cargo run --release --example langford 11 | backtrail cover --count

/// The problem in DLX format.
pub fn problem(n: usize) -> String {
    let items: Vec<String> =
        (1..=n).map(|k| k.to_string()).chain((1..=2 * n).map(|place| format!("p{place}"))).collect();
    let options =
        (1..=n).flat_map(|k| (1..2 * n - k).map(move |place| format!("{k} p{place} p{}\n", place + k + 1)));
    items.join(" ") + "\n" + &options.collect::<String>()
}

fn main() -> Result<(), std::num::ParseIntError> {
    print!("{}", problem(std::env::args().nth(1).map_or(Ok(11), |text| text.parse())?));
    Ok(())
}

#[test]
fn finds_the_published_count() {
    let (cover, _) =
        backtrail::problems::cover::Cover::read(backtrail::Input::from_bytes("example", problem(11)))
            .unwrap();
    assert_eq!(backtrail::Search::new().count(&cover).answer().unwrap(), 35_584);
}
