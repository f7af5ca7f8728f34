//! Turning bytes into choices.

#[path = "../../../tests/support/random.rs"]
mod random;

pub use random::Random;

use boxbone::SimdLevel;

const EDGES: [f32; 12] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    1e-30,
    1e-19,
    1e-6,
    1.0,
    65536.0,
    1e9,
    1e18,
    1e30,
    f32::MAX,
];

/// Reads choices from bytes. Past their end every byte is zero, which picks the plainest choice.
pub struct Input<'a>(pub &'a [u8]);

impl Input<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.byte())
    }

    /// `bound` is at most 256.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(self.byte()) % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// From -1 to 1, in steps coarse enough that values often coincide.
    pub fn signed(&mut self) -> f32 {
        f32::from(self.byte().cast_signed()) / 128.0
    }

    /// Any float, with a liking for the edges of the type's range and of the library's.
    pub fn wild(&mut self) -> f32 {
        let sign = self.pick(&[1.0, 1.0, -1.0]);
        match self.below(32) {
            0..16 => sign * self.pick(&EDGES),
            16..31 => f32::from_le_bytes(self.array()),
            _ => sign * self.pick(&[f32::INFINITY, f32::NAN]),
        }
    }

    /// For bulk data, which would take too many bytes to spell out.
    pub fn random(&mut self) -> Random {
        Random(u16::from_le_bytes(self.array()).into())
    }

    pub fn simd(&mut self) -> SimdLevel {
        self.pick(&SimdLevel::available().collect::<Vec<_>>())
    }
}
