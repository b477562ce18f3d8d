//! One compiled sort for all set-up code.

/// Sorts stably by a number, as `sort_by_key` does, but allocates.
///
/// Each call of `sort_by_key` in the source compiles a whole new sort, which adds half a second to the build.
pub fn sort_by_number<T: Clone>(items: &mut [T], number: impl Fn(&T) -> i64) {
    let mut order: Vec<(i64, usize)> = items.iter().map(number).zip(0..).collect();
    sort(&mut order);
    let unsorted = items.to_vec();
    for (item, (_, place)) in items.iter_mut().zip(order) {
        *item = unsorted[place].clone();
    }
}

#[inline(never)]
fn sort(order: &mut [(i64, usize)]) {
    order.sort_unstable();
}
