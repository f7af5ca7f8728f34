//! The calls that change a tree. They check their input and leave the nodes to the layout.

mod change;
mod insert;
mod moves;
mod shift;
