//! Bakes FBX's ways of inheriting scale into transforms that compose as matrices.
//!
//! With R and S for a parent's rotation and scale, and r and s for its child's, FBX has three:
//! R·S·r·s, which is the product of matrices; R·r·S·s, where scales multiply axis by axis; and
//! R·r·s, Maya's "segment scale compensate". In all of them S scales the child's translation.
//!
//! The last two need S⁻¹·r between parent and child, which shears when S stretches and r turns. One
//! transform cannot hold that, but two can: a *helper* joint with S⁻¹, and the child with r.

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

/// What one joint comes to.
pub(super) struct Baked {
    helper: Option<Exact>,
    own: Exact,
    /// Whether these fall short of its true matrix. Even then, it is in its true position.
    pub is_lost: bool,
    /// Whether its parent's scale has an inverse.
    pub can_undo: bool,
}

impl Baked {
    /// That of its helper, if it has one, and then its own.
    pub(super) fn transforms(&self) -> impl Iterator<Item = Exact> + use<> {
        self.helper.into_iter().chain([self.own])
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

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

impl Baker {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes back the last joint.
    pub(super) fn undo(&mut self) {
        self.0.pop();
    }

    /// Each joint's entry for [`crate::import::take::Frame::shear`].
    pub(super) fn shear(&self, length_scale: f64) -> impl Iterator<Item = [[f64; 3]; 4]> {
        self.0.iter().map(move |joint| {
            let object = joint.object();
            matrix::difference(&object, &joint.baked.unwrap_or(object), length_scale)
        })
    }

    /// Bakes the next joint. `parent` counts the joints so far, without their helpers.
    pub(super) fn next(
        &mut self,
        parent: Option<usize>,
        mode: InheritMode,
        local: Exact,
        has_helper: bool,
    ) -> Baked {
        let parent = parent.map_or(Joint::ORIGIN, |parent| self.0[parent]);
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
        let can_undo = parent.scale.recip().is_finite();
        let helper = has_helper.then(|| Exact {
            translation: local.translation,
            scale: if can_undo {
                parent.scale.recip()
            } else {
                DVec3::ONE
            },
            ..Exact::IDENTITY
        });
        let is_exact = parent.baked.is_none();
        let below_helper = Exact {
            translation: DVec3::ZERO,
            scale: joint.scale,
            ..local
        };
        let own = match mode {
            _ if has_helper && can_undo && is_exact => below_helper,
            InheritMode::Normal if is_exact => local,
            // A uniform scale commutes with the rotation, so dividing by it undoes it.
            _ if is_uniform && is_exact => Exact {
                scale: local.scale * (inherited / parent.scale),
                ..local
            },
            _ => {
                let mut above = parent.baked.unwrap_or_else(|| parent.object());
                above = helper.map_or(above, |helper| above * matrix::compose(&helper));
                // Nothing undoes a scale of zero: the joint then vanishes with its parent.
                let vanishing = if has_helper { below_helper } else { local };
                let own = matrix::local_under(&above, &joint.object()).unwrap_or(vanishing);
                joint.baked = Some(above * matrix::compose(&own));
                own
            }
        };
        self.0.push(joint);
        let is_lost = joint
            .baked
            .is_some_and(|baked| matrix::is_lost(&joint.object(), &baked));
        Baked {
            helper,
            own,
            is_lost,
            can_undo,
        }
    }
}
