//! Moving transforms and matrices into lanes and out again, eight at a time.

use crate::Transform;
use crate::clip::math::algebra::{Local, Mat3, Quat, Vec3};
use crate::simd::{F4, F8, Simd, transpose};

/// Where four floats start in a transform: its rotation, its translation and the scale on x, and
/// the translation on z and its scale.
const ROTATION: usize = 0;
const TRANSLATION: usize = 4;
const SCALE: usize = 6;

/// Transforms as one run of floats.
#[inline(always)]
pub(in crate::clip) fn floats(transforms: &[Transform]) -> &[f32] {
    // SAFETY: a `Transform` is `repr(C)` and ten floats.
    unsafe { std::slice::from_raw_parts(transforms.as_ptr().cast(), 10 * transforms.len()) }
}

/// As [`floats`].
#[inline(always)]
pub(in crate::clip) fn floats_mut(transforms: &mut [Transform]) -> &mut [f32] {
    // SAFETY: as in `floats`, and any ten floats are a `Transform`.
    unsafe { std::slice::from_raw_parts_mut(transforms.as_mut_ptr().cast(), 10 * transforms.len()) }
}

/// The four floats from `at` on.
#[inline(always)]
pub(in crate::clip) fn four<S: Simd>(simd: S, floats: &[f32], at: usize) -> F4<S> {
    simd.load4(floats[at..].first_chunk().expect("four floats follow"))
}

/// From four floats of each of eight rows, to all the first, all the second and so on.
#[inline(always)]
pub(in crate::clip) fn gather<S: Simd>(simd: S, rows: &[&[f32]; 8], at: usize) -> [F8<S>; 4] {
    transpose([
        simd.join(four(simd, rows[0], at), four(simd, rows[4], at)),
        simd.join(four(simd, rows[1], at), four(simd, rows[5], at)),
        simd.join(four(simd, rows[2], at), four(simd, rows[6], at)),
        simd.join(four(simd, rows[3], at), four(simd, rows[7], at)),
    ])
}

/// The inverse of [`gather`].
#[inline(always)]
pub(in crate::clip) fn separate<S: Simd>(simd: S, lanes: [F8<S>; 4]) -> [F4<S>; 8] {
    let [a, b, c, d] = transpose(lanes);
    let ([a, e], [b, f], [c, g], [d, h]) = (
        simd.halves(a),
        simd.halves(b),
        simd.halves(c),
        simd.halves(d),
    );
    [a, b, c, d, e, f, g, h]
}

/// Eight transforms, which may lie anywhere.
pub(in crate::clip) struct Eight<'a>([&'a [f32]; 8]);

impl<'a> Eight<'a> {
    #[inline(always)]
    pub fn new(transform: impl Fn(usize) -> &'a Transform) -> Self {
        let mut rows: [&[f32]; 8] = [&[]; 8];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = floats(std::slice::from_ref(transform(lane)));
        }
        Self(rows)
    }

    /// The first eight of `transforms`. The last one fills any lanes that are left.
    #[inline(always)]
    pub fn first_of(transforms: &'a [Transform]) -> Self {
        match transforms.first_chunk::<8>() {
            Some(eight) => Self::new(|lane| &eight[lane]),
            None => Self::new(|lane| &transforms[lane.min(transforms.len() - 1)]),
        }
    }

    #[inline(always)]
    pub fn rotations<S: Simd>(&self, simd: S) -> Quat<F8<S>> {
        Quat(gather(simd, &self.0, ROTATION))
    }

    #[inline(always)]
    pub fn translations<S: Simd>(&self, simd: S) -> Vec3<F8<S>> {
        let [x, y, z, _] = gather(simd, &self.0, TRANSLATION);
        Vec3([x, y, z])
    }

    #[inline(always)]
    pub fn scales<S: Simd>(&self, simd: S) -> Vec3<F8<S>> {
        let [_, x, y, z] = gather(simd, &self.0, SCALE);
        Vec3([x, y, z])
    }

    #[inline(always)]
    pub fn locals<S: Simd>(&self, simd: S) -> Local<F8<S>> {
        Local {
            rotation: self.rotations(simd),
            translation: self.translations(simd),
            scale: self.scales(simd),
        }
    }
}

/// Eight transforms that have left their lanes, each as three runs of four floats.
pub(in crate::clip) struct Separated<S: Simd>([[F4<S>; 8]; 3]);

impl<S: Simd> Separated<S> {
    #[inline(always)]
    pub fn new(simd: S, local: &Local<F8<S>>) -> Self {
        let ([x, y, z], [sx, sy, sz]) = (local.translation.0, local.scale.0);
        Self([
            separate(simd, local.rotation.0),
            separate(simd, [x, y, z, sx]),
            separate(simd, [sy, sz, sy, sz]),
        ])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Transform {
        let mut transform = [Transform::IDENTITY];
        let floats = floats_mut(&mut transform);
        floats[..4].copy_from_slice(&self.0[0][lane].to_array());
        floats[4..8].copy_from_slice(&self.0[1][lane].to_array());
        floats[8..].copy_from_slice(&self.0[2][lane].to_array()[..2]);
        transform[0]
    }
}

/// A matrix in lanes: three axes and a translation.
#[derive(Clone, Copy)]
pub(in crate::clip) struct Affine<S: Simd>(pub Mat3<F8<S>>, pub Vec3<F8<S>>);

impl<S: Simd> Affine<S> {
    /// From the floats of a matrix, in memory order.
    #[inline(always)]
    pub fn from_floats([a, b, c, d, e, f, g, h, i, x, y, z]: [F8<S>; 12]) -> Self {
        let axes = [Vec3([a, b, c]), Vec3([d, e, f]), Vec3([g, h, i])];
        Self(Mat3(axes), Vec3([x, y, z]))
    }

    #[inline(always)]
    pub fn to_floats(self) -> [F8<S>; 12] {
        let Self(Mat3([Vec3([a, b, c]), Vec3([d, e, f]), Vec3([g, h, i])]), Vec3([x, y, z])) = self;
        [a, b, c, d, e, f, g, h, i, x, y, z]
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        Self(self.0.times(other.0), self.1 + self.0.apply(other.1))
    }
}

/// Eight matrices in memory: a row for each of a matrix's floats.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(in crate::clip) struct MatrixRows(pub [[f32; 8]; 12]);

impl Default for MatrixRows {
    #[inline(always)]
    fn default() -> Self {
        Self([[0.0; 8]; 12])
    }
}

impl MatrixRows {
    pub const IDENTITY: Self = {
        let mut rows = [[0.0; 8]; 12];
        [rows[0], rows[4], rows[8]] = [[1.0; 8]; 3];
        Self(rows)
    };

    /// From the element in each row and column.
    #[inline(always)]
    pub fn from_fn<S: Simd>(element: impl Fn(usize, usize) -> F8<S>) -> Self {
        let mut rows = Self::default();
        for row in 0..3 {
            for column in 0..4 {
                rows.0[3 * column + row] = element(row, column).to_array();
            }
        }
        rows
    }

    /// One row of the three axes.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> Vec3<F8<S>> {
        Vec3([
            simd.load(&self.0[row]),
            simd.load(&self.0[3 + row]),
            simd.load(&self.0[6 + row]),
        ])
    }

    /// One element of these matrices times others, of which `other` gives each float. It has the
    /// bits of [`Affine::times`].
    #[inline(always)]
    pub fn times<S: Simd>(
        &self,
        simd: S,
        other: &impl Fn(usize) -> F8<S>,
        row: usize,
        column: usize,
    ) -> F8<S> {
        let sum = self.row(simd, row).dot(Vec3([
            other(3 * column),
            other(3 * column + 1),
            other(3 * column + 2),
        ]));
        match column {
            3 => simd.load(&self.0[9 + row]) + sum,
            _ => sum,
        }
    }

    #[inline(always)]
    pub fn of<S: Simd>(matrices: &Affine<S>) -> Self {
        Self(to_rows::<S, 12>(matrices.to_floats()))
    }

    #[inline(always)]
    pub fn of_locals<S: Simd>(_: S, local: &Local<F8<S>>) -> Self {
        let axes = local.rotation.to_matrix().with_columns_scaled(local.scale);
        Self::of::<S>(&Affine(axes, local.translation))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Affine<S> {
        Affine::from_floats(load_rows(simd, &self.0))
    }
}

#[inline(always)]
pub(in crate::clip) fn load_rows<S: Simd, const N: usize>(
    simd: S,
    rows: &[[f32; 8]; N],
) -> [F8<S>; N] {
    let mut lanes = [simd.splat(0.0); N];
    for index in 0..N {
        lanes[index] = simd.load(&rows[index]);
    }
    lanes
}

#[inline(always)]
pub(in crate::clip) fn to_rows<S: Simd, const N: usize>(lanes: [F8<S>; N]) -> [[f32; 8]; N] {
    let mut rows = [[0.0; 8]; N];
    for index in 0..N {
        rows[index] = lanes[index].to_array();
    }
    rows
}

/// Takes `yes` in the lanes where `mask` is set, and `no` elsewhere.
#[inline(always)]
pub(in crate::clip) fn select<S: Simd, const N: usize>(
    mask: F8<S>,
    yes: [F8<S>; N],
    mut no: [F8<S>; N],
) -> [F8<S>; N] {
    for index in 0..N {
        no[index] = mask.select(yes[index], no[index]);
    }
    no
}

/// A loop that the compiler fails to unroll would pass the lanes through memory.
#[inline(always)]
pub(in crate::clip) fn each_lane(mut visit: impl FnMut(usize)) {
    visit(0);
    visit(1);
    visit(2);
    visit(3);
    visit(4);
    visit(5);
    visit(6);
    visit(7);
}
