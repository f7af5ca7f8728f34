//! A file's scalar tracks, and which joint each belongs to.

use super::{ImportError, limits, pose};
use std::collections::BTreeMap;

/// Morph weights first, and then the other numbers that change.
#[derive(Default)]
pub(super) struct ScalarTracks {
    pub names: Vec<String>,
    /// What each is when nothing drives it.
    pub rest: Vec<f32>,
    pub joints: Vec<i32>,
    /// As [`super::Animation::scalar_spans`].
    pub spans: Vec<f32>,
    /// Numbers whose keys all have their rest value. They are no tracks, but a skeleton that has a
    /// track of that name takes the value.
    pub constants: Vec<(String, f32)>,
    /// Each name repeats its node's, so long names multiply.
    name_bytes: u64,
}

impl ScalarTracks {
    /// `span` is the distance from its least key to its greatest.
    pub(super) fn add(
        &mut self,
        name: String,
        rest: f64,
        joint: Option<usize>,
        span: f64,
    ) -> Result<(), ImportError> {
        limits::SCALARS.check(self.names.len() as u64 + 1)?;
        self.name_bytes += name.len() as u64;
        limits::TEXT.check(self.name_bytes)?;
        self.rest.extend(pose::round([rest])?);
        self.names.push(name);
        self.joints.push(joint.map_or(-1, |joint| joint as i32));
        // A key that is not finite is reported when it is sampled.
        self.spans.push(span.max(1.0).min(f32::MAX.into()) as f32);
        Ok(())
    }

    /// Past the limits, or if it is not finite, it is passed over.
    #[cfg(feature = "fbx")]
    pub(super) fn add_constant(&mut self, name: impl FnOnce() -> String, value: f64) {
        let has_room = self.constants.len() < limits::MAX_SCALARS
            && limits::TEXT.check(self.name_bytes).is_ok();
        if has_room && let Ok([value]) = pose::round([value]) {
            let name = name();
            self.name_bytes += name.len() as u64;
            self.constants.push((name, value));
        }
    }
}

/// `node/property`, with `.x` and so on for a `part` of a vector that has `width`.
pub(super) fn property_name(node: &str, property: &str, part: usize, width: usize) -> String {
    match width {
        1 => format!("{node}/{property}"),
        2..=4 => format!("{node}/{property}.{}", ["x", "y", "z", "w"][part]),
        _ => format!("{node}/{property}.{part}"),
    }
}

/// For each vertex of a skinned mesh, the four joints with the most weight in it.
pub(super) struct Influences(Vec<[(u32, f32); 4]>);

impl Influences {
    pub(super) fn new(vertices: usize) -> Result<Self, ImportError> {
        let mut all = limits::with_room(vertices)?;
        all.resize(vertices, [(0, 0.0); 4]);
        Ok(Self(all))
    }

    pub(super) fn add(&mut self, vertex: usize, joint: usize, weight: f64) {
        let slots = self.0.get_mut(vertex).into_iter().flatten();
        let least = slots.min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some(least) = least.filter(|least| f64::from(least.1) < weight) {
            *least = (joint as u32, weight as f32);
        }
    }
}

/// How much of what one morph target moves each joint carries.
#[derive(Clone, Default)]
pub(super) struct Moved(BTreeMap<u32, f64>);

impl Moved {
    /// The target moves `vertex` by `distance`.
    pub(super) fn add(&mut self, influences: &Influences, vertex: usize, distance: f64) {
        let shares = influences.0.get(vertex).filter(|_| distance > 0.0);
        for &(joint, weight) in shares.into_iter().flatten().filter(|it| it.1 > 0.0) {
            *self.0.entry(joint).or_default() += distance * f64::from(weight);
        }
    }

    /// The one that carries most, or -1.
    pub(super) fn joint(&self) -> i32 {
        let most = self.0.iter().rev().max_by(|a, b| a.1.total_cmp(b.1));
        most.map_or(-1, |(&joint, _)| joint as i32)
    }
}
