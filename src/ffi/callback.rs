//! What callbacks return.

use std::ops::ControlFlow;

/// Ends a search, which is not an error, or cancels a compression.
pub const BXB_STOP: u32 = 0;
/// Goes on, as does any other value but `BXB_STOP`.
#[allow(dead_code, reason = "only C returns it")]
pub const BXB_CONTINUE: u32 = 1;

#[inline(always)]
pub(super) fn flow(answer: u32) -> ControlFlow<()> {
    match answer {
        BXB_STOP => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }
}
