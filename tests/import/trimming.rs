//! Trimming.

use crate::support::*;
use boxbone::Error::{InvalidArgument, OutOfRange};

#[test]
fn trimming_keeps_the_samples_nearest_to_the_range() {
    let file = sliding_through(&[0, 1, 2, 3, 4]);
    let trimmed = |range| read_with(&file, |it| (it.trim_start, it.trim_end) = range);
    assert_eq!(
        track(&only(trimmed((0.11, Some(0.29)))), 0),
        [1.0, 2.0, 3.0]
    );
    assert_eq!(track(&only(trimmed((0.3, Some(9.0)))), 0), [3.0, 4.0]);
    assert_eq!(track(&only(trimmed((0.4, None))), 0), [4.0]);
    assert_refused(trimmed((0.5, None)), OutOfRange, "it ends at 0.4 s");
    assert_refused(
        trimmed((0.2, Some(0.1))),
        InvalidArgument,
        "before it starts",
    );
}
