//! Putting single bodies and chunks into nodes, moving them and taking them out.

mod chunks;
mod fast_movers;
mod insert;
mod refit;
mod scan;
mod split;
mod strays;

pub(super) use fast_movers::Side;
