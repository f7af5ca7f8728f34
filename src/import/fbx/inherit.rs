//! Bakes FBX's ways of inheriting scale into transforms that compose as matrices.
//!
//! With R and S for a parent's rotation and scale, and r and s for its child's, FBX has three:
//! R·S·r·s, which is the product of matrices; R·r·S·s, where scales multiply axis by axis; and
//! R·r·s, Maya's "segment scale compensate". In all of them S scales the child's translation.

use crate::import::{matrix, pose::Exact};
use glam::{DAffine3, DQuat, DVec3};
use ufbx::InheritMode;

/// Scales whose axes differ by less than this share are uniform, but for rounding.
const UNIFORM: f64 = 1e-6;

/// Takes a pose's joints in order, parents first.
#[derive(Default)]
pub(super) struct Baker(Vec<Joint>);

#[derive(Clone, Copy)]
struct Joint {
    /// Its true object matrix is this, followed by `scale` along its own axes.
    unscaled: DAffine3,
    scale: DVec3,
    /// The scale that a child which ignores this joint's own still gets.
    passed_on: DVec3,
    /// The object matrix that the baked transforms give, where that is not the true one.
    baked: Option<DAffine3>,
}

impl Joint {
    const ORIGIN: Self = Self {
        unscaled: DAffine3::IDENTITY,
        scale: DVec3::ONE,
        passed_on: DVec3::ONE,
        baked: None,
    };

    fn object(&self) -> DAffine3 {
        self.unscaled * DAffine3::from_scale(self.scale)
    }
}

pub(super) fn exact(transform: &ufbx::Transform) -> Exact {
    let (q, t, s) = (transform.rotation, transform.translation, transform.scale);
    Exact {
        rotation: DQuat::from_xyzw(q.x, q.y, q.z, q.w),
        translation: DVec3::new(t.x, t.y, t.z),
        scale: DVec3::new(s.x, s.y, s.z),
    }
}

impl Baker {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// The next joint's baked transform, and whether it would need shear to be right. Even then,
    /// the joint is in its true position.
    pub(super) fn next(&mut self, parent: i32, mode: InheritMode, local: Exact) -> (Exact, bool) {
        let parent = usize::try_from(parent).map_or(Joint::ORIGIN, |parent| self.0[parent]);
        let inherited = match mode {
            InheritMode::Normal => DVec3::ONE,
            InheritMode::IgnoreParentScale => parent.passed_on,
            InheritMode::ComponentwiseScale => parent.scale,
        };
        let rigid = |translation| {
            matrix::compose(&Exact {
                rotation: local.rotation,
                translation,
                scale: DVec3::ONE,
            })
        };
        let mut joint = Joint {
            unscaled: match mode {
                InheritMode::Normal => parent.object() * rigid(local.translation),
                _ => parent.unscaled * rigid(local.translation * parent.scale),
            },
            scale: local.scale * inherited,
            passed_on: inherited,
            baked: None,
        };

        let (least, most) = (parent.scale.min_element(), parent.scale.max_element());
        let is_uniform = most - least < UNIFORM * most.abs();
        let (baked, is_sheared) = match mode {
            InheritMode::Normal if parent.baked.is_none() => (local, false),
            // A uniform scale commutes with the rotation, so dividing by it undoes it.
            _ if is_uniform && parent.baked.is_none() => {
                let scale = local.scale * (inherited / parent.scale);
                (Exact { scale, ..local }, false)
            }
            _ => {
                let above = parent.baked.unwrap_or_else(|| parent.object());
                // Nothing undoes a scale of zero: the joint then vanishes with its parent.
                let (baked, skew) =
                    matrix::local_under(&above, &joint.object()).unwrap_or((local, 0.0));
                joint.baked = Some(above * matrix::compose(&baked));
                (baked, skew > matrix::VISIBLE_SKEW)
            }
        };
        self.0.push(joint);
        (baked, is_sheared)
    }
}
