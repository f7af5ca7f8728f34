//! Putting single bodies into nodes, moving them and taking them out.

mod insert;
mod refit;
mod scan;
mod split;
mod strays;
