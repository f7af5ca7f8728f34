//! Where the end of a limb goes as its middle joint bends.
//!
//! Let `u` be the upper bone, `l` the lower, and `s` the side that it bends to, at right angles to
//! `u`. The end lies at `p·u + q·s` from the base. For a distance `d`, the law of cosines gives
//! `p = (d² + u² − l²) / 2u²` and `q² = (d² − p²u²) / s²`. Under an uneven scale the end moves on
//! an ellipse in place of a circle, and its place is searched for.

use super::limb::Limb;
use super::space::Vector;

/// Scales that differ by less than this share count as equal. Exporters leave such noise.
const EVEN_SCALE: f64 = 1e-5;
/// The end stays this share of the limb's squared length from the base, so that it has a direction.
const NEAREST: f64 = 1e-14;
/// The steps of a search. Each leaves at most two thirds of its range.
const STEPS: usize = 44;

/// Distances are those that the base's parent sees.
pub(super) struct Bend {
    /// `u` and `s`, in the space of the base's parent.
    pub plane: [Vector; 2],
    /// `u × s`, in that same space.
    pub normal: Vector,
    /// `u²`, `l²` and `s²`, in the space where the middle joint turns.
    squares: [f64; 3],
    /// What the base's parent sees of a squared length there, if it is the same across the plane.
    even_scale: Option<f64>,
}

impl Bend {
    #[inline(always)]
    pub fn new(limb: &Limb, side: Vector) -> Self {
        let plane = [limb.outward.apply(limb.upper), limb.outward.apply(side)];
        let [uu, ll, ss] = [
            limb.upper.dot(limb.upper),
            limb.lower.dot(limb.lower),
            side.dot(side),
        ];
        let [first, second, skew] = [
            plane[0].dot(plane[0]),
            plane[1].dot(plane[1]),
            plane[0].dot(plane[1]),
        ];
        let is_even = (second * uu - first * ss).abs() <= EVEN_SCALE * first * ss
            && skew * skew <= EVEN_SCALE * EVEN_SCALE * first * second;
        Self {
            plane,
            normal: plane[0].cross(plane[1]),
            squares: [uu, ll, ss],
            even_scale: is_even.then_some(first / uu),
        }
    }

    #[inline(always)]
    pub fn end(&self, [p, q]: [f64; 2]) -> Vector {
        self.plane[0].scaled(p) + self.plane[1].scaled(q)
    }

    /// The least and the greatest distance of the end.
    pub fn range(&self) -> [f64; 2] {
        let [upper, lower] = [self.squares[0].sqrt(), self.squares[1].sqrt()];
        match self.even_scale {
            Some(scale) => [(upper - lower).abs(), upper + lower].map(|it| it * scale.sqrt()),
            None => self
                .extremes()
                .map(|share| self.end(self.bent(share)).length()),
        }
    }

    /// `p` and `q` for the squared distance that is nearest to `wanted`.
    #[inline(always)]
    pub fn place(&self, wanted: f64) -> [f64; 2] {
        let (Some(scale), [uu, ll, ss]) = (self.even_scale, self.squares) else {
            return self.search(wanted);
        };
        let (sum, twice) = (uu + ll, 2.0 * (uu * ll).sqrt());
        let least = larger(sum - twice, NEAREST * sum);
        let dd = -larger(-larger(wanted / scale, least), -(sum + twice));
        let p = (dd + (uu - ll)) * (0.5 / uu);
        [p, larger((dd - p * p * uu) * (1.0 / ss), 0.0).sqrt()]
    }

    /// `p` and `q` at a share of the way from straight to folded.
    fn bent(&self, share: f64) -> [f64; 2] {
        let ([uu, ll, ss], [cosine, sine]) = (self.squares, [1.0 - share, share]);
        let (cc, sn) = (cosine * cosine, sine * sine);
        [
            1.0 + (ll / uu).sqrt() * (cc - sn) / (cc + sn),
            (ll / ss).sqrt() * 2.0 * sine * cosine / (cc + sn),
        ]
    }

    /// The shares at which the end is nearest and furthest.
    fn extremes(&self) -> [f64; 2] {
        [(0.5, 1.0), (0.0, -1.0)].map(|(start, sign)| {
            let cost = |share| sign * self.end(self.bent(share)).length_squared();
            let [low, high] = (0..STEPS).fold([start, start + 0.5], |[low, high]: [f64; 2], _| {
                let third = (high - low) / 3.0;
                match cost(low + third) < cost(high - third) {
                    true => [low, high - third],
                    false => [low + third, high],
                }
            });
            low.midpoint(high)
        })
    }

    #[inline(never)]
    fn search(&self, wanted: f64) -> [f64; 2] {
        let [near, _] = (0..STEPS).fold(self.extremes(), |[near, far], _| {
            let half = near.midpoint(far);
            match self.end(self.bent(half)).length_squared() < wanted {
                true => [half, far],
                false => [near, half],
            }
        });
        self.bent(near)
    }
}

/// One instruction, where `f64::max` takes several for its rule on NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
